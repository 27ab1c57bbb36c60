// Everything that is known about a project's code, across its files.

#ifndef WAVELIFT_ANALYSIS_PROGRAM_H
#define WAVELIFT_ANALYSIS_PROGRAM_H

#include "wavelift/Core/Cache.h"
#include "wavelift/Core/Options.h"
#include "wavelift/Frontend/Syntax.h"
#include "wavelift/Frontend/Tokens.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include <atomic>
#include <map>
#include <mutex>
#include <type_traits>

namespace wavelift {

struct HeaderEntry;

struct TokenRef {
  FileId File = NoFile;
  TokenIndex Index = 0;

  auto operator<=>(const TokenRef &) const = default;
};

enum class FileRole {
  DeviceSource, ///< A .cu or .hip file, or one that the build compiles as such.
  HostSource,
  Header,
  Template,  ///< A generator's input, as kernel.cu.jinja is. Never parsed.
  BuildFile, ///< It has no tokens.
};

/// Whether the AMD build compiles a branch of a conditional.
enum class BranchUse {
  NvidiaOnly, ///< The code itself keeps it from HIP, so it is left alone.
  Never,      ///< As under `#if 0`: ported, but not reported.
  Maybe,      ///< It takes a macro that the project does not define.
  Likely,
};

struct BranchFacts {
  BranchUse Compiled = BranchUse::Likely;
  /// It is behind a test for HIP, and so is HIP code in any unit.
  bool IsHipOnly = false;
  /// Its condition, or another arm's, already decides what HIP gets. CUDA's
  /// macros in it are meant to be undefined there.
  bool KnowsHip = false;
  /// It is for some NVIDIA architectures, and HIP is to skip it because of this
  /// token: a feature with no counterpart, or a stand-in for one that HIP has.
  TokenIndex AvoidedFeature = NoIndex;
};

struct Inclusion {
  FileId From = NoFile;
  uint32_t Directive = 0;
  FileId To = NoFile;
};

struct ProgramFile {
  const SourceFile *Source = nullptr;
  FileRole Role = FileRole::Header;
  /// False for a header that is only read, since it is outside the given paths.
  bool IsEditable = true;
  /// Whether that is because the user excluded it.
  bool IsExcluded = false;
  /// A link among the given paths that leads to it, if it is outside them.
  std::string LinkedFrom;
  /// Whether the compilation database has it.
  bool IsCompiled = false;
  /// A source's compiler flags, in ParseJob's form.
  std::vector<std::string> Flags;
  TokenFile Tokens;
  /// The includes that lead to a file of the program, in order.
  std::vector<Inclusion> Includes;
  /// The directives whose headers are nowhere: not the project's, the toolkit's
  /// or the system's.
  std::vector<uint32_t> MissingIncludes;

  // The rest is filled in when the file joins a Program.
  std::vector<Inclusion> IncludedBy;
  /// One for each of the branches of Tokens.
  std::vector<BranchFacts> Branches;
  /// The indices of the units that reach it.
  std::vector<uint32_t> Units;
  /// Whether the units that reach it are all HIP.
  bool IsHip = false;
  /// Whether a unit with device code reaches it, and one without.
  bool InDeviceUnit = false;
  bool InHostUnit = false;

  FileId id() const { return Source->id(); }
  /// The file of the program that a directive includes, or NoFile.
  FileId included(const Directive &Include) const;
  /// The toolkit header that a directive includes, if it does.
  const HeaderEntry *toolkitHeader(const Directive &Include) const;
  const BranchFacts &branchOf(const Directive &Line) const {
    return Branches[Tokens[Line.All.First].InBranch];
  }
};

/// A source, or a header or template that no source includes.
struct Unit {
  FileId Main = NoFile;
  bool IsHip = false;
  bool HasDeviceCode = false;
  /// Main and all that it includes, in the order in which they are first met.
  std::vector<FileId> Files;
  /// The libraries whose toolkit headers it includes.
  std::set<llvm::StringRef> Libraries;
  /// Null if it has nothing to do with the GPU.
  const UnitSyntax *Syntax = nullptr;
};

/// A Call, Launch or FunctionRef node, and the function that holds it, which is
/// null in the initialiser of a global.
struct FunctionUse {
  const Node *Site = nullptr;
  const Function *In = nullptr;
};

class Program {
public:
  /// \p Files has one entry for each of \p Sources, in order.
  Program(const SourceSet &Sources, std::vector<ProgramFile> Files,
          PortOptions Options, std::string Root, std::string CacheFolder = "");

  const SourceSet &sources() const { return Sources; }
  const PortOptions &options() const { return Options; }
  /// The folder that gets the `wavelift` folder.
  const std::string &root() const { return Root; }
  llvm::ArrayRef<ProgramFile> files() const { return Files; }
  const ProgramFile &file(FileId Id) const { return Files[Id]; }
  llvm::ArrayRef<Unit> units() const { return Units; }
  llvm::StringRef text(Range Where) const { return Sources.text(Where); }
  /// Where analyses may store what is costly to find out.
  const Cache &cache() const { return Store; }
  /// Once \p Flag is set, the analyses hurry to an end, and their results are
  /// worth nothing.
  void cancelOn(const std::atomic<bool> *Flag) { Cancelled = Flag; }
  bool isCancelled() const { return Cancelled && *Cancelled; }
  /// A copy that lives as long as the program. Any thread may ask for one.
  llvm::StringRef keep(llvm::StringRef Text) const;

  /// \name Tokens
  /// @{
  const TokenFile &tokens(FileId Id) const { return Files[Id].Tokens; }
  const Token &token(TokenRef At) const { return tokens(At.File)[At.Index]; }
  Range range(TokenRef At) const { return tokens(At.File).range(At.Index); }
  TokenRef tokenAt(Range Where) const {
    return {Where.File, tokens(Where.File).at(Where.Begin)};
  }
  const BranchFacts &branch(TokenRef At) const {
    return Files[At.File].Branches[token(At).InBranch];
  }
  /// Whether the code is written against HIP, so that `warpSize` and the like
  /// already have HIP's meaning.
  bool isHipCode(TokenRef At) const {
    return Files[At.File].IsHip || branch(At).IsHipOnly;
  }

  /// Every distinct identifier, sorted.
  llvm::ArrayRef<llvm::StringRef> identifiers() const { return Identifiers; }
  /// Every token that spells the identifier, in order.
  llvm::ArrayRef<TokenRef> occurrences(llvm::StringRef Name) const;
  /// The name tokens of its #defines.
  std::vector<TokenRef> macroDefinitions(llvm::StringRef Name) const;
  /// The occurrences that mean the toolkit's name and may be ported: not the
  /// user's own function, member or variable, and not in NVIDIA-only code.
  std::vector<TokenRef> toolkitUses(llvm::StringRef Name) const;
  /// Whether a toolkit's name is here the user's own. The syntax decides where
  /// there is any, and the declarations that the tokens show elsewhere.
  bool isUsers(TokenRef At) const;
  /// The macro by which the project's own code for AMD defines the name.
  std::optional<TokenRef> ownHipMacro(TokenRef At) const;
  /// Whether a unit reaches both files.
  bool shareUnit(FileId A, FileId B) const;
  /// Whether a unit of the file includes a header of one of ApiMap's libraries.
  bool seesLibrary(FileId Id, llvm::StringRef Library) const;
  /// The occurrences of a toolkit's name that look like declarations of it.
  llvm::ArrayRef<TokenRef> declarationsOf(llvm::StringRef Name) const {
    return findDeclarations(Name).All;
  }
  /// @}

  /// \name Syntax
  /// @{
  void setSyntax(std::vector<UnitSyntax> Parsed);
  /// Those with a body. A header's function is there once for each unit.
  llvm::ArrayRef<const Function *> functions() const { return Functions; }
  const Unit &unitOf(const Function &F) const;
  /// The function itself if it has a body, else its definition in the nearest
  /// other unit, else null. Null for null.
  const Function *definitionOf(const Function *F) const;
  /// The calls, launches and references that lead to this definition.
  llvm::ArrayRef<FunctionUse> usesOf(const Function &Definition) const;
  /// All functions with the same text, which an edit changes together: the
  /// template, its instances, and their copies in other units.
  llvm::ArrayRef<const Function *> copiesOf(const Function &Definition) const;
  /// @}

  /// The result of `Compute(*this)`, computed once: this is how rules share an
  /// analysis. Not for use from several threads.
  template <auto Compute> const auto &facts() const {
    using Result = std::invoke_result_t<decltype(Compute), const Program &>;
    static constexpr char Key = 0;
    std::shared_ptr<void> &Slot = Facts[&Key];
    if (!Slot)
      Slot = std::make_shared<Result>(Compute(*this));
    return *static_cast<const Result *>(Slot.get());
  }

private:
  struct Declarations {
    std::vector<TokenRef> All;
    std::vector<TokenRef> OutsideFunctions;
  };

  const Declarations &findDeclarations(llvm::StringRef Name) const;
  void indexIdentifiers();
  void addUnit(FileId Main);
  void findUnits();
  void findLanguages();
  void indexUses(const Node *Root, const Function *In, const Unit &From);
  const Function *nearestDefinition(const Function &F, const Unit &From) const;

  const SourceSet &Sources;
  std::vector<ProgramFile> Files;
  PortOptions Options;
  std::string Root;
  Cache Store;
  const std::atomic<bool> *Cancelled = nullptr;
  std::vector<Unit> Units;
  llvm::StringMap<std::vector<TokenRef>> Occurrences;
  llvm::StringMap<std::vector<TokenRef>> Macros;
  std::vector<llvm::StringRef> Identifiers;

  std::vector<UnitSyntax> Syntax;
  std::vector<const Function *> Functions;
  llvm::DenseMap<const Function *, const Unit *> UnitOf;
  llvm::StringMap<std::vector<const Function *>> DefinitionsByKey;
  llvm::DenseMap<const Function *, std::vector<FunctionUse>> Uses;
  std::map<Range, std::vector<const Function *>> Copies;
  /// Whether the identifier that starts at a position is the user's.
  std::map<Range, bool> Bindings;

  mutable std::mutex Keeping;
  mutable llvm::StringSet<> Kept;
  mutable llvm::StringMap<Declarations> OwnDeclarations;
  mutable std::map<const void *, std::shared_ptr<void>> Facts;
};

/// How many leading folders two paths have in common.
size_t sharedFolders(llvm::StringRef A, llvm::StringRef B);

} // namespace wavelift

#endif
