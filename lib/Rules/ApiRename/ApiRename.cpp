// Gives the toolkit's names their HIP spelling:
//
//   cudaMalloc(&p, n);  counts.cudaMalloc++;
//   hipMalloc(&p, n);   counts.cudaMalloc++;

#include "PastedRename.h"
#include "wavelift/Analysis/ToolkitNames.h"

using namespace llvm;

namespace wavelift {

static void rename(RuleContext &Ctx, const NameUse &Use) {
  const NameEntry &Entry = *Use.Entry;
  bool IsHip = Ctx.Code.isHipCode(Use.At);
  if (Entry.Target == Entry.Name) {
    if (!Entry.Support.empty() && !IsHip)
      Ctx.rename(Ctx.change(Use.Where, "provide '" + Entry.Name + "'"), Use.At,
                 Ctx.Code.token(Use.At).Text, Entry.Support);
    return;
  }
  Fix &Remedy = Ctx.changeOrMend(
      Use.At, "rename to '" + Entry.Target + "'",
      "'" + Entry.Name + "' is CUDA's name, which HIP code cannot use");
  if (!Entry.Name.contains("::"))
    return Ctx.rename(Remedy, Use.At, Entry.Target, Entry.Support);
  if (Ctx.isDual() && !IsHip) {
    Ctx.spell(Remedy, Entry.Name, Use.Where);
    return;
  }
  Remedy.replace(Use.Where, Entry.Target);
  if (!Entry.Support.empty())
    Remedy.need(Entry.Support, Use.Where);
}

void runApiRename(RuleContext &Ctx) {
  std::set<TokenRef> Pasted = renamePastedNames(Ctx);
  for (const NameUse &Use : Ctx.Code.facts<findToolkitNames>())
    if (!Use.Entry->Target.empty() && !Pasted.contains(Use.At))
      rename(Ctx, Use);
}

} // namespace wavelift
