// Launches, occupancy and launch attributes.

__global__ void __launch_bounds__(128) bounded() {}

__global__ void withSharedMemory(float *out) {
  __shared__ float cells[8192];
  cells[threadIdx.x] = 1;
  __syncthreads();
  if (out) *out = cells[*(int *)out];
}

template <int Count> __global__ void withStack(int *out) {
  volatile int cells[Count];
  if (out) cells[out[0]] = 1, out[1] = cells[out[2]];
}

__global__ void __launch_bounds__(256) withManyRegisters(float *data, int turns) {
  if (!data) return;
  float live[160];
#pragma unroll
  for (int i = 0; i < 160; ++i) live[i] = data[i * turns + threadIdx.x];
  for (int turn = 0; turn < turns; ++turn) {
#pragma unroll
    for (int i = 0; i < 160; ++i) live[i] = live[i] * live[(i + 1) % 160] + turn;
  }
#pragma unroll
  for (int i = 0; i < 160; ++i) data[i * turns + threadIdx.x] = live[i];
}

PROBE("launch grid 0") {
  idle<<<0, 1>>>();
  lastError();
}

PROBE("launch block 1025") {
  idle<<<1, 1025>>>();
  lastError();
}

PROBE("launch 2^32 threads") {
  idle<<<1 << 22, 1024>>>();
  lastError();
}

PROBE("launch grid.y 70000") {
  idle<<<dim3(1, 70000), 1>>>();
  lastError();
}

PROBE("launch over bounds") {
  bounded<<<1, 256>>>();
  lastError();
}

PROBE("launch lds 64K") {
  idle<<<1, 1, 65536>>>();
  lastError();
  idle<<<1, 1, 65537>>>();
  lastError();
}

PROBE("launch lds static+dynamic") {
  withSharedMemory<<<1, 1, 40000>>>(0);
  lastError();
  status(hipDeviceSynchronize());
}

PROBE("launch lds above attribute") {
  status(hipFuncSetAttribute((void *)idle, hipFuncAttributeMaxDynamicSharedMemorySize, 100));
  idle<<<1, 1, 200>>>();
  lastError();
  hipFuncAttributes a;
  hipFuncGetAttributes(&a, (void *)idle);
  value(a.maxDynamicSharedSizeBytes);
}

PROBE("launch 100 KB stack") {
  withStack<25000><<<1, 1>>>(0);
  lastError();
  status(hipDeviceSynchronize());
}

PROBE("launch dead stream") {
  auto s = newStream();
  hipStreamDestroy(s);
  idle<<<1, 1, 0, s>>>();
  lastError();
}

PROBE("occupancy 160 registers") {
  int n;
  status(hipOccupancyMaxActiveBlocksPerMultiprocessor(&n, withManyRegisters, 256, 0));
  value(n < 4);
}

PROBE("cooperative 160 registers 4 per CU") {
  float *p = 0;
  int n = 0;
  void *a[] = {&p, &n};
  status(hipLaunchCooperativeKernel((void *)withManyRegisters, 64, 256, a, 0, 0));
}

PROBE("occupancy nop") {
  for (int t : {32, 64, 256, 1024, 2048}) {
    int n = -1;
    status(hipOccupancyMaxActiveBlocksPerMultiprocessor(&n, idle, t, 0));
    value(n);
  }
}

PROBE("occupancy lds") {
  int n, g, b;
  hipOccupancyMaxActiveBlocksPerMultiprocessor(&n, withSharedMemory, 64, 0);
  value(n);
  status(hipOccupancyMaxPotentialBlockSize(&g, &b, withSharedMemory, 0, 0));
  value(g);
  value(b);
}

PROBE("occupancy flags") {
  int n;
  status(hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&n, idle, 64, 0, 1));
}

PROBE("launchEx priority") {
  hipLaunchAttribute a = {};
  a.id = hipLaunchAttributePriority;
  hipLaunchConfig_t c = {1, 1, 0, 0, &a, 1};
  status(hipLaunchKernelExC(&c, (void *)idle, 0));
}

PROBE("launchEx window") {
  hipLaunchAttribute a = {};
  a.id = hipLaunchAttributeAccessPolicyWindow;
  hipLaunchConfig_t c = {1, 1, 0, 0, &a, 1};
  status(hipLaunchKernelExC(&c, (void *)idle, 0));
}

PROBE("launchEx cooperative=0") {
  hipLaunchAttribute a = {};
  a.id = hipLaunchAttributeCooperative;
  hipLaunchConfig_t c = {1, 1, 0, 0, &a, 1};
  status(hipLaunchKernelExC(&c, (void *)idle, 0));
}

PROBE("launchEx none") {
  hipLaunchConfig_t c = {1, 1, 0, 0, 0, 0};
  status(hipLaunchKernelExC(&c, (void *)idle, 0));
}
