// Valid code must parse without an error, though there is no toolkit.

#include "ParseFixture.h"

using testing::HasSubstr;
using testing::IsEmpty;

namespace wavelift {
namespace {

class BuiltinsTest : public ParseFixture {
protected:
  std::string problems(std::string Text, const std::string &Name = "a.cu") {
    const UnitSyntax &Unit = parse(std::move(Text), Name);
    std::string All = Unit.Failure.value_or("");
    for (const auto &Problems : {Unit.Errors, Unit.MissingHeaders})
      for (const ParseProblem &Each : Problems)
        All += Each.Message + "\n";
    return All;
  }
};

TEST_F(BuiltinsTest, RuntimeAndLibraries) {
  EXPECT_THAT(problems(R"(
    #include <cublas_v2.h>
    #include <curand_kernel.h>
    const char *name(cublasStatus_t), *name(cudaError_t);
    __global__ void draw(curandState *states, float *out) {
      curandState_t *own = states + threadIdx.x;
      *out = sqrt(curand_uniform(own)) * max(1, 2.f) + CUDART_PI_F;
    }
    void f(cublasHandle_t blas, enum cudaMemcpyKind kind, bool flip) {
      cudaMemcpy3DParms copy = {0};
      copy.srcPtr.pitch = 4 * copy.extent.width;
      if (kind != cudaMemcpyKind::cudaMemcpyHostToDevice) name(cudaMemcpy3D(&copy));
      cublasOperation_t op = flip ? CUBLAS_OP_T : CUBLAS_OP_N;
      switch (cublasSgemv(blas, op)) {
      case CUBLAS_STATUS_SUCCESS:
      case CUBLAS_STATUS_NOT_SUPPORTED: break;
      }
    })"),
              IsEmpty());
}

TEST_F(BuiltinsTest, DeviceLibraries) {
  EXPECT_THAT(problems(R"(
    #include <cooperative_groups/reduce.h>
    #include <cub/cub.cuh>
    #include <cuda_bf16.h>
    #include <thrust/device_vector.h>
    namespace cg = cooperative_groups;
    struct Counted { int n; __device__ Counted() : n(0) {} };
    __global__ void k(half *h, __nv_bfloat162 *b, float *out) {
      using Reduce = cub::BlockReduce<float, 128>;
      __shared__ Reduce::TempStorage storage;
      __shared__ Counted counted;
      auto tile = cg::tiled_partition<32>(cg::this_thread_block());
      h[0] += __hmul(h[1], __float2half(__low2float(*b + *b)));
      *out = Reduce(storage).Sum(cg::reduce(tile, float(*h), cg::plus<float>()));
      asm volatile("cvt.f32.f16 %0, %1;" : "=f"(*out) : "h"(short(1)));
    }
    float sum(thrust::device_vector<float> &v) {
      k<<<1, 128>>>(nullptr, nullptr, thrust::raw_pointer_cast(v.data()));
      return thrust::reduce(v.begin(), v.end());
    })"),
              IsEmpty());
  EXPECT_THAT(body("k"), HasSubstr("(Call cub::BlockReduce::Sum "));
}

TEST_F(BuiltinsTest, TextureReferences) {
  EXPECT_THAT(problems(R"(
    texture<int2, cudaTextureType1D> pairs;
    texture<uchar4, 2, cudaReadModeNormalizedFloat> image;
    __global__ void k(int2 *pair, float4 *colour) {
      *pair = tex1Dfetch(pairs, 0);
      *colour = tex2D(image, 0.5f, 0.5f);
    }
    void bind(int2 *p) {
      image.filterMode = cudaFilterModeLinear;
      cudaBindTexture(0, pairs, p);
    })"),
              IsEmpty());
}

TEST_F(BuiltinsTest, Hip) {
  Job.IsHip = true;
  EXPECT_THAT(problems(R"(
    #include <hip/hip_runtime.h>
    static_assert(sizeof(int64_t) == 8);
    __global__ void k(float4 *v) { auto mask = __ballot(hipThreadIdx_x); *v += *v * 2.f; }
    int64_t f(hipDeviceProp_t &properties, hipStream_t stream) {
      hipLaunchKernelGGL(k, 1, properties.warpSize, 0, stream, nullptr);
      hipError_t status = hipStreamSynchronize(stream);
      return status == hipSuccess;
    })",
                       "a.hip"),
              IsEmpty());
  EXPECT_EQ((*(*function("k").Body)[0])[0]->Var->Of->Size, 8U);
  EXPECT_EQ(function("f").Parameters[0]->Of->Element->Name, "cudaDeviceProp");
  EXPECT_TRUE(function("f").Returns->IsSigned);
  EXPECT_EQ((*function("f").Body)[0]->Kind, NodeKind::Launch);
}

TEST_F(BuiltinsTest, C) {
  Job.HasDeviceCode = false;
  EXPECT_THAT(problems(R"(
    #include <cuda_runtime.h>
    int lanes(int class) {
      struct cudaDeviceProp properties;
      cudaResourceDesc resource;
      resource.resType = cudaResourceTypeArray;
      return cudaGetDeviceProperties(&properties, class) ? 0 : properties.warpSize;
    })",
                       "a.c"),
              IsEmpty());
}

TEST_F(BuiltinsTest, TheProjectsOwnDeclarationsWin) {
  Job.HasDeviceCode = false;
  EXPECT_THAT(problems(R"(
    struct float4 { float parts[4]; };
    struct cudaMemcpy3DParms { int own; };
    float f(float4 v, cudaMemcpy3DParms p) { return v.parts[p.own]; })",
                       "a.cpp"),
              IsEmpty());
}

TEST_F(BuiltinsTest, AHiddenTypeLeavesTheOthersInView) {
  EXPECT_THAT(problems(R"(
    struct __nv_fp8_e4m3 { int own; };
    typedef unsigned short half;
    __global__ void k(__nv_fp8_e4m3 v, half *to, float2 *all) {
      all[threadIdx.x].x = to[0] >> v.own;
    })"),
              IsEmpty());
}

TEST_F(BuiltinsTest, AHeaderForAnotherPlatformHidesNoSystemHeader) {
  FileId Shim = add("windows/stdint.h", "#error only for Windows\n");
  Input.Includes[{Shim + 1, "stdint.h"}] = Shim;
  EXPECT_THAT(problems("#include <stdint.h>\nuint8_t byte;"), IsEmpty());
}

} // namespace
} // namespace wavelift
