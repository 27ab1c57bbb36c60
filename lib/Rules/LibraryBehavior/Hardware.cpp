// Two numbers that HIP also reports, with another meaning: the compute
// capability, and the identifier of a multiprocessor.

#include "LibraryBehavior.h"
#include "wavelift/Analysis/Effects.h"
#include "wavelift/Analysis/ValueFlow.h"

using namespace llvm;

namespace wavelift {

/// Where a finding about a value goes: at the name that it is read from.
static Range placeOf(const Node &Value) {
  const Node *Own = withoutCasts(&Value);
  return Own->NameRange ? Own->NameRange : Own->Site;
}

/// Whether a comparison with the number can tell apart generations that AMD's
/// versions, which start at 9.0, are confused with.
static bool isRecentGeneration(const Program &Code, const Node &Number) {
  int64_t Bound = Number.Value;
  if (Number.Spelled && Code.text(Number.Spelled).starts_with("0x"))
    Bound >>= 4;
  // Older code compares with 9999 to rule out the emulator.
  if (!Number.IsConstant || Bound == 9999)
    return false;
  // 8, 80 and 800 all mean Ampere; 10 to 12 are majors too.
  while (Bound > 12)
    Bound /= 10;
  return Bound >= 8;
}

static void reportCapabilityTests(RuleContext &Ctx,
                                  ArrayRef<FunctionUse> Capabilities) {
  followValues(Ctx.Code, Capabilities, [&](const Node &Value) {
    const Node *Test = Value.Parent;
    bool Selects =
        Test &&
        (Test->Kind == NodeKind::Switch ||
         (Test->Op >= Operator::Less && Test->Op <= Operator::NotEqual &&
          isRecentGeneration(Ctx.Code, *Test->Children[(*Test)[0] == &Value])));
    if (Selects)
      Ctx.report(Level::Error, placeOf(Value),
                 "this selects an NVIDIA generation, but AMD GPUs report their "
                 "own versions (gfx90a is 9.0, gfx1100 is 11.0); test "
                 "gcnArchName, or the feature itself");
    return Selects;
  });
}

static void reportIdsAsIndices(RuleContext &Ctx, ArrayRef<FunctionUse> Ids) {
  followValues(Ctx.Code, Ids, [&](const Node &Value) {
    const Node *User = Value.Parent;
    bool IsBounded = Value.Op == Operator::Rem || Value.Op == Operator::And;
    bool IsIndex =
        !IsBounded && User &&
        (User->Kind == NodeKind::Index ||
         (User->Op == Operator::Add && User->Of->Kind == TypeKind::Pointer));
    if (IsIndex)
      Ctx.report(
          Level::Error, placeOf(Value),
          "a multiprocessor's identifier can exceed the number of "
          "multiprocessors on AMD GPUs, so this may index out of bounds; index "
          "by block, or hand out slots with an atomic counter");
    return IsBounded || IsIndex;
  });
}

/// The files that read a field of one of these names, in CUDA code or in HIP
/// code.
static std::vector<FileId> readersOf(const Program &Code,
                                     ArrayRef<StringRef> Fields, bool InHip) {
  std::vector<FileId> Files;
  for (StringRef Name : Fields)
    for (TokenRef At : Code.occurrences(Name))
      if (Code.isHipCode(At) == InHip &&
          Code.tokens(At.File).before(At.Index).isOneOf({".", "->"}) &&
          (Files.empty() || Files.back() != At.File))
        Files.push_back(At.File);
  return Files;
}

/// Has the host see the capability that device code counts as. Returns false if
/// the project's own code for AMD wants the real one.
static bool pinCapability(RuleContext &Ctx) {
  constexpr StringLiteral Header = "wavelift/capability.h";
  const Program &Code = Ctx.Code;
  if (any_of(readersOf(Code, {"major"}, true),
             [&](FileId Id) { return !Code.file(Id).IsHip; }))
    return false;
  wrapCalls(Ctx, {"cudaGetDeviceProperties"},
            readersOf(Code, {"major", "minor", "unifiedAddressing"}, false),
            Header);
  wrapCalls(Ctx, {"cudaFuncGetAttributes"},
            readersOf(Code, {"ptxVersion", "binaryVersion"}, false), Header);
  // A macro may paste any attribute's name onto one of the two stems.
  wrapCalls(Ctx, {"cudaDeviceGetAttribute", "cuDeviceGetAttribute"},
            filesWith(Code, {"cudaDevAttr", "CU_DEVICE_ATTRIBUTE_",
                             "cudaDevAttrComputeCapabilityMajor",
                             "CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR"}),
            Header);
  for (TokenRef At : Code.toolkitUses("cuDeviceComputeCapability"))
    wrapCall(Ctx, At, Header);
  return true;
}

void reportHardwareNumbers(RuleContext &Ctx) {
  std::vector<FunctionUse> Capabilities, Ids;
  forEachCudaNode(Ctx.Code, [&](const Node &N, const Function *In) {
    if (N.Kind == NodeKind::Member && N.Name == "major" &&
        N[0]->Of->Name == "cudaDeviceProp")
      Capabilities.push_back({&N, In});
    if (N.Kind == NodeKind::Call && N.arguments().size() > 1 &&
        N[1]->Op == Operator::AddressOf &&
        is_contained({"cudaDevAttrComputeCapabilityMajor",
                      "CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR"},
                     N[2]->Name))
      Capabilities.push_back({(*N[1])[0], In});
    if (N.Kind == NodeKind::Call &&
        is_contained({"__smid", "__mysmid", "get_sreg_smid"}, baseName(N.Name)))
      Ids.push_back({&N, In});
    if (N.Kind == NodeKind::Asm && N.Value != 0 && N.Name.contains("%smid"))
      Ids.push_back({N[0], In});
  });
  if (!pinCapability(Ctx))
    reportCapabilityTests(Ctx, Capabilities);
  reportIdsAsIndices(Ctx, Ids);
}

} // namespace wavelift
