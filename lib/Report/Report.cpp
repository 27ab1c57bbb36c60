#include "wavelift/Report/Report.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace wavelift {

Report::Report(const Port &Result) : Result(Result) {
  append_range(Findings, make_pointer_range(Result.Findings));
  ChangesOf = [&Result](const Finding &Each) {
    if (!Result.Alone.empty()) {
      const LoneFix &Lone = Result.Alone[&Each - Result.Findings.data()];
      Changes Whole{Lone.Edits};
      for (uint32_t File : Lone.Files)
        Whole.Files.push_back(Result.LoneFiles[File]);
      return Whole;
    }
    Changes Own{Each.Remedy->Edits, Each.Remedy->Files};
    std::ranges::stable_sort(Own.Edits, {}, &Edit::Where);
    return Own;
  };
}

StringRef Report::shorten(StringRef Path) const {
  StringRef Rest = Path;
  bool IsBelow =
      !Folder.empty() && Rest.consume_front(Folder) && Rest.consume_front("/");
  return IsBelow ? Rest : Path;
}

bool Report::isFixable(const Finding &Each) const {
  if (!Each.Remedy || Each.hasSafeFix())
    return Each.hasSafeFix();
  auto IsApplied = [&](const Edit &Wanted) {
    return is_contained(std::ranges::equal_range(Result.Applied.Edits,
                                                 Wanted.Where, {},
                                                 &Edit::Where),
                        Wanted);
  };
  return !Each.Remedy->Edits.empty() && all_of(Each.Remedy->Edits, IsApplied);
}

std::string Report::describeFix(const Finding &Each) const {
  const std::string &Title = Each.Remedy->Title;
  if (isFixed(Each))
    return "fixed: " + Title;
  if (Each.hasSafeFix())
    return "`wavelift port` fixes this: " + Title;
  return "after review, `wavelift port --apply=" + Each.Rule +
         "` fixes this: " + Title;
}

std::vector<const Finding *> Report::shown() const {
  std::vector<const Finding *> Shown;
  copy_if(Findings, std::back_inserter(Shown),
          [](const Finding *Each) { return Each->Severity != Level::Change; });
  return Shown;
}

std::string plural(size_t Count, StringRef Noun) {
  return (Twine(Count) + " " + Noun + (Count == 1 ? "" : "s")).str();
}

} // namespace wavelift
