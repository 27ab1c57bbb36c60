#include "Block/Interpreter/Interpreter.h"

using namespace llvm;

namespace wavelift::lockstep {

CallStack::CallStack(Interpreter &All) : Flow(All.Flow) {}

Value CallStack::self() const {
  for (const Frame &Each : reverse(Frames))
    if (Each.This)
      return Each.This;
  return known(0);
}

void CallStack::enter(const Function &F, Value This, const Node *Call) {
  Frames.push_back({&F, SlotCount, std::move(This)});
  if (Call)
    Calls.push_back(Call);
}

void CallStack::leave() {
  SlotCount = frame().FirstSlot;
  Flow.now().Slots.resize(SlotCount);
  Calls.pop_back();
  Frames.pop_back();
}

/// Gives a value a slot that no name has, and returns its address.
Value CallStack::addressOfCopy(Value Contents) {
  slot(SlotCount) = std::move(Contents);
  return addressOfSlot(SlotCount++);
}

unsigned CallStack::slotFor(const void *Key) {
  auto [It, IsNew] = frame().SlotOf.try_emplace(Key, SlotCount);
  SlotCount += IsNew;
  return It->second;
}

std::optional<unsigned> CallStack::findSlot(const Variable &Var) const {
  for (const Frame &Each : reverse(Frames))
    if (auto Found = Each.SlotOf.find(&Var); Found != Each.SlotOf.end())
      return Found->second;
  return std::nullopt;
}

Value &CallStack::slot(unsigned Index) {
  if (Index >= Flow.now().Slots.size())
    Flow.now().Slots.resize(Index + 1);
  return Flow.now().Slots[Index];
}

Value CallStack::addressOfSlot(unsigned Index) const {
  return known(Address{Space::Local, Index}.encode());
}

Value CallStack::temporary(const Node &N, Value Contents) {
  unsigned Index = slotFor(&N);
  slot(Index) = std::move(Contents);
  return addressOfSlot(Index);
}

} // namespace wavelift::lockstep
