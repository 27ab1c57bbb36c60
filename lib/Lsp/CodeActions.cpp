#include "CodeActions.h"
#include "Diagnostics.h"
#include "wavelift/Analysis/Program.h"
#include "wavelift/Compat/SupportHeaders.h"
#include "wavelift/Core/Positions.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace wavelift::lsp {
namespace {

constexpr StringLiteral QuickFix = "quickfix";
constexpr StringLiteral Rewrite = "refactor.rewrite";

bool touches(Range A, Range B) {
  return A.File == B.File && A.Begin <= B.End && B.Begin <= A.End;
}

class ActionMaker {
public:
  ActionMaker(const Workspace &Files, const Document &Open,
              ClientAbilities Client)
      : Files(Files), Open(Open), Client(Client) {}

  void addQuickFixes(Range Selection);
  void addRefactorings(Range Selection);

  json::Array Actions;

private:
  bool dependsOnLanguage(const Finding &Each) const;
  Changes changesOf(function_ref<bool(const Finding &)> IsChosen) const;
  json::Object *add(StringRef Title, StringRef Kind, Changes Made);

  const Workspace &Files;
  const Document &Open;
  ClientAbilities Client;
  const Port &Result = Open.Analysis->port();
  const Program &Code = Open.Analysis->program();
};

/// Whether it is about code that HIP reads with another meaning and no error.
bool ActionMaker::dependsOnLanguage(const Finding &Each) const {
  if (!Each.Where || !Each.hasSafeFix() || Code.file(Each.Where.File).IsHip)
    return false;
  auto IsWarpQuery = [](const HeaderNeed &Need) {
    return Need.Header == "wavelift/warp_query.h";
  };
  return Each.Rule == "launch-bounds" || Code.text(Each.Where) == "warpSize" ||
         any_of(Each.Remedy->Needs, IsWarpQuery);
}

/// Once a file includes a HIP header it is HIP code, and a later port would
/// leave its `warpSize` and the like alone. So those go with the first such
/// include.
Changes
ActionMaker::changesOf(function_ref<bool(const Finding &)> IsChosen) const {
  Changes Made = Open.Analysis->apply(IsChosen);
  auto IncludesHip = [](const Edit &Each) {
    StringRef Text = Each.Text;
    return Text.contains("hip/") || Text.contains(SupportPrefix) ||
           (Text.contains("hip") && Text.contains(".h"));
  };
  if (none_of(Made.Edits, IncludesHip))
    return Made;
  return Open.Analysis->apply([&](const Finding &Each) {
    return IsChosen(Each) || dependsOnLanguage(Each);
  });
}

/// Null if there is nothing to change.
json::Object *ActionMaker::add(StringRef Title, StringRef Kind, Changes Made) {
  if (Made.Edits.empty())
    return nullptr;
  // The other generated files are right only when made for the whole project.
  erase_if(Made.Files, [](const GeneratedFile &Each) {
    StringRef Name = Each.Path;
    return !Name.consume_front(SupportPrefix) ||
           !findEmbedded(supportHeaders(), Name);
  });
  std::vector<GeneratedFile> NewFiles = missingFiles(Files, Result, Made.Files);
  json::Object Action{
      {"title", validUtf8(Title)},
      {"kind", Kind},
      {"edit", workspaceEditOf(Files, Result, Made.Edits, NewFiles, Client)}};
  if (!NewFiles.empty()) {
    json::Array Arguments{Open.Uri};
    for (const GeneratedFile &Each : Made.Files)
      Arguments.push_back(Each.Path);
    Action["command"] = json::Object{{"title", "Add the support headers"},
                                     {"command", AddSupportCommand},
                                     {"arguments", std::move(Arguments)}};
  }
  Actions.push_back(std::move(Action));
  return Actions.back().getAsObject();
}

void ActionMaker::addQuickFixes(Range Selection) {
  for (const Finding &One : Result.Findings) {
    if (One.Severity == Level::Change || !One.Remedy ||
        !touches(shownAt(Open, One), Selection))
      continue;
    std::string Title =
        One.Remedy->Title.empty() ? One.Rule : One.Remedy->Title;
    Title.front() = toUpper(Title.front());
    if (!One.hasSafeFix())
      Title += " (needs review)";
    auto IsIt = [&](const Finding &Each) { return &Each == &One; };
    if (json::Object *Action = add(Title, QuickFix, changesOf(IsIt))) {
      (*Action)["diagnostics"] = json::Array{diagnosticOf(Files, Open, One)};
      (*Action)["isPreferred"] = One.hasSafeFix();
    }
  }
}

void ActionMaker::addRefactorings(Range Selection) {
  // Dual style's header maps the names of the whole project at once.
  if (Code.options().Spelling == Style::Hip) {
    auto IsSelected = [&](const Finding &Each) {
      return Each.hasSafeFix() && Each.Where.File == Selection.File &&
             Each.Where.Begin < Selection.End &&
             Selection.Begin < Each.Where.End;
    };
    if (!Selection.empty())
      add("Port selection to HIP", Rewrite, changesOf(IsSelected));
    add("Port file to HIP", Rewrite, Result.Applied);
  }
  constexpr StringLiteral Title = "Port project to HIP";
  Actions.push_back(json::Object{
      {"title", Title},
      {"kind", Rewrite},
      {"command", json::Object{{"title", Title},
                               {"command", PortProjectCommand},
                               {"arguments", json::Array{Open.Uri}}}}});
}

} // namespace

json::Array codeActionsAt(const Workspace &Files, const Document &Open,
                          Range Selection, ArrayRef<StringRef> Kinds,
                          ClientAbilities Client) {
  auto IsWanted = [&](StringRef Kind) {
    return Kinds.empty() || any_of(Kinds, [&](StringRef Each) {
             return Kind == Each || Kind.starts_with(Each.str() + ".");
           });
  };
  ActionMaker Maker(Files, Open, Client);
  if (IsWanted(QuickFix))
    Maker.addQuickFixes(
        Selection.empty() ? Open.source()->lineAt(Selection.Begin) : Selection);
  // In a file that has nothing to do with GPUs they would only be clutter.
  const Port &Result = Open.Analysis->port();
  bool IsForGpus = Open.Analysis->program().file(Selection.File).Role ==
                       FileRole::DeviceSource ||
                   !Result.Findings.empty();
  if (IsWanted(Rewrite) && IsForGpus)
    Maker.addRefactorings(Selection);
  return std::move(Maker.Actions);
}

Error addSupport(const Workspace &Files, const Document &Open,
                 ArrayRef<std::string> Names, ClientAbilities Client) {
  std::vector<GeneratedFile> Wanted;
  for (const EmbeddedFile &Each : supportClosure(Names))
    Wanted.push_back({(SupportPrefix + Each.Name).str(), Each.Text.str()});
  return prepareFiles(missingFiles(Files, Open.Analysis->port(), Wanted),
                      Client);
}

} // namespace wavelift::lsp
