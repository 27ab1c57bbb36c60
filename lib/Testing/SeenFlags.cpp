#include "SeenFlags.h"
#include "wavelift/System/Files.h"
#include "wavelift/System/Paths.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace wavelift {

using Flags = std::vector<std::string>;

/// Without what the migration has added, and with the original's folders.
static Flags flagsForOriginal(const TrialRequest &Request, StringRef Root,
                              const CompilerRun &Run) {
  Flags Kept{"c++"};
  for (ArrayRef<std::string> Rest = Run.Arguments; !Rest.empty();) {
    StringRef Word = Rest.consume_front();
    const auto Options = {"-D", "-U", "-I", "-isystem", "-include", "-std="};
    const auto *Option = find_if(
        Options, [&](StringRef Each) { return Word.consume_front(Each); });
    if (Option == Options.end())
      continue;
    std::string Value =
        Word.empty() && !Rest.empty() ? Rest.consume_front() : Word.str();
    if (StringRef(*Option).starts_with_insensitive("-i")) {
      Value = realPath(joinPath(Run.Folder, Value));
      if (isUnder(Value, Request.sources()) &&
          !isUnder(Value, Request.sources() + "/wavelift"))
        Value = joinPath(Root, relativeTo(Value, Request.sources()));
      else if (isUnder(Value, Request.Folder) || isUnder(Value, Request.Rocm) ||
               isUnder(Value, realPath(Request.Rocm + "/include")))
        continue;
    } else if (StringRef(Value).ltrim('_').starts_with("HIP_")) {
      continue;
    }
    if (*Option == StringRef("-std="))
      Kept.push_back(*Option + Value);
    else
      append_values(Kept, *Option, Value);
  }
  return Kept;
}

Expected<bool> keepSeenFlags(const TrialRequest &Request, StringRef Root,
                             ArrayRef<CompilerRun> Runs, bool IsAll) {
  std::map<std::string, Flags> Seen;
  for (const CompilerRun &Run : Runs)
    for (const std::string &Source : Run.Sources) {
      std::string Path = realPath(Source);
      if (!isUnder(Path, Request.sources()))
        continue;
      Path = joinPath(Root, relativeTo(Path, Request.sources()));
      Flags Own = flagsForOriginal(Request, Root, Run);
      // Of several builds of one source, the same counts in every run.
      if (isPresent(Path) && (!Seen.contains(Path) || Own < Seen[Path]))
        Seen[Path] = std::move(Own);
    }
  std::string Old = readIfPresent(Request.seenFlags()).value_or("[]");
  if (std::optional<json::Value> Earlier = expectedToOptional(json::parse(Old));
      Earlier && Earlier->getAsArray() && !IsAll)
    for (const json::Value &Entry : *Earlier->getAsArray()) {
      json::Path::Root Place;
      std::string Path;
      Flags Own;
      if (json::ObjectMapper Fields(Entry, Place);
          Fields && Fields.map("file", Path) && Fields.map("arguments", Own) &&
          isPresent(Path))
        Seen.try_emplace(Path, std::move(Own));
    }
  json::Array Database;
  for (const auto &[Path, Own] : Seen)
    if (json::isUTF8(Path + join(Own, "")))
      Database.push_back(json::Object{
          {"directory", Root}, {"file", Path}, {"arguments", Own}});
  std::string New = formatv("{0}", json::Value(std::move(Database)));
  if (New == Old)
    return false;
  if (Error Problem = writeFile(Request.seenFlags(), New))
    return Problem;
  return true;
}

} // namespace wavelift
