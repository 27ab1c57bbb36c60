// Reads and writes textures and surfaces.
//
// The device library copies an object's hardware descriptor into the image
// instruction, and looks at a few of its fields. The simulator fills those in,
// and puts the object's own address where the hardware has that of the data.

#include "Execute/Block.h"
#include "Half.h"
#include "Lanewise.h"
#include "Operations.h"
#include "wavelift/Sim/Texture.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace wavelift::sim {

namespace {
struct TextureObject {
  uint32_t Image[12];
  uint32_t Sampler[8];
  Texture Described;
};

using Texel = std::array<uint32_t, 4>;
using Position = std::array<int64_t, 3>;

/// One lane's view of a texture.
class Sampler {
public:
  /// Takes the descriptor from the first two operands.
  Sampler(Wave &W, const Op &O, unsigned Lane);
  explicit operator bool() const { return Image; }

  /// Null outside the texture.
  char *bytesAt(Position At, Touch How);
  Texel load(Position At);
  void store(Position At, const Texel &Value);
  Texel sample(std::array<float, 3> At, unsigned Dimensions, bool Layered);

private:
  uint32_t decode(const char *Bytes) const;
  Texel loadWrapped(Position At, unsigned Dimensions);

  Wave &W;
  const Op &Site;
  unsigned Lane;
  const Texture *Image = nullptr;
};
} // namespace

uint64_t createTextureObject(DeviceMemory &Memory, const Texture &Described) {
  char *Bytes = Memory.allocate(sizeof(TextureObject), MemoryKind::Internal);
  if (!Bytes)
    return 0;
  auto *Object = new (Bytes) TextureObject{{}, {}, Described};
  auto Handle = reinterpret_cast<uint64_t>(Bytes);
  Object->Image[0] = Lo_32(Handle);
  Object->Image[1] = Hi_32(Handle);
  Object->Image[2] = (Described.Size[1] - 1) << 14;
  Object->Image[4] = Described.Size[2] - 1;
  // HSA's numbers for a channel type and an order of these sizes.
  Object->Image[8] = 8 + Log2_32(Described.ChannelBytes);
  Object->Image[9] = std::array{1, 3, 5, 8}[Described.Channels - 1];
  Object->Image[10] = Described.Size[0];
  Object->Sampler[0] = uint32_t(!Described.NormalizesCoordinates) << 15;
  Object->Sampler[2] = uint32_t(Described.Interpolates) << 20;
  return Handle;
}

Sampler::Sampler(Wave &W, const Op &O, unsigned Lane)
    : W(W), Site(O), Lane(Lane) {
  uint64_t Handle = Make_64(W.in(O.In[1])[Lane], W.in(O.In[0])[Lane]);
  Region Where = W.Owner.regionAt(W, Handle);
  if (Where.Address == Handle && Where.Size == sizeof(TextureObject))
    Image = &reinterpret_cast<const TextureObject *>(Where.Bytes)->Described;
  else
    W.fail(W.describe(Lane, "invalid-pointer",
                      "this is no texture or surface object"));
}

char *Sampler::bytesAt(Position At, Touch How) {
  for (auto [Coordinate, Size] : zip(At, Image->Size))
    if (Coordinate < 0 || Coordinate >= Size)
      return nullptr;
  uint64_t Size = Image->Channels * Image->ChannelBytes;
  uint64_t Address = Image->Address + At[0] * Size +
                     (At[1] + At[2] * Image->Size[1]) * Image->RowPitch;
  Region Where = W.Owner.regionAt(W, Address);
  if (Where.IsWatched)
    W.Owner.Used->add(Address, Size, How, &Site);
  if (Where.holds(Address, Size))
    return Where.Bytes + (Address - Where.Address);
  W.fail(W.describe(
      Lane, "out-of-bounds",
      "the texture's memory has been freed, or is too small for it"));
  return nullptr;
}

uint32_t Sampler::decode(const char *Bytes) const {
  uint32_t Raw = 0;
  unsigned Bits = Image->ChannelBytes * 8;
  std::memcpy(&Raw, Bytes, Image->ChannelBytes);
  if (Image->Kind == Texture::Channel::Float)
    return Bits == 16 ? toBits(halfToFloat(Raw)) : Raw;
  bool IsSigned = Image->Kind == Texture::Channel::Signed;
  int64_t Value = IsSigned ? SignExtend64(Raw, Bits) : Raw;
  if (!Image->NormalizesValues)
    return Value;
  return toBits(
      std::max(float(Value) / float(maxUIntN(Bits - IsSigned)), -1.0F));
}

Texel Sampler::load(Position At) {
  Texel Value = {};
  if (const char *Bytes = bytesAt(At, Touch::Keep))
    for (unsigned Each = 0; Each < Image->Channels; ++Each)
      Value[Each] = decode(Bytes + Each * Image->ChannelBytes);
  return Value;
}

void Sampler::store(Position At, const Texel &Value) {
  char *Bytes = bytesAt(At, Touch::Change);
  bool IsHalf =
      Image->Kind == Texture::Channel::Float && Image->ChannelBytes == 2;
  for (unsigned Each = 0; Bytes && Each < Image->Channels; ++Each) {
    uint32_t Raw =
        IsHalf ? floatToHalf(fromBits<float>(Value[Each])) : Value[Each];
    std::memcpy(Bytes + Each * Image->ChannelBytes, &Raw, Image->ChannelBytes);
  }
}

Texel Sampler::loadWrapped(Position At, unsigned Dimensions) {
  for (unsigned Axis = 0; Axis < Dimensions; ++Axis) {
    int64_t Size = Image->Size[Axis], &Index = At[Axis];
    Texture::Addressing Edge = Image->Edges[Axis];
    if (Edge == Texture::Addressing::Border)
      continue;
    // Only normalised coordinates can repeat.
    if (Edge == Texture::Addressing::Clamp || !Image->NormalizesCoordinates)
      Index = std::clamp<int64_t>(Index, 0, Size - 1);
    else if (Edge == Texture::Addressing::Wrap)
      Index = mod(Index, Size);
    else
      Index = std::min(mod(Index, 2 * Size), mod(-1 - Index, 2 * Size));
  }
  return load(At);
}

Texel Sampler::sample(std::array<float, 3> At, unsigned Dimensions,
                      bool Layered) {
  // The hardware keeps eight bits of a coordinate's fraction.
  constexpr int64_t One = 256;
  Position Corner = {};
  std::array<float, 3> Fractions = {};
  for (unsigned Axis = 0; Axis < Dimensions; ++Axis) {
    double Scale = Image->NormalizesCoordinates ? Image->Size[Axis] : 1;
    int64_t Fixed =
        std::llround(std::fmin(std::fmax(At[Axis] * Scale, -1e9), 1e9) * One) -
        (Image->Interpolates ? One / 2 : 0);
    Corner[Axis] = divideFloorSigned(Fixed, One);
    Fractions[Axis] = float(mod(Fixed, One)) / One;
  }
  if (Layered)
    Corner[Dimensions] = std::clamp<int64_t>(std::llrint(At[Dimensions]), 0,
                                             Image->Size[Dimensions] - 1);
  if (!Image->Interpolates)
    return loadWrapped(Corner, Dimensions);

  std::array<float, 4> Sum = {};
  for (unsigned Steps = 0; Steps < 1U << Dimensions; ++Steps) {
    Position Neighbour = Corner;
    float Weight = 1;
    for (unsigned Axis = 0; Axis < Dimensions; ++Axis) {
      Neighbour[Axis] += Steps >> Axis & 1;
      Weight *= Steps >> Axis & 1 ? Fractions[Axis] : 1 - Fractions[Axis];
    }
    for (auto [Total, Bits] : zip(Sum, loadWrapped(Neighbour, Dimensions)))
      Total += Weight == 0 ? 0 : Weight * fromBits<float>(Bits);
  }
  return std::bit_cast<Texel>(Sum);
}

void ops::accessImage(Wave &W, const Op &O) {
  auto How = std::bit_cast<ImageAccess>(O.Immediate);
  unsigned Count = How.Dimensions + How.Layered;
  W.forEachActive([&](unsigned Lane) {
    Sampler Image(W, O, Lane);
    if (!Image)
      return;
    ArrayRef<Reg> Rows = ArrayRef(O.In).drop_front(2);
    Position Whole = {};
    std::array<float, 3> Real = {};
    for (unsigned Axis = 0; Axis < Count; ++Axis) {
      uint64_t Bits = W.in(Rows.consume_front())[Lane];
      Whole[Axis] = int32_t(Bits);
      Real[Axis] = fromBits<float>(Bits);
    }
    Texel Value = {};
    if (!O.Out.empty())
      Value = How.Samples ? Image.sample(Real, How.Dimensions, How.Layered)
                          : Image.load(Whole);
    // The operation has a row for each channel that it selects.
    uint32_t Channels = How.Channels;
    for (size_t Each = 0; Channels && Each < Rows.size() + O.Out.size();
         ++Each, Channels &= Channels - 1) {
      uint32_t &Channel = Value[countr_zero(Channels)];
      if (O.Out.empty())
        Channel = W.in(Rows[Each])[Lane];
      else
        W.out(O.Out[Each])[Lane] = Channel;
    }
    if (O.Out.empty())
      Image.store(Whole, Value);
  });
}

} // namespace wavelift::sim
