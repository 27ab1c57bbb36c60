// Mends or reports calls that build under ROCm and do something else there.

#include "LibraryBehavior.h"
#include "wavelift/Analysis/Effects.h"
#include "wavelift/Analysis/ValueFlow.h"
#include "wavelift/ApiMap/ApiMap.h"

using namespace llvm;

namespace wavelift {

std::vector<TokenRef> usesOfAny(const Program &Code,
                                ArrayRef<StringRef> Names) {
  std::vector<TokenRef> Uses;
  for (StringRef Name : Names)
    append_range(Uses, Code.toolkitUses(Name));
  sort(Uses);
  return Uses;
}

static constexpr std::array<StringRef, 4> HalfTypes{"CUDA_R_16F", "CUDA_R_16BF",
                                                    "HIP_R_16F", "HIP_R_16BF"};

static bool isHalfType(StringRef Name) { return is_contained(HalfTypes, Name); }

static bool seesHalfType(const Program &Code, FileId File) {
  return any_of(usesOfAny(Code, HalfTypes),
                [&](TokenRef At) { return Code.shareUnit(At.File, File); });
}

/// The element type that the dense matrix is last created with before the call.
static StringRef elementTypeOf(const Function &In, const Node &Call,
                               const Node &Matrix) {
  StringRef Type;
  forEachNode(In.Body, [&](const Node &N) {
    if (N.Name.ends_with("sparseCreateDnMat") && N.Kind == NodeKind::Call &&
        N.arguments().size() == 7 && N.Site < Call.Site &&
        N[1]->Op == Operator::AddressOf && isSameObject(*(*N[1])[0], Matrix))
      Type = N[6]->Kind == NodeKind::Literal ? N[6]->Name : "";
  });
  return Type;
}

static void reportHalfProducts(RuleContext &Ctx) {
  const Program &Code = Ctx.Code;
  for (TokenRef At : usesOfAny(Code, {"cusparseSpMM", "hipsparseSpMM"}))
    for (auto [Call, In] : nodesNamedAt(Code, At)) {
      if (!In || Call->arguments().size() != 11)
        continue;
      StringRef Result = elementTypeOf(*In, *Call, *Call->arguments()[7]);
      bool IsHalf =
          isHalfType(Call->arguments()[8]->Name) || isHalfType(Result);
      if (IsHalf || (Result.empty() && seesHalfType(Code, At.File)))
        Ctx.report(Level::Error, Code.range(At),
                   Twine(IsHalf ? "this" : "if this is in half precision, it") +
                       " fails at run time: hipSPARSE multiplies "
                       "half-precision matrices only into a float result; "
                       "compute into a float matrix and convert that");
    }
}

static void reportHalfSums(RuleContext &Ctx) {
  const Program &Code = Ctx.Code;
  auto IsHalfSum = [](const Node &N) {
    return N.Kind == NodeKind::Literal &&
           N.Name.starts_with("CUBLAS_COMPUTE_16F");
  };
  for (TokenRef At : Code.toolkitUses("cublasLtMatmulDescCreate"))
    for (auto [Call, In] : nodesNamedAt(Code, At)) {
      if (!In || Call->arguments().size() != 3)
        continue;
      const Node *Type = Call->arguments()[1];
      if (anyNode(Type->Kind == NodeKind::Literal ? Type : In->Body, IsHalfSum))
        Ctx.report(Level::Error, Code.range(At),
                   "hipBLASLt refuses CUBLAS_COMPUTE_16F at run time; use "
                   "CUBLAS_COMPUTE_32F, with alpha and beta as floats");
    }
}

/// The notes that the tables have on names with a counterpart.
static void reportCaveats(RuleContext &Ctx) {
  const Program &Code = Ctx.Code;
  for (StringRef Name : Code.identifiers()) {
    const NameEntry *Entry = findName(Name);
    if (!Entry || Entry->Target.empty() || Entry->Note.empty() ||
        Entry->Library.starts_with("device"))
      continue;
    for (TokenRef At : Code.toolkitUses(Name))
      if (!Code.tokens(At.File).before(At.Index).is("case"))
        Ctx.report(Level::Error, Code.range(At), Entry->Note);
  }
  for (TokenRef At : Code.toolkitUses("CUDNN_PROPAGATE_NAN"))
    Ctx.report(Level::Remark, Code.range(At),
               "MIOpen has no such option, and its maxima may drop a NaN");
}

void runLibraryBehavior(RuleContext &Ctx) {
  mendSkippedCalls(Ctx);
  reportHalfProducts(Ctx);
  reportHalfSums(Ctx);
  wrapRuntime(Ctx);
  mendFiltering(Ctx);
  mendLibraryCalls(Ctx);
  reportCaveats(Ctx);
  reportRefusals(Ctx);
  reportHardwareNumbers(Ctx);
  reportLoadedCode(Ctx);
  reportLookups(Ctx);
}

} // namespace wavelift
