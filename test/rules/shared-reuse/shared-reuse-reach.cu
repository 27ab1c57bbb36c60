// RUN: wavelift check %s
// RUN: python3 %S/Inputs/drop_barriers.py %s %t
// Correct kernels whose barriers matter only for slots that data selects, or for trips and
// parameters that a first run does not reach. Each gets a finding if it loses a barrier.

__device__ int rankOf(int v, const int *sorted, int count) {
  int at = 0;
  for (int step = count; step > 0; step >>= 1)
    if (int next = min(at + step, count); sorted[next - 1] <= v) at = next;
  return at;
}
__global__ void mergeByRank(int *v) {
  __shared__ int s[256];
  s[threadIdx.x] = v[threadIdx.x];
  __syncthreads();
  const int own = threadIdx.x % 128, key = s[threadIdx.x];
  const int place = own + rankOf(key, threadIdx.x < 128 ? s + 128 : s, 128);
  __syncthreads();
  s[place] = key;
  __syncthreads();
  v[threadIdx.x] = s[threadIdx.x];
}
__global__ void fromTheEnd(int *v) {
  __shared__ int s[128];
  s[128 - v[threadIdx.x]] = 1 + threadIdx.x;
  __syncthreads();
  v[threadIdx.x] = s[threadIdx.x];
}
__global__ void marksCleared(int *v) {
  __shared__ int seen[128];
  seen[threadIdx.x] = 0;
  __syncthreads();
  seen[v[threadIdx.x]] = 1;
}
__global__ void clamped(int *v, int low, int high) {
  __shared__ int s[128];
  const int t = threadIdx.x, left = t - 1 < low - blockIdx.x ? low : t - 1;
  s[t] = v[t];
  __syncthreads();
  const int sum = s[left];
  __syncthreads();
  s[t] = sum;
  __syncthreads();
  v[t] = s[min(t + 1, high)];
}
__global__ void ownSlots(int *v, int n) {
  __shared__ int rows[128][4], columns[4][128];
  const int t = threadIdx.x;
  for (int i = 0; i < 4; i++) rows[t][i] = columns[i][t] = 0;
  for (int i = t; i < n; i += 128) {
    rows[t][3 - v[i] % 4]++;
    columns[v[i] % 4][t]++;
  }
  v[t] = rows[t][0] + columns[0][t];
}
__global__ void testsFirst(int *v) {
  __shared__ int best, product;
  if (threadIdx.x == 0) best = product = 1;
  __syncthreads();
  if (v[threadIdx.x] > best) atomicMax(&best, v[threadIdx.x]);
  int old = product, seen;
  do old = atomicCAS(&product, seen = old, old * 3);
  while (old != seen);
  __syncthreads();
  *v = best + product;
}
__global__ void farSlots(int *v) {
  __shared__ int s[1024];
  if (threadIdx.x == 0)
    for (int i = 0; i < 1024; i++) s[i] = v[i];
  __syncthreads();
  v[threadIdx.x] = s[512 + threadIdx.x];
}
__global__ void everyEighthTrip(int *v, int n) {
  __shared__ int s[128];
  for (int k = 0; k < n; k++) {
    if (k % 8 != 7) continue;
    s[threadIdx.x] = v[k];
    __syncthreads();
    v[threadIdx.x] = s[127 - threadIdx.x];
    __syncthreads();
  }
}
__global__ void everyHundredthTrip(int *v, int n) {
  __shared__ int s[128];
  for (int k = 0; k < n; k++) {
    if (k % 100 != 99) continue;
    s[threadIdx.x] = v[k];
    __syncthreads();
    v[threadIdx.x] = s[127 - threadIdx.x];
    __syncthreads();
  }
}
__global__ void fillsFourRows(int *v, int n) {
  __shared__ int s[4][128];
  for (int k = 0; k < n / 64; k++) {
    s[k % 4][threadIdx.x] = v[k];
    if (k % 4 != 3) continue;
    __syncthreads();
    for (int i = 0; i < 4; i++) v[threadIdx.x] += s[i][127 - threadIdx.x];
    __syncthreads();
  }
}
// No launch shows the shape of these two, and a single warp is not the likeliest.
__global__ void electsLeaders(int *v) {
  __shared__ int s[4];
  if (threadIdx.x % 32 == __ffs(__ballot_sync(~0u, v[threadIdx.x])) - 1) s[threadIdx.x / 32] = *v;
  __syncthreads();
  v[threadIdx.x] = s[3 - threadIdx.x / 32];
}
__global__ void wholeWarpsStore(int *v) {
  __shared__ int s[32];
  s[threadIdx.x / 32] = __reduce_add_sync(~0u, v[threadIdx.x]);
  __syncthreads();
  if (threadIdx.x < blockDim.x / 32) v[threadIdx.x] = s[threadIdx.x];
}
__global__ void carries(int *v, int n) {
  __shared__ int s[128];
  int carry = 0;
  for (int base = 0; base < n; base += 128) {
    s[threadIdx.x] = v[base + threadIdx.x] + carry;
    __syncthreads();
    carry = s[min(128, n - base) - 1];
    __syncthreads();
  }
  *v = carry;
}
__global__ void gapIsGiven(int *v, int gap) {
  __shared__ int s[128];
  s[threadIdx.x] = v[threadIdx.x];
  __syncthreads();
  if (threadIdx.x < 64) v[threadIdx.x] = s[threadIdx.x + gap];
}
__global__ void twoForEachThread(int *v, int size) {
  extern __shared__ int first[];
  int *second = first + size;
  first[threadIdx.x] = first[threadIdx.x + size / 2] = v[0];
  second[threadIdx.x] = second[threadIdx.x + size / 2] = v[1];
}
__global__ void floatingGaps(int *v) {
  __shared__ int s[128];
  for (int i = 0; i < log2f(blockDim.x); i++) {
    const int gap = powf(2.0f, i);
    if (threadIdx.x % (2 * gap) == 0) s[threadIdx.x] += s[threadIdx.x + gap];
    __syncthreads();
  }
}
__global__ void countsBits(int *v) {
  __shared__ int s[128];
  for (int gap = 1 << (31 - __clz(blockDim.x - 1)); gap > 0; gap >>= 1) {
    if (threadIdx.x < gap) s[threadIdx.x] += s[threadIdx.x + gap];
    __syncthreads();
  }
}
__device__ const int kSteps[2] = {-1, 1};
__global__ void stepsInTable(int *v) {
  __shared__ int s[400];
  s[threadIdx.x + 1] = s[threadIdx.x + 270] = v[0];
  __syncthreads();
  for (int i = 0; i < 2; i++) v[threadIdx.x] += s[threadIdx.x + 1 + kSteps[i]];
}
__global__ void testedTwice(int *v, int last) {
  __shared__ int s[130];
  const int t = threadIdx.x;
  if (t == 127 || t == last) {
    if (t == last) s[t + 1] = 0;
    else s[129] = v[t];
  }
}

void launch(int *v, int n) {
  mergeByRank<<<1, 256>>>(v);
  fromTheEnd<<<1, 128>>>(v);
  marksCleared<<<1, 128>>>(v);
  clamped<<<1, 128>>>(v, n, n);
  ownSlots<<<1, 128>>>(v, n);
  testsFirst<<<1, 128>>>(v);
  farSlots<<<1, 256>>>(v);
  everyEighthTrip<<<1, 128>>>(v, n);
  fillsFourRows<<<1, 128>>>(v, n);
  everyHundredthTrip<<<1, 128>>>(v, n);
  carries<<<1, 128>>>(v, n);
  gapIsGiven<<<1, 128>>>(v, n);
  twoForEachThread<<<1, 128>>>(v, n);
  floatingGaps<<<1, 128>>>(v);
  countsBits<<<1, 128>>>(v);
  stepsInTable<<<1, 128>>>(v);
  testedTwice<<<1, 128>>>(v, n);
}
