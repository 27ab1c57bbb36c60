// Loads the tables in lib/ApiMap/data.
//
// A table is a text file with one row a line and tabs between the columns.
// Empty columns at the end may be left out. Blank lines and lines that begin
// with '#' are ignored.
//
//   NAME  KIND        TARGET   SUPPORT  NOTE
//   NAME  header      TARGETS           NOTE
//   NAME  form        COUNT    SUPPORT
//   NAME  const       POSITION TYPE
//   NAME  merged      IN_CUDA  IN_HIP
//   NAME  layout                        NOTE
//   NAME  hip-header
//   @KEY  note                          NOTE
//   NAME  release     VERSION
//
// KIND is a NameKind in lower case. ApiMap.h says what the other columns mean.
// A header's TARGETS are separated by spaces. A `hip-header` is a header, or
// with a final '/' a folder, that only ROCm has. A NOTE of the form @KEY stands
// for the `note` row of that name, which may be in any table.
//
// A row's library is its file's name without the extension. The files in
// `generated/` are written by tools/dev/api-map/generate. A row in any other
// file replaces a generated row of the same name.

#include "wavelift/ApiMap/ApiMap.h"
#include "wavelift/Core/Embedded.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/Path.h"
#include <vector>

namespace wavelift {

llvm::ArrayRef<EmbeddedFile> apiMapFiles();

namespace {

using llvm::StringRef;

/// Entries in the order of their first appearance, with an index by name.
template <typename Entry> struct Table {
  std::vector<Entry> Entries;
  llvm::DenseMap<StringRef, unsigned> Index;

  void set(Entry New) {
    auto [Slot, IsNew] = Index.try_emplace(New.Name, Entries.size());
    if (IsNew)
      Entries.push_back(std::move(New));
    else
      Entries[Slot->second] = std::move(New);
  }

  const Entry *find(StringRef Name) const {
    auto Slot = Index.find(Name);
    return Slot == Index.end() ? nullptr : &Entries[Slot->second];
  }
};

/// Any number of entries for each name.
template <typename Entry> struct ListTable {
  llvm::DenseMap<StringRef, llvm::SmallVector<Entry, 2>> Lists;

  void add(StringRef Name, Entry New) { Lists[Name].push_back(New); }

  llvm::ArrayRef<Entry> find(StringRef Name) const {
    auto Slot = Lists.find(Name);
    if (Slot == Lists.end())
      return {};
    return Slot->second;
  }
};

struct Tables {
  Table<NameEntry> Names;
  Table<HeaderEntry> Headers;
  ListTable<FormEntry> Forms;
  ListTable<ConstEntry> Consts;
  llvm::DenseMap<StringRef, MergeEntry> Merges;
  llvm::DenseMap<StringRef, StringRef> Layouts;
  llvm::DenseSet<StringRef> HipHeaders;
  llvm::DenseMap<StringRef, StringRef> Notes;
  llvm::DenseMap<StringRef, StringRef> Releases;
};

StringRef takeUntil(StringRef &Text, char Separator) {
  size_t End = std::min(Text.find(Separator), Text.size());
  StringRef First = Text.take_front(End);
  Text = Text.substr(End + 1);
  return First;
}

std::optional<NameKind> parseKind(StringRef Kind) {
  return llvm::StringSwitch<std::optional<NameKind>>(Kind)
      .Case("function", NameKind::Function)
      .Case("record", NameKind::Record)
      .Case("enum", NameKind::Enum)
      .Case("handle", NameKind::Handle)
      .Case("scalar", NameKind::Scalar)
      .Case("enumerator", NameKind::Enumerator)
      .Case("macro", NameKind::Macro)
      .Case("namespace", NameKind::Namespace)
      .Case("member", NameKind::Member)
      .Default(std::nullopt);
}

void addRow(Tables &All, StringRef Row, StringRef Library) {
  StringRef Name = takeUntil(Row, '\t');
  StringRef Kind = takeUntil(Row, '\t');
  StringRef Target = takeUntil(Row, '\t');
  StringRef Support = takeUntil(Row, '\t');
  StringRef Note = Row;
  if (std::optional<NameKind> Parsed = parseKind(Kind)) {
    All.Names.set({Name, *Parsed, Target, Support, Note, Library});
  } else if (Kind == "header") {
    HeaderEntry Header{Name, {}, Note, Library};
    Target.split(Header.Targets, ' ', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
    All.Headers.set(std::move(Header));
  } else if (unsigned Count = 0;
             Kind == "form" && !Target.getAsInteger(10, Count)) {
    All.Forms.add(Name, {Count, Support});
  } else if (unsigned Position = 0;
             Kind == "const" && !Target.getAsInteger(10, Position)) {
    All.Consts.add(Name, {Position, Support});
  } else if (Kind == "merged") {
    All.Merges[Name] = {Target, Support};
  } else if (Kind == "layout") {
    All.Layouts[Name] = Note;
  } else if (Kind == "hip-header") {
    All.HipHeaders.insert(Name);
  } else if (Kind == "note") {
    All.Notes[Name] = Note;
  } else if (Kind == "release") {
    All.Releases[Name] = Target;
  } else {
    // The tables are part of the program, so this is no fault of the input.
    llvm::reportFatalInternalError("table " + Library + " gives '" + Name +
                                   "' the unknown kind '" + Kind + "'");
  }
}

void addFile(Tables &All, const EmbeddedFile &File) {
  StringRef Library = llvm::sys::path::stem(File.Name);
  for (StringRef Rest = File.Text; !Rest.empty();) {
    StringRef Row = takeUntil(Rest, '\n');
    if (!Row.empty() && Row.front() != '#')
      addRow(All, Row, Library);
  }
}

template <typename Entry>
void expandNotes(const Tables &All, std::vector<Entry> &Entries) {
  for (Entry &Each : Entries)
    if (Each.Note.starts_with("@"))
      Each.Note = All.Notes.lookup_or(Each.Note, Each.Note);
}

Tables load() {
  // Growing the index row by row would double the time that loading takes.
  constexpr unsigned ExpectedNames = 16000;
  Tables All;
  All.Names.Entries.reserve(ExpectedNames);
  All.Names.Index.reserve(ExpectedNames);
  for (bool Generated : {true, false})
    for (const EmbeddedFile &File : apiMapFiles())
      if (File.Name.starts_with("generated/") == Generated)
        addFile(All, File);
  expandNotes(All, All.Names.Entries);
  expandNotes(All, All.Headers.Entries);
  return All;
}

const Tables &tables() {
  static const Tables All = load();
  return All;
}

/// "a/b/" for both "a/b/c.h" and "a/b/c/"; empty at the top.
StringRef parentFolder(StringRef Path) {
  return Path.take_front(Path.drop_back().rfind('/') + 1);
}

} // namespace

const NameEntry *findName(StringRef Name) { return tables().Names.find(Name); }

const HeaderEntry *findHeader(StringRef Name) {
  for (; !Name.empty(); Name = parentFolder(Name))
    if (const HeaderEntry *Entry = tables().Headers.find(Name))
      return Entry;
  return nullptr;
}

llvm::ArrayRef<FormEntry> findForms(StringRef Function) {
  return tables().Forms.find(Function);
}

llvm::ArrayRef<ConstEntry> findLackingConsts(StringRef Function) {
  return tables().Consts.find(Function);
}

const MergeEntry *findMerge(StringRef Name) {
  auto Slot = tables().Merges.find(Name);
  return Slot == tables().Merges.end() ? nullptr : &Slot->second;
}

StringRef findLayoutChange(StringRef Type) {
  return tables().Layouts.lookup(Type);
}

llvm::ArrayRef<NameEntry> allNames() { return tables().Names.Entries; }

llvm::ArrayRef<HeaderEntry> allHeaders() { return tables().Headers.Entries; }

bool isHipHeader(StringRef Name) {
  for (; !Name.empty(); Name = parentFolder(Name))
    if (tables().HipHeaders.contains(Name))
      return true;
  return false;
}

StringRef cudaRelease() { return tables().Releases.lookup("cuda"); }

StringRef rocmRelease() { return tables().Releases.lookup("rocm"); }

} // namespace wavelift
