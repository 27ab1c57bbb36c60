#include "wavelift/Barriers/WaitRepair.h"
#include "WarpBarrier.h"
#include "wavelift/Analysis/Effects.h"
#include "wavelift/Barriers/StatementIndex.h"

using namespace llvm;

namespace wavelift {

using HazardList = std::vector<const ProgressHazard *>;

/// The node through which a path goes in the function at this depth of calls.
static const Node *nodeAt(const CallPath &Path, size_t Depth) {
  return Depth < Path.Calls.size() ? Path.Calls[Depth] : Path.At;
}

/// How many calls lead to all of the waits and their stores.
static size_t commonDepth(const HazardList &Hazards) {
  const CallPath &Loop = Hazards.front()->At;
  size_t Depth = Loop.Calls.size();
  for (const ProgressHazard *Each : Hazards)
    Depth =
        std::min<size_t>(Depth, mismatch(Loop.Calls, Each->Other.Calls).first -
                                    Loop.Calls.begin());
  return Depth;
}

static bool isEditable(const Program &Code, const Node &Statement) {
  return ownText(Statement) == Statement.Site && Statement.Parent &&
         Code.facts<indexStatements>().canHoldBarrier({&Statement});
}

static bool canStartWithBarrier(const Program &Code, const Node &Loop) {
  const Node *Body = bodyOf(Loop);
  return Body->Kind == NodeKind::Block && !Body->Children.empty() &&
         isEditable(Code, *Body->Children.front());
}

/// Whether every thread that stores goes on to the end of the loop's body.
static bool canEndWithBarrier(const Program &Code, const HazardList &Hazards) {
  const CallPath &Loop = Hazards.front()->At;
  const Node *Body = isLoop(*Loop.At) ? bodyOf(*Loop.At) : nullptr;
  return Body && Body->Kind == NodeKind::Block && !Body->Children.empty() &&
         jumpsOutOf(*Body).empty() &&
         isEditable(Code, *Body->Children.back()) &&
         commonDepth(Hazards) == Loop.Calls.size() &&
         all_of(Hazards, [&](const ProgressHazard *Each) {
           return isWithin(nodeAt(Each->Other, Loop.Calls.size()), Body);
         });
}

/// The statements from the one that takes the lock to the last that releases it
/// or that needs their variables. None if a release comes first.
static ArrayRef<const Node *> criticalSection(const HazardList &Hazards,
                                              size_t Depth) {
  const Node *First = statementOf(nodeAt(Hazards.front()->At, Depth));
  auto HoldsAll = [&](const Node *Outer) {
    return all_of(Hazards, [&](const ProgressHazard *Each) {
      return isWithin(nodeAt(Each->Other, Depth), Outer);
    });
  };
  while (First && First->Parent && !HoldsAll(First) &&
         !(First->Parent->Kind == NodeKind::Block && HoldsAll(First->Parent)))
    First = statementOf(First->Parent);
  if (!First || !First->Parent)
    return {};
  ArrayRef<const Node *> Rest = First->Parent->Children.drop_until(
      [&](const Node *Each) { return Each == First; });
  if (First->Parent->Kind != NodeKind::Block)
    return Rest.take_front();
  size_t Count = 1;
  for (const ProgressHazard *Each : Hazards) {
    auto Holder = find_if(Rest, [&](const Node *Statement) {
      return isWithin(nodeAt(Each->Other, Depth), Statement);
    });
    if (Holder == Rest.end())
      return {};
    Count = std::max<size_t>(Count, Holder - Rest.begin() + 1);
  }
  for (size_t I = 0; I != Count; ++I)
    for (size_t Later = Count; Later != Rest.size(); ++Later)
      if (Rest[I]->Kind == NodeKind::DeclGroup &&
          any_of(Rest[I]->Children, [&](const Node *Declare) {
            return anyNode(Rest[Later], [&](const Node &N) {
              return N.Var == Declare->Var || N.Kind == NodeKind::Lambda;
            });
          }))
        Count = Later + 1;
  return Rest.take_front(Count);
}

/// Why the lanes cannot run these statements one by one, if they cannot.
static Note obstacleIn(const Program &Code, ArrayRef<const Node *> Statements) {
  for (const Node *Each : Statements) {
    if (std::vector<const Node *> Jumps = jumpsOutOf(*Each); !Jumps.empty())
      return {Jumps.front()->Site, "this jump leaves the critical section"};
    const Node *Collective = nullptr;
    if (anyNodeReached(Code, Each, [&](const Node &N) {
          Primitive Kind = primitiveOf(Code, N);
          Collective = &N;
          return (Kind != Primitive::None && Kind != Primitive::Atomic) ||
                 N.Name.contains("cub::") ||
                 N.Name.starts_with("cooperative_groups::reduce");
        }))
      return {Collective->Site, "lanes work together in the critical section"};
    if (Each->Kind != NodeKind::Empty && !isEditable(Code, *Each))
      return {Each->Site, "this code cannot be changed"};
  }
  return {};
}

static WaitRepair planRepair(const Program &Code, const HazardList &Hazards) {
  WaitRepair Repair{Hazards.front()};
  // Both ways take lock step, which SPIR-V lacks.
  if (Code.options().TargetsSpirv ||
      Repair.Hazard->Kind == ProgressHazard::Meet ||
      Repair.Hazard->Kind == ProgressHazard::Kept)
    return Repair;
  if (Repair.Hazard->Kind == ProgressHazard::Shortcut) {
    if (canStartWithBarrier(Code, *Repair.Hazard->At.At))
      Repair.Loop = Repair.Hazard->At.At;
    return Repair;
  }
  if (canEndWithBarrier(Code, Hazards)) {
    Repair.Loop = Repair.Hazard->At.At;
    return Repair;
  }
  if (any_of(Hazards,
             [](auto *Each) { return Each->Kind != ProgressHazard::Lock; }))
    return Repair;
  // If the function that has both ends will not do, its caller may.
  for (size_t Depth = commonDepth(Hazards) + 1; Depth-- != 0;) {
    ArrayRef<const Node *> Statements = criticalSection(Hazards, Depth);
    if (Statements.empty())
      continue;
    Note Obstacle = obstacleIn(Code, Statements);
    if (!Obstacle.Where)
      return {Repair.Hazard, nullptr, Statements};
    if (!Repair.Obstacle.Where)
      Repair.Obstacle = Obstacle;
  }
  return Repair;
}

static Range textOf(ArrayRef<const Node *> Statements) {
  return {Statements.front()->Site.File, Statements.front()->Site.Begin,
          Statements.back()->Site.End};
}

std::vector<WaitRepair> planWaitRepairs(const Program &Code) {
  std::vector<HazardList> Groups;
  for (const ProgressHazard &Each :
       Code.facts<findBlockFacts>().ProgressHazards) {
    auto Group = find_if(Groups, [&](const HazardList &Known) {
      return Known.front()->At == Each.At &&
             (Known.front()->Kind == ProgressHazard::Shortcut) ==
                 (Each.Kind == ProgressHazard::Shortcut);
    });
    (Group == Groups.end() ? Groups.emplace_back() : *Group).push_back(&Each);
  }
  std::vector<WaitRepair> Repairs;
  Repairs.reserve(Groups.size());
  for (const HazardList &Each : Groups)
    Repairs.push_back(planRepair(Code, Each));
  // A section that lies in another is mended with it.
  for (WaitRepair &Inner : Repairs)
    for (const WaitRepair &Outer : Repairs)
      if (!Inner.Statements.empty() && !Outer.Statements.empty() &&
          textOf(Outer.Statements).contains(textOf(Inner.Statements)))
        Inner.Statements = Outer.Statements;
  return Repairs;
}

static Edit runInTurn(const SourceLines &Source, const TextReader &Read,
                      ArrayRef<const Node *> Statements) {
  Range First = Statements.front()->Site;
  Range Whole = Source.withPragmas(First);
  Whole.End = Source.withTrailer(Statements.back()->Site).End;
  return Source.replace(
      Whole, First,
      Source.braced(OneLaneAtATime, Source.split(Read(Whole), First)));
}

void attachRepair(const Program &Code, const TextReader &Read,
                  const WaitRepair &Repair, Finding &To) {
  if (!Repair.Loop && Repair.Statements.empty()) {
    if (Repair.Obstacle.Where)
      To.note(Repair.Obstacle.Where,
              "not fixed, because " + Repair.Obstacle.Message);
    return;
  }
  bool AtStart = Repair.Hazard->Kind == ProgressHazard::Shortcut;
  ArrayRef<const Node *> Statements =
      Repair.Loop ? bodyOf(*Repair.Loop)->Children : Repair.Statements;
  const Node &Near =
      *(Repair.Loop && !AtStart ? Statements.back() : Statements.front());
  SourceLines Source(Code, Read, Code.facts<indexStatements>().functionOf(Near),
                     Near.Site);
  Fix &Remedy =
      To.fix(AtStart       ? "let the lanes start each trip together"
             : Repair.Loop ? "keep the store inside the loop"
                           : "let the lanes take the lock one by one");
  if (Repair.Loop) {
    std::string Barrier = spellWarpBarrier(Code, Remedy, Near.Site, true);
    Remedy.BothVendors = true;
    Remedy.Edits = {AtStart ? Source.insertBefore(Near.Site, Barrier)
                            : Source.insertAfter(Near.Site, Barrier)};
  } else {
    Remedy.Edits = {runInTurn(Source, Read, Repair.Statements)};
    Remedy.need("wavelift/locks.h", Near.Site);
  }
  needWarpHeader(Remedy);
}

} // namespace wavelift
