// Converts the occupancy hint, whose second argument means blocks per
// multiprocessor in CUDA and wavefronts per SIMD in HIP:
//
//   __global__ void __launch_bounds__(256, 2) f();
//   __global__ void WAVELIFT_LAUNCH_BOUNDS(256, 2) f();
//
// The macro does the arithmetic for each target. A single argument means the
// same on both, and HIP code already has HIP's meaning.

#include "wavelift/Frontend/Conditions.h"
#include "wavelift/Rules/RuleContext.h"

using namespace llvm;

namespace wavelift {

/// The definition of an object-like macro, if the code has only one in view.
static std::optional<ArrayRef<Token>> bodyOf(const Program &Code,
                                             StringRef Name, FileId From) {
  std::vector<TokenRef> Found = Code.macroDefinitions(Name);
  erase_if(Found, [&](TokenRef At) {
    return !Code.shareUnit(At.File, From) ||
           Code.branch(At).Compiled < BranchUse::Maybe;
  });
  if (Found.size() != 1)
    return std::nullopt;
  const TokenFile &Tokens = Code.tokens(Found.front().File);
  return Tokens.tokens(Tokens.directiveOf(Found.front().Index)->Body);
}

static std::optional<int64_t> valueOf(const Program &Code, ArrayRef<Token> Text,
                                      FileId From, unsigned Depth = 0) {
  return evaluateTokens(Text, [&](const Token &Name) {
    auto Body = Depth < 4 ? bodyOf(Code, Name.Text, From) : std::nullopt;
    return MacroState{std::nullopt, Body ? valueOf(Code, *Body, From, Depth + 1)
                                         : std::nullopt};
  });
}

/// Whether a lone argument may expand to several.
static bool mayExpand(const Program &Code, TokenRef At, TokenSpan Argument) {
  const TokenFile &Tokens = Code.tokens(At.File);
  StringRef Name = Tokens[Argument.First].Text;
  if (const Directive *Macro = Tokens.macroAround(At.Index))
    if (Macro->IsVariadic && Macro->Parameters.back() == Name)
      return true;
  return any_of(Code.macroDefinitions(Name), [&](TokenRef Definition) {
    const TokenFile &Other = Code.tokens(Definition.File);
    return any_of(
        Other.tokens(Other.directiveOf(Definition.Index)->Body),
        [](const Token &T) { return T.is(",") && T.Enclosing == NoIndex; });
  });
}

static Fix &convert(RuleContext &Ctx, TokenRef At) {
  Range Where = Ctx.Code.range(At);
  return Ctx
      .report(Level::Remark, Where,
              "blocks per multiprocessor become wavefronts per SIMD; the "
              "best value differs between GPUs, so it is worth retuning")
      .fix("convert the hint for each target")
      .replace(Where, "WAVELIFT_LAUNCH_BOUNDS")
      .need("wavelift/launch_bounds.h", Where);
}

void runLaunchBounds(RuleContext &Ctx) {
  const Program &Code = Ctx.Code;
  for (TokenRef At : Code.occurrences("__launch_bounds__")) {
    const TokenFile &Tokens = Code.tokens(At.File);
    std::optional<CallTokens> Call =
        Tokens.callAfter(At.Index, /*SkipTemplateCommas=*/true);
    const Directive *Alias = Tokens.macroAround(At.Index);
    if (Alias && Alias->Body.size() == 1 && !Code.isHipCode(At))
      convert(Ctx, At);
    if (!Call || Call->Arguments.empty() || Tokens.isMacroName(At.Index) ||
        Code.isHipCode(At))
      continue;
    const TokenSpan *Bad = find_if(Call->Arguments, [&](TokenSpan Argument) {
      return valueOf(Code, Tokens.tokens(Argument), At.File).value_or(1) <= 0;
    });
    if (Bad != Call->Arguments.end()) {
      Ctx.report(Level::Error, Tokens.range(*Bad),
                 "a launch bound must be positive; to give no hint, leave the "
                 "argument out");
      continue;
    }
    if (Call->Arguments.size() == 1 && !mayExpand(Code, At, Call->Arguments[0]))
      continue;

    Fix &Remedy = convert(Ctx, At);
    // The preprocessor would split an argument at a template's commas.
    for (TokenSpan Argument : Call->Arguments)
      if (any_of(Tokens.tokens(Argument), [&](const Token &T) {
            return T.is(",") && T.Enclosing == Call->Open;
          }))
        Remedy.insertBefore(Tokens.range(Argument), "(")
            .insertAfter(Tokens.range(Argument), ")");
  }
}

} // namespace wavelift
