// Runs Clang. The header itself needs none of Clang's.

#ifndef WAVELIFT_LIB_FRONTEND_CLANG_RUN_H
#define WAVELIFT_LIB_FRONTEND_CLANG_RUN_H

#include "../Builtins.h"
#include "../FileView.h"
#include "../Outline.h"
#include "../Prune.h"
#include <set>

namespace wavelift {

std::string clangVersion();

/// The -cc1 arguments for this machine's target and its system headers.
std::vector<std::string> systemArguments();

/// Precompiles the header that the -cc1 arguments name.
std::string precompile(llvm::ArrayRef<std::string> Arguments, FileView &Files);

struct ClangRequest {
  std::vector<std::string> Arguments;
  ParseLimits Limits;
  /// The headers in which only short bodies and those of device functions are
  /// parsed.
  llvm::DenseSet<FileId> HostOnly;
  /// Whether values were made up for macros which the build supplies.
  bool HasAssumptions = false;
  /// Whether to give every function a fact of the kind DevicePassSpaces.
  bool ListsSpaces = false;
  /// Whether the functions of a unit with no errors are of no interest.
  bool NeedsOnlyFacts = false;
  /// The functions that are not to be parsed.
  const Bodies &Idle;
  /// The types of the prelude that the project's code is not to see.
  const std::set<std::string> &HiddenTypes;
  /// Whether a result that has Clashes is wanted for nothing else.
  bool GivesUpAtClash = false;
};

struct ClangResult {
  UnitSyntax Unit;
  /// The names that were not found, each with the kind that its use suggests:
  /// Function, Record, Enumerator for a value, or Macro for one that is
  /// indexed.
  std::map<std::string, NameKind> Undeclared;
  /// The names that the project declares in conflict with a header outside it.
  std::set<std::string> Clashes;
  /// Those of them that are the toolkit's types.
  std::set<std::string> ClashingTypes;
  Readings Read;
  /// Whether one of the idle functions turned out to be used.
  bool UsesIdleCode = false;
};

/// Parses and lowers a unit. It must run in an isolated task.
ClangResult parseWithClang(const ClangRequest &Request, FileView &Files);

} // namespace wavelift

#endif
