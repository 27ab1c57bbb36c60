// The options that `port` and `check` share.

#ifndef WAVELIFT_TOOLS_SUPPORT_PROJECTLINE_H
#define WAVELIFT_TOOLS_SUPPORT_PROJECTLINE_H

#include "CommandLine.h"
#include "wavelift/Project/Settings.h"

namespace wavelift {

class ProjectLine : public CommandLine {
public:
  /// \p Without is the key of a setting whose option means something else.
  ProjectLine(llvm::StringRef Name, Manual Text, bool IsPort,
              llvm::StringRef Without = "");

  /// The configuration file's settings, with the command line's on top.
  llvm::Expected<Settings> settings() const;
  bool gives(llvm::StringRef Key) const;

private:
  std::vector<std::pair<const Setting *, const Flag *>>
  addSettings(bool IsPort, llvm::StringRef Without);

  const std::vector<std::pair<const Setting *, const Flag *>> Shared;

public:
  const Flag &Page =
      add({"report", "FILE", "Also write the report as an HTML page"});
  const Flag &ExportFixes =
      add({"export-fixes", "FILE",
           "Also write the edits, for clang-apply-replacements"});
  const Flag &Trace = add(
      {"time-trace", "FILE", "Also write where the analysis spent its time"});
  const Flag &Config =
      add({"config", "FILE", "Read FILE, not the nearest .wavelift"});
  const Flag &NoConfig = add({"no-config", "", "Read no .wavelift file"});
  const Flag &Quiet =
      add({"quiet", "", "Print no remarks, progress or summary", "q"});
};

} // namespace wavelift

#endif
