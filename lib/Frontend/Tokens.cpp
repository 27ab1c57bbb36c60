// Queries on a file's tokens.

#include "wavelift/Frontend/Tokens.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace wavelift {

const Token TokenFile::EndToken;

TokenIndex TokenFile::at(uint32_t Offset) const {
  auto EndsBefore = [&](const Token &T) { return T.End <= Offset; };
  return partition_point(Tokens, EndsBefore) - Tokens.begin();
}

TokenSpan TokenFile::span(Range Where) const {
  TokenIndex First = at(Where.Begin);
  return {First, std::max(First, at(Where.End))};
}

const Token &TokenFile::before(TokenIndex I, unsigned Distance) const {
  const Token &Other = (*this)[I - Distance];
  return Other.InDirective == (*this)[I].InDirective ? Other : EndToken;
}

const Token &TokenFile::after(TokenIndex I, unsigned Distance) const {
  const Token &Other = (*this)[I + Distance];
  return Other.InDirective == (*this)[I].InDirective ? Other : EndToken;
}

const Directive *TokenFile::directiveOf(TokenIndex I) const {
  uint32_t Index = (*this)[I].InDirective;
  return Index == NoIndex ? nullptr : &Directives[Index];
}

const Directive *TokenFile::macroAround(TokenIndex I) const {
  const Directive *D = directiveOf(I);
  return D && D->Kind == DirectiveKind::Define && I >= D->Body.First ? D
                                                                     : nullptr;
}

bool TokenFile::isMacroName(TokenIndex I) const {
  if (!directiveOf(I))
    return false;
  if (before(I).is("defined") ||
      (before(I).is("(") && before(I, 2).is("defined")))
    return true;
  return I == directiveOf(I)->All.First + 2 &&
         before(I).isOneOf(
             {"define", "undef", "ifdef", "ifndef", "elifdef", "elifndef"});
}

uint32_t TokenFile::branchOpenedBy(const Directive &Line) const {
  uint32_t Index = &Line - Directives.data();
  auto It = partition_point(drop_begin(Branches), [&](const Branch &Arm) {
    return Arm.Opener < Index;
  });
  return It != Branches.end() && It->Opener == Index ? It - Branches.begin()
                                                     : NoIndex;
}

bool TokenFile::isWithin(uint32_t Inner, uint32_t Outer) const {
  while (Inner != Outer && Inner != 0)
    Inner = Branches[Inner].Parent;
  return Inner == Outer;
}

bool TokenFile::isUnconditional(TokenIndex I) const {
  uint32_t Arm = (*this)[I].InBranch;
  return Arm == 0 || Branches[Arm].IsIncludeGuard;
}

static bool opensBracket(const Token &T, TokenIndex I) {
  return T.Partner != NoIndex && T.Partner > I;
}

std::optional<TokenIndex> TokenFile::closingAngle(TokenIndex Less) const {
  if (!(*this)[Less].is("<") || !before(Less).isIdentifier())
    return std::nullopt;
  int Depth = 0;
  // Far more than any real arguments have, it keeps junk from taking long.
  constexpr TokenIndex MostTokens = 2000;
  for (TokenIndex I = Less; I < std::min(size(), Less + MostTokens); ++I) {
    const Token &T = Tokens[I];
    if (opensBracket(T, I))
      I = T.Partner;
    else if (T.is("<"))
      ++Depth;
    else if (T.isOneOf({">", ">>", ">>>"}))
      Depth -= T.Text.size();
    else if (T.isOneOf({";", ")", "]", "}", "&&", "||", "?"}) ||
             T.InDirective != Tokens[Less].InDirective)
      break;
    if (Depth > 0)
      continue;
    // `a < b, c > d` compares, since an operand follows.
    if (after(I).Kind == TokenKind::Number ||
        (after(I).isIdentifier() && Tokens[Less].Enclosing != NoIndex &&
         Tokens[Tokens[Less].Enclosing].is("(")))
      break;
    return I;
  }
  return std::nullopt;
}

std::optional<CallTokens> TokenFile::callAfter(TokenIndex Name,
                                               bool SkipTemplateCommas) const {
  if (!after(Name).is("(") || after(Name).Partner == NoIndex)
    return std::nullopt;
  CallTokens Call{Name + 1, after(Name).Partner, {}};
  TokenIndex First = Call.Open + 1;
  for (TokenIndex I = First; I < Call.Close; ++I) {
    const Token &T = Tokens[I];
    if (opensBracket(T, I) && (SkipTemplateCommas || T.is("("))) {
      I = T.Partner;
    } else if (SkipTemplateCommas && T.is("<")) {
      I = closingAngle(I).value_or(I);
    } else if (T.is(",")) {
      Call.Arguments.push_back({First, I});
      First = I + 1;
    }
  }
  if (First != Call.Close || !Call.Arguments.empty())
    Call.Arguments.push_back({std::min(First, Call.Close), Call.Close});
  return Call;
}

/// The run of tokens from \p First on that spell three of \p Angle.
static std::optional<TokenSpan> chevronsAt(const TokenFile &File,
                                           TokenIndex First, char Angle) {
  size_t Count = 0;
  for (TokenIndex I = First; Count < 3; ++I) {
    StringRef Text = File.after(First, I - First).Text;
    if (Text.empty() || Text.find_first_not_of(Angle) != StringRef::npos)
      break;
    Count += Text.size();
    if (Count == 3)
      return TokenSpan{First, I + 1};
  }
  return std::nullopt;
}

std::optional<LaunchTokens> TokenFile::launchAt(TokenIndex First) const {
  std::optional<TokenSpan> Open = chevronsAt(*this, First, '<');
  // `operator<< <T>` names a specialisation.
  if (!Open || before(First).is("operator"))
    return std::nullopt;
  for (TokenIndex I = Open->End; I < size() && !Tokens[I].isOneOf({";", "<<<"});
       ++I) {
    if (opensBracket(Tokens[I], I)) {
      I = Tokens[I].Partner;
      continue;
    }
    // The configuration may end in template arguments of its own.
    std::optional<TokenSpan> Close = chevronsAt(*this, I, '>');
    if (Close && !after(Close->End - 1).Text.starts_with(">"))
      return LaunchTokens{*Open, *Close};
  }
  return std::nullopt;
}

void TokenFile::keepOnlyDirectives() {
  std::vector<TokenIndex> Moved;
  std::vector<Token> Kept;
  for (const Token &T : Tokens) {
    Moved.push_back(Kept.size());
    if (T.InDirective != NoIndex || Kept.empty() ||
        Kept.back().InDirective != NoIndex)
      Kept.push_back(T);
  }
  Moved.push_back(Kept.size());
  for (Token &T : Kept)
    for (TokenIndex *Other : {&T.Partner, &T.Enclosing})
      *Other = T.InDirective != NoIndex &&
                       (*this)[*Other].InDirective == T.InDirective
                   ? Moved[*Other]
                   : NoIndex;
  auto Move = [&](TokenSpan &Span) {
    Span = {Moved[Span.First], Moved[Span.End]};
  };
  for (Directive &Each : Directives) {
    Move(Each.All);
    Move(Each.Body);
  }
  for (Branch &Each : Branches)
    Move(Each.Body);
  Tokens = {Kept.begin(), Kept.end()};
  Tokens.shrink_to_fit();
}

std::string joinTokens(ArrayRef<Token> Tokens) {
  std::string Text;
  for (const Token &T : Tokens)
    Text += T.Text;
  return Text;
}

} // namespace wavelift
