// The entry points of the guard mover, and the pieces of text that it builds
// on.

#include "GuardMover.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace wavelift {

GuardMover::GuardMover(const Program &Code, TextReader Read,
                       const Rewrite &Wanted)
    : Code(Code), Index(Code.facts<indexStatements>()), Read(std::move(Read)),
      Wanted(Wanted) {}

Lines GuardMover::decline(const Node &At, StringRef Reason) {
  if (Obstacle.Message.empty())
    Obstacle = {At.Site, Reason.str()};
  return {"{"};
}

GuardMover::Context GuardMover::contextFor(const Function &F,
                                           Range Level) const {
  return {&F, SourceLines(Code, Read, F, Level)};
}

std::string GuardMover::text(const Node &N, ArrayRef<Edit> Changes) {
  std::optional<std::string> Text = Here->Source.text(N.Spelled, N, Changes);
  if (!Text)
    decline(N, "this code is put together by macros");
  return Text.value_or("");
}

/// The text of an expression, fit to be an operand of `&&` or `?:`.
std::string GuardMover::operand(const Node &N) {
  const Node &Bare = *withoutCasts(&N);
  bool IsLoose = Bare.Kind == NodeKind::Conditional ||
                 Bare.Kind == NodeKind::Assign ||
                 Bare.Op == Operator::LogicalOr || Bare.Op == Operator::Comma;
  return IsLoose ? "(" + text(N) + ")" : text(N);
}

std::string GuardMover::textOf(const Guard &G) {
  Here->UsedGuard |= !G.empty();
  return join(map_range(G, [](const Clause &C) { return C.Text; }), " && ");
}

Lines GuardMover::copy(const Item &Each, ArrayRef<Edit> Changes) {
  const SourceLines &Source = Here->Source;
  Range Where = Each.Text;
  bool IsInside =
      all_of(Changes, [&](auto &E) { return Where.contains(E.Where); });
  if (!IsInside)
    Where = Source.innerText(Each.front());
  std::optional<std::string> Text = Source.text(Where, Each.front(), Changes);
  if (!Text)
    return decline(Each.front(), "this code is put together by macros");
  if (!(IsInside && Where == Source.withTrailer(Each.front().Site)) &&
      !StringRef(*Text).ends_with(';') && !StringRef(*Text).ends_with('}'))
    *Text += ';';
  return Source.split(*Text, Where);
}

Lines GuardMover::guarded(const Guard &G, Lines Body, bool NeedsBraces) {
  if (G.empty() || Body.empty())
    return Body;
  std::string Head = "if (" + textOf(G) + ")";
  constexpr size_t LongLine = 90;
  if (NeedsBraces || Body.size() != 1 ||
      Head.size() + Body[0].size() > LongLine)
    return Here->Source.braced(Head, std::move(Body));
  return {Head + " " + Body[0]};
}

Lines GuardMover::barrierAt(const Node &Statement, Point::Side Side) {
  Place At = placeOf({&Statement, Side});
  if (!Wanted.Barriers.contains(At))
    return {};
  Written.insert(At);
  return {Wanted.BarrierText};
}

bool GuardMover::isBesideNewBarrier(const Node &Statement) const {
  return !Wanted.Barriers.empty() &&
         (Wanted.Barriers.contains(placeOf({&Statement, Point::Before})) ||
          Wanted.Barriers.contains(placeOf({&Statement, Point::After})));
}

/// Whether the statement must be taken apart for all threads to pass through.
bool GuardMover::needsAll(const Node &Statement, const Guard &G) const {
  if (!Wanted.MendsExisting)
    return Wanted.Holders.contains(ownText(Statement));
  if (!G.empty())
    return reachesBarrier(Code, &Statement);
  return anyNode(&Statement, [&](const Node &N) {
    return isStatement(N) && !Index.allArrive({&N}, Arrival::Block) &&
           Index.arrivalAt({&N}) != Arrival::Never && reachesBarrier(Code, &N);
  });
}

/// Whether idle threads may evaluate it, and get what the others get.
bool GuardMover::isSteady(const Node *Expression) const {
  return isSafeWhenIdle(Expression) && !anyNode(Expression, [&](auto &N) {
           return N.Var && Here->Stale.contains(N.Var);
         });
}

/// The name of the type that a variable's declarator starts from.
static std::string typeNameOf(const Program &Code, const Variable *Var) {
  if (!Var || !Var->TypeRange)
    return "";
  const TokenFile &Tokens = Code.tokens(Var->TypeRange.File);
  std::string Name;
  for (const Token &Each : Tokens.tokens(Tokens.span(Var->TypeRange))) {
    if (Each.isOneOf({"auto", "unsigned", "signed", "long", "short", "int",
                      "float", "double", "typename", "struct"}))
      return "";
    if (!Each.isOneOf({"const", "volatile", "extern", "__shared__"}))
      Name += Each.Text;
  }
  return Name;
}

/// `G ? Value : 0`, for a value that idle threads must not compute. \p Like is
/// a variable whose declaration names the type, or null.
std::string GuardMover::orElse(const Guard &G, const std::string &Value,
                               const Type *Of, const Node &At,
                               const Variable *Like) {
  if (G.empty())
    return Value;
  if (StringRef(Value).starts_with('{'))
    decline(At, "idle threads would evaluate this list");
  // In a template, another instance may have another type.
  bool IsOpen = Here->In->Pattern || Here->In->IsDependent;
  bool IsNamed = !Of->Name.empty();
  std::string Name = IsOpen || IsNamed ? typeNameOf(Code, Like) : "";
  if (Name.empty() && !IsOpen && Of->Arguments.empty())
    Name = Of->Name;
  std::string Zero = Of->Kind == TypeKind::Pointer ? "nullptr"
                     : Of->Kind == TypeKind::Bool  ? "false"
                     : Name.empty()                ? "0"
                                                   : Name + "()";
  if (Of->Kind == TypeKind::Array || Of->Kind == TypeKind::Reference ||
      (IsNamed && Name.empty()))
    decline(At, "idle threads would need a value of this type");
  return textOf(G) + " ? " + Value + " : " + Zero;
}

void GuardMover::rewrite(const Node &Root) {
  // In an instance, the branches that `if constexpr` discards are missing.
  const Node *Statement = &Root;
  if (anyNode(Statement, [](const Node &N) { return N.IsConstexprIf; }))
    for (const Node *Twin : Index.twinsOf(Root))
      if (Index.functionOf(*Twin).IsDependent)
        Statement = Twin;
  Range Text = ownText(*Statement);
  if (!Text) {
    decline(Root, "this code is put together by macros");
    return;
  }
  Context Function = contextFor(Index.functionOf(*Statement), Text);
  Function.Names = std::move(NamesIn[Function.In->Where]);
  Function.Region = Statement;
  SaveAndRestore Inside(Here, &Function);
  replaceList(Statement, {}, nullptr);
  NamesIn[Function.In->Where] = std::move(Function.Names);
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

void GuardMover::insertBarrier(Point Where) {
  const Node &Statement = *Where.Statement;
  Range Text = placeOf(Where).first;
  SourceLines Source(Code, Read, Index.functionOf(Statement), Text);
  if (Where.At == Point::Before) {
    Edits.push_back(Source.insertBefore(Text, Wanted.BarrierText));
    return;
  }
  const Node *Partial = conditionalBarrierAfter(Code, Statement);
  if (Partial && Wanted.Scope == Arrival::Block && Text == Statement.Site)
    Edits.push_back({Source.withSemicolon(Partial->Site), Wanted.BarrierText});
  else
    Edits.push_back(Source.insertAfter(Text, Wanted.BarrierText));
}

std::optional<std::vector<Edit>> GuardMover::finish() {
  for (const auto &[At, Where] : Wanted.Barriers) {
    if (Written.contains(At) || Wanted.MendsExisting)
      continue;
    if (Where.At == Point::Leaving || !Index.allArrive(Where, Wanted.Scope))
      decline(*Where.Statement, "not all threads are shown to come here");
    else
      insertBarrier(Where);
  }
  if (!Obstacle.Message.empty())
    return std::nullopt;
  return Edits;
}

} // namespace wavelift
