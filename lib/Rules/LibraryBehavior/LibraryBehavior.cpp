// Reports calls that build under ROCm and do something else there.

#include "LibraryBehavior.h"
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

static bool isHalfType(const Token &T) {
  return T.isOneOf({"CUDA_R_16F", "CUDA_R_16BF", "HIP_R_16F", "HIP_R_16BF"});
}

/// The element type that the dense matrix \p Name is last created with before
/// \p At, or an End token.
static const Token &elementTypeOf(const Program &Code, TokenRef At,
                                  StringRef Name) {
  const TokenFile &File = Code.tokens(At.File);
  TokenIndex Type = NoIndex;
  for (TokenRef Create :
       usesOfAny(Code, {"cusparseCreateDnMat", "hipsparseCreateDnMat"})) {
    if (Create.File != At.File || Create > At)
      continue;
    std::optional<CallTokens> Call = File.callAfter(Create.Index, true);
    if (Call && Call->Arguments.size() == 7 &&
        File[Call->Arguments[0].End - 1].is(Name))
      Type = Call->Arguments[5].First;
  }
  return File[Type];
}

static void reportHalfProducts(RuleContext &Ctx) {
  const Program &Code = Ctx.Code;
  for (TokenRef At : usesOfAny(Code, {"cusparseSpMM", "hipsparseSpMM"})) {
    const TokenFile &File = Code.tokens(At.File);
    std::optional<CallTokens> Call = File.callAfter(At.Index, true);
    if (!Call || Call->Arguments.size() != 11)
      continue;
    const Token &Compute = File[Call->Arguments[8].First];
    const Token &Result =
        elementTypeOf(Code, At, File[Call->Arguments[7].End - 1].Text);
    bool IsKnown =
        Result.Text.starts_with("CUDA_") || Result.Text.starts_with("HIP_");
    bool IsHalf = isHalfType(Compute) || isHalfType(Result);
    if (IsHalf || (!IsKnown && any_of(File.tokens(), isHalfType)))
      Ctx.report(IsHalf ? Level::Error : Level::Warning, Code.range(At),
                 Twine(IsHalf ? "this" : "if this is in half precision, it") +
                     " fails at run time: hipSPARSE multiplies half-precision "
                     "matrices only into a float result; compute into a float "
                     "matrix and convert that");
  }
}

static bool isFraction(const Token &T) {
  return T.Kind == TokenKind::Number && T.Text.contains('.') &&
         T.Text.split('.').second.size() >= 4;
}

/// Only a program that holds many exact numbers is likely to expect some.
static void reportRandomStreams(RuleContext &Ctx) {
  constexpr int ManyNumbers = 3;
  const Program &Code = Ctx.Code;
  FileId Last = NoFile;
  for (TokenRef At :
       usesOfAny(Code, {"curandSetPseudoRandomGeneratorSeed", "curand_init"})) {
    if (std::exchange(Last, At.File) == At.File)
      continue;
    ArrayRef<Token> Tokens = Code.tokens(At.File).tokens();
    bool HasValues = count_if(Tokens, isFraction) >= ManyNumbers;
    Finding &Found = Ctx.report(
        HasValues ? Level::Warning : Level::Remark, Code.range(At),
        "hipRAND gives other numbers than cuRAND for the same seed; record "
        "any expected values again, or compare statistics");
    if (HasValues)
      Found.note(Code.range({At.File, TokenIndex(find_if(Tokens, isFraction) -
                                                 Tokens.begin())}),
                 "this may be such a value");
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
        Ctx.report(Level::Warning, Code.range(At), Entry->Note);
  }
  for (TokenRef At : Code.toolkitUses("CUDNN_PROPAGATE_NAN"))
    Ctx.report(Level::Remark, Code.range(At),
               "MIOpen has no such option, and its maxima may drop a NaN");
}

static void reportImageLimits(RuleContext &Ctx) {
  const Program &Code = Ctx.Code;
  for (TokenRef At : Code.toolkitUses("cudaBoundaryModeClamp"))
    Ctx.report(Level::Error, Code.range(At),
               "HIP's surfaces have no boundary modes, and read zero outside; "
               "clamp the coordinates in the kernel");
  for (TokenRef At : Code.toolkitUses("cudaResourceTypePitch2D"))
    Ctx.report(Level::Remark, Code.range(At),
               "a texture's pitch must be a multiple of 256 bytes on AMD "
               "GPUs; take it from hipMallocPitch");
  FileId Last = NoFile;
  for (TokenRef At :
       usesOfAny(Code, {"cudaCreateTextureObject", "cudaCreateSurfaceObject",
                        "cuTexObjectCreate"}))
    if (std::exchange(Last, At.File) != At.File)
      Ctx.report(Level::Remark, Code.range(At),
                 "gfx942 and later data-centre GPUs have no textures or "
                 "surfaces; to build for them, read plain memory");
}

void runLibraryBehavior(RuleContext &Ctx) {
  mendSkippedCalls(Ctx);
  reportHalfProducts(Ctx);
  reportRandomStreams(Ctx);
  reportCaveats(Ctx);
  reportImageLimits(Ctx);
  reportHardwareNumbers(Ctx);
  reportLoadedCode(Ctx);
  reportLookups(Ctx);
}

} // namespace wavelift
