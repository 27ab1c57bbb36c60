#include "Evaluation.h"
#include "wavelift/BuildFiles/NvccCommand.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace wavelift {

ArrayRef<std::string> DeclaredFlags::of(StringRef Path) const {
  for (; !Path.empty(); Path = sys::path::parent_path(Path))
    if (auto Found = ByPath.find(Path); Found != ByPath.end())
      return Found->second;
  return {};
}

std::string pathFrom(StringRef Folder, StringRef Path) {
  SmallString<128> Whole(Path);
  sys::path::make_absolute(Folder, Whole);
  sys::path::remove_dots(Whole, /*remove_dot_dot=*/true);
  return Whole.str().str();
}

Words parserFlagsOf(Words Arguments, StringRef Folder) {
  auto NoFile = [](StringRef) -> Expected<std::string> { return ""; };
  // The last option may lack its value.
  Arguments.emplace_back("c++");
  std::optional<NvccCommand> Command =
      expectedToOptional(parseNvccCommand(Arguments, NoFile));
  if (!Command)
    return {};
  Command->dropToolkitFolders();
  Words Flags = Command->parserFlags(Folder);
  erase_if(Flags, [](StringRef Flag) {
    return Flag.contains(Unknown) || Flag.contains('\n') || Flag.ends_with("=");
  });
  return Flags;
}

} // namespace wavelift
