// Merging the edits of many fixes, and applying them to text.

#ifndef WAVELIFT_CORE_EDITS_H
#define WAVELIFT_CORE_EDITS_H

#include "wavelift/Core/Finding.h"
#include "llvm/ADT/ArrayRef.h"
#include <map>

namespace wavelift {

/// Edits that do not overlap. An edit that is already in the set counts once.
class EditSet {
public:
  /// Adds all of the edits, or none if one overlaps an edit in the set.
  ///
  /// A \p Mechanical edit gives way to a later one that replaces a range around
  /// it, which must therefore take any text that it keeps from textOf.
  /// Insertions at one offset keep the order in which they were added, and come
  /// before a replacement that starts there.
  bool add(llvm::ArrayRef<Edit> Edits, bool Mechanical = false);

  /// Whether an edit replaces any part of the range.
  bool replaces(Range Where) const;
  /// The range's text with the edits inside it applied, and "\n" for line ends.
  std::string textOf(Range Where, const SourceSet &Sources) const;
  /// In the order of their files and positions.
  std::vector<Edit> edits() const;

private:
  using Map = std::multimap<Range, std::pair<std::string, bool>>;
  std::vector<Map::const_iterator> overlapping(Range Where) const;
  bool contains(const Edit &Wanted) const;

  Map Entries;
};

/// The text of an edit with the line ends that its place in the file calls for.
std::string textInFile(const Edit &Change, const SourceFile &File);

/// The file's text after those of the sorted \p Edits that are in it.
std::string applyEdits(const SourceFile &File, llvm::ArrayRef<Edit> Edits);

} // namespace wavelift

#endif
