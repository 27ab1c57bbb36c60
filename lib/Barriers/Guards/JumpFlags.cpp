#include "FunctionRewriter.h"

using namespace llvm;

namespace wavelift::guards {

JumpFlags::JumpFlags(FunctionRewriter &All)
    : Code(All.Log.Code), Index(All.Log.Index), Wanted(All.Log.Wanted),
      In(All.In), Log(All.Log), Writer(All.Writer), Idle(All.Idle) {}

/// Whether some threads may take the jump while others go on to its target.
bool JumpFlags::partsThreads(const Node &Jump) const {
  const Node *Target = targetOf(Jump);
  for (const Node *Up = Jump.Parent; Up != Target; Up = Up->Parent)
    if (Index.factsOf(*Up).DivergesForAll || !Idle.isSteady(conditionOf(*Up)))
      return Index.factsOf(*Up).Diverges || flagCount() != 0 ||
             Writer.usesGuard();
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

bool JumpFlags::isSteadyJump(const Node &Statement) const {
  const Node *Jump = soleJumpOf(Statement);
  StatementFacts Facts = Index.factsOf(Statement);
  if (!Jump || Facts.DivergesForAll || Facts.Arrives[0] == Arrival::Never ||
      !Idle.isSteady(Statement[1]) || Idle.nesting().OpenBranches != 0)
    return false;
  if (Jump->Kind != NodeKind::Return)
    return isWithin(targetOf(*Jump), Idle.nesting().Region);
  return Idle.nesting().Region == In.Body && isHarmless(Code, (*Jump)[0]);
}

const JumpFlag *JumpFlags::flagFor(const Node &Jump) const {
  for (const JumpFlag &Each : Flags)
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

std::vector<Edit> JumpFlags::replaceJumps(const Node &Statement,
                                          bool IsGuarded) {
  std::vector<Edit> Changes;
  for (const Node *Jump : jumpsOutOf(Statement)) {
    const JumpFlag *Into = flagFor(*Jump);
    bool HasValue = !Jump->Children.empty() && (*Jump)[0];
    bool Parts = IsGuarded ||
                 (!Wanted.MendsExisting &&
                  Index.arrivalAt({&Statement, Point::After}) > Wanted.Scope);
    if (Into && !HasValue && isInTailPosition(*Jump, Statement))
      Changes.push_back({Jump->Spelled, Into->Flag + " = false"});
    else if (Into || (Parts && skipsBarrier(*Jump)))
      Log.decline(*Jump, "this jump would take threads past a barrier");
  }
  return Changes;
}

/// Whether a barrier, old or new, lies between a jump and where it goes.
bool JumpFlags::skipsBarrier(const Node &Jump) const {
  const Node *Target = targetOf(Jump);
  auto Waits = [&](const Node *N) {
    return Log.isBesideNewBarrier(*N) ||
           (Wanted.MendsExisting ? reachesBarrier(Code, N)
                                 : Wanted.Holders.contains(ownText(*N)));
  };
  for (const Node *N = &Jump; N != Target; N = N->Parent) {
    ArrayRef<const Node *> Rest = N->Parent->Children.drop_until(
        [&](const Node *Each) { return Each == N; });
    if (Wanted.Barriers.contains(writtenPointOf({N, Point::After})) ||
        (N->Parent->Kind == NodeKind::Block &&
         any_of(Rest.drop_front(), Waits)) ||
        (isLoop(*N->Parent) && Waits(N->Parent) &&
         !(N->Parent == Target && Jump.Kind == NodeKind::Continue)))
      return true;
  }
  return Jump.Kind == NodeKind::Goto;
}

/// The jumps out of a statement that a flag declared in \p Block stands for.
std::vector<const Node *> JumpFlags::jumpsToFlag(const Node &Statement,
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

bool JumpFlags::needsFlag(ArrayRef<Item> Rest, const Node *Block) const {
  return Wanted.MendsExisting && Block &&
         !jumpsToFlag(Rest.front().front(), *Block).empty();
}

size_t JumpFlags::openFlag(ArrayRef<Item> Rest, const Node &Block, Guard &G,
                           Lines &Out) {
  const Node &First = Rest.front().front();
  const Node &Jump = *jumpsToFlag(First, Block).front();
  std::string Flag = Writer.freshName("active");
  if (Jump.Kind == NodeKind::Return && Jump[0])
    Log.decline(Jump, "threads that return a value here miss a barrier");
  bool IsAbsorbed = soleJumpOf(First) == &Jump;
  bool IsOnly = none_of(Rest.drop_front(), [&](const Item &Later) {
    return any_of(jumpsOutOf(Later.front()), [&](const Node *Other) {
      return Other->Kind == Jump.Kind && skipsBarrier(*Other);
    });
  });
  Guard Stays = G;
  if (IsAbsorbed) {
    append_range(Out, Rest.front().Lead);
    Stays.push_back({Writer.negated(*First[1])});
    if (!G.empty())
      Idle.markStale(First);
  }
  Out.push_back((IsAbsorbed && IsOnly ? "const bool " : "bool ") + Flag +
                " = " + (Stays.empty() ? "true" : Writer.textOf(Stays)) + ";");
  Flags.push_back({targetOf(Jump), Jump.Kind, Flag});
  Writer.noteGuardUse();
  G = {{Flag, nullptr, Jump.Kind == NodeKind::Return}};
  return IsAbsorbed;
}

bool JumpFlags::breaksApart(const Node &Loop) const {
  return any_of(jumpsOutOf(*bodyOf(Loop)), [&](const Node *Jump) {
    return Jump->Kind == NodeKind::Break && partsThreads(*Jump);
  });
}

bool JumpFlags::flagBreaks(const Node &Loop, Guard &G, Lines &Out) {
  if (!Wanted.MendsExisting || !breaksApart(Loop))
    return false;
  std::string Flag = Writer.freshName("active");
  Out.push_back("bool " + Flag + " = " +
                (G.empty() ? "true" : Writer.textOf(G)) + ";");
  Flags.push_back({&Loop, NodeKind::Break, Flag});
  G = {{Flag}};
  return true;
}

std::string JumpFlags::closeFlag() const {
  const JumpFlag &Last = Flags.back();
  return "if (!" + Last.Flag +
         (Last.Jump == NodeKind::Return ? ") return;" : ") continue;");
}

} // namespace wavelift::guards
