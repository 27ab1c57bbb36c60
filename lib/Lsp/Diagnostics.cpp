#include "Diagnostics.h"
#include "Protocol.h"
#include "wavelift/Analysis/Program.h"
#include "wavelift/Core/Positions.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace wavelift::lsp {

static int severityOf(Level Severity) {
  constexpr int Error = 1, Warning = 2, Information = 3;
  if (Severity == Level::Error)
    return Error;
  return Severity == Level::Warning ? Warning : Information;
}

Range shownAt(const Document &Open, const Finding &Each) {
  FileId Main = Open.source()->id();
  if (Each.Where.File == Main)
    return Each.Where;
  if (Each.Severity < Level::Warning)
    return {};
  const Program &Code = Open.Analysis->program();
  SetVector<FileId> Includers;
  if (Each.Where)
    Includers.insert(Each.Where.File);
  for (size_t Done = 0; Done < Includers.size(); ++Done) {
    for (const Inclusion &Include : Code.file(Includers[Done]).IncludedBy) {
      if (Include.From == Main)
        return Code.tokens(Main).directives()[Include.Directive].NameRange;
      Includers.insert(Include.From);
    }
  }
  return {Main, 0, 0};
}

json::Value diagnosticOf(const Workspace &Files, const Document &Open,
                         const Finding &Each) {
  const SourceSet &Sources = *Open.Analysis->port().Sources;
  Range Shown = shownAt(Open, Each);
  std::string Text = Each.Message;
  json::Array Related;
  auto Relate = [&](Range Where, StringRef Message) {
    const SourceFile &File = Sources[Where.File];
    Related.push_back(json::Object{
        {"location", json::Object{{"uri", Files.uriOf(File.path())},
                                  {"range", rangeOf(File, Where)}}},
        {"message", validUtf8(Message)}});
  };
  if (Each.Where && Each.Where != Shown) {
    Text = "in " + sys::path::filename(Sources[Each.Where.File].path()).str() +
           ": " + Text;
    Relate(Each.Where, "it is here");
  }
  for (const Note &Aside : Each.Notes)
    Relate(Aside.Where ? Aside.Where : Shown, Aside.Message);
  return json::Object{{"range", rangeOf(*Open.source(), Shown)},
                      {"severity", severityOf(Each.Severity)},
                      {"code", Each.Rule},
                      {"source", "wavelift"},
                      {"message", validUtf8(Text)},
                      {"relatedInformation", std::move(Related)}};
}

json::Array diagnosticsOf(const Workspace &Files, const Document &Open) {
  json::Array All;
  // Silence would read as a clean file.
  if (!Open.Problem.empty())
    All.push_back(json::Object{
        {"range", rangeOf({0, Open.Path, "", Encoding::Bytes}, {})},
        {"severity", severityOf(Level::Error)},
        {"code", "analysis"},
        {"source", "wavelift"},
        {"message", validUtf8("this file is not checked: " + Open.Problem)}});
  if (Open.source())
    for (const Finding &Each : Open.Analysis->port().Findings)
      if (Each.Severity != Level::Change && shownAt(Open, Each))
        All.push_back(diagnosticOf(Files, Open, Each));
  return All;
}

} // namespace wavelift::lsp
