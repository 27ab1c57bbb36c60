#include "Prover.h"

using namespace llvm;

namespace wavelift::width {

static constexpr unsigned MostSteps = 100'000, MostDepth = 200;

void ProofContext::reject(const Node &Where, const Twine &Why) {
  if (!Proof.Obstacle && !Now.IsDead)
    Proof.Obstacle = Note{Where.Site, Why.str()};
}

bool ProofContext::isTooLarge(const Node &N) {
  if (++Steps <= MostSteps && Depth <= MostDepth)
    return false;
  reject(N, "this kernel is too large to follow");
  return true;
}

} // namespace wavelift::width
