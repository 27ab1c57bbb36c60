#include "wavelift/BuildFiles/BuildSystems.h"
#include "wavelift/BuildFiles/CMake.h"
#include "wavelift/BuildFiles/Make.h"
#include "wavelift/BuildFiles/NvccCommand.h"
#include "gmock/gmock.h"
#include <random>

using namespace llvm;
using namespace testing;
using namespace wavelift;

static Migration ofCMake(StringRef Text, Style Spelling = Style::Hip) {
  CMakeFile File = parseCMake(Text);
  return migrateCMake(File, {Spelling}, !inspectCMake(File).IsMigrated);
}

static Migration ofMake(StringRef Text, Style Spelling = Style::Dual) {
  Makefile File = parseMakefile(Text);
  MakeVariables Variables;
  Variables.addFrom(File);
  return migrateMakefile(File, Variables, {Spelling});
}

static std::string cmake(StringRef Text) {
  return applyMigration(Text, ofCMake(Text));
}
static std::string make(StringRef Text) {
  return applyMigration(Text, ofMake(Text));
}

static const std::string Include =
    "include(\"${CMAKE_CURRENT_LIST_DIR}/wavelift/Hip.cmake\")\n";

TEST(CMake, EditsOnlyLanguages) {
  EXPECT_EQ(
      cmake("# CUDA\nPROJECT(CUDA DESCRIPTION CUDA LANGUAGES \"CXX;CUDA\") "
            "#[[CUDA]]\n"
            "message([=[ enable_language(CUDA) ]=])\n"),
      "# CUDA\n" + Include +
          "PROJECT(CUDA DESCRIPTION CUDA LANGUAGES \"CXX;HIP\") #[[CUDA]]\n"
          "message([=[ enable_language(CUDA) ]=])\n");
}

TEST(CMake, FollowsAListOfLanguagesOutOfItsBlock) {
  EXPECT_EQ(cmake("set(L CXX)\nif(GPU)\n  list(APPEND L "
                  "CUDA)\nendif()\nproject(p ${L})\n"),
            "set(L CXX)\n" + Include +
                "if(GPU)\n  list(APPEND L HIP)\nendif()\nproject(p ${L})\n");
}

TEST(CMake, LoadsTheModuleAfterAProjectWithoutCuda) {
  EXPECT_THAT(cmake("project(p) # ours\nenable_language(CUDA)\n"),
              StartsWith("project(p) # ours\n\n" + Include));
}

TEST(CMake, SkipsATemplatesMarkup) {
  EXPECT_THAT(cmake("{# it's (odd #}\n{% if f(x %}\nproject({{name}} CUDA)\n"),
              EndsWith("project({{name}} HIP)\n"));
}

TEST(CMake, LeavesAnUnfinishedFileAlone) {
  Migration Result = ofCMake("project(p CUDA)\nset(x \"");
  EXPECT_THAT(Result.Edits, IsEmpty());
  EXPECT_THAT(Result.Problems, SizeIs(1));
}

TEST(Make, OverridesAVariableThatHoldsOnlyNvcc) {
  for (std::string Value :
       {"nvcc", "$(CUDA)/bin/nvcc -ccbin $(CXX)",
        "$(shell which nvcc 2>/dev/null)", "\"/a/nvcc\" # why"})
    EXPECT_THAT(make("GPUCC := " + Value + "\n"),
                AllOf(HasSubstr("override GPUCC = $(HIP_NVCC)\n"),
                      HasSubstr("GPUCC := " + Value + "\n")));
}

TEST(Make, EditsNvccWhereAnOverrideWouldLoseSomething) {
  EXPECT_THAT(
      make("CU = ccache nvcc -O3\nCC = nvcc\na: b\n\t@cd x && nvcc b\n"),
      AllOf(HasSubstr("CU = ccache $(or $(HIP_NVCC),nvcc) -O3\n"
                      "CC = $(or $(HIP_NVCC),nvcc)\n"),
            HasSubstr("\t@cd x && $(or $(HIP_NVCC),nvcc) b\n"),
            Not(HasSubstr("override"))));
}

TEST(Make, LeavesMentionsOfNvccAlone) {
  std::string Text = "ROOT = $(shell dirname $(shell which nvcc))\n"
                     "a:\n\techo nvcc -lcudart\n\t# nvcc b\n";
  EXPECT_THAT(make(Text), AllOf(HasSubstr(Text), Not(HasSubstr("override"))));
}

TEST(Make, ReachesLibrariesThatNoVariableHolds) {
  EXPECT_THAT(
      make("LIBS = -lm \\\n  -lcublas\na: b.o\n\tg++ b.o -lcudart $(LIBS)\n"),
      AllOf(HasSubstr("g++$(HIP_HOST_FLAGS:%= %) b.o "
                      "$(if $(HIP_NVCC),$(call hip_flags,-lcudart),-lcudart) "),
            EndsWith("$(call hip_host_tools,CC CXX,LIBS)\n")));
}

TEST(Make, FiltersWhatIsMadeFromCudasLibraries) {
  EXPECT_THAT(make("LINK = $(addprefix -l,$(NAMES))\nNAMES = m cudart\n"
                   "ALL := $(LINK) -s\nKIND = cuda\n"),
              EndsWith("hip_host_tools,CC CXX,ALL LINK NAMES)\n"));
}

TEST(BuildSystems, GoByTheFilesName) {
  EXPECT_EQ(buildFileKind("a/CMakeLists.txt.jinja")->System,
            BuildSystem::CMake);
  EXPECT_EQ(buildFileKind("Makefile.config")->System, BuildSystem::Make);
  EXPECT_EQ(buildFileKind("Makefile.am")->Name, "Autotools");
  EXPECT_FALSE(buildFileKind("Makefile.orig"));
  EXPECT_FALSE(buildFileKind("build"));
}

static void expectSound(const std::string &Text, Migration Result) {
  std::ranges::stable_sort(Result.Edits, {}, &TextEdit::Where);
  uint32_t Done = 0;
  for (const TextEdit &Each : Result.Edits) {
    ASSERT_LE(Done, Each.Where.Begin) << Text;
    ASSERT_LE(Each.Where.Begin, Each.Where.End) << Text;
    Done = Each.Where.End;
  }
  ASSERT_LE(Done, Text.size()) << Text;
}

TEST(Migration, AnyTextGetsSoundEdits) {
  const StringRef Pieces[] = {"project(", "enable_language(",
                              "CUDA",     "if(",
                              "endif()",  ")",
                              "(",        "\"",
                              "[[",       "]]",
                              "#",        "\\",
                              "\n",       "\r\n",
                              "\t",       " ",
                              " ",        "nvcc",
                              "g++",      "=",
                              ":",        ";",
                              "$(",       "${",
                              "}",        "NVCC",
                              "-lcudart", "define ",
                              "endef",    "{%",
                              "@",        "-o",
                              ","};
  std::mt19937 Random(1); // NOLINT(bugprone-random-generator-seed)
  for (int Round = 0; Round < 3000; ++Round) {
    std::string Text;
    for (unsigned Count = Random() % 24; Count > 0; --Count)
      Text += Pieces[Random() % std::size(Pieces)];
    Style Spelling = Round % 2 ? Style::Dual : Style::Hip;
    expectSound(Text, ofCMake(Text, Spelling));
    expectSound(Text, ofMake(Text, Spelling));
    consumeError(parseNvccCommand(splitCommandLine(Text), [&](StringRef) {
                   return Expected<std::string>("");
                 }).takeError());
  }
}
