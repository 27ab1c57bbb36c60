// The text that adjacent string literals stand for, and editing it in place.

#ifndef WAVELIFT_LIB_RULES_JITSOURCE_JITLITERALS_H
#define WAVELIFT_LIB_RULES_JITSOURCE_JITLITERALS_H

#include "wavelift/Core/Finding.h"
#include "wavelift/Frontend/Tokens.h"

namespace wavelift {

class LiteralRun {
public:
  /// Reads the string literals from token \p First on.
  LiteralRun(const SourceFile &Source, const TokenFile &Tokens,
             TokenIndex First);

  TokenIndex end() const { return End; }
  llvm::StringRef text() const { return Text; }
  /// Where a part of the text is spelled.
  Range spelling(uint32_t Begin, uint32_t End) const;
  /// The edit of the file that makes an edit of the text. Nothing if that would
  /// cross from one literal into the next.
  std::optional<Edit> translate(const Edit &Inner) const;

private:
  struct Character {
    uint32_t Begin, End;
    TokenIndex Literal;
    bool IsRaw;
  };
  void add(const SourceFile &Source, const Token &Literal);

  FileId File;
  TokenIndex End;
  std::string Text;
  std::vector<Character> Characters;
};

/// The text as it is written between plain quotes.
std::string escapeForLiteral(llvm::StringRef Text);

} // namespace wavelift

#endif
