// SARIF 2.1.0. Clang has a writer for it, but that one cannot emit fixes.

#include "wavelift/Core/EditRuns.h"
#include "wavelift/Core/Positions.h"
#include "wavelift/Report/Report.h"
#include "llvm/Support/JSON.h"
#include <map>

using namespace llvm;

namespace wavelift {
namespace {

constexpr StringLiteral SourceRoot = "%SRCROOT%";

json::Object text(StringRef Text) {
  return json::Object{{"text", validUtf8(Text)}};
}

/// In a message, brackets would make a link and braces a placeholder.
json::Object message(StringRef Text) {
  std::string Plain;
  for (auto [At, C] : enumerate(Text)) {
    if (C == '{' || C == '}')
      Plain += C;
    else if (Text.substr(At).starts_with("]("))
      Plain += '\\';
    Plain += C;
  }
  return text(Plain);
}

class SarifWriter {
public:
  explicit SarifWriter(const Report &Run) : Run(Run) {}
  json::Value run();

private:
  json::Object artifact(StringRef Path) const;
  json::Object region(Range Where) const;
  json::Object location(Range Where) const;
  json::Array fixes(const Finding &Each);
  json::Object result(const Finding &Each);
  json::Object driver() const;

  const Report &Run;
  /// A SARIF fix cannot add a file, so those are artifacts of the run.
  std::map<std::string, std::string> Added;
};

json::Object SarifWriter::artifact(StringRef Path) const {
  Path = Run.shorten(Path);
  json::Object Location{{"uri", uriOfPath(Path)}};
  if (!Path.starts_with("/"))
    Location["uriBaseId"] = SourceRoot;
  return Location;
}

json::Object SarifWriter::region(Range Where) const {
  Utf16Position Begin = utf16PositionOf(Run.file(Where), Where.Begin);
  Utf16Position End = utf16PositionOf(Run.file(Where), Where.End);
  return json::Object{{"startLine", Begin.Line + 1},
                      {"startColumn", Begin.Unit + 1},
                      {"endLine", End.Line + 1},
                      {"endColumn", End.Unit + 1}};
}

/// Code scanning refuses a result without a location, so one that is about the
/// whole project gets the root.
json::Object SarifWriter::location(Range Where) const {
  json::Object Place{
      {"artifactLocation",
       artifact(Where ? Run.file(Where).path() : Run.Result.Root)}};
  if (Where)
    Place["region"] = region(Where);
  return json::Object{{"physicalLocation", std::move(Place)}};
}

json::Array SarifWriter::fixes(const Finding &Each) {
  Changes Made = Each.Remedy ? Run.ChangesOf(Each) : Changes();
  if (Made.Edits.empty())
    return {};
  json::Array Files, Support;
  for (ArrayRef<Edit> InFile : splitByFile(Made.Edits)) {
    const SourceFile &File = Run.file(InFile.front().Where);
    json::Array Replacements;
    for (const Edit &One : joinEdits(File, InFile))
      Replacements.push_back(json::Object{{"deletedRegion", region(One.Where)},
                                          {"insertedContent", text(One.Text)}});
    Files.push_back(json::Object{{"artifactLocation", artifact(File.path())},
                                 {"replacements", std::move(Replacements)}});
  }
  for (GeneratedFile &File : Made.Files) {
    std::string Path = Run.Result.Root + "/" + File.Path;
    Support.push_back(uriOfPath(Run.shorten(Path)));
    Added.emplace(Path, std::move(File.Text));
  }
  json::Object Properties{
      {"safety", Each.hasSafeFix() ? "safe" : "needs-review"},
      {"applied", Run.isFixed(Each)},
      {"supportFiles", std::move(Support)}};
  return json::Array{json::Object{{"description", message(Each.Remedy->Title)},
                                  {"artifactChanges", std::move(Files)},
                                  {"properties", std::move(Properties)}}};
}

json::Object SarifWriter::result(const Finding &Each) {
  json::Object Result{{"ruleId", Each.Rule},
                      {"level", Each.Severity == Level::Remark
                                    ? "note"
                                    : levelName(Each.Severity)},
                      {"message", message(Each.Message)},
                      {"locations", json::Array{location(Each.Where)}}};
  auto Rule = std::ranges::find(Run.Rules, Each.Rule, &RuleManual::Name);
  if (Rule != Run.Rules.end())
    Result["ruleIndex"] = Rule - Run.Rules.begin();
  json::Array Related;
  for (const Note &Aside : Each.Notes) {
    json::Object Place = location(Aside.Where ? Aside.Where : Each.Where);
    Place["id"] = Related.size() + 1;
    Place["message"] = message(Aside.Message);
    Related.push_back(std::move(Place));
  }
  if (!Related.empty())
    Result["relatedLocations"] = std::move(Related);
  if (json::Array Fixes = fixes(Each); !Fixes.empty())
    Result["fixes"] = std::move(Fixes);
  return Result;
}

json::Object SarifWriter::driver() const {
  json::Array Rules;
  for (const RuleManual &Rule : Run.Rules)
    Rules.push_back(json::Object{
        {"id", Rule.Name},
        {"shortDescription", text(Rule.Summary)},
        {"fullDescription", text(Rule.Summary)},
        {"help", json::Object{{"text", Rule.Page}, {"markdown", Rule.Page}}},
        {"properties", json::Object{{"tags", json::Array{"portability"}}}}});
  return json::Object{{"name", "wavelift"},
                      {"version", Run.Version},
                      {"semanticVersion", Run.Version},
                      {"rules", std::move(Rules)}};
}

json::Value SarifWriter::run() {
  json::Array Results, Artifacts;
  for (const Finding *Each : Run.shown())
    Results.push_back(result(*Each));
  for (const auto &[Path, Text] : Added)
    Artifacts.push_back(json::Object{{"location", artifact(Path)},
                                     {"roles", json::Array{"added"}},
                                     {"contents", text(Text)}});
  json::Object Root{
      {"uri", uriOfPath(StringRef(Run.Folder).rtrim('/').str() + "/")}};
  return json::Object{{"tool", json::Object{{"driver", driver()}}},
                      {"columnKind", "utf16CodeUnits"},
                      {"originalUriBaseIds",
                       json::Object{{StringRef(SourceRoot), std::move(Root)}}},
                      {"artifacts", std::move(Artifacts)},
                      {"results", std::move(Results)}};
}

} // namespace

void printSarif(const Report &Run, raw_ostream &OS) {
  json::OStream(OS, 2).value(json::Object{
      {"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/"
                  "schemas/sarif-schema-2.1.0.json"},
      {"version", "2.1.0"},
      {"runs", json::Array{SarifWriter(Run).run()}}});
  OS << '\n';
}

} // namespace wavelift
