// The 8-bit floats, in NVIDIA's encoding on every target. The instructions of
// gfx942 have another, and there HIP keeps these types from device code. So it
// is told of no particular target, and converts in software.

#ifndef WAVELIFT_FP8_H
#define WAVELIFT_FP8_H

#if defined(__gfx942__)
#include <hip/hip_bf16.h>
#include <hip/hip_fp16.h>
#pragma push_macro("__gfx942__")
#undef __gfx942__
#include <hip/hip_fp8.h>
#pragma pop_macro("__gfx942__")
#else
#include <hip/hip_fp8.h>
#endif

#endif
