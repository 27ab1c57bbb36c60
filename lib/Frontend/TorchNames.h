// The stand-ins for the part of PyTorch's API that builtin/torch_*.h do not
// declare. They are made for the names that a unit has.

#ifndef WAVELIFT_LIB_FRONTEND_TORCHNAMES_H
#define WAVELIFT_LIB_FRONTEND_TORCHNAMES_H

#include "llvm/ADT/StringRef.h"
#include <map>
#include <set>
#include <string>

namespace wavelift {

class TorchNames {
public:
  /// Notes a name, given the text around it.
  void add(llvm::StringRef Before, llvm::StringRef Name, llvm::StringRef Rest);
  void merge(const TorchNames &Other);
  /// Empty unless one of PyTorch's headers is included. Each of its objects has
  /// all the \p Members.
  std::string declare(const std::set<llvm::StringRef> &Members) const;

private:
  /// A later one prevails where a name is used in several ways.
  enum Kind { Namespace, Constant, Function, Type, Template };

  bool IsIncluded = false;
  std::map<llvm::StringRef, Kind> Qualified;
  std::set<llvm::StringRef> Dispatches;
};

} // namespace wavelift

#endif
