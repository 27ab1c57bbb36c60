// Answers a run from the cache if nothing that it read has changed.
//
// The key covers the tool, the options, each source's flags and the list of
// files. The entry holds the hash of each source, the outcome of each search
// for a header and the stamps of what the parser read besides, which are
// checked against the disk, and then the port. After a change, the caches of
// the parts, of the parser and of the kernels' runs still save what the change
// does not reach.

#include "Parts.h"
#include "PortArchive.h"
#include "wavelift/Core/Cache.h"
#include "wavelift/Core/Encoding.h"
#include "wavelift/Frontend/Parse.h"
#include "wavelift/Project/Project.h"
#include "wavelift/System/Files.h"
#include "wavelift/System/Paths.h"

using namespace llvm;

namespace wavelift {

uint64_t hashOfChoices(ProjectOptions Options) {
  ByteWriter Key;
  PortArchive<ByteWriter> Add{Key.number(toolIdentity())};
  auto &[Spelling, Native, Spirv, Whole, LeavesHip, OneFile, Torch, EveryBuild,
         Disabled] = Options.Port;
  Add(Spelling, Native, Spirv, Whole, LeavesHip, OneFile, Torch, EveryBuild);
  for (const auto *Rules : {&Disabled, &Options.ReviewedRules})
    Key.text(join(*Rules, ","));
  Add(Options.RenamesToHip, Options.CudaPath, Options.InlinesSupport,
      Options.DescribesEachFix);
  return Key.hash();
}

namespace {

Expected<uint64_t> keyOf(ProjectOptions Options, FoundTree Tree) {
  ByteWriter Key;
  PortArchive<ByteWriter> Add{Key.number(hashOfChoices(Options))};
  for (const std::string &Path : Options.Paths)
    Key.text(realPath(Path));
  Add(Options.Excludes, Tree.Unreadable, Tree.Omissions);
  Add(Tree.Root, Tree.Entries, Tree.Ignored, Options.Flags,
      Options.PortsIncludedHeaders, Options.TreatsFilesAsDeviceCode);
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

  Expected<LoadedFiles> Loaded = loadFiles(*Tree, Options, mayBeSplit(Options));
  if (!Loaded)
    return Loaded.takeError();
  Inputs Seen;
  append_range(Seen.Probes, Loaded->Probed);
  for (const std::string &Path : Loaded->Inspected)
    Seen.Inspected.emplace_back(
        Path, expectedToOptional(hashOnDisk(Path)).value_or(""));
  for (const SourceFile &File : *Loaded->Sources)
    Seen.Hashes.emplace_back(
        File.path(),
        Loaded->Placeholders.contains(File.id()) ? "" : hashOf(File.text()));
  Expected<Outcome> Made = portInParts(Options, *Tree, std::move(*Loaded));
  if (!Made)
    return Made.takeError();
  if (Made->IsComplete) {
    Seen.Consulted = std::move(Made->Consulted);
    ByteWriter Bytes;
    PortArchive<ByteWriter>{Bytes}(Seen, Made->Result);
    Results.store(*Key, Bytes.Bytes);
  }
  return std::move(Made->Result);
}

} // namespace wavelift
