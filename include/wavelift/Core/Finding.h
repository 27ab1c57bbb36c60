// What rules produce: findings, each with the fix that mends it, if any.

#ifndef WAVELIFT_CORE_FINDING_H
#define WAVELIFT_CORE_FINDING_H

#include "wavelift/Core/Source.h"
#include "llvm/ADT/Twine.h"
#include <optional>

namespace wavelift {

enum class Level {
  Change,  ///< Mechanical. Counted in the summary, and not shown.
  Remark,  ///< Harmless on the chosen targets: a decision's reason, or advice.
  Warning, ///< A hazard with a safe fix.
  Error,   ///< Will not build, may change results or was not analysed.
};

/// Replaces a range; an empty range inserts. Line ends in the text are "\n",
/// and take the file's own form when the edit is applied.
struct Edit {
  Range Where;
  std::string Text;

  auto operator<=>(const Edit &) const = default;
};

/// A header that must be included before a position: a support header such as
/// "wavelift/warp.h", or a HIP or standard one.
struct HeaderNeed {
  std::string Header;
  Range Before;

  auto operator<=>(const HeaderNeed &) const = default;
};

/// In dual style, a CUDA name that the generated header maps on AMD, or a CUDA
/// header that gets a forwarding header.
struct Alias {
  enum Kind { Name, Header } Of = Name;
  std::string From;
  std::vector<std::string> To; ///< One name, or any number of headers.
  std::string Support;         ///< The header that a name's target is in.

  auto operator<=>(const Alias &) const = default;
};

/// A file that a port adds to the project.
struct GeneratedFile {
  std::string Path; ///< Relative to the output's root.
  std::string Text;

  auto operator<=>(const GeneratedFile &) const = default;
};

enum class Safety {
  Safe,        ///< `port` applies it.
  NeedsReview, ///< Offered, and applied only on request.
};

/// Its parts apply together or not at all.
struct Fix {
  std::string Title;
  std::vector<Edit> Edits;
  std::vector<HeaderNeed> Needs;
  std::vector<Alias> Aliases;
  std::vector<GeneratedFile> Files;
  Safety Applies = Safety::Safe;
  /// In dual style it changes the NVIDIA build too, as barrier fixes do.
  bool BothVendors = false;

  Fix &replace(Range Where, const llvm::Twine &Text) {
    Edits.push_back({Where, Text.str()});
    return *this;
  }
  Fix &insertBefore(Range Where, const llvm::Twine &Text) {
    return replace(Where.start(), Text);
  }
  Fix &insertAfter(Range Where, const llvm::Twine &Text) {
    return replace(Where.finish(), Text);
  }
  /// Makes the range the argument of a function, a macro or a cast.
  Fix &wrap(Range Where, const llvm::Twine &Callee) {
    return insertBefore(Where, Callee + "(").insertAfter(Where, ")");
  }
  Fix &need(const llvm::Twine &Header, Range Before) {
    Needs.push_back({Header.str(), Before});
    return *this;
  }
  bool operator==(const Fix &) const = default;
};

struct Note {
  Range Where;
  std::string Message;

  auto operator<=>(const Note &) const = default;
};

struct Finding {
  std::string Rule;
  Level Severity = Level::Change;
  Range Where;
  /// Names the consequence. Lower case, with no full stop.
  std::string Message;
  std::vector<Note> Notes;
  std::optional<Fix> Remedy;

  Finding &note(Range At, const llvm::Twine &Text) {
    Notes.push_back({At, Text.str()});
    return *this;
  }
  /// Gives it an empty fix, and returns that.
  Fix &fix(const llvm::Twine &Title) {
    return Remedy.emplace(Fix{.Title = Title.str()});
  }
  bool hasSafeFix() const { return Remedy && Remedy->Applies == Safety::Safe; }
  bool operator==(const Finding &) const = default;
};

llvm::StringRef levelName(Level Severity);

} // namespace wavelift

#endif
