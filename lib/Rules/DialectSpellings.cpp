// Spellings that nvcc lets pass. Several come from CUDA's vector types being
// plain structs, where HIP's are classes with constructors.
//
//   float4 sum = {0};   ->   float4 sum = {0, 0, 0, 0};

#include "Dialect.h"
#include "Outline.h"

using namespace llvm;

namespace wavelift {

/// The elements of the braced list that opens at the token.
static SmallVector<TokenSpan> elementsAt(const TokenFile &File,
                                         TokenIndex Open) {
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

static void mendVectorDeclaration(RuleContext &Context, const TokenFile &File,
                                  TokenIndex Type) {
  if (File.before(Type).is("struct") &&
      !File.after(Type).isOneOf({"{", ";", ":"}))
    Context.change(File.range(Type), "name the vector type without 'struct'")
        .replace(
            {File.range(Type).File, File[Type - 1].Begin, File[Type].Begin},
            "");
  size_t Size = File[Type].Text.back() - '0';
  if (File.before(Type).isOneOf({"struct", "class", "->"}))
    return;
  TokenIndex I = Type + 1 + File.after(Type).isIdentifier();
  bool IsArray = File[I].is("[");
  while (File[I].is("[") && File[I].Partner != NoIndex)
    I = File[I].Partner + 1;
  I += File[I].is("=");
  if (!IsArray)
    return completeList(Context, File, I, Size);
  SmallVector<TokenSpan> Elements = elementsAt(File, I);
  if (Elements.size() == 1 && Elements[0].size() == 1 &&
      File[I + 1].Kind == TokenKind::Number)
    Context.change(File.range(I), "give every element of the vector")
        .insertBefore(File.range(I + 1), "{")
        .insertAfter(File.range(I + 1), zeros(Size - 1) + "}");
  for (TokenSpan Element : Elements)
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

/// HIP's pairs of halves have several assignments that a bare list fits.
static void nameAssignedPairs(RuleContext &Context, StringRef Type) {
  const Program &Code = Context.Code;
  for (TokenRef At : Code.occurrences(Type)) {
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
        !File[Name].isIdentifier() || Code.isHipCode(At))
      continue;
    for (TokenIndex I = Name + 1; I < File[Scope].Partner; ++I) {
      if (!File[I].is(File[Name].Text) ||
          !File[I - 1].isOneOf({";", "{", "}", ")", "*"}))
        continue;
      TokenIndex After = I + 1;
      while (File[After].is("[") && File[After].Partner != NoIndex)
        After = File[After].Partner + 1;
      if (File[After].is("=") && File[After + 1].is("{"))
        Context.change(File.range(After), "name the type of the assigned pair")
            .insertBefore(File.range(After + 1),
                          Context.portedText(Code.range(At)));
    }
  }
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

/// What C++11 and C++17 took away, and nvcc's host compilers only warn of.
static void mendOldSyntax(RuleContext &Context, const ProgramFile &In) {
  const TokenFile &File = In.Tokens;
  for (TokenIndex I = 0; I < File.size(); ++I) {
    const Token &T = File[I];
    if (T.is("register") && File.after(I).isIdentifier() &&
        !File.isMacroName(I))
      Context.change(File.range(I), "drop 'register'")
          .replace({In.id(), T.Begin, File[I + 1].Begin}, "");
    if (T.Kind != TokenKind::String)
      continue;
    StringRef Suffix = T.Text.rsplit('"').second;
    if (Suffix.empty() && File.after(I).Begin == T.End)
      Suffix = File.after(I).Text;
    if (Suffix.starts_with("PRI") || Suffix.starts_with("SCN")) {
      uint32_t At = T.End - T.Text.rsplit('"').second.size();
      Context.change(File.range(I), "set the macro apart from the string")
          .replace({In.id(), At, At}, " ");
    }
  }
}

void mendSpellings(RuleContext &Context) {
  const Program &Code = Context.Code;
  for (const std::string &Type : builtinVectors(Code))
    for (TokenRef At : Code.occurrences(Type)) {
      if (Code.isHipCode(At))
        continue;
      mendVectorDeclaration(Context, Code.tokens(At.File), At.Index);
      if (Type == "uint3")
        mendIndexCopy(Context, Code.tokens(At.File), At.Index);
    }
  for (StringRef Type : {"half2", "__half2", "nv_bfloat162", "__nv_bfloat162"})
    nameAssignedPairs(Context, Type);
  findNarrowing(Context);
  for (const ProgramFile &File : Code.files())
    if (File.InDeviceUnit && !File.IsHip)
      mendOldSyntax(Context, File);
}

} // namespace wavelift
