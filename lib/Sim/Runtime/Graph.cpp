#include "Runtime.h"

using namespace llvm;

namespace wavelift::sim::hip {

Graph::~Graph() {
  for (auto [Object, Count] : Held)
    releaseUserObject(Object, Count);
}

Node *Graph::add(Work Task, ArrayRef<Node *> After) {
  Nodes.push_back(std::make_unique<Node>(this, std::move(Task), After));
  return Nodes.back().get();
}

std::unique_ptr<Graph> Graph::clone() const {
  auto Copy = std::make_unique<Graph>();
  DenseMap<const Node *, Node *> Clones;
  for (const std::unique_ptr<Node> &Each : Nodes) {
    Node *Clone = Clones[Each.get()] = Copy->add(Each->Task, Each->After);
    Clone->Original = Each.get();
    Clone->Attributes = Each->Attributes;
  }
  for (const std::unique_ptr<Node> &Each : Copy->Nodes)
    for (Node *&Earlier : Each->After)
      Earlier = Clones.lookup(Earlier);
  for (auto [Object, Count] : Held)
    if (Runtime::get().UserObjects.has(Object))
      Object->References += Copy->Held[Object] = Count;
  return Copy;
}

Node *Graph::findClone(const Node *Original) const {
  for (const std::unique_ptr<Node> &Each : Nodes)
    if (Node::isLive(Original) && Each->Original == Original)
      return Each.get();
  return nullptr;
}

std::optional<std::vector<const Node *>> Graph::order() const {
  std::vector<const Node *> Order;
  DenseMap<const Node *, size_t> Unmet;
  DenseMap<const Node *, SmallVector<const Node *, 2>> Dependents;
  for (const std::unique_ptr<Node> &Each : Nodes) {
    Unmet[Each.get()] = Each->After.size();
    for (const Node *Earlier : Each->After)
      Dependents[Earlier].push_back(Each.get());
    if (Each->After.empty())
      Order.push_back(Each.get());
  }
  for (size_t Done = 0; Done < Order.size(); ++Done)
    for (const Node *Later : Dependents[Order[Done]])
      if (--Unmet[Later] == 0)
        Order.push_back(Later);
  if (Order.size() != Nodes.size())
    return std::nullopt;
  return Order;
}

void Graph::run() const {
  Runtime &R = Runtime::get();
  Clock &Launch = *R.Current->Known;
  const Clock Start = Launch;
  R.MayOverlap = true;
  DenseMap<const Node *, Clock> Known;
  for (const Node *Each : order().value_or(std::vector<const Node *>())) {
    Clock Own = Start;
    for (const Node *Earlier : Each->After)
      R.Order.join(Own, Known[Earlier]);
    // Nodes that share a track are taken to run in order, which hides few
    // faults.
    if (Each->Enabled)
      R.perform(Each->Task, R.GraphTracks[R.NodesRun++ % R.GraphTracks.size()],
                Own, R.Current->Devices);
    R.Order.join(Launch, Own);
    Known[Each] = std::move(Own);
  }
}

Work graphWork(const Graph &Child) {
  if (!Child.order())
    return InvalidValue;
  std::shared_ptr<Graph> Copy = Child.clone();
  Work Task(NodeType::Graph, [Copy] { Copy->run(); });
  Task.Parameters = Copy.get();
  return Task;
}

} // namespace wavelift::sim::hip
