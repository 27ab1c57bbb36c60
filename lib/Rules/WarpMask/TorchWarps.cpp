// PyTorch's helpers have the hardware's width on ROCm. Beside intrinsics that
// are pinned to 32 lanes they would give wrong results, so they are pinned too:
//
//   for (int gap = C10_WARP_SIZE / 2; ...   for (int gap = WAVELIFT_WARP_SIZE /
//   2; ...
//     v += WARP_SHFL_DOWN(v, gap);            v +=
//     wavelift::torch32::WARP_SHFL_DOWN(v, gap);
//
// They stay as they are beside intrinsics that the project has written for AMD.

#include "TorchWarps.h"
#include "wavelift/Analysis/WarpDomains.h"

using namespace llvm;

namespace wavelift {

static constexpr StringLiteral Helpers[] = {
    "C10_WARP_SIZE",  "warp_size",      "WARP_SHFL",     "WARP_SHFL_XOR",
    "WARP_SHFL_UP",   "WARP_SHFL_DOWN", "WARP_BALLOT",   "ACTIVE_MASK",
    "WarpReduce",     "WarpReduceSum",  "WarpReduceMax", "BlockReduce",
    "BlockReduceSum", "BlockReduceMax", "Block1D",       "Block2D"};

/// The name with its qualifiers.
static TokenSpan qualifiedName(const TokenFile &Tokens, TokenIndex At) {
  TokenIndex First = At;
  while (Tokens.before(First).is("::"))
    First -= Tokens.before(First, 2).isOneOf(
                 {"at", "c10", "cuda", "native", "cuda_utils"})
                 ? 2
                 : 1;
  return {First, At + 1};
}

static bool isPyTorchs(const Program &Code, TokenRef At) {
  const TokenFile &Tokens = Code.tokens(At.File);
  const Token &Name = Tokens[At.Index];
  TokenSpan Whole = qualifiedName(Tokens, At.Index);
  bool HasScope = Tokens.before(At.Index, 2).isOneOf({"cuda", "cuda_utils"}) &&
                  Whole.size() > 1;
  if (!Code.seesLibrary(At.File, "torch") || Tokens.isMacroName(At.Index) ||
      Tokens.before(Whole.First).isOneOf({".", "->"}) ||
      (Tokens[Whole.First].is("::") &&
       Tokens.before(Whole.First).isIdentifier() &&
       !Tokens.before(Whole.First).is("return")))
    return false;
  if (HasScope || Name.is("C10_WARP_SIZE"))
    return HasScope || Code.macroDefinitions(Name.Text).empty();
  // With no scope, the parser tells whose function it is.
  ArrayRef<FunctionUse> Calls = nodesNamedAt(Code, At);
  if (!Calls.empty())
    return !Calls.front().Site->Callee &&
           Calls.front().Site->Kind == NodeKind::Call &&
           !Calls.front().Site->Name.contains("cub::") &&
           !Calls.front().Site->Name.empty();
  return Name.Text == Name.Text.upper() &&
         Code.declarationsOf(Name.Text).empty();
}

void pinTorchWarps(RuleContext &Ctx) {
  const Program &Code = Ctx.Code;
  std::vector<TokenRef> Uses, ForAmd, Pinned;
  for (StringRef Name : Helpers)
    for (TokenRef At : Code.occurrences(Name))
      if (!Code.isHipCode(At) && Code.branch(At).Compiled >= BranchUse::Maybe &&
          isPyTorchs(Code, At))
        Uses.push_back(At);
  if (Uses.empty())
    return;
  for (StringRef Name : warpIntrinsics())
    for (TokenRef At : Code.toolkitUses(Name))
      if (Code.branch(At).Compiled >= BranchUse::Maybe && Name != "__syncwarp")
        (Code.facts<findWarpDomains>().Native.contains(At) ? ForAmd : Pinned)
            .push_back(At);
  auto Beside = [&](TokenRef Use, ArrayRef<TokenRef> Others) {
    const auto *Found = find_if(
        Others, [&](TokenRef At) { return Code.shareUnit(At.File, Use.File); });
    return Found == Others.end() ? Range() : Code.range(*Found);
  };
  // The host's files and the kernels' must agree, so this holds for all.
  auto Own =
      find_if(Uses, [&](TokenRef Use) { return bool(Beside(Use, ForAmd)); });
  for (TokenRef At : Uses) {
    const TokenFile &Tokens = Code.tokens(At.File);
    StringRef Name = Tokens[At.Index].Text;
    Range Where = Tokens.range(qualifiedName(Tokens, At.Index));
    if (Own == Uses.end())
      Ctx.change(Where, "keep PyTorch's warps at 32 lanes")
          .replace(Where, Name == "C10_WARP_SIZE"
                              ? "WAVELIFT_WARP_SIZE"
                              : "wavelift::torch32::" + Name.str())
          .need("wavelift/torch_warp.h", Where);
    else if (Range Narrow = Beside(At, Pinned))
      Ctx.report(Level::Error, Where,
                 "'" + Name +
                     "' has the hardware's width on ROCm, as the project's own "
                     "code for AMD "
                     "expects, but other code here has 32 lanes; write all of "
                     "it for one width")
          .note(Beside(*Own, ForAmd), "this is written for AMD")
          .note(Narrow, "this has 32 lanes");
  }
}

} // namespace wavelift
