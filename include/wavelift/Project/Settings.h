// The options that the command line and a `.wavelift` file share.

#ifndef WAVELIFT_PROJECT_SETTINGS_H
#define WAVELIFT_PROJECT_SETTINGS_H

#include "wavelift/Project/Project.h"

namespace wavelift {

inline constexpr llvm::StringLiteral ConfigName = ".wavelift";

enum class ReportFormat { Text, Json, Sarif, GitHub };

struct Settings {
  ProjectOptions Project;
  /// The absolute path of the file that they were read from, if any.
  std::string ConfigPath;
  std::string Output;
  bool RenamesToHip = false;
  bool UsesCache = true;
  ReportFormat Format = ReportFormat::Text;
  /// The lowest level that fails a run. Unset for the command's own.
  std::optional<Level> FailOn;
  bool NeverFails = false;
  std::string Baseline;

  /// The folder of the configuration file; empty without one.
  llvm::StringRef configFolder() const;
  /// The project's root: that folder if it holds the paths, and otherwise their
  /// common parent.
  std::string rootFor(llvm::ArrayRef<std::string> Paths) const;
  /// The options for a run on the paths.
  ProjectOptions forPaths(std::vector<std::string> Paths) const;
};

struct Setting {
  enum Kind {
    Switch, ///< `true` or `false`.
    Word,   ///< One of the choices.
    Number,
    Path,
    Paths,
    Rules, ///< Rules' names, also separated by commas.
    Texts,
  };

  llvm::StringRef Key;    ///< In the file, and after "--".
  llvm::StringRef Letter; ///< The short form, if there is one.
  Kind Takes;
  /// What the help calls the value; for a Word, the choices between '|'.
  llvm::StringRef Value;
  llvm::StringRef Help;
  /// Gets a value that has been checked against the kind.
  void (*Store)(Settings &, llvm::StringRef Value);
  bool IsPortOnly = false;

  bool isList() const { return Takes >= Paths; }
  /// All values, if they can be listed.
  std::vector<llvm::StringRef> choices() const;
  /// Checks the value and stores it. A list grows; other values are replaced.
  llvm::Error set(Settings &Target, llvm::StringRef Text) const;
};

llvm::ArrayRef<Setting> allSettings();

/// The glob that matches just this path.
std::string escapeGlob(llvm::StringRef Path);

/// Reads the text of the `.wavelift` file at the absolute \p Path, from whose
/// folder the paths in it count. Touches no file.
llvm::Expected<Settings> parseConfig(llvm::StringRef Text,
                                     llvm::StringRef Path);
llvm::Expected<Settings> readConfig(llvm::StringRef Path);
/// Reads the nearest file in or above the paths' common parent, if there is
/// one.
llvm::Expected<Settings> readNearestConfig(llvm::ArrayRef<std::string> Paths);

} // namespace wavelift

#endif
