#include "wavelift/BuildFiles/Make.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace wavelift {
namespace {

bool startsContinuation(StringRef Text) {
  return Text.starts_with("\\\n") || Text.starts_with("\\\r\n");
}

/// The first offset outside of $(...) and ${...} whose text \p Matches.
size_t findOutside(StringRef Text, function_ref<bool(StringRef)> Matches) {
  unsigned Depth = 0;
  for (size_t I = 0; I < Text.size(); ++I) {
    StringRef Rest = Text.substr(I);
    if (Depth == 0 && Matches(Rest))
      return I;
    if (Rest.starts_with("$(") || Rest.starts_with("${"))
      ++Depth, ++I;
    else if (Rest.starts_with("\\#"))
      ++I;
    else if (Depth > 0 && (Rest[0] == '(' || Rest[0] == '{'))
      ++Depth;
    else if (Depth > 0 && (Rest[0] == ')' || Rest[0] == '}'))
      --Depth;
  }
  return Text.size();
}

size_t findOutside(StringRef Text, StringRef Characters) {
  return findOutside(
      Text, [&](StringRef Rest) { return Characters.contains(Rest[0]); });
}

class Parser {
public:
  explicit Parser(StringRef Text) : Text(Text) {}
  Makefile run();

private:
  TextSpan spanOf(StringRef Part) const {
    uint32_t Begin = Part.data() - Text.data();
    return {Begin, uint32_t(Begin + Part.size())};
  }
  std::vector<Word> wordsOf(StringRef Part) const;
  void parseStatement(StringRef Code, MakeLine &Line);
  MakeLine parseLine(StringRef Whole);

  StringRef Text;
  bool IsInRule = false;
  unsigned OpenDefines = 0;
};

std::vector<Word> Parser::wordsOf(StringRef Part) const {
  std::vector<Word> Words;
  while (!Part.empty()) {
    size_t Size = findOutside(Part, [](StringRef Rest) {
      return isSpace(Rest[0]) || Rest[0] == ';' || startsContinuation(Rest);
    });
    if (Size == 0 && Part[0] == ';')
      Size = 1;
    if (Size > 0)
      Words.push_back({Part.take_front(Size), spanOf(Part.take_front(Size))});
    Part = Part.substr(std::max<size_t>(Size, 1));
  }
  return Words;
}

void Parser::parseStatement(StringRef Code, MakeLine &Line) {
  size_t Equals = findOutside(Code, "=");
  StringRef Left = Code.take_front(Equals).rtrim(":+?!");
  size_t Colon = findOutside(Left, ":");
  size_t Semicolon = findOutside(Left, ";");
  bool HasTargets = Colon < Left.size();
  if (Equals < Code.size() && Semicolon == Left.size()) {
    std::vector<Word> Names =
        wordsOf(HasTargets ? Left.substr(Colon + 1) : Left);
    Line.Is = HasTargets ? MakeLine::TargetAssignment : MakeLine::Assignment;
    Line.Variable = Names.empty() ? "" : Names.back().Text;
    Line.Words = wordsOf(Code.substr(Equals + 1));
    IsInRule = false;
  } else if (findOutside(Code, ":") < Code.size()) {
    IsInRule = true;
    Line.Is = Semicolon < Left.size() ? MakeLine::Recipe : MakeLine::Rule;
    if (Line.Is == MakeLine::Recipe)
      Line.Words = wordsOf(Code.substr(Semicolon + 1));
  }
}

MakeLine Parser::parseLine(StringRef Whole) {
  MakeLine Line{.Where = spanOf(Whole)};
  StringRef Code = Whole.take_front(findOutside(Whole, "#"));
  Line.Words = wordsOf(Code);
  if (Line.Words.empty())
    return Line;
  StringRef First = Line.Words[0].Text.split('(').first;
  bool IsIndented = Whole.starts_with("\t");
  bool Defines = First == "define" ||
                 (is_contained({"export", "override"}, First) &&
                  Line.Words.size() > 1 && Line.Words[1].Text == "define");
  bool IsConditional = is_contained(
      {"ifeq", "ifneq", "ifdef", "ifndef", "else", "endif"}, First);
  if (!IsIndented && (Defines || First == "endef")) {
    OpenDefines = Defines ? OpenDefines + 1 : std::max(OpenDefines, 1U) - 1;
  } else if ((IsIndented && IsInRule) ||
             (OpenDefines && (IsIndented || !IsConditional))) {
    Line.Is = MakeLine::Recipe;
  } else if (IsConditional) {
    Line.Is = MakeLine::Conditional;
  } else if (is_contained({"include", "-include", "sinclude"}, First)) {
    Line.Is = MakeLine::Include;
    Line.Words.erase(Line.Words.begin());
  } else {
    parseStatement(Code, Line);
  }
  return Line;
}

Makefile Parser::run() {
  Makefile File{.Text = Text};
  for (StringRef Rest = Text; !Rest.empty();) {
    size_t End = Rest.find('\n');
    while (End != StringRef::npos &&
           Rest.take_front(End).rtrim('\r').ends_with("\\"))
      End = Rest.find('\n', End + 1);
    MakeLine Line = parseLine(Rest.take_front(End));
    if (Line.Is != MakeLine::Other || !Line.Words.empty())
      File.Lines.push_back(std::move(Line));
    Rest = Rest.substr(End).substr(1);
  }
  return File;
}

} // namespace

Makefile parseMakefile(StringRef Text) { return Parser(Text).run(); }

} // namespace wavelift
