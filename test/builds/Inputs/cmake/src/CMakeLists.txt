add_library(sums STATIC sums.cu scale.cu)
set_target_properties(sums PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
target_compile_features(sums PRIVATE cuda_std_14)
target_include_directories(sums PUBLIC ../include)
target_compile_definitions(sums PRIVATE SEPARATE $<$<COMPILE_LANGUAGE:CUDA>:FACTOR=2>)
target_compile_options(sums PRIVATE
  $<$<COMPILE_LANGUAGE:CUDA>:--use_fast_math -maxrregcount 64>
  "$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:SHELL:-Xcudafe --display_error_number>")
target_link_libraries(sums PUBLIC CUDA::cudart)
