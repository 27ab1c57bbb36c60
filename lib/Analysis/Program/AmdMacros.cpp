#include "AmdMacros.h"
#include "wavelift/ApiMap/ApiMap.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace wavelift {

/// The macro that selects the arm by being set, if one alone does.
static StringRef selectorOf(const TokenFile &Tokens, uint32_t Arm) {
  const Branch &Own = Tokens.branches()[Arm];
  if (Arm == 0 || Own.IsIncludeGuard)
    return "";
  bool IsSet = Tokens.directives()[Own.Opener].Kind != DirectiveKind::Else;
  uint32_t Test = IsSet || Own.Previous == NoIndex
                      ? Own.Opener
                      : Tokens.branches()[Own.Previous].Opener;
  SmallVector<const Token *, 1> Names;
  for (const Token &T :
       drop_begin(Tokens.tokens(Tokens.directives()[Test].All))) {
    IsSet ^= T.isOneOf({"!", "ifndef"});
    if (!T.isOneOf({"if", "ifdef", "ifndef", "elif", "defined", "!", "(", ")"}))
      Names.push_back(&T);
  }
  return IsSet && Names.size() == 1 && Names[0]->isIdentifier() ? Names[0]->Text
                                                                : "";
}

static bool isHipName(const TokenFile &Tokens, const Token &T) {
  if (T.Kind == TokenKind::Prose)
    return T.InDirective != NoIndex &&
           isHipHeader(Tokens.directives()[T.InDirective].Name);
  StringRef Name = T.Text;
  return Name.starts_with("__builtin_amdgcn_") ||
         (Name.consume_front("hip") && !Name.empty() &&
          (isUpper(Name[0]) || Name == "cub"));
}

static bool definesZero(const Program &Code, TokenRef Macro) {
  return Code.tokens(Macro.File).after(Macro.Index).is("0");
}

AmdMacros::AmdMacros(const Program &Code) : Code(Code) {
  for (const ProgramFile &Each : Code.files())
    addSelectors(Each);
}

void AmdMacros::addSelectors(const ProgramFile &In) {
  for (auto [Index, T] : enumerate(In.Tokens.tokens())) {
    if (!isHipName(In.Tokens, T))
      continue;
    // In code that is all HIP, its names say nothing about a branch.
    if (In.Tokens.isUnconditional(Index))
      return;
    if (StringRef Name = selectorOf(In.Tokens, T.InBranch);
        !Name.empty() && !Name.starts_with("_"))
      ShownIn[Name].insert(In.id());
  }
}

bool AmdMacros::addDefinitions(ArrayRef<std::vector<BranchFacts>> Branches) {
  auto IsForHip = [&](TokenRef At) {
    return Branches[At.File][Code.token(At).InBranch].IsHipOnly;
  };
  bool Grew = false;
  for (const ProgramFile &File : Code.files())
    for (const Directive &Line : File.Tokens.directives())
      if (Line.Kind == DirectiveKind::Define &&
          IsForHip({File.id(), Line.All.First}) &&
          (Line.Body.empty() || File.Tokens[Line.Body.First].is("1")) &&
          all_of(Code.macroDefinitions(Line.Name), [&](TokenRef At) {
            return IsForHip(At) || definesZero(Code, At) ||
                   !Code.shareUnit(At.File, File.id());
          }))
        Grew |= ShownIn[Line.Name].insert(File.id()).second;
  return Grew;
}

MacroState AmdMacros::onNvidia(StringRef Name) const {
  bool MayBeZero = any_of(Code.macroDefinitions(Name),
                          [&](TokenRef At) { return definesZero(Code, At); });
  return MayBeZero ? MacroState{std::nullopt, 0} : MacroState::undefined();
}

bool AmdMacros::contains(StringRef Name, FileId Id) const {
  SmallVector<StringRef> Words;
  Name.split(Words, '_');
  auto Has = [&](std::initializer_list<StringRef> Any) {
    return any_of(
        Words, [&](StringRef Word) { return is_contained(Any, Word.upper()); });
  };
  if (Has({"NO", "NOT", "WITHOUT", "DISABLE", "NVIDIA", "NVCC", "CUDA", "OR"}))
    return false;
  if (Has({"ROCM", "HIP", "HIPBLAS", "AMDGPU", "AMDGCN"}) ||
      Name.starts_with_insensitive("__gfx"))
    return true;
  auto Shown = ShownIn.find(Name);
  return Shown != ShownIn.end() && any_of(Shown->second, [&](FileId Other) {
           return Code.shareUnit(Id, Other);
         });
}

} // namespace wavelift
