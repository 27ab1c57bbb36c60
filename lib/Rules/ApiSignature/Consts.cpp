// Some of HIP's functions lack a `const` on what they only read. A cast means
// the same to CUDA.
//
//   cudaMemcpy3DPeer(&copy);
//   hipMemcpy3DPeer(const_cast<hipMemcpy3DPeerParms *>(&copy));

#include "ApiSignature.h"
#include "wavelift/ApiMap/ApiMap.h"

using namespace llvm;

namespace wavelift {

/// Whether the `const`s keep \p Given from converting to \p Wanted. A level
/// may gain one only below levels that have one.
static bool differsInConst(const Type &Given, StringRef Wanted,
                           bool MayGain = true) {
  if (!Wanted.consume_back("*") || !Given.Element)
    return false;
  Wanted = Wanted.rtrim();
  bool IsConst = Wanted.contains('*') ? Wanted.consume_back("const")
                                      : Wanted.starts_with("const ");
  if (Given.Element->IsConst != IsConst && !(IsConst && MayGain))
    return true;
  return differsInConst(*Given.Element, Wanted, MayGain && IsConst);
}

static bool needsCast(const Program &Code, TokenRef At, const ConstEntry &Row) {
  return any_of(nodesNamedAt(Code, At), [&](const FunctionUse &Use) {
    ArrayRef<const Node *> Given = Use.Site->arguments();
    return Row.Position < Given.size() &&
           differsInConst(*Given[Row.Position]->Of, Row.Type);
  });
}

static void castArgument(RuleContext &Ctx, TokenRef At, const ConstEntry &Row) {
  const Program &Code = Ctx.Code;
  const TokenFile &File = Code.tokens(At.File);
  std::optional<CallTokens> Call = File.callAfter(At.Index, true);
  // A macro may stand for several arguments.
  if (!Call || any_of(nodesNamedAt(Code, At), [&](const FunctionUse &Use) {
        return Use.Site->arguments().size() != Call->Arguments.size();
      })) {
    Ctx.report(Level::Error, Code.range(At),
               "'" + findName(Code.token(At).Text)->Target + "' takes a '" +
                   Row.Type + "' as argument " + Twine(Row.Position + 1) +
                   "; cast the 'const' away, since it only reads");
    return;
  }
  Range Where = File.range(Call->Arguments[Row.Position]);
  Fix &Remedy = Ctx.change(Code.range(At), "drop the const that HIP lacks");
  StringRef Rest = Row.Type;
  std::string Type = Rest.consume_front("const ") ? "const " : "";
  auto [Base, Stars] = Rest.split(' ');
  Type += Ctx.spell(Remedy, Base, Where) + " " + Stars.str();
  // Any pointer converts to CUDA's `const void *`, which const_cast cannot do.
  Remedy.wrap(Where, isInCUnit(Code, At.File) || Base == "void"
                         ? "(" + Type + ")"
                         : "const_cast<" + Type + ">");
}

void dropLackingConsts(RuleContext &Ctx) {
  for (StringRef Name : Ctx.Code.identifiers())
    for (const ConstEntry &Row : findLackingConsts(Name))
      for (TokenRef At : Ctx.Code.toolkitUses(Name))
        if (needsCast(Ctx.Code, At, Row))
          castArgument(Ctx, At, Row);
}

} // namespace wavelift
