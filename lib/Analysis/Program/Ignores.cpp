#include "wavelift/Analysis/Ignores.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace wavelift {

namespace {

constexpr StringLiteral Marker = "wavelift:";

/// A build file has no tokens, and its comments run from '#' to the line's end.
std::vector<Range> commentsOf(const ProgramFile &File) {
  if (File.Role != FileRole::BuildFile)
    return File.Tokens.comments();
  std::vector<Range> Comments;
  StringRef Text = File.Source->text();
  for (size_t At = 0; (At = Text.find('#', At)) != StringRef::npos;) {
    Comments.push_back({File.id(), uint32_t(At), File.Source->lineAt(At).End});
    At = Comments.back().End;
  }
  return Comments;
}

/// The last token of the statement, the head of a block, or the directive.
TokenIndex endOfStatement(const TokenFile &Tokens, TokenIndex At) {
  if (const Directive *Line = Tokens.directiveOf(At))
    return Line->All.End - 1;
  for (; Tokens.after(At).Kind != TokenKind::End; ++At) {
    if (Tokens[At].is("(") && Tokens[At].Partner < Tokens.size() - 1)
      At = Tokens[At].Partner;
    // A macro's call may be a whole statement with no semicolon.
    if (Tokens[At].isOneOf({";", "{", "}"}) ||
        (Tokens[At].is(")") && Tokens.after(At).isIdentifier()))
      break;
  }
  return At;
}

Range coverOf(const ProgramFile &File, Range Comment) {
  const SourceFile &Source = *File.Source;
  Range Lines{File.id(), Source.lineAt(Comment.Begin).Begin,
              Source.lineAt(Comment.End).End};
  StringRef After = Source.text().slice(Comment.End, Lines.End).trim();
  if (!Source.text().slice(Lines.Begin, Comment.Begin).trim().empty() ||
      (!After.empty() && After != "\\"))
    return Lines;
  TokenIndex Next = File.Tokens.at(Comment.End);
  bool IsInDirective =
      Next > 0 && File.Tokens.directiveOf(Next) &&
      File.Tokens.directiveOf(Next) == File.Tokens.directiveOf(Next - 1);
  uint32_t Last = Source.offsetOfLine(Source.locate(Comment.End).Line + 1);
  if (Next < File.Tokens.size() && !IsInDirective)
    Last = File.Tokens[endOfStatement(File.Tokens, Next)].Begin;
  Lines.End = Source.lineAt(Last).End;
  return Lines;
}

std::optional<Ignore> parseIgnore(const ProgramFile &File, Range Comment) {
  StringRef Text = File.Source->text(Comment).split(Marker).second.ltrim();
  if (!Text.consume_front("ignore"))
    return std::nullopt;
  Ignore Parsed{Comment, coverOf(File, Comment)};
  if (Text.consume_front("-file"))
    Parsed.Covers = {File.id(), 0, uint32_t(File.Source->text().size())};
  Text = Text.ltrim();
  if (Text.consume_front("(") && Text.contains(')'))
    SplitString(Text.split(')').first, Parsed.Rules, ", \t\r\n");
  return Parsed;
}

} // namespace

std::vector<std::vector<Ignore>> findIgnores(const Program &Code) {
  std::vector<std::vector<Ignore>> Found(Code.files().size());
  for (const ProgramFile &File : Code.files())
    if (File.Source->text().contains(Marker))
      for (Range Comment : commentsOf(File))
        if (std::optional<Ignore> Parsed = parseIgnore(File, Comment))
          Found[File.id()].push_back(std::move(*Parsed));
  return Found;
}

bool isSilenced(const Program &Code, StringRef Rule, Range Where) {
  return any_of(Code.facts<findIgnores>()[Where.File], [&](const Ignore &Each) {
    return Each.Covers.contains(Where.start()) &&
           is_contained(Each.Rules, Rule);
  });
}

} // namespace wavelift
