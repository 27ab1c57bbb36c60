// Stands in for libc10_hip and libtorch_hip: a "cuda" device for the CPU build
// of PyTorch, whose memory is the simulator's. An extension's kernels run
// there. Every other operator runs on the CPU, on copies of its tensors.
//
// prepare.py compiles this against the user's PyTorch.

#include <ATen/EmptyTensor.h>
#include <ATen/core/Tensor.h>
#include <ATen/detail/CUDAHooksInterface.h>
#include <ATen/hip/HIPContextLight.h>
#include <ATen/native/CPUFallback.h>
#include <ATen/ops/empty.h>
#include <c10/core/CPUAllocator.h>
#include <c10/hip/impl/HIPGuardImpl.h>
#include <torch/library.h>

static void check(hipError_t Status) {
  TORCH_CHECK(Status == hipSuccess, "HIP error: ", hipGetErrorString(Status));
}

// There is one device, with one stream.
namespace c10::cuda {
DeviceIndex device_count() noexcept { return 1; }
DeviceIndex current_device() { return 0; }
void set_device(DeviceIndex, bool) {}
void device_synchronize() { check(hipDeviceSynchronize()); }
void warn_or_error_on_sync() {}
hipError_t GetDevice(DeviceIndex *Index) {
  *Index = 0;
  return hipSuccess;
}
hipError_t SetDevice(DeviceIndex Index, bool) { return hipSetDevice(Index); }
hipError_t MaybeSetDevice(DeviceIndex Index) { return hipSetDevice(Index); }
DeviceIndex ExchangeDevice(DeviceIndex) { return 0; }
DeviceIndex MaybeExchangeDevice(DeviceIndex) { return 0; }

CUDAStream getDefaultCUDAStream(DeviceIndex) {
  return CUDAStream(Stream(Stream::DEFAULT, Device(kCUDA, 0)));
}
CUDAStream getCurrentCUDAStream(DeviceIndex) { return getDefaultCUDAStream(); }
CUDAStream getStreamFromPool(bool, DeviceIndex) {
  return getDefaultCUDAStream();
}
CUDAStream getStreamFromPool(int, DeviceIndex) {
  return getDefaultCUDAStream();
}
void setCurrentCUDAStream(CUDAStream) {}
hipStream_t CUDAStream::stream() const { return nullptr; }
bool CUDAStream::query() const { return true; }
void CUDAStream::synchronize() const { device_synchronize(); }

void c10_cuda_check_implementation(WAVELIFT_CHECK_PARAMETERS) {
  check(hipError_t(err));
}
#ifdef WAVELIFT_CAPTURES_LOGS
CUDAErrorLogCapture::CUDAErrorLogCapture() noexcept = default;
#endif
std::atomic<CUDACachingAllocator::CUDAAllocator *>
    CUDACachingAllocator::allocator;
} // namespace c10::cuda

namespace {

struct Memory : c10::Allocator {
  static void release(void *Start) { (void)hipFree(Start); }
  c10::DataPtr allocate(size_t Bytes) override {
    void *Start = nullptr;
    check(hipMalloc(&Start, Bytes));
    return {Start, Start, release, c10::Device(c10::kCUDA, 0)};
  }
  c10::DeleterFnPtr raw_deleter() const override { return release; }
  void copy_data(void *To, const void *From, size_t Bytes) const override {
    if (Bytes != 0)
      check(hipMemcpy(To, From, Bytes, hipMemcpyDefault));
  }
} DeviceMemory;

/// The caching allocator, which would need to know of streams, is not there.
struct Guard : c10::impl::NoOpDeviceGuardImpl<c10::kCUDA> {
  c10::Device getDevice() const override { return {c10::kCUDA, 0}; }
  c10::Device exchangeDevice(c10::Device) const override { return getDevice(); }
  c10::Stream getStream(c10::Device) const noexcept override {
    return c10::cuda::getDefaultCUDAStream().unwrap();
  }
  c10::Stream getDefaultStream(c10::Device Of) const override {
    return getStream(Of);
  }
  c10::Stream exchangeStream(c10::Stream Other) const noexcept override {
    return Other;
  }
  void record(void **, const c10::Stream &, c10::DeviceIndex,
              c10::EventFlag) const override {}
  void block(void *, const c10::Stream &) const override {}
  bool queryEvent(void *) const override { return true; }
  void synchronizeDevice(c10::DeviceIndex) const override {
    c10::cuda::device_synchronize();
  }
};
C10_REGISTER_GUARD_IMPL(CUDA, Guard);

const c10::DispatchKeySet OnDevice(c10::DispatchKey::CUDA);

at::Tensor empty(c10::IntArrayRef Sizes, std::optional<at::ScalarType> Type,
                 std::optional<at::Layout>, std::optional<at::Device>,
                 std::optional<bool>, std::optional<at::MemoryFormat> Format) {
  return at::detail::empty_generic(Sizes, &DeviceMemory, OnDevice,
                                   c10::dtype_or_default(Type), Format);
}

at::Tensor emptyStrided(c10::IntArrayRef Sizes, c10::IntArrayRef Strides,
                        std::optional<at::ScalarType> Type,
                        std::optional<at::Layout>, std::optional<at::Device>,
                        std::optional<bool>) {
  return at::detail::empty_strided_generic(
      Sizes, Strides, &DeviceMemory, OnDevice, c10::dtype_or_default(Type));
}

/// A tensor on the CPU with the same strides, and so the same gaps.
at::Tensor mirrorOf(const at::Tensor &Of, bool Reads) {
  at::Tensor Mirror =
      at::detail::empty_strided_cpu(Of.sizes(), Of.strides(), Of.scalar_type());
  if (Reads)
    DeviceMemory.copy_data(Mirror.data_ptr(), Of.const_data_ptr(),
                           Mirror.storage().nbytes());
  Mirror._set_conj(Of.is_conj());
  Mirror._set_neg(Of.is_neg());
  return Mirror;
}

at::Tensor &copy(at::Tensor &To, const at::Tensor &From, bool) {
  at::Tensor Source = From.is_cuda() ? mirrorOf(From, /*Reads=*/true) : From;
  if (!To.is_cuda())
    return To.copy_(Source);
  at::Tensor Target =
      mirrorOf(To, /*Reads=*/!To.is_non_overlapping_and_dense());
  Target.copy_(Source);
  DeviceMemory.copy_data(To.data_ptr(), Target.const_data_ptr(),
                         Target.storage().nbytes());
  return To;
}

const at::Tensor &resize(const at::Tensor &Self, c10::IntArrayRef Sizes,
                         std::optional<at::MemoryFormat> Format) {
  if (Self.sizes() == Sizes && !Format)
    return Self;
  const c10::Storage &Held = Self.storage();
  size_t Bytes = at::detail::computeStorageNbytesContiguous(
      Sizes, Self.itemsize(), Self.storage_offset());
  if (Bytes > Held.nbytes()) {
    c10::DataPtr Larger = DeviceMemory.allocate(Bytes);
    DeviceMemory.copy_data(Larger.get(), Held.data(), Held.nbytes());
    Held.set_data_ptr_noswap(std::move(Larger));
    Held.set_nbytes(Bytes);
  }
  Self.unsafeGetTensorImpl()->set_sizes_contiguous(Sizes);
  if (Format)
    Self.unsafeGetTensorImpl()->empty_tensor_restride(*Format);
  return Self;
}

at::Tensor copyAndResize(const at::Tensor &From, const at::Tensor &To) {
  at::Tensor Target = resize(To, From.sizes(), std::nullopt);
  return copy(Target, From, false);
}

void onCpu(const c10::OperatorHandle &Operator, torch::jit::Stack *Stack) {
  const auto &Results = Operator.schema().returns();
  const c10::AliasInfo *Alias =
      Results.empty() ? nullptr : Results[0].alias_info();
  // A view touches no element, so the CPU's code serves as it is.
  if ((Alias && !Alias->isWrite()) || Operator.schema().name() == "aten::set_")
    return Operator.redispatchBoxed(c10::DispatchKeySet(c10::DispatchKey::CPU),
                                    Stack);
  at::native::cpu_fallback(Operator, Stack);
}

} // namespace

namespace at {
struct SimulatorHooks : CUDAHooksInterface {
  SimulatorHooks(CUDAHooksArgs) {}
  void init() const override {}
  bool isBuilt() const override { return true; }
  bool isAvailable() const override { return true; }
  bool hasCUDA() const override { return true; }
  bool hasROCM() const override { return true; }
  bool hasPrimaryContext(DeviceIndex) const override { return true; }
  DeviceIndex deviceCount() const override { return 1; }
  DeviceIndex getCurrentDevice() const override { return 0; }
  DeviceIndex current_device() const override { return 0; }
  Allocator *getPinnedMemoryAllocator() const override {
    return c10::GetCPUAllocator();
  }
  Allocator *getCUDADeviceAllocator() const override { return &DeviceMemory; }
};
using CUDAHooks = SimulatorHooks;
REGISTER_CUDA_HOOKS(CUDAHooks);
REGISTER_ALLOCATOR(kCUDA, &DeviceMemory);
} // namespace at

namespace at::cuda {
hipDeviceProp_t *getDeviceProperties(c10::DeviceIndex) {
  static hipDeviceProp_t Properties = [] {
    hipDeviceProp_t Read;
    check(hipGetDeviceProperties(&Read, 0));
    return Read;
  }();
  return &Properties;
}
hipDeviceProp_t *getCurrentDeviceProperties() { return getDeviceProperties(0); }
int warp_size() { return getDeviceProperties(0)->warpSize; }
c10::Allocator *getCUDADeviceAllocator() { return &DeviceMemory; }
} // namespace at::cuda

TORCH_LIBRARY_IMPL(_, CUDA, Library) {
  Library.fallback(torch::CppFunction::makeFromBoxedFunction<onCpu>());
}

TORCH_LIBRARY_IMPL(aten, CUDA, Library) {
  Library.impl("empty.memory_format", empty);
  Library.impl("empty_strided", emptyStrided);
  Library.impl("copy_", copy);
  Library.impl("resize_", resize);
  Library.impl("_copy_from_and_resize", copyAndResize);
  // These would pick code for GPUs, which the CPU build lacks.
  for (const char *Name : {"convolution", "convolution_backward"})
    Library.impl(Name, torch::CppFunction::makeFromBoxedFunction<onCpu>());
}
