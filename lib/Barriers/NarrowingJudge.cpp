#include "NarrowingJudge.h"

using namespace llvm;

namespace wavelift {

bool NarrowingJudge::allows(const Narrowings &Guards) {
  WasAsked = true;
  return IsDrafting ||
         (!Guards.empty() && Allowed.lookup(Guards.begin()->first) == Guards) ||
         narrowingKeepsResults(Code, Guards);
}

void NarrowingJudge::allowIfRight(ArrayRef<const Narrowings *> All) {
  constexpr size_t Few = 4;
  if (All.size() <= Few)
    return;
  Narrowings Together;
  size_t Count = 0;
  for (const Narrowings *Each : All) {
    Together.insert_range(*Each);
    Count += Each->size();
  }
  if (Together.size() != Count || !narrowingKeepsResults(Code, Together)) {
    allowIfRight(All.take_front(All.size() / 2));
    allowIfRight(All.drop_front(All.size() / 2));
    return;
  }
  for (const Narrowings *Each : All)
    for (const Node *Step : make_first_range(*Each))
      Allowed[Step] = *Each;
}

void NarrowingJudge::tryTogether(ArrayRef<RaceRepair> Drafts) {
  IsDrafting = false;
  const StatementIndex &Index = Code.facts<indexStatements>();
  std::map<Range, std::vector<const Narrowings *>> ByFunction;
  for (const RaceRepair &Each : Drafts)
    if (Each.Plan && !Each.Plan->Narrowed.empty())
      ByFunction[Index.functionOf(*statementOf(Each.Races.front()->First.At))
                     .Where]
          .push_back(&Each.Plan->Narrowed);
  for (const auto &All : make_second_range(ByFunction))
    allowIfRight(All);
}

} // namespace wavelift
