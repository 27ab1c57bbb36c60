#include "FileKinds.h"
#include "wavelift/BuildFiles/BuildSystems.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace wavelift {

static std::optional<FileRole> roleOfName(StringRef Name) {
  return StringSwitch<std::optional<FileRole>>(sys::path::extension(Name))
      .Cases({".cu", ".hip"}, FileRole::DeviceSource)
      .Cases({".c", ".cc", ".cpp", ".cxx", ".c++", ".cp"}, FileRole::HostSource)
      .Cases({".h", ".hh", ".hpp", ".hxx", ".h++", ".cuh", ".hcu"},
             FileRole::Header)
      .Cases({".inl", ".ipp", ".tpp", ".tcc", ".txx", ".icc", ".cuinl"},
             FileRole::Header)
      .Default(std::nullopt);
}

std::optional<FileRole> roleOf(StringRef Path) {
  std::string Lower = sys::path::filename(Path).lower();
  StringRef Name = Lower;
  bool IsTemplate = consumeTemplateSuffix(Name);
  if (std::optional<FileRole> Role = roleOfName(Name))
    return IsTemplate ? FileRole::Template : *Role;
  if (buildFileKind(Path))
    return FileRole::BuildFile;
  return std::nullopt;
}

} // namespace wavelift
