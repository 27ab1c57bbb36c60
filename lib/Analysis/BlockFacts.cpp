// Runs the scenarios of every kernel, and pools what they show.

#include "Interpreter.h"
#include "Scenarios.h"

using namespace llvm;

namespace wavelift {

using namespace lockstep;

void StatementFacts::join(const StatementFacts &Other) {
  for (auto [Mine, Theirs] : zip(Arrives, Other.Arrives))
    Mine = std::max(Mine, Theirs);
  Diverges |= Other.Diverges;
  DivergesForAll |= Other.DivergesForAll;
}

static void pool(BlockFacts &All, const Scenario &Setting, BlockFacts One) {
  All.Scenarios.push_back(Setting);
  for (const auto &[Statement, Facts] : One.Statements)
    All.Statements[Statement].join(Facts);
  append_range(All.Conflicts, std::move(One.Conflicts));
  append_range(All.PartialBarriers, One.PartialBarriers);
  append_range(All.ProgressHazards, One.ProgressHazards);
  append_range(All.Failures, One.Failures);
  All.SharedReads.insert_range(One.SharedReads);
}

/// The first of the likely scenarios that the code fits best, and its result.
static std::pair<Scenario, RunResult> runBestFit(const Program &Code,
                                                 ArrayRef<Scenario> Likely) {
  std::pair Best(Likely.front(), Interpreter(Code, Likely.front()).run());
  for (const Scenario &Next : Likely.drop_front()) {
    if (Best.second.Misfits == 0 || !Best.second.Facts.Failures.empty())
      break;
    RunResult Result = Interpreter(Code, Next).run();
    if (Result.Misfits < Best.second.Misfits)
      Best = {Next, std::move(Result)};
  }
  return Best;
}

/// The other scenarios in which the first run shows the code to act otherwise.
static std::vector<Scenario> variantsOf(const Scenario &First,
                                        const RunResult &Result) {
  std::vector<Scenario> Variants;
  if (Result.HasUnknownOffsets && First.Root->IsKernel)
    Variants.emplace_back(First).IsSampled = true;
  if (Result.ReadsWarpSize && First.LockStepWidth == 64 && First.threads() > 32)
    Variants.emplace_back(First).WarpSize = 64;
  if (Result.DependsOnBlockSize && First.ShapeIsGuess &&
      First.threads() == First.Shape[0])
    for (unsigned Threads : {32U, 512U, MaxThreads})
      if (Threads != First.threads() &&
          (First.Root->MaxThreads == 0 || Threads <= First.Root->MaxThreads))
        Variants.emplace_back(First).Shape[0] = Threads;
  return Variants;
}

BlockFacts findBlockFacts(const Program &Code) {
  BlockFacts All;
  for (const Function *Root : findRoots(Code))
    for (const std::vector<Scenario> &Likely : proposeScenarios(Code, *Root)) {
      auto [First, Result] = runBestFit(Code, Likely);
      std::vector<Scenario> Variants = variantsOf(First, Result);
      unsigned Misfits = Result.Misfits;
      pool(All, First, std::move(Result.Facts));
      for (const Scenario &Variant : Variants)
        if (RunResult Other = Interpreter(Code, Variant).run();
            Variant.Shape == First.Shape || Other.Misfits <= Misfits)
          pool(All, Variant, std::move(Other.Facts));
    }
  return All;
}

bool narrowingKeepsResults(const Program &Code, const Narrowings &Guards) {
  auto IsGuarded = [&](const Node &N) { return Guards.contains(&N); };
  auto RacesWithItself = [&](const Conflict &Race) {
    return any_of(make_first_range(Guards), [&](const Node *Step) {
      auto Holds = [&](const CallPath &Path) {
        return isWithin(Path.At, Step) || any_of(Path.Calls, [&](auto *Call) {
                 return isWithin(Call, Step);
               });
      };
      if (Guards.lookup(Step).InEachWarp && Race.Among.CrossesWarps)
        return Holds(Race.First) || Holds(Race.Second);
      return Holds(Race.First) && Holds(Race.Second) &&
             none_of(Race.Cuts, [&](const Cut &Between) {
               return Between.Where.Statement == Step;
             });
    });
  };
  const Narrowings None;
  for (const Scenario &Setting : Code.facts<findBlockFacts>().Scenarios) {
    if (!anyNodeReached(Code, Setting.Root->Body, IsGuarded))
      continue;
    if (!Setting.Root->IsKernel)
      return false;
    RunResult Before = Interpreter(Code, Setting, &None).run();
    RunResult After = Interpreter(Code, Setting, &Guards).run();
    if (Before.Output != After.Output || !After.Facts.Failures.empty() ||
        any_of(After.Facts.Conflicts, RacesWithItself))
      return false;
  }
  return true;
}

} // namespace wavelift
