// After the line `wavelift journal 2 RUN`, each step has a line
//
//   KIND BEFORE AFTER RECORDED LENGTH PATH
//
// The first LENGTH bytes of PATH name the folder that holds its staging folder.
// That is the nearest one that exists throughout, so renames stay within a file
// system.

#include "Journal.h"
#include "Manifest.h"
#include "wavelift/Core/ReservedNames.h"
#include "wavelift/System/Files.h"
#include "wavelift/System/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace wavelift {

static constexpr StringLiteral FirstWords = "wavelift journal 2 ";

std::string printJournal(const std::string &Folder, StringRef Run,
                         ArrayRef<PlannedWrite> Writes) {
  StringSet<> Changing;
  for (const PlannedWrite &Write : Writes)
    if (Write.Is != PlannedWrite::Mode)
      Changing.insert(Write.Path);
  std::string Text = (FirstWords + Run + "\n").str();
  for (const PlannedWrite &Write : Writes) {
    StringRef Holder = sys::path::parent_path(Write.Path);
    while (Changing.contains(Holder))
      Holder = sys::path::parent_path(Holder);
    JournalStep Step{.Before = Write.Replaces, .After = Write.Hash};
    if (Write.Is == PlannedWrite::Removal)
      Step.Is = JournalStep::Remove;
    if (Write.Is == PlannedWrite::Mode) {
      auto Now = sys::fs::getPermissions(joinPath(Folder, Write.Path));
      Step = {JournalStep::ChangeMode,
              printMode(Now ? *Now : Write.Rights.Mode),
              printMode(Write.Rights.Mode)};
    }
    Text += formatv("{0} {1} {2} {3} {4} {5}\n", int(Step.Is), Step.Before,
                    Step.After, int(Write.Of == PlannedWrite::Recorded),
                    Holder.size(), escapePath(Write.Path));
  }
  return Text;
}

/// Version 1 has lines `BEFORE AFTER PATH`, and keeps each file's two versions
/// beside it. It does not show which run made a new file, so those stay.
static void addVersion1Step(const std::string &Folder, StringRef Line,
                            Journal &Read) {
  auto [Before, Rest] = Line.split(' ');
  auto [After, Name] = Rest.split(' ');
  if (!staysBelow(Folder, unescapePath(Name)))
    return;
  std::string Path = joinPath(Folder, unescapePath(Name));
  auto Beside = [&](StringRef Which) {
    return formatv("{0}/.wavelift-{1}-{2}", sys::path::parent_path(Path), Which,
                   hashOf(sys::path::filename(Path)))
        .str();
  };
  Read.Scratch.insert({Beside("new"), Beside("old")});
  if (!Before.empty())
    Read.Steps.push_back(
        {After.empty() ? JournalStep::Remove : JournalStep::Put, Before.str(),
         After.str(), /*IsRecorded=*/false, Path, Beside("new"),
         Beside("old")});
}

Journal parseJournal(const std::string &Folder, StringRef Text) {
  SmallVector<StringRef, 0> Lines;
  Text.split(Lines, '\n');
  Lines.pop_back();
  Journal Read;
  StringRef Run = Lines.empty() ? "" : Lines.front();
  if (!Run.consume_front(FirstWords) || !all_of(Run, isAlnum)) {
    for (StringRef Line : Lines)
      addVersion1Step(Folder, Line, Read);
    return Read;
  }
  for (auto [Number, Line] : enumerate(drop_begin(Lines))) {
    SmallVector<StringRef, 6> Fields;
    Line.split(Fields, ' ', 5);
    unsigned Kind = 0, Length = 0;
    if (Fields.size() != 6 || !to_integer(Fields[0], Kind) ||
        Kind > JournalStep::ChangeMode || !to_integer(Fields[4], Length))
      continue;
    std::string Path = unescapePath(Fields[5]);
    std::string Staging =
        ("./" + Path.substr(0, Length) + "/" + StagingPrefix + Run).str();
    if (!staysBelow(Folder, Staging) ||
        !isUnder(joinPath(Folder, Path), Folder))
      continue;
    Staging = joinPath(Folder, Staging);
    if (Kind != JournalStep::ChangeMode)
      Read.Scratch.insert(Staging);
    Read.Steps.push_back({JournalStep::Kind(Kind), Fields[1].str(),
                          Fields[2].str(), Fields[3] == "1",
                          joinPath(Folder, Path),
                          Staging + "/new-" + utostr(Number),
                          Staging + "/old-" + utostr(Number)});
  }
  return Read;
}

} // namespace wavelift
