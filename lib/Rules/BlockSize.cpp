// Fits launches and shared arrays to the hardware's warp size, in the domains
// that run at native width:
//
//   matmul<<<rows / 32, warp_size * 32>>>(...);
//   matmul<<<wavelift::rescale_grid(rows / 32, 32),
//            warp_size * wavelift::warps_per_block(32)>>>(...);
//
// For code that is written against the warp size and still pinned, it says why.
// It also reports the constant launches that are past AMD's limits.

#include "wavelift/Analysis/LaunchLimits.h"
#include "wavelift/Analysis/WarpDomains.h"
#include "wavelift/Rules/RuleContext.h"

using namespace llvm;

namespace wavelift {

static constexpr StringLiteral NativeHeader = "wavelift/native_warp.h";

static void replace(RuleContext &Ctx, Range Where, const Twine &Hazard,
                    const Twine &Title, const Twine &Text) {
  Ctx.report(Level::Warning, Where, Hazard)
      .fix(Title)
      .replace(Where, Text)
      .need(NativeHeader, Where);
}

static void rescale(RuleContext &Ctx, const WidthRepair &Repair) {
  Fix &Remedy = Ctx.report(Level::Warning, Repair.Where,
                           "a block of " + Twine(Repair.Count) + " warps has " +
                               Twine(Repair.Count * 64) +
                               " threads at 64 lanes, and fails to launch")
                    .fix("derive the warps per block from the device");
  Remedy.insertBefore(Repair.Where, "wavelift::warps_per_block(")
      .insertAfter(Repair.Where, ")")
      .need(NativeHeader, Repair.Where);
  const SourceFile &File = Ctx.Code.sources()[Repair.Where.File];
  for (Range Grid : Repair.Grids) {
    // Elsewhere the count's own text may mean something else.
    bool IsNear = File.lineAt(Repair.Where.Begin).contains(Grid);
    std::string Count =
        IsNear ? Ctx.portedText(Repair.Where) : std::to_string(Repair.Count);
    Remedy.insertBefore(Grid, "wavelift::rescale_grid(")
        .insertAfter(Grid, ", " + Count + ")")
        .need(NativeHeader, Grid);
  }
}

static void repair(RuleContext &Ctx, const WidthRepair &Repair) {
  switch (Repair.Is) {
  case WidthRepair::BlockWarps:
    return rescale(Ctx, Repair);
  case WidthRepair::LaneArray:
    return replace(
        Ctx, Repair.Where,
        "this array has a slot for each lane, and overflows at 64 lanes",
        "size it for the widest warp", "wavelift::max_warp_size");
  case WidthRepair::WarpArray:
    Ctx.report(Level::Warning, Repair.Where,
               "this array has a slot for each warp, and overflows at 32 lanes")
        .fix("size it for the narrowest warp")
        .replace(Repair.Where, Twine(Repair.Count));
    return;
  case WidthRepair::StandIn:
    return replace(Ctx, Repair.Where,
                   "this 32 stands for the warp size, which the kernels take "
                   "from the hardware",
                   "query the warp size", "wavelift::warp_size()");
  case WidthRepair::KeptShape:
    return replace(Ctx, Repair.Where,
                   "with a warp size of 64, this launch may have too many "
                   "threads or cover other items",
                   "keep the launch's shape", "wavelift::cuda_warp_size");
  case WidthRepair::FullMask:
  case WidthRepair::MaskType:
  case WidthRepair::MaskCount:
    return; // The warp-mask rule mends these.
  }
}

static void explain(RuleContext &Ctx, const WarpDomain &Domain) {
  if (Domain.IsHip || !Ctx.options().AllowNativeWidth ||
      !Ctx.options().SeesWholeProject)
    return;
  if (!Domain.IsNative) {
    Finding &Remark =
        Ctx.report(Level::Remark, Domain.Cause.Where,
                   "'" + Domain.Kernel +
                       "' is pinned to 32-lane warps: " + Domain.Cause.Message);
    if (Domain.Cause.Where != Domain.Where)
      Remark.note(Domain.Where, "the kernel is defined here");
  } else if (Domain.Rounding) {
    Ctx.report(Level::Remark, Domain.Rounding,
               "this reduction runs at the hardware's width, so at 64 lanes it "
               "rounds differently; --warp=32 keeps CUDA's order");
  }
}

static void reportLimit(RuleContext &Ctx, const OversizedLaunch &Launch) {
  if (Launch.Passes == OversizedLaunch::Threads)
    Ctx.report(Level::Error, Launch.Where,
               "this grid has " + Twine(Launch.Size) +
                   " threads along x, and AMD GPUs launch fewer than 2^32; use "
                   "fewer blocks with a grid-stride loop, or the y axis too");
  else
    Ctx.report(Level::Error, Launch.Where,
               "a block gets " + Twine(Launch.Size) +
                   " bytes of shared memory here, and most AMD GPUs have "
                   "65536; use smaller tiles");
}

void runBlockSize(RuleContext &Ctx) {
  const WarpDomains &Domains = Ctx.Code.facts<findWarpDomains>();
  for (const WidthRepair &Repair : Domains.Repairs)
    repair(Ctx, Repair);
  for (const WarpDomain &Domain : Domains.Domains)
    explain(Ctx, Domain);
  for (const OversizedLaunch &Launch : findOversizedLaunches(Ctx.Code))
    reportLimit(Ctx, Launch);
}

} // namespace wavelift
