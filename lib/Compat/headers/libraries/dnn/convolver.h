// The cuDNN adapter: how any pass of a convolution runs on MIOpen. See wavelift/cudnn.h.

#ifndef WAVELIFT_DNN_CONVOLVER_H
#define WAVELIFT_DNN_CONVOLVER_H

#if defined(__cplusplus) && (defined(__HIP__) || defined(__HIP_PLATFORM_AMD__))
#include "tensors.h"

enum cudnnConvolutionMode_t { CUDNN_CONVOLUTION, CUDNN_CROSS_CORRELATION };
enum cudnnMathType_t {
  CUDNN_DEFAULT_MATH,
  CUDNN_TENSOR_OP_MATH,
  CUDNN_TENSOR_OP_MATH_ALLOW_CONVERSION,
  CUDNN_FMA_MATH
};

struct cudnnConvolutionStruct {
  std::vector<int> padding, strides, dilation;
  int groups = 1;
  cudnnConvolutionMode_t mode = CUDNN_CROSS_CORRELATION;
  cudnnDataType_t computeType = CUDNN_DATA_FLOAT;
  cudnnMathType_t math = CUDNN_DEFAULT_MATH;
};
typedef cudnnConvolutionStruct *cudnnConvolutionDescriptor_t;

namespace wavelift {
namespace dnn {

// Which of y = x * w is computed, or of its gradients.
enum class Pass { Forward, Data, Filter };

class Convolver {
public:
  Convolver(Pass pass, Context *context, const cudnnConvolutionStruct *settings, const Shape *x,
            const Shape *w, const Shape *y)
      : pass(pass), context(context), settings(settings), xShape(x), wShape(w), yShape(y) {}

  cudnnStatus_t workspaceBytes(size_t *bytes) {
    WAVELIFT_DNN_TRY(describe());
    const miopenHandle_t handle = context->miopen;
    if (pass == Pass::Forward)
      return statusOf(
          miopenConvolutionForwardGetWorkSpaceSize(handle, w.get, x.get, conv.get, y.get, bytes));
    if (pass == Pass::Data)
      return statusOf(miopenConvolutionBackwardDataGetWorkSpaceSize(handle, y.get, w.get, conv.get,
                                                                    x.get, bytes));
    return statusOf(miopenConvolutionBackwardWeightsGetWorkSpaceSize(handle, y.get, x.get, conv.get,
                                                                     w.get, bytes));
  }

  // The inputs are x and w, dy and w, or dy and x.
  cudnnStatus_t run(const void *alpha, const void *firstInput, const void *secondInput,
                    void *usersWorkspace, size_t usersBytes, const void *beta, void *output) {
    WAVELIFT_DNN_TRY(workspaceBytes(&bytes));
    Scratch &scratch = context->scratch();
    const bool fits = usersWorkspace && usersBytes >= bytes;
    if (!fits) WAVELIFT_DNN_TRY(scratch.workspace.reserve(bytes));
    workspace = fits ? usersWorkspace : scratch.workspace.data;
    first = firstInput;
    second = secondInput;

    const bool flips = settings->mode == CUDNN_CONVOLUTION;
    if (flips) WAVELIFT_DNN_TRY(scratch.spare.reserve(wShape->bytes()));
    if (flips && pass != Pass::Filter) {
      WAVELIFT_DNN_TRY(flip(secondInput, scratch.spare.data));
      second = scratch.spare.data;
    }
    const Shape *result = pass == Pass::Forward ? yShape : pass == Pass::Data ? xShape : wShape;
    return produce(context, alpha, beta, result, output, [&](miopenTensorDescriptor_t, void *out) {
      if (!flips || pass != Pass::Filter) return overwrite(out);
      WAVELIFT_DNN_TRY(overwrite(scratch.spare.data));
      return flip(scratch.spare.data, out);
    });
  }

private:
  cudnnStatus_t describe() {
    if (!context || !settings || settings->padding.empty()) return CUDNN_STATUS_BAD_PARAM;
    WAVELIFT_DNN_TRY(x.set(xShape));
    WAVELIFT_DNN_TRY(w.set(wShape));
    WAVELIFT_DNN_TRY(y.set(yShape));
    WAVELIFT_DNN_TRY(miopenCreateConvolutionDescriptor(&conv.get));
    WAVELIFT_DNN_TRY(miopenInitConvolutionNdDescriptor(
        conv.get, int(settings->padding.size()), settings->padding.data(), settings->strides.data(),
        settings->dilation.data(), miopenConvolution));
    return statusOf(miopenSetConvolutionGroupCount(conv.get, settings->groups));
  }

  // Reverses the order of the filter's taps, one tap of all channels at a time.
  cudnnStatus_t flip(const void *from, void *to) const {
    size_t taps = 1;
    for (size_t i = 2; i < wShape->sizes.size(); ++i)
      taps *= wShape->sizes[i];
    const size_t width = wShape->strides.back() * wShape->elementBytes(), pitch = taps * width;
    for (size_t tap = 0; tap < taps; ++tap)
      WAVELIFT_DNN_TRY(hipMemcpy2DAsync(static_cast<char *>(to) + (taps - 1 - tap) * width, pitch,
                                        static_cast<const char *>(from) + tap * width, pitch, width,
                                        wShape->bytes() / pitch, hipMemcpyDeviceToDevice,
                                        context->stream));
    return CUDNN_STATUS_SUCCESS;
  }

  std::vector<int> key() const {
    std::vector<int> key = {int(pass), settings->groups, xShape->type, wShape->type, yShape->type};
    for (const std::vector<int> *part :
         {&settings->padding, &settings->strides, &settings->dilation, &xShape->sizes,
          &xShape->strides, &wShape->sizes, &wShape->strides, &yShape->sizes, &yShape->strides})
      key.insert(key.end(), part->begin(), part->end());
    return key;
  }

  // MIOpen runs only what it has searched for. The search writes to the output, which is why it
  // comes here, where the output's old contents no longer matter.
  cudnnStatus_t overwrite(void *out) {
    auto known = context->algorithms.find(key());
    if (known == context->algorithms.end()) {
      miopenConvAlgoPerf_t best;
      int found = 0;
      WAVELIFT_DNN_TRY(search(out, &found, &best));
      if (!found) return CUDNN_STATUS_NOT_SUPPORTED;
      known = context->algorithms.emplace(key(), best).first;
    }
    return statusOf(launch(known->second, out));
  }

  miopenStatus_t search(void *out, int *found, miopenConvAlgoPerf_t *best) const {
    const miopenHandle_t handle = context->miopen;
    if (pass == Pass::Forward)
      return miopenFindConvolutionForwardAlgorithm(handle, x.get, first, w.get, second, conv.get,
                                                   y.get, out, 1, found, best, workspace, bytes,
                                                   false);
    if (pass == Pass::Data)
      return miopenFindConvolutionBackwardDataAlgorithm(handle, y.get, first, w.get, second,
                                                        conv.get, x.get, out, 1, found, best,
                                                        workspace, bytes, false);
    return miopenFindConvolutionBackwardWeightsAlgorithm(handle, y.get, first, x.get, second,
                                                         conv.get, w.get, out, 1, found, best,
                                                         workspace, bytes, false);
  }

  miopenStatus_t launch(const miopenConvAlgoPerf_t &best, void *out) const {
    const miopenHandle_t handle = context->miopen;
    if (pass == Pass::Forward)
      return miopenConvolutionForward(handle, one(), x.get, first, w.get, second, conv.get,
                                      best.fwd_algo, zero(), y.get, out, workspace, bytes);
    if (pass == Pass::Data)
      return miopenConvolutionBackwardData(handle, one(), y.get, first, w.get, second, conv.get,
                                           best.bwd_data_algo, zero(), x.get, out, workspace,
                                           bytes);
    return miopenConvolutionBackwardWeights(handle, one(), y.get, first, x.get, second, conv.get,
                                            best.bwd_weights_algo, zero(), w.get, out, workspace,
                                            bytes);
  }

  const Pass pass;
  Context *const context;
  const cudnnConvolutionStruct *const settings;
  const Shape *const xShape, *const wShape, *const yShape;
  Tensor x, w, y;
  Owned<miopenConvolutionDescriptor_t, miopenDestroyConvolutionDescriptor> conv;
  const void *first = nullptr, *second = nullptr;
  void *workspace = nullptr;
  size_t bytes = 0;
};

inline cudnnStatus_t convolvedSizes(const cudnnConvolutionStruct *settings, const Shape *x,
                                    const Shape *w, std::vector<int> &sizes) {
  if (!settings || !x || !w || x->sizes.size() != settings->padding.size() + 2 ||
      w->sizes.size() != x->sizes.size() || x->sizes[1] != w->sizes[1] * settings->groups)
    return CUDNN_STATUS_BAD_PARAM;
  sizes = {x->sizes[0], w->sizes[0]};
  for (size_t i = 0; i < settings->padding.size(); ++i) {
    const int reach = (w->sizes[i + 2] - 1) * settings->dilation[i] + 1;
    const int slack = x->sizes[i + 2] + 2 * settings->padding[i] - reach;
    if (slack < 0) return CUDNN_STATUS_BAD_PARAM;
    sizes.push_back(1 + slack / settings->strides[i]);
  }
  return CUDNN_STATUS_SUCCESS;
}

} // namespace dnn
} // namespace wavelift

#endif
#endif
