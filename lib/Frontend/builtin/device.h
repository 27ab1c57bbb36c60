// What device code may use without an #include.
#ifndef __WAVELIFT_DEVICE_H
#define __WAVELIFT_DEVICE_H

#include "runtime.h"

#if __has_include(<stdlib.h>)
#include <assert.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#endif
#if __has_include(<new>)
#include <new>
#include <utility>
#endif

__attribute__((annotate("builtin"))) extern const uint3 threadIdx, blockIdx;
__attribute__((annotate("builtin"))) extern const dim3 blockDim, gridDim;
__attribute__((annotate("builtin"))) extern const int warpSize;

void __syncthreads(), __threadfence(), __threadfence_block(), __threadfence_system();
__attribute__((noreturn)) void __trap();
int __syncthreads_count(int), __syncthreads_and(int), __syncthreads_or(int);
__WAVELIFT_RETURNING(void)
__syncwarp, __threadfence_cluster, __brkpt, __prof_trigger, __nanosleep, __barrier_sync,
    __barrier_sync_count, __pipeline_memcpy_async, __pipeline_commit, __pipeline_wait_prior,
    __sincosf, sincospi, sincospif, __stcs, __stcg, __stwb, __stwt, __assume;

#define __WAVELIFT_ROUNDED(name) name##_rn, name##_rz, name##_ru, name##_rd
#define __WAVELIFT_PACKED(name) name##2, name##4

__WAVELIFT_RETURNING(int)
__popc, __popcll, __clz, __clzll, __ffs, __ffsll, __mul24, __mulhi, __rhadd, __dp4a, __dp2a_lo,
    __dp2a_hi, __float_as_int, float_as_int, __double2hiint, __double2loint,
    __WAVELIFT_ROUNDED(__float2int), __WAVELIFT_ROUNDED(__double2int), __vimax3_s32, __vimin3_s32,
    __vimax_s32_relu, __vimin_s32_relu, __viaddmax_s32, __viaddmin_s32;
__WAVELIFT_RETURNING(unsigned)
__brev, __byte_perm, __umul24, __umulhi, __sad, __usad, __uhadd, __urhadd, __fns, __funnelshift_l,
    __funnelshift_lc, __funnelshift_r, __funnelshift_rc, __float_as_uint,
    __WAVELIFT_ROUNDED(__float2uint), __WAVELIFT_ROUNDED(__double2uint), __isGlobal, __isShared,
    __isConstant, __isLocal, __isGridConstant, __lane_id, __smid, __vimax3_u32, __vimin3_u32,
    __WAVELIFT_PACKED(__vabs)
, __WAVELIFT_PACKED(__vabsss)
, __WAVELIFT_PACKED(__vabsdiffs)
, __WAVELIFT_PACKED(__vabsdiffu)
, __WAVELIFT_PACKED(__vadd)
, __WAVELIFT_PACKED(__vaddss)
, __WAVELIFT_PACKED(__vaddus)
, __WAVELIFT_PACKED(__vavgs)
, __WAVELIFT_PACKED(__vavgu)
, __WAVELIFT_PACKED(__vhaddu)
, __WAVELIFT_PACKED(__vmaxs)
, __WAVELIFT_PACKED(__vmaxu)
, __WAVELIFT_PACKED(__vmins)
, __WAVELIFT_PACKED(__vminu)
, __WAVELIFT_PACKED(__vneg)
, __WAVELIFT_PACKED(__vnegss)
, __WAVELIFT_PACKED(__vsads)
, __WAVELIFT_PACKED(__vsadu)
, __WAVELIFT_PACKED(__vsub)
, __WAVELIFT_PACKED(__vsubss)
, __WAVELIFT_PACKED(__vsubus)
,
#define __WAVELIFT_TESTS(name)                                                                     \
  __WAVELIFT_PACKED(name##eq)                                                                      \
  , __WAVELIFT_PACKED(name##ne)                                                                    \
  , __WAVELIFT_PACKED(name##ges)                                                                   \
  , __WAVELIFT_PACKED(name##geu)                                                                   \
  , __WAVELIFT_PACKED(name##gts)                                                                   \
  , __WAVELIFT_PACKED(name##gtu)                                                                   \
  , __WAVELIFT_PACKED(name##les)                                                                   \
  , __WAVELIFT_PACKED(name##leu)                                                                   \
  , __WAVELIFT_PACKED(name##lts)                                                                   \
  , __WAVELIFT_PACKED(name##ltu)
    __WAVELIFT_TESTS(__vcmp), __WAVELIFT_TESTS(__vset);
#undef __WAVELIFT_TESTS
typedef long long __wavelift_ll;
typedef unsigned long long __wavelift_ull;
typedef void *__wavelift_address;
__WAVELIFT_RETURNING(__wavelift_ll)
clock64, wall_clock64, __mul64hi, __double_as_longlong, __WAVELIFT_ROUNDED(__float2ll),
    __WAVELIFT_ROUNDED(__double2ll);
__WAVELIFT_RETURNING(__wavelift_ull)
__brevll, __umul64hi, __lanemask_lt, __lanemask_gt, __lanemask_eq, __WAVELIFT_ROUNDED(__float2ull),
    __WAVELIFT_ROUNDED(__double2ull);
__WAVELIFT_RETURNING(size_t)
__cvta_generic_to_shared, __cvta_generic_to_global, __cvta_generic_to_local,
    __cvta_generic_to_constant;
__WAVELIFT_RETURNING(__wavelift_address)
__cvta_shared_to_generic, __cvta_global_to_generic, __cvta_local_to_generic,
    __cvta_constant_to_generic;

__WAVELIFT_RETURNING(float)
__expf, __exp10f, __logf, __log2f, __log10f, __powf, __sinf, __cosf, __tanf, __tanhf, __fdividef,
    fdividef, __saturatef, saturate, __frsqrt_rn, __int_as_float, int_as_float, __uint_as_float,
    rsqrtf, rcbrtf, sinpif, cospif, erfinvf, erfcinvf, erfcxf, normcdff, normcdfinvf, rhypotf,
    normf, rnormf, norm3df, norm4df, rnorm3df, rnorm4df, cyl_bessel_i0f, cyl_bessel_i1f,
    __WAVELIFT_ROUNDED(__fadd), __WAVELIFT_ROUNDED(__fsub), __WAVELIFT_ROUNDED(__fmul),
    __WAVELIFT_ROUNDED(__fdiv), __WAVELIFT_ROUNDED(__fmaf), __WAVELIFT_ROUNDED(__fmaf_ieee),
    __WAVELIFT_ROUNDED(__frcp), __WAVELIFT_ROUNDED(__fsqrt), __WAVELIFT_ROUNDED(__int2float),
    __WAVELIFT_ROUNDED(__uint2float), __WAVELIFT_ROUNDED(__ll2float),
    __WAVELIFT_ROUNDED(__ull2float), __WAVELIFT_ROUNDED(__double2float);
__WAVELIFT_RETURNING(double)
__longlong_as_double, __hiloint2double, __int2double_rn, __uint2double_rn, erfinv, erfcinv, erfcx,
    normcdf, normcdfinv, rhypot, norm3d, norm4d, rnorm3d, rnorm4d, cyl_bessel_i0, cyl_bessel_i1,
    rcbrt, sinpi, cospi, __WAVELIFT_ROUNDED(__dadd), __WAVELIFT_ROUNDED(__dsub),
    __WAVELIFT_ROUNDED(__dmul), __WAVELIFT_ROUNDED(__ddiv), __WAVELIFT_ROUNDED(__fma),
    __WAVELIFT_ROUNDED(__drcp), __WAVELIFT_ROUNDED(__dsqrt), __WAVELIFT_ROUNDED(__ll2double),
    __WAVELIFT_ROUNDED(__ull2double);
template <class T> __wavelift_common<T, float> rsqrt(T);
void sincos(float, float *, float *);
double norm(int, const double *), rnorm(int, const double *);

#define __WAVELIFT_ATOMIC(name)                                                                    \
  template <class T> __wavelift_plain<T> name(T *, ...);                                           \
  template <class T> __wavelift_plain<T> name##_block(T *, ...);                                   \
  template <class T> __wavelift_plain<T> name##_system(T *, ...);
__WAVELIFT_ATOMIC(atomicAdd)
__WAVELIFT_ATOMIC(atomicSub)
__WAVELIFT_ATOMIC(atomicExch)
__WAVELIFT_ATOMIC(atomicMin)
__WAVELIFT_ATOMIC(atomicMax)
__WAVELIFT_ATOMIC(atomicInc)
__WAVELIFT_ATOMIC(atomicDec)
__WAVELIFT_ATOMIC(atomicCAS)
__WAVELIFT_ATOMIC(atomicAnd)
__WAVELIFT_ATOMIC(atomicOr)
__WAVELIFT_ATOMIC(atomicXor)
__WAVELIFT_ATOMIC(unsafeAtomicAdd)
__WAVELIFT_ATOMIC(safeAtomicAdd)
#undef __WAVELIFT_ATOMIC

#define __WAVELIFT_LOAD(name) template <class T> __wavelift_plain<T> name(const volatile T *);
__WAVELIFT_LOAD(__ldg)
__WAVELIFT_LOAD(__ldca)
__WAVELIFT_LOAD(__ldcg)
__WAVELIFT_LOAD(__ldcs)
__WAVELIFT_LOAD(__ldcv)
__WAVELIFT_LOAD(__ldlu)
#undef __WAVELIFT_LOAD

// Textures, by object and by the references that CUDA 12 removed.
#define __WAVELIFT_FETCH(name, Handle)                                                             \
  template <class T> T name(Handle, ...);                                                          \
  template <class T> void name(T *, ...);                                                          \
  template <class Texture> typename Texture::__texel name(const Texture &, ...);
__WAVELIFT_FETCH(tex1D, cudaTextureObject_t)
__WAVELIFT_FETCH(tex2D, cudaTextureObject_t)
__WAVELIFT_FETCH(tex3D, cudaTextureObject_t)
__WAVELIFT_FETCH(tex1Dfetch, cudaTextureObject_t)
__WAVELIFT_FETCH(tex1DLod, cudaTextureObject_t)
__WAVELIFT_FETCH(tex2DLod, cudaTextureObject_t)
__WAVELIFT_FETCH(tex3DLod, cudaTextureObject_t)
__WAVELIFT_FETCH(tex1DGrad, cudaTextureObject_t)
__WAVELIFT_FETCH(tex2DGrad, cudaTextureObject_t)
__WAVELIFT_FETCH(tex3DGrad, cudaTextureObject_t)
__WAVELIFT_FETCH(tex1DLayered, cudaTextureObject_t)
__WAVELIFT_FETCH(tex2DLayered, cudaTextureObject_t)
__WAVELIFT_FETCH(tex2Dgather, cudaTextureObject_t)
__WAVELIFT_FETCH(tex1DLayeredLod, cudaTextureObject_t)
__WAVELIFT_FETCH(tex2DLayeredLod, cudaTextureObject_t)
__WAVELIFT_FETCH(texCubemap, cudaTextureObject_t)
__WAVELIFT_FETCH(texCubemapLod, cudaTextureObject_t)
__WAVELIFT_FETCH(texCubemapLayered, cudaTextureObject_t)
__WAVELIFT_FETCH(surf1Dread, cudaSurfaceObject_t)
__WAVELIFT_FETCH(surf2Dread, cudaSurfaceObject_t)
__WAVELIFT_FETCH(surf3Dread, cudaSurfaceObject_t)
__WAVELIFT_FETCH(surf1DLayeredread, cudaSurfaceObject_t)
__WAVELIFT_FETCH(surf2DLayeredread, cudaSurfaceObject_t)
__WAVELIFT_FETCH(surfCubemapread, cudaSurfaceObject_t)
__WAVELIFT_FETCH(surfCubemapLayeredread, cudaSurfaceObject_t)
__WAVELIFT_FETCH(texCubemapGrad, cudaTextureObject_t)
__WAVELIFT_FETCH(tex1DLayeredGrad, cudaTextureObject_t)
__WAVELIFT_FETCH(tex2DLayeredGrad, cudaTextureObject_t)
__WAVELIFT_FETCH(texCubemapLayeredGrad, cudaTextureObject_t)
__WAVELIFT_FETCH(texCubemapLayeredLod, cudaTextureObject_t)
#undef __WAVELIFT_FETCH
#define __WAVELIFT_STORE(name)                                                                     \
  template <class = void> void name(...);                                                          \
  template <class T> void name(T, cudaSurfaceObject_t, int, ...);
__WAVELIFT_STORE(surf1Dwrite)
__WAVELIFT_STORE(surf2Dwrite)
__WAVELIFT_STORE(surf3Dwrite)
__WAVELIFT_STORE(surf1DLayeredwrite)
__WAVELIFT_STORE(surf2DLayeredwrite)
__WAVELIFT_STORE(surfCubemapwrite)
__WAVELIFT_STORE(surfCubemapLayeredwrite)
#undef __WAVELIFT_STORE

#endif
