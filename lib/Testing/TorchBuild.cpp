#include "TorchBuild.h"
#include "wavelift/Core/Embedded.h"
#include "wavelift/Project/Project.h"
#include "wavelift/System/Files.h"
#include "wavelift/System/Paths.h"
#include "llvm/Support/Threading.h"

using namespace llvm;

namespace wavelift {

ArrayRef<EmbeddedFile> torchFiles();

static std::string toolsOf(const TrialRequest &Request) {
  return Request.Folder + "/tools/torch";
}

Expected<Arguments> stageTorchDevice(const TrialRequest &Request) {
  std::string Tools = toolsOf(Request);
  for (const EmbeddedFile &Each : torchFiles())
    if (Error Problem = writeFile(joinPath(Tools, Each.Name), Each.Text))
      return Problem;
  return Arguments{"python3", Tools + "/prepare.py",
                   defaultCacheFolder() + "/torch", Tools + "/prepared"};
}

std::map<std::string, std::string> torchVariables(const TrialRequest &Request,
                                                  StringRef Folder) {
  SmallVector<std::string> Paths{toolsOf(Request), Folder.str(),
                                 joinPath(Folder, "src")};
  if (const char *Own = std::getenv("PYTHONPATH"))
    Paths.emplace_back(Own);
  std::map<std::string, std::string> Variables{
      {"PYTHONPATH", join(Paths, ":")},
      {"ROCM_HOME", Request.Rocm},
      {"PYTORCH_ROCM_ARCH", join(Request.Archs, ";")},
      {"TORCH_EXTENSIONS_DIR", Request.Folder + "/build"},
      {"MAX_JOBS",
       utostr(hardware_concurrency(Request.Jobs).compute_thread_count())}};
  // A setup.py takes its options from the environment.
  for (StringRef Each : Request.Variables)
    Variables[Each.split('=').first.str()] = Each.split('=').second;
  return Variables;
}

Arguments torchBuildLine(StringRef Folder) {
  if (!isPresent(Folder + "/setup.py"))
    return {};
  return {"python3", "setup.py", "build_ext", "--inplace"};
}

Arguments pytestLine() { return {"python3", "-m", "pytest", "-q", "-rfE"}; }

} // namespace wavelift
