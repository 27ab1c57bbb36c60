#include "wavelift/Barriers/StatementIndex.h"

using namespace llvm;

namespace wavelift {

/// Whether a statement before or after it comes from the same use of a macro.
static bool sharesSite(const Node &Statement, bool Before, bool After) {
  bool IsPast = false;
  for (const Node *Sibling : Statement.Parent->Children) {
    if (Sibling == &Statement)
      IsPast = true;
    else if (Sibling && Sibling->Kind != NodeKind::Empty &&
             Sibling->Site == Statement.Site && (IsPast ? After : Before))
      return true;
  }
  return false;
}

static bool isInFileLevelParent(const Node &Statement) {
  return Statement.Parent && Statement.Parent->Site != Statement.Site;
}

const Node *listOf(const Node &Statement) {
  const Node *Up = Statement.Parent;
  while (Up && Up->Kind == NodeKind::Case)
    Up = Up->Parent;
  return Up && Up->Kind == NodeKind::Block ? Up : nullptr;
}

Range ownText(const Node &Statement) {
  if (Statement.Spelled == Statement.Site)
    return Statement.Site;
  // A macro that holds its own semicolon is not exactly its statement.
  bool IsWholeUse =
      isInFileLevelParent(Statement) && !sharesSite(Statement, true, true);
  return IsWholeUse ? Statement.Site : Statement.Spelled;
}

WrittenPoint writtenPointOf(Point Where) {
  const Node &Statement = *Where.Statement;
  bool IsAtEdge = Statement.Spelled != Statement.Site &&
                  Where.At != Point::Leaving &&
                  isInFileLevelParent(Statement) &&
                  !sharesSite(Statement, Where.At == Point::Before,
                              Where.At == Point::After);
  return {IsAtEdge ? Statement.Site : ownText(Statement), Where.At};
}

StatementIndex::StatementIndex(const Program &Code)
    : Code(Code), Facts(Code.facts<findBlockFacts>()) {
  for (const Function *F : Code.functions()) {
    Bodies[F->Body] = F;
    if (F->IsDevice || F->IsKernel)
      forEachNode(F->Body, [&](const Node &N) {
        if (isStatement(N))
          Twins[{ownText(N), N.Kind}].push_back(&N);
      });
  }
  for (const std::vector<const Node *> &All : make_second_range(Twins))
    for (const Node *Twin : All)
      if (auto Seen = Facts.Statements.find(Twin);
          Seen != Facts.Statements.end())
        Worst[All.front()].join(Seen->second);
}

ArrayRef<const Node *> StatementIndex::twinsOf(const Node &Statement) const {
  auto It = Twins.find({ownText(Statement), Statement.Kind});
  return It == Twins.end() ? ArrayRef<const Node *>() : ArrayRef(It->second);
}

StatementFacts StatementIndex::factsOf(const Node &Statement) const {
  ArrayRef<const Node *> All = twinsOf(Statement);
  return All.empty() ? StatementFacts() : Worst.lookup(All.front());
}

bool StatementIndex::canHoldBarrier(Point Where) const {
  const Node &Statement = *Where.Statement;
  Range Text = writtenPointOf(Where).first;
  const Function &In = functionOf(Statement);
  if (!Text || !Statement.Parent || !Code.file(Text.File).IsEditable ||
      In.IsHost || Statement.Kind == NodeKind::Empty ||
      Statement.Kind == NodeKind::Case ||
      Statement.Parent->Kind == NodeKind::Switch ||
      (Where.At == Point::Leaving && In.Returns->Kind == TypeKind::Reference))
    return false;
  // A constructor's member initialisers are listed as statements of its body.
  if (In.IsConstructor && !In.Body->Site.contains(Statement.Site))
    return false;
  // An instance of a fold expression has the text of just one operand.
  if (Code.tokens(Text.File)
          .before(Code.tokenAt(Text).Index)
          .isOneOf({"(", ","}) &&
      Statement.isExpression() && (In.Pattern || In.IsDependent))
    return false;
  if (Text == Statement.Site)
    return true;
  // In a macro's definition, each of its uses must have been seen to run.
  ArrayRef<const Node *> All = twinsOf(Statement);
  return all_of(All, [&](const Node *Use) {
    bool Fits = listOf(*Use) || Use->Parent->Site == Use->Site;
    return Fits && any_of(All, [&](const Node *Copy) {
             return Copy->Site == Use->Site && Facts.Statements.contains(Copy);
           });
  });
}

const Function &StatementIndex::functionOf(const Node &N) const {
  const Node *Root = &N;
  while (!Bodies.contains(Root) && Root->Parent)
    Root = Root->Parent;
  // A default argument is a tree of its own, which no fix touches.
  const Function *Found = Bodies.lookup(Root);
  return Found ? *Found : *Code.functions().front();
}

bool StatementIndex::hasSeveralCallers(const Node &N) const {
  const Function &In = functionOf(N);
  return !In.IsKernel && count_if(Code.usesOf(In), [](const FunctionUse &Use) {
                           return Use.Site->Kind == NodeKind::Call;
                         }) > 1;
}

bool StatementIndex::readsShared(const Node *Root) const {
  return anyNode(Root,
                 [&](const Node &N) { return Facts.SharedReads.contains(&N); });
}

} // namespace wavelift
