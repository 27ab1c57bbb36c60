#include "wavelift/Frontend/Conditions.h"
#include <gtest/gtest.h>

namespace wavelift {
namespace {

class TokensTest : public testing::Test {
protected:
  TokenFile lex(std::string Text) {
    return TokenFile(Sources.add("/a.cu", std::move(Text)));
  }
  std::optional<int64_t> evaluate(std::string Text) {
    return evaluateTokens(lex(std::move(Text)).tokens(), [](const Token &Name) {
      return Name.is("SEVEN") ? MacroState::definedAs(7) : MacroState();
    });
  }

  SourceSet Sources;
};

TEST_F(TokensTest, JoinsSplicedNames) {
  TokenFile File = lex("cuda\\\r\nFree(p)");
  EXPECT_EQ(File[0].Text, "cudaFree");
  EXPECT_EQ(File.range(0).End, 11U);
}

TEST_F(TokensTest, PairsBracketsAcrossAlternativeHeads) {
  TokenFile File = lex("#if A\nif (a) {\n#else\nif (b) {\n#endif\n} x");
  EXPECT_TRUE(File[File[File.size() - 2].Partner].is("{"));
  EXPECT_EQ(File[File.size() - 1].Enclosing, NoIndex);
  EXPECT_EQ(File.branches()[1].Next, 2U);
}

TEST_F(TokensTest, SplitsArgumentsAroundTemplates) {
  TokenFile File = lex("f(g<1, 2>, (a, b))");
  EXPECT_EQ(File.callAfter(0)->Arguments.size(), 3U);
  EXPECT_EQ(File.callAfter(0, /*SkipTemplateCommas=*/true)->Arguments.size(),
            2U);
}

TEST_F(TokensTest, TellsLaunchesFromOperators) {
  EXPECT_TRUE(lex("k << < (n >> 1), 2 >> > (p);").launchAt(1));
  EXPECT_FALSE(lex("operator<< <T>(a, b);").launchAt(1));
}

TEST_F(TokensTest, EvaluatesAroundUnknowns) {
  EXPECT_EQ(evaluate("SEVEN * 2 + 1 == 15"), 1);
  EXPECT_EQ(evaluate("defined(OTHER) || SEVEN > 6"), 1);
  EXPECT_EQ(evaluate("OTHER(1, 2) && !defined SEVEN"), 0);
  EXPECT_EQ(evaluate("OTHER && SEVEN"), std::nullopt);
  EXPECT_EQ(evaluate("1 / 0"), std::nullopt);
}

} // namespace
} // namespace wavelift
