#include "wavelift/Sim/LibraryCalls.h"
#include "Runtime.h"
#include "llvm/Support/FormatVariadic.h"
#include <cstring>

using namespace llvm;

namespace wavelift::sim {

using namespace hip;

bool submitCall(void *Handle, const char *Name, std::function<void()> Run,
                bool HostWaits) {
  Runtime &R = Runtime::get();
  std::scoped_lock Guard(R.Lock);
  Stream *Queue = R.findStream(static_cast<Stream *>(Handle));
  if (Queue && HostWaits && Queue->Point.isActive())
    Queue->Point.Within->Invalidated = true;
  Work Task(NodeType::Kernel, [&R, Name, Run = std::move(Run)] {
    R.Current->Name = std::string("call of ") + Name;
    R.Nanoseconds += 1000;
    Run();
  });
  Task.HostWaits = HostWaits;
  return R.submit(static_cast<Stream *>(Handle), std::move(Task)) == Success;
}

static Rows locate(Runtime &R, const DeviceRows &Wanted, StringRef Verb) {
  uint64_t Start = addressOf(Wanted.Start);
  size_t Size = (Wanted.Count - 1) * Wanted.Pitch + Wanted.Bytes;
  std::optional<Allocation> Near = R.Memory.findNearest(Start);
  auto Stop = [&](StringRef Kind, const Twine &Text) {
    R.report(
        {.Kind = Kind.str(),
         .Main = {R.Current->Call.place(),
                  ("this " + R.Current->Name + " " + Verb + " " + Text).str()},
         .Fatal = true,
         .Subject = Near ? Near->Address : 0});
  };
  if (!Near)
    Stop(Start ? "invalid-pointer" : "null-pointer",
         Start ? "through a pointer to the host's memory, where it needs the "
                 "device's"
               : "through a null pointer");
  if (Near->Freed)
    Stop("use-after-free", "memory that has been freed");
  if (!Launch{.Devices = R.Current->Devices}.reaches(*Near))
    Stop("peer-access", "the memory of device " + Twine(Near->Device) +
                            ", to which its own has no access");
  std::optional<Span> Found = findSpan(R, Wanted.Start, 0, Size);
  if (!Found)
    Stop("out-of-bounds",
         formatv("{0} bytes at offset {1} of an allocation that has {2}", Size,
                 int64_t(Start - Near->Address), Near->Size));
  return {*Found, Wanted.Pitch};
}

static DeviceRows withoutGaps(DeviceRows Wanted) {
  return Wanted.Pitch == Wanted.Bytes
             ? DeviceRows{Wanted.Start, Wanted.Bytes * Wanted.Count}
             : Wanted;
}

/// All that a call writes counts as derived from all that it has read.
void readDevice(void *To, const DeviceRows &Wanted) {
  DeviceRows From = withoutGaps(Wanted);
  if (!From.Bytes || !From.Count)
    return;
  Runtime &R = Runtime::get();
  Rows All = locate(R, From, "reads");
  Freshness *Fresh = freshnessOf(R, All.Start);
  FreshRead &Cause = R.Current->Cause;
  for (size_t Y = 0; Y < From.Count; ++Y) {
    Span Row = All.at(Y, 0);
    noteRead(R, Row, From.Bytes);
    std::memcpy(static_cast<char *>(To) + Y * From.Bytes, Row.Bytes,
                From.Bytes);
    if (Cause || !Fresh || Fresh->isSettled())
      continue;
    Cause = Fresh->causeOf(Row.Address, From.Bytes);
    if (!Cause && Fresh->hasFresh(Row.Address, From.Bytes,
                                  std::min<size_t>(From.Bytes, 4)))
      Cause = std::make_shared<Report>(
          Report{.Kind = "fresh-memory",
                 .Main = {R.Current->Call.place(),
                          "a result depends on device memory that this " +
                              R.Current->Name +
                              " reads, and that was never written; AMD GPUs do "
                              "not clear it"},
                 .Subject = Row.Address});
  }
}

void writeDevice(const DeviceRows &Wanted, const void *From) {
  DeviceRows To = withoutGaps(Wanted);
  if (!To.Bytes || !To.Count)
    return;
  Runtime &R = Runtime::get();
  Rows All = locate(R, To, "writes");
  Freshness *Fresh = freshnessOf(R, All.Start);
  const FreshRead &Cause = R.Current->Cause;
  if (Cause && All.Start.IsHostVisible)
    reportArrival(R, Cause);
  for (size_t Y = 0; Y < To.Count; ++Y) {
    Span Row = All.at(Y, 0);
    writeBytes(R, Row, static_cast<const char *>(From) + Y * To.Bytes,
               To.Bytes);
    if (Fresh && Cause)
      Fresh->noteDerived(Row.Address, To.Bytes, Cause);
    else if (Fresh)
      Fresh->noteWritten(Row.Address, To.Bytes);
  }
}

void stopOutOfBounds(const std::string &What) {
  Runtime &R = Runtime::get();
  R.report({.Kind = "out-of-bounds",
            .Main = {R.Current->Call.place(),
                     "this " + R.Current->Name + " " + What},
            .Fatal = true});
  llvm_unreachable("the report is fatal");
}

void writeHost(void *To, const void *From, size_t Bytes) {
  if (Runtime &R = Runtime::get(); R.Current->Cause)
    reportArrival(R, R.Current->Cause);
  std::memcpy(To, From, Bytes);
}

void stopUnsupported(const std::string &What) {
  Runtime::stop("the simulator does not support " + What);
}

} // namespace wavelift::sim
