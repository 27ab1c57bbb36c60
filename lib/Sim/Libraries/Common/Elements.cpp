// Converts between the libraries' types of elements and doubles.

#include "Operand.h"
#include "wavelift/Sim/LibraryCalls.h"
#include <bit>
#include <cstring>

namespace wavelift::sim::lib {

namespace {
struct BFloat16 {
  BFloat16() = default;
  explicit BFloat16(double Value) {
    auto Wide = std::bit_cast<uint32_t>(float(Value));
    Bits =
        std::isnan(Value) ? 0x7fc0 : (Wide + 0x7fff + (Wide >> 16 & 1)) >> 16;
  }
  explicit operator double() const {
    return std::bit_cast<float>(uint32_t(Bits) << 16);
  }

  uint16_t Bits;
};
} // namespace

/// Calls \p Visit with a value of the type, or of each part of a complex one.
template <class Fn> static auto withPart(hipDataType Type, const Fn &Visit) {
  switch (Type) {
  case HIP_R_32F:
  case HIP_C_32F:
    return Visit(float(0));
  case HIP_R_64F:
  case HIP_C_64F:
    return Visit(double(0));
  case HIP_R_16F:
  case HIP_C_16F:
    return Visit(_Float16(0));
  case HIP_R_16BF:
    return Visit(BFloat16(0));
  case HIP_R_8I:
    return Visit(int8_t(0));
  case HIP_R_8U:
    return Visit(uint8_t(0));
  case HIP_R_32I:
    return Visit(int32_t(0));
  case HIP_R_64I:
    return Visit(int64_t(0));
  default:
    stopUnsupported("libraries on elements of hipDataType " +
                    std::to_string(Type));
  }
}

bool isComplex(hipDataType Type) {
  return Type == HIP_C_16F || Type == HIP_C_32F || Type == HIP_C_64F;
}

Size bytesOf(hipDataType Type) {
  return withPart(Type, [](auto Part) { return sizeof(Part); })
         << isComplex(Type);
}

Matrix decode(const void *Bytes, hipDataType Type, Size Count) {
  Matrix Result(Count, 1, isComplex(Type));
  withPart(Type, [&](auto Part) {
    double *Parts = Result.data();
    for (Size I = 0, End = Count << Result.IsComplex; I < End; ++I) {
      std::memcpy(&Part, static_cast<const char *>(Bytes) + I * sizeof(Part),
                  sizeof(Part));
      Parts[I] = double(Part);
    }
  });
  return Result;
}

std::vector<char> encode(const Matrix &Value, hipDataType Type) {
  if (Value.IsComplex != isComplex(Type))
    return encode({Value.Rows, Value.Columns, isComplex(Type), Value}, Type);
  std::vector<char> Bytes(Value.Rows * Value.Columns * bytesOf(Type));
  withPart(Type, [&]<class T>(T Part) {
    const double *Parts = Value.at(0, 0);
    for (size_t I = 0, End = Bytes.size() / sizeof(T); I < End; ++I) {
      // Sums of 32-bit integers wrap, and narrower results saturate.
      if constexpr (std::is_integral_v<T> && sizeof(T) == 1)
        Part = std::fmin(
            std::fmax(std::rint(Parts[I]), std::numeric_limits<T>::min()),
            std::numeric_limits<T>::max());
      else if constexpr (std::is_integral_v<T>)
        Part = std::llrint(Parts[I]);
      else
        Part = T(Parts[I]);
      std::memcpy(&Bytes[I * sizeof(T)], &Part, sizeof(T));
    }
  });
  return Bytes;
}

} // namespace wavelift::sim::lib
