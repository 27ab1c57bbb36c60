// Code that no compiler sees while the program is built: PTX and binaries that
// it loads, and libraries that it opens by name. Most can only be reported.

#include "LibraryBehavior.h"
#include "wavelift/ApiMap/ApiMap.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace wavelift {

static bool shareUnitWithAny(const Program &Code, FileId Id,
                             ArrayRef<TokenRef> Uses) {
  return any_of(Uses, [&](TokenRef At) { return Code.shareUnit(Id, At.File); });
}

/// Calls \p Visit with the text of each run of adjacent string literals.
static void forEachString(const ProgramFile &File,
                          function_ref<void(Range, StringRef)> Visit) {
  const TokenFile &Tokens = File.Tokens;
  for (TokenIndex I = 0; I < Tokens.size(); ++I) {
    TokenIndex First = I;
    std::string Text;
    for (; Tokens[I].Kind == TokenKind::String; ++I)
      Text += Tokens[I].Text.split('"').second.drop_back();
    if (I != First)
      Visit(Tokens.range(First), Text);
  }
}

/// Returns whether the string is NVIDIA's code, or names a file of it.
static bool reportImage(RuleContext &Ctx, Range Where, StringRef Text,
                        bool IsNearLoad) {
  if (Text.contains(".version") && Text.contains(".target sm_")) {
    Ctx.report(Level::Error, Where,
               "AMD GPUs cannot run this PTX; write the kernel as source, and "
               "compile it with the program or with hipRTC");
    return true;
  }
  if (!IsNearLoad || Text.contains(' ') ||
      !(Text.ends_with(".ptx") || Text.ends_with(".cubin") ||
        Text.ends_with(".fatbin")))
    return false;
  Ctx.report(Level::Error, Where,
             "AMD GPUs load only code objects, and no PTX, cubin or fatbin; "
             "build this file from the kernel's source with 'hipcc --genco'");
  return true;
}

/// A code object has no symbol for a static variable, where a cubin has.
static void exportLookedUpVariables(RuleContext &Ctx) {
  const Program &Code = Ctx.Code;
  std::set<TokenRef> Declarations;
  for (TokenRef At : Code.toolkitUses("cuModuleGetGlobal")) {
    const TokenFile &File = Code.tokens(At.File);
    if (std::optional<CallTokens> Call = File.callAfter(At.Index);
        Call && Call->Arguments.size() == 4)
      for (TokenRef Each :
           Code.declarationsOf(File[Call->Arguments[3].First].Text.trim('"')))
        Declarations.insert(Each);
  }
  for (TokenRef At : Declarations) {
    const TokenFile &File = Code.tokens(At.File);
    TokenIndex First = At.Index;
    while (File.before(First).isIdentifier() &&
           File.before(First).InDirective == NoIndex)
      --First;
    ArrayRef<Token> Words = File.tokens({First, At.Index});
    if (File[At.Index].Enclosing != NoIndex ||
        Code.file(At.File).Role == FileRole::Header ||
        none_of(Words, [](const Token &T) {
          return T.isOneOf({"__device__", "__constant__"});
        }))
      continue;
    for (TokenIndex Each = First; Each < At.Index; ++Each)
      if (Range Where = File.range(Each); File[Each].is("static"))
        Ctx.change(Where, "let the host find the variable by its name")
            .replace({Where.File, Where.Begin, File.range(Each + 1).Begin}, "");
  }
}

void reportLoadedCode(RuleContext &Ctx) {
  const Program &Code = Ctx.Code;
  exportLookedUpVariables(Ctx);
  std::vector<TokenRef> Loads = usesOfAny(
      Code, {"cuModuleLoad", "cuModuleLoadData", "cuModuleLoadDataEx",
             "cuModuleLoadFatBinary", "cuLinkAddData", "cuLinkAddFile",
             "cuLibraryLoadData", "cuLibraryLoadFromFile",
             "cudaLibraryLoadData", "cudaLibraryLoadFromFile"});
  if (Loads.empty())
    return;

  std::vector<TokenRef> Explained =
      usesOfAny(Code, {"nvrtcCreateProgram", "nvrtcCompileProgram"});
  for (const ProgramFile &File : Code.files()) {
    bool IsNearLoad = shareUnitWithAny(Code, File.id(), Loads);
    forEachString(File, [&](Range Where, StringRef Text) {
      if (reportImage(Ctx, Where, Text, IsNearLoad))
        Explained.push_back(Code.tokenAt(Where));
    });
  }
  for (TokenRef At : Loads)
    if (!shareUnitWithAny(Code, At.File, Explained))
      Ctx.report(
          Level::Error, Code.range(At),
          "this fails at run time if it is given PTX, a cubin or a "
          "fatbin; give it a code object from 'hipcc --genco' or hipRTC");
  for (TokenRef At : Code.toolkitUses("CU_JIT_INPUT_PTX"))
    Ctx.report(Level::Error, Code.range(At),
               "AMD GPUs cannot link PTX; compile source with hipRTC and "
               "-fgpu-rdc, and link its bitcode with hiprtcLinkCreate");
}

static bool isRenamedFunction(StringRef Name) {
  const NameEntry *Entry = findName(Name);
  return Entry && Entry->Kind == NameKind::Function && Entry->Target != Name;
}

static void reportSymbolLookup(RuleContext &Ctx, TokenRef At) {
  const TokenFile &File = Ctx.Code.tokens(At.File);
  std::optional<CallTokens> Call = File.callAfter(At.Index);
  if (!Call || Call->Arguments.size() < 2)
    return;
  const Token &Name = File[Call->Arguments[1].First];
  if (Name.Kind == TokenKind::String && isRenamedFunction(Name.Text.trim('"')))
    Ctx.report(Level::Error, Ctx.Code.range(At),
               "ROCm's libraries export no " + Name.Text +
                   "; call the function directly, or look up HIP's name");
}

/// A library that stands in front of CUDA's finds the originals with RTLD_NEXT.
static void reportInterception(RuleContext &Ctx) {
  auto IsToolkits = [](const Token &T) { return isRenamedFunction(T.Text); };
  for (TokenRef At : Ctx.Code.toolkitUses("RTLD_NEXT")) {
    const TokenFile &File = Ctx.Code.tokens(At.File);
    if (File.after(At.Index, 2).Kind != TokenKind::String &&
        any_of(File.tokens(), IsToolkits))
      Ctx.report(Level::Error, Ctx.Code.range(At),
                 "this may intercept CUDA's functions, which ROCm exports "
                 "under other names; use ROCprofiler-SDK's callbacks");
  }
}

void reportLookups(RuleContext &Ctx) {
  const Program &Code = Ctx.Code;
  for (TokenRef At : usesOfAny(Code, {"cuGetProcAddress", "cuGetProcAddress_v2",
                                      "cudaGetDriverEntryPoint"}))
    Ctx.report(Level::Error, Code.range(At),
               "HIP finds no function by CUDA's name and version; call the "
               "function directly, or look up HIP's name");
  for (TokenRef At : usesOfAny(Code, {"dlsym", "dlvsym", "GetProcAddress"}))
    reportSymbolLookup(Ctx, At);
  reportInterception(Ctx);

  if (usesOfAny(Code, {"dlopen", "LoadLibrary", "LoadLibraryA", "LoadLibraryW",
                       "LoadLibraryExA", "LoadLibraryExW"})
          .empty())
    return;
  const Regex IsLibrary(
      "(^|/)(lib|nv)?(cuda|cudart|cublas(Lt)?|cusparse|cusolver|curand|cufft|"
      "cudnn|nvrtc|nccl|nvToolsExt|nvidia-ml|nvml)[0-9_]*\\.(so[.0-9]*|dll)$");
  for (const ProgramFile &File : Code.files())
    forEachString(File, [&](Range Where, StringRef Text) {
      if ((Text.contains(".so") || Text.ends_with(".dll")) &&
          IsLibrary.match(Text) && !Code.isHipCode(Code.tokenAt(Where)))
        Ctx.report(Level::Error, Where,
                   "a system with AMD GPUs has no such library; open ROCm's, "
                   "such as libamdhip64.so, and look up its names");
    });
}

} // namespace wavelift
