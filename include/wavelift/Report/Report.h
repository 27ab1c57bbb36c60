// What a run tells the user, in each of the formats of docs/reports.md.

#ifndef WAVELIFT_REPORT_REPORT_H
#define WAVELIFT_REPORT_REPORT_H

#include "wavelift/Core/Port.h"
#include "llvm/Support/raw_ostream.h"
#include <functional>

namespace wavelift {

struct RuleManual {
  std::string Name;
  std::string Summary;
  std::string Page; ///< Markdown.
};

/// A row in the summary of `wavelift test`.
struct StepResult {
  std::string Name;
  bool HasPassed = false;
  std::string Detail;
};

struct Report {
  /// Reports all of the port's findings.
  explicit Report(const Port &Result);

  const Port &Result;
  /// Those of the port's findings to report, mechanical changes included.
  std::vector<const Finding *> Findings;
  /// How many others a baseline hides.
  size_t Baselined = 0;
  /// Whether the run applies fixes, as `port` does and `check` does not.
  bool AppliesFixes = false;
  bool IsDualStyle = false;
  /// Paths below this folder are shown relative to it.
  std::string Folder;
  std::string Version;
  std::vector<RuleManual> Rules;
  /// If there are any, they are the summary.
  std::vector<StepResult> Steps;
  /// A finding's fix with the includes and files that it needs, if the port
  /// describes each fix. Otherwise just the fix's own edits and files.
  std::function<Changes(const Finding &)> ChangesOf;

  const SourceFile &file(Range Where) const {
    return (*Result.Sources)[Where.File];
  }
  llvm::StringRef shorten(llvm::StringRef Path) const;
  llvm::StringRef pathOf(Range Where) const {
    return shorten(file(Where).path());
  }
  /// Whether the finding's fix is among the port's changes.
  bool isFixable(const Finding &Each) const;
  bool isFixed(const Finding &Each) const {
    return AppliesFixes && isFixable(Each);
  }
  /// One line on what became of the finding's fix, or on how to get it.
  std::string describeFix(const Finding &Each) const;
  /// The findings that are more than mechanical changes.
  std::vector<const Finding *> shown() const;
};

/// Findings in Clang's form. In colour, if the stream has colours enabled.
void printText(const Report &Run, llvm::raw_ostream &OS);
/// The counts by rule.
void printSummary(const Report &Run, llvm::raw_ostream &OS);

void printJson(const Report &Run, llvm::raw_ostream &OS);
void printSarif(const Report &Run, llvm::raw_ostream &OS);
/// Workflow commands, which GitHub Actions shows as annotations.
void printGitHub(const Report &Run, llvm::raw_ostream &OS);
/// One page that needs no other file.
void printHtml(const Report &Run, llvm::raw_ostream &OS);
/// The port's edits, for clang-apply-replacements. Returns the files that it
/// leaves out, because that tool would damage them: UTF-16 and build files.
std::vector<FileId> printReplacements(const Report &Run, llvm::raw_ostream &OS);

/// "1 file", "2 files".
std::string plural(size_t Count, llvm::StringRef Noun);

} // namespace wavelift

#endif
