// Where the values of host code come from and go to, across files.
//
//   int size = 128;                    // a store to `size`
//   void run(int t) { k<<<1, t>>>(); } // a read of `t`, by a launch
//   run(size);                         // a read of `size`, stored to `t`
//
// One walk over all functions indexes the stores and the reads of each
// location. It is blind to the order of statements and to calling contexts: a
// location has all the values that are ever stored in it.

#ifndef WAVELIFT_LIB_ANALYSIS_HOST_HOSTFLOW_H
#define WAVELIFT_LIB_ANALYSIS_HOST_HOSTFLOW_H

#include "wavelift/Analysis/Program.h"

namespace wavelift {

/// A variable, a function's result, or all the fields of one name. A `dim3` is
/// one location, and each field of a kernel node's parameters is its own.
struct Location {
  Range Declared;
  std::string_view Key;
  std::string_view Field;

  explicit operator bool() const {
    return Declared || !Key.empty() || !Field.empty();
  }
  auto operator<=>(const Location &) const = default;
};

struct Store {
  /// The Declare, Assign, Call or other node that stores.
  const Node *Site = nullptr;
  /// Null if it cannot be told, as after `x++` or `f(&x)`.
  const Node *Value = nullptr;
  const Function *In = nullptr;
  /// Which of a `dim3`'s fields it sets, if just one.
  std::optional<unsigned> Axis;
};

/// A launch with chevrons, through cudaLaunchKernel, or as a graph's node.
struct HostLaunch {
  const Node *Site = nullptr;
  /// The Launch or FunctionRef node that names the kernel.
  const Node *Reference = nullptr;
  const Function *In = nullptr;
  /// Null if it has no definition in view.
  const Function *Kernel = nullptr;
  /// For a graph's node these are null, and Parameters holds them.
  const Node *Grid = nullptr;
  const Node *Block = nullptr;
  Location Parameters;
};

class HostFlow {
public:
  explicit HostFlow(const Program &Code);

  static Location locationOf(const Variable &V);
  static Location resultOf(const Function &F) { return {F.Where, "()", ""}; }
  /// The location that an expression designates, if any.
  Location locationOf(const Node &Expression) const;
  /// The location that the expression's parent stores it in, if any.
  Location destinationOf(const Node &Value, const Function *In) const;
  /// The parameter that a call's or a launch's argument becomes, if in view.
  const Variable *parameterOf(const Node &Argument) const;

  llvm::ArrayRef<Store> storesTo(Location Where) const;
  /// Device code's reads of fields and globals are included.
  llvm::ArrayRef<FunctionUse> readsOf(Location Where) const;
  llvm::ArrayRef<HostLaunch> launches() const { return Launches; }
  /// The calls of a toolkit function in host code.
  llvm::ArrayRef<FunctionUse> callsOf(llvm::StringRef Name) const;
  /// The function that has the location as a parameter, if any.
  const Function *ownerOf(Location Parameter) const;

private:
  void index(const Node &N, const Function *In);
  void indexStore(const Node &Target, const Node &Site, const Node *Value,
                  const Function *In);
  void indexLaunch(const Node &N, const Function *In);

  const Program &Code;
  /// The names of fields by their record and offset, which is all that the
  /// element of an initialiser list tells.
  std::map<std::pair<llvm::StringRef, int64_t>, llvm::StringRef> FieldNames;
  llvm::DenseMap<const Node *, const Variable *> Initialised;
  std::map<Location, std::vector<Store>> Stores;
  std::map<Location, std::vector<FunctionUse>> Reads;
  std::map<Location, const Function *> Owners;
  llvm::StringMap<std::vector<FunctionUse>> Calls;
  std::vector<HostLaunch> Launches;
};

inline HostFlow findHostFlow(const Program &Code) { return HostFlow(Code); }

const Node &withoutCasts(const Node &N);
/// The outermost of the casts around the node, or the node itself.
const Node &withCasts(const Node &N);
bool isDim3(const Node &N);
/// Which field of a `dim3` the node is, if it is one.
std::optional<unsigned> axisOf(const Node &N);
/// The position of a node among its parent's children.
size_t positionOf(const Node &N);

/// Whether a token may be compiled although no syntax tree shows it: its unit
/// was not parsed, its branch was skipped, or its function has errors.
bool isOutOfView(const Program &Code, TokenRef At);
/// Whether only units with no GPU code in them have the file.
bool isPlainFile(const Program &Code, FileId Id);

} // namespace wavelift

#endif
