// Answers a run from the cache if nothing that it read has changed.
//
// The key covers the tool, the options, each source's flags and the list of
// files. The entry holds the hash of each source, the outcome of each search
// for a header and the stamps of what the parser read besides, which are
// checked against the disk, and then the port. After a change, the caches of
// the parser and of the kernels' runs still save what the change does not
// reach.

#include "BuildFlags.h"
#include "Walk.h"
#include "wavelift/Analysis/Program.h"
#include "wavelift/Core/Archive.h"
#include "wavelift/Core/Cache.h"
#include "wavelift/Core/Encoding.h"
#include "wavelift/Frontend/Parse.h"
#include "wavelift/Project/Project.h"
#include "wavelift/System/Files.h"
#include "wavelift/System/Paths.h"

using namespace llvm;

namespace wavelift {
namespace {

/// What a run read, other than the list of files.
struct Inputs {
  using Pairs = std::vector<std::pair<std::string, std::string>>;
  /// A placeholder's is empty.
  Pairs Hashes;
  Pairs Inspected;
  Pairs Probes;
  std::string Consulted;
};

template <typename Stream>
struct PortArchive : Archive<PortArchive<Stream>, Stream> {
  explicit PortArchive(Stream &Bytes) : Archive<PortArchive, Stream>(Bytes) {}

  using Archive<PortArchive, Stream>::one;
  WAVELIFT_FIELDS(Range, File, Begin, End)
  WAVELIFT_FIELDS(Edit, Where, Text)
  WAVELIFT_FIELDS(HeaderNeed, Header, Before)
  WAVELIFT_FIELDS(Alias, Of, From, To, Support)
  WAVELIFT_FIELDS(GeneratedFile, Path, Text)
  WAVELIFT_FIELDS(Fix, Title, Edits, Needs, Aliases, Files, Applies, Both)
  WAVELIFT_FIELDS(Note, Where, Message)
  WAVELIFT_FIELDS(Finding, Rule, Severity, Where, Message, Notes, Remedy)
  WAVELIFT_FIELDS(TreeEntry, Is, Path, Source, IsRenamed, LeadsToRenamed)
  WAVELIFT_FIELDS(KernelWidth, Is, Name, Where, Reason, Cause, IsChanged)
  WAVELIFT_FIELDS(Changes, Edits, Files)
  WAVELIFT_FIELDS(LoneFix, Edits, Files)
  WAVELIFT_FIELDS(SourceFlags, Flags, HasDeviceCode)
  WAVELIFT_FIELDS(Inputs, Hashes, Inspected, Probes, Consulted)
  WAVELIFT_FIELDS(FoundEntry, Is, Path, IsExcluded, IsNamed)
  WAVELIFT_FIELDS(Omission, Path, Severity, Message)

  void one(Port &Result) {
    auto &[Sources, Root, Scope, Unreadable, Tree, Findings, Applied, Kernels,
           Libraries, Alone, LoneFiles] = Result;
    (*this)(Root, Scope, Unreadable, Tree, Findings, Applied, Kernels,
            Libraries, Alone, LoneFiles);
  }
};

Expected<uint64_t> keyOf(ProjectOptions Options, FoundTree Tree) {
  ByteWriter Key;
  PortArchive<ByteWriter> Add{Key.number(toolIdentity())};
  auto &[Spelling, Native, Spirv, Whole, LeavesHip, OneFile, Torch, EveryBuild,
         Disabled] = Options.Port;
  Add(Spelling, Native, Spirv, Whole, LeavesHip, OneFile, Torch, EveryBuild);
  for (const auto *Rules : {&Disabled, &Options.ReviewedRules})
    Key.text(join(*Rules, ","));
  for (const std::string &Path : Options.Paths)
    Key.text(realPath(Path));
  Add(Options.Excludes, Options.RenamesToHip, Tree.Unreadable, Tree.Omissions);
  Add(Tree.Root, Tree.Entries, Tree.Ignored, Options.Flags, Options.CudaPath,
      Options.PortsIncludedHeaders, Options.TreatsFilesAsDeviceCode,
      Options.InlinesSupport, Options.DescribesEachFix);
  if (Options.BuildFolder.empty())
    return Key.hash();
  auto Database = readBuildFlags(Options.BuildFolder);
  if (!Database)
    return Database.takeError();
  for (auto &[Path, Flags] : *Database) {
    Key.text(Path);
    Add(Flags);
  }
  return Key.hash();
}

std::optional<Port> load(StringRef Entry) {
  ByteReader Bytes(Entry);
  PortArchive<ByteReader> Read{Bytes};
  Inputs Seen;
  Read(Seen);
  for (const auto &[Path, Hash] : Seen.Inspected)
    if (expectedToOptional(hashOnDisk(Path)) != Hash)
      return std::nullopt;
  for (const auto &[Path, Found] : Seen.Probes)
    if (sys::fs::exists(Path)
            ? !sys::fs::is_directory(Path) && realPath(Path) != Found
            : !Found.empty())
      return std::nullopt;
  auto Sources = std::make_shared<SourceSet>();
  for (const auto &[Path, Hash] : Seen.Hashes) {
    if (Hash.empty()) {
      Sources->add(Path, "");
      continue;
    }
    auto File = expectedToOptional(readBytes(Path));
    auto Decoded = File ? decodeText((*File)->getBuffer()) : std::nullopt;
    if (!Decoded || hashOf(Decoded->Text) != Hash)
      return std::nullopt;
    Sources->add(Path, std::move(Decoded->Text), Decoded->Stored);
  }
  if (!isUnchanged(Seen.Consulted))
    return std::nullopt;
  Port Result{.Sources = Sources};
  Read(Result);
  return Bytes.failed() ? std::nullopt : std::optional(std::move(Result));
}

std::string save(Port &Result, Inputs Seen,
                 const std::set<FileId> &Placeholders) {
  ByteWriter Bytes;
  for (const SourceFile &File : *Result.Sources)
    Seen.Hashes.emplace_back(File.path(), Placeholders.contains(File.id())
                                              ? ""
                                              : hashOf(File.text()));
  PortArchive<ByteWriter>{Bytes}(Seen, Result);
  return std::move(Bytes.Bytes);
}

} // namespace

Expected<Port> portProject(const ProjectOptions &Options) {
  Cache Results(Options.Overlays.empty() ? Options.CacheFolder : "");
  Expected<FoundTree> Tree = walkPaths(Options);
  if (!Tree)
    return Tree.takeError();
  Expected<uint64_t> Key = keyOf(Options, *Tree);
  if (!Key)
    return Key.takeError();
  if (std::unique_ptr<MemoryBuffer> Entry = Results.load(*Key))
    if (std::optional<Port> Cached = load(Entry->getBuffer()))
      return std::move(*Cached);

  Expected<Project> Analysed = Project::analyse(Options, std::move(*Tree));
  if (!Analysed)
    return Analysed.takeError();
  Inputs Seen{.Consulted = std::move(Analysed->Consulted)};
  append_range(Seen.Probes, Analysed->probes());
  for (const std::string &Path : Analysed->Inspected)
    Seen.Inspected.emplace_back(
        Path, expectedToOptional(hashOnDisk(Path)).value_or(""));
  // A limit may have been passed only because the machine was busy.
  bool IsComplete = none_of(Analysed->program().units(), [](const Unit &Each) {
    return Each.Syntax && Each.Syntax->Failure;
  });
  Port Result = std::move(*Analysed).port();
  Analysed->Code.reset();
  if (IsComplete)
    Results.store(*Key, save(Result, std::move(Seen), Analysed->Placeholders));
  return Result;
}

} // namespace wavelift
