// Runs statements other than loops.

#include "Proof.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace wavelift::width {

static void runSwitch(Proof &P, const Node &N) {
  execute(P, N[0]);
  const Path Before = P.Now.Known;
  unsigned JumpsBefore = P.OpenJumps;
  narrow(P, functionOf(P, evaluate(P, *N[1]), N), N);
  const State Entry = P.Now;
  Exit End{.Dealings = P.Dealt.size()};
  SaveAndRestore Inside(P.Breaks, &End);
  bool IsList = N[2]->Kind == NodeKind::Block;
  for (const Node *Each : IsList ? N[2]->Children : N.Children.take_back()) {
    if (Each->Kind == NodeKind::Case)
      P.Now = join(P, std::move(P.Now), Entry, N);
    while (Each->Kind == NodeKind::Case)
      Each = (*Each)[1];
    execute(P, Each);
  }
  P.Now = join(P, std::move(P.Now), Entry, N);
  arrive(P, End, N);
  if (P.OpenJumps == JumpsBefore)
    P.Now.Known = Before;
}

static void declare(Proof &P, const Node &N) {
  const Variable &Var = *N.Var;
  if (Var.Class > Storage::Local)
    return;
  const Node *Init = N[0];
  Value Initial = !Init ? Value{P.Where.unknown()}
                  : Var.Of->Kind == TypeKind::Reference ? addressOf(P, *Init)
                                                        : evaluate(P, *Init);
  P.Now.forget(&Var);
  P.Now.set({&Var}, std::move(Initial));
}

static void runBlock(Proof &P, const Node &Block) {
  for (const Node *Each : Block.Children)
    execute(P, Each);
  for (const Node *Each : Block.Children)
    if (Each && Each->Kind == NodeKind::DeclGroup)
      for (const Node *Declare : Each->Children)
        if (Declare->Var->Class == Storage::Local)
          P.Now.forget(Declare->Var);
}

void execute(Proof &P, const Node *N) {
  SaveAndRestore Deeper(P.Depth, P.Depth + 1);
  if (!N || P.Now.IsDead || P.isOver(*N))
    return;
  if (N->HasErrors)
    P.reject(*N, "this code could not be parsed");
  if (N->isExpression()) {
    evaluate(P, *N);
    return;
  }
  switch (N->Kind) {
  case NodeKind::Block:
    return runBlock(P, *N);
  case NodeKind::DeclGroup:
    for (const Node *Each : N->Children)
      declare(P, *Each);
    return;
  case NodeKind::If:
    execute(P, (*N)[0]);
    if (!keepExtreme(P, *N))
      branch(
          P, *(*N)[1], [&] { execute(P, (*N)[2]); },
          [&] { execute(P, (*N)[3]); });
    return;
  case NodeKind::Switch:
    return runSwitch(P, *N);
  case NodeKind::For:
  case NodeKind::While:
  case NodeKind::DoWhile:
    return runLoop(P, *N);
  case NodeKind::Return:
    if (const Node *Result = (*N)[0])
      P.Now.set({}, evaluate(P, *Result));
    return jump(P, *P.Returns, *N);
  case NodeKind::Break:
    return jump(P, *P.Breaks, *N);
  case NodeKind::Continue:
    return jump(P, *P.Continues, *N);
  case NodeKind::Empty:
    return;
  default:
    P.reject(*N, N->Kind == NodeKind::Asm
                     ? "this assembly is ported for 32 lanes"
                     : "this statement is not followed");
  }
}

} // namespace wavelift::width
