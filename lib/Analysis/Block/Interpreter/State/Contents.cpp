#include "Block/Interpreter/Interpreter.h"

using namespace llvm;

namespace wavelift::lockstep {

Contents::Contents(Interpreter &All)
    : Guards(All.Run.Guards), Threads(All.Run.Threads), Run(All.Run),
      Flow(All.Flow) {}

static auto wordsOf(int64_t Offset, unsigned Size) {
  constexpr unsigned MaxBytes = 256;
  return seq_inclusive(Offset / 4, (Offset + std::min(Size, MaxBytes) - 1) / 4);
}

Value Contents::loadShared(const Value &Pointer, unsigned Object,
                           unsigned Size) {
  const Versions &From = ByObject[Object];
  if (!Guards)
    return contentsOf(mix(From.Stores, 7), Pointer);
  return generate(
      Pointer->Lanes.size(), Pointer->Origins | FromMemory | Scattered,
      [&](unsigned Lane) {
        const Term &At = (*Pointer)[Lane];
        uint64_t Hash =
            mix(At.hash(), At.isKnown() ? From.UnplacedStores : From.History);
        if (At.isKnown() && Address::decode(At.Offset).In == Space::Shared)
          for (int64_t Word : wordsOf(At.Offset, Size))
            Hash = mix(Hash, SharedWords.lookup(Word));
        return Term{Hash, 0};
      });
}

void Contents::storeShared(const Value &Pointer, unsigned Object, unsigned Size,
                           const Value &New) {
  Versions &To = ByObject[Object];
  ++To.Stores;
  if (!Guards)
    return;
  Value Stored = opaque(8, {Pointer, New, Flow.now().Active});
  for (unsigned Lane = 0; Lane != Threads; ++Lane) {
    int64_t Active = (*Flow.now().Active)[Lane].Offset;
    if (Active == 0)
      continue;
    const Term &At = (*Pointer)[Lane];
    uint64_t Hash = (*Stored)[Lane].Unknown;
    To.History = mix(To.History, Hash);
    if (!At.isKnown() || Address::decode(At.Offset).In != Space::Shared) {
      To.UnplacedStores = mix(To.UnplacedStores, Hash);
      continue;
    }
    // Only a store that every trip makes leaves no trace of what was there.
    bool Replaces =
        Size % 4 == 0 &&
        (Active == 1 || Active == (*Flow.trip().Entered)[Lane].Offset);
    for (int64_t Word : wordsOf(At.Offset, Size)) {
      uint64_t &Cell = SharedWords[Word];
      Cell = mix(Hash, Replaces ? 0 : Cell);
    }
  }
}

void Contents::countStore(unsigned Object) { ++ByObject[Object].Stores; }

void Contents::clobber(unsigned Object) {
  Versions &Each = ByObject[Object];
  Each.UnplacedStores = mix(Each.UnplacedStores, Each.History);
  emit(unknown(Each.History));
}

void Contents::emit(ArrayRef<Value> Values) {
  if (!Guards)
    return;
  Value All = opaque(9, Values);
  for (unsigned Lane = 0; Lane != Threads; ++Lane)
    if (int64_t Active = (*Flow.now().Active)[Lane].Offset)
      Run.Result.Output = mix(Run.Result.Output + Active, (*All)[Lane].Unknown);
}

} // namespace wavelift::lockstep
