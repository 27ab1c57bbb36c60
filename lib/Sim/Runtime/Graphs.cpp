// Graphs as a whole: their shape, and their executable copies.

#include "Runtime.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace wavelift::sim::hip {

template <class Fn>
static Status withGraph(const Graph *Handle, const Fn &Body) {
  return enter([&](Runtime &R) {
    return Graph::isLive(Handle) ? Body(R) : InvalidValue;
  });
}

template <class Fn>
static Status withExecutable(const Graph *Handle, const Fn &Body) {
  return enter([&](Runtime &R) {
    return R.Executables.has(Handle) ? Body(R) : InvalidValue;
  });
}

/// Gives the count if Into is null, and otherwise as many as it has room for.
static Status giveNodes(ArrayRef<Node *> Nodes, Node **Into, size_t *Count) {
  if (!Count)
    return InvalidValue;
  if (Into) {
    Nodes = Nodes.take_front(*Count);
    std::fill(copy(Nodes, Into), Into + *Count, nullptr);
  }
  return give(Count, Nodes.size());
}

template <class Fn>
static Status listNodes(const Graph *Within, Node **Into, size_t *Count,
                        const Fn &Wanted) {
  return withGraph(Within, [&](Runtime &) {
    std::vector<Node *> Found;
    for (const std::unique_ptr<Node> &Each : Within->Nodes)
      if (Wanted(*Each))
        Found.push_back(Each.get());
    return giveNodes(Found, Into, Count);
  });
}

static bool hasMemoryNodes(const Graph &Within) {
  return any_of(Within.Nodes, [](const auto &Each) {
    return Each->Task.Type >= NodeType::MemAlloc;
  });
}

WAVELIFT_API Status hipGraphCreate(Graph **Into, unsigned Flags) {
  return enter([&](Runtime &R) {
    return Into && !Flags ? give(Into, R.Graphs.add()) : InvalidValue;
  });
}

WAVELIFT_API Status hipGraphDestroy(Graph *Gone) {
  return enter([&](Runtime &R) {
    return R.Graphs.remove(Gone) ? Success : InvalidValue;
  });
}

WAVELIFT_API Status hipGraphClone(Graph **Into, const Graph *Original) {
  return withGraph(Original, [&](Runtime &R) {
    if (Into && hasMemoryNodes(*Original))
      return NotSupported;
    return Into ? give(Into, R.Graphs.add(Original->clone())) : InvalidValue;
  });
}

WAVELIFT_API Status hipGraphNodeFindInClone(Node **Into, const Node *Original,
                                            const Graph *Clone) {
  return withGraph(Clone, [&](Runtime &) {
    Node *Found = Clone->findClone(Original);
    return Found ? give(Into, Found) : InvalidValue;
  });
}

WAVELIFT_API Status hipGraphGetNodes(const Graph *Within, Node **Into,
                                     size_t *Count) {
  return listNodes(Within, Into, Count, [](const Node &) { return true; });
}

WAVELIFT_API Status hipGraphGetRootNodes(const Graph *Within, Node **Into,
                                         size_t *Count) {
  return listNodes(Within, Into, Count,
                   [](const Node &Each) { return Each.After.empty(); });
}

WAVELIFT_API Status hipGraphNodeGetDependencies(const Node *Of, Node **Into,
                                                size_t *Count) {
  return finish(Node::isLive(Of) ? giveNodes(Of->After, Into, Count)
                                 : InvalidValue);
}

WAVELIFT_API Status hipGraphNodeGetDependentNodes(Node *Of, Node **Into,
                                                  size_t *Count) {
  return listNodes(
      Node::isLive(Of) ? Of->Owner : nullptr, Into, Count,
      [&](const Node &Each) { return is_contained(Each.After, Of); });
}

WAVELIFT_API Status hipGraphGetEdges(const Graph *Within, Node **From,
                                     Node **To, size_t *Count) {
  return withGraph(Within, [&](Runtime &) {
    std::vector<Node *> Starts, Ends;
    for (const std::unique_ptr<Node> &Each : Within->Nodes) {
      append_range(Starts, Each->After);
      Ends.resize(Starts.size(), Each.get());
    }
    Status Problem =
        !From == !To ? giveNodes(Starts, From, Count) : InvalidValue;
    return Problem ? Problem : giveNodes(Ends, To, Count);
  });
}

static Status changeEdges(const Graph *Within, ArrayRef<Node *> From,
                          Node *const *To, bool Adds) {
  return withGraph(Within, [&](Runtime &) {
    if (!From.empty() && (!From.data() || !To))
      return InvalidValue;
    for (auto [Start, End] : zip(From, ArrayRef(To, From.size()))) {
      if (!Node::isLive(Start) || !Node::isLive(End) || Start == End ||
          Start->Owner != Within || End->Owner != Within ||
          is_contained(End->After, Start) == Adds)
        return InvalidValue;
      if (Adds)
        End->After.push_back(Start);
      else
        erase(End->After, Start);
    }
    return Success;
  });
}

WAVELIFT_API Status hipGraphAddDependencies(Graph *Within, Node *const *From,
                                            Node *const *To, size_t Count) {
  return changeEdges(Within, {From, Count}, To, true);
}

WAVELIFT_API Status hipGraphRemoveDependencies(Graph *Within, Node *const *From,
                                               Node *const *To, size_t Count) {
  return changeEdges(Within, {From, Count}, To, false);
}

WAVELIFT_API Status hipGraphDestroyNode(Node *Gone) {
  return withGraph(Node::isLive(Gone) ? Gone->Owner : nullptr, [&](Runtime &) {
    if (Gone->Task.Type >= NodeType::MemAlloc)
      return NotSupported;
    auto &Nodes = Gone->Owner->Nodes;
    for (const std::unique_ptr<Node> &Each : Nodes)
      erase(Each->After, Gone);
    erase_if(Nodes, [&](const auto &Each) { return Each.get() == Gone; });
    return Success;
  });
}

static Status instantiate(Graph **Into, Graph *Source, uint64_t Flags,
                          bool AreFlagsValid) {
  return withGraph(Source, [&](Runtime &R) {
    if (!Into || !AreFlagsValid || !Source->order())
      return InvalidValue;
    if (std::exchange(Source->IsInstantiated, true) && hasMemoryNodes(*Source))
      return NotSupported;
    (*Into = R.Executables.add(Source->clone()))->Flags = Flags;
    return Success;
  });
}

WAVELIFT_API Status hipGraphInstantiate(Graph **Into, Graph *Source) {
  return instantiate(Into, Source, 0, true);
}

// ROCm takes one flag at a time.
WAVELIFT_API Status hipGraphInstantiateWithFlags(Graph **Into, Graph *Source,
                                                 uint64_t Flags) {
  return instantiate(Into, Source, Flags, Flags <= 1 || Flags == 8);
}

WAVELIFT_API Status hipGraphInstantiateWithParams(Graph **Into, Graph *Source,
                                                  Instantiation *How) {
  if (!How)
    return finish(InvalidValue);
  Status Result = instantiate(Into, Source, How->Flags,
                              How->Flags <= 8 && popcount(How->Flags) <= 1);
  How->Result = Result != Success;
  How->Culprit = nullptr;
  return Result;
}

WAVELIFT_API Status hipGraphExecGetFlags(const Graph *Executable,
                                         uint64_t *Flags) {
  return withExecutable(
      Executable, [&](Runtime &) { return give(Flags, Executable->Flags); });
}

WAVELIFT_API Status hipGraphDebugDotPrint(const Graph *Shown,
                                          const char *Path) {
  return withGraph(Path ? Shown : nullptr, [&](Runtime &) {
    std::error_code Problem;
    raw_fd_ostream File(Path, Problem);
    if (Problem)
      return OperatingSystem;
    File << "digraph dot {\n";
    for (const std::unique_ptr<Node> &Each : Shown->Nodes) {
      File << '"' << Each.get() << "\" [label=\"type " << int(Each->Task.Type)
           << "\"];\n";
      for (const Node *Earlier : Each->After)
        File << '"' << Earlier << "\" -> \"" << Each.get() << "\";\n";
    }
    File << "}\n";
    return Success;
  });
}

WAVELIFT_API Status hipGraphExecDestroy(Graph *Gone) {
  return enter([&](Runtime &R) {
    return R.Executables.remove(Gone) ? Success : InvalidValue;
  });
}

WAVELIFT_API Status hipGraphLaunch(const Graph *Executable, Stream *Queue) {
  return withExecutable(Executable, [&](Runtime &R) {
    constexpr uint64_t FreesOnLaunch = 1;
    for (const std::unique_ptr<Node> &Each : Executable->Nodes)
      if (auto *Made =
              std::get_if<AllocationParameters>(&Each->Task.Parameters);
          Made && R.Pooled.contains(Made->Pointer) &&
          !(Executable->Flags & FreesOnLaunch))
        return InvalidValue;
    return R.submit(Queue, graphWork(*Executable));
  });
}

WAVELIFT_API Status hipGraphUpload(const Graph *Executable, Stream *Queue) {
  return withExecutable(Executable, [&](Runtime &R) {
    return R.findStream(Queue) ? Success : ContextIsDestroyed;
  });
}

WAVELIFT_API Status hipGraphExecUpdate(Graph *Executable, const Graph *Source,
                                       Node **Culprit, UpdateResult *Result) {
  return withExecutable(
      Source && Culprit && Result ? Executable : nullptr, [&](Runtime &) {
        auto Conclude = [&](UpdateResult Verdict, Node *At) {
          give(Culprit, At);
          give(Result, Verdict);
          return Verdict == UpdateResult::Success ? Success
                                                  : GraphExecUpdateFailure;
        };
        if (Executable->Nodes.size() != Source->Nodes.size())
          return Conclude(UpdateResult::TopologyChanged, nullptr);
        for (auto [Old, New] : zip(Executable->Nodes, Source->Nodes)) {
          if (Old->Task.Type != New->Task.Type)
            return Conclude(UpdateResult::NodeTypeChanged, New.get());
          if (auto *Copy = std::get_if<CopyParameters>(&Old->Task.Parameters);
              Copy &&
              Copy->Kind != std::get<CopyParameters>(New->Task.Parameters).Kind)
            return Conclude(UpdateResult::ParametersChanged, New.get());
          if (Old->After.size() != New->After.size())
            return Conclude(UpdateResult::TopologyChanged, New.get());
        }
        for (auto [Old, New] : zip(Executable->Nodes, Source->Nodes))
          Old->Task = New->Task;
        return Conclude(UpdateResult::Success, nullptr);
      });
}

static bool canBeDisabled(const Node *Found) {
  return Found && Found->Task.Type <= NodeType::Memset;
}

WAVELIFT_API Status hipGraphNodeSetEnabled(Graph *Executable,
                                           const Node *Original,
                                           unsigned Enabled) {
  return withExecutable(Executable, [&](Runtime &) {
    Node *Found = Executable->findClone(Original);
    return canBeDisabled(Found) ? give(&Found->Enabled, Enabled) : InvalidValue;
  });
}

WAVELIFT_API Status hipGraphNodeGetEnabled(Graph *Executable,
                                           const Node *Original,
                                           unsigned *Enabled) {
  return withExecutable(Executable, [&](Runtime &) {
    Node *Found = Executable->findClone(Original);
    return canBeDisabled(Found) ? give(Enabled, Found->Enabled) : InvalidValue;
  });
}

} // namespace wavelift::sim::hip
