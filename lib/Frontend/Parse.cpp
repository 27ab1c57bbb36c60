// Answers each job from the cache, or else from a worker process.
//
// A cache entry is a list of the paths that were looked at, each with a stamp,
// and then the result: what the unit made of each file, and its tree. A
// prelude's list is long, so units refer to it by key.

#include "wavelift/Frontend/Parse.h"
#include "Isolate.h"
#include "Preludes.h"
#include "Prune.h"
#include "Serialize.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Parallel.h"
#include "llvm/Support/TimeProfiler.h"
#include <numeric>

using namespace llvm;

namespace wavelift {
namespace {

class Session {
public:
  Session(ArrayRef<ParseJob> Jobs, const ParseInput &Input)
      : Jobs(Jobs), Input(Input), Sources(*Input.Sources), Stamped(Input),
        Starts(Input, Stamped), Store(Input.CacheFolder),
        Repeated(findRepeatedFiles(Jobs)), Keys(Jobs.size()),
        Units(Jobs.size()), Read(Jobs.size()) {}

  std::vector<UnitSyntax> run();

private:
  uint64_t keyOf(size_t Index, uint64_t Common);
  std::optional<StringRef> treeIn(StringRef Entry);
  bool unpack(size_t Index, StringRef Result);
  std::vector<size_t> loadCached(ArrayRef<size_t> Wanted);
  void parse(ArrayRef<size_t> Misses);
  void finish(size_t Index);

  ArrayRef<ParseJob> Jobs;
  const ParseInput &Input;
  const SourceSet &Sources;
  Stamps Stamped;
  Preludes Starts;
  Cache Store;
  std::vector<std::vector<FileId>> Repeated;
  std::vector<uint64_t> Keys;
  std::vector<UnitSyntax> Units;
  std::vector<Readings> Read;
  DenseSet<size_t> Announced;
};

uint64_t Session::keyOf(size_t Index, uint64_t Common) {
  const ParseJob &Job = Jobs[Index];
  ByteWriter Key;
  for (FileId File : Repeated[Index])
    Key.text(Sources[File].path());
  Key.number(Common).number(Job.IsHip).number(Job.HasDeviceCode);
  for (const std::string &Flag : Job.Flags)
    Key.text(Flag);
  for (FileId File : filesOf(Job, Sources)) {
    Key.text(Sources[File].path()).number(Stamped.of(Sources[File].path()));
    for (auto Entry = Input.Includes.lower_bound({File, ""});
         Entry != Input.Includes.end() && Entry->first.first == File; ++Entry)
      Key.text(Entry->first.second).text(Sources[Entry->second].path());
  }
  return Key.hash();
}

/// Nothing if a file that the entry depends on has changed.
std::optional<StringRef> Session::treeIn(StringRef Entry) {
  ByteReader In(Entry);
  if (!Starts.isCurrent(In.number()) || !Stamped.areCurrent(In.text()))
    return std::nullopt;
  return In.text();
}

bool Session::unpack(size_t Index, StringRef Result) {
  ByteReader In(Result);
  Readings Made;
  for (size_t Count = In.count(); Count; --Count) {
    const SourceFile *File = Sources.find(In.text());
    if (!File)
      return false;
    Made[File->id()] = {In.number(), In.number() != 0};
  }
  const StringRef Tree = In.text();
  std::optional<UnitSyntax> Unit = deserialize(Tree, Sources);
  if (!Unit)
    return false;
  ByteWriter Whole;
  for (FileId File : Unit->Files)
    Whole.number(Sources[File].hash());
  Unit->Fingerprint = Whole.number(xxh3_64bits(Tree)).hash();
  Units[Index] = std::move(*Unit);
  Read[Index] = std::move(Made);
  return true;
}

/// Returns the jobs that the cache has no answer for.
std::vector<size_t> Session::loadCached(ArrayRef<size_t> Wanted) {
  std::mutex Checking;
  parallelForEach(Wanted, [&](size_t Index) {
    Units[Index] = {};
    Read[Index].clear();
    std::unique_ptr<MemoryBuffer> Entry = Store.load(Keys[Index]);
    std::optional<StringRef> Tree;
    if (std::scoped_lock Lock(Checking); Entry)
      Tree = treeIn(Entry->getBuffer());
    if (Tree)
      unpack(Index, *Tree);
  });
  std::vector<size_t> Misses;
  for (size_t Index : Wanted)
    if (Units[Index].Main == NoFile)
      Misses.push_back(Index);
    else
      finish(Index);
  return Misses;
}

void Session::parse(ArrayRef<size_t> Misses) {
  UnitParser Parser(Input);
  std::vector<Language> Languages;
  std::map<Language, Prelude> Ready;
  for (size_t Index : Misses) {
    Language Of = Languages.emplace_back(Parser.prepare(Jobs[Index]));
    if (!Ready.contains(Of))
      Ready[Of] = Starts.get(Parser, Of);
  }
  auto Task = [&](size_t I) {
    const Prelude &Start = Ready.at(Languages[I]);
    auto Files = makeIntrusiveRefCnt<FileView>(Input, Stamped);
    const ClangResult Made =
        Parser.parse(Jobs[Misses[I]], Languages[I],
                     Start.Precompiled ? Start.Precompiled->getBuffer() : "",
                     Repeated[Misses[I]], *Files);
    ByteWriter Result, Entry;
    Result.number(Made.Read.size());
    for (const auto &[File, Each] : Made.Read)
      Result.text(Sources[File].path())
          .number(Each.Hash)
          .number(Each.IsAbridged);
    Result.text(serialize(Made.Unit, Sources));
    Entry.number(Start.Dependencies).text(Files->dependencies());
    return Entry.text(Result.Bytes).Bytes;
  };
  auto Done = [&](size_t I, TaskOutcome Outcome) {
    size_t Index = Misses[I];
    TimeTraceScope Timer("take parsed unit", Sources[Jobs[Index].Main].path());
    if (!Outcome.Failure.empty())
      Units[Index].Failure = std::move(Outcome.Failure);
    else if (auto Tree = treeIn(Outcome.Output); Tree && unpack(Index, *Tree))
      Store.store(Keys[Index], Outcome.Output);
    else
      Units[Index].Failure = "a header changed while it was being parsed";
    finish(Index);
  };
  runIsolated(Misses.size(), {Input.Jobs, Input.Limits, Input.Cancelled}, Task,
              Done);
  Store.prune();
}

void Session::finish(size_t Index) {
  Units[Index].Main = Jobs[Index].Main;
  if (Input.OnParsed && Announced.insert(Index).second)
    Input.OnParsed(Jobs[Index].Main);
}

std::vector<UnitSyntax> Session::run() {
  ByteWriter Common;
  Common.number(toolIdentity()).text(clangVersion());
  Common.number(hashOf(Input.SupportHeaders)).text(Input.CudaPath);
  Common.number(Input.Limits.Depth).number(Input.Limits.MacroExpansions);
  std::vector<size_t> Wanted(Jobs.size());
  std::iota(Wanted.begin(), Wanted.end(), 0);
  for (; !Wanted.empty(); Wanted = findLostCode(Read, Repeated)) {
    for (size_t Index : Wanted)
      Keys[Index] = keyOf(Index, Common.hash());
    if (std::vector<size_t> Misses = loadCached(Wanted); !Misses.empty())
      parse(Misses);
  }
  if (Input.Consulted)
    *Input.Consulted = Stamped.onDisk();
  return std::move(Units);
}

} // namespace

std::vector<UnitSyntax> parseUnits(ArrayRef<ParseJob> Jobs,
                                   const ParseInput &Input) {
  return Session(Jobs, Input).run();
}

bool isUnchanged(ArrayRef<std::string> Consulted) {
  SourceSet None;
  ParseInput Input{.Sources = &None};
  Stamps Stamped(Input);
  return all_of(Consulted, [&](StringRef Each) {
    return Each.empty() || Stamped.areCurrent(Each);
  });
}

std::vector<StringRef> pathsIn(StringRef Consulted) {
  ByteReader In(Consulted);
  std::vector<StringRef> Paths(In.count());
  for (StringRef &Path : Paths) {
    Path = In.text();
    In.number();
  }
  return Paths;
}

} // namespace wavelift
