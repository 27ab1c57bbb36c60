// Decides each domain's width. CUDA code goes native only if every launch and
// kernel is shown to be right at both widths, once its constants are repaired.
// HIP code already has the hardware's width, and keeps it unless something
// shows that it assumes 32 lanes.

#include "wavelift/Analysis/WarpDomains.h"
#include "DomainParts.h"
#include "NarrowWarps.h"
#include "OwnPort.h"
#include "WarpCalls.h"
#include "WidthProof.h"

using namespace llvm;

namespace wavelift {

namespace {

struct PlannedLaunch {
  const HostLaunch *Launch;
  LaunchPlan Plan;
};

class Judge {
public:
  Judge(const Program &Code, const DomainParts &Parts);

  void decide(WarpDomains &Result);

private:
  void reject(Range Where, const Twine &Why) {
    if (!Obstacle)
      Obstacle = Note{Where, Why.str()};
  }
  void reject(const std::optional<Note> &Why) {
    if (Why)
      reject(Why->Where, Why->Message);
  }
  void checkSettings();
  void checkSources();
  void checkLaunch(PlannedLaunch &Each);
  void checkUses(const Function &F);
  void checkEditsAgree();
  void prove();
  StringRef findHazard(const PlannedLaunch &Each,
                       const WidthSigns &Signs) const;
  std::optional<Note> findHazard() const;
  void addSkippedSites(std::set<Range> &Sites) const;
  void addIfSuspect(WarpDomains &Result) const;
  bool keepOwnPort(const std::set<Range> &Sites, WarpDomains &Result) const;

  const Program &Code;
  const DomainParts &Parts;
  const Function *First = nullptr;
  bool IsHip = false;
  bool HasQuery = false;
  std::optional<Note> Obstacle;
  std::vector<PlannedLaunch> Launches;
  /// The proofs of all launches together.
  WidthProof Proved;
};

Judge::Judge(const Program &Code, const DomainParts &Parts)
    : Code(Code), Parts(Parts) {
  for (const Function *F : Parts.Functions) {
    IsHip |= Code.file(F->Where.File).IsHip;
    if (F->IsKernel && Parts.WithWarpCode.contains(F) &&
        (!First || F->Where < First->Where))
      First = F;
  }
  for (const WidthSource &Source : Parts.Sources) {
    IsHip |= Code.isHipCode(Code.tokenAt(Source.Where));
    HasQuery |= Source.Is != WidthSource::StandIn;
  }
}

void Judge::checkSettings() {
  const PortOptions &Options = Code.options();
  Range Where = First ? First->Where : Range();
  if (!Options.AllowNativeWidth)
    reject(Where, "--warp=32 asks for it");
  if (Options.IsTorchExtension)
    reject(Where, "PyTorch's own warp helpers may be in use");
  if (!Options.SeesWholeProject)
    reject(Where, "the rest of the project is out of view");
  if (Options.DisabledRules.contains("block-size") ||
      Options.DisabledRules.contains("warp-mask"))
    reject(Where, "a rule that native width needs is disabled");
  if (!HasQuery || !First)
    reject(Where, "no launch is derived from a query of the warp size");
}

void Judge::checkSources() {
  for (const WidthSource &Source : Parts.Sources) {
    reject(Source.Obstacle);
    if (Source.Is == WidthSource::StandIn)
      Proved.Repairs.insert({WidthRepair::StandIn, Source.Where});
    for (const HostLaunch *Launch : Source.Launches)
      if (!Launch->Kernel)
        reject(Launch->Site->Site, "the kernel of this launch is out of view");
  }
}

void Judge::checkLaunch(PlannedLaunch &Each) {
  const Function &Kernel = *Each.Launch->Kernel;
  LaunchPlan &Plan = Each.Plan;
  if (!Each.Launch->In || !Each.Launch->In->IsHost)
    reject(Each.Launch->Site->Site, "this launch is made on the device");
  WidthProof Proof = proveAnyWidth(Code, Kernel, Plan.Shape);
  if (!Plan.Obstacle && Kernel.MaxThreads &&
      Kernel.MaxThreads < Plan.Shape.Threads)
    Plan.Obstacle = Note{Kernel.Where, "at 64 lanes its block would pass this "
                                       "kernel's launch bounds"};
  if (!Parts.WithWarpCode.contains(&Kernel) &&
      (Plan.Obstacle || Proof.Obstacle)) {
    // Such a kernel needs no particular width, so it may keep CUDA's shape.
    Plan.Repairs.clear();
    for (Range Read : Plan.WidthReads)
      Plan.Repairs.push_back({WidthRepair::KeptShape, Read});
    bool IsShaped = any_of(Parts.Sources, [&](const WidthSource &Source) {
      return Source.Launches.contains(Each.Launch);
    });
    if (!IsShaped || (!Plan.Repairs.empty() && (!IsHip || Plan.IsTooLarge)))
      return;
    Plan.Repairs.clear();
  }
  reject(Plan.Obstacle);
  reject(Proof.Obstacle);
  Proved.Repairs.merge(Proof.Repairs);
  Proved.Sites.merge(Proof.Sites);
  for (auto Field : {&WidthProof::Rounding, &WidthProof::MaskOfAbsentLanes,
                     &WidthProof::SlotsOfNarrowWarps})
    if (Proof.*Field)
      Proved.*Field = Proof.*Field;
}

/// Every use of a function with warp code must be one that was followed.
void Judge::checkUses(const Function &F) {
  StringRef Name = Code.text(F.Where);
  for (TokenRef At : Code.occurrences(Name)) {
    bool IsCall = Code.tokens(At.File).after(At.Index).is("(");
    if ((F.IsKernel ? !IsCall : Code.file(At.File).InDeviceUnit) &&
        isOutOfView(Code, At) && !isPlainFile(Code, At.File))
      reject(Code.range(At),
             "'" + Name + "' is used in code that is not parsed");
  }
  if (Range Body = F.Body->Site)
    for (Range Skipped : Code.unitOf(F).Syntax->Skipped)
      if (Body.contains(Skipped))
        reject(Skipped.start(), "this branch is not parsed");
  for (FunctionUse Use : Code.usesOf(F)) {
    const Node *User = withCasts(*Use.Site).Parent;
    bool IsLaunch = any_of(Launches, [&](const PlannedLaunch &Each) {
      return Each.Launch->Reference == Use.Site;
    });
    bool IsSetting = User && User->Name.contains("Func") && !User->Callee;
    if (Use.Site->Kind == NodeKind::FunctionRef && !IsLaunch && !IsSetting &&
        !(Use.In && Use.In->IsDependent))
      reject(Use.Site->Site, "'" + Name + "' is used through a pointer");
  }
}

/// A value that several launches use can be changed only if all want that.
void Judge::checkEditsAgree() {
  std::map<Range, WidthRepair> Edits;
  for (const PlannedLaunch &Each : Launches)
    for (const WidthRepair &Repair : Each.Plan.Repairs)
      Edits.try_emplace(Repair.Where, Repair)
          .first->second.Grids.insert(Repair.Grids.begin(), Repair.Grids.end());
  for (const auto &[Where, Repair] : Edits) {
    for (const PlannedLaunch &Each : Launches)
      if (Each.Plan.Inputs.contains(Where) &&
          none_of(Each.Plan.Repairs, [&](const WidthRepair &Own) {
            return Own.Where == Where && Own.Is == Repair.Is;
          }))
        reject(Where, "the launches that use this value need different sizes");
    Proved.Repairs.insert(Repair);
  }
}

void Judge::prove() {
  checkSources();
  for (const HostLaunch &Launch : Code.facts<findHostFlow>().launches())
    if (is_contained(Parts.Functions, Launch.Kernel))
      Launches.push_back({&Launch, planLaunch(Code, Launch, Parts.Sources)});
  for (PlannedLaunch &Each : Launches)
    checkLaunch(Each);
  for (const Function *F : Parts.Functions) {
    if (!Parts.WithWarpCode.contains(F))
      continue;
    checkUses(*F);
    if (F->IsKernel && none_of(Launches, [&](const PlannedLaunch &Each) {
          return Each.Launch->Kernel->Where == F->Where;
        })) {
      reject(F->Where, "no launch of this kernel is in view");
      if (Range Mask = proveAnyWidth(Code, *F, {}).MaskOfAbsentLanes)
        Proved.MaskOfAbsentLanes = Mask;
    }
  }
  for (Range Site : Parts.Sites)
    if (!Proved.Sites.contains(Site))
      reject(Site, "no launch in view leads to this code");
  checkEditsAgree();
}

StringRef Judge::findHazard(const PlannedLaunch &Each,
                            const WidthSigns &Signs) const {
  const Function *Kernel = Each.Launch->Kernel;
  if (Each.Plan.IsTooLarge)
    return "this block has too many threads at 64 lanes";
  if (!Parts.WithWarpCode.contains(Kernel))
    return "";
  if (Each.Plan.IsPartlyFilled && (Signs.FullMask || Signs.WarpSize))
    return "this block is not made of whole 64-lane wavefronts";
  // A kernel that numbers its threads across the rows needs their length.
  bool KnowsRowLength = false;
  forEachNode(Kernel->Body,
              [&](const Node &N) { KnowsRowLength |= N.Name == "blockDim.x"; });
  if (Each.Plan.HasNarrowRows && Signs.WarpSize && !KnowsRowLength)
    return "this takes each row of 32 threads to be a warp";
  return "";
}

std::optional<Note> Judge::findHazard() const {
  WidthSigns Signs = findWidthSigns(Parts.Functions);
  if (Signs.Fault)
    return Signs.Fault;
  if (Signs.Knows64)
    return std::nullopt;
  if (Signs.Splits32 && (Signs.FollowsHardware || HasQuery))
    return Note{Signs.Splits32, "this takes a warp to have 32 lanes"};
  if (Proved.SlotsOfNarrowWarps)
    return Note{Proved.SlotsOfNarrowWarps,
                "this expects a slot to be filled for every 32 threads"};
  if (Proved.MaskOfAbsentLanes)
    return Note{Proved.MaskOfAbsentLanes,
                "this mask may name lanes that are not active"};
  for (const PlannedLaunch &Each : Launches)
    if (StringRef Why = findHazard(Each, Signs); !Why.empty())
      return Note{Each.Launch->Site->Site, Why.str()};
  for (const WidthRepair &Repair : Proved.Repairs)
    if (Repair.Is == WidthRepair::LaneArray ||
        Repair.Is == WidthRepair::StandIn)
      return Note{Repair.Where, "this takes a warp to have 32 lanes"};
  return std::nullopt;
}

/// The other branches of a function must have the same width.
void Judge::addSkippedSites(std::set<Range> &Sites) const {
  for (const Function *F : Parts.WithWarpCode) {
    if (!F->Body->Site)
      continue;
    const TokenFile &Tokens = Code.tokens(F->Body->Site.File);
    TokenSpan Span = Tokens.span(F->Body->Site);
    for (TokenIndex I = Span.First; I < Span.End; ++I)
      if (is_contained(warpIntrinsics(), Tokens[I].Text) ||
          (Tokens[I].is("warpSize") && !Tokens.before(I).isOneOf({".", "->"})))
        Sites.insert(Tokens.range(I));
  }
}

void Judge::addIfSuspect(WarpDomains &Result) const {
  WidthSigns Signs = findWidthSigns(Parts.Functions);
  if (!Signs.WidenedVote || Signs.WarpSize || Signs.Knows64 || HasQuery)
    return;
  std::set<Range> Sites = Parts.Sites;
  addSkippedSites(Sites);
  SuspectDomain &New = Result.Suspects.emplace_back(Signs.WidenedVote);
  for (Range Site : Sites)
    New.Sites.push_back(Code.tokenAt(Site));
}

/// Returns whether the project's own code for AMD replaces all the intrinsics,
/// so that the domain keeps the width that it was written for.
bool Judge::keepOwnPort(const std::set<Range> &Sites,
                        WarpDomains &Result) const {
  std::optional<TokenRef> Own;
  Range SharedWidth;
  bool IsWhole = true;
  for (Range Site : Sites) {
    TokenRef At = Code.tokenAt(Site);
    bool IsOwn = Code.branch(At).IsHipOnly;
    bool IsReplaced =
        IsOwn || Code.branch(At).Compiled == BranchUse::NvidiaOnly;
    if (!is_contained(warpIntrinsics(), Code.token(At).Text)) {
      if (!IsReplaced && !SharedWidth)
        SharedWidth = Site;
      continue;
    }
    std::optional<TokenRef> Counterpart =
        IsOwn ? At : findOwnCounterpart(Code, At);
    IsWhole &= IsReplaced || Code.ownHipMacro(At);
    Own = Own ? Own : Counterpart;
  }
  if (Own && !IsWhole && SharedWidth)
    Result.Mixed.emplace(SharedWidth, Code.range(*Own));
  return Own && IsWhole;
}

void Judge::decide(WarpDomains &Result) {
  checkSettings();
  if (!Obstacle || IsHip)
    prove();
  std::optional<Note> Pin = Obstacle && IsHip ? findHazard() : Obstacle;
  std::set<Range> Sites = Parts.Sites;
  for (const WidthSource &Source : Parts.Sources)
    if (Source.Is == WidthSource::Attribute ||
        Source.Is == WidthSource::Property)
      Sites.insert(Source.Where);
  bool IsOwnPort = Pin && !IsHip && keepOwnPort(Sites, Result);
  if (IsOwnPort)
    Pin.reset();
  if (Pin && IsHip)
    addSkippedSites(Sites);
  else if (Obstacle && IsHip)
    addIfSuspect(Result);
  for (Range Site : Sites) {
    TokenRef At = Code.tokenAt(Site);
    if (!Pin || (!IsHip && Code.branch(At).IsHipOnly))
      Result.Native.insert(At);
    else if (Result.Native.erase(At))
      Result.Causes[At] = *Pin;
  }
  if (!Obstacle)
    Result.Repairs.merge(Proved.Repairs);
  bool UsesWidth = HasQuery || any_of(Parts.Sites, [&](Range Site) {
                     return Code.text(Site) == "warpSize";
                   });
  if (First && UsesWidth)
    Result.Domains.push_back({!Pin, IsHip, First->Where, First->Name.str(),
                              Pin.value_or(Note()), Proved.Rounding});
  for (const Function *F : Parts.WithWarpCode) {
    if (!F->IsKernel)
      continue;
    KernelWidth &Kernel = *std::ranges::lower_bound(Result.Kernels, F->Where,
                                                    {}, &KernelWidth::Where);
    Kernel.Is = Pin ? KernelWidth::Pinned : KernelWidth::Native;
    Kernel.Cause = Pin ? Pin->Where : Range();
    Kernel.Reason = Pin         ? Pin->Message
                    : IsOwnPort ? "the project has written it for AMD"
                    : Obstacle
                        ? "it is HIP code, and nothing in it assumes 32 lanes"
                        : "it and its launches are right at either width";
  }
}

/// Whether it calls a library that is ported for 32-lane warps.
bool usesPinnedLibrary(const Program &Code, const Function &F,
                       DenseSet<const Function *> &Seen) {
  bool Found = false;
  if (Seen.insert(&F).second)
    forEachNode(F.Body, [&](const Node &N) {
      if (const Function *Callee = Code.definitionOf(N.Callee))
        Found = Found || usesPinnedLibrary(Code, *Callee, Seen);
      else if (N.Kind == NodeKind::Call || N.Kind == NodeKind::Builtin)
        Found |=
            N.Name.starts_with("cub::Warp") || N.Name.starts_with("nvcuda::") ||
            N.Name.contains("tiled_partition") ||
            N.Name.contains("coalesced_") || N.Name == "wavelift::warpSize" ||
            (N.Name.starts_with("wavelift::") && N.Name.ends_with("_sync"));
    });
  return Found;
}

std::vector<KernelWidth> listKernels(const Program &Code) {
  std::map<Range, KernelWidth> Kernels;
  for (const Function *F : Code.functions()) {
    if (!F->IsKernel || !F->Where)
      continue;
    KernelWidth &Kernel = Kernels[F->Where];
    Kernel.Name = F->Name;
    Kernel.Where = F->Where;
    if (DenseSet<const Function *> Seen; usesPinnedLibrary(Code, *F, Seen)) {
      Kernel.Is = KernelWidth::Pinned;
      Kernel.Reason = "it works in groups of at most 32 lanes";
    }
  }
  auto Values = make_second_range(Kernels);
  return {Values.begin(), Values.end()};
}

} // namespace

WarpDomains findWarpDomains(const Program &Code) {
  WarpDomains Domains;
  auto KeepHipCode = [&](StringRef Name) {
    for (TokenRef At : Code.occurrences(Name))
      if (Code.isHipCode(At))
        Domains.Native.insert(At);
  };
  for_each(warpIntrinsics(), KeepHipCode);
  KeepHipCode("warpSize");
  KeepHipCode("hipDeviceAttributeWarpSize");
  Domains.Kernels = listKernels(Code);
  std::set<Range> Parsed;
  for (const DomainParts &Parts : findDomainParts(Code)) {
    Judge(Code, Parts).decide(Domains);
    Parsed.insert(Parts.Sites.begin(), Parts.Sites.end());
  }
  for (const auto &[At, Cause] : findUnparsedNarrowMasks(Code, Parsed))
    if (Domains.Native.erase(At))
      Domains.Causes[At] = Cause;
  return Domains;
}

} // namespace wavelift
