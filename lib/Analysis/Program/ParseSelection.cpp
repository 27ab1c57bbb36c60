#include "wavelift/Analysis/ParseSelection.h"
#include "wavelift/Analysis/HostPointers.h"
#include "wavelift/Analysis/WarpDomains.h"
#include "wavelift/ApiMap/ApiMap.h"
#include "wavelift/ApiMap/Intrinsics.h"

using namespace llvm;

namespace wavelift {

ArrayRef<StringRef> synchronisationNames() {
  static const std::vector<StringRef> Names = [] {
    std::vector<StringRef> All = {"__shared__"};
    append_range(All, blockBarriers());
    return All;
  }();
  return Names;
}

namespace {

class Selector {
public:
  explicit Selector(const Program &Code)
      : Code(Code), IsSelected(Code.units().size()) {}

  std::vector<bool> run();

private:
  void select(TokenRef At, bool DeviceOnly);
  void selectUsersOf(ArrayRef<StringRef> Names, bool DeviceOnly);
  void selectSpinLoops();
  void selectAmbiguousNames();
  void selectLinkedUnits();
  void selectBrokenSources();
  void selectRegistrars(StringRef Name, unsigned Depth = 0);
  void selectLaunchers();

  const Program &Code;
  std::vector<bool> IsSelected;
  std::set<FileId> Registrars;
};

void Selector::select(TokenRef At, bool DeviceOnly) {
  if (Code.branch(At).Compiled < BranchUse::Maybe)
    return;
  for (uint32_t Index : Code.file(At.File).Units)
    if (!DeviceOnly || Code.units()[Index].HasDeviceCode)
      IsSelected[Index] = true;
}

void Selector::selectUsersOf(ArrayRef<StringRef> Names, bool DeviceOnly) {
  for (StringRef Name : Names)
    for (TokenRef At : Code.occurrences(Name))
      select(At, DeviceOnly);
}

/// A thread may wait for another in a loop over atomic or volatile reads.
void Selector::selectSpinLoops() {
  auto HasLoop = [&](FileId File) {
    ArrayRef<TokenRef> Loops = Code.occurrences("while");
    const TokenRef *First = lower_bound(Loops, TokenRef{File, 0});
    return First != Loops.end() && First->File == File;
  };
  for (StringRef Name : Code.identifiers())
    if (Name.starts_with("atomic") || Name == "volatile")
      for (TokenRef At : Code.occurrences(Name))
        if (HasLoop(At.File) &&
            !Code.tokens(At.File).before(At.Index).is("asm"))
          select(At, /*DeviceOnly=*/true);
}

/// Only lookup tells a function or a type of the user's from the toolkit's.
void Selector::selectAmbiguousNames() {
  for (StringRef Name : Code.identifiers()) {
    const NameEntry *Entry = findName(Name);
    if (!Entry || Entry->Target == Name)
      continue;
    for (TokenRef At : Code.declarationsOf(Name))
      if (!Code.token(At).is("warpSize") &&
          Code.token(At).InDirective == NoIndex &&
          Code.branch(At).Compiled == BranchUse::Likely &&
          Code.tokens(At.File).after(At.Index).isOneOf({"(", "{"}))
        select(At, /*DeviceOnly=*/false);
  }
}

/// A kernel or device function and its users in other sources go together.
void Selector::selectLinkedUnits() {
  std::vector<std::pair<uint32_t, uint32_t>> Links;
  StringMap<std::vector<FileId>> DefinedIn;
  for (StringRef Qualifier : {"__global__", "__device__"}) {
    for (auto [File, I] : Code.occurrences(Qualifier)) {
      const TokenFile &Tokens = Code.tokens(File);
      if (Code.file(File).Role != FileRole::DeviceSource)
        continue;
      TokenIndex Name = NoIndex;
      for (; I < Tokens.size() && !Tokens[I].isOneOf({";", "{", "="}); ++I) {
        if (!Tokens[I].is("(") || Tokens[I].Partner == NoIndex)
          continue;
        Name = I - 1;
        I = Tokens[I].Partner;
      }
      if (Tokens[I].is("{") && Tokens[Name].isIdentifier())
        DefinedIn[Tokens[Name].Text].push_back(File);
    }
  }
  for (const auto &[Name, Definers] : DefinedIn) {
    for (TokenRef Use : Code.occurrences(Name)) {
      const ProgramFile &User = Code.file(Use.File);
      if (User.Role == FileRole::Header || is_contained(Definers, Use.File))
        continue;
      auto Nearness = [&](FileId Id) {
        return sharedFolders(User.Source->path(), Code.sources()[Id].path());
      };
      FileId Definer = *std::ranges::max_element(Definers, {}, Nearness);
      if (User.InDeviceUnit ||
          !Code.tokens(Use.File).after(Use.Index).isOneOf({"(", "="}))
        Links.emplace_back(User.Units.front(),
                           Code.file(Definer).Units.front());
    }
  }
  for (bool Grew = true; std::exchange(Grew, false);)
    for (auto [A, B] : Links)
      if (IsSelected[A] != IsSelected[B])
        IsSelected[A] = IsSelected[B] = Grew = true;
}

/// Their kernels are reported if they cannot be analysed.
void Selector::selectBrokenSources() {
  auto IsUnbalanced = [](const Token &T) {
    return T.Partner == NoIndex && T.InDirective == NoIndex &&
           T.Kind == TokenKind::Punctuation &&
           T.isOneOf({"(", ")", "{", "}", "[", "]"});
  };
  std::set<FileId> WithKernels;
  for (TokenRef At : Code.occurrences("__global__"))
    WithKernels.insert(At.File);
  for (FileId Id : WithKernels) {
    const ProgramFile &File = Code.file(Id);
    auto IsCompiled = [&](uint32_t Index) {
      return File.branchOf(File.Tokens.directives()[Index]).Compiled ==
             BranchUse::Likely;
    };
    if (any_of(File.MissingIncludes, IsCompiled) ||
        any_of(File.Tokens.tokens(), IsUnbalanced))
      select({Id, 0}, /*DeviceOnly=*/true);
  }
}

/// The parameter list of the function whose body holds a token, or NoIndex.
TokenIndex parametersAround(const TokenFile &Tokens, TokenIndex I) {
  TokenIndex Open = NoIndex;
  for (I = Tokens[I].Enclosing; I != NoIndex; I = Tokens[I].Enclosing) {
    const Token &Close = Tokens[I - 1 - Tokens[I - 1].is("const")];
    if (Tokens[I].is("{") && Close.is(")") && Close.Partner != NoIndex)
      Open = Close.Partner;
  }
  return Open;
}

/// The callers of a function that registers host memory, and of its wrappers.
void Selector::selectRegistrars(StringRef Name, unsigned Depth) {
  std::set<StringRef> Wrappers;
  for (TokenRef At : Code.occurrences(Name)) {
    const TokenFile &Tokens = Code.tokens(At.File);
    if (Depth && Code.token(At).Enclosing == NoIndex)
      continue;
    select(At, /*DeviceOnly=*/false);
    Registrars.insert(At.File);
    TokenIndex Open = parametersAround(Tokens, At.Index);
    std::optional<CallTokens> Call = Tokens.callAfter(At.Index);
    if (Open == NoIndex || !Call || Call->Arguments.empty())
      continue;
    auto IsParameter = [&](const Token &Used) {
      for (TokenIndex I = Open; I < Tokens[Open].Partner; ++I)
        if (Used.isIdentifier() && Tokens[I].is(Used.Text) &&
            Tokens[I + 1].isOneOf({",", ")"}))
          return true;
      return false;
    };
    TokenSpan Pointers =
        Depth ? TokenSpan{Call->Open, Call->Close} : Call->Arguments.front();
    if (any_of(Tokens.tokens(Pointers), IsParameter))
      Wrappers.insert(Tokens[Open - 1].Text);
  }
  if (Depth < 3)
    for (StringRef Wrapper : Wrappers)
      selectRegistrars(Wrapper, Depth + 1);
}

/// The functions that launch kernels for the code that registers memory.
void Selector::selectLaunchers() {
  if (Registrars.empty())
    return;
  for (const ProgramFile &File : Code.files()) {
    const TokenFile &Tokens = File.Tokens;
    if (File.Role != FileRole::DeviceSource || IsSelected[File.Units.front()])
      continue;
    for (TokenIndex I = 0; I < Tokens.size(); ++I) {
      if (!Tokens[I].is("<<<") && !Tokens[I].is("hipLaunchKernelGGL"))
        continue;
      TokenIndex Open = parametersAround(Tokens, I);
      if (Open == NoIndex)
        continue;
      auto IsCall = [&](TokenRef At) {
        return Registrars.contains(At.File) &&
               Code.token(At).Enclosing != NoIndex;
      };
      if (any_of(Code.occurrences(Tokens[Open - 1].Text), IsCall))
        select({File.id(), I}, /*DeviceOnly=*/true);
    }
  }
}

std::vector<bool> Selector::run() {
  selectUsersOf(synchronisationNames(), /*DeviceOnly=*/true);
  selectUsersOf(warpIntrinsics(), /*DeviceOnly=*/true);
  selectUsersOf({"wavelift", "cooperative_groups"}, /*DeviceOnly=*/true);
  selectUsersOf({"warpSize", "cudaDevAttrWarpSize",
                 "hipDeviceAttributeWarpSize", "CU_DEVICE_ATTRIBUTE_WARP_SIZE"},
                /*DeviceOnly=*/false);
  for (StringRef Name : registrationFunctions())
    selectRegistrars(Name);
  selectLaunchers();
  selectBrokenSources();
  selectSpinLoops();
  selectAmbiguousNames();
  selectLinkedUnits();
  return IsSelected;
}

} // namespace

std::vector<ParseJob> selectParseJobs(const Program &Code) {
  std::vector<ParseJob> Jobs;
  for (auto [Each, IsSelected] : zip(Code.units(), Selector(Code).run())) {
    const ProgramFile &Main = Code.file(Each.Main);
    if (IsSelected && Main.Role != FileRole::Template)
      Jobs.push_back(
          {Each.Main, Each.IsHip, Each.HasDeviceCode, Main.Flags, Each.Files});
  }
  return Jobs;
}

/// Closes up chevrons that are split by blanks, which Clang does not accept.
static void joinChevrons(const ProgramFile &File, ParseInput &Input) {
  const TokenFile &Tokens = File.Tokens;
  auto Join = [&](TokenSpan Span, char Angle) {
    if (Span.size() == 1)
      return;
    std::string &Text =
        Input.StandIns.try_emplace(File.id(), File.Source->text())
            .first->second;
    for (const Token &T : Tokens.tokens(Span))
      std::fill(&Text[T.Begin], &Text[T.End], ' ');
    Range Where = Tokens.range(Span);
    if (!File.Source->text(Where).contains('\n'))
      std::fill(&Text[Where.Begin], &Text[Where.End], ' ');
    Text.replace(Where.Begin, 3, 3, Angle);
  };
  for (TokenIndex I = 0; I < Tokens.size(); ++I) {
    if (!Tokens[I].Text.starts_with("<"))
      continue;
    if (std::optional<LaunchTokens> Launch = Tokens.launchAt(I)) {
      Join(Launch->Open, '<');
      Join(Launch->Close, '>');
      I = Launch->Close.End - 1;
    }
  }
}

void describeForParser(const Program &Code, ParseInput &Input) {
  Input.Sources = &Code.sources();
  for (const ProgramFile &File : Code.files()) {
    for (const Inclusion &Each : File.Includes) {
      StringRef Name = File.Tokens.directives()[Each.Directive].Name;
      Input.Includes[{File.id(), Name.str()}] = Each.To;
    }
    if (File.InDeviceUnit)
      joinChevrons(File, Input);
  }
}

} // namespace wavelift
