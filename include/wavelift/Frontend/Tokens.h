// A file as raw tokens: no macro is expanded and no branch is skipped.

#ifndef WAVELIFT_FRONTEND_TOKENS_H
#define WAVELIFT_FRONTEND_TOKENS_H

#include "wavelift/Core/Source.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include <memory>
#include <optional>

namespace wavelift {

/// The position of a token in its file. One that is out of range, as the
/// neighbour of the first or last token is, reads as an End token.
using TokenIndex = uint32_t;
inline constexpr uint32_t NoIndex = ~0U;

enum class TokenKind : uint8_t {
  Identifier, ///< Keywords too.
  Number,
  String,
  Character,
  Punctuation,
  Prose, ///< The rest of an #include, #error or #warning line.
  End,
};

struct Token {
  /// Without line splices.
  llvm::StringRef Text;
  uint32_t Begin = 0;
  uint32_t End = 0;
  /// The directive that it is part of, or NoIndex.
  uint32_t InDirective = NoIndex;
  uint32_t InBranch : 24 = 0;
  TokenKind Kind : 8 = TokenKind::End;
  /// For a bracket, the other of its pair; NoIndex if it is unbalanced.
  TokenIndex Partner = NoIndex;
  /// The innermost opening bracket around it, or NoIndex. The brackets in a
  /// directive pair up only among themselves.
  TokenIndex Enclosing = NoIndex;

  bool is(llvm::StringRef Spelling) const { return Text == Spelling; }
  bool isOneOf(std::initializer_list<llvm::StringRef> Spellings) const {
    return llvm::is_contained(Spellings, Text);
  }
  bool isIdentifier() const { return Kind == TokenKind::Identifier; }
};

/// The tokens from First up to, but not including, End.
struct TokenSpan {
  TokenIndex First = 0;
  TokenIndex End = 0;

  bool empty() const { return First == End; }
  uint32_t size() const { return End - First; }
};

enum class DirectiveKind : uint8_t {
  Include,
  Define,
  Undef,
  If, ///< #if, #ifdef and #ifndef
  Elif,
  Else,
  Endif,
  Pragma,
  Other,
};

struct Directive {
  DirectiveKind Kind = DirectiveKind::Other;
  /// From the '#' on.
  TokenSpan All;
  /// A macro's replacement, or what follows any other directive's keyword.
  TokenSpan Body;
  /// The macro or the header. Empty for an #include of a macro.
  llvm::StringRef Name;
  /// For a header, without its quotes.
  Range NameRange;
  bool IsAngled = false;
  bool IsFunctionLike = false;
  bool IsVariadic = false;
  /// A variadic macro's last parameter is `__VA_ARGS__` unless it has a name.
  llvm::SmallVector<llvm::StringRef, 0> Parameters;
};

/// One arm of a conditional. Branch 0 is the whole file.
struct Branch {
  uint32_t Parent = NoIndex;
  /// The neighbouring arms of the same conditional.
  uint32_t Previous = NoIndex;
  uint32_t Next = NoIndex;
  /// Its #if, #elif or #else, which is itself in the parent branch.
  uint32_t Opener = NoIndex;
  TokenSpan Body;
  bool IsIncludeGuard = false;
};

/// The parentheses that follow a name, and what is between their commas.
struct CallTokens {
  TokenIndex Open = 0;
  TokenIndex Close = 0;
  llvm::SmallVector<TokenSpan, 4> Arguments;
};

/// A kernel launch's chevrons, each of which may be split into several tokens.
struct LaunchTokens {
  TokenSpan Open;
  TokenSpan Close;
};

class TokenFile {
public:
  /// A file with no tokens, for one that is not C++.
  TokenFile() : Branches(1) {}
  explicit TokenFile(const SourceFile &Source);

  /// This bounds the memory that one file takes. Past it, it has no tokens.
  static constexpr TokenIndex MostTokens = 4'000'000;
  bool isTooLong() const { return IsTooLong; }
  /// Saves memory: of the code between two directives, one token is left.
  void keepOnlyDirectives();

  TokenIndex size() const { return Tokens.size(); }
  const Token &operator[](TokenIndex I) const {
    return I < size() ? Tokens[I] : EndToken;
  }
  llvm::ArrayRef<Token> tokens() const { return Tokens; }
  llvm::ArrayRef<Token> tokens(TokenSpan Span) const {
    return tokens().slice(Span.First, Span.size());
  }
  llvm::ArrayRef<Directive> directives() const { return Directives; }
  llvm::ArrayRef<Branch> branches() const { return Branches; }
  llvm::ArrayRef<Range> comments() const { return Comments; }

  Range range(TokenIndex I) const {
    return {File, Tokens[I].Begin, Tokens[I].End};
  }
  /// The span must not be empty.
  Range range(TokenSpan Span) const {
    return {File, Tokens[Span.First].Begin, Tokens[Span.End - 1].End};
  }
  /// The first token that ends after the offset.
  TokenIndex at(uint32_t Offset) const;
  /// The tokens that a range of this file covers.
  TokenSpan span(Range Where) const;

  /// The neighbours of a token, or an End token across the edge of a directive.
  const Token &before(TokenIndex I, unsigned Distance = 1) const;
  const Token &after(TokenIndex I, unsigned Distance = 1) const;

  /// The directive that holds the token, if any.
  const Directive *directiveOf(TokenIndex I) const;
  /// The #define whose replacement holds the token, if any.
  const Directive *macroAround(TokenIndex I) const;
  /// Whether a directive defines or tests the token as a macro's name.
  bool isMacroName(TokenIndex I) const;
  /// The branch that an #if, #elif or #else opens, or NoIndex.
  uint32_t branchOpenedBy(const Directive &Line) const;
  /// Whether branch \p Inner is \p Outer or lies within it.
  bool isWithin(uint32_t Inner, uint32_t Outer) const;
  /// Whether no conditional but the file's include guard is around the token.
  bool isUnconditional(TokenIndex I) const;

  /// The call whose parentheses follow token \p Name. Commas split as they do
  /// for the preprocessor, unless \p SkipTemplateCommas is set.
  std::optional<CallTokens> callAfter(TokenIndex Name,
                                      bool SkipTemplateCommas = false) const;
  /// The '>' or '>>' that closes template arguments opened at \p Less, if that
  /// is what the tokens look like.
  std::optional<TokenIndex> closingAngle(TokenIndex Less) const;
  /// The launch whose opening chevrons start at token \p First.
  std::optional<LaunchTokens> launchAt(TokenIndex First) const;

private:
  friend class Tokenizer;

  static const Token EndToken;
  FileId File = NoFile;
  bool IsTooLong = false;
  std::vector<Token> Tokens;
  std::vector<Directive> Directives;
  std::vector<Branch> Branches;
  std::vector<Range> Comments;
  /// The text of the tokens that have line splices in them.
  std::vector<std::shared_ptr<const std::string>> Cleaned;
};

/// The tokens' texts with nothing between them.
std::string joinTokens(llvm::ArrayRef<Token> Tokens);

} // namespace wavelift

#endif
