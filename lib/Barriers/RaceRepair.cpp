#include "RacePlanner.h"
#include "WarpBarrier.h"
#include "wavelift/Barriers/GuardMover.h"
#include "wavelift/Barriers/PaddingPlan.h"
#include "llvm/ADT/IntEqClasses.h"

using namespace llvm;

namespace wavelift {

using RaceList = std::vector<const Conflict *>;

const Conflict &RaceRepair::shown() const {
  auto Seen = find_if(Races, [](auto *Race) { return Race->Second.At; });
  return Seen == Races.end() ? *Races.front() : **Seen;
}

Range RaceRepair::where() const {
  const Conflict &Race = shown();
  return (IsTail || !Race.Second.At ? Race.First : Race.Second).At->Site;
}

/// Groups the conflicts that touch one statement, or one stretch of code that
/// only some threads run, since their fixes overlap.
static std::vector<RaceList> groupRaces(const StatementIndex &Index,
                                        const RaceList &Races) {
  IntEqClasses Classes(Races.size());
  std::map<Range, unsigned> Owners;
  for (auto [I, Race] : enumerate(Races)) {
    auto Claim = [&](Range Text) {
      if (Text)
        Classes.join(I, Owners.try_emplace(Text, I).first->second);
    };
    for (const CallPath *Path : {&Race->First, &Race->Second}) {
      SmallVector<const Node *> Outward{Path->At};
      append_range(Outward, reverse(Path->Calls));
      bool IsPartial = true;
      for (const Node *Site : Outward)
        for (const Node *N = statementOf(Site); N && IsPartial;
             N = statementOf(N->Parent)) {

          Claim(N->Site);
          IsPartial = !Index.allArrive({N}, Arrival::Block) ||
                      (N->Parent && N->Parent->Kind != NodeKind::Block);
        }
    }
  }
  Classes.compress();
  std::vector<RaceList> Groups(Classes.getNumClasses());
  for (auto [I, Race] : enumerate(Races))
    Groups[Classes[I]].push_back(Race);
  return Groups;
}

/// A first warp's tail becomes a tree of block barriers if it can. Where every
/// warp runs its own steps, warp barriers keep the warps independent.
static void planGroup(const Program &Code, NarrowingJudge &Judge,
                      RaceRepair &Repair) {
  auto Any = [&](bool Conflict::Extent::*Property) {
    return any_of(Repair.Races,
                  [&](auto *Race) { return Race->Among.*Property; });
  };
  SmallVector<Arrival, 2> Scopes{Arrival::Block};
  if (!Any(&Conflict::Extent::CrossesWarps))
    Scopes.insert(Any(&Conflict::Extent::LeavesFirstWave) ? Scopes.begin()
                                                          : Scopes.end(),
                  Arrival::Warps);
  // Steps that already have their barriers need only be narrowed where they
  // are.
  if (RaceRepair InPlace = Repair;
      !Any(&Conflict::Extent::LeavesFirstWave) &&
      planRepair(Code, Judge, InPlace, Arrival::Warps, true) &&
      InPlace.Plan->Barriers.empty()) {
    Repair = std::move(InPlace);
    return;
  }
  for (Arrival Scope : Scopes)
    for (bool IsSecondTry : {false, true})
      if (planRepair(Code, Judge, Repair, Scope,
                     (Scope == Arrival::Block) != IsSecondTry))
        return;
  // Last, the lanes that run the steps together wait for just each other. That
  // takes lock step, which SPIR-V lacks.
  if (!Any(&Conflict::Extent::CrossesWarps) && !Code.options().TargetsSpirv)
    planRepair(Code, Judge, Repair, Arrival::Some, false);
}

/// Takes from \p Races the steps that every warp runs with all its lanes, so
/// that the last lanes read the next warp's slots, and to no purpose.
static void planSpillingTails(const Program &Code, NarrowingJudge &Judge,
                              RaceList &Races,
                              std::vector<RaceRepair> &Repairs) {
  RaceList Near;
  copy_if(Races, std::back_inserter(Near),
          [](auto *Race) { return !Race->Among.IsDistant; });
  for (const RaceList &Group :
       groupRaces(Code.facts<indexStatements>(), Near)) {
    RaceRepair Repair{Group, true};
    if (none_of(Group, [](auto *Race) { return Race->Among.CrossesWarps; }) ||
        !planRepair(Code, Judge, Repair, Arrival::Warps, true))
      continue;
    erase_if(Races, [&](auto *Race) { return is_contained(Group, Race); });
    Repairs.push_back(std::move(Repair));
  }
}

/// Takes from \p Races those across warps that one more barrier mends.
static void planPlainBarriers(const Program &Code, NarrowingJudge &Judge,
                              RaceList &Races,
                              std::vector<RaceRepair> &Repairs) {
  const StatementIndex &Index = Code.facts<indexStatements>();
  RaceList Plain;
  copy_if(Races, std::back_inserter(Plain), [&](const Conflict *Race) {
    return Race->Among.CrossesWaves && hasOpenCut(Index, *Race, Arrival::Block);
  });
  while (!Plain.empty()) {
    Point Where = *chooseCut(Index, Plain, Arrival::Block);
    std::map<WrittenPoint, Point> Barrier{{writtenPointOf(Where), Where}};
    auto IsMended = [&](const Conflict *Race) {
      return separates(Barrier, *Race);
    };
    RaceRepair Repair;
    copy_if(Plain, std::back_inserter(Repair.Races), IsMended);
    erase_if(Plain, IsMended);
    planRepair(Code, Judge, Repair, Arrival::Block, false);
    if (!Repair.Plan)
      continue;
    erase_if(Races, [&](auto *Race) {
      return separates(Repair.Plan->Barriers, *Race);
    });
    Repairs.push_back(std::move(Repair));
  }
}

/// Whether the one repair rewrites code that the other changes too.
static bool covers(const RaceRepair &Outer, const RaceRepair &Inner) {
  return Outer.Plan && Inner.Plan &&
         any_of(Outer.Regions, [&](const Node *Region) {
           Range Text = ownText(*Region);
           return any_of(Inner.Regions,
                         [&](auto *N) { return Text.contains(ownText(*N)); }) ||
                  any_of(make_first_range(Inner.Plan->Barriers),
                         [&](WrittenPoint At) {
                           return Text.contains(At.first) && Text != At.first;
                         });
         });
}

static void mergeOverlapping(const Program &Code, NarrowingJudge &Judge,
                             std::vector<RaceRepair> &Repairs) {
  for (RaceRepair &Outer : Repairs)
    for (RaceRepair &Inner : Repairs) {
      if (&Outer == &Inner || !covers(Outer, Inner))
        continue;
      RaceRepair Both{Outer.Races, Outer.IsTail};
      append_range(Both.Races, Inner.Races);
      planGroup(Code, Judge, Both);
      if (!Both.Plan)
        continue;
      Outer = std::move(Both);
      Inner = {};
    }
  erase_if(Repairs, [](const RaceRepair &Each) { return Each.Races.empty(); });
}

/// Two fixes in one function must not declare one name.
static void keepNamesApart(const Program &Code,
                           std::vector<RaceRepair> &Repairs) {
  std::map<Range, std::set<std::string>> Taken;
  for (RaceRepair &Repair : Repairs) {
    if (!Repair.Plan || Repair.Regions.empty())
      continue;
    for (const Node *Region : Repair.Regions) {
      Range In = Code.facts<indexStatements>().functionOf(*Region).Where;
      Repair.Plan->TakenNames[In] = Taken[In];
    }
    GuardMover Mover(
        Code, [&](Range Where) { return Code.text(Where).str(); },
        *Repair.Plan);
    for (const Node *Region : Repair.Regions)
      Mover.rewrite(*Region);
    for (const auto &[In, Names] : Mover.takenNames())
      Taken[In] = Names;
  }
}

static std::vector<RaceRepair> planAll(const Program &Code,
                                       NarrowingJudge &Judge) {
  const BlockFacts &Facts = Code.facts<findBlockFacts>();
  std::vector<RaceRepair> Repairs;
  if (Facts.Conflicts.empty())
    return Repairs;
  const StatementIndex &Index = Code.facts<indexStatements>();
  RaceList Races(make_pointer_range(Facts.Conflicts).begin(),
                 make_pointer_range(Facts.Conflicts).end());
  planSpillingTails(Code, Judge, Races, Repairs);
  planPlainBarriers(Code, Judge, Races, Repairs);
  // Hardening that has no safe place is not worth a report.
  erase_if(Races, [](const Conflict *Race) { return !Race->Second.At; });

  for (RaceList &Group : groupRaces(Index, Races)) {
    auto IsInWave = [](const Conflict *Race) {
      return !Race->Among.CrossesWaves;
    };
    RaceRepair Whole{Group};
    // A race across warps is seen within warps too, and is no tail for that.
    auto IsInWaveOnly = [&](const Conflict *Race) {
      return IsInWave(Race) && none_of(Group, [&](const Conflict *Other) {
               return !IsInWave(Other) && Other->First.At == Race->First.At &&
                      Other->Second.At == Race->Second.At;
             });
    };
    Whole.IsTail = any_of(Group, IsInWaveOnly);
    planGroup(Code, Judge, Whole);
    auto Across =
        std::stable_partition(Group.begin(), Group.end(), IsInWaveOnly);
    if (!Whole.Plan && Whole.IsTail && Across != Group.end()) {
      Repairs.push_back({{Across, Group.end()}, false, {}, {}, Whole.Obstacle});
      Whole = {{Group.begin(), Across}, true};
      planGroup(Code, Judge, Whole);
    }
    Repairs.push_back(std::move(Whole));
  }
  mergeOverlapping(Code, Judge, Repairs);
  keepNamesApart(Code, Repairs);
  return Repairs;
}

std::vector<RaceRepair> planRaceRepairs(const Program &Code) {
  NarrowingJudge Judge(Code);
  std::vector<RaceRepair> Drafts = planAll(Code, Judge);
  if (!Judge.hasBeenAsked())
    return Drafts;
  Judge.tryTogether(Drafts);
  return planAll(Code, Judge);
}

void attachRepair(const Program &Code, const TextReader &Read,
                  const RaceRepair &Repair, Finding &To) {
  if (Code.facts<planPadding>().Included.contains(&Repair)) {
    To.fix("add a barrier, as a part of the fix for divergent-barrier");
    return;
  }
  Note Obstacle = Repair.Obstacle;
  Fix Remedy{.Title = "add a barrier", .BothVendors = true};
  std::optional<std::vector<Edit>> Edits;
  if (Repair.Plan) {
    Rewrite Plan = *Repair.Plan;
    if (Repair.IsTail)
      Remedy.Title = Plan.Scope == Arrival::Block
                         ? "put a block barrier between the steps"
                         : "put a warp barrier between the steps";
    if (Plan.Scope != Arrival::Block)
      Plan.BarrierText =
          spellWarpBarrier(Code, Remedy, To.Where, Plan.Scope == Arrival::Some);
    Edits = renderRepair(Code, Read, Plan, Repair.Regions, Obstacle);
  }
  if (Edits) {
    Remedy.Edits = std::move(*Edits);
    needWarpHeader(Remedy);
    To.Remedy = std::move(Remedy);
    return;
  }
  if (Obstacle.Where)
    To.note(Obstacle.Where, "not fixed, because " + Obstacle.Message);
}

} // namespace wavelift
