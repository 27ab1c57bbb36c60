// RUN: %fixture
// FINDING: remark: '{{.*}}' is pinned to 32-lane warps
// With 32 interleaved channels and a stride of warpSize, each lane owns one channel's sum.
#include "check.h"

constexpr int kChannels = 32;

__global__ void channelSums(const int *in, int *sums, int perImage) {
  int image = blockIdx.x;
  for (int i = threadIdx.x; i < perImage; i += warpSize)
    sums[image * kChannels + i % kChannels] += in[image * perImage + i];
}

int main() {
  cudaDeviceProp prop;
  CHECK(cudaGetDeviceProperties(&prop, 0));
  const int images = 3, perImage = 10 * kChannels;
  auto in = sample<int>(images * perImage, 1, 100);
  std::vector<int> want(images * kChannels);
  for (int i = 0; i < images * perImage; i++) want[i / perImage * kChannels + i % kChannels] += in[i];
  Buffer<int> dIn(in), dSums(images * kChannels, 0);
  channelSums<<<images, prop.warpSize>>>(dIn.ptr, dSums.ptr, perImage);
  CHECK(cudaGetLastError());
  dSums.expect("sums", want);
  puts("PASS");
}
