// Chooses the layout of nvcuda::wmma's fragments, and says which products are
// emulated.
//
//   #include <mma.h>                  #include "wavelift/nvidia_fragments.h"
//   out[row] = sum.x[0] + ...   ==>   #include "wavelift/wmma.h"

#include "wavelift/Analysis/Fragments.h"
#include "wavelift/Rules/RuleContext.h"

using namespace llvm;

namespace wavelift {

/// What `nvcuda` has besides the warp matrix functions that are ported.
static void reportMissing(RuleContext &Ctx) {
  const Program &Code = Ctx.Code;
  for (StringRef Scope : {"nvcuda", "wmma"})
    for (TokenRef At : Code.occurrences(Scope))
      if (const TokenFile &Tokens = Code.tokens(At.File);
          Tokens.after(At.Index).is("::") &&
          Tokens.after(At.Index, 2).isOneOf({"experimental", "bmma_sync"}))
        Ctx.report(Level::Error, Tokens.range(At.Index + 2),
                   Scope == "wmma"
                       ? "fragments of 4-bit and 1-bit integers are not "
                         "ported; unpack them to 8-bit integers"
                       : "nvcuda::experimental is not ported; use "
                         "cuda::pipeline or cuda::barrier, which are");
}

void runTensorCore(RuleContext &Ctx) {
  const Program &Code = Ctx.Code;
  reportMissing(Ctx);
  std::vector<TokenRef> Includes = fragmentIncludes(Code);
  if (Includes.empty())
    return;
  forEachCudaNode(Code, [&](const Node &N, const Function *) {
    if (N.Kind != NodeKind::Call || N.Name != "nvcuda::wmma::mma_sync")
      return;
    if (std::optional<Fragment> Sum = fragmentOf(N[1]->Of);
        Sum && !Sum->suitsMatrixCores())
      Ctx.report(Level::Remark, N.Site,
                 formatv("this {0}x{1}x{2} product is emulated with shuffles; "
                         "16x16x16 ones can use AMD's matrix cores",
                         Sum->M, Sum->N, Sum->K));
  });
  std::optional<Note> Cause = findLayoutDependence(Code);
  if (!Cause)
    return;
  Ctx.report(Level::Remark, Cause->Where,
             Cause->Message + ", so fragments keep NVIDIA's layout, and their "
                              "products are emulated with shuffles");
  // Fragments pass from file to file, so all get one layout.
  for (TokenRef At : Includes)
    Ctx.change(Code.range(At), "keep NVIDIA's layout of fragments")
        .need("wavelift/nvidia_fragments.h", Code.range(At));
}

} // namespace wavelift
