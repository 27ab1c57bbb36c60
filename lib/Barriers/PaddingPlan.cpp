#include "wavelift/Barriers/PaddingPlan.h"
#include "RacePlanner.h"
#include "wavelift/Analysis/Ignores.h"

using namespace llvm;

namespace wavelift {

static constexpr StringLiteral RuleName = "divergent-barrier";

static std::vector<PaddingPlan::Parting> findPartings(const Program &Code) {
  std::map<Range, const PartialBarrier *> ByCause;
  for (const PartialBarrier &Partial :
       Code.facts<findBlockFacts>().PartialBarriers) {
    const Node *Cause = Partial.Cause ? Partial.Cause : Partial.Barrier.At;
    const PartialBarrier *&First = ByCause[Cause->Site];
    if (!First || (Partial.Rival && !First->Rival) ||
        (Partial.SplitsWave && !First->SplitsWave))
      First = &Partial;
  }
  std::vector<PaddingPlan::Parting> Partings;
  for (const PartialBarrier *Partial : make_second_range(ByCause)) {
    const StatementIndex &Index = Code.facts<indexStatements>();
    const Node *At = Partial->Barrier.At;
    const Function &In =
        Index.functionOf(Partial->Cause ? *Partial->Cause : *At);
    // A helper's barrier is at fault only in this call.
    for (const Node *Call : Partial->Barrier.Calls)
      if (Partial->Cause && &Index.functionOf(*Call) == &In)
        At = Call;
    Partings.push_back({Partial, &In, At});
  }
  return Partings;
}

/// Adds barriers for all of the races or for none, in blocks that hold one.
static void addBarriers(const Program &Code, const RaceRepair &Repair,
                        std::map<WrittenPoint, Point> &Barriers) {
  std::vector<const Conflict *> Rest = Repair.Races;
  std::map<WrittenPoint, Point> All = Barriers;
  while (true) {
    erase_if(Rest, [&](auto *Race) { return separates(All, *Race); });
    if (Rest.empty())
      break;
    std::optional<Point> Where = chooseCutBesideBarrier(Code, Rest);
    if (!Where)
      return;
    All.emplace(writtenPointOf(*Where), *Where);
  }
  Barriers = std::move(All);
}

/// Tries the rewrites, and keeps the barriers that they come to write.
static void tryRewrites(const Program &Code, PaddingPlan &Plan) {
  std::set<WrittenPoint> Written;
  Plan.GuardedHelpers.clear();
  for (const PaddingPlan::Parting &Each : Plan.Partings) {
    GuardMover Mover(
        Code, [&](Range Where) { return Code.text(Where).str(); }, Plan.Wanted);
    Mover.rewriteBody(*Each.In, false);
    if (!Mover.finish())
      continue;
    Plan.GuardedHelpers.merge(Mover.guardedHelpers());
    if (!Each.Partial->Rival && !isSilenced(Code, RuleName, Each.At->Site))
      Written.insert(Mover.written().begin(), Mover.written().end());
  }
  std::erase_if(Plan.Wanted.Barriers, [&](const auto &Barrier) {
    return !Written.contains(Barrier.first);
  });
}

PaddingPlan planPadding(const Program &Code) {
  PaddingPlan Plan{findPartings(Code)};
  if (Plan.Partings.empty() || !Code.options().TargetsSpirv ||
      Code.options().DisabledRules.contains(RuleName))
    return Plan;
  std::vector<const RaceRepair *> Wanted;
  for (const RaceRepair &Repair : Code.facts<planRaceRepairs>()) {
    StringRef Rule = Repair.IsTail ? "warp-tail" : "shared-reuse";
    if (Code.options().DisabledRules.contains(Rule) ||
        isSilenced(Code, Rule, Repair.where()))
      continue;
    Wanted.push_back(&Repair);
    // Even a repair that has a plan of its own would overlap the rewrite.
    addBarriers(Code, Repair, Plan.Wanted.Barriers);
  }
  tryRewrites(Code, Plan);
  for (const RaceRepair *Repair : Wanted)
    if (all_of(Repair->Races, [&](const Conflict *Race) {
          return separates(Plan.Wanted.Barriers, *Race);
        }))
      Plan.Included.insert(Repair);
  return Plan;
}

} // namespace wavelift
