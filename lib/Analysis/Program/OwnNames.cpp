// Tells the user's names from the toolkit's where there is no syntax tree: in
// skipped branches and in macros that are never expanded, which are renamed
// too.
//
// A name is the user's if it is reached through an object or a scope, or if a
// declaration of it is in view. Stand-ins for the toolkit's own declarations,
// as in builds without CUDA, are renamed along with their uses.

#include "wavelift/Analysis/Program.h"
#include "wavelift/ApiMap/ApiMap.h"
#include "wavelift/ApiMap/Intrinsics.h"

using namespace llvm;

namespace wavelift {

static bool isType(const NameEntry *Entry) {
  return Entry && Entry->Kind >= NameKind::Record &&
         Entry->Kind <= NameKind::Scalar;
}

/// Whether an expression or a type may follow the word, but no declarator.
static bool isLeadingKeyword(const Token &T) {
  return T.isOneOf(
      {"return", "else",     "case",      "do",      "new",      "delete",
       "sizeof", "throw",    "typedef",   "using",   "typename", "static",
       "extern", "inline",   "constexpr", "goto",    "not",      "and",
       "or",     "operator", "co_return", "virtual", "friend",   "explicit",
       "public", "private",  "protected", "mutable", "register", "thread_local",
       "define"});
}

/// The token that says what a pair of braces is: "struct", "enum", "namespace",
/// "extern" or something else.
static TokenIndex headOfBraces(const TokenFile &Tokens, TokenIndex Open) {
  for (unsigned Distance = 1;; ++Distance) {
    const Token &T = Tokens.before(Open, Distance);
    if (T.isOneOf({"struct", "class"}) &&
        Tokens.before(Open, Distance + 1).is("enum"))
      continue;
    if (T.Kind == TokenKind::End ||
        T.isOneOf({"struct", "class", "union", "enum", "namespace", "extern",
                   ";", "{", "}", ")", "="}))
      return Open - Distance;
  }
}

static bool looksDeclared(const TokenFile &Tokens, TokenIndex At,
                          const NameEntry *Entry) {
  const Token &Before = Tokens.before(At), &After = Tokens.after(At);
  if (Entry && Entry->Kind == NameKind::Macro && !After.isOneOf({"=", ";"}))
    return false;
  if (Before.isOneOf({"struct", "class", "union", "enum"}))
    return After.isOneOf({"{", ":", "final"});
  if (Before.isOneOf({"using", "namespace"}))
    return After.isOneOf({"=", "{"});
  TokenIndex Open = Tokens[At].Enclosing;
  if (Before.isOneOf({"{", ","}) && Tokens[Open].is("{"))
    return Tokens[headOfBraces(Tokens, Open)].is("enum");
  if (!After.isOneOf({"=", ";", ",", ")", "(", "[", "{", ":"}))
    return false;
  unsigned Distance = 1;
  while (Tokens.before(At, Distance).isOneOf({"*", "&", "const", "volatile"}))
    ++Distance;
  const Token &Type = Tokens.before(At, Distance);
  if (Type.isOneOf({">", "}"}))
    return Type.is("}") ? isType(Entry) && After.is(";")
                        : After.isOneOf({"=", "{"});
  if (!Type.isIdentifier() || isLeadingKeyword(Type) ||
      Tokens.isMacroName(At - Distance))
    return false;
  // `a * b` and `a & b` declare only at the start of a statement or parameter.
  return Distance == 1 || After.is("=") || isType(findName(Type.Text)) ||
         Type.isOneOf({"void", "char", "int", "float", "double"});
}

/// The bracket that limits a declaration's scope, or NoIndex at file scope.
static TokenIndex scopeOf(const TokenFile &Tokens, TokenIndex Declaration) {
  for (TokenIndex Open = Tokens[Declaration].Enclosing; Open != NoIndex;
       Open = Tokens[Open].Enclosing) {
    if (!Tokens[Open].is("{"))
      return Open;
    TokenIndex Head = headOfBraces(Tokens, Open);
    bool IsTransparent = Tokens[Head].is("extern") ||
                         (Tokens[Head].is("namespace") && Head + 1 == Open) ||
                         (Tokens[Head].is("enum") &&
                          !Tokens[Head + 1].isOneOf({"class", "struct"}));
    if (!IsTransparent)
      return Open;
  }
  return NoIndex;
}

/// Whether braces are those of a class or a namespace.
static bool isNamedScope(const TokenFile &Tokens, TokenIndex Open) {
  return Tokens[Open].is("{") && Tokens[headOfBraces(Tokens, Open)].isOneOf(
                                     {"struct", "class", "namespace"});
}

const Program::Declarations &Program::findDeclarations(StringRef Name) const {
  auto [Slot, IsNew] = OwnDeclarations.try_emplace(Name);
  Declarations &Found = Slot->second;
  if (!IsNew)
    return Found;
  const NameEntry *Entry = findName(Name);
  for (TokenRef At : occurrences(Name)) {
    const TokenFile &Tokens = tokens(At.File);
    if (Tokens.isMacroName(At.Index) ? !Tokens.before(At.Index).is("define")
                                     : !looksDeclared(Tokens, At.Index, Entry))
      continue;
    Found.All.push_back(At);
    TokenIndex Open = scopeOf(Tokens, At.Index);
    if (Open == NoIndex || isNamedScope(Tokens, Open))
      Found.OutsideFunctions.push_back(At);
  }
  return Found;
}

/// The end of a scope. A parameter's or a loop variable's takes in the body.
static TokenIndex endOfScope(const TokenFile &Tokens, TokenIndex Open) {
  TokenIndex End = Tokens[Open].Partner;
  if (Tokens[Open].is("{"))
    return End;
  while (End < Tokens.size() && !Tokens[End].isOneOf({";", "{"}))
    ++End;
  return Tokens[End].is("{") ? Tokens[End].Partner : End;
}

/// Whether the use is in a namespace or a member function of the scope's name.
static bool isInNamedScope(const TokenFile &Tokens, TokenIndex Use,
                           StringRef Scope) {
  for (TokenIndex Open = Tokens[Use].Enclosing; Open != NoIndex;
       Open = Tokens[Open].Enclosing) {
    if (!Tokens[Open].is("{"))
      continue;
    for (TokenIndex I = Open - 1;
         I < Open && !Tokens[I].isOneOf({";", "{", "}"}); --I)
      if (Tokens[I].is(Scope) &&
          (Tokens[I + 1].is("::") || Tokens[I - 1].is("namespace")))
        return true;
  }
  return false;
}

/// Whether a declaration at file scope is of something of the user's own.
static bool isOwnGlobal(const Program &Code, TokenRef At,
                        const NameEntry *Entry) {
  if (!Entry || Entry->Target.empty() || Entry->Target == Entry->Name)
    return Code.branch(At).Compiled >= BranchUse::Maybe;
  const TokenFile &Tokens = Code.tokens(At.File);
  // A macro in HIP code is the project's own port of the name.
  if (Tokens.isMacroName(At.Index))
    return Code.isHipCode(At) || Entry->Target.contains("::") ||
           (Tokens.directiveOf(At.Index)->IsFunctionLike &&
            Entry->Kind != NameKind::Function &&
            Entry->Kind != NameKind::Macro);
  if (!Tokens.isUnconditional(At.Index))
    return false;
  // A definition cannot be the toolkit's, but a prototype repeats it.
  std::optional<CallTokens> Call = Tokens.callAfter(At.Index);
  if (Call)
    return Tokens[Call->Close + 1].is("{") && Entry->Library != "runtime";
  return !isType(Entry) ||
         (Tokens.after(At.Index).is("{") && Entry->Library != "runtime");
}

static bool isInScope(const Program &Code, TokenRef Use, TokenRef Declaration,
                      const NameEntry *Entry) {
  const TokenFile &Tokens = Code.tokens(Declaration.File);
  if (!Code.shareUnit(Use.File, Declaration.File))
    return false;
  TokenIndex Open = scopeOf(Tokens, Declaration.Index);
  if (Open == NoIndex)
    return isOwnGlobal(Code, Declaration, Entry);
  const TokenFile &UseTokens = Code.tokens(Use.File);
  if (UseTokens.before(Use.Index).is("::"))
    return false;
  // `cudaError cudaError` names the type first, and so do later declarations.
  if (isType(Entry) && !Tokens.after(Declaration.Index).is("{") &&
      !Tokens.before(Declaration.Index).is("using") &&
      UseTokens.after(Use.Index).isIdentifier())
    return false;
  TokenIndex Head = headOfBraces(Tokens, Open);
  bool IsNamed = isNamedScope(Tokens, Open);
  if (Use.File == Declaration.File &&
      Use.Index >= (IsNamed ? Open : Declaration.Index) &&
      Use.Index <= endOfScope(Tokens, Open))
    return true;
  return IsNamed && isInNamedScope(UseTokens, Use.Index, Tokens[Head + 1].Text);
}

static bool isReachedThroughScope(const TokenFile &Tokens, TokenIndex At,
                                  const NameEntry *Entry) {
  const Token &Before = Tokens.before(At), &Owner = Tokens.before(At, 2);
  if (Before.is("->"))
    return !isType(Entry) || !Tokens.after(At).isOneOf({"{", ";", "*"}) ||
           !Owner.isOneOf({")", "const", "noexcept", "mutable"});
  if (!Before.is("::"))
    return Before.is(".");
  // An enumerator may be qualified by its enumeration.
  const NameEntry *Scope = findName(Owner.Text);
  return Owner.isIdentifier() && !isLeadingKeyword(Owner) &&
         !Owner.is("const") && !Tokens.isMacroName(At - 2) &&
         !(Scope && Scope->Kind == NameKind::Enum);
}

static bool namesNamespace(const TokenFile &Tokens, TokenIndex At) {
  return Tokens.after(At).is("::") || Tokens.before(At).is("namespace") ||
         (Tokens.before(At).is("=") && Tokens.before(At, 3).is("namespace"));
}

/// Whether the project opens the namespace without including its library.
static bool isOwnNamespace(const Program &Code, TokenRef Use,
                           const NameEntry &Entry) {
  return !Code.seesLibrary(Use.File, Entry.Library) &&
         any_of(Code.declarationsOf(Entry.Name), [&](TokenRef At) {
           return Code.tokens(At.File).before(At.Index).is("namespace") &&
                  Code.shareUnit(At.File, Use.File);
         });
}

/// Whether the token is in an argument that its macro only makes a string of.
static bool becomesString(const Program &Code, TokenRef At) {
  const TokenFile &Tokens = Code.tokens(At.File);
  TokenIndex Open = Tokens[At.Index].Enclosing;
  if (!Tokens[Open].is("(") || !Tokens.before(At.Index).isOneOf({"(", ","}) ||
      !Tokens.after(At.Index).isOneOf({")", ","}))
    return false;
  std::vector<TokenRef> Macros =
      Code.macroDefinitions(Tokens.before(Open).Text);
  std::optional<CallTokens> Call = Tokens.callAfter(Open - 1);
  if (Macros.empty() || !Call)
    return false;
  size_t Position = count_if(Call->Arguments, [&](TokenSpan Argument) {
    return Argument.End <= At.Index;
  });
  return all_of(Macros, [&](TokenRef Name) {
    const TokenFile &Other = Code.tokens(Name.File);
    const Directive &Macro = *Other.directiveOf(Name.Index);
    bool IsString = false;
    for (TokenIndex I = Macro.Body.First;
         Position < Macro.Parameters.size() && I < Macro.Body.End; ++I) {
      if (!Other[I].is(Macro.Parameters[Position]))
        continue;
      if (!Other.before(I).is("#"))
        return false;
      IsString = true;
    }
    return IsString;
  });
}

static bool isAliasName(const TokenFile &Tokens, TokenIndex At) {
  if (Tokens.before(At).isOneOf({"namespace", "using"}))
    return Tokens.after(At).is("=");
  return Tokens.after(At).is(";") && Tokens.before(At, 2).is("typedef");
}

bool Program::isUsers(TokenRef At) const {
  const TokenFile &Tokens = tokens(At.File);
  StringRef Name = token(At).Text;
  if (const Directive *Line = Tokens.directiveOf(At.Index);
      Line && is_contained(Line->Parameters, Name))
    return true;
  if (becomesString(*this, At) ||
      (Name.starts_with("__") && is_contained(warpIntrinsics(), Name) &&
       ownHipMacro(At)))
    return true;
  const NameEntry *Entry = findName(Name);
  // As in `namespace cub = hipcub;`, the project's own port of the name.
  if (Entry && isHipCode(At) && !Entry->Target.empty() &&
      Entry->Target != Name && isAliasName(Tokens, At.Index))
    return true;
  if (Entry && Entry->Kind == NameKind::Namespace &&
      isOwnNamespace(*this, At, *Entry))
    return true;
  // The parser knows all libraries' types, also those that are not included.
  auto IsOwnType = [&](TokenRef Declaration) {
    return scopeOf(tokens(Declaration.File), Declaration.Index) == NoIndex &&
           isInScope(*this, At, Declaration, Entry);
  };
  if (auto Bound = Bindings.find(range(At).start()); Bound != Bindings.end())
    return Bound->second ||
           (isType(Entry) &&
            any_of(findDeclarations(Name).OutsideFunctions, IsOwnType));
  if (isReachedThroughScope(Tokens, At.Index, Entry))
    return true;
  if (Entry && Entry->Kind == NameKind::Namespace)
    return !namesNamespace(Tokens, At.Index);
  // A macro with parameters leaves the type of its name alone.
  bool IsType =
      !Tokens.directiveOf(At.Index) &&
      (Tokens.after(At.Index).isIdentifier() || Tokens.after(At.Index).is("*"));
  auto IsInView = [&](TokenRef Declaration) {
    if (const TokenFile &Other = tokens(Declaration.File);
        IsType && Other.isMacroName(Declaration.Index) &&
        Other.directiveOf(Declaration.Index)->IsFunctionLike)
      return false;
    return isInScope(*this, At, Declaration, Entry);
  };
  // A local name that is in view is among the last that were declared.
  constexpr size_t MostLocals = 50;
  const auto &[All, OutsideFunctions] = findDeclarations(Name);
  ArrayRef<TokenRef> Earlier =
      ArrayRef(All).take_front(upper_bound(All, At) - All.begin());
  return any_of(Earlier.take_back(MostLocals), IsInView) ||
         any_of(OutsideFunctions, IsInView);
}

} // namespace wavelift
