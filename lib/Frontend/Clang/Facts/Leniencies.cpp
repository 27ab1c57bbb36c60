// Proposes mends for what nvcc accepts and Clang does not:
//
//   tally.add<3>(x)       tally.template add<3>(x)
//   unpack(word)          this->unpack(word)
//   fill<layout.width>    fill<std::decay_t<decltype(layout)>::width>
//
// Clang's own hints give some. Code with an error leaves no AST, so the others
// come from the tokens of its statement. A mend counts only if Clang, reading
// the mended text, finds that an error has gone, and none in that statement.

#include "Matchers.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringSet.h"

using namespace clang;

namespace wavelift {

/// The raw tokens of the statement around the place, where it is spelled.
static std::vector<Token> statementAt(Walk &W, SourceLocation Where) {
  const SourceManager &Manager = W.Context.getSourceManager();
  auto [File, Offset] = Manager.getDecomposedSpellingLoc(Where);
  if (W.Places.fileOf(File) == NoFile)
    return {};
  StringRef Text = Manager.getBufferData(File);
  size_t Start = Text.take_front(Offset).find_last_of(";{}") + 1;
  Lexer Raw(Manager.getLocForStartOfFile(File), W.Context.getLangOpts(),
            Text.begin(), Text.begin() + Start, Text.end());
  constexpr size_t MostTokens = 500;
  std::vector<Token> Tokens(1);
  while (Tokens.size() < MostTokens && !Raw.LexFromRawLexer(Tokens.back()) &&
         Tokens.back().isNot(tok::semi) &&
         !(Tokens.back().is(tok::l_brace) &&
           Manager.getFileOffset(Tokens.back().getLocation()) > Offset))
    Tokens.emplace_back();
  return Tokens;
}

/// The start of the last `#pragma unroll` on the lines before the place.
static SourceLocation pragmaBefore(Walk &W, SourceLocation Where) {
  const SourceManager &Manager = W.Context.getSourceManager();
  auto [File, Offset] = Manager.getDecomposedExpansionLoc(Where);
  StringRef Above =
      Manager.getBufferData(File).take_front(Offset).rsplit('\n').first;
  size_t Hash = Above.rfind('#');
  StringRef Line = Above.substr(Hash).split('\n').first;
  return Line.contains("pragma") && Line.contains("unroll")
             ? Manager.getComposedLoc(File, Hash)
             : SourceLocation();
}

/// The name that is declared, if the tokens start as `Store<T>::Item *first`.
static const Token *declaredAfterQualifiedType(ArrayRef<Token> Tokens) {
  size_t I = 0, Scopes = 0;
  for (; I < Tokens.size() && Tokens[I].is(tok::raw_identifier);
       ++I, ++Scopes) {
    int Depth = 0;
    for (++I; I < Tokens.size() && (Depth > 0 || Tokens[I].is(tok::less)); ++I)
      Depth += Tokens[I].is(tok::less) - Tokens[I].is(tok::greater) -
               2 * Tokens[I].is(tok::greatergreater);
    if (I == Tokens.size() || Tokens[I].isNot(tok::coloncolon))
      break;
  }
  while (I < Tokens.size() && Tokens[I].isOneOf(tok::star, tok::amp))
    ++I;
  return Scopes != 0 && I < Tokens.size() && Tokens[I].is(tok::raw_identifier)
             ? &Tokens[I]
             : nullptr;
}

/// The tokens end in an object and its `.` or `->`.
static void nameThroughClass(Walk &W, ArrayRef<Token> Tokens) {
  std::string Object;
  size_t First = Tokens.size();
  for (; First >= 2 &&
         Tokens[First - 1].isOneOf(tok::period, tok::arrow, tok::coloncolon);
       First -= 2) {
    if (Tokens[First - 2].isNot(tok::raw_identifier))
      return;
    Object.insert(0, Tokens[First - 2].getRawIdentifier().str() +
                         (Object.empty() ? ""
                                         : tok::getPunctuatorSpelling(
                                               Tokens[First - 1].getKind())));
  }
  W.add({FactKind::ConstantThroughReference,
         W.spelled({Tokens[First].getLocation(), Tokens.back().getLocation()}),
         "std::decay_t<decltype(" +
             std::string(Tokens.back().is(tok::arrow), '*') + Object + ")>::"});
}

void matchLeniencies(Walk &W, const Observed &Seen) {
  if (Seen.Errors.empty())
    return;
  auto Insert = [&](SourceLocation Before, StringRef Text) {
    W.add({FactKind::Leniency, W.Places.spelling(Before).start(), Text.str()});
  };
  for (const FixItHint &Hint : Seen.Hints)
    if (llvm::is_contained({"template ", "typename ", "this->", " "},
                           Hint.CodeToInsert) &&
        Hint.RemoveRange.getBegin() == Hint.RemoveRange.getEnd())
      Insert(Hint.RemoveRange.getBegin(), Hint.CodeToInsert);

  for (SourceLocation Where : Seen.NoLoops)
    Insert(pragmaBefore(W, Where), "// ");

  llvm::StringSet<> Templates, Constants, Inherited;
  for (const NamedDecl *Member : W.Members) {
    const auto *Var = dyn_cast<VarDecl>(Member);
    const auto *Method = dyn_cast<CXXMethodDecl>(Member);
    if (isa<TemplateDecl>(Member))
      Templates.insert(Member->getName());
    if ((Var && Var->getType().isConstQualified()) ||
        isa<EnumConstantDecl>(Member) ||
        (Method && Method->isStatic() && Method->isConstexpr()))
      Constants.insert(Member->getName());
    if (Member->getDeclContext()->isDependentContext() &&
        (isa<ValueDecl>(Member) || isa<FunctionTemplateDecl>(Member)))
      Inherited.insert(Member->getName());
  }
  for (SourceLocation Name : Seen.Undeclared)
    if (Inherited.contains(W.Places.textOf(Name)))
      Insert(Name, "this->");

  for (SourceLocation Error :
       std::set(Seen.Errors.begin(), Seen.Errors.end())) {
    std::vector<Token> Tokens =
        Error.isValid() ? statementAt(W, Error) : std::vector<Token>();
    SourceLocation Spelled = W.Context.getSourceManager().getSpellingLoc(Error);
    for (size_t I = 0; I < Tokens.size() && Tokens[I].getLocation() < Spelled;
         ++I) {
      bool IsFirst = I == 0 || Tokens[I].isAtStartOfLine() ||
                     Tokens[I - 1].is(tok::l_paren);
      const Token *Name =
          IsFirst ? declaredAfterQualifiedType(ArrayRef(Tokens).drop_front(I))
                  : nullptr;
      if (Name && Spelled <= Name->getLocation())
        Insert(Tokens[I].getLocation(), "typename ");
    }
    for (size_t I = 2; I + 1 < Tokens.size(); ++I) {
      auto TextOf = [&](size_t At) {
        return Tokens[At].is(tok::raw_identifier)
                   ? Tokens[At].getRawIdentifier()
                   : "";
      };
      bool IsMember = Tokens[I - 1].isOneOf(tok::period, tok::arrow);
      if (Templates.contains(TextOf(I)) && Tokens[I + 1].is(tok::less) &&
          (IsMember || Tokens[I - 1].is(tok::coloncolon)))
        Insert(Tokens[I].getLocation(), "template ");
      if (TextOf(I - 1) == "template" && !TextOf(I).empty() &&
          Tokens[I + 1].is(tok::l_paren) &&
          Tokens[I - 2].isOneOf(tok::period, tok::arrow, tok::coloncolon))
        Insert(Tokens[I + 1].getLocation(), "<>");
      if (Constants.contains(TextOf(I)) && IsMember &&
          llvm::is_contained(Seen.NotConstant, Error))
        nameThroughClass(W, ArrayRef(Tokens).take_front(I));
    }
  }
}

} // namespace wavelift
