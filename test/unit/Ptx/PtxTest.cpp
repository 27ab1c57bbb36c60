#include "wavelift/Ptx/Ptx.h"
#include "llvm/ADT/StringExtras.h"
#include "gmock/gmock.h"
#include <random>

using namespace llvm;
using testing::HasSubstr;

namespace wavelift {
namespace {

std::vector<PtxOperand> words() {
  return {{"=r", "d"}, {"r", "a"}, {"r", "b"}};
}

/// The C++ on one line, or the error.
std::string port(StringRef Text, ArrayRef<PtxOperand> Operands = words(),
                 PtxOptions Options = {}) {
  Expected<PtxTranslation> Ported = translatePtx(Text, Operands, Options);
  return Ported ? join(Ported->Lines, " ") : toString(Ported.takeError());
}

TEST(Ptx, OneInstructionIsOneAssignment) {
  EXPECT_EQ(port("bfe.s32 %0, %1, 12, 7; // why"),
            "d = wavelift::ptx::bfe<int>(a, 12, 7);");
  EXPECT_EQ(port("mov.u32 %0, %laneid;"), "d = wavelift::ptx::laneid();");
}

TEST(Ptx, SeveralInstructionsCopyTheirInputsFirst) {
  EXPECT_EQ(
      port("mov.b32 %0, 1; mov.b32 %0, %1;", {{"=r", "x"}, {"r", "x"}}),
      "auto &&ptx_0 = x; const auto ptx_1 = x; ptx_0 = 1; ptx_0 = ptx_1;");
}

TEST(Ptx, ATiedInputStartsInItsOutput) {
  EXPECT_THAT(port("not.b32 %0, %0;", {{"=r", "d"}, {"0", "a"}}),
              HasSubstr("ptx_0 = ptx_1; ptx_0 = wavelift::ptx::invert"));
}

TEST(Ptx, TellsWhenTheCarryComesFromOutside) {
  EXPECT_TRUE(
      cantFail(translatePtx("addc.u32 %0, %1, %2;", words())).InheritsCarry);
  EXPECT_FALSE(
      cantFail(
          translatePtx("add.cc.u32 %0, %1, %2; addc.u32 %0, 0, 0;", words()))
          .InheritsCarry);
}

TEST(Ptx, ACachePolicyIsOnlyAHint) {
  EXPECT_EQ(port("ld.global.L2::cache_hint.u32 %0, [%1], %2;"),
            "d = wavelift::ptx::load<unsigned>((void *)(a));");
  EXPECT_EQ(port("createpolicy.fractional.L2::evict_first.b64 %0, 1.0;"),
            "d = 0;");
}

TEST(Ptx, NeverDropsWhatItDoesNotKnow) {
  EXPECT_THAT(port("add.odd.u32 %0, %1, %2;"),
              HasSubstr("'add.odd.u32' must be rewritten"));
  EXPECT_THAT(port("mov.u32 %0, %%clusterid.x;"),
              HasSubstr("'%clusterid.x' is not ported"));
  EXPECT_THAT(port("vadd4.u32.u32.u32 %0, %1.b0123, %2, %1;"),
              HasSubstr("selectors"));
  EXPECT_THAT(port("vadd.u32.u32.u32 %0.h1, %1, %2;"),
              HasSubstr("destination"));
  EXPECT_THAT(port("mov.u32 %1, %2;"), HasSubstr("destination"));
  EXPECT_THAT(port("{ mov.u32 %0, 1;"), HasSubstr("braces"));
  EXPECT_THAT(port("bar.sync 1, 64;"), HasSubstr("one barrier"));
  EXPECT_THAT(port("again: bra again;"), HasSubstr("control flow"));
  EXPECT_THAT(
      port("ldmatrix.sync.aligned.x1.m16n16.trans.shared.b8 {%0}, [%1];"),
      HasSubstr("hipBLASLt"));
}

TEST(Ptx, TellsPtxFromOtherAssembly) {
  for (StringRef Text :
       {"trap;", "membar.gl;", "{ .reg .pred p; }", "bar.sync 0;"})
    EXPECT_TRUE(looksLikePtx(Text)) << std::string(Text);
  for (StringRef Text : {"", "rdtsc", "mov %0, %1;", "add.w r0, r1", "fence.i",
                         "trap", "v_add_f32 %0, %1, %2", "vadd.i32 q0, q1, q2"})
    EXPECT_FALSE(looksLikePtx(Text)) << std::string(Text);
}

TEST(Ptx, SurvivesDamagedText) {
  const std::string Whole = "{ .reg .pred p<2>; .reg .b16 x, y; mov.b32 {x, "
                            "y}, %1; setp.lt.s32 p0|p1, %1, -0x7U; "
                            "@!p0 ld.shared.v2.u32 {%0, _}, [%2+8]; "
                            "vadd.u32.u32.u32 %0, %1.b1, 0f3F800000; }";
  ASSERT_THAT(port(Whole), HasSubstr("if (!reg_p0) {"));
  std::mt19937 Random(1); // NOLINT(bugprone-random-generator-seed)
  for (int Round = 0; Round < 1000; ++Round) {
    std::string Text = Whole;
    size_t At = Random() % Text.size();
    Text.replace(At, Random() % 6,
                 Whole.substr(Random() % Whole.size(), Random() % 4));
    std::string Result = port(Text);
    if (!StringRef(Result).starts_with("the PTX"))
      EXPECT_EQ(count(Result, '{'), count(Result, '}')) << std::string(Text);
  }
}

} // namespace
} // namespace wavelift
