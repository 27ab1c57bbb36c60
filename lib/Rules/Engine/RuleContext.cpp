#include "wavelift/Rules/RuleContext.h"
#include "wavelift/Analysis/Ignores.h"
#include "wavelift/Analysis/Sites.h"
#include "wavelift/ApiMap/ApiMap.h"

using namespace llvm;

namespace wavelift {

Finding &RuleContext::report(Level Severity, Range Where,
                             const Twine &Message) {
  return Pending.emplace_back(
      Finding{.Severity = Severity, .Where = Where, .Message = Message.str()});
}

Fix &RuleContext::changeOrMend(TokenRef At, const Twine &Title,
                               const Twine &Hazard) {
  if (!Code.isHipCode(At))
    return change(Code.range(At), Title);
  return report(Level::Warning, Code.range(At), Hazard).fix(Title);
}

std::vector<const Fact *> RuleContext::agreed(FactKind Kind,
                                              const Twine &Problem) {
  std::vector<const Fact *> Agreed;
  for (const Fact &Each : factsOf(Code, Kind)) {
    if (!Each.IsHidden && !isDisputed(Code, Each))
      Agreed.push_back(&Each);
    else
      report(Level::Error, Each.Where, Problem)
          .note(Each.Where,
                Each.IsHidden
                    ? "not fixed, because macros put this code together"
                    : "not fixed, because its types differ between instances, "
                      "expansions or sources");
  }
  return Agreed;
}

static void addAlias(Fix &Remedy, StringRef Name, StringRef Target,
                     StringRef Support) {
  Remedy.Aliases.push_back(
      {Alias::Name, Name.str(), {Target.str()}, Support.str()});
}

void RuleContext::rename(Fix &Remedy, TokenRef At, StringRef Target,
                         StringRef Support) const {
  StringRef Name = Code.token(At).Text;
  if (isDual() && !Code.file(At.File).IsHip)
    return addAlias(Remedy, Name, Target, Support);
  if (Name != Target)
    Remedy.replace(Code.range(At), Target);
  if (!Support.empty())
    Remedy.need(Support, Code.range(At));
}

std::string RuleContext::spell(Fix &Remedy, StringRef CudaName,
                               Range Where) const {
  const NameEntry *Entry = findName(CudaName);
  if (!Entry || Entry->Target.empty())
    return CudaName.str();
  if (isDual() && !Code.isHipCode(Code.tokenAt(Where))) {
    addAlias(Remedy, CudaName, Entry->Target, Entry->Support);
    return CudaName.str();
  }
  if (!Entry->Support.empty())
    Remedy.need(Entry->Support, Where);
  return Entry->Target.str();
}

/// Fits a finding to the branch that it is in. False if nothing is left of it.
bool RuleContext::weigh(Finding &New) const {
  // A hazard is a warning only if `port` mends it.
  if (New.Severity == Level::Warning && !New.hasSafeFix())
    New.Severity = Level::Error;
  if (!New.Where)
    return true;
  if (isSilenced(Code, New.Rule, New.Where))
    return false;
  // Dual style's aliases serve an excluded header all the same.
  if (Code.file(New.Where.File).IsExcluded)
    return New.Severity == Level::Change && New.Remedy &&
           New.Remedy->Edits.empty();
  switch (Code.branch(Code.tokenAt(New.Where)).Compiled) {
  case BranchUse::NvidiaOnly:
    return false;
  case BranchUse::Never:
    New.Severity = Level::Change;
    return New.hasSafeFix();
  case BranchUse::Maybe:
    if (New.Severity == Level::Error &&
        !isParsed(Code, Code.tokenAt(New.Where))) {
      New.Severity = Level::Remark;
      New.Message += " (if this conditional code is compiled)";
    }
    return true;
  case BranchUse::Likely:
    return true;
  }
  return true;
}

bool RuleContext::accept(Finding &New) {
  if (!New.hasSafeFix())
    return true;
  auto IsOutside = [&](const Edit &Each) {
    return !Code.file(Each.Where.File).IsEditable;
  };
  const auto &Edits = New.Remedy->Edits;
  if (auto It = find_if(Edits, IsOutside); It != Edits.end()) {
    if (New.Severity == Level::Change) {
      Unported[It->Where.File].insert(New.Rule);
      return false;
    }
    New.note(It->Where, "the fix is in a file that is not being ported");
  } else if (Accepted.add(Edits, New.Severity == Level::Change)) {
    return true;
  } else {
    New.note(New.Where, "the fix overlaps another one; port the result again, "
                        "or make this change by hand");
  }
  New.Severity = Level::Error;
  New.Remedy.reset();
  return true;
}

void RuleContext::run(StringRef Name, void (*Rule)(RuleContext &)) {
  Rule(*this);
  // Templates and headers bring a rule to one place several times.
  std::multimap<Range, size_t> Seen;
  for (Finding &New : Pending) {
    New.Rule = Name;
    if (!weigh(New))
      continue;
    auto IsSame = [&](const auto &Entry) {
      const Finding &Old = Settled[Entry.second];
      return Old.Message == New.Message &&
             (Old.Remedy == New.Remedy || !Old.Remedy);
    };
    if (any_of(make_range(Seen.equal_range(New.Where)), IsSame) || !accept(New))
      continue;
    Seen.emplace(New.Where, Settled.size());
    Settled.push_back(std::move(New));
  }
  Pending.clear();
}

} // namespace wavelift
