// The cuDNN adapter: pooling, activation and softmax. See wavelift/cudnn.h.

#ifndef WAVELIFT_DNN_LAYERS_H
#define WAVELIFT_DNN_LAYERS_H

#if defined(__cplusplus) && (defined(__HIP__) || defined(__HIP_PLATFORM_AMD__))
#include "tensors.h"

enum cudnnPoolingMode_t {
  CUDNN_POOLING_MAX,
  CUDNN_POOLING_AVERAGE_COUNT_INCLUDE_PADDING,
  CUDNN_POOLING_AVERAGE_COUNT_EXCLUDE_PADDING,
  CUDNN_POOLING_MAX_DETERMINISTIC
};
enum cudnnActivationMode_t {
  CUDNN_ACTIVATION_SIGMOID,
  CUDNN_ACTIVATION_RELU,
  CUDNN_ACTIVATION_TANH,
  CUDNN_ACTIVATION_CLIPPED_RELU,
  CUDNN_ACTIVATION_ELU,
  CUDNN_ACTIVATION_IDENTITY
};
// These two have MIOpen's values.
enum cudnnSoftmaxAlgorithm_t { CUDNN_SOFTMAX_FAST, CUDNN_SOFTMAX_ACCURATE, CUDNN_SOFTMAX_LOG };
enum cudnnSoftmaxMode_t { CUDNN_SOFTMAX_MODE_INSTANCE, CUDNN_SOFTMAX_MODE_CHANNEL };

struct cudnnPoolingStruct {
  cudnnPoolingMode_t mode;
  cudnnNanPropagation_t nan;
  std::vector<int> window, padding, strides;
};
struct cudnnActivationStruct {
  cudnnActivationMode_t mode;
  cudnnNanPropagation_t nan;
  double coefficient;
};
typedef cudnnPoolingStruct *cudnnPoolingDescriptor_t;
typedef cudnnActivationStruct *cudnnActivationDescriptor_t;

namespace wavelift {
namespace dnn {

struct Pooling : Owned<miopenPoolingDescriptor_t, miopenDestroyPoolingDescriptor> {
  cudnnStatus_t set(const cudnnPoolingStruct *from) {
    if (!from) return CUDNN_STATUS_BAD_PARAM;
    const miopenPoolingMode_t modes[] = {miopenPoolingMax, miopenPoolingAverageInclusive,
                                         miopenPoolingAverage, miopenPoolingMax};
    isMax = modes[from->mode] == miopenPoolingMax;
    WAVELIFT_DNN_TRY(miopenCreatePoolingDescriptor(&get));
    WAVELIFT_DNN_TRY(miopenSetNdPoolingDescriptor(get, modes[from->mode], int(from->window.size()),
                                                  from->window.data(), from->padding.data(),
                                                  from->strides.data()));
    // The default is 8 bits, which cannot tell the elements of a large window apart.
    return statusOf(miopenSetPoolingIndexType(get, miopenIndexUint32));
  }
  bool isMax = false;
};

struct Activation : Owned<miopenActivationDescriptor_t, miopenDestroyActivationDescriptor> {
  cudnnStatus_t set(const cudnnActivationStruct *from) {
    if (!from) return CUDNN_STATUS_BAD_PARAM;
    const miopenActivationMode_t modes[] = {miopenActivationLOGISTIC, miopenActivationRELU,
                                            miopenActivationTANH,     miopenActivationCLIPPEDRELU,
                                            miopenActivationELU,      miopenActivationPASTHRU};
    // MIOpen's tanh is `beta * tanh(alpha * x)`, where cuDNN ignores the coefficient.
    const double alpha = from->mode == CUDNN_ACTIVATION_TANH ? 1 : from->coefficient;
    WAVELIFT_DNN_TRY(miopenCreateActivationDescriptor(&get));
    return statusOf(miopenSetActivationDescriptor(get, modes[from->mode], alpha, 1, 1));
  }
};

inline cudnnStatus_t pooledSizes(const cudnnPoolingStruct *pooling, const Shape *x,
                                 std::vector<int> &sizes) {
  if (!pooling || !x || x->sizes.size() != pooling->window.size() + 2)
    return CUDNN_STATUS_BAD_PARAM;
  sizes = x->sizes;
  for (size_t i = 0; i < pooling->window.size(); ++i)
    sizes[i + 2] =
        1 + (sizes[i + 2] + 2 * pooling->padding[i] - pooling->window[i]) / pooling->strides[i];
  return CUDNN_STATUS_SUCCESS;
}

// MIOpen's backward pass reads where each maximum was from the forward pass's workspace.
inline cudnnStatus_t locateMaxima(Context *context, const Pooling &pooling, const Tensor &xTensor,
                                  const void *x, const Tensor &yTensor, size_t yBytes) {
  Scratch &scratch = context->scratch();
  size_t bytes = 0;
  WAVELIFT_DNN_TRY(miopenPoolingGetWorkSpaceSizeV2(pooling.get, yTensor.get, &bytes));
  WAVELIFT_DNN_TRY(scratch.workspace.reserve(bytes));
  WAVELIFT_DNN_TRY(scratch.spare.reserve(yBytes));
  return statusOf(miopenPoolingForward(context->miopen, pooling.get, one(), xTensor.get, x, zero(),
                                       yTensor.get, scratch.spare.data, true,
                                       scratch.workspace.data, bytes));
}

} // namespace dnn
} // namespace wavelift

inline cudnnStatus_t cudnnCreatePoolingDescriptor(cudnnPoolingDescriptor_t *pooling) {
  return wavelift::dnn::create(pooling);
}

inline cudnnStatus_t cudnnDestroyPoolingDescriptor(cudnnPoolingDescriptor_t pooling) {
  return wavelift::dnn::destroy(pooling);
}

inline cudnnStatus_t cudnnSetPoolingNdDescriptor(cudnnPoolingDescriptor_t pooling,
                                                 cudnnPoolingMode_t mode, cudnnNanPropagation_t nan,
                                                 int rank, const int *window, const int *padding,
                                                 const int *strides) {
  if (!pooling || rank < 1) return CUDNN_STATUS_BAD_PARAM;
  for (int i = 0; i < rank; ++i)
    if (window[i] < 1 || padding[i] < 0 || strides[i] < 1) return CUDNN_STATUS_BAD_PARAM;
  pooling->mode = mode;
  pooling->nan = nan;
  pooling->window.assign(window, window + rank);
  pooling->padding.assign(padding, padding + rank);
  pooling->strides.assign(strides, strides + rank);
  return CUDNN_STATUS_SUCCESS;
}

inline cudnnStatus_t cudnnSetPooling2dDescriptor(cudnnPoolingDescriptor_t pooling,
                                                 cudnnPoolingMode_t mode, cudnnNanPropagation_t nan,
                                                 int h, int w, int hPad, int wPad, int hStep,
                                                 int wStep) {
  const int window[] = {h, w}, padding[] = {hPad, wPad}, strides[] = {hStep, wStep};
  return cudnnSetPoolingNdDescriptor(pooling, mode, nan, 2, window, padding, strides);
}

inline cudnnStatus_t cudnnGetPooling2dDescriptor(cudnnPoolingDescriptor_t pooling,
                                                 cudnnPoolingMode_t *mode,
                                                 cudnnNanPropagation_t *nan, int *h, int *w,
                                                 int *hPad, int *wPad, int *hStep, int *wStep) {
  *mode = pooling->mode;
  *nan = pooling->nan;
  WAVELIFT_DNN_TRY(wavelift::dnn::unpack(pooling->window, {h, w}));
  WAVELIFT_DNN_TRY(wavelift::dnn::unpack(pooling->padding, {hPad, wPad}));
  return wavelift::dnn::unpack(pooling->strides, {hStep, wStep});
}

inline cudnnStatus_t cudnnGetPoolingNdForwardOutputDim(cudnnPoolingDescriptor_t pooling,
                                                       cudnnTensorDescriptor_t xShape, int room,
                                                       int *sizes) {
  std::vector<int> all;
  WAVELIFT_DNN_TRY(wavelift::dnn::pooledSizes(pooling, xShape, all));
  wavelift::dnn::copyUpTo(room, all, sizes);
  return CUDNN_STATUS_SUCCESS;
}

inline cudnnStatus_t cudnnGetPooling2dForwardOutputDim(cudnnPoolingDescriptor_t pooling,
                                                       cudnnTensorDescriptor_t xShape, int *n,
                                                       int *c, int *h, int *w) {
  std::vector<int> all;
  WAVELIFT_DNN_TRY(wavelift::dnn::pooledSizes(pooling, xShape, all));
  return wavelift::dnn::unpack(all, {n, c, h, w});
}

inline cudnnStatus_t cudnnPoolingForward(cudnnHandle_t handle, cudnnPoolingDescriptor_t descriptor,
                                         const void *alpha, cudnnTensorDescriptor_t xShape,
                                         const void *x, const void *beta,
                                         cudnnTensorDescriptor_t yShape, void *y) {
  using namespace wavelift::dnn;
  Pooling pooling;
  Operand xTensor(handle);
  WAVELIFT_DNN_TRY(pooling.set(descriptor));
  WAVELIFT_DNN_TRY(xTensor.open(xShape, x, true));
  return produceLayer(
      handle, alpha, beta, yShape, y, false, [&](miopenTensorDescriptor_t tensor, void *out) {
        return miopenPoolingForward(handle->miopen, pooling.get, one(), xTensor.get, xTensor.data,
                                    zero(), tensor, out, false, nullptr, 0);
      });
}

inline cudnnStatus_t cudnnPoolingBackward(cudnnHandle_t handle, cudnnPoolingDescriptor_t descriptor,
                                          const void *alpha, cudnnTensorDescriptor_t yShape,
                                          const void *y, cudnnTensorDescriptor_t dyShape,
                                          const void *dy, cudnnTensorDescriptor_t xShape,
                                          const void *x, const void *beta,
                                          cudnnTensorDescriptor_t dxShape, void *dx) {
  using namespace wavelift::dnn;
  Pooling pooling;
  Operand yTensor(handle), dyTensor(handle), xTensor(handle);
  // For an average, cuDNN lets the caller leave out x and y.
  WAVELIFT_DNN_TRY(pooling.set(descriptor));
  WAVELIFT_DNN_TRY(yTensor.open(yShape ? yShape : dyShape, y, true));
  WAVELIFT_DNN_TRY(dyTensor.open(dyShape, dy, true));
  WAVELIFT_DNN_TRY(xTensor.open(xShape ? xShape : dxShape, x, true));
  if (pooling.isMax && (!yShape || !x)) return CUDNN_STATUS_BAD_PARAM;
  if (pooling.isMax)
    WAVELIFT_DNN_TRY(
        locateMaxima(handle, pooling, xTensor, xTensor.data, yTensor, yTensor.shape.bytes()));
  return produceLayer(
      handle, alpha, beta, dxShape, dx, false, [&](miopenTensorDescriptor_t tensor, void *out) {
        return miopenPoolingBackward(handle->miopen, pooling.get, one(), yTensor.get, yTensor.data,
                                     dyTensor.get, dyTensor.data, xTensor.get, xTensor.data, zero(),
                                     tensor, out, handle->scratch().workspace.data);
      });
}

inline cudnnStatus_t cudnnCreateActivationDescriptor(cudnnActivationDescriptor_t *activation) {
  return wavelift::dnn::create(activation);
}

inline cudnnStatus_t cudnnDestroyActivationDescriptor(cudnnActivationDescriptor_t activation) {
  return wavelift::dnn::destroy(activation);
}

inline cudnnStatus_t cudnnSetActivationDescriptor(cudnnActivationDescriptor_t activation,
                                                  cudnnActivationMode_t mode,
                                                  cudnnNanPropagation_t nan, double coefficient) {
  *activation = {mode, nan, coefficient};
  return CUDNN_STATUS_SUCCESS;
}

inline cudnnStatus_t cudnnGetActivationDescriptor(cudnnActivationDescriptor_t activation,
                                                  cudnnActivationMode_t *mode,
                                                  cudnnNanPropagation_t *nan, double *coefficient) {
  *mode = activation->mode;
  *nan = activation->nan;
  *coefficient = activation->coefficient;
  return CUDNN_STATUS_SUCCESS;
}

inline cudnnStatus_t cudnnActivationForward(cudnnHandle_t handle,
                                            cudnnActivationDescriptor_t descriptor,
                                            const void *alpha, cudnnTensorDescriptor_t xShape,
                                            const void *x, const void *beta,
                                            cudnnTensorDescriptor_t yShape, void *y) {
  using namespace wavelift::dnn;
  Activation activation;
  Operand xTensor(handle);
  WAVELIFT_DNN_TRY(activation.set(descriptor));
  WAVELIFT_DNN_TRY(xTensor.open(xShape, x, true, true));
  return produceLayer(
      handle, alpha, beta, yShape, y, true, [&](miopenTensorDescriptor_t tensor, void *out) {
        return miopenActivationForward(handle->miopen, activation.get, one(), xTensor.get,
                                       xTensor.data, zero(), tensor, out);
      });
}

inline cudnnStatus_t cudnnActivationBackward(cudnnHandle_t handle,
                                             cudnnActivationDescriptor_t descriptor,
                                             const void *alpha, cudnnTensorDescriptor_t yShape,
                                             const void *y, cudnnTensorDescriptor_t dyShape,
                                             const void *dy, cudnnTensorDescriptor_t xShape,
                                             const void *x, const void *beta,
                                             cudnnTensorDescriptor_t dxShape, void *dx) {
  using namespace wavelift::dnn;
  Activation activation;
  Operand yTensor(handle), dyTensor(handle), xTensor(handle);
  WAVELIFT_DNN_TRY(activation.set(descriptor));
  WAVELIFT_DNN_TRY(yTensor.open(yShape, y, true, true));
  WAVELIFT_DNN_TRY(dyTensor.open(dyShape, dy, true, true));
  WAVELIFT_DNN_TRY(xTensor.open(xShape, x, true, true));
  return produceLayer(
      handle, alpha, beta, dxShape, dx, true, [&](miopenTensorDescriptor_t tensor, void *out) {
        return miopenActivationBackward(handle->miopen, activation.get, one(), yTensor.get,
                                        yTensor.data, dyTensor.get, dyTensor.data, xTensor.get,
                                        xTensor.data, zero(), tensor, out);
      });
}

inline cudnnStatus_t cudnnSoftmaxForward(cudnnHandle_t handle, cudnnSoftmaxAlgorithm_t algorithm,
                                         cudnnSoftmaxMode_t mode, const void *alpha,
                                         cudnnTensorDescriptor_t xShape, const void *x,
                                         const void *beta, cudnnTensorDescriptor_t yShape,
                                         void *y) {
  using namespace wavelift::dnn;
  Operand xTensor(handle);
  WAVELIFT_DNN_TRY(xTensor.open(xShape, x, true, true));
  return produceLayer(
      handle, alpha, beta, yShape, y, true, [&](miopenTensorDescriptor_t tensor, void *out) {
        return miopenSoftmaxForward_V2(handle->miopen, one(), xTensor.get, xTensor.data, zero(),
                                       tensor, out, miopenSoftmaxAlgorithm_t(algorithm),
                                       miopenSoftmaxMode_t(mode));
      });
}

inline cudnnStatus_t cudnnSoftmaxBackward(cudnnHandle_t handle, cudnnSoftmaxAlgorithm_t algorithm,
                                          cudnnSoftmaxMode_t mode, const void *alpha,
                                          cudnnTensorDescriptor_t yShape, const void *y,
                                          cudnnTensorDescriptor_t dyShape, const void *dy,
                                          const void *beta, cudnnTensorDescriptor_t dxShape,
                                          void *dx) {
  using namespace wavelift::dnn;
  Operand yTensor(handle), dyTensor(handle);
  WAVELIFT_DNN_TRY(yTensor.open(yShape, y, true, true));
  WAVELIFT_DNN_TRY(dyTensor.open(dyShape, dy, true, true));
  return produceLayer(
      handle, alpha, beta, dxShape, dx, true, [&](miopenTensorDescriptor_t tensor, void *out) {
        return miopenSoftmaxBackward_V2(
            handle->miopen, one(), yTensor.get, yTensor.data, dyTensor.get, dyTensor.data, zero(),
            tensor, out, miopenSoftmaxAlgorithm_t(algorithm), miopenSoftmaxMode_t(mode));
      });
}

#endif
#endif
