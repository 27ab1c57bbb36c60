// Folding jumps into flags, so that threads idle past the barriers instead:
//
//   if (row >= rows) return;         const bool active = row < rows;
//   tile[y][x] = in[i];       ==>    if (active) tile[y][x] = in[i];
//   __syncthreads();                 __syncthreads();
//                                    if (!active) return;

#include "GuardMover.h"

using namespace llvm;

namespace wavelift {

/// The function body, loop or switch that a jump leaves or continues.
static const Node *targetOf(const Node &Jump) {
  const Node *Up = &Jump;
  for (; Up->Parent; Up = Up->Parent) {
    bool Breaks = Jump.Kind == NodeKind::Break;
    if (isLoop(*Up) ? Breaks || Jump.Kind == NodeKind::Continue
                    : Breaks && Up->Kind == NodeKind::Switch)
      break;
  }
  return Up;
}

std::vector<const Node *> GuardMover::jumpsOutOf(const Node &Statement) const {
  std::vector<const Node *> Jumps;
  forEachNode(&Statement, [&](const Node &N) {
    if (isJump(N) && !isWithin(targetOf(N), &Statement))
      Jumps.push_back(&N);
  });
  return Jumps;
}

/// Whether some threads may take the jump while others go on to its target.
bool GuardMover::partsThreads(const Node &Jump) const {
  const Node *Target = targetOf(Jump);
  for (const Node *Up = Jump.Parent; Up != Target; Up = Up->Parent)
    if (Index.factsOf(*Up).DivergesForAll || !isSteady(conditionOf(*Up)))
      return Index.factsOf(*Up).Diverges || !Here->Folds.empty() ||
             Here->UsedGuard;
  return false;
}

/// The jump of `if (condition) jump;`, if that is all the statement does.
static const Node *soleJumpOf(const Node &If) {
  if (If.Kind != NodeKind::If || If[0] || If[3])
    return nullptr;
  const Node *Then = If[2];
  if (Then->Kind == NodeKind::Block && Then->Children.size() == 1)
    Then = (*Then)[0];
  return isJump(*Then) && Then->Kind != NodeKind::Goto ? Then : nullptr;
}

/// Whether idle threads can take a jump along with the others.
bool GuardMover::isSteadyJump(const Node &Statement) const {
  const Node *Jump = soleJumpOf(Statement);
  StatementFacts Facts = Index.factsOf(Statement);
  if (!Jump || Facts.DivergesForAll || Facts.Arrives[0] == Arrival::Never ||
      !isSteady(Statement[1]) || Here->OpenBranches != 0)
    return false;
  if (Jump->Kind != NodeKind::Return)
    return isWithin(targetOf(*Jump), Here->Region);
  return Here->Region == Here->In->Body && isHarmless(Code, (*Jump)[0]);
}

const GuardMover::Fold *GuardMover::foldFor(const Node &Jump) const {
  for (const Fold &Each : Here->Folds)
    if (Each.Jump == Jump.Kind && Each.Target == targetOf(Jump))
      return &Each;
  return nullptr;
}

/// Whether nothing in the statement runs after the jump's own branch.
static bool isInTailPosition(const Node &Jump, const Node &Statement) {
  for (const Node *N = &Jump; N != &Statement; N = N->Parent)
    if (N->Parent->Kind != NodeKind::If &&
        (N->Parent->Kind != NodeKind::Block || N->Parent->Children.back() != N))
      return false;
  return true;
}

/// The changes that a guarded statement's jumps need.
std::vector<Edit> GuardMover::foldJumps(const Node &Statement, bool IsGuarded) {
  std::vector<Edit> Changes;
  for (const Node *Jump : jumpsOutOf(Statement)) {
    const Fold *Into = foldFor(*Jump);
    bool HasValue = !Jump->Children.empty() && (*Jump)[0];
    bool Parts = IsGuarded ||
                 (!Wanted.MendsExisting &&
                  Index.arrivalAt({&Statement, Point::After}) > Wanted.Scope);
    if (Into && !HasValue && isInTailPosition(*Jump, Statement))
      Changes.push_back({Jump->Spelled, Into->Flag + " = false"});
    else if (Into || (Parts && skipsBarrier(*Jump)))
      decline(*Jump, "this jump would take threads past a barrier");
  }
  return Changes;
}

/// Whether a barrier, old or new, lies between a jump and where it goes.
bool GuardMover::skipsBarrier(const Node &Jump) const {
  const Node *Target = targetOf(Jump);
  auto Waits = [&](const Node *N) {
    return isBesideNewBarrier(*N) ||
           (Wanted.MendsExisting ? reachesBarrier(Code, N)
                                 : Wanted.Holders.contains(ownText(*N)));
  };
  for (const Node *N = &Jump; N != Target; N = N->Parent) {
    ArrayRef<const Node *> Rest = N->Parent->Children.drop_until(
        [&](const Node *Each) { return Each == N; });
    if (Wanted.Barriers.contains(placeOf({N, Point::After})) ||
        (N->Parent->Kind == NodeKind::Block &&
         any_of(Rest.drop_front(), Waits)) ||
        (isLoop(*N->Parent) && Waits(N->Parent) &&
         !(N->Parent == Target && Jump.Kind == NodeKind::Continue)))
      return true;
  }
  return Jump.Kind == NodeKind::Goto;
}

/// The jumps out of a statement that a flag declared in \p Block stands for.
std::vector<const Node *> GuardMover::jumpsToFold(const Node &Statement,
                                                  const Node &Block) const {
  std::vector<const Node *> Jumps = jumpsOutOf(Statement);
  erase_if(Jumps, [&](const Node *Jump) {
    bool IsOwn = Block.Parent ? Jump->Kind == NodeKind::Continue &&
                                    targetOf(*Jump) == Block.Parent
                              : Jump->Kind == NodeKind::Return;
    return !IsOwn || !partsThreads(*Jump) || !skipsBarrier(*Jump);
  });
  return Jumps;
}

bool GuardMover::startsFold(ArrayRef<Item> Rest, const Node *Block) const {
  return Wanted.MendsExisting && Block &&
         !jumpsToFold(Rest.front().front(), *Block).empty();
}

std::string GuardMover::negated(const Node &Condition) {
  static constexpr std::pair<Operator, StringLiteral> Opposites[] = {
      {Operator::Less, ">="},     {Operator::Greater, "<="},
      {Operator::LessEqual, ">"}, {Operator::GreaterEqual, "<"},
      {Operator::Equal, "!="},    {Operator::NotEqual, "=="}};
  if (Condition.Op == Operator::Not && Condition[0]->Of->Kind == TypeKind::Bool)
    return operand(*Condition[0]);
  if (Condition.Kind == NodeKind::Binary && Condition.SiteIsExact &&
      Condition[0]->SiteIsExact && Condition[1]->SiteIsExact &&
      Condition[0]->Of->Kind == TypeKind::Integer) {
    const TokenFile &Tokens = Code.tokens(Condition.Site.File);
    TokenIndex At = Tokens.span(Condition[0]->Site).End;
    while (Tokens[At].is(")"))
      ++At;
    for (auto [Op, Opposite] : Opposites)
      if (Condition.Op == Op && Condition.Site.contains(Tokens.range(At)))
        return text(Condition, Edit{Tokens.range(At), Opposite.str()});
  }
  return "!(" + text(Condition) + ")";
}

/// Declares the flag, and returns how many items that has used up.
size_t GuardMover::openFold(ArrayRef<Item> Rest, const Node &Block, Guard &G,
                            Lines &Out) {
  const Node &First = Rest.front().front();
  const Node &Jump = *jumpsToFold(First, Block).front();
  std::string Flag = Here->Source.freshName("active", Here->Names);
  if (Jump.Kind == NodeKind::Return && Jump[0])
    decline(Jump, "threads that return a value here miss a barrier");
  bool IsAbsorbed = soleJumpOf(First) == &Jump;
  bool IsOnly = none_of(Rest.drop_front(), [&](const Item &Later) {
    return any_of(jumpsOutOf(Later.front()), [&](const Node *Other) {
      return Other->Kind == Jump.Kind && skipsBarrier(*Other);
    });
  });
  Guard Stays = G;
  if (IsAbsorbed) {
    append_range(Out, Rest.front().Lead);
    Stays.push_back({negated(*First[1])});
    if (!G.empty())
      markStale(First);
  }
  Out.push_back((IsAbsorbed && IsOnly ? "const bool " : "bool ") + Flag +
                " = " + (Stays.empty() ? "true" : textOf(Stays)) + ";");
  Here->Folds.push_back({targetOf(Jump), Jump.Kind, Flag});
  Here->UsedGuard = true;
  G = {{Flag, nullptr, Jump.Kind == NodeKind::Return}};
  return IsAbsorbed;
}

bool GuardMover::breaksApart(const Node &Loop) const {
  return any_of(jumpsOutOf(*bodyOf(Loop)), [&](const Node *Jump) {
    return Jump->Kind == NodeKind::Break && partsThreads(*Jump);
  });
}

/// Declares a flag for the threads that break out of a loop, if they part
/// there.
bool GuardMover::foldBreaks(const Node &Loop, Guard &G, Lines &Out) {
  if (!Wanted.MendsExisting || !breaksApart(Loop))
    return false;
  std::string Flag = Here->Source.freshName("active", Here->Names);
  Out.push_back("bool " + Flag + " = " + (G.empty() ? "true" : textOf(G)) +
                ";");
  Here->Folds.push_back({&Loop, NodeKind::Break, Flag});
  G = {{Flag}};
  return true;
}

std::string GuardMover::closeFold() const {
  const Fold &Last = Here->Folds.back();
  return "if (!" + Last.Flag +
         (Last.Jump == NodeKind::Return ? ") return;" : ") continue;");
}

} // namespace wavelift
