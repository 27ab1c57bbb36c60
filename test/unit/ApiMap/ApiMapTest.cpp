// Look-ups in the tables, and what must hold for all of their rows.

#include "wavelift/ApiMap/ApiMap.h"
#include "gmock/gmock.h"

namespace wavelift {
namespace {

std::string targetOf(llvm::StringRef Name) {
  const NameEntry *Entry = findName(Name);
  return Entry ? Entry->Target.str() : "no row";
}

TEST(ApiMap, FindsNamesOfEveryRelease) {
  EXPECT_EQ(targetOf("cudaMalloc"), "hipMalloc");
  EXPECT_EQ(targetOf("cuMemAlloc_v2"), "hipMalloc");
  EXPECT_EQ(targetOf("CUstream_st"), "ihipStream_t");
  EXPECT_EQ(targetOf("cudaThreadSynchronize"), "hipDeviceSynchronize");
  EXPECT_EQ(targetOf("cudaBindTexture"), "hipBindTexture");
  EXPECT_EQ(targetOf("cudaMyOwnFunction"), "no row");
  EXPECT_EQ(findName("cudaStream_t")->Kind, NameKind::Handle);
  EXPECT_EQ(findName("cublasSgemm")->Library, "cublas");
}

TEST(ApiMap, PassesOverLookAlikes) {
  EXPECT_EQ(targetOf("cuLaunchKernel"), "hipModuleLaunchKernel");
  EXPECT_EQ(targetOf("cuGetErrorString"), "hipDrvGetErrorString");
  EXPECT_EQ(targetOf("cuEventCreate"), "hipEventCreateWithFlags");
  EXPECT_EQ(targetOf("CUDA_RESOURCE_DESC"), "HIP_RESOURCE_DESC");
  EXPECT_EQ(targetOf("CUDA_ARRAY3D_DESCRIPTOR_st"), "HIP_ARRAY3D_DESCRIPTOR");
  EXPECT_EQ(targetOf("cudaMallocHost"), "hipHostMalloc");
  EXPECT_EQ(targetOf("cuCtxSynchronize"), "hipDeviceSynchronize");
  // The FNUZ formats have another exponent bias, and hip_bfloat16 truncates.
  EXPECT_EQ(targetOf("__nv_fp8_e4m3"), "__hip_fp8_e4m3");
  EXPECT_EQ(targetOf("nv_bfloat16"), "__hip_bfloat16");
}

TEST(ApiMap, GivesAdviceWhereThereIsNoCounterpart) {
  auto IsAdvice = [](llvm::StringRef Note) {
    return !Note.empty() && !Note.starts_with("@");
  };
  for (const NameEntry &Entry : allNames())
    EXPECT_TRUE(!Entry.Target.empty() || IsAdvice(Entry.Note))
        << Entry.Name.str();
  for (const HeaderEntry &Entry : allHeaders())
    EXPECT_TRUE(!Entry.Targets.empty() || IsAdvice(Entry.Note))
        << Entry.Name.str();
}

// Otherwise a second port would rename the output of the first.
TEST(ApiMap, RenamesNoTargetAgain) {
  for (const NameEntry &Entry : allNames())
    if (const NameEntry *Next = findName(Entry.Target))
      EXPECT_EQ(Next->Target.str(), Entry.Target.str()) << Entry.Name.str();
}

TEST(ApiMap, FindsHeaders) {
  EXPECT_THAT(findHeader("cuda_fp16.h")->Targets,
              testing::ElementsAre("hip/hip_fp16.h"));
  EXPECT_EQ(findHeader("my/cuda_fp16.h"), nullptr);
  EXPECT_EQ(findHeader(""), nullptr);
  EXPECT_EQ(findHeader("/"), nullptr);
  EXPECT_TRUE(isHipHeader("hip/amd_detail/host_defines.h"));
  EXPECT_FALSE(isHipHeader("thrust/sort.h"));
}

TEST(ApiMap, KnowsTheFormsThatHipLacks) {
  auto Takes = [](unsigned Count) {
    return testing::Field(&FormEntry::Arguments, Count);
  };
  EXPECT_THAT(findForms("cudaGraphInstantiate"),
              testing::ElementsAre(Takes(2), Takes(3)));
  EXPECT_THAT(findForms("cudaMalloc"), testing::IsEmpty());
}

TEST(ApiMap, KnowsWhatMerges) {
  EXPECT_NE(findMerge("CUresult")->InCuda, findMerge("cudaError_t")->InCuda);
  EXPECT_EQ(findMerge("CUresult")->InHip, findMerge("cudaError_t")->InHip);
  EXPECT_EQ(findMerge("cublasHandle_t")->InHip, "void*");
  // CUDA's two names for a stream are one type already.
  EXPECT_EQ(findMerge("CUstream"), nullptr);
}

TEST(ApiMap, KnowsItsReleases) {
  EXPECT_TRUE(cudaRelease().starts_with("13."));
  EXPECT_TRUE(rocmRelease().starts_with("7.2"));
}

} // namespace
} // namespace wavelift
