#include "Recorder.h"
#include "wavelift/BuildFiles/NvccCommand.h"
#include "wavelift/Driver/SimulatedRocm.h"
#include "wavelift/System/Files.h"
#include "wavelift/System/Paths.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace wavelift {

/// A compiler that is itself a wrapper must not find the scripts again.
static constexpr StringLiteral Script = R"(#!/usr/bin/env bash
PATH=${PATH//"${0%/*}:"/}
[[ -d $WAVELIFT_RECORDS ]] || exec "$@"
errors=$(mktemp "$WAVELIFT_RECORDS/XXXXXXXX")
"$@" 2>"$errors"
status=$?
cat "$errors" >&2
printf '\0%s' "$status" "$PWD" "$@" >>"$errors"
mv "$errors" "$errors.done"
exit "$status"
)";

Expected<std::map<std::string, std::string>>
installRecorder(const TrialRequest &Request) {
  std::string Folder = Request.Folder + "/tools", Launcher = Folder + "/record";
  std::map<std::string, std::string> Scripts{{Launcher, Script.str()}};
  // Line tables let the linker and the simulator name the host's lines.
  for (StringRef Name : {"cc", "c++", "gcc", "g++", "clang", "clang++"})
    if (ErrorOr<std::string> Real = sys::findProgramByName(Name))
      Scripts[joinPath(Folder, Name)] =
          "#!/bin/sh\nexec " +
          joinCommandLine({Launcher, absolutePath(*Real), "-g1"}) + " \"$@\"\n";
  for (const auto &[Path, Text] : Scripts) {
    if (readIfPresent(Path) != Text)
      if (Error Problem = writeFile(Path, Text))
        return Problem;
    if (std::error_code Problem =
            sys::fs::setPermissions(Path, sys::fs::owner_all))
      return createFileError(Path, Problem);
  }
  std::string Records = Request.Scratch + "/records";
  if (Error Problem = makeFoldersFor(Records + "/any"))
    return Problem;
  return std::map<std::string, std::string>{
      {"PATH", Folder + ":" + StringRef(std::getenv("PATH")).str()},
      {LauncherVariable.str(), Launcher},
      {"WAVELIFT_RECORDS", Records},
      {"LANGUAGE", "en"}};
}

/// Nothing for a run that makes no code.
static std::optional<CompilerRun> parseRecord(StringRef Text) {
  SmallVector<StringRef> Fields(split(Text, '\0'));
  if (Fields.size() < 4)
    return std::nullopt;
  CompilerRun Run{.HasFailed = Fields[1] != "0",
                  .Folder = Fields[2].str(),
                  .Arguments = {Fields.begin() + 4, Fields.end()},
                  .Links = true,
                  .Errors = Fields[0].str()};
  StringRef Previous;
  bool HasInput = false;
  for (StringRef Word : drop_begin(Fields, 4)) {
    if (is_contained({"-E", "-M", "-MM"}, Word) && !Run.HasFailed)
      return std::nullopt;
    Run.Links &= !is_contained({"-c", "-S", "-E", "-M", "-MM"}, Word);
    if (is_contained({"-o", "-include", "-MT", "-MF", "-MQ"},
                     std::exchange(Previous, Word)) ||
        Word.starts_with("-"))
      continue;
    HasInput = true;
    if (is_contained(
            {".cu", ".hip", ".c", ".cc", ".cp", ".cpp", ".cxx", ".c++"},
            sys::path::extension(Word).lower()))
      Run.Sources.push_back(absolutePath(
          Word.starts_with("/") ? Word.str() : joinPath(Run.Folder, Word)));
  }
  return HasInput ? std::optional(std::move(Run)) : std::nullopt;
}

std::vector<CompilerRun> takeCompilerRuns(const TrialRequest &Request) {
  std::vector<CompilerRun> Runs;
  for (const std::string &Path : listFolder(Request.Scratch + "/records")) {
    if (!Path.ends_with(".done"))
      continue;
    if (std::optional<CompilerRun> Run =
            parseRecord(readIfPresent(Path).value_or("")))
      Runs.push_back(std::move(*Run));
    std::ignore = sys::fs::remove(Path);
  }
  return Runs;
}

} // namespace wavelift
