// The one table of options, from which the command line, the configuration
// file, the help and the shell completions are all made.

#include "wavelift/Project/Settings.h"
#include "wavelift/Core/Suggest.h"
#include "wavelift/Rules/Rules.h"
#include "wavelift/System/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace wavelift {

static void storeFormat(Settings &To, StringRef Value) {
  To.Format = StringSwitch<ReportFormat>(Value)
                  .Case("json", ReportFormat::Json)
                  .Case("sarif", ReportFormat::Sarif)
                  .Case("github", ReportFormat::GitHub)
                  .Default(ReportFormat::Text);
}

static void storeFailOn(Settings &To, StringRef Value) {
  To.NeverFails = Value == "never";
  for (Level Each :
       {Level::Change, Level::Remark, Level::Warning, Level::Error})
    if (levelName(Each) == Value)
      To.FailOn = Each;
}

ArrayRef<Setting> allSettings() {
  static constexpr Setting All[] = {
      {"output", "o", Setting::Path, "DIR",
       "Mirror the ported project into DIR",
       [](Settings &To, StringRef Value) { To.Output = Value; }, true},
      {"rename-to-hip", "", Setting::Switch, "", "Rename .cu files to .hip",
       [](Settings &To, StringRef Value) { To.RenamesToHip = Value == "true"; },
       true},
      {"apply", "", Setting::Rules, "RULE",
       "Also apply the rule's fixes that need review",
       [](Settings &To, StringRef Value) {
         To.Project.ReviewedRules.emplace(Value);
       }},
      {"style", "", Setting::Word, "hip|dual",
       "Use HIP's names (default), or keep building with nvcc",
       [](Settings &To, StringRef Value) {
         To.Project.Port.Spelling = Value == "dual" ? Style::Dual : Style::Hip;
       }},
      {"warp", "", Setting::Word, "auto|32",
       "Use the hardware's width where safe (default), or not",
       [](Settings &To, StringRef Value) {
         To.Project.Port.AllowNativeWidth = Value == "auto";
       }},
      {"target", "", Setting::Word, "amd|amd,spirv",
       "With spirv, meet chipStar's rules too",
       [](Settings &To, StringRef Value) {
         To.Project.Port.TargetsSpirv = Value.contains("spirv");
       }},
      {"exclude", "", Setting::Texts, "GLOB", "Leave what matches as it is",
       [](Settings &To, StringRef Value) {
         To.Project.Excludes.emplace_back(Value);
       }},
      {"no-gitignore", "", Setting::Switch, "", "Do not skip what git ignores",
       [](Settings &To, StringRef Value) {
         To.Project.HonoursGitignore = Value != "true";
       }},
      {"disable", "", Setting::Rules, "RULE", "Turn a rule off",
       [](Settings &To, StringRef Value) {
         To.Project.Port.DisabledRules.emplace(Value);
       }},
      {"build", "p", Setting::Path, "DIR",
       "Take flags from DIR/compile_commands.json",
       [](Settings &To, StringRef Value) { To.Project.BuildFolder = Value; }},
      {"include", "I", Setting::Paths, "DIR", "Search DIR for headers",
       [](Settings &To, StringRef Value) {
         To.Project.Flags.push_back("-I" + absolutePath(Value));
       }},
      {"define", "D", Setting::Texts, "NAME[=VALUE]", "Define a macro",
       [](Settings &To, StringRef Value) {
         To.Project.Flags.push_back("-D" + Value.str());
       }},
      {"cuda-path", "", Setting::Path, "DIR",
       "Parse with the headers of this CUDA toolkit",
       [](Settings &To, StringRef Value) {
         To.Project.CudaPath = absolutePath(Value);
       }},
      {"format", "", Setting::Word, "text|json|sarif|github",
       "Text goes to stderr, and the others to stdout", storeFormat},
      {"fail-on", "", Setting::Word, "error|warning|remark|change|never",
       "The lowest level that makes the exit status 1", storeFailOn},
      {"baseline", "", Setting::Path, "FILE",
       "Hide the findings that FILE lists",
       [](Settings &To, StringRef Value) { To.Baseline = Value; }},
      {"jobs", "j", Setting::Number, "N",
       "Use N threads; by default, one per core",
       [](Settings &To, StringRef Value) {
         Value.getAsInteger(10, To.Project.Jobs);
       }},
      {"no-cache", "", Setting::Switch, "", "Neither read nor write the cache",
       [](Settings &To, StringRef Value) { To.UsesCache = Value != "true"; }},
  };
  return All;
}

std::vector<StringRef> Setting::choices() const {
  std::vector<StringRef> Names;
  if (Takes == Word || Takes == Switch)
    append_range(Names, split(Takes == Word ? Value : "true|false", '|'));
  if (Takes == Rules)
    for (const Rule &Each : allRules())
      Names.push_back(Each.Name);
  return Names;
}

Error Setting::set(Settings &Target, StringRef Text) const {
  if (Key == "target" && (Text == "spirv" || Text == "spirv,amd"))
    Text = "amd,spirv";
  SmallVector<StringRef> Values;
  if (Takes == Rules)
    SplitString(Text, Values, ", ");
  else if (!Text.empty())
    Values.push_back(Text);
  if (Values.empty())
    return createStringError("the value is missing");
  std::vector<StringRef> Known = choices();
  for (StringRef Each : Values) {
    if (!Known.empty() && !is_contained(Known, Each))
      return createStringError(
          describeUnknown(Takes == Rules ? "rule" : "value", Each, Known));
    if (uint16_t Count = 0; Takes == Number && Each.getAsInteger(10, Count))
      return createStringError("'" + Each + "' is not a number of threads");
    Store(Target, Each);
  }
  return Error::success();
}

StringRef Settings::configFolder() const {
  return sys::path::parent_path(ConfigPath);
}

ProjectOptions Settings::forPaths(std::vector<std::string> Paths) const {
  ProjectOptions Options = Project;
  Options.Paths = std::move(Paths);
  Options.OutputFolder = Output;
  if (UsesCache)
    Options.CacheFolder = defaultCacheFolder();
  return Options;
}

} // namespace wavelift
