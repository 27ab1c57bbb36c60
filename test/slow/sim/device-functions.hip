// A spread of HIP's device functions, on processors that compile them differently.
// REQUIRES: rocm
// RUN: wavelift run --arch gfx906,gfx942,gfx1201 %s | FileCheck %s --implicit-check-not=line
// CHECK-COUNT-3: PASS
#include "../../sim/Inputs/expect.h"
#include <hip/hip_fp16.h>
#include <hip/hip_bf16.h>
#include <hip/hip_fp8.h>
#include <hip/hip_complex.h>
#include <hip/hip_cooperative_groups.h>
#include <hiprand/hiprand_kernel.h>

#define HOLDS(x)                                                                                             \
  if (!(x)) printf("line %d thread %d\n", __LINE__, t)
namespace cg = cooperative_groups;

__global__ void functions(float *p, __hip_bfloat16 *b, __half *hh) {
  int t = threadIdx.x, W = warpSize, l = t % W;
  float one = p[0];
  auto all = __activemask();
  HOLDS(__reduce_add_sync(all, l) == W * (W - 1) / 2);
  HOLDS(__reduce_max_sync(all, l) == W - 1);
  if (l % 3 == 0) {
    auto m = __activemask();
    HOLDS(__reduce_add_sync(m, 1) == (W + 2) / 3);
  }
  HOLDS(__popcll(__match_any_sync(all, l % 4)) == W / 4);
  HOLDS(__shfl_up(double(l), 1) == (l ? l - 1 : 0));
  HOLDS(__lane_id() == l);
  HOLDS(__smid() < 1000);
  HOLDS(clock64() > 0);
  HOLDS(wall_clock64() > 0);
  HOLDS(__funnelshift_l(1, t, 4) == t << 4);
  HOLDS(__brev(t * 0 + (int)one) == 1u << 31);
  HOLDS(__fns64(0xf0, 0, 2) == 5);
  HOLDS(__ffsll((long long)(8 * one)) == 4);
  HOLDS(__mul24(t, 3) == 3 * t);
  HOLDS(__sad(t, 3, 0) == abs(t - 3));
  HOLDS(__umul64hi(1ull << 63, 2 * t) == t);
  HOLDS(__mul64hi(-(1ll << 62), 4 * t) == -t);
  HOLDS(__bitextract_u32(t * 16, 4, 8) == t);
  HOLDS(__saturatef(one * 3) == 1);
  __half2 h = __floats2half2_rn(one, 2 * one);
  h = __hfma2(h, h, h2sqrt(h * h));
  HOLDS(__high2float(h) == 6);
  HOLDS(__half2float(hexp(__half(one))) > 2.7f);
  HOLDS(!__hisnan(h.x));
  HOLDS(!__hisinf(h.y));
  HOLDS(__half2float(__hmax(h.x, h.y)) == 6);
  HOLDS(__half2float(h.y / h.x) == 3);
  HOLDS(__half2int_rn(h.y) == 6);
  HOLDS(__half2float(hsin(h.x)) > .9f);
  HOLDS(__half2float(hrcp(h.x)) == .5f);
  __hip_bfloat162 g = __float22bfloat162_rn({one, 3 * one});
  g = __hfma2(g, g, g);
  HOLDS(__high2float(g) == 12);
  HOLDS(__bfloat162float(g.y / g.x) == 6);
  HOLDS(!__hisnan(g.x));
  unsafeAtomicAdd(b, __float2bfloat16(one));
  unsafeAtomicAdd(hh, __half(one));
#if HIP_FP8_TYPE_FNUZ && !HIP_FP8_TYPE_OCP
  __hip_fp8_e4m3_fnuz f(one * 1.3f);
  __hip_fp8x2_e5m2_fnuz f2(float2{one, -3 * one});
#else
  __hip_fp8_e4m3 f(one * 1.3f);
  __hip_fp8x2_e5m2 f2(float2{one, -3 * one});
#endif
  HOLDS(float(f) == 1.25f);
  HOLDS(float2(f2).y == -3);
  HOLDS(hipCabsf(make_hipFloatComplex(3 * one, 4)) == 5);
  hiprandStatePhilox4_32_10_t s;
  hiprand_init(1, t, 0, &s);
  float u = hiprand_uniform(&s);
  HOLDS(u > 0 && u <= 1);
  HOLDS(fabs(hiprand_normal_double(&s)) < 9);
  float sn, cs;
  sincosf(one, &sn, &cs);
  HOLDS(fabsf(sn * sn + cs * cs - 1) < 1e-6);
  HOLDS(fabs(erfinv(erf(.5 * one)) - .5) < 1e-12);
  HOLDS(fabsf(tgammaf(5 * one) - 24) < 1e-4);
  HOLDS(fabs(j0(one * 1.0) - 0.7651976865579666) < 1e-14);
  int q;
  HOLDS(remquof(7 * one, 2, &q) == -1);
  float ip;
  HOLDS(modff(2.5f * one, &ip) == .5f);
  HOLDS(llrintf(2.5f * one) == 2);
  HOLDS(nextafterf(one, 2) > 1);
  HOLDS(__powf(2 * one, 3) == 8);
  HOLDS(fabsf(__tanf(one) - 1.5574f) < 1e-3);
  HOLDS(__fdividef(one, 4) == .25f);
  HOLDS(normcdff(one - 1) == .5f);
  auto tile = cg::tiled_partition<32>(cg::this_thread_block());
  HOLDS(tile.ballot(1) == 0xffffffff);
  HOLDS(tile.any(tile.thread_rank() == 3));
  HOLDS(__syncthreads_and(t < 1000));
  HOLDS(__syncthreads_or(t == 5));
  __threadfence_system();
  int n = t % 3 + 1;
  int *a = (int *)__builtin_alloca(n * 4);
  for (int i = 0; i < n; i++) ((volatile int *)a)[i] = i;
  HOLDS(a[n - 1] == n - 1);
}

int main() {
  auto b = managed<__hip_bfloat16>(2, 0.f);
  auto h = managed<__half>(2, 0.f);
  functions<<<1, 128>>>(managed<float>(1, 1), b, h);
  OK(hipDeviceSynchronize());
  EXPECT(float(b[0]) == 128 && float(h[0]) == 128);
  puts("PASS");
}
