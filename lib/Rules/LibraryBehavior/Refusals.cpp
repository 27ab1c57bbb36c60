// Reports what ROCm's runtime refuses, or hangs on, and no header can supply.

#include "LibraryBehavior.h"
#include "wavelift/Analysis/Effects.h"
#include "wavelift/Analysis/LaunchLimits.h"
#include "wavelift/Analysis/Linkage.h"
#include "wavelift/ApiMap/ApiMap.h"

using namespace llvm;

namespace wavelift {

static void forEachCall(const Program &Code, ArrayRef<StringRef> Names,
                        size_t Arguments,
                        function_ref<void(const Node &)> Visit) {
  for (TokenRef At : usesOfAny(Code, Names))
    for (const FunctionUse &Use : nodesNamedAt(Code, At))
      if (Use.Site->Kind == NodeKind::Call &&
          Use.Site->arguments().size() >= Arguments)
        Visit(*Use.Site);
}

bool programHas(const Program &Code, FileId Id, ArrayRef<StringRef> Names) {
  return hasCause(Code, Id, filesWith(Code, Names));
}

static void reportPitches(RuleContext &Ctx) {
  constexpr int64_t Alignment = 256;
  constexpr StringLiteral Rule =
      "a texture's pitch must be a multiple of 256 bytes on AMD GPUs; take it "
      "from hipMallocPitch";
  const Program &Code = Ctx.Code;
  for (TokenRef At : Code.occurrences("pitchInBytes"))
    for (const FunctionUse &Use : nodesNamedAt(Code, At)) {
      const Node *Store = Use.Site->Parent;
      if (Code.isHipCode(At) || !Store || Store->Kind != NodeKind::Assign ||
          (*Store)[0] != Use.Site)
        continue;
      std::optional<int64_t> Pitch = hostConstantOf(Code, *(*Store)[1]);
      bool MayFit =
          !Pitch && programHas(Code, At.File,
                               {"cudaMallocPitch", "cudaMalloc3D",
                                "cuMemAllocPitch", "texturePitchAlignment",
                                "cudaDevAttrTexturePitchAlignment"});
      if (!Pitch || *Pitch % Alignment != 0)
        Ctx.report(MayFit ? Level::Remark : Level::Error, Code.range(At), Rule);
    }
}

static void reportImages(RuleContext &Ctx) {
  constexpr int64_t MostElements = 16384;
  const Program &Code = Ctx.Code;
  for (TokenRef At : Code.toolkitUses("cudaBoundaryModeClamp"))
    Ctx.report(Level::Error, Code.range(At),
               "HIP's surfaces have no boundary modes, and read zero outside; "
               "clamp the coordinates in the kernel");
  forEachCall(Code, {"cudaMallocArray"}, 3, [&](const Node &Call) {
    for (const Node *Size : Call.arguments().drop_front(2).take_front(2))
      if (hostConstantOf(Code, *Size) > MostElements)
        Ctx.report(Level::Error, Size->Site,
                   "an array has at most 16384 elements in each direction on "
                   "AMD GPUs; split it, or use linear memory");
  });
  for (TokenRef At :
       usesOfAny(Code, {"cudaMallocMipmappedArray", "cuMipmappedArrayCreate"}))
    Ctx.report(Level::Error, Code.range(At),
               "ROCm 7.2 refuses mipmapped arrays on Linux; keep an array for "
               "each level");
  reportPitches(Ctx);
  auto NoteOnce = [&](ArrayRef<StringRef> Names, StringRef Message) {
    FileId Last = NoFile;
    for (TokenRef At : usesOfAny(Code, Names))
      if (std::exchange(Last, At.File) != At.File)
        Ctx.report(Level::Remark, Code.range(At), Message);
  };
  NoteOnce({"cudaCreateTextureObject", "cudaCreateSurfaceObject",
            "cuTexObjectCreate"},
           "gfx942 and later data-centre GPUs have no textures or surfaces; to "
           "build for them, read plain memory");
  NoteOnce({"cudaGraphicsGLRegisterBuffer", "cudaGraphicsGLRegisterImage"},
           "AMD's data-centre GPUs draw no graphics, so this works only on the "
           "others");
}

static void reportLaunches(RuleContext &Ctx) {
  constexpr int64_t MostStackBytes = 128 * 1024 - 16, FewestUnits = 16;
  const Program &Code = Ctx.Code;
  forEachCall(Code, {"cudaDeviceSetLimit", "cuCtxSetLimit"}, 2,
              [&](const Node &Call) {
                if (is_contained({"cudaLimitStackSize", "CU_LIMIT_STACK_SIZE"},
                                 Call[1]->Name) &&
                    hostConstantOf(Code, *Call[2]) > MostStackBytes)
                  Ctx.report(Level::Error, Call[2]->Site,
                             "a thread's stack must be smaller than 128 KB on "
                             "AMD's data-centre GPUs");
              });
  forEachCall(Code, {"cudaLaunchCooperativeKernel"}, 4, [&](const Node &Call) {
    std::optional<int64_t> Blocks = hostConstantOf(Code, *Call[2]);
    FileId In = Call.Site.File;
    if ((Blocks && *Blocks <= FewestUnits) ||
        programHas(Code, In,
                   {"cudaOccupancyMaxActiveBlocksPerMultiprocessor",
                    "cudaOccupancyMaxPotentialBlockSize",
                    "cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags"}))
      return;
    // One block on each multiprocessor always fits.
    bool MayFit = !Blocks && programHas(Code, In,
                                        {"multiProcessorCount",
                                         "cudaDevAttrMultiProcessorCount"});
    Ctx.report(
        MayFit ? Level::Remark : Level::Error, Call[2]->Site,
        "a cooperative launch is refused unless all of its blocks fit at once, "
        "and fewer may on AMD GPUs; "
        "take the grid from hipOccupancyMaxActiveBlocksPerMultiprocessor");
  });
}

static void reportCallbacks(RuleContext &Ctx) {
  const Program &Code = Ctx.Code;
  auto Check = [&](const Node &Call, const Function *Callback) {
    anyNodeReached(
        Code, Callback ? Callback->Body : nullptr, [&](const Node &N) {
          const NameEntry *Entry = N.Kind == NodeKind::Call && !N.Callee
                                       ? findName(N.Name)
                                       : nullptr;
          if (Entry && is_contained({"runtime", "driver"}, Entry->Library) &&
              (N.Name.contains("Free") || N.Name.contains("Destroy") ||
               N.Name.contains("Synchronize") || N.Name.contains("Mem") ||
               N.Name.contains("Malloc") || N.Name.contains("egister")))
            Ctx.report(Level::Error, N.Site,
                       "'" + N.Name +
                           "' in a stream's callback can hang under ROCm; "
                           "leave the call to one of the program's own threads")
                .note(Call.Site, "the callback is given here");
          return false;
        });
  };
  forEachCall(Code,
              {"cudaLaunchHostFunc", "cudaStreamAddCallback",
               "cuLaunchHostFunc", "cuStreamAddCallback"},
              3, [&](const Node &Call) {
                forEachNode(Call[2], [&](const Node &N) {
                  Check(Call, Code.definitionOf(N.Callee));
                });
              });
}

void reportRefusals(RuleContext &Ctx) {
  reportImages(Ctx);
  reportLaunches(Ctx);
  reportCallbacks(Ctx);
}

} // namespace wavelift
