// Streams, events, and capturing a stream's work in a graph.

#include "Runtime.h"
#include "llvm/ADT/DenseSet.h"

using namespace llvm;

namespace wavelift::sim::hip {

template <class Fn> static Status withStream(Stream *Handle, const Fn &Body) {
  return enter([&](Runtime &R) {
    Stream *Found = R.findStream(Handle);
    return Found ? Body(R, *Found) : InvalidHandle;
  });
}

template <class Fn> static Status withEvent(Event *Handle, const Fn &Body) {
  return enter([&](Runtime &R) {
    return R.Events.has(Handle) ? Body(R) : InvalidHandle;
  });
}

WAVELIFT_API Status hipStreamCreateWithPriority(Stream **Into, unsigned Flags,
                                                int Priority) {
  return enter([&](Runtime &R) {
    if (!Into || Flags > Stream::NonBlocking)
      return InvalidValue;
    *(*Into = R.Streams.add()) = {Flags, std::clamp(Priority, -1, 1),
                                  ++R.LastId};
    return Success;
  });
}

WAVELIFT_API Status hipStreamCreateWithFlags(Stream **Into, unsigned Flags) {
  return hipStreamCreateWithPriority(Into, Flags, 0);
}

WAVELIFT_API Status hipStreamCreate(Stream **Into) {
  return hipStreamCreateWithFlags(Into, 0);
}

WAVELIFT_API Status hipDeviceGetStreamPriorityRange(int *Least, int *Greatest) {
  give(Least, 1);
  give(Greatest, -1);
  return finish(Success);
}

WAVELIFT_API Status hipStreamDestroy(Stream *Gone) {
  return enter([&](Runtime &R) {
    return R.Streams.remove(Gone) ? Success : InvalidHandle;
  });
}

WAVELIFT_API Status hipStreamSynchronize(Stream *Handle) {
  return withStream(Handle, [](Runtime &, Stream &Queue) {
    if (!Queue.Point.isActive())
      return Success;
    Queue.Point.Within->Invalidated = true;
    return StreamCaptureUnsupported;
  });
}

WAVELIFT_API Status hipStreamGetFlags(Stream *Handle, unsigned *Flags) {
  return withStream(Handle, [&](Runtime &, Stream &Queue) {
    return give(Flags, Queue.Flags);
  });
}

WAVELIFT_API Status hipStreamGetPriority(Stream *Handle, int *Priority) {
  return withStream(Handle, [&](Runtime &, Stream &Queue) {
    return give(Priority, Queue.Priority);
  });
}

WAVELIFT_API Status hipStreamGetDevice(Stream *Handle, int *Device) {
  return withStream(Handle,
                    [&](Runtime &, Stream &) { return give(Device, 0); });
}

WAVELIFT_API Status hipStreamGetId(Stream *Handle, uint64_t *Id) {
  return withStream(
      Handle, [&](Runtime &, Stream &Queue) { return give(Id, Queue.Id); });
}

/// A stream's attributes are hints on caching and waiting.
WAVELIFT_API Status hipStreamSetAttribute(Stream *Handle, int,
                                          const void *Value) {
  return withStream(Handle, [&](Runtime &, Stream &) {
    return Value ? Success : InvalidValue;
  });
}

WAVELIFT_API int hipGetStreamDeviceId(Stream *Handle) {
  int Device = -1;
  hipStreamGetDevice(Handle, &Device);
  return Device;
}

Work hostWork(const HostParameters &Call) {
  if (!Call.Function)
    return InvalidValue;
  Work Task(NodeType::Host, [Call] { Call.Function(Call.Data); });
  Task.Parameters = Call;
  return Task;
}

WAVELIFT_API Status hipLaunchHostFunc(Stream *Queue, void (*Function)(void *),
                                      void *Data) {
  return enter(
      [&](Runtime &R) { return R.submit(Queue, hostWork({Function, Data})); });
}

WAVELIFT_API Status hipStreamAddCallback(Stream *Queue,
                                         void (*Function)(Stream *, Status,
                                                          void *),
                                         void *Data, unsigned Flags) {
  return enter([&](Runtime &R) {
    if (!Function || Flags)
      return InvalidValue;
    return R.submit(Queue,
                    {NodeType::Host, [=] { Function(Queue, Success, Data); }});
  });
}

WAVELIFT_API Status hipEventCreateWithFlags(Event **Into, unsigned Flags) {
  return enter([&](Runtime &R) {
    if (!Into)
      return InvalidValue;
    (*Into = R.Events.add())->Flags = Flags;
    return Success;
  });
}

WAVELIFT_API Status hipEventCreate(Event **Into) {
  return hipEventCreateWithFlags(Into, 0);
}

WAVELIFT_API Status hipEventDestroy(Event *Gone) {
  return enter([&](Runtime &R) {
    return R.Events.remove(Gone) ? Success : InvalidHandle;
  });
}

Work eventWork(Runtime &R, NodeType Type, Event *Marker) {
  if (!R.Events.has(Marker))
    return InvalidHandle;
  Work Task(Type, [=, &R] {
    // A microsecond passes, so that programs can divide by an elapsed time.
    if (Type == NodeType::EventRecord && R.Events.has(Marker))
      Marker->Nanoseconds = R.Nanoseconds += 1000;
  });
  Task.Parameters = Marker;
  return Task;
}

WAVELIFT_API Status hipEventRecordWithFlags(Event *Marker, Stream *Handle,
                                            unsigned External) {
  return withStream(Handle, [&](Runtime &R, Stream &Queue) {
    if (!R.Events.has(Marker))
      return InvalidHandle;
    Marker->Point = External ? CapturePoint() : Queue.Point;
    return Marker->Point.isActive()
               ? Success
               : R.submit(Handle, eventWork(R, NodeType::EventRecord, Marker));
  });
}

WAVELIFT_API Status hipEventRecord(Event *Marker, Stream *Handle) {
  return hipEventRecordWithFlags(Marker, Handle, 0);
}

WAVELIFT_API Status hipEventSynchronize(Event *Marker) {
  return withEvent(Marker, [&](Runtime &) {
    return Marker->Point.isActive() ? CapturedEvent : Success;
  });
}

WAVELIFT_API Status hipEventElapsedTime(float *Milliseconds, Event *Start,
                                        Event *Stop) {
  return enter([&](Runtime &R) {
    for (const Event *Each : {Start, Stop})
      if (!R.Events.has(Each) || !Each->Nanoseconds ||
          Each->Flags & Event::DisableTiming)
        return InvalidHandle;
    return give(Milliseconds,
                int64_t(*Stop->Nanoseconds - *Start->Nanoseconds) / 1e6);
  });
}

static void addDependencies(CapturePoint &Point, ArrayRef<Node *> More) {
  for (Node *Each : More)
    if (!is_contained(Point.After, Each))
      Point.After.push_back(Each);
}

WAVELIFT_API Status hipStreamWaitEvent(Stream *Handle, Event *Marker) {
  return withStream(Handle, [&](Runtime &R, Stream &Queue) {
    if (!R.Events.has(Marker))
      return InvalidHandle;
    if (!Marker->Point.isActive())
      return Success;
    if (&Queue == R.findStream(nullptr))
      return StreamCaptureImplicit;
    // Waiting for a captured event draws the stream into the capture.
    if (!Queue.Point.isActive())
      Queue.Point = Marker->Point;
    if (Queue.Point.Within != Marker->Point.Within)
      return StreamCaptureMerge;
    addDependencies(Queue.Point, Marker->Point.After);
    return Success;
  });
}

/// Records into a new graph if Into is null.
static Status beginCapture(Stream *Handle, Graph *Into, ArrayRef<Node *> After,
                           CaptureMode Mode) {
  return withStream(Handle, [&](Runtime &R, Stream &Queue) {
    if (&Queue == R.findStream(nullptr))
      return StreamCaptureUnsupported;
    if (Queue.Point.isActive())
      return IllegalState;
    if (Into && !R.Graphs.has(Into))
      return InvalidValue;
    Queue.Point = {std::make_shared<Capture>(Capture{
                       Into ? Into : R.Graphs.add(), &Queue, Mode, ++R.LastId}),
                   After};
    return Success;
  });
}

WAVELIFT_API Status hipStreamBeginCapture(Stream *Handle, CaptureMode Mode) {
  return beginCapture(Handle, nullptr, {}, Mode);
}

WAVELIFT_API Status hipStreamBeginCaptureToGraph(Stream *Handle, Graph *Into,
                                                 Node *const *After,
                                                 const void *, size_t Count,
                                                 CaptureMode Mode) {
  return Into ? beginCapture(Handle, Into, {After, Count}, Mode)
              : finish(InvalidValue);
}

/// Whether the stream that began the capture waits for all of its work.
static bool isJoined(const CapturePoint &End) {
  DenseSet<const Node *> Awaited(End.After.begin(), End.After.end());
  const auto &Nodes = End.Within->Recorded->Nodes;
  for (const std::unique_ptr<Node> &Each : Nodes)
    Awaited.insert_range(Each->After);
  return all_of(Runtime::get().Streams.all(), [&](const auto &Other) {
    return Other->Point.Within != End.Within ||
           all_of(Other->Point.After,
                  [&](const Node *Last) { return Awaited.contains(Last); });
  });
}

WAVELIFT_API Status hipStreamEndCapture(Stream *Handle, Graph **Into) {
  return withStream(Handle, [&](Runtime &, Stream &Queue) {
    if (!Queue.Point.isActive())
      return IllegalState;
    Capture &Open = *Queue.Point.Within;
    if (Open.Origin != &Queue)
      return StreamCaptureUnmatched;
    if (Open.Mode != CaptureMode::Relaxed &&
        Open.Thread != std::this_thread::get_id())
      return StreamCaptureWrongThread;
    Open.Ended = true;
    Status Result = Open.Invalidated        ? StreamCaptureInvalidated
                    : isJoined(Queue.Point) ? Success
                                            : StreamCaptureUnjoined;
    give(Into, Result ? nullptr : Open.Recorded);
    return Result;
  });
}

// NOLINTNEXTLINE(readability-identifier-naming): HIP's name.
WAVELIFT_API Status hipStreamGetCaptureInfo_v2(Stream *Handle,
                                               CaptureStatus *State,
                                               uint64_t *Id, Graph **Recorded,
                                               Node *const **After,
                                               size_t *Count) {
  return withStream(Handle, [&](Runtime &, Stream &Queue) {
    const CapturePoint &Point = Queue.Point;
    if (!Point.isActive())
      return give(State, CaptureStatus::None);
    give(Id, Point.Within->Id);
    give(Recorded, Point.Within->Recorded);
    give(After, Point.After.data());
    give(Count, Point.After.size());
    return give(State, Point.Within->Invalidated ? CaptureStatus::Invalidated
                                                 : CaptureStatus::Active);
  });
}

WAVELIFT_API Status hipStreamGetCaptureInfo(Stream *Handle,
                                            CaptureStatus *State,
                                            uint64_t *Id) {
  return hipStreamGetCaptureInfo_v2(Handle, State, Id, nullptr, nullptr,
                                    nullptr);
}

WAVELIFT_API Status hipStreamIsCapturing(Stream *Handle, CaptureStatus *State) {
  return hipStreamGetCaptureInfo(Handle, State, nullptr);
}

WAVELIFT_API Status hipStreamUpdateCaptureDependencies(Stream *Handle,
                                                       Node *const *After,
                                                       size_t Count,
                                                       unsigned Replaces) {
  return withStream(Handle, [&](Runtime &, Stream &Queue) {
    if (!Queue.Point.isActive())
      return IllegalState;
    std::vector<Node *> Given(After, After + Count);
    if (Replaces)
      Queue.Point.After.clear();
    addDependencies(Queue.Point, Given);
    return Success;
  });
}

WAVELIFT_API Status hipThreadExchangeStreamCaptureMode(CaptureMode *Mode) {
  if (Mode)
    std::swap(*Mode, ThreadState::get().Mode);
  return finish(Mode ? Success : InvalidValue);
}

} // namespace wavelift::sim::hip
