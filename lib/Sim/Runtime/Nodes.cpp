// Adding nodes to graphs, and reading and changing their parameters.

#include "Runtime.h"

using namespace llvm;

namespace wavelift::sim::hip {

using Describer = function_ref<Work(Runtime &)>;

static Status problemOf(const Work &Task) {
  return Task.IsEmpty || Task.Problem == InvalidHandle ? InvalidValue
                                                       : Task.Problem;
}

static Status addNode(Node **Into, Graph *Within, Node *const *After,
                      size_t Count, Describer Describe) {
  return enter([&](Runtime &R) {
    auto IsMember = [&](const Node *Each) {
      return Node::isLive(Each) && Each->Owner == Within &&
             count(ArrayRef(After, Count), Each) == 1;
    };
    if (!Into || !Graph::isLive(Within) || (Count && !After) ||
        !all_of(ArrayRef(After, Count), IsMember))
      return InvalidValue;
    Work Task = Describe(R);
    if (Status Problem = problemOf(Task))
      return Problem;
    return give(Into, Within->add(std::move(Task), {After, Count}));
  });
}

/// In an executable graph, a copy keeps its direction and a fill its rows.
static bool canReplace(const Work &Old, const Work &New) {
  if (auto *Copy = std::get_if<CopyParameters>(&Old.Parameters))
    return Copy->Kind == std::get<CopyParameters>(New.Parameters).Kind;
  auto *Fill = std::get_if<FillParameters>(&Old.Parameters);
  return !Fill ||
         Fill->Height == std::get<FillParameters>(New.Parameters).Height;
}

static Status setNode(Node *Changed, Describer Describe) {
  return enter([&](Runtime &R) {
    Work Task = Describe(R);
    if (Status Problem = problemOf(Task))
      return Problem;
    if (!Node::isLive(Changed) || Changed->Task.Type != Task.Type ||
        (R.Executables.has(Changed->Owner) && !canReplace(Changed->Task, Task)))
      return InvalidValue;
    Changed->Task = std::move(Task);
    return Success;
  });
}

static Node *findIn(const Graph *Executable, const Node *Original) {
  return Graph::isLive(Executable) ? Executable->findClone(Original) : nullptr;
}

static Node *ifOfType(Node *Asked, NodeType Type) {
  return Node::isLive(Asked) && Asked->Task.Type == Type ? Asked : nullptr;
}

template <class T> static Status getNode(const Node *Asked, T *Into) {
  const T *Found =
      Node::isLive(Asked) ? std::get_if<T>(&Asked->Task.Parameters) : nullptr;
  return finish(Found ? give(Into, *Found) : InvalidValue);
}

/// Defines the functions that add a kind of node, change it in a graph, and
/// change it in an executable graph. They end with the same parameters.
#define DEFINE_NODE(Add, Set, SetInExecutable, Description, ...)               \
  WAVELIFT_API Status Add(Node **Into, Graph *Within, Node *const *After,      \
                          size_t Count, __VA_ARGS__) {                         \
    return addNode(Into, Within, After, Count,                                 \
                   [&]([[maybe_unused]] Runtime &R) { return Description; });  \
  }                                                                            \
  WAVELIFT_API Status Set(Node *Changed, __VA_ARGS__) {                        \
    return setNode(Changed,                                                    \
                   [&]([[maybe_unused]] Runtime &R) { return Description; });  \
  }                                                                            \
  WAVELIFT_API Status SetInExecutable(Graph *Executable, Node *Original,       \
                                      __VA_ARGS__) {                           \
    return setNode(findIn(Executable, Original),                               \
                   [&]([[maybe_unused]] Runtime &R) { return Description; });  \
  }

DEFINE_NODE(hipGraphAddKernelNode, hipGraphKernelNodeSetParams,
            hipGraphExecKernelNodeSetParams,
            Call ? launchWork(R, *Call) : InvalidValue,
            const KernelParameters *Call)
DEFINE_NODE(hipGraphAddMemcpyNode, hipGraphMemcpyNodeSetParams,
            hipGraphExecMemcpyNodeSetParams, describedWork(R, Copy),
            const CopyParameters *Copy)
DEFINE_NODE(hipGraphAddMemcpyNode1D, hipGraphMemcpyNodeSetParams1D,
            hipGraphExecMemcpyNodeSetParams1D,
            To != From ? copyWork(R, To, From, Size, Kind) : InvalidValue,
            void *To, const void *From, size_t Size, CopyKind Kind)
DEFINE_NODE(hipGraphAddMemcpyNodeToSymbol, hipGraphMemcpyNodeSetParamsToSymbol,
            hipGraphExecMemcpyNodeSetParamsToSymbol,
            symbolWork(R, true, Variable, From, Size, Offset, Kind),
            const void *Variable, const void *From, size_t Size, size_t Offset,
            CopyKind Kind)
DEFINE_NODE(hipGraphAddMemcpyNodeFromSymbol,
            hipGraphMemcpyNodeSetParamsFromSymbol,
            hipGraphExecMemcpyNodeSetParamsFromSymbol,
            symbolWork(R, false, Variable, To, Size, Offset, Kind), void *To,
            const void *Variable, size_t Size, size_t Offset, CopyKind Kind)
DEFINE_NODE(hipGraphAddMemsetNode, hipGraphMemsetNodeSetParams,
            hipGraphExecMemsetNodeSetParams,
            Fill ? fillWork(R, *Fill) : InvalidValue,
            const FillParameters *Fill)
DEFINE_NODE(hipGraphAddHostNode, hipGraphHostNodeSetParams,
            hipGraphExecHostNodeSetParams,
            Call ? hostWork(*Call) : InvalidValue, const HostParameters *Call)
DEFINE_NODE(hipGraphAddEventRecordNode, hipGraphEventRecordNodeSetEvent,
            hipGraphExecEventRecordNodeSetEvent,
            eventWork(R, NodeType::EventRecord, Marker), Event *Marker)
DEFINE_NODE(hipGraphAddEventWaitNode, hipGraphEventWaitNodeSetEvent,
            hipGraphExecEventWaitNodeSetEvent,
            eventWork(R, NodeType::WaitEvent, Marker), Event *Marker)

WAVELIFT_API Status hipGraphAddChildGraphNode(Node **Into, Graph *Within,
                                              Node *const *After, size_t Count,
                                              const Graph *Child) {
  return addNode(Into, Within, After, Count, [&](Runtime &) {
    return Graph::isLive(Child) ? graphWork(*Child) : InvalidValue;
  });
}

WAVELIFT_API Status hipGraphExecChildGraphNodeSetParams(Graph *Executable,
                                                        Node *Original,
                                                        const Graph *Child) {
  Node *Changed = findIn(Executable, Original);
  return setNode(Changed, [&](Runtime &) -> Work {
    auto *Old =
        Changed ? std::get_if<Graph *>(&Changed->Task.Parameters) : nullptr;
    if (!Old || !Graph::isLive(Child))
      return InvalidValue;
    bool HasSameNodes =
        std::ranges::equal((*Old)->Nodes, Child->Nodes, [](auto &A, auto &B) {
          return A->Task.Type == B->Task.Type;
        });
    return HasSameNodes && Child != Original->Owner ? graphWork(*Child)
                                                    : Unknown;
  });
}

WAVELIFT_API Status hipGraphAddEmptyNode(Node **Into, Graph *Within,
                                         Node *const *After, size_t Count) {
  return addNode(Into, Within, After, Count,
                 [](Runtime &) { return Work(NodeType::Empty, [] {}); });
}

WAVELIFT_API Status hipGraphAddMemAllocNode(Node **Into, Graph *Within,
                                            Node *const *After, size_t Count,
                                            AllocationParameters *Wanted) {
  return addNode(Into, Within, After, Count, [&](Runtime &R) -> Work {
    if (!Wanted || !Wanted->Size || !Wanted->From.isValid(R.Devices.size()))
      return InvalidValue;
    Work Task = allocationWork(R, Wanted->Size, &Wanted->Pointer);
    Task.Parameters = *Wanted;
    return Task;
  });
}

WAVELIFT_API Status hipGraphAddMemFreeNode(Node **Into, Graph *Within,
                                           Node *const *After, size_t Count,
                                           void *Pointer) {
  return addNode(Into, Within, After, Count, [&](Runtime &R) {
    return (Count || !After) && R.Unfreed.contains(Pointer)
               ? freeingWork(R, Pointer)
               : InvalidValue;
  });
}

static Work describe(Runtime &R, const NodeParameters *Any) {
  constexpr size_t CopyOffset = 16;
  const void *Value = Any ? Any->Value : nullptr;
  switch (Any ? Any->Type : NodeType::MemAlloc) {
  case NodeType::Kernel:
    return launchWork(R, *static_cast<const KernelParameters *>(Value));
  case NodeType::Memcpy:
    return describedWork(
        R, reinterpret_cast<const CopyParameters *>(Any->Value + CopyOffset));
  case NodeType::Memset:
    return fillWork(R, *static_cast<const FillParameters *>(Value));
  case NodeType::Host:
    return hostWork(*static_cast<const HostParameters *>(Value));
  case NodeType::Graph: {
    const Graph *Child = *static_cast<Graph *const *>(Value);
    return Graph::isLive(Child) ? graphWork(*Child) : InvalidValue;
  }
  case NodeType::Empty:
    return {NodeType::Empty, [] {}};
  case NodeType::WaitEvent:
  case NodeType::EventRecord:
    return eventWork(R, Any->Type, *static_cast<Event *const *>(Value));
  default:
    return InvalidValue;
  }
}

WAVELIFT_API Status hipGraphAddNode(Node **Into, Graph *Within,
                                    Node *const *After, size_t Count,
                                    NodeParameters *Any) {
  void *Value = Any ? Any->Value : nullptr;
  if (Any && Any->Type == NodeType::MemAlloc)
    return hipGraphAddMemAllocNode(Into, Within, After, Count,
                                   static_cast<AllocationParameters *>(Value));
  if (Any && Any->Type == NodeType::MemFree)
    return hipGraphAddMemFreeNode(Into, Within, After, Count,
                                  *static_cast<void **>(Value));
  return addNode(Into, Within, After, Count,
                 [&](Runtime &R) { return describe(R, Any); });
}

WAVELIFT_API Status hipGraphNodeSetParams(Node *Changed,
                                          const NodeParameters *Any) {
  return setNode(Changed, [&](Runtime &R) { return describe(R, Any); });
}

WAVELIFT_API Status hipGraphExecNodeSetParams(Graph *Executable, Node *Original,
                                              const NodeParameters *Any) {
  return hipGraphNodeSetParams(findIn(Executable, Original), Any);
}

static bool hasAttribute(Node *Asked, int Id) {
  return ifOfType(Asked, NodeType::Kernel) &&
         is_contained({LaunchAttribute::Window, LaunchAttribute::Cooperative,
                       LaunchAttribute::Priority},
                      Id);
}

WAVELIFT_API Status hipGraphKernelNodeSetAttribute(
    Node *Changed, int Id, const std::array<int, 16> *Value) {
  // The GPU has no window of the cache to set aside, so its size must be zero.
  constexpr size_t WindowBytes = 6;
  return enter([&](Runtime &) {
    if (!Value || !hasAttribute(Changed, Id) ||
        (Id == LaunchAttribute::Window && (*Value)[WindowBytes] != 0) ||
        (Id == LaunchAttribute::Priority && std::abs(Value->front()) > 1))
      return InvalidValue;
    return give(&Changed->Attributes[Id], *Value);
  });
}

WAVELIFT_API Status hipGraphKernelNodeGetAttribute(Node *Asked, int Id,
                                                   std::array<int, 16> *Value) {
  return enter([&](Runtime &) {
    return hasAttribute(Asked, Id) ? give(Value, Asked->Attributes[Id])
                                   : InvalidValue;
  });
}

WAVELIFT_API Status hipGraphKernelNodeCopyAttributes(Node *From, Node *To) {
  return enter([&](Runtime &) {
    return ifOfType(From, NodeType::Kernel) && ifOfType(To, NodeType::Kernel)
               ? give(&To->Attributes, From->Attributes)
               : InvalidValue;
  });
}

WAVELIFT_API Status hipGraphNodeGetType(const Node *Asked, NodeType *Type) {
  return finish(Node::isLive(Asked) ? give(Type, Asked->Task.Type)
                                    : InvalidValue);
}

WAVELIFT_API Status hipGraphKernelNodeGetParams(Node *Asked,
                                                KernelParameters *Into) {
  return getNode(Asked, Into);
}

WAVELIFT_API Status hipGraphMemcpyNodeGetParams(Node *Asked,
                                                CopyParameters *Into) {
  return getNode(Asked, Into);
}

WAVELIFT_API Status hipGraphMemsetNodeGetParams(Node *Asked,
                                                FillParameters *Into) {
  return getNode(Asked, Into);
}

WAVELIFT_API Status hipGraphHostNodeGetParams(Node *Asked,
                                              HostParameters *Into) {
  return getNode(Asked, Into);
}

WAVELIFT_API Status hipGraphEventRecordNodeGetEvent(Node *Asked, Event **Into) {
  return getNode(ifOfType(Asked, NodeType::EventRecord), Into);
}

WAVELIFT_API Status hipGraphEventWaitNodeGetEvent(Node *Asked, Event **Into) {
  return getNode(ifOfType(Asked, NodeType::WaitEvent), Into);
}

WAVELIFT_API Status hipGraphMemAllocNodeGetParams(Node *Asked,
                                                  AllocationParameters *Into) {
  return getNode(Asked, Into);
}

WAVELIFT_API Status hipGraphMemFreeNodeGetParams(Node *Asked, void **Into) {
  return getNode(Asked, Into);
}

WAVELIFT_API Status hipGraphChildGraphNodeGetGraph(Node *Asked, Graph **Into) {
  return getNode(Asked, Into);
}

} // namespace wavelift::sim::hip
