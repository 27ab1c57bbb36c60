// wavelift completion: prints a shell's completions, or the manual page, from
// the commands' own options.

#include "Support/CommandLine.h"
#include "Support/ManualPage.h"
#include "wavelift/Core/Suggest.h"
#include "wavelift/Output/Products.h"
#include "wavelift/System/Files.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace wavelift {
namespace {

bool takesPath(const OptionSpec &Spec) {
  return Spec.Value.starts_with("FILE") || Spec.Value.starts_with("DIR") ||
         Spec.Value == "GLOB";
}

std::vector<std::string> spellingsOf(const OptionSpec &Spec) {
  std::vector<std::string> Names = {"--" + Spec.Name.str()};
  if (!Spec.Letter.empty())
    Names.push_back("-" + Spec.Letter.str());
  return Names;
}

/// Between single quotes, for all three shells.
std::string inQuotes(StringRef Text) {
  std::string Inside;
  for (char C : Text)
    Inside += C == '\'' ? "'\\''" : std::string(1, C);
  return "'" + Inside + "'";
}

void printBashCommand(const CommandLine &Line, raw_ostream &OS) {
  std::vector<std::string> Names = {"--help"};
  OS << "  " << Line.getName() << ")\n    case $previous in\n";
  for (const Flag &Each : Line.shownFlags()) {
    append_range(Names, spellingsOf(Each.Spec));
    if (!Each.Spec.Value.empty())
      OS << "    " << join(spellingsOf(Each.Spec), " | ")
         << ") words=" << inQuotes(join(Each.Spec.Choices, " ")) << " ;;\n";
  }
  OS << "    *) if [[ $current == -* ]]; then words="
     << inQuotes(join(Names, " "))
     << "; else words=" << inQuotes(join(Line.OperandChoices, " "))
     << "; fi ;;\n    esac ;;\n";
}

void printBash(raw_ostream &OS) {
  OS << R"(# shellcheck shell=bash
_wavelift() {
  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} words=''
  # Bash splits --name=value into three words.
  [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
  [[ $current == = ]] && current=''
  case ${COMP_WORDS[1]} in
)";
  std::vector<StringRef> Names = {"--help", "--version"};
  for (const Command *Each : allCommands()) {
    Names.push_back(Each->Name);
    if (Each->Describe)
      printBashCommand(*Each->Describe(), OS);
  }
  OS << "  esac\n  ((COMP_CWORD == 1)) && words=" << inQuotes(join(Names, " "))
     << R"(
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}
complete -o default -F _wavelift wavelift
)";
}

void printZshCommand(const CommandLine &Line, raw_ostream &OS) {
  OS << "  " << Line.getName() << ") _arguments \\\n";
  for (const Flag &Each : Line.shownFlags()) {
    const OptionSpec &Spec = Each.Spec;
    std::string Action = takesPath(Spec) ? "_files" : " ";
    if (!Spec.Choices.empty())
      Action = "(" + join(Spec.Choices, " ") + ")";
    for (const std::string &Name : spellingsOf(Spec)) {
      bool HasValue = !Spec.Value.empty();
      OS << "    "
         << inQuotes("*" + Name + (HasValue && Name.size() > 2 ? "=[" : "[") +
                     Spec.Help.str() + (HasValue ? "]:value:" + Action : "]"))
         << " \\\n";
    }
  }
  OS << "    "
     << inQuotes(Line.OperandChoices.empty()
                     ? "*:path:_files"
                     : ":name:(" + join(Line.OperandChoices, " ") + ")")
     << " ;;\n";
}

void printZsh(raw_ostream &OS) {
  OS << "#compdef wavelift\nif ((CURRENT == 2)); then\n  local -a "
        "subcommands=(\n";
  for (const Command *Each : allCommands())
    OS << "    " << inQuotes((Each->Name + ":" + Each->Summary).str()) << '\n';
  OS << "  )\n  _describe command subcommands\n  return\nfi\n"
        "shift words\n((CURRENT--))\ncase $words[1] in\n";
  for (const Command *Each : allCommands())
    if (Each->Describe)
      printZshCommand(*Each->Describe(), OS);
  OS << "  *) _files ;;\nesac\n";
}

void printFishCommand(const CommandLine &Line, raw_ostream &OS) {
  std::string Head = "complete -c wavelift -n '__fish_seen_subcommand_from " +
                     Line.getName().str() + "'";
  for (const Flag &Each : Line.shownFlags()) {
    const OptionSpec &Spec = Each.Spec;
    OS << Head << " -l " << Spec.Name;
    if (!Spec.Letter.empty())
      OS << " -s " << Spec.Letter;
    if (!Spec.Value.empty())
      OS << (takesPath(Spec) ? " -r" : " -x");
    if (!Spec.Choices.empty())
      OS << " -a " << inQuotes(join(Spec.Choices, " "));
    OS << " -d " << inQuotes(Spec.Help) << '\n';
  }
  if (!Line.OperandChoices.empty())
    OS << Head << " -f -a " << inQuotes(join(Line.OperandChoices, " ")) << '\n';
}

void printFish(raw_ostream &OS) {
  for (const Command *Each : allCommands()) {
    OS << "complete -c wavelift -n __fish_use_subcommand -f -a " << Each->Name
       << " -d " << inQuotes(Each->Summary) << '\n';
    if (Each->Describe)
      printFishCommand(*Each->Describe(), OS);
  }
}

constexpr std::pair<StringRef, void (*)(raw_ostream &)> Printers[] = {
    {"bash", printBash},
    {"fish", printFish},
    {"zsh", printZsh},
    {"man", printManualPage}};

struct CompletionLine : CommandLine {
  CompletionLine()
      : CommandLine(
            "completion",
            {"bash|fish|zsh|man [-o FILE]",
             "Prints the completions for a shell, or the manual page. `cmake "
             "--install` puts\n"
             "all of them in place.",
             {{"Complete in this Bash", "source <(wavelift completion bash)"},
              {"Complete in fish from now on",
               "wavelift completion fish -o "
               "~/.config/fish/completions/wavelift.fish"},
              {"Read the manual page",
               "wavelift completion man | man -l -"}}}) {
    append_range(OperandChoices, make_first_range(Printers));
  }

  const Flag &Output = add({"output", "FILE", "Write to FILE", "o"});
};

int runCompletion(ArrayRef<const char *> Arguments) {
  std::string Kind, Path;
  // The printers make each command's options anew, this one's included.
  {
    CompletionLine Line;
    if (std::optional<int> Done = Line.parse(Arguments))
      return *Done;
    if (Line.operands().size() != 1)
      return Line.misuse("name one of " + join(Line.OperandChoices, ", "));
    Kind = Line.operands().front();
    Path = Line.Output.value();
    if (!is_contained(Line.OperandChoices, Kind))
      return Line.misuse(describeUnknown("shell", Kind, Line.OperandChoices));
  }
  std::string Text;
  raw_string_ostream OS(Text);
  for (auto [Name, Print] : Printers)
    if (Name == Kind)
      Print(Path.empty() ? outs() : static_cast<raw_ostream &>(OS));
  Error Problem = checkReplaceable(Path, Product::Completion);
  if (!Problem && !Path.empty())
    Problem = writeFile(Path, Text);
  return Problem ? fail(std::move(Problem)) : ExitSuccess;
}

const Command Completion("completion",
                         "Print shell completions or the manual page",
                         runCompletion, describe<CompletionLine>);

} // namespace
} // namespace wavelift
