#include "Interpreter.h"

using namespace llvm;

namespace wavelift::lockstep {

Calls::Calls(Interpreter &All)
    : Code(All.Run.Code), Run(All.Run), Flow(All.Flow), Stack(All.Stack),
      Shared(All.Shared), Data(All.Data), Store(All.Store),
      Evaluator(All.Evaluator), Executor(All.Executor), Toolkit(All.Toolkit) {}

static constexpr size_t MaxDepth = 64;

Value Calls::call(const Node &Call) {
  const Function *Callee = Code.definitionOf(Call.Callee);
  if (Call.Name.empty() && Call[0]) {
    std::optional<int64_t> Id = Evaluator.evaluate(Call[0])->constant();
    if (Id && *Id >= 0 && isUInt<48>(*Id))
      Callee = Code.definitionOf(Evaluator.functionAt(*Id));
  }
  if (!Callee || Call.Name.starts_with("wavelift::") ||
      primitiveOf(Code, Call) != Primitive::None) {
    Value Returned = Toolkit.callToolkit(Call);
    bool IsNumber = Call.Of->Kind <= TypeKind::Floating;
    return IsNumber && !Call.Name.contains("cvta")
               ? withoutOrigins(Returned, HidesAddress)
               : Returned;
  }
  // Two levels show all that deeper recursion would.
  auto Runs = [&](const Frame &Each) { return Each.Running == Callee; };
  if (count_if(Stack.frames(), Runs) >= 2) {
    for (const Node *Argument : Call.arguments())
      if (isHarmlessAddress(Code, Argument))
        Data.emit(Evaluator.evaluate(Argument));
    return Run.anything();
  }
  if (Stack.frames().size() == MaxDepth) {
    Run.giveUp(Call, "its calls are nested too deeply");
    return known(0);
  }
  constexpr unsigned Often = 16;
  if (Run.isRoutine(Callee, Often) && canBeSummedUp(*Callee))
    return sumUp(Call, *Callee);
  return inlineCall(Call, *Callee);
}

/// Whether it neither orders the threads nor gives them an address.
bool Calls::canBeSummedUp(const Function &Callee) {
  auto [Known, IsNew] = Summable.try_emplace(&Callee);
  if (IsNew)
    Known->second =
        !Callee.IsConstructor && !Callee.IsLambda && !Callee.Returns->Element &&
        !anyNodeReached(Code, Callee.Body, [&](const Node &N) {
          Primitive Kind = primitiveOf(Code, N);
          return isBlockBarrier(Code, N) ||
                 (Kind != Primitive::None && Kind < Primitive::Shuffle);
        });
  return Known->second;
}

/// Its accesses have been seen. Its result, and the variables that it is given,
/// get some function of its arguments and of the thread.
Value Calls::sumUp(const Node &Call, const Function &Callee) {
  SmallVector<Value> Operands;
  if (Call[0] && !Call.Name.empty())
    Operands.push_back(Evaluator.addressOf(*Call[0]));
  for (auto [Argument, Parameter] : zip(Call.arguments(), Callee.Parameters))
    Operands.push_back(bind(*Argument, Parameter->Of));
  SmallVector<Value *> Changed;
  for (Value &Each : Operands)
    if (std::optional<Address> To = Shared.targetOf(Each);
        To && To->In == Space::Local && Stack.slot(To->Object)) {
      Each = Stack.slot(To->Object);
      Changed.push_back(&Stack.slot(To->Object));
    }
  if (anyNodeReached(Code, Callee.Body, [](const Node &N) {
        return N.Name.starts_with("threadIdx");
      }))
    Operands.push_back(Run.anything());
  Value Returned =
      withoutOrigins(opaque(Run.newSeed(), Operands, FromMemory), HidesAddress);
  for (Value *Each : Changed)
    if (!holdsAddress(*Each))
      *Each = opaque(Run.newSeed(), Returned);
  return Returned;
}

Value Calls::bind(const Node &Argument, const Type *Parameter) {
  if (!isKind(Parameter, TypeKind::Reference))
    return Evaluator.evaluate(&Argument);
  Value Where = Evaluator.addressOf(Argument);
  // A small `const T &` counts as read at the call, since a barrier can go
  // there and often cannot go into the callee.
  const Type *Of = typeOf(Argument);
  std::optional<Address> In = Shared.targetOf(Where);
  constexpr uint64_t Small = 16;
  if (In && In->In == Space::Shared && Parameter->Element->IsConst &&
      Of->Kind != TypeKind::Array && sizeOf(Of) <= Small)
    return Stack.temporary(Argument, Store.load(Argument, Where, Of));
  return Where;
}

Value Calls::inlineCall(const Node &Call, const Function &Callee) {
  Value This;
  if (Callee.IsConstructor)
    This = Stack.temporary(Call, unknown(Call.Site.Begin));
  else if (Call[0] && !Call.Name.empty())
    This = Evaluator.addressOf(*Call[0]);
  SmallVector<Value> Arguments;
  for (auto [Argument, Parameter] : zip(Call.arguments(), Callee.Parameters))
    Arguments.push_back(bind(*Argument, Parameter->Of));
  if (Callee.IsVirtual && any_of(Arguments, holdsAddress))
    Shared.noteGap(Call, "it hands shared memory to a virtual function");

  // Another override may do anything with its arguments.
  if (Callee.IsVirtual)
    Data.emit(Arguments);
  Value Returned;
  Flow.inCall([&] {
    Stack.enter(Callee, This, &Call);
    if (Callee.IsLambda && This)
      openClosure(This);
    for (auto [Parameter, Argument] : zip(Callee.Parameters, Arguments))
      Stack.slot(Stack.slotFor(Parameter)) = Argument;
    Executor.runBody(Callee);
    Returned = Callee.IsConstructor
                   ? Stack.slot(Address::decode((*This)[0].Offset).Object)
                   : Stack.slot(Stack.slotFor(&Callee));
    Stack.leave();
  });
  if (Returned && Callee.IsVirtual && !holdsAddress(Returned))
    return opaque(0, {Returned, Run.anything()});
  return Returned ? Returned : unknown(Run.newSeed());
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

void Calls::noteHandover(const Node &Call, ArrayRef<Value> Operands) {
  bool IsIndirect = Call.Name.empty() && !Stack.frame().Running->IsDependent;
  bool IsUsers = Call.Callee && !Call.Name.starts_with("wavelift");
  if ((IsUsers || IsIndirect || isAlgorithm(Call)) &&
      any_of(Operands, holdsAddress))
    Shared.noteGap(
        Call, "it hands shared memory to a function whose body is not in view");
}

Value Calls::callUnknown(const Node &Call, ArrayRef<Value> Operands) {
  noteHandover(Call, Operands);
  Value Returned = opaque(hashText(Call.Name), Operands);
  // Nothing shows that threads get the same from the project's function, or
  // from the toolkit's view of where and when a thread runs.
  bool MayDiffer = Call.Callee || Call.Name.empty() ||
                   any_of(std::array{"clock", "lanemask", "warpid", "workitem",
                                     "mbcnt", "malloc", "cub::Warp"},
                          [&](StringRef Part) {
                            return Call.Name.contains_insensitive(Part);
                          });
  if (MayDiffer)
    Returned =
        opaque(0, {Returned,
                   Run.perThread([](unsigned Lane) { return Term{0, Lane}; })});
  for (auto [Argument, Operand] : zip(Call.Children, Operands)) {
    std::optional<Address> To = Shared.targetOf(Operand);
    if (!Argument || (!To && !typeOf(*Argument)->Element))
      continue;
    if (To && To->In == Space::Local) {
      Value &Changed = Stack.slot(To->Object);
      Returned = Changed =
          opaque(Run.newSeed(), {Changed ? Changed : Operand, Returned});
    } else if (To) {
      Data.clobber(To->Object);
    }
  }
  if (!isPureCall(Code, Call))
    Data.emit(Returned);
  return Returned;
}

static void forEachUse(const Function *Lambda,
                       function_ref<void(const Variable &)> Visit) {
  forEachNode(Lambda ? Lambda->Body : nullptr, [&](const Node &N) {
    if (N.Kind == NodeKind::VariableRef)
      Visit(*N.Var);
    else if (N.Kind == NodeKind::Lambda)
      forEachUse(N.Callee, Visit);
  });
}

Value Calls::makeClosure(const Node &Lambda) {
  for (const Node *Capture : Lambda.Children)
    Evaluator.declare(*Capture);
  Closure New{Stack.self()};
  forEachUse(Lambda.Callee, [&](const Variable &Var) {
    if (std::optional<unsigned> Index = Stack.findSlot(Var);
        Index && Stack.slot(*Index))
      New.Captures.try_emplace(&Var, Stack.slot(*Index));
  });
  Closures.push_back(std::move(New));
  return withField(unknown(Lambda.Site.Begin), 0, 0,
                   known(Closures.size() - 1));
}

/// Gives the innermost frame what its closure took from frames that are gone.
void Calls::openClosure(const Value &Object) {
  std::optional<Address> At = Shared.targetOf(Object);
  Stack.frame().This = nullptr;
  if (!At || At->In != Space::Local || !Stack.slot(At->Object))
    return;
  std::optional<int64_t> Id =
      fieldOf(Stack.slot(At->Object), At->Byte, 0)->constant();
  if (!Id || uint64_t(*Id) >= Closures.size())
    return;
  Stack.frame().This = Closures[*Id].This;
  for (const auto &[Var, Captured] : Closures[*Id].Captures)
    if (!Stack.findSlot(*Var))
      Stack.slot(Stack.slotFor(Var)) = Captured;
}

} // namespace wavelift::lockstep
