#include "wavelift/Core/Edits.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace wavelift {

/// An insertion overlaps only a range that it is strictly inside.
static bool overlap(Range A, Range B) {
  return A.File == B.File && A.Begin < B.End && B.Begin < A.End;
}

std::vector<EditSet::Map::const_iterator>
EditSet::overlapping(Range Where) const {
  std::vector<Map::const_iterator> Found;
  auto It = Entries.lower_bound(Where.start());
  if (It != Entries.begin())
    --It;
  for (; It != Entries.end() && It->first < Where.finish(); ++It)
    if (overlap(It->first, Where))
      Found.push_back(It);
  return Found;
}

bool EditSet::contains(const Edit &Wanted) const {
  return any_of(make_range(Entries.equal_range(Wanted.Where)),
                [&](auto &Entry) { return Entry.second.first == Wanted.Text; });
}

bool EditSet::add(ArrayRef<Edit> Edits, bool Mechanical) {
  std::vector<const Edit *> New;
  std::vector<Map::const_iterator> Superseded;
  for (const Edit &Each : Edits) {
    if (contains(Each))
      continue;
    for (auto Old : overlapping(Each.Where)) {
      if (!Old->second.second || !Each.Where.contains(Old->first))
        return false;
      Superseded.push_back(Old);
    }
    New.push_back(&Each);
  }
  // The order of the caller's own insertions at one offset must be kept.
  stable_sort(New,
              [](const Edit *A, const Edit *B) { return A->Where < B->Where; });
  New.erase(
      unique(New, [](const Edit *A,
                     const Edit *B) { return *A == *B && !A->Where.empty(); }),
      New.end());
  for (size_t I = 1; I < New.size(); ++I)
    if (overlap(New[I - 1]->Where, New[I]->Where))
      return false;
  for (auto Old : Superseded)
    Entries.erase(Old);
  for (const Edit *Each : New)
    Entries.emplace(Each->Where, std::pair(Each->Text, Mechanical));
  return true;
}

bool EditSet::replaces(Range Where) const {
  return any_of(overlapping(Where), [](auto It) { return !It->first.empty(); });
}

std::string EditSet::textOf(Range Where, const SourceSet &Sources) const {
  std::string Text;
  Range Rest = Where;
  for (auto It : overlapping(Where)) {
    if (!Where.contains(It->first))
      continue;
    Text += Sources.text({Rest.File, Rest.Begin, It->first.Begin});
    Text += It->second.first;
    Rest.Begin = It->first.End;
  }
  Text += Sources.text(Rest);
  for (size_t At = 0; (At = Text.find("\r\n", At)) != std::string::npos;)
    Text.erase(At, 1);
  return Text;
}

std::vector<Edit> EditSet::edits() const {
  std::vector<Edit> All;
  All.reserve(Entries.size());
  for (const auto &[Where, Entry] : Entries)
    All.push_back({Where, Entry.first});
  return All;
}

std::string textInFile(const Edit &Change, const SourceFile &File) {
  std::string Text;
  for (char C : Change.Text) {
    if (C == '\n' && !Text.ends_with('\r'))
      Text += File.newlineAt(Change.Where.Begin);
    else
      Text += C;
  }
  return Text;
}

std::string applyEdits(const SourceFile &File, ArrayRef<Edit> Edits) {
  const Edit *Each = partition_point(
      Edits, [&](const Edit &E) { return E.Where.File < File.id(); });
  std::string Text;
  uint32_t Done = 0;
  for (; Each != Edits.end() && Each->Where.File == File.id(); ++Each) {
    Text += File.text().slice(Done, Each->Where.Begin);
    Text += textInFile(*Each, File);
    Done = Each->Where.End;
  }
  return Text += File.text().substr(Done);
}

} // namespace wavelift
