// wavelift stage: ports one source and its headers into a build tree. The CMake
// package runs it for each source of a target.

#include "Support/Reporting.h"
#include "wavelift/Analysis/Program.h"
#include "wavelift/Core/Edits.h"
#include "wavelift/Driver/Cc.h"
#include "wavelift/System/Paths.h"

using namespace llvm;

namespace wavelift {

static constexpr StringLiteral Help =
    R"(Ports one source, and the headers that it includes, into a build tree.

usage: wavelift stage SOURCE -o DIR [-MF FILE] [-x cu] [-I DIR] [-D MACRO]...

Each file goes to its absolute path below DIR, and the support headers go to
DIR/wavelift. -MF writes a rule for make that lists the files that were read.

examples:
  wavelift stage src/scan.cu -Iinclude -o build/scan -MF build/scan.d
)";

static std::string escapeForMake(StringRef Path) {
  std::string Text;
  for (char C : Path) {
    if (C == ' ' || C == '#')
      Text += '\\';
    Text.append(C == '$' ? 2 : 1, C);
  }
  return Text;
}

static Expected<OutputPlan> writeStage(const Project &Analysed,
                                       const NvccCommand &Line) {
  const Port &Result = Analysed.port();
  std::string Main = absolutePath(Line.Inputs[0].Text);
  std::string Rule = escapeForMake(Line.Output + Main) + ":";
  std::vector<LooseFile> Files;
  Files.reserve(Result.Applied.Files.size());
  for (const GeneratedFile &File : Result.Applied.Files)
    Files.push_back({File.Path, File.Text});
  for (const SourceFile &File : *Result.Sources) {
    std::set<std::string> Names = Analysed.namesOf(File.id());
    if (sys::fs::equivalent(File.path(), Main))
      Names.emplace(Main);
    for (const std::string &Name : Names)
      Files.push_back({Name.substr(1), applyEdits(File, Result.Applied.Edits),
                       File.path()});
    Rule += " \\\n  " + escapeForMake(File.path());
  }
  for (const LooseFile &Each : Files)
    if (Error Failure =
            checkIsNoInput(Line.Output + "/" + Each.Path, *Result.Sources))
      return Failure;
  if (Error Failure =
          checkReplaceable(Line.DependencyFile, Product::CompilerText))
    return Failure;
  Expected<OutputPlan> Plan =
      writeBuildStep(Line.Output, sys::path::filename(Main), Files);
  if (Plan && !Line.DependencyFile.empty())
    if (Error Failure = writeFile(Line.DependencyFile, Rule + "\n"))
      return Failure;
  return Plan;
}

static int runStage(ArrayRef<const char *> Arguments) {
  Expected<NvccCommand> Line = parseNvccCommand(
      Words(Arguments.begin() + 2, Arguments.end()), readOptionsFile);
  if (!Line)
    return fail(Line.takeError());
  if (Line->Stage == NvccStage::Help) {
    outs() << Help;
    return ExitSuccess;
  }
  if (Line->Inputs.size() != 1 || Line->Output.empty() ||
      sys::fs::equivalent(Line->Output, "/"))
    return fail(
        "name one source, and a folder with -o; see `wavelift stage --help`");
  Line->dropToolkitFolders();
  Expected<ProjectOptions> Options = optionsForSource(*Line, Line->Inputs[0]);
  if (!Options)
    return fail(Options.takeError());
  Expected<Project> Analysed = Project::analyse(*Options);
  if (!Analysed)
    return fail(Analysed.takeError());
  reportForCompiler(Analysed->port(), /*ShowsWarnings=*/true);
  if (hasErrors(Analysed->port()))
    return ExitFindings;
  Expected<OutputPlan> Plan = writeStage(*Analysed, *Line);
  if (!Plan)
    return fail(Plan.takeError());
  tellOfOutcome(*Plan, Line->Output + "/", /*IsQuiet=*/false);
  return Plan->Conflicts.empty() ? ExitSuccess : ExitFindings;
}

static const Command
    Stage("stage", "Port one source into a build tree, for the CMake package",
          runStage);

} // namespace wavelift
