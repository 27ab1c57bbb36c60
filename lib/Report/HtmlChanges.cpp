#include "HtmlChanges.h"
#include "Hunks.h"
#include "wavelift/Core/EditRuns.h"
#include "wavelift/Core/Positions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include <map>

using namespace llvm;

namespace wavelift {

constexpr unsigned ContextLines = 1;
/// With more edits than this, the files start folded.
constexpr size_t MostEditsUnfolded = 500;

using Owners = std::multimap<Range, const Finding *>;

static json::Array linesOf(const Hunk &Change) {
  json::Array Lines;
  unsigned Number = Change.OldLine;
  for (const auto &[Mark, Text] : Change.Lines) {
    bool IsNew = Mark == '+';
    Lines.push_back(
        json::Object{{"kind", IsNew         ? "ins"
                              : Mark == '-' ? "del"
                                            : "same"},
                     {"number", IsNew ? "" : utostr(Number++)},
                     {"text", validUtf8(StringRef(Text).rtrim("\r\n"))}});
  }
  return Lines;
}

/// The findings whose edits start in the hunk's old lines, each reason once.
static json::Array reasonsOf(const SourceFile &File, const Hunk &Change,
                             const Owners &ByPlace) {
  unsigned Count = count_if(
      Change.Lines, [](const HunkLine &Each) { return Each.Mark != '+'; });
  uint32_t Begin = File.offsetOfLine(Change.OldLine);
  uint32_t End = File.offsetOfLine(Change.OldLine + Count);
  End += End == File.text().size();
  json::Array Reasons;
  StringSet<> Seen;
  auto Add = [&](StringRef Rule, Level Severity, StringRef Text) {
    if (Seen.insert(Text).second)
      Reasons.push_back(json::Object{{"rule", Rule},
                                     {"level", levelName(Severity)},
                                     {"text", validUtf8(Text)}});
  };
  for (const auto &[Where, Each] :
       make_range(ByPlace.lower_bound({File.id(), Begin, Begin}),
                  ByPlace.lower_bound({File.id(), End, End})))
    Add(Each->Rule, Each->Severity,
        Each->Message.empty() ? Each->Remedy->Title : Each->Message);
  if (Reasons.empty())
    Add("include", Level::Change, "other changes need this header");
  return Reasons;
}

json::Array describeChangedFiles(const Report &Run) {
  Owners ByPlace;
  for (const Finding &Each : Run.Result.Findings)
    if (Run.isFixable(Each))
      for (const Edit &One : Each.Remedy->Edits)
        ByPlace.emplace(One.Where, &Each);

  ArrayRef<Edit> All = Run.Result.Applied.Edits;
  std::vector<ArrayRef<Edit>> ByFile = splitByFile(All);
  std::ranges::sort(ByFile, {}, [&](ArrayRef<Edit> Edits) {
    return Run.pathOf(Edits.front().Where);
  });
  json::Array Files;
  for (ArrayRef<Edit> Edits : ByFile) {
    const SourceFile &File = Run.file(Edits.front().Where);
    json::Array Hunks;
    for (const Hunk &Change : hunksOf(File, Edits, ContextLines))
      Hunks.push_back(
          json::Object{{"lines", linesOf(Change)},
                       {"reasons", reasonsOf(File, Change, ByPlace)}});
    Files.push_back(json::Object{{"path", validUtf8(Run.shorten(File.path()))},
                                 {"count", plural(Edits.size(), "edit")},
                                 {"open", All.size() <= MostEditsUnfolded},
                                 {"hunks", std::move(Hunks)}});
  }
  return Files;
}

json::Array describeOfferedFix(const Report &Run, const Finding &Each) {
  json::Array Hunks;
  if (Run.isFixable(Each))
    return Hunks;
  Changes Made = Run.ChangesOf(Each);
  for (ArrayRef<Edit> Edits : splitByFile(Made.Edits))
    for (const Hunk &Change :
         hunksOf(Run.file(Edits.front().Where), Edits, ContextLines))
      Hunks.push_back(json::Object{{"lines", linesOf(Change)}});
  return Hunks;
}

} // namespace wavelift
