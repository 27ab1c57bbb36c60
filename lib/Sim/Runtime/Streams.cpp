// Streams and events.

#include "Runtime.h"

using namespace llvm;

namespace wavelift::sim::hip {

static void crashIf(bool Condition, StringRef Call) {
  if (Condition)
    Runtime::stop("ROCm 7.2 crashes in " + Call + "; use the null stream");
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
    Stream &New = *(*Into = R.addStream());
    New.Flags = Flags;
    New.Priority = std::clamp(Priority, -1, 1);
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
    if (R.Streams.has(Gone))
      R.Order.letHostWait(Gone->Known);
    return R.Streams.remove(Gone) ? Success
           : addressOf(Gone) <= 2 ? InvalidHandle
                                  : ContextIsDestroyed;
  });
}

WAVELIFT_API Status hipStreamSynchronize(Stream *Handle) {
  return withStream(Handle, [](Runtime &R, Stream &Queue) {
    if (!Queue.Point.isActive()) {
      R.Order.letHostWait(R.clockOf(Queue));
      return R.checkNotCapturing();
    }
    Queue.Point.Within->Invalidated = true;
    return StreamCaptureUnsupported;
  });
}

WAVELIFT_API Status hipStreamGetFlags(Stream *Handle, unsigned *Flags) {
  crashIf(isLegacy(Handle), "hipStreamGetFlags on hipStreamLegacy");
  return withStream(Handle, [&](Runtime &, Stream &Queue) {
    return Handle ? give(Flags, Queue.Flags) : InvalidValue;
  });
}

WAVELIFT_API Status hipStreamGetPriority(Stream *Handle, int *Priority) {
  crashIf(isLegacy(Handle), "hipStreamGetPriority on hipStreamLegacy");
  return withStream(Handle, [&](Runtime &, Stream &Queue) {
    return give(Priority, Queue.Priority);
  });
}

WAVELIFT_API Status hipStreamGetDevice(Stream *Handle, int *Device) {
  crashIf(isLegacy(Handle), "hipStreamGetDevice on hipStreamLegacy");
  return withStream(Handle, [&](Runtime &, Stream &Queue) {
    return give(Device, Queue.Device);
  });
}

WAVELIFT_API Status hipStreamGetId(Stream *Handle, uint64_t *Id) {
  return withStream(
      Handle, [&](Runtime &, Stream &Queue) { return give(Id, Queue.Id); });
}

/// The one attribute that ROCm has for a stream is how the host waits for it.
WAVELIFT_API Status hipStreamSetAttribute(Stream *Handle, int Id,
                                          const int *Value) {
  return withStream(Handle, [&](Runtime &, Stream &Queue) {
    return Value && Id == LaunchAttribute::Waiting && *Value >= 1 && *Value <= 4
               ? give(&Queue.Waiting, *Value)
               : InvalidValue;
  });
}

WAVELIFT_API Status hipStreamGetAttribute(Stream *Handle, int Id, int *Value) {
  return withStream(Handle, [&](Runtime &, Stream &Queue) {
    return Id == LaunchAttribute::Waiting    ? give(Value, Queue.Waiting)
           : Id == LaunchAttribute::Priority ? give(Value, Queue.Priority)
                                             : InvalidValue;
  });
}

WAVELIFT_API Status hipExtStreamCreateWithCUMask(Stream **Into, uint32_t Words,
                                                 const uint32_t *Mask) {
  if (!Into || !Words || !Mask)
    return finish(Into ? InvalidValue : InvalidHandle);
  Status Problem = hipStreamCreate(Into);
  if (!Problem && (*Into)->Units & *Mask)
    (*Into)->Units &= *Mask;
  return Problem;
}

WAVELIFT_API Status hipExtStreamGetCUMask(Stream *Handle, uint32_t Words,
                                          uint32_t *Mask) {
  return withStream(Handle, [&](Runtime &, Stream &Queue) {
    return Words ? give(Mask, Queue.Units) : InvalidValue;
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
    if (Stream *Own = R.findStream(Queue); Own && Own->Point.isActive())
      return R.refuseCaptures(StreamCaptureUnsupported);
    return R.submit(Queue,
                    {NodeType::Host, [=] { Function(Queue, Success, Data); }});
  });
}

WAVELIFT_API Status hipEventCreateWithFlags(Event **Into, unsigned Flags) {
  return enter([&](Runtime &R) {
    constexpr unsigned Interprocess = 4, Releases = 0xe0000000;
    if (!Into || (Flags & ~Releases) > 7 || popcount(Flags & Releases) > 1 ||
        (Flags & (Interprocess | Event::DisableTiming)) == Interprocess)
      return InvalidValue;
    (*Into = R.Events.add())->Flags = Flags;
    (*Into)->Device = ThreadState::get().Device;
    return Success;
  });
}

WAVELIFT_API Status hipEventCreate(Event **Into) {
  return hipEventCreateWithFlags(Into, 0);
}

WAVELIFT_API Status hipEventDestroy(Event *Gone) {
  return enter([&](Runtime &R) {
    return R.Events.remove(Gone) ? Success : staleStatus(Gone);
  });
}

Work eventWork(Runtime &R, NodeType Type, Event *Marker) {
  if (!R.Events.has(Marker))
    return InvalidHandle;
  Work Task(Type, [=, &R] {
    if (!R.Events.has(Marker))
      return;
    if (Type == NodeType::WaitEvent)
      return R.Order.join(*R.Current->Known, Marker->Known);
    Marker->Known = *R.Current->Known;
    // A microsecond passes, so that programs can divide by an elapsed time.
    Marker->Nanoseconds = R.Nanoseconds += 1000;
  });
  Task.Parameters = Marker;
  return Task;
}

WAVELIFT_API Status hipEventRecordWithFlags(Event *Marker, Stream *Handle,
                                            unsigned External) {
  return withStream(Handle, [&](Runtime &R, Stream &Queue) {
    if (!R.Events.has(Marker) || Marker->Device != Queue.Device)
      return InvalidHandle;
    Marker->IsOnLegacy = isLegacy(Handle);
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
  return withEvent(Marker, [&](Runtime &R) {
    if (!Marker->Point.isActive()) {
      R.Order.letHostWait(Marker->Known);
      return R.checkNotCapturing();
    }
    Marker->Point.Within->Invalidated = true;
    return CapturedEvent;
  });
}

WAVELIFT_API Status hipEventElapsedTime(float *Milliseconds, Event *Start,
                                        Event *Stop) {
  return enter([&](Runtime &R) {
    if (!Milliseconds)
      return InvalidValue;
    for (const Event *Each : {Start, Stop})
      if (!R.Events.has(Each) || !Each->Nanoseconds ||
          Each->Flags & Event::DisableTiming)
        return InvalidHandle;
    if (Start->Device != Stop->Device)
      return InvalidHandle;
    // On hardware it succeeds only when the work is done.
    R.Order.letHostWait(Stop->Known);
    return give(Milliseconds,
                int64_t(*Stop->Nanoseconds - *Start->Nanoseconds) / 1e6);
  });
}

WAVELIFT_API Status hipStreamWaitEvent(Stream *Handle, Event *Marker,
                                       unsigned External) {
  return withStream(Handle, [&](Runtime &R, Stream &Queue) {
    if (!R.Events.has(Marker))
      return InvalidHandle;
    if (External > 1)
      return InvalidValue;
    crashIf(Marker->IsOnLegacy,
            "a wait for an event that was recorded on hipStreamLegacy");
    if (!Marker->Point.isActive())
      return Queue.Point.isActive() && !External
                 ? Success
                 : R.submit(Handle, eventWork(R, NodeType::WaitEvent, Marker));
    if (&Queue == R.findStream(nullptr))
      return StreamCaptureImplicit;
    // Waiting for a captured event draws the stream into the capture.
    if (!Queue.Point.isActive())
      Queue.Point = Marker->Point;
    if (Queue.Point.Within != Marker->Point.Within)
      return StreamCaptureMerge;
    Queue.Point.add(Marker->Point.After);
    return Success;
  });
}

} // namespace wavelift::sim::hip
