// Device code: what Clang registers at start-up, and modules loaded later.

#include "Runtime.h"
#include "llvm/Support/MemoryBuffer.h"
#include <cstring>

using namespace llvm;

namespace wavelift::sim::hip {

static Binary *addBinary(Runtime &R, const void *Image) {
  R.Binaries.push_back(
      std::make_unique<Binary>(Binary{static_cast<const char *>(Image)}));
  return R.Binaries.back().get();
}

struct FatBinaryWrapper {
  uint32_t Magic, Version;
  const void *Image;
};

// NOLINTBEGIN(readability-identifier-naming): Clang emits calls by these names.
WAVELIFT_API Binary *__hipRegisterFatBinary(const FatBinaryWrapper *Wrapper) {
  Runtime &R = Runtime::get();
  std::scoped_lock Guard(R.Lock);
  return addBinary(R, Wrapper->Image);
}

/// The code stays, since graphs and later destructors may still refer to it.
WAVELIFT_API void __hipUnregisterFatBinary(Binary *) {}

WAVELIFT_API void __hipRegisterFunction(Binary *Home, const void *Host, char *,
                                        const char *Name) {
  Runtime &R = Runtime::get();
  std::scoped_lock Guard(R.Lock);
  R.Functions[Host] = {Home, Name};
}

WAVELIFT_API void __hipRegisterVar(Binary *Home, const void *Host, char *,
                                   const char *Name) {
  Runtime &R = Runtime::get();
  std::scoped_lock Guard(R.Lock);
  R.Variables[Host] = {Home, Name};
}

WAVELIFT_API void __hipRegisterManagedVar(Binary *Home, void **Pointer,
                                          const void *Initial, const char *Name,
                                          size_t Size) {
  Runtime &R = Runtime::get();
  std::scoped_lock Guard(R.Lock);
  *Pointer = R.Memory.allocate(Size, MemoryKind::Managed, 0, Name);
  if (!*Pointer)
    Runtime::stop("no memory for the managed variable '" + Twine(Name) + "'");
  std::memcpy(*Pointer, Initial, Size);
  Home->Managed.emplace_back(Name, *Pointer);
}
// NOLINTEND(readability-identifier-naming)

static bool isModule(const Runtime &R, const Binary *Handle) {
  return any_of(R.Binaries,
                [&](const auto &Each) { return Each.get() == Handle; });
}

WAVELIFT_API Status hipModuleLoadData(Binary **Module, const void *Image) {
  return enter([&](Runtime &R) {
    if (!Module || !Image)
      return InvalidValue;
    if (errorToBool(unbundle(static_cast<const char *>(Image)).takeError()))
      return InvalidImage;
    R.load(*(*Module = addBinary(R, Image)));
    return Success;
  });
}

WAVELIFT_API Status hipModuleLoadDataEx(Binary **Module, const void *Image) {
  return hipModuleLoadData(Module, Image);
}

WAVELIFT_API Status hipModuleLoadFatBinary(Binary **Module, const void *Image) {
  return hipModuleLoadData(Module, Image);
}

WAVELIFT_API Status hipModuleLoad(Binary **Module, const char *Path) {
  if (!Path)
    return finish(InvalidValue);
  auto File = MemoryBuffer::getFile(Path);
  return File ? hipModuleLoadData(Module, (*File)->getBufferStart())
              : finish(FileNotFound);
}

WAVELIFT_API Status hipModuleUnload(Binary *Module) {
  return enter([&](Runtime &R) {
    return isModule(R, Module) ? Success : InvalidHandle;
  });
}

WAVELIFT_API Status hipModuleGetFunction(const void **Function, Binary *Module,
                                         const char *Name) {
  return enter([&](Runtime &R) {
    if (!isModule(R, Module))
      return InvalidHandle;
    const Kernel *Found = R.load(*Module).findKernel(Name);
    if (!Found)
      return Name ? NotFound : InvalidValue;
    R.Functions[Found] = {Module, Name};
    return give(Function, Found);
  });
}

WAVELIFT_API Status hipGetFuncBySymbol(const void **Function,
                                       const void *Host) {
  return enter([&](Runtime &R) {
    return R.findKernel(Host) ? give(Function, Host) : InvalidDeviceFunction;
  });
}

WAVELIFT_API Status hipModuleGetGlobal(void **Pointer, size_t *Size,
                                       Binary *Module, const char *Name) {
  return enter([&](Runtime &R) {
    if (!isModule(R, Module))
      return InvalidHandle;
    std::optional<Allocation> Found = R.load(*Module).findVariable(Name);
    if (!Found)
      return NotFound;
    give(Pointer, Found->start());
    give(Size, Found->Size);
    return Success;
  });
}

WAVELIFT_API Status hipGetSymbolAddress(void **Pointer, const void *Variable) {
  return enter([&](Runtime &R) {
    std::optional<Allocation> Found = R.findVariable(Variable);
    return Found     ? give(Pointer, Found->start())
           : Pointer ? InvalidSymbol
                     : InvalidValue;
  });
}

WAVELIFT_API Status hipGetSymbolSize(size_t *Size, const void *Variable) {
  return enter([&](Runtime &R) {
    std::optional<Allocation> Found = R.findVariable(Variable);
    return Found  ? give(Size, Found->Size)
           : Size ? InvalidSymbol
                  : InvalidValue;
  });
}

} // namespace wavelift::sim::hip
