#include "wavelift/Driver/SimulatedRocm.h"
#include "CachedFolder.h"
#include "wavelift/BuildFiles/NvccCommand.h"
#include "wavelift/Driver/Toolchain.h"
#include "wavelift/System/Paths.h"

using namespace llvm;

namespace wavelift {

/// Unlike Clang, hipcc takes a .cu file for HIP, and optimises unless told not
/// to.
static constexpr StringLiteral HipccScript = R"(#!/usr/bin/env bash
[[ $1 != --version ]] || exec echo "HIP version: 7.2.0-0"
words=(-O3)
for word; do
  case $word in
  --offload-arch=native) words+=(--offload-arch=gfx90a --offload-arch=gfx1100) ;;
  [!-]*.cu) words+=(-x hip "$word" -x none) ;;
  *) words+=("$word") ;;
  esac
done
exec "${0%/*}/../llvm/bin/clang++" "${words[@]}"
)";

static std::string compilerScript(const std::string &Clang) {
  Arguments Relocatable = simulatorCompileFlags(/*Relocatable=*/true);
  append_range(Relocatable, simulatorDeviceLinkFlags());
  return formatv(R"(#!/usr/bin/env bash
flags=({1}) output='' previous=''
for word; do
  [[ $word != -fgpu-rdc ]] || flags=({2})
  [[ $previous != -o ]] || output=$word
  previous=$word
done
${{{3}:+"${3}"} {0} "--rocm-path=${{0%/*}/../.." --start-no-unused-arguments "${{flags[@]}" --end-no-unused-arguments \
  "$@" || exit
[[ " $* " != *" -c "* || " $* " == *-device-only\ * || ! -f $output ]] || {4} "$output" 2>/dev/null || true
)",
                 joinCommandLine({Clang}),
                 joinCommandLine(simulatorCompileFlags(/*Relocatable=*/false)),
                 joinCommandLine(Relocatable), LauncherVariable,
                 joinCommandLine(hostBitcodeRemover(Clang)));
}

Expected<std::string> simulatedRocm(StringRef Given) {
  std::string Clang, Rocm, Runtime;
  if (Error Problem = findClang().moveInto(Clang))
    return Problem;
  if (Error Problem = findRocm(Given).moveInto(Rocm))
    return Problem;
  if (Error Problem = findSimulatorLibrary().moveInto(Runtime))
    return Problem;
  FolderContents Wanted{
      {{SimulatedCompiler.str(), compilerScript(Clang)},
       {"bin/hipcc", HipccScript.str()},
       {"llvm/bin/amdgpu-arch", "#!/bin/sh\necho gfx90a\necho gfx1100\n"}}};
  Wanted.linkEntries(Rocm + "/include", "include");
  Wanted.linkEntries(sys::path::parent_path(Runtime), "lib");
  for (StringRef Name : {"amdgcn", "share"})
    if (sys::fs::exists(joinPath(Rocm, Name)))
      Wanted.Links.emplace(Name, realPath(joinPath(Rocm, Name)));
  return cachedFolder("simulators", Wanted);
}

} // namespace wavelift
