// Keywords and execution spaces that nvcc does without.
//
//   tally.add<3>(x);       ->  tally.template add<3>(x);
//   float norm(float x) {  ->  __device__ float norm(float x) {

#include "Dialect.h"

using namespace llvm;

namespace wavelift {

/// The other definitions of the macro that has the token, if a variable cannot
/// be declared with it.
static std::vector<Range> siblingDefinitions(const Program &Code, Range Word) {
  std::vector<Range> Names;
  TokenRef At = Code.tokenAt(Word);
  const TokenFile &File = Code.tokens(At.File);
  const Directive *Macro = File.macroAround(At.Index);
  auto Has = [&](const Directive &Line, StringRef Space) {
    return any_of(File.tokens(Line.Body),
                  [&](const Token &T) { return T.is(Space); });
  };
  if (Macro && !Macro->IsFunctionLike && Has(*Macro, "__host__"))
    for (TokenRef Other : Code.macroDefinitions(Macro->Name))
      if (Other.File == At.File &&
          !Has(*File.directiveOf(Other.Index), "__device__"))
        Names.push_back(Code.range(Other));
  return Names;
}

/// Clang checks a kernel's calls in the host's pass too.
static void keepSpacesInBothPasses(RuleContext &Context) {
  constexpr StringLiteral
      Header = "wavelift/spaces.h",
      Title = "give the function its execution spaces in both passes";
  for (const Fact &Each : factsOf(Context.Code, FactKind::DevicePassSpaces)) {
    Range Start = Each.Parts[0], Word = Each.Parts[1];
    std::vector<Range> Macros =
        Word ? siblingDefinitions(Context.Code, Word) : std::vector<Range>();
    for (Range Name : Macros)
      Context.change(Name, Title)
          .insertAfter(Name, " WAVELIFT_BOTH_SIDES")
          .need(Header, Name);
    if (Macros.empty() && Start)
      Context.change(Each.Where, Title)
          .insertBefore(Start, "WAVELIFT_BOTH_SIDES ")
          .need(Header, Start);
  }
}

void mendLeniencies(RuleContext &Context) {
  const Program &Code = Context.Code;
  for (const Fact &Each : factsOf(Code, FactKind::Leniency))
    Context.change(Each.Where, "spell out what nvcc takes for granted")
        .replace(Each.Where, Each.Text);
  for (const Fact &Each : factsOf(Code, FactKind::ConstantThroughReference))
    Context.change(Each.Where, "name the constant through its class")
        .replace(Each.Where, Each.Text)
        .need("type_traits", Each.Where);
  for (const Fact *Each : Context.agreed(
           FactKind::MissingSpaces,
           "Clang takes declarations that differ in their execution spaces for "
           "different functions; give them all the same")) {
    Fix &Remedy =
        Context.change(Each->Where, "repeat the function's execution space")
            .replace(Each->Where, Each->Text);
    // A host compiler that reads the file must know the words too.
    if (Code.file(Each->Where.File).InHostUnit)
      Remedy.need(DialectHeader, Each->Where);
  }
  keepSpacesInBothPasses(Context);
}

} // namespace wavelift
