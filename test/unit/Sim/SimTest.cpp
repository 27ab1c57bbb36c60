#include "Execute/Hostcall.h"
#include "Execute/Operations/Half.h"
#include "llvm/ADT/APFloat.h"
#include <gtest/gtest.h>
#include <random>

using namespace llvm;
using namespace wavelift::sim;

namespace {

uint64_t roundWithLlvm(double Value, const fltSemantics &Format) {
  APFloat Result(Value);
  bool Inexact = false;
  Result.convert(Format, RoundingMode::NearestTiesToEven, &Inexact);
  return Result.bitcastToAPInt().getZExtValue();
}

TEST(Half, WidensEveryNumberExactly) {
  for (uint32_t Bits = 0; Bits <= UINT16_MAX; ++Bits) {
    APFloat Exact(APFloat::IEEEhalf(), APInt(16, Bits));
    if (Exact.isNaN())
      ASSERT_TRUE(std::isnan(halfToFloat(Bits)));
    else
      ASSERT_TRUE(APFloat(halfToFloat(Bits))
                      .bitwiseIsEqual(APFloat(Exact.convertToFloat())));
  }
}

TEST(Half, RoundsOnceNearTies) {
  std::mt19937 Random(1); // NOLINT(bugprone-random-generator-seed)
  for (int Round = 0; Round < 50000; ++Round) {
    // Twelve bits make a tie likely, and the nudge is too small for a float.
    double Digits =
        int(Random() % 8192) - 4096 + (int(Random() % 3) - 1) * 0x1p-30;
    double Value = std::ldexp(Digits, int(Random() % 50) - 40);
    ASSERT_EQ(floatToHalf(roundToOdd(Value)),
              roundWithLlvm(Value, APFloat::IEEEhalf()))
        << Value;
    ASSERT_EQ(floatToBfloat(roundToOdd(Value)),
              roundWithLlvm(Value, APFloat::BFloat()))
        << Value;
  }
}

std::string print(StringRef Format, ArrayRef<uint64_t> Arguments) {
  std::vector<uint64_t> Words(Format.size() / sizeof(uint64_t) + 1);
  copy(Format, reinterpret_cast<char *>(Words.data()));
  append_range(Words, Arguments);
  return formatMessage(Words);
}

TEST(Printf, CutsArgumentsToTheirWidth) {
  EXPECT_EQ(print("%d %lu %hhu", {UINT32_MAX, UINT64_MAX, 258}),
            "-1 18446744073709551615 2");
}

TEST(Printf, SurvivesMalformedCalls) {
  EXPECT_EQ(print("%d|%s|%n|%y|%", {}), "0|||%y|");
}

TEST(DeviceMemory, TracesAStrayAddressToItsAllocation) {
  DeviceMemory Memory;
  auto First =
      reinterpret_cast<uint64_t>(Memory.allocate(100, MemoryKind::Device));
  auto Second =
      reinterpret_cast<uint64_t>(Memory.allocate(100, MemoryKind::Device));
  EXPECT_TRUE(Memory.find(First + 99));
  EXPECT_FALSE(Memory.find(First + 100));
  EXPECT_EQ(Memory.findNearest(First + 5000)->Address, First);
  EXPECT_EQ(Memory.findNearest(Second - 1)->Address, Second);

  Memory.release(First);
  EXPECT_FALSE(Memory.find(First));
  EXPECT_TRUE(Memory.findNearest(First)->Freed);
  EXPECT_EQ(Memory.bytesInUse(), 100U);
}

TEST(Checks, ApplyFromLeftToRight) {
  Checks Chosen =
      cantFail(parseChecks("strict-barriers,none,races,hangs,no-hangs"));
  EXPECT_TRUE(Chosen.Races);
  EXPECT_FALSE(Chosen.Memory || Chosen.Hangs || Chosen.StrictBarriers);
}

} // namespace
