// hipify makes a copy of this for its first header, with the name that it gives to rows_cuda.cu too.
#include <c10/cuda/CUDAMacros.h>
#include <torch/library.h>

TORCH_LIBRARY(rows, library) {
  library.def("sums(Tensor rows, int most) -> Tensor");
  library.def("positives(Tensor values) -> Tensor");
}
