#include "ParseFixture.h"

using namespace llvm;
using testing::UnorderedElementsAre;

namespace wavelift {
namespace {

class InstancesTest : public ParseFixture {
protected:
  /// The N of each instance of `leaf` that has been made for \p Text.
  std::vector<int64_t> leavesOf(const std::string &Text) {
    parse("template <int N, class T = int> __device__ T leaf() { return N; }\n"
          "__device__ int first() { return leaf<0>(); }\n" +
          Text);
    EXPECT_THAT(Units[0].Errors, testing::IsEmpty());
    std::vector<int64_t> Numbers;
    for (const Function *F : Units[0].Functions)
      if (F->Name == "leaf" && !F->IsDependent)
        forEachNode(F->Body, [&](const Node &N) {
          if (N.Name == "N")
            Numbers.push_back(N.Value);
        });
    return Numbers;
  }
};

constexpr const char *Dispatcher = R"(
  template <int N> __device__ int pick() {
    switch (N) {
    case 1: return leaf<10 + N>();
    case 2: return leaf<20 + N>();
    }
    return leaf<30 + N>();
  }
  __global__ void kernel(int *out) { *out = pick<1>() + pick<3>(); }
)";

TEST_F(InstancesTest, WhatOnlyDeadCodeNamesIsLeftOut) {
  const std::vector<int64_t> Made = leavesOf(Dispatcher);
  EXPECT_THAT(Made, testing::IsSupersetOf({0, 11, 33}));
  // One may be the first of its kind that the dispatcher names.
  EXPECT_LE(Made.size(), 4U);
  forEachNode(function("pick").Body, [](const Node &N) {
    EXPECT_TRUE(N.Kind != NodeKind::Call || N.Callee->Body);
  });
}

TEST_F(InstancesTest, WhatLiveCodeNamesLaterIsMade) {
  EXPECT_THAT(leavesOf(std::string(Dispatcher) + R"(
    template <int N> __device__ int late() {
      return [] { return leaf<N>(); }();
    }
    template <int N> struct Holder { int Value = leaf<N>(); };
    __global__ void other(int *out) { *out = late<31>() + Holder<23>().Value; })"),
              testing::IsSupersetOf({23, 31}));
}

TEST_F(InstancesTest, OtherTypesAndOpenConditionsAreMade) {
  EXPECT_THAT(leavesOf(R"(
    template <int N> __device__ int pick(int Given) {
      if (N == 0)
        return leaf<1, float>();
      if (Given)
        return leaf<2>();
      return warpSize == 32 ? leaf<3>() : leaf<4>();
    }
    __global__ void kernel(int *out) { *out = pick<1>(*out); })"),
              UnorderedElementsAre(0, 1, 2, 3, 4));
}

} // namespace
} // namespace wavelift
