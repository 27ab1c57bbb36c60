// wavelift stage: ports one source and its headers into a build tree. The CMake
// package runs it for each source of a target.

#include "CcDriver.h"
#include "Command.h"
#include "Files.h"
#include "wavelift/Analysis/Program.h"
#include "wavelift/Core/Edits.h"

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

static Error writeStage(const Project &Analysed, const NvccCommand &Line) {
  const Changes &Made = Analysed.port().Applied;
  SmallString<128> Main(Line.Inputs[0].Text);
  sys::path::make_absolute(currentFolder(), Main);
  sys::path::remove_dots(Main, /*remove_dot_dot=*/true);
  std::string Rule = escapeForMake(Line.Output + Main.c_str()) + ":";
  for (const GeneratedFile &File : Made.Files)
    if (Error Failure =
            writeWithFolders(Line.Output + "/" + File.Path, File.Text))
      return Failure;
  for (const SourceFile &File : *Analysed.port().Sources) {
    std::set<std::string> Names = Analysed.namesOf(File.id());
    if (sys::fs::equivalent(File.path(), Main))
      Names.emplace(Main);
    for (const std::string &Name : Names)
      if (Error Failure = writeWithFolders(Line.Output + Name,
                                           applyEdits(File, Made.Edits)))
        return Failure;
    Rule += " \\\n  " + escapeForMake(File.path());
  }
  return Line.DependencyFile.empty()
             ? Error::success()
             : writeWithFolders(Line.DependencyFile, Rule + "\n");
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
  if (reportForCompiler(Analysed->port(), /*ShowsWarnings=*/true))
    return ExitFindings;
  if (Error Failure = writeStage(*Analysed, *Line))
    return fail(std::move(Failure));
  return ExitSuccess;
}

static const Command
    Stage("stage", "Port one source into a build tree, for the CMake package",
          runStage);

} // namespace wavelift
