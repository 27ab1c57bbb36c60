// Builds a TokenFile with Clang's raw lexer, and finds its directives, its
// branches and its pairs of brackets.

#include "wavelift/Frontend/Tokens.h"
#include "clang/Basic/LangOptions.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace wavelift {

class Tokenizer {
public:
  Tokenizer(const SourceFile &Source, TokenFile &Out)
      : Source(Source), Out(Out) {}

  void run() {
    if (!lex()) {
      Out = TokenFile();
      Out.IsTooLong = true;
      return;
    }
    Out.Tokens.shrink_to_fit();
    Out.Directives.shrink_to_fit();
    for (Directive &Each : Out.Directives)
      describe(Each);
    findStructure();
    findIncludeGuard();
  }

private:
  bool lex();
  void add(const clang::Token &Raw, uint32_t End, uint32_t InDirective);
  void shortenTable();
  void describe(Directive &D);
  void describeInclude(Directive &D);
  void describeDefine(Directive &D);
  void findStructure();
  void pairBracket(TokenIndex I, TokenIndex &Open);
  uint32_t switchBranch(uint32_t Current, uint32_t DirectiveIndex);
  void findIncludeGuard();

  const SourceFile &Source;
  TokenFile &Out;
  /// Where the current list of numbers starts, and where its kept part ends.
  TokenIndex TableStart = 0;
  TokenIndex TableCut = NoIndex;
};

static TokenKind kindOf(const clang::Token &Raw) {
  if (Raw.is(clang::tok::raw_identifier))
    return TokenKind::Identifier;
  if (Raw.is(clang::tok::numeric_constant))
    return TokenKind::Number;
  if (clang::tok::isStringLiteral(Raw.getKind()))
    return TokenKind::String;
  return Raw.isLiteral() ? TokenKind::Character : TokenKind::Punctuation;
}

static std::string withoutSplices(StringRef Text) {
  std::string Clean;
  while (!Text.empty()) {
    StringRef Rest = Text.drop_front().ltrim(" \t\r");
    if (Text.front() == '\\' && Rest.starts_with("\n")) {
      Text = Rest.drop_front();
      continue;
    }
    Clean += Text.front();
    Text = Text.drop_front();
  }
  return Clean;
}

void Tokenizer::add(const clang::Token &Raw, uint32_t End,
                    uint32_t InDirective) {
  Token &New = Out.Tokens.emplace_back();
  New.Begin = End - Raw.getLength();
  New.End = End;
  New.Kind = kindOf(Raw);
  New.InDirective = InDirective;
  New.Text = Source.text().slice(New.Begin, End);
  if (!Raw.needsCleaning())
    return;
  // A splice just before a token is counted into it, and must survive an edit.
  while (New.Text.starts_with("\\") && New.Text.contains('\n'))
    New.Text = New.Text.split('\n').second;
  New.Begin = End - New.Text.size();
  New.Text = *Out.Cleaned.emplace_back(
      std::make_shared<const std::string>(withoutSplices(New.Text)));
}

/// False if there are too many tokens.
bool Tokenizer::lex() {
  clang::LangOptions Language;
  Language.CPlusPlus = Language.CPlusPlus11 = Language.CPlusPlus14 = true;
  Language.CPlusPlus17 = Language.LineComment = true;
  Language.RawStringLiterals = Language.CUDA = true;
  StringRef Text = Source.text();
  clang::Lexer Lexer(clang::SourceLocation(), Language, Text.begin(),
                     Text.begin(), Text.end());
  Lexer.SetCommentRetentionState(true);

  uint32_t InDirective = NoIndex;
  bool AtLineStart = true;
  for (clang::Token Raw;;) {
    Lexer.LexFromRawLexer(Raw);
    if (Raw.is(clang::tok::eof))
      return true;
    if (Out.size() == TokenFile::MostTokens)
      return false;
    uint32_t End = Lexer.getBufferLocation() - Text.begin();
    AtLineStart |= Raw.isAtStartOfLine();
    if (Raw.is(clang::tok::comment)) {
      Out.Comments.push_back({Out.File, End - Raw.getLength(), End});
      continue;
    }
    if (std::exchange(AtLineStart, false)) {
      InDirective = NoIndex;
      if (Raw.is(clang::tok::hash)) {
        InDirective = Out.Directives.size();
        Out.Directives.emplace_back().All.First = Out.size();
      }
    }
    add(Raw, End, InDirective);
    if (InDirective != NoIndex)
      Out.Directives.back().All.End = Out.size();
    shortenTable();
  }
}

/// Embedded data can run to millions of numbers, which no rule reads. Only the
/// first and the last of a long list are kept.
void Tokenizer::shortenTable() {
  constexpr TokenIndex MostKept = 4096;
  const Token &Last = Out.Tokens.back();
  if (Last.InDirective != NoIndex ||
      (Last.Kind != TokenKind::Number && !Last.isOneOf({",", "-"}))) {
    TableStart = Out.size();
    TableCut = NoIndex;
  } else if (Last.is(",") && Out.size() - TableStart > MostKept) {
    TableCut = std::min(TableCut, Out.size());
    Out.Tokens.resize(TableCut);
  }
}

void Tokenizer::describe(Directive &D) {
  StringRef Keyword = Out.after(D.All.First).Text;
  D.Body = {std::min(D.All.First + 2, D.All.End), D.All.End};
  D.Kind = StringSwitch<DirectiveKind>(Keyword)
               .Cases({"include", "include_next"}, DirectiveKind::Include)
               .Case("define", DirectiveKind::Define)
               .Case("undef", DirectiveKind::Undef)
               .Cases({"if", "ifdef", "ifndef"}, DirectiveKind::If)
               .Cases({"elif", "elifdef", "elifndef"}, DirectiveKind::Elif)
               .Case("else", DirectiveKind::Else)
               .Case("endif", DirectiveKind::Endif)
               .Case("pragma", DirectiveKind::Pragma)
               .Default(DirectiveKind::Other);
  if (D.Body.empty())
    return;
  if (D.Kind == DirectiveKind::Include)
    describeInclude(D);
  else if (D.Kind == DirectiveKind::Define || D.Kind == DirectiveKind::Undef)
    describeDefine(D);
  bool IsProse = D.Kind == DirectiveKind::Other ||
                 D.Kind == DirectiveKind::Else ||
                 D.Kind == DirectiveKind::Endif ||
                 (D.Kind == DirectiveKind::Include && !D.Name.empty());
  for (TokenIndex I = D.Body.First; IsProse && I < D.Body.End; ++I)
    Out.Tokens[I].Kind = TokenKind::Prose;
}

void Tokenizer::describeInclude(Directive &D) {
  Range Rest = Out.range(D.Body);
  StringRef Text = Source.text(Rest);
  D.IsAngled = Text.starts_with("<");
  size_t Close = Text.find(D.IsAngled ? '>' : '"', 1);
  if ((!D.IsAngled && !Text.starts_with("\"")) || Close == StringRef::npos)
    return;
  D.NameRange = {Rest.File, Rest.Begin + 1, Rest.Begin + uint32_t(Close)};
  D.Name = Source.text(D.NameRange);
  if (D.Name.contains('\n'))
    D.Name = *Out.Cleaned.emplace_back(
        std::make_shared<const std::string>(withoutSplices(D.Name)));
}

void Tokenizer::describeDefine(Directive &D) {
  TokenIndex I = D.Body.First++;
  D.Name = Out[I].Text;
  D.NameRange = Out.range(I);
  D.IsFunctionLike = Out.after(I).is("(") && Out[I + 1].Begin == Out[I].End;
  if (!D.IsFunctionLike)
    return;
  for (I += 2; I < D.All.End && !Out[I].is(")"); ++I) {
    if (Out[I].isIdentifier())
      D.Parameters.push_back(Out[I].Text);
    if (!Out[I].is("..."))
      continue;
    D.IsVariadic = true;
    if (!Out[I - 1].isIdentifier())
      D.Parameters.push_back("__VA_ARGS__");
  }
  D.Body.First = std::min(I + 1, D.All.End);
}

/// \p Open is the innermost bracket that is still open, or NoIndex.
void Tokenizer::pairBracket(TokenIndex I, TokenIndex &Open) {
  Token &This = Out.Tokens[I];
  char C = This.Kind == TokenKind::Punctuation && This.Text.size() == 1
               ? This.Text.front()
               : '\0';
  if (size_t Kind = StringRef(")]}").find(C); Kind != StringRef::npos) {
    // A stray opening bracket is given up at the brace that closes its block.
    while (C == '}' && Open != NoIndex && !Out[Open].is("{"))
      Open = Out[Open].Enclosing;
    if (Open != NoIndex && Out[Open].Text.front() == "([{"[Kind]) {
      This.Partner = Open;
      Out.Tokens[Open].Partner = I;
      Open = Out[Open].Enclosing;
    }
  }
  This.Enclosing = Open;
  if (StringRef("([{").contains(C))
    Open = I;
}

/// Returns the branch that follows the directive.
uint32_t Tokenizer::switchBranch(uint32_t Current, uint32_t DirectiveIndex) {
  const Directive &D = Out.Directives[DirectiveIndex];
  Branch New{.Parent = Current,
             .Opener = DirectiveIndex,
             .Body = {D.All.End, Out.size()}};
  if (D.Kind != DirectiveKind::If) {
    Branch &Closed = Out.Branches[Current];
    Closed.Body.End = D.All.First;
    if (D.Kind == DirectiveKind::Endif)
      return Closed.Parent;
    Closed.Next = Out.Branches.size();
    New.Parent = Closed.Parent;
    New.Previous = Current;
  }
  Out.Branches.push_back(New);
  return Out.Branches.size() - 1;
}

void Tokenizer::findStructure() {
  Out.Branches.front().Body = {0, Out.size()};
  uint32_t Current = 0;
  TokenIndex Open = NoIndex;
  // Each arm of a conditional starts with the brackets that were open before
  // it: two arms often hold alternative heads of one function or loop.
  std::vector<TokenIndex> OpenAtIf;
  for (TokenIndex I = 0; I < Out.size();) {
    const Directive *D = Out.directiveOf(I);
    if (!D) {
      Out.Tokens[I].InBranch = Current;
      pairBracket(I++, Open);
      continue;
    }
    uint32_t Around = Current;
    if (D->Kind == DirectiveKind::If) {
      OpenAtIf.push_back(Open);
      Current = switchBranch(Current, Out[I].InDirective);
    } else if (D->Kind >= DirectiveKind::Elif &&
               D->Kind <= DirectiveKind::Endif && Current != 0) {
      Around = Out.Branches[Current].Parent;
      Current = switchBranch(Current, Out[I].InDirective);
      if (D->Kind == DirectiveKind::Endif)
        OpenAtIf.pop_back();
      else
        Open = OpenAtIf.back();
    }
    for (TokenIndex OpenInDirective = NoIndex; I < D->All.End; ++I) {
      Out.Tokens[I].InBranch = Around;
      pairBracket(I, OpenInDirective);
    }
    Out.Tokens[D->All.First].Enclosing = Open;
  }
}

void Tokenizer::findIncludeGuard() {
  if (Out.Branches.size() < 2)
    return;
  Branch &First = Out.Branches[1];
  const Directive &Test = Out.Directives[First.Opener];
  const Directive *Define = Out.directiveOf(First.Body.First);
  const Directive *Close = Out.directiveOf(First.Body.End);
  First.IsIncludeGuard =
      Define && Define->Kind == DirectiveKind::Define && Close &&
      Close->All.End == Out.size() && Test.Body.size() <= 5 &&
      all_of(Out.tokens({0, Test.All.First}),
             [](const Token &T) { return T.InDirective != NoIndex; }) &&
      any_of(Out.tokens(Test.Body),
             [&](const Token &T) { return T.is(Define->Name); });
}

TokenFile::TokenFile(const SourceFile &Source)
    : File(Source.id()), Branches(1) {
  Tokenizer(Source, *this).run();
}

} // namespace wavelift
