// nvcc never runs the constructor of a __shared__ object. Clang rejects one
// whose constructor does anything.
//
//   __shared__ Box boxes[8];
//   __shared__ WAVELIFT_UNCONSTRUCTED(boxes, Box[8]);

#include "Dialect.h"

using namespace llvm;

namespace wavelift {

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
  for (const Fact &Object : factsOf(Code, FactKind::SharedObject)) {
    const TokenFile &File = Code.tokens(Object.Where.File);
    TokenIndex Keyword = File.at(Object.Where.Begin);
    if (isWrappedIn(Code, Object.Where, "WAVELIFT_UNCONSTRUCTED"))
      continue;
    while (Keyword != 0 && !File[Keyword].isOneOf({"__shared__", ";"}))
      --Keyword;
    std::optional<SharedDeclaration> Shared = File[Keyword].is("__shared__")
                                                  ? readShared(File, Keyword)
                                                  : std::nullopt;
    if (Shared)
      rewrite(Context, File, *Shared);
    else
      Context.report(
          Level::Error, Object.Where,
          "Clang rejects a shared object whose constructor does anything; "
          "declare it by itself, or declare bytes and cast them");
  }
}

} // namespace wavelift
