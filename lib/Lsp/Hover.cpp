#include "Hover.h"
#include "Protocol.h"
#include "wavelift/Analysis/Program.h"
#include "wavelift/ApiMap/ApiMap.h"
#include "wavelift/Core/Positions.h"
#include "wavelift/Rules/Rules.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace wavelift::lsp {

using Paragraphs = std::vector<std::string>;

static Paragraphs describeEntry(StringRef Name, ArrayRef<StringRef> Targets,
                                StringRef Note) {
  std::string Head = "`" + Name.str() + "` ";
  if (Targets.empty() || Targets.front().empty())
    Head += "has no counterpart in HIP.";
  else if (Targets.front() == Name)
    Head += "keeps its name in HIP.";
  else
    Head += "is `" + join(Targets, "` and `") + "` in HIP.";
  if (Note.empty())
    return {Head};
  return {Head, "Note: " + Note.str() + "."};
}

static Paragraphs describeName(const Program &Code, TokenRef At) {
  const NameEntry *Entry = findName(Code.token(At).Text);
  if (!Entry || Code.isUsers(At))
    return {};
  Paragraphs Text = describeEntry(Entry->Name, Entry->Target, Entry->Note);
  if (!Entry->Support.empty())
    Text.push_back("It needs `" + Entry->Support.str() + "`.");
  return Text;
}

/// What rules do here beyond renaming: the caveats of intrinsics and macros,
/// which are not in the tables.
static Paragraphs describeChanges(const Port &Result, Range Name) {
  Paragraphs Text;
  for (const Finding &Each : Result.Findings) {
    if (Each.Where.start() != Name.start() || !Each.Remedy ||
        Each.Rule == "api-rename" || Each.Rule == "include")
      continue;
    std::string Line = "A port will " + Each.Remedy->Title;
    for (const Edit &Change : Each.Remedy->Edits)
      if (Change.Where == Name && !StringRef(Change.Text).contains('\n'))
        Line += ": `" + Change.Text + "`";
    Text.push_back(Line + ".");
    if (const Rule *Why = findRule(Each.Rule))
      Text.push_back(Why->summary() + " See `wavelift explain " + Each.Rule +
                     "`.");
  }
  return Text;
}

json::Value hoverAt(const Document &Open, uint32_t Offset) {
  const Program &Code = Open.Analysis->program();
  const ProgramFile &File = Code.file(Open.source()->id());
  TokenRef At{File.id(), File.Tokens.at(Offset)};
  if (!Code.token(At).isIdentifier() &&
      Code.tokens(At.File)[At.Index - 1].End == Offset)
    --At.Index;
  if (At.Index >= File.Tokens.size() || Code.token(At).Begin > Offset)
    return nullptr;

  Range Where = Code.range(At);
  Paragraphs Text;
  const Directive *Line = File.Tokens.directiveOf(At.Index);
  if (Line && Line->Kind == DirectiveKind::Include) {
    if (const HeaderEntry *Header = File.toolkitHeader(*Line)) {
      Text = describeEntry(Header->Name, Header->Targets, Header->Note);
      Where = Line->NameRange;
    }
  } else if (Code.token(At).isIdentifier()) {
    Text = describeName(Code, At);
    append_range(Text, describeChanges(Open.Analysis->port(), Where));
  }
  if (Text.empty())
    return nullptr;
  return json::Object{
      {"contents", json::Object{{"kind", "markdown"},
                                {"value", validUtf8(join(Text, "\n\n"))}}},
      {"range", rangeOf(*File.Source, Where)}};
}

} // namespace wavelift::lsp
