// The steps that `port` and `check` share: analysing with progress, printing
// the reports that were asked for, and choosing the exit code.

#ifndef WAVELIFT_TOOLS_SUPPORT_REPORTING_H
#define WAVELIFT_TOOLS_SUPPORT_REPORTING_H

#include "Files.h"
#include "ProjectLine.h"
#include "wavelift/Report/Report.h"

namespace wavelift {

class ReportedRun {
public:
  ReportedRun(const ProjectLine &Line, const Settings &Chosen,
              bool AppliesFixes)
      : Line(Line), Chosen(Chosen), AppliesFixes(AppliesFixes) {}

  llvm::Error analyse(ProjectOptions Options);
  const Port &port() const { return Result; }
  /// Makes remarks of the errors in these files.
  void excuse(const std::set<FileId> &Files);
  /// Adds what came of building and testing the port. The text report then
  /// leaves out the findings that need nothing of the user.
  void addTrial(std::vector<Finding> Findings, std::vector<StepResult> Steps);
  /// Prints the findings and the summary, and writes the reports' files.
  llvm::Error report();
  /// \p Default is the lowest level that fails, unless the user chose another.
  int exitCode(Level Default) const;

private:
  llvm::Error analyseAndTrace(const ProjectOptions &Options);
  void printFindings() const;
  llvm::Error exportFixes() const;

  const ProjectLine &Line;
  const Settings &Chosen;
  bool AppliesFixes;
  Port Result;
  std::optional<Report> Run;
  std::vector<Finding> FromTrial;
};

/// A report whose paths count from the current folder.
Report makeReport(const Port &Result, bool AppliesFixes);
/// Prints findings or a summary to stderr, in one piece.
void printToStderr(const Report &Run,
                   void (*Print)(const Report &, llvm::raw_ostream &));
/// Prints the errors, and perhaps the warnings, of a port that a build makes.
void reportForCompiler(const Port &Result, bool ShowsWarnings);

} // namespace wavelift

#endif
