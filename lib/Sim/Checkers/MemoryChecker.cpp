// Explains an access that lies in no allocation.

#include "Execute/Block.h"
#include "Lower/Program.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace wavelift::sim {

namespace {
class MemoryChecker final : public Checker {
public:
  explicit MemoryChecker(Block &Observed) : Observed(Observed) {}
  void strayed(Wave &W, unsigned Lane, uint64_t Address, uint64_t Size,
               AccessTraits Traits) override;

private:
  std::string nameOfShared(uint32_t Address) const;

  Block &Observed;
  /// The places of the faults after which the kernel has gone on.
  DenseSet<uint64_t> Reported;
};
} // namespace

static std::string nameOf(const Allocation &Target) {
  switch (Target.Kind) {
  case MemoryKind::Variable:
    return "the device variable '" + Target.Name + "'";
  case MemoryKind::Pinned:
    return "a pinned allocation";
  case MemoryKind::Managed:
    return "a managed allocation";
  case MemoryKind::Registered:
    return "a range of registered host memory";
  default:
    return "a device allocation";
  }
}

std::string MemoryChecker::nameOfShared(uint32_t Address) const {
  unsigned Slot = Address >> SharedSlotBits;
  if (Slot == DynamicSharedSlot)
    return "the dynamic shared memory";
  const GlobalVariable *Variable =
      Observed.Context.Request.Function->Owner->sharedVariable(Slot);
  if (!Variable)
    return "no shared variable";
  std::string Name = demangle(Variable->getName());
  size_t Scope = Name.rfind("::");
  return "the shared variable '" +
         Name.substr(Scope == std::string::npos ? 0 : Scope + 2) + "'";
}

void MemoryChecker::strayed(Wave &W, unsigned Lane, uint64_t Address,
                            uint64_t Size, AccessTraits Traits) {
  std::string What =
      formatv("{0} of {1} byte{2}", Traits.Writes ? "write" : "read", Size,
              Size == 1 ? "" : "s");
  auto Describe = [&](StringRef Name, uint64_t Start, uint64_t Length) {
    return W.describe(
        Lane, "out-of-bounds",
        formatv("out-of-bounds {0} at offset {1} of {2}, which has {3} bytes",
                What, int64_t(Address - Start), Name, Length));
  };
  auto Overrun = [&](const auto &...Facts) { W.fail(Describe(Facts...)); };
  if (Address >= SharedAperture) {
    Region Near = Observed.regionAt(W, Address);
    bool IsShared = (Address & ApertureMask) == SharedAperture;
    // The hardware lets this pass, and real programs get away with it.
    if (Near.Address && IsShared) {
      if (Reported.insert(W.hashBacktrace()).second)
        Observed.Result.Reports.push_back(
            Describe(nameOfShared(Address), Near.Address, Near.Size));
      return;
    }
    if (Near.LaneStride)
      return Overrun("a local variable", Near.Address, Near.Size);
    return W.fail(W.describe(
        Lane, "out-of-bounds",
        formatv("out-of-bounds {0} at {1:x}, far from any {2}variable", What,
                Address, IsShared ? "shared " : "")));
  }

  const DeviceMemory &Memory = Observed.Context.Machine.Memory;
  if (Memory.findRegistered(Address)) {
    if (Reported.insert(W.hashBacktrace()).second)
      Observed.Result.Reports.push_back(W.describe(
          Lane, "host-pointer",
          What + " through a host pointer to registered memory; a kernel needs "
                 "the pointer that hipHostGetDevicePointer gives"));
    return;
  }
  std::optional<Allocation> Near = Memory.findNearest(Address);
  if (Near && !Near->Freed && !Observed.Context.Request.reaches(*Near))
    return W.fail(W.describe(
        Lane, "peer-access",
        formatv("{0} in the memory of device {1}, to which the kernel's device "
                "has no access; call hipDeviceEnablePeerAccess",
                What, Near->Device)));
  if (Near && Near->Freed)
    return W.fail(W.describe(
        Lane, "use-after-free",
        formatv("{0} at offset {1} of {2} of {3} bytes that has been freed",
                What, int64_t(Address - Near->Address), nameOf(*Near),
                Near->Size)));
  if (Near)
    return Overrun(nameOf(*Near), Near->Address, Near->Size);
  if (Address < DeviceMemory::PageSize * 256)
    return W.fail(
        W.describe(Lane, "null-pointer", What + " through a null pointer"));
  W.fail(W.describe(Lane, "invalid-pointer",
                    What + " outside all device memory: the pointer is to "
                           "host memory, or far out of bounds"));
}

std::unique_ptr<Checker> makeMemoryChecker(Block &Observed) {
  return std::make_unique<MemoryChecker>(Observed);
}

} // namespace wavelift::sim
