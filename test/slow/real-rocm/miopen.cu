// The real MIOpen compiles a kernel for each of the adapter's calls, in each layout, rank and type.
// REQUIRES: rocm
// RUN: rm -rf %t && wavelift port %s -o %t
// RUN: %compile --offload-arch=gfx90a -I%t %t/miopen.cu && %real-link
// RUN: env HOME=%t %real-run | FileCheck %s --implicit-check-not=line
// CHECK: done
#include <cstdio>
#include <cuda_runtime.h>
#include <cudnn.h>
#include <vector>

#define DNN(call) if (cudnnStatus_t status = (call)) printf("line %d: %s\n", __LINE__, cudnnGetErrorString(status))

static cudnnHandle_t dnn;
static float *a, *b, *c;
static const float one = 1, zero = 0;

static cudnnTensorDescriptor_t tensor(cudnnTensorFormat_t format, cudnnDataType_t type, std::vector<int> sizes) {
  cudnnTensorDescriptor_t shape;
  DNN(cudnnCreateTensorDescriptor(&shape));
  DNN(cudnnSetTensorNdDescriptorEx(shape, format, type, sizes.size(), sizes.data()));
  return shape;
}

static void softmax(cudnnTensorDescriptor_t x) {
  DNN(cudnnSoftmaxForward(dnn, CUDNN_SOFTMAX_ACCURATE, CUDNN_SOFTMAX_MODE_CHANNEL, &one, x, a, &zero, x, b));
}

static void layers(cudnnTensorFormat_t format, cudnnDataType_t type) {
  const auto x = tensor(format, type, {2, 3, 4, 5}), y = tensor(format, type, {2, 3, 2, 2});
  const auto bias = tensor(format, type, {1, 3, 1, 1});
  DNN(cudnnAddTensor(dnn, &one, bias, a, &one, x, b));
  DNN(cudnnConvolutionBackwardBias(dnn, &one, x, a, &zero, bias, b));
  DNN(cudnnTransformTensor(dnn, &one, tensor(CUDNN_TENSOR_NCHW, type, {2, 3, 4, 5}), a, &zero, x, b));
  DNN(cudnnScaleTensor(dnn, x, a, &one));
  softmax(x);
  cudnnPoolingDescriptor_t pool;
  DNN(cudnnCreatePoolingDescriptor(&pool));
  for (cudnnPoolingMode_t mode : {CUDNN_POOLING_MAX, CUDNN_POOLING_AVERAGE_COUNT_INCLUDE_PADDING}) {
    DNN(cudnnSetPooling2dDescriptor(pool, mode, CUDNN_NOT_PROPAGATE_NAN, 2, 2, 0, 0, 2, 2));
    DNN(cudnnPoolingForward(dnn, pool, &one, x, a, &zero, y, b));
    DNN(cudnnPoolingBackward(dnn, pool, &one, y, b, y, b, x, a, &zero, x, c));
  }
  cudnnActivationDescriptor_t relu;
  DNN(cudnnCreateActivationDescriptor(&relu));
  DNN(cudnnSetActivationDescriptor(relu, CUDNN_ACTIVATION_RELU, CUDNN_NOT_PROPAGATE_NAN, 0));
  DNN(cudnnActivationForward(dnn, relu, &one, x, a, &zero, x, b));
  DNN(cudnnActivationBackward(dnn, relu, &one, x, b, x, b, x, a, &zero, x, c));
}

int main() {
  DNN(cudnnCreate(&dnn));
  for (float **data : {&a, &b, &c}) cudaMalloc(data, 1 << 20);
  layers(CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT);
  layers(CUDNN_TENSOR_NHWC, CUDNN_DATA_FLOAT);
  layers(CUDNN_TENSOR_NHWC, CUDNN_DATA_BFLOAT16);
  layers(CUDNN_TENSOR_NHWC, CUDNN_DATA_HALF);
  softmax(tensor(CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, {2, 3, 4}));
  softmax(tensor(CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, {2, 3, 4, 5, 6}));
  puts("done");
}
