#include "JitLiterals.h"

using namespace llvm;

namespace wavelift {

LiteralRun::LiteralRun(const SourceFile &Source, const TokenFile &Tokens,
                       TokenIndex First)
    : File(Source.id()), End(First) {
  for (; Tokens[End].Kind == TokenKind::String &&
         Tokens[End].InDirective == Tokens[First].InDirective;
       ++End)
    add(Source, Tokens[End]);
}

void LiteralRun::add(const SourceFile &Source, const Token &Literal) {
  StringRef Whole = Source.text().slice(Literal.Begin, Literal.End);
  size_t Quote = Whole.find('"');
  bool IsRaw = Whole.take_front(Quote).ends_with("R");
  size_t At = (IsRaw ? Whole.find('(') : Quote) + 1;
  size_t Stop = Whole.rfind(IsRaw ? ')' : '"');
  while (Stop != StringRef::npos && At < Stop) {
    StringRef Rest = Whole.substr(At);
    size_t Size = 1;
    char C = Rest[0];
    if (!IsRaw && C == '\\') {
      Size = Rest.starts_with("\\\r\n") ? 3 : 2;
      // Other escapes spell nothing that a port looks at.
      C = Rest[1] == 'n'                          ? '\n'
          : StringRef("\\\"'?").contains(Rest[1]) ? Rest[1]
                                                  : ' ';
    }
    if (Size == 1 || (Rest[1] != '\n' && Rest[1] != '\r')) {
      Text += C;
      Characters.push_back({uint32_t(Literal.Begin + At),
                            uint32_t(Literal.Begin + At + Size), End, IsRaw});
    }
    At += Size;
  }
}

Range LiteralRun::spelling(uint32_t Begin, uint32_t End) const {
  if (Begin >= Characters.size())
    return {File, Characters.back().End, Characters.back().End};
  uint32_t First = Characters[Begin].Begin;
  return {File, First, Begin == End ? First : Characters[End - 1].End};
}

std::optional<Edit> LiteralRun::translate(const Edit &Inner) const {
  auto [Unused, Begin, End] = Inner.Where;
  const Character &First =
      Characters[std::min<size_t>(Begin, Characters.size() - 1)];
  if (End > Begin && Characters[End - 1].Literal != First.Literal)
    return std::nullopt;
  // New text must not end a raw literal that has no delimiter.
  if (First.IsRaw && StringRef(Inner.Text).contains(")\""))
    return std::nullopt;
  return Edit{spelling(Begin, End),
              First.IsRaw ? Inner.Text : escapeForLiteral(Inner.Text)};
}

std::string escapeForLiteral(StringRef Text) {
  std::string Escaped;
  for (char C : Text) {
    if (C == '\n' || C == '"' || C == '\\')
      Escaped += '\\';
    Escaped += C == '\n' ? 'n' : C;
  }
  return Escaped;
}

} // namespace wavelift
