// Tensor set-up and a backward convolution. Other libraries take these arguments
// in another order, and some of them not at all.
// REQUIRES: rocm
// RUN: %fixture --compile-only
// CHECK: wavelift/cudnn.h
// CHECK: cudnnConvolutionBackwardData(
#include <cudnn.h>

cudnnStatus_t inputGradient(cudnnHandle_t dnn, cudnnFilterDescriptor_t filter,
                            cudnnConvolutionDescriptor_t convolution, const float *weights,
                            const float *upstream, float *gradient) {
  const float one = 1, zero = 0;
  cudnnTensorDescriptor_t shape;
  cudnnCreateTensorDescriptor(&shape);
  cudnnSetTensor4dDescriptor(shape, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, 1, 4, 8, 8);
  const cudnnStatus_t status = cudnnConvolutionBackwardData(
      dnn, &one, filter, weights, shape, upstream, convolution, CUDNN_CONVOLUTION_BWD_DATA_ALGO_0,
      nullptr, 0, &zero, shape, gradient);
  cudnnDestroyTensorDescriptor(shape);
  return status;
}
