// What the evaluators of Makefiles and of CMake files have in common.

#ifndef WAVELIFT_LIB_BUILDFILES_EVALUATION_H
#define WAVELIFT_LIB_BUILDFILES_EVALUATION_H

#include "wavelift/BuildFiles/DeclaredFlags.h"

namespace wavelift {

/// Stands for text that only a run of the build could give.
inline constexpr char Unknown = '\1';
/// These bound the work on a build file that includes or expands itself.
inline constexpr unsigned MostDepth = 32, MostSteps = 200'000,
                          MostBytes = 1 << 20;

std::string pathFrom(llvm::StringRef Folder, llvm::StringRef Path);
/// What a compiler's \p Arguments, given in the folder, mean to the parser.
Words parserFlagsOf(Words Arguments, llvm::StringRef Folder);

/// The conditionals that are open.
class Conditionals {
public:
  bool isActive() const { return Open.empty() || Open.back().IsActive; }
  void open(bool Holds) {
    Open.push_back({false, !isActive()});
    next(Holds);
  }
  /// Goes on to an `else`, with or without a condition.
  void next(bool Holds) {
    if (!Open.empty())
      Open.back() = {Holds && !Open.back().IsDecided,
                     Holds || Open.back().IsDecided};
  }
  void close() { Open.resize(Open.size() - !Open.empty()); }

private:
  struct Level {
    bool IsActive = false;
    bool IsDecided = false;
  };
  std::vector<Level> Open;
};

} // namespace wavelift

#endif
