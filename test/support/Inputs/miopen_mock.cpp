// MIOpen on the host, for 4-D float tensors, with the limits that it documents: it ignores alpha
// and beta, only cross-correlates, needs its workspace and a search that spoils the output, and
// finds a pooled maximum only in what the forward pass has kept. As the real one does, it takes
// every tensor for a packed one with the channels first, except in convolutions and transforms.
#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <miopen/miopen.h>
#include <set>

namespace {
using Index = std::array<int, 4>;

struct Tensor : miopenTensorDescriptor {
  Index size, stride;
  int rank;
};
struct Window {
  int size[2], pad[2], stride[2], dilation[2] = {1, 1};
};
struct Convolution : miopenConvolutionDescriptor, Window {
  int groups = 1;
};
struct Pooling : miopenPoolingDescriptor, Window {
  miopenPoolingMode_t mode;
};
struct Activation : miopenActivationDescriptor {
  miopenActivationMode_t mode;
  float alpha, beta;
};
struct Handle : miopenHandle {
  std::set<std::array<Index, 3>> searched[3];
};

struct View {
  View(miopenTensorDescriptor_t tensor, const void *data)
      : size(static_cast<Tensor *>(tensor)->size), stride(static_cast<Tensor *>(tensor)->stride),
        data((float *)data) {}
  // A dimension of size 1 repeats.
  float &operator[](Index at) const {
    int offset = 0;
    for (int d = 0; d < 4; ++d) offset += size[d] == 1 ? 0 : at[d] * stride[d];
    return data[offset];
  }
  template <class Visit> miopenStatus_t each(Visit visit) const {
    for (int i = 0; i < count(); ++i)
      visit(Index{i / size[3] / size[2] / size[1], i / size[3] / size[2] % size[1],
                  i / size[3] % size[2], i % size[3]});
    return miopenStatusSuccess;
  }
  miopenStatus_t fill(float value) const {
    return each([&](Index at) { (*this)[at] = value; });
  }
  View packed() const {
    View same = *this;
    same.stride = {size[1] * size[2] * size[3], size[2] * size[3], size[3], 1};
    return same;
  }
  int count() const { return size[0] * size[1] * size[2] * size[3]; }
  Index size, stride;
  float *data;
};

struct Packed : View {
  Packed(miopenTensorDescriptor_t tensor, const void *data) : View(View(tensor, data).packed()) {
    assert(static_cast<Tensor *>(tensor)->rank == 4);
  }
};

template <class Visit> void eachTap(const Window &w, const View &x, Index out, Visit visit) {
  for (int r = 0; r < w.size[0]; ++r)
    for (int s = 0; s < w.size[1]; ++s) {
      const int h = out[2] * w.stride[0] - w.pad[0] + r * w.dilation[0];
      const int v = out[3] * w.stride[1] - w.pad[1] + s * w.dilation[1];
      if (h >= 0 && h < x.size[2] && v >= 0 && v < x.size[3]) visit(r, s, h, v);
    }
}

enum Pass { Forward, Data, Weights };
constexpr size_t WorkspaceBytes = 4096;

miopenStatus_t need(size_t *bytes) { return *bytes = WorkspaceBytes, miopenStatusSuccess; }

miopenStatus_t search(miopenHandle_t handle, Pass pass, View x, View w, View y, int *found,
                      miopenConvAlgoPerf_t *best, void *workspace, size_t bytes) {
  if (bytes < WorkspaceBytes) return miopenStatusBadParm;
  memset(workspace, 0xff, bytes);
  static_cast<Handle *>(handle)->searched[pass].insert({x.size, w.size, y.size});
  *found = 1;
  *best = {};
  return (pass == Forward ? y : pass == Data ? x : w).fill(NAN);
}

miopenStatus_t convolve(miopenHandle_t handle, Pass pass, miopenConvolutionDescriptor_t settings,
                        View x, View w, View y, void *workspace, size_t bytes) {
  if (bytes < WorkspaceBytes ||
      !static_cast<Handle *>(handle)->searched[pass].count({x.size, w.size, y.size}))
    return miopenStatusBadParm;
  memset(workspace, 0xff, bytes);
  Convolution conv = *static_cast<Convolution *>(settings);
  conv.size[0] = w.size[2], conv.size[1] = w.size[3];
  (pass == Forward ? y : pass == Data ? x : w).fill(0);
  return y.each([&](Index out) {
    const int firstChannel = out[1] / (w.size[0] / conv.groups) * w.size[1];
    for (int c = 0; c < w.size[1]; ++c)
      eachTap(conv, x, out, [&](int r, int s, int h, int v) {
        float &input = x[{out[0], firstChannel + c, h, v}], &weight = w[{out[1], c, r, s}];
        if (pass == Forward) y[out] += input * weight;
        if (pass == Data) input += y[out] * weight;
        if (pass == Weights) weight += y[out] * input;
      });
  });
}

float divisor(const Pooling &pool, const View &x, Index out) {
  int inside = 0;
  eachTap(pool, x, out, [&](int, int, int, int) { ++inside; });
  return pool.mode == miopenPoolingAverage ? inside : pool.size[0] * pool.size[1];
}

float activate(const Activation &f, float x) {
  switch (f.mode) {
  case miopenActivationLOGISTIC: return 1 / (1 + std::exp(-x));
  case miopenActivationTANH: return f.beta * std::tanh(f.alpha * x);
  case miopenActivationRELU: return std::max(0.f, x);
  case miopenActivationCLIPPEDRELU: return std::max(0.f, std::min(f.alpha, x));
  case miopenActivationELU: return x > 0 ? x : f.alpha * std::expm1(x);
  default: return assert(f.mode == miopenActivationPASTHRU), x;
  }
}

template <class Term> float sumAround(const View &all, Index at, miopenSoftmaxMode_t mode, Term term) {
  float sum = 0;
  all.each([&](Index i) {
    if (i[0] == at[0] && (mode == MIOPEN_SOFTMAX_MODE_INSTANCE || (i[2] == at[2] && i[3] == at[3])))
      sum += term(i);
  });
  return sum;
}
} // namespace

using In = const void *;
using Shape = miopenTensorDescriptor_t;
using Conv = miopenConvolutionDescriptor_t;
using Pool = miopenPoolingDescriptor_t;
constexpr miopenStatus_t Ok = miopenStatusSuccess;

// Fresh memory holds NaNs.
hipError_t hipMalloc(void **memory, size_t bytes) {
  return *memory = memset(malloc(bytes), 0xff, bytes), hipSuccess;
}
hipError_t hipMallocManaged(void **memory, size_t bytes, unsigned) { return hipMalloc(memory, bytes); }
hipError_t hipFree(void *memory) { return free(memory), hipSuccess; }
hipError_t hipDeviceSynchronize() { return hipSuccess; }
hipError_t hipMemsetAsync(void *to, int value, size_t bytes, hipStream_t) { return memset(to, value, bytes), hipSuccess; }
hipError_t hipMemcpy2DAsync(void *to, size_t toPitch, In from, size_t fromPitch, size_t width,
                            size_t height, hipMemcpyKind, hipStream_t) {
  for (size_t row = 0; row < height; ++row)
    memcpy((char *)to + row * toPitch, (const char *)from + row * fromPitch, width);
  return hipSuccess;
}

#define LIFETIME(Name)                                                                             \
  miopenStatus_t miopenCreate##Name##Descriptor(miopen##Name##Descriptor_t *d) {                   \
    return *d = new Name, Ok;                                                                      \
  }                                                                                                \
  miopenStatus_t miopenDestroy##Name##Descriptor(miopen##Name##Descriptor_t d) {                   \
    return delete static_cast<Name *>(d), Ok;                                                      \
  }
LIFETIME(Tensor) LIFETIME(Convolution) LIFETIME(Pooling) LIFETIME(Activation)

miopenStatus_t miopenCreateWithStream(miopenHandle_t *h, hipStream_t) { return *h = new Handle, Ok; }
miopenStatus_t miopenDestroy(miopenHandle_t h) { return delete static_cast<Handle *>(h), Ok; }

miopenStatus_t miopenSetTensorDescriptor(Shape t, miopenDataType_t type, int rank, const int *sizes,
                                         const int *strides) {
  assert(type == miopenFloat && rank <= 4);
  Tensor &tensor = *static_cast<Tensor *>(t);
  tensor.rank = rank, tensor.size = tensor.stride = {1, 1, 1, 1};
  std::copy_n(sizes, rank, tensor.size.begin());
  std::copy_n(strides, rank, tensor.stride.begin());
  return Ok;
}
miopenStatus_t miopenTransformTensor(miopenHandle_t, In p, Shape xT, In xData, In q, Shape yT, void *yData) {
  View x(xT, xData), y(yT, yData);
  return y.each([&](Index i) { y[i] = *(float *)p * x[i] + *(float *)q * y[i]; });
}
miopenStatus_t miopenScaleTensor(miopenHandle_t, Shape t, void *data, In factor) {
  View y(t, data);
  return y.each([&](Index i) { y[i] *= *(float *)factor; });
}
miopenStatus_t miopenSetTensor(miopenHandle_t, Shape t, void *y, In value) {
  return View(t, y).fill(*(const float *)value);
}
miopenStatus_t miopenOpTensor(miopenHandle_t, miopenTensorOp_t op, In p, Shape aT, In a, In q,
                              Shape bT, In b, In r, Shape cT, void *c) {
  Packed A(aT, a), B(bT, b), C(cT, c);
  if (op != miopenTensorOpAdd || A.size != C.size) return miopenStatusBadParm;
  return C.each([&](Index i) { C[i] = *(float *)p * A[i] + *(float *)q * B[i] + *(float *)r * C[i]; });
}

miopenStatus_t miopenInitConvolutionNdDescriptor(Conv d, int, const int *pad, const int *stride,
                                                 const int *dilation, miopenConvolutionMode_t) {
  auto &conv = *static_cast<Convolution *>(d);
  for (int i : {0, 1}) conv.pad[i] = pad[i], conv.stride[i] = stride[i], conv.dilation[i] = dilation[i];
  return Ok;
}
miopenStatus_t miopenSetConvolutionGroupCount(Conv d, int groups) {
  return static_cast<Convolution *>(d)->groups = groups, Ok;
}

// The passes differ in their names, and in which of the three tensors come first, second and last.
#define PASS(Name, pass, Selection, a, b, c)                                                       \
  miopenStatus_t miopenConvolution##Name##GetWorkSpaceSize(miopenHandle_t, Shape, Shape, Conv,     \
                                                           Shape, size_t *bytes) {                 \
    return need(bytes);                                                                            \
  }                                                                                                \
  miopenStatus_t miopenFindConvolution##Name##Algorithm(                                           \
      miopenHandle_t h, Shape a##T, In a, Shape b##T, In b, Conv, Shape c##T, void *c, int,        \
      int *found, miopenConvAlgoPerf_t *best, void *workspace, size_t bytes, bool) {               \
    return search(h, pass, {xT, x}, {wT, w}, {yT, y}, found, best, workspace, bytes);              \
  }                                                                                                \
  miopenStatus_t miopenConvolution##Name(miopenHandle_t h, In, Shape a##T, In a, Shape b##T, In b, \
                                         Conv conv, Selection, In, Shape c##T, void *c,            \
                                         void *workspace, size_t bytes) {                          \
    return convolve(h, pass, conv, {xT, x}, {wT, w}, {yT, y}, workspace, bytes);                   \
  }
PASS(Forward, Forward, miopenConvFwdAlgorithm_t, x, w, y)
PASS(BackwardData, Data, miopenConvBwdDataAlgorithm_t, y, w, x)
PASS(BackwardWeights, Weights, miopenConvBwdWeightsAlgorithm_t, y, x, w)

miopenStatus_t miopenConvolutionBackwardBias(miopenHandle_t, In, Shape dyT, In dy, In, Shape dbT,
                                             void *db) {
  Packed from(dyT, dy), to(dbT, db);
  to.fill(0);
  return from.each([&](Index i) { to[i] += from[i]; });
}

miopenStatus_t miopenSetNdPoolingDescriptor(Pool d, miopenPoolingMode_t mode, int, const int *size,
                                            const int *pad, const int *stride) {
  auto &pool = *static_cast<Pooling *>(d);
  for (int i : {0, 1}) pool.size[i] = size[i], pool.pad[i] = pad[i], pool.stride[i] = stride[i];
  return pool.mode = mode, Ok;
}
miopenStatus_t miopenSetPoolingIndexType(Pool, miopenIndexType_t) { return Ok; }
miopenStatus_t miopenPoolingGetWorkSpaceSizeV2(Pool, Shape yT, size_t *bytes) {
  return *bytes = View(yT, nullptr).count() * sizeof(Index), Ok;
}
miopenStatus_t miopenPoolingForward(miopenHandle_t, Pool d, In, Shape xT, In xData, In, Shape yT,
                                    void *yData, bool keeps, void *workspace, size_t) {
  const auto &pool = *static_cast<Pooling *>(d);
  Packed x(xT, xData), y(yT, yData);
  Index *kept = (Index *)workspace;
  return y.each([&](Index out) {
    float sum = 0, best = -INFINITY;
    eachTap(pool, x, out, [&](int, int, int h, int v) {
      const Index in = {out[0], out[1], h, v};
      sum += x[in];
      if (x[in] > best && keeps) *kept = in;
      best = std::max(best, x[in]);
    });
    kept += keeps;
    y[out] = pool.mode == miopenPoolingMax ? best : sum / divisor(pool, x, out);
  });
}
miopenStatus_t miopenPoolingBackward(miopenHandle_t, Pool d, In, Shape, In, Shape dyT, In dyData,
                                     Shape, In, In, Shape dxT, void *dxData, void *workspace) {
  const auto &pool = *static_cast<Pooling *>(d);
  Packed dy(dyT, dyData), dx(dxT, dxData);
  const Index *kept = (Index *)workspace;
  dx.fill(0);
  return dy.each([&](Index out) {
    if (pool.mode == miopenPoolingMax) return void(dx[*kept++] += dy[out]);
    eachTap(pool, dx, out, [&](int, int, int h, int v) {
      dx[{out[0], out[1], h, v}] += dy[out] / divisor(pool, dx, out);
    });
  });
}

miopenStatus_t miopenSetActivationDescriptor(miopenActivationDescriptor_t d,
                                             miopenActivationMode_t mode, double alpha, double beta,
                                             double) {
  auto &f = *static_cast<Activation *>(d);
  return f.mode = mode, f.alpha = alpha, f.beta = beta, Ok;
}
miopenStatus_t miopenActivationForward(miopenHandle_t, miopenActivationDescriptor_t f, In, Shape xT,
                                       In xData, In, Shape yT, void *yData) {
  Packed x(xT, xData), y(yT, yData);
  return y.each([&](Index i) { y[i] = activate(*static_cast<Activation *>(f), x[i]); });
}
miopenStatus_t miopenActivationBackward(miopenHandle_t, miopenActivationDescriptor_t d, In, Shape, In,
                                        Shape dyT, In dyData, Shape xT, In xData, In, Shape dxT,
                                        void *dxData) {
  const auto &f = *static_cast<Activation *>(d);
  Packed x(xT, xData), dy(dyT, dyData), dx(dxT, dxData);
  const float step = 1. / 128;
  return dx.each([&](Index i) {
    dx[i] = dy[i] * (activate(f, x[i] + step) - activate(f, x[i] - step)) / (2 * step);
  });
}

miopenStatus_t miopenSoftmaxForward_V2(miopenHandle_t, In, Shape xT, In xData, In, Shape yT,
                                       void *yData, miopenSoftmaxAlgorithm_t algorithm,
                                       miopenSoftmaxMode_t mode) {
  Packed x(xT, xData), y(yT, yData);
  return y.each([&](Index at) {
    y[at] = std::exp(x[at]) / sumAround(x, at, mode, [&](Index i) { return std::exp(x[i]); });
    if (algorithm == MIOPEN_SOFTMAX_LOG) y[at] = std::log(y[at]);
  });
}
miopenStatus_t miopenSoftmaxBackward_V2(miopenHandle_t, In, Shape yT, In yData, Shape dyT, In dyData,
                                        In, Shape dxT, void *dxData, miopenSoftmaxAlgorithm_t algorithm,
                                        miopenSoftmaxMode_t mode) {
  assert(algorithm != MIOPEN_SOFTMAX_LOG);
  Packed y(yT, yData), dy(dyT, dyData), dx(dxT, dxData);
  return dx.each([&](Index at) {
    dx[at] = y[at] * (dy[at] - sumAround(y, at, mode, [&](Index i) { return y[i] * dy[i]; }));
  });
}
