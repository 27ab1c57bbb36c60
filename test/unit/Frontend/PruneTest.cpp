#include "ParseFixture.h"

using namespace llvm;
using testing::UnorderedElementsAre;

namespace wavelift {
namespace {

class PruneTest : public ParseFixture {
protected:
  /// The header's functions that the second of two units keeps.
  std::vector<std::string> keptBy(const std::string &Text,
                                  std::vector<std::string> Flags = {}) {
    FileId Header = add("common.h", R"(
      inline int leaf() { return 1; }
      inline int caller() { return leaf(); }
      template <class T> T same(T Value) { return Value; }
      __device__ int onDevice() { return 2; }
      struct Handle { ~Handle() {} };
    )");
    std::string Include = "#include \"common.h\"\n";
    FileId First = add("a.cu", Include), Second = add("b.cu", Include + Text);
    Units =
        parseUnits({{First, false, true, {}, {First, Header}},
                    {Second, false, true, std::move(Flags), {Second, Header}}},
                   Input);
    EXPECT_EQ(Units[0].Functions.size(), 5U);
    std::vector<std::string> Names;
    for (const Function *F : Units[1].Functions)
      if (F->Where.File == Header)
        Names.push_back(F->Name.str());
    return Names;
  }
};

TEST_F(PruneTest, UnusedHostCodeIsLeftToTheFirstUnit) {
  EXPECT_THAT(keptBy(""), UnorderedElementsAre("onDevice", "Handle::~Handle"));
  EXPECT_EQ(Units[1].Skipped.size(), 3U);
}

TEST_F(PruneTest, WhatIsUsedStays) {
  EXPECT_THAT(keptBy("int Global = caller(); int f() { return same(1); }"),
              UnorderedElementsAre("leaf", "caller", "same", "same", "onDevice",
                                   "Handle::~Handle"));
}

TEST_F(PruneTest, WhatIsUsedByAPastedNameStays) {
  EXPECT_THAT(
      keptBy("#define CALL(a, b) a##b(1)\nint f() { return CALL(sa, me); }"),
      UnorderedElementsAre("same", "same", "onDevice", "Handle::~Handle"));
}

TEST_F(PruneTest, OtherFlagsGiveAnotherMeaning) {
  EXPECT_EQ(keptBy("", {"-DOTHER"}).size(), 5U);
}

} // namespace
} // namespace wavelift
