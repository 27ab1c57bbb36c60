// Stands in for PyTorch's header. A port uses nothing from it.
