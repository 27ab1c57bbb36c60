// cuDNN's tensors, convolutions, bias, pooling, activation and softmax for C++, on MIOpen.
// Link with -lMIOpen.
//
// The two libraries differ in more than names, and this adapter keeps cuDNN's meaning:
//  - Results are blended as `alpha * result + beta * output`. MIOpen honours only 1 and 0.
//  - No workspace and no algorithm search is needed before a convolution.
//  - CUDNN_CONVOLUTION flips the filter. MIOpen only cross-correlates.
//  - Pooling's backward pass needs nothing that the forward pass has kept.
// For this a handle owns device memory, which it allocates on first use and frees with itself.

#ifndef WAVELIFT_CUDNN_H
#define WAVELIFT_CUDNN_H

#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)
#include "dnn/convolution.h"
#include "dnn/layers.h"
#else
#include <cudnn.h>
#endif

#endif
