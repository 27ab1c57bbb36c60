// Pins warp code to CUDA's 32 lanes:
//
//   v += __shfl_down_sync(0xffffffff, v, warpSize / 2);
//   v += wavelift::shfl_down_sync(0xffffffff, v, wavelift::warpSize / 2);
//
// It works on tokens, so it reaches macros and inactive branches. Domains that
// run at native width are left to NativeMasks.cpp and the block-size rule.

#include "TorchWarps.h"
#include "wavelift/Analysis/WarpDomains.h"
#include "wavelift/Rules/RuleContext.h"

using namespace llvm;

namespace wavelift {

static constexpr StringLiteral WarpHeader = "wavelift/warp.h";

static bool isPinned(const RuleContext &Ctx, TokenRef At) {
  return !Ctx.Code.facts<findWarpDomains>().Native.contains(At);
}

static std::string pinnedName(StringRef Intrinsic) {
  return ("wavelift::" + Intrinsic.drop_front(2)).str();
}

static Fix &pin(RuleContext &Ctx, TokenRef At, const Twine &Hazard) {
  StringRef Title = "pin to 32-lane warps";
  const auto &Causes = Ctx.Code.facts<findWarpDomains>().Causes;
  auto Cause = Causes.find(At);
  if (Cause == Causes.end())
    return Ctx.changeOrMend(At, Title, Hazard);
  return Ctx.report(Level::Warning, Ctx.Code.range(At), Hazard)
      .note(Cause->second.Where, Cause->second.Message)
      .fix(Title);
}

/// Whether the name is being declared: a stub for an editor or for the host.
static bool isDeclared(const Program &Code, TokenRef At) {
  return is_contained(Code.declarationsOf(Code.token(At).Text), At) ||
         Code.tokens(At.File).isMacroName(At.Index);
}

static void pinIntrinsic(RuleContext &Ctx, StringRef Name) {
  const Program &Code = Ctx.Code;
  std::string Target = pinnedName(Name);
  // HIP's own headers use the legacy names, and CUDA no longer has them.
  bool CanAlias = intrinsicNamed(Name).Spelled != Intrinsic::Form::Legacy;
  std::vector<TokenRef> Uses = Code.toolkitUses(Name);
  // An alias would pin the native uses too.
  CanAlias &= all_of(Uses, [&](TokenRef At) {
    return isPinned(Ctx, At) || Code.file(At.File).IsHip;
  });
  // It would rename the project's own overloads too.
  CanAlias &= Code.declarationsOf(Name).empty();
  // And the calls in PyTorch's headers, which are for the hardware's width.
  CanAlias &= !Code.options().IsTorchExtension;
  for (TokenRef At : Uses) {
    if (!isPinned(Ctx, At) || isDeclared(Code, At))
      continue;
    Fix &Remedy =
        pin(Ctx, At,
            "'" + Name +
                "' is used as if a warp had 32 lanes, which traps or gives "
                "wrong results on a 64-lane wavefront");
    if (CanAlias && !Code.isHipCode(At))
      Ctx.rename(Remedy, At, Target, WarpHeader);
    else
      Remedy.replace(Code.range(At), Target).need(WarpHeader, Code.range(At));
  }
}

static void pinWarpSize(RuleContext &Ctx) {
  const Program &Code = Ctx.Code;
  for (TokenRef At : Code.toolkitUses("warpSize")) {
    const TokenFile &Tokens = Code.tokens(At.File);
    const Token &Before = Tokens.before(At.Index);
    if (!isPinned(Ctx, At) || !Code.file(At.File).InDeviceUnit ||
        Before.isOneOf({".", "->"}) || isDeclared(Code, At) ||
        (Before.is("::") &&
         Tokens.before(At.Index, 2).isOneOf({"wavelift", "cudaDeviceProp"})))
      continue;
    pin(Ctx, At,
        "'warpSize' is 64 on some GPUs, but the code around it takes a warp "
        "to have 32 lanes")
        .replace(Code.range(At), "wavelift::warpSize")
        .need(WarpHeader, Code.range(At));
  }
}

/// Only the author knows whether a widened mask was to mean the wavefront.
static void offerToPin(RuleContext &Ctx, const SuspectDomain &Domain) {
  const Program &Code = Ctx.Code;
  Fix &Remedy =
      Ctx.report(Level::Error, Domain.Vote,
                 "this polls 64 lanes on some GPUs and 32 on others, and the "
                 "code never asks which; if it came from CUDA with its mask "
                 "widened, its results are wrong at 64 lanes")
          .fix("pin to 32-lane warps");
  Remedy.Applies = Safety::NeedsReview;
  for (TokenRef At : Domain.Sites)
    if (StringRef Name = Code.token(At).Text;
        is_contained(warpIntrinsics(), Name))
      Remedy.replace(Code.range(At), pinnedName(Name))
          .need(WarpHeader, Code.range(At));
}

void pinHostQueries(RuleContext &Ctx);
void widenNativeMasks(RuleContext &Ctx);

void runWarpMask(RuleContext &Ctx) {
  for (StringRef Name : warpIntrinsics())
    pinIntrinsic(Ctx, Name);
  pinWarpSize(Ctx);
  pinHostQueries(Ctx);
  widenNativeMasks(Ctx);
  pinTorchWarps(Ctx);
  for (auto [Width, Own] : Ctx.Code.facts<findWarpDomains>().Mixed)
    Ctx.report(
           Level::Error, Width,
           "this warp size is pinned to 32 for the CUDA code, but a build that "
           "selects the project's own code for AMD runs that at the hardware's "
           "width; keep one of the two, or pass the -D that selects it")
        .note(Own, "that code is here");
  for (const SuspectDomain &Domain : Ctx.Code.facts<findWarpDomains>().Suspects)
    offerToPin(Ctx, Domain);
}

} // namespace wavelift
