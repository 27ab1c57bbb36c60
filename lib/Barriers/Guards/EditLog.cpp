#include "FunctionRewriter.h"

using namespace llvm;

namespace wavelift::guards {

Lines EditLog::decline(const Node &At, StringRef Reason) {
  if (Obstacle.Message.empty())
    Obstacle = {At.Site, Reason.str()};
  return {"{"};
}

Lines EditLog::barrierAt(const Node &Statement, Point::Side Side) {
  WrittenPoint At = writtenPointOf({&Statement, Side});
  if (!Wanted.Barriers.contains(At))
    return {};
  Written.insert(At);
  return {Wanted.BarrierText};
}

bool EditLog::isBesideNewBarrier(const Node &Statement) const {
  return !Wanted.Barriers.empty() &&
         (Wanted.Barriers.contains(
              writtenPointOf({&Statement, Point::Before})) ||
          Wanted.Barriers.contains(writtenPointOf({&Statement, Point::After})));
}

bool EditLog::needsAll(const Node &Statement, const Guard &G) const {
  if (!Wanted.MendsExisting)
    return Wanted.Holders.contains(ownText(Statement));
  if (!G.empty())
    return reachesBarrier(Code, &Statement);
  return anyNode(&Statement, [&](const Node &N) {
    return isStatement(N) && !Index.allArrive({&N}, Arrival::Block) &&
           Index.arrivalAt({&N}) != Arrival::Never && reachesBarrier(Code, &N);
  });
}

/// The `if (gap > 32) __syncthreads();` that follows a statement, if any.
static const Node *conditionalBarrierAfter(const Program &Code,
                                           const Node &Statement) {
  auto Later =
      drop_begin(make_range(find(Statement.Parent->Children, &Statement),
                            Statement.Parent->Children.end()));
  auto Next =
      find_if(Later, [](auto *N) { return N && N->Kind != NodeKind::Empty; });
  if (Next == Later.end() || (*Next)->Kind != NodeKind::If)
    return nullptr;
  const Node &If = **Next;
  const Node *Then = If[2];
  if (Then->Kind == NodeKind::Block && Then->Children.size() == 1)
    Then = (*Then)[0];
  return If.SiteIsExact && !If[0] && !If[3] && isHarmless(Code, If[1]) &&
                 primitiveOf(Code, *Then) == Primitive::BlockBarrier
             ? &If
             : nullptr;
}

void EditLog::insertBarrier(Point Where) {
  const Node &Statement = *Where.Statement;
  Range Text = writtenPointOf(Where).first;
  SourceLines Source(Code, Read, Index.functionOf(Statement), Text);
  if (Where.At == Point::Before) {
    addEdit(Source.insertBefore(Text, Wanted.BarrierText));
    return;
  }
  const Node *Partial = conditionalBarrierAfter(Code, Statement);
  if (Partial && Wanted.Scope == Arrival::Block && Text == Statement.Site)
    addEdit({Source.withSemicolon(Partial->Site), Wanted.BarrierText});
  else
    addEdit(Source.insertAfter(Text, Wanted.BarrierText));
}

std::optional<std::vector<Edit>> EditLog::finish() {
  for (const auto &[At, Where] : Wanted.Barriers) {
    if (Written.contains(At) || Wanted.MendsExisting)
      continue;
    if (Where.At == Point::Leaving || !(Wanted.BesideOthers.contains(At) ||
                                        Index.allArrive(Where, Wanted.Scope)))
      decline(*Where.Statement, "not all threads are shown to come here");
    else
      insertBarrier(Where);
  }
  if (!Obstacle.Message.empty())
    return std::nullopt;
  return Edits;
}

} // namespace wavelift::guards
