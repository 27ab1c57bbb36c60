// Calls to the project's own functions, which are inlined.

#include "Interpreter.h"

using namespace llvm;

namespace wavelift::lockstep {

static constexpr size_t MaxDepth = 64;

Value Interpreter::call(const Node &Call) {
  const Function *Callee = Code.definitionOf(Call.Callee);
  if (Call.Name.empty() && Call[0]) {
    std::optional<int64_t> Id = evaluate(Call[0])->constant();
    if (Id && *Id >= 0 && isUInt<48>(*Id))
      Callee = Code.definitionOf(FunctionPointers.lookup(*Id));
  }
  if (!Callee || Call.Name.starts_with("wavelift::") ||
      primitiveOf(Code, Call) != Primitive::None) {
    Value Returned = callToolkit(Call);
    bool IsNumber = Call.Of->Kind <= TypeKind::Floating;
    return IsNumber && !Call.Name.contains("cvta")
               ? withoutOrigins(Returned, HidesAddress)
               : Returned;
  }
  // Two levels show all that deeper recursion would.
  auto Runs = [&](const Frame &Each) { return Each.Running == Callee; };
  if (count_if(Frames, Runs) >= 2)
    return perThread(
        [Seed = ++Seeds](unsigned Lane) { return Term{mix(Seed, Lane), 0}; });
  if (Frames.size() == MaxDepth) {
    giveUp(Call, "its calls are nested too deeply");
    return known(0);
  }
  return inlineCall(Call, *Callee);
}

Value Interpreter::bind(const Node &Argument, const Type *Parameter) {
  if (!isKind(Parameter, TypeKind::Reference))
    return evaluate(&Argument);
  Value Where = addressOf(Argument);
  // A small constant is read where it is passed, which is where a fix can
  // reach.
  const Type *Of = typeOf(Argument);
  std::optional<Address> In = targetOf(Where);
  constexpr uint64_t Small = 16;
  if (In && In->In == Space::Shared && Parameter->Element->IsConst &&
      Of->Kind != TypeKind::Array && sizeOf(Of) <= Small)
    return temporary(Argument, load(Argument, Where, Of));
  return Where;
}

void Interpreter::runBody(const Function &F) {
  SaveAndRestore<decltype(Enclosing)> NoLoops(Enclosing, {});
  slot(slotFor(&F)) = unknown(++Seeds);
  executeBare(*F.Body);
  Frame &Mine = Frames.back();
  for (const auto &[Label, Jumped] : Mine.Waiting)
    if (!Jumped.isDead())
      giveUp(Label ? *Label : *F.Body, "it jumps backwards or into a branch");
  join(Now, std::move(Mine.Returned));
}

Value Interpreter::inlineCall(const Node &Call, const Function &Callee) {
  Value This;
  if (Callee.IsConstructor)
    This = temporary(Call, unknown(Call.Site.Begin));
  else if (Call[0] && !Call.Name.empty())
    This = addressOf(*Call[0]);
  SmallVector<Value> Arguments;
  for (auto [Argument, Parameter] : zip(Call.arguments(), Callee.Parameters))
    Arguments.push_back(bind(*Argument, Parameter->Of));
  if (Callee.IsVirtual && any_of(Arguments, holdsAddress))
    noteGap(Call, "it hands shared memory to a virtual function");

  unsigned Base = SlotCount;
  bool WasDoubtful = FollowsDoubtfulJump;
  Frames.emplace_back(Callee, This);
  if (Callee.IsLambda && This)
    openClosure(This);
  Calls.push_back(&Call);
  for (auto [Parameter, Argument] : zip(Callee.Parameters, Arguments))
    slot(slotFor(Parameter)) = Argument;
  runBody(Callee);
  Value Returned = Callee.IsConstructor
                       ? slot(Address::decode((*This)[0].Offset).Object)
                       : slot(slotFor(&Callee));
  Calls.pop_back();
  Frames.pop_back();
  FollowsDoubtfulJump &= WasDoubtful;
  SlotCount = Base;
  Now.Slots.resize(Base);
  return Returned ? Returned : unknown(++Seeds);
}

/// Whether it is one of the library's functions that work on a range.
static bool isAlgorithm(const Node &Call) {
  return (Call.Name.starts_with("std::") ||
          Call.Name.starts_with("thrust::")) &&
         !Call[0] &&
         count_if(Call.arguments(),
                  [](const Node *Argument) { return Argument->Of->Element; }) >
             1 &&
         !isKind(Call.Of, TypeKind::Record) &&
         !is_contained({"distance", "min", "max", "memcpy", "memmove"},
                       baseName(Call.Name));
}

void Interpreter::noteHandover(const Node &Call, ArrayRef<Value> Operands) {
  bool IsIndirect = Call.Name.empty() && !Frames.back().Running->IsDependent;
  bool IsUsers = Call.Callee && !Call.Name.starts_with("wavelift");
  if ((IsUsers || IsIndirect || isAlgorithm(Call)) &&
      any_of(Operands, holdsAddress))
    noteGap(Call,
            "it hands shared memory to a function whose body is not in view");
}

/// A function without a body may change the variables that it is given the
/// address of, and returns some function of its operands.
Value Interpreter::callUnknown(const Node &Call, ArrayRef<Value> Operands) {
  noteHandover(Call, Operands);
  Value Returned = opaque(hashText(Call.Name), Operands);
  // Nothing shows that threads get the same from the project's function, or
  // from the toolkit's view of where and when a thread runs.
  bool MayDiffer =
      Call.Callee || Call.Name.empty() ||
      any_of(
          std::array{"clock", "lanemask", "warpid", "workitem", "mbcnt"},
          [&](StringRef Part) { return Call.Name.contains_insensitive(Part); });
  if (MayDiffer)
    Returned = opaque(
        0, {Returned, perThread([](unsigned Lane) { return Term{0, Lane}; })});
  bool HasEffects = Call.Of->Kind == TypeKind::Void || Call.Name == "printf";
  for (auto [Argument, Operand] : zip(Call.Children, Operands)) {
    std::optional<Address> To = targetOf(Operand);
    if (!Argument || (!To && !typeOf(*Argument)->Element))
      continue;
    HasEffects = true;
    if (To && To->In == Space::Local) {
      Value &Changed = slot(To->Object);
      Returned = Changed =
          opaque(++Seeds, {Changed ? Changed : Operand, Returned});
    } else if (To) {
      SharedObject &Object = Objects[To->Object];
      Object.Smear = mix(Object.Smear, Object.History);
      emit(unknown(Object.History));
    }
  }
  if (HasEffects)
    emit(Returned);
  return Returned;
}

} // namespace wavelift::lockstep
