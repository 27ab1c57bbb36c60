cmake_minimum_required(VERSION 3.21)
project(sums LANGUAGES CXX)
find_package(wavelift REQUIRED)

add_executable(app src/main.cpp src/sums.cu)
target_include_directories(app PRIVATE include)
target_compile_definitions(app PRIVATE FACTOR=2)
target_compile_options(app PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--use_fast_math>)
wavelift_port_target(app)
