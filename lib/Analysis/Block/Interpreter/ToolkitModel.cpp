#include "Interpreter.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace wavelift::lockstep {

ToolkitModel::ToolkitModel(Interpreter &All)
    : Code(All.Run.Code), Setting(All.Run.Setting), Threads(All.Run.Threads),
      Run(All.Run), Flow(All.Flow), Shared(All.Shared), Data(All.Data),
      Store(All.Store), Evaluator(All.Evaluator), Caller(All.Caller),
      Library(All.Library), Atomics(All.Atomics), Stack(All.Stack) {}

void ToolkitModel::executeAsm(const Node &Asm) {
  if (isBlockBarrier(Code, Asm))
    return Shared.barrier(Asm);
  SmallVector<Value> Inputs;
  for (const Node *Input : Asm.Children.drop_front(Asm.Value))
    Inputs.push_back(Evaluator.evaluate(Input));
  if (Asm.Name.contains("bar.warp")) {
    Run.Races.syncGroups(32, Flow.now().Active, Flow.now().Open);
  } else if (Asm.Name.contains("bar.") || Asm.Name.contains("barrier")) {
    // The second operand of a named barrier counts its threads.
    StringRef Count = Asm.Name.split(',').second.trim(" ;\t\n");
    int64_t Written = 0;
    waitInGroups(Asm.Name.contains("mbarrier")     ? std::nullopt
                 : !Count.getAsInteger(0, Written) ? Written
                 : Inputs.size() == 2              ? Inputs[1]->constant()
                                                   : std::nullopt);
  }
  Library.touchFromAsm(Asm, Inputs);
  bool Polls = Atomics.signalFromAsm(Asm, Inputs);
  Value Lane = Run.perThread([](unsigned I) { return Term{0, I % 32}; });
  if (Asm.Name.contains("lane") || Asm.Name.contains("tid") ||
      Asm.Name.contains("shfl"))
    Inputs.push_back(Lane);
  Value Computed = opaque(hashText(Asm.Name), Inputs, Polls ? Polled : 0);
  Data.emit(Computed);
  if (Asm.Name.contains("%laneid"))
    Computed = Lane;
  if (Asm.Name.contains('['))
    Computed = withoutOrigins(Computed, HidesAddress);
  else if (Asm.Name.contains("cvta") && Inputs.size() == 1)
    Computed = Inputs[0];
  for (const Node *Output : Asm.Children.take_front(Asm.Value))
    Store.store(*Output, Evaluator.addressOf(*Output), typeOf(*Output),
                Computed);
}

unsigned ToolkitModel::warpWidth(const Node &Call) {
  if (Call.Name.starts_with("wavelift::"))
    return 32;
  Run.Result.ReadsWarpSize = true;
  return Setting.WarpSize;
}

/// One value for each group of \p Width threads, to which they all contribute.
Value ToolkitModel::acrossGroups(unsigned Width, const Node &Call,
                                 const Value &Operand) {
  Value Own = opaque(hashText(Call.Name), {Operand, Flow.now().Active});
  uint64_t Hash = 0;
  return generate(Threads, Own->Origins | FromMemory, [&](unsigned Lane) {
    if (Lane % Width == 0) {
      Hash = 0;
      for (unsigned I = Lane; I != std::min(Lane + Width, Threads); ++I)
        if (!(*Flow.now().Active)[I].isZero())
          Hash = mix(Hash, (*Own)[I].Unknown);
    }
    return Term{mix(Hash), 0};
  });
}

Value ToolkitModel::shuffle(const Node &Call, ArrayRef<Value> Operands) {
  using enum Intrinsic::Operation;
  const Intrinsic &Called = intrinsicNamed(Call.Name);
  unsigned Width = Call[0] ? groupSize(*Call[0], Operands[0]) : warpWidth(Call);
  Operands =
      Operands.drop_front(Called.Spelled == Intrinsic::Form::Masked ? 2 : 1);
  if (Operands.size() < 2)
    return opaque(Run.newSeed(), Operands);
  if (int64_t Given =
          Operands.size() > 2 ? Operands[2]->constant().value_or(0) : 0;
      Given > 0 && Given < Width)
    Width = Given;
  Value Sent =
      Operands[0]->Fields.empty() ? Operands[0] : opaque(0, Operands[0]);
  bool IsIndexed = Called.Does == Pick;
  Value FromAny =
      Operands[1]->Stride != 0 ? acrossGroups(Width, Call, Sent) : Sent;
  return generate(Threads, Sent->Origins | Scattered, [&](unsigned Lane) {
    const Term &By = (*Operands[1])[Lane];
    if (!By.isKnown())
      return Term{
          mix((*FromAny)[Lane].hash() + (IsIndexed ? 0 : Lane), By.hash()), 0};
    int64_t Own = Lane % Width;
    int64_t From = IsIndexed                  ? mod(By.Offset, Width)
                   : Called.Does == Butterfly ? Own ^ By.Offset
                   : Called.Does == Up        ? Own - By.Offset
                                              : Own + By.Offset;
    bool IsThere = From >= 0 && From < Width && Lane - Own + From < Threads;
    return (*Sent)[IsThere ? Lane - Own + From : Lane];
  });
}

/// A barrier for the lanes that \p Mask names, which must all call it together.
void ToolkitModel::meet(const Node &Call, const Value &Mask) {
  Run.Progress.meet(
      {{&Call, Stack.calls()}, Mask, Flow.now().Active, Flow.arms()},
      Flow.escapes());
}

/// The mask of each thread's tile.
Value ToolkitModel::maskOfTiles(unsigned Size) const {
  return Run.perThread([&](unsigned Lane) {
    return Term{0, int64_t(maskTrailingOnes<uint32_t>(std::min(Size, 32U)))
                       << (Lane % 32 / Size * Size)};
  });
}

/// An mbarrier, a pipeline or a named barrier. It is trusted to order all
/// threads, unless it is plainly for fewer.
void ToolkitModel::waitAtOtherBarrier(const Node &Call,
                                      ArrayRef<Value> Operands) {
  constexpr int64_t ThreadScope = 3;
  const Type *Object = Call[0] ? Call[0]->Of : nullptr;
  if (Object && !Object->Arguments.empty() &&
      Object->Arguments.front() == ThreadScope)
    return;
  std::optional<int64_t> Width;
  if (Object && isObject(*Call[0]) && isHarmlessAddress(Code, Call[0])) {
    Value Where = Evaluator.addressOf(*Call[0]);
    Width = Where->isUniform() ? Threads : count(Where->Lanes, (*Where)[0]);
    Run.Progress.waitAt(Store.signal(Call, unknown(0), known(0)),
                        Flow.escapes());
  } else if (Call.Name.ends_with("_count")) {
    Width = Operands.back()->constant();
  }
  waitInGroups(Width);
}

void ToolkitModel::waitInGroups(std::optional<int64_t> Width) {
  if (Width > 0 && Width < Threads && Flow.now().Active->isUniform())
    Run.Races.syncGroups(*Width, Flow.now().Active, Flow.now().Open);
  else
    Flow.now().Open.clear();
}

/// CUB's block classes write their storage, wait for the block, and read it.
Value ToolkitModel::collective(const Node &Call, ArrayRef<Value> Operands) {
  Value Storage = fieldOf(Operands[0], 0, 0);
  if (!Shared.targetOf(Storage))
    Storage =
        Shared.sharedObject(Call[0] ? Call[0]->Of : nullptr, {"TempStorage"});
  Shared.access(Call, Storage, 1, Access::Collective);
  Shared.barrier(Call);
  Shared.access(Call, Storage, 1, Access::Collective);
  Value Own = Run.anything();
  Value All = acrossGroups(Threads, Call, opaque(0, Operands));
  Value Returned = opaque(0, {Own, All}, FromMemory);
  // A scan's third operand, if it is a plain variable, is the block's total.
  for (auto [I, Argument] : enumerate(Call.arguments()))
    if (const Variable *Var = variableOf(Argument);
        Var && Var->Class == Storage::Local && Call.Name.contains("Scan") &&
        I != 0 && !isKind(Var->Of, TypeKind::Array))
      Store.store(*Argument, Evaluator.addressOf(*Argument), typeOf(*Argument),
                  I == 1 ? Returned : All);
  return Returned;
}

/// A group whose type does not tell its size holds that as its first field.
unsigned ToolkitModel::groupSize(const Node &Group, const Value &Handle) const {
  std::optional<int64_t> Size = groupSizeOf(Group.Of);
  if (!Size)
    Size = fieldOf(Handle, 0, 0)->constant();
  if (!Size && baseName(Group.Of->Name).contains("tile"))
    Size = 32;
  return Size > 0 && Size < Threads ? *Size : Threads;
}

std::optional<Value> ToolkitModel::callGroup(const Node &Call,
                                             ArrayRef<Value> Operands) {
  StringRef Name = baseName(Call.Name);
  auto Handle = [&](int64_t Size) {
    return withField(unknown(Size), 0, 0, known(Size));
  };
  // The second field stands for the lanes of a coalesced group.
  if (std::optional<unsigned> Size = groupSizeOf(Call.Of))
    return baseName(Call.Of->Name) != "coalesced_group"
               ? Handle(*Size)
               : withField(Handle(*Size), 8, 0,
                           Name == "coalesced_threads"
                               ? acrossGroups(32, Call, known(0))
                               : opaque(Run.newSeed(), Operands));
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
  if (is_contained({Primitive::GroupBarrier, Primitive::OtherBarrier},
                   primitiveOf(Code, Call))) {
    if (groupSizeOf(Group->Of) == 0U || (Size == Threads && Size > 32))
      Shared.barrier(Call);
    else
      Run.Races.syncGroups(Size, Flow.now().Active, Flow.now().Open);
    return known(0);
  }
  Value Rank =
      Run.perThread([&](unsigned Lane) { return Term{0, Lane % Size}; });
  bool IsFixed = Kind != "coalesced_group" && !Kind.ends_with("grid_group");
  if (Name == "thread_rank" && Kind.ends_with("grid_group"))
    return apply(Operator::Add, Rank,
                 apply(Operator::Mul, unknown(0), known(Threads)));
  if (Name == "thread_rank")
    return IsFixed || Flow.now().Active->isUniform() ? Rank : opaque(0, Rank);
  if (Name == "size" || Name == "num_threads")
    return IsFixed ? known(Size)
                   : apply(Operator::Mul, unknown(1),
                           known(Kind == "coalesced_group" ? 1 : Threads));
  if (Name == "meta_group_rank")
    return Run.perThread([&](unsigned Lane) { return Term{0, Lane / Size}; });
  if (Name == "meta_group_size")
    return known(divideCeil(Threads, Size));
  if (Name == "thread_index" || Name == "group_index" || Name == "group_dim" ||
      Name == "dim_threads")
    return Evaluator.evaluateBuiltin(
        Node{.Name = Name == "thread_index"  ? "threadIdx"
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
  Value Extreme =
      generate(std::max(A->Lanes.size(), B->Lanes.size()),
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
  std::optional<int64_t> Limit = A->constant() ? A->constant() : B->constant();
  if (!Limit || Extreme->Stride == 0 || !isInt<32>(*Limit))
    return Extreme;
  return IsMin ? within(Extreme, -ValueData::Unbounded, *Limit)
               : within(Extreme, *Limit, ValueData::Unbounded);
}

static std::optional<Value> callArithmetic(StringRef Name,
                                           ArrayRef<Value> Operands) {
  if (Operands.size() == 2 && (Name == "mul24" || Name == "umul24"))
    return apply(Operator::Mul, Operands[0], Operands[1]);
  // Those of ported PTX.
  if (Operands.size() == 2 && (Name == "is_ne" || Name == "is_eq"))
    return apply(Name == "is_ne" ? Operator::NotEqual : Operator::Equal,
                 Operands[0], Operands[1]);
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

/// Tells the progress finder of a call that other lanes take part in.
void ToolkitModel::noteCollective(const Node &Call, Primitive Kind,
                                  ArrayRef<Value> Operands) {
  StringRef Name = baseName(Call.Name);
  unsigned At = Call[0] || Call.Children.size() == 1 ? 0 : 1;
  const Type *Group = Call[At] ? Call[At]->Of : nullptr;
  StringRef Class = Group ? baseName(Group->Name) : "";
  bool Combines = Kind != Primitive::None || Name == "reduce" ||
                  Name.ends_with("_scan") || Name.starts_with("match");
  if (!Call[0] && (Kind == Primitive::Shuffle || Kind == Primitive::WarpVote) &&
      intrinsicNamed(Name).Does != Intrinsic::Operation::ActiveMask)
    Run.Races.converge(32, Flow.now().Active, Flow.now().Open);
  if (Call[0] && Class.starts_with("Warp") && Group->Name.contains("cub::"))
    meet(Call, maskOfTiles(Group->Arguments.empty() || Group->Arguments[0] < 1
                               ? 32
                               : Group->Arguments[0]));
  else if (Combines && Class == "coalesced_group")
    meet(Call, fieldOf(Operands[At], 8, 0));
  else if (Combines && (Class.contains("tile") || Class == "thread_group") &&
           groupSize(*Call[At], Operands[At]) <= 32)
    meet(Call, maskOfTiles(groupSize(*Call[At], Operands[At])));
  else if (intrinsicNamed(Name).Spelled == Intrinsic::Form::Masked)
    meet(Call, Operands.size() > 1 ? Operands[1] : known(UINT32_MAX));
  else if (is_contained({Primitive::Shuffle, Primitive::WarpVote,
                         Primitive::WarpBarrier},
                        Kind))
    Run.Progress.converge(Flow.arms(), Flow.escapes());
  else if (Call[0] && (Name.starts_with("arrive") ||
                       Name == "producer_commit" || Name == "consumer_release"))
    Run.Progress.store(Store.signal(Call, unknown(0), known(0)));
}

Value ToolkitModel::callToolkit(const Node &Call) {
  StringRef Name = baseName(Call.Name);
  // The constructor of a CUB class keeps the address of its storage.
  if (Call.Name.contains("cub::") && !Call[0] && Call.Children.size() > 1 &&
      (Name.starts_with("Block") || Name.starts_with("Warp")))
    return withField(unknown(0), 0, 0, Evaluator.addressOf(*Call[1]));
  if (Name == "swap" && !Call[0] && Call.Children.size() == 3) {
    Value First = Evaluator.evaluate(Call[1]);
    Store.store(*Call[1], Evaluator.addressOf(*Call[1]), typeOf(*Call[1]),
                Evaluator.evaluate(Call[2]));
    Store.store(*Call[2], Evaluator.addressOf(*Call[2]), typeOf(*Call[2]),
                First);
    return First;
  }
  if (std::optional<Value> V =
          Call.Callee && !Call.Name.starts_with("wavelift::")
              ? std::nullopt
              : Library.callContainer(Call))
    return *V;
  if (isAtomicObject(Call.Of) && Name.ends_with("_ref") &&
      Call.arguments().size() == 1)
    return withField(unknown(0), 0, 0, Evaluator.addressOf(*Call[1]));
  Primitive Kind = primitiveOf(Code, Call);
  if (Kind == Primitive::Atomic)
    return Atomics.call(Call);
  SmallVector<Value> Operands;
  for (auto [I, Child] : enumerate(Call.Children)) {
    // The project's function may change what it is given a reference to.
    if (Call.Callee && Kind == Primitive::None && I != 0 &&
        I <= Call.Callee->Parameters.size() &&
        !Call.Name.starts_with("wavelift::") &&
        isMutableReference(Call.Callee->Parameters[I - 1]->Of)) {
      Operands.push_back(Evaluator.addressOf(*Child));
      continue;
    }
    // The toolkit's objects in shared memory look after themselves.
    bool IsOpaque =
        Child && Child->Of->Kind == TypeKind::Record &&
        Child->Of->Name.contains("::") && variableOf(Child) &&
        variableOf(Child)->Class >= Storage::Shared &&
        (Child == Call[0] || Child->Of->Name.starts_with("cuda::") ||
         Child->Of->Name.starts_with("cooperative_groups::"));
    Operands.push_back(IsOpaque ? unknown(0) : Evaluator.evaluate(Child));
  }
  if (Flow.isStopped())
    return known(0);
  noteCollective(Call, Kind, Operands);
  if (Kind != Primitive::Shuffle)
    if (std::optional<Value> V = callGroup(Call, Operands))
      return *V;

  switch (Kind) {
  case Primitive::BlockBarrier:
  case Primitive::BlockVote:
    Shared.barrier(Call);
    return withoutOrigins(acrossGroups(Threads, Call, Operands.back()), Polled);
  case Primitive::WarpBarrier:
    Run.Races.syncGroups(Setting.WarpSize, Flow.now().Active, Flow.now().Open);
    return known(0);
  case Primitive::GroupBarrier:
  case Primitive::OtherBarrier:
    waitAtOtherBarrier(Call, Operands);
    return unknown(Run.newSeed());
  case Primitive::BlockCollective:
    return collective(Call, Operands);
  case Primitive::Shuffle:
    return shuffle(Call, Operands);
  case Primitive::WarpVote:
    return acrossGroups(warpWidth(Call), Call, Operands.back());
  case Primitive::Atomic:
  case Primitive::None:
    break;
  }
  if (Name == "ldcv" && Operands.size() == 2) {
    Run.Progress.poll(Store.signal(Call, Operands[1], known(0)));
    return withOrigins(contentsOf(Shared.barriers(), Operands[1]), Polled);
  }
  if (Name == "lane_id" || Name == "LaneId")
    return Run.perThread([Width = warpWidth(Call)](unsigned Lane) {
      return Term{0, Lane % Width};
    });
  if (std::optional<Value> V =
          callArithmetic(Name, ArrayRef(Operands).drop_front()))
    return *V;
  if (std::optional<Value> V = Library.callOnPointers(Call, Operands))
    return *V;
  return Caller.callUnknown(Call, Operands);
}

} // namespace wavelift::lockstep
