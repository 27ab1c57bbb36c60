#include "FreshValues.h"
#include "Execute/Block.h"
#include "Execute/Operations/Operations.h"
#include "llvm/IR/IntrinsicInst.h"
#include <cstring>

using namespace llvm;

namespace wavelift::sim {

void Taint::add(const Taint &More, LaneMask Where) {
  if (!Lanes && More.Lanes & Where)
    Cause = More.Cause;
  Lanes |= More.Lanes & Where;
  Computed |= More.Computed & Where;
}

static void report(Wave &W, const Op &O, const Taint &Value, StringRef Effect) {
  if (!Value.Lanes ||
      !W.Owner.Taints.Reported.insert({&O, Value.Cause->Subject}).second)
    return;
  Report Fault = *Value.Cause;
  Fault.Notes.push_back(W.describe(countr_zero(Value.Lanes), "", Effect).Main);
  W.Owner.Result.Reports.push_back(std::move(Fault));
}

Taint FreshValues::inRow(const Wave &W, Reg Row) const {
  Taint Active;
  if (auto Found = Rows.find(W.rowNumber(Row));
      !(Row & ConstantFlag) && Found != Rows.end())
    Active.add(Found->second, W.active());
  return Active;
}

void FreshValues::setRow(const Wave &W, Reg Row, const Taint &Value) {
  Taint Merged;
  Merged.add(Value, W.active());
  auto Old = Rows.find(W.rowNumber(Row));
  if (Old != Rows.end())
    Merged.add(Old->second, ~W.active());
  if (Merged.Lanes)
    Rows[W.rowNumber(Row)] = std::move(Merged);
  else if (Old != Rows.end())
    Rows.erase(Old);
}

static uint64_t firstBits(const char *Bytes, uint64_t Size) {
  uint64_t Bits = 0;
  std::memcpy(&Bits, Bytes, std::min<uint64_t>(Size, sizeof(Bits)));
  return Bits;
}

Taint FreshValues::inMemory(Wave &W, const Op &O, const Places &At,
                            uint64_t Offset) {
  BlockTaints &Common = W.Owner.Taints;
  Taint All;
  for (LaneMask Rest = At.Lanes; Rest; Rest &= Rest - 1) {
    unsigned Lane = countr_zero(Rest);
    LaneMask Bit = LaneMask(1) << Lane;
    uint64_t Address = At.Addresses[Lane] + At.Aperture + Offset;
    if (Address >= SharedAperture) {
      const char *Bytes = At.Bytes[Lane] + Offset;
      if (auto Found = Common.Local.find(Bytes);
          Found != Common.Local.end() &&
          Found->second.Bits == firstBits(Bytes, At.Size))
        All.add({Bit, Found->second.Value.Computed << Lane,
                 Found->second.Value.Cause},
                Bit);
      continue;
    }
    Region Where = W.Owner.regionAt(W, Address);
    if (!Where.Fresh || !Where.holds(Address, At.Size))
      continue;
    if (FreshRead Cause = Where.Fresh->causeOf(Address, At.Size)) {
      All.add({Bit, Bit, std::move(Cause)}, Bit);
    } else if (Where.Fresh->isFresh(Address, At.Size)) {
      FreshRead &Cause = Common.Causes[&O];
      if (!Cause) {
        Report Read =
            W.describe(Lane, "fresh-memory",
                       "a result depends on this read of device memory that "
                       "was never written; AMD GPUs do not clear it");
        Read.Subject = Where.Address;
        Cause = std::make_shared<Report>(std::move(Read));
      }
      All.add({Bit, 0, Cause}, Bit);
    }
  }
  return All;
}

void FreshValues::setMemory(Wave &W, const Op &O, const Places &At,
                            const Taint &Value, uint64_t Offset) {
  for (LaneMask Rest = At.Lanes; Rest; Rest &= Rest - 1) {
    unsigned Lane = countr_zero(Rest);
    uint64_t Address = At.Addresses[Lane] + At.Aperture + Offset;
    const char *Bytes = At.Bytes[Lane] + Offset;
    bool IsTainted = Value.Lanes >> Lane & 1,
         IsComputed = Value.Computed >> Lane & 1;
    if ((Address & ApertureMask) == MailboxAddress) {
      report(W, O, Value, "the value is printed here");
      continue;
    }
    if (Address >= SharedAperture) {
      if (IsTainted)
        W.Owner.Taints.Local[Bytes] = {{1, IsComputed, Value.Cause},
                                       firstBits(Bytes, At.Size)};
      else
        W.Owner.Taints.Local.erase(Bytes);
      continue;
    }
    Region Where = W.Owner.regionAt(W, Address);
    if (IsComputed && Where.IsHostVisible)
      report(W, O, Value, "the result is written to the host's memory here");
    if (!Where.Fresh || !Where.holds(Address, At.Size))
      continue;
    if (IsComputed) {
      Where.Fresh->noteDerived(Address, At.Size, Value.Cause);
      W.Owner.closeWindows();
    } else if (IsTainted) {
      Where.Fresh->noteFresh(Address, At.Size);
    } else {
      Where.Fresh->noteWritten(Address, At.Size);
    }
  }
}

/// The lanes in which a clean operand decides the result by itself, as zero
/// does a product's.
static LaneMask decidingLanes(const Wave &W, const Op &O, unsigned Operand) {
  const auto *Call = dyn_cast<IntrinsicInst>(O.Origin);
  unsigned Opcode = O.Origin->getOpcode();
  bool IsOr = Opcode == Instruction::Or;
  if (!IsOr &&
      !is_contained({Instruction::And, Instruction::Mul, Instruction::FMul},
                    Opcode) &&
      !(Call && is_contained({Intrinsic::fma, Intrinsic::fmuladd},
                             Call->getIntrinsicID())))
    return 0;
  LaneMask Lanes = 0;
  W.forEachActive([&](unsigned Lane) {
    Lanes |= LaneMask(W.in(O.In[Operand])[Lane] == (IsOr ? O.ResultMask : 0))
             << Lane;
  });
  return Lanes;
}

Taint FreshValues::resultOf(const Wave &W, const Op &O,
                            ArrayRef<Taint> In) const {
  Taint Result;
  if (all_of(In, [](const Taint &Each) { return !Each.Lanes; }))
    return Result;
  if (isa<SelectInst>(O.Origin) && In.size() == 3) {
    LaneMask Chosen = W.lanesWhere(O.In[0]);
    Result.add({In[0].Lanes, In[0].Lanes, In[0].Cause}, W.active());
    Result.add(In[1], Chosen);
    Result.add(In[2], ~Chosen);
    return Result;
  }
  for (auto [Index, Each] : enumerate(In))
    Result.add(Each, Index < 2 && In.size() >= 2 && Each.Lanes
                         ? ~decidingLanes(W, O, 1 - Index) | In[1 - Index].Lanes
                         : W.active());
  // It is not known between which lanes a value has moved.
  if (const auto *Call = dyn_cast<CallBase>(O.Origin);
      Call && Call->isConvergent() && Result.Lanes != W.active())
    return {};
  if (!isa<LoadInst, StoreInst, BitCastInst, ZExtInst, TruncInst,
           InsertElementInst, ExtractElementInst>(O.Origin))
    Result.Computed = Result.Lanes;
  return Result;
}

void FreshValues::follow(Wave &W, const Op &O) {
  SmallVector<Taint, 4> In;
  for (Reg Row : O.In)
    In.push_back(inRow(W, Row));
  if (O.Traits.Reads || O.Traits.Writes) {
    report(W, O, In[0], "the value is used in an address here");
    // The access itself sees to its results.
    return O.Run(W, O);
  }
  if (O.Run == ops::branch)
    report(W, O, In[0], "the thread branches on the value here");
  bool Passes = is_contained({ops::move, ops::call, ops::leave}, O.Run);
  Taint Result = Passes || !O.Origin ? Taint() : resultOf(W, O, In);
  O.Run(W, O);
  if (W.Status != Wave::State::Running)
    return;
  if (!Passes) {
    for (Reg Row : O.Out)
      setRow(W, Row, Result);
    return;
  }
  ArrayRef<Reg> To = O.Run == ops::move ? ArrayRef(O.Out) : W.rowsJustPassed();
  for (auto [Row, Value] : zip(To, ArrayRef(In).drop_front(O.Run == ops::call)))
    setRow(W, Row, Value);
}

} // namespace wavelift::sim
