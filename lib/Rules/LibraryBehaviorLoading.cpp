// Code that no compiler sees while the program is built: PTX and binaries that
// it loads, source that it keeps in strings, and libraries that it opens by
// name. Strings are never edited, so what is wrong in them can only be reported.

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
  Ctx.report(Text.ends_with(".ptx") ? Level::Error : Level::Warning, Where,
             "AMD GPUs load only code objects, and no PTX, cubin or fatbin; "
             "build this file from the kernel's source with 'hipcc --genco'");
  return true;
}

/// The first word in a kernel's source that needs porting, if any.
static StringRef findUnportedWord(StringRef Source) {
  const Regex Word("[A-Za-z_][A-Za-z0-9_]*(\\.h|\\.cuh)?");
  const Regex Hazard("^(__(shfl|ballot|any|all|match_|reduce_|activemask|"
                     "syncwarp).*|asm|__asm__|__CUDA_ARCH__|warpSize)$");
  SmallVector<StringRef, 2> Match;
  for (; Word.match(Source, &Match);
       Source = Source.substr(Match[0].end() - Source.begin())) {
    StringRef Name = Match[0];
    // After an escape such as \n, the letter is no part of the word.
    if (Name.begin() != Source.begin() && Name.begin()[-1] == '\\')
      Name = Name.drop_front();
    const NameEntry *Entry = findName(Name);
    if (Hazard.match(Name) || findHeader(Name) ||
        (Entry && Entry->Kind != NameKind::Namespace &&
         (Entry->Target != Name || !Entry->Support.empty())))
      return Name;
  }
  return {};
}

static void reportSource(RuleContext &Ctx, Range Where, StringRef Text) {
  if (!Text.contains("__global__") && !Text.contains("__device__"))
    return;
  StringRef Word = findUnportedWord(Text);
  if (!Word.empty())
    Ctx.report(Level::Error, Where,
               "this kernel source uses '" + Word +
                   "', but strings are not ported; move it to a file, port "
                   "that, and embed the result");
  else if (Text.contains("__shared__"))
    Ctx.report(Level::Warning, Where,
               "the use of shared memory in this kernel source was not "
               "analysed; move it to a file to have it checked");
}

void reportLoadedCode(RuleContext &Ctx) {
  const Program &Code = Ctx.Code;
  std::vector<TokenRef> Loads = usesOfAny(
      Code, {"cuModuleLoad", "cuModuleLoadData", "cuModuleLoadDataEx",
             "cuModuleLoadFatBinary", "cuLinkAddData", "cuLinkAddFile",
             "cuLibraryLoadData", "cuLibraryLoadFromFile",
             "cudaLibraryLoadData", "cudaLibraryLoadFromFile"});
  std::vector<TokenRef> Compiles = Code.toolkitUses("nvrtcCreateProgram");
  if (Loads.empty() && Compiles.empty())
    return;

  std::vector<TokenRef> Explained = Compiles;
  for (const ProgramFile &File : Code.files()) {
    bool IsNearLoad = shareUnitWithAny(Code, File.id(), Loads);
    forEachString(File, [&](Range Where, StringRef Text) {
      if (reportImage(Ctx, Where, Text, IsNearLoad))
        Explained.push_back(Code.tokenAt(Where));
      else if (!Compiles.empty())
        reportSource(Ctx, Where, Text);
    });
  }
  for (TokenRef At : Loads)
    if (!shareUnitWithAny(Code, At.File, Explained))
      Ctx.report(Level::Warning, Code.range(At),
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

/// A look-up whose name is a string, or which stands in front of the library.
static void reportSymbolLookup(RuleContext &Ctx, TokenRef At) {
  const TokenFile &File = Ctx.Code.tokens(At.File);
  std::optional<CallTokens> Call = File.callAfter(At.Index);
  if (!Call || Call->Arguments.size() < 2)
    return;
  const Token &Name = File[Call->Arguments[1].First];
  auto IsToolkits = [](const Token &T) { return isRenamedFunction(T.Text); };
  if (Name.Kind == TokenKind::String && isRenamedFunction(Name.Text.trim('"')))
    Ctx.report(Level::Error, Ctx.Code.range(At),
               "ROCm's libraries export no " + Name.Text +
                   "; call the function directly, or look up HIP's name");
  else if (Name.Kind != TokenKind::String &&
           File[Call->Arguments[0].First].is("RTLD_NEXT") &&
           any_of(File.tokens(), IsToolkits))
    Ctx.report(Level::Error, Ctx.Code.range(At),
               "this may intercept CUDA's functions, which ROCm exports under "
               "other names; use ROCprofiler-SDK's callbacks");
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

  if (usesOfAny(Code, {"dlopen", "LoadLibrary", "LoadLibraryA", "LoadLibraryW",
                       "LoadLibraryExA", "LoadLibraryExW"})
          .empty())
    return;
  const Regex IsLibrary(
      "(^|/)(lib|nv)?(cuda|cudart|cublas(Lt)?|cusparse|cusolver|curand|cufft|"
      "cudnn|nvrtc|nccl|nvToolsExt|nvidia-ml|nvml)[0-9_]*\\.(so[.0-9]*|dll)$");
  for (const ProgramFile &File : Code.files())
    forEachString(File, [&](Range Where, StringRef Text) {
      if (IsLibrary.match(Text) && !Code.isHipCode(Code.tokenAt(Where)))
        Ctx.report(Level::Error, Where,
                   "a system with AMD GPUs has no such library; open ROCm's, "
                   "such as libamdhip64.so, and look up its names");
    });
}

} // namespace wavelift
