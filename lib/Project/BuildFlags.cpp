#include "BuildFlags.h"
#include "wavelift/BuildFiles/NvccCommand.h"
#include "wavelift/System/Paths.h"
#include "clang/Tooling/JSONCompilationDatabase.h"

using namespace llvm;

namespace wavelift {

/// The arguments, without the compiler and any launcher before it.
static ArrayRef<std::string> argumentsOf(ArrayRef<std::string> Line) {
  return Line.drop_until([](StringRef Word) {
    return Word.starts_with("-") || Word.starts_with("@");
  });
}

static Error addCommand(const clang::tooling::CompileCommand &Entry,
                        SourceFlags &Own) {
  auto Read = [&](StringRef Name) {
    return readOptionsFile(joinPath(Entry.Directory, Name));
  };
  Expected<NvccCommand> Command =
      parseNvccCommand(argumentsOf(Entry.CommandLine), Read);
  if (!Command)
    return Command.takeError();
  Command->dropToolkitFolders();
  Own.HasDeviceCode |= any_of(Command->Inputs, [](const NvccInput &Input) {
    return Input.Is == NvccInput::Cuda;
  });
  // Two builds of one source may contradict each other, so the first counts.
  if (Own.Flags.empty())
    Own.Flags = Command->parserFlags(Entry.Directory);
  return Error::success();
}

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
  for (clang::tooling::CompileCommand &Entry :
       Database->getAllCompileCommands()) {
    Entry.Directory =
        joinPath(sys::path::parent_path(absolutePath(Path)), Entry.Directory);
    if (Error Failure = addCommand(
            Entry, All[realPath(joinPath(Entry.Directory, Entry.Filename))]))
      return createFileError(Path, std::move(Failure));
  }
  return All;
}

} // namespace wavelift
