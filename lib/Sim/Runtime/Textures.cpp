// Texture and surface objects.

#include "Runtime.h"
#include "wavelift/Sim/Texture.h"

using namespace llvm;

namespace wavelift::sim::hip {

static constexpr uint64_t BaseAlignment = 256;

static Status checkMemory(Runtime &R, const Resource &Source) {
  std::optional<Allocation> Found = R.findMemory(Source.Data);
  if (!Found || !elementBytesOf(Source.Format))
    return InvalidValue;
  bool IsAligned = addressOf(Source.Data) % BaseAlignment == 0;
  if (Source.Type == ResourceType::Linear)
    return !IsAligned ? InvalidChannelDescriptor
           : Source.Width > Found->Size - (static_cast<char *>(Source.Data) -
                                           Found->start())
               ? OutOfMemory
               : Success;
  return IsAligned && Source.Pitch % PitchAlignment == 0 &&
                 std::max(Source.Width, Source.Height) <= imageSize(R.gpu())
             ? Success
             : InvalidValue;
}

static Texture describe(const Resource &Source) {
  Texture Result{addressOf(Source.Data)};
  ChannelFormat Format = Source.Format;
  if (Source.Type == ResourceType::Array) {
    const auto *Image = static_cast<const Array *>(Source.Data);
    auto [X, Y, Z] = Image->Size;
    Format = Image->Format;
    Result = {addressOf(Image->Bytes),
              {uint32_t(X), uint32_t(std::max<size_t>(Y ? Y : Z, 1)),
               uint32_t(Y && Z ? Z : 1)},
              X * Image->ElementBytes};
  }
  if (Source.Type == ResourceType::Linear)
    Result.Size[0] = Source.Width / elementBytesOf(Format);
  if (Source.Type == ResourceType::Pitched)
    Result = {Result.Address,
              {uint32_t(Source.Width), uint32_t(Source.Height), 1},
              Source.Pitch};
  Result.Channels = driverFormatOf(Format).second;
  Result.ChannelBytes = Format.Bits[0] / 8;
  Result.Kind = Texture::Channel(Format.Kind);
  return Result;
}

using View = decltype(TextureSource::View);

/// Whether a view shows the array as it is. Formats go by type, and then by
/// their one, two or four channels.
static bool showsAll(const View &Shown, const Array &Image) {
  auto [Number, Channels] = driverFormatOf(Image.Format);
  const unsigned Types[] = {1, 8, 2, 9, 3, 10, 16, 32};
  unsigned Format = 1 + 3 * (find(Types, Number) - Types) + Channels / 2;
  return is_contained({0U, Format}, Lo_32(Shown[0])) &&
         Shown[1] == Image.Size.X && Lo_32(Shown[5]) == 0;
}

WAVELIFT_API Status hipCreateTextureObject(uint64_t *Into,
                                           const Resource *Source,
                                           const Sampling *How,
                                           const View *Shown) {
  return enter([&](Runtime &R) {
    if (!R.gpu().HasImages)
      return NotSupported;
    if (!Into || !Source || !How)
      return InvalidValue;
    auto *Image = static_cast<Array *>(Source->Data);
    if (Source->Type != ResourceType::Array) {
      if (Status Problem = Shown ? InvalidValue : checkMemory(R, *Source))
        return Problem;
    } else if (!R.Arrays.has(Image)) {
      return InvalidValue;
    } else if (Image->Size.Z && How->Interpolates && R.gpu().Name == "gfx90a") {
      return NotSupported;
    } else if (Shown && !showsAll(*Shown, *Image)) {
      Runtime::stop("the simulator does not support hipCreateTextureObject "
                    "with a view of another format or size");
    }
    if (int MostAnisotropy = How->Levels[0]; MostAnisotropy != 0)
      return NotSupported;
    Texture Made = describe(*Source);
    for (auto [Edge, Mode] : zip(Made.Edges, How->Edges))
      Edge = Texture::Addressing(Mode);
    Made.Interpolates = How->Interpolates;
    Made.NormalizesCoordinates = How->NormalizesCoordinates;
    Made.NormalizesValues = How->NormalizesValues;
    *Into = createTextureObject(R.Memory, Made);
    if (!*Into)
      return OutOfMemory;
    R.Textures[*Into] = {*Source, *How, Shown ? *Shown : View{}};
    return Success;
  });
}

WAVELIFT_API Status hipCreateSurfaceObject(uint64_t *Into,
                                           const Resource *Source) {
  Sampling Plain = {};
  return hipCreateTextureObject(
      Into, Source && Source->Type == ResourceType::Array ? Source : nullptr,
      &Plain, nullptr);
}

WAVELIFT_API Status hipTexObjectCreate(uint64_t *Into,
                                       const DriverResource *Source,
                                       const DriverSampling *How,
                                       const View *Shown) {
  if (!Source || !How)
    return finish(InvalidValue);
  Resource From{
      Source->Type,  Source->Data,   formatOf(Source->Format, Source->Channels),
      Source->Width, Source->Height, Source->Pitch};
  Sampling Plain{
      .Interpolates = How->Interpolates,
      .NormalizesValues = !(How->Flags & DriverSampling::ReadsIntegers),
      .Colors = {(How->Flags & DriverSampling::IsSrgb) != 0},
      .NormalizesCoordinates = (How->Flags & DriverSampling::Normalizes) != 0};
  copy(How->Edges, Plain.Edges);
  copy(How->Border, Plain.Colors + 1);
  copy(How->Levels, Plain.Levels);
  return hipCreateTextureObject(Into, &From, &Plain, Shown);
}

template <class Fn> static Status withTexture(uint64_t Handle, const Fn &Body) {
  return enter([&](Runtime &R) {
    auto Found = R.Textures.find(Handle);
    return Found == R.Textures.end() ? InvalidValue : Body(Found->second);
  });
}

WAVELIFT_API Status hipDestroyTextureObject(uint64_t Gone) {
  return enter([&](Runtime &R) {
    if (!R.Textures.erase(Gone))
      return Gone ? InvalidValue : Success;
    R.Memory.release(Gone);
    return Success;
  });
}

WAVELIFT_API Status hipGetTextureObjectResourceDesc(Resource *Into,
                                                    uint64_t Asked) {
  return withTexture(Asked,
                     [&](auto &Made) { return give(Into, Made.Source); });
}

WAVELIFT_API Status hipGetTextureObjectTextureDesc(Sampling *Into,
                                                   uint64_t Asked) {
  return withTexture(Asked, [&](auto &Made) { return give(Into, Made.How); });
}

WAVELIFT_API Status hipGetTextureObjectResourceViewDesc(View *Into,
                                                        uint64_t Asked) {
  return withTexture(Asked, [&](auto &Made) { return give(Into, Made.View); });
}

WAVELIFT_API Status hipTexObjectGetResourceDesc(DriverResource *Into,
                                                uint64_t Asked) {
  return withTexture(Asked, [&](const TextureSource &Made) {
    const Resource &From = Made.Source;
    auto [Format, Channels] = driverFormatOf(From.Format);
    return give(Into, DriverResource{From.Type, From.Data, Format, Channels,
                                     From.Width, From.Height, From.Pitch});
  });
}

WAVELIFT_API Status hipTexObjectGetTextureDesc(DriverSampling *Into,
                                               uint64_t Asked) {
  return withTexture(Asked, [&](const TextureSource &Made) {
    const Sampling &How = Made.How;
    DriverSampling Plain{
        .Interpolates = How.Interpolates,
        .Flags = (How.NormalizesValues ? 0 : DriverSampling::ReadsIntegers) |
                 (How.NormalizesCoordinates ? DriverSampling::Normalizes : 0) |
                 (How.Colors[0] ? DriverSampling::IsSrgb : 0)};
    copy(How.Edges, Plain.Edges);
    copy(drop_begin(How.Colors), Plain.Border);
    copy(How.Levels, Plain.Levels);
    return give(Into, Plain);
  });
}

} // namespace wavelift::sim::hip
