// Conversions for `half` and `bfloat`, written so that they vectorise. They
// round to nearest even.

#ifndef WAVELIFT_LIB_SIM_EXECUTE_OPERATIONS_HALF_H
#define WAVELIFT_LIB_SIM_EXECUTE_OPERATIONS_HALF_H

#include <bit>
#include <cmath>
#include <cstdint>

namespace wavelift::sim {

inline float halfToFloat(uint32_t Half) {
  uint32_t Magnitude = Half & 0x7fff;
  uint32_t Bits = (Magnitude << 13) + ((Magnitude >= 0x7c00 ? 224 : 112) << 23);
  uint32_t Subnormal =
      std::bit_cast<uint32_t>(float(int32_t(Magnitude)) * 0x1p-24F);
  return std::bit_cast<float>((Magnitude < 0x400 ? Subnormal : Bits) |
                              (Half & 0x8000) << 16);
}

inline uint32_t floatToHalf(float Value) {
  uint32_t Sign = std::bit_cast<uint32_t>(Value) >> 16 & 0x8000;
  uint32_t Bits = std::bit_cast<uint32_t>(Value) & 0x7fffffff;
  if (Bits >= 143U << 23)
    return Sign | (Bits > 0x7f800000 ? 0x7e00 : 0x7c00);
  // Adding a half leaves a subnormal's rounded digits at the bottom.
  if (Bits < 113U << 23)
    return Sign | (std::bit_cast<uint32_t>(std::bit_cast<float>(Bits) + 0.5F) -
                   std::bit_cast<uint32_t>(0.5F));
  return Sign | (Bits - (112U << 23) + 0xfff + (Bits >> 13 & 1)) >> 13;
}

inline float bfloatToFloat(uint32_t Bits) {
  return std::bit_cast<float>(Bits << 16);
}

inline uint32_t floatToBfloat(float Value) {
  auto Bits = std::bit_cast<uint32_t>(Value);
  return std::isnan(Value) ? Bits >> 16 | 0x40
                           : (Bits + 0x7fff + (Bits >> 16 & 1)) >> 16;
}

/// Rounds so that a second rounding, to a narrower type, is still correct.
inline float roundToOdd(double Value) {
  auto Nearest = float(Value);
  if (double(Nearest) == Value || std::isnan(Value))
    return Nearest;
  uint32_t Overshot = std::fabs(double(Nearest)) > std::fabs(Value);
  return std::bit_cast<float>((std::bit_cast<uint32_t>(Nearest) - Overshot) |
                              1);
}

} // namespace wavelift::sim

#endif
