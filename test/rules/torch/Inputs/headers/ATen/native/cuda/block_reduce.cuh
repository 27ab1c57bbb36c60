// Stands in for PyTorch's header. A port uses nothing from it.
namespace at::native::cuda_utils {}
