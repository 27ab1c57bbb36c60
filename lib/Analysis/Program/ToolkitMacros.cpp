#include "wavelift/Analysis/Branches.h"

namespace wavelift {

static constexpr ToolkitMacro guard(llvm::StringRef Name,
                                    llvm::StringRef Marker) {
  return {Name, ToolkitMacro::IncludeGuard, Marker};
}

llvm::ArrayRef<ToolkitMacro> toolkitMacros() {
  using enum ToolkitMacro::Kind;
  constexpr llvm::StringRef Runtime = "HIP_INCLUDE_HIP_HIP_RUNTIME_API_H";
  constexpr llvm::StringRef Vectors = "HIP_INCLUDE_HIP_HIP_VECTOR_TYPES_H";
  constexpr llvm::StringRef Half = "HIP_INCLUDE_HIP_HIP_FP16_H";
  constexpr llvm::StringRef BFloat = "HIP_INCLUDE_HIP_HIP_BF16_H";
  static constexpr ToolkitMacro Macros[] = {
      {"__CUDACC__", Compiler, "__HIPCC__"},
      {"__NVCC__", Compiler, "__HIPCC__"},
      {"__CUDA__", Compiler, "__HIP__"},
      {"__CUDACC_EXTENDED_LAMBDA__", Compiler, "__HIPCC__"},
      {"__CUDACC_RELAXED_CONSTEXPR__", Compiler, "__HIPCC__"},
      {"__CUDACC_RTC__", Compiler, "__HIPCC_RTC__", "", 0},
      {"__CUDACC_RDC__", Compiler, "__CLANG_RDC__", "", 0},
      {"__CUDA_ARCH__", Architecture, "__HIP_DEVICE_COMPILE__",
       "WAVELIFT_CUDA_ARCH", 900},
      {"__CUDA_ARCH_LIST__", Version, "__HIPCC__", "WAVELIFT_CUDA_ARCH_LIST",
       900},
      {"CUDA_VERSION", Version, "HIP_VERSION", "WAVELIFT_CUDA_VERSION", 12090},
      {"CUDART_VERSION", Version, "HIP_VERSION", "WAVELIFT_CUDA_VERSION",
       12090},
      {"__CUDART_API_VERSION", Version, "HIP_VERSION", "WAVELIFT_CUDA_VERSION",
       12090},
      {"__CUDACC_VER_MAJOR__", Version, "__HIPCC__",
       "WAVELIFT_CUDACC_VER_MAJOR", 12},
      {"__CUDACC_VER_MINOR__", Version, "__HIPCC__",
       "WAVELIFT_CUDACC_VER_MINOR", 9},
      {"__CUDACC_VER_BUILD__", Version, "__HIPCC__",
       "WAVELIFT_CUDACC_VER_BUILD", 0},
      {"__CUDACC_VER__", Version, "__HIPCC__", "WAVELIFT_CUDACC_VER", 120900},
      guard("__cuda_cuda_h__", Runtime),
      guard("__CUDA_RUNTIME_H__", "HIP_INCLUDE_HIP_HIP_RUNTIME_H"),
      guard("__CUDA_RUNTIME_API_H__", Runtime),
      guard("__DRIVER_TYPES_H__", Runtime),
      guard("__HOST_DEFINES_H__", Runtime),
      guard("__VECTOR_TYPES_H__", Vectors),
      guard("__VECTOR_FUNCTIONS_H__", Vectors),
      guard("__LIBRARY_TYPES_H__", "HIP_INCLUDE_HIP_LIBRARY_TYPES_H"),
      guard("__CUDA_FP16_H__", Half),
      guard("__CUDA_FP16_TYPES_EXIST__", Half),
      guard("__CUDA_BF16_H__", BFloat),
      guard("__CUDA_BF16_TYPES_EXIST__", BFloat),
      guard("__CUDA_FP8_H__", "HIP_INCLUDE_HIP_HIP_FP8_H"),
      guard("__CUDA_FP8_TYPES_EXIST__", "HIP_INCLUDE_HIP_HIP_FP8_H"),
      guard("CU_COMPLEX_H_", "HIP_INCLUDE_HIP_HIP_COMPLEX_H"),
      guard("_COOPERATIVE_GROUPS_H_",
            "HIP_INCLUDE_HIP_HIP_COOPERATIVE_GROUP_H"),
      guard("CUBLAS_V2_H_", "HIPBLAS_H"),
      guard("CUBLAS_API_H_", "HIPBLAS_H"),
      guard("CUSPARSE_H_", "HIPSPARSE_H"),
      guard("CUSPARSEAPI", "HIPSPARSE_H"),
      guard("CUSOLVERDN_H_", "HIPSOLVER_H"),
      guard("CUSOLVER_COMMON_H_", "HIPSOLVER_H"),
      guard("_CUFFT_H_", "HIPFFT_H_"),
      guard("CURAND_H_", "HIPRAND_H_"),
      guard("CURAND_KERNEL_H_", "HIPRAND_KERNEL_H_"),
      guard("CUDNN_H_", "WAVELIFT_CUDNN_H"),
  };
  return Macros;
}

} // namespace wavelift
