// A .cu file is renamed if it is ported, and so is a link to one. An include
// follows the file that it leads to. In a build file, each ".cu" is looked at:
//
//   src/a.cu  a.cu.o    follow the files of that name, if those all agree
//   a.cu.h              stays, if the project has a file of that name
//   %.cu  *.cu  $(X).cu follow, if all the sources that they may stand for do

#include "HipNames.h"
#include "wavelift/Analysis/Ignores.h"
#include "wavelift/System/Files.h"
#include "wavelift/System/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace wavelift {

namespace {

constexpr StringLiteral Suffix = ".cu";
constexpr StringRef StaleName =
    "this names a source that becomes a .hip file; change it by hand if it is "
    "used as a path";

/// A ".cu" in a text, with the path around it.
struct Mention {
  Range Where;
  /// Up to and with the suffix, and without what a variable may supply.
  StringRef Name;
  /// A further suffix, such as ".o".
  StringRef Tail;
  bool IsPattern = false;
  bool IsInComment = false;
};

bool isPartOfName(char C) {
  return isAlnum(C) || !isASCII(C) || StringRef("_-+.").contains(C);
}

std::vector<Mention> findMentions(const SourceFile &File, Range Within) {
  std::vector<Mention> Found;
  StringRef Text = File.text().take_front(Within.End);
  for (size_t At = Within.Begin;
       (At = Text.find(Suffix, At)) != StringRef::npos;) {
    size_t Begin = At, End = At += Suffix.size();
    StringRef Tail = Text.substr(End).take_while(isPartOfName).rtrim('.');
    if (!Tail.empty() && Tail.front() != '.')
      continue;
    Range Where{File.id(), uint32_t(Begin), uint32_t(End)};
    while (Begin > Within.Begin &&
           (isPartOfName(Text[Begin - 1]) || Text[Begin - 1] == '/'))
      --Begin;
    StringRef Name = Text.slice(Begin, End);
    bool IsOpen = Begin > 0 && StringRef("%*?)}]$").contains(Text[Begin - 1]);
    bool IsPattern =
        (IsOpen && !Name.contains('/')) || sys::path::filename(Name) == Suffix;
    if (IsOpen && !IsPattern)
      Name = Name.substr(Name.find('/'));
    Found.push_back({Where, Name, Tail, IsPattern,
                     File.text(File.lineAt(End)).ltrim().starts_with("#")});
  }
  return Found;
}

using Entries = SmallVector<const TreeEntry *>;

class Renamer {
public:
  Renamer(const Program &Code, MutableArrayRef<TreeEntry> Tree)
      : Code(Code), Tree(Tree) {}
  std::vector<Finding> run();

private:
  bool isRenamed(StringRef Path) const;
  void markEntries();
  Entries filesNamed(StringRef Name, StringRef Folder) const;
  bool namesOtherFile(const Mention &Each, StringRef Folder) const;
  Entries filesOfPatterns(const ProgramFile &File, ArrayRef<Mention> All,
                          bool &HasUnknown) const;
  void settle(Range Where, StringRef Rule, StringRef Problem);
  void followInCode(const ProgramFile &File);
  void followInBuildFile(const ProgramFile &File);

  const Program &Code;
  MutableArrayRef<TreeEntry> Tree;
  StringMap<Entries> ByName;
  std::vector<Finding> Findings;
};

bool Renamer::isRenamed(StringRef Path) const {
  return any_of(
      ByName.lookup(sys::path::filename(Path)), [&](const TreeEntry *Each) {
        return Each->IsRenamed && joinPath(Code.root(), Each->Path) == Path;
      });
}

void Renamer::markEntries() {
  for (TreeEntry &Each : Tree) {
    if (Each.Is == TreeEntry::Folder)
      continue;
    ByName[sys::path::filename(Each.Path)].push_back(&Each);
    Each.IsRenamed = Each.Source != NoFile && Each.Path.ends_with(Suffix);
  }
  for (TreeEntry &Each : Tree)
    if (Each.Is == TreeEntry::Link && Each.Path.ends_with(Suffix))
      Each.IsRenamed = isRenamed(realPath(joinPath(Code.root(), Each.Path)));
  for (TreeEntry &Each : Tree) {
    if (Each.Is != TreeEntry::Link)
      continue;
    std::string Path = joinPath(Code.root(), Each.Path);
    std::string Target =
        joinPath(sys::path::parent_path(Path),
                 expectedToOptional(readLink(Path)).value_or(""));
    Each.LeadsToRenamed = isRenamed(joinPath(
        realPath(sys::path::parent_path(Target)), sys::path::filename(Target)));
  }
}

/// The file at that path from the folder, or else all whose paths end in it.
Entries Renamer::filesNamed(StringRef Name, StringRef Folder) const {
  std::string Exact = joinPath(Folder, Name);
  while (Name.consume_front("../") || Name.consume_front("./") ||
         Name.consume_front("/"))
    ;
  Entries Below, All;
  for (const TreeEntry *Each : ByName.lookup(sys::path::filename(Name))) {
    std::string Path = joinPath(Code.root(), Each->Path);
    if (Path == Exact)
      return {Each};
    if (Path.ends_with("/" + Name.str()))
      (isUnder(Path, Folder) ? Below : All).push_back(Each);
  }
  return Below.empty() ? All : Below;
}

/// As opposed to a name that the build derives from a source's.
bool Renamer::namesOtherFile(const Mention &Each, StringRef Folder) const {
  if (Each.Tail.empty() ||
      is_contained({".o", ".obj", ".d", ".o.d"}, Each.Tail))
    return false;
  if (!Each.IsPattern)
    return !filesNamed((Each.Name + Each.Tail).str(), Folder).empty();
  return any_of(Tree, [&](const TreeEntry &Entry) {
    return Entry.Path.ends_with((Suffix + Each.Tail).str());
  });
}

/// The sources that the build file's patterns may stand for: those that it
/// names, and those in its own folder or in one that it names. \p HasUnknown is
/// set if it names one that the project lacks, and so presumably generates.
Entries Renamer::filesOfPatterns(const ProgramFile &File, ArrayRef<Mention> All,
                                 bool &HasUnknown) const {
  StringRef Folder = sys::path::parent_path(File.Source->path());
  StringRef Text = File.Source->text();
  Entries Files;
  for (const Mention &Each : All) {
    if (Each.IsPattern || Each.IsInComment || !Each.Tail.empty())
      continue;
    Entries Named = filesNamed(Each.Name, Folder);
    HasUnknown |= Named.empty();
    append_range(Files, Named);
  }
  bool Recurses =
      Text.contains_insensitive("glob_recurse") || Text.contains("find ");
  for (const TreeEntry &Each : Tree) {
    if (Each.Is == TreeEntry::Folder || !Each.Path.ends_with(Suffix))
      continue;
    std::string Holder =
        joinPath(Code.root(), sys::path::parent_path(Each.Path));
    if (Each.IsRenamed || Holder == Folder ||
        (Recurses && isUnder(Holder, Folder)) ||
        Text.contains(sys::path::filename(Holder)))
      Files.push_back(&Each);
  }
  return Files;
}

/// Changes the suffix at \p Where, unless there is a \p Problem.
void Renamer::settle(Range Where, StringRef Rule, StringRef Problem) {
  if (isSilenced(Code, Rule, Where))
    return;
  Finding &New =
      Findings.emplace_back(Finding{.Rule = Rule.str(),
                                    .Where = Where,
                                    .Message = "follow a renamed source"});
  if (Problem.empty() && Code.file(Where.File).IsEditable) {
    New.fix(New.Message).replace(Where, ".hip");
    return;
  }
  New.Severity = Level::Error;
  New.Message = Problem.empty() ? StaleName : Problem;
}

void Renamer::followInCode(const ProgramFile &File) {
  for (const Inclusion &Each : File.Includes) {
    const Directive &Line = File.Tokens.directives()[Each.Directive];
    if (Line.Name.ends_with(Suffix) &&
        isRenamed(Code.sources()[Each.To].path()))
      settle({File.id(), uint32_t(Line.NameRange.End - Suffix.size()),
              Line.NameRange.End},
             "include", "");
  }
  StringRef Folder = sys::path::parent_path(File.Source->path());
  for (const Token &Literal : File.Tokens.tokens())
    if (Literal.Kind == TokenKind::String && Literal.Text.contains(Suffix))
      for (const Mention &Each :
           findMentions(*File.Source, {File.id(), Literal.Begin, Literal.End}))
        if (Each.Tail.empty() && any_of(filesNamed(Each.Name, Folder),
                                        std::mem_fn(&TreeEntry::IsRenamed)))
          settle(Each.Where, "include", StaleName);
}

void Renamer::followInBuildFile(const ProgramFile &File) {
  StringRef Folder = sys::path::parent_path(File.Source->path());
  std::vector<Mention> All = findMentions(
      *File.Source, {File.id(), 0, uint32_t(File.Source->text().size())});
  erase_if(All,
           [&](const Mention &Each) { return namesOtherFile(Each, Folder); });
  bool HasUnknown = false;
  Entries OfPatterns;
  if (File.IsEditable && any_of(All, std::mem_fn(&Mention::IsPattern)))
    OfPatterns = filesOfPatterns(File, All, HasUnknown);
  for (const Mention &Each : All) {
    Entries Files = Each.IsPattern ? OfPatterns : filesNamed(Each.Name, Folder);
    size_t Renamed = count_if(Files, std::mem_fn(&TreeEntry::IsRenamed));
    bool IsMixed = Renamed < Files.size() || (Each.IsPattern && HasUnknown);
    if (Renamed && !(Each.IsInComment && (IsMixed || !File.IsEditable)))
      settle(Each.Where, "build-file",
             IsMixed
                 ? "this stands both for sources that become .hip files and "
                   "for some that stay .cu files; make it cover both by hand"
                 : "");
  }
}

std::vector<Finding> Renamer::run() {
  markEntries();
  for (const ProgramFile &File : Code.files()) {
    if (File.Role == FileRole::BuildFile)
      followInBuildFile(File);
    else
      followInCode(File);
  }
  return std::move(Findings);
}

} // namespace

std::vector<Finding> renameToHip(const Program &Code,
                                 MutableArrayRef<TreeEntry> Tree) {
  return Renamer(Code, Tree).run();
}

} // namespace wavelift
