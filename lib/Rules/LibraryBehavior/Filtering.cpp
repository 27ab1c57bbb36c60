// gfx90a refuses to filter 3-D and layered textures. wavelift/filtering.h does
// it in the kernel, but marks the handles, so every use of one must be wrapped.

#include "LibraryBehavior.h"
#include "wavelift/Analysis/Linkage.h"

using namespace llvm;

namespace wavelift {

static bool canWrapEveryUse(const Program &Code, FileId Id) {
  auto IsDeclared = [&](StringRef Name) {
    return any_of(Code.declarationsOf(Name), [&](TokenRef At) {
      return mayShareProgram(Code, Id, At.File);
    });
  };
  return Code.options().SeesWholeProject && !Code.file(Id).IsHip &&
         !IsDeclared("tex3D") && !IsDeclared("tex2DLayered") &&
         !programHas(Code, Id,
                     {"tex1DLayered", "tex1DLayeredLod", "tex1DLayeredGrad",
                      "tex2DLayeredLod", "tex2DLayeredGrad", "tex3DLod",
                      "tex3DGrad", "cudaGetTextureObjectResourceDesc",
                      "cudaGetTextureObjectResourceViewDesc",
                      "cudaGetTextureObjectTextureDesc", "cuTexObjectDestroy",
                      "cudaBindTextureToArray", "cuModuleGetFunction"});
}

static bool mayNormalise(const Program &Code, FileId Id) {
  return any_of(Code.occurrences("normalizedCoords"), [&](TokenRef At) {
    return At.File == Id &&
           !Code.tokens(Id).after(At.Index, 2).isOneOf({"0", "false"});
  });
}

void mendFiltering(RuleContext &Ctx) {
  const Program &Code = Ctx.Code;
  std::vector<FileId> Causes;
  for (TokenRef At : Code.toolkitUses("cudaFilterModeLinear")) {
    if (!programHas(Code, At.File, {"cudaMalloc3DArray"}))
      continue;
    const bool Wraps = canWrapEveryUse(Code, At.File);
    if (Wraps)
      Causes.push_back(At.File);
    if (!Wraps || mayNormalise(Code, At.File))
      Ctx.report(Level::Remark, Code.range(At),
                 Twine("gfx90a refuses to filter a 3-D or layered array") +
                     (Wraps ? " at normalised coordinates" : "") +
                     "; to run there, interpolate in the kernel");
  }
  constexpr StringLiteral Header = "wavelift/filtering.h";
  wrapCalls(Ctx, {"cudaCreateTextureObject"}, Causes, Header);
  std::vector<FileId> Creators = filesWith(Code, {"cudaCreateTextureObject"});
  erase_if(Creators, [&](FileId Id) { return !hasCause(Code, Id, Causes); });
  wrapCalls(Ctx, {"cudaDestroyTextureObject", "tex2DLayered", "tex3D"},
            Creators, Header);
}

} // namespace wavelift
