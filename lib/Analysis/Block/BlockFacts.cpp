// Runs the scenarios of every kernel, and pools what they show.

#include "Interpreter/Interpreter.h"
#include "KernelCache.h"
#include "Scenarios.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/Parallel.h"
#include "llvm/Support/TimeProfiler.h"

using namespace llvm;

namespace wavelift {

using namespace lockstep;

void StatementFacts::join(const StatementFacts &Other) {
  for (auto [Mine, Theirs] : zip(Arrives, Other.Arrives))
    Mine = std::max(Mine, Theirs);
  Diverges |= Other.Diverges;
  DivergesForAll |= Other.DivergesForAll;
}

static void pool(BlockFacts &All, BlockFacts One) {
  append_range(All.Scenarios, One.Scenarios);
  for (const auto &[Statement, Facts] : One.Statements)
    All.Statements[Statement].join(Facts);
  std::ranges::move(One.Conflicts, std::back_inserter(All.Conflicts));
  append_range(All.PartialBarriers, One.PartialBarriers);
  append_range(All.ProgressHazards, One.ProgressHazards);
  append_range(All.Failures, One.Failures);
  All.SharedReads.insert_range(One.SharedReads);
  All.SharedWrites.insert_range(One.SharedWrites);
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
static std::vector<Scenario> variantsOf(const Program &Code,
                                        const Scenario &First,
                                        const RunResult &Result) {
  std::vector<Scenario> Variants;
  if (Result.HasUnknownOffsets && First.Root->IsKernel)
    Variants.emplace_back(First).IsSampled = true;
  if (Result.HasUnknownOffsets && Result.Divisor.first)
    Variants.emplace_back(First).Divisor = Result.Divisor;
  if (Result.ReadsWarpSize && First.LockStepWidth == 64 && First.threads() > 32)
    Variants.emplace_back(First).WarpSize = 64;
  if (Result.DependsOnBlockSize && First.ShapeIsGuess &&
      First.threads() == First.Shape[0])
    for (unsigned Threads : {32U, 512U, MaxThreads})
      if (Threads != First.threads() &&
          (First.Root->MaxThreads == 0 || Threads <= First.Root->MaxThreads))
        Variants.emplace_back(First).Shape[0] = Threads;
  // Code that asks for the length of its rows may have rows of several warps.
  // Warp code speaks against that, unless it numbers the threads across rows.
  auto Reaches = [&](function_ref<bool(const Node &)> Test) {
    return anyNodeReached(Code, First.Root->Body, Test);
  };
  auto IsLength = [](const Node &N) { return N.Name == "blockDim.x"; };
  auto Flattens = [&](const Node &N) {
    return N.Op == Operator::Mul && anyNode(&N, IsLength) &&
           anyNode(&N,
                   [](const Node &Part) { return Part.Name == "threadIdx.y"; });
  };
  auto IsWarpCode = [&](const Node &N) {
    return is_contained(
        {Primitive::WarpBarrier, Primitive::Shuffle, Primitive::WarpVote},
        primitiveOf(Code, N));
  };
  if (First.RowIsGuess && First.threads() != First.Shape[0] &&
      First.Root->MaxThreads == 0 && Reaches(IsLength) &&
      (Reaches(Flattens) || !Reaches(IsWarpCode))) {
    Scenario Wide = First;
    Wide.Shape = {64, std::min(First.Shape[1], 4U),
                  std::min(First.Shape[2], 2U)};
    Variants.push_back(Wide);
    if (Result.HasUnknownOffsets && First.Root->IsKernel)
      Variants.emplace_back(Wide).IsSampled = true;
  }
  return Variants;
}

static size_t countOverwrites(const RunResult &Result) {
  return count_if(Result.Facts.Conflicts, [](const Conflict &Race) {
    return Race.FirstWrites && Race.SecondWrites;
  });
}

/// Stores that collide suggest that a size or a pitch got too small a sample,
/// or that the block is not as wide as was guessed.
static RunResult runWithBestSample(const Program &Code, Scenario &Setting,
                                   ArrayRef<Scenario> Likely) {
  RunResult Result = Interpreter(Code, Setting).run();
  if (!Setting.IsSampled)
    return Result;
  std::vector<Scenario> Others = {Setting};
  Others[0].Sample = 2 * Setting.Shape[0];
  if (any_of(Setting.Arguments, [](auto Given) { return Given.has_value(); }))
    for (const Scenario &Guess : Likely)
      if (Guess.Shape[0] < Setting.Shape[0] && Others.size() < 3)
        Others.emplace_back(Setting).Shape = Guess.Shape;
  for (Scenario &Next : Others) {
    if (countOverwrites(Result) == 0 || !Result.Facts.Failures.empty())
      break;
    RunResult Other = Interpreter(Code, Next).run();
    if (countOverwrites(Other) < countOverwrites(Result)) {
      Setting = std::move(Next);
      Result = std::move(Other);
    }
  }
  return Result;
}

/// Runs the samples that may show what the first one hid: a loop's back edge,
/// or the slots that a smaller gap or part reaches. Each counts if it fits.
static void runOtherSamples(const Program &Code, const Scenario &Sampled,
                            const RunResult &Result, bool HasUnknownParts,
                            BlockFacts &All) {
  // A kernel that is this costly has met many slots and trips already.
  constexpr uint64_t MaxWork = 2'000'000;
  if (!Sampled.IsSampled || Sampled.Sample != 0 || Result.Work > MaxWork ||
      !Result.Facts.Failures.empty())
    return;
  SmallVector<unsigned, 2> Samples;
  if (Result.SkipsBackEdge)
    Samples.push_back(2 * Sampled.Shape[0]);
  // A block whose shape is a guess is most often as wide as a part.
  if (Result.ReadsPastEnd || (HasUnknownParts && !Sampled.ShapeIsGuess))
    Samples.push_back(divideCeil(Sampled.Shape[0], 8));
  for (unsigned Sample : Samples) {
    Scenario Setting = Sampled;
    Setting.Sample = Sample;
    RunResult Other = Interpreter(Code, Setting).run();
    if (countOverwrites(Other) != 0 || Other.ReadsPastEnd ||
        Other.Misfits > Result.Misfits || !Other.Facts.Failures.empty())
      continue;
    All.Scenarios.push_back(Setting);
    pool(All, std::move(Other.Facts));
  }
}

/// A sample says where accesses go, but it also decides tests such as
/// `if (n < 1024) return;`. If that has kept accesses from being made, this
/// runs again with those tests unknown, and adds the races of those accesses.
static void runHiddenCode(const Program &Code, Scenario Setting,
                          const RunResult &Plain, const RunResult &Sampled,
                          BlockFacts &All) {
  if (!Setting.IsSampled || !Sampled.Facts.Failures.empty() ||
      std::ranges::includes(Sampled.Reached, Plain.Reached))
    return;
  for (const auto &[Test, Before] : Plain.Tests)
    if (Outcomes Now = Sampled.Tests.lookup(Test);
        Before.Unknown && !(Now.WasTrue && Now.WasFalse))
      Setting.Reopened.push_back(
          {Test, {Before.Unknown->Unknown, Before.Unknown->Offset}});
  if (Setting.Reopened.empty())
    return;
  RunResult Other = Interpreter(Code, Setting).run();
  BlockFacts Found;
  runOtherSamples(Code, Setting, Other, Plain.HasUnknownParts, Found);
  if (countOverwrites(Other) == 0 && Other.Facts.Failures.empty()) {
    Found.Scenarios.push_back(Setting);
    pool(Found, std::move(Other.Facts));
  }
  erase_if(Found.Conflicts, [&](const Conflict &Race) {
    return Sampled.Reached.contains(hashOf(Race.First)) &&
           Sampled.Reached.contains(hashOf(Race.Second));
  });
  if (!Found.Conflicts.empty())
    pool(All, std::move(Found));
}

static BlockFacts runAll(const Program &Code,
                         ArrayRef<std::vector<Scenario>> Proposed) {
  BlockFacts All;
  for (const std::vector<Scenario> &Likely : Proposed) {
    auto [First, Result] = runBestFit(Code, Likely);
    std::vector<Scenario> Variants = variantsOf(Code, First, Result);
    unsigned Misfits = Result.Misfits;
    All.Scenarios.push_back(First);
    pool(All, std::move(Result.Facts));
    for (Scenario &Variant : Variants) {
      RunResult Other = runWithBestSample(Code, Variant, Likely);
      runOtherSamples(Code, Variant, Other, Result.HasUnknownParts, All);
      runHiddenCode(Code, Variant, Result, Other, All);
      if ((Variant.Shape != First.Shape && !Variant.IsSampled &&
           Other.Misfits > Misfits) ||
          (Variant.Divisor.first && countOverwrites(Other) != 0))
        continue;
      All.Scenarios.push_back(Variant);
      pool(All, std::move(Other.Facts));
    }
  }
  return All;
}

BlockFacts findBlockFacts(const Program &Code) {
  TimeTraceScope Timer("run kernels");
  std::vector<const Function *> Roots = findRoots(Code);
  std::vector<BlockFacts> Found(Roots.size());
  auto Proposals = map_to_vector<0>(Roots, [&](const Function *Root) {
    return proposeScenarios(Code, *Root);
  });
  parallelFor(0, Roots.size(), [&](size_t I) {
    const auto &Proposed = Proposals[I];
    Found[I] = KernelCache(Code, *Roots[I]).factsOf(Proposed, [&] {
      TimeTraceScope Timer("run kernel", Roots[I]->Name);
      return runAll(Code, Proposed);
    });
  });
  BlockFacts All;
  for (BlockFacts &Each : Found)
    pool(All, std::move(Each));
  return All;
}

using ScenarioLists = DenseMap<const Node *, SmallVector<const Scenario *, 1>>;

/// The scenarios that may run a function, by its body.
static ScenarioLists findScenariosByBody(const Program &Code) {
  ScenarioLists Lists;
  for (const Scenario &Setting : Code.facts<findBlockFacts>().Scenarios)
    anyNodeReached(Code, Setting.Root->Body, [&](const Node &N) {
      if (!N.Parent)
        Lists[&N].push_back(&Setting);
      return false;
    });
  return Lists;
}

bool narrowingKeepsResults(const Program &Code, const Narrowings &Guards) {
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
  std::set<const Scenario *> Affected;
  for (const Node *Body : make_first_range(Guards)) {
    while (Body->Parent)
      Body = Body->Parent;
    for (const Scenario *Setting :
         Code.facts<findScenariosByBody>().lookup(Body))
      Affected.insert(Setting);
  }
  return all_of(Affected, [&](const Scenario *Setting) {
    auto Compare = [&] {
      const Narrowings None;
      std::array<RunResult, 2> Runs;
      parallelFor(0, Runs.size(), [&](size_t I) {
        Runs[I] = Interpreter(Code, *Setting, I ? &Guards : &None).run();
      });
      const auto &[Before, After] = Runs;
      return Before.Output == After.Output && After.Facts.Failures.empty() &&
             none_of(After.Facts.Conflicts, RacesWithItself);
    };
    return Setting->Root->IsKernel && KernelCache(Code, *Setting->Root)
                                          .verdictOn(*Setting, Guards, Compare);
  });
}

} // namespace wavelift
