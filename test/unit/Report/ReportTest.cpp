#include "wavelift/Report/Report.h"
#include "gmock/gmock.h"

using namespace llvm;
using namespace wavelift;
using testing::HasSubstr;
using testing::Not;

namespace {

class ReportTest : public testing::Test {
protected:
  ReportTest() {
    Sources->add("/p/k.cu", "int a;\nint b;\n");
    Result.Sources = Sources;
    Result.Root = "/p";
    Result.Findings.reserve(2);
  }

  Fix &addFix(Level Severity, uint32_t At, StringRef Title) {
    Range Where{0, At, At + 1};
    Result.Findings.push_back({"some-rule", Severity, Where, "it is wrong"});
    return Result.Findings.back().fix(Title).replace(Where, "x");
  }

  std::string print(void (*Print)(const Report &, raw_ostream &)) const {
    Report Run(Result);
    Run.Folder = "/p";
    Run.AppliesFixes = true;
    Run.IsDualStyle = IsDualStyle;
    std::string Text;
    raw_string_ostream OS(Text);
    Print(Run, OS);
    return Text;
  }

  std::shared_ptr<SourceSet> Sources = std::make_shared<SourceSet>();
  Port Result;
  bool IsDualStyle = false;
};

TEST_F(ReportTest, DualStyleListsTheFixesThatChangeBothBuilds) {
  addFix(Level::Warning, 4, "only for AMD");
  addFix(Level::Warning, 11, "add a barrier").BothVendors = true;
  EXPECT_THAT(print(printSummary), Not(HasSubstr("NVIDIA")));
  IsDualStyle = true;
  EXPECT_THAT(print(printSummary),
              HasSubstr("NVIDIA build too:\n  k.cu:2  add a barrier "
                        "(some-rule)\n  some-rule"));
}

TEST_F(ReportTest, AFixThatNeedsReviewIsOfferedUntilItIsApplied) {
  Fix &Remedy = addFix(Level::Error, 4, "try this");
  Remedy.Applies = Safety::NeedsReview;
  EXPECT_THAT(
      print(printText),
      HasSubstr("`wavelift port --apply=some-rule` fixes this: try this"));
  EXPECT_THAT(print(printHtml), HasSubstr(">int x;<"));
  EXPECT_THAT(print(printHtml), HasSubstr("must mend 1 place"));
  Result.Applied.Edits = Remedy.Edits;
  EXPECT_THAT(print(printText), HasSubstr("note: fixed: try this"));
  EXPECT_THAT(print(printHtml), Not(HasSubstr("must mend")));
}

TEST_F(ReportTest, EveryFormatTakesBadBytesAndFindingsWithNoPlace) {
  Result.Findings.push_back({"some-rule", Level::Error, {}, "odd \xFF byte"});
  Result.Findings.back().note({}, "and \xFE");
  EXPECT_EQ(print(printText), "wavelift: error: odd <FF> byte [some-rule]\n"
                              "wavelift: note: and <FE>\n");
  for (auto *Print : {printJson, printSarif, printGitHub, printHtml})
    EXPECT_THAT(print(Print), HasSubstr("odd \xEF\xBF\xBD byte"));
}

TEST_F(ReportTest, KernelsComeWithTheirWidthAndItsCause) {
  Result.Kernels.push_back(
      {KernelWidth::Pinned, "k<int>", {0, 4, 5}, "it uses 32", {0, 11, 12}});
  EXPECT_THAT(print(printHtml), HasSubstr("k&lt;int&gt;"));
  EXPECT_THAT(print(printHtml),
              HasSubstr("it uses 32 <span class=\"place\">k.cu:2<"));
  EXPECT_THAT(print(printJson), HasSubstr("\"width\": \"pinned\""));
}

} // namespace
