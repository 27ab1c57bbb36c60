// ROCm's headers that a host compiler cannot read as it could CUDA's.

#include "ApiSignature.h"
#include "wavelift/ApiMap/ApiMap.h"

using namespace llvm;

namespace wavelift {

static constexpr StringLiteral CppOnly[] = {
    "wavelift/cudnn.h", "hipblaslt/hipblaslt.h", "hipfft/hipfftXt.h",
    "hip/hip_bf16.h"};

static void includeForC(RuleContext &Ctx, const Directive &Line,
                        StringRef Target) {
  if (is_contained(CppOnly, Target)) {
    Ctx.report(Level::Error, Line.NameRange,
               "'" + Target + "' is C++, but a C file includes it; compile " +
                   "that file as C++");
  } else if (Target == "hiprand/hiprand.h") {
    std::string Header = "wavelift/rand.h";
    Fix &Remedy = Ctx.change(Line.NameRange, "include hipRAND for C");
    if (Ctx.isDual())
      Remedy.Aliases.push_back({Alias::Header, Line.Name.str(), {Header}});
    else
      Remedy.replace(Line.NameRange, Header);
  }
}

static void includeForCpp(RuleContext &Ctx, const Directive &Line,
                          StringRef Target) {
  if (Target == "hip/hip_bf16.h") {
    Ctx.report(Level::Remark, Line.NameRange,
               "a host file includes this, and HIP's bfloat16 needs Clang or "
               "GCC 13 or later");
  } else if (Target == "hiprand/hiprand_kernel.h") {
    Fix &Remedy = Ctx.change(Line.NameRange, "declare printf for hipRAND");
    if (Ctx.isDual())
      Remedy.Aliases.push_back(
          {Alias::Header, Line.Name.str(), {"stdio.h", Target.str()}});
    else
      Remedy.need("stdio.h", Line.NameRange);
  }
}

void mendHostIncludes(RuleContext &Ctx) {
  for (const ProgramFile &File : Ctx.Code.files()) {
    if (!File.InHostUnit)
      continue;
    bool IsC = isInCUnit(Ctx.Code, File.id());
    for (const Directive &Line : File.Tokens.directives())
      if (const HeaderEntry *Header = File.toolkitHeader(Line))
        for (StringRef Target : Header->Targets)
          (IsC ? includeForC : includeForCpp)(Ctx, Line, Target);
  }
}

} // namespace wavelift
