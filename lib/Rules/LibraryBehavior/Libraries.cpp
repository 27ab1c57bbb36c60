// Mends or reports the calls of cuBLAS and cuRAND that ROCm answers otherwise.

#include "LibraryBehavior.h"

using namespace llvm;

namespace wavelift {

static void mendProducts(RuleContext &Ctx) {
  const Program &Code = Ctx.Code;
  const StringRef Products[] = {"cublasGemmEx",
                                "cublasGemmBatchedEx",
                                "cublasGemmStridedBatchedEx",
                                "cublasGemmEx_64",
                                "cublasGemmBatchedEx_64",
                                "cublasGemmStridedBatchedEx_64"};
  std::vector<StringRef> Refused;
  copy_if(Code.identifiers(), std::back_inserter(Refused), [](StringRef Name) {
    return Name.starts_with("CUBLAS_COMPUTE_") &&
           (Name.contains("_FAST_") || Name.ends_with("_PEDANTIC"));
  });
  wrapCalls(Ctx, Products, filesWith(Code, Refused), "wavelift/blas.h");
  std::vector<TokenRef> Uses = usesOfAny(Code, Products);
  append_range(Uses, Code.toolkitUses("cublasSgemmEx"));
  for (TokenRef At : Uses)
    for (const FunctionUse &Use : nodesNamedAt(Code, At)) {
      SmallVector<StringRef> Types;
      for (const Node *Each : Use.Site->arguments())
        if (Each->Name.starts_with("CUDA_R_"))
          Types.push_back(Each->Name);
      if (Types.size() >= 3 && Types[0] == "CUDA_R_8I" &&
          Types[2] == "CUDA_R_32F")
        Ctx.report(Level::Error, Code.range(At),
                   "hipBLAS multiplies 8-bit integers only into 32-bit "
                   "integers; compute into those, and convert the result");
    }
}

static void mendHandleCasts(RuleContext &Ctx) {
  const Program &Code = Ctx.Code;
  // The record has its real tag only in a program that names the tag.
  auto IsHandle = [](const Node &N, const Twine &Library) {
    return N.Of && N.Of->Kind == TypeKind::Pointer &&
           is_contained({(Library + "Context").str(),
                         ("__" + Library + "Handle_t").str()},
                        N.Of->Element->Name);
  };
  if (Code.occurrences("cublasLtHandle_t").empty())
    return;
  forEachCudaNode(Code, [&](const Node &N, const Function *) {
    if (N.Kind != NodeKind::Cast || !IsHandle(N, "cublasLt") ||
        !IsHandle(*N[0], "cublas"))
      return;
    Range Text = N[0]->Spelled;
    Finding &Found = Ctx.report(Level::Warning, Text ? Text : N.Site,
                                "hipBLAS's handle is not one of hipBLASLt's, "
                                "as cuBLAS's is of cuBLASLt's");
    if (Text)
      Found.fix("use a handle of hipBLASLt's")
          .insertBefore(Text, "waveliftLtHandle(")
          .insertAfter(Text, ")")
          .need("wavelift/blaslt.h", Text);
  });
}

static bool isFraction(const Token &T) {
  return T.Kind == TokenKind::Number && T.Text.contains('.') &&
         T.Text.split('.').second.size() >= 4;
}

/// Only a program that holds many exact numbers is likely to expect some.
static void mendRandomStreams(RuleContext &Ctx) {
  constexpr int ManyNumbers = 3;
  const Program &Code = Ctx.Code;
  for (TokenRef At : Code.toolkitUses("curand_init"))
    wrapCall(Ctx, At, "wavelift/rand_states.h");
  wrapCalls(Ctx, {"curand"},
            filesWith(Code, {"curandStateMRG32k3a", "curandStateMRG32k3a_t"}),
            "wavelift/rand_states.h");
  FileId Last = NoFile;
  for (TokenRef At : usesOfAny(Code, {"curandSetPseudoRandomGeneratorSeed",
                                      "curandMakeMTGP32KernelState"})) {
    if (std::exchange(Last, At.File) == At.File)
      continue;
    ArrayRef<Token> Tokens = Code.tokens(At.File).tokens();
    bool HasValues = count_if(Tokens, isFraction) >= ManyNumbers;
    Finding &Found = Ctx.report(
        HasValues ? Level::Error : Level::Remark, Code.range(At),
        "hipRAND gives other numbers than cuRAND for the same seed; record "
        "any expected values again, or compare statistics");
    if (HasValues)
      Found.note(Code.range({At.File, TokenIndex(find_if(Tokens, isFraction) -
                                                 Tokens.begin())}),
                 "this may be such a value");
  }
}

void mendLibraryCalls(RuleContext &Ctx) {
  mendProducts(Ctx);
  mendHandleCasts(Ctx);
  mendRandomStreams(Ctx);
}

} // namespace wavelift
