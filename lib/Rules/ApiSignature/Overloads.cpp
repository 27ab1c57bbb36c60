// Separates overloads and specialisations for types that become one in HIP.
//
//   const char *describe(cudaError_t);  const char *describe(hipError_t);
//   const char *describe(CUresult);     template <class = void>
//                                       const char *describe(hipError_t);
//
// The template yields to the plain function where both are compiled, and serves
// where it is alone. That is right only for the two status types, whose values
// then mean the same. Handles of two libraries do not, and are reported.
// hipSPARSE's descriptors get types of their own from a header.
//
// The same device settles overloads for a half and for a pair of halves, which
// are ambiguous for a float since HIP's pairs convert from any number.

#include "ApiSignature.h"
#include "LibraryBehavior/LibraryBehavior.h"

using namespace llvm;

namespace wavelift {

static void reportTypes(RuleContext &Ctx, Range Later, Range Earlier,
                        StringRef What) {
  Ctx.report(Level::Error, Later,
             "this " + What + " of '" + Ctx.Code.text(Later) +
                 "' redefines another, since HIP makes one type of the two; "
                 "give them different names, or wrap each type in a struct")
      .note(Earlier, "the other one is here");
}

/// Only the first declaration that a compiler meets may have the default.
static void makeTemplate(const Program &Code, Fix &Remedy, Range Start,
                         bool IsFirst) {
  Remedy.insertBefore(
      Start, Twine("template <class") + (IsFirst ? " = void>\n" : ">\n") +
                 Code.sources()[Start.File].indentAt(Start.Begin));
}

static void yieldToEarlier(RuleContext &Ctx, Range First,
                           ArrayRef<const Fact *> Declarations) {
  Range Other = Declarations.front()->Parts[2];
  if (any_of(Declarations, [](const Fact *Each) {
        return !Each->Numbers[0] || !Each->Parts[0];
      }))
    return reportTypes(Ctx, First, Other, "overload");
  Fix &Remedy =
      Ctx.report(Level::Warning, First,
                 "HIP has one status type for the driver and the runtime, so "
                 "this overload redefines another; that one will serve both")
          .note(Other, "the other one is here")
          .fix("make this overload a template, which yields to the other");
  for (const Fact *Each : Declarations)
    makeTemplate(Ctx.Code, Remedy, Each->Parts[0], Each->Where == First);
}

static constexpr std::array<StringRef, 4> Descriptors{
    "cusparseMatDescr_t", "cusparseSpVecDescr_t", "cusparseDnVecDescr_t",
    "cusparseDnMatDescr_t"};

/// Those that are named from a declaration's name up to its body.
static std::vector<StringRef> descriptorsAfter(const Program &Code,
                                               Range Name) {
  const TokenFile &Tokens = Code.tokens(Name.File);
  std::vector<StringRef> Found;
  for (TokenIndex I = Tokens.at(Name.Begin);
       I < Tokens.size() && !Tokens[I].isOneOf({"{", ";"}); ++I)
    if (is_contained(Descriptors, Tokens[I].Text))
      Found.push_back(Tokens[I].Text);
  return Found;
}

void separateOverloads(RuleContext &Ctx) {
  const Program &Code = Ctx.Code;
  std::map<Range, std::vector<const Fact *>> ByFirst;
  for (const Fact &Each : factsOf(Code, FactKind::MergedOverload))
    ByFirst[Each.Parts[1]].push_back(&Each);
  // All of a program's files must then agree on the types.
  std::vector<FileId> WithOwnTypes;
  auto GetsOwnTypes = [&](Range Later, Range Earlier) {
    if (!Code.options().SeesWholeProject || !Later || !Earlier ||
        descriptorsAfter(Code, Later) == descriptorsAfter(Code, Earlier))
      return false;
    WithOwnTypes.push_back(Later.File);
    return true;
  };
  for (const auto &[First, Declarations] : ByFirst)
    if (!GetsOwnTypes(First, Declarations.front()->Parts[2]))
      yieldToEarlier(Ctx, First, Declarations);
  for (const Fact &Each : factsOf(Code, FactKind::MergedSpecialisation))
    if (!GetsOwnTypes(Each.Where, Each.Parts[0]))
      reportTypes(Ctx, Each.Where, Each.Parts[0], "specialisation");
  wrapCalls(Ctx, Descriptors, WithOwnTypes, "wavelift/sparse_descriptors.h");
  for (const Fact &Each : factsOf(Code, FactKind::PairOverload))
    if (!Each.Parts.empty() && Each.Parts[0] && !isDisputed(Code, Each))
      makeTemplate(
          Code,
          Ctx.change(Each.Where, "let the overload for one half take numbers"),
          Each.Parts[0], /*IsFirst=*/true);
    else
      Ctx.report(Level::Error, Each.Where,
                 "HIP's pairs of halves convert from any number, so a call "
                 "with a float is ambiguous; convert the argument to a half");
}

} // namespace wavelift
