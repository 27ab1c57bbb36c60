// Moving a guard into branches and loops.

#include "GuardMover.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace wavelift {

/// The comments of a branch or a loop that are in none of its parts, and would
/// be lost. A conditional directive there cannot be kept.
Lines GuardMover::looseComments(const Node &Control) {
  Range Whole = ownText(Control);
  Lines Comments;
  if (!Here->Source.isAtLevel(Whole))
    return Comments;
  auto IsLoose = [&](Range At) {
    return Whole.contains(At) &&
           none_of(Control.Children, [&](const Node *Part) {
             bool IsKept =
                 Part && (isStatement(*Part) || Control.Kind == NodeKind::If);
             return IsKept && Here->Source.withTrailer(Part->Site).contains(At);
           });
  };
  const TokenFile &Tokens = Code.tokens(Whole.File);
  for (const Directive &Each : Tokens.directives())
    if (Each.Kind != DirectiveKind::Pragma && IsLoose(Tokens.range(Each.All)))
      return decline(Control, "a directive is inside this statement");
  std::optional<CallTokens> Head = Tokens.callAfter(Tokens.at(Whole.Begin));
  for (Range Comment : Tokens.comments())
    if (IsLoose(Comment) &&
        !(isLoop(Control) && Head && Comment.Begin < Tokens[Head->Close].Begin))
      append_range(Comments, Here->Source.split(Read(Comment), Comment));
  return Comments;
}

Lines GuardMover::emitHolder(const Item &Each, const Guard &G) {
  const Node &S = Each.front();
  auto Racing = Wanted.Steps.find(ownText(S));
  Lines Out = Each.Lead;
  Lines Loose = isLoop(S) ? looseComments(S) : Lines();
  if (S.HasErrors)
    decline(S, "this code has errors");
  if (Racing == Wanted.Steps.end() && isLoop(S))
    Out.insert(Out.begin(), Loose.begin(), Loose.end());
  if (Racing != Wanted.Steps.end())
    append_range(Out, emitStep(Each, Racing->second, G));
  else if (S.Kind == NodeKind::If) {
    append_range(Out, looseComments(S));
    append_range(Out, emitIf(S, G));
  } else if (isLoop(S))
    Out = emitLoop(S, G, std::move(Out));
  else if (S.Kind == NodeKind::Block)
    append_range(Out, Here->Source.braced("", emitArm(S, G)));
  else if (Wanted.Barriers.contains(placeOf({&S, Point::Leaving})))
    append_range(Out, emitReturn(Each, G));
  else if (S.isExpression() || S.Kind == NodeKind::DeclGroup ||
           S.Kind == NodeKind::Return || S.Kind == NodeKind::Asm)
    append_range(Out, emitCall(Each, G));
  else
    decline(S, "a guard cannot be moved into this statement");
  return Out;
}

/// Whether threads could part at a branch, so that it must become a guard.
bool GuardMover::mustOpen(const Node &If, const Guard &G) const {
  StatementFacts Facts = Index.factsOf(If);
  if (If.IsConstexprIf)
    return false;
  if (!G.empty())
    return Facts.DivergesForAll || !isSteady(If[1]) ||
           (Facts.Arrives[0] == Arrival::Never && !If[1]->IsConstant);
  return Facts.Diverges && any_of(If.Children.drop_front(2), [&](auto *Arm) {
           return Arm && Index.arrivalAt({Arm}) > Wanted.Scope;
         });
}

Lines GuardMover::emitIf(const Node &If, const Guard &G) {
  if (If[0])
    return decline(If, "this branch declares a variable");
  if (mustOpen(If, G))
    return openIf(If, G);
  const SourceLines &Source = Here->Source;
  std::string Head = If.IsConstexprIf ? "if constexpr (" : "if (";
  Lines Out = Source.braced(Head + text(*If[1]) + ")", emitArm(*If[2], G));
  const Node *Else = If[3];
  if (!Else)
    return Out;
  bool IsChain = Else->Kind == NodeKind::If && needsAll(*Else, G) &&
                 !mustOpen(*Else, G) && looseComments(*Else).empty() &&
                 !Wanted.Steps.contains(ownText(*Else)) &&
                 !Wanted.Barriers.contains(placeOf({Else, Point::Before})) &&
                 !Wanted.Barriers.contains(placeOf({Else, Point::After}));
  Source.appendElse(Out, IsChain ? emitIf(*Else, G)
                                 : Source.braced("", emitArm(*Else, G)));
  return Out;
}

/// Whether a name that a block declares means something else outside it.
static bool declaresClashingName(const Program &Code, const Function &In,
                                 const Node &Arm) {
  if (Arm.Kind != NodeKind::Block)
    return false;
  auto IsOutside = [&](TokenRef Use) {
    Range At = Code.range(Use);
    return At.File == In.Where.File && In.Where.Begin <= At.Begin &&
           At.End <= In.Body->Site.End && !Arm.Site.contains(At);
  };
  return any_of(Arm.Children, [&](const Node *Each) {
    return Each->Kind == NodeKind::DeclGroup &&
           (Each->Children.empty() ||
            any_of(Each->Children, [&](auto *Declare) {
              return !Declare->SiteIsExact ||
                     any_of(Code.occurrences(Declare->Var->Name), IsOutside);
            }));
  });
}

Lines GuardMover::openIf(const Node &If, const Guard &G) {
  const Node &Condition = *If[1];
  if (Wanted.MendsExisting && reachesBarrier(Code, If[2]) &&
      reachesBarrier(Code, If[3]))
    return decline(If, "both arms of this branch hold a barrier");
  if (reachesBarrier(Code, &Condition))
    return decline(Condition, "this condition holds a barrier");
  constexpr size_t ShortEnough = 40;
  bool IsCopied =
      isHarmless(Code, &Condition) &&
      Code.text(Condition.Site).size() <= ShortEnough &&
      !anyNode(&Condition, [&](const Node &N) {
        auto Shadows = [&](const Node &Other) {
          return Other.Kind == NodeKind::Declare &&
                 Other.Var->Name == N.Var->Name;
        };
        return N.Var && (mayChange(&If, *N.Var) || anyNode(&If, Shadows));
      });
  Lines Out;
  Guard Then = G;
  Guard Else = G;
  dropImpliedBy(Condition, Then);
  Then.push_back({operand(Condition), &Condition});
  if (!IsCopied) {
    std::string Flag = Here->Source.freshName("active", Here->Names);
    Out.push_back("const bool " + Flag + " = " + textOf(Then) + ";");
    Then = {{Flag}};
    markStale(Condition);
  }
  if (If[3])
    Else.push_back({IsCopied ? negated(Condition) : "!" + Then[0].Text});

  SaveAndRestore Opening(Here->OpenBranches, Here->OpenBranches + 1);
  // The code after the branch goes on to use the variables outside it.
  SaveAndRestore Inside(Here->Scope, &If);
  for (auto [Arm, Own] : {std::pair(If[2], &Then), std::pair(If[3], &Else)}) {
    if (!Arm)
      continue;
    Lines Body = emitArm(*Arm, *Own);
    append_range(Out, declaresClashingName(Code, *Here->In, *Arm)
                          ? Here->Source.braced("", std::move(Body))
                          : Body);
  }
  return Out;
}

bool GuardMover::isUsedAfter(const Variable &Var, const Node &Statement) const {
  // In a loop, what comes before it comes after it too.
  uint32_t From = Statement.Site.End;
  for (const Node *Up = Statement.Parent; Up; Up = Up->Parent)
    if (isLoop(*Up))
      From = Up->Site.Begin;
  return anyNode(Here->In->Body, [&](const Node &N) {
    return N.Kind == NodeKind::VariableRef && N.Var == &Var &&
           N.Site.Begin >= From &&
           (!isWithin(&N, &Statement) || From != Statement.Site.End);
  });
}

/// Whether it matters what idle threads leave in a variable.
bool GuardMover::outlivesRegion(const Variable &Var, const Guard &G) const {
  if (G.empty())
    return false;
  if (Var.Of->Kind == TypeKind::Reference ||
      (Var.Class != Storage::Local && Var.Class != Storage::Parameter))
    return true;
  if (all_of(G, [](const Clause &C) { return C.IsFinal; }))
    return false;
  const Node *Scope = Here->Scope ? Here->Scope : Here->Region;
  auto Declares = [&](const Node &N) {
    return N.Kind == NodeKind::Declare && N.Var == &Var;
  };
  return !anyNode(Scope, Declares) && isUsedAfter(Var, *Scope);
}

static Range headAt(const Program &Code, TokenRef Keyword) {
  const TokenFile &Tokens = Code.tokens(Keyword.File);
  std::optional<CallTokens> Head = Tokens.callAfter(Keyword.Index);
  return Head && Code.token(Keyword).isOneOf({"for", "while"})
             ? Tokens.range({Keyword.Index, Head->Close + 1})
             : Range();
}

/// A `for` or a `while` up to its body, which may be all that a macro holds.
Range GuardMover::headRangeOf(const Node &Loop) const {
  Range Whole = Here->Source.innerText(Loop);
  if (Range Head = Whole ? headAt(Code, Code.tokenAt(Whole)) : Range())
    return Head;
  std::vector<TokenRef> Macros =
      Code.macroDefinitions(Code.token(Code.tokenAt(Loop.Site)).Text);
  if (Macros.size() != 1)
    return {};
  const TokenFile &Tokens = Code.tokens(Macros[0].File);
  const Directive &Macro = *Tokens.directiveOf(Macros[0].Index);
  if (Macro.Body.empty())
    return {};
  Range Body = Tokens.range(Macro.Body);
  return headAt(Code, Code.tokenAt(Body)) == Body ? Body : Range();
}

std::string GuardMover::headOf(const Node &Loop, ArrayRef<Edit> Changes) {
  std::optional<std::string> Text =
      Here->Source.text(headRangeOf(Loop), Loop, Changes);
  if (!Text)
    decline(Loop, "this code is put together by macros");
  return Text.value_or("");
}

/// Whether idle threads may run the first or the third part of a `for`.
bool GuardMover::isSteadyUpdate(const Node *Part, const Guard &G) const {
  if (!Part)
    return true;
  if (Part->Kind == NodeKind::DeclGroup || Part->Op == Operator::Comma)
    return all_of(Part->Children,
                  [&](auto *Each) { return isSteadyUpdate(Each, G); });
  if (Part->Kind == NodeKind::Declare)
    return isSteady((*Part)[0]);
  if (Part->Kind != NodeKind::Assign && Part->Kind != NodeKind::Unary)
    return false;
  const Node &Target = *(*Part)[0];
  return Target.Kind == NodeKind::VariableRef &&
         !outlivesRegion(*Target.Var, G) &&
         (Part->Kind == NodeKind::Unary || isSteady((*Part)[1]));
}

Lines GuardMover::emitLoop(const Node &Loop, Guard G, Lines Lead) {
  const SourceLines &Source = Here->Source;
  const Node *Condition = conditionOf(Loop);
  StatementFacts Facts = Index.factsOf(Loop);
  bool Parts = G.empty() ? Facts.Diverges &&
                               Index.arrivalAt({bodyOf(Loop)}) > Wanted.Scope
                         : Facts.DivergesForAll || !isSteady(Condition);
  bool IsFor = Loop.Kind == NodeKind::For;
  bool IsEndless =
      Condition ? Condition->IsConstant && Condition->Value : IsFor;
  if (Wanted.MendsExisting && (Parts || (IsEndless && breaksApart(Loop)))) {
    // A pragma stays with its loop, after any flag that is declared for that.
    Lines Padded = padLoop(Loop, G);
    Padded.insert(Padded.begin() + StringRef(Padded[0]).starts_with("bool "),
                  Lead.begin(), Lead.end());
    return Padded;
  }
  Lines Out;
  size_t OuterFolds = Here->Folds.size();
  SaveAndRestore Counting(Here->Counters);
  SaveAndRestore Inside(Here->Scope,
                        foldBreaks(Loop, G, Out) ? &Loop : Here->Scope);
  SaveAndRestore Opening(Here->OpenBranches, 0U);
  append_range(Out, Lead);
  forEachNode(Condition, [&](const Node &N) {
    if (N.Var)
      Here->Counters.push_back(N.Var);
  });
  if (!G.empty())
    markStaleAcrossTrips(Loop);
  Lines Body = emitArm(*bodyOf(Loop), G);
  bool IsFolded = !Here->Folds.empty();
  Here->Folds.resize(OuterFolds);

  bool HasOwnTrips =
      Loop.Kind == NodeKind::RangeFor &&
      (Loop[1]->Of->Kind != TypeKind::Array || !isSteady(Loop[1]));
  if (Parts || HasOwnTrips || (IsFolded && IsEndless) ||
      (!G.empty() &&
       (!isSteady(Condition) || (IsFor && !(isSteadyUpdate(Loop[0], G) &&
                                            isSteadyUpdate(Loop[2], G))))))
    return decline(Loop,
                   "not all threads would make the same trips of this loop");
  if (Loop.Kind != NodeKind::DoWhile) {
    append_range(Out, Source.braced(headOf(Loop), std::move(Body)));
    return Out;
  }
  append_range(Out, Source.braced("do", std::move(Body)));
  Out.back() += " while (" + text(*Condition) + ");";
  return Out;
}

} // namespace wavelift
