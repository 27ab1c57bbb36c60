#include "wavelift/Driver/Cc.h"
#include "Dependencies.h"
#include "Objects.h"
#include "Preprocessed.h"
#include "wavelift/Driver/Toolchain.h"
#include "wavelift/Output/Products.h"
#include "wavelift/Project/Settings.h"
#include "wavelift/System/Paths.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace wavelift {

Expected<ProjectOptions> optionsForSource(const NvccCommand &Command,
                                          const NvccInput &Source) {
  if (!sys::fs::is_regular_file(Source.Text))
    return createStringError(Source.Text + ": no such file");
  Expected<Settings> Chosen = readNearestConfig(Source.Text);
  if (!Chosen)
    return Chosen.takeError();
  ProjectOptions Options = Chosen->forPaths({Source.Text});
  Options.Flags = Command.parserFlags(realPath("."));
  Options.BuildFolder.clear();
  Options.Excludes.clear();
  Options.PortsIncludedHeaders = true;
  Options.TreatsFilesAsDeviceCode = Source.Is == NvccInput::Cuda;
  Options.Port.Spelling = Style::Hip;
  Options.Port.AllowNativeWidth = Options.Port.SeesWholeProject = false;
  return Options;
}

namespace {

/// Whether a host compiler may read the original text: all that was edited are
/// tests for nvcc, which fail there in either form.
bool editsOnlyTestsForNvcc(const Port &Result) {
  return all_of(Result.Findings, [&](const Finding &Each) {
    if (!Each.hasSafeFix() ||
        (Each.Remedy->Edits.empty() && Each.Remedy->Needs.empty()))
      return true;
    StringRef Name = Result.Sources->text(Each.Where);
    return Each.Rule == "guard" &&
           (Name.starts_with("__NVCC__") || Name.starts_with("__CUDACC") ||
            Name.starts_with("__CUDA_ARCH"));
  });
}

class Driver {
public:
  Driver(CcRequest Request, Build &Steps)
      : Request(std::move(Request)), Steps(Steps) {}
  Error run();

private:
  Expected<StagedPort> port(const NvccInput &Source);
  Error compile(const NvccInput &Source, const std::string &Output,
                const std::string &Target);
  Error runCompiler(Words Line, const StagedPort &Staged, const Words &Read,
                    const std::string &Output);
  Error compileToObjects(const std::string &Target);
  Words objects() const;
  Words relocatableFiles() const;
  Error linkDevice(const std::string &Output);
  Error archive(const std::string &Output);
  Error link(const std::string &Output);
  Error checkOutput(const std::string &Path, Product Kind) const;
  std::string outputOr(StringRef Default) const;

  CcRequest Request;
  NvccCommand &Nvcc = Request.Nvcc;
  Build &Steps;
  const std::string &Scratch = Steps.folder();
};

Error Driver::checkOutput(const std::string &Path, Product Kind) const {
  for (const NvccInput &Input : Nvcc.Inputs)
    if (sys::fs::equivalent(Input.Text, Path) && !isStream(Path))
      return createStringError(Input.Text +
                               ": the output would overwrite this " +
                               (Input.isSource() ? "source" : "input"));
  return checkReplaceable(Path, Kind);
}

Expected<StagedPort> Driver::port(const NvccInput &Source) {
  if (Source.Text == "-")
    return StagedPort();
  Expected<ProjectOptions> Options = optionsForSource(Nvcc, Source);
  if (!Options)
    return Options.takeError();
  Options->Port.DisabledRules.insert(Request.DisabledRules.begin(),
                                     Request.DisabledRules.end());
  // Most host files need no edit in dual style, so GCC can compile them.
  if (Source.Is != NvccInput::Cuda)
    Options->Port.Spelling = Style::Dual;
  Expected<StagedPort> Staged = Steps.port(std::move(*Options));
  if (!Staged)
    return Staged.takeError();
  if (hasErrors(Staged->Result) && !Request.KeepsGoing)
    return make_error<StepFailure>(1);
  if (Source.Is != NvccInput::Cuda && editsOnlyTestsForNvcc(Staged->Result))
    erase_if(Staged->CompilerFlags,
             [](StringRef Flag) { return Flag.starts_with("-ivfsoverlay"); });
  return Staged;
}

/// The project's files that a port rests on. Clang lists what the host's pass
/// reads, and not what only the device's does.
Words filesRead(const Port &Result, const NvccInput &Source) {
  Words Read;
  for (const TreeEntry &Each : Result.Tree)
    if (Each.Source != NoFile)
      Read.push_back((*Result.Sources)[Each.Source].path());
  if (auto Chosen = expectedToOptional(readNearestConfig(Source.Text));
      Chosen && !Chosen->ConfigPath.empty() && !Read.empty())
    Read.push_back(Chosen->ConfigPath);
  return Read;
}

Error Driver::runCompiler(Words Line, const StagedPort &Staged,
                          const Words &Read, const std::string &Output) {
  const bool Completes = Nvcc.Stage == NvccStage::Preprocess &&
                         Staged.Result.Sources && !Nvcc.IsDryRun;
  const std::string Path = Completes ? Scratch + "/preprocessed" : Output;
  if (!Path.empty())
    append_values(Line, "-o", Path);
  Error Failure = Steps.run(Line);
  std::optional<std::string> Text =
      Completes ? readIfPresent(Path) : std::nullopt;
  if (!Text)
    return Failure;
  *Text = completePreprocessed(*Text, Staged.Result, Line, Read, Scratch);
  if (!Output.empty() && Output != "-")
    return Failure ? std::move(Failure) : writeFile(Output, *Text);
  Steps.print(*Text);
  return Failure;
}

/// \p Target is what the command as a whole makes of the source.
Error Driver::compile(const NvccInput &Source, const std::string &Output,
                      const std::string &Target) {
  Expected<StagedPort> Staged = port(Source);
  if (!Staged)
    return Staged.takeError();
  Words Line = compileLine(Nvcc, Source, Request.Tools, Staged->CompilerFlags);
  // Clang would derive it from the flags, among which is a temporary path.
  if (Source.Is == NvccInput::Cuda)
    Line.push_back("-cuid=" + utohexstr(xxh3_64bits(
                                  realPath(".") + Source.Text + ":" + Target)));
  bool OnlyLists = Nvcc.Stage == NvccStage::Dependencies;
  const Words Read = filesRead(Staged->Result, Source);
  auto Run = [&] {
    return runCompiler(Line, *Staged, Read, OnlyLists ? "" : Output);
  };
  if (Nvcc.DependencyFlags.empty())
    return Run();

  std::string Listed = Scratch + "/dependencies";
  append_range(Line, Nvcc.DependencyFlags);
  append_values(Line, "-MF", Listed);
  for (const std::string &Each : Nvcc.DependencyTargets)
    append_values(Line, "-MT", Each);
  if (Nvcc.DependencyTargets.empty() && !OnlyLists && !Target.empty())
    append_values(Line, "-MQ", Target);
  if (Error Failure = Run(); Failure || Nvcc.IsDryRun)
    return Failure;

  // The support headers are gone after this run, and make would miss them.
  std::string Rules =
      withoutDependenciesIn(readIfPresent(Listed).value_or(""), Scratch);
  Rules =
      withDependencies(Rules, Read, is_contained(Nvcc.DependencyFlags, "-MP"));
  SmallString<128> Path(Nvcc.DependencyFile);
  if (Path.empty())
    Path = Target.empty() && !OnlyLists ? sys::path::filename(Source.Text)
                                        : StringRef(Target);
  if (Nvcc.DependencyFile.empty() && !OnlyLists)
    sys::path::replace_extension(Path, "d");
  if (Path.empty()) {
    Steps.print(Rules);
    return Error::success();
  }
  if (Error Failure = checkOutput(Path.str().str(), Product::CompilerText))
    return Failure;
  return writeFile(Path, Rules);
}

Error Driver::compileToObjects(const std::string &Target) {
  for (auto [Index, Input] : enumerate(Nvcc.Inputs)) {
    if (!Input.isSource())
      continue;
    std::string Object =
        formatv("{0}/{1}-{2}.o", Scratch, Index, sys::path::stem(Input.Text));
    if (Error Failure = compile(Input, Object, Target))
      return Failure;
    Input = {NvccInput::Object, Object};
  }
  return Error::success();
}

Words Driver::objects() const {
  Words Files;
  for (const NvccInput &Input : Nvcc.Inputs)
    if (Input.Is == NvccInput::Object)
      Files.push_back(Input.Text);
  return Files;
}

/// The objects and archives whose device code is still to be linked.
Words Driver::relocatableFiles() const {
  Words Files = objects();
  for (const NvccInput &Library : Nvcc.Inputs)
    for (const NvccInput &Folder : Nvcc.Inputs)
      if (Library.Text.starts_with("-l") && Folder.Text.starts_with("-L"))
        Files.push_back(Folder.Text.substr(2) + "/lib" +
                        Library.Text.substr(2) + ".a");
  erase_if(Files, [](StringRef Path) { return !fileHolds(Path, BundleMark); });
  return Files;
}

Error Driver::linkDevice(const std::string &Output) {
  // Here Clang registers only the device code of objects, and not of archives.
  Words Files;
  std::set<std::string> Seen;
  for (const std::string &Path : relocatableFiles()) {
    Expected<Words> Members = membersOf(Path);
    if (!Members)
      return Members.takeError();
    for (const std::string &Bytes : *Members) {
      if (!StringRef(Bytes).contains(BundleMark) || !Seen.insert(Bytes).second)
        continue;
      Files.push_back(formatv("{0}/member-{1}.o", Scratch, Files.size()));
      if (Error Failure = writeFile(Files.back(), Bytes))
        return Failure;
    }
  }
  if (Files.empty())
    return Steps.run(
        {Request.Tools.Clang, "-c", "-x", "c", "/dev/null", "-o", Output});
  std::string Archive = Scratch + "/linked.a";
  if (Error Failure = Steps.run(deviceLinkLine(Files, Request.Tools, Archive));
      Failure || Nvcc.IsDryRun)
    return Failure;
  Expected<Words> Members = membersOf(Archive);
  return Members ? writeFile(Output, Members->back()) : Members.takeError();
}

Error Driver::archive(const std::string &Output) {
  if (!Nvcc.IsDryRun)
    if (std::error_code Problem = sys::fs::remove(Output))
      return createFileError(Output, Problem);
  // GNU ar's plug-in may be too old for the bitcode in Clang's objects.
  std::string Own =
      (sys::path::parent_path(Request.Tools.Clang) + "/llvm-ar").str();
  Words Line{sys::fs::can_execute(Own) ? Own : "ar", "rcs", Output};
  append_range(Line, objects());
  return Steps.run(Line);
}

Error Driver::link(const std::string &Output) {
  Words Files = objects();
  LinkNeeds Needs{.DeviceLink = !relocatableFiles().empty() &&
                                none_of(Files, isDeviceLinkResult),
                  .ClangOpenMp = any_of(Files, [](StringRef Path) {
                    return fileHolds(Path, "__kmpc_");
                  })};
  if (Error Failure = Steps.run(linkLine(Nvcc, Request.Tools, Needs, Output));
      Failure || Nvcc.Stage != NvccStage::Run)
    return Failure;
  Words Line{Output.starts_with('/') ? Output : "./" + Output};
  append_range(Line, Nvcc.RunArguments);
  return Steps.runProgram(Line);
}

std::string Driver::outputOr(StringRef Default) const {
  SmallString<128> Path(Nvcc.OutputFolder);
  sys::path::append(Path, Default);
  return Nvcc.Output.empty() ? Path.str().str() : Nvcc.Output;
}

Error Driver::run() {
  auto Finish = [&](StringRef Default,
                    Error (Driver::*Step)(const std::string &)) {
    std::string Output = outputOr(Default);
    Error Failure = checkOutput(Output, Product::Binary);
    if (!Failure)
      Failure = compileToObjects(Output);
    return Failure ? std::move(Failure) : (this->*Step)(Output);
  };
  if (Nvcc.Stage == NvccStage::Link || Nvcc.Stage == NvccStage::Run)
    return Finish("a.out", &Driver::link);
  if (Nvcc.Stage == NvccStage::DeviceLink)
    return Finish("a_dlink.o", &Driver::linkDevice);
  if (Nvcc.Stage == NvccStage::Library)
    return Finish("a.a", &Driver::archive);

  size_t Sources = count_if(Nvcc.Inputs, std::mem_fn(&NvccInput::isSource));
  if (Sources == 0)
    return createStringError("none of the inputs is a source; use -x to name "
                             "the language of an unusual suffix");
  if (Sources > 1 && !Nvcc.Output.empty())
    return createStringError(
        "-o names one file, but there are several sources");
  for (const NvccInput &Input : Nvcc.Inputs) {
    if (!Input.isSource())
      continue;
    std::string Output = outputOf(Nvcc, Input);
    if (Error Failure = checkOutput(Output, Nvcc.Stage == NvccStage::Compile
                                                ? Product::Binary
                                                : Product::CompilerText))
      return Failure;
    if (Error Failure = compile(Input, Output, Output))
      return Failure;
    if (Request.Simulates && Input.Is == NvccInput::Cuda &&
        Nvcc.Stage == NvccStage::Compile && sys::fs::is_regular_file(Output)) {
      Words Line = hostBitcodeRemover(Request.Tools.Clang);
      Line.push_back(Output);
      if (Error Failure = Steps.run(Line))
        return Failure;
    }
  }
  return Error::success();
}

} // namespace

Error carryOut(CcRequest Request, Build &Steps) {
  return Driver(std::move(Request), Steps).run();
}

} // namespace wavelift
