// Includes the support headers that give a call CUDA's behaviour where ROCm's
// runtime would refuse it or go wrong. The call keeps its text:
//
//                                          #include "wavelift/copies.h"
//   cudaMemcpyToSymbol(s, p, n, 0, any);   hipMemcpyToSymbol(s, p, n, 0, any);
//
// A common function is wrapped only in a program that has the cause.

#include "LibraryBehavior.h"
#include "wavelift/Analysis/HostPointers.h"
#include "wavelift/Analysis/Linkage.h"
#include "wavelift/ApiMap/ApiMap.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace wavelift {

std::vector<FileId> filesWith(const Program &Code, ArrayRef<StringRef> Names) {
  std::set<FileId> Files;
  for (StringRef Name : Names)
    for (TokenRef At : Code.occurrences(Name))
      if (Code.branch(At).Compiled >= BranchUse::Maybe && !Code.isHipCode(At) &&
          !Code.tokens(At.File).before(At.Index).is("case"))
        Files.insert(At.File);
  return {Files.begin(), Files.end()};
}

void wrapCall(RuleContext &Ctx, TokenRef At, StringRef Header) {
  const Program &Code = Ctx.Code;
  StringRef Name = Code.token(At).Text;
  if (Code.isHipCode(At) || Code.tokens(At.File).isMacroName(At.Index) ||
      is_contained(Code.declarationsOf(Name), At))
    return;
  Fix &Remedy =
      Ctx.change(Code.range(At), "keep CUDA's behaviour of '" + Name + "'");
  Remedy.need(Header, Code.range(At));
}

bool hasCause(const Program &Code, FileId Id, ArrayRef<FileId> Causes) {
  return any_of(Causes,
                [&](FileId Cause) { return mayShareProgram(Code, Id, Cause); });
}

void wrapCalls(RuleContext &Ctx, ArrayRef<StringRef> Calls,
               ArrayRef<FileId> Causes, StringRef Header) {
  if (Causes.empty())
    return;
  // One include serves a file, unless it lies in a conditional.
  std::set<std::pair<FileId, uint32_t>> Seen;
  for (TokenRef At : usesOfAny(Ctx.Code, Calls))
    if (!is_contained(Ctx.Code.declarationsOf(Ctx.Code.token(At).Text), At) &&
        Seen.emplace(At.File, Ctx.Code.token(At).InBranch).second &&
        hasCause(Ctx.Code, At.File, Causes))
      wrapCall(Ctx, At, Header);
}

/// Whether a call leaves an argument out, or gives one of the names for it.
static bool passesOneOf(const Program &Code, TokenRef At, size_t Position,
                        ArrayRef<StringRef> Names) {
  const TokenFile &File = Code.tokens(At.File);
  std::optional<CallTokens> Call = File.callAfter(At.Index, true);
  return Call &&
         (Call->Arguments.size() <= Position
              ? !File.directiveOf(At.Index)
              : is_contained(Names,
                             File[Call->Arguments[Position].First].Text) &&
                    Call->Arguments[Position].size() == 1);
}

static void wrapCopies(RuleContext &Ctx) {
  constexpr StringLiteral Header = "wavelift/copies.h";
  const Program &Code = Ctx.Code;
  const StringRef Symbols[] = {"cudaMemcpyToSymbol", "cudaMemcpyToSymbolAsync",
                               "cudaMemcpyFromSymbol",
                               "cudaMemcpyFromSymbolAsync"};
  const StringRef Copies[] = {
      "cudaMemcpy",   "cudaMemcpyAsync",   "cudaMemcpy2D", "cudaMemcpy2DAsync",
      "cudaMemcpy3D", "cudaMemcpy3DAsync", "cudaMemset",   "cudaMemsetAsync",
      "cudaMemset2D", "cudaMemset2DAsync"};
  const StringRef OnDevice[] = {"cudaMemcpyDeviceToDevice",
                                "cudaMemcpyDeviceToHost"};
  for (TokenRef At : usesOfAny(Code, Symbols))
    if (!passesOneOf(Code, At, 4, OnDevice) &&
        !passesOneOf(Code, At, 4, {"cudaMemcpyHostToDevice"}))
      wrapCall(Ctx, At, Header);
  for (auto [Name, Kind] : {std::pair("cudaMemcpy2DAsync", 6),
                            {"cudaMemcpy2DToArrayAsync", 7},
                            {"cudaMemcpy3DAsync", 0}})
    for (TokenRef At : Code.toolkitUses(Name))
      if (!passesOneOf(Code, At, Kind, OnDevice))
        wrapCall(Ctx, At, Header);
  std::vector<FileId> Causes = filesWith(Code, {"__managed__"});
  wrapCalls(Ctx,
            {"cudaGetSymbolAddress", "cudaGetSymbolSize",
             "cudaMemPrefetchAsync", "cudaMemAdvise"},
            Causes, Header);
  append_range(Causes, filesWith(Code, {"cudaStreamBeginCapture",
                                        "cudaStreamBeginCaptureToGraph",
                                        "cuStreamBeginCapture"}));
  wrapCalls(Ctx, Symbols, Causes, Header);
  wrapCalls(Ctx, Copies, Causes, Header);
}

static void wrapQueries(RuleContext &Ctx) {
  constexpr StringLiteral Header = "wavelift/device_limits.h";
  const Program &Code = Ctx.Code;
  wrapCalls(
      Ctx,
      {"cudaDeviceSetLimit", "cudaDeviceGetLimit", "cudaThreadSetLimit",
       "cudaThreadGetLimit", "cuCtxSetLimit", "cuCtxGetLimit"},
      filesWith(Code, {"cudaLimitPrintfFifoSize", "CU_LIMIT_PRINTF_FIFO_SIZE"}),
      Header);
  std::vector<StringRef> Refused;
  for (StringRef Name : Code.identifiers())
    if (const NameEntry *Entry = findName(Name))
      if (StringRef Target = Entry->Target;
          Target.consume_front("hipDeviceAttribute") &&
          (Target.starts_with("MaxSurface") ||
           Target.starts_with("MaxTexture") ||
           Target.starts_with("SingleToDouble") || Target == "TccDriver"))
        Refused.push_back(Name);
  wrapCalls(Ctx, {"cudaDeviceGetAttribute", "cuDeviceGetAttribute"},
            filesWith(Code, Refused), Header);
}

static void wrapPitches(RuleContext &Ctx) {
  for (TokenRef At : usesOfAny(Ctx.Code, {"cudaMallocPitch", "cudaMalloc3D"}))
    wrapCall(Ctx, At, "wavelift/pitches.h");
}

static void wrapStreams(RuleContext &Ctx) {
  const Program &Code = Ctx.Code;
  for (TokenRef At :
       usesOfAny(Code, {"cudaStreamGetFlags", "cuStreamGetFlags"}))
    wrapCall(Ctx, At, "wavelift/streams.h");
  wrapCalls(Ctx,
            {"cudaEventRecord", "cudaEventRecordWithFlags", "cuEventRecord",
             "cuEventRecordWithFlags", "cudaStreamGetPriority",
             "cuStreamGetPriority", "cudaStreamGetDevice"},
            filesWith(Code, {"cudaStreamLegacy", "CU_STREAM_LEGACY"}),
            "wavelift/streams.h");
  for (TokenRef At :
       usesOfAny(Code, {"cudaLaunchKernelEx", "cudaLaunchKernelExC",
                        "cuLaunchKernelEx", "cudaStreamSetAttribute",
                        "cuStreamSetAttribute", "cudaProfilerStart",
                        "cudaProfilerStop", "cuProfilerStart", "cuProfilerStop",
                        "cudaGraphInstantiateFlagUseNodePriority",
                        "CUDA_GRAPH_INSTANTIATE_FLAG_USE_NODE_PRIORITY"}))
    wrapCall(Ctx, At, "wavelift/hints.h");
}

/// HIP has a macro of its own, which a Makefile's host compiler must be given.
static void keepPerThreadStreams(RuleContext &Ctx) {
  const Program &Code = Ctx.Code;
  const std::string Cuda = "CUDA_API_PER_THREAD_DEFAULT_STREAM",
                    Hip = "HIP_API_PER_THREAD_DEFAULT_STREAM";
  constexpr StringLiteral Title = "give each thread its own default stream";
  for (const ProgramFile &File : Code.files())
    if (size_t At = File.Role == FileRole::BuildFile
                        ? File.Source->text().find(Cuda)
                        : StringRef::npos;
        At != StringRef::npos)
      Ctx.change({File.id(), uint32_t(At), uint32_t(At + Cuda.size())}, Title)
          .Files.push_back({"wavelift/per_thread.h",
                            "// What hip.mk has the host's compiler read "
                            "first. Generated by wavelift.\n"
                            "#if defined(" +
                                Cuda + ") && !defined(" + Hip + ")\n#define " +
                                Hip + " 1\n#endif\n"});
  for (TokenRef At : Code.occurrences(Cuda)) {
    if (Code.isHipCode(At))
      continue;
    if (!Ctx.isDual())
      Ctx.change(Code.range(At), Title).replace(Code.range(At), Hip);
    // nvcc has read its headers by then, as dual style has.
    else if (Code.tokens(At.File).isMacroName(At.Index) &&
             Code.file(At.File).InHostUnit)
      Ctx.report(Level::Error, Code.range(At),
                 "in dual style HIP's headers are read before this line; "
                 "define the macro in the build's flags");
  }
}

static void wrapAtomics(RuleContext &Ctx) {
  constexpr StringLiteral Header = "wavelift/host_atomics.h";
  const Program &Code = Ctx.Code;
  std::vector<TokenRef> Uses;
  for (StringRef Name : {"Min", "Max", "And", "Or", "Xor", "Inc", "Dec"})
    for (StringRef Scope : {"", "_system"})
      append_range(Uses, Code.toolkitUses(("atomic" + Name + Scope).str()));
  const Regex IsAtomic("(^|[^[:alnum:]_.])(atom|red)\\.");
  forEachCudaNode(Code, [&](const Node &N, const Function *) {
    if (N.Kind == NodeKind::Asm && N.Site && IsAtomic.match(N.Name))
      Uses.push_back(Code.tokenAt(N.Site));
  });
  if (Uses.empty())
    return;
  std::vector<FileId> Causes =
      filesWith(Code, {"cudaMallocManaged", "cuMemAllocManaged", "__managed__",
                       "cudaHostGetDevicePointer", "cuMemHostGetDevicePointer",
                       "universal_vector"});
  append_range(Causes, filesThatShareHostMemory(Code));
  auto IsOnShared = [](const FunctionUse &Use) {
    const Node *Place =
        Use.Site->arguments().empty() ? nullptr : Use.Site->arguments()[0];
    while (Place &&
           (Place->Kind == NodeKind::Cast || Place->Op == Operator::AddressOf ||
            (Place->Kind == NodeKind::Index &&
             (*Place)[0]->Of->Kind == TypeKind::Array)))
      Place = (*Place)[0];
    return Place && Place->Var && Place->Var->Class >= Storage::Shared;
  };
  for (TokenRef At : Uses)
    if (ArrayRef<FunctionUse> Calls = nodesNamedAt(Code, At);
        (Calls.empty() || !all_of(Calls, IsOnShared)) &&
        hasCause(Code, At.File, Causes))
      wrapCall(Ctx, At, Header);
}

/// For the files that a host compiler reads.
static void keepLayouts(RuleContext &Ctx) {
  const Program &Code = Ctx.Code;
  std::set<std::pair<FileId, uint32_t>> Seen;
  auto Keep = [&](const std::string &Name, bool OnlyInC) {
    for (TokenRef At : Code.toolkitUses(Name))
      if (any_of(Code.file(At.File).Units,
                 [&](uint32_t Index) {
                   const Unit &Each = Code.units()[Index];
                   return !Each.HasDeviceCode && !Each.Libraries.empty() &&
                          Code.file(Each.Main).Role == FileRole::HostSource &&
                          (!OnlyInC ||
                           Code.file(Each.Main).Source->path().ends_with(".c"));
                 }) &&
          Seen.emplace(At.File, Code.token(At).InBranch).second)
        wrapCall(Ctx, At, "wavelift/layout.h");
  };
  Keep("__align__", /*OnlyInC=*/false);
  for (std::string Element :
       {"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong",
        "longlong", "ulonglong", "float", "double"})
    for (const char *Count : {"2", "4"})
      Keep(Element + Count, /*OnlyInC=*/true);
}

void wrapRuntime(RuleContext &Ctx) {
  keepLayouts(Ctx);
  wrapCopies(Ctx);
  wrapQueries(Ctx);
  wrapPitches(Ctx);
  wrapStreams(Ctx);
  keepPerThreadStreams(Ctx);
  wrapAtomics(Ctx);
  wrapCalls(Ctx, {"cudaCreateTextureObject"},
            filesWith(Ctx.Code, {"maxAnisotropy", "sizeInBytes"}),
            "wavelift/textures.h");
}

} // namespace wavelift
