// Makes tests of the CUDA compiler and toolkit select the same code under HIP:
//
//   #if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 600
//   #if defined(__HIP_DEVICE_COMPILE__) && WAVELIFT_CUDA_ARCH >= 600
//
// It declines conditionals that already say what HIP gets.

#include "wavelift/Analysis/Branches.h"
#include "wavelift/Analysis/Linkage.h"
#include "wavelift/Rules/RuleContext.h"

using namespace llvm;

namespace wavelift {

static constexpr StringLiteral VersionsHeader = "wavelift/versions.h";

/// Dual style's form of a test for definedness, which accepts either macro.
static void acceptBoth(Fix &Remedy, const TokenFile &Tokens, TokenIndex At,
                       StringRef Marker) {
  const Directive &Line = *Tokens.directiveOf(At);
  StringRef Name = Tokens[At].Text, Keyword = Tokens.before(At).Text;
  std::string Own = ("defined(" + Name + ")").str();
  std::string Other = ("defined(" + Marker + ")").str();
  if (Keyword.consume_back("ndef")) {
    Remedy.replace(Tokens.range({At - 1, At + 1}),
                   Keyword + " !" + Own + " && !" + Other);
  } else if (Keyword.consume_back("def")) {
    Remedy.replace(Tokens.range({At - 1, At + 1}),
                   Keyword + " " + Own + " || " + Other);
  } else {
    TokenSpan Test = {At, At + 1};
    if (Tokens.isMacroName(At))
      Test = Keyword == "(" ? TokenSpan{At - 2, std::min(At + 2, Line.All.End)}
                            : TokenSpan{At - 1, At + 1};
    bool StandsAlone =
        Test.size() == Line.Body.size() && Line.Kind != DirectiveKind::Define;
    if (!StandsAlone)
      Remedy.insertBefore(Tokens.range(Test), "(");
    Remedy.insertAfter(Tokens.range(Test),
                       " || " + Other + (StandsAlone ? "" : ")"));
  }
}

static void portUse(RuleContext &Ctx, const ToolkitMacro &Macro, TokenRef At) {
  const ProgramFile &File = Ctx.Code.file(At.File);
  const TokenFile &Tokens = File.Tokens;
  const Directive *Line = Tokens.directiveOf(At.Index);
  bool IsDual = Ctx.isDual() && !File.IsHip;
  bool IsSet = Tokens.isMacroName(At.Index) &&
               Tokens.before(At.Index).isOneOf({"define", "undef"});
  if (IsSet && (IsDual || Macro.Is == ToolkitMacro::Version))
    return;
  if (IsDual && Macro.Is == ToolkitMacro::Version)
    return Ctx.rename(Ctx.change(Tokens.range(At.Index), "give it a value"), At,
                      Macro.Number, VersionsHeader);
  if (Line) {
    uint32_t Arm = Tokens.branchOpenedBy(*Line);
    if ((Arm != NoIndex && (File.Branches[Arm].KnowsHip ||
                            File.Branches[Arm].AvoidedFeature != NoIndex)) ||
        any_of(Tokens.tokens(Line->Body),
               [&](const Token &T) { return T.is(Macro.Marker); }))
      return;
  }
  bool IsNumeric = !Macro.Number.empty() && !Tokens.isMacroName(At.Index);
  if (IsDual && !IsNumeric && !Line)
    return;

  Range Where = Tokens.range(At.Index);
  Fix &Remedy = Ctx.changeOrMend(
      At, "select the same code under HIP",
      "'" + Macro.Name +
          "' is never defined under HIP, so this selects other "
          "code than it does under CUDA");
  if (IsNumeric)
    Remedy.replace(Where, Macro.Number).need(VersionsHeader, Where);
  else if (IsDual)
    acceptBoth(Remedy, Tokens, At.Index, Macro.Marker);
  else
    Remedy.replace(Where, Macro.Marker);
}

/// Whether the project gives the macro a meaning of its own.
static bool isOwnMacro(const Program &Code, const ToolkitMacro &Macro,
                       TokenRef Use) {
  return any_of(Code.declarationsOf(Macro.Name), [&](TokenRef At) {
    const TokenFile &Tokens = Code.tokens(At.File);
    bool IsAlways = Tokens.isUnconditional(At.Index);
    return Macro.Is != ToolkitMacro::Compiler &&
           Tokens.before(At.Index).is("define") &&
           (IsAlways || Code.branch(At).IsHipOnly) &&
           Code.shareUnit(At.File, Use.File);
  });
}

/// Whether the arm opens a conditional of which AMD GPUs get no arm at all.
static bool skipsAllArms(const ProgramFile &File, uint32_t Index) {
  ArrayRef<Branch> Arms = File.Tokens.branches();
  if (Arms[Index].Previous != NoIndex)
    return false;
  for (; Index != NoIndex; Index = Arms[Index].Next)
    if (File.Branches[Index].Compiled != BranchUse::Never ||
        File.Branches[Index].KnowsHip)
      return false;
  return true;
}

/// A range that ends below these holds a workaround for old GPUs.
static bool isRecentArchitecture(const Token &T) {
  unsigned Number = 0;
  return !T.Text.getAsInteger(10, Number) && Number >= 800;
}

static void checkArchitectureArm(RuleContext &Ctx, const ProgramFile &File,
                                 uint32_t Index) {
  const TokenFile &Tokens = File.Tokens;
  const Branch &Arm = Tokens.branches()[Index];
  const BranchFacts &Facts = File.Branches[Index];
  TokenSpan Test = Tokens.directives()[Arm.Opener].Body;
  auto Has = [&](std::initializer_list<StringRef> Words) {
    return any_of(Tokens.tokens(Test),
                  [&](const Token &T) { return T.isOneOf(Words); });
  };
  if (Facts.AvoidedFeature != NoIndex) {
    Range Where = Tokens.range(Test);
    Finding &New =
        Has({">", ">="})
            ? Ctx.report(Level::Remark, Where,
                         "AMD GPUs get the branch for older architectures")
                  .note(Tokens.range(Facts.AvoidedFeature),
                        "this has no counterpart")
            : Ctx.report(Level::Change, Where, "keep the old fallback off");
    New.fix("skip this branch under HIP")
        .insertAfter(Where, " && !defined(__HIP__)");
  } else if (skipsAllArms(File, Index) &&
             Has({"__CUDA_ARCH__", "WAVELIFT_CUDA_ARCH"}) &&
             Has({">", ">=", "=="}) && !Has({"!"}) &&
             (!Has({"<", "<="}) ||
              any_of(Tokens.tokens(Test), isRecentArchitecture)) &&
             Tokens[Arm.Body.First].Enclosing != NoIndex &&
             Tokens[Arm.Body.First].InDirective == NoIndex) {
    // A host that asks for the capability gets 9.0, and may keep away.
    bool HostMayAvoid = any_of(
        ArrayRef<StringRef>{"major", "cudaDevAttrComputeCapabilityMajor",
                            "CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR"},
        [&](StringRef Name) {
          return any_of(Ctx.Code.occurrences(Name), [&](TokenRef At) {
            const TokenFile &In = Ctx.Code.tokens(At.File);
            return In[At.Index + 1].isOneOf({">", ">=", "<", "==", "*", ","}) &&
                   mayShareProgram(Ctx.Code, File.id(), At.File);
          });
        });
    Ctx.report(HostMayAvoid ? Level::Remark : Level::Error, Tokens.range(Test),
               "ported code counts as architecture 900, so AMD GPUs skip this "
               "code and get nothing in its place");
  }
}

/// HIP's compiler is Clang, so it skips what is for nvcc alone. That is right
/// for pragmas, but not for device code that no other arm has.
static void checkCompilerArm(RuleContext &Ctx, const ProgramFile &File,
                             uint32_t Index) {
  const TokenFile &Tokens = File.Tokens;
  const Branch &Arm = Tokens.branches()[Index];
  TokenSpan Test = Tokens.directives()[Arm.Opener].Body;
  auto Has = [&](TokenSpan In, std::initializer_list<StringRef> Words) {
    return any_of(Tokens.tokens(In),
                  [&](const Token &T) { return T.isOneOf(Words); });
  };
  auto HasDeviceCode = [&](const Branch &Each) {
    return Has(Each.Body, {"__device__", "__global__"});
  };
  if (!Has(Test, {"__clang__"}) || !Has(Test, {"!"}) || Has(Test, {"||"}) ||
      !Has(Test, {"__CUDACC__", "__NVCC__"}) || File.Branches[Index].KnowsHip ||
      !HasDeviceCode(Arm))
    return;
  for (uint32_t I = Arm.Next; I != NoIndex; I = Tokens.branches()[I].Next)
    if (HasDeviceCode(Tokens.branches()[I]))
      return;
  Ctx.report(Level::Error, Tokens.range(Test),
             "HIP's compiler is Clang, so it skips this device code and gets "
             "none in its place; drop the test for __clang__");
}

/// In a namespace, the host's stand-in for an intrinsic hides the real one.
/// nvcc does not mind, but Clang checks device code in the host's pass too.
static void mendHostStandIns(RuleContext &Ctx, const ProgramFile &File,
                             uint32_t Index) {
  const TokenFile &Tokens = File.Tokens;
  const Branch &Arm = Tokens.branches()[Index];
  const Branch &First =
      Arm.Previous == NoIndex ? Arm : Tokens.branches()[Arm.Previous];
  ArrayRef<Token> Test = Tokens.tokens(Tokens.directives()[First.Opener].All);
  bool IsNegated =
      any_of(Test, [](auto &T) { return T.isOneOf({"!", "ifndef"}); });
  if (!File.InDeviceUnit || IsNegated != (&First == &Arm) ||
      none_of(Test, [](auto &T) { return T.is("__CUDA_ARCH__"); }) ||
      any_of(Test, [](auto &T) {
        return T.isOneOf({"<", "<=", ">", ">=", "==", "&&", "||"});
      }))
    return;
  TokenIndex Start = Arm.Body.First;
  for (TokenIndex I = Start; I < Arm.Body.End; ++I) {
    const Token &T = Tokens[I];
    if (T.InDirective != NoIndex || T.isOneOf({";", "{", "}"}))
      Start = I + 1;
    std::optional<CallTokens> Call = Tokens.callAfter(I);
    if (Call && I > Start && T.Text.starts_with("__") &&
        T.Enclosing != NoIndex && Tokens[Call->Close + 1].is("{") &&
        all_of(Tokens.tokens({Start, I}), [](const Token &Each) {
          return Each.isIdentifier() && !Each.Text.starts_with("__") &&
                 Each.Text != Each.Text.upper();
        }))
      Ctx.change(Tokens.range(I), "let device code see this stand-in")
          .insertBefore(Tokens.range(Start), "WAVELIFT_BOTH_SIDES ")
          .need("wavelift/spaces.h", Tokens.range(Start));
  }
}

void runGuard(RuleContext &Ctx) {
  const Program &Code = Ctx.Code;
  for (const ToolkitMacro &Macro : toolkitMacros())
    for (TokenRef At : Code.occurrences(Macro.Name))
      if (!isOwnMacro(Code, Macro, At))
        portUse(Ctx, Macro, At);
  for (const ProgramFile &File : Code.files())
    for (uint32_t Arm = 1; Arm < File.Branches.size(); ++Arm) {
      checkArchitectureArm(Ctx, File, Arm);
      checkCompilerArm(Ctx, File, Arm);
      mendHostStandIns(Ctx, File, Arm);
    }
}

} // namespace wavelift
