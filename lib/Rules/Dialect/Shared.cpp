// nvcc never runs the constructor of a __shared__ object. Clang rejects one
// whose constructor does anything.
//
//   __shared__ Box boxes[8];  ->  __shared__ WAVELIFT_UNCONSTRUCTED(boxes,
//   Box[8]);

#include "Dialect.h"
#include "wavelift/Analysis/Outline.h"

using namespace llvm;

namespace wavelift {

static bool isWorkingDefaultConstructor(const TokenFile &File,
                                        const FunctionHead &Head) {
  auto HasDefault = [&](TokenSpan Parameter) {
    return any_of(File.tokens(Parameter),
                  [](const Token &T) { return T.isOneOf({"=", "void"}); });
  };
  auto [Scope, Name] = StringRef(Head.QualifiedName).rsplit("::");
  TokenIndex After = Head.Parameters.Close + 1;
  bool IsEmpty = Head.Parameters.Arguments.empty() && File[After].is("{") &&
                 File[After + 1].is("}");
  return !Name.empty() && Scope.ends_with(Name) && !IsEmpty &&
         !File[After].is("=") && all_of(Head.Parameters.Arguments, HasDefault);
}

/// Whether a base or a data member is of one of the \p Types, or a member has a
/// default value.
static bool constructsParts(const TokenFile &File, const ClassHead &Class,
                            const StringSet<> &Types) {
  for (TokenIndex I = Class.Name + 1; I < Class.Body; ++I)
    if (Types.contains(File[I].Text))
      return true;
  bool Constructs = false, IsData = true;
  for (TokenIndex I = Class.Body + 1; I < File[Class.Body].Partner; ++I) {
    const Token &T = File[I];
    IsData &= !T.isOneOf({"(", "static", "using", "typedef", "enum", "struct",
                          "class", "union", "template", "friend", "operator"});
    Constructs |= T.isOneOf({"=", "{"}) ||
                  (Types.contains(T.Text) && !File[I + 1].is("*"));
    if (T.is(";") && IsData && Constructs)
      return true;
    if (T.is(";") || (T.is("{") && !IsData))
      Constructs = false, IsData = true;
    if (T.Partner != NoIndex && T.Partner > I)
      I = T.Partner;
  }
  return false;
}

/// The names of the types whose default constructors do something.
static StringSet<> constructedTypes(const Program &Code) {
  StringSet<> Types{"dim3", "complex", "pair", "tuple", "optional"};
  const std::vector<Outline> &Outlines = Code.facts<findOutlines>();
  for (auto [File, Declared] : zip(Code.files(), Outlines))
    for (const FunctionHead &Head : Declared.Functions)
      if (isWorkingDefaultConstructor(File.Tokens, Head))
        Types.insert(File.Tokens[Head.Name].Text);
  for (size_t Known = 0; Known != Types.size();) {
    Known = Types.size();
    addTypeAliases(Code, Types);
    for (auto [File, Declared] : zip(Code.files(), Outlines))
      for (const ClassHead &Class : Declared.Classes)
        if (File.Tokens[Class.Name].isIdentifier() &&
            constructsParts(File.Tokens, Class, Types))
          Types.insert(File.Tokens[Class.Name].Text);
  }
  return Types;
}

/// The names of the shared variables that have such a type in some instance of
/// their template, which tokens cannot tell.
static std::set<Range> constructedInInstances(const Program &Code,
                                              const StringSet<> &Types) {
  std::set<Range> Names;
  for (const Function *F : Code.functions())
    if (F->Pattern)
      forEachNode(F->Body, [&](const Node &N) {
        if (N.Kind != NodeKind::Declare || N.Var->Class != Storage::Shared)
          return;
        const Type *Of = N.Var->Of;
        while (Of && Of->Kind == TypeKind::Array)
          Of = Of->Element;
        if (Of && Types.contains(Of->Name.substr(Of->Name.rfind(':') + 1)))
          Names.insert(N.Var->Where);
      });
  return Names;
}

namespace {

/// `Specifiers Type Name[Extent], ...;`
struct SharedDeclaration {
  TokenSpan Specifiers, Type;
  SmallVector<TokenSpan> Declarators;
};

} // namespace

static bool isSpecifier(const Token &T) {
  return T.isOneOf({"__shared__", "static", "__device__", "__align__",
                    "alignas", "__attribute__"});
}

static std::optional<SharedDeclaration> readShared(const TokenFile &File,
                                                   TokenIndex Keyword) {
  TokenIndex First = Keyword, I = Keyword;
  while (isSpecifier(File.before(First)))
    --First;
  while (isSpecifier(File[I]))
    I = File[I + 1].is("(") && File[I + 1].Partner != NoIndex
            ? File[I + 1].Partner + 1
            : I + 1;
  if (File.before(First).is("extern"))
    return std::nullopt;
  SharedDeclaration Result{{First, I}, {I, I}, {}};
  for (; I < File.size() && !File[I].is(";"); ++I) {
    if (File[I].isOneOf({"*", "&", "(", "{", "=", "extern"}))
      return std::nullopt;
    if (File[I].is("<")) {
      I = File.closingAngle(I).value_or(I);
    } else if (File[I + 1].isOneOf({"[", ",", ";"}) && File[I].isIdentifier()) {
      TokenIndex Name = I;
      while (File[I + 1].is("[") && File[I + 1].Partner != NoIndex)
        I = File[I + 1].Partner;
      Result.Declarators.push_back({Name, I + 1});
    }
  }
  if (Result.Declarators.empty())
    return std::nullopt;
  Result.Type.End = Result.Declarators.front().First;
  return Result.Type.empty() ? std::nullopt : std::optional(Result);
}

static void rewrite(RuleContext &Context, const TokenFile &File,
                    const SharedDeclaration &Shared) {
  auto Ported = [&](TokenSpan Span) {
    return Span.empty() ? "" : Context.portedText(File.range(Span));
  };
  std::string Text;
  for (TokenSpan Each : Shared.Declarators) {
    if (!Text.empty())
      Text += "; " + Ported(Shared.Specifiers) + " ";
    Text += "WAVELIFT_UNCONSTRUCTED(" + File[Each.First].Text.str() + ", " +
            Ported(Shared.Type) + Ported({Each.First + 1, Each.End}) + ")";
  }
  Range Where = File.range({Shared.Type.First, Shared.Declarators.back().End});
  Context.change(Where, "leave a shared object unconstructed, as nvcc does")
      .replace(Where, Text)
      .need(DialectHeader, Where);
}

void skipSharedConstructors(RuleContext &Context) {
  const Program &Code = Context.Code;
  if (Code.occurrences("__shared__").empty())
    return;
  StringSet<> Types = constructedTypes(Code);
  std::set<Range> Names = constructedInInstances(Code, Types);
  for (TokenRef At : Code.occurrences("__shared__")) {
    const TokenFile &File = Code.tokens(At.File);
    std::optional<SharedDeclaration> Shared = readShared(File, At.Index);
    if (!Shared || Code.isHipCode(At))
      continue;
    // In `Scan<Box>::TempStorage`, the last name is the type.
    ArrayRef<Token> Type = File.tokens(Shared->Type);
    if (Type.back().isIdentifier())
      Type = Type.take_back();
    if (any_of(Type, [&](const Token &T) { return Types.contains(T.Text); }) ||
        Names.contains(File.range(Shared->Declarators.front().First)))
      rewrite(Context, File, *Shared);
  }
}

} // namespace wavelift
