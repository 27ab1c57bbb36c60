#include "wavelift/Project/Settings.h"
#include "gmock/gmock.h"
#include <random>

using namespace llvm;
using namespace wavelift;
using testing::ElementsAre;
using testing::HasSubstr;

namespace {

constexpr StringLiteral Path = "/p[1]/.wavelift";
constexpr StringLiteral Full = R"(# A comment.
version: 1
style: dual
warp: 32
target: [amd, spirv]
disable: guard, include
exclude:
  - "*.gen.cu"
  - third_party/old
I: [inc, /abs]
define: N=4
j: 3
no-cache: true
fail-on: error
baseline: ci/base.json
)";

std::string problemIn(StringRef Text) {
  return toString(parseConfig(Text, Path).takeError());
}

TEST(Config, ReadsLatin1) {
  EXPECT_EQ(
      toString(
          parseConfig("# Gr\xF6\xDF\x85\nstyle: dual\n", Path).takeError()),
      "");
}

TEST(Config, HoldsTheCommandLinesOptions) {
  Settings Read = cantFail(parseConfig(Full, Path));
  const ProjectOptions &Options = Read.Project;
  EXPECT_EQ(Options.Port.Spelling, Style::Dual);
  EXPECT_FALSE(Options.Port.AllowNativeWidth);
  EXPECT_TRUE(Options.Port.TargetsSpirv);
  EXPECT_THAT(Options.Port.DisabledRules, ElementsAre("guard", "include"));
  EXPECT_THAT(Options.Excludes,
              ElementsAre("*.gen.cu", "/p\\[1\\]/third_party/old"));
  EXPECT_THAT(Options.Flags, ElementsAre("-I/p[1]/inc", "-I/abs", "-DN=4"));
  EXPECT_EQ(Options.Jobs, 3U);
  EXPECT_FALSE(Read.UsesCache);
  EXPECT_EQ(Read.FailOn, Level::Error);
  EXPECT_EQ(Read.Baseline, "/p[1]/ci/base.json");
}

TEST(Config, MayBeEmptyOrComeFromWindows) {
  for (StringRef Text : {"", "# Nothing.\n", "---\n...\n", "exclude:\n",
                         "\xEF\xBB\xBFstyle: hip\r\nwarp: auto\r\n"})
    EXPECT_EQ(problemIn(Text), "") << Text.str();
}

TEST(Config, ErrorsNameThePlaceAndTheCause) {
  const std::pair<std::string, const char *> Cases[] = {
      {"warp: 32\nstile: hip",
       ".wavelift:2:1: unknown key 'stile'; did you mean 'style'?"},
      {"disable: [gaurd]",
       ":1:11: disable: unknown rule 'gaurd'; did you mean 'guard'?"},
      {"warp: 1024", "the choices are auto, 32"},
      {"version: 2", "this wavelift reads version 1"},
      {"style: hip\nstyle: dual", "'style' is given twice"},
      {"exclude: *.cu", "needs quotes"},
      {"baseline: [a, b]", "expected a single value"},
      {"- style", "`key: value`"},
      {"style: hip\n---\nstyle: dual", "only one YAML document"},
      {"exclude: [a", ".wavelift:1:"},
      {"exclude: " + std::string(3000, '['), ".wavelift:1:"},
      {std::string("a\0\0b\0", 5), "not a text file"}};
  for (const auto &[Text, Cause] : Cases)
    EXPECT_THAT(problemIn(Text), HasSubstr(Cause));
}

TEST(Config, DamagedTextIsReadOrRefusedByName) {
  std::mt19937 Random(1); // NOLINT(bugprone-random-generator-seed)
  constexpr StringLiteral Marks = "\n :-[]{},#&*!|>'\"%?\t\\\xFF";
  for (int Round = 0; Round < 3000; ++Round) {
    std::string Text = Full.str();
    for (int Count = 0; Count < 3; ++Count)
      Text.replace(Random() % Text.size(), Random() % 3, 1,
                   Marks[Random() % Marks.size()]);
    std::string Problem = problemIn(Text);
    EXPECT_TRUE(Problem.empty() || Problem.starts_with(Path)) << Text;
  }
}

} // namespace
