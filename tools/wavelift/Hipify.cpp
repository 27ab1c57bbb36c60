// wavelift hipify: stands in for hipify-perl and hipify-clang in scripts. Each
// file is ported by itself, and all are analysed before any is written.

#include "Support/HipifyLine.h"
#include "Support/Reporting.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace wavelift {
namespace {

struct PortedFile {
  std::string Source;
  /// Empty for stdout.
  std::string Target;
  std::string Original;
  std::string Ported;
  std::shared_ptr<const SourceSet> Inputs;
};

/// In HIPIFY's words, which scripts search for.
struct Statistics {
  size_t Lines = 0;
  size_t Warnings = 0;
  std::map<std::string, size_t> ByName;

  void add(const Port &Result, StringRef Original);
  void print(StringRef Name) const;
};

void Statistics::add(const Port &Result, StringRef Original) {
  Lines += Original.count('\n');
  for (const Finding &Each : Result.Findings) {
    Warnings += Each.Severity >= Level::Warning;
    if (!Each.hasSafeFix())
      continue;
    std::string Name = Each.Rule;
    auto IsWord = [](StringRef Text) {
      return !Text.empty() && none_of(Text, isSpace);
    };
    if (ArrayRef<Edit> Edits = Each.Remedy->Edits; Edits.size() == 1)
      if (StringRef Old = Result.Sources->text(Edits[0].Where);
          IsWord(Old) && IsWord(Edits[0].Text))
        Name = Old.str() + " => " + Edits[0].Text;
    ++ByName[Name];
  }
}

void Statistics::print(StringRef Name) const {
  errs() << "\n[HIPIFY] info: file '" << Name << "' statistics:\n"
         << "  CONVERTED refs count: "
         << sum_of(make_second_range(ByName), size_t(0))
         << "\n  TOTAL lines of code: " << Lines << "\n  WARNINGS: " << Warnings
         << "\n[HIPIFY] info: CONVERTED refs by names:\n";
  for (const auto &[Change, Count] : ByName)
    errs() << "  " << Change << ": " << Count << '\n';
}

class HipifyRun {
public:
  HipifyRun(const HipifyLine &Line, ProjectOptions Options)
      : Line(Line), Options(std::move(Options)) {}
  int run(ArrayRef<std::string> Paths);

private:
  std::string targetOf(const std::string &Path) const;
  void report(const Port &Result, const PortedFile &File);
  Error port(const std::string &Path);
  Error write(const PortedFile &File);

  const HipifyLine &Line;
  ProjectOptions Options;
  std::vector<PortedFile> Files;
  Statistics Total;
  int Status = ExitSuccess;
};

std::string HipifyRun::targetOf(const std::string &Path) const {
  if (Line.InPlace)
    return Path;
  if (!Line.OutputFolder && Line.Output)
    return Line.Output.value() == "-" ? "" : Line.Output.value();
  if (!Line.OutputFolder)
    return Line.isClang() ? Path + ".hip" : "";
  return Line.OutputFolder.value() + "/" +
         (Line.Output ? Line.Output.value()
                      : sys::path::filename(Path).str() + ".hip");
}

void HipifyRun::report(const Port &Result, const PortedFile &File) {
  Report Run = makeReport(Result, !Line.writesNothing());
  // HIPIFY's warnings are about unsupported names, which the compiler repeats.
  if (Line.QuietWarnings)
    erase_if(Run.Findings, [](const Finding *Each) {
      return Each->Severity != Level::Error || Each->Rule == "unsupported";
    });
  printToStderr(Run, printText);
  if (!Line.PrintStats && !Line.Examine)
    return;
  Statistics Own;
  Own.add(Result, File.Original);
  Own.print(File.Source);
  Total.add(Result, File.Original);
}

Error HipifyRun::port(const std::string &Path) {
  if (sys::fs::is_directory(Path))
    return createStringError("'" + Path +
                             "' is a folder; `wavelift port` takes those");
  PortedFile File{Path, targetOf(Path), readIfPresent(Path).value_or("")};
  for (const PortedFile &Other : Files) {
    if (sys::fs::equivalent(Other.Source, Path) && !File.Target.empty())
      return Error::success();
    if (!File.Target.empty() && Other.Target == File.Target)
      return createStringError("the ports of '" + Other.Source + "' and '" +
                               Path + "' would both be '" + File.Target + "'");
  }
  Options.Paths = {Path};
  Expected<Port> Result = portProject(Options);
  if (!Result)
    return Result.takeError();
  if (Error Problem = portedSource(*Result, Path).moveInto(File.Ported))
    return Problem;
  File.Inputs = Result->Sources;
  report(*Result, File);
  Files.push_back(std::move(File));
  return Error::success();
}

Error HipifyRun::write(const PortedFile &File) {
  if (File.Target.empty()) {
    outs() << File.Ported;
    return Error::success();
  }
  // Unlike hipify-perl, a second run ports the file and not its backup, which
  // would discard the hand edits.
  if (sys::fs::equivalent(File.Source, File.Target))
    return replaceSource(File.Source, File.Original, File.Ported,
                         Line.NoBackup || Line.isClang() ? "" : ".prehip");
  for (const PortedFile &Each : Files)
    if (Error Problem = checkIsNoInput(File.Target, *Each.Inputs))
      return Problem;
  Expected<OutputPlan> Plan =
      writeLooseFile({File.Target, File.Ported, File.Source});
  if (!Plan)
    return Plan.takeError();
  tellOfOutcome(*Plan, folderPrefix(File.Target), /*IsQuiet=*/true);
  if (!Plan->Conflicts.empty())
    Status = std::max<int>(Status, ExitFindings);
  return Error::success();
}

int HipifyRun::run(ArrayRef<std::string> Paths) {
  auto GoOnAfter = [&](Error Problem) {
    if (!Problem)
      return;
    fail(std::move(Problem));
    Status = Line.troubleStatus();
  };
  for (const std::string &Path : Paths) {
    if (Line.excludes(Path))
      errs() << "Skipping the excluded file: " << Path << '\n';
    else
      GoOnAfter(port(Path));
  }
  if ((Line.PrintStats || Line.Examine) && Paths.size() > 1)
    Total.print("GLOBAL");
  if (!Line.writesNothing())
    for (const PortedFile &File : Files)
      GoOnAfter(write(File));
  return Status;
}

int runHipify(ArrayRef<const char *> Arguments) {
  HipifyLine Line;
  if (std::optional<int> Done = Line.parseWithCompilerFlags(Arguments))
    return *Done;
  if (Line.Version) {
    printVersion();
    return ExitSuccess;
  }
  auto GiveUp = [&](Error Problem) {
    fail(std::move(Problem));
    return Line.troubleStatus();
  };
  std::vector<std::string> Paths = Line.operands();
  if (Paths.empty() && Line.Build)
    if (Error Problem = compiledFiles(Line.Build.value()).moveInto(Paths))
      return GiveUp(std::move(Problem));
  if (StringRef Problem = Line.findMisuse(Paths.size()); !Problem.empty())
    return GiveUp(createStringError(Problem));
  Expected<ProjectOptions> Options = Line.projectOptions();
  if (!Options)
    return GiveUp(Options.takeError());
  return HipifyRun(Line, std::move(*Options)).run(Paths);
}

const Command Hipify("hipify", "Stand in for hipify-perl or hipify-clang",
                     runHipify, describe<HipifyLine>);

} // namespace
} // namespace wavelift
