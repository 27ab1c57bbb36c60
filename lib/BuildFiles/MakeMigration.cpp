// A Makefile gets a few lines at its top, and one at its end:
//
//   ifeq ($(USE_HIP),1)
//     include $(dir $(lastword $(MAKEFILE_LIST)))wavelift/hip.mk
//     override NVCC = $(HIP_NVCC)
//   endif
//   ...
//   $(call hip_host_tools,CXX,LDFLAGS)
//
// What no variable stands for is edited in place, into a reference that expands
// to the old text unless hip.mk is loaded.

#include "MakeWords.h"
#include "wavelift/BuildFiles/NvccTable.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace wavelift {
namespace {

class Migrator {
public:
  Migrator(const Makefile &File, const MakeVariables &Variables,
           const MigrationOptions &Options)
      : File(File), Variables(Variables), Options(Options) {}
  Migration run();

private:
  bool isDual() const { return Options.Spelling == Style::Dual; }
  bool runsNvcc(const MakeLine &Line) const;
  bool canOverride(StringRef Variable) const;
  void migrateNvcc(const MakeLine &Line);
  void migrateProbes(const MakeLine &Line);
  void migrateHostWords(const MakeLine &Line);
  void reportProblems(const MakeLine &Line);
  std::string openingLines() const;
  void addLines();

  const Makefile &File;
  const MakeVariables &Variables;
  const MigrationOptions &Options;
  MakeVariables::Names Overridden;
  Migration Out;
};

bool Migrator::runsNvcc(const MakeLine &Line) const {
  return any_of(programsOf(Line), [&](const Word &Each) {
    return isNvcc(Each.Text) ||
           Variables.Nvcc.contains(referencedBy(Each.Text));
  });
}

/// Whether nothing is lost if the variable is the script alone.
bool Migrator::canOverride(StringRef Variable) const {
  return all_of(File.Lines, [&](const MakeLine &Line) {
    if (!isAssignment(Line) || Line.Variable != Variable || Line.Words.empty())
      return true;
    ArrayRef<Word> Value = Line.Words;
    bool IsAlone =
        Value.size() == 1 || (Value.size() == 3 && Value[1].Text == "-ccbin");
    return IsAlone && (isNvcc(Value[0].Text) || isNvccVariable(Variable));
  });
}

void Migrator::migrateNvcc(const MakeLine &Line) {
  bool IsGlobal =
      Line.Is == MakeLine::Assignment && !Line.Variable.contains('$');
  // CC and CXX have a value already, which the assignment may be an exception
  // to.
  bool IsBuiltIn = is_contained({"CC", "CXX", "LD"}, Line.Variable);
  for (const Word &Each : nvccWords(Line)) {
    if (IsGlobal && !IsBuiltIn && canOverride(Line.Variable))
      Overridden.emplace(Line.Variable);
    else
      Out.Edits.push_back(
          {Each.Where, isDual() ? ("$(or $(HIP_NVCC)," + Each.Text + ")").str()
                                : "$(HIP_NVCC)"});
  }
  if (Line.Is == MakeLine::Recipe)
    for (const Word &Each : programsOf(Line))
      if (StringRef Name = referencedBy(Each.Text);
          isNvccVariable(Name) && canOverride(Name))
        Overridden.emplace(Name);
  if (IsGlobal && isNvccVariable(Line.Variable) && canOverride(Line.Variable))
    Overridden.emplace(Line.Variable);
}

/// A `$(shell ...)` that tries nvcc must try the script. Make exports nothing
/// to it, so it is given the script's settings.
void Migrator::migrateProbes(const MakeLine &Line) {
  static const Regex Use(
      "[ \"'=](([^ \"'=]*/)?nvcc|\\$[({]([A-Za-z_0-9]+)[)}])[ \"';)]");
  static const Regex Search(
      "^\\$\\(shell "
      "+(which|command|type|dirname|ls|test|find|readlink|realpath|grep|\\[) ");
  constexpr StringLiteral Opening = "$(shell";
  StringRef Whole = File.Text.slice(Line.Where.Begin, Line.Where.End);
  size_t At = Whole.find(Opening);
  if (At == StringRef::npos || !nvccWords(Line).empty() ||
      Search.match(Whole.substr(At)) ||
      any_of(Out.Edits, [&](const TextEdit &Each) {
        return Each.Where.Begin >= Line.Where.Begin;
      }))
    return;
  auto Offset = [&](StringRef Part) {
    return uint32_t(Part.data() - File.Text.data());
  };
  StringRef Rest = Whole.substr(At + Opening.size());
  std::vector<TextEdit> Edits{
      {{Offset(Rest), Offset(Rest)}, " $(hip_settings)"}};
  bool Tries = false;
  for (SmallVector<StringRef> Parts; Use.match(Rest, &Parts);
       Rest = Rest.substr(Parts[1].end() - Rest.begin())) {
    StringRef Before =
        Rest.take_front(Parts[1].begin() - Rest.begin()).rtrim(" \"'");
    if (Parts[3].empty() &&
        (Before.ends_with("which") || Before.ends_with("-v") ||
         Before.ends_with("grep")))
      continue;
    Tries |= Parts[3].empty() || Variables.Nvcc.contains(Parts[3]);
    if (Parts[3].empty() && Parts[1].count('(') == Parts[1].count(')'))
      Edits.push_back(
          {{Offset(Parts[1]), uint32_t(Offset(Parts[1]) + Parts[1].size())},
           isDual() ? ("$(or $(HIP_NVCC)," + Parts[1] + ")").str()
                    : "$(HIP_NVCC)"});
  }
  // Its version needs no settings.
  if (Whole.contains("--version") || Whole.contains(" -V"))
    Edits.erase(Edits.begin());
  if (Tries)
    append_range(Out.Edits, Edits);
}

/// For the words that hip_host_tools does not reach through a variable.
void Migrator::migrateHostWords(const MakeLine &Line) {
  if ((Line.Is != MakeLine::Recipe && Line.Is != MakeLine::TargetAssignment) ||
      runsNvcc(Line))
    return;
  if (Line.Is == MakeLine::Recipe) {
    std::vector<Word> Programs = programsOf(Line);
    if (!Programs.empty() && is_contained({"echo", "printf"}, Programs[0].Text))
      return;
    for (const Word &Each : Programs)
      if (isHostCompiler(Each.Text))
        Out.Edits.push_back(
            {{Each.Where.End, Each.Where.End}, "$(HIP_HOST_FLAGS:%= %)"});
  }
  for (const Word &Each : Line.Words) {
    if (!isToolkitFlag(Each.Text) || !linksCuda(Each.Text) ||
        Each.Text.contains(','))
      continue;
    std::string Call = ("$(call hip_flags," + Each.Text + ")").str();
    Out.Edits.push_back(
        {Each.Where,
         isDual() ? ("$(if $(HIP_NVCC)," + Call + "," + Each.Text + ")").str()
                  : Call});
  }
}

void Migrator::reportProblems(const MakeLine &Line) {
  auto Report = [&](Level Severity, TextSpan Where, const Twine &Message) {
    Out.Problems.push_back({Severity, Where, Message.str()});
  };
  for (const Word &Each : Line.Words) {
    StringRef Text = Each.Text;
    if (Text.consume_front("-l") && lacksCounterpart(Text))
      Report(Level::Remark, Each.Where, missingLibraryMessage(Text));
  }
  // A test for the toolkit's folder mostly adds flags, which do no harm.
  StringRef Whole = File.Text.slice(Line.Where.Begin, Line.Where.End);
  if (Line.Is != MakeLine::Recipe && nvccWords(Line).empty() &&
      (Whole.contains("$(wildcard") || Whole.contains("$(shell")) &&
      (Whole.contains("libcudart.") || Whole.contains("cuda_runtime.h") ||
       (Line.Is == MakeLine::Conditional && Whole.contains("nvcc") &&
        !Whole.contains("HIP_NVCC"))))
    Report(Level::Remark, Line.Where,
           "this looks for the CUDA toolkit, which the HIP build may lack; if "
           "GPU code depends on it, let it pass when $(HIP_NVCC) is set");
  if (Line.Is != MakeLine::Recipe)
    return;
  for (const Word &Each : programsOf(Line))
    if (is_contained({"cuobjdump", "nvdisasm", "fatbinary", "ptxas", "nvlink",
                      "nvprune"},
                     programOf(Each.Text)))
      Report(Level::Remark, Each.Where,
             "this recipe runs '" + programOf(Each.Text) +
                 "', which cannot read AMD's code; leave its target out of "
                 "the HIP build, or use llvm-objdump --offloading");
}

std::string Migrator::openingLines() const {
  std::string Root = "$(dir $(lastword $(MAKEFILE_LIST)))" + Options.ToRoot;
  StringRef Indent = isDual() ? "  " : "";
  std::string Lines =
      isDual()
          ? "# `make USE_HIP=1` builds for AMD GPUs.\nifeq ($(USE_HIP),1)\n"
          : "# hip.mk runs the CUDA recipes with the HIP compiler.\n";
  if (Options.IsTemplate)
    Lines += (Indent + "WAVELIFT_DIR ?= " + Root + "wavelift\n" + Indent +
              "include $(WAVELIFT_DIR)/hip.mk\n")
                 .str();
  else
    Lines += (Indent + "include " + Root + "wavelift/hip.mk\n").str();
  for (const std::string &Name : Overridden)
    Lines += (Indent + "override " + Name + " = $(HIP_NVCC)\n").str();
  if (!isDual())
    return Lines;
  // The environment brings the support headers in without a change of recipe.
  if (Options.Support == SupportUse::DeviceSources)
    // nvcc gives its flags to a shell, so the path must stay a variable there.
    Lines += "else\n  export WAVELIFT_ROOT := $(abspath " + Root +
             ")\n  export NVCC_APPEND_FLAGS := $(value NVCC_APPEND_FLAGS) "
             "-Xcompiler -idirafter\"$$WAVELIFT_ROOT\"\n";
  else if (Options.Support == SupportUse::HostSources)
    Lines += "else\n  export CPATH := $(CPATH:%=%:)$(abspath " + Root + ")\n";
  return Lines + "endif\n";
}

void Migrator::addLines() {
  // The comment at the very top is about the file, and stays there.
  StringRef Head = File.Text.take_front(File.Lines.front().Where.Begin);
  uint32_t Top = Head.size();
  for (StringRef Blank : {"\n\n", "\n\r\n"})
    if (size_t At = Head.rfind(Blank); At != StringRef::npos)
      Top = At + Blank.size();
  Out.Edits.insert(Out.Edits.begin(), {{Top, Top}, openingLines() + "\n"});

  MakeVariables::Names Tools = Variables.HostCompilers;
  Tools.insert({"CC", "CXX"});
  std::string Last = "\n$(call hip_host_tools," + join(Tools, " ");
  if (!Variables.Toolkit.empty())
    Last += "," + join(Variables.Toolkit, " ");
  uint32_t End = File.Text.size();
  bool IsOpen = !File.Text.ends_with("\n");
  Out.Edits.push_back({{End, End}, (IsOpen ? "\n" : "") + Last + ")\n"});
}

Migration Migrator::run() {
  for (const MakeLine &Line : File.Lines)
    reportProblems(Line);
  if (File.Lines.empty() || inspectMakefile(File).IsMigrated)
    return std::move(Out);
  for (const MakeLine &Line : File.Lines) {
    migrateNvcc(Line);
    migrateProbes(Line);
    migrateHostWords(Line);
  }
  addLines();
  return std::move(Out);
}

} // namespace

Migration migrateMakefile(const Makefile &File, const MakeVariables &Variables,
                          const MigrationOptions &Options) {
  return Migrator(File, Variables, Options).run();
}

} // namespace wavelift
