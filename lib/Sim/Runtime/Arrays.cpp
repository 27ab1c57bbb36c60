// Arrays, and the texture and surface objects that read them.

#include "Runtime.h"
#include "wavelift/Sim/Texture.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace wavelift::sim::hip {

static unsigned channelsOf(const ChannelFormat &Format) {
  return count_if(Format.Bits, [](int Bits) { return Bits != 0; });
}

/// Zero unless it has one, two or four channels of one size.
static size_t elementBytesOf(const ChannelFormat &Format) {
  ArrayRef<int> Used(Format.Bits, channelsOf(Format));
  if (!isPowerOf2_64(Used.size()) || !all_equal(Used) ||
      !is_contained({8, 16, 32}, Used[0]) || Format.Kind > ChannelKind::Float)
    return 0;
  return Used.size() * Used[0] / 8;
}

WAVELIFT_API ChannelFormat hipCreateChannelDesc(int X, int Y, int Z, int W,
                                                ChannelKind Kind) {
  return {{X, Y, Z, W}, Kind};
}

WAVELIFT_API Status hipMalloc3DArray(Array **Into, const ChannelFormat *Format,
                                     Extent Size, unsigned Flags) {
  return enter([&](Runtime &R) {
    size_t Element = Format ? elementBytesOf(*Format) : 0;
    if (!Into || !Element || !Size.X ||
        std::max({Size.X, Size.Y, Size.Z}) > 1 << 20)
      return InvalidValue;

    size_t Rows = std::max<size_t>(Size.Y, 1) * std::max<size_t>(Size.Z, 1);
    char *Bytes = R.Memory.allocate(SaturatingMultiply(Element * Size.X, Rows),
                                    MemoryKind::Device);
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

template <class Fn>
static Status withArray(const Array *Handle, const Fn &Body) {
  return enter([&](Runtime &R) {
    return R.Arrays.has(Handle) ? Body(R) : InvalidValue;
  });
}

WAVELIFT_API Status hipFreeArray(Array *Gone) {
  return withArray(Gone, [&](Runtime &R) {
    R.Memory.release(addressOf(Gone->Bytes));
    R.Arrays.remove(Gone);
    return Success;
  });
}

WAVELIFT_API Status hipArrayGetInfo(ChannelFormat *Format, Extent *Size,
                                    unsigned *Flags, const Array *Asked) {
  return withArray(Asked, [&](Runtime &) {
    give(Format, Asked->Format);
    give(Size, Asked->Size);
    give(Flags, Asked->Flags);
    return Success;
  });
}

WAVELIFT_API Status hipGetChannelDesc(ChannelFormat *Format,
                                      const Array *Asked) {
  return hipArrayGetInfo(Format, nullptr, nullptr, Asked);
}

/// Widths and offsets are in bytes here.
static Status copyRows(bool ToArray, const Array *Image, size_t X, size_t Y,
                       const void *Other, size_t Pitch, Extent Size,
                       CopyKind Kind, Stream *Queue) {
  return withArray(Image, [&](Runtime &R) {
    CopySide Inside{nullptr,
                    {X, Y, 0},
                    {Image->Bytes, Image->Size.X * Image->ElementBytes}};
    CopySide Outside{nullptr, {}, {const_cast<void *>(Other), Pitch}};
    return R.submit(Queue,
                    copyWork(R, {ToArray ? Outside : Inside,
                                 ToArray ? Inside : Outside, Size, Kind}));
  });
}

WAVELIFT_API Status hipMemcpy2DToArrayAsync(Array *To, size_t X, size_t Y,
                                            const void *From, size_t Pitch,
                                            size_t Width, size_t Height,
                                            CopyKind Kind, Stream *Queue) {
  return copyRows(true, To, X, Y, From, Pitch, {Width, Height, 1}, Kind, Queue);
}

WAVELIFT_API Status hipMemcpy2DToArray(Array *To, size_t X, size_t Y,
                                       const void *From, size_t Pitch,
                                       size_t Width, size_t Height,
                                       CopyKind Kind) {
  return hipMemcpy2DToArrayAsync(To, X, Y, From, Pitch, Width, Height, Kind,
                                 nullptr);
}

WAVELIFT_API Status hipMemcpyToArray(Array *To, size_t X, size_t Y,
                                     const void *From, size_t Size,
                                     CopyKind Kind) {
  return hipMemcpy2DToArray(To, X, Y, From, Size, Size, 1, Kind);
}

WAVELIFT_API Status hipMemcpy2DFromArrayAsync(void *To, size_t Pitch,
                                              const Array *From, size_t X,
                                              size_t Y, size_t Width,
                                              size_t Height, CopyKind Kind,
                                              Stream *Queue) {
  return copyRows(false, From, X, Y, To, Pitch, {Width, Height, 1}, Kind,
                  Queue);
}

WAVELIFT_API Status hipMemcpy2DFromArray(void *To, size_t Pitch,
                                         const Array *From, size_t X, size_t Y,
                                         size_t Width, size_t Height,
                                         CopyKind Kind) {
  return hipMemcpy2DFromArrayAsync(To, Pitch, From, X, Y, Width, Height, Kind,
                                   nullptr);
}

WAVELIFT_API Status hipMemcpyFromArray(void *To, const Array *From, size_t X,
                                       size_t Y, size_t Size, CopyKind Kind) {
  return hipMemcpy2DFromArray(To, Size, From, X, Y, Size, 1, Kind);
}

static std::optional<Texture> describe(const Runtime &R,
                                       const Resource &Source) {
  Texture Result{addressOf(Source.Data)};
  ChannelFormat Format = Source.Format;
  if (Source.Type == ResourceType::Array) {
    const auto *Image = static_cast<const Array *>(Source.Data);
    if (!R.Arrays.has(Image))
      return std::nullopt;
    auto [X, Y, Z] = Image->Size;
    Format = Image->Format;
    Result = {addressOf(Image->Bytes),
              {uint32_t(X), uint32_t(std::max<size_t>(Y ? Y : Z, 1)),
               uint32_t(Y && Z ? Z : 1)},
              X * Image->ElementBytes};
  }
  size_t Element = elementBytesOf(Format);
  if (!Element || !R.Memory.find(Result.Address))
    return std::nullopt;
  if (Source.Type == ResourceType::Linear)
    Result.Size[0] = Source.Width / Element;
  if (Source.Type == ResourceType::Pitched) {
    if (Source.Pitch % PitchAlignment)
      return std::nullopt;
    Result = {Result.Address,
              {uint32_t(Source.Width), uint32_t(Source.Height), 1},
              Source.Pitch};
  }
  Result.Channels = channelsOf(Format);
  Result.ChannelBytes = Format.Bits[0] / 8;
  Result.Kind = Texture::Channel(Format.Kind);
  return Result;
}

WAVELIFT_API Status hipCreateTextureObject(uint64_t *Into,
                                           const Resource *Source,
                                           const Sampling *How,
                                           const void *View) {
  return enter([&](Runtime &R) {
    if (View)
      Runtime::stop("the simulator does not support hipCreateTextureObject "
                    "with a resource view");
    std::optional<Texture> Made =
        Into && Source && How ? describe(R, *Source) : std::nullopt;
    if (!Made)
      return InvalidValue;
    for (auto [Edge, Mode] : zip(Made->Edges, How->Edges))
      Edge = Texture::Addressing(Mode);
    Made->Interpolates = How->Interpolates;
    Made->NormalizesCoordinates = How->NormalizesCoordinates;
    Made->NormalizesValues = How->NormalizesValues;
    return (*Into = createTextureObject(R.Memory, *Made)) ? Success
                                                          : OutOfMemory;
  });
}

WAVELIFT_API Status hipCreateSurfaceObject(uint64_t *Into,
                                           const Resource *Source) {
  Sampling Plain = {};
  return hipCreateTextureObject(Into, Source, &Plain, nullptr);
}

WAVELIFT_API Status hipDestroyTextureObject(uint64_t Gone) {
  return enter([&](Runtime &R) {
    std::optional<Allocation> Found = R.Memory.find(Gone);
    if (!Found || Found->Kind != MemoryKind::Internal)
      return Gone ? InvalidValue : Success;
    R.Memory.release(Gone);
    return Success;
  });
}

} // namespace wavelift::sim::hip
