// Work for the device, and graphs of it.

#ifndef WAVELIFT_LIB_SIM_RUNTIME_GRAPH_H
#define WAVELIFT_LIB_SIM_RUNTIME_GRAPH_H

#include "Abi.h"
#include "llvm/ADT/ArrayRef.h"
#include <functional>
#include <memory>
#include <optional>
#include <variant>

namespace wavelift::sim::hip {

struct Event;
struct Graph;

struct Work {
  /// Work that cannot be done, and why.
  Work(Status Problem) : Problem(Problem) {}
  Work(NodeType Type, std::function<void()> Run)
      : Type(Type), Run(std::move(Run)) {}

  Status Problem = Success;
  NodeType Type = NodeType::Empty;
  std::function<void()> Run;
  /// For the functions that read a node's parameters back.
  std::variant<std::monostate, KernelParameters, CopyParameters, FillParameters,
               HostParameters, Event *, Graph *>
      Parameters;
};

struct Node {
  Graph *Owner;
  Work Task;
  std::vector<Node *> After;
  /// The node that it was cloned from.
  const Node *Original = nullptr;
  bool Enabled = true;
};

struct Graph {
  Node *add(Work Task, llvm::ArrayRef<Node *> After);
  std::unique_ptr<Graph> clone() const;
  Node *findClone(const Node *Original) const;
  /// The nodes with each after its dependencies, unless there is a cycle.
  std::optional<std::vector<const Node *>> order() const;
  void run() const;

  std::vector<std::unique_ptr<Node>> Nodes;
};

} // namespace wavelift::sim::hip

#endif
