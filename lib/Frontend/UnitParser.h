// Decides how Clang is run on a unit, and runs it until the result is usable.

#ifndef WAVELIFT_LIB_FRONTEND_UNITPARSER_H
#define WAVELIFT_LIB_FRONTEND_UNITPARSER_H

#include "Clang/Run.h"

namespace wavelift {

/// The units of one language start from the same precompiled prelude. It
/// depends only on the unit's own text, so that no result depends on the cache.
struct Language {
  enum { C, Cxx17, Cxx20 } Standard = Cxx17;
  LibraryPart Library = LibraryPart::FromC;

  auto operator<=>(const Language &) const = default;
};

/// A job's files, the main one first, in an order that does not depend on how
/// they are numbered.
std::vector<FileId> filesOf(const ParseJob &Job, const SourceSet &Sources);

class UnitParser {
public:
  explicit UnitParser(const ParseInput &Input)
      : Input(Input), System(systemArguments()) {}

  /// Scans the job's files, which must be done before it is parsed.
  Language prepare(const ParseJob &Job);
  /// The arguments that precompile a language's prelude.
  std::vector<std::string> preludeArguments(Language Of) const;
  /// Must run in an isolated task. \p Prelude may be empty. Of the \p Repeated
  /// files, the unit gets only what it uses.
  ClangResult parse(const ParseJob &Job, Language Of, llvm::StringRef Prelude,
                    std::vector<FileId> Repeated, FileView &Files) const;

private:
  struct Attempt;

  std::vector<std::string> commonArguments(Language Of) const;
  ClangResult run(const ParseJob &Job, Attempt &Plan, FileView &Files) const;
  bool revise(Attempt &Plan, FileId Main, const ClangResult &Result) const;
  void findIdleCode(const ParseJob &Job, std::vector<FileId> &Repeated,
                    Attempt &Plan) const;
  const Outline &outlineOf(FileId File) const;

  ClangResult settle(const ParseJob &Job, Attempt &Plan, FileView &Files) const;

  const ParseInput &Input;
  std::vector<std::string> System;
  ToolkitNames Names;
  std::map<FileId, FileScan> Scans;
  mutable std::map<FileId, Outline> Outlines;
};

} // namespace wavelift

#endif
