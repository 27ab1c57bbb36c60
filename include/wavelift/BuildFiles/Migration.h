// What migrating one build file comes to. The parsers take any text at all.

#ifndef WAVELIFT_BUILDFILES_MIGRATION_H
#define WAVELIFT_BUILDFILES_MIGRATION_H

#include "wavelift/Core/Finding.h"
#include "wavelift/Core/Options.h"

namespace wavelift {

/// Half-open byte offsets.
struct TextSpan {
  uint32_t Begin = 0;
  uint32_t End = 0;

  auto operator<=>(const TextSpan &) const = default;
};

/// A piece of a build file's text.
struct Word {
  llvm::StringRef Text;
  TextSpan Where;
};

struct TextEdit {
  TextSpan Where;
  std::string Text;
};

/// A construct that is not migrated. The message says what to do about it.
struct BuildProblem {
  Level Severity = Level::Warning;
  TextSpan Where;
  std::string Message;
};

struct Migration {
  /// Without overlaps. Insertions at one offset are in their order.
  std::vector<TextEdit> Edits;
  std::vector<BuildProblem> Problems;
};

/// Who includes support headers in the NVIDIA build of a dual-style port.
enum class SupportUse { Nobody, DeviceSources, HostSources };

struct MigrationOptions {
  Style Spelling = Style::Hip;
  /// The way from the file's folder to the project's root: "" or "../../".
  std::string ToRoot;
  /// A generator makes the real file from it, in a place that we do not know.
  bool IsTemplate = false;
  SupportUse Support = SupportUse::Nobody;
};

/// What a build file has to do with GPUs.
struct BuildFacts {
  /// The first thing that is for CUDA, if there is one.
  std::optional<TextSpan> Cuda;
  /// The same for a HIP build of the project's own.
  std::optional<TextSpan> Hip;
  /// Whether it already loads wavelift's module.
  bool IsMigrated = false;
};

std::string applyMigration(llvm::StringRef Text, const Migration &Result);

/// The advice for a library of CUDA's that has no counterpart.
std::string missingLibraryMessage(llvm::StringRef Library);

} // namespace wavelift

#endif
