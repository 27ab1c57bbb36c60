# Finds LLVM and Clang 22 and defines the targets that link to them.
#
# llvm-config is asked instead of LLVM's CMake package, which refuses to load
# unless every tool and library of the distribution is installed.
find_program(WAVELIFT_LLVM_CONFIG NAMES llvm-config-22 llvm-config REQUIRED)
foreach(query version includedir libdir bindir)
  string(TOUPPER ${query} name)
  execute_process(COMMAND "${WAVELIFT_LLVM_CONFIG}" --${query}
                  OUTPUT_VARIABLE LLVM_${name} OUTPUT_STRIP_TRAILING_WHITESPACE
                  COMMAND_ERROR_IS_FATAL ANY)
endforeach()
if(NOT LLVM_VERSION MATCHES "^22\\.")
  message(FATAL_ERROR "wavelift needs LLVM 22, but ${WAVELIFT_LLVM_CONFIG} is ${LLVM_VERSION}. "
                      "Run tools/dev/setup, or set WAVELIFT_LLVM_CONFIG.")
endif()
find_library(WAVELIFT_LLVM_LIBRARY NAMES LLVM-22 LLVM PATHS "${LLVM_LIBDIR}" NO_DEFAULT_PATH REQUIRED)
find_library(WAVELIFT_CLANG_LIBRARY NAMES clang-cpp PATHS "${LLVM_LIBDIR}" NO_DEFAULT_PATH REQUIRED)
find_package(Threads REQUIRED)

add_library(wavelift-llvm INTERFACE)
target_include_directories(wavelift-llvm SYSTEM INTERFACE "${LLVM_INCLUDEDIR}")
target_link_libraries(wavelift-llvm INTERFACE "${WAVELIFT_LLVM_LIBRARY}" Threads::Threads)

add_library(wavelift-clang INTERFACE)
target_link_libraries(wavelift-clang INTERFACE "${WAVELIFT_CLANG_LIBRARY}" wavelift-llvm)
