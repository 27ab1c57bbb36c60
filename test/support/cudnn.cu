// The cuDNN adapter keeps cuDNN's meaning on a mock of MIOpen that has MIOpen's limits.
// The program is plain cuDNN, and takes its expected values from cuDNN's definitions.
// REQUIRES: rocm
// RUN: rm -rf %t && mkdir -p %t/in && cp %s %t/in/main.cpp && wavelift port %t/in -o %t/out
// RUN: clang++ -std=c++17 -fsanitize=address %host-flags -I%t/out %t/out/main.cpp \
// RUN:   %S/Inputs/miopen_mock.cpp -o %t/run
// RUN: env ASAN_OPTIONS=detect_leaks=0 %t/run | FileCheck %s
// CHECK: PASS

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cuda_runtime.h>
#include <cudnn.h>
#include <vector>

#define REQUIRE(condition) ((condition) ? void() : (printf("line %d\n", __LINE__), exit(1)))
#define DNN(call) REQUIRE((call) == CUDNN_STATUS_SUCCESS)
#define EACH(t)                                                                                    \
  for (int n = 0; n < (t).N; ++n)                                                                  \
    for (int c = 0; c < (t).C; ++c)                                                                \
      for (int h = 0; h < (t).H; ++h)                                                              \
        for (int w = 0; w < (t).W; ++w)

struct Tensor {
  Tensor(cudnnTensorFormat_t format, int N, int C, int H, int W)
      : format(format), N(N), C(C), H(H), W(W), want(N * C * H * W) {
    DNN(cudnnCreateTensorDescriptor(&shape));
    DNN(cudnnSetTensor4dDescriptor(shape, format, CUDNN_DATA_FLOAT, N, C, H, W));
    REQUIRE(cudaMallocManaged(&data, want.size() * sizeof(float)) == cudaSuccess);
    // Distinct within any window, and clear of the activations' corners.
    for (size_t i = 0; i < want.size(); ++i) data[i] = (int(i * 37 % 127) - 63.5f) / 32;
  }
  ~Tensor() {
    DNN(cudnnDestroyTensorDescriptor(shape));
    REQUIRE(cudaFree(data) == cudaSuccess);
  }
  int at(int n, int c, int h, int w) const {
    return format == CUDNN_TENSOR_NCHW ? ((n * C + c) * H + h) * W + w : ((n * H + h) * W + w) * C + c;
  }
  Tensor like() const { return Tensor(format, N, C, H, W); }

  cudnnTensorFormat_t format;
  int N, C, H, W;
  cudnnTensorDescriptor_t shape;
  float *data;
  std::vector<float> want; // The result before it is blended.
};

cudnnHandle_t dnn;

// With each alpha and beta. Where beta is 0 the output starts as NaN, which must not be read.
template <class Call> void verify(int line, Tensor &out, Call call) {
  const float factors[][2] = {{1, 1}, {2, 0}, {-0.5f, 3}, {1, 0}};
  for (const float *factor : factors) {
    for (size_t i = 0; i < out.want.size(); ++i) out.data[i] = factor[1] ? i % 5 : NAN;
    DNN(call(factor, factor + 1));
    REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
    for (size_t i = 0; i < out.want.size(); ++i) {
      const float want = factor[0] * out.want[i] + factor[1] * (i % 5);
      if (std::fabs(out.data[i] - want) < 2e-3) continue;
      printf("line %d, alpha %g, beta %g: got %g, want %g\n", line, factor[0], factor[1], out.data[i], want);
      exit(1);
    }
  }
}
#define VERIFY(out, call) verify(__LINE__, out, [&](const float *alpha, const float *beta) { return call; })

void convolution(cudnnTensorFormat_t format, cudnnConvolutionMode_t mode, int groups, int gap) {
  Tensor x(format, 2, 4, 7, 6), k(format, 6, 4 / groups, 3, 2), bias(format, 1, 6, 1, 1);
  cudnnFilterDescriptor_t filter;
  cudnnConvolutionDescriptor_t conv;
  DNN(cudnnCreateFilterDescriptor(&filter));
  DNN(cudnnSetFilter4dDescriptor(filter, CUDNN_DATA_FLOAT, format, k.N, k.C, k.H, k.W));
  DNN(cudnnCreateConvolutionDescriptor(&conv));
  DNN(cudnnSetConvolution2dDescriptor(conv, 1, 0, 2, 1, 1, gap, mode, CUDNN_DATA_FLOAT));
  DNN(cudnnSetConvolutionGroupCount(conv, groups));
  int size[4];
  DNN(cudnnGetConvolution2dForwardOutputDim(conv, x.shape, filter, size, size + 1, size + 2, size + 3));
  REQUIRE(size[0] == 2 && size[1] == 6 && size[2] == 4 && size[3] == 6 - gap);

  Tensor y(format, size[0], size[1], size[2], size[3]), dy = y.like();
  Tensor dx = x.like(), dk = k.like(), dBias = bias.like();
  EACH(y) {
    const int out = y.at(n, c, h, w);
    dBias.want[c] += dy.data[out];
    for (int i = 0; i < k.C * k.H * k.W; ++i) {
      const int channel = i / 6, r = i / 2 % 3, s = i % 2, row = 2 * h - 1 + r;
      if (row < 0 || row >= x.H) continue;
      const int in = x.at(n, c / (6 / groups) * k.C + channel, row, w + s * gap);
      const int tap = mode == CUDNN_CONVOLUTION ? k.at(c, channel, 2 - r, 1 - s) : k.at(c, channel, r, s);
      y.want[out] += x.data[in] * k.data[tap];
      dx.want[in] += dy.data[out] * k.data[tap];
      dk.want[tap] += dy.data[out] * x.data[in];
    }
  }

  // The forward pass gets no workspace and the others more than they ask for.
  Tensor workspace(format, 1, 1, 1024, 1024);
  const size_t bytes = workspace.want.size() * sizeof(float);
  VERIFY(y, cudnnConvolutionForward(dnn, alpha, x.shape, x.data, filter, k.data, conv,
                                    CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_GEMM, nullptr, 0, beta, y.shape, y.data));
  VERIFY(dx, cudnnConvolutionBackwardData(dnn, alpha, filter, k.data, dy.shape, dy.data, conv,
                                          CUDNN_CONVOLUTION_BWD_DATA_ALGO_0, workspace.data, bytes, beta,
                                          dx.shape, dx.data));
  VERIFY(dk, cudnnConvolutionBackwardFilter(dnn, alpha, x.shape, x.data, dy.shape, dy.data, conv,
                                            CUDNN_CONVOLUTION_BWD_FILTER_ALGO_0, workspace.data, bytes, beta,
                                            filter, dk.data));
  VERIFY(dBias, cudnnConvolutionBackwardBias(dnn, alpha, dy.shape, dy.data, beta, dBias.shape, dBias.data));
  EACH(y) y.want[y.at(n, c, h, w)] = bias.data[c];
  VERIFY(y, cudnnAddTensor(dnn, alpha, bias.shape, bias.data, beta, y.shape, y.data));
  DNN(cudnnDestroyConvolutionDescriptor(conv));
  DNN(cudnnDestroyFilterDescriptor(filter));
}

void pooling(cudnnTensorFormat_t format, cudnnPoolingMode_t mode) {
  Tensor x(format, 2, 3, 5, 6), dx = x.like();
  cudnnPoolingDescriptor_t pool;
  DNN(cudnnCreatePoolingDescriptor(&pool));
  DNN(cudnnSetPooling2dDescriptor(pool, mode, CUDNN_NOT_PROPAGATE_NAN, 3, 2, 1, 0, 2, 2));
  int size[4];
  DNN(cudnnGetPooling2dForwardOutputDim(pool, x.shape, size, size + 1, size + 2, size + 3));
  REQUIRE(size[2] == 3 && size[3] == 3);
  Tensor y(x.format, size[0], size[1], size[2], size[3]), dy = y.like();
  EACH(y) {
    std::vector<int> taps;
    for (int i = 0; i < 6; ++i)
      if (const int row = 2 * h - 1 + i / 2; row >= 0 && row < x.H) taps.push_back(x.at(n, c, row, 2 * w + i % 2));
    int best = taps[0];
    for (int tap : taps) best = x.data[tap] > x.data[best] ? tap : best;
    if (mode == CUDNN_POOLING_MAX) taps = {best};
    const float share = 1.f / (mode == CUDNN_POOLING_AVERAGE_COUNT_INCLUDE_PADDING ? 6 : taps.size());
    for (int tap : taps) {
      y.want[y.at(n, c, h, w)] += share * x.data[tap];
      dx.want[tap] += share * dy.data[y.at(n, c, h, w)];
    }
  }
  VERIFY(y, cudnnPoolingForward(dnn, pool, alpha, x.shape, x.data, beta, y.shape, y.data));
  VERIFY(dx, cudnnPoolingBackward(dnn, pool, alpha, y.shape, y.data, dy.shape, dy.data, x.shape, x.data, beta,
                                  dx.shape, dx.data));
  DNN(cudnnDestroyPoolingDescriptor(pool));
}

void activation(cudnnActivationMode_t mode, float (*value)(float), float (*slope)(float)) {
  Tensor x(CUDNN_TENSOR_NCHW, 2, 3, 4, 5), y = x.like(), dy = x.like(), dx = x.like();
  cudnnActivationDescriptor_t f;
  DNN(cudnnCreateActivationDescriptor(&f));
  DNN(cudnnSetActivationDescriptor(f, mode, CUDNN_NOT_PROPAGATE_NAN, 0.5));
  for (size_t i = 0; i < x.want.size(); ++i) y.want[i] = value(x.data[i]), dx.want[i] = dy.data[i] * slope(x.data[i]);
  VERIFY(y, cudnnActivationForward(dnn, f, alpha, x.shape, x.data, beta, y.shape, y.data));
  VERIFY(dx, cudnnActivationBackward(dnn, f, alpha, y.shape, y.data, dy.shape, dy.data, x.shape, x.data, beta,
                                     dx.shape, dx.data));
  DNN(cudnnDestroyActivationDescriptor(f));
}

// With `sizes`, the same elements are described with another rank.
void softmax(cudnnTensorFormat_t format, std::vector<int> sizes = {2, 3, 2, 4}) {
  Tensor x(format, 2, 3, 2, 4), y = x.like(), dy = x.like(), dx = x.like();
  for (Tensor *each : {&x, &y, &dy, &dx})
    DNN(cudnnSetTensorNdDescriptorEx(each->shape, format, CUDNN_DATA_FLOAT, sizes.size(), sizes.data()));
  EACH(x) {
    float total = 0, mean = 0;
    for (int other = 0; other < x.C; ++other) {
      const int i = x.at(n, other, h, w);
      total += std::exp(x.data[i]), mean += std::exp(x.data[i]) * dy.data[i];
    }
    const int i = x.at(n, c, h, w);
    y.want[i] = std::exp(x.data[i]) / total;
    dx.want[i] = y.want[i] * (dy.data[i] - mean / total);
  }
  const cudnnSoftmaxMode_t mode = CUDNN_SOFTMAX_MODE_CHANNEL;
  VERIFY(y, cudnnSoftmaxForward(dnn, CUDNN_SOFTMAX_ACCURATE, mode, alpha, x.shape, x.data, beta, y.shape, y.data));
  VERIFY(dx, cudnnSoftmaxBackward(dnn, CUDNN_SOFTMAX_ACCURATE, mode, alpha, y.shape, y.data, dy.shape, dy.data,
                                  beta, dx.shape, dx.data));
  for (float &value : y.want) value = std::log(value);
  VERIFY(y, cudnnSoftmaxForward(dnn, CUDNN_SOFTMAX_LOG, mode, alpha, x.shape, x.data, beta, y.shape, y.data));
}

// Small integers are exact in bfloat16, which is the upper half of a float.
void bfloat16Bias(cudnnTensorFormat_t format) {
  Tensor x(format, 2, 3, 2, 2), bias(format, 1, 3, 1, 1);
  auto narrow = [](float value) { unsigned bits; return memcpy(&bits, &value, 4), (unsigned short)(bits >> 16); };
  for (Tensor *each : {&x, &bias}) {
    DNN(cudnnSetTensor4dDescriptor(each->shape, format, CUDNN_DATA_BFLOAT16, each->N, each->C, each->H, each->W));
    for (size_t i = 0; i < each->want.size(); ++i) ((unsigned short *)each->data)[i] = narrow(9.f * i - 40);
  }
  const float one = 1;
  DNN(cudnnAddTensor(dnn, &one, bias.shape, bias.data, &one, x.shape, x.data));
  EACH(x) REQUIRE(((unsigned short *)x.data)[x.at(n, c, h, w)] == narrow(9.f * (x.at(n, c, h, w) + c) - 80));
}

int main() {
  DNN(cudnnCreate(&dnn));
  for (cudnnTensorFormat_t format : {CUDNN_TENSOR_NCHW, CUDNN_TENSOR_NHWC})
    for (cudnnConvolutionMode_t mode : {CUDNN_CROSS_CORRELATION, CUDNN_CONVOLUTION}) {
      convolution(format, mode, 1, 1);
      convolution(format, mode, 2, 2);
    }
  for (cudnnTensorFormat_t format : {CUDNN_TENSOR_NCHW, CUDNN_TENSOR_NHWC}) {
    pooling(format, CUDNN_POOLING_MAX);
    pooling(format, CUDNN_POOLING_AVERAGE_COUNT_INCLUDE_PADDING);
    pooling(format, CUDNN_POOLING_AVERAGE_COUNT_EXCLUDE_PADDING);
    softmax(format);
    softmax(format, {2, 3, 8});
    bfloat16Bias(format);
  }
  softmax(CUDNN_TENSOR_NCHW, {2, 3, 2, 2, 2});
#define OF_X(expression) [](float x) -> float { return expression; }
  activation(CUDNN_ACTIVATION_RELU, OF_X(x > 0 ? x : 0), OF_X(x > 0));
  activation(CUDNN_ACTIVATION_CLIPPED_RELU, OF_X(std::fmin(std::fmax(x, 0), 0.5)), OF_X(x > 0 && x < 0.5));
  activation(CUDNN_ACTIVATION_TANH, OF_X(std::tanh(x)), OF_X(std::pow(std::cosh(x), -2)));
  activation(CUDNN_ACTIVATION_SIGMOID, OF_X(1 / (1 + std::exp(-x))), OF_X(1 / (2 + 2 * std::cosh(x))));
  activation(CUDNN_ACTIVATION_ELU, OF_X(x > 0 ? x : std::expm1(x) / 2), OF_X(x > 0 ? 1 : std::exp(x) / 2));
  DNN(cudnnDestroy(dnn));
  puts("PASS");
}
