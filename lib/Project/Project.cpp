#include "wavelift/Project/Project.h"
#include "BuildFlags.h"
#include "Describe.h"
#include "DualHeader.h"
#include "HeaderPlan.h"
#include "HipNames.h"
#include "Load.h"
#include "TorchExtension.h"
#include "wavelift/Analysis/Effects.h"
#include "wavelift/Analysis/ParseSelection.h"
#include "wavelift/Analysis/WarpDomains.h"
#include "wavelift/ApiMap/ApiMap.h"
#include "wavelift/Compat/SupportHeaders.h"
#include "wavelift/Core/Cache.h"
#include "wavelift/Rules/Rules.h"
#include "wavelift/System/Paths.h"
#include "llvm/Support/Threading.h"
#include "llvm/Support/TimeProfiler.h"

using namespace llvm;

namespace wavelift {

static void markChangedKernels(const Program &Code, Port &Result) {
  ArrayRef<Edit> Edits = Result.Applied.Edits;
  auto HasEdit = [&](Range Where) {
    const Edit *Next =
        std::ranges::lower_bound(Edits, Where.start(), {}, &Edit::Where);
    return Next != Edits.end() && Where.contains(Next->Where.start());
  };
  auto IsEdited = [&](const Node &N) {
    return HasEdit(N.Site) || HasEdit(N.Spelled);
  };
  for (const Function *F : Code.functions()) {
    if (!F->IsKernel || !F->Where)
      continue;
    KernelWidth &Kernel = *std::ranges::lower_bound(Result.Kernels, F->Where,
                                                    {}, &KernelWidth::Where);
    Kernel.IsChanged =
        Kernel.IsChanged || anyNodeReached(Code, F->Body, IsEdited);
  }
}

Project::Project() = default;
Project::Project(Project &&) noexcept = default;
Project::~Project() = default;

static void parse(Program &Code, const ProjectOptions &Options,
                  std::string &Consulted) {
  TimeTraceScope Timer("parse");
  std::vector<ParseJob> Jobs = selectParseJobs(Code);
  if (Jobs.empty())
    return;
  size_t Done = 0;
  ParseInput Input;
  describeForParser(Code, Input);
  Input.CudaPath = Options.CudaPath;
  Input.SupportHeaders = supportHeaders();
  Input.CacheFolder = Options.CacheFolder;
  Input.PreludeFolder = toolPrefix() + "/lib/wavelift/preludes";
  Input.Jobs = hardware_concurrency(Options.Jobs).compute_thread_count();
  Input.Cancelled = Options.Cancelled;
  Input.Consulted = &Consulted;
  if (Options.OnProgress)
    Input.OnParsed = [&](FileId Main) {
      Options.OnProgress(++Done, Jobs.size(), Code.sources()[Main].path());
    };
  Code.setSyntax(parseUnits(Jobs, Input));
}

static std::vector<std::string> librariesOf(const Program &Code) {
  std::set<StringRef> Names;
  for (StringRef Name : Code.identifiers())
    if (const NameEntry *Entry = findName(Name);
        Entry && !Names.contains(Entry->Library) &&
        !Code.toolkitUses(Name).empty())
      Names.insert(Entry->Library);
  for (const Unit &Each : Code.units())
    Names.insert(Each.Libraries.begin(), Each.Libraries.end());
  Names.erase("headers");
  return {Names.begin(), Names.end()};
}

Expected<Project> Project::analyse(const ProjectOptions &Options) {
  Expected<FoundTree> Tree = walkPaths(Options);
  if (!Tree)
    return Tree.takeError();
  Expected<LoadedFiles> Loaded = loadFiles(*Tree, Options);
  if (!Loaded)
    return Loaded.takeError();
  return analyse(Options, *Tree, std::move(*Loaded));
}

Expected<Project> Project::analyse(const ProjectOptions &Options,
                                   const FoundTree &Tree, LoadedFiles Loaded) {
  Project New;
  New.InlinesSupport = Options.InlinesSupport;
  New.Probed = std::move(Loaded.Probed);
  PortOptions Choices = Options.Port;
  Choices.IsTorchExtension = Choices.SeesWholeProject &&
                             !Options.InlinesSupport &&
                             isTorchExtension(Loaded.Files);
  if (Choices.IsTorchExtension)
    Choices.Spelling = Style::Dual;
  Choices.AllowNativeWidth &= Choices.SeesWholeProject;
  New.Code = std::make_unique<Program>(*Loaded.Sources, std::move(Loaded.Files),
                                       Choices, Tree.Root, Options.CacheFolder);
  Program &Code = *New.Code;
  parse(Code, Options, New.Consulted);
  Code.cancelOn(Options.Cancelled);
  std::vector<Finding> Findings = runRules(Code);
  if (Code.isCancelled())
    return createStringError(std::errc::operation_canceled, "cancelled");
  Code.cancelOn(nullptr);
  append_range(Findings, Loaded.Refused);
  Port &Result = New.Result;
  Result.Sources = Loaded.Sources;
  describeInput(Options, Tree, Code, Result);
  if (Options.RenamesToHip && !Choices.IsTorchExtension)
    append_range(Findings, renameToHip(Code, Result.Tree));
  const std::vector<size_t> Sorted = reportOrder(Code.sources(), Findings);
  New.FixOrder.resize(Sorted.size());
  for (size_t Index : Sorted) {
    New.FixOrder[Index] = Result.Findings.size();
    nameIncluder(Code,
                 Result.Findings.emplace_back(std::move(Findings[Index])));
  }

  for (Finding &Each : Result.Findings)
    if (Each.Severity == Level::Error && Each.Remedy &&
        Options.ReviewedRules.contains(Each.Rule))
      Each.Severity = Level::Warning;
  Result.Applied = New.apply([&](const Finding &Each) {
    return Each.hasSafeFix() || Options.ReviewedRules.contains(Each.Rule);
  });
  Result.Kernels = Code.facts<findWarpDomains>().Kernels;
  markChangedKernels(Code, Result);
  Result.Libraries = librariesOf(Code);
  if (Options.DescribesEachFix)
    New.describeEachFix();
  return New;
}

void Project::describeEachFix() {
  std::vector<GeneratedFile> &Files = Result.LoneFiles;
  for (const Finding &One : Result.Findings) {
    LoneFix &Lone = Result.Alone.emplace_back();
    if (!One.Remedy || One.Severity == Level::Change)
      continue;
    Changes Made = apply([&](const Finding &Each) { return &Each == &One; });
    Lone.Edits = std::move(Made.Edits);
    for (GeneratedFile &File : Made.Files) {
      Lone.Files.push_back(find(Files, File) - Files.begin());
      if (Lone.Files.back() == Files.size())
        Files.push_back(std::move(File));
    }
  }
}

/// The support headers that the code includes once it is ported.
static std::vector<std::string> supportInUse(const Program &Code,
                                             const Changes &Made) {
  std::vector<std::string> Names;
  for (const ProgramFile &File : Code.files())
    for (const Directive &Line : File.Tokens.directives())
      if (Line.Kind == DirectiveKind::Include && File.IsEditable)
        if (Line.Name.starts_with(SupportPrefix))
          Names.push_back(Line.Name.str());
  for (const Edit &Each : Made.Edits) {
    // The include rule replaces only the name.
    append_range(Names, supportIncludedBy("#include <" + Each.Text));
  }
  for (const GeneratedFile &File : Made.Files)
    append_range(Names, supportIncludedBy(File.Text));
  return Names;
}

Changes Project::apply(function_ref<bool(const Finding &)> IsChosen) const {
  TimeTraceScope Timer("merge fixes");
  EditSet Edits;
  std::vector<HeaderNeed> Needs;
  std::vector<const Finding *> Chosen;
  StringSet<> Generated;
  Changes Made;
  // A fix that needs review must not keep a safe one from applying.
  for (Safety Round : {Safety::Safe, Safety::NeedsReview}) {
    for (size_t Index : FixOrder) {
      const Finding &Each = Result.Findings[Index];
      if (!Each.Remedy || Each.Remedy->Applies != Round || !IsChosen(Each) ||
          !Edits.add(Each.Remedy->Edits, Each.Severity == Level::Change))
        continue;
      append_range(Needs, Each.Remedy->Needs);
      for (const GeneratedFile &File : Each.Remedy->Files)
        if (Generated.insert(File.Path).second)
          Made.Files.push_back(File);
      Chosen.push_back(&Each);
    }
  }
  // Includes go before whatever else is inserted at their place.
  Made.Edits = planHeaders(*Code, Needs, Edits, InlinesSupport);
  append_range(Made.Edits, Edits.edits());
  std::ranges::stable_sort(Made.Edits, {}, &Edit::Where);

  // A name that an edit has since replaced needs no alias.
  std::vector<Alias> Aliases;
  for (const Finding *Each : Chosen)
    for (const Alias &Name : Each->Remedy->Aliases)
      if (!Each->Where || Code->text(Each->Where) != Name.From ||
          Edits.textOf(Each->Where, Code->sources()).find(Name.From) !=
              std::string::npos)
        Aliases.push_back(Name);
  auto IsCuda = [&](const Unit &Each) {
    return Code->file(Each.Main).Role == FileRole::DeviceSource && !Each.IsHip;
  };
  if (Code->options().Spelling == Style::Dual &&
      (!Aliases.empty() || any_of(Code->units(), IsCuda)))
    append_range(Made.Files, makeDualFiles(*Code, Aliases));
  if (!InlinesSupport)
    for (const EmbeddedFile &Header : supportClosure(supportInUse(*Code, Made)))
      Made.Files.push_back(supportFile(*Code, Header));
  if (Code->options().IsTorchExtension)
    shieldFromHipify(Made.Files);
  std::ranges::stable_sort(Made.Files, {}, &GeneratedFile::Path);
  auto Repeats = std::ranges::unique(Made.Files, {}, &GeneratedFile::Path);
  Made.Files.erase(Repeats.begin(), Repeats.end());
  return Made;
}

std::set<std::string> Project::namesOf(FileId Id) const {
  const std::string &Real = (*Result.Sources)[Id].path();
  std::set<std::string> Names = {Real};
  for (const auto &[Path, Found] : Probed)
    if (Found == Real)
      Names.insert(Path);
  return Names;
}

Expected<std::vector<std::string>> compiledFiles(StringRef BuildFolder) {
  auto Database = readBuildFlags(BuildFolder);
  if (!Database)
    return Database.takeError();
  std::vector<std::string> Paths;
  append_range(Paths, make_first_range(*Database));
  return Paths;
}

std::string defaultCacheFolder() {
  SmallString<128> Folder;
  return sys::path::cache_directory(Folder) ? joinPath(Folder, "wavelift") : "";
}

} // namespace wavelift
