// Turns Clang's source locations into ranges of the SourceSet.

#ifndef WAVELIFT_LIB_FRONTEND_CLANG_LOCATIONS_H
#define WAVELIFT_LIB_FRONTEND_CLANG_LOCATIONS_H

#include "../FileView.h"
#include "clang/Basic/LangOptions.h"
#include "clang/Basic/SourceManager.h"

namespace wavelift {

/// The fields of the same names in Node.
struct Placement {
  Range Site;
  Range Spelled;
  bool SiteIsExact = false;
};

/// A range that is not in the SourceSet comes out invalid.
class Locations {
public:
  Locations(const clang::SourceManager &Manager,
            const clang::LangOptions &Language, const FileView &Files)
      : Manager(Manager), Language(Language), Files(Files) {}

  FileId fileOf(clang::FileID File);
  /// The file that has the token, or the use of the macro that made it.
  FileId fileOf(clang::SourceLocation Where);
  /// Whether it is in a built-in declaration or in a support header.
  bool isToolkit(clang::SourceLocation Where) const;

  /// Where a token is spelled, be that in a macro's definition.
  Range spelling(clang::SourceLocation Token);
  Placement place(clang::SourceRange Tokens);
  /// The token's site, or else the #include through which it was reached.
  Range nearest(clang::SourceLocation Token);
  llvm::StringRef textOf(clang::SourceLocation Token) const;

private:
  unsigned lengthOf(clang::SourceLocation Token) const;
  Range between(clang::SourceLocation First, clang::SourceLocation Last);
  bool inOneArgument(clang::SourceLocation A, clang::SourceLocation B) const;

  const clang::SourceManager &Manager;
  const clang::LangOptions &Language;
  const FileView &Files;
  llvm::DenseMap<clang::FileID, FileId> Known;
};

} // namespace wavelift

#endif
