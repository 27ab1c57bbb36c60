#include "CommandLine.h"
#include "wavelift/Core/Suggest.h"
#include "llvm/Support/Format.h"

using namespace llvm;

namespace wavelift {

Flag::Flag(OptionSpec Given, cl::SubCommand &Owner)
    : Spec(std::move(Given)),
      Values(Spec.Name, cl::sub(Owner),
             Spec.Value.empty() ? cl::ValueDisallowed : cl::ValueRequired) {
  // As with compilers, the value may follow the letter directly: -j4, -Iinc.
  if (!Spec.Letter.empty())
    Short.emplace(Spec.Letter, cl::aliasopt(Values),
                  is_contained({"I", "D", "j"}, Spec.Letter)
                      ? cl::Prefix
                      : cl::NormalFormatting);
}

std::string Flag::synopsis() const {
  std::string Text = Spec.Letter.empty() ? "" : "-" + Spec.Letter.str() + ", ";
  Text += "--" + Spec.Name.str();
  return Spec.Value.empty() ? Text : Text + " " + Spec.Value.str();
}

CommandLine::CommandLine(StringRef Name, Manual Text)
    : SubCommand(Name), Text(std::move(Text)),
      Operands(cl::Positional, cl::sub(*this)) {}

void CommandLine::printHelp(raw_ostream &OS) const {
  constexpr unsigned Column = 26;
  OS << "usage: wavelift " << getName() << ' ' << Text.Usage << "\n\n"
     << Text.Details << '\n';
  if (!Flags.empty())
    OS << "\noptions:\n";
  for (const Flag &Each : shownFlags()) {
    std::string Synopsis = "  " + Each.synopsis();
    OS << left_justify(Synopsis, Column);
    if (Synopsis.size() >= Column)
      OS << '\n' << indent(Column);
    OS << Each.Spec.Help << '\n';
  }
  OS << "\nexamples:\n";
  for (const auto &[Purpose, Example] : Text.Examples)
    OS << "  # " << Purpose << "\n  " << Example << '\n';
}

int CommandLine::misuse(const Twine &Message) const {
  fail(Message);
  errs() << "`wavelift " << getName() << " --help` lists the options.\n";
  return ExitTrouble;
}

/// Handles the help and unknown options, for which LLVM's parser would speak of
/// the options that LLVM itself has.
std::optional<int> CommandLine::screen(ArrayRef<const char *> Arguments) const {
  for (size_t I = 0; I < Arguments.size(); ++I) {
    StringRef Word = Arguments[I];
    if (Word == "--")
      break;
    if (!Word.starts_with("-") || Word == "-")
      continue;
    StringRef Name = Word.ltrim('-').split('=').first;
    if (Name == "help" || Name == "h") {
      printHelp(outs());
      return ExitSuccess;
    }
    auto Known = find_if(Flags, [&](const Flag &Each) {
      return Name == Each.Spec.Name ||
             (Name == Each.Spec.Letter && !Name.empty());
    });
    if (Known != Flags.end()) {
      bool TakesNext = !Known->Spec.Value.empty() && !Word.contains('=');
      if (TakesNext && ++I == Arguments.size())
        return misuse("'" + Word + "' needs a value");
      continue;
    }
    cl::Option *Letter = OptionsMap.lookup(Word.substr(1, 1));
    if (Letter && Letter->getFormattingFlag() == cl::Prefix)
      continue;
    std::vector<std::string> Names = {"--help"};
    for (const Flag &Each : Flags)
      Names.push_back("--" + Each.Spec.Name.str());
    return misuse(describeUnknown("option", "--" + Name.str(),
                                  to_vector_of<StringRef>(Names)));
  }
  return std::nullopt;
}

std::optional<int> CommandLine::parse(ArrayRef<const char *> Line) {
  if (std::optional<int> Done = screen(Line.drop_front(2)))
    return Done;
  if (!cl::ParseCommandLineOptions(Line.size(), Line.data(), "", &errs()))
    return ExitTrouble;
  return std::nullopt;
}

} // namespace wavelift
