// Follows each `##` back through the invocations of its macro, and through the
// macros that hand their own parameters on, until all of its parts are known.

#include "wavelift/Analysis/ToolkitNames.h"

using namespace llvm;

namespace wavelift {
namespace {

using Pieces = SmallVector<TokenRef, 3>;

class PasteTracer {
public:
  explicit PasteTracer(const Program &Code) : Code(Code) {}
  std::vector<PastedName> run();

private:
  std::optional<size_t> parameterAt(TokenRef At) const;
  TokenRef expanded(TokenRef At) const;
  void add(const Pieces &Parts, std::optional<TokenRef> Invocation);
  void trace(const Pieces &Parts, TokenRef Site, unsigned Depth);

  const Program &Code;
  TokenRef Paste;
  /// Keeps macros that are built on each other from taking exponential time.
  unsigned StepsLeft = 0;
  std::vector<PastedName> Names;
};

std::optional<size_t> PasteTracer::parameterAt(TokenRef At) const {
  const Directive *Macro = Code.tokens(At.File).macroAround(At.Index);
  if (!Macro)
    return std::nullopt;
  const StringRef *Found = find(Macro->Parameters, Code.token(At).Text);
  if (Found == Macro->Parameters.end())
    return std::nullopt;
  return Found - Macro->Parameters.begin();
}

/// The one token that an object-like macro stands for, else the token itself.
TokenRef PasteTracer::expanded(TokenRef At) const {
  for (TokenRef Name : Code.macroDefinitions(Code.token(At).Text)) {
    const Directive &Macro = *Code.tokens(Name.File).directiveOf(Name.Index);
    if (!Macro.IsFunctionLike && Macro.Body.size() == 1 &&
        Code.branch(Name).Compiled >= BranchUse::Maybe &&
        Code.shareUnit(Name.File, At.File))
      return {Name.File, Macro.Body.First};
  }
  return At;
}

void PasteTracer::add(const Pieces &Parts, std::optional<TokenRef> Invocation) {
  PastedName &New = Names.emplace_back("", Parts, Paste, Invocation);
  for (TokenRef Part : Parts)
    New.Name += Code.token(Part).Text;
}

void PasteTracer::trace(const Pieces &Parts, TokenRef Site, unsigned Depth) {
  auto IsOpen = [&](TokenRef At) { return parameterAt(At).has_value(); };
  const TokenRef *Open = find_if(Parts, IsOpen);
  if (Open == Parts.end())
    return add(Parts, Site);
  constexpr unsigned MostLevels = 8;
  if (Depth == MostLevels)
    return;

  const Directive &Macro = *Code.tokens(Open->File).macroAround(Open->Index);
  bool IsInvoked = false;
  for (TokenRef Use : Code.occurrences(Macro.Name)) {
    const TokenFile &Tokens = Code.tokens(Use.File);
    if (StepsLeft == 0)
      return;
    --StepsLeft;
    std::optional<CallTokens> Call = Tokens.callAfter(Use.Index);
    if (!Call || Tokens.isMacroName(Use.Index) ||
        Tokens.directiveOf(Use.Index) == &Macro ||
        Code.branch(Use).Compiled == BranchUse::NvidiaOnly ||
        !Code.shareUnit(Use.File, Open->File))
      continue;
    IsInvoked = true;
    Pieces Bound;
    for (auto [Position, Part] : enumerate(Parts)) {
      std::optional<size_t> Index = parameterAt(Part);
      if (!Index) {
        Bound.push_back(Part);
        continue;
      }
      if (*Index >= Call->Arguments.size() || Call->Arguments[*Index].empty())
        continue;
      TokenSpan Argument = Call->Arguments[*Index];
      TokenRef At{Use.File, Position == 0 ? Argument.End - 1 : Argument.First};
      // An operand of `##` is not expanded, but an argument on its way there
      // is.
      Bound.push_back(Depth > 0 && !IsOpen(At) ? expanded(At) : At);
      if (Position > 0 && Argument.size() > 1)
        break;
    }
    if (!Bound.empty())
      trace(Bound, Use, Depth + 1);
  }
  if (!IsInvoked && Open != Parts.begin())
    add(Pieces(Parts.begin(), Open), std::nullopt);
}

std::vector<PastedName> PasteTracer::run() {
  for (const ProgramFile &File : Code.files()) {
    const TokenFile &Tokens = File.Tokens;
    for (const Directive &Macro : Tokens.directives()) {
      if (Macro.Kind != DirectiveKind::Define ||
          File.branchOf(Macro).Compiled == BranchUse::NvidiaOnly)
        continue;
      for (TokenIndex I = Macro.Body.First; I < Macro.Body.End; ++I) {
        if (!Tokens.after(I).is("##") || !Tokens[I].isIdentifier())
          continue;
        Paste = {File.id(), I};
        Pieces Parts = {Paste};
        for (; I + 2 < Macro.Body.End && Tokens[I + 1].is("##"); I += 2)
          Parts.push_back({File.id(), I + 2});
        StepsLeft = 100'000;
        trace(Parts, Paste, 0);
      }
    }
  }
  return std::move(Names);
}

} // namespace

std::vector<PastedName> findPastedNames(const Program &Code) {
  return PasteTracer(Code).run();
}

} // namespace wavelift
