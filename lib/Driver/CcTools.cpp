// Finds the tools and the processors that one of nvcc's command lines needs.

#include "wavelift/Driver/Cc.h"
#include "wavelift/Rules/Rules.h"

using namespace llvm;

namespace wavelift {

/// What a program prints; nothing if it fails.
static std::string outputOf(ArrayRef<std::string> Line) {
  std::optional<ProgramOutput> Run = expectedToOptional(ask(Line));
  return Run && Run->Status == 0 ? Run->Output : "";
}

static Words findArchitectures(const CcRequest &Request, bool Probes) {
  std::string Named = join(Request.Nvcc.Architectures, " ");
  if (Named.empty())
    Named = StringRef(std::getenv("HIPARCH"));
  if (Named.empty() && Request.Simulates)
    Named = "gfx90a gfx1100";
  if (Named.empty() && Probes)
    Named = outputOf(
        {(sys::path::parent_path(Request.Tools.Clang) + "/amdgpu-arch").str()});
  SmallVector<StringRef> Pieces;
  SplitString(Named, Pieces, " ,;\n");
  std::set<StringRef> Distinct(Pieces.begin(), Pieces.end());
  return Words(Distinct.begin(), Distinct.end());
}

Error findTools(CcRequest &Request, StringRef Rocm, bool Links) {
  HipToolchain &Tools = Request.Tools;
  if (Error Failure = findClang().moveInto(Tools.Clang))
    return Failure;
  if (Error Failure = findRocm(Rocm).moveInto(Tools.Rocm))
    return Failure;
  if (Request.Simulates) {
    Expected<std::string> Library = findSimulatorLibrary();
    if (!Library)
      return Library.takeError();
    Tools.LibraryFolders.push_back(sys::path::parent_path(*Library).str());
    Tools.CompileFlags = simulatorCompileFlags(Request.Nvcc.IsRelocatable);
    // Reports on the host name its lines.
    Tools.HostCompileFlags = {"-g1"};
    Tools.DeviceLinkFlags = simulatorDeviceLinkFlags();
  }
  if (Tools.Rocm != "/usr" && sys::fs::exists(Tools.Rocm + "/lib"))
    Tools.LibraryFolders.push_back(Tools.Rocm + "/lib");
  if (Links)
    Tools.Builtins = findBuiltins(Tools.Clang);
  return Error::success();
}

Error completeRequest(CcRequest &Request) {
  const NvccCommand &Nvcc = Request.Nvcc;
  for (const std::string &Name : Request.DisabledRules)
    if (!findRule(Name))
      return createStringError("--disable: there is no rule '" + Name + "'");
  if (none_of(Nvcc.Inputs,
              [](auto &Each) { return Each.Is != NvccInput::LinkerFlag; }))
    return createStringError("no input files; see `wavelift cc --help`");
  bool Compiles =
      any_of(Nvcc.Inputs,
             [](auto &Each) { return Each.Is == NvccInput::Cuda; }) ||
      Nvcc.Stage == NvccStage::DeviceLink;
  bool Reads = Nvcc.Stage == NvccStage::Preprocess ||
               Nvcc.Stage == NvccStage::Dependencies;
  Request.Tools.Architectures =
      findArchitectures(Request, Compiles || Nvcc.Stage == NvccStage::Link);
  if (Compiles && !Reads && Request.Tools.Architectures.empty())
    return createStringError("found no AMD GPU to build for; name one, as in "
                             "--offload-arch=gfx90a or HIPARCH=gfx90a");
  return Error::success();
}

} // namespace wavelift
