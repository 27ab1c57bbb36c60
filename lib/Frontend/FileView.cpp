// Looks a path up among the mapped includes, the SourceSet and the built-in
// files, and only then on disk.

#include "FileView.h"
#include "Builtins.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace wavelift {
namespace {

class MemoryFile : public vfs::File {
public:
  MemoryFile(vfs::Status Info, StringRef Text)
      : Info(std::move(Info)), Text(Text) {}

  ErrorOr<vfs::Status> status() override { return Info; }
  ErrorOr<std::unique_ptr<MemoryBuffer>>
  getBuffer(const Twine &, int64_t, bool NeedsNull, bool) override {
    return MemoryBuffer::getMemBuffer(Text, Info.getName(), NeedsNull);
  }
  std::error_code close() override { return {}; }

private:
  vfs::Status Info;
  StringRef Text;
};

vfs::Status statusInMemory(StringRef Path, size_t Size,
                           sys::fs::file_type Type) {
  sys::fs::UniqueID Identity(~uint64_t(0) - 1, xxh3_64bits(Path));
  return {Path, Identity, {}, 0, 0, Size, Type, sys::fs::all_read};
}

SmallString<256> withoutDots(StringRef Path) {
  SmallString<256> Clean = Path;
  sys::path::remove_dots(Clean, /*remove_dot_dot=*/true);
  return Clean;
}

bool consumeFolder(StringRef &Path, StringRef Folder) {
  if (!Path.starts_with(Folder) || !Path.substr(Folder.size()).starts_with("/"))
    return false;
  Path = Path.drop_front(Folder.size() + 1);
  return true;
}

bool isVirtual(StringRef Path) {
  for (StringRef Folder :
       {folder::Quoted, folder::Angled, folder::Last, folder::Toolkit,
        folder::Builtin, folder::Freestanding})
    if (Path == Folder || consumeFolder(Path, Folder))
      return true;
  return false;
}

std::string listOf(const std::map<std::string, uint64_t> &Stamped) {
  ByteWriter Out;
  Out.number(Stamped.size());
  for (const auto &[Path, Stamp] : Stamped)
    Out.text(Path).number(Stamp);
  return std::move(Out.Bytes);
}

} // namespace

StringRef parsedText(const ParseInput &Input, FileId File) {
  auto StandIn = Input.StandIns.find(File);
  return StandIn != Input.StandIns.end() ? StandIn->second
                                         : (*Input.Sources)[File].text();
}

uint64_t Stamps::of(StringRef Path) {
  auto [Entry, IsNew] = Known.try_emplace(Path, 0);
  if (!IsNew)
    return Entry->second;
  sys::fs::file_status Status;
  if (const SourceFile *Source = Input.Sources->find(withoutDots(Path)))
    Entry->second = xxh3_64bits(parsedText(Input, Source->id()));
  else if (sys::fs::status(Path, Status))
    Entry->second = 0;
  else if (sys::fs::is_directory(Status))
    Entry->second = 1;
  else
    Entry->second =
        ByteWriter()
            .number(Status.getSize())
            .number(Status.getLastModificationTime().time_since_epoch().count())
            .hash();
  return Entry->second;
}

bool Stamps::areCurrent(StringRef Dependencies) {
  ByteReader In(Dependencies);
  for (size_t Count = In.count(); Count; --Count) {
    StringRef Path = In.text();
    if (of(Path) != In.number())
      return false;
  }
  return !In.failed();
}

std::string Stamps::onDisk() const {
  std::map<std::string, uint64_t> Outside;
  for (const auto &[Path, Stamp] : Known)
    if (!Input.Sources->find(withoutDots(Path)))
      Outside.emplace(Path, Stamp);
  return listOf(Outside);
}

std::string Stamps::byText(StringRef Dependencies) {
  std::map<std::string, uint64_t> Stamped;
  ByteReader In(Dependencies);
  for (size_t Count = In.count(); Count; --Count) {
    StringRef Path = In.text();
    In.number();
    uint64_t &Stamp = Stamped[Path.str()] = of(Path);
    if (Stamp && sys::fs::is_regular_file(Path))
      if (auto File = MemoryBuffer::getFile(Path))
        Stamp = xxh3_64bits((*File)->getBuffer());
  }
  return listOf(Stamped);
}

FileView::FileView(const ParseInput &Input, Stamps &Stamped)
    : ProxyFileSystem(vfs::createPhysicalFileSystem()), Input(Input),
      Stamped(Stamped) {}

void FileView::mapIncludes(ArrayRef<FileId> Includers) {
  for (FileId Includer : Includers) {
    const SourceFile &Source = (*Input.Sources)[Includer];
    // An editor's unsaved file may be in a folder that does not exist yet.
    Folders.insert(sys::path::parent_path(Source.path()));
    for (auto Entry = Input.Includes.lower_bound({Includer, ""});
         Entry != Input.Includes.end() && Entry->first.first == Includer;
         ++Entry) {
      const std::string &Name = Entry->first.second;
      Included.try_emplace((folder::Quoted + "/" + Name).str(), Entry->second);
      if (!Source.text().contains("<" + Name + ">"))
        continue;
      bool MayBeSystem = !StringRef(Name).contains('/') && !findHeader(Name);
      StringRef Folder = MayBeSystem ? folder::Last : folder::Angled;
      Included.try_emplace((Folder + "/" + Name).str(), Entry->second);
    }
  }
}

void FileView::addFile(StringRef Path, StringRef Text) { Added[Path] = Text; }

void FileView::setMends(const std::set<Fact> &All) {
  MendedFiles.clear();
  for (const Fact &Mend : All)
    MendedFiles[Mend.Where.File].Mends.push_back(Mend);
  for (auto &[File, Each] : MendedFiles) {
    std::ranges::stable_sort(Each.Mends, {}, &Fact::Where);
    Each.Text = parsedText(Input, File);
    for (const Fact &Mend : reverse(Each.Mends))
      Each.Text.replace(Mend.Where.Begin, Mend.Where.End - Mend.Where.Begin,
                        Mend.Text);
  }
}

Range FileView::original(Range Served) const {
  auto Found = MendedFiles.find(Served.File);
  if (Found == MendedFiles.end())
    return Served;
  auto Restore = [&](int64_t Offset, bool IsEnd) -> uint32_t {
    for (const Fact &Mend : Found->second.Mends) {
      if (Offset <= Mend.Where.Begin)
        break;
      if (Offset < int64_t(Mend.Where.Begin + Mend.Text.size()))
        return IsEnd ? Mend.Where.End : Mend.Where.Begin;
      Offset += int64_t(Mend.Where.End - Mend.Where.Begin) -
                int64_t(Mend.Text.size());
    }
    return Offset;
  };
  return {Served.File, Restore(Served.Begin, false), Restore(Served.End, true)};
}

const SourceFile *FileView::sourceAt(StringRef Path) const {
  if (auto Entry = Included.find(Path); Entry != Included.end())
    return &(*Input.Sources)[Entry->second];
  // A folder is among the sources if a finding is about it.
  const SourceFile *Source = Input.Sources->find(withoutDots(Path));
  return Source && Source->text().empty() && sys::fs::is_directory(Path)
             ? nullptr
             : Source;
}

std::string FileView::dependencies() const { return listOf(Dependencies); }

std::optional<StringRef> FileView::builtinText(StringRef Path) {
  if (auto Entry = Added.find(Path); Entry != Added.end())
    return Entry->second;
  StringRef Name = Path;
  if (consumeFolder(Name, folder::Builtin))
    return findEmbedded(builtinFiles(), Name);
  if (consumeFolder(Name, folder::Freestanding))
    return findEmbedded(freestandingHeaders(), Name);
  if (!consumeFolder(Name, folder::Toolkit))
    return std::nullopt;
  if (consumeFolder(Name, "wavelift"))
    return findEmbedded(Input.SupportHeaders, Name);
  std::optional<std::string> Text = toolkitHeaderText(Name);
  if (!Text)
    return std::nullopt;
  return Added[Path] = StringSaver(Arena).save(*Text);
}

bool FileView::isFolder(StringRef Path) const {
  if (!isVirtual(Path))
    return Folders.contains(withoutDots(Path));
  // Clang asks for a header's folder before it asks for the header.
  std::string Prefix = (Path + "/").str();
  auto IsBelow = [&](const auto &Entry) {
    return Entry.getKey().starts_with(Prefix);
  };
  if (sys::path::parent_path(Path) == folder::Root || any_of(Included, IsBelow))
    return true;
  return consumeFolder(Path, folder::Toolkit) &&
         (Path == "wavelift" || Path == "cuda" || Path == "cuda/std" ||
          (!Path.contains('.') && !Path.starts_with("cuda/")));
}

std::optional<FileView::Served> FileView::serve(StringRef Path) {
  constexpr auto Regular = sys::fs::file_type::regular_file;
  const SourceFile *Source = sourceAt(Path);
  if (Source || !isVirtual(Path)) {
    StringRef Real = Source ? Source->path() : Path;
    Dependencies[Real.str()] = Stamped.of(Real);
  }
  if (Source) {
    auto Changed = MendedFiles.find(Source->id());
    StringRef Text = Changed != MendedFiles.end()
                         ? Changed->second.Text
                         : parsedText(Input, Source->id());
    Served File{statusInMemory(Source->path(), Text.size(), Regular), Text};
    // Under its own name, a header finds its neighbours.
    File.Status.ExposesExternalVFSPath = Source->path() != Path;
    return File;
  }
  if (isFolder(Path))
    return Served{statusInMemory(Path, 0, sys::fs::file_type::directory_file)};
  if (std::optional<StringRef> Text = builtinText(Path))
    return Served{statusInMemory(Path, Text->size(), Regular), *Text};
  return std::nullopt;
}

ErrorOr<vfs::Status> FileView::status(const Twine &Path) {
  std::string Name = Path.str();
  if (std::optional<Served> File = serve(Name))
    return File->Status;
  if (isVirtual(Name))
    return std::errc::no_such_file_or_directory;
  return ProxyFileSystem::status(Name);
}

ErrorOr<std::unique_ptr<vfs::File>>
FileView::openFileForRead(const Twine &Path) {
  std::string Name = Path.str();
  if (std::optional<Served> File = serve(Name))
    return std::make_unique<MemoryFile>(File->Status, File->Text);
  // Opening a pipe or a device could block, or never reach its end.
  if (isVirtual(Name) || !sys::fs::is_regular_file(Name))
    return std::errc::no_such_file_or_directory;
  return ProxyFileSystem::openFileForRead(Name);
}

} // namespace wavelift
