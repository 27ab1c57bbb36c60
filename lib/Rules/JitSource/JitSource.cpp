// Ports the kernels in string literals, and has each run-time compilation carry
// the support headers that ported text needs:
//
//   "v += __shfl_sync(~0u, v, 1);"   "v += wavelift::shfl_sync(~0u, v, 1);"
//   nvrtcCreateProgram(&p, ...)      waveliftRtcCreateProgram(&p, ...)
//
// Each literal becomes a file of a nested program, which is ported as templates
// are: by its tokens, and pinned.

#include "Baggage.h"
#include "JitLiterals.h"
#include "wavelift/ApiMap/ApiMap.h"
#include "wavelift/Compat/SupportHeaders.h"
#include "wavelift/Rules/RuleContext.h"
#include "wavelift/Rules/Rules.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace wavelift {
namespace {

constexpr StringLiteral Wrapper = "waveliftRtcCreateProgram";
constexpr StringLiteral WrapperHeader = "wavelift/rtc_program.h";

bool declaresDeviceCode(StringRef Text) {
  static const Regex Declaration(
      "__(global|device)__[^(]*\\(.*[{;]|__global__ +void");
  return Text.contains("__") && Declaration.match(Text);
}

/// Whether it is a piece of a kernel that a generator puts together, and not a
/// message that happens to have one of CUDA's names in it.
bool isFragment(StringRef Text) {
  static const Regex Statement(
      "(^|[^A-Za-z0-9_])(__[a-z][a-z_]*\\(.*[,;]|warpSize.*[;{])|"
      "^ *# *(include *<|if.*__CUDA_ARCH__)");
  return (Text.contains("__") || Text.contains("warpSize") ||
          Text.contains('#')) &&
         Statement.match(Text);
}

/// Whether NVRTC could compile the file: it has device code, and no host code.
bool mayBeCompiledAtRunTime(const ProgramFile &File) {
  bool HasDeviceCode = false;
  for (const Token &T : File.Tokens.tokens()) {
    HasDeviceCode |= T.isOneOf({"__global__", "__device__"});
    const NameEntry *Entry =
        T.Text.starts_with("cu") || T.Text.starts_with("nv") ? findName(T.Text)
                                                             : nullptr;
    if (T.is("<<<") || T.is("main") ||
        (Entry && Entry->Kind == NameKind::Function &&
         is_contained({"runtime", "driver", "nvrtc"}, Entry->Library)))
      return false;
  }
  return HasDeviceCode;
}

StringRef longestName(StringRef Text) {
  auto IsPart = [](char C) { return isAlnum(C) || C == '_'; };
  StringRef Longest;
  while (!(Text = Text.drop_until(IsPart)).empty()) {
    StringRef Name = Text.take_while(IsPart);
    if (Name.size() > Longest.size())
      Longest = Name;
    Text = Text.drop_front(Name.size());
  }
  return Longest;
}

class JitPorter {
public:
  explicit JitPorter(RuleContext &Ctx) : Ctx(Ctx), Code(Ctx.Code) {}
  void run();

private:
  void findLiterals(const ProgramFile &File);
  void adopt(const Finding &Inner);
  void portLiterals();
  void packForFiles();
  void wrap(ArrayRef<TokenRef> Calls);

  RuleContext &Ctx;
  const Program &Code;
  /// By the file of the nested program that each becomes.
  std::vector<LiteralRun> Literals;
  /// The files that have a whole kernel in one run of literals.
  DenseSet<FileId> HaveKernels;
  Baggage Carried;
};

void JitPorter::findLiterals(const ProgramFile &File) {
  std::vector<LiteralRun> Found;
  bool HasDeviceCode = false;
  for (TokenIndex I = 0; I < File.Tokens.size(); ++I) {
    if (File.Tokens[I].Kind != TokenKind::String ||
        Code.isHipCode({File.id(), I}))
      continue;
    LiteralRun Run(*File.Source, File.Tokens, I);
    I = Run.end() - 1;
    bool Declares = declaresDeviceCode(Run.text());
    HasDeviceCode |= Declares;
    if (Declares && Run.text().contains("__global__") &&
        Run.text().contains('}'))
      HaveKernels.insert(File.id());
    if (Declares || isFragment(Run.text()))
      Found.push_back(std::move(Run));
  }
  if (HasDeviceCode || Code.seesLibrary(File.id(), "nvrtc"))
    append_range(Literals, Found);
}

/// Reports a finding of the nested program at its place in the literal.
void JitPorter::adopt(const Finding &Inner) {
  const LiteralRun &Run = Literals[Inner.Where.File];
  Range Where = Run.spelling(Inner.Where.Begin, Inner.Where.End);
  if (Inner.Rule == "analysis") {
    Ctx.report(Level::Error, Where,
               "a kernel in a string is not parsed, so its use of shared "
               "memory and barriers was not analysed; `wavelift check` can "
               "do that on a copy in a .cu file");
    return;
  }
  Finding &Outer = Ctx.report(Inner.Severity, Where, Inner.Message);
  if (!Inner.hasSafeFix())
    return;
  Fix Remedy{.Title = Inner.Remedy->Title,
             .BothVendors = Inner.Remedy->BothVendors};
  for (const Edit &Each : Inner.Remedy->Edits) {
    std::optional<Edit> Made = Literals[Each.Where.File].translate(Each);
    if (!Made) {
      Outer.Severity = Level::Error;
      Outer.Message =
          "this part of a kernel's source needs porting, but cannot be edited "
          "across string literals; join them, and port again";
      return;
    }
    Remedy.Edits.push_back(std::move(*Made));
  }
  // What the ported text has at this place tells the programs that need it.
  StringRef Ported = Remedy.Edits.empty() || Inner.Remedy->Edits[0].Text.empty()
                         ? Run.text().slice(Inner.Where.Begin, Inner.Where.End)
                         : StringRef(Inner.Remedy->Edits[0].Text);
  for (const HeaderNeed &Need : Inner.Remedy->Needs)
    Carried.Needs.emplace(longestName(Ported), Need.Header);
  for (const Edit &Each : Inner.Remedy->Edits)
    if (Inner.Rule == "include")
      Carried.Included.insert(
          StringRef(Each.Text)
              .take_until([](char C) { return C == '"' || C == '>'; })
              .str());
  Carried.addAliases(*Inner.Remedy, true);
  Outer.Remedy = std::move(Remedy);
}

void JitPorter::portLiterals() {
  SourceSet Sources;
  std::vector<ProgramFile> Files;
  for (const LiteralRun &Run : Literals) {
    const SourceFile &Source =
        Sources.add(formatv("{0}/literal-{1}.cu.in", Code.root(), Files.size()),
                    Run.text().str());
    Files.push_back({.Source = &Source,
                     .Role = FileRole::Template,
                     .Tokens = TokenFile(Source)});
  }
  PortOptions Options = Code.options();
  Options.AllowNativeWidth = Options.SeesWholeProject = false;
  Options.DisabledRules.insert("jit-source");
  for (const Finding &Each :
       runRules(Program(Sources, std::move(Files), Options, Code.root())))
    if (Each.Where)
      adopt(Each);
}

/// The other rules have ported the files that may be compiled at run time.
void JitPorter::packForFiles() {
  DenseSet<FileId> Files;
  for (const ProgramFile &File : Code.files()) {
    if (!mayBeCompiledAtRunTime(File))
      continue;
    Files.insert(File.id());
    for (const Directive &Line : File.Tokens.directives())
      if (Line.Kind == DirectiveKind::Include &&
          Line.Name.starts_with(SupportPrefix))
        Carried.Included.emplace(Line.Name);
  }
  for (const Finding &Each : Ctx.findings()) {
    if (!Each.hasSafeFix() || !Files.contains(Each.Where.File))
      continue;
    for (const HeaderNeed &Need : Each.Remedy->Needs)
      Carried.Included.insert(Need.Header);
    if (Each.Rule == "include")
      Carried.Included.insert("hip/hip_runtime.h");
    for (const Edit &Change : Each.Remedy->Edits)
      if (StringRef(Change.Text).starts_with(SupportPrefix))
        Carried.Included.insert(Change.Text);
    Carried.addAliases(*Each.Remedy, false);
  }
}

void JitPorter::wrap(ArrayRef<TokenRef> Calls) {
  auto IsSupport = [](StringRef Name) {
    return Name.starts_with(SupportPrefix);
  };
  bool NvrtcNeedsIt = any_of(make_second_range(Carried.Needs), IsSupport) ||
                      any_of(Carried.Included, IsSupport);
  GeneratedFile Sources{"wavelift/rtc_sources.h", Carried.header()};
  for (TokenRef At : Calls) {
    Range Where = Code.range(At);
    Fix &Remedy = Ctx.change(Where, "give the program the support headers");
    Remedy.Files.push_back(Sources);
    if (NvrtcNeedsIt)
      Remedy.replace(Where, Wrapper).need(WrapperHeader, Where);
    else
      Ctx.rename(Remedy, At, Wrapper, WrapperHeader);
  }
}

void JitPorter::run() {
  std::vector<TokenRef> Calls = Code.toolkitUses("nvrtcCreateProgram");
  if (Calls.empty())
    return;
  for (const ProgramFile &File : Code.files())
    findLiterals(File);
  portLiterals();
  packForFiles();
  if (any_of(Calls,
             [&](TokenRef At) { return !HaveKernels.contains(At.File); }))
    Carried.pinUnseenText();
  if (!Carried.isEmpty())
    wrap(Calls);
}

} // namespace

void runJitSource(RuleContext &Ctx) { JitPorter(Ctx).run(); }

} // namespace wavelift
