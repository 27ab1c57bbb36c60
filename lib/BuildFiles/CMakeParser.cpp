#include "wavelift/BuildFiles/CMake.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace wavelift {
namespace {

class Parser {
public:
  explicit Parser(StringRef Text) : Text(Text) {}
  CMakeFile run();

private:
  StringRef rest() const { return Text.substr(At); }
  void skipTo(size_t Offset) { At = std::min(Offset, Text.size()); }
  Word wordFrom(uint32_t Begin) const {
    return {Text.slice(Begin, At), {Begin, At}};
  }
  std::optional<Word> readBracket();
  bool skipComment();
  bool skipMarkup();
  Word readQuoted();
  Word readUnquoted();
  bool readArguments(CMakeCommand &Command);

  StringRef Text;
  uint32_t At = 0;
};

/// Reads [[text]] or [==[text]==].
std::optional<Word> Parser::readBracket() {
  StringRef Rest = rest();
  if (!Rest.consume_front("["))
    return std::nullopt;
  StringRef Equals = Rest.take_while([](char C) { return C == '='; });
  if (!Rest.substr(Equals.size()).starts_with("["))
    return std::nullopt;
  uint32_t Begin = At + Equals.size() + 2;
  skipTo(Text.find(("]" + Equals + "]").str(), Begin));
  Word Inside = wordFrom(Begin);
  skipTo(At + Equals.size() + 2);
  return Inside;
}

bool Parser::skipComment() {
  if (Text[At] != '#')
    return false;
  ++At;
  if (!readBracket())
    skipTo(Text.find('\n', At));
  return true;
}

/// Jinja's comments and statements may hold anything.
bool Parser::skipMarkup() {
  for (auto [Open, Close] : {std::pair("{#", "#}"), std::pair("{%", "%}")}) {
    if (!rest().starts_with(Open))
      continue;
    skipTo(Text.find(Close, At + 2));
    skipTo(At + 2);
    return true;
  }
  return false;
}

Word Parser::readQuoted() {
  uint32_t Begin = ++At;
  while (At < Text.size() && Text[At] != '"')
    skipTo(At + (Text[At] == '\\' ? 2 : 1));
  Word Inside = wordFrom(Begin);
  skipTo(At + 1);
  return Inside;
}

Word Parser::readUnquoted() {
  uint32_t Begin = At;
  while (At < Text.size() && !isSpace(Text[At]) &&
         !StringRef("()#").contains(Text[At])) {
    if (Text[At] == '"')
      readQuoted();
    else
      skipTo(At + (Text[At] == '\\' ? 2 : 1));
  }
  return wordFrom(Begin);
}

bool Parser::readArguments(CMakeCommand &Command) {
  for (unsigned Open = 0; At < Text.size();) {
    char C = Text[At];
    if (C == '(' || C == ')') {
      ++At;
      Open += C == '(' ? 1 : -1;
      if (Open == 0)
        return true;
    } else if (isSpace(C)) {
      ++At;
    } else if (C == '"') {
      Command.Arguments.push_back(readQuoted());
    } else if (std::optional<Word> Bracket = readBracket()) {
      Command.Arguments.push_back(*Bracket);
    } else if (!skipComment() && !skipMarkup()) {
      Command.Arguments.push_back(readUnquoted());
    }
  }
  return false;
}

CMakeFile Parser::run() {
  CMakeFile File{.Text = Text};
  unsigned Depth = 0;
  while (At < Text.size()) {
    if (skipComment() || skipMarkup())
      continue;
    uint32_t Begin = At;
    StringRef Name =
        rest().take_while([](char C) { return isAlnum(C) || C == '_'; });
    skipTo(At + std::max<size_t>(Name.size(), 1));
    if (Name.empty() || !rest().ltrim(" \t").starts_with("("))
      continue;
    CMakeCommand Command{.Name = Name.lower(), .Depth = Depth};
    if (!readArguments(Command)) {
      File.Unfinished = {Begin, uint32_t(Begin + Name.size())};
      break;
    }
    Command.Where = {Begin, At};
    StringRef Block = Command.Name;
    bool Ends = Block.consume_front("end");
    if (is_contained({"if", "foreach", "while", "function", "macro", "block"},
                     Block))
      Depth = Ends ? std::max(Depth, 1U) - 1 : Depth + 1;
    File.Commands.push_back(std::move(Command));
  }
  return File;
}

} // namespace

CMakeFile parseCMake(StringRef Text) { return Parser(Text).run(); }

const CMakeCommand *CMakeFile::project() const {
  auto It = std::ranges::find(Commands, "project", &CMakeCommand::Name);
  return It == Commands.end() ? nullptr : &*It;
}

} // namespace wavelift
