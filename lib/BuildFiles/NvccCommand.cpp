#include "wavelift/BuildFiles/NvccCommand.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"
#include <deque>

using namespace llvm;

namespace wavelift {

static std::pair<StringRef, StringRef> splitPreprocessorFlag(StringRef Flag) {
  for (StringRef Name : {"-isystem", "-iquote", "-include", "-I", "-D", "-U"})
    if (Flag.consume_front(Name))
      return {Name, Flag};
  return {};
}

Expected<std::string> readOptionsFile(StringRef Path) {
  auto Bytes = MemoryBuffer::getFile(Path);
  if (!Bytes)
    return createFileError(Path, Bytes.getError());
  return (*Bytes)->getBuffer().str();
}

void NvccCommand::dropToolkitFolders() {
  erase_if(Preprocessor, [](StringRef Flag) {
    if (!Flag.consume_front("-I") && !Flag.consume_front("-isystem"))
      return false;
    Flag = Flag.rtrim('/');
    Flag.consume_back("/cccl");
    return sys::fs::exists(Flag + "/crt/host_config.h");
  });
}

Words NvccCommand::parserFlags(StringRef Folder) const {
  Words Flags;
  for (StringRef Flag : Preprocessor) {
    auto [Name, Value] = splitPreprocessorFlag(Flag);
    SmallString<128> Path(Value);
    sys::path::make_absolute(Folder, Path);
    sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
    // A header that is not in the folder is looked for on the search path.
    bool Stays = Name == "-D" || Name == "-U" ||
                 (Name == "-include" && !sys::fs::exists(Path));
    Flags.push_back(Stays ? Flag.str() : (Name + Path).str());
  }
  if (StringRef(Standard).contains("++2"))
    Flags.push_back("-std=" + Standard);
  return Flags;
}

namespace {

/// nvcc splits a list at commas that are neither escaped nor in double quotes.
Words splitList(StringRef Value) {
  Words Items(1);
  bool IsQuoted = false;
  for (size_t I = 0; I < Value.size(); ++I) {
    IsQuoted ^= Value[I] == '"';
    if (Value.substr(I).starts_with("\\,"))
      Items.back() += Value[++I];
    else if (Value[I] == ',' && !IsQuoted)
      Items.emplace_back();
    else
      Items.back() += Value[I];
  }
  llvm::erase(Items, "");
  return Items;
}

/// GCC does not split -DSIZES=1,2, and as a list it would make no sense.
Words splitMacros(StringRef Value) {
  Words Items = splitList(Value);
  auto IsName = [](StringRef Item) {
    return isAlpha(Item.front()) || Item.front() == '_';
  };
  if (Value.find_first_of("(<{") == StringRef::npos && all_of(Items, IsName))
    return Items;
  return {join(Items, ",")};
}

bool isWarningKind(StringRef Word) {
  return is_contained({"all-warnings", "cross-execution-space-call", "reorder",
                       "default-stream-launch", "missing-launch-bounds",
                       "ext-lambda-captures-this", "deprecated-declarations"},
                      Word.split(',').first);
}

/// The options of GCC and Clang whose value is the next word.
bool takesNextWord(StringRef Flag) {
  return is_contained({"-MQ", "-Xclang", "-Xassembler", "-Xpreprocessor",
                       "-mllvm", "-idirafter", "-imacros", "-isysroot",
                       "-target", "--sysroot", "--param", "-Xarch_host",
                       "-Xarch_device"},
                      Flag);
}

bool isLinkerFlag(StringRef Flag) {
  return Flag.starts_with("-Wl,") || Flag.starts_with("-static") ||
         Flag.starts_with("-fuse-ld=") ||
         is_contained({"-shared", "-rdynamic", "-pie", "-no-pie", "-s"}, Flag);
}

class Parser {
public:
  Parser(ArrayRef<std::string> Arguments, FileReader Read)
      : Rest(Arguments.begin(), Arguments.end()), Read(Read) {}
  Expected<NvccCommand> run();

private:
  std::string next();
  Error parseWord(StringRef Word);
  Error readOptions(StringRef Paths);
  Error parseOption(const NvccOption &Option, StringRef Value);
  bool parseStage(StringRef Name);
  bool parseFileOption(StringRef Name, StringRef Value);
  bool parseList(StringRef Name, StringRef Value);
  void addHostFlags(const Words &Flags);
  void addLinkerInput(NvccInput::Kind Is, StringRef Text);
  Error classifyInputs();

  std::deque<std::string> Rest;
  FileReader Read;
  unsigned FilesRead = 0;
  std::string Language;
  NvccCommand Out;
};

std::string Parser::next() {
  std::string Word = std::move(Rest.front());
  Rest.pop_front();
  return Word;
}

Error Parser::readOptions(StringRef Paths) {
  constexpr unsigned MostFiles = 256;
  Words All;
  for (const std::string &Path : splitList(Paths)) {
    if (++FilesRead > MostFiles)
      return createStringError("the options file '" + Path +
                               "' includes itself");
    Expected<std::string> Text = Read(Path);
    if (!Text)
      return Text.takeError();
    append_range(All, splitCommandLine(*Text));
  }
  Rest.insert(Rest.begin(), All.begin(), All.end());
  return Error::success();
}

void Parser::addLinkerInput(NvccInput::Kind Is, StringRef Text) {
  StringRef Name = libraryNamedBy(Text);
  // A file counts as CUDA's only by a full path; the others are the project's.
  const CudaLibrary *Library = Text.starts_with("-") || Text.starts_with("/")
                                   ? findCudaLibrary(Name)
                                   : nullptr;
  if (Library) {
    for (StringRef Target : Library->Targets)
      Out.Inputs.push_back({NvccInput::LinkerFlag, ("-l" + Target).str()});
  } else if (Text.starts_with("-") && lacksCounterpart(Name)) {
    Out.MissingLibraries.push_back(Name.str());
  } else {
    Out.Inputs.push_back({Is, Text.str()});
  }
}

void Parser::addHostFlags(const Words &Flags) {
  for (size_t I = 0; I < Flags.size(); ++I) {
    StringRef Flag = Flags[I];
    auto [Name, Value] = splitPreprocessorFlag(Flag);
    if (!Name.empty() && Value.empty() && I + 1 < Flags.size())
      Out.Preprocessor.push_back(Name.str() + Flags[++I]);
    else if (!Name.empty())
      Out.Preprocessor.push_back(Flag.str());
    else if (Flag.consume_front("-std="))
      Out.Standard = Flag;
    else if (isLinkerFlag(Flag) || Flag.starts_with("-l") ||
             Flag.starts_with("-L"))
      addLinkerInput(NvccInput::LinkerFlag, Flag);
    else
      Out.HostFlags.push_back(Flag.str());
  }
}

bool Parser::parseStage(StringRef Name) {
  auto Stage =
      StringSwitch<std::optional<NvccStage>>(Name)
          .Cases({"--compile", "--device-c", "--device-w"}, NvccStage::Compile)
          .Cases({"--preprocess", "--cuda"}, NvccStage::Preprocess)
          .Cases({"--ptx", "--cubin", "--fatbin"}, NvccStage::DeviceCode)
          .Cases(
              {"--generate-dependencies", "--generate-nonsystem-dependencies"},
              NvccStage::Dependencies)
          .Case("--device-link", NvccStage::DeviceLink)
          .Case("--lib", NvccStage::Library)
          .Case("--link", NvccStage::Link)
          .Case("--run", NvccStage::Run)
          .Case("--version", NvccStage::Version)
          .Case("--help", NvccStage::Help)
          .Cases({"--list-gpu-code", "--list-gpu-arch"}, NvccStage::ListTargets)
          .Default(std::nullopt);
  if (!Stage)
    return false;
  Out.IsRelocatable |= Name == "--device-c";
  if (Stage == NvccStage::DeviceCode)
    Out.DeviceSuffix = Name.drop_front(2);
  // -c often comes from a recipe, and the more particular stage from its flags.
  if (Stage != NvccStage::Compile || Out.Stage == NvccStage::Link)
    Out.Stage = *Stage;
  return true;
}

bool Parser::parseFileOption(StringRef Name, StringRef Value) {
  std::string *Field = StringSwitch<std::string *>(Name)
                           .Case("--output-file", &Out.Output)
                           .Case("--output-directory", &Out.OutputFolder)
                           .Case("--dependency-output", &Out.DependencyFile)
                           .Case("--compiler-bindir", &Out.HostCompiler)
                           .Case("--std", &Out.Standard)
                           .Case("--x", &Language)
                           .Default(nullptr);
  if (Field)
    *Field = Value;
  return Field;
}

bool Parser::parseList(StringRef Name, StringRef Value) {
  StringRef Prefix = StringSwitch<StringRef>(Name)
                         .Case("--define-macro", "-D")
                         .Case("--undefine-macro", "-U")
                         .Case("--include-path", "-I")
                         .Case("--system-include", "-isystem")
                         .Case("--pre-include", "-include")
                         .Case("--library", "-l")
                         .Case("--library-path", "-L")
                         .Default("");
  if (!Prefix.empty()) {
    for (const std::string &Item :
         Prefix == "-D" ? splitMacros(Value) : splitList(Value))
      addHostFlags({Prefix.str() + Item});
    return true;
  }
  // nvcc hands these to a shell, which splits them further.
  Words Items = splitCommandLine(join(splitList(Value), " "));
  if (Name == "--compiler-options") {
    addHostFlags(Value.starts_with("-Wl,") ? splitCommandLine(Value) : Items);
  } else if (Name == "--run-args") {
    append_range(Out.RunArguments, Items);
  } else if (Name == "--linker-options") {
    for (const std::string &Item : Items)
      addLinkerInput(NvccInput::LinkerFlag,
                     StringRef(Item).starts_with("-l") ? Item : "-Wl," + Item);
  } else {
    return false;
  }
  return true;
}

Error Parser::parseOption(const NvccOption &Option, StringRef Value) {
  StringRef Name = Option.LongName;
  if (Name == "--options-file")
    return readOptions(Value);
  StringRef Dependencies =
      StringSwitch<StringRef>(Name)
          .Case("--generate-dependencies", "-M")
          .Case("--generate-nonsystem-dependencies", "-MM")
          .Case("--generate-dependencies-with-compile", "-MD")
          .Case("--generate-nonsystem-dependencies-with-compile", "-MMD")
          .Case("--generate-dependency-targets", "-MP")
          .Default("");
  if (!Dependencies.empty())
    Out.DependencyFlags.push_back(Dependencies.str());
  if (parseStage(Name) || parseFileOption(Name, Value) ||
      parseList(Name, Value))
    return Error::success();

  Out.IsVerbose |= Name == "--verbose";
  Out.IsDryRun |= Name == "--dryrun";
  Out.DebugsDevice |= Name == "--device-debug";
  if (Name == "--dependency-target-name")
    Out.DependencyTargets.push_back(Value.str());
  else if (Name == "--optimize")
    Out.HostFlags.push_back(("-O" + Value).str());
  else if (Name == "--cudart")
    Out.LinksRuntime = Value != "none";
  else if (Name == "--relocatable-device-code")
    Out.IsRelocatable = Value == "true";
  else if (Name == "--gpu-architecture" && Value.starts_with("gfx"))
    append_range(Out.Architectures, splitList(Value));
  else if (is_contained({"--debug", "--profile", "--shared", "--m64",
                         "--disable-warnings", "--no-exceptions"},
                        Name))
    addHostFlags(Option.translate(Value));
  else
    append_range(Out.DeviceFlags, Option.translate(Value));
  return Error::success();
}

Error Parser::parseWord(StringRef Word) {
  if (Word.consume_front("@"))
    return readOptions(Word);
  if (Word == "-" || !Word.starts_with("-")) {
    if (!Word.empty())
      addLinkerInput(NvccInput::Object, Word);
    return Error::success();
  }
  auto [Name, Value] = Word.split('=');
  bool HasValue = Name.size() < Word.size();
  const NvccOption *Option = findNvccOption(Name);
  // GCC has these too, with no value or another one.
  if (Word == "-O" || Name == "-Werror") {
    StringRef Next = HasValue       ? Value
                     : Rest.empty() ? ""
                                    : StringRef(Rest.front());
    if (Word == "-O" ? Next.size() != 1 || !isDigit(Next[0])
                     : !isWarningKind(Next))
      Option = nullptr;
  }
  bool NeedsNext = Option ? Option->TakesValue && !HasValue
                          : takesNextWord(Word) || Word == "-iquote";
  if (NeedsNext && Rest.empty())
    return createStringError("the option '" + Word + "' needs a value");
  if (Option)
    return parseOption(*Option, NeedsNext ? next() : Value.str());
  if (NeedsNext) {
    addHostFlags({Word.str(), next()});
  } else if (Name == "--offload-arch") {
    append_range(Out.Architectures, splitList(Value));
  } else if (Word == "-S") {
    Out.Stage = NvccStage::Assemble;
  } else if (Word.size() > 2 && Word[1] == 't' && isDigit(Word[2])) {
    // The number of threads.
  } else {
    for (StringRef Short :
         {"-isystem", "-MF", "-MT", "-I", "-D", "-U", "-l", "-L", "-o", "-x"})
      if (Word.starts_with(Short))
        return parseOption(*findNvccOption(Short), Word.substr(Short.size()));
    addHostFlags({Word.str()});
  }
  return Error::success();
}

Error Parser::classifyInputs() {
  auto KindOf = [](StringRef Name) {
    return StringSwitch<NvccInput::Kind>(Name)
        .Cases({"cu", "cuda", "hip"}, NvccInput::Cuda)
        .Cases({"c++", "cpp", "cc", "cxx", "cp", "C"}, NvccInput::Cxx)
        .Case("c", NvccInput::C)
        .Default(NvccInput::Object);
  };
  if (!Language.empty() && KindOf(Language) == NvccInput::Object)
    return createStringError("-x takes c, c++ or cu, not '" + Language + "'");
  for (NvccInput &Input : Out.Inputs) {
    StringRef Suffix = sys::path::extension(Input.Text).substr(1);
    if (Input.Is == NvccInput::Object && libraryNamedBy(Input.Text).empty() &&
        !is_contained({"o", "obj", "a", "so"}, Suffix))
      Input.Is = KindOf(Language.empty() ? Suffix : StringRef(Language));
  }
  return Error::success();
}

Expected<NvccCommand> Parser::run() {
  while (!Rest.empty())
    if (Error Failure = parseWord(next()))
      return Failure;
  if (Error Failure = classifyInputs())
    return Failure;
  return std::move(Out);
}

} // namespace

Expected<NvccCommand> parseNvccCommand(ArrayRef<std::string> Arguments,
                                       FileReader Read) {
  return Parser(Arguments, Read).run();
}

} // namespace wavelift
