// Plans a port into the sources themselves. Only the generated files are
// recorded.

#include "Describe.h"
#include "Merge.h"
#include "wavelift/Core/Encoding.h"
#include "wavelift/Core/ReservedNames.h"
#include "wavelift/Output/OutputFolder.h"
#include "wavelift/System/Files.h"
#include "wavelift/System/Paths.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace wavelift {

static Error editSource(const Port &Result, const TreeEntry &Entry,
                        Layout &Files) {
  if (Entry.Source == NoFile && !Entry.IsRenamed && !Entry.LeadsToRenamed)
    return Error::success();
  Expected<WantedFile> New = describeEntry(Result, Entry);
  if (!New)
    return New.takeError();
  auto Refuse = [&](StringRef Why) {
    return createFileError(New->Source, createStringError(Why));
  };
  if (Entry.Source != NoFile) {
    const SourceFile &Source = (*Result.Sources)[Entry.Source];
    std::string AsRead = hashOf(encodeText(Source.text(), Source.encoding()));
    if (!Entry.IsRenamed && New->Write.Hash == AsRead)
      return Error::success();
    if (!(New->Write.Rights.Mode & 0222))
      return Refuse("it is read-only, so nothing was ported");
    if (Files.look(Entry.Path).Hash != AsRead)
      return Refuse("it changed while wavelift ran; no file was changed");
  }
  New->Write.Of = PlannedWrite::Source;
  Files.release(Entry.Path, PlannedWrite::Source);
  Files.put(std::move(New->Write));
  return Error::success();
}

/// A file with no record was put there by a patch or an editor.
static WantedFile describeInPlace(const Port &Result, const GeneratedFile &File,
                                  const State &Stored,
                                  const std::optional<std::string> &Present) {
  return describeGenerated(File, Stored, Present,
                           !is_contained(Result.Scope, "") ||
                               !Stored.manifest().find(File.Path));
}

Expected<OutputPlan> planInPlace(const Port &Result, const OutputFolder &Root) {
  if (Result.Root != Root.path())
    return createFileError(Root.path(),
                           createStringError("it changed while wavelift ran"));
  Expected<State> Stored = State::read(Root.path(), StateFolder.str());
  if (!Stored)
    return Stored.takeError();
  Layout Files(Root.path());
  std::vector<WantedFile> Wanted;
  StringSet<> Generated;
  for (const GeneratedFile &File : Result.Applied.Files) {
    Generated.insert(File.Path);
    std::optional<std::string> Present =
        readIfPresent(Files.absolute(File.Path));
    WantedFile New = describeInPlace(Result, File, *Stored, Present);
    if (Present && !Stored->manifest().find(File.Path)) {
      // Porting a ported tree changes nothing, and so adds no state.
      if (Present == New.Write.Content)
        continue;
      // It keeps all its lines.
      if (File.Path == AliasHeader) {
        Files.release(File.Path, PlannedWrite::Source);
        Files.put(std::move(New.Write));
        continue;
      }
    }
    Wanted.push_back(std::move(New));
  }
  for (const TreeEntry &Entry : Result.Tree)
    if (!Generated.contains(Entry.Path))
      if (Error Failure = editSource(Result, Entry, Files))
        return Failure;
  return reconcile(Wanted, *Stored, std::move(Files),
                   {.Root = Result.Root,
                    .IsDryRun = !Root.isWritable(),
                    .MayMixRoots = Stored->manifest().MayMixRoots});
}

std::optional<std::string> updateGeneratedFile(const Port &Result,
                                               const GeneratedFile &File,
                                               StringRef Text) {
  std::optional<State> Stored =
      expectedToOptional(State::read(Result.Root, StateFolder.str()));
  if (!Stored)
    return std::nullopt;
  std::string New =
      describeInPlace(Result, File, *Stored, Text.str()).Write.Content;
  const FileRecord *Last = Stored->manifest().find(File.Path);
  if (New == Text || (!Last && File.Path == AliasHeader))
    return New;
  std::optional<std::string> Base =
      Last ? Stored->base(Last->Hash) : std::nullopt;
  if (!Base)
    return std::nullopt;
  MergedText Both = mergeTexts(*Base, Text, New);
  return Both.HasConflicts ? std::nullopt : std::optional(std::move(Both.Text));
}

} // namespace wavelift
