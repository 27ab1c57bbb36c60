// Mends calls that a rename alone leaves without a matching function:
//
//   cudaFuncSetCacheConfig(scale<float, 4>, mode);
//   hipFuncSetCacheConfig(reinterpret_cast<const void *>(scale<float, 4>),
//   mode);
//
// An argument gets a cast where one is enough, since that means the same to
// CUDA. Other forms come from a support header's overloads, which serve calls
// in macros and templates as well.

#include "ApiSignature.h"
#include "wavelift/Analysis/ToolkitNames.h"
#include "wavelift/ApiMap/ApiMap.h"

using namespace llvm;

namespace wavelift {

bool isInCUnit(const Program &Code, FileId Id) {
  return any_of(Code.file(Id).Units, [&](uint32_t Index) {
    const ProgramFile &Main = Code.file(Code.units()[Index].Main);
    return Main.Role == FileRole::HostSource &&
           StringRef(Main.Source->path()).ends_with(".c");
  });
}

bool areExclusive(const Program &Code, TokenRef A, TokenRef B) {
  if (A.File != B.File)
    return !Code.shareUnit(A.File, B.File);
  const TokenFile &File = Code.tokens(A.File);
  ArrayRef<Branch> Branches = File.branches();
  for (uint32_t Own = File[std::min(A, B).Index].InBranch; Own != NoIndex;
       Own = Branches[Own].Parent)
    for (uint32_t Arm = Branches[Own].Next; Arm != NoIndex;
         Arm = Branches[Arm].Next)
      if (File.isWithin(File[std::max(A, B).Index].InBranch, Arm))
        return true;
  return false;
}

/// The call at \p At, unless a macro hides how many arguments it has.
static std::optional<CallTokens> plainCall(const Program &Code, TokenRef At) {
  const TokenFile &File = Code.tokens(At.File);
  std::optional<CallTokens> Call =
      File.callAfter(At.Index, /*SkipTemplateCommas=*/true);
  const Directive *Macro = File.macroAround(At.Index);
  if (!Call || !Macro || !Macro->IsVariadic)
    return Call;
  auto IsVariadic = [&](const Token &T) {
    return T.is(Macro->Parameters.back());
  };
  if (any_of(File.tokens({Call->Open, Call->Close}), IsVariadic))
    return std::nullopt;
  return Call;
}

/// Makes the header's overloads visible at a use of one of CUDA's functions.
static void supply(RuleContext &Ctx, TokenRef At, StringRef Support) {
  StringRef Name = Ctx.Code.token(At).Text;
  Range Where = Ctx.Code.range(At);
  Fix &Remedy = Ctx.change(Where, "supply CUDA's form of '" + Name + "'");
  if (const NameEntry *Entry = findName(Name); Entry && Ctx.isDual())
    Ctx.rename(Remedy, At, Entry->Target, Support);
  else
    Remedy.need(Support, Where);
}

/// Whether a call that has the number of arguments of a missing overload is
/// seen to be one of the overload that HIP has.
static bool fitsHipsForm(const TokenFile &File, StringRef Name,
                         const CallTokens &Call) {
  if (Name == "cublasGemmEx" || Name == "cublasGemmStridedBatchedEx")
    return File[Call.Arguments.end()[-2].First].Text.starts_with(
        "CUBLAS_COMPUTE_");
  const Token &Last = File[Call.Arguments.back().First];
  return Name.ends_with("MemAdvise") &&
         (Last.Kind == TokenKind::Number || Last.is("cudaCpuDeviceId"));
}

static void supplyForm(RuleContext &Ctx, TokenRef At,
                       ArrayRef<FormEntry> Forms) {
  const Program &Code = Ctx.Code;
  const TokenFile &File = Code.tokens(At.File);
  StringRef Name = Code.token(At).Text;
  std::optional<CallTokens> Call = plainCall(Code, At);
  if (!Call)
    return supply(Ctx, At, Forms.front().Support);
  size_t Count = Call->Arguments.size();
  // A macro may stand for several arguments.
  for (const FunctionUse &Use : nodesNamedAt(Code, At))
    for (const FormEntry &Each : Forms)
      if (Each.Arguments > Count &&
          Each.Arguments == Use.Site->arguments().size() &&
          Use.Site->Kind == NodeKind::Call && !isInCUnit(Code, At.File))
        return supply(Ctx, At, Each.Support);
  const auto *Form = find_if(
      Forms, [&](const FormEntry &Each) { return Each.Arguments == Count; });
  if (Form == Forms.end() || fitsHipsForm(File, Name, *Call))
    return;

  if (isInCUnit(Code, At.File) && findName(Name) &&
      !Name.ends_with("GraphInstantiate")) {
    // In C the call can only be of one form, and HIP's may be that one.
    if (!Name.contains("Gemm") && !Name.ends_with("MemAdvise") &&
        !(Name.ends_with("MemPrefetchAsync") && Count == 4))
      Ctx.report(Level::Error, Code.range(At),
                 "'" + findName(Name)->Target + "' takes other arguments, " +
                     "and C has no overloads; compile the file as C++, or " +
                     "call it as " + Form->Support + " does");
    return;
  }
  supply(Ctx, At, Form->Support);
  // HIP's own form would take NULL for the count, and the count for flags.
  if (Name.ends_with("UpdateCaptureDependencies") &&
      File[Call->Arguments[2].First].is("NULL"))
    Ctx.change(Code.range(At), "pass no edge data")
        .replace(File.range(Call->Arguments[2].First), "nullptr");
}

static bool startsWithCast(const TokenFile &File, TokenSpan Argument) {
  const Token &First = File[Argument.First];
  if (First.Text.ends_with("_cast"))
    return true;
  return First.is("(") && First.Partner + 1 != Argument.End;
}

/// Whether it is `void *` or `void **`.
static bool isUntyped(const Type &Of) {
  return Of.Kind == TypeKind::Pointer &&
         (Of.Element->Kind == TypeKind::Void ||
          (isUntyped(*Of.Element) && !Of.Element->Element->IsConst));
}

/// CUDA's templates take any pointer where HIP's functions take only \p Type.
static void castArgument(RuleContext &Ctx, StringRef Name, unsigned Position,
                         StringRef Type) {
  const Program &Code = Ctx.Code;
  for (TokenRef At : Code.toolkitUses(Name)) {
    const TokenFile &File = Code.tokens(At.File);
    std::optional<CallTokens> Call = File.callAfter(At.Index, true);
    if (!Call || Call->Arguments.size() <= Position ||
        isInCUnit(Code, At.File) || is_contained(Code.declarationsOf(Name), At))
      continue;
    TokenSpan Argument = Call->Arguments[Position];
    // The cast suits any type, and so also code that was not parsed.
    bool Fits =
        nodesNamedAt(Code, At).empty() ? startsWithCast(File, Argument) : true;
    bool DropsQualifier = false;
    for (const FunctionUse &Use : nodesNamedAt(Code, At))
      for (const Node *Given :
           Use.Site->arguments().drop_front(Position).take_front()) {
        const wavelift::Type *Target =
            Given->Of->Element ? Given->Of->Element->Element : nullptr;
        Fits &= isUntyped(*Given->Of) || Given->IsConstant ||
                Given->Of->Kind == TypeKind::Integer;
        DropsQualifier |= Target && (Target->IsConst || Target->IsVolatile);
      }
    if (Argument.empty() || Fits)
      continue;
    if (File[Argument.First].is("__VA_ARGS__")) {
      Ctx.report(Level::Error, Code.range(At),
                 "'" + findName(Name)->Target + "' takes only a '" + Type +
                     "' here; cast the argument where this macro is used");
      continue;
    }
    Ctx.change(Code.range(At), "cast to " + Type)
        .wrap(File.range(Argument), DropsQualifier
                                        ? "(" + Type + ")"
                                        : "reinterpret_cast<" + Type + ">");
  }
}

/// hipBLASLt refuses the attributes that wavelift/blaslt.h stands in for, and
/// they may reach any call that sets one.
static void filterMatmulAttributes(RuleContext &Ctx) {
  static constexpr StringLiteral Header = "wavelift/blaslt.h";
  auto NeedsFilter = [](StringRef Name) {
    const NameEntry *Entry = findName(Name);
    return Entry && Entry->Support == Header;
  };
  for (StringRef Setter : {"cublasLtMatmulDescSetAttribute",
                           "cublasLtMatmulPreferenceSetAttribute"})
    for (TokenRef At : Ctx.Code.toolkitUses(Setter)) {
      const TokenFile &File = Ctx.Code.tokens(At.File);
      std::optional<CallTokens> Call = plainCall(Ctx.Code, At);
      bool IsNamed = Call && Call->Arguments.size() > 1 &&
                     Call->Arguments[1].size() == 1 &&
                     findName(File[Call->Arguments[1].First].Text);
      if (!IsNamed && any_of(Ctx.Code.identifiers(), NeedsFilter))
        supply(Ctx, At, Header);
    }
}

static void mendCallsFromC(RuleContext &Ctx) {
  const Program &Code = Ctx.Code;
  // Only C++ has a default for the flags of hipHostMalloc.
  for (TokenRef At : Code.toolkitUses("cudaMallocHost"))
    if (isInCUnit(Code, At.File))
      supply(Ctx, At, "wavelift/overloads.h");
}

/// In dual style a macro cannot map Thrust's names: they are qualified, or
/// rocThrust defines them itself.
static void aliasThrust(RuleContext &Ctx) {
  for (const NameUse &Use : Ctx.Code.facts<findToolkitNames>()) {
    const NameEntry &Entry = *Use.Entry;
    if (Entry.Library != "thrust" || Ctx.Code.isHipCode(Use.At))
      continue;
    std::string Name = Entry.Name.str();
    Ctx.change(Use.Where, "map Thrust's back end")
        .Aliases.push_back(
            {Alias::Name, Name, {Name}, "wavelift/thrust_names.h"});
    if (Entry.Kind == NameKind::Macro)
      Ctx.report(Level::Error, Use.Where,
                 "rocThrust's back end is '" + Entry.Target +
                     "', so a test for this one fails on AMD; test for both");
  }
}

void runApiSignature(RuleContext &Ctx) {
  for (StringRef Name : Ctx.Code.identifiers())
    if (ArrayRef<FormEntry> Forms = findForms(Name); !Forms.empty())
      for (TokenRef At : Ctx.Code.toolkitUses(Name))
        supplyForm(Ctx, At, Forms);

  for (StringRef Name : {"cudaFuncSetAttribute", "cudaFuncSetCacheConfig",
                         "cudaFuncSetSharedMemConfig", "cudaLaunchKernel"})
    castArgument(Ctx, Name, 0, "const void *");
  castArgument(Ctx, "cudaFuncGetAttributes", 1, "const void *");
  castArgument(Ctx, "cudaHostGetDevicePointer", 0, "void **");

  filterMatmulAttributes(Ctx);
  if (Ctx.isDual())
    aliasThrust(Ctx);
  mendCallsFromC(Ctx);
  mendHostIncludes(Ctx);
  selectOverloads(Ctx, keepAddressesIntegers(Ctx));
  convertHandles(Ctx);
  dropLackingConsts(Ctx);
  separateOverloads(Ctx);
  separateLabels(Ctx);
  reportLayoutReliance(Ctx);
}

} // namespace wavelift
