// A unit starts from a precompiled prelude, and from stand-ins for the toolkit
// names in its text. It is parsed again if that shows stand-ins to be missing,
// or its own names to clash with a header that it never asked for.
//
// What nvcc lets pass is mended in the text that Clang reads, and parsed again,
// so Clang itself says whether a mend works. A unit that tests __CUDA_ARCH__ is
// also parsed as the host sees it, for its facts and errors.

#include "UnitParser.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace wavelift {
namespace {

constexpr StringLiteral PreludeHeader = "/wavelift/builtin/prelude.h";
constexpr StringLiteral PreludeFile = "/wavelift/builtin/prelude.pch";
constexpr StringLiteral OpeningFile = "/wavelift/builtin/opening.h";
constexpr unsigned MostAttempts = 5;
/// In bytes. Skipping the bodies in such a header would save next to nothing.
constexpr size_t SmallHeader = 4096;

/// The macros of the compiler that the unit is written for, then the user's.
std::string macrosOf(const ParseJob &Job) {
  std::string Text;
  if (Job.IsHip)
    Text += "#define __WAVELIFT_HIP_UNIT\n";
  if (Job.HasDeviceCode)
    Text += "#define __WAVELIFT_DEVICE_UNIT\n";
  Text += "#include \"unit.h\"\n";
  for (StringRef Flag : Job.Flags) {
    if (Flag.consume_front("-U")) {
      Text += formatv("#undef {0}\n", Flag);
    } else if (Flag.consume_front("-D")) {
      auto [Name, Value] = Flag.split('=');
      Text += formatv("#define {0} {1}\n", Name, Name == Flag ? "1" : Value);
    }
  }
  return Text;
}

void appendPathFlags(const ParseJob &Job, std::vector<std::string> &Arguments) {
  for (StringRef Flag : Job.Flags)
    for (StringRef Option : {"-I", "-isystem", "-iquote", "-include"})
      if (Flag.starts_with(Option))
        append_values(Arguments, Option.str(),
                      Flag.drop_front(Option.size()).ltrim(" =").str());
}

bool looksLikeMacro(StringRef Name) {
  return Name.size() > 1 && isUpper(Name.front()) && none_of(Name, isLower);
}

bool hasBrokenDeviceCode(const UnitSyntax &Unit) {
  return any_of(Unit.Functions, [](const Function *F) {
    return (F->IsKernel || F->IsDevice) && F->Body && F->Body->HasErrors;
  });
}

bool isHeader(StringRef Path) {
  StringRef Suffix = sys::path::extension(Path);
  return Suffix.contains_insensitive('h') && !Suffix.equals_insensitive(".hip");
}

bool definesType(StringRef Text, StringRef Name) {
  if (!Text.contains(Name))
    return false;
  std::string Pattern = formatv(
      "(}|typedef [^;]*)[ *]*{0};|(struct|class|using) {0}[[:space:]]*[{{=]",
      Name);
  return Regex(Pattern).match(Text);
}

/// A header that no source includes may be a fragment, as of run-time compiled
/// code. Finds the nearest header that defines a type which it lacks.
bool addDefiningHeader(StringRef Type, FileId Main, const SourceSet &Sources,
                       std::vector<FileId> &Context) {
  StringRef Own = Sources[Main].path();
  if (!isHeader(Own))
    return false;
  auto Rank = [&](const SourceFile &File) {
    StringRef Path = File.path();
    return std::pair(std::ranges::mismatch(Own, Path).in1 - Own.begin(), Path);
  };
  const SourceFile *Best = nullptr;
  for (const SourceFile &File : Sources)
    if (File.id() != Main && isHeader(File.path()) &&
        (!Best || Rank(File) > Rank(*Best)) && definesType(File.text(), Type))
      Best = &File;
  if (!Best || is_contained(Context, Best->id()))
    return false;
  Context.push_back(Best->id());
  return true;
}

/// One error can hide others, so their number does not tell.
bool mendsAnError(const UnitSyntax &Before, const UnitSyntax &After) {
  std::set<std::pair<Range, StringRef>> Left;
  for (const ParseProblem &Each : After.Errors)
    Left.emplace(Each.Where.start(), Each.Message);
  return any_of(Before.Errors, [&](const ParseProblem &Each) {
    return !Left.contains({Each.Where.start(), Each.Message});
  });
}

/// Whether the statement that a mend is in has an error all the same.
bool isInVain(const Fact &Mend, const UnitSyntax &Unit,
              const SourceSet &Sources) {
  const StringRef Text = Sources[Mend.Where.File].text();
  const size_t First =
      Text.take_front(Mend.Where.Begin).find_last_of(";{}") + 1;
  const size_t Last = Text.find_first_of(";{", Mend.Where.Begin);
  return any_of(Unit.Errors, [&](const ParseProblem &Each) {
    return Each.Where.File == Mend.Where.File && Each.Where.Begin >= First &&
           Each.Where.Begin <= Last;
  });
}

void addHostPass(UnitSyntax &Unit, const UnitSyntax &Host) {
  std::set<Fact> All;
  std::map<Range, const Fact *> OnHost;
  for (const Fact &Each : Host.Facts)
    if (Each.Kind == FactKind::DevicePassSpaces)
      OnHost[Each.Where] = &Each;
    else
      All.insert(Each);
  for (Fact &Each : Unit.Facts) {
    if (Each.Kind == FactKind::DevicePassSpaces) {
      auto Same = OnHost.find(Each.Where);
      if (Same == OnHost.end() ||
          !(Each.Numbers[0] & ~Same->second->Numbers[0] & DeviceSpace))
        continue;
      Each.Parts[0] = Same->second->Parts[0];
    }
    All.insert(std::move(Each));
  }
  Unit.Facts.assign(All.begin(), All.end());
  append_range(Unit.Bindings, Host.Bindings);
  append_range(Unit.Errors, Host.Errors);
}

} // namespace

struct UnitParser::Attempt {
  Language Of;
  /// Empty to do without.
  StringRef Prelude;
  bool HasTextureReferences = false;
  Usages StandIns;
  std::set<StringRef> Fields;
  TorchNames Torch;
  /// The macros that the build must supply, and whose values are made up.
  std::map<StringRef, NameKind> Assumed;
  /// The headers that a fragment expects to have been included before it.
  std::vector<FileId> Context;
  DenseSet<FileId> HostOnly;
  Bodies Idle;
  /// The toolkit's names that the project declares for things of its own.
  std::set<std::string> Hidden;
  /// Likewise the prelude's types, which can be hidden while it is kept.
  std::set<std::string> HiddenTypes;
  std::set<Fact> Mends;
  bool IsFirst = true;
  bool HasTwoPasses = false;
  bool IsHostPass = false;
  StringSaver &Saver;
};

std::vector<FileId> filesOf(const ParseJob &Job, const SourceSet &Sources) {
  std::vector<FileId> Files = Job.Reaches;
  erase(Files, Job.Main);
  sort(Files, [&](FileId A, FileId B) {
    return Sources[A].path() < Sources[B].path();
  });
  Files.insert(Files.begin(), Job.Main);
  return Files;
}

Language UnitParser::prepare(const ParseJob &Job) {
  LibraryPart Library = LibraryPart::FromC;
  bool IsCxx20 = any_of(Job.Flags, [](StringRef Flag) {
    return Flag.starts_with("-std=") && Flag.contains("++2");
  });
  for (FileId File : filesOf(Job, *Input.Sources)) {
    auto [Scan, IsNew] = Scans.try_emplace(File);
    if (IsNew)
      Scan->second = Names.scan(parsedText(Input, File));
    IsCxx20 |= Scan->second.NeedsCxx20;
    Library = std::max(Library, Scan->second.Library);
  }
  StringRef Path = (*Input.Sources)[Job.Main].path();
  if (!Job.HasDeviceCode && Path.ends_with(".c"))
    return {Language::C};
  return {IsCxx20 ? Language::Cxx20 : Language::Cxx17, Library};
}

std::vector<std::string> UnitParser::commonArguments(Language Of) const {
  std::vector<std::string> Arguments = {"-w",
                                        "-fno-spell-checking",
                                        "-fno-caret-diagnostics",
                                        "-fno-validate-pch",
                                        "-fallow-pch-with-compiler-errors",
                                        "-fgnuc-version=4.2.1",
                                        "-nobuiltininc",
                                        "-nostdsysteminc",
                                        "-nostdinc++",
                                        "-fdeclspec"};
  if (Of.Standard == Language::C)
    append_values(Arguments, "-x", "c", "-std=gnu17", "-fms-extensions",
                  "-Wno-everything");
  else
    append_values(Arguments, "-x", "cuda", "-fgpu-rdc", "-fcxx-exceptions",
                  "-fexceptions", "-fno-access-control", "-Wno-non-pod-varargs",
                  "-Wno-register", "-Wno-dynamic-exception-spec",
                  Of.Standard == Language::Cxx20 ? "-std=gnu++20"
                                                 : "-std=gnu++17");
  append_values(Arguments, "-iquote", folder::Quoted.str(), "-I",
                folder::Angled.str(), "-I", folder::Toolkit.str(), "-idirafter",
                folder::Last.str());
  append_range(Arguments, System);
  return Arguments;
}

std::vector<std::string> UnitParser::preludeArguments(Language Of) const {
  std::vector<std::string> Arguments = commonArguments(Of);
  Arguments.push_back(
      formatv("-D__WAVELIFT_LIBRARY_PART={0}", int(Of.Library)));
  append_values(Arguments, "-fpch-instantiate-templates", PreludeHeader.str());
  return Arguments;
}

ClangResult UnitParser::run(const ParseJob &Job, Attempt &Plan,
                            FileView &Files) const {
  std::string Opening = macrosOf(Job);
  if (Plan.IsHostPass)
    Opening += "#undef __CUDA_ARCH__\n#undef __HIP_DEVICE_COMPILE__\n";
  if (Plan.HasTextureReferences)
    Opening += "#include \"references.h\"\n";
  if (!Plan.StandIns.empty())
    Opening += Names.declare(Plan.StandIns, Plan.Fields);
  if (Plan.Of.Standard != Language::C)
    Opening += Plan.Torch.declare(Plan.Fields);
  for (auto [Name, Kind] : Plan.Assumed)
    Opening += formatv("__WAVELIFT_ASSUMED{0}({1})\n",
                       Kind == NameKind::Macro ? "_TABLE" : "", Name);
  for (const std::string &Name : Plan.Hidden)
    Opening += formatv("#undef {0}\n", Name);
  Files.addFile(OpeningFile, Plan.Saver.save(Opening));
  Files.setMends(Plan.Mends);

  ClangRequest Request{commonArguments(Plan.Of),
                       Input.Limits,
                       Plan.HostOnly,
                       !Plan.Assumed.empty(),
                       Plan.HasTwoPasses,
                       Plan.IsHostPass,
                       Plan.Idle,
                       Plan.HiddenTypes,
                       Plan.IsFirst && !Plan.Prelude.empty()};
  std::vector<std::string> &Arguments = Request.Arguments;
  for (const std::string &Name : Plan.Hidden)
    Arguments.push_back(formatv("-D{0}=__wavelift_{0}", Name));
  if (!Plan.Prelude.empty()) {
    Files.addFile(PreludeFile, Plan.Prelude);
    append_values(Arguments, "-include-pch", PreludeFile.str());
  } else if (Plan.Of.Standard != Language::C) {
    append_values(Arguments, "-D__WAVELIFT_NO_PRELUDE", "-include",
                  PreludeHeader.str());
  }
  append_values(Arguments, "-include", OpeningFile.str());
  appendPathFlags(Job, Arguments);
  Files.mapIncludes(Plan.Context);
  for (FileId Header : Plan.Context)
    append_values(Arguments, "-include", (*Input.Sources)[Header].path());
  if (!Input.CudaPath.empty())
    append_values(Arguments, "-idirafter", Input.CudaPath + "/include");
  Arguments.push_back((*Input.Sources)[Job.Main].path());
  ClangResult Result = parseWithClang(Request, Files);
  if (!Result.UsesIdleCode)
    return Result;
  Plan.Idle.clear();
  return run(Job, Plan, Files);
}

/// Returns whether another attempt can do better.
bool UnitParser::revise(Attempt &Plan, FileId Main,
                        const ClangResult &Result) const {
  bool IsRevised = false;
  for (const std::string &Name : Result.Clashes) {
    const bool IsHidden = !Plan.Prelude.empty() &&
                          Result.ClashingTypes.contains(Name) &&
                          Plan.HiddenTypes.insert(Name).second;
    IsRevised |= ((Name == "texture" || Name == "surface") &&
                  std::exchange(Plan.HasTextureReferences, false)) ||
                 Plan.StandIns.erase(Name) || Plan.Assumed.erase(Name) ||
                 IsHidden || !std::exchange(Plan.Prelude, "").empty() ||
                 (findName(Name) && Plan.Hidden.insert(Name).second);
  }
  if (IsRevised)
    return true;
  bool MayAssume = hasBrokenDeviceCode(Result.Unit);
  for (const auto &[Text, Seen] : Result.Undeclared) {
    StringRef Name = Plan.Saver.save(Text);
    if (std::optional<NameKind> Kind = Names.kindOfUndeclared(Name, Seen))
      IsRevised |=
          Plan.StandIns
              .try_emplace(Name, Usage{.Kind = *Kind,
                                       .IsCalled = Seen == NameKind::Function,
                                       .IsConverted = true})
              .second;
    else if (MayAssume && looksLikeMacro(Name) &&
             (Seen == NameKind::Enumerator || Seen == NameKind::Macro))
      IsRevised |= Plan.Assumed.try_emplace(Name, Seen).second;
    else if (MayAssume && Seen == NameKind::Record)
      IsRevised |= addDefiningHeader(Name, Main, *Input.Sources, Plan.Context);
  }
  return IsRevised;
}

ClangResult UnitParser::settle(const ParseJob &Job, Attempt &Plan,
                               FileView &Files) const {
  ClangResult Result = run(Job, Plan, Files);
  Plan.IsFirst = false;
  // Later attempts read text that depends on what was left out.
  const Readings Plain = Result.Read;
  for (unsigned Done = 1; Done < MostAttempts && revise(Plan, Job.Main, Result);
       ++Done)
    Result = run(Job, Plan, Files);
  const std::set<Fact> Certain = Plan.Mends;
  for (unsigned Done = 0;
       Done < MostAttempts && Job.HasDeviceCode && !Job.IsHip; ++Done) {
    std::set<Fact> Before = Plan.Mends;
    bool IsGuess = true;
    for (const Fact &Each : Result.Unit.Facts)
      if (Each.isMend() && !Each.IsHidden && Plan.Mends.insert(Each).second)
        IsGuess &= Each.Kind != FactKind::MissingSpaces;
    if (Plan.Mends.size() == Before.size())
      break;
    ClangResult Mended = run(Job, Plan, Files);
    if (IsGuess && !mendsAnError(Result.Unit, Mended.Unit)) {
      Plan.Mends = std::move(Before);
      break;
    }
    Result = std::move(Mended);
  }
  if (std::erase_if(Plan.Mends, [&](const Fact &Each) {
        return Each.Kind != FactKind::MissingSpaces &&
               !Each.Text.starts_with("//") && !Certain.contains(Each) &&
               isInVain(Each, Result.Unit, *Input.Sources);
      }))
    Result = run(Job, Plan, Files);
  erase_if(Result.Unit.Facts,
           [](const Fact &Each) { return Each.isMend() && !Each.IsHidden; });
  append_range(Result.Unit.Facts, Plan.Mends);
  for (const auto &[File, Each] : Plain)
    Result.Read[File].Hash = Each.Hash;
  return Result;
}

const Outline &UnitParser::outlineOf(FileId File) const {
  return Outlines.try_emplace(File, (*Input.Sources)[File]).first->second;
}

void UnitParser::findIdleCode(const ParseJob &Job,
                              std::vector<FileId> &Repeated,
                              Attempt &Plan) const {
  // A header that the source's own macros steer is unlikely to repeat itself.
  erase_if(Repeated, [&](FileId File) {
    return any_of(outlineOf(Job.Main).Macros, [&](uint64_t Name) {
      return outlineOf(File).mentions(Name);
    });
  });
  if (Repeated.empty())
    return;
  const DenseSet<FileId> IsRepeated(from_range, Repeated);
  std::vector<const Outline *> Shared, Others;
  for (FileId File : Job.Reaches)
    (IsRepeated.contains(File) && !Plan.HostOnly.contains(File) ? Shared
                                                                : Others)
        .push_back(&outlineOf(File));
  Plan.Idle = findIdleBodies(Shared, Others);
}

ClangResult UnitParser::parse(const ParseJob &Job, Language Of,
                              StringRef Prelude, std::vector<FileId> Repeated,
                              FileView &Files) const {
  BumpPtrAllocator Arena;
  StringSaver Saver(Arena);
  Attempt Plan{.Of = Of, .Prelude = Prelude, .Saver = Saver};
  std::vector<FileId> All = filesOf(Job, *Input.Sources);
  for (FileId File : All) {
    const FileScan &Scan = Scans.at(File);
    for (const auto &[Name, Use] : Scan.Undeclared)
      Plan.StandIns[Name].merge(Use);
    Plan.HasTextureReferences |=
        Scan.NeedsTextureReferences && Job.HasDeviceCode;
    Plan.Torch.merge(Scan.Torch);
    Plan.Fields.insert(Scan.Fields.begin(), Scan.Fields.end());
    if (auto Own = Input.Mends.find(File); Own != Input.Mends.end())
      Plan.Mends.insert(Own->second.begin(), Own->second.end());
    Plan.HasTwoPasses |= Scan.TestsPass && Job.HasDeviceCode;
    if (File != Job.Main && !Scan.MentionsGpu && !Job.HasDeviceCode &&
        (*Input.Sources)[File].text().size() > SmallHeader)
      Plan.HostOnly.insert(File);
  }
  Files.mapIncludes(All);
  findIdleCode(Job, Repeated, Plan);
  ClangResult Result = settle(Job, Plan, Files);
  Plan.IsHostPass = true;
  if (Plan.HasTwoPasses) {
    const ClangResult Host = settle(Job, Plan, Files);
    addHostPass(Result.Unit, Host.Unit);
    for (const auto &[File, Each] : Host.Read) {
      Reading &Both = Result.Read[File];
      Both = {Both.Hash * 31 + Each.Hash, Both.IsAbridged || Each.IsAbridged};
    }
  }
  Result.Unit.Main = Job.Main;
  pruneUnusedCode(Result.Unit, Repeated, Result.Read);
  return Result;
}

} // namespace wavelift
