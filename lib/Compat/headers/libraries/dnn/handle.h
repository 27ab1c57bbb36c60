// The cuDNN adapter: statuses, and the handle with its memory. See wavelift/cudnn.h.

#ifndef WAVELIFT_DNN_HANDLE_H
#define WAVELIFT_DNN_HANDLE_H

#if defined(__cplusplus) && (defined(__HIP__) || defined(__HIP_PLATFORM_AMD__))
#include <hip/hip_runtime_api.h>
#include <map>
#include <miopen/miopen.h>
#include <new>
#include <vector>

#define CUDNN_MAJOR 8
#define CUDNN_MINOR 9
#define CUDNN_PATCHLEVEL 7
#define CUDNN_VERSION 8907
#define CUDNNWINAPI

enum cudnnStatus_t {
  CUDNN_STATUS_SUCCESS,
  CUDNN_STATUS_NOT_INITIALIZED,
  CUDNN_STATUS_ALLOC_FAILED,
  CUDNN_STATUS_BAD_PARAM,
  CUDNN_STATUS_INTERNAL_ERROR,
  CUDNN_STATUS_INVALID_VALUE,
  CUDNN_STATUS_ARCH_MISMATCH,
  CUDNN_STATUS_MAPPING_ERROR,
  CUDNN_STATUS_EXECUTION_FAILED,
  CUDNN_STATUS_NOT_SUPPORTED,
  CUDNN_STATUS_LICENSE_ERROR,
  CUDNN_STATUS_RUNTIME_PREREQUISITE_MISSING,
  CUDNN_STATUS_RUNTIME_IN_PROGRESS,
  CUDNN_STATUS_RUNTIME_FP_OVERFLOW,
  CUDNN_STATUS_VERSION_MISMATCH
};

// Returns from the calling function unless the call, to either library, succeeds.
#define WAVELIFT_DNN_TRY(call)                                                                     \
  do {                                                                                             \
    if (const cudnnStatus_t failure = ::wavelift::dnn::statusOf(call)) return failure;             \
  } while (0)

namespace wavelift {
namespace dnn {

inline cudnnStatus_t statusOf(cudnnStatus_t status) { return status; }

inline cudnnStatus_t statusOf(hipError_t status) {
  if (status == hipErrorOutOfMemory) return CUDNN_STATUS_ALLOC_FAILED;
  return status == hipSuccess ? CUDNN_STATUS_SUCCESS : CUDNN_STATUS_EXECUTION_FAILED;
}

inline cudnnStatus_t statusOf(miopenStatus_t status) {
  switch (status) {
  case miopenStatusSuccess:
    return CUDNN_STATUS_SUCCESS;
  case miopenStatusNotInitialized:
    return CUDNN_STATUS_NOT_INITIALIZED;
  case miopenStatusInvalidValue:
  case miopenStatusBadParm:
    return CUDNN_STATUS_BAD_PARAM;
  case miopenStatusAllocFailed:
    return CUDNN_STATUS_ALLOC_FAILED;
  case miopenStatusNotImplemented:
  case miopenStatusUnsupportedOp:
    return CUDNN_STATUS_NOT_SUPPORTED;
  case miopenStatusVersionMismatch:
    return CUDNN_STATUS_VERSION_MISMATCH;
  default:
    return CUDNN_STATUS_INTERNAL_ERROR;
  }
}

// One of MIOpen's descriptors, for the length of a call.
template <class Descriptor, miopenStatus_t (*destroy)(Descriptor)> struct Owned {
  Owned() = default;
  Owned(const Owned &) = delete;
  ~Owned() {
    if (get) destroy(get);
  }
  Descriptor get = nullptr;
};

// Device memory that only grows.
struct Buffer {
  Buffer() = default;
  Buffer(const Buffer &) = delete;
  ~Buffer() {
    if (data) (void)hipFree(data);
  }

  hipError_t reserve(size_t wanted) {
    if (wanted <= bytes) return hipSuccess;
    // Freeing waits for the work that may still use the memory.
    hipError_t status = data ? hipFree(data) : hipSuccess;
    data = nullptr;
    if (status == hipSuccess) status = hipMalloc(&data, wanted);
    bytes = status == hipSuccess ? wanted : 0;
    return status;
  }

  void *data = nullptr;
  size_t bytes = 0;
};

struct Scratch {
  Buffer result;    // A result on its way to being blended.
  Buffer spare;     // A flipped filter, or an output that nobody asked for.
  Buffer workspace; // MIOpen's own.
  // Copies of a call's tensors in a form that MIOpen can take, and how many are in use.
  std::map<int, Buffer> copies;
  int copiesInUse = 0;
};

struct Context {
  Scratch &scratch() { return scratchOfStream[stream]; }

  miopenHandle_t miopen = nullptr;
  hipStream_t stream = nullptr;
  // Work on different streams may overlap, so they share no memory.
  std::map<hipStream_t, Scratch> scratchOfStream;
  // What MIOpen's search found for each convolution that has run.
  std::map<std::vector<int>, miopenConvAlgoPerf_t> algorithms;
};

template <class Object> cudnnStatus_t create(Object **object) {
  if (!object) return CUDNN_STATUS_BAD_PARAM;
  *object = new (std::nothrow) Object();
  return *object ? CUDNN_STATUS_SUCCESS : CUDNN_STATUS_ALLOC_FAILED;
}

template <class Object> cudnnStatus_t destroy(Object *object) {
  delete object;
  return CUDNN_STATUS_SUCCESS;
}

} // namespace dnn
} // namespace wavelift

// The tags are cuDNN's, since programs declare them ahead.
struct cudnnContext : wavelift::dnn::Context {};
typedef cudnnContext *cudnnHandle_t;

inline size_t cudnnGetVersion() { return CUDNN_VERSION; }

inline const char *cudnnGetErrorString(cudnnStatus_t status) {
  switch (status) {
  case CUDNN_STATUS_SUCCESS:
    return "CUDNN_STATUS_SUCCESS";
  case CUDNN_STATUS_NOT_INITIALIZED:
    return "CUDNN_STATUS_NOT_INITIALIZED";
  case CUDNN_STATUS_ALLOC_FAILED:
    return "CUDNN_STATUS_ALLOC_FAILED";
  case CUDNN_STATUS_BAD_PARAM:
    return "CUDNN_STATUS_BAD_PARAM";
  case CUDNN_STATUS_INTERNAL_ERROR:
    return "CUDNN_STATUS_INTERNAL_ERROR";
  case CUDNN_STATUS_EXECUTION_FAILED:
    return "CUDNN_STATUS_EXECUTION_FAILED";
  case CUDNN_STATUS_NOT_SUPPORTED:
    return "CUDNN_STATUS_NOT_SUPPORTED";
  case CUDNN_STATUS_VERSION_MISMATCH:
    return "CUDNN_STATUS_VERSION_MISMATCH";
  default:
    return "CUDNN_UNKNOWN_STATUS";
  }
}

inline cudnnStatus_t cudnnDestroy(cudnnHandle_t handle) {
  if (handle && handle->miopen) WAVELIFT_DNN_TRY(miopenDestroy(handle->miopen));
  return wavelift::dnn::destroy(handle);
}

// cuDNN starts on the default stream, where MIOpen might make a stream of its own.
inline cudnnStatus_t cudnnCreate(cudnnHandle_t *handle) {
  WAVELIFT_DNN_TRY(wavelift::dnn::create(handle));
  const miopenStatus_t status = miopenCreateWithStream(&(*handle)->miopen, nullptr);
  if (status != miopenStatusSuccess) {
    delete *handle;
    *handle = nullptr;
  }
  return wavelift::dnn::statusOf(status);
}

inline cudnnStatus_t cudnnSetStream(cudnnHandle_t handle, hipStream_t stream) {
  if (!handle) return CUDNN_STATUS_BAD_PARAM;
  WAVELIFT_DNN_TRY(miopenSetStream(handle->miopen, stream));
  handle->stream = stream;
  return CUDNN_STATUS_SUCCESS;
}

inline cudnnStatus_t cudnnGetStream(cudnnHandle_t handle, hipStream_t *stream) {
  if (!handle) return CUDNN_STATUS_BAD_PARAM;
  *stream = handle->stream;
  return CUDNN_STATUS_SUCCESS;
}

#endif
#endif
