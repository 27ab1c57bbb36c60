// A subcommand's options and help. Each command derives its own, whose members
// are its options, so that none of them is a global.

#ifndef WAVELIFT_TOOLS_SUPPORT_COMMANDLINE_H
#define WAVELIFT_TOOLS_SUPPORT_COMMANDLINE_H

#include "Command.h"
#include "llvm/Support/CommandLine.h"
#include <deque>

namespace wavelift {

struct Manual {
  llvm::StringRef Usage;   ///< What follows the command's name.
  llvm::StringRef Details; ///< Wrapped paragraphs.
  /// Pairs of lines: what it does, and the command.
  std::vector<std::pair<llvm::StringRef, llvm::StringRef>> Examples;
};

struct OptionSpec {
  llvm::StringRef Name;  ///< Without dashes.
  llvm::StringRef Value; ///< What the help calls it; empty for a switch.
  llvm::StringRef Help;
  llvm::StringRef Letter; ///< The short form, if there is one.
  std::vector<llvm::StringRef> Choices;
};

/// An option, with the values that it was given.
class Flag {
public:
  Flag(OptionSpec Spec, llvm::cl::SubCommand &Owner);

  const OptionSpec Spec;
  explicit operator bool() const { return !Values.empty(); }
  llvm::ArrayRef<std::string> values() const { return Values; }
  /// The last one given, or nothing.
  std::string value() const { return Values.empty() ? "" : values().back(); }
  /// As the help shows it: "-o, --output DIR".
  std::string synopsis() const;

private:
  llvm::cl::list<std::string> Values;
  std::optional<llvm::cl::alias> Short;
};

class CommandLine : public llvm::cl::SubCommand {
public:
  CommandLine(llvm::StringRef Name, Manual Text);
  virtual ~CommandLine() { unregisterSubCommand(); }

  /// The exit code if the command is done: after the help, or an error.
  std::optional<int> parse(llvm::ArrayRef<const char *> Line);
  /// Reports a mistake in the command line, and returns ExitTrouble.
  int misuse(const llvm::Twine &Message) const;

  const std::deque<Flag> &flags() const { return Flags; }
  /// Without those that have no help, and are only there to be accepted.
  auto shownFlags() const {
    return llvm::make_filter_range(
        Flags, [](const Flag &Each) { return !Each.Spec.Help.empty(); });
  }
  llvm::ArrayRef<std::string> operands() const { return Operands; }

  const Manual Text;
  /// What the shell offers for an operand; files if there are none.
  std::vector<llvm::StringRef> OperandChoices;

protected:
  const Flag &add(OptionSpec Spec) {
    return Flags.emplace_back(std::move(Spec), *this);
  }

private:
  void printHelp(llvm::raw_ostream &OS) const;
  std::optional<int> screen(llvm::ArrayRef<const char *> Arguments) const;

  std::deque<Flag> Flags;
  llvm::cl::list<std::string> Operands;
};

/// For Command's describer.
template <typename Options> std::unique_ptr<CommandLine> describe() {
  return std::make_unique<Options>();
}

} // namespace wavelift

#endif
