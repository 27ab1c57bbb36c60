# The stand-ins for ROCm's libraries, which lie beside that of its runtime. Only programs that call
# them need them, so wavelift builds without.
find_path(WAVELIFT_ROCM_INCLUDE hipblas/hipblas.h
          HINTS "$ENV{ROCM_PATH}/include" "${PROJECT_BINARY_DIR}/rocm/include" /opt/rocm/include)
find_path(WAVELIFT_KISSFFT_INCLUDE kissfft/kissfft.hh)
find_path(WAVELIFT_BOOST_INCLUDE boost/random/detail/sobol_table.hpp)
find_library(WAVELIFT_OPENBLAS_LIBRARY openblas)
find_library(WAVELIFT_LAPACKE_LIBRARY lapacke)
find_program(WAVELIFT_PYTHON python3)
foreach(need ROCM_INCLUDE KISSFFT_INCLUDE BOOST_INCLUDE OPENBLAS_LIBRARY LAPACKE_LIBRARY PYTHON)
  if(NOT WAVELIFT_${need})
    message(WARNING "WAVELIFT_${need} is not found, so the simulator will have no libraries. "
                    "tools/dev/setup installs what they need.")
    return()
  endif()
endforeach()

include_directories(.)
include_directories(SYSTEM "${WAVELIFT_ROCM_INCLUDE}" "${WAVELIFT_KISSFFT_INCLUDE}" "${WAVELIFT_BOOST_INCLUDE}")
add_compile_definitions(__HIP_PLATFORM_AMD__)

file(GLOB sources CONFIGURE_DEPENDS Common/*.cpp)
add_library(wavelift-matrices STATIC ${sources})
target_compile_options(wavelift-matrices PRIVATE -O2)

# stand_in(NAME VERSION FOLDER PREFIX HEADER [LIBRARY...])
#
# Makes libNAME.so.VERSION with each function of HEADER whose name starts with PREFIX. FOLDER's
# sources define some, and its entries.txt says how to generate more. The rest stop with their name.
function(stand_in name version folder prefix header)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  file(GLOB table CONFIGURE_DEPENDS ${folder}/entries.txt)
  set(script "${PROJECT_SOURCE_DIR}/tools/cmake/library_entries.py")
  add_custom_command(OUTPUT ${name}.cpp DEPENDS "${script}" ${table} VERBATIM
    COMMAND "${WAVELIFT_PYTHON}" "${script}" "${CMAKE_CXX_COMPILER}" "${WAVELIFT_ROCM_INCLUDE}"
            ${header} ${prefix} ${name}.cpp ${table})
  set_source_files_properties(${name}.cpp PROPERTIES COMPILE_OPTIONS "-O0;-w")
  add_library(wavelift-${name} SHARED ${sources} ${name}.cpp)
  target_link_libraries(wavelift-${name} PRIVATE wavelift-hip ${ARGN})
  target_link_options(wavelift-${name} PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map"
                      LINKER:--as-needed $<$<NOT:$<BOOL:${WAVELIFT_SANITIZE}>>:LINKER:--no-undefined>)
  set_target_properties(wavelift-${name} PROPERTIES OUTPUT_NAME ${name} SOVERSION ${version}
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/wavelift"
    INSTALL_RPATH "$ORIGIN" INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS wavelift-${name} LIBRARY DESTINATION lib/wavelift)
  cmake_language(EVAL CODE
    "cmake_language(DEFER DIRECTORY [[${PROJECT_SOURCE_DIR}]] CALL add_dependencies wavelift wavelift-${name})")
endfunction()

set(numerics wavelift-matrices "${WAVELIFT_LAPACKE_LIBRARY}" "${WAVELIFT_OPENBLAS_LIBRARY}")
stand_in(hipblas 3 Blas hipblas hipblas/hipblas.h ${numerics})
stand_in(hipblaslt 1 BlasLt hipblasLt hipblaslt/hipblaslt.h ${numerics})
stand_in(hipsolver 1 Solver hipsolver hipsolver/hipsolver.h ${numerics})
stand_in(hipsparse 4 Sparse hipsparse hipsparse/hipsparse.h ${numerics})
stand_in(hipfft 0 Fft hipfft hipfft/hipfftXt.h wavelift-matrices)
stand_in(hiprand 1 Rand hiprand hiprand/hiprand.h)
stand_in(hiprtc 7 Rtc hiprtc hip/hiprtc.h wavelift-Driver)
stand_in(roctx64 4 Roctx roctx roctracer/roctx.h)
stand_in(MIOpen 1 None miopen miopen/miopen.h)
stand_in(rccl 1 None nccl rccl/rccl.h)
