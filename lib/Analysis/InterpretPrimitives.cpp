// The toolkit's functions: barriers, warp intrinsics, atomics, cooperative
// groups and CUB.

#include "Interpreter.h"

using namespace llvm;

namespace wavelift::lockstep {

void Interpreter::notePartialBarrier(const Node &At) {
  PartialBarrier New{{&At, Calls}, Setting.Root, Parting};
  for (const auto &[Other, OtherArms] : PartialBarriers)
    if (inOppositeArms(OtherArms, Arms))
      New.Rival = Other;
  std::vector<PartialBarrier> &Found = Result.Facts.PartialBarriers;
  auto Old = find_if(Found, [&](auto &B) { return B.Barrier == New.Barrier; });
  if (Old == Found.end())
    Found.push_back(New);
  else if (New.Rival)
    Old->Rival = New.Rival;
  if (Arms.empty())
    PartialBarriers.clear();
  else if (PartialBarriers.empty() || PartialBarriers.back().first != &At)
    PartialBarriers.emplace_back(&At, Arms);
}

void Interpreter::barrier(const Node &At) {
  if (isStopped())
    return;
  ++Events;
  ++Barriers;
  if (!Now.Reach->isUniform()) {
    notePartialBarrier(At);
    Races.closeEverywhere();
  }
  for (const OpenAccess &Open : Now.Open)
    if (Open.What->Does == Access::Write && !Open.What->IsGuess &&
        (!Open.What->Where->isUniform() || Open.What->Touches.size() == 1))
      Objects[Address::decode(Open.What->Touches[0].Where.Offset).Object]
          .IsExchanged = true;
  Now.Open.clear();
  Progress.barrier();
  IsSelfOrdered = FollowsDoubtfulJump = false;
}

void Interpreter::executeAsm(const Node &Asm) {
  if (isBlockBarrier(Code, Asm))
    return barrier(Asm);
  if (Asm.Name.contains("bar.warp"))
    Races.syncGroups(32, Now.Reach, Now.Open);
  else if (Asm.Name.contains("bar.") || Asm.Name.contains("barrier"))
    Now.Open.clear();
  SmallVector<Value> Inputs;
  for (const Node *Input : Asm.Children.drop_front(Asm.Value))
    Inputs.push_back(evaluate(Input));
  touchFromAsm(Asm, Inputs);
  Value Lane = perThread([](unsigned I) { return Term{0, I % 32}; });
  if (Asm.Name.contains("lane") || Asm.Name.contains("tid") ||
      Asm.Name.contains("shfl"))
    Inputs.push_back(Lane);
  Value Computed = opaque(hashText(Asm.Name), Inputs);
  emit(Computed);
  if (Asm.Name.contains("%laneid"))
    Computed = Lane;
  if (Asm.Name.contains('['))
    Computed = withoutOrigins(Computed, HidesAddress);
  else if (Asm.Name.contains("cvta") && Inputs.size() == 1)
    Computed = Inputs[0];
  for (const Node *Output : Asm.Children.take_front(Asm.Value))
    store(*Output, addressOf(*Output), typeOf(*Output), Computed);
}

unsigned Interpreter::warpWidth(const Node &Call) {
  if (Call.Name.starts_with("wavelift::"))
    return 32;
  Result.ReadsWarpSize = true;
  return Setting.WarpSize;
}

/// One value for each group of \p Width threads, to which they all contribute.
Value Interpreter::acrossGroups(unsigned Width, const Node &Call,
                                const Value &Operand) {
  Value Own = opaque(hashText(Call.Name), {Operand, Now.Reach});
  uint64_t Hash = 0;
  return generate(Threads, Own->Origins | FromMemory, [&](unsigned Lane) {
    if (Lane % Width == 0) {
      Hash = 0;
      for (unsigned I = Lane; I != std::min(Lane + Width, Threads); ++I)
        if (!(*Now.Reach)[I].isZero())
          Hash = mix(Hash, (*Own)[I].Unknown);
    }
    return Term{mix(Hash), 0};
  });
}

Value Interpreter::shuffle(const Node &Call, ArrayRef<Value> Operands) {
  StringRef Name = baseName(Call.Name);
  unsigned Width = Call[0] ? groupSize(*Call[0], Operands[0]) : warpWidth(Call);
  Operands = Operands.drop_front(Name.ends_with("_sync") ? 2 : 1);
  if (Operands.size() < 2)
    return opaque(++Seeds, Operands);
  if (int64_t Given =
          Operands.size() > 2 ? Operands[2]->constant().value_or(0) : 0;
      Given > 0 && Given < Width)
    Width = Given;
  Value Sent =
      Operands[0]->Fields.empty() ? Operands[0] : opaque(0, Operands[0]);
  bool IsIndexed = Name == "shfl" || Name == "shfl_sync";
  Value Any = Operands[1]->Stride != 0 ? acrossGroups(Width, Call, Sent) : Sent;
  return generate(Threads, Sent->Origins | Scattered, [&](unsigned Lane) {
    const Term &By = (*Operands[1])[Lane];
    if (!By.isKnown())
      return Term{mix((*Any)[Lane].hash() + (IsIndexed ? 0 : Lane), By.hash()),
                  0};
    int64_t Own = Lane % Width;
    int64_t From = IsIndexed               ? mod(By.Offset, Width)
                   : Name.contains("_xor") ? Own ^ By.Offset
                   : Name.contains("_up")  ? Own - By.Offset
                                           : Own + By.Offset;
    bool IsThere = From >= 0 && From < Width && Lane - Own + From < Threads;
    return (*Sent)[IsThere ? Lane - Own + From : Lane];
  });
}

Value Interpreter::atomic(const Node &Call, ArrayRef<Value> Operands) {
  const Value &Where = Operands[1];
  StringRef Name = baseName(Call.Name);
  bool IsSwap = Name.contains("CAS") || Name.contains("Exch");
  bool IsLoad = Operands.size() == 3 && Operands[2]->constant() == 0 &&
                (Name.contains("Add") || Name.contains("Or"));
  Signal Event{&Call, Where, Now.Reach, Arms, IsSwap};
  if (!IsLoad)
    Progress.store(Event);
  if (IsSwap || IsLoad)
    Progress.poll(Event);
  if (std::optional<Address> In = targetOf(Where);
      In && In->In == Space::Shared) {
    SharedObject &Object = Objects[In->Object];
    access(Call, Where, sizeOf(typeOf(*Call[1])->Element), Access::Atomic,
           Name.contains("Exch") ? Operands.back()->constant() : std::nullopt);
    Object.Smear = mix(Object.Smear, Object.History);
    Object.Stores += !IsSwap && !IsLoad;
    emit(unknown(Object.History));
  } else if (!In) {
    noteIfLost(Call, Where);
  }
  emit(Operands);
  // A poll gives the same answer for as long as nobody else stores.
  SmallVector<Value> Inputs(Operands);
  if (!IsLoad)
    Inputs.push_back(perThread([](unsigned Lane) { return Term{0, Lane}; }));
  return opaque(IsSwap || IsLoad ? Barriers : ++Seeds, Inputs, FromMemory);
}

/// CUB's block classes write their storage, wait for the block, and read it.
Value Interpreter::collective(const Node &Call, ArrayRef<Value> Operands) {
  Value Storage = fieldOf(Operands[0], 0, 0);
  if (!targetOf(Storage))
    Storage = sharedObject(Call[0] ? Call[0]->Of : nullptr, {"TempStorage"});
  access(Call, Storage, 1, Access::Collective);
  barrier(Call);
  access(Call, Storage, 1, Access::Collective);
  Value Own = perThread(
      [Seed = ++Seeds](unsigned Lane) { return Term{mix(Seed, Lane), 0}; });
  Value All = acrossGroups(Threads, Call, opaque(0, Operands));
  Value Returned = opaque(0, {Own, All}, FromMemory);
  // A scan's third operand, if it is a plain variable, is the block's total.
  for (auto [I, Argument] : enumerate(Call.arguments()))
    if (const Variable *Var = variableOf(Argument);
        Var && Var->Class == Storage::Local && Call.Name.contains("Scan") &&
        I != 0 && !isKind(Var->Of, TypeKind::Array))
      store(*Argument, addressOf(*Argument), typeOf(*Argument),
            I == 1 ? Returned : All);
  return Returned;
}

/// A group whose type does not tell its size holds that as its first field.
unsigned Interpreter::groupSize(const Node &Group, const Value &Handle) const {
  std::optional<int64_t> Size = groupSizeOf(Group.Of);
  if (!Size)
    Size = fieldOf(Handle, 0, 0)->constant();
  if (!Size && baseName(Group.Of->Name).contains("tile"))
    Size = 32;
  return Size > 0 && Size < Threads ? *Size : Threads;
}

std::optional<Value> Interpreter::callGroup(const Node &Call,
                                            ArrayRef<Value> Operands) {
  StringRef Name = baseName(Call.Name);
  auto Handle = [&](int64_t Size) {
    return withField(unknown(Size), 0, 0, known(Size));
  };
  if (std::optional<unsigned> Size = groupSizeOf(Call.Of))
    return Handle(*Size);
  if (Name == "tiled_partition")
    return Handle(Operands.back()->constant().value_or(32));
  unsigned At = Call[0] || Call.Children.size() == 1 ? 0 : 1;
  const Node *Group = Call[At];
  bool IsGroup = Group && (Group->Of->Name.contains("cooperative_groups") ||
                           isKind(Group->Of, TypeKind::Unknown));
  if (!IsGroup)
    return std::nullopt;
  unsigned Size = groupSize(*Group, Operands[At]);
  StringRef Kind = baseName(Group->Of->Name);
  if (primitiveOf(Code, Call) == Primitive::GroupBarrier) {
    if (groupSizeOf(Group->Of) == 0U || (Size == Threads && Size > 32))
      barrier(Call);
    else
      Races.syncGroups(Size, Now.Reach, Now.Open);
    return known(0);
  }
  Value Rank = perThread([&](unsigned Lane) { return Term{0, Lane % Size}; });
  bool IsFixed = Kind != "coalesced_group" && !Kind.ends_with("grid_group");
  if (Name == "thread_rank" && Kind.ends_with("grid_group"))
    return apply(Operator::Add, Rank,
                 apply(Operator::Mul, unknown(0), known(Threads)));
  if (Name == "thread_rank")
    return IsFixed || Now.Reach->isUniform() ? Rank : opaque(0, Rank);
  if (Name == "size" || Name == "num_threads")
    return IsFixed ? known(Size)
                   : apply(Operator::Mul, unknown(1),
                           known(Kind == "coalesced_group" ? 1 : Threads));
  if (Name == "meta_group_rank")
    return perThread([&](unsigned Lane) { return Term{0, Lane / Size}; });
  if (Name == "meta_group_size")
    return known(divideCeil(Threads, Size));
  if (Name == "thread_index" || Name == "group_index" || Name == "group_dim" ||
      Name == "dim_threads")
    return evaluateBuiltin(Node{.Name = Name == "thread_index"  ? "threadIdx"
                                        : Name == "group_index" ? "blockIdx"
                                                                : "blockDim"});
  if (is_contained({"reduce", "any", "all", "ballot"}, Name))
    return acrossGroups(Size, Call, opaque(0, Operands));
  if (Name.ends_with("_scan") || Name.starts_with("match"))
    return opaque(0, {acrossGroups(Size, Call, opaque(0, Operands)), Rank});
  return std::nullopt;
}

/// `min` and `max`, whose operands may come in either order.
static Value extremeOf(bool IsMin, const Value &A, const Value &B) {
  return generate(std::max(A->Lanes.size(), B->Lanes.size()),
                  A->Origins | B->Origins | Scattered, [&](unsigned Lane) {
                    auto [Low, High] = std::minmax((*A)[Lane], (*B)[Lane]);
                    if (Low.Unknown == High.Unknown)
                      return IsMin ? Low : High;
                    // An index that is clamped to a bound is most often itself.
                    int64_t Likely = Low.isKnown() && !IsMin ? Low.Offset : 0;
                    if (A->isUniform() != B->isUniform())
                      Likely = (*(A->isUniform() ? B : A))[Lane].Offset;
                    return Term{mix(Low.hash() + IsMin, High.hash()), Likely};
                  });
}

static std::optional<Value> callArithmetic(StringRef Name,
                                           ArrayRef<Value> Operands) {
  if (Operands.size() == 2 && (Name == "mul24" || Name == "umul24"))
    return apply(Operator::Mul, Operands[0], Operands[1]);
  if (Operands.size() == 2 && is_contained({"min", "max", "umin", "umax",
                                            "fmin", "fmax", "fminf", "fmaxf"},
                                           Name))
    return extremeOf(Name.contains("min"), Operands[0], Operands[1]);
  if (Value Bits =
          Operands.size() == 1 ? applyToBits(Name, Operands[0]) : nullptr)
    return Bits;
  if (!Operands.empty() &&
      is_contained({"builtin_expect", "move", "forward"}, Name))
    return Operands[0];
  if (Name == "dim3" || Name.starts_with("make_int") ||
      Name.starts_with("make_uint")) {
    Value Whole = unknown(0);
    for (auto [I, Part] : enumerate(Operands))
      Whole = withField(Whole, 4 * I, 0, Part);
    return Whole;
  }
  return std::nullopt;
}

Value Interpreter::callToolkit(const Node &Call) {
  StringRef Name = baseName(Call.Name);
  // The constructor of a CUB class keeps the address of its storage.
  if (Call.Name.contains("cub::") && !Call[0] && Call.Children.size() > 1 &&
      (Name.starts_with("Block") || Name.starts_with("Warp")))
    return withField(unknown(0), 0, 0, addressOf(*Call[1]));
  if (Name == "swap" && !Call[0] && Call.Children.size() == 3) {
    Value First = evaluate(Call[1]);
    store(*Call[1], addressOf(*Call[1]), typeOf(*Call[1]), evaluate(Call[2]));
    store(*Call[2], addressOf(*Call[2]), typeOf(*Call[2]), First);
    return First;
  }
  if (std::optional<Value> V =
          Call.Callee && !Call.Name.starts_with("wavelift::")
              ? std::nullopt
              : callContainer(Call))
    return *V;
  Primitive Kind = primitiveOf(Code, Call);
  SmallVector<Value> Operands;
  for (auto [I, Child] : enumerate(Call.Children)) {
    // The project's function may change what it is given a reference to.
    if (Call.Callee && Kind == Primitive::None && I != 0 &&
        I <= Call.Callee->Parameters.size() &&
        !Call.Name.starts_with("wavelift::") &&
        isMutableReference(Call.Callee->Parameters[I - 1]->Of)) {
      Operands.push_back(addressOf(*Child));
      continue;
    }
    // The toolkit's objects in shared memory look after themselves.
    bool IsOpaque =
        Child && Child->Of->Kind == TypeKind::Record &&
        Child->Of->Name.contains("::") && variableOf(Child) &&
        variableOf(Child)->Class >= Storage::Shared &&
        (Child == Call[0] || Child->Of->Name.starts_with("cuda::") ||
         Child->Of->Name.starts_with("cooperative_groups::"));
    Operands.push_back(IsOpaque ? unknown(0) : evaluate(Child));
  }
  if (isStopped())
    return known(0);
  if (Kind != Primitive::Shuffle)
    if (std::optional<Value> V = callGroup(Call, Operands))
      return *V;
  if (Operands.size() > 1 && (Name.ends_with("_sync") || Name == "syncwarp") &&
      Kind != Primitive::None && Kind != Primitive::OtherBarrier)
    Progress.meet({&Call, Operands[1], Now.Reach, Arms});

  switch (Kind) {
  case Primitive::BlockBarrier:
  case Primitive::BlockVote:
    barrier(Call);
    return acrossGroups(Threads, Call, Operands.back());
  case Primitive::WarpBarrier:
    Races.syncGroups(Setting.WarpSize, Now.Reach, Now.Open);
    return known(0);
  case Primitive::GroupBarrier:
  case Primitive::OtherBarrier:
    Now.Open.clear();
    return unknown(++Seeds);
  case Primitive::BlockCollective:
    return collective(Call, Operands);
  case Primitive::Shuffle:
    return shuffle(Call, Operands);
  case Primitive::WarpVote:
    return acrossGroups(warpWidth(Call), Call, Operands.back());
  case Primitive::Atomic:
    return atomic(Call, Operands);
  case Primitive::None:
    break;
  }
  if (Name == "lane_id" || Name == "LaneId")
    return perThread([Width = warpWidth(Call)](unsigned Lane) {
      return Term{0, Lane % Width};
    });
  if (std::optional<Value> V =
          callArithmetic(Name, ArrayRef(Operands).drop_front()))
    return *V;
  if (std::optional<Value> V = callOnPointers(Call, Operands))
    return *V;
  return callUnknown(Call, Operands);
}

} // namespace wavelift::lockstep
