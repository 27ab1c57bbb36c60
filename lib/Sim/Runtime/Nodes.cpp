// Adding nodes to graphs, and reading and changing their parameters.

#include "Runtime.h"

using namespace llvm;

namespace wavelift::sim::hip {

using Describer = function_ref<Work(Runtime &)>;

static Status addNode(Node **Into, Graph *Within, Node *const *After,
                      size_t Count, Describer Describe) {
  return enter([&](Runtime &R) {
    auto IsMember = [&](const Node *Each) {
      return Each && Each->Owner == Within;
    };
    if (!Into || !Within || (Count && !After) ||
        !all_of(ArrayRef(After, Count), IsMember))
      return InvalidValue;
    Work Task = Describe(R);
    if (Task.Problem)
      return Task.Problem;
    return give(Into, Within->add(std::move(Task), {After, Count}));
  });
}

static Status setNode(Node *Changed, Describer Describe) {
  return enter([&](Runtime &R) {
    Work Task = Describe(R);
    if (Task.Problem)
      return Task.Problem;
    if (!Changed || Changed->Task.Type != Task.Type)
      return InvalidValue;
    Changed->Task = std::move(Task);
    return Success;
  });
}

static Node *findIn(const Graph *Executable, const Node *Original) {
  return Executable ? Executable->findClone(Original) : nullptr;
}

template <class T> static Status getNode(const Node *Asked, T *Into) {
  const T *Found = Asked ? std::get_if<T>(&Asked->Task.Parameters) : nullptr;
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
            hipGraphExecMemcpyNodeSetParams,
            Copy ? copyWork(R, *Copy) : InvalidValue,
            const CopyParameters *Copy)
DEFINE_NODE(hipGraphAddMemcpyNode1D, hipGraphMemcpyNodeSetParams1D,
            hipGraphExecMemcpyNodeSetParams1D,
            copyWork(R, To, From, Size, Kind), void *To, const void *From,
            size_t Size, CopyKind Kind)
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
    return Child ? graphWork(*Child) : InvalidValue;
  });
}

WAVELIFT_API Status hipGraphExecChildGraphNodeSetParams(Graph *Executable,
                                                        Node *Original,
                                                        const Graph *Child) {
  return setNode(findIn(Executable, Original), [&](Runtime &) {
    return Child ? graphWork(*Child) : InvalidValue;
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
  return addNode(Into, Within, After, Count, [&](Runtime &R) {
    return Wanted ? allocationWork(R, Wanted->Size, &Wanted->Pointer)
                  : InvalidValue;
  });
}

WAVELIFT_API Status hipGraphAddMemFreeNode(Node **Into, Graph *Within,
                                           Node *const *After, size_t Count,
                                           void *Pointer) {
  return addNode(Into, Within, After, Count, [&](Runtime &R) {
    return R.Memory.findNearest(addressOf(Pointer))
               ? Work(NodeType::MemFree, [] {})
               : InvalidValue;
  });
}

WAVELIFT_API Status hipGraphNodeGetType(const Node *Asked, NodeType *Type) {
  return finish(Asked ? give(Type, Asked->Task.Type) : InvalidValue);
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
  return getNode(Asked, Into);
}

WAVELIFT_API Status hipGraphChildGraphNodeGetGraph(Node *Asked, Graph **Into) {
  return getNode(Asked, Into);
}

} // namespace wavelift::sim::hip
