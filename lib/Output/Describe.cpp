#include "Describe.h"
#include "Merge.h"
#include "wavelift/Core/Edits.h"
#include "wavelift/Core/Encoding.h"
#include "wavelift/Core/ReservedNames.h"
#include "wavelift/System/Files.h"
#include "wavelift/System/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <filesystem>

using namespace llvm;

namespace wavelift {

/// Larger files are copied, and get no merge base.
constexpr uint64_t MostMergedBytes = 1 << 20;

std::string portedBytes(const Port &Result, FileId Id) {
  const SourceFile &File = (*Result.Sources)[Id];
  return encodeText(applyEdits(File, Result.Applied.Edits), File.encoding());
}

static Error describeLink(const Port &Result, const TreeEntry &Entry,
                          WantedFile &New) {
  std::string &Target = New.Write.Content;
  if (Error Failure = readLink(New.Source).moveInto(Target))
    return Failure;
  // An absolute link into the project must lead to the ported file.
  if (isUnder(Target, Result.Root))
    Target = std::filesystem::path(Target).lexically_relative(
        sys::path::parent_path(New.Source).str());
  if (Entry.LeadsToRenamed)
    Target = withHipSuffix(Target);
  New.Write.Is = PlannedWrite::Link;
  New.Write.Hash = hashOfLink(Target);
  return Error::success();
}

static Error describeFile(const Port &Result, const TreeEntry &Entry,
                          WantedFile &New) {
  PlannedWrite &Write = New.Write;
  if (Error Failure = accessOf(New.Source).moveInto(Write.Rights))
    return Failure;
  if (Entry.Is == TreeEntry::Folder) {
    Write.Is = PlannedWrite::Folder;
    Write.Hash = FolderHash;
    // Its owner must be able to fill it.
    Write.Rights.Mode |= 0700;
    return Error::success();
  }
  if (Entry.Source != NoFile) {
    Write.Content = portedBytes(Result, Entry.Source);
  } else if (uint64_t Size = 0;
             !sys::fs::file_size(New.Source, Size) && Size > MostMergedBytes) {
    Write.Is = PlannedWrite::Copy;
    Write.Content = New.Source;
    return hashOnDisk(New.Source).moveInto(Write.Hash);
  } else {
    auto Bytes = readBytes(New.Source);
    if (!Bytes)
      return Bytes.takeError();
    Write.Content = (*Bytes)->getBuffer();
  }
  Write.Hash = hashOf(Write.Content);
  return Error::success();
}

Expected<WantedFile> describeEntry(const Port &Result, const TreeEntry &Entry) {
  WantedFile New{
      {.Path = Entry.IsRenamed ? withHipSuffix(Entry.Path) : Entry.Path},
      joinPath(Result.Root, Entry.Path)};
  if (Error Failure = Entry.Is == TreeEntry::Link
                          ? describeLink(Result, Entry, New)
                          : describeFile(Result, Entry, New))
    return Failure;
  return New;
}

WantedFile describeGenerated(const GeneratedFile &File, const State &Stored,
                             const std::optional<std::string> &Present,
                             bool IsPartial) {
  std::string Text = File.Text;
  if (File.Path == AliasHeader && IsPartial) {
    const FileRecord *Last = Stored.manifest().find(File.Path);
    std::optional<std::string> Base =
        Last ? Stored.base(Last->Hash) : std::nullopt;
    if (Base || Present)
      Text = uniteTexts(Base ? *Base : *Present, Text);
  }
  return {{.Path = File.Path,
           .Content = Text,
           .Hash = hashOf(Text),
           .Rights = {Text.starts_with("#!") ? 0755U : 0644U}}};
}

} // namespace wavelift
