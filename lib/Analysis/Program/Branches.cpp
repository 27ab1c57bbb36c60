// Evaluates every conditional for each pass of the AMD and the NVIDIA build.
//
// CUDA's macros have on AMD the values that the guard rule will give them. A
// macro that the project does not define is unknown, since the build may define
// it: a branch that needs one is only Maybe compiled.

#include "wavelift/Analysis/Branches.h"
#include "AmdMacros.h"
#include "wavelift/ApiMap/ApiMap.h"
#include "wavelift/Frontend/Conditions.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace wavelift {
namespace {

enum class Pass { Device, Host, HostCompiler };

struct Build {
  bool IsAmd = true;
  Pass In = Pass::Device;
  /// Whether macros that nothing defines are taken to be undefined.
  bool IsDefault = false;
};

MacroState definedIf(bool Condition, int64_t Value = 1) {
  return Condition ? MacroState::definedAs(Value) : MacroState::undefined();
}

bool isOneOf(StringRef Name, std::initializer_list<StringRef> Names) {
  return is_contained(Names, Name);
}

/// Whether a string holds PTX of the kinds that only NVIDIA's hardware has.
bool hasNvidiaOnlyPtx(StringRef Text) {
  return any_of(
      std::array{"mma.", "ldmatrix", "stmatrix", "movmatrix", "cp.async",
                 "mbarrier", "tcgen05", "griddepcontrol", "barrier.cluster"},
      [&](StringRef Instruction) { return Text.contains(Instruction); });
}

/// Whether code multiplies, or calls something that may.
bool multiplies(ArrayRef<Token> Code) {
  return any_of(zip(Code, drop_begin(Code, !Code.empty())), [](auto Pair) {
    auto &[T, Next] = Pair;
    return T.is("*") || (T.isIdentifier() && Next.is("(") &&
                         !T.isOneOf({"for", "if", "while"}) &&
                         !T.Text.contains_insensitive("unused"));
  });
}

class BranchFinder {
public:
  BranchFinder(const Program &Code, const AmdMacros &ForAmd)
      : Code(Code), ForAmd(ForAmd) {
    for (const ToolkitMacro &Each : toolkitMacros()) {
      Toolkit[Each.Name] = &Each;
      if (!Each.Number.empty())
        Toolkit[Each.Number] = &Each;
    }
    for (const ProgramFile &Each : Code.files())
      findHipSwitches(Each);
    if (Code.options().IsTorchExtension)
      HipSwitches.insert("USE_ROCM");
  }

  std::vector<BranchFacts> run(const ProgramFile &Which);
  const StringSet<> &switches() const { return HipSwitches; }

private:
  bool isLeftUndefined(StringRef Name, const ProgramFile &In) const;
  void findHipSwitches(const ProgramFile &In);
  bool isGiven(StringRef Name) const;
  std::optional<MacroState> hipMacro(StringRef Name, Build Of) const;
  MacroState projectMacro(StringRef Name, Build Of);
  MacroState lookUp(const Token &Name, Build Of);
  bool maySelect(uint32_t Arm, bool IsAmd, bool IsDefault = false);
  ArrayRef<Token> condition(uint32_t Arm) const;
  bool isSupportCode(uint32_t Arm) const;
  bool needsMissingHeader(uint32_t Arm) const;
  bool knowsHip(uint32_t Arm);
  TokenIndex featureToAvoid(uint32_t Arm);
  void decide(uint32_t Arm);

  const Program &Code;
  StringMap<const ToolkitMacro *> Toolkit;
  StringSet<> HipSwitches = {"USE_HIP", "__HIP_PLATFORM_AMD__",
                             "__HIP_PLATFORM_HCC__"};

  const AmdMacros &ForAmd;

  const ProgramFile *File = nullptr;
  std::vector<BranchFacts> Facts;
  /// The directives in which CUDA's macros stay undefined on AMD.
  DenseSet<uint32_t> Unported;
};

/// Whether the file has a build, which knows nothing of the macro. Its migrated
/// form then compiles the arm for CUDA.
bool BranchFinder::isLeftUndefined(StringRef Name,
                                   const ProgramFile &In) const {
  bool HasBuild = false;
  for (const ProgramFile &Build : Code.files()) {
    if (Build.Role != FileRole::BuildFile)
      continue;
    StringRef Folder = sys::path::parent_path(Build.Source->path());
    bool IsAbove =
        StringRef(In.Source->path()).starts_with((Folder + "/").str());
    if (Build.Source->text().contains(Name))
      return false;
    HasBuild |= IsAbove;
  }
  return HasBuild && Code.macroDefinitions(Name).empty();
}

/// A macro is the project's switch for HIP if it chooses HIP's header where the
/// other arm has CUDA's.
void BranchFinder::findHipSwitches(const ProgramFile &In) {
  const TokenFile &Tokens = In.Tokens;
  DenseSet<uint32_t> HasCuda;
  for (const Directive &Each : reverse(Tokens.directives())) {
    if (Each.Kind != DirectiveKind::Include)
      continue;
    uint32_t Index = Tokens[Each.All.First].InBranch;
    const Branch &Arm = Tokens.branches()[Index];
    if (!isHipHeader(Each.Name)) {
      if (findHeader(Each.Name))
        HasCuda.insert(Index);
      continue;
    }
    if (Arm.Next == NoIndex || !HasCuda.contains(Arm.Next))
      continue;
    const Directive &Test = Tokens.directives()[Arm.Opener];
    ArrayRef<Token> Line = Tokens.tokens(Test.All);
    if (any_of(Line, [](auto &T) { return T.isOneOf({"!", "ifndef", "=="}); }))
      continue;
    for (const Token &T : Tokens.tokens(Test.Body))
      if (T.isIdentifier() && !T.is("defined") && !T.Text.starts_with("__") &&
          !isLeftUndefined(T.Text, In))
        HipSwitches.insert(T.Text);
  }
}

std::optional<MacroState> BranchFinder::hipMacro(StringRef Name,
                                                 Build Of) const {
  if (HipSwitches.contains(Name))
    return definedIf(Of.IsAmd);
  if (isOneOf(Name, {"__HIP__", "__HIPCC__"}))
    return definedIf(Of.IsAmd && Of.In != Pass::HostCompiler);
  if (isOneOf(Name, {"__HIP_DEVICE_COMPILE__", "__AMDGCN__", "__AMDGPU__"}))
    return definedIf(Of.IsAmd && Of.In == Pass::Device);
  if (isOneOf(Name, {"__HIP_PLATFORM_NVIDIA__", "__HIP_PLATFORM_NVCC__"}))
    return Of.IsAmd ? MacroState::undefined() : MacroState();
  return std::nullopt;
}

/// Whether the flags of one of the file's units define the macro.
bool BranchFinder::isGiven(StringRef Name) const {
  for (uint32_t Index : File->Units)
    for (StringRef Flag : Code.file(Code.units()[Index].Main).Flags)
      if (Flag.consume_front("-D") && Flag.split('=').first == Name &&
          Flag.split('=').second != "0")
        return true;
  return false;
}

MacroState BranchFinder::projectMacro(StringRef Name, Build Of) {
  std::vector<TokenRef> Visible = Code.macroDefinitions(Name);
  erase_if(Visible,
           [&](TokenRef At) { return !Code.shareUnit(At.File, File->id()); });
  if (!Visible.empty()) {
    // Only a single definition that is certain to be read gives the value.
    size_t All = Visible.size();
    erase_if(Visible, [&](TokenRef At) {
      return Of.IsAmd && At.File == File->id() &&
             Facts[Code.token(At).InBranch].Compiled < BranchUse::Maybe;
    });
    if (!Of.IsDefault || Visible.size() != 1)
      return {};
    TokenRef At = Visible.front();
    const TokenFile &Tokens = Code.tokens(At.File);
    if (All == 1 && !Tokens.isUnconditional(At.Index))
      return {};
    return {std::nullopt,
            evaluateTokens(Tokens.tokens(Tokens.directiveOf(At.Index)->Body),
                           [](const Token &) { return MacroState(); })};
  }
  if (isGiven(Name))
    return {};
  // ROCm's first home is Linux. The compiler and the system's headers define
  // other reserved names.
  if (Of.IsDefault && isOneOf(Name, {"__linux__", "__linux", "__unix__"}))
    return MacroState::definedAs(1);
  bool IsForeignSystem = Name.contains("WIN") || Name.starts_with("_MSC_") ||
                         Name.contains("APPLE") || Name.contains("QNX") ||
                         Name.contains("ANDROID");
  bool MayBeBuiltIn =
      (Name.starts_with("_") && !IsForeignSystem) || findName(Name);
  return Of.IsDefault && !MayBeBuiltIn ? MacroState::undefined() : MacroState();
}

MacroState BranchFinder::lookUp(const Token &Name, Build Of) {
  if (std::optional<MacroState> State = hipMacro(Name.Text, Of))
    return *State;
  const ToolkitMacro *Macro = Toolkit.lookup(Name.Text);
  if (!Macro && ForAmd.contains(Name.Text, File->id()) &&
      (!Of.IsAmd || isGiven(Name.Text)))
    return Of.IsAmd ? MacroState::definedAs(1) : ForAmd.onNvidia(Name.Text);
  if (!Macro)
    return projectMacro(Name.Text, Of);
  bool IsAliased = Macro->Is == ToolkitMacro::Version &&
                   Code.options().Spelling == Style::Dual;
  if (Of.IsAmd && Name.is(Macro->Name) && !IsAliased &&
      Unported.contains(Name.InDirective))
    return MacroState::undefined();
  switch (Macro->Is) {
  case ToolkitMacro::Compiler:
    return Macro->Value ? definedIf(Of.In != Pass::HostCompiler) : MacroState();
  case ToolkitMacro::Architecture:
    if (!Of.IsAmd && Of.In == Pass::Device)
      return {true, std::nullopt};
    return definedIf(Of.In == Pass::Device, Macro->Value);
  case ToolkitMacro::Version:
    return Of.IsAmd ? MacroState{std::nullopt, Macro->Value} : MacroState();
  case ToolkitMacro::IncludeGuard:
    break;
  }
  return {};
}

bool BranchFinder::maySelect(uint32_t Arm, bool IsAmd, bool IsDefault) {
  return any_of(
      std::array{Pass::Device, Pass::Host, Pass::HostCompiler}, [&](Pass In) {
        bool Runs = In != Pass::HostCompiler ? File->InDeviceUnit
                    : File->Role == FileRole::Header && File->IncludedBy.empty()
                        ? true
                        : File->InHostUnit;
        auto Lookup = [&](const Token &Name) {
          return lookUp(Name, {IsAmd, In, IsDefault});
        };
        return Runs && isSelected(File->Tokens, Arm, Lookup) != false;
      });
}

ArrayRef<Token> BranchFinder::condition(uint32_t Arm) const {
  const TokenFile &Tokens = File->Tokens;
  return Tokens.tokens(Tokens.directives()[Tokens.branches()[Arm].Opener].Body);
}

/// Support headers that were pasted into a source are left alone.
bool BranchFinder::isSupportCode(uint32_t Arm) const {
  const TokenFile &Tokens = File->Tokens;
  TokenIndex Name =
      Tokens.directives()[Tokens.branches()[Arm].Opener].Body.First;
  return Tokens.before(Name).is("ifndef") &&
         Tokens[Name].Text.starts_with("WAVELIFT_") &&
         Tokens[Name].Text.ends_with("_H");
}

/// Whether the arm depends on `__has_include` of a header that HIP lacks.
bool BranchFinder::needsMissingHeader(uint32_t Arm) const {
  const TokenFile &Tokens = File->Tokens;
  TokenSpan Test = Tokens.directives()[Tokens.branches()[Arm].Opener].Body;
  if (any_of(Tokens.tokens(Test),
             [](auto &T) { return T.isOneOf({"!", "||"}); }))
    return false;
  for (TokenIndex I = Test.First; I < Test.End; ++I) {
    std::optional<CallTokens> Call = Tokens.callAfter(I);
    if (!Tokens[I].is("__has_include") || !Call || Call->Arguments.size() != 1)
      continue;
    const HeaderEntry *Header = findHeader(
        Code.text(Tokens.range(Call->Arguments.front())).trim("<>\""));
    if (Header && Header->Targets.empty())
      return true;
  }
  return false;
}

bool BranchFinder::knowsHip(uint32_t Arm) {
  ArrayRef<Branch> Arms = File->Tokens.branches();
  auto TestsHip = [&](uint32_t Which) {
    return any_of(condition(Which),
                  [&](const Token &T) { return hipMacro(T.Text, {}); });
  };
  for (uint32_t I = Arm; I != NoIndex; I = Arms[I].Next)
    if (TestsHip(I))
      return true;
  for (uint32_t I = Arms[Arm].Previous; I != NoIndex; I = Arms[I].Previous)
    if (TestsHip(I) && Facts[I].IsHipOnly)
      return true;
  return false;
}

TokenIndex BranchFinder::featureToAvoid(uint32_t Arm) {
  const TokenFile &Tokens = File->Tokens;
  const Branch &This = Tokens.branches()[Arm];
  ArrayRef<Token> Test = condition(Arm);
  auto Has = [](ArrayRef<Token> In, std::initializer_list<StringRef> Words) {
    return any_of(In, [&](const Token &T) { return T.isOneOf(Words); });
  };
  if (!Has(Test, {"__CUDA_ARCH__"}) || Has(Test, {"||", "!"}))
    return NoIndex;
  // The host pass takes `__CUDA_ARCH__ < 600` for true, and there a stand-in
  // for an intrinsic would clash with HIP's own.
  if (!Has(Test, {">", ">="})) {
    if (!Has(Test, {"<", "<="}) ||
        !Has(Tokens.tokens(This.Body), {"__device__"}))
      return NoIndex;
    for (TokenIndex I = This.Body.First; I < This.Body.End; ++I)
      if (auto Call = Tokens.callAfter(I);
          Call && Tokens[Call->Close + 1].is("{") &&
          (Tokens[I].Text.starts_with("atomic") ||
           Tokens[I].Text.starts_with("__")))
        return I;
    return NoIndex;
  }
  if (This.Next == NoIndex)
    return NoIndex;
  // An arm that only gives up is no fallback, and nor is one for older tensor
  // cores.
  ArrayRef<Token> Fallback = Tokens.tokens(Tokens.branches()[This.Next].Body);
  auto UsesTensorCores = [](const Token &T) {
    return T.Kind == TokenKind::String && T.Text.contains("mma.");
  };
  bool OnlyReturns = count_if(Fallback, [](const Token &T) {
                       return !T.isOneOf({"return", ";", "{", "}"});
                     }) == 0;
  if (!Has(Fallback, {"=", "+=", "return"}) || OnlyReturns ||
      any_of(Fallback, UsesTensorCores) ||
      (any_of(Tokens.tokens(This.Body), UsesTensorCores) &&
       !multiplies(Fallback)) ||
      Has(Fallback, {"assert", "__trap", "printf", "static_assert", "error"}))
    return NoIndex;
  for (TokenIndex I = This.Body.First; I < This.Body.End; ++I) {
    const Token &T = Tokens[I];
    const NameEntry *Entry = T.isIdentifier() ? findName(T.Text) : nullptr;
    if (T.InBranch == Arm &&
        (Entry ? Entry->Target.empty()
               : T.Kind == TokenKind::String && hasNvidiaOnlyPtx(T.Text)))
      return I;
  }
  return NoIndex;
}

void BranchFinder::decide(uint32_t Arm) {
  const Branch &This = File->Tokens.branches()[Arm];
  BranchFacts &Own = Facts[Arm];
  Own.KnowsHip = knowsHip(Arm);
  if (!Own.KnowsHip && maySelect(Arm, /*IsAmd=*/true))
    Own.AvoidedFeature = featureToAvoid(Arm);
  if (Own.KnowsHip || Own.AvoidedFeature != NoIndex)
    Unported.insert(This.Opener);

  bool OnAmd = maySelect(Arm, /*IsAmd=*/true);
  bool OnNvidia = maySelect(Arm, /*IsAmd=*/false);
  bool IsChosenByVendor = false;
  for (uint32_t I = Arm; I != NoIndex; I = File->Tokens.branches()[I].Previous)
    IsChosenByVendor |= Unported.contains(File->Tokens.branches()[I].Opener);
  if (needsMissingHeader(Arm))
    Own.Compiled = BranchUse::NvidiaOnly;
  else if (!OnAmd)
    Own.Compiled =
        OnNvidia && IsChosenByVendor ? BranchUse::NvidiaOnly : BranchUse::Never;
  else if (!maySelect(Arm, /*IsAmd=*/true, /*IsDefault=*/true))
    Own.Compiled = BranchUse::Maybe;

  const BranchFacts &Parent = Facts[This.Parent];
  Own.Compiled = std::min(Own.Compiled, Parent.Compiled);
  Own.IsHipOnly = Parent.IsHipOnly || (OnAmd && !OnNvidia);
}

std::vector<BranchFacts> BranchFinder::run(const ProgramFile &Which) {
  File = &Which;
  Unported.clear();
  Facts.assign(Which.Tokens.branches().size(), {});
  // Each arm depends on all before it, so a very long chain is cut short.
  constexpr unsigned MostArms = 200;
  std::vector<unsigned> Position(Facts.size());
  for (uint32_t Arm = 1; Arm < Facts.size(); ++Arm) {
    const Branch &This = Which.Tokens.branches()[Arm];
    if (This.Previous != NoIndex)
      Position[Arm] = Position[This.Previous] + 1;
    if (Position[Arm] > MostArms)
      Facts[Arm] = Facts[This.Parent];
    else if (isSupportCode(Arm))
      Facts[Arm].Compiled = BranchUse::NvidiaOnly;
    else if (!This.IsIncludeGuard)
      decide(Arm);
  }
  return Facts;
}

} // namespace

/// A header that only the arms for HIP include is like one more such arm.
static void markHipOnlyHeaders(const Program &Code,
                               std::vector<std::vector<BranchFacts>> &All) {
  auto IsForHip = [&](const Inclusion &Each) {
    const TokenFile &Tokens = Code.tokens(Each.From);
    return All[Each.From]
              [Tokens[Tokens.directives()[Each.Directive].All.First].InBranch]
                  .IsHipOnly;
  };
  for (bool Grew = true; std::exchange(Grew, false);)
    for (const ProgramFile &File : Code.files())
      if (!All[File.id()][0].IsHipOnly && !File.IsCompiled &&
          !File.IncludedBy.empty() && all_of(File.IncludedBy, IsForHip))
        for (BranchFacts &Branch : All[File.id()])
          Branch.IsHipOnly = Grew = true;
}

std::vector<std::string> switchesToDefine(const Program &Code) {
  const AmdMacros ForAmd(Code);
  const BranchFinder Finder(Code, ForAmd);
  auto IsInDirective = [&](TokenRef At) {
    return Code.token(At).InDirective != NoIndex;
  };
  std::vector<std::string> Names;
  for (StringRef Name : Finder.switches().keys())
    if (!Name.starts_with("__") &&
        all_of(Name, [](char C) { return isAlnum(C) || C == '_'; }) &&
        Code.macroDefinitions(Name).empty() &&
        any_of(Code.occurrences(Name), IsInDirective))
      Names.emplace_back(Name);
  sort(Names);
  return Names;
}

std::vector<std::vector<BranchFacts>> findBranchFacts(const Program &Code) {
  AmdMacros ForAmd(Code);
  BranchFinder Finder(Code, ForAmd);
  std::vector<std::vector<BranchFacts>> All;
  do {
    All.clear();
    for (const ProgramFile &File : Code.files())
      All.push_back(Finder.run(File));
    markHipOnlyHeaders(Code, All);
  } while (ForAmd.addDefinitions(All));
  return All;
}

} // namespace wavelift
