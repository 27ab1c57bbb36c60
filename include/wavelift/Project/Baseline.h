// Baselines: the findings that a project has accepted, so that CI can fail on
// new ones only. They are known by their line's text, and not by its number.

#ifndef WAVELIFT_PROJECT_BASELINE_H
#define WAVELIFT_PROJECT_BASELINE_H

#include "wavelift/Core/Port.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/Error.h"

namespace wavelift {

class Baseline {
public:
  /// Accepts all findings of the port. \p Path is where the file will be: the
  /// paths in it count from its folder.
  Baseline(const Port &Result, llvm::StringRef Path);
  /// Reads the text of the file at \p Path.
  static llvm::Expected<Baseline> parse(llvm::StringRef Text,
                                        llvm::StringRef Path);
  static llvm::Expected<Baseline> read(llvm::StringRef Path);

  std::string print() const;
  size_t size() const { return Entries.size(); }
  /// The findings that it accepts. An entry accepts one finding at most, so a
  /// copy of an accepted line is new.
  llvm::DenseSet<const Finding *> match(const Port &Result) const;

private:
  struct Entry {
    std::string File;
    std::string Rule;
    std::string Level;
    std::string Code;
    /// A hash of the neighbouring lines, which tells equal lines apart.
    std::string Context;

    auto operator<=>(const Entry &) const = default;
  };

  explicit Baseline(llvm::StringRef Path);
  Entry entryOf(const Port &Result, const Finding &Each) const;

  /// False for a file that does not say so. Its warnings include hazards with
  /// no fix, which are errors or remarks, and so accept any level.
  bool HasExactLevels = true;
  std::string Folder;
  std::vector<Entry> Entries;
};

} // namespace wavelift

#endif
