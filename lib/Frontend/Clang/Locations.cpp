#include "Locations.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace wavelift {

FileId Locations::fileOf(FileID File) {
  auto [Entry, IsNew] = Known.try_emplace(File, NoFile);
  if (!IsNew || Manager.isLoadedFileID(File))
    return Entry->second;
  if (OptionalFileEntryRef Found = Manager.getFileEntryRefForID(File))
    if (const SourceFile *Source = Files.sourceAt(Found->getName()))
      Entry->second = Source->id();
  return Entry->second;
}

FileId Locations::fileOf(SourceLocation Where) {
  if (Where.isInvalid() || Manager.isLoadedSourceLocation(Where))
    return NoFile;
  return fileOf(Manager.getFileID(Manager.getExpansionLoc(Where)));
}

bool Locations::isToolkit(SourceLocation Where) const {
  if (Where.isInvalid())
    return false;
  StringRef Path = Manager.getFilename(Manager.getExpansionLoc(Where));
  return Path.starts_with(folder::Builtin) || Path.starts_with(folder::Toolkit);
}

unsigned Locations::lengthOf(SourceLocation Token) const {
  return Lexer::MeasureTokenLength(Manager.getSpellingLoc(Token), Manager,
                                   Language);
}

StringRef Locations::textOf(SourceLocation Token) const {
  if (Token.isInvalid())
    return "";
  return {Manager.getCharacterData(Token), lengthOf(Token)};
}

Range Locations::between(SourceLocation First, SourceLocation Last) {
  if (Manager.isLoadedSourceLocation(First))
    return {};
  auto [File, Begin] = Manager.getDecomposedLoc(First);
  auto [LastFile, End] = Manager.getDecomposedLoc(Last);
  FileId Id = fileOf(File);
  if (Id == NoFile || File != LastFile || End < Begin)
    return {};
  return Files.original({Id, Begin, End + lengthOf(Last)});
}

Range Locations::spelling(SourceLocation Token) {
  if (Token.isInvalid())
    return {};
  SourceLocation Spelled = Manager.getSpellingLoc(Token);
  return between(Spelled, Spelled);
}

bool Locations::inOneArgument(SourceLocation A, SourceLocation B) const {
  SourceLocation UseA, UseB;
  return Manager.isMacroArgExpansion(A, &UseA) &&
         Manager.isMacroArgExpansion(B, &UseB) && UseA == UseB;
}

// Both ends climb out of their macros until they are in a file. The range is
// exact for as long as each end is also the end of the expansion that it
// leaves.
Placement Locations::place(SourceRange Tokens) {
  SourceLocation First = Tokens.getBegin(), Last = Tokens.getEnd();
  if (First.isInvalid() || Last.isInvalid())
    return {};
  Placement Result;
  bool IsExact = true;
  while (First.isMacroID() || Last.isMacroID()) {
    if (inOneArgument(First, Last)) {
      First = Manager.getImmediateSpellingLoc(First);
      Last = Manager.getImmediateSpellingLoc(Last);
      continue;
    }
    bool Together = Manager.getFileID(First) == Manager.getFileID(Last);
    if (Together && IsExact)
      if (Range Own = between(Manager.getSpellingLoc(First),
                              Manager.getSpellingLoc(Last)))
        Result.Spelled = Own;
    // An inner expansion is made later than the one around it, and so has the
    // greater location.
    bool FirstIsInner = First.getRawEncoding() > Last.getRawEncoding();
    if (Together || FirstIsInner) {
      IsExact = IsExact && Manager.isAtStartOfImmediateMacroExpansion(First);
      First = Manager.getImmediateExpansionRange(First).getBegin();
    }
    if (Together || !FirstIsInner) {
      IsExact = IsExact && Manager.isAtEndOfImmediateMacroExpansion(
                               Last.getLocWithOffset(lengthOf(Last)));
      CharSourceRange Use = Manager.getImmediateExpansionRange(Last);
      // The first half of a split `>>` is a range of characters.
      Last = Use.isTokenRange() ? Use.getEnd() : Use.getBegin();
    }
  }
  Result.Site = between(First, Last);
  Result.SiteIsExact = IsExact && Result.Site;
  if (Result.SiteIsExact)
    Result.Spelled = Result.Site;
  else if (!Result.Site)
    Result.Site = between(First, First);
  return Result;
}

Range Locations::nearest(SourceLocation Token) {
  while (Token.isValid()) {
    if (Range Site = place(Token).Site)
      return Site;
    Token = Manager.getIncludeLoc(
        Manager.getFileID(Manager.getExpansionLoc(Token)));
  }
  return {};
}

} // namespace wavelift
