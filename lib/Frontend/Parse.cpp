// Answers each job from the cache, or else from a process of its own.
//
// A cache entry is a list of the paths that were looked at, each with a stamp,
// and then the result. A prelude's list is long, so units refer to it by key.

#include "wavelift/Frontend/Parse.h"
#include "Isolate.h"
#include "Serialize.h"
#include "UnitParser.h"
#include "wavelift/Core/Cache.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace wavelift {
namespace {

uint64_t hashOf(ArrayRef<EmbeddedFile> Files) {
  ByteWriter Key;
  for (const EmbeddedFile &File : Files)
    Key.text(File.Name).number(xxh3_64bits(File.Text));
  return Key.hash();
}

struct Prelude {
  std::unique_ptr<MemoryBuffer> Precompiled;
  /// The key of its list of dependencies; 0 for none.
  uint64_t Dependencies = 0;
};

class Session {
public:
  Session(ArrayRef<ParseJob> Jobs, const ParseInput &Input)
      : Jobs(Jobs), Input(Input), Sources(*Input.Sources), Stamped(Input),
        Store(Input.CacheFolder), Units(Jobs.size()) {}

  std::vector<UnitSyntax> run();

private:
  uint64_t keyOf(const ParseJob &Job, uint64_t Common);
  bool isCurrent(uint64_t Dependencies);
  bool load(size_t Index, StringRef Entry);
  Prelude preludeOf(const UnitParser &Parser, Language Of);
  void parse(ArrayRef<std::pair<size_t, uint64_t>> Misses);
  void finish(size_t Index);

  ArrayRef<ParseJob> Jobs;
  const ParseInput &Input;
  const SourceSet &Sources;
  Stamps Stamped;
  Cache Store;
  std::vector<UnitSyntax> Units;
  std::map<uint64_t, bool> Current = {{0, true}};
};

uint64_t Session::keyOf(const ParseJob &Job, uint64_t Common) {
  ByteWriter Key;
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

bool Session::isCurrent(uint64_t Dependencies) {
  auto [Known, IsNew] = Current.try_emplace(Dependencies, false);
  if (IsNew)
    if (std::unique_ptr<MemoryBuffer> List = Store.load(Dependencies))
      Known->second = Stamped.areCurrent(List->getBuffer());
  return Known->second;
}

bool Session::load(size_t Index, StringRef Entry) {
  ByteReader In(Entry);
  if (!isCurrent(In.number()) || !Stamped.areCurrent(In.text()))
    return false;
  std::optional<UnitSyntax> Unit = deserialize(In.text(), Sources);
  if (Unit)
    Units[Index] = std::move(*Unit);
  return Unit.has_value();
}

/// Units are parsed without a prelude if there is none.
Prelude Session::preludeOf(const UnitParser &Parser, Language Of) {
  if (Of.Standard == Language::C)
    return {};
  std::vector<std::string> Arguments = Parser.preludeArguments(Of);
  ByteWriter Key;
  Key.text(clangVersion()).number(hashOf(builtinFiles()));
  for (const std::string &Argument : Arguments)
    Key.text(Argument);
  // The list's key is stored under this one, and the header under the next.
  Prelude Result;
  if (std::unique_ptr<MemoryBuffer> Link = Store.load(Key.hash()))
    Result.Dependencies = ByteReader(Link->getBuffer()).number();
  if (Result.Dependencies && isCurrent(Result.Dependencies))
    Result.Precompiled = Store.load(Result.Dependencies + 1);
  if (Result.Precompiled)
    return Result;

  auto Build = [&](size_t) {
    FileView Files(Input, Stamped);
    std::string Precompiled = precompile(Arguments, Files);
    return ByteWriter().text(Files.dependencies()).text(Precompiled).Bytes;
  };
  Result = {};
  // The limits are for the user's code.
  runIsolated(
      1, {1, {}, Input.Cancelled}, Build, [&](size_t, const TaskOutcome &Out) {
        if (!Out.Failure.empty())
          return;
        ByteReader In(Out.Output);
        StringRef List = In.text(), Precompiled = In.text();
        Result = {MemoryBuffer::getMemBufferCopy(Precompiled),
                  ByteWriter(Key).text(List).hash()};
        Current[Result.Dependencies] = true;
        Store.store(Result.Dependencies, List);
        Store.store(Result.Dependencies + 1, Precompiled);
        Store.store(Key.hash(), ByteWriter().number(Result.Dependencies).Bytes);
      });
  return Result;
}

void Session::parse(ArrayRef<std::pair<size_t, uint64_t>> Misses) {
  UnitParser Parser(Input);
  std::vector<Language> Languages;
  std::map<Language, Prelude> Preludes;
  for (auto [Index, Key] : Misses) {
    Language Of = Languages.emplace_back(Parser.prepare(Jobs[Index]));
    if (!Preludes.contains(Of))
      Preludes[Of] = preludeOf(Parser, Of);
  }
  auto Task = [&](size_t I) {
    const Prelude &Start = Preludes.at(Languages[I]);
    FileView Files(Input, Stamped);
    UnitSyntax Unit = Parser.parse(
        Jobs[Misses[I].first], Languages[I],
        Start.Precompiled ? Start.Precompiled->getBuffer() : "", Files);
    ByteWriter Entry;
    Entry.number(Start.Dependencies).text(Files.dependencies());
    return Entry.text(serialize(Unit, Sources)).Bytes;
  };
  // A fork takes time for each page of this process, so the trees are unpacked
  // only after the last one.
  std::vector<std::optional<TaskOutcome>> Outcomes(Misses.size());
  auto Done = [&](size_t I, TaskOutcome Outcome) {
    Outcomes[I] = std::move(Outcome);
    Outcomes[I]->Output.shrink_to_fit();
    finish(Misses[I].first);
  };
  runIsolated(Misses.size(), {Input.Jobs, Input.Limits, Input.Cancelled}, Task,
              Done);
  for (auto &&[Miss, Outcome] : zip(Misses, Outcomes)) {
    auto [Index, Key] = Miss;
    if (!Outcome)
      continue;
    if (!Outcome->Failure.empty())
      Units[Index].Failure = std::move(Outcome->Failure);
    else if (load(Index, Outcome->Output))
      Store.store(Key, Outcome->Output);
    else
      Units[Index].Failure = "a header changed while it was being parsed";
    Units[Index].Main = Jobs[Index].Main;
    Outcome.reset();
  }
  Store.prune();
}

void Session::finish(size_t Index) {
  Units[Index].Main = Jobs[Index].Main;
  if (Input.OnParsed)
    Input.OnParsed(Jobs[Index].Main);
}

std::vector<UnitSyntax> Session::run() {
  ByteWriter Common;
  Common.number(toolIdentity()).text(clangVersion());
  Common.number(hashOf(Input.SupportHeaders)).text(Input.CudaPath);
  Common.number(Input.Limits.Depth).number(Input.Limits.MacroExpansions);
  std::vector<std::pair<size_t, uint64_t>> Misses;
  for (auto [Index, Job] : enumerate(Jobs)) {
    uint64_t Key = keyOf(Job, Common.hash());
    std::unique_ptr<MemoryBuffer> Entry = Store.load(Key);
    if (Entry && load(Index, Entry->getBuffer()))
      finish(Index);
    else
      Misses.emplace_back(Index, Key);
  }
  if (!Misses.empty())
    parse(Misses);
  return std::move(Units);
}

} // namespace

std::vector<UnitSyntax> parseUnits(ArrayRef<ParseJob> Jobs,
                                   const ParseInput &Input) {
  return Session(Jobs, Input).run();
}

} // namespace wavelift
