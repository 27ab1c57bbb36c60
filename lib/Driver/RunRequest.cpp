#include "wavelift/Driver/RunRequest.h"
#include "wavelift/Sim/Options.h"
#include "wavelift/Sim/Target.h"
#include "clang/Options/Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace wavelift {

namespace {
class Parser {
public:
  explicit Parser(ArrayRef<const char *> Words) : Words(Words) {}
  Expected<RunRequest> run();

private:
  /// Takes `NAME VALUE` or `NAME=VALUE`. A missing value is empty.
  std::optional<StringRef> takeValue(StringRef Name);
  bool takeFlag(StringRef Name);
  Error takeCount(StringRef Name, StringRef Value, const char *Variable);
  Error addArchs(StringRef List);
  Error takeNext();
  Error takeCompilerArgument();

  ArrayRef<const char *> Words;
  RunRequest Request;
  std::string Checks;
  std::string Language;
};
} // namespace

std::optional<StringRef> Parser::takeValue(StringRef Name) {
  auto [Key, Value] = StringRef(Words.front()).split('=');
  if (Key != Name)
    return std::nullopt;
  bool IsJoined = StringRef(Words.consume_front()) != Name;
  return IsJoined || Words.empty() ? Value : Words.consume_front();
}

bool Parser::takeFlag(StringRef Name) {
  return Words.front() == Name && Words.consume_front();
}

Error Parser::takeCount(StringRef Name, StringRef Value, const char *Variable) {
  if (uint64_t Count = 0; Value.getAsInteger(10, Count) || Count == 0)
    return createStringError(Name + " needs a positive number, not '" + Value +
                             "'");
  Request.Settings.emplace_back(Variable, Value);
  return Error::success();
}

Error Parser::addArchs(StringRef List) {
  for (StringRef Arch : split(List, ',')) {
    if (Error Problem = sim::parseTarget(Arch).takeError())
      return Problem;
    if (!is_contained(Request.Archs, Arch))
      Request.Archs.push_back(Arch.str());
  }
  return Error::success();
}

Error Parser::takeCompilerArgument() {
  using namespace clang::options;
  opt::InputArgList List(Words.begin(), Words.end());
  unsigned Taken = 0;
  std::unique_ptr<opt::Arg> Parsed = clang::getDriverOptTable().ParseOneArg(
      List, Taken, opt::Visibility(ClangOption));
  if (!Parsed)
    return createStringError("'" + Twine(Words.front()) + "' needs a value");
  ArrayRef<const char *> Spelling = Words.take_front(Taken);
  Words = Words.drop_front(Taken);

  const opt::Option &Kind = Parsed->getOption();
  if (Kind.matches(OPT_UNKNOWN))
    return createStringError("unknown option '" + Twine(Spelling[0]) +
                             "'; see `wavelift run --help`");
  if (Kind.matches(OPT_offload_arch_EQ))
    return addArchs(StringRef(Spelling[0]).split('=').second);
  if (Kind.matches(OPT_INPUT))
    Request.Inputs.push_back({Parsed->getValue(), Language});
  else if (Kind.matches(OPT_x))
    Language = Parsed->getValue();
  else if (Kind.matches(OPT_o))
    Request.Output = Parsed->getValue();
  else if (Kind.matches(OPT_fgpu_rdc))
    Request.Relocatable = true;
  else if (Kind.matches(OPT_Action_Group))
    return createStringError("'" + Twine(Spelling[0]) +
                             "' would leave no program to run");
  else
    append_range(Request.CompilerFlags, Spelling);

  if (Kind.matches(OPT_I) || Kind.matches(OPT_isystem) ||
      Kind.matches(OPT_iquote) || Kind.matches(OPT_include)) {
    SmallString<128> Path(Parsed->getValue());
    if (!sys::fs::make_absolute(Path))
      Request.ParserFlags.push_back((Kind.getPrefixedName() + Path).str());
  } else if (Kind.matches(OPT_D) || Kind.matches(OPT_U) ||
             Kind.matches(OPT_std_EQ)) {
    Request.ParserFlags.push_back(
        (Kind.getPrefixedName() + Parsed->getValue()).str());
  }
  return Error::success();
}

Error Parser::takeNext() {
  if (auto Value = takeValue("--arch"))
    return addArchs(*Value);
  if (auto Value = takeValue("--step-limit"))
    return takeCount("--step-limit", *Value, sim::StepLimitVariable);
  if (auto Value = takeValue("--threads"))
    return takeCount("--threads", *Value, sim::ThreadsVariable);
  if (auto Value = takeValue("--devices"))
    return takeCount("--devices", *Value, sim::DevicesVariable);
  if (auto Path = takeValue("--rocm-path"))
    Request.RocmPath = *Path;
  else if (auto List = takeValue("--checks"))
    Checks += ("," + *List).str();
  else if (takeFlag("--no-checks"))
    Checks += ",none";
  else if (takeFlag("--strict-barriers"))
    Checks += ",strict-barriers";
  else if (takeFlag("--print-flags"))
    Request.PrintsFlags = true;
  else if (takeFlag("--print-rocm"))
    Request.PrintsRocm = true;
  else if (takeFlag("--no-cache"))
    Request.UsesCache = false;
  else if (takeFlag("--verbose"))
    Request.Verbose = true;
  else if (takeFlag("--help") || takeFlag("-h"))
    Request.PrintsHelp = true;
  else
    return takeCompilerArgument();
  return Error::success();
}

Expected<RunRequest> Parser::run() {
  while (!Words.empty() && !takeFlag("--"))
    if (Error Problem = takeNext())
      return Problem;
  append_range(Request.ProgramArguments, Words);
  if (Error Problem = sim::parseChecks(Checks).takeError())
    return Problem;
  if (!Checks.empty())
    Request.Settings.emplace_back(sim::ChecksVariable, Checks);
  if (Request.Archs.empty())
    Request.Archs = {"gfx90a"};
  return std::move(Request);
}

Expected<RunRequest> parseRunRequest(ArrayRef<const char *> Words) {
  return Parser(Words).run();
}

} // namespace wavelift
