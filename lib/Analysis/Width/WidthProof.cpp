#include "WidthProof.h"
#include "Proof/Prover.h"

using namespace llvm;

namespace wavelift {

WidthProof proveAnyWidth(const Program &Code, const Function &Kernel,
                         const LaunchShape &Shape) {
  width::Prover All(Code, Kernel, Shape);
  width::ProofContext &Context = All.Context;
  for (const Variable *Parameter : Shape.WidthParameters)
    Context.Now.Variables[Parameter] = {Context.Algebra.Width};
  for (const auto &[Parameter, Argument] : Shape.Arguments)
    Context.Now.Variables[Parameter] = {Context.Algebra.fromLaunch(Argument)};
  width::Exit End;
  Context.Exits.Returns = &End;
  All.Executor.execute(Kernel.Body);
  Context.Now.IsDead = false;
  All.Store.checkArrays();
  return std::move(Context.Proof);
}

} // namespace wavelift
