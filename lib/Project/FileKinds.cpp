#include "FileKinds.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace wavelift {

static std::optional<FileRole> roleOfName(StringRef Name) {
  if (Name == "cmakelists.txt" || Name == "gnumakefile" || Name == "makefile" ||
      Name.starts_with("makefile."))
    return FileRole::BuildFile;
  return StringSwitch<std::optional<FileRole>>(sys::path::extension(Name))
      .Cases({".cu", ".hip"}, FileRole::DeviceSource)
      .Cases({".c", ".cc", ".cpp", ".cxx", ".c++", ".cp"}, FileRole::HostSource)
      .Cases({".h", ".hh", ".hpp", ".hxx", ".h++", ".cuh", ".hcu"},
             FileRole::Header)
      .Cases({".inl", ".ipp", ".tpp", ".tcc", ".txx", ".icc", ".cuinl"},
             FileRole::Header)
      .Cases({".cmake", ".mk", ".mak"}, FileRole::BuildFile)
      .Default(std::nullopt);
}

std::optional<FileRole> roleOf(StringRef Path) {
  std::string Lower = sys::path::filename(Path).lower();
  StringRef Name = Lower;
  for (StringRef Suffix : {".in", ".jinja", ".jinja2", ".j2", ".template",
                           ".tmpl", ".tpl", ".mako"}) {
    if (!Name.consume_back(Suffix))
      continue;
    std::optional<FileRole> Role = roleOfName(Name);
    return Role && Role != FileRole::BuildFile ? FileRole::Template : Role;
  }
  return roleOfName(Name);
}

} // namespace wavelift
