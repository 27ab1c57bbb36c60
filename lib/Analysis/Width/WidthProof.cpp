#include "WidthProof.h"
#include "Proof/Proof.h"

using namespace llvm;

namespace wavelift {

void width::Proof::reject(const Node &At, const Twine &Why) {
  if (!Result.Obstacle && !IsTrial)
    Result.Obstacle = Note{At.Site, Why.str()};
}

bool width::Proof::isOver(const Node &At) {
  constexpr unsigned MostSteps = 200'000, MostDepth = 200;
  if (++Steps > MostSteps || Depth > MostDepth) {
    Steps = MostSteps;
    reject(At, "this kernel is too large to follow");
    return true;
  }
  // HIP code may have other faults, which are looked for to the end.
  return Result.Obstacle && !Code.unitOf(*Inlining.front()).IsHip;
}

static void bindParameters(width::Proof &P, const Function &Kernel) {
  for (const Variable *Each : Kernel.Parameters) {
    Polynomial Own = P.Where.unknown();
    P.Now.set({Each}, {.Number = Own, .Arrays = {Own}});
  }
  for (const Variable *Each : P.Shape.WidthParameters)
    P.Now.set({Each}, {P.Where.Width});
  for (const auto &[Each, Argument] : P.Shape.Arguments)
    P.Now.set({Each}, {P.Where.fromLaunch(Argument)});
  for (const LaunchShape::Overlap &Each : P.Shape.Overlaps) {
    width::Value Same = *P.Now.Cells.at({Each.First});
    if (!Each.IsExact)
      Same.Number = P.Where.unknown();
    P.Now.set({Each.Second}, Same);
  }
}

WidthProof proveAnyWidth(const Program &Code, const Function &Kernel,
                         const LaunchShape &Shape) {
  width::Proof P(Code, Kernel, Shape);
  bindParameters(P, Kernel);
  width::Exit End;
  P.Returns = &End;
  width::execute(P, Kernel.Body);
  width::checkArrays(P);
  return std::move(P.Result);
}

} // namespace wavelift
