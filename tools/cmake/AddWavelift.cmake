# The functions that declare wavelift's own targets.

# -fPIC, also for executables, lets all targets share precompiled headers.
add_compile_options(-fPIC -Wall -Wextra -Wno-missing-field-initializers -fno-exceptions
                    -fvisibility-inlines-hidden $<$<BOOL:${WAVELIFT_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  # Without the time stamp, ccache can reuse precompiled headers.
  add_compile_options("SHELL:-Xclang -fno-pch-timestamp")
  # The stable sort of libstdc++ 12 calls a function that it has itself deprecated.
  add_compile_options(-Wno-deprecated-declarations)
endif()
if(WAVELIFT_SANITIZE)
  add_compile_options(-fsanitize=${WAVELIFT_SANITIZE} -fno-sanitize=vptr -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${WAVELIFT_SANITIZE})
  add_compile_definitions(WAVELIFT_SANITIZE="${WAVELIFT_SANITIZE}")
endif()
include_directories("${PROJECT_SOURCE_DIR}/include")

# The standard and LLVM headers that nearly every file includes are compiled once.
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/Precompiled.cpp" CONTENT "")
add_library(wavelift-precompiled OBJECT "${PROJECT_BINARY_DIR}/Precompiled.cpp")
target_link_libraries(wavelift-precompiled PRIVATE wavelift-llvm)
target_precompile_headers(wavelift-precompiled PRIVATE
  <algorithm> <array> <atomic> <functional> <map> <memory> <mutex> <optional> <set> <string> <vector>
  <llvm/ADT/ArrayRef.h> <llvm/ADT/DenseMap.h> <llvm/ADT/DenseSet.h> <llvm/ADT/STLExtras.h>
  <llvm/ADT/SmallString.h> <llvm/ADT/SmallVector.h> <llvm/ADT/StringExtras.h> <llvm/ADT/StringMap.h>
  <llvm/ADT/StringSet.h> <llvm/ADT/StringSwitch.h> <llvm/Support/Error.h> <llvm/Support/FileSystem.h>
  <llvm/Support/FormatVariadic.h> <llvm/Support/MemoryBuffer.h> <llvm/Support/Path.h>
  <llvm/Support/raw_ostream.h>)

# wavelift_library(NAME [USES library...] [EXCEPT folder...] [PRECOMPILE header...])
#
# Makes the static library wavelift-NAME from the .cpp files in and below the
# current folder, but for the folders named by EXCEPT. They include its private
# headers by their paths from there. USES names other wavelift libraries, or
# `clang`. PRECOMPILE gives the library a precompiled header of its own in place
# of the common one.
function(wavelift_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;EXCEPT;PRECOMPILE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp)
  foreach(folder IN LISTS arg_EXCEPT)
    list(FILTER sources EXCLUDE REGEX "^${folder}/")
  endforeach()
  list(TRANSFORM arg_USES PREPEND wavelift-)
  add_library(wavelift-${name} STATIC ${sources})
  target_link_libraries(wavelift-${name} PUBLIC ${arg_USES} wavelift-llvm)
  target_include_directories(wavelift-${name} PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
  set_property(GLOBAL APPEND PROPERTY WAVELIFT_LIBRARIES wavelift-${name})
  if(arg_PRECOMPILE)
    target_precompile_headers(wavelift-${name} PRIVATE ${arg_PRECOMPILE})
  else()
    target_precompile_headers(wavelift-${name} REUSE_FROM wavelift-precompiled)
  endif()
endfunction()

# wavelift_embed(TARGET FUNCTION FOLDER PATTERN...)
#
# Compiles the files below FOLDER that match a PATTERN into TARGET. The function
#   llvm::ArrayRef<wavelift::EmbeddedFile> wavelift::FUNCTION();
# returns them sorted by name, which is their path relative to FOLDER.
function(wavelift_embed target function folder)
  list(TRANSFORM ARGN PREPEND "${folder}/")
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${ARGN})
  set(output "${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp")
  set(script "${PROJECT_SOURCE_DIR}/tools/cmake/Embed.cmake")
  add_custom_command(OUTPUT "${output}" DEPENDS ${files} "${script}" VERBATIM
    COMMAND "${CMAKE_COMMAND}" "-DFUNCTION=${function}" "-DFOLDER=${folder}" "-DFILES=${files}"
            "-DOUTPUT=${output}" -P "${script}")
  target_sources(${target} PRIVATE "${output}")
endfunction()
