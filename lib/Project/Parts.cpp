// Each part is analysed as a project of its own, with the build files in view.
// The tokens only suggest the parts. If the parses show that one needs
// another's function, variable or header, or two would write the same file,
// they are joined and analysed again. The build files, which serve all parts,
// are migrated last.

#include "Parts.h"
#include "Describe.h"
#include "PortArchive.h"
#include "TorchExtension.h"
#include "wavelift/Analysis/Effects.h"
#include "wavelift/Compat/SupportHeaders.h"
#include "wavelift/Frontend/Parse.h"
#include "wavelift/Rules/Rules.h"
#include "wavelift/System/Paths.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/Support/TimeProfiler.h"

using namespace llvm;

namespace wavelift {
namespace {

constexpr StringLiteral BuildRule = "build-file";

struct Part {
  std::vector<FileId> Files;
  std::optional<Outcome> Made;
  /// The hashes of what it lacks and of what it offers: the keys of functions,
  /// and for the sake of code that is not parsed, the names of them and of
  /// variables.
  std::vector<uint64_t> Wanted, Defined;
};

Outcome outcomeOf(Project Analysed) {
  const bool IsComplete =
      none_of(Analysed.program().units(), [](const Unit &Each) {
        return Each.Syntax && Each.Syntax->Failure;
      });
  std::vector<std::string> Consulted = {Analysed.consulted()};
  return {std::move(Analysed).port(), std::move(Consulted), IsComplete};
}

uint64_t nameOf(const Function &F) {
  return hashOfName(F.Name.substr(F.Name.rfind(':') + 1), true);
}

void listWanted(const Program &Code, ArrayRef<Links> Linked, Part &Own) {
  auto IsUnparsed = [&](uint32_t Index) { return !Code.units()[Index].Syntax; };
  DenseSet<uint64_t> Unparsed;
  for (auto [Id, File] : zip_first(Own.Files, Code.files()))
    if (any_of(File.Units, IsUnparsed)) {
      append_range(Own.Wanted, Linked[Id].Wanted);
      Unparsed.insert_range(Linked[Id].Defined);
    }
  for (const Function *F : Code.functions())
    forEachNode(F->Body, [&](const Node &N) {
      if (N.Callee && !N.Callee->BodyIsSkipped &&
          !Code.definitionOf(N.Callee) && !Unparsed.contains(nameOf(*N.Callee)))
        Own.Wanted.push_back(xxh3_64bits(N.Callee->Key));
    });
  sort(Own.Wanted);
  Own.Wanted.erase(unique(Own.Wanted), Own.Wanted.end());
}

void listDefined(const Program &Code, Part &Own) {
  for (const Unit &Each : Code.units())
    if (Each.Syntax && Each.HasDeviceCode)
      for (const Variable *Global : Each.Syntax->Globals)
        // If no other unit can name it, its key has its place after a blank.
        if (!Global->Key.contains(' '))
          Own.Defined.push_back(hashOfName(Global->Name, false));
  auto IsLaunch = [](const Node &N) {
    return N.Kind == NodeKind::Launch || (N.Callee && N.Callee->IsKernel);
  };
  for (const Function *F : Code.functions()) {
    if (!F->HasExternalLinkage)
      continue;
    Own.Defined.push_back(xxh3_64bits(F->Key));
    if (!F->IsMethod && F->Name != "main" &&
        anyNodeReached(Code, F->Body, IsLaunch))
      Own.Defined.push_back(nameOf(*F));
  }
  sort(Own.Defined);
  Own.Defined.erase(unique(Own.Defined), Own.Defined.end());
}

const EmbeddedFile *supportHeaderAt(StringRef Path) {
  const auto *Found = find_if(supportHeaders(), [&](const EmbeddedFile &Each) {
    return Path == (SupportPrefix + Each.Name).str();
  });
  return Found == supportHeaders().end() ? nullptr : Found;
}

/// Adds a part's port to those before it, in no order.
void addPort(Port &All, Port One) {
  for (LoneFix &Lone : One.Alone)
    for (uint32_t &Index : Lone.Files) {
      const GeneratedFile &File = One.LoneFiles[Index];
      Index = find(All.LoneFiles, File) - All.LoneFiles.begin();
      if (Index == All.LoneFiles.size())
        All.LoneFiles.push_back(File);
    }
  auto Move = [](auto &From, auto &To) {
    std::ranges::move(From, std::back_inserter(To));
  };
  Move(One.Alone, All.Alone);
  Move(One.Findings, All.Findings);
  Move(One.Applied.Edits, All.Applied.Edits);
  Move(One.Applied.Files, All.Applied.Files);
  Move(One.Kernels, All.Kernels);
  Move(One.Libraries, All.Libraries);
}

void sortPort(Port &All) {
  std::vector<Finding> Findings;
  std::vector<LoneFix> Alone;
  for (size_t Index : reportOrder(*All.Sources, All.Findings)) {
    Findings.push_back(std::move(All.Findings[Index]));
    if (!All.Alone.empty())
      Alone.push_back(std::move(All.Alone[Index]));
  }
  All.Findings = std::move(Findings);
  All.Alone = std::move(Alone);
  std::ranges::stable_sort(All.Applied.Edits, {}, &Edit::Where);
  std::ranges::stable_sort(All.Kernels, {}, &KernelWidth::Where);
  sort(All.Libraries);
  All.Libraries.erase(unique(All.Libraries), All.Libraries.end());
  std::vector<GeneratedFile> &Files = All.Applied.Files;
  std::ranges::stable_sort(Files, {}, &GeneratedFile::Path);
  Files.erase(std::ranges::unique(Files, {}, &GeneratedFile::Path).begin(),
              Files.end());
}

class Porter {
public:
  Porter(const ProjectOptions &Options, const FoundTree &Tree,
         LoadedFiles &Loaded)
      : Options(Options), Tree(Tree), Loaded(Loaded) {
    for (std::vector<FileId> &Files : findParts(Loaded.Files, Loaded.Linked))
      Parts.push_back({std::move(Files)});
    for (const ProgramFile &File : Loaded.Files)
      if (File.Role == FileRole::BuildFile)
        Builds.push_back(File.id());
  }

  bool isSplit() const { return Parts.size() > 1; }
  /// Leaves the parts joined where they had to be.
  Error analyseParts();
  Outcome finish();

private:
  uint64_t keyOf(ArrayRef<FileId> Ids) const;
  LoadedFiles extract(ArrayRef<FileId> Ids) const;
  Error analyse(Part &Own, const ProjectOptions &Choices);
  bool joinParts();

  const ProjectOptions &Options;
  const FoundTree &Tree;
  LoadedFiles &Loaded;
  std::vector<Part> Parts;
  std::vector<FileId> Builds;
};

uint64_t Porter::keyOf(ArrayRef<FileId> Ids) const {
  ByteWriter Key;
  Key.number(hashOfChoices(Options)).text(Tree.Root);
  for (FileId Id : Ids) {
    const ProgramFile &File = Loaded.Files[Id];
    Key.text(File.Source->path()).number(File.Source->hash());
    Key.number(int(File.Source->encoding())).number(int(File.Role));
    Key.number(File.IsEditable).number(File.IsExcluded).number(File.IsCompiled);
    Key.text(File.LinkedFrom).text(join(File.Flags, "\n"));
    for (const Inclusion &Each : File.Includes)
      Key.number(Each.Directive).text(Loaded.Files[Each.To].Source->path());
    for (uint32_t Directive : File.MissingIncludes)
      Key.number(Directive);
  }
  return Key.hash();
}

/// The files as a project of their own, numbered in this order.
LoadedFiles Porter::extract(ArrayRef<FileId> Ids) const {
  LoadedFiles Own;
  DenseMap<FileId, FileId> Numbers;
  for (auto [Number, Id] : enumerate(Ids))
    Numbers[Id] = Number;
  for (FileId Id : Ids) {
    ProgramFile &File = Own.Files.emplace_back(Loaded.Files[Id]);
    File.Source =
        &Own.Sources->add(File.Source->path(), File.Source->text().str(),
                          File.Source->encoding());
    for (Inclusion &Each : File.Includes)
      Each = {File.id(), Each.Directive, Numbers.at(Each.To)};
  }
  tokenise(Own.Files);
  return Own;
}

Error Porter::analyse(Part &Own, const ProjectOptions &Choices) {
  TimeTraceScope Timer("part", Loaded.Files[Own.Files[0]].Source->path());
  std::vector<FileId> Ids = Own.Files;
  append_range(Ids, Builds);
  Outcome &Made = Own.Made.emplace();
  auto Read = [&](StringRef Entry) {
    ByteReader Bytes(Entry);
    PortArchive<ByteReader>(Bytes, Ids)(Made.Consulted, Made.Result, Own.Wanted,
                                        Own.Defined);
    return !Bytes.failed();
  };
  const Cache Results(Choices.CacheFolder);
  const uint64_t Key = keyOf(Ids);
  if (std::unique_ptr<MemoryBuffer> Entry = Results.load(Key);
      Entry && Read(Entry->getBuffer()) && isUnchanged(Made.Consulted))
    return Error::success();

  Expected<Project> Analysed =
      Project::analyse(Choices, {.Root = Tree.Root}, extract(Ids));
  if (!Analysed)
    return Analysed.takeError();
  Own.Wanted = Own.Defined = {};
  listWanted(Analysed->program(), Loaded.Linked, Own);
  listDefined(Analysed->program(), Own);
  Outcome New = outcomeOf(std::move(*Analysed));
  ByteWriter Bytes;
  PortArchive<ByteWriter>{Bytes}(New.Consulted, New.Result, Own.Wanted,
                                 Own.Defined);
  if (New.IsComplete)
    Results.store(Key, Bytes.Bytes);
  // Reading it back gives the files their numbers in the whole project.
  Made = {.IsComplete = New.IsComplete};
  Read(Bytes.Bytes);
  return Error::success();
}

/// Returns whether any had to be joined.
bool Porter::joinParts() {
  IntEqClasses Groups(Parts.size());
  DenseMap<FileId, unsigned> PartOf;
  DenseMap<uint64_t, SmallVector<unsigned, 1>> Owners;
  for (auto [Index, Each] : enumerate(Parts)) {
    for (FileId Id : Each.Files)
      PartOf[Id] = Index;
    for (uint64_t Key : Each.Defined)
      Owners[Key].push_back(Index);
  }
  StringMap<std::pair<StringRef, unsigned>> Written;
  for (auto [Index, Each] : enumerate(Parts)) {
    for (uint64_t Key : Each.Wanted)
      for (unsigned Owner : Owners.lookup(Key))
        Groups.join(Index, Owner);
    for (StringRef Path : pathsIn(Each.Made->Consulted.front()))
      if (const SourceFile *Read = Loaded.Sources->find(absolutePath(Path)))
        Groups.join(Index, PartOf.lookup_or(Read->id(), Index));
    for (const GeneratedFile &File : Each.Made->Result.Applied.Files)
      if (auto [Text, First] =
              Written.try_emplace(File.Path, File.Text, Index).first->second;
          Text != File.Text && !supportHeaderAt(File.Path))
        Groups.join(Index, First);
  }
  Groups.compress();
  if (Groups.getNumClasses() == Parts.size())
    return false;
  std::vector<Part> Joined(Groups.getNumClasses());
  for (auto [Index, Each] : enumerate(Parts)) {
    Part &To = Joined[Groups[Index]];
    if (To.Files.empty()) {
      To = std::move(Each);
      continue;
    }
    append_range(To.Files, Each.Files);
    sort(To.Files);
    To.Made.reset();
  }
  Parts = std::move(Joined);
  return true;
}

Error Porter::analyseParts() {
  ProjectOptions Choices = Options;
  Choices.Port.DisabledRules.emplace(BuildRule);
  size_t Before = 0, Size = 0;
  if (Options.OnProgress)
    Choices.OnProgress = [&](size_t Done, size_t Total, StringRef Path) {
      Options.OnProgress(Before + Size * Done / Total,
                         Loaded.Files.size() - Builds.size(), Path);
    };
  do {
    Before = 0;
    for (Part &Each : Parts) {
      Size = Each.Files.size();
      if (!Each.Made)
        if (Error Failure = analyse(Each, Choices))
          return Failure;
      Before += Size;
    }
  } while (joinParts() && isSplit());
  return Error::success();
}

Outcome Porter::finish() {
  TimeTraceScope Timer("join parts");
  Outcome All{{.Sources = Loaded.Sources}};
  Port &Result = All.Result;
  for (Part &Each : Parts) {
    All.IsComplete &= Each.Made->IsComplete;
    append_range(All.Consulted, Each.Made->Consulted);
    addPort(Result, std::move(Each.Made->Result));
  }
  PortOptions Choices = Options.Port;
  for (const Rule &Each : allRules())
    if (Each.Name != BuildRule)
      Choices.DisabledRules.emplace(Each.Name);
  const Program Code(*Loaded.Sources, std::move(Loaded.Files), Choices,
                     Tree.Root);
  const size_t OfParts = Result.Findings.size();
  Result.Findings = runRules(Code, std::move(Result.Findings));
  append_range(Result.Findings, Loaded.Refused);
  for (Finding &New : drop_begin(Result.Findings, OfParts)) {
    nameIncluder(Code, New);
    if (New.hasSafeFix()) {
      append_range(Result.Applied.Edits, New.Remedy->Edits);
      for (const GeneratedFile &File : New.Remedy->Files)
        if (!is_contained(Result.Applied.Files, File))
          Result.Applied.Files.push_back(File);
    }
  }
  Result.Alone.resize(Options.DescribesEachFix ? Result.Findings.size() : 0);
  sortPort(Result);
  for (GeneratedFile &File : Result.Applied.Files)
    if (const EmbeddedFile *Header = supportHeaderAt(File.Path))
      File = supportFile(Code, *Header);
  describeInput(Options, Tree, Code, Result);
  return All;
}

} // namespace

bool mayBeSplit(const ProjectOptions &Options) {
  return Options.Port.Spelling == Style::Hip && Options.Port.SeesWholeProject &&
         !Options.RenamesToHip && !Options.InlinesSupport;
}

Expected<Outcome> portInParts(const ProjectOptions &Options,
                              const FoundTree &Tree, LoadedFiles Loaded) {
  if (!Loaded.Linked.empty()) {
    Porter Split(Options, Tree, Loaded);
    if (Split.isSplit() && !isTorchExtension(Loaded.Files)) {
      if (Error Failure = Split.analyseParts())
        return Failure;
      if (Split.isSplit())
        return Split.finish();
    }
    tokenise(Loaded.Files);
  }
  Expected<Project> Whole = Project::analyse(Options, Tree, std::move(Loaded));
  if (!Whole)
    return Whole.takeError();
  return outcomeOf(std::move(*Whole));
}

} // namespace wavelift
