#include "WorkspaceEdit.h"
#include "Protocol.h"
#include "wavelift/Core/EditRuns.h"
#include "wavelift/Core/Positions.h"
#include "wavelift/Output/Plan.h"
#include "wavelift/System/Files.h"

using namespace llvm;

namespace wavelift::lsp {

static std::string currentText(const Workspace &Files, StringRef Path) {
  if (const Document *Open = Files.findByPath(Path))
    return Open->Text;
  return readIfPresent(Path).value_or("");
}

std::vector<GeneratedFile> missingFiles(const Workspace &Files,
                                        const Port &Result,
                                        ArrayRef<GeneratedFile> Wanted) {
  std::vector<GeneratedFile> Missing;
  for (const GeneratedFile &Each : Wanted) {
    // An editor that undoes the creation of a file may leave it empty.
    std::string Path = Result.Root + "/" + Each.Path;
    if (currentText(Files, Path).empty() &&
        (!isPresent(Path) || readIfPresent(Path) == ""))
      Missing.push_back({Path, Each.Text});
  }
  return Missing;
}

GeneratedUpdates updateGeneratedFiles(const Workspace &Files,
                                      const Port &Result) {
  GeneratedUpdates Updates;
  for (const GeneratedFile &Each : Result.Applied.Files) {
    if (!missingFiles(Files, Result, Each).empty())
      continue;
    std::string Path = Result.Root + "/" + Each.Path;
    std::string Text = currentText(Files, Path);
    std::optional<std::string> New = updateGeneratedFile(Result, Each, Text);
    if (!New)
      Updates.Kept.push_back(Each.Path);
    else if (*New != Text)
      Updates.Changed.push_back({Path, std::move(*New)});
  }
  return Updates;
}

static json::Value textEditOf(const SourceFile &File, const Edit &Change) {
  return json::Object{{"range", rangeOf(File, Change.Where)},
                      {"newText", validUtf8(Change.Text)}};
}

json::Value workspaceEditOf(const Workspace &Files, const Port &Result,
                            ArrayRef<Edit> Edits,
                            ArrayRef<GeneratedFile> NewFiles,
                            ClientAbilities Client,
                            ArrayRef<GeneratedFile> Changed) {
  json::Array Steps;
  json::Object ByUri;
  auto Change = [&](StringRef Path, json::Array TextEdits) {
    if (!Client.ChecksVersions) {
      ByUri[Files.uriOf(Path)] = std::move(TextEdits);
      return;
    }
    json::Object Target{{"uri", Files.uriOf(Path)}, {"version", nullptr}};
    if (const Document *Open = Files.findByPath(Path))
      Target["version"] = Open->Version;
    Steps.push_back(json::Object{{"textDocument", std::move(Target)},
                                 {"edits", std::move(TextEdits)}});
  };
  auto Replace = [&](const std::string &Path, const std::string &Text) {
    SourceFile Old(0, Path, currentText(Files, Path), Encoding::Bytes);
    Change(Path, json::Array{textEditOf(
                     Old, {{0, 0, uint32_t(Old.text().size())}, Text})});
  };
  for (const auto &[Path, Text] : Changed)
    Replace(Path, Text);
  for (const auto &[Path, Text] :
       Client.CreatesFiles ? NewFiles : NewFiles.take_front(0)) {
    Steps.push_back(
        json::Object{{"kind", "create"},
                     {"uri", Files.uriOf(Path)},
                     {"options", json::Object{{"ignoreIfExists", true}}}});
    Replace(Path, Text);
  }
  for (ArrayRef<Edit> InFile : splitByFile(Edits)) {
    const SourceFile &File = (*Result.Sources)[InFile.front().Where.File];
    json::Array TextEdits;
    for (const Edit &Each : joinEdits(File, InFile))
      TextEdits.push_back(textEditOf(File, Each));
    Change(File.path(), std::move(TextEdits));
  }
  if (Client.ChecksVersions)
    return json::Object{{"documentChanges", std::move(Steps)}};
  return json::Object{{"changes", std::move(ByUri)}};
}

Error prepareFiles(ArrayRef<GeneratedFile> NewFiles, ClientAbilities Client) {
  for (const auto &[Path, Text] : NewFiles)
    if (Error Problem =
            Client.CreatesFiles ? makeFoldersFor(Path) : writeFile(Path, Text))
      return Problem;
  return Error::success();
}

} // namespace wavelift::lsp
