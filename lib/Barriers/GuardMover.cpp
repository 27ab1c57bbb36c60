#include "wavelift/Barriers/GuardMover.h"
#include "Guards/FunctionRewriter.h"

using namespace llvm;

namespace wavelift {

using namespace guards;

struct GuardMover::Parts {
  EditLog Log;
  GuardedHelpers Helpers{Log};
  /// The names that earlier regions have declared in each function.
  std::map<Range, std::set<std::string>> NamesIn;
};

GuardMover::GuardMover(const Program &Code, TextReader Read,
                       const Rewrite &Wanted)
    : Own(new Parts{.Log = {Code, std::move(Read), Wanted},
                    .NamesIn = Wanted.TakenNames}) {}

GuardMover::~GuardMover() = default;

void GuardMover::rewrite(const Node &Root) {
  EditLog &Log = Own->Log;
  // In an instance, the branches that `if constexpr` discards are missing.
  const Node *Statement = &Root;
  if (anyNode(Statement, [](const Node &N) { return N.IsConstexprIf; }))
    for (const Node *Twin : Log.Index.twinsOf(Root))
      if (Log.Index.functionOf(*Twin).IsDependent)
        Statement = Twin;
  Range Text = ownText(*Statement);
  if (!Text) {
    Log.decline(Root, "this code is put together by macros");
    return;
  }
  const Function &In = Log.Index.functionOf(*Statement);
  FunctionRewriter Rewriter(Log, Own->Helpers, In, *Statement, Text);
  Rewriter.Writer.newNames() = std::move(Own->NamesIn[In.Where]);
  Rewriter.Lists.replaceList(Statement, {}, nullptr);
  Own->NamesIn[In.Where] = std::move(Rewriter.Writer.newNames());
}

void GuardMover::rewriteBody(const Function &Root, bool TakesGuard) {
  EditLog &Log = Own->Log;
  const Function &F = asWritten(Root);
  if (TakesGuard) {
    Own->Helpers.rewriteHelper(F, {}, {});
    return;
  }
  FunctionRewriter Rewriter(Log, Own->Helpers, F, *F.Body, F.Body->Site);
  auto IsKept = [&](const Node *Each) {
    return !Log.needsAll(*Each, {}) &&
           Rewriter.Jumper.jumpsToFlag(*Each, *F.Body).empty() &&
           (!Log.isBesideNewBarrier(*Each) ||
            Log.Index.allArrive({Each, Point::After}, Arrival::Block));
  };
  ArrayRef<const Node *> Changed = F.Body->Children.drop_while(IsKept);
  while (!Changed.empty() && IsKept(Changed.back()))
    Changed = Changed.drop_back();
  if (Changed.empty() || !F.Body->SiteIsExact)
    Log.decline(*F.Body, "the threads part in a way that cannot be rewritten");
  else
    Rewriter.Lists.replaceList(Changed, {}, F.Body);
}

std::optional<std::vector<Edit>> GuardMover::finish() {
  return Own->Log.finish();
}

std::set<Range> GuardMover::guardedHelpers() const {
  return Own->Helpers.guardedHelpers();
}

const std::set<WrittenPoint> &GuardMover::written() const {
  return Own->Log.written();
}

const std::map<Range, std::set<std::string>> &GuardMover::takenNames() const {
  return Own->NamesIn;
}

const Note &GuardMover::obstacle() const { return Own->Log.obstacle(); }

} // namespace wavelift
