wavelift_library(Driver USES Project Output Sim clang)
set_source_files_properties(Toolchain.cpp PROPERTIES
  COMPILE_DEFINITIONS WAVELIFT_LLVM_BINDIR="${LLVM_BINDIR}")
