cmake_minimum_required(VERSION 3.18)
set(CMAKE_CUDA_ARCHITECTURES 80)
project(sums LANGUAGES CXX CUDA)

find_package(CUDAToolkit 11.0 REQUIRED)
string(APPEND CMAKE_CUDA_FLAGS " --expt-relaxed-constexpr -Xcompiler=-Wall,-Wextra -Xptxas -O3")
add_subdirectory(src)

add_executable(app src/main.cpp)
target_link_libraries(app PRIVATE sums)
