// Reads and writes memory for copies, fills and libraries, so that the checks
// hear of it.

#include "Runtime.h"
#include <cstring>

using namespace llvm;

namespace wavelift::sim::hip {

std::optional<Span> findSpan(const Runtime &R, const void *Pointer,
                             size_t Offset, size_t Size) {
  uint64_t Start = addressOf(Pointer) + Offset;
  std::optional<Allocation> Found = R.Memory.find(Start);
  if (!Found) {
    Found = R.Memory.findRegistered(Start);
    Start += Found ? Found->Address - addressOf(Found->Bytes) : 0;
  }
  if (!Found && Pointer && !R.Memory.findNearest(Start))
    return Span{0, reinterpret_cast<char *>(Start)};
  if (!Found || Size > Found->Address + Found->Size - Start)
    return std::nullopt;
  return Span{Start, Found->bytesAt(Start), Found->isHostVisible()};
}

Freshness *freshnessOf(const Runtime &R, const Span &At) {
  std::optional<Allocation> Found = R.Memory.find(At.Address);
  return Found ? Found->Fresh.get() : nullptr;
}

static bool isWatched(const Runtime &R, const Span &At) {
  return At.Address && R.Settings.Enabled.Streams &&
         (At.IsHostVisible || R.MayOverlap);
}

void noteRead(Runtime &R, const Span &From, size_t Size) {
  if (isWatched(R, From))
    R.Current->Used.add(From.Address, Size, Touch::Keep);
}

void writeBytes(Runtime &R, const Span &To, const char *From, size_t Size) {
  constexpr uint64_t Page = DeviceMemory::PageSize;
  for (size_t Done = 0, Next = 0; Done < Size && isWatched(R, To);
       Done += Next) {
    Next = std::min(Size - Done, Page - (To.Address + Done) % Page);
    R.Current->Used.add(To.Address + Done, Next,
                        std::memcmp(To.Bytes + Done, From + Done, Next) != 0
                            ? Touch::Change
                            : Touch::Keep);
  }
  std::memmove(To.Bytes, From, Size);
}

void reportArrival(Runtime &R, const FreshRead &Cause) {
  Report Fault = *Cause;
  Fault.Notes.push_back(
      {R.Current->Call.place(), "the result reaches the host here"});
  R.report(std::move(Fault));
}

void copyRows(Runtime &R, Rows To, Rows From, Extent Size) {
  Freshness *Source = freshnessOf(R, From.Start),
            *Target = freshnessOf(R, To.Start);
  if (Target && !To.Start.IsHostVisible && !From.Start.IsHostVisible)
    R.Current->Spoil = [=](const FreshRead &Fault) {
      for (size_t Row = 0; Row < Size.Y * Size.Z; ++Row)
        Target->noteDerived(To.at(Row % Size.Y, Row / Size.Y).Address, Size.X,
                            Fault);
    };
  if (Source && Source->isSettled())
    Source = nullptr;
  bool Arrives = Source && (!To.Start.Address || To.Start.IsHostVisible);
  for (size_t Z = 0; Z < Size.Z; ++Z)
    for (size_t Y = 0; Y < Size.Y; ++Y) {
      Span In = From.at(Y, Z), Out = To.at(Y, Z);
      noteRead(R, In, Size.X);
      writeBytes(R, Out, In.Bytes, Size.X);
      if (Target && Source)
        Target->noteCopied(Out.Address, Size.X, *Source, In.Address);
      else if (Target)
        Target->noteWritten(Out.Address, Size.X);
      if (FreshRead Cause =
              Arrives ? Source->causeOf(In.Address, Size.X) : nullptr) {
        reportArrival(R, Cause);
        Arrives = false;
      }
      if (Arrives && !R.FreshCopy &&
          Source->hasFresh(In.Address, Size.X, std::min<size_t>(Size.X, 4)))
        R.FreshCopy = R.Current->Call;
    }
}

} // namespace wavelift::sim::hip
