// hipRTC, through Clang, for the processor that is being simulated.

#include "../../Lower/Bundle.h"
#include "wavelift/Driver/Toolchain.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include <hip/hip_runtime_api.h>
#include <hip/hiprtc.h>
#include <map>

using namespace llvm;
using namespace wavelift;

struct _hiprtcProgram {
  std::string Name, Source, Log, Code;
  std::map<std::string, std::string> Headers;
  /// From each expression to its symbol's name, once that is known.
  std::map<std::string, std::string> Names;
};

/// What the real one has built in: its macros, and a choice of ROCm's headers.
static std::string builtInHeader(StringRef Rocm) {
  auto Include = [&](StringRef Names) {
    std::string Lines;
    for (StringRef Name : split(Names, ' '))
      Lines += ("#include \"" + Rocm + "/include/hip/" + Name + ".h\"\n").str();
    return Lines;
  };
  return R"(#pragma clang system_header
#define CHAR_BIT __CHAR_BIT__
#define INT_MAX __INT_MAX__
)" + Include("hip_runtime hip_bfloat16") +
         R"(#undef CHAR_BIT
#undef INT_MAX
#define __align__(x) __attribute__((aligned(x)))
#define __forceinline__ inline __attribute__((always_inline))
#define __hip_img_chk__
#define __launch_bounds__(most, ...) __attribute__((amdgpu_flat_work_group_size(1, most)))
typedef __PTRDIFF_TYPE__ ptrdiff_t;
typedef long clock_t;
namespace std { using ::ptrdiff_t; using ::clock_t; }
)" +
         Include(
             "hip_common amd_detail/device_library_decls amd_detail/hip_assert "
             "library_types driver_types surface_types "
             "amd_detail/amd_channel_descriptor texture_types "
             "amd_detail/ockl_image amd_detail/texture_fetch_functions "
             "amd_detail/texture_indirect_functions "
             "amd_detail/amd_surface_functions amd_detail/amd_hip_complex "
             "amd_detail/amd_hip_math_constants amd_detail/math_fwd "
             "amd_detail/amd_warp_functions amd_detail/amd_device_functions "
             "amd_detail/amd_warp_sync_functions "
             "amd_detail/hip_cooperative_groups_helper "
             "amd_detail/amd_hip_cooperative_groups "
             "amd_detail/amd_hip_unsafe_atomics amd_detail/amd_hip_atomic "
             "amd_detail/amd_hip_fp16 amd_detail/amd_math_functions");
}

static constexpr StringLiteral NamePrefix = "__wavelift_name";

/// Each expression is the value of a variable in the embedded bitcode.
static Error findNames(_hiprtcProgram &Program) {
  Expected<StringRef> Bitcode = sim::findBitcode(Program.Code);
  LLVMContext Context;
  Expected<std::unique_ptr<Module>> Code =
      Bitcode ? parseBitcodeFile({*Bitcode, ""}, Context) : Bitcode.takeError();
  if (!Code)
    return Code.takeError();
  for (auto [Index, Entry] : enumerate(Program.Names))
    if (GlobalVariable *Holder =
            (*Code)->getNamedGlobal((NamePrefix + Twine(Index)).str()))
      Entry.second = Holder->getInitializer()->stripPointerCasts()->getName();
  return Error::success();
}

static Error compile(_hiprtcProgram &Program, ArrayRef<const char *> Options) {
  std::string Clang, Rocm, Folder;
  if (Error Problem = findClang().moveInto(Clang))
    return Problem;
  if (Error Problem = findRocm("").moveInto(Rocm))
    return Problem;
  if (Error Problem = makeTemporaryFolder("wavelift-rtc").moveInto(Folder))
    return Problem;
  scope_exit Tidy([&] { removeFolder(Folder); });

  std::map<std::string, std::string> Files;
  for (const auto &[Name, Text] : Program.Headers)
    Files["include/" + Name] = Text;
  Files["built-in.h"] = builtInHeader(Rocm);
  std::string &Main = Files["main"] = "#line 1 \"" +
                                      sys::path::filename(Program.Name).str() +
                                      "\"\n" + Program.Source;
  for (auto [Index, Entry] : enumerate(Program.Names))
    Main += formatv("\nextern \"C\" {{ __attribute__((device, used)) const "
                    "void *{0}{1} = (const void *)({2}); }",
                    NamePrefix, Index, Entry.first);
  for (const auto &[Name, Text] : Files)
    if (Error Problem =
            is_contained(split(Name, '/'), "..")
                ? createStringError("the name '" + Name +
                                    "' leads out of the headers' folder")
                : writeFile(Folder + "/" + Name, Text))
      return Problem;

  hipDeviceProp_t Device;
  std::ignore = hipGetDeviceProperties(&Device, 0);
  Arguments Line{Clang,
                 "-xhip",
                 "--cuda-device-only",
                 "--no-gpu-bundle-output",
                 "--rocm-path=" + Rocm,
                 "--offload-arch=" +
                     StringRef(Device.gcnArchName).split(':').first.str(),
                 "-O3",
                 "-std=c++17",
                 "-D__HIPCC_RTC__",
                 "-I" + Folder + "/include",
                 "--include=" + Folder + "/built-in.h",
                 "-c",
                 Folder + "/main",
                 "-o",
                 Folder + "/code"};
  append_range(Line, simulatorCompileFlags(/*Relocatable=*/false));
  // It compiles for the simulated processor, whichever is asked for.
  copy_if(Options, std::back_inserter(Line),
          [](StringRef Each) { return !Each.contains("=gfx"); });
  Expected<int> Status = execute(Line, {Folder + "/log", Folder});
  if (!Status)
    return Status.takeError();
  Program.Log = readIfPresent(Folder + "/log").value_or("");
  Program.Code = readIfPresent(Folder + "/code").value_or("");
  return *Status != 0            ? createStringError("")
         : Program.Names.empty() ? Error::success()
                                 : findNames(Program);
}

hiprtcResult hiprtcCreateProgram(hiprtcProgram *Into, const char *Source,
                                 const char *Name, int Count,
                                 const char *const *Headers,
                                 const char *const *Names) {
  if (!Into)
    return HIPRTC_ERROR_INVALID_PROGRAM;
  if (!Source || Count < 0 || (Count && (!Headers || !Names)))
    return HIPRTC_ERROR_INVALID_INPUT;
  *Into = new _hiprtcProgram{Name ? Name : "CompileSource", Source};
  for (int Each = 0; Each < Count; ++Each)
    (*Into)->Headers[Names[Each]] = Headers[Each];
  return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcDestroyProgram(hiprtcProgram *Gone) {
  if (!Gone)
    return HIPRTC_ERROR_INVALID_INPUT;
  delete *Gone;
  return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcCompileProgram(hiprtcProgram Program, int Count,
                                  const char *const *Options) {
  if (!Program)
    return HIPRTC_ERROR_INVALID_PROGRAM;
  Error Problem = compile(*Program, {Options, size_t(Count)});
  if (!Problem)
    return HIPRTC_SUCCESS;
  Program->Log += toString(std::move(Problem));
  return HIPRTC_ERROR_COMPILATION;
}

hiprtcResult hiprtcAddNameExpression(hiprtcProgram Program,
                                     const char *Expression) {
  if (!Program || !Expression)
    return HIPRTC_ERROR_INVALID_INPUT;
  Program->Names[Expression];
  return Program->Code.empty()
             ? HIPRTC_SUCCESS
             : HIPRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION;
}

hiprtcResult hiprtcGetLoweredName(hiprtcProgram Program, const char *Expression,
                                  const char **Name) {
  if (!Program || !Expression || !Name)
    return HIPRTC_ERROR_INVALID_INPUT;
  auto Found = Program->Names.find(Expression);
  if (Found == Program->Names.end() || Found->second.empty())
    return HIPRTC_ERROR_NAME_EXPRESSION_NOT_VALID;
  *Name = Found->second.c_str();
  return HIPRTC_SUCCESS;
}

// Unlike NVRTC's, the log has no zero at its end.
#define DEFINE_GETTERS(Name, Field)                                            \
  hiprtcResult hiprtcGet##Name##Size(hiprtcProgram Program, size_t *Bytes) {   \
    if (Program && Bytes)                                                      \
      *Bytes = Program->Field.size();                                          \
    return Program && Bytes ? HIPRTC_SUCCESS : HIPRTC_ERROR_INVALID_INPUT;     \
  }                                                                            \
  hiprtcResult hiprtcGet##Name(hiprtcProgram Program, char *Into) {            \
    if (Program && Into)                                                       \
      copy(Program->Field, Into);                                              \
    return Program && Into ? HIPRTC_SUCCESS : HIPRTC_ERROR_INVALID_INPUT;      \
  }
DEFINE_GETTERS(ProgramLog, Log)
DEFINE_GETTERS(Code, Code)

hiprtcResult hiprtcVersion(int *Major, int *Minor) {
  if (!Major || !Minor)
    return HIPRTC_ERROR_INVALID_INPUT;
  *Major = 9;
  *Minor = 0;
  return HIPRTC_SUCCESS;
}

const char *hiprtcGetErrorString(hiprtcResult Result) {
#define NAME(Error)                                                            \
  if (Result == HIPRTC_##Error)                                                \
  return "HIPRTC_" #Error
  NAME(SUCCESS);
  NAME(ERROR_INVALID_INPUT);
  NAME(ERROR_INVALID_PROGRAM);
  NAME(ERROR_COMPILATION);
  NAME(ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION);
  NAME(ERROR_NAME_EXPRESSION_NOT_VALID);
  return "HIPRTC_ERROR_INTERNAL_ERROR";
}
