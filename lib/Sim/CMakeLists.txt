# No fuzzer reaches the simulator, and their counters would slow it down.
if(WAVELIFT_SANITIZE)
  add_compile_options(-fno-sanitize=fuzzer-no-link)
endif()

wavelift_library(Sim EXCEPT Runtime Libraries PRECOMPILE
  <cmath> <map> <mutex> <shared_mutex> <llvm/Analysis/LoopInfo.h> <llvm/IR/Dominators.h>
  <llvm/IR/IntrinsicInst.h> <llvm/IR/IntrinsicsAMDGPU.h> <llvm/IR/Module.h>
  <llvm/Support/FormatVariadic.h>)

# The interpreter is optimised in every build type, since all tests that run a kernel wait for
# it. Each operation must round by itself, as the IR says.
target_compile_options(wavelift-Sim PRIVATE -O2 -ffp-contract=off -fno-math-errno)
if(WAVELIFT_SANITIZE)
  target_compile_options(wavelift-Sim PRIVATE -O0)
endif()
set_target_properties(wavelift-Sim PROPERTIES CXX_VISIBILITY_PRESET hidden)

add_subdirectory(Runtime)
add_subdirectory(Libraries)
