// Braced lists and conversions that nvcc lets pass. Most come from CUDA's
// vector types being plain structs, where HIP's are classes with constructors.
//
//   float4 sum = {0};   ->   float4 sum = {0, 0, 0, 0};

#include "Dialect.h"
#include "wavelift/Analysis/Outline.h"
#include "wavelift/Analysis/SpelledTypes.h"

using namespace llvm;

namespace wavelift {

static std::string zeros(size_t Count) {
  return join(SmallVector<StringRef>(Count, ", 0"), "");
}

/// Spells out what the list at \p Open leaves to be zero, and drops
/// designators.
static void completeList(RuleContext &Context, const TokenFile &File,
                         TokenIndex Open, size_t Size) {
  SmallVector<TokenSpan> Elements = elementsAt(File, Open);
  if (Elements.empty() || Elements.size() > Size)
    return;
  Fix Remedy;
  for (auto [Field, Element] : zip(StringRef("xyzw"), Elements)) {
    TokenIndex I = Element.First;
    if (!File[I].is("."))
      continue;
    if (File[I + 1].Text != StringRef(&Field, 1) || Element.size() < 4)
      return;
    Remedy.replace({File.range(I).File, File[I].Begin, File[I + 3].Begin}, "");
  }
  // A lone name may be a whole vector, which is copied.
  bool MayBeCopy = Elements.size() == 1 && !File[Open + 1].is(".") &&
                   any_of(File.tokens(Elements[0]),
                          [](const Token &T) { return T.isIdentifier(); });
  if (Elements.size() < Size && !MayBeCopy)
    Remedy.insertAfter(File.range(Elements.back()),
                       zeros(Size - Elements.size()));
  if (!Remedy.Edits.empty())
    Context.change(File.range(Open), "give every element of the vector").Edits =
        Remedy.Edits;
}

/// An array's list of bare numbers gets a pair of braces for each vector.
static void groupElements(RuleContext &Context, const TokenFile &File,
                          TokenIndex Open, size_t Size) {
  SmallVector<TokenSpan> Elements = elementsAt(File, Open);
  auto IsNumber = [&](TokenSpan Element) {
    return none_of(File.tokens(Element), [](const Token &T) {
      return T.isIdentifier() || T.is("{") || T.InDirective != NoIndex;
    });
  };
  if (Elements.empty() || !all_of(Elements, IsNumber))
    return;
  Fix &Remedy =
      Context.change(File.range(Open), "give every element of the vector");
  for (size_t First = 0; First < Elements.size(); First += Size) {
    size_t Count = std::min(Size, Elements.size() - First);
    Remedy.insertBefore(File.range(Elements[First]), "{")
        .insertAfter(File.range(Elements[First + Count - 1]),
                     zeros(Size - Count) + "}");
  }
}

/// The lists that a function returns, other than from its lambdas.
static void completeResults(RuleContext &Context, const TokenFile &File,
                            const FunctionHead &Head, size_t Size) {
  for (TokenIndex I = Head.Body;
       I < std::min(File[Head.Body].Partner, File.size()); ++I) {
    if (File[I].is("[") && File[I - 1].isOneOf({"=", "(", ","}))
      return;
    if (File[I].is("return"))
      completeList(Context, File, I + 1, Size);
  }
}

static void mendVectorDeclaration(RuleContext &Context, const TokenFile &File,
                                  TokenIndex Type, size_t Size) {
  if (File.before(Type).is("struct") &&
      !File.after(Type).isOneOf({"{", ";", ":"}))
    Context.change(File.range(Type), "name the vector type without 'struct'")
        .replace(
            {File.range(Type).File, File[Type - 1].Begin, File[Type].Begin},
            "");
  if (File.before(Type).isOneOf({"struct", "class", "->"}))
    return;
  TokenIndex I = Type + 1 + File.after(Type).isIdentifier();
  bool IsArray = File[I].is("[");
  while (File[I].is("[") && File[I].Partner != NoIndex)
    I = File[I].Partner + 1;
  I += File[I].is("=");
  if (!IsArray)
    return completeList(Context, File, I, Size);
  groupElements(Context, File, I, Size);
  for (TokenSpan Element : elementsAt(File, I))
    completeList(Context, File, Element.First, Size);
}

/// HIP's threadIdx and kin do not convert to uint3.
static void mendIndexCopy(RuleContext &Context, const TokenFile &File,
                          TokenIndex Type) {
  TokenIndex Value = Type + 3;
  if (!File[Type + 2].is("=") || !File[Value + 1].is(";") ||
      !File[Value].isOneOf({"threadIdx", "blockIdx", "blockDim", "gridDim"}))
    return;
  Context.change(File.range(Value), "copy the index element by element")
      .replace(File.range(Value),
               formatv("{{{0}.x, {0}.y, {0}.z}", File[Value].Text).str());
}

/// Whether the project declares a function of the name that takes a uint3.
static bool takesUint3(const Program &Code, StringRef Name) {
  return any_of(Code.occurrences("uint3"), [&](TokenRef At) {
    const TokenFile &File = Code.tokens(At.File);
    return File[File[At.Index].Enclosing - 1].is(Name);
  });
}

/// A whole index that may become a uint3, or that is taken apart.
static void convertIndex(RuleContext &Context, TokenRef At, StringRef Macro) {
  const Program &Code = Context.Code;
  const TokenFile &File = Code.tokens(At.File);
  const Token &Before = File.before(At.Index);
  Range Where = Code.range(At);
  if (Code.isHipCode(At) ||
      !File.after(At.Index).isOneOf({";", ",", ")", "}"}) ||
      !Before.isOneOf({"=", "(", ",", "{", "return"}) ||
      File.before(At.Index, 2).is(Macro))
    return;
  TokenIndex Open = File[At.Index].Enclosing;
  bool IsConverted = false;
  if (Before.is("="))
    IsConverted = File.before(At.Index, 2).is("]") ||
                  (!File.before(At.Index, 3).isIdentifier() &&
                   !Code.occurrences("uint3").empty());
  else if (const FunctionHead *Head = functionAround(Code, At);
           Head && Before.is("return"))
    IsConverted = File[Head->Name - 1].is("uint3");
  else
    IsConverted = File.before(Open, 2).is("uint3") ||
                  (File.before(Open).isIdentifier() &&
                   takesUint3(Code, File.before(Open).Text));
  // A launch's `dim3 blockDim` on the host is a variable of the user's.
  if (IsConverted && isInDeviceFunction(Code, At))
    Context.change(Where, "let the index convert as it does in CUDA")
        .insertBefore(Where, Macro + "(")
        .insertAfter(Where, ")")
        .need(DialectHeader, Where);
}

/// Calls \p Visit on each list that is assigned to the local variable or the
/// parameter whose type is at \p At, or to one of its elements.
static void forEachAssignedList(const Program &Code, TokenRef At,
                                function_ref<void(TokenIndex)> Visit) {
  const TokenFile &File = Code.tokens(At.File);
  const FunctionHead *Head = functionAround(Code, At);
  TokenIndex Name = At.Index + 1;
  while (File[Name].isOneOf({"*", "&", "__restrict__"}))
    ++Name;
  // The scope of a local, or the body that follows a parameter.
  TokenIndex Scope = File[At.Index].Enclosing;
  if (!Head && File[Scope].is("(") && File[Scope].Partner != NoIndex)
    Scope = File[Scope].Partner + 1;
  if (!File[Scope].is("{") || File[Scope].Partner == NoIndex ||
      !File[Name].isIdentifier() || File[Name].is("operator") ||
      File[Name + 1].is("(") || Code.isHipCode(At))
    return;
  for (TokenIndex I = Name + 1; I < File[Scope].Partner; ++I) {
    // Another declaration of the name may give it another type.
    if (File[I].is(File[Name].Text) && File[I - 1].isIdentifier() &&
        !File[I - 1].isOneOf({"return", "else"}))
      return;
    if (!File[I].is(File[Name].Text) ||
        !File[I - 1].isOneOf({";", "{", "}", ")", "*"}))
      continue;
    TokenIndex After = I + 1;
    while (File[After].is("[") && File[After].Partner != NoIndex)
      After = File[After].Partner + 1;
    if (File[After].is("=") && File[After + 1].is("{"))
      Visit(After + 1);
  }
}

/// HIP's pairs of halves have several assignments that a bare list fits.
static void nameAssignedPairs(RuleContext &Context, StringRef Type) {
  const Program &Code = Context.Code;
  for (TokenRef At : Code.occurrences(Type))
    forEachAssignedList(Code, At, [&](TokenIndex Open) {
      Context
          .change(Code.range({At.File, Open - 1}),
                  "name the type of the assigned pair")
          .insertBefore(Code.range({At.File, Open}),
                        Context.portedText(Code.range(At)));
    });
}

static void allowNarrowing(RuleContext &Context, Range Where) {
  Context.change(Where, "allow narrowing in braces, as nvcc does")
      .need("wavelift/narrowing.h", Where);
}

static bool narrows(const Node *Element) {
  if (!Element || Element->Kind != NodeKind::Cast || !Element->IsImplicit)
    return false;
  const Node &Value = *(*Element)[0];
  if (Value.IsConstant)
    return Element->IsConstant && Element->Value != Value.Value;
  const Type &From = *Value.Of, &To = *Element->Of;
  bool Widens = To.Kind == From.Kind && To.Size > From.Size &&
                To.IsSigned >= From.IsSigned;
  return Value.Kind != NodeKind::Literal && !Widens &&
         From.Kind != TypeKind::Bool &&
         (To.Kind == TypeKind::Integer || To.Kind == TypeKind::Floating);
}

static void findNarrowing(RuleContext &Context) {
  const Program &Code = Context.Code;
  for (TokenRef At : Code.occurrences("dim3")) {
    const TokenFile &File = Code.tokens(At.File);
    TokenIndex Open = At.Index + 1 + File.after(At.Index).isIdentifier();
    Open += File[Open].is("=");
    if (Code.file(At.File).InDeviceUnit && !Code.isHipCode(At) &&
        any_of(elementsAt(File, Open), [&](TokenSpan Element) {
          return Element.size() > 1 || File[Element.First].isIdentifier();
        }))
      allowNarrowing(Context, Code.range(At));
  }
  for (const Function *F : Code.functions())
    forEachNode(F->Body, [&](const Node &N) {
      bool IsList =
          N.Kind == NodeKind::InitList || (N.Kind == NodeKind::Call && N.Site &&
                                           Code.text(N.Site).ends_with("}"));
      if (IsList && N.Site && Code.file(N.Site.File).InDeviceUnit &&
          !Code.isHipCode(Code.tokenAt(N.Site)) && any_of(N.Children, narrows))
        allowNarrowing(Context, N.Site);
    });
}

/// The number of elements of each vector type, and of each alias of one.
static std::map<std::string, size_t> findVectorSizes(const Program &Code) {
  std::map<std::string, size_t> Sizes;
  for (const std::string &Type : builtinVectors(Code))
    Sizes[Type] = Type.back() - '0';
  std::map<std::string, size_t> Aliases;
  for (StringRef Keyword : {"typedef", "using"})
    for (auto [Id, I] : Code.occurrences(Keyword)) {
      const TokenFile &File = Code.tokens(Id);
      bool IsUsing = Keyword == "using";
      TokenIndex End = I + 1;
      while (End < File.size() && !File[End].isOneOf({";", "{"}))
        ++End;
      auto Type = Sizes.find(File[IsUsing ? I + 3 : I + 1].Text.str());
      size_t Size =
          Type != Sizes.end() && End == I + 3 + IsUsing ? Type->second : 0;
      // A name that means several things is left alone.
      size_t &Known =
          Aliases.try_emplace(File[IsUsing ? I + 1 : End - 1].Text.str(), Size)
              .first->second;
      Known = Known == Size ? Size : 0;
    }
  for (const auto &[Name, Size] : Aliases)
    if (Size && Name.size() > 2)
      Sizes.emplace(Name, Size);
  return Sizes;
}

static void mendVector(RuleContext &Context, TokenRef Type, size_t Size) {
  const Program &Code = Context.Code;
  const TokenFile &File = Code.tokens(Type.File);
  mendVectorDeclaration(Context, File, Type.Index, Size);
  forEachAssignedList(Code, Type, [&](TokenIndex Open) {
    completeList(Context, File, Open, Size);
  });
  if (File[Type.Index].is("uint3"))
    mendIndexCopy(Context, File, Type.Index);
  ArrayRef<FunctionHead> Heads =
      Code.facts<findOutlines>()[Type.File].Functions;
  const FunctionHead *Head = partition_point(
      Heads, [&](const FunctionHead &Each) { return Each.Name <= Type.Index; });
  if (Head != Heads.end() && Head->Name == Type.Index + 1 &&
      Head->Body != NoIndex)
    completeResults(Context, File, *Head, Size);
}

/// `= {0}` gives the zero to a struct's first member, which as a vector does
/// not take one. An empty list means the same.
static void emptyZeroLists(RuleContext &Context,
                           const std::map<std::string, size_t> &Vectors) {
  const Program &Code = Context.Code;
  std::set<StringRef> Structs;
  for (auto [File, Declared] : zip(Code.files(), Code.facts<findOutlines>()))
    for (const ClassHead &Class : Declared.Classes) {
      const TokenFile &Tokens = File.Tokens;
      if (!Vectors.contains(Tokens[Class.Body + 1].Text.str()) ||
          !Tokens[Class.Body + 3].isOneOf({";", ",", "["}) ||
          any_of(Tokens.tokens({Class.Body, Tokens[Class.Body].Partner}),
                 [&](const Token &T) { return T.is(Tokens[Class.Name].Text); }))
        continue;
      Structs.insert(Tokens[Class.Name].Text);
    }
  for (StringRef Name : Structs)
    for (TokenRef At : Code.occurrences(Name)) {
      const TokenFile &File = Code.tokens(At.File);
      TokenIndex I = At.Index + 2;
      while (File[I].is("[") && File[I].Partner != NoIndex)
        I = File[I].Partner + 1;
      if (!Code.isHipCode(At) && File[I].is("=") && File[I + 1].is("{") &&
          File[I + 2].is("0") && File[I + 3].is("}"))
        Context.change(File.range(I + 2), "zero the struct with an empty list")
            .replace(File.range(I + 2), "");
    }
}

/// Lists whose type is that of a parameter or of a struct's member.
static void completeInnerLists(RuleContext &Context,
                               const std::map<std::string, size_t> &Vectors) {
  const Program &Code = Context.Code;
  SmallVector<StringRef> Names(make_first_range(Vectors));
  for (FileId Id : filesSeeing(Code, Names)) {
    const TokenFile &File = Code.tokens(Id);
    for (TokenIndex I = 1; I < File.size(); ++I) {
      if (!File[I].is("{") || File[I].Partner == NoIndex ||
          !(File[I - 1].isOneOf({"(", ",", "{"}) ||
            (File[I - 1].is("=") && File.before(I, 3).isOneOf({".", "->"}))) ||
          elementsAt(File, I).size() > 3 || Code.isHipCode({Id, I}))
        continue;
      auto Vector =
          Vectors.find(expectedType(Code, Id, {I, File[I].Partner + 1}).str());
      if (Vector != Vectors.end())
        completeList(Context, File, I, Vector->second);
    }
  }
}

void mendLists(RuleContext &Context) {
  const Program &Code = Context.Code;
  std::map<std::string, size_t> Vectors = findVectorSizes(Code);
  emptyZeroLists(Context, Vectors);
  completeInnerLists(Context, Vectors);
  for (const auto &[Type, Size] : Vectors)
    for (TokenRef At : Code.occurrences(Type))
      if (!Code.isHipCode(At))
        mendVector(Context, At, Size);
  for (StringRef Name : {"threadIdx", "blockIdx", "blockDim", "gridDim"})
    for (TokenRef At : Code.occurrences(Name))
      convertIndex(Context, At,
                   Name.ends_with("Idx") ? "WAVELIFT_INDEX" : "WAVELIFT_SIZE");
  for (StringRef Type : {"half2", "__half2", "nv_bfloat162", "__nv_bfloat162"})
    nameAssignedPairs(Context, Type);
  findNarrowing(Context);
}

} // namespace wavelift
