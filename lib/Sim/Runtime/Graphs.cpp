// Graphs as a whole: their shape, and their executable copies.

#include "Runtime.h"

using namespace llvm;

namespace wavelift::sim::hip {

template <class Fn>
static Status withGraph(const Graph *Handle, const Fn &Body) {
  return enter([&](Runtime &R) { return Handle ? Body(R) : InvalidValue; });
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
    return give(Into, R.Graphs.add(Original->clone()));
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
  return finish(Of ? giveNodes(Of->After, Into, Count) : InvalidValue);
}

WAVELIFT_API Status hipGraphNodeGetDependentNodes(Node *Of, Node **Into,
                                                  size_t *Count) {
  return listNodes(
      Of ? Of->Owner : nullptr, Into, Count,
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
      if (!Start || !End || Start == End || Start->Owner != Within ||
          End->Owner != Within || is_contained(End->After, Start) == Adds)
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
  return withGraph(Gone ? Gone->Owner : nullptr, [&](Runtime &) {
    auto &Nodes = Gone->Owner->Nodes;
    for (const std::unique_ptr<Node> &Each : Nodes)
      erase(Each->After, Gone);
    erase_if(Nodes, [&](const auto &Each) { return Each.get() == Gone; });
    return Success;
  });
}

WAVELIFT_API Status hipGraphInstantiate(Graph **Into, const Graph *Source) {
  return withGraph(Source, [&](Runtime &R) {
    return Into && Source->order()
               ? give(Into, R.Executables.add(Source->clone()))
               : InvalidValue;
  });
}

WAVELIFT_API Status hipGraphExecDestroy(Graph *Gone) {
  return enter([&](Runtime &R) {
    return R.Executables.remove(Gone) ? Success : InvalidValue;
  });
}

WAVELIFT_API Status hipGraphLaunch(const Graph *Executable, Stream *Queue) {
  return withExecutable(Executable, [&](Runtime &R) {
    return R.submit(Queue, graphWork(*Executable));
  });
}

WAVELIFT_API Status hipGraphUpload(const Graph *Executable) {
  return withExecutable(Executable, [](Runtime &) { return Success; });
}

WAVELIFT_API Status hipGraphExecUpdate(Graph *Executable, const Graph *Source,
                                       Node **Culprit, UpdateResult *Result) {
  return withExecutable(Source ? Executable : nullptr, [&](Runtime &) {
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
      if (Old->After.size() != New->After.size())
        return Conclude(UpdateResult::TopologyChanged, New.get());
    }
    for (auto [Old, New] : zip(Executable->Nodes, Source->Nodes))
      Old->Task = New->Task;
    return Conclude(UpdateResult::Success, nullptr);
  });
}

WAVELIFT_API Status hipGraphNodeSetEnabled(Graph *Executable,
                                           const Node *Original,
                                           unsigned Enabled) {
  return withExecutable(Executable, [&](Runtime &) {
    Node *Found = Executable->findClone(Original);
    return Found ? give(&Found->Enabled, Enabled) : InvalidValue;
  });
}

WAVELIFT_API Status hipGraphNodeGetEnabled(Graph *Executable,
                                           const Node *Original,
                                           unsigned *Enabled) {
  return withExecutable(Executable, [&](Runtime &) {
    Node *Found = Executable->findClone(Original);
    return Found ? give(Enabled, Found->Enabled) : InvalidValue;
  });
}

} // namespace wavelift::sim::hip
