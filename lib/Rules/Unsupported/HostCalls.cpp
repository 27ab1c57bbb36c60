// nvcc lets a kernel call a function for both sides whose other paths call the
// host's own. Clang refuses the kernel:
//
//   constexpr int at(int i) { return i < N ? item[i] : complain(); }

#include "wavelift/Analysis/Effects.h"
#include "wavelift/Rules/RuleContext.h"

using namespace llvm;

namespace wavelift {

void reportHostCalls(RuleContext &Ctx);

void reportHostCalls(RuleContext &Ctx) {
  const Program &Code = Ctx.Code;
  std::vector<const Function *> Pending;
  DenseSet<const Function *> Seen;
  for (const Function *F : Code.functions())
    if (F->IsKernel && !F->IsDependent && !Code.unitOf(*F).IsHip)
      Pending.push_back(F);
  while (!Pending.empty()) {
    const Function &Caller = *Pending.back();
    Pending.pop_back();
    forEachNode(Caller.Body, [&](const Node &N) {
      const Function *Callee = N.Callee;
      if (N.Kind != NodeKind::Call || !Callee || N.IsConstant || N.HasErrors ||
          N.Name.starts_with("wavelift::"))
        return;
      if (Callee->IsDevice || Callee->SuitsBothSides) {
        if (Callee->Body && Seen.insert(Callee).second)
          Pending.push_back(Callee);
      } else if (Caller.IsHost && Callee->Body && !Callee->IsKernel) {
        Ctx.report(Level::Error, N.Site,
                   "a kernel reaches this call of '" + Callee->Name +
                       "', which only the host has, and Clang refuses that; "
                       "put the call under '#ifndef __CUDA_ARCH__'");
      }
    });
  }
}

} // namespace wavelift
