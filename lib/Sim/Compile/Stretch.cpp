#include "Execute/Operations/Operations.h"
#include "Execute/Window.h"
#include <map>

using namespace llvm;

namespace wavelift::sim {

static bool canCompile(const Op &O) {
  return O.Computes != Formula::None ||
         is_contained({ops::move, ops::threadIndex, ops::blockIndex,
                       ops::laneIndex, ops::jump, ops::branch},
                      O.Run);
}

static ArrayRef<uint32_t> targetsOf(const Op &O) {
  return {O.Targets, size_t(O.Run == ops::branch
                                ? 2
                                : O.Run == ops::jump || O.Run == ops::repeat)};
}

/// For each operation, the first that jumps to it. A loop's header has a -1,
/// and so counts as entered from outside.
static std::vector<int64_t> findFirstSources(ArrayRef<Op> Ops) {
  std::vector<int64_t> Sources(Ops.size(), INT64_MAX);
  for (auto [At, O] : enumerate(Ops))
    for (uint32_t To : targetsOf(O))
      Sources[To] = To <= At ? -1 : std::min<int64_t>(Sources[To], At);
  return Sources;
}

void findStretches(FunctionCode &Code) {
  std::vector<Op> &Ops = Code.Ops;
  const std::vector<int64_t> Sources = findFirstSources(Ops);
  // Compiled code may pass these by.
  for (Op &O : Ops)
    O.Steps = O.Run != ops::jump && O.Run != ops::leave;
  for (uint32_t First = 0, End = 0; First < Ops.size();
       First = std::max(End, First + 1)) {
    if (Ops[First].Run == ops::jump)
      continue;
    // Where lanes are waiting, and after how few operations they get there.
    std::map<uint32_t, uint32_t> Ahead = {{First, 0}};
    bool Stores = false, UsesThreads = false;
    for (End = First;
         !Stores && End - First < Stretch::MostOperations &&
         Ahead.size() + 1 < Stretch::MostExits && canCompile(Ops[End]) &&
         Ahead.contains(End) && (End == First || Sources[End] >= First);
         ++End) {
      const uint32_t Next = End + 1, Steps = Ahead.extract(End).mapped() + 1;
      const ArrayRef<uint32_t> Targets = targetsOf(Ops[End]);
      for (uint32_t To : Targets.empty() ? ArrayRef(Next) : Targets) {
        uint32_t &Fewest = Ahead.try_emplace(To, Steps).first->second;
        Fewest = std::min(Fewest, Steps);
      }
      Stores = Ops[End].Computes == Formula::Store;
      UsesThreads |= Ops[End].Run == ops::threadIndex;
    }
    if (End == First || (End == First + 1 && !Ops[First].PartBytes &&
                         Ops[First].Run != ops::branch))
      continue;

    Stretch &New = Code.Stretches.emplace_back();
    New.First = First;
    New.End = End;
    New.Exits.push_back(End);
    for (uint32_t To : make_first_range(Ahead))
      if (To != End)
        New.Exits.push_back(To);
    for (New.Onward = End; Ops[New.Onward].Run == ops::jump;)
      New.Onward = Ops[New.Onward].Targets[0];
    New.Returns = Ops[New.Onward].Run == ops::leave;
    New.MakeStore = Stores ? storeMakerFor(Ops[End - 1]) : nullptr;
    New.Gains |= UsesThreads ? Stretch::GroupsInRows : 0;
    for (uint32_t At = First; At < End; ++At)
      Ops[At].Steps = 0;
    Ops[First].Steps = min_element(Ahead, less_second())->second;
    Ops[First].Starts = &New;
  }
}

} // namespace wavelift::sim
