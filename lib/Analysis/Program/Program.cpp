// The part of a Program that its tokens give: identifiers, units and languages.

#include "wavelift/Analysis/Program.h"
#include "wavelift/Analysis/Branches.h"
#include "wavelift/ApiMap/ApiMap.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace wavelift {

FileId ProgramFile::included(const Directive &Include) const {
  uint32_t Index = &Include - Tokens.directives().data();
  auto It = partition_point(
      Includes, [&](const Inclusion &Each) { return Each.Directive < Index; });
  return It != Includes.end() && It->Directive == Index ? It->To : NoFile;
}

const HeaderEntry *ProgramFile::toolkitHeader(const Directive &Include) const {
  if (Include.Kind != DirectiveKind::Include || included(Include) != NoFile ||
      isHipHeader(Include.Name))
    return nullptr;
  return findHeader(Include.Name);
}

size_t sharedFolders(StringRef A, StringRef B) {
  size_t Same = std::ranges::mismatch(A, B).in1 - A.begin();
  return A.take_front(Same).count('/');
}

Program::Program(const SourceSet &Sources, std::vector<ProgramFile> AllFiles,
                 PortOptions Options, std::string Root, std::string CacheFolder)
    : Sources(Sources), Files(std::move(AllFiles)), Options(std::move(Options)),
      Root(std::move(Root)), Store(std::move(CacheFolder)) {
  for (const ProgramFile &File : Files)
    for (const Inclusion &Each : File.Includes)
      Files[Each.To].IncludedBy.push_back(Each);
  indexIdentifiers();
  findUnits();
  for (auto &&[File, Branches] : zip(Files, findBranchFacts(*this)))
    File.Branches = std::move(Branches);
  findLanguages();
}

StringRef Program::keep(StringRef Text) const {
  std::scoped_lock Lock(Keeping);
  return Kept.insert(Text).first->getKey();
}

void Program::indexIdentifiers() {
  for (const ProgramFile &File : Files)
    for (auto [Index, Each] : enumerate(File.Tokens.tokens()))
      if (Each.isIdentifier())
        Occurrences[Each.Text].push_back({File.id(), TokenIndex(Index)});
  for (const ProgramFile &File : Files)
    for (const Directive &Line : File.Tokens.directives())
      if (Line.Kind == DirectiveKind::Define && !Line.Name.empty())
        Macros[Line.Name].push_back({File.id(), Line.All.First + 2});
  append_range(Identifiers, Occurrences.keys());
  sort(Identifiers);
}

void Program::addUnit(FileId Main) {
  uint32_t Index = Units.size();
  Unit &New = Units.emplace_back();
  New.Main = Main;
  // A header that stands alone is compiled at run time, or by another project.
  New.HasDeviceCode = Files[Main].Role != FileRole::HostSource;
  for (std::vector<FileId> Pending = {Main}; !Pending.empty();) {
    ProgramFile &File = Files[Pending.back()];
    Pending.pop_back();
    if (!File.Units.empty() && File.Units.back() == Index)
      continue;
    File.Units.push_back(Index);
    (New.HasDeviceCode ? File.InDeviceUnit : File.InHostUnit) = true;
    New.Files.push_back(File.id());
    for (const Inclusion &Each : reverse(File.Includes))
      Pending.push_back(Each.To);
    for (const Directive &Each : File.Tokens.directives())
      if (const HeaderEntry *Header = File.toolkitHeader(Each))
        New.Libraries.insert(Header->Library);
  }
}

void Program::findUnits() {
  for (const ProgramFile &File : Files) {
    // A .cu file that another includes is a header, unless the build names it.
    bool IsSource = File.Role == FileRole::DeviceSource ||
                    File.Role == FileRole::HostSource;
    if (IsSource && (File.IncludedBy.empty() || File.IsCompiled))
      addUnit(File.id());
  }
  for (bool InCycle : {false, true})
    for (const ProgramFile &File : Files)
      if (File.Units.empty() && File.Role != FileRole::BuildFile &&
          (InCycle || File.IncludedBy.empty()))
        addUnit(File.id());
  // Templates are never parsed, so a header that only they reach stands alone.
  auto IsTemplate = [&](uint32_t Index) {
    return Files[Units[Index].Main].Role == FileRole::Template;
  };
  for (const ProgramFile &File : Files)
    if (File.Role == FileRole::Header && all_of(File.Units, IsTemplate))
      addUnit(File.id());
}

/// A unit that includes HIP's header only behind a test for HIP, and CUDA's
/// otherwise, is written against CUDA.
static bool isHipUnit(const Unit &Which, ArrayRef<ProgramFile> Files,
                      bool ReadsOnlyMain) {
  if (StringRef(Files[Which.Main].Source->path()).ends_with_insensitive(".hip"))
    return true;
  bool HasHip = false, HasCuda = false;
  DenseSet<FileId> Guarded;
  for (FileId Id :
       ReadsOnlyMain ? ArrayRef(Which.Main) : ArrayRef(Which.Files)) {
    const ProgramFile &File = Files[Id];
    for (const Directive &Each : File.Tokens.directives()) {
      if (Each.Kind != DirectiveKind::Include)
        continue;
      const BranchFacts &Branch = File.branchOf(Each);
      bool IsGuarded = Branch.IsHipOnly ||
                       Branch.Compiled != BranchUse::Likely ||
                       Guarded.contains(Id);
      if (FileId To = File.included(Each); To != NoFile) {
        if (IsGuarded)
          Guarded.insert(To);
      } else if (isHipHeader(Each.Name)) {
        if (!IsGuarded)
          return true;
        HasHip |= Branch.Compiled != BranchUse::Never;
      } else if (const HeaderEntry *Header = findHeader(Each.Name)) {
        HasCuda |= !is_contained(Header->Targets, Header->Name);
      }
    }
  }
  // nvcc needs no include at all.
  return HasHip && !HasCuda && Files[Which.Main].Role != FileRole::DeviceSource;
}

void Program::findLanguages() {
  for (Unit &Each : Units)
    Each.IsHip = isHipUnit(Each, Files, Options.PortsOneFile);
  for (ProgramFile &File : Files) {
    // What plain C++ units a header is also in says nothing about it.
    auto IsHip = [&](uint32_t Index) { return Units[Index].IsHip; };
    auto IsCuda = [&](uint32_t Index) {
      const Unit &Each = Units[Index];
      return !Each.IsHip && (Files[Each.Main].Role == FileRole::DeviceSource ||
                             !Each.Libraries.empty());
    };
    File.IsHip = any_of(File.Units, IsHip) && none_of(File.Units, IsCuda);
    // That is how every rule already knows to pass code by.
    if (File.IsHip && Options.LeavesHipAlone)
      for (BranchFacts &Branch : File.Branches)
        Branch.Compiled = BranchUse::NvidiaOnly;
  }
}

ArrayRef<TokenRef> Program::occurrences(StringRef Name) const {
  auto Found = Occurrences.find(Name);
  return Found == Occurrences.end() ? ArrayRef<TokenRef>()
                                    : ArrayRef(Found->second);
}

std::vector<TokenRef> Program::macroDefinitions(StringRef Name) const {
  return Macros.lookup(Name);
}

std::vector<TokenRef> Program::toolkitUses(StringRef Name) const {
  std::vector<TokenRef> Found;
  for (TokenRef At : occurrences(Name))
    if (branch(At).Compiled != BranchUse::NvidiaOnly && !isUsers(At))
      Found.push_back(At);
  return Found;
}

std::optional<TokenRef> Program::ownHipMacro(TokenRef At) const {
  for (TokenRef Macro : macroDefinitions(token(At).Text))
    if (branch(Macro).IsHipOnly && shareUnit(Macro.File, At.File))
      return Macro;
  return std::nullopt;
}

bool Program::shareUnit(FileId A, FileId B) const {
  if (Files[A].Units.size() > Files[B].Units.size())
    std::swap(A, B);
  return any_of(Files[A].Units, [&](uint32_t Index) {
    return binary_search(Files[B].Units, Index);
  });
}

bool Program::seesLibrary(FileId Id, StringRef Library) const {
  return any_of(Files[Id].Units, [&](uint32_t Index) {
    return Units[Index].Libraries.contains(Library);
  });
}

} // namespace wavelift
