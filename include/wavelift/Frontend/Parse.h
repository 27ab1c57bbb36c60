// Parses translation units with Clang, against built-in CUDA declarations.

#ifndef WAVELIFT_FRONTEND_PARSE_H
#define WAVELIFT_FRONTEND_PARSE_H

#include "wavelift/Core/Embedded.h"
#include "wavelift/Frontend/Syntax.h"
#include "llvm/ADT/StringSet.h"
#include <atomic>
#include <functional>
#include <map>

namespace wavelift {

struct ParseJob {
  /// A source, or a header that no source includes.
  FileId Main = NoFile;
  /// Whether the code is written against HIP and the support headers.
  bool IsHip = false;
  /// Whether nvcc would compile it, and not the host compiler.
  bool HasDeviceCode = true;
  /// -I, -isystem, -iquote, -D, -U, -include and -std= flags, each as one
  /// string with its value. Paths are absolute.
  std::vector<std::string> Flags;
  /// Every file of the SourceSet that it may include, and itself.
  std::vector<FileId> Reaches;
};

/// A unit that passes a limit gets a Failure that names it.
struct ParseLimits {
  unsigned CpuSeconds = 60;
  unsigned MemoryMegabytes = 1000;
  unsigned MacroExpansions = 2'000'000;
  /// Of the syntax tree, so that the analyses may recurse.
  unsigned Depth = 2000;
};

struct ParseInput {
  const SourceSet *Sources = nullptr;
  /// What Clang reads in place of a file's text, of the same length.
  std::map<FileId, std::string> StandIns;
  /// The mends that a file's own tokens call for, and that change its length.
  std::map<FileId, std::vector<Fact>> Mends;
  /// The project header that each #include means, by the including file and
  /// the name as written. It takes precedence over the search path.
  std::map<std::pair<FileId, std::string>, FileId> Includes;
  /// A toolkit whose headers fill in what the built-in declarations lack.
  std::string CudaPath;
  /// What <wavelift/NAME> means in ported code, by NAME.
  llvm::ArrayRef<EmbeddedFile> SupportHeaders;
  /// Where results and precompiled headers are kept; empty for nowhere.
  std::string CacheFolder;
  /// What precompileCommonPreludes made, if anything. It is only read.
  std::string PreludeFolder;
  unsigned Jobs = 1;
  ParseLimits Limits;
  /// Called after each unit, on the thread that called parseUnits.
  std::function<void(FileId)> OnParsed;
  const std::atomic<bool> *Cancelled = nullptr;
  /// If set, gets a record of the paths outside Sources that the results depend
  /// on, for isUnchanged.
  std::string *Consulted = nullptr;
};

/// Returns one result for each job, in order. They are parsed in other
/// processes, so a crash or a hang of Clang becomes that unit's Failure.
std::vector<UnitSyntax> parseUnits(llvm::ArrayRef<ParseJob> Jobs,
                                   const ParseInput &Input);

/// Whether all that these records of ParseInput::Consulted list is still as it
/// was.
bool isUnchanged(llvm::ArrayRef<std::string> Consulted);
/// The paths in such a record.
std::vector<llvm::StringRef> pathsIn(llvm::StringRef Consulted);

/// Precompiles the headers that most units start from into an empty folder.
/// They serve wherever Clang and the text of the system's headers are the same.
bool precompileCommonPreludes(llvm::StringRef Folder);

} // namespace wavelift

#endif
