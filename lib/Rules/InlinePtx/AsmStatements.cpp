// A statement's text is often put together by macros. Those that the statement
// uses are expanded. Where a macro around it supplies a part with `#`, that is
// an operand if it is always a number, and else each argument gives a variant.

#include "AsmStatements.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace wavelift {
namespace {

/// A token. Unlike a file's, it may have been made by `#`.
struct Word {
  std::string Text;
  bool IsString = false;
};
using Words = std::vector<Word>;
using Bindings = StringMap<Words>;
using ArgumentList = SmallVector<StringRef, 1>;

Words wordsOf(ArrayRef<Token> Tokens) {
  Words All;
  for (const Token &T : Tokens)
    All.push_back({T.Text.str(), T.Kind == TokenKind::String});
  return All;
}

std::string contentsOf(StringRef Literal) {
  if (Literal.consume_front("R\"")) {
    size_t Fence = Literal.find('(');
    return Literal.slice(Fence + 1, Literal.size() - Fence - 2).str();
  }
  std::string Text;
  for (size_t I = 1; I + 1 < Literal.size(); ++I) {
    bool IsEscape = Literal[I] == '\\';
    char C = Literal[I += IsEscape];
    Text += !IsEscape ? C : C == 'n' ? '\n' : C == 't' || C == 'r' ? ' ' : C;
  }
  return Text;
}

Word stringised(ArrayRef<Word> Argument) {
  std::string Text;
  for (const Word &Each : Argument) {
    if (!Text.empty() && isAlnum(Text.back()) && isAlnum(Each.Text.front()))
      Text += ' ';
    Text += Each.Text;
  }
  return {'"' + Text + '"', /*IsString=*/true};
}

/// Expands the project's macros, as far as the text of a statement needs it.
class Expander {
public:
  Expander(const Program &Code, FileId From) : Code(Code), From(From) {}

  Words substitute(ArrayRef<Token> Body, const Bindings &Bound);
  Words expand(ArrayRef<Word> Text);

private:
  std::optional<TokenRef> definitionOf(StringRef Name) const;

  const Program &Code;
  FileId From;
  /// Ends macros that refer to themselves, or that grow exponentially.
  unsigned StepsLeft = 200;
};

std::optional<TokenRef> Expander::definitionOf(StringRef Name) const {
  std::vector<TokenRef> Found = Code.macroDefinitions(Name);
  erase_if(Found, [&](TokenRef At) {
    return !Code.shareUnit(At.File, From) ||
           Code.branch(At).Compiled == BranchUse::Never;
  });
  auto Is = [&](StringRef Constraint) {
    return [=, this](TokenRef At) {
      return Code.tokens(At.File).after(At.Index).is(Constraint);
    };
  };
  // The constraint for a pointer, which has 64 bits wherever HIP runs.
  if (any_of(Found, Is("\"l\"")))
    erase_if(Found, Is("\"r\""));
  auto Line = [&](TokenRef At) {
    const TokenFile &File = Code.tokens(At.File);
    return joinTokens(File.tokens(File.directiveOf(At.Index)->All));
  };
  if (Found.empty() || !all_equal(map_range(Found, Line)))
    return std::nullopt;
  return Found.front();
}

Words Expander::substitute(ArrayRef<Token> Body, const Bindings &Bound) {
  Words Out;
  for (size_t I = 0; I < Body.size(); ++I) {
    bool Quotes = Body[I].is("#") && I + 1 < Body.size() &&
                  Bound.contains(Body[I + 1].Text);
    if (Quotes)
      Out.push_back(stringised(Bound.at(Body[++I].Text)));
    else if (Bound.contains(Body[I].Text))
      append_range(Out, expand(Bound.at(Body[I].Text)));
    else
      append_range(Out, wordsOf(Body[I]));
  }
  return Out;
}

/// Takes the arguments in parentheses off the front of \p Text.
Bindings takeArguments(ArrayRef<Word> &Text, const Directive &Macro) {
  Bindings Bound;
  size_t Position = 0;
  int Depth = 0;
  do {
    const Word &Next = Text.consume_front();
    Depth -= Next.Text == ")";
    if (Depth == 1 && Next.Text == "," &&
        Position + 1 < Macro.Parameters.size())
      ++Position;
    else if (Depth > 0 && !Macro.Parameters.empty())
      Bound[Macro.Parameters[Position]].push_back(Next);
    Depth += Next.Text == "(";
  } while (Depth > 0 && !Text.empty());
  for (StringRef Parameter : Macro.Parameters)
    Bound.try_emplace(Parameter);
  return Bound;
}

Words Expander::expand(ArrayRef<Word> Text) {
  constexpr size_t MostWords = 10'000;
  Words Out;
  while (!Text.empty()) {
    const Word &Next = Text.consume_front();
    std::optional<TokenRef> Name = definitionOf(Next.Text);
    const Directive *Macro =
        Name ? Code.tokens(Name->File).directiveOf(Name->Index) : nullptr;
    if (!Macro || StepsLeft == 0 ||
        (Macro->IsFunctionLike && (Text.empty() || Text[0].Text != "("))) {
      Out.push_back(Next);
      continue;
    }
    --StepsLeft;
    Bindings Bound =
        Macro->IsFunctionLike ? takeArguments(Text, *Macro) : Bindings();
    Words Replacement =
        expand(substitute(Code.tokens(Name->File).tokens(Macro->Body), Bound));
    append_range(Out, Replacement.size() > MostWords ? Words{Next}
                                                     : std::move(Replacement));
  }
  return Out;
}

/// Adds what each invocation gives the \p Wanted parameters of the macro around
/// \p Inside. False if any is not a single name or number.
bool collectArguments(const Program &Code, TokenRef Inside,
                      const ArgumentList &Wanted, std::set<ArgumentList> &Found,
                      unsigned Depth = 0) {
  constexpr unsigned MostLevels = 4;
  const Directive &Macro = *Code.tokens(Inside.File).macroAround(Inside.Index);
  for (TokenRef Use : Code.occurrences(Macro.Name)) {
    const TokenFile &File = Code.tokens(Use.File);
    if (File.isMacroName(Use.Index) || !Code.shareUnit(Use.File, Inside.File))
      continue;
    std::optional<CallTokens> Call = File.callAfter(Use.Index);
    if (!Call || Call->Arguments.size() != Macro.Parameters.size())
      return false;
    ArgumentList Given = Wanted;
    for (auto [Parameter, Argument] : zip(Macro.Parameters, Call->Arguments))
      for (auto [Name, Value] : zip(Wanted, Given))
        if (Name == Parameter)
          Value = Argument.size() == 1 ? File[Argument.First].Text : "";
    const Directive *Outer = File.macroAround(Use.Index);
    auto IsPassedOn = [&](StringRef Value) {
      return Outer && is_contained(Outer->Parameters, Value);
    };
    // An argument that another macro passes on is expanded on its way.
    auto IsPlain = [&](StringRef Value) {
      return !Value.empty() &&
             all_of(Value, [](char C) { return isAlnum(C) || C == '_'; }) &&
             (Depth == 0 || Code.macroDefinitions(Value).empty());
    };
    if (!all_of(Given, IsPlain))
      return false;
    if (none_of(Given, IsPassedOn))
      Found.insert(Given);
    else if (Depth == MostLevels ||
             !collectArguments(Code, Use, Given, Found, Depth + 1))
      return false;
  }
  return true;
}

class StatementReader {
public:
  StatementReader(const RuleContext &Context, TokenRef Keyword, TokenIndex Open)
      : Context(Context), File(Context.Code.tokens(Keyword.File)), Open(Open),
        Asm{Keyword.File, {Keyword.Index, File[Open].Partner + 1}} {}

  AsmStatement read();

private:
  void split();
  std::string textOf(TokenSpan Span, const Bindings &Bound);
  void addOperand(AsmVariant &To, TokenSpan Operand, const Bindings &Bound);
  AsmVariant &addVariant(const ArgumentList &Arguments);
  bool readAsImmediates(const std::set<ArgumentList> &Given);

  const RuleContext &Context;
  const TokenFile &File;
  TokenIndex Open;
  AsmStatement Asm;
  TokenSpan Text;
  SmallVector<TokenSpan> Operands;
  size_t Colons = 0;
};

void StatementReader::split() {
  TokenIndex First = Open + 1, Close = File[Open].Partner;
  for (TokenIndex I = First; I <= Close; ++I) {
    const Token &T = File[I];
    Asm.IsAssembled |= T.InDirective != File[Open].InDirective;
    if (T.is("#") && File.macroAround(I) && T.Enclosing == Open &&
        !is_contained(Asm.Selectors, File[I + 1].Text))
      Asm.Selectors.push_back(File[I + 1].Text);
    if (I != Close && (T.Enclosing != Open || !T.isOneOf({":", "::", ","})))
      continue;
    if (Colons == 0)
      Text = {Open + 1, I};
    else if (Colons < 3 && First != I)
      Operands.push_back({First, I});
    Colons += T.Text.count(':');
    First = I + 1;
  }
}

std::string StatementReader::textOf(TokenSpan Span, const Bindings &Bound) {
  Expander Macros(Context.Code, Asm.File);
  std::string Joined;
  for (const Word &Each :
       Macros.expand(Macros.substitute(File.tokens(Span), Bound))) {
    Asm.IsAssembled |= !Each.IsString;
    if (Each.IsString)
      Joined += contentsOf(Each.Text);
  }
  return Joined;
}

void StatementReader::addOperand(AsmVariant &To, TokenSpan Operand,
                                 const Bindings &Bound) {
  TokenIndex Paren = File[Operand.End - 1].Partner;
  if (!File[Paren].is("(") || Paren <= Operand.First) {
    Asm.IsAssembled = true;
    return;
  }
  TokenSpan Inner{Paren + 1, Operand.End - 1};
  bool IsPrimary = true;
  for (TokenIndex I = Inner.First; I < Inner.End; ++I) {
    const Token &T = File[I];
    To.Options.BindOperands |= T.isOneOf({"++", "--", "=", "+=", "-="}) ||
                               (T.isIdentifier() && File[I + 1].is("("));
    // A macro's parameter may stand for any expression.
    if (T.Enclosing == Paren)
      IsPrimary &=
          !File.macroAround(I) && (T.Kind != TokenKind::Punctuation ||
                                   T.isOneOf({".", "->", "::", "[", "]"}));
  }
  std::string Value =
      Inner.empty() ? "" : Context.portedText(File.range(Inner));
  To.Operands.push_back({textOf({Operand.First, Paren}, Bound),
                         IsPrimary ? Value : "(" + Value + ")"});
}

AsmVariant &StatementReader::addVariant(const ArgumentList &Arguments) {
  Bindings Bound;
  for (auto [Name, Value] : zip(Asm.Selectors, Arguments))
    Bound[Name] = {{Value.str()}};
  AsmVariant &New = Asm.Variants.emplace_back(Arguments, textOf(Text, Bound));
  for (TokenSpan Operand : Operands)
    addOperand(New, Operand, Bound);
  New.Options.IsExtended = Colons > 0;
  return New;
}

/// Numbers that stand where operands do become operands, so that one port
/// serves for all of them.
bool StatementReader::readAsImmediates(const std::set<ArgumentList> &Given) {
  auto IsDecimal = [](StringRef Value) { return all_of(Value, isDigit); };
  if (Colons == 0 ||
      !all_of(Given, [&](auto &Each) { return all_of(Each, IsDecimal); }))
    return false;
  for (TokenIndex I = Open + 1; I < File[Open].Partner; ++I)
    if (File[I].is("#") &&
        (I >= Text.End || (!File[I - 1].Text.ends_with(" \"") &&
                           !File[I - 1].Text.ends_with(",\""))))
      return false;
  SmallVector<std::string> Names;
  for (size_t I = 0; I < Asm.Selectors.size(); ++I)
    Names.push_back("%" + utostr(Operands.size() + I));
  AsmVariant &Only = addVariant(ArgumentList(Names.begin(), Names.end()));
  Only.Arguments.clear();
  for (StringRef Parameter : std::exchange(Asm.Selectors, {}))
    Only.Operands.push_back({"n", ("(" + Parameter + ")").str()});
  return true;
}

AsmStatement StatementReader::read() {
  split();
  std::set<ArgumentList> Given;
  bool IsKnown =
      !Asm.Selectors.empty() &&
      collectArguments(Context.Code, {Asm.File, Open}, Asm.Selectors, Given);
  if (IsKnown && !readAsImmediates(Given))
    for (const ArgumentList &Arguments : Given)
      addVariant(Arguments);
  if (Asm.Variants.empty())
    addVariant(Given.empty() ? ArgumentList() : *Given.begin());
  Asm.IsAssembled |= !IsKnown && !Asm.Selectors.empty();
  return std::move(Asm);
}

TokenIndex afterQualifiers(const TokenFile &File, TokenIndex Keyword) {
  TokenIndex I = Keyword + 1;
  while (File[I].isOneOf({"volatile", "__volatile__", "__volatile", "inline"}))
    ++I;
  return I;
}

/// Whether the macro is another name for the keyword at \p At.
bool standsForKeyword(const TokenFile &File, const Directive &Macro,
                      TokenIndex At) {
  TokenIndex I = afterQualifiers(File, At);
  if (Macro.IsFunctionLike && Macro.Parameters.size() == 1 && File[I].is("(") &&
      File[I + 1].is(Macro.Parameters.front()) && File[I + 2].is(")"))
    I += 3;
  else if (Macro.IsFunctionLike)
    return false;
  return At == Macro.Body.First && I >= Macro.Body.End;
}

} // namespace

std::vector<AsmStatement> findAsmStatements(const RuleContext &Context) {
  const Program &Code = Context.Code;
  std::vector<AsmStatement> Statements;
  SmallVector<StringRef> Keywords = {"asm", "__asm__", "__asm"};
  for (size_t I = 0; I < Keywords.size(); ++I) {
    for (TokenRef At : Code.occurrences(Keywords[I])) {
      const TokenFile &File = Code.tokens(At.File);
      const Directive *Macro = File.macroAround(At.Index);
      TokenIndex Open = afterQualifiers(File, At.Index);
      if (Macro && standsForKeyword(File, *Macro, At.Index)) {
        if (!is_contained(Keywords, Macro->Name))
          Keywords.push_back(Macro->Name);
      } else if (File[Open].is("(") && File[Open].Partner != NoIndex &&
                 !File.isMacroName(At.Index) &&
                 !File.before(At.Index, 2).is("WAVELIFT_PTX") &&
                 Code.branch(At).Compiled != BranchUse::NvidiaOnly) {
        Statements.push_back(StatementReader(Context, At, Open).read());
      }
    }
  }
  return Statements;
}

} // namespace wavelift
