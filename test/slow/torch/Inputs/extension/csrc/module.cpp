#include <torch/library.h>

TORCH_LIBRARY(rows, library) {
  library.def("sums(Tensor rows, int most) -> Tensor");
  library.def("positives(Tensor values) -> Tensor");
}
