// The part of warp-mask for the domains that run at the hardware's width:
//
//   #define FULL_MASK 0xffffffff            unsigned m = __ballot_sync(...);
//   #define FULL_MASK wavelift::full_mask   wavelift::lane_mask m = ...
//
// A mask that has a name is widened where it is defined, if only these domains
// use it, and otherwise at each use.

#include "wavelift/Analysis/WarpDomains.h"
#include "wavelift/Rules/RuleContext.h"

using namespace llvm;

namespace wavelift {
namespace {

constexpr StringLiteral NativeHeader = "wavelift/native_warp.h";

Fix &widen(RuleContext &Ctx, Range Where, const Twine &Hazard) {
  StringRef Title = "widen the mask to the hardware's lanes";
  if (!Ctx.Code.isHipCode(Ctx.Code.tokenAt(Where)))
    return Ctx.change(Where, Title);
  return Ctx.report(Level::Warning, Where, Hazard).fix(Title);
}

/// The one place besides \p Masks where the name occurs, if there is just one.
std::optional<TokenRef> onlyDefinition(const Program &Code, StringRef Name,
                                       const std::set<Range> &Masks) {
  auto OthersSeenWith = [&](function_ref<bool(FileId)> Shares) {
    std::vector<TokenRef> Found;
    for (TokenRef At : Code.occurrences(Name))
      if (!Masks.contains(Code.range(At)) && Shares(At.File))
        Found.push_back(At);
    return Found;
  };
  std::vector<TokenRef> Others = OthersSeenWith([&](FileId Id) {
    return any_of(Masks,
                  [&](Range Mask) { return Code.shareUnit(Id, Mask.File); });
  });
  if (FileId Home = Others.empty() ? NoFile : Others.front().File;
      Others.size() == 1)
    Others =
        OthersSeenWith([&](FileId Id) { return Code.shareUnit(Id, Home); });
  if (Others.size() != 1 || !Code.file(Others.front().File).IsEditable)
    return std::nullopt;
  return Others.front();
}

const Variable *globalAt(const Program &Code, TokenRef Name) {
  for (uint32_t Index : Code.file(Name.File).Units)
    if (const UnitSyntax *Syntax = Code.units()[Index].Syntax)
      for (const Variable *V : Syntax->Globals)
        if (V->Where == Code.range(Name))
          return V;
  return nullptr;
}

void widenFullMask(RuleContext &Ctx, Range Use, const std::set<Range> &Masks) {
  const Program &Code = Ctx.Code;
  Range Value = Use, Type;
  if (std::optional<TokenRef> Name =
          onlyDefinition(Code, Code.text(Use), Masks)) {
    const TokenFile &Tokens = Code.tokens(Name->File);
    const Directive *Macro = Tokens.directiveOf(Name->Index);
    const Variable *V = Macro ? nullptr : globalAt(Code, *Name);
    if (Macro && Macro->Kind == DirectiveKind::Define &&
        Tokens.isMacroName(Name->Index) && !Macro->Body.empty()) {
      Value = Tokens.range(Macro->Body);
    } else if (V && V->Init && V->Init->SiteIsExact && V->TypeRange &&
               Tokens.at(V->TypeRange.End) == Name->Index &&
               Tokens[Tokens.at(V->Init->Site.End)].is(";")) {
      Value = V->Init->Site;
      Type = V->TypeRange;
    }
  }
  Fix &Remedy = widen(Ctx, Value,
                      "this mask names only 32 lanes, where HIP needs all 64");
  Remedy.replace(Value, "wavelift::full_mask").need(NativeHeader, Value);
  if (Type)
    Remedy.replace(Type, "wavelift::lane_mask");
}

} // namespace

void widenNativeMasks(RuleContext &Ctx) {
  const std::set<WidthRepair> &Repairs =
      Ctx.Code.facts<findWarpDomains>().Repairs;
  std::set<Range> Masks;
  for (const WidthRepair &Repair : Repairs)
    if (Repair.Is == WidthRepair::FullMask)
      Masks.insert(Repair.Where);
  for (const auto &[Is, Where, Count, Grids] : Repairs) {
    if (Is == WidthRepair::FullMask)
      widenFullMask(Ctx, Where, Masks);
    else if (Is == WidthRepair::MaskType)
      widen(Ctx, Where, "this variable drops the upper 32 lanes of a ballot")
          .replace(Where, "wavelift::lane_mask")
          .need(NativeHeader, Where);
    else if (Is == WidthRepair::MaskCount)
      widen(Ctx, Where, "'__popc' counts only 32 lanes of a ballot")
          .replace(Where, "__popcll");
  }
}

} // namespace wavelift
