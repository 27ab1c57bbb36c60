#include "Interpreter.h"

using namespace llvm;

namespace wavelift::lockstep {

using enum Intrinsic::Operation;

AtomicModel::AtomicModel(Interpreter &All)
    : Run(All.Run), Flow(All.Flow), Stack(All.Stack), Shared(All.Shared),
      Data(All.Data), Store(All.Store), Evaluator(All.Evaluator) {}

/// An `atomic_ref` holds the address of its object as its first field.
Value AtomicModel::placeOf(const Node &Object) {
  return Object.Of->Name.ends_with("_ref")
             ? fieldOf(Evaluator.evaluate(&Object), 0, 0)
             : Evaluator.addressOf(Object);
}

static bool isResultUsed(const Node *N) {
  while (N->Parent && N->Parent->Kind == NodeKind::Cast)
    N = N->Parent;
  return !isStatement(*N);
}

static uint64_t sizeOfObject(const Node &At) {
  const Node *Place = At.Kind != NodeKind::Call || At[0] ? nullptr : At[1];
  return Place ? sizeOf(typeOf(*Place)->Element) : 1;
}

/// \p Operands are what it compares with, if anything, and then what it stores.
Value AtomicModel::perform(const Node &At, Intrinsic::Operation Does,
                           const Value &Where, ArrayRef<Value> Operands) {
  const Value New = Operands.empty() ? known(1) : Operands.back();
  bool IsLoad = Does == Load || Does == Wait ||
                (Does == CompareExchange && same(Operands.front(), New)) ||
                (New->constant() == 0 && (Does == Add || Does == Or));
  // A swap that expects what it has just read is a retry, and not a lock.
  bool IsRetry = Does == CompareExchange &&
                 (Operands.front()->Origins & (Polled | FromMemory));
  bool Tries = !IsLoad && isResultUsed(&At) &&
               (Does == Exchange || Does == CompareExchange ||
                (New->constant() && Does >= Min && Does <= Or));
  Signal Event = Store.signal(At, Where, New);
  Event.TakesLock = Tries && !IsRetry;
  if (IsRetry)
    Run.Progress.retry(Where);
  else if (IsLoad || Tries)
    Run.Progress.poll(Event);
  if (!IsLoad) {
    Run.Progress.store(Event);
    Store.noteGlobalStore(Where);
  }
  if (Does == Wait)
    Run.Progress.waitAt(Event, Flow.escapes());

  if (std::optional<Address> In = Shared.targetOf(Where);
      In && In->In == Space::Shared) {
    Shared.access(At, Where, sizeOfObject(At), Access::Atomic,
                  Does == Exchange || Does == Intrinsic::Operation::Store
                      ? New->constant()
                      : std::nullopt);
    Data.clobber(In->Object);
    if (!Tries && !IsLoad)
      Data.countStore(In->Object);
    if (Does == Wait)
      Shared.trustOwnOrdering(true);
  } else if (!In) {
    Shared.noteIfLost(At, Where);
  }
  SmallVector<Value> Inputs(Operands);
  Inputs.push_back(Where);
  Data.emit(Inputs);
  // A poll gives the same answer for as long as nobody else stores.
  if (!IsLoad)
    Inputs.push_back(
        Run.perThread([](unsigned Lane) { return Term{0, Lane}; }));
  return withoutOrigins(
      opaque(Tries || IsLoad ? Shared.barriers() : Run.newSeed(), Inputs,
             FromMemory | (Tries || IsLoad ? Polled : 0)),
      HidesAddress);
}

Value AtomicModel::call(const Node &Call) {
  std::optional<Intrinsic::Operation> Method = atomicMethodOf(Call);
  ArrayRef<const Node *> Arguments = Call.arguments();
  bool HasObject = Method && Call[0];
  Value Where = HasObject ? placeOf(*Call[0])
                          : Evaluator.evaluate(Arguments.consume_front());
  Intrinsic::Operation Does = Method.value_or(intrinsicNamed(Call.Name).Does);
  // The rest are the orders of memory and the scope.
  if (Method)
    Arguments =
        Arguments.take_front(Does == CompareExchange ? 2 : Does != Load);
  SmallVector<Value> Operands;
  Value Expected;
  for (const Node *Each : Arguments) {
    if (Method && Does == CompareExchange && !Expected) {
      Expected =
          HasObject ? Evaluator.addressOf(*Each) : Evaluator.evaluate(Each);
      Operands.push_back(Store.load(
          *Each, Expected,
          HasObject || !Each->Of->Element ? Each->Of : Each->Of->Element));
    } else {
      Operands.push_back(Evaluator.evaluate(Each));
    }
  }
  if (Flow.isStopped())
    return known(0);
  if (Operands.empty() && Does == CompareExchange)
    Does = None;
  Value Old = perform(Call, Does, Where, Operands);
  if (std::optional<Address> In =
          Expected ? Shared.targetOf(Expected) : std::nullopt;
      In && In->In == Space::Local)
    Stack.slot(In->Object) = opaque(0, Old);
  return Old;
}

Value AtomicModel::assign(const Node &N, const Value &New) {
  return perform(N, N.Op == Operator::None ? Intrinsic::Operation::Store : None,
                 placeOf(*N[0]), New);
}

Value AtomicModel::read(const Node &Cast) {
  return perform(Cast, Load, placeOf(*Cast[0]), {});
}

bool AtomicModel::signalFromAsm(const Node &Asm, ArrayRef<Value> Inputs) {
  auto [Opcode, Place] = Asm.Name.split('[');
  unsigned Operand = 0;
  if (!Place.ltrim().starts_with('%') ||
      Place.ltrim().drop_front().consumeInteger(10, Operand) ||
      Operand < Asm.Value || Operand - Asm.Value >= int64_t(Inputs.size()))
    return false;
  Signal Event = Store.signal(Asm, Inputs[Operand - Asm.Value], Inputs.back());
  Event.TakesLock = Opcode.contains("atom.") &&
                    (Opcode.contains(".cas") || Opcode.contains(".exch"));
  bool Polls = Event.TakesLock || Opcode.contains("ld.");
  if (Polls)
    Run.Progress.poll(Event);
  if (!Opcode.contains("ld."))
    Run.Progress.store(Event);
  return Polls && !Opcode.contains(".nc");
}

} // namespace wavelift::lockstep
