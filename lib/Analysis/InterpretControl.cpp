// Statements other than loops.
//
// Both arms of an undecided branch run, each on a copy of the variables. If all
// threads agree on the condition, the arms exclude each other, and each gets a
// copy of the open accesses too. If they may not, both arms happen, and the
// accesses of the one stay open in the other.

#include "Interpreter.h"

using namespace llvm;

namespace wavelift::lockstep {

/// Bounds a run to a second or so.
static constexpr uint64_t WorkLimit = 200'000'000;

void Interpreter::execute(const Node *Statement) {
  if (!Statement || HasGivenUp)
    return;
  if (auto Jumped = Frames.back().Waiting.extract(Statement))
    join(Now, std::move(Jumped.mapped()));
  if (Now.isDead() && Statement->Kind != NodeKind::Block &&
      Statement->Kind != NodeKind::Case)
    return;
  if (work() > WorkLimit)
    return giveUp(*Statement, "it takes too many steps");
  if (Races.isSwamped()) {
    Races.Conflicts.clear();
    return giveUp(*Statement, "it has too many races to mend");
  }

  pass(*Statement, Point::Before);
  Value Entered = Now.Reach;
  const Node *Parted = Parting;
  if (Guards && Guards->contains(Statement)) {
    Narrowing Guard = Guards->lookup(Statement);
    Value Thread =
        Guard.Thread ? evaluate(Guard.Thread) : perThread([&](unsigned Lane) {
          return Term{0, Lane % Setting.Shape[0]};
        });
    if (Guard.InEachWarp)
      Thread = apply(Operator::Rem, Thread, known(32));
    branch(
        *Guard.Gap, apply(Operator::Less, Thread, evaluate(Guard.Gap)),
        [&] { executeBare(*Statement); }, [] {});
  } else {
    executeBare(*Statement);
  }
  if (same(Entered, Now.Reach) ||
      (!Now.isDead() && Now.Reach->isUniform() && Arms.empty()))
    Parting = Now.Reach->isUniform() ? nullptr : Parted;
  pass(*Statement, Point::After);
}

void Interpreter::executeBare(const Node &S) {
  switch (S.Kind) {
  case NodeKind::Block:
    return executeBlock(S);
  case NodeKind::DeclGroup:
    for (const Node *Each : S.Children)
      declare(*Each);
    return;
  case NodeKind::Declare:
    return declare(S);
  case NodeKind::If:
    if (S[0])
      executeBare(*S[0]);
    return branch(
        S, evaluate(S[1]), [&] { execute(S[2]); }, [&] { execute(S[3]); });
  case NodeKind::For:
  case NodeKind::RangeFor:
  case NodeKind::While:
  case NodeKind::DoWhile:
    return executeLoop(S);
  case NodeKind::Switch:
    return executeSwitch(S);
  case NodeKind::Case:
  case NodeKind::Label:
    return execute(S.Children.back());
  case NodeKind::Goto:
    return executeGoto(S);
  case NodeKind::Break:
  case NodeKind::Continue:
    for (auto [Control, To] : reverse(Enclosing))
      if (S.Kind == NodeKind::Break || isLoop(*Control))
        return jump(S.Kind == NodeKind::Break ? To->Broken : To->Continued);
    return;
  case NodeKind::Return:
    return executeReturn(S);
  case NodeKind::Asm:
    return executeAsm(S);
  case NodeKind::Empty:
    return;
  default:
    evaluate(&S);
  }
}

void Interpreter::executeBlock(const Node &Block) {
  for (const Node *Each : Block.Children)
    execute(Each);
  for (const Node *Each : Block.Children)
    if (Each && Each->Kind == NodeKind::DeclGroup)
      for (const Node *Declare : Each->Children)
        slot(slotFor(Declare->Var)) = nullptr;
}

static void collectCases(const Node *N, SmallVectorImpl<const Node *> &Cases) {
  if (!N || N->Kind == NodeKind::Switch || N->isExpression())
    return;
  if (N->Kind == NodeKind::Case)
    Cases.push_back(N);
  for (const Node *Child : N->Children)
    collectCases(Child, Cases);
}

void Interpreter::executeSwitch(const Node &Switch) {
  if (Switch[0])
    executeBare(*Switch[0]);
  Value Selector = evaluate(Switch[1]);
  SmallVector<const Node *> Cases;
  collectCases(Switch[2], Cases);
  Exits Out;
  State *Default = &Out.Broken;
  for (const Node *Case : Cases) {
    State &Entry = Frames.back().Waiting[Case];
    if (!(*Case)[0])
      Default = &Entry;
    else if (!isStopped())
      branch(
          Switch, apply(Operator::Equal, Selector, evaluate((*Case)[0])),
          [&] { jump(Entry); }, [] {});
  }
  jump(*Default);
  Enclosing.emplace_back(&Switch, &Out);
  execute(Switch[2]);
  Enclosing.pop_back();
  join(Now, std::move(Out.Broken));
}

void Interpreter::executeReturn(const Node &Return) {
  const Function &F = *Frames.back().Running;
  if (const Node *Returned = Return.Children.empty() ? nullptr : Return[0]) {
    Value V = isKind(F.Returns, TypeKind::Reference) ? addressOf(*Returned)
                                                     : evaluate(Returned);
    slot(slotFor(&F)) = V;
    pass(Return, Point::Leaving);
  }
  if (Frames.size() == 1 && F.IsKernel) {
    Alive = without(Alive, Now.Reach);
    MayHaveExited |= lanesOf(Now.Reach, Threads);
  }
  jump(Frames.back().Returned);
}

void Interpreter::executeGoto(const Node &Goto) {
  const Node *Target = nullptr;
  forEachNode(Frames.back().Running->Body, [&](const Node &N) {
    if (N.Kind == NodeKind::Label && N.Name == Goto.Name)
      Target = &N;
  });
  jump(Frames.back().Waiting[Target]);
}

void Interpreter::jump(State &To) {
  if (Now.isDead())
    return;
  join(To, Now);
  Now.Reach = known(0);
}

/// The truth value, but known in the threads whose branches have tested it.
static Value settledBy(const ArmPath &Arms, Value Truth) {
  for (const Arm &Each : Arms) {
    const ValueData &Tested = *Each.Condition;
    if (Truth->Stride == 0 || Tested.Stride == 0 || Truth->isUniform())
      continue;
    Draft Settled = new ValueData(*Truth);
    for (auto [Lane, Holds] : enumerate(Settled->Lanes))
      if (!Holds.isKnown() && Holds == Tested[Lane])
        Holds = {0, !Each.IsElse};
      else if (!Holds.isKnown() && Holds.Unknown == -Tested[Lane].Unknown)
        Holds = {0, Each.IsElse};
    Truth = finish(std::move(Settled));
  }
  return Truth;
}

/// The truth of a condition, in the light of what the path assumes.
Value Interpreter::test(const Node &Control, const Value &Condition) {
  Value ForAll = truth(Condition);
  Value Truth = settledBy(Arms, ForAll);
  std::optional<Term> Common = commonTerm(Truth, Now.Reach);
  if (!Control.isExpression()) {
    StatementFacts &Facts = Result.Facts.Statements[&Control];
    Facts.Diverges |= !Common;
    Facts.DivergesForAll |= !ForAll->isUniform();
  }
  for (const Term &Each : Truth->Lanes)
    Tested += Each.Unknown;
  if (Common && is_contained(Now.Known, *Common))
    return known(1);
  return Common && contradicts(Now.Known, *Common) ? known(0) : Truth;
}

/// Whether threads that agree on a condition here might not in a block of
/// another shape. An author who has put a barrier under it says that they do.
bool Interpreter::isDoubtful(const Node &Control, const Value &Truth) {
  if (!Setting.ShapeIsGuess || Control.isExpression() ||
      !(Truth->Origins & FromThreadIndex) || reachesBarrier(Code, &Control))
    return false;
  StatementFacts &Facts = Result.Facts.Statements[&Control];
  Facts.Diverges = Facts.DivergesForAll = true;
  if (Control.Kind == NodeKind::If && commonTerm(Truth, Now.Reach) &&
      anyNode(&Control, isJump))
    FollowsDoubtfulJump = true;
  return true;
}

void Interpreter::branch(const Node &Control, const Value &Condition,
                         Action Then, Action Else) {
  if (isStopped())
    return;
  Value Truth = test(Control, Condition);
  std::optional<Term> Common = commonTerm(Truth, Now.Reach);
  SaveAndRestore Doubting(Doubts, Doubts + isDoubtful(Control, Truth));
  if (Common && Common->isKnown())
    return Common->Offset ? Then() : Else();

  Work += 8 * Now.Slots.size() + 4 * Truth->Lanes.size();
  State Other{onlyIf(Now.Reach, negation(Truth)), Now.Slots, Now.Known};
  Now.Reach = onlyIf(Now.Reach, Truth);
  if (Common) {
    Work += 64 * Now.Open.size();
    Other.Open = Now.Open;
    Now.Known.push_back(*Common);
    Other.Known.push_back({-Common->Unknown, 1 - Common->Offset});
    Then();
    std::swap(Now, Other);
    Else();
    join(Other, std::move(Now), Truth);
    Now = std::move(Other);
    return;
  }
  if (!Parting)
    Parting = &Control;
  Arms.push_back({++BranchCount, false, Truth});
  Then();
  std::swap(Now, Other);
  Now.Open = std::exchange(Other.Open, {});
  Arms.back().IsElse = true;
  Else();
  Arms.pop_back();
  OpenAccesses Open = std::exchange(Now.Open, {});
  join(Other, std::move(Now), Truth);
  Now = std::move(Other);
  Now.Open = std::move(Open);
}

/// Which of two joining paths each thread came by.
static Value cameBy(const Value &First, const Value &Second,
                    const Value &Hint) {
  unsigned Count = std::max(First->Lanes.size(), Second->Lanes.size());
  if (Hint)
    Count = std::max<unsigned>(Count, Hint->Lanes.size());
  Value Came = generate(Count, Hint ? Hint->Origins : 0, [&](unsigned Lane) {
    const Term &A = (*First)[Lane];
    const Term &B = (*Second)[Lane];
    if (Hint && A.isZero() == B.isZero())
      return (*Hint)[Lane];
    return A.isZero() || B.isZero() ? Term{0, B.isZero()}
                                    : Term{mix(A.Offset, B.Offset), 0};
  });
  return Hint && Came->Lanes == Hint->Lanes ? Hint : Came;
}

void Interpreter::join(State &Into, State From, Value IsInto) {
  if (From.isDead())
    return;
  if (Into.isDead()) {
    Into = std::move(From);
    return;
  }
  IsInto = cameBy(Into.Reach, From.Reach, IsInto);
  Into.Slots.resize(std::min(Into.Slots.size(), From.Slots.size()));
  for (auto [Mine, Theirs] : zip(Into.Slots, From.Slots)) {
    if (Mine == Theirs)
      continue;
    Mine = Mine && Theirs ? select(IsInto, Mine, Theirs) : nullptr;
    Work += Mine ? (1 + Mine->Fields.size()) * (IsInto->Lanes.size() + 32) : 0;
  }
  Into.Reach = unite(Into.Reach, From.Reach);

  Assumptions OnlyInto = Into.Known;
  erase_if(Into.Known, [&](Term T) { return !is_contained(From.Known, T); });
  auto IsCommon = [&](Term T) { return is_contained(Into.Known, T); };
  erase_if(OnlyInto, IsCommon);
  erase_if(From.Known, IsCommon);
  Work += 64 * From.Open.size();
  joinAccesses(Into.Open, OnlyInto, std::move(From.Open), From.Known);
}

} // namespace wavelift::lockstep
