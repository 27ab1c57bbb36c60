#include "FunctionRewriter.h"

using namespace llvm;

namespace wavelift::guards {

CallMover::CallMover(FunctionRewriter &All)
    : Code(All.Log.Code), Wanted(All.Log.Wanted), In(All.In), Log(All.Log),
      Writer(All.Writer), Idle(All.Idle), Helpers(All.Helpers) {}

/// The guard in terms of the callee's parameters.
std::optional<Guard> CallMover::restate(const Guard &G, const Node &Call,
                                        const Function &Callee) {
  auto NameInCallee = [&](const Node &Thread) -> StringRef {
    for (auto [Argument, Parameter] : zip(Call.arguments(), Callee.Parameters))
      if (withoutCasts(Argument)->Kind == Thread.Kind &&
          withoutCasts(Argument)->Var == Thread.Var &&
          withoutCasts(Argument)->Name == Thread.Name &&
          Parameter->Of->Size >= 4 &&
          Parameter->Of->Kind == TypeKind::Integer &&
          !mayChange(Callee.Body, *Parameter))
        return Parameter->Name;
    // A helper that reads the thread's index itself need not be given it.
    StringRef Builtin = Thread.Name;
    forEachNode(In.Body, [&](const Node &N) {
      if (N.Kind == NodeKind::Declare && N.Var == Thread.Var && N[0] &&
          withoutCasts(N[0])->Kind == NodeKind::Builtin &&
          !mayChange(In.Body, *N.Var))
        Builtin = withoutCasts(N[0])->Name;
    });
    return Builtin.starts_with("threadIdx") ? Builtin : "";
  };
  Guard Restated;
  bool IsInTemplate = In.Pattern || In.IsDependent;
  for (const Clause &Each : G) {
    // Only a comparison of an index with a number is sure to mean the same.
    const Node *From = Each.From;
    if (!From ||
        (From->Op != Operator::Less && From->Op != Operator::LessEqual) ||
        !(*From)[1]->IsConstant ||
        (IsInTemplate && withoutCasts((*From)[1])->Kind != NodeKind::Literal) ||
        !withoutCasts((*From)[1])->Name.empty())
      return std::nullopt;
    const Node &Thread = *withoutCasts((*From)[0]);
    StringRef Name = Thread.Kind == NodeKind::Builtin || Thread.Var
                         ? NameInCallee(Thread)
                         : "";
    if (Name.empty())
      return std::nullopt;
    Restated.push_back({(Name + (From->Op == Operator::Less ? " < " : " <= ") +
                         Twine((*From)[1]->Value))
                            .str(),
                        From, true});
  }
  return Restated;
}

static bool isDefault(const Node &Call, const Node &Argument) {
  return (Argument.IsImplicit && Argument.Kind != NodeKind::Cast) ||
         !Call.Site.contains(Argument.Site);
}

/// The default arguments of a call, each after a comma. Only a plain literal is
/// sure to mean the same at the call.
static std::optional<std::string> spellDefaults(const Program &Code,
                                                const Node &Call) {
  std::string Text;
  for (const Node *Argument : Call.arguments()) {
    if (!isDefault(Call, *Argument))
      continue;
    const Node &Written = *withoutCasts(Argument);
    if (Written.Kind != NodeKind::Literal || !Written.Name.empty() ||
        !Written.Spelled || Written.Spelled != Written.NameRange ||
        Written.Spelled != Argument->Spelled)
      return std::nullopt;
    Text += ", " + Code.text(Written.Spelled).str();
  }
  return Text;
}

/// Rewrites the callee, and gives the changes that the call needs.
std::vector<Edit> CallMover::passGuard(const Node &Call, const Guard &G) {
  const Function &Callee = asWritten(*Code.definitionOf(Call.Callee));
  std::vector<Edit> Changes;
  DenseSet<const Variable *> Stale;
  if (Call[0] && !isHarmlessAddress(Code, Call[0]))
    Log.decline(Call, "idle threads would evaluate this object");
  for (auto [Argument, Parameter] : zip(Call.arguments(), Callee.Parameters)) {
    bool IsAlias = Parameter->Of->Kind == TypeKind::Reference;
    if (!Idle.isSteady(Argument))
      Stale.insert(Parameter);
    if (Idle.isSafeWhenIdle(Argument, IsAlias))
      continue;
    if (!Argument->Spelled || reachesBarrier(Code, Argument))
      Log.decline(*Argument, "idle threads would evaluate this argument");
    Changes.push_back(
        {Argument->Spelled,
         Writer.orElse(G, Writer.operand(*Argument), Argument->Of, *Argument)});
  }
  std::optional<Guard> Own =
      Wanted.RestatesGuard ? restate(G, Call, Callee) : Guard();
  if (!Own)
    Log.decline(Call, "the helper cannot restate this call's guard");
  else if (Helpers.rewriteHelper(Callee, *Own, Stale)) {
    Range Whole = Writer.source().innerText(Call);
    std::optional<std::string> Defaults = spellDefaults(Code, Call);
    if (!Whole || !Code.text(Whole).ends_with(')') || !Defaults) {
      Log.decline(Call, "this call cannot take another argument");
      return Changes;
    }
    std::string Rest = *Defaults + ", " + Writer.textOf(G);
    bool IsFirst =
        Call.arguments().empty() || isDefault(Call, *Call.arguments()[0]);
    Changes.push_back({{Whole.File, Whole.End - 1, Whole.End - 1},
                       Rest.substr(IsFirst ? 2 : 0)});
  }
  return Changes;
}

static bool isConditional(const Node *N, const Node &Statement) {
  for (; N != &Statement; N = N->Parent)
    if (N->Parent->Kind == NodeKind::Conditional ||
        N->Parent->Op == Operator::LogicalAnd ||
        N->Parent->Op == Operator::LogicalOr)
      return true;
  return false;
}

Lines CallMover::emitCall(const Item &Each, const Guard &G) {
  const Node &S = Each.front();
  Primitive Kind = primitiveOf(Code, S);
  if (Kind == Primitive::BlockBarrier || Kind == Primitive::GroupBarrier ||
      S.Kind == NodeKind::Asm)
    return Writer.copy(Each);
  std::vector<const Node *> Calls;
  forEachNode(&S, [&](const Node &N) {
    const Function *Callee =
        N.Kind == NodeKind::Call ? Code.definitionOf(N.Callee) : nullptr;
    if (isBlockBarrier(Code, N))
      Log.decline(N, "idle threads would contribute to this result");
    else if (Callee &&
             (Wanted.MendsExisting ? reachesBarrier(Code, Callee->Body)
                                   : Wanted.Holders.contains(Callee->Where)))
      Calls.push_back(&N);
  });
  if (Calls.size() != 1 || isConditional(Calls[0], S))
    return Log.decline(S, "a guard cannot be moved into this statement");
  const Node &Call = *Calls[0];
  if (G.empty())
    return Log.decline(S, "not all threads make this call");
  std::vector<Edit> Changes = passGuard(Call, G);

  const Node *User = Call.Parent;
  while (User->Kind == NodeKind::Cast)
    User = User->Parent;
  bool IsKept = &Call == &S || User->Kind == NodeKind::Return ||
                (User->Kind == NodeKind::Declare && S.Children.size() == 1) ||
                (User == &S && S.Kind == NodeKind::Assign &&
                 S[0]->Kind == NodeKind::VariableRef &&
                 !Idle.outlivesRegion(*S[0]->Var, G));
  Idle.markStale(S);
  if (IsKept)
    return Writer.copy(Each, Changes);
  // All threads make the call, and only the active ones use its result.
  std::string Name = Writer.freshName("result");
  Lines Out = Writer.source().split("const auto " + Name + " = " +
                                        Writer.text(Call, Changes) + ";",
                                    Each.Text);
  Edit Uses{Call.Spelled, Name};
  if (S.isExpression()) {
    append_range(Out, Writer.guarded(G, Writer.copy(Each, Uses), false));
    return Out;
  }
  const Node *Value = S.Kind == NodeKind::Return ? S[0] : (*S[0])[0];
  if (S.Children.size() != 1 || !Value || !Value->Spelled)
    return Log.decline(S, "a guard cannot be moved into this statement");
  append_range(
      Out,
      Writer.copy(Each,
                  Edit{Value->Spelled,
                       Writer.orElse(G, "(" + Writer.text(*Value, Uses) + ")",
                                     Value->Of, S)}));
  return Out;
}

} // namespace wavelift::guards
