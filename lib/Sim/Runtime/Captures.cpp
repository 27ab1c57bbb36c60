// Capturing a stream's work in a graph.

#include "Runtime.h"

using namespace llvm;

namespace wavelift::sim::hip {

/// Records into a new graph if Into is null.
static Status beginCapture(Stream *Handle, Graph *Into, ArrayRef<Node *> After,
                           CaptureMode Mode) {
  return withStream(Handle, [&](Runtime &R, Stream &Queue) {
    if (&Queue == R.findStream(nullptr))
      return StreamCaptureUnsupported;
    if (unsigned(Mode) > unsigned(CaptureMode::Relaxed))
      return InvalidValue;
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
  return Into && (After || !Count)
             ? beginCapture(Handle, Into, {After, Count}, Mode)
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
    if (!Into)
      return InvalidValue;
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
  return withStream(Handle, [&](Runtime &R, Stream &Queue) {
    if (State && &Queue == R.findStream(nullptr) &&
        R.isCapturingBlockingStream())
      return StreamCaptureImplicit;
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
    auto IsMember = [&](const Node *Each) {
      return Node::isLive(Each) && Each->Owner == Queue.Point.Within->Recorded;
    };
    if (Replaces > 1 || (Count && !After) ||
        Count > Queue.Point.Within->Recorded->Nodes.size() ||
        !all_of(ArrayRef(After, Count), IsMember))
      return InvalidValue;
    std::vector<Node *> Given(After, After + Count);
    if (Replaces)
      Queue.Point.After.clear();
    Queue.Point.add(Given);
    return Success;
  });
}

WAVELIFT_API Status hipThreadExchangeStreamCaptureMode(CaptureMode *Mode) {
  if (!Mode || unsigned(*Mode) > unsigned(CaptureMode::Relaxed))
    return finish(InvalidValue);
  std::swap(*Mode, ThreadState::get().Mode);
  return finish(Success);
}

} // namespace wavelift::sim::hip
