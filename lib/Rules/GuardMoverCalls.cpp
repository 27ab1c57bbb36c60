// Moving a guard into a helper. The helper restates it if all its callers have
// the same one, or else gains a parameter `bool active = true`.

#include "GuardMover.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace wavelift {

/// The copy of a function that shows all its text: in an instance, the branches
/// that `if constexpr` discards are missing.
const Function &GuardMover::asWritten(const Function &F) const {
  bool Discards =
      anyNode(F.Body, [](const Node &N) { return N.IsConstexprIf; });
  return Discards && F.Pattern && F.Pattern->Body ? *F.Pattern : F;
}

std::set<Range> GuardMover::guardedHelpers() const {
  std::set<Range> Names;
  for (const auto &[Name, Done] : Helpers)
    if (Done.TakesGuard)
      Names.insert(Name);
  return Names;
}

void GuardMover::addParameter(const Function &F, const std::string &Name) {
  std::set<Range> Ends;
  std::set<Range> Firsts;
  auto Collect = [&](const Function &Declared) {
    Ends.insert(Declared.ParameterListEnds.begin(),
                Declared.ParameterListEnds.end());
    // The default goes on the first declaration, and headers come first.
    auto Order = [&](Range End) {
      return std::pair(Code.file(End.File).Role != FileRole::Header, End.Begin);
    };
    if (!Declared.ParameterListEnds.empty())
      Firsts.insert(
          *min_element(Declared.ParameterListEnds,
                       [&](Range A, Range B) { return Order(A) < Order(B); }));
  };
  for (const Function *Copy : Code.copiesOf(F)) {
    Collect(Copy->Pattern ? *Copy->Pattern : *Copy);
    for (const FunctionUse &Use : Code.usesOf(*Copy))
      if (Use.Site->Kind != NodeKind::Call)
        decline(*Use.Site, "the address of a helper that must change is taken");
      else if (Use.Site->Callee && !Use.Site->Callee->Pattern)
        Collect(*Use.Site->Callee);
  }
  for (Range End : Ends) {
    const TokenFile &Tokens = Code.tokens(End.File);
    TokenIndex Close = Tokens.at(End.Begin);
    const Token &Last = Tokens.before(Close);
    std::string Text = "bool " + Name + (Firsts.contains(End) ? " = true" : "");
    if (Last.is("void") && Tokens.before(Close, 2).is("("))
      Edits.push_back({Tokens.range(Close - 1), Text});
    else
      Edits.push_back({Tokens.range(Close - 1).finish(),
                       (Last.is("(") ? "" : ", ") + Text});
  }
  if (Ends.empty() || F.IsConstructor ||
      (F.Name.contains("operator") && !F.Name.ends_with("operator()")))
    decline(*F.Body, "this function cannot take another parameter");
}

/// Rewrites a helper under a guard in its own terms, or under a new parameter
/// if
/// \p G is empty. Returns whether it has gained the parameter.
bool GuardMover::rewriteHelper(const Function &F, Guard G,
                               DenseSet<const Variable *> Stale) {
  std::string Key = join(map_range(G, [](auto &C) { return C.Text; }), " && ");
  auto [It, IsNew] = Helpers.try_emplace(F.Where, Helper{Key});
  if (It->second.GuardText != Key)
    decline(*F.Body, "the callers of this helper have different guards");
  if (!IsNew && Stale.empty())
    return It->second.TakesGuard;
  if (F.IsHost || !F.Body->SiteIsExact || F.Body->Children.empty() ||
      is_contained(Active, F.Where)) {
    decline(*F.Body, "a guard cannot be moved into this function");
    return false;
  }

  Context Function = contextFor(F, F.Body->Site);
  Function.Region = F.Body;
  Function.Stale = std::move(Stale);
  SaveAndRestore Inside(Here, &Function);
  SaveAndRestore Nested(Active);
  Active.push_back(F.Where);
  bool IsPassed = G.empty();
  if (IsPassed)
    G = {{Function.Source.freshName("active", Function.Names), nullptr, true}};
  size_t Before = Edits.size();
  replaceList(F.Body->Children, G, F.Body);
  if (IsPassed && Function.UsedGuard)
    addParameter(F, G[0].Text);
  // A later call only checks that its arguments can steer the helper too.
  if (!IsNew || (IsPassed && !Function.UsedGuard && Wanted.MendsExisting))
    Edits.resize(Before);
  return It->second.TakesGuard = IsPassed && Function.UsedGuard;
}

void GuardMover::rewriteBody(const Function &Root, bool TakesGuard) {
  const Function &F = asWritten(Root);
  if (TakesGuard) {
    rewriteHelper(F, {}, {});
    return;
  }
  Context Function = contextFor(F, F.Body->Site);
  Function.Region = F.Body;
  SaveAndRestore Inside(Here, &Function);
  auto IsKept = [&](const Node *Each) {
    return !needsAll(*Each, {}) && jumpsToFold(*Each, *F.Body).empty() &&
           (!isBesideNewBarrier(*Each) ||
            Index.allArrive({Each, Point::After}, Arrival::Block));
  };
  ArrayRef<const Node *> Changed = F.Body->Children.drop_while(IsKept);
  while (!Changed.empty() && IsKept(Changed.back()))
    Changed = Changed.drop_back();
  if (Changed.empty() || !F.Body->SiteIsExact)
    decline(*F.Body, "the threads part in a way that cannot be rewritten");
  else
    replaceList(Changed, {}, F.Body);
}

/// The guard in terms of the callee's parameters.
std::optional<GuardMover::Guard>
GuardMover::restate(const Guard &G, const Node &Call, const Function &Callee) {
  auto NameInCallee = [&](const Node &Index) -> StringRef {
    for (auto [Argument, Parameter] : zip(Call.arguments(), Callee.Parameters))
      if (withoutCasts(Argument)->Kind == Index.Kind &&
          withoutCasts(Argument)->Var == Index.Var &&
          withoutCasts(Argument)->Name == Index.Name &&
          Parameter->Of->Size >= 4 &&
          Parameter->Of->Kind == TypeKind::Integer &&
          !mayChange(Callee.Body, *Parameter))
        return Parameter->Name;
    // A helper that reads the thread's index itself need not be given it.
    StringRef Builtin = Index.Name;
    forEachNode(Here->In->Body, [&](const Node &N) {
      if (N.Kind == NodeKind::Declare && N.Var == Index.Var && N[0] &&
          withoutCasts(N[0])->Kind == NodeKind::Builtin &&
          !mayChange(Here->In->Body, *N.Var))
        Builtin = withoutCasts(N[0])->Name;
    });
    return Builtin.starts_with("threadIdx") ? Builtin : "";
  };
  Guard Restated;
  bool IsInTemplate = Here->In->Pattern || Here->In->IsDependent;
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
std::vector<Edit> GuardMover::passGuard(const Node &Call, const Guard &G) {
  const Function &Callee = asWritten(*Code.definitionOf(Call.Callee));
  std::vector<Edit> Changes;
  DenseSet<const Variable *> Stale;
  if (Call[0] && !isHarmlessAddress(Code, Call[0]))
    decline(Call, "idle threads would evaluate this object");
  for (auto [Argument, Parameter] : zip(Call.arguments(), Callee.Parameters)) {
    bool IsAlias = Parameter->Of->Kind == TypeKind::Reference;
    if (!isSteady(Argument))
      Stale.insert(Parameter);
    if (isSafeWhenIdle(Argument, IsAlias))
      continue;
    if (!Argument->Spelled || reachesBarrier(Code, Argument))
      decline(*Argument, "idle threads would evaluate this argument");
    Changes.push_back({Argument->Spelled,
                       orElse(G, operand(*Argument), Argument->Of, *Argument)});
  }
  std::optional<Guard> Own =
      Wanted.RestatesGuard ? restate(G, Call, Callee) : Guard();
  if (!Own)
    decline(Call, "the helper cannot restate this call's guard");
  else if (rewriteHelper(Callee, *Own, std::move(Stale))) {
    Range Whole = Here->Source.innerText(Call);
    std::optional<std::string> Defaults = spellDefaults(Code, Call);
    if (!Whole || !Code.text(Whole).ends_with(')') || !Defaults) {
      decline(Call, "this call cannot take another argument");
      return Changes;
    }
    std::string Rest = *Defaults + ", " + textOf(G);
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

/// A simple statement that is a barrier, or that calls a helper with one.
Lines GuardMover::emitCall(const Item &Each, const Guard &G) {
  const Node &S = Each.front();
  Primitive Kind = primitiveOf(Code, S);
  if (Kind == Primitive::BlockBarrier || Kind == Primitive::GroupBarrier ||
      S.Kind == NodeKind::Asm)
    return copy(Each);
  std::vector<const Node *> Calls;
  forEachNode(&S, [&](const Node &N) {
    const Function *Callee =
        N.Kind == NodeKind::Call ? Code.definitionOf(N.Callee) : nullptr;
    if (isBlockBarrier(Code, N))
      decline(N, "idle threads would contribute to this result");
    else if (Callee &&
             (Wanted.MendsExisting ? reachesBarrier(Code, Callee->Body)
                                   : Wanted.Holders.contains(Callee->Where)))
      Calls.push_back(&N);
  });
  if (Calls.size() != 1 || isConditional(Calls[0], S))
    return decline(S, "a guard cannot be moved into this statement");
  const Node &Call = *Calls[0];
  if (G.empty())
    return decline(S, "not all threads make this call");
  std::vector<Edit> Changes = passGuard(Call, G);

  const Node *User = Call.Parent;
  while (User->Kind == NodeKind::Cast)
    User = User->Parent;
  bool IsKept =
      &Call == &S || User->Kind == NodeKind::Return ||
      (User->Kind == NodeKind::Declare && S.Children.size() == 1) ||
      (User == &S && S.Kind == NodeKind::Assign &&
       S[0]->Kind == NodeKind::VariableRef && !outlivesRegion(*S[0]->Var, G));
  markStale(S);
  if (IsKept)
    return copy(Each, Changes);
  // All threads make the call, and only the active ones use its result.
  std::string Name = Here->Source.freshName("result", Here->Names);
  Lines Out = Here->Source.split(
      "const auto " + Name + " = " + text(Call, Changes) + ";", Each.Text);
  Edit Uses{Call.Spelled, Name};
  if (S.isExpression()) {
    append_range(Out, guarded(G, copy(Each, Uses), false));
    return Out;
  }
  const Node *Value = S.Kind == NodeKind::Return ? S[0] : (*S[0])[0];
  if (S.Children.size() != 1 || !Value || !Value->Spelled)
    return decline(S, "a guard cannot be moved into this statement");
  append_range(Out, copy(Each, Edit{Value->Spelled,
                                    orElse(G, "(" + text(*Value, Uses) + ")",
                                           Value->Of, S)}));
  return Out;
}

} // namespace wavelift
