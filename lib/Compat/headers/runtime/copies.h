// Copies and fills that CUDA makes and ROCm refuses. HIP's functions are wrapped for the rest of
// the file, so that:
//
//   - a copy to or from a symbol may leave its direction to the runtime;
//   - a __managed__ variable is a symbol, and is managed memory before the first launch too;
//   - an empty copy or fill may be captured, and a synchronous one made beside a capture;
//   - the plain host memory that an asynchronous copy of rows reads is free again on return.

#ifndef WAVELIFT_COPIES_H
#define WAVELIFT_COPIES_H

#if (defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)) && !defined(__HIP_PLATFORM_NVIDIA__) &&    \
    !defined(__HIP_PLATFORM_SPIRV__)
#include "host_pointer.h"
#include "overloads.h"

#ifdef __cplusplus
#define WAVELIFT_OR(value) = value
extern "C++" {
#else
#define WAVELIFT_OR(value)
#endif

// ROCm comes to know the managed variables at the first launch, even at one that it refuses. Only
// HIP sources can name such variables.
#ifdef __HIP__
#include <hip/hip_runtime.h>
static __global__ void waveliftNothing() {}
static inline void waveliftStartManaged(void) {
  (void)hipLaunchKernel((const void *)waveliftNothing, dim3(0), dim3(0), NULL, 0, NULL);
}
#else
static inline void waveliftStartManaged(void) {}
#endif

// Returns the status of the call, which gets a second try in case it met a managed variable.
#define WAVELIFT_RETURN_WITH_MANAGED(call)                                                         \
  const hipError_t earlier = hipPeekAtLastError();                                                 \
  const hipError_t first = call;                                                                   \
  if (first != hipErrorInvalidValue && first != hipErrorNotSupported) return first;                \
  waveliftStartManaged();                                                                          \
  waveliftForgetError(earlier);                                                                    \
  return call

// Waits for work on the default stream, which a capture on another stream would forbid.
static inline hipError_t waveliftWaitFor(hipError_t status) {
  hipStreamCaptureMode mode = hipStreamCaptureModeRelaxed;
  if (status != hipSuccess) return status;
  (void)hipThreadExchangeStreamCaptureMode(&mode);
  status = hipStreamSynchronize(NULL);
  (void)hipThreadExchangeStreamCaptureMode(&mode);
  return status;
}

// CUDA has read plain host memory by the time that it returns, unless the copy is captured.
static inline hipError_t waveliftRelease(hipError_t status, const void *source,
                                         hipStream_t stream) {
  hipStreamCaptureMode mode = hipStreamCaptureModeRelaxed;
  hipStreamCaptureStatus capture = hipStreamCaptureStatusNone;
  hipPointerAttribute_t memory;
  if (status != hipSuccess || !source ||
      waveliftPointerGetAttributes(&memory, source) != hipSuccess ||
      memory.type != hipMemoryTypeUnregistered)
    return status;
  if (stream) status = hipStreamIsCapturing(stream, &capture);
  if (status != hipSuccess || capture != hipStreamCaptureStatusNone) return status;
  (void)hipThreadExchangeStreamCaptureMode(&mode);
  status = hipStreamSynchronize(stream);
  (void)hipThreadExchangeStreamCaptureMode(&mode);
  return status;
}

// Copies

static inline hipError_t wavelift_hipMemcpyAsync(void *target, const void *source, size_t bytes,
                                                 hipMemcpyKind kind,
                                                 hipStream_t stream WAVELIFT_OR(NULL)) {
  WAVELIFT_RETURN_WITH_MANAGED(bytes ? hipMemcpyAsync(target, source, bytes, kind, stream)
                                     : hipSuccess);
}

static inline hipError_t wavelift_hipMemcpy(void *target, const void *source, size_t bytes,
                                            hipMemcpyKind kind) {
  const hipError_t status = wavelift_hipMemcpyAsync(target, source, bytes, kind, NULL);
  return kind == hipMemcpyDeviceToDevice ? status : waveliftWaitFor(status);
}

static inline hipError_t wavelift_hipMemcpy2DAsync(void *target, size_t targetPitch,
                                                   const void *source, size_t sourcePitch,
                                                   size_t width, size_t height, hipMemcpyKind kind,
                                                   hipStream_t stream WAVELIFT_OR(NULL)) {
  if (!width || !height) return hipSuccess;
  return waveliftRelease(
      hipMemcpy2DAsync(target, targetPitch, source, sourcePitch, width, height, kind, stream),
      source, stream);
}

static inline hipError_t wavelift_hipMemcpy2D(void *target, size_t targetPitch, const void *source,
                                              size_t sourcePitch, size_t width, size_t height,
                                              hipMemcpyKind kind) {
  return waveliftWaitFor(wavelift_hipMemcpy2DAsync(target, targetPitch, source, sourcePitch, width,
                                                   height, kind, NULL));
}

static inline hipError_t wavelift_hipMemcpy2DToArrayAsync(hipArray_t target, size_t x, size_t y,
                                                          const void *source, size_t pitch,
                                                          size_t width, size_t height,
                                                          hipMemcpyKind kind,
                                                          hipStream_t stream WAVELIFT_OR(NULL)) {
  return waveliftRelease(
      hipMemcpy2DToArrayAsync(target, x, y, source, pitch, width, height, kind, stream), source,
      stream);
}

static inline hipError_t wavelift_hipMemcpy3DAsync(const hipMemcpy3DParms *copy,
                                                   hipStream_t stream WAVELIFT_OR(NULL)) {
  if (copy && !(copy->extent.width && copy->extent.height && copy->extent.depth)) return hipSuccess;
  return waveliftRelease(hipMemcpy3DAsync(copy, stream), copy ? copy->srcPtr.ptr : NULL, stream);
}

static inline hipError_t wavelift_hipMemcpy3D(const hipMemcpy3DParms *copy) {
  return waveliftWaitFor(wavelift_hipMemcpy3DAsync(copy, NULL));
}

// Fills

static inline hipError_t wavelift_hipMemsetAsync(void *target, int value, size_t bytes,
                                                 hipStream_t stream WAVELIFT_OR(NULL)) {
  WAVELIFT_RETURN_WITH_MANAGED(bytes ? hipMemsetAsync(target, value, bytes, stream) : hipSuccess);
}

static inline hipError_t wavelift_hipMemset(void *target, int value, size_t bytes) {
  return waveliftWaitFor(wavelift_hipMemsetAsync(target, value, bytes, NULL));
}

static inline hipError_t wavelift_hipMemset2DAsync(void *target, size_t pitch, int value,
                                                   size_t width, size_t height,
                                                   hipStream_t stream WAVELIFT_OR(NULL)) {
  WAVELIFT_RETURN_WITH_MANAGED(
      width && height ? hipMemset2DAsync(target, pitch, value, width, height, stream) : hipSuccess);
}

static inline hipError_t wavelift_hipMemset2D(void *target, size_t pitch, int value, size_t width,
                                              size_t height) {
  return waveliftWaitFor(wavelift_hipMemset2DAsync(target, pitch, value, width, height, NULL));
}

// Symbols

static inline hipError_t waveliftFindSymbol(void **address, size_t *bytes, const void *symbol) {
  const hipError_t earlier = hipPeekAtLastError();
  hipError_t status = hipGetSymbolAddress(address, symbol);
  if (status == hipSuccess) return hipGetSymbolSize(bytes, symbol);
  if (status != hipErrorInvalidSymbol) return status;
  waveliftStartManaged();
  // A second query leaves the first one's error as the last.
  if (hipMemGetAddressRange(address, bytes, (void *)symbol) != hipSuccess || *address != symbol)
    return hipGetSymbolAddress(address, symbol);
  waveliftForgetError(earlier);
  return hipSuccess;
}

static inline hipError_t wavelift_hipGetSymbolAddress(void **address, const void *symbol) {
  size_t bytes = 0;
  return waveliftFindSymbol(address, &bytes, symbol);
}

static inline hipError_t wavelift_hipGetSymbolSize(size_t *bytes, const void *symbol) {
  void *address = NULL;
  return waveliftFindSymbol(&address, bytes, symbol);
}

// Where a part of a symbol lies; null, which no copy takes, if it is not within the symbol.
static inline hipError_t waveliftFindPart(void **address, const void *symbol, size_t bytes,
                                          size_t offset) {
  size_t size = 0;
  const hipError_t status = waveliftFindSymbol(address, &size, symbol);
  *address = status == hipSuccess && offset <= size && bytes <= size - offset
                 ? (char *)*address + offset
                 : NULL;
  return status;
}

static inline hipError_t wavelift_hipMemcpyToSymbolAsync(
    const void *symbol, const void *source, size_t bytes, size_t offset WAVELIFT_OR(0),
    hipMemcpyKind kind WAVELIFT_OR(hipMemcpyHostToDevice), hipStream_t stream WAVELIFT_OR(NULL)) {
  void *target = NULL;
  const hipError_t status = waveliftFindPart(&target, symbol, bytes, offset);
  return status == hipSuccess ? wavelift_hipMemcpyAsync(target, source, bytes, kind, stream)
                              : status;
}

static inline hipError_t wavelift_hipMemcpyFromSymbolAsync(
    void *target, const void *symbol, size_t bytes, size_t offset WAVELIFT_OR(0),
    hipMemcpyKind kind WAVELIFT_OR(hipMemcpyDeviceToHost), hipStream_t stream WAVELIFT_OR(NULL)) {
  void *source = NULL;
  const hipError_t status = waveliftFindPart(&source, symbol, bytes, offset);
  return status == hipSuccess ? wavelift_hipMemcpyAsync(target, source, bytes, kind, stream)
                              : status;
}

static inline hipError_t
wavelift_hipMemcpyToSymbol(const void *symbol, const void *source, size_t bytes,
                           size_t offset WAVELIFT_OR(0),
                           hipMemcpyKind kind WAVELIFT_OR(hipMemcpyHostToDevice)) {
  return waveliftWaitFor(
      wavelift_hipMemcpyToSymbolAsync(symbol, source, bytes, offset, kind, NULL));
}

static inline hipError_t
wavelift_hipMemcpyFromSymbol(void *target, const void *symbol, size_t bytes,
                             size_t offset WAVELIFT_OR(0),
                             hipMemcpyKind kind WAVELIFT_OR(hipMemcpyDeviceToHost)) {
  return waveliftWaitFor(
      wavelift_hipMemcpyFromSymbolAsync(target, symbol, bytes, offset, kind, NULL));
}

#ifdef __cplusplus

// The forms that take the variable itself.
template <class Symbol>
static hipError_t wavelift_hipGetSymbolAddress(void **address, const Symbol &symbol) {
  return wavelift_hipGetSymbolAddress(address, (const void *)&symbol);
}

template <class Symbol>
static hipError_t wavelift_hipGetSymbolSize(size_t *bytes, const Symbol &symbol) {
  return wavelift_hipGetSymbolSize(bytes, (const void *)&symbol);
}

template <class Symbol>
static hipError_t wavelift_hipMemcpyToSymbol(const Symbol &symbol, const void *source, size_t bytes,
                                             size_t offset = 0,
                                             hipMemcpyKind kind = hipMemcpyHostToDevice) {
  return wavelift_hipMemcpyToSymbol((const void *)&symbol, source, bytes, offset, kind);
}

template <class Symbol>
static hipError_t wavelift_hipMemcpyFromSymbol(void *target, const Symbol &symbol, size_t bytes,
                                               size_t offset = 0,
                                               hipMemcpyKind kind = hipMemcpyDeviceToHost) {
  return wavelift_hipMemcpyFromSymbol(target, (const void *)&symbol, bytes, offset, kind);
}

template <class Symbol>
static hipError_t wavelift_hipMemcpyToSymbolAsync(const Symbol &symbol, const void *source,
                                                  size_t bytes, size_t offset = 0,
                                                  hipMemcpyKind kind = hipMemcpyHostToDevice,
                                                  hipStream_t stream = NULL) {
  return wavelift_hipMemcpyToSymbolAsync((const void *)&symbol, source, bytes, offset, kind,
                                         stream);
}

template <class Symbol>
static hipError_t wavelift_hipMemcpyFromSymbolAsync(void *target, const Symbol &symbol,
                                                    size_t bytes, size_t offset = 0,
                                                    hipMemcpyKind kind = hipMemcpyDeviceToHost,
                                                    hipStream_t stream = NULL) {
  return wavelift_hipMemcpyFromSymbolAsync(target, (const void *)&symbol, bytes, offset, kind,
                                           stream);
}

// Hints, in the forms that name a device and a location.
static inline hipError_t wavelift_hipMemPrefetchAsync(const void *memory, size_t bytes, int device,
                                                      hipStream_t stream = NULL) {
  WAVELIFT_RETURN_WITH_MANAGED(hipMemPrefetchAsync(memory, bytes, device, stream));
}

static inline hipError_t wavelift_hipMemPrefetchAsync(const void *memory, size_t bytes,
                                                      hipMemLocation location, unsigned flags,
                                                      hipStream_t stream = NULL) {
  WAVELIFT_RETURN_WITH_MANAGED(hipMemPrefetchAsync(memory, bytes, location, flags, stream));
}

template <class Place>
static hipError_t wavelift_hipMemAdvise(const void *memory, size_t bytes, hipMemoryAdvise advice,
                                        Place place) {
  WAVELIFT_RETURN_WITH_MANAGED(hipMemAdvise(memory, bytes, advice, place));
}

} // extern "C++"

// wavelift/address.h has forms of its own for these.
#ifndef WAVELIFT_ADDRESS_H
#define hipMemPrefetchAsync wavelift_hipMemPrefetchAsync
#define hipMemAdvise wavelift_hipMemAdvise
#endif
#endif

#undef WAVELIFT_OR
#undef WAVELIFT_RETURN_WITH_MANAGED

// With per-thread default streams, HIP has macros of these names too.
#undef hipMemcpy
#define hipMemcpy wavelift_hipMemcpy
#undef hipMemcpyAsync
#define hipMemcpyAsync wavelift_hipMemcpyAsync
#undef hipMemcpy2D
#define hipMemcpy2D wavelift_hipMemcpy2D
#undef hipMemcpy2DAsync
#define hipMemcpy2DAsync wavelift_hipMemcpy2DAsync
#undef hipMemcpy2DToArrayAsync
#define hipMemcpy2DToArrayAsync wavelift_hipMemcpy2DToArrayAsync
#undef hipMemcpy3D
#define hipMemcpy3D wavelift_hipMemcpy3D
#undef hipMemcpy3DAsync
#define hipMemcpy3DAsync wavelift_hipMemcpy3DAsync
#undef hipMemset
#define hipMemset wavelift_hipMemset
#undef hipMemsetAsync
#define hipMemsetAsync wavelift_hipMemsetAsync
#undef hipMemset2D
#define hipMemset2D wavelift_hipMemset2D
#undef hipMemset2DAsync
#define hipMemset2DAsync wavelift_hipMemset2DAsync
#undef hipGetSymbolAddress
#define hipGetSymbolAddress wavelift_hipGetSymbolAddress
#undef hipGetSymbolSize
#define hipGetSymbolSize wavelift_hipGetSymbolSize
#undef hipMemcpyToSymbol
#define hipMemcpyToSymbol wavelift_hipMemcpyToSymbol
#undef hipMemcpyToSymbolAsync
#define hipMemcpyToSymbolAsync wavelift_hipMemcpyToSymbolAsync
#undef hipMemcpyFromSymbol
#define hipMemcpyFromSymbol wavelift_hipMemcpyFromSymbol
#undef hipMemcpyFromSymbolAsync
#define hipMemcpyFromSymbolAsync wavelift_hipMemcpyFromSymbolAsync

#endif
#endif
