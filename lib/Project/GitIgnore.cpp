#include "GitIgnore.h"
#include "GitIndex.h"
#include "Paths.h"
#include "wavelift/Project/SingleOutput.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <fnmatch.h>

using namespace llvm;

namespace wavelift {

static bool isRepository(StringRef Folder) {
  return sys::fs::exists(Folder + "/.git");
}

/// On a mismatch it lets the last "**" take one more name, which is enough.
static bool matchNames(ArrayRef<std::string> Parts, ArrayRef<StringRef> Names) {
  std::optional<std::pair<size_t, size_t>> Retry;
  size_t Part = 0;
  for (size_t Name = 0; Name < Names.size();) {
    if (Part < Parts.size() && Parts[Part] == "**") {
      Retry = {++Part, Name};
    } else if (Part < Parts.size() &&
               fnmatch(Parts[Part].c_str(), Names[Name].str().c_str(), 0) ==
                   0) {
      ++Part;
      ++Name;
    } else if (Retry) {
      Part = Retry->first;
      Name = ++Retry->second;
    } else {
      return false;
    }
  }
  return Part == Parts.size();
}

void GitIgnore::addPatterns(StringRef Text, StringRef Base) {
  Text.consume_front("\xEF\xBB\xBF");
  for (StringRef Line : split(Text, '\n')) {
    Line.consume_back("\r");
    while (Line.ends_with(" ") && !Line.ends_with("\\ "))
      Line = Line.drop_back();
    if (Line.empty() || Line.starts_with("#"))
      continue;
    Pattern New{Base.str()};
    New.IsNegated = Line.consume_front("!");
    New.NeedsFolder = Line.consume_back("/");
    if (!Line.contains('/'))
      New.Parts.emplace_back("**");
    Line.consume_front("/");
    for (StringRef Part : split(Line, '/'))
      New.Parts.emplace_back(Part);
    // A final "**" matches what is in a folder, and not the folder.
    if (New.Parts.back() == "**")
      New.Parts.emplace_back("*");
    Patterns.push_back(std::make_shared<Pattern>(std::move(New)));
  }
}

bool GitIgnore::matches(StringRef Path, bool IsFolder) const {
  if (IsIgnored)
    return true;
  for (const auto &Each : reverse(Patterns))
    if ((IsFolder || !Each->NeedsFolder) &&
        matchNames(Each->Parts,
                   to_vector(split(relativeTo(Path, Each->Base), '/'))))
      return !Each->IsNegated;
  return false;
}

bool GitIgnore::isTracked(StringRef Path, bool IsFolder) const {
  if (!Tracked)
    return false;
  std::string Name = relativeTo(Path, Top).str();
  auto Below = lower_bound(*Tracked, Name + "/");
  return binary_search(*Tracked, Name) ||
         (IsFolder && Below != Tracked->end() && isUnder(*Below, Name));
}

bool GitIgnore::ignores(StringRef Path, bool IsFolder) const {
  return matches(Path, IsFolder) && !isTracked(Path, IsFolder);
}

GitIgnore GitIgnore::enter(StringRef Folder) const {
  GitIgnore Inner;
  if (isRepository(Folder)) {
    Inner.Top = Folder;
    Inner.Tracked =
        std::make_shared<std::vector<std::string>>(trackedFiles(Folder));
  } else {
    Inner = *this;
    Inner.IsIgnored = matches(Folder, /*IsFolder=*/true);
  }
  Inner.addPatterns(readIfPresent(joinPath(Folder, ".gitignore")).value_or(""),
                    Folder);
  return Inner;
}

GitIgnore GitIgnore::at(StringRef Folder, StringRef Root) {
  std::vector<StringRef> Chain = {Folder};
  while (!isRepository(Chain.back()) &&
         sys::path::has_parent_path(Chain.back()))
    Chain.push_back(sys::path::parent_path(Chain.back()));
  if (!isRepository(Chain.back()))
    erase_if(Chain, [&](StringRef Each) { return !isUnder(Each, Root); });
  GitIgnore Rules;
  for (StringRef Each : reverse(Chain))
    Rules = Rules.enter(Each);
  if (Rules.IsIgnored)
    Rules = GitIgnore().enter(Folder);
  // Build tools mark their folders with a lone `*`.
  bool IgnoresAll =
      !Rules.Patterns.empty() && !Rules.Patterns.back()->IsNegated &&
      equal(Rules.Patterns.back()->Parts, ArrayRef<StringRef>{"**", "*"});
  return IgnoresAll ? GitIgnore() : Rules;
}

} // namespace wavelift
