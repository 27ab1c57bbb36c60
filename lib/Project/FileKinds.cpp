#include "FileKinds.h"
#include "wavelift/BuildFiles/BuildSystems.h"
#include "wavelift/Project/Project.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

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

std::optional<FileRole> roleOfVariant(StringRef Path) {
  std::string Suffix = sys::path::extension(Path).lower();
  // What tools leave beside a source, or make of it.
  if (isDocument(Path) || Suffix.starts_with(".wavelift") ||
      is_contained({".old", ".save", ".swp", ".o", ".obj", ".i", ".ii", ".s",
                    ".gch", ".gcov", ".cmake"},
                   Suffix))
    return std::nullopt;
  return roleOfName(sys::path::stem(Path).lower());
}

bool isNamedLikeCode(StringRef Path) { return roleOf(Path).has_value(); }

bool mentionsCuda(StringRef Text) {
  return Regex(
             "__(global|device)__|# *include *[<\"](cuda|cub|cufft|curand|cus|"
             "cudnn|nccl|thrust)|(^|[^a-z])(cu(da|blas|fft|rand|solver|sparse|"
             "dnn)?|nccl)[A-Z][a-z]")
      .match(Text);
}

bool isDocument(StringRef Path) {
  return Path.ends_with("~") ||
         is_contained({".md", ".rst", ".txt", ".html", ".tex", ".log", ".patch",
                       ".diff", ".orig", ".rej", ".bak", ".prehip", ".d"},
                      sys::path::extension(Path).lower());
}

bool isOtherLanguage(StringRef Path, StringRef Text) {
  return isDocument(Path) || Text.starts_with("#!") || !Text.contains(';') ||
         is_contained({".py", ".pyx", ".ipynb", ".json", ".yml", ".yaml",
                       ".xml", ".rs", ".go", ".java", ".cs", ".js", ".jl", ".m",
                       ".r", ".cuf", ".f", ".f90", ".ptx"},
                      sys::path::extension(Path).lower());
}

} // namespace wavelift
