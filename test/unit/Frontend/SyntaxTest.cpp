#include "ParseFixture.h"

using testing::HasSubstr;

namespace wavelift {
namespace {

using SyntaxTest = ParseFixture;

TEST_F(SyntaxTest, LowersAKernel) {
  parse(R"(
    __global__ void __launch_bounds__(2 * 64) k(int *p) {
      extern __shared__ int s[];
      if (threadIdx.x < warpSize) s[0] += (p)[1];
    })");
  const Function &K = function("k");
  EXPECT_TRUE(K.IsKernel);
  EXPECT_EQ(K.MaxThreads, 128U);
  EXPECT_EQ((*(*K.Body)[0])[0]->Var->Class, Storage::DynamicShared);
  EXPECT_EQ(
      dump(*(*K.Body)[1]),
      "(If _ (Binary < (Builtin threadIdx.x) (Cast (Builtin warpSize))) "
      "(Assign + (Index (VariableRef s) 0) (Index (VariableRef p) 1)) _)");
}

TEST_F(SyntaxTest, KeepsTemplatesAndTheirInstances) {
  parse(R"(
    template <int N> __device__ int twice() { return 2 * N; }
    template <int N> __global__ void k(int *p) { *p = twice<N>(); }
    void go(int *p) { k<21><<<1, 2, 0>>>(p); })");
  const Function &Instance = function("twice");
  EXPECT_EQ(body("twice"), "(Block (Return (Binary * =42 2 (Literal N =21))))");
  ASSERT_TRUE(Instance.Pattern);
  EXPECT_TRUE(Instance.Pattern->IsDependent);
  EXPECT_NE(Instance.Key, Instance.Pattern->Key);
  EXPECT_EQ((*(*function("k").Pattern->Body)[0])[1]->Callee, Instance.Pattern);

  const Node &Launch = *(*function("go").Body)[0];
  EXPECT_EQ(Launch.Callee, &function("k"));
  EXPECT_TRUE(Launch[3]);
  EXPECT_FALSE(Launch[4]);
  EXPECT_EQ(Sources.text(Launch.arguments()[0]->Site), "p");
}

TEST_F(SyntaxTest, PlacesNodesInMacros) {
  parse("#define STEP(n) if (t < n) s[t] += s[t + n]\n"
        "__device__ void f(int *s, int t) { STEP(4 * 8); }");
  const Node &If = *(*function("f").Body)[0];
  EXPECT_TRUE(If.SiteIsExact);
  EXPECT_EQ(Sources.text(If.Site), "STEP(4 * 8)");
  const Node &Condition = *If[1];
  EXPECT_FALSE(Condition.SiteIsExact);
  EXPECT_EQ(Condition.Site, If.Site);
  EXPECT_EQ(Sources.text(Condition.Spelled), "t < n");
  EXPECT_TRUE(Condition[1]->SiteIsExact);
  EXPECT_EQ(Sources.text(Condition[1]->Site), "4 * 8");
}

TEST_F(SyntaxTest, LambdasUseTheVariablesAroundThem) {
  parse("__global__ void k(int n) { [&] { n = 1; }(); }");
  const Function &Lambda = *(*function("k").Body)[0]->Callee;
  EXPECT_TRUE(Lambda.IsLambda && Lambda.IsDevice);
  EXPECT_EQ((*(*Lambda.Body)[0])[0]->Var, function("k").Parameters[0]);
}

TEST_F(SyntaxTest, TellsTheUsersNamesFromTheToolkits) {
  const UnitSyntax &Unit = parse(R"(
    struct Pool { void cudaFree(void *); };
    void f(Pool &pool, void *p) { pool.cudaFree(p); cudaFree(p); })");
  std::vector<bool> IsUsers;
  IsUsers.reserve(Unit.Bindings.size());
  for (const NameBinding &Each : Unit.Bindings)
    IsUsers.push_back(Each.IsUsers);
  EXPECT_THAT(IsUsers, testing::ElementsAre(true, true, false));
}

TEST_F(SyntaxTest, DeviceBranchesAreActive) {
  const UnitSyntax &Unit = parse("#if __CUDA_ARCH__ >= 900 && CUDART_VERSION "
                                 ">= 12000\nint a;\n#else\nint b;\n#endif\n");
  EXPECT_EQ(all(), "variable a: _\n");
  ASSERT_EQ(Unit.Skipped.size(), 1U);
  EXPECT_THAT(Sources.text(Unit.Skipped[0]).str(), HasSubstr("int b;"));
}

TEST_F(SyntaxTest, ADroppedStatementMarksOnlyItsFunction) {
  const UnitSyntax &Unit = parse(R"(
    #include <absent/tile.h>
    __global__ void broken() { tile_t tile; __syncthreads(); }
    __global__ void whole() { __syncthreads(); })");
  EXPECT_TRUE(function("broken").Body->HasErrors);
  EXPECT_FALSE(function("whole").Body->HasErrors);
  ASSERT_EQ(Unit.MissingHeaders.size(), 1U);
  EXPECT_EQ(Unit.MissingHeaders[0].Message, "absent/tile.h");
}

TEST_F(SyntaxTest, AMacroFromTheBuildIsNoConstant) {
  parse(R"(
    template <int N> __device__ int pick() { return N; }
    __global__ void k(int *p) { const int n = TILE * 2; p[n] = pick<TILE>(); })");
  EXPECT_EQ(body("k"), "(Block (DeclGroup (Declare n (Binary * (Literal TILE) "
                       "2))) (Assign (Index (VariableRef p) (VariableRef n)) "
                       "(Call pick _)))");
  EXPECT_EQ(body("pick"), "(Block (Return (Literal N)))");
}

TEST_F(SyntaxTest, AFragmentGetsTheTypeThatItLacks) {
  Sources.add("/project/types.h", "typedef struct { int id; } Context;");
  parse("__device__ int id(Context &c) { return c.id; }", "fragment.cuh");
  EXPECT_EQ(body("id"), "(Block (Return (Member id (VariableRef c))))");
}

} // namespace
} // namespace wavelift
