// As for git, a file is the successor of one with which it shares at least half
// its lines. Two files are paired only if each is the other's best match, with
// no tie. A file that is still like itself under its own name was not renamed,
// whatever copies were made of it.

#include "Renames.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace wavelift {

namespace {

struct Candidate {
  const FileVersion *File;
  /// The sorted hashes of its lines that are not blank.
  std::vector<uint64_t> Lines;
};

std::vector<Candidate> candidatesOf(ArrayRef<FileVersion> Files) {
  std::vector<Candidate> All;
  for (const FileVersion &File : Files) {
    Candidate &Each = All.emplace_back(&File);
    for (StringRef Line : split(File.Text, '\n'))
      if (!Line.trim().empty())
        Each.Lines.push_back(xxh3_64bits(Line.trim()));
    sort(Each.Lines);
  }
  return All;
}

/// Compared in order. The names settle it among equal files, as in a moved
/// folder.
struct Likeness {
  bool KeepsPath = false;
  bool IsEqual = false;
  double SharedLines = 0;
  size_t SharedEnding = 0;

  auto operator<=>(const Likeness &) const = default;
};

/// How many names at the end of two paths are equal, but for the suffix.
size_t sharedEnding(StringRef A, StringRef B) {
  A = A.drop_back(sys::path::extension(A).size());
  B = B.drop_back(sys::path::extension(B).size());
  size_t Count = 0;
  for (; !A.empty() && sys::path::filename(A) == sys::path::filename(B);
       ++Count) {
    A = sys::path::parent_path(A);
    B = sys::path::parent_path(B);
  }
  return Count;
}

std::optional<Likeness> compare(const Candidate &A, const Candidate &B) {
  std::vector<uint64_t> Shared;
  std::ranges::set_intersection(A.Lines, B.Lines, std::back_inserter(Shared));
  size_t Most = std::max({A.Lines.size(), B.Lines.size(), size_t(1)});
  Likeness Result{A.File->Path == B.File->Path, A.File->Hash == B.File->Hash,
                  double(Shared.size()) / Most,
                  sharedEnding(A.File->Path, B.File->Path)};
  // With no text to go by, a file that is still there is taken to be itself.
  bool IsUnknown = A.Lines.empty() || B.Lines.empty();
  if (Result.IsEqual || Result.SharedLines >= 0.5 ||
      (Result.KeepsPath && IsUnknown))
    return Result;
  return std::nullopt;
}

/// Null if there is none, or a tie.
const Candidate *bestMatch(const Candidate &File, ArrayRef<Candidate> Others) {
  const Candidate *Best = nullptr;
  std::optional<Likeness> Highest;
  for (const Candidate &Other : Others) {
    std::optional<Likeness> Score = compare(File, Other);
    if (Score && Score >= Highest) {
      Best = Score == Highest ? nullptr : &Other;
      Highest = Score;
    }
  }
  return Best;
}

} // namespace

std::map<std::string, std::string> findRenames(ArrayRef<FileVersion> Old,
                                               ArrayRef<FileVersion> New) {
  std::vector<Candidate> Before = candidatesOf(Old), After = candidatesOf(New);
  std::map<std::string, std::string> Renames;
  for (const Candidate &Each : Before)
    if (const Candidate *Match =
            Each.File->IsEdited ? bestMatch(Each, After) : nullptr;
        Match && Match->File->Path != Each.File->Path &&
        bestMatch(*Match, Before) == &Each)
      Renames[Each.File->Path] = Match->File->Path;
  return Renames;
}

} // namespace wavelift
