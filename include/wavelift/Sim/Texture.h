// Texture and surface objects.

#ifndef WAVELIFT_SIM_TEXTURE_H
#define WAVELIFT_SIM_TEXTURE_H

#include "wavelift/Sim/Memory.h"
#include <array>

namespace wavelift::sim {

struct Texture {
  // In the order of HIP's enumerations.
  enum class Channel { Signed, Unsigned, Float };
  enum class Addressing { Wrap, Clamp, Mirror, Border };

  /// The device address of the first element.
  uint64_t Address = 0;
  /// In elements. Layers count as the dimension after the last.
  std::array<uint32_t, 3> Size = {1, 1, 1};
  uint64_t RowPitch = 0;
  unsigned Channels = 1;
  unsigned ChannelBytes = 4;
  Channel Kind = Channel::Float;

  std::array<Addressing, 3> Edges = {};
  bool Interpolates = false;
  bool NormalizesCoordinates = false;
  /// Whether integers are read as floats in [0, 1] or [-1, 1].
  bool NormalizesValues = false;
};

/// Returns the handle that kernels take, or zero if there is no room. It is an
/// address to release afterwards.
uint64_t createTextureObject(DeviceMemory &Memory, const Texture &Described);

} // namespace wavelift::sim

#endif
