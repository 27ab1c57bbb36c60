// Includes HIP's headers in place of the toolkit's, and includes the runtime
// where nvcc did so by itself:
//
//   #include <cuda_fp16.h>      #include <hip/hip_runtime.h>
//   __global__ void f();        #include <hip/hip_fp16.h>

#include "wavelift/ApiMap/ApiMap.h"
#include "wavelift/Rules/RuleContext.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace wavelift {

static constexpr StringLiteral Runtime = "hip/hip_runtime.h";

static std::vector<std::string> targetsOf(const HeaderEntry &Entry,
                                          StringRef Name) {
  std::vector<std::string> Targets;
  for (StringRef Target : Entry.Targets)
    Targets.push_back(Target.ends_with("/")
                          ? (Target + Name.drop_front(Entry.Name.size())).str()
                          : Target.str());
  return Targets;
}

namespace {

/// Reads a unit in order, up to the runtime's include or the first use of it.
class RuntimeSearch {
public:
  explicit RuntimeSearch(const Program &Code) : Code(Code) {}

  /// Nothing if the file has neither.
  std::optional<bool> isUsedFirst(FileId Id, bool IsCertain);

private:
  const Program &Code;
  DenseSet<FileId> Seen;
};

bool comesFromRuntime(StringRef Name) {
  if (Name.starts_with("__"))
    return !Name.starts_with("__builtin") && !Name.starts_with("__has") &&
           !Name.starts_with("__attr") && Name != "__cplusplus" &&
           (Name.size() < 3 || !isUpper(Name[2]));
  StringRef Element = Name;
  Element.consume_front("make_");
  Element.consume_front("u");
  bool IsVector = is_contained({"char", "short", "int", "long", "longlong",
                                "float", "double", "dim"},
                               Element.drop_back(!Element.empty())) &&
                  isDigit(Name.back());
  return IsVector || findName(Name);
}

std::optional<bool> RuntimeSearch::isUsedFirst(FileId Id, bool IsCertain) {
  if (!Seen.insert(Id).second)
    return std::nullopt;
  const ProgramFile &File = Code.file(Id);
  const TokenFile &Tokens = File.Tokens;
  for (TokenIndex I = 0; I < Tokens.size(); ++I) {
    const Token &T = Tokens[I];
    const Directive *Line = Tokens.directiveOf(I);
    if (File.Branches[T.InBranch].Compiled < BranchUse::Maybe)
      continue;
    if (!Line || (Tokens.macroAround(I) && !IsCertain)) {
      if (T.is("<<<") || (T.isIdentifier() && comesFromRuntime(T.Text)))
        return true;
      continue;
    }
    if (Line->Kind != DirectiveKind::Include || I != Line->All.First)
      continue;
    bool IsRead = IsCertain && Tokens.isUnconditional(I);
    if (FileId To = File.included(*Line); To != NoFile) {
      // A header that is not being ported will go on including CUDA's.
      if (auto Result = isUsedFirst(To, IsRead && Code.file(To).IsEditable))
        return Result;
    } else if (const HeaderEntry *Header = File.toolkitHeader(*Line)) {
      if (is_contained(Header->Targets, Runtime))
        return !IsRead;
      // ROCm's libraries need the platform macro that HIP's own headers set.
      if (!Header->Targets.empty() && !Header->Targets[0].starts_with("hip/"))
        return true;
    } else if (is_contained(File.MissingIncludes, T.InDirective)) {
      return true;
    }
  }
  return std::nullopt;
}

class IncludePorter {
public:
  IncludePorter(RuleContext &Ctx, const ProgramFile &File)
      : Ctx(Ctx), File(File), Tokens(File.Tokens) {}

  void addRuntime();
  void portInclude(const Directive &Line);
  void portHeaderName(TokenSpan Spelled);

private:
  Fix *start(TokenIndex At, StringRef Name,
             const std::vector<std::string> &Targets);

  RuleContext &Ctx;
  const ProgramFile &File;
  const TokenFile &Tokens;
  /// The headers that the port includes so far, and in which branches.
  std::multimap<std::string, uint32_t> Included;
};

void IncludePorter::addRuntime() {
  if (File.Role != FileRole::DeviceSource || File.IsHip || Ctx.isDual() ||
      Tokens.size() == 0 || (!File.IncludedBy.empty() && !File.IsCompiled) ||
      !RuntimeSearch(Ctx.Code).isUsedFirst(File.id(), true).value_or(false))
    return;
  Ctx.change(Tokens.range(0), "include the runtime, as nvcc does by itself")
      .need(Runtime, Tokens.range(0));
  Included.emplace(Runtime, 0);
}

/// Returns the fix that is to edit the name, if one is.
Fix *IncludePorter::start(TokenIndex At, StringRef Name,
                          const std::vector<std::string> &Targets) {
  if (Targets.empty() || Targets == std::vector{Name.str()} ||
      (File.IsHip && is_contained(Targets, Name)))
    return nullptr;
  Fix &Remedy = Ctx.changeOrMend(
      {File.id(), At}, "include '" + Targets.front() + "'",
      "'" + Name + "' is CUDA's header, which HIP code cannot include");
  if (!Ctx.isDual() || File.IsHip)
    return &Remedy;
  Remedy.Aliases.push_back({Alias::Header, Name.str(), Targets});
  return nullptr;
}

void IncludePorter::portInclude(const Directive &Line) {
  const HeaderEntry *Entry = File.toolkitHeader(Line);
  if (!Entry)
    return;
  std::vector<std::string> Targets = targetsOf(*Entry, Line.Name);
  Fix *Remedy = start(Line.Body.First, Line.Name, Targets);
  if (!Remedy)
    return;
  uint32_t Arm = Tokens[Line.All.First].InBranch;
  std::string First = Targets.front();
  erase_if(Targets, [&](const std::string &Target) {
    return any_of(make_range(Included.equal_range(Target)),
                  [&](auto &Old) { return Tokens.isWithin(Arm, Old.second); });
  });
  Range Whole = Tokens.range(Line.All);
  Range TextLine = File.Source->lineAt(Whole.Begin);
  // Several of CUDA's headers become one. A line with a comment stays.
  if (Targets.empty() &&
      File.Source->text(TextLine).trim() == File.Source->text(Whole)) {
    unsigned Number = File.Source->locate(Whole.Begin).Line;
    Range Removed{File.id(), TextLine.Begin,
                  File.Source->offsetOfLine(Number + 1)};
    if (Removed.End > TextLine.End) {
      Remedy->replace(Removed, "");
      return;
    }
  }
  if (Targets.empty())
    Targets = {First};
  std::string Between =
      (Twine(Line.IsAngled ? ">" : "\"") + "\n" +
       File.Source->indentAt(Whole.Begin) +
       File.Source->text({File.id(), Whole.Begin, Line.NameRange.Begin}))
          .str();
  Remedy->replace(Line.NameRange, join(Targets, Between));
  for (const std::string &Target : Targets)
    Included.emplace(Target, Arm);
}

/// Ports a header's name in `__has_include`, or in a macro that is included.
void IncludePorter::portHeaderName(TokenSpan Spelled) {
  if (Spelled.empty())
    return;
  Range Where = Tokens.range(Spelled);
  StringRef Text = File.Source->text(Where);
  if (Text.size() < 3 || !(Text.starts_with("<") || Text.starts_with("\"")))
    return;
  StringRef Name = Text.drop_front().drop_back();
  if (const HeaderEntry *Entry = findHeader(Name);
      Entry && !isHipHeader(Name)) {
    std::vector<std::string> Targets = targetsOf(*Entry, Name);
    if (Fix *Remedy = start(Spelled.First, Name, Targets))
      Remedy->replace({Where.File, Where.Begin + 1, Where.End - 1},
                      Targets.back());
  }
}

} // namespace

void runInclude(RuleContext &Ctx) {
  const Program &Code = Ctx.Code;
  for (const ProgramFile &File : Code.files()) {
    IncludePorter Porter(Ctx, File);
    Porter.addRuntime();
    for (const Directive &Line : File.Tokens.directives()) {
      Porter.portInclude(Line);
      if (Line.Kind != DirectiveKind::Include || !Line.Name.empty())
        continue;
      for (auto [Id, Name] :
           Code.macroDefinitions(File.Tokens[Line.Body.First].Text))
        IncludePorter(Ctx, Code.file(Id))
            .portHeaderName(Code.tokens(Id).directiveOf(Name)->Body);
    }
  }
  for (auto [Id, Name] : Code.occurrences("__has_include")) {
    const TokenFile &Tokens = Code.tokens(Id);
    const Directive *Line = Tokens.directiveOf(Name);
    uint32_t Arm = Line ? Tokens.branchOpenedBy(*Line) : NoIndex;
    // Code that looks for HIP's header too has made its own choice.
    if (auto Call = Tokens.callAfter(Name);
        Call && (Arm == NoIndex || !Code.file(Id).Branches[Arm].KnowsHip))
      IncludePorter(Ctx, Code.file(Id))
          .portHeaderName({Call->Open + 1, Call->Close});
  }
}

} // namespace wavelift
