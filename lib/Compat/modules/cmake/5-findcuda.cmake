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
  # The quotes of a macro's value are kept all the same.
  string(REGEX REPLACE "(^| )(-D[A-Za-z0-9_]+=\"[^\"']*\")" "\\1'\\2'" options "${options}")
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

macro(cuda_add_cuda_include_once)
endmacro()

macro(cuda_get_sources_and_options sources keywords options)
  cmake_parse_arguments(_hip_given "" "" "OPTIONS" ${ARGN})
  set(${sources} ${_hip_given_UNPARSED_ARGUMENTS})
  set(${keywords} ${_hip_given_UNPARSED_ARGUMENTS})
  set(${options} ${_hip_given_OPTIONS})
  list(FILTER ${sources} EXCLUDE REGEX "^(EXCLUDE_FROM_ALL|MACOSX_BUNDLE|WIN32|STATIC|SHARED|MODULE)$")
  list(FILTER ${keywords} INCLUDE REGEX "^(EXCLUDE_FROM_ALL|MACOSX_BUNDLE|WIN32|STATIC|SHARED|MODULE)$")
endmacro()

macro(cuda_parse_nvcc_options prefix)
  cmake_parse_arguments(_hip_for "" "" "${_hip_configurations}" ${ARGN})
  list(APPEND ${prefix} ${_hip_for_UNPARSED_ARGUMENTS})
  foreach(_hip_each IN LISTS _hip_configurations)
    list(APPEND ${prefix}_${_hip_each} ${_hip_for_${_hip_each}})
  endforeach()
endmacro()

function(cuda_build_shared_library result)
  set(${result} "" PARENT_SCOPE)
  if(NOT ";${ARGN};" MATCHES ";(STATIC|SHARED|MODULE);" AND BUILD_SHARED_LIBS)
    set(${result} SHARED PARENT_SCOPE)
  elseif(NOT ";${ARGN};" MATCHES ";(STATIC|SHARED|MODULE);")
    set(${result} STATIC PARENT_SCOPE)
  endif()
endfunction()

function(cuda_find_library_local_first result names)
  set(${result} "${result}-NOTFOUND" PARENT_SCOPE)
  foreach(name IN LISTS names)
    if(name IN_LIST _hip_library_keys)
      _hip_library(library ${name})
      set(${result} "${library}" PARENT_SCOPE)
    endif()
  endforeach()
endfunction()

macro(cuda_find_library_local_first_with_path_ext result names)
  cuda_find_library_local_first(${result} "${names}")
endmacro()

macro(find_cuda_helper_libs name)
  cuda_find_library_local_first(CUDA_${name}_LIBRARY ${name})
endmacro()

# Clang links the device code when it links the target, so there is no object in between.
function(cuda_compute_separable_compilation_object_file_name result)
  set(${result} "" PARENT_SCOPE)
endfunction()

function(cuda_link_separable_compilation_objects)
endfunction()
