// The report as one page. This file makes the data, and page/report.mustache
// lays it out and escapes it. The page's policy lets only its own script run,
// and lets nothing be fetched.

#include "HtmlChanges.h"
#include "Totals.h"
#include "wavelift/Core/Embedded.h"
#include "wavelift/Core/Positions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/Mustache.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SHA256.h"

using namespace llvm;

namespace wavelift {

ArrayRef<EmbeddedFile> pageFiles();

static StringRef pageFile(StringRef Name) {
  return findEmbedded(pageFiles(), Name).value_or("");
}

/// False, and so left out of the page, if the range is in no file.
static json::Value placeOf(const Report &Run, Range Where) {
  if (!Where)
    return false;
  constexpr size_t MostBytes = 200;
  const SourceFile &File = Run.file(Where);
  Range Line = File.lineAt(Where.Begin);
  uint32_t End = std::min(Where.End, Line.End);
  StringRef Text = File.text();
  return json::Object{
      {"name", validUtf8(Run.pathOf(Where)) + ":" +
                   utostr(File.locate(Where.Begin).Line)},
      {"before",
       validUtf8(
           Text.slice(Line.Begin, Where.Begin).ltrim().take_back(MostBytes))},
      {"marked", validUtf8(Text.slice(Where.Begin, End).take_front(MostBytes))},
      {"after", validUtf8(Text.slice(End, Line.End).take_front(MostBytes))}};
}

static json::Value findingOf(const Report &Run, const Finding &Each) {
  json::Array Notes;
  for (const Note &Aside : Each.Notes)
    Notes.push_back(json::Object{{"where", placeOf(Run, Aside.Where)},
                                 {"text", validUtf8(Aside.Message)}});
  json::Value Remedy = false;
  if (Each.Remedy && !Each.Remedy->Title.empty())
    Remedy = json::Object{{"text", validUtf8(Run.describeFix(Each))},
                          {"offered", describeOfferedFix(Run, Each)}};
  return json::Object{{"rule", Each.Rule},
                      {"level", levelName(Each.Severity)},
                      {"message", validUtf8(Each.Message)},
                      {"place", placeOf(Run, Each.Where)},
                      {"notes", std::move(Notes)},
                      {"fix", std::move(Remedy)}};
}

static json::Array librariesOf(const Report &Run) {
  json::Array Libraries;
  for (StringRef Row : split(pageFile("libraries.tsv"), '\n')) {
    auto [Table, Names] = Row.split('\t');
    auto [Cuda, Amd] = Names.split('\t');
    if (is_contained(Run.Result.Libraries, Table))
      Libraries.push_back(json::Object{{"cuda", Cuda}, {"amd", Amd}});
  }
  return Libraries;
}

static json::Array kernelsOf(const Report &Run) {
  json::Array Kernels;
  for (const KernelWidth &Each : Run.Result.Kernels)
    Kernels.push_back(json::Object{
        {"kernel", validUtf8(Each.Name)},
        {"place", placeOf(Run, Each.Where)},
        {"width", widthName(Each.Is)},
        {"widthLabel",
         Each.Is == KernelWidth::Pinned ? "pinned to 32" : widthName(Each.Is)},
        {"reason", Each.Reason.empty() && Each.Is == KernelWidth::Any
                       ? "nothing in it depends on the width"
                       : validUtf8(Each.Reason)},
        {"cause",
         placeOf(Run, Each.Cause == Each.Where ? Range() : Each.Cause)}});
  return Kernels;
}

static json::Array rulesOf(const Report &Run, const Totals &Sum) {
  json::Array Rules;
  for (const auto &[Name, Count] : Sum.ByRule) {
    auto Manual = std::ranges::find(Run.Rules, Name, &RuleManual::Name);
    Rules.push_back(json::Object{
        {"name", Name},
        {"summary", Manual == Run.Rules.end() ? "" : Manual->Summary},
        {"errors", Count.Errors},
        {"warnings", Count.Warnings},
        {"remarks", Count.Remarks},
        {"changes", Count.Changes}});
  }
  return Rules;
}

namespace {

/// The findings, by what the reader has to do about them.
struct Groups {
  std::vector<const Finding *> Open, Fixed, Remarks;
  size_t OpenErrors = 0;

  explicit Groups(const Report &Run) {
    for (const Finding *Each : Run.shown()) {
      if (Each->Severity == Level::Remark)
        Remarks.push_back(Each);
      else
        (Run.isFixable(*Each) ? Fixed : Open).push_back(Each);
    }
    std::ranges::stable_sort(Open, std::greater(), &Finding::Severity);
    OpenErrors = std::ranges::count(Open, Level::Error, &Finding::Severity);
  }

  StringRef kind() const {
    return OpenErrors ? "error" : Open.empty() ? "good" : "warning";
  }
};

} // namespace

static std::string verdictOf(const Report &Run, const Groups &Split,
                             const Totals &Sum) {
  std::string Text = Run.AppliesFixes ? "wavelift changed " : "A port changes ";
  Text += utostr(Sum.FilesChanged) + " of " + plural(Sum.FilesRead, "file");
  size_t Doubts = Split.Open.size() - Split.OpenErrors;
  if (Split.OpenErrors)
    Text += ". A person must mend " + plural(Split.OpenErrors, "place");
  if (Doubts)
    Text +=
        (Split.OpenErrors ? ", and look at " : ". A person should look at ") +
        plural(Doubts, "place") + " that may be harmless";
  if (Split.Open.empty())
    Text += ". Nothing that it found needs a person";
  if (Run.Baselined)
    Text += ". A baseline hides " + plural(Run.Baselined, "finding");
  return Text + ".";
}

static json::Array tilesOf(const Report &Run, const Groups &Split,
                           const Totals &Sum) {
  json::Array Tiles;
  auto Add = [&](size_t Count, StringRef One, StringRef Many, StringRef Kind,
                 StringRef Link) {
    Tiles.push_back(json::Object{{"count", Count},
                                 {"label", Count == 1 ? One : Many},
                                 {"kind", Kind},
                                 {"section", Link}});
  };
  Add(Split.Open.size(), "needs a person", "need a person", Split.kind(),
      "open");
  Add(Split.Fixed.size(), "hazard with a fix", "hazards with a fix", "good",
      "fixed");
  Add(Sum.All.Changes, "mechanical change", "mechanical changes", "plain",
      "changes");
  Add(Run.Result.Kernels.size(), "kernel", "kernels", "plain", "kernels");
  Add(librariesOf(Run).size(), "library", "libraries", "plain", "libraries");
  return Tiles;
}

static json::Array groupsOf(const Report &Run, const Groups &Split) {
  json::Array Sections;
  auto Add = [&](StringRef Id, StringRef Title,
                 ArrayRef<const Finding *> Members) {
    json::Array Findings;
    for (const Finding *Each : Members)
      Findings.push_back(findingOf(Run, *Each));
    if (!Findings.empty())
      Sections.push_back(json::Object{
          {"id", Id}, {"title", Title}, {"findings", std::move(Findings)}});
  };
  Add("open", "Needs a person", Split.Open);
  Add("fixed",
      Run.AppliesFixes ? "Hazards that were fixed"
                       : "Hazards that a port fixes",
      Split.Fixed);
  Add("remarks", "Remarks", Split.Remarks);
  return Sections;
}

static json::Value dataOf(const Report &Run) {
  Totals Sum(Run);
  Groups Split(Run);
  json::Array Added;
  for (const GeneratedFile &Each : Run.Result.Applied.Files)
    Added.push_back(json::Object{{"path", validUtf8(Each.Path)},
                                 {"text", validUtf8(Each.Text)}});
  StringRef Script = pageFile("report.js");
  return json::Object{
      {"project", validUtf8(sys::path::filename(Run.Result.Root))},
      {"version", Run.Version},
      {"verdict", verdictOf(Run, Split, Sum)},
      {"verdictKind", Split.kind()},
      {"tiles", tilesOf(Run, Split, Sum)},
      {"groups", groupsOf(Run, Split)},
      {"hasLibraries", !librariesOf(Run).empty()},
      {"libraries", librariesOf(Run)},
      {"hasKernels", !Run.Result.Kernels.empty()},
      {"kernels", kernelsOf(Run)},
      {"changesTitle",
       Run.AppliesFixes ? "What was ported" : "What a port changes"},
      {"files", describeChangedFiles(Run)},
      {"added", std::move(Added)},
      {"rules", rulesOf(Run, Sum)},
      {"style", pageFile("report.css")},
      {"script", Script},
      {"scriptHash",
       "sha256-" + encodeBase64(SHA256::hash(arrayRefFromStringRef(Script)))}};
}

void printHtml(const Report &Run, raw_ostream &OS) {
  BumpPtrAllocator Allocator;
  StringSaver Saver(Allocator);
  mustache::MustacheContext Context(Allocator, Saver);
  mustache::Template(pageFile("report.mustache"), Context)
      .render(dataOf(Run), OS);
}

} // namespace wavelift
