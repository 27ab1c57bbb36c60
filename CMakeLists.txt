cmake_minimum_required(VERSION 3.25)
project(wavelift VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Ports CUDA projects to HIP, with the same results at both wavefront widths")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(WAVELIFT_BUILD_TESTS "Add the test targets" ON)
option(WAVELIFT_WERROR "Treat compiler warnings as errors" OFF)
set(WAVELIFT_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize=")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

include(GNUInstallDirs)
include(tools/cmake/FindToolchain.cmake)
include(tools/cmake/AddWavelift.cmake)

file(GLOB libraries CONFIGURE_DEPENDS lib/*/CMakeLists.txt)
file(GLOB tools CONFIGURE_DEPENDS tools/*/CMakeLists.txt)
foreach(list_file IN LISTS libraries tools)
  cmake_path(GET list_file PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()

include(tools/cmake/Package.cmake)

if(WAVELIFT_BUILD_TESTS)
  add_subdirectory(test)
endif()
