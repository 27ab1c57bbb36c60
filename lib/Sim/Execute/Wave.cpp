#include "Wave.h"
#include "Block.h"
#include "Checkers/SourcePlaces.h"
#include "Execute/Operations/Lanewise.h"
#include "Lower/Program.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/SaveAndRestore.h"
#include <cstring>

using namespace llvm;

namespace wavelift::sim {

static constexpr size_t MaxCallDepth = 4096;

Wave::Wave(Block &Owner, unsigned Index, unsigned Size, unsigned Threads)
    : Owner(Owner), Index(Index), Size(Size),
      Launched(maskTrailingOnes<LaneMask>(Threads)),
      Shape(Owner.Context.Request.Block.X % GroupLanes
                ? 0
                : Stretch::GroupsInRows) {
  Frames.push_back({Owner.Context.Request.Function->Code, nullptr, 0, 0, 0});
  selectFrame();
  Position.Block = &Owner.Position;
  Position.LaunchData = Owner.LaunchData.data();
  Position.LaunchBytes = Owner.LaunchData.size();
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    Position.Threads[Axis] = &Owner.Context.ThreadIndices[Axis][threadOf(0)];
}

inline void Wave::step() {
  const Op &Current = *Next++;
  if (Fresh.isFollowing()) [[unlikely]]
    Fresh.follow(*this, Current);
  else
    Current.Run(*this, Current);
}

inline void Wave::wait(const Op *At, LaneMask Lanes) {
  auto &Queue = Frames.back().Queue;
  size_t Place = Queue.size();
  while (Place && Queue[Place - 1].At < At)
    --Place;
  if (Place && Queue[Place - 1].At == At) {
    Queue[Place - 1].Lanes |= Lanes;
    return;
  }
  Waiting Moved{At, Lanes};
  for (; Place < Queue.size(); ++Place)
    std::swap(Moved, Queue[Place]);
  Queue.push_back(Moved);
}

void Wave::resumeEarliest() {
  Waiting Earliest = Frames.back().Queue.pop_back_val();
  Next = Earliest.At;
  activate(Earliest.Lanes);
}

void Wave::jump(uint32_t Target) {
  const auto &Queue = Frames.back().Queue;
  Next = Ops + Target;
  if (Queue.empty() || Next < Queue.back().At)
    return;
  wait(Next, Active);
  resumeEarliest();
}

/// All threads share the count, so only a sample of the runs adds to it.
void Wave::noteRun(Stretch &Part, unsigned Premises) {
  const uint32_t Enough = Owner.Context.Machine.Settings.CompileAfter;
  const uint32_t Weight = std::min<uint32_t>(Enough, 64);
  Random = Random * 1664525 + 1013904223;
  if (uint64_t(Random) * Weight >> 32)
    return;
  const uint64_t Before = Part.Versions[Premises].Runs.fetch_add(Weight);
  if (Before < Enough && Before + Weight >= Enough)
    Owner.Context.Request.Function->Owner->Hot.compile(*Frames.back().Code,
                                                       Part, Premises);
}

/// Sends the lanes that are done to their exits. Returns false if the others
/// are left at the start of the stretch.
bool Wave::leaveStretch(const Stretch &Part, LaneMask Undone, bool HasStored) {
  Stretch::Outcome &Made = *Owner.Compiled;
  LaneMask Through = Made.Leaving[0];
  const Op *Last = Ops + Part.End - !HasStored;
  if (Last == Next)
    return false;
  if (!HasStored)
    handStoreBack(*this, *Last, Made.Store, Through);
  for (size_t Exit = 1; Exit < Part.Exits.size(); ++Exit)
    if (Made.Leaving[Exit])
      wait(Ops + Part.Exits[Exit], Made.Leaving[Exit]);
  if (Through)
    wait(Last, Through);
  if (!Undone) {
    resumeEarliest();
    return true;
  }
  Meeting = Through ? Last : nullptr;
  activate(Undone);
  return false;
}

/// Returns false if the interpreter is to start on the stretch.
[[gnu::always_inline]] inline bool Wave::runCompiled(Stretch &Part) {
  const LaneMask All = Active;
  const unsigned Premises = (fillsGroups(All) | Shape) & Part.Gains;
  const Stretch::Routine Routine =
      Part.Versions[Premises].Compiled.load(std::memory_order_acquire);
  if (!Routine) {
    noteRun(Part, Premises);
    return false;
  }
  if (Fresh.isFollowing() || !Owner.Taints.Local.empty())
    return false;
  if (Owner.Windows.size() < Part.EndWindow)
    Owner.Windows.resize(Part.EndWindow);
  Window *const Windows = Owner.Windows.data();
  Stretch::Outcome &Made = *Owner.Compiled;
  Made.EndOfReads = Made.Reads;
  Made.Store.Scattered = 0;
  const LaneMask Undone = Routine(this, Registers, All,
                                  Windows + Part.FirstWindow, &Position, &Made);
  if (Undone == All)
    return false;
  if (Made.EndOfReads != Made.Reads) {
    while (Undone && Made.EndOfReads != Made.Reads &&
           Made.EndOfReads[-1].FirstLane >= (countr_zero(Undone) & -GroupLanes))
      --Made.EndOfReads;
    Owner.notify(&Checker::readInStretch, *this, *Next,
                 MutableArrayRef(Made.Reads, Made.EndOfReads));
  }
  const LaneMask Through = Made.Leaving[0];
  bool HasStored = true;
  if (Part.MakeStore && Through) {
    const Op &Store = Ops[Part.End - 1];
    HasStored =
        !Undone && Part.MakeStore(*this, Store, Windows[Part.EndWindow - 1],
                                  Made.Store, Through);
    if (HasStored && Store.Aperture != PrivateAperture)
      Owner.Productive = true;
  }
  if (Through != All || !HasStored)
    return leaveStretch(Part, Undone, HasStored);
  if (Part.Returns && All == Launched && !isInCall()) {
    Next = Ops + Part.Onward + 1;
    Status = State::Finished;
  } else {
    jump(Part.Onward);
  }
  return true;
}

[[gnu::always_inline]] inline uint64_t Wave::run() {
  uint64_t Steps = 0;
  while (Status == State::Running) {
    if (Meeting || Pauses) [[unlikely]] {
      if (Next == Meeting)
        jump(std::exchange(Meeting, nullptr) - Ops);
      if (Pauses && isPastTurns()) {
        Pauses = false;
        Status = State::PastTurns;
        break;
      }
    }
    Steps += Next->Steps;
    if (!Next->Starts || Meeting || !runCompiled(*Next->Starts))
      step();
  }
  return Steps;
}

Wave *Wave::runUntilOneStops(Wave *First, Wave *End) {
  for (; First != End; ++First) {
    if (is_contained({State::Yielded, State::NeedsTurn, State::PastTurns},
                     First->Status))
      First->Status = State::Running;
    const uint64_t Steps = First->run();
    First->Owner.Steps += Steps;
    if (First->Status != State::Finished)
      break;
  }
  return First;
}

WAVELIFT_VECTORIZED static void copyLanes(uint64_t *To, const uint64_t *From,
                                          LaneMask Lanes, uint64_t Size) {
  for (uint64_t First = 0; First < Size; First += 32, Lanes >>= 32) {
    uint64_t Mixed[32];
    for (uint64_t Lane = 0; Lane < 32; ++Lane) {
      const uint64_t New = From[First + Lane], Old = To[First + Lane];
      Mixed[Lane] = Lanes & uint64_t(1) << Lane ? New : Old;
    }
    std::memcpy(To + First, Mixed, sizeof(Mixed));
  }
}

void Wave::copyActive(uint64_t *To, const uint64_t *From) const {
  copyLanes(To, From, Active, Size);
}

WAVELIFT_VECTORIZED static LaneMask packLanes(const uint64_t *Row,
                                              uint64_t Size) {
  LaneMask Lanes = 0;
  for (uint64_t First = 0; First < Size; First += 32) {
    LaneMask Half = 0;
    for (uint64_t Lane = 0; Lane < 32; ++Lane)
      Half |= (Row[First + Lane] & 1) << Lane;
    Lanes |= Half << First;
  }
  return Lanes;
}

LaneMask Wave::lanesWhere(Reg Row) const {
  return packLanes(in(Row), Size) & Active;
}

void Wave::branch(LaneMask Taken, uint32_t IfTaken, uint32_t Otherwise) {
  if (!Taken || Taken == Active)
    return jump(Taken ? IfTaken : Otherwise);
  const LaneMask Sooner = IfTaken < Otherwise ? Taken : Active & ~Taken;
  wait(Ops + std::max(IfTaken, Otherwise), Active & ~Sooner);
  activate(Sooner);
  jump(std::min(IfTaken, Otherwise));
}

void Wave::repeat(uint32_t Header) {
  Next = Ops + Header;
  if (--IterationsLeft == 0) {
    IterationsLeft = TimeSlice;
    Status = State::Yielded;
  }
}

void Wave::selectFrame() {
  const Frame &Top = Frames.back();
  size_t Needed = Top.RegisterBase + Top.Code->RegisterWords;
  if (Storage.size() * Line::Words < Needed)
    Storage.resize(Needed / Line::Words);
  Ops = Top.Code->Ops.data();
  Bases[0] = Registers = words() + Top.RegisterBase;
  Bases[1] = Top.Code->Constants.data();
}

void Wave::call(const Op &Site, const FunctionCode &Callee, LaneMask Lanes,
                ArrayRef<Reg> Arguments) {
  if (Frames.size() == MaxCallDepth)
    return fail("stack-overflow",
                "calls are nested more than " + Twine(MaxCallDepth) + " deep");
  if (Arguments.size() != Callee.Parameters.size())
    return fail("bad-call", "the call does not match the function's type");
  if (Lanes != Active) {
    wait(&Site, Active & ~Lanes);
    activate(Lanes);
  }
  size_t Words = Frames.back().Code->RegisterWords;
  size_t Base = Frames.back().RegisterBase + Words;
  if (Storage.size() * Line::Words < Base + Callee.RegisterWords) {
    Storage.resize((Base + Callee.RegisterWords) / Line::Words);
    selectFrame();
  }
  for (auto [Parameter, Argument] : zip(Callee.Parameters, Arguments))
    copyActive(out(Words + Parameter), in(Argument));
  Frames.push_back(
      {&Callee, &Site, Base, Stack.depth(), hash_value(hashBacktrace())});
  selectFrame();
  Next = Ops;
}

void Wave::leave(ArrayRef<Reg> Results) {
  const Frame &Top = Frames.back();
  if (!Top.Site) {
    Status = State::Finished;
    return;
  }
  uint64_t *Caller = words() + Frames.end()[-2].RegisterBase;
  for (auto [To, From] : zip(Top.Site->Out, Results))
    copyActive(Caller + To, in(From));
  Next = Top.Site + 1;
  Stack.popTo(Top.StackDepth);
  Frames.pop_back();
  selectFrame();
}

void Wave::retryAfter(State Reason) {
  --Next;
  Status = Reason;
}

bool Wave::awaitTurn() {
  if (Owner.HasTurn)
    return true;
  // Whether it has to wait can depend on timing, which the steps must not.
  Owner.Steps -= Next[-1].Steps;
  retryAfter(State::NeedsTurn);
  return false;
}

bool Wave::takeTurn() {
  if (!awaitTurn())
    return false;
  if (!std::exchange(Owner.HasUsedTurn, true))
    for (Wave &Each : Owner.Waves)
      Each.Pauses = true;
  return Owner.MayBeWaiting = true;
}

bool Wave::isPastTurns() const {
  return Frames.size() == 1 &&
         Next >= Ops + Owner.Context.Request.Function->TurnsEnd;
}

SmallVector<const Op *> Wave::backtrace() const {
  // A wavefront that has yielded is at the start of a loop, not after an
  // operation.
  SmallVector<const Op *> Trace{Status == State::Yielded ? Next : Next - 1};
  for (const Frame &Each : reverse(Frames))
    if (Each.Site)
      Trace.push_back(Each.Site);
  return Trace;
}

void Wave::lookBackAt(const Op &Earlier, function_ref<void()> Tell) {
  SaveAndRestore Then(Next, &Earlier + 1);
  Tell();
}

Report Wave::describe(unsigned Lane, StringRef Kind, const Twine &Text) const {
  const Launch &Request = Owner.Context.Request;
  std::vector<Remark> Trace = describeBacktrace(backtrace());
  return {.Kind = Kind.str(),
          .Main = {Trace.front().Place, Text.str()},
          .Notes = {Trace.begin() + 1, Trace.end()},
          .Kernel = Request.Function->Name,
          .Arch = Owner.Context.Machine.Gpu.Name,
          .Block = Owner.Position,
          .Thread = Request.Block.locate(threadOf(Lane))};
}

void Wave::fail(Report Fault) {
  if (Status == State::Faulted)
    return;
  Fault.Fatal = true;
  Owner.Result.Reports.push_back(std::move(Fault));
  Status = State::Faulted;
}

} // namespace wavelift::sim
