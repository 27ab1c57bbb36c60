// Hands kernels the device's address of registered host memory:
//
//   cudaHostRegister(p, n, cudaHostRegisterDefault);  scale<<<g, b>>>(p);
//   hipHostRegister(p, n, hipHostRegisterMapped);
//   scale<<<g, b>>>(wavelift::device_pointer(p));
//
// It also keeps CUDA's answer where a pointer query meets plain host memory.

#include "wavelift/Analysis/HostPointers.h"
#include "wavelift/Rules/RuleContext.h"

using namespace llvm;

namespace wavelift {
namespace {

constexpr StringLiteral PointerHeader = "wavelift/host_pointer.h";

/// Flags that are computed at run time get the mapped flag too; twice is once.
bool hasMappedFlag(const Node &Flags) {
  constexpr int64_t Mapped = 2;
  bool Found = Flags.IsConstant && (Flags.Value & Mapped);
  forEachNode(&Flags, [&](const Node &N) {
    Found |=
        N.Name.ends_with("RegisterMapped") || N.Name.ends_with("DEVICEMAP");
  });
  return Found;
}

void addMappedFlag(RuleContext &Ctx, const Node &Call, Range Use) {
  const Node &Flags = *Call.arguments()[2];
  if (hasMappedFlag(Flags))
    return;
  Finding &Found =
      Ctx.report(Level::Warning, Call.NameRange,
                 "the device uses this memory, which on AMD needs the mapped "
                 "flag when it is registered");
  if (Use)
    Found.note(Use, "it is used here");
  if (!Flags.Spelled)
    return;
  Fix &Remedy = Found.fix("register the memory as mapped");
  std::string Mapped =
      Ctx.spell(Remedy,
                Call.Name.starts_with("cuMem") ? "CU_MEMHOSTREGISTER_DEVICEMAP"
                                               : "cudaHostRegisterMapped",
                Flags.Spelled);
  if (Flags.Name.ends_with("Default") || (Flags.IsConstant && !Flags.Value))
    Remedy.replace(Flags.Spelled, Mapped);
  else if (Flags.Kind == NodeKind::Conditional)
    Remedy.insertBefore(Flags.Spelled, "(")
        .insertAfter(Flags.Spelled, ") | " + Mapped);
  else
    Remedy.insertAfter(Flags.Spelled, " | " + Mapped);
}

void translate(RuleContext &Ctx, const Node &Argument, const Node &Call) {
  Range Text = Argument.Spelled;
  Finding &Found =
      Ctx.report(Level::Warning, Text ? Text : Argument.Site,
                 "a kernel gets the host's address of registered memory, but "
                 "on AMD the device's address may differ")
          .note(Call.NameRange, "the memory is registered here");
  if (Text)
    Found.fix("pass the device pointer")
        .insertBefore(Text, "wavelift::device_pointer(")
        .insertAfter(Text, ")")
        .need(PointerHeader, Text);
}

void mendRegistration(RuleContext &Ctx, const Registration &Memory) {
  for (const Node *Argument : Memory.Arguments)
    if (is_contained(Memory.AlsoStored, Argument))
      Ctx.report(
             Level::Error, Argument->Site,
             "the kernel stores this address of registered memory, and on AMD "
             "the host and the device each "
             "need their own; store offsets, or allocate with hipHostMalloc")
          .note(Memory.Call->NameRange, "the memory is registered here");
    else if (!is_contained(Memory.OnlyStored, Argument))
      translate(Ctx, *Argument, *Memory.Call);
  for (const Note &Escape : Memory.Escapes)
    Ctx.report(Level::Error, Escape.Where,
               "a pointer to registered host memory " + Escape.Message +
                   "; on AMD, device code must get it through "
                   "hipHostGetDevicePointer")
        .note(Memory.Call->NameRange, "the memory is registered here");
  if (Memory.Arguments.size() > Memory.OnlyStored.size())
    addMappedFlag(Ctx, *Memory.Call, Memory.Arguments.front()->Site);
  else if (!Memory.Escapes.empty() || Memory.IsTranslated)
    addMappedFlag(Ctx, *Memory.Call, {});
}

/// Those in a branch that was skipped, or in code that did not parse.
void reportUntraced(RuleContext &Ctx, ArrayRef<Registration> Traced) {
  const Program &Code = Ctx.Code;
  for (StringRef Name : registrationFunctions()) {
    for (TokenRef At : Code.toolkitUses(Name)) {
      const TokenFile &Tokens = Code.tokens(At.File);
      std::optional<CallTokens> Call = Tokens.callAfter(At.Index);
      auto IsTraced = [&](const Registration &Each) {
        return Each.Call->NameRange == Code.range(At);
      };
      if (!Call || any_of(Traced, IsTraced) ||
          is_contained(Code.declarationsOf(Name), At) ||
          Code.text(Tokens.range({Call->Open, Call->Close}))
              .contains("RegisterMapped"))
        continue;
      Ctx.report(Level::Error, Code.range(At),
                 "this registered memory could not be traced; if device code "
                 "uses it, on AMD it needs the mapped flag and "
                 "hipHostGetDevicePointer");
    }
  }
}

void keepQueryAnswers(RuleContext &Ctx) {
  const Program &Code = Ctx.Code;
  StringRef Title = "keep CUDA's answer for unknown pointers";
  auto Wrap = [&](Fix &Remedy, TokenRef At) {
    Remedy.replace(Code.range(At), "waveliftPointerGetAttributes")
        .need(PointerHeader, Code.range(At));
  };
  auto CallsOf = [&](StringRef Name) {
    std::vector<TokenRef> Calls = Code.toolkitUses(Name);
    erase_if(Calls, [&](TokenRef At) {
      return is_contained(Code.declarationsOf(Name), At) ||
             Code.tokens(At.File).isMacroName(At.Index) ||
             Code.branch(At).IsHipOnly;
    });
    return Calls;
  };
  for (TokenRef At : CallsOf("cudaPointerGetAttributes"))
    Wrap(Ctx.change(Code.range(At), Title), At);
  // HIP code expects CUDA's answer only if it tests for it.
  for (TokenRef At : CallsOf("hipPointerGetAttributes"))
    if (any_of(
            Code.occurrences("hipMemoryTypeUnregistered"),
            [&](TokenRef Test) { return Code.shareUnit(At.File, Test.File); }))
      Wrap(Ctx.report(Level::Warning, Code.range(At),
                      "this query may fail on plain host memory, where the "
                      "code expects hipMemoryTypeUnregistered")
               .fix(Title),
           At);
}

} // namespace

void runHostPointer(RuleContext &Ctx) {
  std::vector<Registration> Traced = findRegistrations(Ctx.Code);
  for (const Registration &Memory : Traced)
    mendRegistration(Ctx, Memory);
  reportUntraced(Ctx, Traced);
  keepQueryAnswers(Ctx);
}

} // namespace wavelift
