#include "wavelift/Analysis/Effects.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace wavelift {

bool isToolkitCall(const Program &Code, const Node &Call) {
  return Call.Name.starts_with("wavelift::") || !Code.definitionOf(Call.Callee);
}

/// A number, or one of the toolkit's vectors of them.
static bool isNumeric(const Type &Of) {
  return Of.Kind == TypeKind::Record
             ? !Of.Name.contains("::")
             : Of.Kind >= TypeKind::Bool && Of.Kind <= TypeKind::Floating;
}

static bool hasPureSignature(const Node &Call) {
  auto [Scope, Name] = Call.Name.rsplit("::");
  bool IsMath = Name.empty() || Scope == "std" || Scope == "wavelift" ||
                Scope == Call.Of->Name || Call[0];
  return Call.Kind == NodeKind::Call && !Call.Name.empty() && IsMath &&
         !Call.HasErrors && isNumeric(*Call.Of) &&
         (Call[0] || !Call.arguments().empty() || Scope == Call.Of->Name) &&
         intrinsicNamed(Call.Name).Is == Primitive::None &&
         none_of(
             std::array{"__builtin_amdgcn", "__ockl", "surf", "std::exchange"},
             [&](StringRef Prefix) { return Call.Name.starts_with(Prefix); }) &&
         all_of(Call.Children, [](const Node *Operand) {
           return !Operand || isNumeric(*Operand->Of);
         });
}

bool isPureCall(const Program &Code, const Node &Call) {
  return Call.Kind == NodeKind::Call && isToolkitCall(Code, Call) &&
         (!Call.Callee || Call.Name.starts_with("wavelift::")) &&
         hasPureSignature(Call);
}

bool isAtomicObject(const Type *Of) {
  return Of && Of->Kind == TypeKind::Record &&
         (Of->Name.starts_with("cuda::") || Of->Name.starts_with("std::")) &&
         baseName(Of->Name).starts_with("atomic");
}

std::optional<Intrinsic::Operation> atomicMethodOf(const Node &Call) {
  if (Call.Kind != NodeKind::Call)
    return std::nullopt;
  StringRef Name = baseName(Call.Name);
  bool IsBuiltin =
      !Call[0] && !Call.arguments().empty() &&
      Call[1]->Of->Kind == TypeKind::Pointer &&
      (Name.consume_front("nv_atomic_") || Name.consume_front("hip_atomic_") ||
       Name.consume_front("atomic_"));
  if ((!IsBuiltin && !(Call[0] && isAtomicObject(Call[0]->Of))) ||
      Name.starts_with("notify"))
    return std::nullopt;
  using enum Intrinsic::Operation;
  return StringSwitch<Intrinsic::Operation>(Name)
      .StartsWith("load", Load)
      .StartsWith("operator ", Load)
      .Case("test", Load)
      .StartsWith("store", Store)
      .Cases({"operator=", "clear"}, Store)
      .Case("wait", Wait)
      .StartsWith("exchange", Exchange)
      .Case("test_and_set", Exchange)
      .StartsWith("compare_exchange", CompareExchange)
      .Case("fetch_add", Add)
      .Case("fetch_or", Or)
      .Default(None);
}

std::optional<unsigned> groupSizeOf(const Type *Group) {
  while (Group && Group->Kind == TypeKind::Reference)
    Group = Group->Element;
  if (!Group)
    return std::nullopt;
  StringRef Name = baseName(Group->Name);
  if (Name == "thread_block" || Name.ends_with("grid_group") ||
      Name == "cluster_group")
    return 0;
  if (Name == "coalesced_group")
    return 32;
  if (Name.starts_with("thread_block_tile") && !Group->Arguments.empty())
    return Group->Arguments.front();
  return std::nullopt;
}

static bool isCubBlockMethod(StringRef Name) {
  if (!Name.consume_front("cub::") && !Name.consume_front("hipcub::"))
    return false;
  auto [Class, Method] = Name.split("::");
  return Class.starts_with("Block") && !Method.empty() && Method != Class &&
         !Method.contains("Storage");
}

/// BlockLoad and BlockStore use their storage only to transpose.
static bool usesCubStorage(const Node &Call) {
  if (!Call.Name.contains("BlockLoad") && !Call.Name.contains("BlockStore"))
    return true;
  constexpr int64_t FirstTransposing = 3;
  const Type *Class = Call[0] ? Call[0]->Of : nullptr;
  return !Class || Class->Arguments.size() < 3 ||
         Class->Arguments[2] >= FirstTransposing;
}

Primitive primitiveOf(const Program &Code, const Node &Call) {
  if (Call.Kind != NodeKind::Call)
    return Primitive::None;
  if (atomicMethodOf(Call))
    return Primitive::Atomic;
  StringRef Name = baseName(Call.Name);
  Primitive Kind =
      isAtomicObject(Call.Of) ? Primitive::None : intrinsicNamed(Name).Is;
  // Projects define atomics of their own for the types that old GPUs lack.
  if (Kind == Primitive::Atomic)
    return !Call.arguments().empty() && !Name.contains("fence") &&
                   (isToolkitCall(Code, Call) ||
                    (Name.size() > 6 && isUpper(Name[6])))
               ? Kind
               : Primitive::None;
  if (!isToolkitCall(Code, Call))
    return Primitive::None;
  if (isCubBlockMethod(Call.Name))
    return usesCubStorage(Call) ? Primitive::BlockCollective : Primitive::None;
  return Kind;
}

bool isBlockBarrier(const Program &Code, const Node &N) {
  if (N.Kind == NodeKind::Asm)
    return (N.Name.contains("bar.sync") || N.Name.contains("barrier.sync")) &&
           !N.Name.contains(',');
  switch (primitiveOf(Code, N)) {
  case Primitive::BlockBarrier:
  case Primitive::BlockVote:
  case Primitive::BlockCollective:
    return true;
  case Primitive::GroupBarrier: {
    const Node *Group = N[0] ? N[0] : N.Children.back();
    return Group && groupSizeOf(Group->Of) == 0U;
  }
  default:
    return false;
  }
}

bool isLoop(const Node &N) {
  return N.Kind == NodeKind::For || N.Kind == NodeKind::RangeFor ||
         N.Kind == NodeKind::While || N.Kind == NodeKind::DoWhile;
}

bool isJump(const Node &N) {
  return N.Kind == NodeKind::Return || N.Kind == NodeKind::Break ||
         N.Kind == NodeKind::Continue || N.Kind == NodeKind::Goto;
}

const Node *conditionOf(const Node &Control) {
  switch (Control.Kind) {
  case NodeKind::If:
  case NodeKind::For:
  case NodeKind::Switch:
    return Control[1];
  case NodeKind::While:
  case NodeKind::DoWhile:
    return Control[0];
  default:
    return nullptr;
  }
}

const Node *bodyOf(const Node &Loop) { return Loop.Children.back(); }

bool isStatement(const Node &N) {
  const Node *Parent = N.Parent;
  if (!Parent)
    return !N.isExpression();
  switch (Parent->Kind) {
  case NodeKind::Block:
  case NodeKind::Label:
    return true;
  case NodeKind::If:
    return &N == (*Parent)[2] || &N == (*Parent)[3];
  case NodeKind::Switch:
  case NodeKind::Case:
    return &N == Parent->Children.back();
  default:
    return isLoop(*Parent) && &N == bodyOf(*Parent);
  }
}

const Node *targetOf(const Node &Jump) {
  const Node *Up = &Jump;
  for (; Up->Parent; Up = Up->Parent) {
    bool Breaks = Jump.Kind == NodeKind::Break;
    if (isLoop(*Up) ? Breaks || Jump.Kind == NodeKind::Continue
                    : Breaks && Up->Kind == NodeKind::Switch)
      break;
  }
  return Up;
}

std::vector<const Node *> jumpsOutOf(const Node &Statement) {
  std::vector<const Node *> Jumps;
  forEachNode(&Statement, [&](const Node &N) {
    if (isJump(N) && !isWithin(targetOf(N), &Statement))
      Jumps.push_back(&N);
  });
  return Jumps;
}

const Node *statementOf(const Node *N) {
  while (N && !isStatement(*N))
    N = N->Parent;
  return N;
}

bool isWithin(const Node *Inner, const Node *Outer) {
  while (Inner && Inner != Outer)
    Inner = Inner->Parent;
  return Inner;
}

const Node *withoutCasts(const Node *N) {
  while (N && N->Kind == NodeKind::Cast)
    N = (*N)[0];
  return N;
}

bool anyNode(const Node *Root, function_ref<bool(const Node &)> Test) {
  return Root && (Test(*Root) || any_of(Root->Children, [&](const Node *Child) {
                    return anyNode(Child, Test);
                  }));
}

bool anyNodeReached(const Program &Code, const Node *Root,
                    function_ref<bool(const Node &)> Test) {
  SmallVector<const Node *> Work{Root};
  DenseSet<const Function *> Seen;
  auto Visit = [&](const Node &N) {
    if (N.Callee && N.Kind != NodeKind::Launch && !N.Callee->IsKernel &&
        !N.Name.starts_with("wavelift::"))
      if (const Function *Callee = Code.definitionOf(N.Callee))
        if (Seen.insert(Callee).second)
          Work.push_back(Callee->Body);
    return Test(N);
  };
  while (!Work.empty())
    if (anyNode(Work.pop_back_val(), Visit))
      return true;
  return false;
}

bool reachesBarrier(const Program &Code, const Node *Root) {
  return anyNodeReached(Code, Root,
                        [&](const Node &N) { return isBlockBarrier(Code, N); });
}

static bool isArray(const Node &N) {
  return N.Of && N.Of->Kind == TypeKind::Array;
}

const Variable *variableOf(const Node *N) {
  while (N && (N->Kind == NodeKind::Member ||
               (N->Kind == NodeKind::Index && isArray(*(*N)[0]))))
    N = (*N)[0];
  return N && N->Kind == NodeKind::VariableRef ? N->Var : nullptr;
}

bool isMutableReference(const Type *T) {
  return T && T->Kind == TypeKind::Reference &&
         !(T->Element && T->Element->IsConst);
}

static bool isStep(const Node &N) {
  return N.Kind == NodeKind::Unary && N.Op >= Operator::PreIncrement;
}

/// What a function returns, if it does nothing else and calls none of the
/// user's.
static const Node *soleResultOf(const Function *F) {
  const Node *Body = F ? F->Body : nullptr;
  const Node *Only = Body && Body->Children.size() == 1 ? (*Body)[0] : nullptr;
  auto CallsUsers = [](const Node &N) { return N.Callee != nullptr; };
  return Only && Only->Kind == NodeKind::Return && !anyNode(Only, CallsUsers)
             ? (*Only)[0]
             : nullptr;
}

/// Whether it is a view's accessor, which only returns what a pointer leads to.
static bool isAccessor(const Function *F) {
  const Node *Result = soleResultOf(F);
  return Result && Result->Kind == NodeKind::Index &&
         (*Result)[0]->Of->Kind == TypeKind::Pointer &&
         !anyNode(Result, [](const Node &N) {
           return N.Kind == NodeKind::Assign || isStep(N);
         });
}

/// Whether the expression may be the variable, or a part of it.
static bool designates(const Node *N, const Variable &Var) {
  while (N && (N->Kind == NodeKind::Member ||
               (N->Kind == NodeKind::Cast && !N->IsImplicit) ||
               (N->Kind == NodeKind::Index && isArray(*(*N)[0]))))
    N = (*N)[0];
  if (N && N->Kind == NodeKind::Conditional)
    return designates((*N)[1], Var) || designates((*N)[2], Var);
  return N && N->Kind == NodeKind::VariableRef && N->Var == &Var;
}

static bool callExposes(const Node &Call, const Variable &Var) {
  if (Call.Callee && designates(Call[0], Var) && !isAccessor(Call.Callee))
    return true;
  // The built-in declarations do not show which parameters are references. The
  // toolkit's plain C functions have none.
  bool MayBind = Call.Name.contains("::") && !hasPureSignature(Call) &&
                 !Call.Name.starts_with("cooperative_groups::");
  for (auto [I, Argument] : enumerate(Call.arguments()))
    if (designates(Argument, Var) &&
        (Call.Callee ? I < Call.Callee->Parameters.size() &&
                           isMutableReference(Call.Callee->Parameters[I]->Of)
                     : MayBind && !Var.Of->IsConst))
      return true;
  return false;
}

bool exposes(const Node &N, const Variable &Var) {
  // An array that is not indexed decays to a pointer.
  if (isArray(N) && designates(&N, Var))
    return N.Parent && N.Parent->Kind != NodeKind::Index &&
           !(N.Parent->Kind == NodeKind::RangeFor &&
             !isMutableReference((*N.Parent)[0]->Var->Of));
  switch (N.Kind) {
  case NodeKind::Unary:
    return N.Op == Operator::AddressOf && designates(N[0], Var);
  case NodeKind::Declare:
    return isMutableReference(N.Var->Of) && !N.Children.empty() &&
           designates(N[0], Var);
  case NodeKind::Lambda:
    return N.Callee && mayChange(N.Callee->Body, Var);
  case NodeKind::Asm:
    return any_of(N.Children.take_front(N.Value),
                  [&](const Node *Output) { return designates(Output, Var); });
  case NodeKind::Call:
    return callExposes(N, Var);
  default:
    return false;
  }
}

const Node *changedBy(const Node &N) {
  return N.Kind == NodeKind::Assign || isStep(N) ? N[0] : nullptr;
}

bool mayChange(const Node *Root, const Variable &Var) {
  return anyNode(Root, [&](const Node &N) {
    return designates(changedBy(N), Var) || exposes(N, Var);
  });
}

bool isHarmlessAddress(const Program &Code, const Node *N) {
  if (N->Kind == NodeKind::VariableRef)
    return true;
  if (N->Kind == NodeKind::Member)
    return isHarmlessAddress(Code, (*N)[0]);
  if (N->Kind == NodeKind::Call && N->Callee &&
      N->Callee->Returns->Kind == TypeKind::Reference) {
    const Node *Result = soleResultOf(Code.definitionOf(N->Callee));
    return Result && isHarmlessAddress(Code, Result) &&
           (!(*N)[0] || isHarmlessAddress(Code, (*N)[0])) &&
           all_of(N->arguments(),
                  [&](auto *Each) { return isHarmless(Code, Each); });
  }
  if (N->Kind != NodeKind::Index && N->Op != Operator::Dereference)
    return isHarmless(Code, N);
  return all_of(N->Children,
                [&](const Node *Child) { return isHarmless(Code, Child); });
}

static bool isHarmlessCall(const Program &Code, const Node &Call) {
  if (!isToolkitCall(Code, Call)) {
    // One that only returns a harmless expression, as index helpers do.
    const Node *Result = soleResultOf(Code.definitionOf(Call.Callee));
    return Result && isHarmless(Code, Result);
  }
  StringRef Name = baseName(Call.Name);
  if (Call.IsImplicit && Call.Children.size() == 1 && !Call[0])
    return true; // A trivial default constructor.
  return Name.starts_with("make_") || Name.starts_with("this_") ||
         is_contained({"min", "max", "abs", "dim3", "mul24", "umul24",
                       "thread_rank", "size", "num_threads", "meta_group_rank",
                       "meta_group_size", "lane_id", "tiled_partition"},
                      Name);
}

bool isHarmless(const Program &Code, const Node *N) {
  if (!N || N->IsConstant)
    return true;
  if (N->Op == Operator::AddressOf)
    return isHarmlessAddress(Code, (*N)[0]);
  if (isArray(*N) && N->Kind != NodeKind::InitList)
    return isHarmlessAddress(Code, N);
  switch (N->Kind) {
  case NodeKind::VariableRef:
    return N->Var->Class == Storage::Local ||
           N->Var->Class == Storage::Parameter ||
           (N->Var->Class == Storage::Global && !N->Var->Of->IsVolatile);
  case NodeKind::Unary:
    if (isStep(*N) || N->Op == Operator::Dereference)
      return !isStep(*N) && (*N)[0]->Kind == NodeKind::This;
    break;
  case NodeKind::Call:
    if (!isHarmlessCall(Code, *N))
      return false;
    break;
  case NodeKind::Literal:
  case NodeKind::Builtin:
  case NodeKind::This:
  case NodeKind::Member:
  case NodeKind::Binary:
  case NodeKind::Conditional:
  case NodeKind::Cast:
  case NodeKind::InitList:
    break;
  default:
    return false;
  }
  return all_of(N->Children,
                [&](const Node *Child) { return isHarmless(Code, Child); });
}

} // namespace wavelift
