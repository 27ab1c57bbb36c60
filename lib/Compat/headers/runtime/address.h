// CUDA's CUdeviceptr is an integer, and HIP's hipDeviceptr_t is a void pointer. For code that
// calculates with device addresses, this header keeps the integer and lets HIP's functions take it.

#ifndef WAVELIFT_ADDRESS_H
#define WAVELIFT_ADDRESS_H

typedef unsigned long long waveliftDeviceptr_t;

#if defined(__cplusplus) && (defined(__HIP__) || defined(__HIP_PLATFORM_AMD__))
#include <hip/hip_runtime_api.h>

namespace wavelift {

// A call that fits one of HIP's own functions needs neither conversion, and so still takes that
// one.
struct In {
  In(waveliftDeviceptr_t address) : pointer(reinterpret_cast<void *>(address)) {}
  void *pointer;
};

struct Out {
  Out(waveliftDeviceptr_t *address) : pointer(reinterpret_cast<void **>(address)) {}
  void **pointer;
};

} // namespace wavelift

// An address as the fields of HIP's structs take it.
#define WAVELIFT_DEVICE_POINTER(address) ((hipDeviceptr_t)(address))

inline hipError_t hipMalloc(wavelift::Out a, size_t bytes) { return hipMalloc(a.pointer, bytes); }
inline hipError_t hipMallocAsync(wavelift::Out a, size_t bytes, hipStream_t stream) {
  return hipMallocAsync(a.pointer, bytes, stream);
}
inline hipError_t hipMallocFromPoolAsync(wavelift::Out a, size_t bytes, hipMemPool_t pool,
                                         hipStream_t stream) {
  return hipMallocFromPoolAsync(a.pointer, bytes, pool, stream);
}
inline hipError_t hipMallocManaged(wavelift::Out a, size_t bytes, unsigned flags) {
  return hipMallocManaged(a.pointer, bytes, flags);
}
inline hipError_t hipMemAllocPitch(wavelift::Out a, size_t *pitch, size_t width, size_t height,
                                   unsigned element) {
  return hipMemAllocPitch(a.pointer, pitch, width, height, element);
}
inline hipError_t hipFree(wavelift::In a) { return hipFree(a.pointer); }
inline hipError_t hipFreeAsync(wavelift::In a, hipStream_t stream) {
  return hipFreeAsync(a.pointer, stream);
}
inline hipError_t hipHostGetDevicePointer(wavelift::Out a, void *host, unsigned flags) {
  return hipHostGetDevicePointer(a.pointer, host, flags);
}
inline hipError_t hipModuleGetGlobal(wavelift::Out a, size_t *bytes, hipModule_t module,
                                     const char *name) {
  return hipModuleGetGlobal(a.pointer, bytes, module, name);
}
inline hipError_t hipMemGetAddressRange(wavelift::Out base, size_t *bytes, wavelift::In a) {
  return hipMemGetAddressRange(base.pointer, bytes, a.pointer);
}
inline hipError_t hipMemcpyHtoD(wavelift::In to, const void *from, size_t bytes) {
  return hipMemcpyHtoD(to.pointer, from, bytes);
}
inline hipError_t hipMemcpyDtoH(void *to, wavelift::In from, size_t bytes) {
  return hipMemcpyDtoH(to, from.pointer, bytes);
}
inline hipError_t hipMemcpyDtoD(wavelift::In to, wavelift::In from, size_t bytes) {
  return hipMemcpyDtoD(to.pointer, from.pointer, bytes);
}
inline hipError_t hipMemcpyHtoDAsync(wavelift::In to, const void *from, size_t bytes,
                                     hipStream_t stream) {
  return hipMemcpyHtoDAsync(to.pointer, from, bytes, stream);
}
inline hipError_t hipMemcpyDtoHAsync(void *to, wavelift::In from, size_t bytes,
                                     hipStream_t stream) {
  return hipMemcpyDtoHAsync(to, from.pointer, bytes, stream);
}
inline hipError_t hipMemcpyDtoDAsync(wavelift::In to, wavelift::In from, size_t bytes,
                                     hipStream_t stream) {
  return hipMemcpyDtoDAsync(to.pointer, from.pointer, bytes, stream);
}
inline hipError_t hipMemcpyAtoD(wavelift::In to, hipArray_t from, size_t offset, size_t bytes) {
  return hipMemcpyAtoD(to.pointer, from, offset, bytes);
}
inline hipError_t hipMemcpyDtoA(hipArray_t to, size_t offset, wavelift::In from, size_t bytes) {
  return hipMemcpyDtoA(to, offset, from.pointer, bytes);
}
inline hipError_t hipMemsetD8(wavelift::In a, unsigned char value, size_t count) {
  return hipMemsetD8(a.pointer, value, count);
}
inline hipError_t hipMemsetD8Async(wavelift::In a, unsigned char value, size_t count,
                                   hipStream_t stream) {
  return hipMemsetD8Async(a.pointer, value, count, stream);
}
inline hipError_t hipMemsetD2D8(wavelift::In a, size_t pitch, unsigned char value, size_t width,
                                size_t height) {
  return hipMemsetD2D8(a.pointer, pitch, value, width, height);
}
inline hipError_t hipMemsetD2D8Async(wavelift::In a, size_t pitch, unsigned char value,
                                     size_t width, size_t height, hipStream_t stream) {
  return hipMemsetD2D8Async(a.pointer, pitch, value, width, height, stream);
}
inline hipError_t hipMemsetD16(wavelift::In a, unsigned short value, size_t count) {
  return hipMemsetD16(a.pointer, value, count);
}
inline hipError_t hipMemsetD16Async(wavelift::In a, unsigned short value, size_t count,
                                    hipStream_t stream) {
  return hipMemsetD16Async(a.pointer, value, count, stream);
}
inline hipError_t hipMemsetD2D16(wavelift::In a, size_t pitch, unsigned short value, size_t width,
                                 size_t height) {
  return hipMemsetD2D16(a.pointer, pitch, value, width, height);
}
inline hipError_t hipMemsetD2D16Async(wavelift::In a, size_t pitch, unsigned short value,
                                      size_t width, size_t height, hipStream_t stream) {
  return hipMemsetD2D16Async(a.pointer, pitch, value, width, height, stream);
}
inline hipError_t hipMemsetD32(wavelift::In a, int value, size_t count) {
  return hipMemsetD32(a.pointer, value, count);
}
inline hipError_t hipMemsetD32Async(wavelift::In a, int value, size_t count, hipStream_t stream) {
  return hipMemsetD32Async(a.pointer, value, count, stream);
}
inline hipError_t hipMemsetD2D32(wavelift::In a, size_t pitch, int value, size_t width,
                                 size_t height) {
  return hipMemsetD2D32(a.pointer, pitch, value, width, height);
}
inline hipError_t hipMemsetD2D32Async(wavelift::In a, size_t pitch, int value, size_t width,
                                      size_t height, hipStream_t stream) {
  return hipMemsetD2D32Async(a.pointer, pitch, value, width, height, stream);
}
inline hipError_t hipMemAddressReserve(wavelift::Out a, size_t bytes, size_t alignment,
                                       wavelift::In wanted, unsigned long long flags) {
  return hipMemAddressReserve(a.pointer, bytes, alignment, wanted.pointer, flags);
}
inline hipError_t hipMemAddressFree(wavelift::In a, size_t bytes) {
  return hipMemAddressFree(a.pointer, bytes);
}
inline hipError_t hipMemMap(wavelift::In a, size_t bytes, size_t offset,
                            hipMemGenericAllocationHandle_t memory, unsigned long long flags) {
  return hipMemMap(a.pointer, bytes, offset, memory, flags);
}
inline hipError_t hipMemUnmap(wavelift::In a, size_t bytes) {
  return hipMemUnmap(a.pointer, bytes);
}
inline hipError_t hipMemSetAccess(wavelift::In a, size_t bytes, const hipMemAccessDesc *access,
                                  size_t count) {
  return hipMemSetAccess(a.pointer, bytes, access, count);
}
inline hipError_t hipMemGetAccess(unsigned long long *flags, const hipMemLocation *location,
                                  wavelift::In a) {
  return hipMemGetAccess(flags, location, a.pointer);
}
inline hipError_t hipMemAdvise(wavelift::In a, size_t bytes, hipMemoryAdvise advice, int device) {
  return hipMemAdvise(a.pointer, bytes, advice, device);
}
inline hipError_t hipMemPrefetchAsync(wavelift::In a, size_t bytes, int device,
                                      hipStream_t stream) {
  return hipMemPrefetchAsync(a.pointer, bytes, device, stream);
}
inline hipError_t hipMemRangeGetAttribute(void *data, size_t size, hipMemRangeAttribute attribute,
                                          wavelift::In a, size_t bytes) {
  return hipMemRangeGetAttribute(data, size, attribute, a.pointer, bytes);
}
inline hipError_t hipPointerGetAttribute(void *data, hipPointer_attribute attribute,
                                         wavelift::In a) {
  return hipPointerGetAttribute(data, attribute, a.pointer);
}
inline hipError_t hipPointerSetAttribute(const void *data, hipPointer_attribute attribute,
                                         wavelift::In a) {
  return hipPointerSetAttribute(data, attribute, a.pointer);
}
inline hipError_t hipDrvPointerGetAttributes(unsigned count, hipPointer_attribute *attributes,
                                             void **data, wavelift::In a) {
  return hipDrvPointerGetAttributes(count, attributes, data, a.pointer);
}
inline hipError_t hipStreamAttachMemAsync(hipStream_t stream, wavelift::In a, size_t bytes,
                                          unsigned flags) {
  return hipStreamAttachMemAsync(stream, a.pointer, bytes, flags);
}
inline hipError_t hipStreamWaitValue32(hipStream_t stream, wavelift::In a, uint32_t value,
                                       unsigned flags) {
  return hipStreamWaitValue32(stream, a.pointer, value, flags);
}
inline hipError_t hipStreamWaitValue64(hipStream_t stream, wavelift::In a, uint64_t value,
                                       unsigned flags) {
  return hipStreamWaitValue64(stream, a.pointer, value, flags);
}
inline hipError_t hipStreamWriteValue32(hipStream_t stream, wavelift::In a, uint32_t value,
                                        unsigned flags) {
  return hipStreamWriteValue32(stream, a.pointer, value, flags);
}
inline hipError_t hipStreamWriteValue64(hipStream_t stream, wavelift::In a, uint64_t value,
                                        unsigned flags) {
  return hipStreamWriteValue64(stream, a.pointer, value, flags);
}
inline hipError_t hipIpcGetMemHandle(hipIpcMemHandle_t *handle, wavelift::In a) {
  return hipIpcGetMemHandle(handle, a.pointer);
}
inline hipError_t hipIpcOpenMemHandle(wavelift::Out a, hipIpcMemHandle_t handle, unsigned flags) {
  return hipIpcOpenMemHandle(a.pointer, handle, flags);
}
inline hipError_t hipIpcCloseMemHandle(wavelift::In a) { return hipIpcCloseMemHandle(a.pointer); }
inline hipError_t hipMemPoolExportPointer(hipMemPoolPtrExportData *data, wavelift::In a) {
  return hipMemPoolExportPointer(data, a.pointer);
}
inline hipError_t hipMemPoolImportPointer(wavelift::Out a, hipMemPool_t pool,
                                          hipMemPoolPtrExportData *data) {
  return hipMemPoolImportPointer(a.pointer, pool, data);
}
inline hipError_t hipExternalMemoryGetMappedBuffer(wavelift::Out a, hipExternalMemory_t memory,
                                                   const hipExternalMemoryBufferDesc *buffer) {
  return hipExternalMemoryGetMappedBuffer(a.pointer, memory, buffer);
}
inline hipError_t hipGraphicsResourceGetMappedPointer(wavelift::Out a, size_t *bytes,
                                                      hipGraphicsResource_t resource) {
  return hipGraphicsResourceGetMappedPointer(a.pointer, bytes, resource);
}

#else
#define WAVELIFT_DEVICE_POINTER(address) (address)
#endif

#endif
