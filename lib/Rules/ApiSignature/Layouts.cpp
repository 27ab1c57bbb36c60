// Code that builds after renaming and means something else, since it bypasses
// the names: `(cublasOperation_t)1`, or a struct's fields given by position.

#include "ApiSignature.h"
#include "wavelift/Analysis/Effects.h"
#include "wavelift/ApiMap/ApiMap.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace wavelift {

static void checkCast(RuleContext &Ctx, const Node &Cast, StringRef Change) {
  StringRef Type = Cast.Of->Name;
  const Node &Operand = *Cast[0];
  // A status is usually cast back from an int that a call's result was put in.
  bool IsStatus = Type.contains("Status") || Type.contains("Error") ||
                  Type.contains_insensitive("result");
  if (Operand.Of->Name == Type ||
      (IsStatus && (!Operand.IsConstant || Operand.Value == 0)) ||
      anyNode(&Operand, [](const Node &N) { return findName(N.Name); }))
    return;
  Ctx.report(Level::Error, Cast.NameRange ? Cast.NameRange : Cast.Site,
             "'" + Type + "' has other numbers in HIP (" + Change +
                 "), so this cast can select another value; choose between the "
                 "enumerators by name");
}

static void checkList(RuleContext &Ctx, const Node &List, StringRef Change) {
  StringRef Text = Ctx.Code.text(List.Site);
  auto HasValue = [&](const Node *Each) {
    return anyNode(Each, [&](const Node &N) {
      return N.Children.empty() && !N.IsImplicit && N.Site &&
             !(N.IsConstant && N.Value == 0) &&
             !is_contained({"nullptr", "NULL"}, Ctx.Code.text(N.Site));
    });
  };
  ArrayRef<const Node *> Elements =
      List.Kind == NodeKind::Call ? List.arguments() : List.Children;
  bool IsDesignated = Text.split('{').second.ltrim().starts_with(".");
  if (Text.ends_with("}") && !IsDesignated && Elements.size() > 1 &&
      any_of(Elements.drop_front(), HasValue))
    Ctx.report(Level::Error, List.Site,
               "'" + List.Of->Name +
                   "' has its fields in another order in HIP (" + Change +
                   "); assign them by name");
}

/// The built-in declarations give most fields no type, but one that is a struct
/// is named after it: `accessPolicyWindow` is a `cudaAccessPolicyWindow`.
static void checkFields(RuleContext &Ctx) {
  const Program &Code = Ctx.Code;
  for (StringRef Name : Code.identifiers()) {
    if (!isLower(Name[0]))
      continue;
    std::string Type =
        "cuda" + Name.take_front().upper() + Name.substr(1).str();
    StringRef Change = findLayoutChange(Type);
    for (TokenRef At :
         Change.empty() ? ArrayRef<TokenRef>() : Code.occurrences(Name)) {
      const TokenFile &File = Code.tokens(At.File);
      if (File.before(At.Index).isOneOf({".", "->"}) &&
          File[At.Index + 1].is("=") && File[At.Index + 2].is("{") &&
          !File[At.Index + 3].isOneOf({".", "}", "0"}) && !Code.isHipCode(At) &&
          Code.declarationsOf(Name).empty())
        Ctx.report(Level::Error, Code.range(At),
                   "'" + Type + "' has its fields in another order in HIP (" +
                       Change + "); assign them by name");
    }
  }
}

void reportLayoutReliance(RuleContext &Ctx) {
  checkFields(Ctx);
  forEachCudaNode(Ctx.Code, [&](const Node &N, const Function *) {
    bool IsCast = N.Kind == NodeKind::Cast && !N.IsImplicit &&
                  N.Of->Kind == TypeKind::Integer;
    bool IsList = (N.Kind == NodeKind::InitList || N.Kind == NodeKind::Call) &&
                  N.Of->Kind == TypeKind::Record;
    if (StringRef Change = IsCast || IsList ? findLayoutChange(N.Of->Name) : "";
        !Change.empty())
      (IsCast ? checkCast : checkList)(Ctx, N, Change);
  });
}

} // namespace wavelift
