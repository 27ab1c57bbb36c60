#include "wavelift/Driver/Toolchain.h"
#include "wavelift/Core/Cache.h"
#include "wavelift/System/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include <cstdlib>

using namespace llvm;

namespace wavelift {

Expected<std::string> findClang() {
  if (StringRef Chosen = std::getenv("WAVELIFT_CLANG"); !Chosen.empty()) {
    if (ErrorOr<std::string> Found = sys::findProgramByName(Chosen);
        Found && sys::fs::can_execute(*Found))
      return *Found;
    return createStringError("WAVELIFT_CLANG: cannot run '" + Chosen + "'");
  }
  if (std::string Own = WAVELIFT_LLVM_BINDIR "/clang++";
      sys::fs::can_execute(Own))
    return Own;
  if (ErrorOr<std::string> Found = sys::findProgramByName("clang++-22"))
    return *Found;
  return createStringError(
      "cannot find Clang 22; install it, or name it in WAVELIFT_CLANG");
}

static bool isRocm(const Twine &Folder) {
  return sys::fs::exists(Folder + "/include/hip/hip_runtime.h");
}

Expected<std::string> findRocm(StringRef Given) {
  std::string Advice = "; install ROCm 7.2 or later, and name it with "
                       "--rocm-path or ROCM_PATH; on Debian, `" +
                       toolPrefix() +
                       "/share/wavelift/rocm-prefix DIR` fetches enough of it";
  StringRef Source = Given.empty() ? "ROCM_PATH" : "--rocm-path";
  if (StringRef Named = Given.empty() ? std::getenv("ROCM_PATH") : Given;
      !Named.empty()) {
    if (isRocm(Named))
      return Named.str();
    return createStringError(Source + ": '" + Named +
                             "' has no include/hip/hip_runtime.h" + Advice);
  }

  // The newest of several installed releases comes first.
  std::vector<std::string> Releases;
  std::error_code Problem;
  for (sys::fs::directory_iterator Entry("/opt", Problem), End;
       !Problem && Entry != End; Entry.increment(Problem))
    if (sys::path::filename(Entry->path()).starts_with("rocm"))
      Releases.push_back(Entry->path());
  sort(Releases,
       [](StringRef A, StringRef B) { return A.compare_numeric(B) > 0; });

  std::vector<std::string> Places{"/opt/rocm", toolPrefix() + "/rocm"};
  append_range(Places, Releases);
  append_values(Places, "/usr/local", "/usr");
  if (auto Found = find_if(Places, isRocm); Found != Places.end())
    return *Found;
  return createStringError("cannot find ROCm's headers" + Advice);
}

Expected<std::string> findSimulatorLibrary() {
  std::string Library = toolPrefix() + "/lib/wavelift/libamdhip64.so";
  if (!sys::fs::exists(Library))
    return createStringError("the simulator's library is missing: " + Library);
  return Library;
}

Arguments simulatorCompileFlags(bool Relocatable) {
  // Relocatable device code is optimised, and so embedded, when it is linked.
  return {"-gline-tables-only",
          Relocatable ? "-fgpu-rdc" : "-fembed-bitcode=all"};
}

Arguments simulatorDeviceLinkFlags() {
  return {"-flto-partitions=1", "-Xoffload-linker",
          "-plugin-opt=-lto-embed-bitcode=optimized"};
}

Arguments simulatorLinkFlags(StringRef Library, StringRef Clang,
                             bool Relocatable) {
  std::string Folder = sys::path::parent_path(Library).str();
  Arguments Flags{Library.str(), "-L" + Folder, "-Xlinker", "-rpath=" + Folder};
  if (std::string Builtins = findBuiltins(Clang); !Builtins.empty())
    Flags.push_back(Builtins);
#ifdef WAVELIFT_SANITIZE
  append_values(Flags, "-fsanitize=" WAVELIFT_SANITIZE, "-fno-gpu-sanitize");
#endif
  if (Relocatable) {
    append_values(Flags, "-no-hip-rt", "-fgpu-rdc", "--hip-link");
    append_range(Flags, simulatorDeviceLinkFlags());
  }
  return Flags;
}

std::string findBuiltins(StringRef Clang) {
  std::optional<ProgramOutput> Run = expectedToOptional(
      ask({Clang.str(), "--rtlib=compiler-rt", "-print-libgcc-file-name"}));
  StringRef Path = Run ? StringRef(Run->Output).trim() : "";
  return sys::fs::exists(Path) ? Path.str() : "";
}

Arguments hostBitcodeRemover(StringRef Clang) {
  return {joinPath(sys::path::parent_path(realPath(Clang)), "llvm-objcopy"),
          "--remove-section=.llvmbc"};
}

} // namespace wavelift
