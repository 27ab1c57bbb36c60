// Feeds libFuzzer's inputs to the parser that --parser=NAME selects. None may
// crash, and the edits that come out must fit the input.

#include "wavelift/BuildFiles/CMake.h"
#include "wavelift/BuildFiles/Make.h"
#include "wavelift/BuildFiles/NvccCommand.h"
#include "wavelift/Project/Baseline.h"
#include "wavelift/Project/Settings.h"
#include "wavelift/Ptx/Ptx.h"
#include "wavelift/Rules/RuleContext.h"
#include "wavelift/Rules/Rules.h"

using namespace llvm;
using namespace wavelift;

static void require(bool Holds, const char *What) {
  if (!Holds)
    reportFatalInternalError(What);
}

static void checkEdits(StringRef Text, const Migration &Result) {
  for (const TextEdit &Each : Result.Edits)
    require(Each.Where.Begin <= Each.Where.End && Each.Where.End <= Text.size(),
            "an edit lies outside the text");
  applyMigration(Text, Result);
}

static void fuzzPtx(StringRef Text) {
  const PtxOperand Operands[] = {
      {"=r", "a"}, {"+l", "b"}, {"r", "c"}, {"f", "d"}, {"n", "3"}};
  looksLikePtx(Text);
  consumeError(
      translatePtx(Text, Operands, {.BindOperands = Text.size() % 2 == 1})
          .takeError());
}

static void fuzzCMake(StringRef Text) {
  CMakeFile File = parseCMake(Text);
  inspectCMake(File);
  for (Style Spelling : {Style::Hip, Style::Dual})
    checkEdits(Text, migrateCMake(File, {Spelling}, /*LoadsModule=*/true));
}

static void fuzzMake(StringRef Text) {
  Makefile File = parseMakefile(Text);
  inspectMakefile(File);
  MakeVariables Variables;
  Variables.addFrom(File);
  for (Style Spelling : {Style::Hip, Style::Dual})
    checkEdits(Text, migrateMakefile(File, Variables, {Spelling}));
}

static void fuzzNvcc(StringRef Text) {
  // No command line holds a null character.
  Text = Text.split('\0').first;
  Words Arguments = splitCommandLine(Text);
  require(splitCommandLine(joinCommandLine(Arguments)) == Arguments,
          "quoting changes a command line");
  // An options file holds the line again, so that they nest without end.
  auto Read = [&](StringRef) -> Expected<std::string> { return Text.str(); };
  consumeError(parseNvccCommand(Arguments, Read).takeError());
}

static void fuzzConfig(StringRef Text) {
  consumeError(parseConfig(Text, "/project/.wavelift").takeError());
  consumeError(Baseline::parse(Text, "/project/baseline").takeError());
}

/// The token layer, and all that the rules do without a syntax tree.
static void fuzzSource(StringRef Text) {
  if (Text.contains('\0'))
    return;
  SourceSet Sources;
  const SourceFile &File = Sources.add("/project/a.cu", Text.str());
  std::vector<ProgramFile> Files = {{.Source = &File,
                                     .Role = FileRole::DeviceSource,
                                     .Tokens = TokenFile(File)}};
  Program Code(Sources, std::move(Files),
               {.Spelling = Text.size() % 2 ? Style::Hip : Style::Dual},
               "/project");
  for (const Finding &Each : runRules(Code))
    for (const Edit &Change : Each.Remedy.value_or(Fix()).Edits)
      require(Change.Where.Begin <= Change.Where.End &&
                  Change.Where.End <= Text.size(),
              "an edit lies outside the text");
}

static void (*Chosen)(StringRef) = nullptr;

// NOLINTBEGIN(readability-identifier-naming)
extern "C" int LLVMFuzzerInitialize(int *Count, char ***Arguments) {
  const StringMap<void (*)(StringRef)> Parsers = {
      {"ptx", fuzzPtx},   {"cmake", fuzzCMake},   {"make", fuzzMake},
      {"nvcc", fuzzNvcc}, {"config", fuzzConfig}, {"source", fuzzSource}};
  for (StringRef Argument : ArrayRef(*Arguments, *Count))
    if (Argument.consume_front("--parser="))
      Chosen = Parsers.lookup(Argument);
  require(Chosen, "give --parser=ptx, cmake, make, nvcc, config or source");
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  Chosen(StringRef(reinterpret_cast<const char *>(Data), Size));
  return 0;
}
// NOLINTEND(readability-identifier-naming)
