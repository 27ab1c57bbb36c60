#include "Prover.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace wavelift::width {

Statements::Statements(Prover &All)
    : Context(All.Context), Values(All.Values), Branches(All.Branches),
      Evaluator(All.Evaluator), Looper(All.Looper) {}

void Statements::branch(const Node &N) {
  execute(N[0]);
  Path Before = Context.Now.Known;
  State Other = Branches.test(*N[1]);
  execute(N[2]);
  std::swap(Context.Now, Other);
  execute(N[3]);
  Context.Now = Branches.join(std::move(Context.Now), Other);
  Branches.resume(Before);
}

void Statements::select(const Node &N) {
  execute(N[0]);
  Path Before = Context.Now.Known;
  Context.Now.Known.Control.absorb(Evaluator.data(*N[1]));
  State Entry = Context.Now;
  Exit End;
  {
    SaveAndRestore Inside(Context.Exits.Breaks, &End);
    bool IsList = N[2]->Kind == NodeKind::Block;
    for (const Node *Each : IsList ? N[2]->Children : N.Children.take_back()) {
      if (Each->Kind == NodeKind::Case)
        Context.Now = Branches.join(std::move(Context.Now), Entry);
      while (Each->Kind == NodeKind::Case)
        Each = (*Each)[1];
      execute(Each);
    }
  }
  Context.Now =
      Branches.join(Branches.join(std::move(Context.Now), Entry), End.Joined);
  Branches.resume(Before);
}

void Statements::execute(const Node *N) {
  SaveAndRestore Deeper = Context.deeper();
  if (!N || Context.isTooLarge(*N))
    return;
  if (N->isExpression()) {
    Evaluator.evaluate(*N);
    return;
  }
  if (N->HasErrors)
    Context.reject(*N, "this code could not be parsed");
  switch (N->Kind) {
  case NodeKind::Block:
  case NodeKind::DeclGroup:
    for (const Node *Each : N->Children)
      execute(Each);
    return;
  case NodeKind::Declare: {
    const Node *Init = (*N)[0];
    Value Initial = !Init ? Values.fresh()
                    : N->Var->Of->Kind == TypeKind::Reference
                        ? Evaluator.address(*Init)
                        : Evaluator.evaluate(*Init);
    Context.Now.Variables[N->Var] = std::move(Initial);
    return;
  }
  case NodeKind::If:
    return branch(*N);
  case NodeKind::Switch:
    return select(*N);
  case NodeKind::For:
    execute((*N)[0]);
    if (!Looper.reduceAcrossLanes(*N))
      Looper.loop(*N, (*N)[1], (*N)[2], *(*N)[3]);
    return;
  case NodeKind::While:
    return Looper.loop(*N, (*N)[0], nullptr, *(*N)[1]);
  case NodeKind::DoWhile:
    // As `do { ... } while (0)` in a macro.
    if (const Node &Again = withoutCasts(*(*N)[0]);
        Again.IsConstant && !Again.Value)
      return Looper.loop(*N, nullptr, nullptr, *(*N)[1]);
    break;
  case NodeKind::Return:
  case NodeKind::Break:
  case NodeKind::Continue:
    return jump(*N);
  case NodeKind::Empty:
    return;
  default:
    break;
  }
  Context.reject(*N, N->Kind == NodeKind::Asm
                         ? "this assembly is ported for 32 lanes"
                         : "this statement is not followed");
}

void Statements::jump(const Node &N) {
  Exit *To = N.Kind == NodeKind::Return  ? Context.Exits.Returns
             : N.Kind == NodeKind::Break ? Context.Exits.Breaks
                                         : Context.Exits.Continues;
  if (N.Kind == NodeKind::Return && N[0]) {
    Value Result = Evaluator.evaluate(*N[0]);
    if (!To->Joined.IsDead)
      Result.absorb(Context.Now.Known.Control);
    if (!Context.Now.IsDead)
      To->Result = To->Result ? Values.merge(*To->Result, Result) : Result;
  }
  if (To && (To->SkipsItems || (N.Kind == NodeKind::Return &&
                                Context.Sharing.Striding > To->Striding)))
    Context.reject(N, "which items are skipped here depends on the warp size");
  if (To)
    Branches.leave(*To);
}

} // namespace wavelift::width
