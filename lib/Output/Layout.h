// Turns what each path is to hold into writes in an order that works.

#ifndef WAVELIFT_LIB_OUTPUT_LAYOUT_H
#define WAVELIFT_LIB_OUTPUT_LAYOUT_H

#include "wavelift/Output/Plan.h"
#include "llvm/ADT/StringMap.h"
#include <map>
#include <set>

namespace wavelift {

struct OnDisk {
  /// As hashOnDisk gives it.
  std::string Hash;
  Access Rights;

  explicit operator bool() const { return !Hash.empty(); }
  bool isFolder() const;
};

/// Nothing is replaced or removed unless it has been released.
class Layout {
public:
  explicit Layout(std::string Folder) : Folder(std::move(Folder)) {}

  std::string absolute(llvm::StringRef Path) const;
  /// What is there before any write. No link is followed on the way. What
  /// cannot be read makes finish() fail.
  const OnDisk &look(llvm::StringRef Path);

  /// Lets what is there be replaced, and removes it otherwise. A folder goes
  /// only if nothing is left in it.
  void release(llvm::StringRef Path,
               PlannedWrite::Role Of = PlannedWrite::Recorded);
  /// Also adds the folders above it. If it is there already, only its mode may
  /// change.
  void put(PlannedWrite Write);
  /// Has the file written even if it does not change.
  void force(llvm::StringRef Path) { Forced.emplace(Path); }
  /// Puts what is now at \p From at \p To, which may be the same.
  void carry(llvm::StringRef From, llvm::StringRef To, Access Rights,
             PlannedWrite::Role Of = PlannedWrite::Recorded);

  llvm::Expected<std::vector<PlannedWrite>> finish();

private:
  void refuse(llvm::StringRef Path, const llvm::Twine &Why);
  void addParents(const PlannedWrite &Write);
  bool holdsOnlyReleased(llvm::StringRef Path, bool TakesAnyFolder);
  void remove(const std::string &Path, std::vector<PlannedWrite> &Writes);
  void place(PlannedWrite Write, std::vector<PlannedWrite> &Writes);

  std::string Folder;
  llvm::StringMap<OnDisk> Seen;
  std::map<std::string, PlannedWrite::Role, std::less<>> Released;
  std::map<std::string, PlannedWrite, std::less<>> Wanted;
  std::set<std::string> Forced, Removed;
  /// The first reason why there can be no plan.
  std::string Problem;
};

} // namespace wavelift

#endif
