#include "wavelift/BuildFiles/HipCommands.h"
#include "gmock/gmock.h"

using namespace llvm;
using namespace testing;
using namespace wavelift;

static Expected<NvccCommand> tryParse(StringRef Line) {
  auto Read = [](StringRef Path) -> Expected<std::string> {
    if (Path == "more.rsp")
      return "-I\"with blank\"\n-DX=1";
    if (Path == "loop.rsp")
      return "@loop.rsp";
    return createStringError("no such file");
  };
  return parseNvccCommand(splitCommandLine(Line), Read);
}

static NvccCommand parse(StringRef Line) { return cantFail(tryParse(Line)); }

TEST(NvccCommand, DropsWhatSteersNvidiasToolsWithItsValue) {
  NvccCommand Command = parse(
      "-gencode arch=compute_80,code=[sm_80,compute_80] -arch=sm_90 -t0 "
      "--threads 2 -Xptxas -O3,-v -maxrregcount=64 -Werror all-warnings a.cu");
  EXPECT_THAT(Command.Inputs, ElementsAre(NvccInput{NvccInput::Cuda, "a.cu"}));
  EXPECT_THAT(Command.HostFlags, IsEmpty());
  EXPECT_THAT(Command.DeviceFlags, IsEmpty());
}

TEST(NvccCommand, ReadsEverySpellingOfAValue) {
  EXPECT_THAT(parse("-Ia,b -I c -I=d --include-path=e -isystem=f -isystem g "
                    "--pre-include h -DA,B=2 -DLIST=1,2 -Xcompiler -DC,-Ii")
                  .Preprocessor,
              ElementsAre("-Ia", "-Ib", "-Ic", "-Id", "-Ie", "-isystemf",
                          "-isystemg", "-includeh", "-DA", "-DB=2",
                          "-DLIST=1,2", "-DC", "-Ii"));
}

TEST(NvccCommand, KeepsMacroValuesWhole) {
  EXPECT_THAT(parse(R"('-DS="a,b"' '-DF(x,y)=x' -DE=a\\,b)").Preprocessor,
              ElementsAre("-DS=\"a,b\"", "-DF(x,y)=x", "-DE=a,b"));
}

TEST(NvccCommand, TellsGccsFlagsFromNvccsOfTheSameName) {
  NvccCommand Command =
      parse("-Werror a.cpp -Werror=format -O -Ofast -O 2 -march=native");
  EXPECT_THAT(Command.HostFlags, ElementsAre("-Werror", "-Werror=format", "-O",
                                             "-Ofast", "-O2", "-march=native"));
  EXPECT_THAT(Command.Inputs, ElementsAre(NvccInput{NvccInput::Cxx, "a.cpp"}));
}

TEST(NvccCommand, ReplacesLibrariesInTheirOrder) {
  Words Texts;
  for (const NvccInput &Each :
       parse("a.o -lcublas,m -l cudadevrt -lineinfo -Xlinker -rpath,/x "
             "/cuda/lib64/libcudart_static.a libcuda.a -lnvidia-ml")
           .Inputs)
    Texts.push_back(Each.Text);
  EXPECT_THAT(Texts, ElementsAre("a.o", "-lhipblas", "-lm", "-Wl,-rpath",
                                 "-Wl,/x", "-lamdhip64", "libcuda.a"));
}

TEST(NvccCommand, ReadsOptionsFiles) {
  for (StringRef Line :
       {"@more.rsp", "--options-file more.rsp", "-optf=more.rsp"})
    EXPECT_THAT(parse(Line).Preprocessor, ElementsAre("-Iwith blank", "-DX=1"));
}

TEST(NvccCommand, NamesWhatIsWrong) {
  auto ErrorOf = [](StringRef Line) {
    return toString(tryParse(Line).takeError());
  };
  EXPECT_THAT(ErrorOf("@loop.rsp"), HasSubstr("includes itself"));
  EXPECT_THAT(ErrorOf("a.cu -o"), HasSubstr("'-o' needs a value"));
  EXPECT_THAT(ErrorOf("-x fortran a.f"), HasSubstr("not 'fortran'"));
}

TEST(NvccCommand, TheParticularStageWins) {
  EXPECT_EQ(parse("-ptx -c a.cu").Stage, NvccStage::DeviceCode);
  EXPECT_TRUE(parse("-dc -c a.cu").IsRelocatable);
  EXPECT_FALSE(parse("-rdc=true -rdc false").IsRelocatable);
  NvccCommand Command = parse("-odir out -fatbin src/k.cu");
  EXPECT_EQ(outputOf(Command, Command.Inputs[0]), "out/k.fatbin");
}

TEST(HipCommands, FastHostMathStaysOffTheDevice) {
  NvccCommand Command =
      parse("-c a.cu --use_fast_math -Xcompiler '-ffast-math -Werror' "
            "--default-stream per-thread -std=c++11");
  std::string Line = joinCommandLine(compileLine(
      Command, Command.Inputs[0], {"clang++", "/rocm", {"gfx90a"}}, {}));
  EXPECT_THAT(Line, AllOf(HasSubstr(" -Xarch_host -ffast-math -std=gnu++17 "),
                          HasSubstr(" -fgpu-default-stream=per-thread "),
                          Not(HasSubstr("-Werror"))));
}

TEST(HipCommands, HostFilesStayWithTheHostCompiler) {
  NvccCommand Command =
      parse("-ccbin g++-12 -c a.c -std=c++17 -Xcompiler -Werror");
  EXPECT_THAT(compileLine(Command, Command.Inputs[0], {"clang++", "/rocm"}, {}),
              AllOf(Contains("g++-12"), Contains("-Werror"),
                    Not(Contains("-std=c++17"))));
}
