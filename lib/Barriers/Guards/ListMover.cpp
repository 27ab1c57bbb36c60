#include "FunctionRewriter.h"

using namespace llvm;

namespace wavelift::guards {

ListMover::ListMover(FunctionRewriter &All)
    : Code(All.Log.Code), Read(All.Log.Read), Wanted(All.Log.Wanted),
      In(All.In), Log(All.Log), Writer(All.Writer), Idle(All.Idle),
      Jumper(All.Jumper), Controls(All.Controls) {}

std::vector<Item> ListMover::itemsOf(ArrayRef<const Node *> Statements,
                                     const Guard &G, const Node *Block) {
  const SourceLines &Source = Writer.source();
  auto IsTakenApart = [&](const Node *Each) {
    return Log.needsAll(*Each, G) ||
           (Wanted.Barriers.contains({Each->Spelled, Point::After}) ||
            Wanted.Barriers.contains({Each->Spelled, Point::Before}));
  };
  std::vector<Item> Items;
  Range Last = Block ? Source.innerText(*Block) : Range();
  Last.End = Last.Begin + 1;
  while (!Statements.empty()) {
    const Node &First = *Statements.front();
    Item New{Statements.take_front(), ownText(First)};
    ArrayRef<const Node *> Use = Statements.take_while(
        [&](const Node *Each) { return Each->Site == First.Site; });
    bool IsWholeUse = !Source.isAtLevel(New.Text) &&
                      Source.isAtLevel(First.Site) &&
                      First.Parent->Site != First.Site;
    bool StartsUse = Items.empty() || Items.back().front().Site != First.Site;
    if (IsWholeUse && StartsUse && none_of(Use, IsTakenApart))
      New = {Use, First.Site};
    Statements = Statements.drop_front(New.Statements.size());
    if (First.Kind == NodeKind::Empty)
      continue;
    if (!New.Text) {
      Log.decline(First, "this code is put together by macros");
      continue;
    }
    New.Text = Source.withTrailer(New.Text);
    Range Outer = IsWholeUse ? Source.withTrailer(First.Site) : New.Text;
    if (!Last && Source.isAtLevel(Outer))
      New.Lead = Source.pragmasOf(Outer);
    else if (Source.isAtLevel(Last) && Source.isAtLevel(Outer)) {
      std::optional<Lines> Lead =
          Source.between({Last.File, Last.End, Outer.Begin});
      New.Lead =
          Lead ? *Lead
               : Log.decline(
                     First,
                     "a directive or a macro comes before this statement");
    }
    Last = Outer;
    Items.push_back(std::move(New));
  }
  // What follows the last statement becomes the lead of an item without any.
  if (Block && Source.isAtLevel(Last) &&
      Source.isAtLevel(Source.innerText(*Block))) {
    std::optional<Lines> Rest =
        Source.between({Last.File, Last.End, Source.innerText(*Block).End - 1});
    Items.push_back(
        {{},
         {},
         Rest ? *Rest
              : Log.decline(*Block, "a directive or a macro ends this block")});
  }
  return Items;
}

/// The change that adds a guard to the condition of a plain `if`.
std::optional<Edit> ListMover::mergeGuard(const Node &If, Guard G) {
  if (G.empty() || If.Kind != NodeKind::If || If[0] || If[3] ||
      If.IsConstexprIf || !If.SiteIsExact ||
      !Code.text(If.Site).starts_with("if") || !If[1]->SiteIsExact)
    return std::nullopt;
  const Node &Test = *If[1];
  Writer.dropImpliedBy(Test, G);
  G.push_back({Writer.operand(Test)});
  return Edit{Test.Site, Writer.textOf(G)};
}

Lines ListMover::emitRun(ArrayRef<Item> Items, const Guard &G) {
  if (Items.empty())
    return {};
  // Comments stay before the guard, and pragmas with their loop.
  auto IsPragma = [](StringRef Line) { return Line.contains("#"); };
  Lines Out = Items.front().Lead;
  auto Pragmas = find_if(Out, IsPragma);
  Lines Body(Pragmas, Out.end());
  Out.erase(Pragmas, Out.end());
  const Node &First = Items.front().front();
  std::optional<Edit> Merged;
  if (Items.size() == 1 && Items.front().Statements.size() == 1)
    Merged = mergeGuard(First, G);
  for (const Item &Each : Items) {
    if (&Each != Items.begin())
      append_range(Body, Each.Lead);
    std::vector<Edit> Replaced;
    for (const Node *Statement : Each.Statements) {
      append_range(Replaced, Jumper.replaceJumps(*Statement, !G.empty()));
      if (!G.empty())
        Idle.markStale(*Statement);
    }
    if (Merged)
      Replaced.push_back(*Merged);
    append_range(Body, Writer.copy(Each, Replaced));
  }
  bool IsSimple = First.isExpression() || isJump(First);
  append_range(
      Out, Writer.guarded(Merged ? Guard() : G, std::move(Body),
                          !IsSimple || Items.front().Statements.size() > 1));
  return Out;
}

static const Node *initOf(const Node *Declare) {
  return Declare->Children.empty() ? nullptr : (*Declare)[0];
}

/// Whether an item is kept out of the `if` of the run that ends at \p RunEnd.
bool ListMover::standsAlone(const Item &Each, uint32_t RunEnd,
                            const Guard &G) const {
  const Node &S = Each.front();
  auto IsUsedLater = [&](const Node *Declare) {
    return anyNode(In.Body, [&](const Node &N) {
      return N.Kind == NodeKind::VariableRef && N.Var == Declare->Var &&
             N.Site.Begin >= RunEnd;
    });
  };
  for (const Node *Part : Each.Statements)
    if (Part->Kind == NodeKind::DeclGroup)
      if (Part->Children.empty() || any_of(Part->Children, IsUsedLater) ||
          !Part->SiteIsExact)
        return true;
  if (Each.Statements.size() > 1)
    return false;
  if (S.Kind == NodeKind::Return)
    return S.Parent == In.Body;
  if (Jumper.isSteadyJump(S))
    return true;
  // All threads keep count of a loop that they all go through.
  bool Counts = S.Kind == NodeKind::Assign ||
                (S.Kind == NodeKind::Unary && S.Op >= Operator::PreIncrement);
  return Counts && S[0]->Kind == NodeKind::VariableRef &&
         is_contained(Idle.nesting().Counters, S[0]->Var) &&
         !Idle.outlivesRegion(*S[0]->Var, G) &&
         (S.Kind == NodeKind::Unary || Idle.isSteady(S[1]));
}

Lines ListMover::emitDeclaration(const Item &Each, const Guard &G) {
  auto IsNumber = [](const Node *N) {
    return N->Of->Kind == TypeKind::Integer ||
           N->Of->Kind == TypeKind::Floating;
  };
  std::vector<Edit> Changes;
  for (const Node *Group : Each.Statements) {
    if (Group->Kind != NodeKind::DeclGroup)
      return Log.decline(*Group, "this macro both declares and does things");
    for (const Node *Declare : Group->Children) {
      const Node *Init = initOf(Declare);
      const Variable &Var = *Declare->Var;
      if (!Idle.isSteady(Init))
        Idle.markStale(Var);
      bool IsAlias = Var.Of->Kind == TypeKind::Reference && Init;
      if (Idle.isSafeWhenIdle(Init, IsAlias))
        continue;
      if (Init->Kind == NodeKind::InitList &&
          all_of(Init->Children, IsNumber)) {
        for (const Node *Element : Init->Children)
          if (!Idle.isSafeWhenIdle(Element))
            Changes.push_back(
                {Element->Spelled, Writer.orElse(G, Writer.operand(*Element),
                                                 Element->Of, *Declare)});
        continue;
      }
      const TokenFile &Tokens = Code.tokens(Var.Where.File);
      const Token &Next = Tokens.after(Code.tokenAt(Var.Where).Index);
      if (!(Next.is("=") || (Next.is("(") && IsNumber(Init))) ||
          Init->Kind == NodeKind::InitList || !Init->Spelled)
        return Log.decline(*Declare, "idle threads would run this initialiser");

      Changes.push_back({Init->Spelled, Writer.orElse(G, Writer.operand(*Init),
                                                      Var.Of, *Declare, &Var)});
    }
  }
  return Writer.copy(Each, Changes);
}

Lines ListMover::emitReturn(const Item &Each, const Guard &G) {
  const Node &Return = Each.front();
  const Node *Value = Return[0];
  if (!Value)
    return Writer.copy(Each);
  Lines Barrier = Log.barrierAt(Return, Point::Leaving);
  if (In.Returns->Kind == TypeKind::Void && Barrier.empty())
    return Writer.guarded(G, Writer.copy(Each), false);
  if (In.Returns->Kind == TypeKind::Void) {
    Lines Out = Writer.guarded(
        G, Writer.source().split(Writer.text(*Value) + ";", Each.Text), false);
    append_range(Out, Barrier);
    Out.emplace_back("return;");
    return Out;
  }
  std::string Text =
      Idle.isSafeWhenIdle(Value) || G.empty()
          ? Writer.text(*Value)
          : Writer.orElse(G, Writer.operand(*Value), In.Returns, Return);
  if (Barrier.empty())
    return Writer.copy(Each, Edit{Value->Spelled, Text});
  // `auto` cannot tell the type of a braced list.
  bool IsList = StringRef(Text).starts_with('{');
  if (IsList && !In.ReturnTypeRange)
    return Log.decline(Return, "the type of this result has no name");
  std::string TypeName = IsList ? Read(In.ReturnTypeRange) : "auto";
  std::string Name = Writer.freshName("result");
  Lines Out = Writer.source().split(
      "const " + TypeName + " " + Name + " = " + Text + ";", Each.Text);
  append_range(Out, Barrier);
  append_range(Out, Writer.copy(Each, Edit{Value->Spelled, Name}));
  return Out;
}

Lines ListMover::emitAlone(const Item &Each, const Guard &G) {
  auto Declares = [](const Node *N) { return N->Kind == NodeKind::DeclGroup; };
  if (any_of(Each.Statements, Declares))
    return emitDeclaration(Each, G);
  return Each.front().Kind == NodeKind::Return ? emitReturn(Each, G)
                                               : Writer.copy(Each);
}

/// Statements with no barrier in them or between them.
Lines ListMover::emitSegment(ArrayRef<Item> Items, const Guard &G) {
  if (G.empty() || Items.empty())
    return emitRun(Items, G);
  // Which declarations must stand alone depends on where their run ends.
  std::vector<bool> IsAlone(Items.size());
  uint32_t RunEnd = Items.back().front().Site.End;
  for (size_t I = Items.size(); I-- != 0;) {
    if (any_of(jumpsOutOf(Items[I].front()),
               [&](auto *J) { return Jumper.flagFor(*J); }))
      RunEnd = Items[I].front().Site.End;
    IsAlone[I] = standsAlone(Items[I], RunEnd, G);
    if (IsAlone[I])
      RunEnd = Items[I].front().Site.Begin;
  }
  Lines Out;
  size_t Start = 0;
  for (auto [I, Each] : enumerate(Items)) {
    bool SetsFlag = any_of(jumpsOutOf(Each.front()),
                           [&](auto *J) { return Jumper.flagFor(*J); });
    if (IsAlone[I]) {
      append_range(Out, emitRun(Items.slice(Start, I - Start), G));
      append_range(Out, Each.Lead);
      append_range(Out, emitAlone(Each, G));
    } else if (SetsFlag || I + 1 == Items.size()) {
      append_range(Out, emitRun(Items.slice(Start, I + 1 - Start), G));
    } else {
      continue;
    }
    Start = I + 1;
  }
  return Out;
}

Lines ListMover::emitList(ArrayRef<const Node *> Statements, Guard G,
                          const Node *Block, bool KeepsEdges) {
  std::vector<Item> All = itemsOf(Statements, G, KeepsEdges ? Block : nullptr);
  Lines Trailer;
  if (!All.empty() && All.back().Statements.empty()) {
    Trailer = std::move(All.back().Lead);
    All.pop_back();
  }
  ArrayRef<Item> Items = All;
  size_t OuterFlags = Jumper.flagCount();
  size_t OuterClauses = G.size();
  Lines Out;
  size_t Start = 0;
  auto Flush = [&](size_t End) {
    append_range(Out, emitSegment(Items.slice(Start, End - Start), G));
    Start = End;
  };
  for (auto [I, Each] : enumerate(Items)) {
    const Node &S = Each.front();
    if (Lines Barrier = Log.barrierAt(S, Point::Before); !Barrier.empty()) {
      Flush(I);
      append_range(Out, Barrier);
    }
    bool HasFlag = Jumper.flagCount() != OuterFlags;
    if (!HasFlag && Jumper.needsFlag(Items.drop_front(I), Block)) {
      Flush(I);
      Start += Jumper.openFlag(Items.drop_front(I), *Block, G, Out);
    }
    if (Start <= I && Log.needsAll(S, G)) {
      Flush(I);
      append_range(Out, Controls.emitHolder(Each, G));
      Start = I + 1;
    }
    if (Lines Barrier = Log.barrierAt(*Each.Statements.back(), Point::After);
        !Barrier.empty()) {
      Flush(I + 1);
      append_range(Out, Barrier);
    }
    // Past the last barrier, the threads that were to leave can do so.
    auto Waits = [&](const Item &Later) {
      return reachesBarrier(Code, &Later.front()) ||
             Log.isBesideNewBarrier(Later.front());
    };
    if (Jumper.flagCount() != OuterFlags && OuterClauses == 0 &&
        none_of(Items.drop_front(I + 1), Waits)) {
      Flush(I + 1);
      if (I + 1 != Items.size() || Statements.back() != Block->Children.back())
        Out.push_back(Jumper.closeFlag());
      Jumper.closeFlagsTo(Jumper.flagCount() - 1);
      G.clear();
    }
  }
  Flush(Items.size());
  Jumper.closeFlagsTo(OuterFlags);
  append_range(Out, Trailer);
  return Out;
}

Lines ListMover::emitArm(const Node &Arm, const Guard &G) {
  const Node *Only = &Arm;
  bool HasBraces = Arm.Kind == NodeKind::Block;
  return emitList(HasBraces ? Arm.Children : ArrayRef(Only), G,
                  HasBraces ? &Arm : nullptr);
}

static bool isBeforeLabel(const Node &Statement) {
  const Node *List = listOf(Statement);
  return List && any_of(List->Children, [&](const Node *Each) {
           return (Each->Kind == NodeKind::Case ||
                   Each->Kind == NodeKind::Label) &&
                  Each->Site.End > Statement.Site.End;
         });
}

void ListMover::replaceList(ArrayRef<const Node *> Statements, Guard G,
                            const Node *Block) {
  const SourceLines &Source = Writer.source();
  auto TextOf = [&](const Node *Statement) {
    Range Own = ownText(*Statement);
    return Source.isAtLevel(Own) ? Own : Statement->Site;
  };
  Range First = TextOf(Statements.front());
  Range Where = Source.withPragmas(First);
  Where.End = Source.withTrailer(TextOf(Statements.back())).End;
  Lines New = emitList(Statements, std::move(G), Block, false);
  // No jump to a later label may pass the variables that the rewrite declares.
  auto Declares = [](StringRef Line) {
    return Line.starts_with("const ") || Line.starts_with("bool ");
  };
  if (!Block && isBeforeLabel(*Statements.front()) &&
      Statements.front()->Kind != NodeKind::DeclGroup && any_of(New, Declares))
    New = Source.braced("", std::move(New));
  if (!Source.isAtLevel(First) || Where.End < Where.Begin)
    Log.decline(*Statements.front(), "this code is put together by macros");
  else if (Block && Statements.size() == Block->Children.size() &&
           Source.isOnOneLine(Block->Site))
    Log.addEdit(Source.replaceBody(Block->Site, std::move(New)));
  else
    Log.addEdit(Source.replace(Where, First, New));
}

} // namespace wavelift::guards
