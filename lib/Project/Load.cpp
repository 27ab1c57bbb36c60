#include "Load.h"
#include "BuildFlags.h"
#include "FileKinds.h"
#include "IncludeSearch.h"
#include "wavelift/ApiMap/ApiMap.h"
#include "wavelift/BuildFiles/DeclaredFlags.h"
#include "wavelift/BuildFiles/Python.h"
#include "wavelift/Core/Encoding.h"
#include "wavelift/Core/ReservedNames.h"
#include "wavelift/System/Files.h"
#include "wavelift/System/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Parallel.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/TimeProfiler.h"

using namespace llvm;

namespace wavelift {
namespace {

constexpr uint64_t MostMegabytes = 32;
constexpr StringLiteral AdviceOnSize = "; exclude it if it has no GPU code";

/// Whether bytes that cannot be decoded are damaged text, and not other data.
bool looksLikeCode(StringRef Bytes) {
  size_t Controls = count_if(
      Bytes, [](uint8_t Byte) { return Byte < ' ' && !isSpace(Byte); });
  return Controls * 20 < Bytes.size() || Bytes.contains("cuda") ||
         Bytes.contains("__global__") || Bytes.contains("__device__") ||
         Bytes.starts_with("\xFF\xFE") || Bytes.starts_with("\xFE\xFF");
}

/// Installed libraries are for the parser to find, and nobody's to port.
bool isInstalled(StringRef Path) {
  return isUnder(Path, "/usr/include") || isUnder(Path, "/usr/local/include");
}

/// Empty for a file that is large or is not text.
std::string readSmallText(const std::string &Path) {
  uint64_t Size = 0;
  if (sys::fs::file_size(Path, Size) || Size > MostMegabytes << 20)
    return "";
  return decodeText(readIfPresent(Path).value_or(""))
      .value_or(DecodedText())
      .Text;
}

class Loader {
public:
  Loader(FoundTree &Tree, const ProjectOptions &Options)
      : Tree(Tree), Options(Options), Search(Tree, Options) {}
  Expected<LoadedFiles> run(bool MayBeSplit);

private:
  ProgramFile &placeOf(const std::string &Path);
  void refuse(ProgramFile &File, const Twine &Why);
  void refuse(const std::string &Path, const Twine &Why);
  Error add(const std::string &Path, FileRole Role, bool IsEditable);
  Error addHeader(const std::string &Path);
  bool holdsCudaCode(const std::string &Path);
  std::optional<FileRole> roleOfNamed(const std::string &Path);
  Error addLinked(const std::string &Link);
  Error addTree();
  void addMentionsOfSources();
  void readBuildFiles();
  std::string addConfigured(const Directive &Include, StringRef From);
  Error followIncludes(FileId Id);

  FoundTree &Tree;
  const ProjectOptions &Options;
  IncludeSearch Search;
  std::map<std::string, SourceFlags> Database;
  DeclaredFlags Declared;
  std::vector<FoundEntry> Joined;
  /// Such as `backend.h.Cuda`, by the name that the build will give it.
  StringMap<std::string> Variants;
  LoadedFiles Out;
};

/// A finding needs a file to point at.
ProgramFile &Loader::placeOf(const std::string &Path) {
  if (const SourceFile *Known = Out.Sources->find(Path))
    return Out.Files[Known->id()];
  Out.Placeholders.insert(Out.Files.size());
  return Out.Files.emplace_back(
      ProgramFile{.Source = &Out.Sources->add(Path, ""), .IsEditable = false});
}

void Loader::refuse(ProgramFile &File, const Twine &Why) {
  File.IsEditable = false;
  Out.Refused.push_back({.Rule = "analysis",
                         .Severity = Level::Error,
                         .Where = {File.id(), 0, 0},
                         .Message = ("this file is not ported: " + Why).str()});
}

void Loader::refuse(const std::string &Path, const Twine &Why) {
  refuse(placeOf(Path), Why);
}

Error Loader::add(const std::string &Path, FileRole Role, bool IsEditable) {
  std::optional<DecodedText> Decoded;
  if (auto Overlay = Options.Overlays.find(Path);
      Overlay != Options.Overlays.end()) {
    Decoded = DecodedText{Overlay->second};
  } else {
    if (uint64_t Size = 0;
        !sys::fs::file_size(Path, Size) && Size > MostMegabytes << 20) {
      Out.Inspected.push_back(Path);
      refuse(Path, "it is larger than the limit of " + Twine(MostMegabytes) +
                       " MiB" + AdviceOnSize);
      return Error::success();
    }
    auto Bytes = readBytes(Path);
    if (!Bytes)
      return Bytes.takeError();
    Decoded = decodeText((*Bytes)->getBuffer());
    StringRef Raw = (*Bytes)->getBuffer();
    if (!Decoded && looksLikeCode(Raw))
      refuse(Path, "it has null bytes or broken UTF-16, so it is not text");
    if (!Decoded)
      Out.Inspected.push_back(Path);
  }
  if (!Decoded)
    return Error::success();

  ProgramFile File{.Source = &Out.Sources->add(Path, std::move(Decoded->Text),
                                               Decoded->Stored),
                   .Role = Role,
                   .IsEditable = IsEditable,
                   .Flags = Options.Flags};
  if (auto Entry = Database.find(Path); Entry != Database.end()) {
    append_range(File.Flags, Entry->second.Flags);
    File.IsCompiled = true;
    if (Entry->second.HasDeviceCode)
      File.Role = FileRole::DeviceSource;
  } else {
    // The user's own macros come last and folders first, and so prevail.
    ArrayRef<std::string> FromBuild = Declared.of(Path);
    File.Flags.insert(File.Flags.begin(), FromBuild.begin(), FromBuild.end());
    std::ranges::stable_partition(File.Flags, [&](StringRef Flag) {
      return !Flag.starts_with("-I") || is_contained(Options.Flags, Flag);
    });
  }
  Out.Files.push_back(std::move(File));
  return Error::success();
}

bool Loader::holdsCudaCode(const std::string &Path) {
  Out.Inspected.push_back(Path);
  std::string Text = readSmallText(Path);
  return mentionsCuda(Text) && !isOtherLanguage(Path, Text);
}

/// The user would not name a file with an unknown suffix unless it was code,
/// but a shell's pattern would.
std::optional<FileRole> Loader::roleOfNamed(const std::string &Path) {
  Out.Inspected.push_back(Path);
  std::string Text = readSmallText(Path);
  if (!mentionsCuda(Text))
    return std::nullopt;
  if (!isOtherLanguage(Path, Text))
    return StringRef(Text).contains("__global__") ? FileRole::DeviceSource
                                                  : FileRole::Header;
  Tree.Omissions.push_back(
      {Path, Level::Remark,
       "this file is not ported, since it does not seem to be C++; if it is, "
       "port it by itself with `-o NAME.hip`"});
  return std::nullopt;
}

/// Reads what a link with a source's name leads to. Outside the given paths,
/// that is analysed, so that a finding can say whether it needs porting.
Error Loader::addLinked(const std::string &Link) {
  std::optional<FileRole> Role = roleOf(Link);
  std::string Path = realPath(Link);
  if (!Role || Role == FileRole::BuildFile || Out.Sources->find(Path) ||
      Search.probe("", Link).empty() || isInstalled(Path))
    return Error::success();
  const FoundEntry *Entry = Tree.find(Path);
  if (Entry ? Entry->IsExcluded : Tree.isExcluded(Path))
    return Error::success();
  if (!Entry && Options.PortsIncludedHeaders)
    Joined.push_back({.Path = Path});
  bool IsEditable = Entry || Options.PortsIncludedHeaders;
  if (Error Failure = add(Path, *Role, IsEditable))
    return Failure;
  if (const SourceFile *Source = Out.Sources->find(Path); Source && !IsEditable)
    Out.Files[Source->id()].LinkedFrom = relativeTo(Link, Tree.Root);
  return Error::success();
}

/// Any script may name a source that is to be renamed.
void Loader::addMentionsOfSources() {
  for (const FoundEntry &Each : Tree.Entries) {
    if (Each.Is != TreeEntry::File || Out.Sources->find(Each.Path) ||
        isDocument(Each.Path) ||
        Each.Path.find("/" + GeneratedFolder.str() + "/", Tree.Root.size()) !=
            std::string::npos)
      continue;
    std::string Text = readSmallText(Each.Path);
    if (!StringRef(Text).contains(".cu"))
      Out.Inspected.push_back(Each.Path);
    else
      Out.Files.push_back(
          {.Source = &Out.Sources->add(Each.Path, std::move(Text)),
           .Role = FileRole::BuildFile,
           .IsEditable = false});
  }
}

/// A compiler's command line has all the flags.
void Loader::readBuildFiles() {
  if (Options.Port.LeavesHipAlone)
    return;
  auto Read = [&](const std::string &Path) {
    if (Search.probe("", Path).empty())
      return std::string();
    Out.Inspected.push_back(Path);
    return readSmallText(Path);
  };
  std::vector<std::string> Builds;
  for (const FoundEntry &Each : Tree.Entries)
    if (Each.Is == TreeEntry::File && !Each.IsExcluded &&
        is_contained({"CMakeLists.txt", "GNUmakefile", "Makefile", "makefile"},
                     sys::path::filename(Each.Path)))
      Builds.push_back(Each.Path);
  // An outer file may read an inner one.
  std::ranges::stable_sort(Builds, {},
                           [](StringRef Path) { return Path.count('/'); });
  for (const std::string &Path : Builds)
    if (!Declared.Reached.contains(Path))
      (StringRef(Path).ends_with(".txt") ? readCMakeFlags
                                         : readMakeFlags)(Path, Read, Declared);
}

/// Adds a header that the build makes from a template, for the parser to read.
/// Returns its path, or an empty one if there is no such header.
std::string Loader::addConfigured(const Directive &Include, StringRef From) {
  std::string Path, Text;
  for (const auto &[Made, Configured] : Declared.Configured)
    if (StringRef(Made).ends_with(
            ("/" + sys::path::filename(Include.Name)).str()) &&
        sharedFolders(Made, From) >= sharedFolders(Path, From))
      std::tie(Path, Text) = std::pair(Made, Configured);
  if (Path.empty()) {
    std::string Name = (Include.Name + ".in").str();
    Directive Template = Include;
    Template.Name = Name;
    Path = Search.find(Template, From, {});
    if (!StringRef(Path).ends_with(".in"))
      return "";
    Out.Inspected.push_back(Path);
    Text = configureTemplate(readSmallText(Path), {});
    Path.resize(Path.rfind('.'));
  }
  if (!Out.Sources->find(Path)) {
    Out.Placeholders.insert(Out.Files.size());
    Out.Files.push_back({.Source = &Out.Sources->add(Path, std::move(Text)),
                         .IsEditable = false,
                         .IsExcluded = true});
  }
  return Path;
}

Error Loader::addTree() {
  for (const FoundEntry &Each : Tree.Entries) {
    if (Each.Is != TreeEntry::File || Each.IsExcluded)
      continue;
    std::optional<FileRole> Role = roleOf(Each.Path);
    if (Each.IsNamed && Options.TreatsFilesAsDeviceCode)
      Role = FileRole::DeviceSource;
    else if (Each.IsNamed && !Role)
      Role = roleOfNamed(Each.Path);
    else if (!Role && roleOfVariant(Each.Path) &&
             (sys::path::extension(Each.Path).equals_insensitive(".cuda") ||
              holdsCudaCode(Each.Path))) {
      Role = roleOfVariant(Each.Path);
      Variants[sys::path::stem(Each.Path)] = Each.Path;
    }
    if (!Role && Each.Path.ends_with(".py")) {
      Out.Inspected.push_back(Each.Path);
      if (findExtensionBuild(readSmallText(Each.Path)))
        Role = FileRole::BuildFile;
    }
    if (Role)
      if (Error Failure = add(Each.Path, *Role, /*IsEditable=*/true))
        return Failure;
  }
  for (const FoundEntry &Each : Tree.Entries)
    if (Each.Is == TreeEntry::Link && !Each.IsExcluded)
      if (Error Failure = addLinked(Each.Path))
        return Failure;
  return Error::success();
}

Error Loader::addHeader(const std::string &Path) {
  const FoundEntry *Entry = Tree.find(Path);
  bool IsExcluded = Entry ? Entry->IsExcluded
                          : Options.Port.PortsOneFile || Tree.isExcluded(Path);
  bool Joins = !Entry && !IsExcluded && Options.PortsIncludedHeaders;
  // The output needs a generated header that git ignores all the same.
  if (Joins || (!Entry && Tree.isIgnored(Path)))
    Joined.push_back({.Path = Path});
  size_t Count = Out.Files.size();
  if (Error Failure =
          add(Path, FileRole::Header, Entry ? !Entry->IsExcluded : Joins))
    return Failure;
  if (Out.Files.size() > Count)
    Out.Files.back().IsExcluded = IsExcluded;
  return Error::success();
}

Error Loader::followIncludes(FileId Id) {
  // Adding a header moves the files, but not their directives.
  ArrayRef<Directive> Lines = Out.Files[Id].Tokens.directives();
  const std::string &From = (*Out.Sources)[Id].path();
  for (auto [Index, Line] : enumerate(Lines)) {
    if (Line.Kind != DirectiveKind::Include)
      continue;
    std::string Path = Search.find(Line, From, Out.Files[Id].Flags);
    // An installed PyTorch has its stand-ins, wherever it is. So has a copy of
    // pybind11, which cannot be parsed without Python's own headers.
    if (const HeaderEntry *Header = findHeader(Line.Name);
        Header && (Header->Library == "python"
                       ? Line.Name != "Python.h" || !Tree.find(Path)
                       : Header->Library == "torch" && !Tree.find(Path)))
      continue;
    if (Path.empty() && !Line.Name.empty() && !Search.isProvided(Line))
      Path = addConfigured(Line, From);
    if (Path.empty() && !Line.Name.empty() && !Search.isProvided(Line))
      Path = Variants.lookup(sys::path::filename(Line.Name));
    if (Path.empty() && !Search.isProvided(Line))
      Out.Files[Id].MissingIncludes.push_back(Index);
    if (Path.empty() || (isInstalled(Path) && !Tree.find(Path)))
      continue;
    if (!Out.Sources->find(Path))
      if (Error Failure = addHeader(Path))
        return Failure;
    if (const SourceFile *Target = Out.Sources->find(Path))
      Out.Files[Id].Includes.push_back({Id, uint32_t(Index), Target->id()});
  }
  return Error::success();
}

Expected<LoadedFiles> Loader::run(bool MayBeSplit) {
  if (!Options.BuildFolder.empty())
    if (Error Failure = readBuildFlags(Options.BuildFolder).moveInto(Database))
      return Failure;
  for (const auto &[Path, Entry] : Database)
    Search.addFolders(Entry.Flags);
  readBuildFiles();
  if (Error Failure = addTree())
    return Failure;
  size_t Bytes = 0;
  for (const SourceFile &File : *Out.Sources)
    Bytes += File.text().size();
  const bool IsLarge = MayBeSplit && Bytes > 4 * PartBytes;
  for (FileId Done = 0; Done < Out.Files.size();) {
    FileId End = Out.Files.size();
    Out.Linked.resize(IsLarge ? End : 0);
    parallelFor(Done, End, [&](size_t Id) {
      ProgramFile &File = Out.Files[Id];
      tokenise(File);
      if (IsLarge) {
        Out.Linked[Id] = findLinks(File);
        File.Tokens.keepOnlyDirectives();
      }
    });
    for (; Done < End; ++Done) {
      if (ProgramFile &File = Out.Files[Done]; File.Tokens.isTooLong())
        refuse(File, "it has more tokens than the limit of " +
                         Twine(TokenFile::MostTokens) + AdviceOnSize);
      if (Error Failure = followIncludes(Done))
        return Failure;
    }
  }

  erase_if(Out.Refused, [&](const Finding &Each) {
    return Out.Files[Each.Where.File].IsExcluded;
  });
  if (Options.RenamesToHip)
    addMentionsOfSources();
  for (const auto &[Path, Severity, Message] : Tree.Omissions)
    if (!Options.Port.DisabledRules.contains("analysis"))
      Out.Refused.push_back({.Rule = "analysis",
                             .Severity = Severity,
                             .Where = {placeOf(Path).id(), 0, 0},
                             .Message = Message});
  for (const FoundEntry &Each : Joined)
    Tree.Root =
        commonFolder(Tree.Root, sys::path::parent_path(Each.Path)).str();
  for (FoundEntry &Each : Joined)
    Tree.Entries.push_back(std::move(Each));
  Tree.completeEntries();
  Out.Probed = Search.takeProbes();
  for (const std::string &Path : Options.Paths)
    Out.Probed[absolutePath(Path)] = realPath(Path);
  Out.Linked.resize(IsLarge ? Out.Files.size() : 0);
  return std::move(Out);
}

} // namespace

Expected<LoadedFiles> loadFiles(FoundTree &Tree, const ProjectOptions &Options,
                                bool MayBeSplit) {
  TimeTraceScope Timer("read and tokenise");
  parallel::strategy = hardware_concurrency(Options.Jobs);
  return Loader(Tree, Options).run(MayBeSplit);
}

void tokenise(MutableArrayRef<ProgramFile> Files) {
  parallelForEach(Files, [](ProgramFile &File) {
    if (File.Role != FileRole::BuildFile)
      File.Tokens = TokenFile(*File.Source);
  });
}

} // namespace wavelift
