// The cuDNN adapter: tensors, filters and element-wise operations. See wavelift/cudnn.h.

#ifndef WAVELIFT_DNN_TENSORS_H
#define WAVELIFT_DNN_TENSORS_H

#if defined(__cplusplus) && (defined(__HIP__) || defined(__HIP_PLATFORM_AMD__))
#include "handle.h"
#include <algorithm>

#define CUDNN_DIM_MAX 8

enum cudnnDataType_t {
  CUDNN_DATA_FLOAT = 0,
  CUDNN_DATA_DOUBLE = 1,
  CUDNN_DATA_HALF = 2,
  CUDNN_DATA_INT8 = 3,
  CUDNN_DATA_INT32 = 4,
  CUDNN_DATA_BFLOAT16 = 9
};
enum cudnnTensorFormat_t { CUDNN_TENSOR_NCHW, CUDNN_TENSOR_NHWC };
enum cudnnNanPropagation_t { CUDNN_NOT_PROPAGATE_NAN, CUDNN_PROPAGATE_NAN };
enum cudnnOpTensorOp_t {
  CUDNN_OP_TENSOR_ADD,
  CUDNN_OP_TENSOR_MUL,
  CUDNN_OP_TENSOR_MIN,
  CUDNN_OP_TENSOR_MAX
};

namespace wavelift {
namespace dnn {

// A tensor or a filter: to MIOpen they are the same.
struct Shape {
  size_t elementBytes() const {
    if (type == CUDNN_DATA_HALF || type == CUDNN_DATA_BFLOAT16) return 2;
    return type == CUDNN_DATA_DOUBLE ? 8 : type == CUDNN_DATA_INT8 ? 1 : 4;
  }

  // From the first element to the end of the last.
  size_t bytes() const {
    size_t last = 0;
    for (size_t i = 0; i < sizes.size(); ++i)
      last += size_t(sizes[i] - 1) * strides[i];
    return (last + 1) * elementBytes();
  }

  cudnnDataType_t type = CUDNN_DATA_FLOAT;
  cudnnTensorFormat_t format = CUDNN_TENSOR_NCHW;
  std::vector<int> sizes, strides;
};

inline cudnnStatus_t setStrided(Shape *shape, cudnnDataType_t type, int rank, const int *sizes,
                                const int *strides) {
  if (!shape || rank < 1 || rank > CUDNN_DIM_MAX) return CUDNN_STATUS_BAD_PARAM;
  for (int i = 0; i < rank; ++i)
    if (sizes[i] < 1 || strides[i] < 1) return CUDNN_STATUS_BAD_PARAM;
  shape->type = type;
  shape->sizes.assign(sizes, sizes + rank);
  shape->strides.assign(strides, strides + rank);
  return CUDNN_STATUS_SUCCESS;
}

inline cudnnStatus_t setPacked(Shape *shape, cudnnDataType_t type, cudnnTensorFormat_t format,
                               int rank, const int *sizes) {
  if (!shape || rank < 2 || rank > CUDNN_DIM_MAX) return CUDNN_STATUS_BAD_PARAM;
  const bool channelsLast = format == CUDNN_TENSOR_NHWC;
  int strides[CUDNN_DIM_MAX];
  long long step = channelsLast ? sizes[1] : 1;
  for (int i = rank - 1; i >= 0; --i) {
    if (step > 0x7fffffff) return CUDNN_STATUS_NOT_SUPPORTED;
    const bool isInnermost = channelsLast && i == 1;
    strides[i] = isInnermost ? 1 : int(step);
    if (!isInnermost) step *= sizes[i];
  }
  shape->format = format;
  return setStrided(shape, type, rank, sizes, strides);
}

// Stores the first values through the pointers, in order.
inline cudnnStatus_t unpack(const std::vector<int> &values, std::initializer_list<int *> targets) {
  if (values.size() < targets.size()) return CUDNN_STATUS_BAD_PARAM;
  const int *value = values.data();
  for (int *target : targets)
    *target = *value++;
  return CUDNN_STATUS_SUCCESS;
}

inline void copyUpTo(int count, const std::vector<int> &values, int *target) {
  std::copy_n(values.begin(), (std::min)(count, int(values.size())), target);
}

// A Shape as MIOpen takes it. It computes only on the three floating-point types.
struct Tensor : Owned<miopenTensorDescriptor_t, miopenDestroyTensorDescriptor> {
  cudnnStatus_t set(const Shape *shape) {
    if (!shape || shape->sizes.empty()) return CUDNN_STATUS_BAD_PARAM;
    miopenDataType_t type = miopenFloat;
    if (shape->type == CUDNN_DATA_HALF)
      type = miopenHalf;
    else if (shape->type == CUDNN_DATA_BFLOAT16)
      type = miopenBFloat16;
    else if (shape->type != CUDNN_DATA_FLOAT)
      return CUDNN_STATUS_NOT_SUPPORTED;
    WAVELIFT_DNN_TRY(miopenCreateTensorDescriptor(&get));
    return statusOf(miopenSetTensorDescriptor(get, type, int(shape->sizes.size()),
                                              shape->sizes.data(), shape->strides.data()));
  }
};

// The only scaling factors that all of MIOpen honours.
inline const float *one() {
  static const float value = 1;
  return &value;
}
inline const float *zero() {
  static const float value = 0;
  return &value;
}
inline bool equals(const void *factor, float value) {
  return *static_cast<const float *>(factor) == value;
}

// A tensor of a call other than a convolution. MIOpen is right only on packed tensors with the
// channels first, in float or half, so any other is copied into that form, and back for a result.
class Operand : public Tensor {
public:
  explicit Operand(Context *context) : context(context) {}
  ~Operand() {
    if (copies) context->scratch().copiesInUse -= copies;
  }

  // An image has four dimensions: it gains some of size 1, or has its last ones merged.
  cudnnStatus_t open(const Shape *from, const void *contents, bool isRead, bool asImage = false) {
    if (!context || !from || from->sizes.empty()) return CUDNN_STATUS_BAD_PARAM;
    given = wide = *from;
    data = wideData = givenData = const_cast<void *>(contents);
    if (given.type == CUDNN_DATA_BFLOAT16) WAVELIFT_DNN_TRY(widen());
    shape = wide;
    bool isPacked = true;
    for (int i = int(shape.sizes.size()) - 1, step = 1; i >= 0; step *= shape.sizes[i--]) {
      isPacked &= shape.strides[i] == step || shape.sizes[i] == 1;
      shape.strides[i] = step;
    }
    packed = shape;
    if (!isPacked && data) WAVELIFT_DNN_TRY(reserve(&data, packed.bytes()));
    if (data != wideData && isRead) WAVELIFT_DNN_TRY(transform(wide, wideData, packed, data));
    for (; asImage && shape.sizes.size() > 4; shape.sizes.erase(shape.sizes.begin() + 4))
      shape.sizes[3] *= shape.sizes[4];
    if (asImage) shape.sizes.resize(4, 1);
    const std::vector<int> sizes = shape.sizes;
    if (asImage)
      WAVELIFT_DNN_TRY(setPacked(&shape, shape.type, CUDNN_TENSOR_NCHW, 4, sizes.data()));
    return set(&shape);
  }

  // Puts a result where the caller wants it.
  cudnnStatus_t close() {
    if (data != wideData) WAVELIFT_DNN_TRY(transform(packed, data, wide, wideData));
    return wideData == givenData ? CUDNN_STATUS_SUCCESS : narrow();
  }

  Shape shape;
  void *data = nullptr;

private:
  cudnnStatus_t reserve(void **copy, size_t bytes) {
    Scratch &scratch = context->scratch();
    Buffer &buffer = scratch.copies[scratch.copiesInUse++];
    ++copies;
    WAVELIFT_DNN_TRY(buffer.reserve(bytes));
    *copy = buffer.data;
    return CUDNN_STATUS_SUCCESS;
  }

  cudnnStatus_t transform(const Shape &from, const void *source, const Shape &to, void *target) {
    Tensor in, out;
    WAVELIFT_DNN_TRY(in.set(&from));
    WAVELIFT_DNN_TRY(out.set(&to));
    WAVELIFT_DNN_TRY(miopenSetTensor(context->miopen, out.get, target, zero()));
    return statusOf(
        miopenTransformTensor(context->miopen, one(), in.get, source, zero(), out.get, target));
  }

  // A bfloat16 is the upper half of a float, so a copy of rows of two bytes converts it.
  cudnnStatus_t widen() {
    wide.type = CUDNN_DATA_FLOAT;
    if (!data) return CUDNN_STATUS_SUCCESS;
    WAVELIFT_DNN_TRY(reserve(&wideData, wide.bytes()));
    data = wideData;
    WAVELIFT_DNN_TRY(hipMemsetAsync(data, 0, wide.bytes(), context->stream));
    return statusOf(hipMemcpy2DAsync(static_cast<char *>(data) + 2, 4, givenData, 2, 2,
                                     given.bytes() / 2, hipMemcpyDeviceToDevice, context->stream));
  }

  // The factor adds between a third and two thirds of the last place, before the rest is cut off.
  cudnnStatus_t narrow() {
    const float rounding = 1 + 1.f / 384;
    Tensor all;
    WAVELIFT_DNN_TRY(all.set(&wide));
    WAVELIFT_DNN_TRY(miopenScaleTensor(context->miopen, all.get, wideData, &rounding));
    return statusOf(hipMemcpy2DAsync(givenData, 2, static_cast<char *>(wideData) + 2, 4, 2,
                                     given.bytes() / 2, hipMemcpyDeviceToDevice, context->stream));
  }

  Context *const context;
  int copies = 0;
  // As it was given, as that with floats for bfloat16, and as that with no gaps.
  Shape given, wide, packed;
  void *givenData = nullptr, *wideData = nullptr;
};

// c = alpha * a + beta * c, with `a` repeated along its dimensions of size 1.
inline cudnnStatus_t blend(Context *context, const void *alpha, const Shape *aShape,
                           const void *aData, const void *beta, const Shape *cShape, void *cData) {
  if (!alpha || !beta) return CUDNN_STATUS_BAD_PARAM;
  Operand a(context), c(context);
  WAVELIFT_DNN_TRY(a.open(aShape, aData, true));
  WAVELIFT_DNN_TRY(c.open(cShape, cData, !equals(beta, 0)));
  // With a beta of 0 the output may be uninitialised, and 0 times NaN is not 0.
  if (equals(beta, 0)) WAVELIFT_DNN_TRY(miopenSetTensor(context->miopen, c.get, c.data, zero()));
  WAVELIFT_DNN_TRY(miopenOpTensor(context->miopen, miopenTensorOpAdd, beta, c.get, c.data, alpha,
                                  a.get, a.data, zero(), c.get, c.data));
  return c.close();
}

// Gives an operation that overwrites its output cuDNN's meaning of alpha and beta.
template <class Operation>
cudnnStatus_t produce(Context *context, const void *alpha, const void *beta, const Shape *shape,
                      void *output, Operation operation) {
  if (!context || !alpha || !beta) return CUDNN_STATUS_BAD_PARAM;
  Tensor tensor;
  WAVELIFT_DNN_TRY(tensor.set(shape));
  if (equals(alpha, 1) && equals(beta, 0)) return statusOf(operation(tensor.get, output));
  Buffer &result = context->scratch().result;
  WAVELIFT_DNN_TRY(result.reserve(shape->bytes()));
  WAVELIFT_DNN_TRY(operation(tensor.get, result.data));
  return blend(context, alpha, shape, result.data, beta, shape, output);
}

// The same for an operation whose inputs are Operands.
template <class Operation>
cudnnStatus_t produceLayer(Context *context, const void *alpha, const void *beta,
                           const Shape *shape, void *output, bool asImage, Operation operation) {
  Operand result(context);
  WAVELIFT_DNN_TRY(result.open(shape, output, beta && !equals(beta, 0), asImage));
  WAVELIFT_DNN_TRY(produce(context, alpha, beta, &result.shape, result.data, operation));
  return result.close();
}

} // namespace dnn
} // namespace wavelift

struct cudnnTensorStruct : wavelift::dnn::Shape {};
struct cudnnFilterStruct : wavelift::dnn::Shape {};
struct cudnnOpTensorStruct {
  cudnnOpTensorOp_t operation;
};
typedef cudnnTensorStruct *cudnnTensorDescriptor_t;
typedef cudnnFilterStruct *cudnnFilterDescriptor_t;
typedef cudnnOpTensorStruct *cudnnOpTensorDescriptor_t;

inline cudnnStatus_t cudnnCreateTensorDescriptor(cudnnTensorDescriptor_t *tensor) {
  return wavelift::dnn::create(tensor);
}

inline cudnnStatus_t cudnnDestroyTensorDescriptor(cudnnTensorDescriptor_t tensor) {
  return wavelift::dnn::destroy(tensor);
}

inline cudnnStatus_t cudnnSetTensorNdDescriptor(cudnnTensorDescriptor_t tensor,
                                                cudnnDataType_t type, int rank, const int *sizes,
                                                const int *strides) {
  return wavelift::dnn::setStrided(tensor, type, rank, sizes, strides);
}

inline cudnnStatus_t cudnnSetTensorNdDescriptorEx(cudnnTensorDescriptor_t tensor,
                                                  cudnnTensorFormat_t format, cudnnDataType_t type,
                                                  int rank, const int *sizes) {
  return wavelift::dnn::setPacked(tensor, type, format, rank, sizes);
}

inline cudnnStatus_t cudnnSetTensor4dDescriptor(cudnnTensorDescriptor_t tensor,
                                                cudnnTensorFormat_t format, cudnnDataType_t type,
                                                int n, int c, int h, int w) {
  const int sizes[] = {n, c, h, w};
  return wavelift::dnn::setPacked(tensor, type, format, 4, sizes);
}

inline cudnnStatus_t cudnnSetTensor4dDescriptorEx(cudnnTensorDescriptor_t tensor,
                                                  cudnnDataType_t type, int n, int c, int h, int w,
                                                  int nStep, int cStep, int hStep, int wStep) {
  const int sizes[] = {n, c, h, w}, strides[] = {nStep, cStep, hStep, wStep};
  return wavelift::dnn::setStrided(tensor, type, 4, sizes, strides);
}

inline cudnnStatus_t cudnnGetTensor4dDescriptor(cudnnTensorDescriptor_t tensor,
                                                cudnnDataType_t *type, int *n, int *c, int *h,
                                                int *w, int *nStep, int *cStep, int *hStep,
                                                int *wStep) {
  *type = tensor->type;
  WAVELIFT_DNN_TRY(wavelift::dnn::unpack(tensor->sizes, {n, c, h, w}));
  return wavelift::dnn::unpack(tensor->strides, {nStep, cStep, hStep, wStep});
}

inline cudnnStatus_t cudnnGetTensorNdDescriptor(cudnnTensorDescriptor_t tensor, int room,
                                                cudnnDataType_t *type, int *rank, int *sizes,
                                                int *strides) {
  *type = tensor->type;
  *rank = int(tensor->sizes.size());
  wavelift::dnn::copyUpTo(room, tensor->sizes, sizes);
  wavelift::dnn::copyUpTo(room, tensor->strides, strides);
  return CUDNN_STATUS_SUCCESS;
}

inline cudnnStatus_t cudnnGetTensorSizeInBytes(cudnnTensorDescriptor_t tensor, size_t *bytes) {
  *bytes = tensor->bytes();
  return CUDNN_STATUS_SUCCESS;
}

inline cudnnStatus_t cudnnCreateFilterDescriptor(cudnnFilterDescriptor_t *filter) {
  return wavelift::dnn::create(filter);
}

inline cudnnStatus_t cudnnDestroyFilterDescriptor(cudnnFilterDescriptor_t filter) {
  return wavelift::dnn::destroy(filter);
}

inline cudnnStatus_t cudnnSetFilterNdDescriptor(cudnnFilterDescriptor_t filter,
                                                cudnnDataType_t type, cudnnTensorFormat_t format,
                                                int rank, const int *sizes) {
  return wavelift::dnn::setPacked(filter, type, format, rank, sizes);
}

inline cudnnStatus_t cudnnSetFilter4dDescriptor(cudnnFilterDescriptor_t filter,
                                                cudnnDataType_t type, cudnnTensorFormat_t format,
                                                int k, int c, int h, int w) {
  const int sizes[] = {k, c, h, w};
  return wavelift::dnn::setPacked(filter, type, format, 4, sizes);
}

inline cudnnStatus_t cudnnGetFilter4dDescriptor(cudnnFilterDescriptor_t filter,
                                                cudnnDataType_t *type, cudnnTensorFormat_t *format,
                                                int *k, int *c, int *h, int *w) {
  *type = filter->type;
  *format = filter->format;
  return wavelift::dnn::unpack(filter->sizes, {k, c, h, w});
}

inline cudnnStatus_t cudnnGetFilterNdDescriptor(cudnnFilterDescriptor_t filter, int room,
                                                cudnnDataType_t *type, cudnnTensorFormat_t *format,
                                                int *rank, int *sizes) {
  *type = filter->type;
  *format = filter->format;
  *rank = int(filter->sizes.size());
  wavelift::dnn::copyUpTo(room, filter->sizes, sizes);
  return CUDNN_STATUS_SUCCESS;
}

inline cudnnStatus_t cudnnGetFilterSizeInBytes(cudnnFilterDescriptor_t filter, size_t *bytes) {
  *bytes = filter->bytes();
  return CUDNN_STATUS_SUCCESS;
}

// The usual way to add a bias. MIOpen's own function for that overwrites the output.
inline cudnnStatus_t cudnnAddTensor(cudnnHandle_t handle, const void *alpha,
                                    cudnnTensorDescriptor_t aShape, const void *a, const void *beta,
                                    cudnnTensorDescriptor_t cShape, void *c) {
  return wavelift::dnn::blend(handle, alpha, aShape, a, beta, cShape, c);
}

inline cudnnStatus_t cudnnSetTensor(cudnnHandle_t handle, cudnnTensorDescriptor_t shape, void *y,
                                    const void *value) {
  wavelift::dnn::Operand tensor(handle);
  WAVELIFT_DNN_TRY(tensor.open(shape, y, false));
  // cuDNN takes the value in the tensor's type, and MIOpen as a float.
  float number = 0;
  if (shape->type == CUDNN_DATA_HALF && *static_cast<const unsigned short *>(value) != 0)
    return CUDNN_STATUS_NOT_SUPPORTED;
  const size_t bytes = shape->elementBytes();
  std::copy_n(static_cast<const char *>(value), bytes,
              reinterpret_cast<char *>(&number + 1) - bytes);
  WAVELIFT_DNN_TRY(miopenSetTensor(handle->miopen, tensor.get, tensor.data, &number));
  return tensor.close();
}

inline cudnnStatus_t cudnnScaleTensor(cudnnHandle_t handle, cudnnTensorDescriptor_t shape, void *y,
                                      const void *alpha) {
  wavelift::dnn::Operand tensor(handle);
  WAVELIFT_DNN_TRY(tensor.open(shape, y, true));
  WAVELIFT_DNN_TRY(miopenScaleTensor(handle->miopen, tensor.get, tensor.data, alpha));
  return tensor.close();
}

inline cudnnStatus_t cudnnTransformTensor(cudnnHandle_t handle, const void *alpha,
                                          cudnnTensorDescriptor_t xShape, const void *x,
                                          const void *beta, cudnnTensorDescriptor_t yShape,
                                          void *y) {
  return wavelift::dnn::blend(handle, alpha, xShape, x, beta, yShape, y);
}

inline cudnnStatus_t cudnnCreateOpTensorDescriptor(cudnnOpTensorDescriptor_t *operation) {
  return wavelift::dnn::create(operation);
}

inline cudnnStatus_t cudnnDestroyOpTensorDescriptor(cudnnOpTensorDescriptor_t operation) {
  return wavelift::dnn::destroy(operation);
}

inline cudnnStatus_t cudnnSetOpTensorDescriptor(cudnnOpTensorDescriptor_t descriptor,
                                                cudnnOpTensorOp_t operation, cudnnDataType_t,
                                                cudnnNanPropagation_t) {
  descriptor->operation = operation;
  return CUDNN_STATUS_SUCCESS;
}

inline cudnnStatus_t cudnnOpTensor(cudnnHandle_t handle, cudnnOpTensorDescriptor_t descriptor,
                                   const void *aFactor, cudnnTensorDescriptor_t aShape,
                                   const void *a, const void *bFactor,
                                   cudnnTensorDescriptor_t bShape, const void *b, const void *beta,
                                   cudnnTensorDescriptor_t cShape, void *c) {
  using namespace wavelift::dnn;
  const miopenTensorOp_t operations[] = {miopenTensorOpAdd, miopenTensorOpMul, miopenTensorOpMin,
                                         miopenTensorOpMax};
  Operand first(handle), second(handle), result(handle);
  WAVELIFT_DNN_TRY(first.open(aShape, a, true));
  WAVELIFT_DNN_TRY(second.open(bShape, b, true));
  WAVELIFT_DNN_TRY(result.open(cShape, c, !equals(beta, 0)));
  if (equals(beta, 0) && result.data != first.data && result.data != second.data)
    WAVELIFT_DNN_TRY(miopenSetTensor(handle->miopen, result.get, result.data, zero()));
  WAVELIFT_DNN_TRY(miopenOpTensor(handle->miopen, operations[descriptor->operation], aFactor,
                                  first.get, first.data, bFactor, second.get, second.data, beta,
                                  result.get, result.data));
  return result.close();
}

#endif
#endif
