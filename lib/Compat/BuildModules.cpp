#include "wavelift/Compat/BuildModules.h"

using namespace llvm;

namespace wavelift {

ArrayRef<EmbeddedFile> buildModuleFiles();

std::string buildModule(StringRef Name) {
  std::string Text;
  for (const EmbeddedFile &Each : buildModuleFiles())
    if (Each.Name == Name ||
        (Name == "Hip.cmake" && Each.Name.starts_with("cmake/")))
      (Text += Text.empty() ? "" : "\n") += Each.Text;
  return Text;
}

} // namespace wavelift
