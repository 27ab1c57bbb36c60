cmake_minimum_required(VERSION 3.5)
project(sums CXX)
set(CMAKE_MODULE_PATH ${CMAKE_CURRENT_SOURCE_DIR}/cmake)

find_package(CUDA 9.0 REQUIRED)
find_library(RUNTIME cudart PATHS ${CUDA_TOOLKIT_ROOT_DIR}/lib64 NO_DEFAULT_PATH)
include_directories(include ${CUDA_INCLUDE_DIRS})
list(APPEND CUDA_NVCC_FLAGS -gencode arch=compute_80,code=sm_80; --default-stream legacy; -Xcompiler\ -fPIC)

cuda_add_library(sums src/sums.cu STATIC OPTIONS -DFACTOR=2)
target_compile_options(sums PRIVATE -fonly-for-the-host)
add_executable(app src/main.cpp)
target_link_libraries(app sums ${RUNTIME})
