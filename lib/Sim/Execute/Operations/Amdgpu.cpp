// The AMDGPU intrinsics that work on one lane. Those that approximate on the
// hardware are rounded correctly here.

#include "Arithmetic.h"
#include "Lanewise.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/Support/MathExtras.h"
#include <cmath>
#include <numbers>

using namespace llvm;

namespace wavelift::sim {

/// A segment of 53 bits of 2/pi, scaled for reducing a large angle.
static double trigPreop(double Angle, uint32_t Segment) {
  static constexpr uint64_t TwoOverPi[] = {
      0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041,
      0xfe5163abdebbc561, 0xb7246e3a424dd2e0, 0x06492eea09d1921c,
      0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41,
      0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f,
      0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
      0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08,
      0x56033046fc7b0000};
  auto WordAt = [](size_t Index) {
    return Index < std::size(TwoOverPi) ? TwoOverPi[Index] : 0;
  };
  int Exponent = int(toBits(Angle) >> 52 & 0x7ff);
  int Shift = int(Segment % 32) * 53 + std::max(Exponent - 1077, 0);
  uint64_t Digits = WordAt(Shift / 64) << Shift % 64 |
                    WordAt(Shift / 64 + 1) >> 1 >> (63 - Shift % 64);
  return std::ldexp(double(Digits >> 11),
                    (Exponent >= 1968 ? 128 : 0) - 53 - Shift);
}

static Handler floatInstruction(Intrinsic::ID Id, bool Single) {
  constexpr double Turn = 2 * std::numbers::pi;
  switch (Id) {
  case Intrinsic::amdgcn_rcp:
    return vectorOp(Single, []<class T>(T A) { return 1 / A; });
  case Intrinsic::amdgcn_rsq:
    return vectorOp(Single,
                    []<class T>(T A) { return T(1 / std::sqrt(double(A))); });
  case Intrinsic::amdgcn_sqrt:
    return floatIntrinsic(Intrinsic::sqrt, Single)[0];
  case Intrinsic::amdgcn_exp2:
    return floatIntrinsic(Intrinsic::exp2, Single)[0];
  case Intrinsic::amdgcn_log:
    return floatIntrinsic(Intrinsic::log2, Single)[0];
  case Intrinsic::amdgcn_frexp_mant:
    return floatIntrinsic(Intrinsic::frexp, Single)[0];
  case Intrinsic::amdgcn_frexp_exp:
    return floatIntrinsic(Intrinsic::frexp, Single)[1];
  case Intrinsic::amdgcn_class:
    return floatIntrinsic(Intrinsic::is_fpclass, Single)[0];
  case Intrinsic::amdgcn_sin:
    return scalarOp(Single, []<class T>(T A) { return T(std::sin(A * Turn)); });
  case Intrinsic::amdgcn_cos:
    return scalarOp(Single, []<class T>(T A) { return T(std::cos(A * Turn)); });
  case Intrinsic::amdgcn_fmed3:
    return scalarOp(Single, []<class T>(T A, T B, T C) {
      if (std::isnan(A) || std::isunordered(B, C))
        return std::fmin(std::fmin(A, B), C);
      return std::max(std::min(A, B), std::min(std::max(A, B), C));
    });
  case Intrinsic::amdgcn_fdot2:
    return scalarOp([](double A0, double A1, double B0, double B1, float C) {
      return float(A0 * B0 + A1 * B1 + C);
    });
  case Intrinsic::amdgcn_trig_preop:
    return scalarOp([](double A, uint32_t B) { return trigPreop(A, B); });
  case Intrinsic::amdgcn_cvt_pk_u8_f32:
    return scalarOp([](float A, uint32_t Index, uint32_t Packed) {
      auto Byte = uint32_t(std::rint(std::fmin(std::fmax(A, 0.0F), 255.0F)));
      unsigned Shift = Index % 4 * 8;
      return (Packed & ~(0xffU << Shift)) | Byte << Shift;
    });
  default:
    return nullptr;
  }
}

using Word = uint32_t;

static int64_t fieldOf(Word Packed, unsigned At, unsigned Bits, bool IsSigned) {
  uint64_t Field = Packed >> At & maskTrailingOnes<Word>(Bits);
  return IsSigned ? SignExtend64(Field, Bits) : int64_t(Field);
}

template <unsigned Bits>
static int64_t dot(bool SignedA, Word A, bool SignedB, Word B) {
  int64_t Sum = 0;
  for (unsigned At = 0; At < 32; At += Bits)
    Sum += fieldOf(A, At, Bits, SignedA) * fieldOf(B, At, Bits, SignedB);
  return Sum;
}

template <class T> static int64_t accumulate(int64_t Sum, T C, bool Clamps) {
  using Limits = std::numeric_limits<T>;
  return Clamps ? std::clamp<int64_t>(Sum + C, Limits::min(), Limits::max())
                : Sum + C;
}

template <unsigned Bits, class T> static Handler packedDot() {
  return scalarOp([](Word A, Word B, T C, bool Clamps) {
    constexpr bool IsSigned = std::is_signed_v<T>;
    return accumulate(dot<Bits>(IsSigned, A, IsSigned, B), C, Clamps);
  });
}

template <unsigned Bits> static Handler mixedDot() {
  return scalarOp(
      [](bool SignedA, Word A, bool SignedB, Word B, int32_t C, bool Clamps) {
        return accumulate(dot<Bits>(SignedA, A, SignedB, B), C, Clamps);
      });
}

template <class Half, class T> static Handler pairDot() {
  return scalarOp([](Half A0, Half A1, Half B0, Half B1, T C, bool Clamps) {
    return accumulate(int64_t(A0) * B0 + int64_t(A1) * B1, C, Clamps);
  });
}

template <unsigned Bits, unsigned Shift> static Handler sumOfDifferences() {
  return scalarOp([](Word A, Word B, Word Sum) {
    for (unsigned At = 0; At < 32; At += Bits)
      Sum += std::abs(fieldOf(A, At, Bits, false) - fieldOf(B, At, Bits, false))
             << Shift;
    return Sum;
  });
}

template <bool IsSigned> static Handler extractField() {
  return scalarOp([](Signed A, Word Offset, Word Count, Word Bits) -> int64_t {
    Offset %= Bits;
    Count = std::min(Count % Bits, Bits - Offset);
    uint64_t Field = A.Value >> Offset & maskTrailingOnes<uint64_t>(Count);
    return IsSigned && Count ? SignExtend64(Field, Count) : int64_t(Field);
  });
}

static Word permuteBytes(Word High, Word Low, Word Selectors) {
  uint64_t Bytes = uint64_t(High) << 32 | Low;
  Word Result = 0;
  for (unsigned At = 0; At < 32; At += 8) {
    Word Selector = Selectors >> At & 0xff;
    Word Byte = Selector == 12 ? 0 : 0xff;
    if (Selector < 8)
      Byte = Bytes >> Selector * 8 & 0xff;
    else if (Selector < 12)
      Byte = (Bytes >> ((Selector - 8) * 16 + 15) & 1) * 0xff;
    Result |= Byte << At;
  }
  return Result;
}

Handler amdgpuIntrinsic(Intrinsic::ID Id, bool Single) {
  switch (Id) {
  case Intrinsic::amdgcn_sdot2:
    return pairDot<int16_t, int32_t>();
  case Intrinsic::amdgcn_udot2:
    return pairDot<uint16_t, uint32_t>();
  case Intrinsic::amdgcn_sdot4:
    return packedDot<8, int32_t>();
  case Intrinsic::amdgcn_udot4:
    return packedDot<8, uint32_t>();
  case Intrinsic::amdgcn_sdot8:
    return packedDot<4, int32_t>();
  case Intrinsic::amdgcn_udot8:
    return packedDot<4, uint32_t>();
  case Intrinsic::amdgcn_sudot4:
    return mixedDot<8>();
  case Intrinsic::amdgcn_sudot8:
    return mixedDot<4>();
  case Intrinsic::amdgcn_sad_u8:
    return sumOfDifferences<8, 0>();
  case Intrinsic::amdgcn_sad_hi_u8:
    return sumOfDifferences<8, 16>();
  case Intrinsic::amdgcn_sad_u16:
    return sumOfDifferences<16, 0>();
  case Intrinsic::amdgcn_ubfe:
    return extractField<false>();
  case Intrinsic::amdgcn_sbfe:
    return extractField<true>();
  case Intrinsic::amdgcn_perm:
    return scalarOp(
        [](Word A, Word B, Word C) { return permuteBytes(A, B, C); });
  case Intrinsic::amdgcn_alignbyte:
    return scalarOp([](uint64_t High, uint64_t Low, Word Bytes) {
      return (High << 32 | Low) >> Bytes % 4 * 8;
    });
  case Intrinsic::amdgcn_lerp:
    return scalarOp([](Word A, Word B, Word Rounding) {
      return (A & B) + ((A ^ B) >> 1 & 0x7f7f7f7f) +
             ((A ^ B) & Rounding & 0x01010101);
    });
  case Intrinsic::amdgcn_is_shared:
    return vectorOp(
        [](uint64_t A) { return (A & ApertureMask) == SharedAperture; });
  case Intrinsic::amdgcn_is_private:
    return vectorOp(
        [](uint64_t A) { return (A & ApertureMask) == PrivateAperture; });
  default:
    return floatInstruction(Id, Single);
  }
}

} // namespace wavelift::sim
