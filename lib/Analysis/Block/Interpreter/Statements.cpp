#include "Interpreter.h"

using namespace llvm;

namespace wavelift::lockstep {

Statements::Statements(Interpreter &All)
    : Setting(All.Run.Setting), Guards(All.Run.Guards), Run(All.Run),
      Flow(All.Flow), Stack(All.Stack), Evaluator(All.Evaluator),
      Looper(All.Looper), Toolkit(All.Toolkit) {}

void Statements::runBody(const Function &F) {
  SaveAndRestore<decltype(Enclosing)> NoLoops(Enclosing, {});
  Stack.slot(Stack.slotFor(&F)) = unknown(Run.newSeed());
  executeBare(*F.Body);
  Frame &Mine = Stack.frame();
  for (const auto &[Label, Jumped] : Mine.Waiting)
    if (!Jumped.isDead())
      Run.giveUp(Label ? *Label : *F.Body,
                 "it jumps backwards or into a branch");
  Flow.arrive(Mine.Returned);
}

/// Bounds a run to a second or so.
static constexpr uint64_t WorkLimit = 200'000'000;

void Statements::execute(const Node *Statement) {
  if (!Statement || Run.hasGivenUp())
    return;
  if (Statement->Kind == NodeKind::Case && Flow.now().isDead() &&
      Statement->Parent == Split.Body)
    Flow.enterCase(Split.Depth, Split.Selector);
  if (auto Jumped = Stack.frame().Waiting.extract(Statement))
    Flow.arrive(Jumped.mapped());
  if (Flow.now().isDead() && Statement->Kind != NodeKind::Block &&
      Statement->Kind != NodeKind::Case)
    return;
  if (Run.work() > WorkLimit || Run.Code.isCancelled())
    return Run.giveUp(*Statement, "it takes too many steps");
  if (Run.Races.isSwamped()) {
    Run.Races.Conflicts.clear();
    return Run.giveUp(*Statement, "it has too many races to mend");
  }

  Flow.pass(*Statement, Point::Before);
  PathMark Start = Flow.mark();
  if (Guards && Guards->contains(Statement)) {
    Narrowing Guard = Guards->lookup(Statement);
    Value Thread = Guard.Thread ? Evaluator.evaluate(Guard.Thread)
                                : Run.perThread([&](unsigned Lane) {
                                    return Term{0, Lane % Setting.Shape[0]};
                                  });
    if (Guard.InEachWarp)
      Thread = apply(Operator::Rem, Thread, known(32));
    Flow.branch(
        *Guard.Gap,
        apply(Operator::Less, Thread, Evaluator.evaluate(Guard.Gap)),
        [&] { executeBare(*Statement); }, [] {});
  } else {
    executeBare(*Statement);
  }
  Flow.reconverge(Start);
  Flow.pass(*Statement, Point::After);
}

void Statements::executeBare(const Node &S) {
  switch (S.Kind) {
  case NodeKind::Block:
    return executeBlock(S);
  case NodeKind::DeclGroup:
    for (const Node *Each : S.Children)
      Evaluator.declare(*Each);
    return;
  case NodeKind::Declare:
    return Evaluator.declare(S);
  case NodeKind::If:
    if (S[0])
      executeBare(*S[0]);
    return Flow.branch(
        S, Evaluator.evaluate(S[1]), [&] { execute(S[2]); },
        [&] { execute(S[3]); });
  case NodeKind::For:
  case NodeKind::RangeFor:
  case NodeKind::While:
  case NodeKind::DoWhile:
    return Looper.executeLoop(S);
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
        return Flow.jump(S.Kind == NodeKind::Break ? To->Broken
                                                   : To->Continued);
    return;
  case NodeKind::Return:
    return executeReturn(S);
  case NodeKind::Asm:
    return Toolkit.executeAsm(S);
  case NodeKind::Empty:
    return;
  default:
    Evaluator.evaluate(&S);
  }
}

static bool isSerial(const Program &Code, const Node &Block) {
  return any_of(Code.occurrences(OneLaneAtATime), [&](TokenRef At) {
    return At.File == Block.Site.File &&
           Code.tokens(At.File).after(At.Index).Begin == Block.Site.Begin;
  });
}

void Statements::executeBlock(const Node &Block) {
  SaveAndRestore InTurn(Run.Progress.HasOneLane,
                        Run.Progress.HasOneLane || isSerial(Run.Code, Block));
  for (const Node *Each : Block.Children)
    execute(Each);
  for (const Node *Each : Block.Children)
    if (Each && Each->Kind == NodeKind::DeclGroup)
      for (const Node *Declare : Each->Children)
        Stack.slot(Stack.slotFor(Declare->Var)) = nullptr;
}

static void collectCases(const Node *N, SmallVectorImpl<const Node *> &Cases) {
  if (!N || N->Kind == NodeKind::Switch || N->isExpression())
    return;
  if (N->Kind == NodeKind::Case)
    Cases.push_back(N);
  for (const Node *Child : N->Children)
    collectCases(Child, Cases);
}

void Statements::executeSwitch(const Node &Switch) {
  if (Switch[0])
    executeBare(*Switch[0]);
  Value Selector = Evaluator.evaluate(Switch[1]);
  SmallVector<const Node *> Cases;
  collectCases(Switch[2], Cases);
  bool Parts = !commonTerm(Selector, Flow.now().Active);
  SaveAndRestore Own(
      Split, {Parts ? Switch[2] : nullptr, Flow.arms().size(), Selector});
  Exits Out;
  State *Default = &Out.Broken;
  for (const Node *Case : Cases) {
    State &Entry = Stack.frame().Waiting[Case];
    if (!(*Case)[0])
      Default = &Entry;
    else if (!Flow.isStopped())
      Flow.branch(
          Switch,
          apply(Operator::Equal, Selector, Evaluator.evaluate((*Case)[0])),
          [&] { Flow.jump(Entry); }, [] {});
  }
  Flow.jump(*Default);
  Enclosing.emplace_back(&Switch, &Out);
  execute(Switch[2]);
  Flow.leaveCases(Split.Depth);
  Enclosing.pop_back();
  Flow.arrive(Out.Broken);
}

void Statements::executeReturn(const Node &Return) {
  const Function &F = *Stack.frame().Running;
  if (const Node *Returned = Return.Children.empty() ? nullptr : Return[0]) {
    Value V = isKind(F.Returns, TypeKind::Reference)
                  ? Evaluator.addressOf(*Returned)
                  : Evaluator.evaluate(Returned);
    Stack.slot(Stack.slotFor(&F)) = V;
    Flow.pass(Return, Point::Leaving);
  }
  if (Stack.frames().size() == 1 && F.IsKernel)
    Flow.exitKernel();
  Flow.jump(Stack.frame().Returned);
}

void Statements::executeGoto(const Node &Goto) {
  const Node *Target = nullptr;
  forEachNode(Stack.frame().Running->Body, [&](const Node &N) {
    if (N.Kind == NodeKind::Label && N.Name == Goto.Name)
      Target = &N;
  });
  Flow.jump(Stack.frame().Waiting[Target]);
}

} // namespace wavelift::lockstep
