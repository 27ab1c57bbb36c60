#include "wavelift/Analysis/SpelledTypes.h"
#include "wavelift/Analysis/Outline.h"

using namespace llvm;

namespace wavelift {

static bool isName(const Token &T) {
  return T.isIdentifier() &&
         !T.isOneOf({"return", "else", "if", "while", "for", "do", "case",
                     "new", "delete", "throw", "goto", "define", "operator"});
}

static bool isQualifier(const Token &T) {
  return T.isOneOf({"const", "volatile", "__restrict__", "__restrict"});
}

static bool isCastWord(const Token &T) { return T.Text.ends_with("_cast"); }

/// The `<` for the `>` at \p Close, if they hold template arguments.
static std::optional<TokenIndex> openingAngle(const TokenFile &File,
                                              TokenIndex Close) {
  for (TokenIndex I = Close; I > 0 && Close - I < 24; --I)
    if (File[I].is("<") && File.closingAngle(I) == Close)
      return I;
  return std::nullopt;
}

TokenSpan operandFrom(const TokenFile &File, TokenIndex First) {
  TokenIndex I = First;
  while (File[I].isOneOf({"*", "-", "+", "&"}))
    ++I;
  if (isCastWord(File[I]))
    I = File.closingAngle(I + 1).value_or(I) + 1;
  else if (!File[I].is("("))
    ++I;
  while (I < File.size()) {
    if (File[I].isOneOf({"(", "["}) && File[I].Partner != NoIndex)
      I = File[I].Partner + 1;
    else if (File[I].isOneOf({".", "->", "::"}))
      I += 2;
    else if (File[I].isOneOf({"++", "--"}) ||
             (File[I - 1].is(")") && isName(File[I])))
      ++I;
    else
      break;
  }
  return {First, std::min(I, File.size())};
}

TokenSpan operandUpTo(const TokenFile &File, TokenIndex End) {
  TokenIndex I = End;
  while (I > 0) {
    --I;
    if (File[I].isOneOf({")", "]"}) && File[I].Partner != NoIndex) {
      I = File[I].Partner;
      if (File.before(I).is(">"))
        I = openingAngle(File, I - 1).value_or(I);
      if (!isName(File.before(I)) && !File.before(I).isOneOf({")", "]"}))
        break;
    } else if (I > 1 && File[I - 1].isOneOf({".", "->", "::"})) {
      --I;
    } else {
      break;
    }
  }
  // A cast, as in `(half)x`.
  if (File.before(I).is(")") && File.before(I, 3).is("(") &&
      !File.before(I, 4).isOneOf({"if", "while"}))
    I -= 3;
  return {I, End};
}

SmallVector<TokenSpan> elementsAt(const TokenFile &File, TokenIndex Open) {
  SmallVector<TokenSpan> Elements;
  if (!File[Open].is("{") || File[Open].Partner == NoIndex)
    return Elements;
  TokenIndex First = Open + 1;
  for (TokenIndex I = First; I <= File[Open].Partner; ++I) {
    if (File[I].is("<"))
      I = std::min(File.closingAngle(I).value_or(I), File[Open].Partner - 1);
    if (I == File[Open].Partner ||
        (File[I].is(",") && File[I].Enclosing == Open)) {
      if (First != I)
        Elements.push_back({First, I});
      First = I + 1;
    }
  }
  return Elements;
}

/// The type of the first declarator of the statement that has the \p Comma.
static StringRef firstDeclaredType(const TokenFile &File, TokenIndex Comma) {
  TokenIndex Scope = File[Comma].Enclosing;
  if (File[Scope].isOneOf({"(", "["}) ||
      (Scope != NoIndex && File.before(Scope).isOneOf({"=", ",", "{", "("})))
    return {};
  StringRef Type;
  for (TokenIndex I = Comma;
       I > 0 && Comma - I < 200 && I != Scope && !File[I].is(";"); --I)
    if (File[I].isOneOf({")", "]"}) && File[I].Partner != NoIndex)
      I = std::max<TokenIndex>(File[I].Partner, 1);
    else if (Type.empty() && File[I].Enclosing == Scope &&
             !File.before(I).isOneOf({",", "*", "&"}))
      Type = declaredType(File, I);
  return Type;
}

StringRef declaredType(const TokenFile &File, TokenIndex Name) {
  if (!isName(File[Name]) ||
      !File.after(Name).isOneOf({"=", ";", ",", ")", "(", "[", "{", ":"}))
    return {};
  TokenIndex I = Name;
  bool MayBeProduct = false;
  for (; File.before(I).isOneOf({"*", "&"}) || isQualifier(File.before(I)); --I)
    MayBeProduct = true;
  if (File.before(I).is(","))
    return firstDeclaredType(File, I - 1);
  if (File.before(I).is(">"))
    I = openingAngle(File, I - 1).value_or(I);
  if (!isName(File.before(I)))
    return {};
  const Token &Lead = File.before(I, 2);
  // In brackets only a parameter is a declaration, and a body follows those.
  const Token &Open = File[File[Name].Enclosing];
  bool IsParameter =
      Open.is("(") && Lead.isOneOf({"(", ","}) &&
      File.after(Open.Partner).isOneOf({"{", "const", "noexcept", "->"}) &&
      isName(File.before(File[Name].Enclosing));
  if (MayBeProduct && !IsParameter && !isName(Lead) &&
      !Lead.isOneOf({";", "{", "}", "::", ":"}))
    return {};
  return File[I - 1].Text;
}

/// By name, the declarations outside functions and parameter lists. A look-up
/// that went through all uses of a common name would take quadratic time.
static StringMap<std::vector<TokenRef>>
findOuterDeclarations(const Program &Code) {
  StringMap<std::vector<TokenRef>> Declarations;
  for (const ProgramFile &Each : Code.files()) {
    const TokenFile &File = Each.Tokens;
    for (TokenIndex I = 0; I < File.size(); ++I)
      if (File[I].isIdentifier() && !File[File[I].Enclosing].is("(") &&
          !functionAround(Code, {Each.id(), I}) &&
          !declaredType(File, I).empty())
        Declarations[File[I].Text].push_back({Each.id(), I});
  }
  return Declarations;
}

static ArrayRef<TokenRef> outerDeclarations(const Program &Code,
                                            StringRef Name) {
  const auto &All = Code.facts<findOuterDeclarations>();
  auto Found = All.find(Name);
  return Found == All.end() ? ArrayRef<TokenRef>() : ArrayRef(Found->second);
}

std::optional<TokenRef> findDeclaration(const Program &Code, TokenRef Name) {
  const TokenFile &File = Code.tokens(Name.File);
  ArrayRef<TokenRef> All = Code.occurrences(Code.token(Name).Text);
  bool IsMember = File.before(Name.Index).isOneOf({".", "->"});
  const FunctionHead *Head = functionAround(Code, Name);
  TokenRef Start{Name.File, Head ? Head->First : Name.Index};
  for (const TokenRef *At = upper_bound(All, Name);
       !IsMember && At != All.begin() && At[-1] >= Start; --At) {
    const Token &Scope = File[File[At[-1].Index].Enclosing];
    if ((!Scope.is("{") || Scope.Partner > Name.Index) &&
        !declaredType(File, At[-1].Index).empty())
      return At[-1];
  }
  // Outside functions, all declarations must agree.
  std::optional<TokenRef> Found;
  for (TokenRef At : outerDeclarations(Code, Code.token(Name).Text)) {
    if (!Code.shareUnit(At.File, Name.File))
      continue;
    if (Found && declaredType(Code.tokens(At.File), At.Index) !=
                     declaredType(Code.tokens(Found->File), Found->Index))
      return std::nullopt;
    Found = At;
  }
  return Found;
}

/// What a cast or one of the toolkit's functions gives, by its name.
static StringRef resultByName(StringRef Name) {
  if (Name.consume_front("make_"))
    return Name;
  if (Name.starts_with("__") && Name.drop_back().ends_with("_r"))
    Name = Name.drop_back(3);
  if (Name.starts_with("__"))
    for (StringRef Type : {"half", "half2", "bfloat16", "bfloat162"})
      if (Name.ends_with(Type))
        return Type;
  return Name;
}

static StringRef typeOfCall(const Program &Code, TokenRef Open) {
  const TokenFile &File = Code.tokens(Open.File);
  const Token &Name = File.before(Open.Index);
  if (Name.is(">"))
    return File.before(Open.Index, 2 + File.before(Open.Index, 2).is("*")).Text;
  TokenIndex First = Open.Index + 1;
  for (StringRef Prefix :
       {"__hadd", "__hsub", "__hmul", "__hfma", "__hneg", "__habs", "__hmax",
        "__hmin", "__hdiv", "__h2div", "h2", "__ldg", "__shfl"})
    if (Name.Text.starts_with(Prefix))
      return typeOfOperand(
          Code, Open.File,
          operandFrom(File, First + 2 * Name.Text.ends_with("_sync")));
  if (Name.isIdentifier() && !Name.Text.starts_with("make_"))
    if (StringRef Type = typeOfOperand(Code, Open.File, {First - 2, First - 1});
        !Type.empty())
      return Type;
  return resultByName(Name.Text);
}

static StringRef typeOfName(const Program &Code, FileId Id, TokenSpan Span) {
  const TokenFile &File = Code.tokens(Id);
  TokenIndex Last = Span.End - 1;
  if (Span.size() > 2 && File[Last].isOneOf({"x", "y", "z", "w"})) {
    StringRef Whole = typeOfOperand(Code, Id, {Span.First, Last - 1});
    if (!Whole.empty() && is_contained("234", Whole.back()))
      return Whole == "dim3" ? "unsigned" : Whole.drop_back();
  }
  std::optional<TokenRef> At = findDeclaration(Code, {Id, Last});
  if (!At)
    return {};
  StringRef Type = declaredType(Code.tokens(At->File), At->Index);
  if (Type != "auto" || At->File != Id || !File.after(At->Index).is("="))
    return Type;
  TokenSpan Value = operandFrom(File, At->Index + 2);
  return Value.End < Span.First && File[Value.End].is(";")
             ? typeOfOperand(Code, Id, Value)
             : StringRef();
}

StringRef typeOfOperand(const Program &Code, FileId Id, TokenSpan Span) {
  const TokenFile &File = Code.tokens(Id);
  if (Span.empty() || operandFrom(File, Span.First).End < Span.End)
    return {};
  while (Span.size() > 1 && File[Span.First].isOneOf({"*", "-", "+", "&"}))
    ++Span.First;
  const Token &First = File[Span.First], &Last = File[Span.End - 1];
  if (First.is("(") && First.Partner == Span.End - 1)
    return typeOfOperand(Code, Id, {Span.First + 1, Span.End - 1});
  if (First.is("(") && First.Partner < Span.End &&
      !File.after(First.Partner).isOneOf({"[", ".", "->"}))
    return File.before(First.Partner, 1 + File.before(First.Partner).is("*"))
        .Text;
  if (Last.is("]") && Last.Partner < Span.End)
    return typeOfOperand(Code, Id, {Span.First, Last.Partner});
  if (Last.is(")") && Last.Partner < Span.End)
    return typeOfCall(Code, {Id, Last.Partner});
  return Last.isIdentifier() ? typeOfName(Code, Id, Span) : StringRef();
}

SmallVector<TokenIndex> fieldsAt(const TokenFile &File, TokenIndex Body) {
  SmallVector<TokenIndex> Fields;
  bool IsData = true;
  for (TokenIndex I = Body + 1; I < std::min(File[Body].Partner, File.size());
       ++I) {
    if (File[I].isOneOf({"static", "typedef", "using", "friend", "template"}))
      IsData = false;
    if (IsData && File.after(I).isOneOf({";", ",", "[", "=", "{"}) &&
        !File.before(I).isOneOf({"struct", "class", "enum", "union"}) &&
        !declaredType(File, I).empty())
      Fields.push_back(I);
    IsData |= File[I].isOneOf({";", "{"});
    if (File[I].isOneOf({"(", "[", "{"}) && File[I].Partner != NoIndex)
      I = File[I].Partner;
  }
  return Fields;
}

/// The declared type, unless the name is that of a pointer or an array.
static StringRef valueType(const TokenFile &File, TokenIndex Name) {
  return File.before(Name).isOneOf({"*", "__restrict__"}) ||
                 File.after(Name).is("[")
             ? StringRef()
             : declaredType(File, Name);
}

static StringRef parameterType(const Program &Code, TokenRef Callee,
                               size_t Position) {
  std::optional<StringRef> Agreed;
  for (TokenRef At : Code.occurrences(Code.token(Callee).Text)) {
    ArrayRef<FunctionHead> Heads =
        Code.facts<findOutlines>()[At.File].Functions;
    const FunctionHead *Head = partition_point(
        Heads, [&](const FunctionHead &Each) { return Each.Name < At.Index; });
    if (Head == Heads.end() || Head->Name != At.Index ||
        Head->Parameters.Arguments.size() <= Position ||
        !Code.shareUnit(At.File, Callee.File))
      continue;
    ArrayRef<Token> Words = Code.tokens(At.File)
                                .tokens(Head->Parameters.Arguments[Position])
                                .drop_while(isQualifier);
    if (Words.empty() || (Agreed && *Agreed != Words[0].Text) ||
        any_of(Words, [](const Token &T) { return T.isOneOf({"*", "["}); }))
      return {};
    Agreed = Words[0].Text;
  }
  return Agreed.value_or("");
}

/// The body of the struct of that name, if there is just one.
static std::optional<TokenRef> findStruct(const Program &Code, StringRef Name,
                                          FileId User) {
  SmallVector<TokenRef> Bodies;
  for (TokenRef At : Code.occurrences(Name)) {
    const TokenFile &File = Code.tokens(At.File);
    const Token &Before = File.before(At.Index);
    TokenIndex Body = NoIndex;
    if (Before.is("}") && File.before(Before.Partner).is("struct"))
      Body = Before.Partner;
    else if (File.after(At.Index).is("{") && Before.isOneOf({"struct", ")"}))
      Body = At.Index + 1;
    if (Body != NoIndex && Code.shareUnit(At.File, User))
      Bodies.push_back({At.File, Body});
  }
  return Bodies.size() == 1 ? std::optional(Bodies[0]) : std::nullopt;
}

/// The type of the element at \p Position of the list at \p Open.
static StringRef elementType(const Program &Code, TokenRef Open,
                             size_t Position) {
  const TokenFile &File = Code.tokens(Open.File);
  TokenIndex Name = Open.Index - File.before(Open.Index).is("=");
  if (File.before(Name).is("]") && File.before(Name).Partner != NoIndex)
    return declaredType(File, File.before(Name).Partner - 1);
  StringRef Struct =
      expectedType(Code, Open.File, {Open.Index, File[Open.Index].Partner + 1});
  std::optional<TokenRef> Body = findStruct(Code, Struct, Open.File);
  if (!Body)
    return {};
  const TokenFile &Home = Code.tokens(Body->File);
  if (any_of(Code.occurrences(Struct), [&](TokenRef At) {
        return At.File == Body->File &&
               Home[At.Index].Enclosing == Body->Index &&
               Home.after(At.Index).is("(");
      }))
    return parameterType(Code, {Body->File, Body->Index - 1}, Position);
  SmallVector<TokenIndex> Fields = fieldsAt(Home, Body->Index);
  if (Position >= Fields.size())
    return {};
  // Where braces are left out, several elements go to one field.
  for (auto [Field, Element] :
       zip(ArrayRef(Fields).take_front(Position), elementsAt(File, Open.Index)))
    if (!File[Element.First].is("{") && !File[Element.First].isIdentifier() &&
        !is_contained({"int", "unsigned", "float", "double", "bool", "char",
                       "long", "short", "size_t"},
                      valueType(Home, Field)))
      return {};
  return valueType(Home, Fields[Position]);
}

/// The type that the name before a bracket declares, or else is.
static StringRef constructedType(const TokenFile &File, TokenIndex Open) {
  return declaredType(File, Open - 1).empty() ? File.before(Open).Text
                                              : valueType(File, Open - 1);
}

static StringRef argumentType(const Program &Code, TokenRef Open,
                              TokenSpan Span) {
  const TokenFile &File = Code.tokens(Open.File);
  auto Position = static_cast<size_t>(
      count_if(File.tokens({Open.Index, Span.First}), [&](const Token &T) {
        return T.is(",") && T.Enclosing == Open.Index;
      }));
  if (File[Open.Index].is("{"))
    return elementType(Code, Open, Position);
  TokenIndex Callee = Open.Index - 1;
  if (File[Callee].is(">>>"))
    while (Callee > 0 && !File[Callee + 1].is("<<<"))
      --Callee;
  if (!isName(File[Callee]))
    return {};
  StringRef Type = parameterType(Code, {Open.File, Callee}, Position);
  if (Type.empty() && Position == 0 && File[Span.End].is(")") &&
      !File[Span.First].is("{"))
    return constructedType(File, Open.Index);
  return Type;
}

StringRef expectedType(const Program &Code, FileId Id, TokenSpan Span) {
  const TokenFile &File = Code.tokens(Id);
  const Token &Before = File.before(Span.First);
  TokenIndex Open = File[Span.First].Enclosing;
  if (!File[Span.End].isOneOf({";", ",", ")", "}", ">>>"}))
    return {};
  if (Before.is("<<<") ||
      (Before.is(",") &&
       File.before(operandUpTo(File, Span.First - 1).First).is("<<<")))
    return "dim3";
  if (Before.is("=")) {
    TokenSpan Target = operandUpTo(File, Span.First - 1);
    if (Target.empty() || File[Target.End - 1].is("]"))
      return {};
    std::optional<TokenRef> At = findDeclaration(Code, {Id, Target.End - 1});
    return At ? valueType(Code.tokens(At->File), At->Index) : StringRef();
  }
  if (Before.is("return")) {
    const FunctionHead *Head = functionAround(Code, {Id, Span.First});
    return Head ? valueType(File, Head->Name) : StringRef();
  }
  if (isName(Before) && File[Span.First].is("{"))
    return constructedType(File, Span.First);
  if (!Before.isOneOf({"(", ",", "{"}) || Open == NoIndex ||
      File[Open].Partner == NoIndex)
    return {};
  return argumentType(Code, {Id, Open}, Span);
}

std::set<FileId> filesSeeing(const Program &Code, ArrayRef<StringRef> Names) {
  std::set<FileId> Naming, Files;
  for (StringRef Name : Names)
    for (TokenRef At : Code.occurrences(Name))
      if (!Code.isHipCode(At))
        Naming.insert(At.File);
  for (const Unit &Each : Code.units())
    if (any_of(Each.Files, [&](FileId Id) { return Naming.contains(Id); }))
      Files.insert(Each.Files.begin(), Each.Files.end());
  return Files;
}

} // namespace wavelift
