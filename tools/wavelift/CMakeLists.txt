file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(wavelift ${sources})
get_property(libraries GLOBAL PROPERTY WAVELIFT_LIBRARIES)
target_link_libraries(wavelift PRIVATE ${libraries})
target_precompile_headers(wavelift REUSE_FROM wavelift-precompiled)
set_source_files_properties(Command.cpp PROPERTIES
  COMPILE_DEFINITIONS WAVELIFT_VERSION="${PROJECT_VERSION}")
set_source_files_properties(Toolchain.cpp PROPERTIES
  COMPILE_DEFINITIONS WAVELIFT_LLVM_BINDIR="${LLVM_BINDIR}")
install(TARGETS wavelift)
