# ---- The commands of the FindCUDA module

function(_hip_add_legacy command target)
  cmake_parse_arguments(arg "" "" "OPTIONS" ${ARGN})
  # FindCUDA takes these keywords anywhere among the sources.
  foreach(keyword IN ITEMS EXCLUDE_FROM_ALL MACOSX_BUNDLE WIN32 STATIC SHARED MODULE)
    if(keyword IN_LIST arg_UNPARSED_ARGUMENTS)
      list(REMOVE_ITEM arg_UNPARSED_ARGUMENTS ${keyword})
      list(PREPEND arg_UNPARSED_ARGUMENTS ${keyword})
    endif()
  endforeach()
  if(command STREQUAL "library")
    add_library(${target} ${arg_UNPARSED_ARGUMENTS})
  else()
    add_executable(${target} ${arg_UNPARSED_ARGUMENTS})
  endif()
  string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
  cmake_parse_arguments(for "" "" "${_hip_configurations}" ${arg_OPTIONS})
  # FindCUDA hands these to a shell, so one item may hold several words.
  string(JOIN " " options ${CUDA_NVCC_FLAGS} ${CUDA_NVCC_FLAGS_${type}} ${for_UNPARSED_ARGUMENTS} ${for_${type}})
  if(NOT DEFINED CUDA_PROPAGATE_HOST_FLAGS OR CUDA_PROPAGATE_HOST_FLAGS)
    string(PREPEND options "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${type}} ")
  endif()
  set_target_properties(${target} PROPERTIES _HIP_LEGACY_FLAGS " ${options}"
                        CUDA_SEPARABLE_COMPILATION "${CUDA_SEPARABLE_COMPILATION}")
  set_property(TARGET ${target} APPEND PROPERTY INCLUDE_DIRECTORIES ${CUDA_NVCC_INCLUDE_DIRS_USER})
  target_link_libraries(${target} ${CUDA_LINK_LIBRARIES_KEYWORD} ${CUDA_LIBRARIES})
endfunction()

function(cuda_add_library)
  _hip_add_legacy(library ${ARGN})
endfunction()

function(cuda_add_executable)
  _hip_add_legacy(executable ${ARGN})
endfunction()

function(cuda_compile objects)
  string(MD5 name "${CMAKE_CURRENT_BINARY_DIR};${ARGN}")
  set(sources ${ARGN})
  list(FILTER sources EXCLUDE REGEX "^(STATIC|SHARED|MODULE)$")
  _hip_add_legacy(library cuda_objects_${name} OBJECT ${sources})
  set_property(TARGET cuda_objects_${name} PROPERTY POSITION_INDEPENDENT_CODE ON)
  set(${objects} "$<TARGET_OBJECTS:cuda_objects_${name}>" PARENT_SCOPE)
endfunction()

macro(cuda_wrap_srcs target format objects)
  cuda_compile(${objects} ${ARGN})
endmacro()

macro(cuda_include_directories)
  list(APPEND CUDA_NVCC_INCLUDE_DIRS_USER ${ARGN})
endmacro()

function(cuda_add_cublas_to_target target)
  target_link_libraries(${target} ${CUDA_LINK_LIBRARIES_KEYWORD} ${CUDA_CUBLAS_LIBRARIES})
endfunction()

function(cuda_add_cufft_to_target target)
  target_link_libraries(${target} ${CUDA_LINK_LIBRARIES_KEYWORD} ${CUDA_CUFFT_LIBRARIES})
endfunction()

function(cuda_select_nvcc_arch_flags result)
  set(${result} "" PARENT_SCOPE)
  set(${result}_readable "${CMAKE_HIP_ARCHITECTURES}" PARENT_SCOPE)
endfunction()

function(cuda_detect_installed_gpus result)
  set(${result} 9.0 PARENT_SCOPE)
endfunction()

function(cuda_build_clean_target)
endfunction()
