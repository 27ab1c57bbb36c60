// Advice on managed memory. That never moves, so advice is only checked, and
// kept for a whole allocation.

#include "Runtime.h"

using namespace llvm;

namespace wavelift::sim::hip {

static constexpr int Cpu = -1;

/// Calls \p Body on the advice for a range; on none for plain host memory.
template <class Fn>
static Status withRange(const void *Pointer, size_t Size, const Fn &Body) {
  return enter([&](Runtime &R) {
    std::optional<Allocation> Found = R.findMemory(Pointer);
    if (!Pointer || !Size ||
        (Found && Size > Found->Size - (static_cast<const char *>(Pointer) -
                                        Found->start())))
      return InvalidValue;
    return Body(R, Found ? &R.Advised[Found->Address] : nullptr);
  });
}

WAVELIFT_API Status hipMemPrefetchAsync(const void *Pointer, size_t Size,
                                        int Device, Stream *Queue) {
  return withRange(Pointer, Size, [&](Runtime &R, Advice *Own) {
    if (Status Problem =
            R.findStream(Queue) ? R.checkNotCapturing() : ContextIsDestroyed)
      return Problem;
    if (!R.hasDevice(Device) && Device != Cpu)
      return InvalidDevice;
    return Own             ? give(&Own->Prefetched, Device)
           : Device == Cpu ? Success
                           : NotSupported;
  });
}

WAVELIFT_API Status hipMemAdvise(const void *Pointer, size_t Size, int Kind,
                                 int Device) {
  enum {
    MostlyRead = 1,
    NotMostlyRead,
    Preferred,
    NotPreferred,
    Used,
    NotUsed,
    Coarse = 100,
    NotCoarse
  };
  if (Kind != MostlyRead && Kind != NotMostlyRead &&
      !Runtime::get().hasDevice(Device) && Device != Cpu)
    return finish(InvalidDevice);
  return withRange(Pointer, Size, [&](Runtime &, Advice *Own) {
    if (!Own || Kind < MostlyRead ||
        (Kind > NotUsed && Kind != Coarse && Kind != NotCoarse))
      return InvalidValue;
    if (Kind <= NotMostlyRead)
      Own->IsMostlyRead = Kind == MostlyRead;
    else if (Kind <= NotPreferred)
      Own->Preferred = Kind == Preferred ? Device : Advice::Nowhere;
    else if (Kind == Used)
      Own->Users.insert(Device);
    else if (Kind == NotUsed)
      Own->Users.erase(Device);
    return Success;
  });
}

static int deviceAt(MemoryLocation Where) {
  return Where.Type == MemoryLocation::OnDevice ? Where.Id : Cpu;
}

// NOLINTBEGIN(readability-identifier-naming): HIP's names.
WAVELIFT_API Status hipMemPrefetchAsync_v2(const void *Pointer, size_t Size,
                                           MemoryLocation Where, unsigned Flags,
                                           Stream *Queue) {
  return Flags ? finish(InvalidValue)
               : hipMemPrefetchAsync(Pointer, Size, deviceAt(Where), Queue);
}

WAVELIFT_API Status hipMemAdvise_v2(const void *Pointer, size_t Size, int Kind,
                                    MemoryLocation Where) {
  return hipMemAdvise(Pointer, Size, Kind, deviceAt(Where));
}
// NOLINTEND(readability-identifier-naming)

WAVELIFT_API Status hipMemRangeGetAttribute(int *Into, size_t Room,
                                            int Attribute, const void *Pointer,
                                            size_t Size) {
  enum { MostlyRead = 1, Preferred, Users, Prefetched, Coherence = 100 };
  return withRange(Pointer, Size, [&](Runtime &R, Advice *Own) {
    if (!Own || !Into || !Room || Room % 4 || (Attribute != Users && Room != 4))
      return InvalidValue;
    bool IsOnDevice = R.findMemory(Pointer)->Kind == MemoryKind::Device;
    if (Attribute == Coherence || IsOnDevice)
      return Attribute == Coherence ? give(Into, IsOnDevice) : InvalidValue;
    std::vector<int> Values(Own->Users.begin(), Own->Users.end());
    if (Attribute != Users)
      Values = {Attribute == MostlyRead  ? int(Own->IsMostlyRead)
                : Attribute == Preferred ? Own->Preferred
                                         : Own->Prefetched};
    Values.resize(Room / 4, Advice::Nowhere);
    copy(Values, Into);
    return Attribute >= MostlyRead && Attribute <= Prefetched ? Success
                                                              : InvalidValue;
  });
}

WAVELIFT_API Status hipMemRangeGetAttributes(int **Into, const size_t *Rooms,
                                             const int *Attributes,
                                             size_t Count, const void *Pointer,
                                             size_t Size) {
  if (!Into || !Rooms || !Attributes || !Count)
    return finish(InvalidValue);
  for (size_t I = 0; I != Count; ++I)
    if (Status Problem = hipMemRangeGetAttribute(Into[I], Rooms[I],
                                                 Attributes[I], Pointer, Size))
      return Problem;
  return Success;
}

WAVELIFT_API Status hipStreamAttachMemAsync(Stream *Queue, void *Pointer,
                                            size_t Size, unsigned Flags) {
  constexpr unsigned Single = 4;
  return enter([&](Runtime &R) {
    std::optional<Allocation> Found = R.findMemory(Pointer);
    if (Pointer && !R.findStream(Queue))
      return ContextIsDestroyed;
    bool IsValid =
        Found && is_contained({1U, 2U, Single}, Flags) &&
        (Flags != Single || (Queue && !isLegacy(Queue))) &&
        (!Size || Size == Found->Size || Found->Kind == MemoryKind::Device);
    return IsValid ? Success : InvalidValue;
  });
}

} // namespace wavelift::sim::hip
