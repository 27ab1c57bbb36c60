// Work for the device, and graphs of it.

#ifndef WAVELIFT_LIB_SIM_RUNTIME_GRAPH_H
#define WAVELIFT_LIB_SIM_RUNTIME_GRAPH_H

#include "Abi.h"
#include "HostTrace.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseSet.h"
#include <functional>
#include <map>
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
  /// A copy or a fill of nothing, which cannot be a graph's node.
  bool IsEmpty = false;
  /// Whether the call that submits it returns only when it is done.
  bool HostWaits = false;
  /// A copy or a fill that leaves the host's memory alone, for which not even a
  /// synchronous call waits.
  bool StaysOnDevice = false;
  /// The devices between which a copy goes.
  llvm::SmallVector<int, 2> Owners;
  std::function<void()> Run;
  HostTrace Call = HostTrace::take();
  /// For the functions that read a node's parameters back.
  std::variant<std::monostate, KernelParameters, CopyParameters, FillParameters,
               HostParameters, AllocationParameters, Event *, Graph *, void *>
      Parameters;
};

/// Lets a handle be checked, whoever owns its object.
template <class T> class Tracked {
public:
  Tracked() { live().insert(this); }
  Tracked(const Tracked &) : Tracked() {}
  ~Tracked() { live().erase(this); }
  static bool isLive(const T *Handle) { return live().contains(Handle); }

private:
  static llvm::DenseSet<const Tracked *> &live() {
    static auto *All = new llvm::DenseSet<const Tracked *>;
    return *All;
  }
};

/// The program's own, to be destroyed with the last reference to it.
struct UserObject {
  HostParameters Destroy;
  uint64_t References = 0;
};
void releaseUserObject(UserObject *Object, uint64_t Count);

struct Node : Tracked<Node> {
  Node(Graph *Owner, Work Task, llvm::ArrayRef<Node *> After)
      : Owner(Owner), Task(std::move(Task)), After(After) {}

  Graph *Owner;
  Work Task;
  std::vector<Node *> After;
  /// The node that it was cloned from.
  const Node *Original = nullptr;
  bool Enabled = true;
  /// A kernel's, by their identifiers.
  std::map<int, std::array<int, 16>> Attributes;
};

struct Graph : Tracked<Graph> {
  ~Graph();
  Node *add(Work Task, llvm::ArrayRef<Node *> After);
  std::unique_ptr<Graph> clone() const;
  Node *findClone(const Node *Original) const;
  /// The nodes with each after its dependencies, unless there is a cycle.
  std::optional<std::vector<const Node *>> order() const;
  void run() const;

  std::vector<std::unique_ptr<Node>> Nodes;
  /// How many references it holds to each.
  std::map<UserObject *, uint64_t> Held;
  /// An executable graph's flags, and whether a graph has had one made from it.
  uint64_t Flags = 0;
  bool IsInstantiated = false;
};

} // namespace wavelift::sim::hip

#endif
