#include "BuildFlags.h"
#include "Paths.h"
#include "clang/Tooling/JSONCompilationDatabase.h"

using namespace llvm;

namespace wavelift {

Expected<std::map<std::string, SourceFlags>>
readBuildFlags(StringRef Location) {
  std::string Path = sys::fs::is_directory(Location)
                         ? joinPath(Location, "compile_commands.json")
                         : Location.str();
  std::string Problem;
  auto Database = clang::tooling::JSONCompilationDatabase::loadFromFile(
      Path, Problem, clang::tooling::JSONCommandLineSyntax::Gnu);
  if (!Database)
    return createFileError(Path, createStringError(Problem));
  std::map<std::string, SourceFlags> All;
  for (const auto &Command : Database->getAllCompileCommands()) {
    SourceFlags &Own =
        All[realPath(joinPath(Command.Directory, Command.Filename))];
    for (ArrayRef<std::string> Rest = Command.CommandLine; !Rest.empty();) {
      StringRef Flag = Rest.consume_front();
      for (StringRef Name : {"-isystem", "-iquote", "-I", "-D", "-U"}) {
        if (!Flag.consume_front(Name))
          continue;
        if (Flag.empty() && !Rest.empty())
          Flag = Rest.consume_front();
        Flag.consume_front("=");
        bool IsMacro = Name == "-D" || Name == "-U";
        Own.Flags.push_back(
            Name.str() +
            (IsMacro ? Flag.str() : joinPath(Command.Directory, Flag)));
        break;
      }
    }
  }
  return All;
}

} // namespace wavelift
