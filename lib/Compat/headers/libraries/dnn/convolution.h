// The cuDNN adapter: convolutions and their gradients. See wavelift/cudnn.h.

#ifndef WAVELIFT_DNN_CONVOLUTION_H
#define WAVELIFT_DNN_CONVOLUTION_H

#if defined(__cplusplus) && (defined(__HIP__) || defined(__HIP_PLATFORM_AMD__))
#include "convolver.h"
#include "layers.h"

// MIOpen chooses the algorithm, whichever of these is asked for.
enum cudnnConvolutionFwdAlgo_t {
  CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_GEMM,
  CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_PRECOMP_GEMM,
  CUDNN_CONVOLUTION_FWD_ALGO_GEMM,
  CUDNN_CONVOLUTION_FWD_ALGO_DIRECT,
  CUDNN_CONVOLUTION_FWD_ALGO_FFT,
  CUDNN_CONVOLUTION_FWD_ALGO_FFT_TILING,
  CUDNN_CONVOLUTION_FWD_ALGO_WINOGRAD,
  CUDNN_CONVOLUTION_FWD_ALGO_WINOGRAD_NONFUSED,
  CUDNN_CONVOLUTION_FWD_ALGO_COUNT
};
enum cudnnConvolutionFwdPreference_t {
  CUDNN_CONVOLUTION_FWD_NO_WORKSPACE,
  CUDNN_CONVOLUTION_FWD_PREFER_FASTEST,
  CUDNN_CONVOLUTION_FWD_SPECIFY_WORKSPACE_LIMIT
};
enum cudnnConvolutionBwdDataAlgo_t {
  CUDNN_CONVOLUTION_BWD_DATA_ALGO_0,
  CUDNN_CONVOLUTION_BWD_DATA_ALGO_1,
  CUDNN_CONVOLUTION_BWD_DATA_ALGO_FFT,
  CUDNN_CONVOLUTION_BWD_DATA_ALGO_FFT_TILING,
  CUDNN_CONVOLUTION_BWD_DATA_ALGO_WINOGRAD,
  CUDNN_CONVOLUTION_BWD_DATA_ALGO_WINOGRAD_NONFUSED,
  CUDNN_CONVOLUTION_BWD_DATA_ALGO_COUNT
};
enum cudnnConvolutionBwdDataPreference_t {
  CUDNN_CONVOLUTION_BWD_DATA_NO_WORKSPACE,
  CUDNN_CONVOLUTION_BWD_DATA_PREFER_FASTEST,
  CUDNN_CONVOLUTION_BWD_DATA_SPECIFY_WORKSPACE_LIMIT
};
enum cudnnConvolutionBwdFilterAlgo_t {
  CUDNN_CONVOLUTION_BWD_FILTER_ALGO_0,
  CUDNN_CONVOLUTION_BWD_FILTER_ALGO_1,
  CUDNN_CONVOLUTION_BWD_FILTER_ALGO_FFT,
  CUDNN_CONVOLUTION_BWD_FILTER_ALGO_3,
  CUDNN_CONVOLUTION_BWD_FILTER_ALGO_WINOGRAD,
  CUDNN_CONVOLUTION_BWD_FILTER_ALGO_WINOGRAD_NONFUSED,
  CUDNN_CONVOLUTION_BWD_FILTER_ALGO_FFT_TILING,
  CUDNN_CONVOLUTION_BWD_FILTER_ALGO_COUNT
};
enum cudnnConvolutionBwdFilterPreference_t {
  CUDNN_CONVOLUTION_BWD_FILTER_NO_WORKSPACE,
  CUDNN_CONVOLUTION_BWD_FILTER_PREFER_FASTEST,
  CUDNN_CONVOLUTION_BWD_FILTER_SPECIFY_WORKSPACE_LIMIT
};
enum cudnnDeterminism_t { CUDNN_NON_DETERMINISTIC, CUDNN_DETERMINISTIC };

namespace wavelift {
namespace dnn {

template <class Algorithm> struct Performance {
  Algorithm algo;
  cudnnStatus_t status;
  float time;
  size_t memory;
  cudnnDeterminism_t determinism;
  cudnnMathType_t mathType;
  int reserved[3];
};

// Answers any search with one algorithm that needs no workspace from the caller.
template <class Algorithm>
cudnnStatus_t offer(int room, int *count, Performance<Algorithm> *results) {
  if (room < 1) return CUDNN_STATUS_BAD_PARAM;
  *count = 1;
  *results = Performance<Algorithm>();
  return CUDNN_STATUS_SUCCESS;
}

template <class Value> cudnnStatus_t answer(Value *target, Value value) {
  *target = value;
  return CUDNN_STATUS_SUCCESS;
}

} // namespace dnn
} // namespace wavelift

using cudnnConvolutionFwdAlgoPerf_t = wavelift::dnn::Performance<cudnnConvolutionFwdAlgo_t>;
using cudnnConvolutionBwdDataAlgoPerf_t = wavelift::dnn::Performance<cudnnConvolutionBwdDataAlgo_t>;
using cudnnConvolutionBwdFilterAlgoPerf_t =
    wavelift::dnn::Performance<cudnnConvolutionBwdFilterAlgo_t>;

inline cudnnStatus_t cudnnCreateConvolutionDescriptor(cudnnConvolutionDescriptor_t *conv) {
  return wavelift::dnn::create(conv);
}

inline cudnnStatus_t cudnnDestroyConvolutionDescriptor(cudnnConvolutionDescriptor_t conv) {
  return wavelift::dnn::destroy(conv);
}

inline cudnnStatus_t cudnnSetConvolutionNdDescriptor(cudnnConvolutionDescriptor_t conv, int rank,
                                                     const int *padding, const int *strides,
                                                     const int *dilation,
                                                     cudnnConvolutionMode_t mode,
                                                     cudnnDataType_t computeType) {
  if (!conv || rank < 1) return CUDNN_STATUS_BAD_PARAM;
  for (int i = 0; i < rank; ++i)
    if (padding[i] < 0 || strides[i] < 1 || dilation[i] < 1) return CUDNN_STATUS_BAD_PARAM;
  conv->padding.assign(padding, padding + rank);
  conv->strides.assign(strides, strides + rank);
  conv->dilation.assign(dilation, dilation + rank);
  conv->mode = mode;
  conv->computeType = computeType;
  return CUDNN_STATUS_SUCCESS;
}

inline cudnnStatus_t cudnnSetConvolution2dDescriptor(cudnnConvolutionDescriptor_t conv, int hPad,
                                                     int wPad, int hStep, int wStep, int hGap,
                                                     int wGap, cudnnConvolutionMode_t mode,
                                                     cudnnDataType_t computeType) {
  const int padding[] = {hPad, wPad}, strides[] = {hStep, wStep}, dilation[] = {hGap, wGap};
  return cudnnSetConvolutionNdDescriptor(conv, 2, padding, strides, dilation, mode, computeType);
}

inline cudnnStatus_t cudnnGetConvolution2dDescriptor(cudnnConvolutionDescriptor_t conv, int *hPad,
                                                     int *wPad, int *hStep, int *wStep, int *hGap,
                                                     int *wGap, cudnnConvolutionMode_t *mode,
                                                     cudnnDataType_t *computeType) {
  *mode = conv->mode;
  *computeType = conv->computeType;
  WAVELIFT_DNN_TRY(wavelift::dnn::unpack(conv->padding, {hPad, wPad}));
  WAVELIFT_DNN_TRY(wavelift::dnn::unpack(conv->strides, {hStep, wStep}));
  return wavelift::dnn::unpack(conv->dilation, {hGap, wGap});
}

inline cudnnStatus_t cudnnSetConvolutionGroupCount(cudnnConvolutionDescriptor_t conv, int groups) {
  return groups < 1 ? CUDNN_STATUS_BAD_PARAM : wavelift::dnn::answer(&conv->groups, groups);
}

inline cudnnStatus_t cudnnGetConvolutionGroupCount(cudnnConvolutionDescriptor_t conv, int *groups) {
  return wavelift::dnn::answer(groups, conv->groups);
}

inline cudnnStatus_t cudnnSetConvolutionMathType(cudnnConvolutionDescriptor_t conv,
                                                 cudnnMathType_t math) {
  return wavelift::dnn::answer(&conv->math, math);
}

inline cudnnStatus_t cudnnGetConvolutionMathType(cudnnConvolutionDescriptor_t conv,
                                                 cudnnMathType_t *math) {
  return wavelift::dnn::answer(math, conv->math);
}

inline cudnnStatus_t cudnnGetConvolutionNdForwardOutputDim(cudnnConvolutionDescriptor_t conv,
                                                           cudnnTensorDescriptor_t xShape,
                                                           cudnnFilterDescriptor_t wShape, int room,
                                                           int *sizes) {
  std::vector<int> all;
  WAVELIFT_DNN_TRY(wavelift::dnn::convolvedSizes(conv, xShape, wShape, all));
  wavelift::dnn::copyUpTo(room, all, sizes);
  return CUDNN_STATUS_SUCCESS;
}

inline cudnnStatus_t cudnnGetConvolution2dForwardOutputDim(cudnnConvolutionDescriptor_t conv,
                                                           cudnnTensorDescriptor_t xShape,
                                                           cudnnFilterDescriptor_t wShape, int *n,
                                                           int *c, int *h, int *w) {
  std::vector<int> all;
  WAVELIFT_DNN_TRY(wavelift::dnn::convolvedSizes(conv, xShape, wShape, all));
  return wavelift::dnn::unpack(all, {n, c, h, w});
}

// The forward pass

inline cudnnStatus_t cudnnConvolutionForward(cudnnHandle_t handle, const void *alpha,
                                             cudnnTensorDescriptor_t xShape, const void *x,
                                             cudnnFilterDescriptor_t wShape, const void *w,
                                             cudnnConvolutionDescriptor_t conv,
                                             cudnnConvolutionFwdAlgo_t, void *workspace,
                                             size_t bytes, const void *beta,
                                             cudnnTensorDescriptor_t yShape, void *y) {
  using namespace wavelift::dnn;
  Convolver convolver(Pass::Forward, handle, conv, xShape, wShape, yShape);
  return convolver.run(alpha, x, w, workspace, bytes, beta, y);
}

inline cudnnStatus_t cudnnGetConvolutionForwardWorkspaceSize(
    cudnnHandle_t handle, cudnnTensorDescriptor_t xShape, cudnnFilterDescriptor_t wShape,
    cudnnConvolutionDescriptor_t conv, cudnnTensorDescriptor_t yShape, cudnnConvolutionFwdAlgo_t,
    size_t *bytes) {
  using namespace wavelift::dnn;
  Convolver convolver(Pass::Forward, handle, conv, xShape, wShape, yShape);
  return convolver.workspaceBytes(bytes);
}

inline cudnnStatus_t cudnnGetConvolutionForwardAlgorithmMaxCount(cudnnHandle_t, int *count) {
  return wavelift::dnn::answer(count, 1);
}

inline cudnnStatus_t cudnnGetConvolutionForwardAlgorithm(cudnnHandle_t, cudnnTensorDescriptor_t,
                                                         cudnnFilterDescriptor_t,
                                                         cudnnConvolutionDescriptor_t,
                                                         cudnnTensorDescriptor_t,
                                                         cudnnConvolutionFwdPreference_t, size_t,
                                                         cudnnConvolutionFwdAlgo_t *algorithm) {
  return wavelift::dnn::answer(algorithm, cudnnConvolutionFwdAlgo_t());
}

inline cudnnStatus_t cudnnGetConvolutionForwardAlgorithm_v7(
    cudnnHandle_t, cudnnTensorDescriptor_t, cudnnFilterDescriptor_t, cudnnConvolutionDescriptor_t,
    cudnnTensorDescriptor_t, int room, int *count, cudnnConvolutionFwdAlgoPerf_t *results) {
  return wavelift::dnn::offer(room, count, results);
}

inline cudnnStatus_t cudnnFindConvolutionForwardAlgorithm(
    cudnnHandle_t, cudnnTensorDescriptor_t, cudnnFilterDescriptor_t, cudnnConvolutionDescriptor_t,
    cudnnTensorDescriptor_t, int room, int *count, cudnnConvolutionFwdAlgoPerf_t *results) {
  return wavelift::dnn::offer(room, count, results);
}

inline cudnnStatus_t cudnnFindConvolutionForwardAlgorithmEx(
    cudnnHandle_t, cudnnTensorDescriptor_t, const void *, cudnnFilterDescriptor_t, const void *,
    cudnnConvolutionDescriptor_t, cudnnTensorDescriptor_t, void *, int room, int *count,
    cudnnConvolutionFwdAlgoPerf_t *results, void *, size_t) {
  return wavelift::dnn::offer(room, count, results);
}

// The gradient of the input

inline cudnnStatus_t cudnnConvolutionBackwardData(cudnnHandle_t handle, const void *alpha,
                                                  cudnnFilterDescriptor_t wShape, const void *w,
                                                  cudnnTensorDescriptor_t dyShape, const void *dy,
                                                  cudnnConvolutionDescriptor_t conv,
                                                  cudnnConvolutionBwdDataAlgo_t, void *workspace,
                                                  size_t bytes, const void *beta,
                                                  cudnnTensorDescriptor_t dxShape, void *dx) {
  using namespace wavelift::dnn;
  Convolver convolver(Pass::Data, handle, conv, dxShape, wShape, dyShape);
  return convolver.run(alpha, dy, w, workspace, bytes, beta, dx);
}

inline cudnnStatus_t cudnnGetConvolutionBackwardDataWorkspaceSize(
    cudnnHandle_t handle, cudnnFilterDescriptor_t wShape, cudnnTensorDescriptor_t dyShape,
    cudnnConvolutionDescriptor_t conv, cudnnTensorDescriptor_t dxShape,
    cudnnConvolutionBwdDataAlgo_t, size_t *bytes) {
  using namespace wavelift::dnn;
  Convolver convolver(Pass::Data, handle, conv, dxShape, wShape, dyShape);
  return convolver.workspaceBytes(bytes);
}

inline cudnnStatus_t cudnnGetConvolutionBackwardDataAlgorithmMaxCount(cudnnHandle_t, int *count) {
  return wavelift::dnn::answer(count, 1);
}

inline cudnnStatus_t cudnnGetConvolutionBackwardDataAlgorithm(
    cudnnHandle_t, cudnnFilterDescriptor_t, cudnnTensorDescriptor_t, cudnnConvolutionDescriptor_t,
    cudnnTensorDescriptor_t, cudnnConvolutionBwdDataPreference_t, size_t,
    cudnnConvolutionBwdDataAlgo_t *algorithm) {
  return wavelift::dnn::answer(algorithm, cudnnConvolutionBwdDataAlgo_t());
}

inline cudnnStatus_t cudnnGetConvolutionBackwardDataAlgorithm_v7(
    cudnnHandle_t, cudnnFilterDescriptor_t, cudnnTensorDescriptor_t, cudnnConvolutionDescriptor_t,
    cudnnTensorDescriptor_t, int room, int *count, cudnnConvolutionBwdDataAlgoPerf_t *results) {
  return wavelift::dnn::offer(room, count, results);
}

inline cudnnStatus_t cudnnFindConvolutionBackwardDataAlgorithm(
    cudnnHandle_t, cudnnFilterDescriptor_t, cudnnTensorDescriptor_t, cudnnConvolutionDescriptor_t,
    cudnnTensorDescriptor_t, int room, int *count, cudnnConvolutionBwdDataAlgoPerf_t *results) {
  return wavelift::dnn::offer(room, count, results);
}

inline cudnnStatus_t cudnnFindConvolutionBackwardDataAlgorithmEx(
    cudnnHandle_t, cudnnFilterDescriptor_t, const void *, cudnnTensorDescriptor_t, const void *,
    cudnnConvolutionDescriptor_t, cudnnTensorDescriptor_t, void *, int room, int *count,
    cudnnConvolutionBwdDataAlgoPerf_t *results, void *, size_t) {
  return wavelift::dnn::offer(room, count, results);
}

// The gradient of the filter

inline cudnnStatus_t cudnnConvolutionBackwardFilter(cudnnHandle_t handle, const void *alpha,
                                                    cudnnTensorDescriptor_t xShape, const void *x,
                                                    cudnnTensorDescriptor_t dyShape, const void *dy,
                                                    cudnnConvolutionDescriptor_t conv,
                                                    cudnnConvolutionBwdFilterAlgo_t,
                                                    void *workspace, size_t bytes, const void *beta,
                                                    cudnnFilterDescriptor_t dwShape, void *dw) {
  using namespace wavelift::dnn;
  Convolver convolver(Pass::Filter, handle, conv, xShape, dwShape, dyShape);
  return convolver.run(alpha, dy, x, workspace, bytes, beta, dw);
}

inline cudnnStatus_t cudnnGetConvolutionBackwardFilterWorkspaceSize(
    cudnnHandle_t handle, cudnnTensorDescriptor_t xShape, cudnnTensorDescriptor_t dyShape,
    cudnnConvolutionDescriptor_t conv, cudnnFilterDescriptor_t dwShape,
    cudnnConvolutionBwdFilterAlgo_t, size_t *bytes) {
  using namespace wavelift::dnn;
  Convolver convolver(Pass::Filter, handle, conv, xShape, dwShape, dyShape);
  return convolver.workspaceBytes(bytes);
}

inline cudnnStatus_t cudnnGetConvolutionBackwardFilterAlgorithmMaxCount(cudnnHandle_t, int *count) {
  return wavelift::dnn::answer(count, 1);
}

inline cudnnStatus_t cudnnGetConvolutionBackwardFilterAlgorithm(
    cudnnHandle_t, cudnnTensorDescriptor_t, cudnnTensorDescriptor_t, cudnnConvolutionDescriptor_t,
    cudnnFilterDescriptor_t, cudnnConvolutionBwdFilterPreference_t, size_t,
    cudnnConvolutionBwdFilterAlgo_t *algorithm) {
  return wavelift::dnn::answer(algorithm, cudnnConvolutionBwdFilterAlgo_t());
}

inline cudnnStatus_t cudnnGetConvolutionBackwardFilterAlgorithm_v7(
    cudnnHandle_t, cudnnTensorDescriptor_t, cudnnTensorDescriptor_t, cudnnConvolutionDescriptor_t,
    cudnnFilterDescriptor_t, int room, int *count, cudnnConvolutionBwdFilterAlgoPerf_t *results) {
  return wavelift::dnn::offer(room, count, results);
}

inline cudnnStatus_t cudnnFindConvolutionBackwardFilterAlgorithm(
    cudnnHandle_t, cudnnTensorDescriptor_t, cudnnTensorDescriptor_t, cudnnConvolutionDescriptor_t,
    cudnnFilterDescriptor_t, int room, int *count, cudnnConvolutionBwdFilterAlgoPerf_t *results) {
  return wavelift::dnn::offer(room, count, results);
}

inline cudnnStatus_t cudnnFindConvolutionBackwardFilterAlgorithmEx(
    cudnnHandle_t, cudnnTensorDescriptor_t, const void *, cudnnTensorDescriptor_t, const void *,
    cudnnConvolutionDescriptor_t, cudnnFilterDescriptor_t, void *, int room, int *count,
    cudnnConvolutionBwdFilterAlgoPerf_t *results, void *, size_t) {
  return wavelift::dnn::offer(room, count, results);
}

// Bias

inline cudnnStatus_t cudnnConvolutionBackwardBias(cudnnHandle_t handle, const void *alpha,
                                                  cudnnTensorDescriptor_t dyShape, const void *dy,
                                                  const void *beta, cudnnTensorDescriptor_t dbShape,
                                                  void *db) {
  using namespace wavelift::dnn;
  Operand dyTensor(handle);
  WAVELIFT_DNN_TRY(dyTensor.open(dyShape, dy, true, true));
  return produceLayer(handle, alpha, beta, dbShape, db, true,
                      [&](miopenTensorDescriptor_t tensor, void *out) {
                        return miopenConvolutionBackwardBias(handle->miopen, one(), dyTensor.get,
                                                             dyTensor.data, zero(), tensor, out);
                      });
}

// y = activation(alpha * (x * w) + zFactor * z + bias), where z may be y itself.
inline cudnnStatus_t cudnnConvolutionBiasActivationForward(
    cudnnHandle_t handle, const void *alpha, cudnnTensorDescriptor_t xShape, const void *x,
    cudnnFilterDescriptor_t wShape, const void *w, cudnnConvolutionDescriptor_t conv,
    cudnnConvolutionFwdAlgo_t algorithm, void *workspace, size_t bytes, const void *zFactor,
    cudnnTensorDescriptor_t zShape, const void *z, cudnnTensorDescriptor_t biasShape,
    const void *bias, cudnnActivationDescriptor_t activation, cudnnTensorDescriptor_t yShape,
    void *y) {
  using namespace wavelift::dnn;
  const void *beta = z == y ? zFactor : zero();
  WAVELIFT_DNN_TRY(cudnnConvolutionForward(handle, alpha, xShape, x, wShape, w, conv, algorithm,
                                           workspace, bytes, beta, yShape, y));
  if (z != y && !equals(zFactor, 0))
    WAVELIFT_DNN_TRY(cudnnAddTensor(handle, zFactor, zShape, z, one(), yShape, y));
  WAVELIFT_DNN_TRY(cudnnAddTensor(handle, one(), biasShape, bias, one(), yShape, y));
  return cudnnActivationForward(handle, activation, one(), yShape, y, zero(), yShape, y);
}

#endif
#endif
