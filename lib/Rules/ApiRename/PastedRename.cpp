// Names that share a pasted prefix are ported together. The prefix is renamed,
// and so is the argument of a name that differs by more:
//
//   #define GPU(call) cuda##call    GPU(Free(p));  GPU(FreeHost(q));
//   #define GPU(call) hip##call     GPU(Free(p));  GPU(HostFree(q));
//
// Where that cannot work, as when the macro also pastes the user's own names,
// it stays as it is, and a #define above it maps each name that it makes.

#include "PastedRename.h"
#include "wavelift/Analysis/ToolkitNames.h"
#include "wavelift/Analysis/WarpDomains.h"

using namespace llvm;

namespace wavelift {
namespace {

struct Counterpart {
  std::string Target;
  StringRef Support;
};

std::optional<Counterpart> counterpartOf(const Program &Code, StringRef Name,
                                         TokenRef Paste) {
  if (is_contained(warpIntrinsics(), Name) && !Code.isHipCode(Paste))
    return Counterpart{("wavelift::" + Name.drop_front(2)).str(),
                       "wavelift/warp.h"};
  const NameEntry *Entry = findName(Name);
  if (!Entry || Entry->Target.empty() || !Code.macroDefinitions(Name).empty())
    return std::nullopt;
  if (Entry->Target == Name &&
      (Entry->Support.empty() || Code.isHipCode(Paste)))
    return std::nullopt;
  return Counterpart{Entry->Target.str(), Entry->Support};
}

/// What most names with this prefix have in its place; empty if none agree.
std::string portedPrefix(StringRef Prefix) {
  if (Prefix.starts_with("__") && any_of(warpIntrinsics(), [&](StringRef Name) {
        return Name.starts_with(Prefix);
      }))
    return Prefix.size() > 2 ? ("wavelift::" + Prefix.drop_front(2)).str() : "";
  std::map<StringRef, unsigned> Votes;
  for (const NameEntry &Entry : allNames())
    if (StringRef Rest = Entry.Name, Target = Entry.Target;
        Rest.consume_front(Prefix) && Target.consume_back(Rest))
      ++Votes[Target];
  if (Votes.empty())
    return "";
  return max_element(Votes, less_second())->first.str();
}

class PastedRenamer {
public:
  explicit PastedRenamer(RuleContext &Ctx) : Ctx(Ctx), Code(Ctx.Code) {}
  std::set<TokenRef> run();

private:
  using Group = std::vector<const PastedName *>;

  bool renameParts(const Group &Names);
  void define(TokenRef Paste, StringRef Name, const Counterpart &New);
  void keepArguments(const PastedName &Own);

  RuleContext &Ctx;
  const Program &Code;
  /// How many different names each token is a part of.
  std::map<TokenRef, std::set<std::string>> PartOf;
  std::set<TokenRef> Handled;
};

void PastedRenamer::define(TokenRef Paste, StringRef Name,
                           const Counterpart &New) {
  const ProgramFile &File = Code.file(Paste.File);
  Range Line = File.Source->lineAt(
      File.Tokens[File.Tokens.directiveOf(Paste.Index)->All.First].Begin);
  Fix &Remedy = Ctx.change(Code.range(Paste), "map the pasted '" + Name + "'");
  if (Ctx.isDual()) {
    Remedy.Aliases.push_back(
        {Alias::Name, Name.str(), {New.Target}, New.Support.str()});
    return;
  }
  if (New.Target != Name)
    Remedy.insertBefore(Line, "#define " + Name + " " + New.Target + "\n");
  if (!New.Support.empty())
    Remedy.need(New.Support, Line);
}

bool PastedRenamer::renameParts(const Group &Names) {
  TokenRef Head = Names.front()->Pieces.front();
  StringRef Prefix = Code.token(Head).Text;
  std::string NewPrefix = portedPrefix(Prefix);
  if (Ctx.isDual() || NewPrefix.empty() || NewPrefix == Prefix)
    return false;
  Fix Remedy{.Title = "rename the pasted prefix to '" + NewPrefix + "'"};
  Remedy.replace(Code.range(Head), NewPrefix);
  if (StringRef(NewPrefix).starts_with("wavelift::"))
    Remedy.need("wavelift/warp.h", Code.range(Head));
  for (const PastedName *Each : Names) {
    std::optional<Counterpart> New =
        counterpartOf(Code, Each->Name, Each->Paste);
    if (!Each->Invocation ||
        (!New && findName(Each->Name) && findName(Each->Name)->Target.empty()))
      continue;
    StringRef Rest = New ? StringRef(New->Target) : "";
    if (!Rest.consume_front(NewPrefix))
      return false;
    if (!New->Support.empty())
      Remedy.need(New->Support, Code.range(*Each->Invocation));
    if (Rest == StringRef(Each->Name).drop_front(Prefix.size()))
      continue;
    if (Each->Pieces.size() != 2 || PartOf[Each->Pieces[1]].size() != 1)
      return false;
    Remedy.replace(Code.range(Each->Pieces[1]), Rest);
  }
  Ctx.change(Code.range(Head), Remedy.Title) = Remedy;
  return true;
}

/// In `WRAP(cudaFree)`, which makes `traced_cudaFree` for others to call, the
/// argument must keep its spelling.
void PastedRenamer::keepArguments(const PastedName &Own) {
  for (TokenRef Piece : Own.Pieces) {
    StringRef Name = Code.token(Piece).Text;
    const TokenFile &Tokens = Code.tokens(Piece.File);
    if (Tokens.after(Piece.Index).is("##") ||
        Tokens.before(Piece.Index).is("##")) {
      Handled.insert(Piece);
    } else if (auto New = counterpartOf(Code, Name, Own.Paste);
               New && !Code.occurrences(Own.Name).empty()) {
      Handled.insert(Piece);
      define(Own.Paste, Name, *New);
    }
  }
}

std::set<TokenRef> PastedRenamer::run() {
  std::map<TokenRef, Group> Groups;
  for (const PastedName &Each : Code.facts<findPastedNames>()) {
    Groups[Each.Pieces.front()].push_back(&Each);
    for (TokenRef Piece : Each.Pieces)
      PartOf[Piece].insert(Each.Name);
  }
  for (const auto &[Head, Names] : Groups) {
    auto IsToolkits = [&](const PastedName *Each) {
      // Without an invocation, only a prefix that names a library is telling.
      StringRef Name = Each->Name;
      if (!Each->Invocation)
        return Name.size() >= 4 && !Code.isHipCode(Head) &&
               (Name.starts_with_insensitive("cu") ||
                Name.starts_with("__shfl"));
      return counterpartOf(Code, Name, Each->Paste).has_value();
    };
    bool IsRenamed = any_of(Names, IsToolkits) && renameParts(Names);
    for (const PastedName *Each : Names) {
      if (!IsToolkits(Each)) {
        keepArguments(*Each);
        continue;
      }
      Handled.insert(Each->Pieces.begin(), Each->Pieces.end());
      if (!IsRenamed && Each->Invocation)
        define(Each->Paste, Each->Name,
               *counterpartOf(Code, Each->Name, Each->Paste));
    }
  }
  return std::move(Handled);
}

} // namespace

std::set<TokenRef> renamePastedNames(RuleContext &Ctx) {
  return PastedRenamer(Ctx).run();
}

} // namespace wavelift
