// Arrays, in the runtime's terms and in the driver's.

#include "Runtime.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace wavelift::sim::hip {

static unsigned channelsOf(const ChannelFormat &Format) {
  return count_if(Format.Bits, [](int Bits) { return Bits != 0; });
}

size_t elementBytesOf(const ChannelFormat &Format) {
  ArrayRef<int> Used(Format.Bits, channelsOf(Format));
  if (!isPowerOf2_64(Used.size()) || !all_equal(Used) ||
      !is_contained({8, 16, 32}, Used[0]) ||
      unsigned(Format.Kind) > unsigned(ChannelKind::Float) ||
      (Format.Kind == ChannelKind::Float && Used[0] == 8))
    return 0;
  return Used.size() * Used[0] / 8;
}

namespace {
struct DriverFormat {
  unsigned Number;
  ChannelKind Kind;
  int Bits;
};
} // namespace

static constexpr DriverFormat DriverFormats[] = {
    {1, ChannelKind::Unsigned, 8},  {2, ChannelKind::Unsigned, 16},
    {3, ChannelKind::Unsigned, 32}, {8, ChannelKind::Signed, 8},
    {9, ChannelKind::Signed, 16},   {10, ChannelKind::Signed, 32},
    {16, ChannelKind::Float, 16},   {32, ChannelKind::Float, 32}};

ChannelFormat formatOf(unsigned Driver, unsigned Channels) {
  ChannelFormat Format{};
  for (const DriverFormat &Each : DriverFormats)
    if (Each.Number == Driver && Channels <= 4) {
      std::fill_n(Format.Bits, Channels, Each.Bits);
      Format.Kind = Each.Kind;
    }
  return Format;
}

std::pair<unsigned, unsigned> driverFormatOf(const ChannelFormat &Format) {
  for (const DriverFormat &Each : DriverFormats)
    if (Each.Kind == Format.Kind && Each.Bits == Format.Bits[0])
      return {Each.Number, channelsOf(Format)};
  return {};
}

WAVELIFT_API ChannelFormat hipCreateChannelDesc(int X, int Y, int Z, int W,
                                                ChannelKind Kind) {
  return {{X, Y, Z, W}, Kind};
}

static constexpr unsigned Layered = 1, ForSurfaces = 2, Gathers = 8;

WAVELIFT_API Status hipMalloc3DArray(Array **Into, const ChannelFormat *Format,
                                     Extent Size, unsigned Flags) {
  return enter([&](Runtime &R) {
    size_t Element = Format ? elementBytesOf(*Format) : 0;
    if (Status Problem = R.checkNotCapturing())
      return Problem;
    if (!Into || !Element || Flags & ~(Layered | ForSurfaces | Gathers) ||
        (Flags & Gathers && (!Size.Y || Size.Z)))
      return InvalidValue;
    if (!R.gpu().HasImages)
      return NotSupported;
    size_t Most = imageSize(R.gpu());
    if (!Size.X || std::max(Size.X, Size.Y) > Most || Size.Z > Most / 2 ||
        (Flags & Layered ? !Size.Z : Size.Z && !Size.Y))
      return InvalidValue;

    size_t Rows = std::max<size_t>(Size.Y, 1) * std::max<size_t>(Size.Z, 1);
    char *Bytes = R.allocate(Element * Size.X * Rows, MemoryKind::Device);
    if (!Bytes)
      return OutOfMemory;
    *(*Into = R.Arrays.add()) = {*Format, Size, Flags, Element, Bytes};
    return Success;
  });
}

WAVELIFT_API Status hipMallocArray(Array **Into, const ChannelFormat *Format,
                                   size_t Width, size_t Height,
                                   unsigned Flags) {
  return hipMalloc3DArray(Into, Format, {Width, Height, 0}, Flags);
}

WAVELIFT_API Status hipArray3DCreate(Array **Into,
                                     const ArrayDescription *Wanted) {
  if (!Wanted)
    return finish(InvalidValue);
  ChannelFormat Format = formatOf(Wanted->Format, Wanted->Channels);
  return hipMalloc3DArray(Into, &Format, Wanted->Size, Wanted->Flags);
}

WAVELIFT_API Status hipArrayCreate(Array **Into,
                                   const FlatArrayDescription *Wanted) {
  if (!Wanted)
    return finish(InvalidValue);
  ChannelFormat Format = formatOf(Wanted->Format, Wanted->Channels);
  return hipMallocArray(Into, &Format, Wanted->Width, Wanted->Height, 0);
}

WAVELIFT_API Status hipFreeArray(Array *Gone) {
  return enter([&](Runtime &R) {
    if (!R.Arrays.has(Gone))
      return staleStatus(Gone, InvalidValue);
    R.waitForDevice(-1);
    R.Origins.erase(addressOf(Gone->Bytes));
    R.Memory.release(addressOf(Gone->Bytes));
    R.Arrays.remove(Gone);
    return Success;
  });
}

template <class Fn>
static Status withArray(const Array *Handle, const Fn &Body) {
  return enter([&](Runtime &R) {
    return R.Arrays.has(Handle) ? Body() : InvalidHandle;
  });
}

WAVELIFT_API Status hipArrayGetInfo(ChannelFormat *Format, Extent *Size,
                                    unsigned *Flags, const Array *Asked) {
  return withArray(Asked, [&] {
    give(Format, Asked->Format);
    give(Size, Asked->Size);
    give(Flags, Asked->Flags);
    return Success;
  });
}

WAVELIFT_API Status hipGetChannelDesc(ChannelFormat *Format,
                                      const Array *Asked) {
  return withArray(Asked, [&] { return give(Format, Asked->Format); });
}

WAVELIFT_API Status hipArray3DGetDescriptor(ArrayDescription *Into,
                                            const Array *Asked) {
  return withArray(Asked, [&] {
    auto [Format, Channels] = driverFormatOf(Asked->Format);
    return give(Into,
                ArrayDescription{Asked->Size, Format, Channels, Asked->Flags});
  });
}

WAVELIFT_API Status hipArrayGetDescriptor(FlatArrayDescription *Into,
                                          const Array *Asked) {
  return withArray(Asked, [&] {
    auto [Format, Channels] = driverFormatOf(Asked->Format);
    return give(Into, FlatArrayDescription{Asked->Size.X, Asked->Size.Y, Format,
                                           Channels});
  });
}

// ROCm 7.2 has no mipmaps on Linux.
WAVELIFT_API Status hipMallocMipmappedArray() { return finish(NotSupported); }
WAVELIFT_API Status hipMipmappedArrayCreate() { return finish(NotSupported); }
WAVELIFT_API Status hipFreeMipmappedArray() { return finish(InvalidValue); }
WAVELIFT_API Status hipGetMipmappedArrayLevel() {
  return finish(InvalidHandle);
}

} // namespace wavelift::sim::hip
