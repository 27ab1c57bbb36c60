#include "ManualPage.h"
#include "CommandLine.h"
#include "wavelift/Rules/Rules.h"

using namespace llvm;

namespace wavelift {

/// Lines that roff prints as they are.
static std::string roff(const Twine &Lines) {
  std::string Text;
  for (char C : Lines.str()) {
    if ((Text.empty() || Text.ends_with('\n')) && (C == '.' || C == '\''))
      Text += "\\&";
    if (C == '-' || C == '\\')
      Text += C == '-' ? "\\-" : "\\e";
    else
      Text += C;
  }
  return Text + '\n';
}

static void printCommand(const Command &Which, raw_ostream &OS) {
  OS << ".SS " << roff(Which.Name);
  if (!Which.Describe) {
    OS << roff(Which.Summary + ". `wavelift " + Which.Name +
               " --help` gives its options.");
    return;
  }
  std::unique_ptr<CommandLine> Line = Which.Describe();
  OS << ".B wavelift " << roff(Which.Name) << roff(Line->Text.Usage) << ".PP\n"
     << roff(Line->Text.Details);
  for (const Flag &Each : Line->shownFlags())
    OS << ".TP\n.B " << roff(Each.synopsis()) << roff(Each.Spec.Help + ".");
  OS << ".PP\n.EX\n";
  for (const auto &[Purpose, Example] : Line->Text.Examples)
    OS << roff("# " + Purpose) << roff(Example);
  OS << ".EE\n";
}

void printManualPage(raw_ostream &OS) {
  OS << R"(.TH WAVELIFT 1 "" "wavelift )" << version() << R"(" "User Commands"
.SH NAME
wavelift \- port CUDA projects to HIP, with the same results on 64\- and 32\-lane wavefronts
.SH SYNOPSIS
.B wavelift
.I COMMAND
.RI [ ARGUMENTS ]
.SH COMMANDS
)";
  for (const Command *Each : allCommands())
    printCommand(*Each, OS);
  OS << ".SH RULES\n";
  for (const Rule &Each : allRules())
    OS << ".TP\n.B " << roff(Each.Name) << roff(Each.summary());
  OS << R"(.SH FILES
.TP
.I .wavelift
The options of port and check, as YAML. The nearest one in or above the paths is read.
.TP
.I $XDG_CACHE_HOME/wavelift
The cache, which may be deleted at any time.
.SH EXIT STATUS
0 on success, 1 after findings that fail the run, and 2 after a usage or I/O error.
)";
}

} // namespace wavelift
