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
  void select(TokenRef At);
  void selectRegistrars(StringRef Name, unsigned Depth = 0);

  const Program &Code;
  std::vector<bool> IsSelected;
};

void Selector::select(TokenRef At) {
  if (Code.branch(At).Compiled >= BranchUse::Maybe)
    for (uint32_t Index : Code.file(At.File).Units)
      IsSelected[Index] = true;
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

/// A unit with no CUDA in it may register host memory through a wrapper.
void Selector::selectRegistrars(StringRef Name, unsigned Depth) {
  std::set<StringRef> Wrappers;
  for (TokenRef At : Code.occurrences(Name)) {
    const TokenFile &Tokens = Code.tokens(At.File);
    if (Depth && Code.token(At).Enclosing == NoIndex)
      continue;
    select(At);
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

bool isCudaWord(StringRef Name) {
  const NameEntry *Entry = findName(Name);
  return is_contained(
             {"__global__", "__device__", "__shared__", "warpSize", "wavelift"},
             Name) ||
         (Entry && Entry->Target != Name) ||
         is_contained(warpIntrinsics(), Name);
}

std::vector<bool> Selector::run() {
  for (auto [Index, Each] : enumerate(Code.units()))
    IsSelected[Index] = Each.IsHip || !Each.Libraries.empty() ||
                        Code.file(Each.Main).Role == FileRole::DeviceSource;
  for (StringRef Name : make_filter_range(Code.identifiers(), isCudaWord)) {
    FileId Done = NoFile;
    for (TokenRef At : Code.occurrences(Name))
      if (At.File != Done && Code.branch(At).Compiled >= BranchUse::Maybe) {
        select(At);
        Done = At.File;
      }
  }
  for (StringRef Name : registrationFunctions())
    selectRegistrars(Name);
  return IsSelected;
}

} // namespace

std::vector<ParseJob> selectParseJobs(const Program &Code) {
  std::vector<ParseJob> Jobs;
  for (auto [Each, IsSelected] : zip(Code.units(), Selector(Code).run())) {
    const ProgramFile &Main = Code.file(Each.Main);
    if (IsSelected && Main.Role != FileRole::Template &&
        !Main.Tokens.isTooLong())
      Jobs.push_back(
          {Each.Main, Each.IsHip, Each.HasDeviceCode, Main.Flags, Each.Files});
  }
  return Jobs;
}

/// Clang takes no bare list for a grid or a block.
static void nameSizes(const TokenFile &File, const LaunchTokens &Launch,
                      std::vector<Fact> &Mends) {
  for (TokenIndex I = Launch.Open.End; I < Launch.Close.First; ++I)
    if (File[I].is("{") && File[I].Partner != NoIndex &&
        File[I].Enclosing == File[Launch.Open.First].Enclosing &&
        (I == Launch.Open.End || File[I - 1].is(",")))
      append_values(Mends, Fact{FactKind::Leniency, File.range(I), "dim3("},
                    Fact{FactKind::Leniency, File.range(File[I].Partner), ")"});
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
      nameSizes(Tokens, *Launch, Input.Mends[File.id()]);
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
