// Moving a guard onto the statements of a block. Those between two barriers
// share one `if`, but for declarations that are needed beyond it.

#include "GuardMover.h"

using namespace llvm;

namespace wavelift {

std::vector<GuardMover::Item>
GuardMover::itemsOf(ArrayRef<const Node *> Statements, const Guard &G,
                    const Node *Block) {
  const SourceLines &Source = Here->Source;
  auto IsTakenApart = [&](const Node *Each) {
    return needsAll(*Each, G) ||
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
      decline(First, "this code is put together by macros");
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
               : decline(First,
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
              : decline(*Block, "a directive or a macro ends this block")});
  }
  return Items;
}

void GuardMover::markStale(const Node &Statement) {
  forEachNode(&Statement, [&](const Node &N) {
    if (N.Var && (N.Kind == NodeKind::Declare || mayChange(&Statement, *N.Var)))
      Here->Stale.insert(N.Var);
  });
}

/// What a guarded statement changes is stale before it too, in the next trip.
void GuardMover::markStaleAcrossTrips(const Node &Loop) {
  DenseSet<const Variable *> Own(Here->Counters.begin(), Here->Counters.end());
  forEachNode(bodyOf(Loop), [&](const Node &S) {
    if (S.Kind == NodeKind::Declare)
      Own.insert(S.Var);
    if (S.isExpression() && isStatement(S))
      forEachNode(&S, [&](const Node &N) {
        if (N.Var && !Own.contains(N.Var) && mayChange(&S, *N.Var))
          Here->Stale.insert(N.Var);
      });
  });
}

/// The change that adds a guard to the condition of a plain `if`.
std::optional<Edit> GuardMover::mergeGuard(const Node &If, Guard G) {
  if (G.empty() || If.Kind != NodeKind::If || If[0] || If[3] ||
      If.IsConstexprIf || !If.SiteIsExact ||
      !Code.text(If.Site).starts_with("if") || !If[1]->SiteIsExact)
    return std::nullopt;
  const Node &Test = *If[1];
  dropImpliedBy(Test, G);
  G.push_back({operand(Test)});
  return Edit{Test.Site, textOf(G)};
}

Lines GuardMover::emitRun(ArrayRef<Item> Items, const Guard &G) {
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
    std::vector<Edit> Folded;
    for (const Node *Statement : Each.Statements) {
      append_range(Folded, foldJumps(*Statement, !G.empty()));
      if (!G.empty())
        markStale(*Statement);
    }
    if (Merged)
      Folded.push_back(*Merged);
    append_range(Body, copy(Each, Folded));
  }
  bool IsSimple = First.isExpression() || isJump(First);
  append_range(Out, guarded(Merged ? Guard() : G, std::move(Body),
                            !IsSimple || Items.front().Statements.size() > 1));
  return Out;
}

static const Node *initOf(const Node *Declare) {
  return Declare->Children.empty() ? nullptr : (*Declare)[0];
}

/// Whether an item is kept out of the `if` of the run that ends at \p RunEnd.
bool GuardMover::standsAlone(const Item &Each, uint32_t RunEnd,
                             const Guard &G) const {
  const Node &S = Each.front();
  auto IsUsedLater = [&](const Node *Declare) {
    return anyNode(Here->In->Body, [&](const Node &N) {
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
    return S.Parent == Here->In->Body;
  if (isSteadyJump(S))
    return true;
  // All threads keep count of a loop that they all go through.
  bool Counts = S.Kind == NodeKind::Assign ||
                (S.Kind == NodeKind::Unary && S.Op >= Operator::PreIncrement);
  return Counts && S[0]->Kind == NodeKind::VariableRef &&
         is_contained(Here->Counters, S[0]->Var) &&
         !outlivesRegion(*S[0]->Var, G) &&
         (S.Kind == NodeKind::Unary || isSteady(S[1]));
}

Lines GuardMover::emitDeclaration(const Item &Each, const Guard &G) {
  auto IsNumber = [](const Node *N) {
    return N->Of->Kind == TypeKind::Integer ||
           N->Of->Kind == TypeKind::Floating;
  };
  std::vector<Edit> Changes;
  for (const Node *Group : Each.Statements) {
    if (Group->Kind != NodeKind::DeclGroup)
      return decline(*Group, "this macro both declares and does things");
    for (const Node *Declare : Group->Children) {
      const Node *Init = initOf(Declare);
      const Variable &Var = *Declare->Var;
      if (!isSteady(Init))
        Here->Stale.insert(&Var);
      bool IsAlias = Var.Of->Kind == TypeKind::Reference && Init;
      if (isSafeWhenIdle(Init, IsAlias))
        continue;
      if (Init->Kind == NodeKind::InitList &&
          all_of(Init->Children, IsNumber)) {
        for (const Node *Element : Init->Children)
          if (!isSafeWhenIdle(Element))
            Changes.push_back(
                {Element->Spelled,
                 orElse(G, operand(*Element), Element->Of, *Declare)});
        continue;
      }
      const TokenFile &Tokens = Code.tokens(Var.Where.File);
      const Token &Next = Tokens.after(Code.tokenAt(Var.Where).Index);
      if (!(Next.is("=") || (Next.is("(") && IsNumber(Init))) ||
          Init->Kind == NodeKind::InitList || !Init->Spelled)
        return decline(*Declare, "idle threads would run this initialiser");

      Changes.push_back(
          {Init->Spelled, orElse(G, operand(*Init), Var.Of, *Declare, &Var)});
    }
  }
  return copy(Each, Changes);
}

Lines GuardMover::emitReturn(const Item &Each, const Guard &G) {
  const Node &Return = Each.front();
  const Node *Value = Return[0];
  if (!Value)
    return copy(Each);
  Lines Barrier = barrierAt(Return, Point::Leaving);
  if (Here->In->Returns->Kind == TypeKind::Void && Barrier.empty())
    return guarded(G, copy(Each), false);
  if (Here->In->Returns->Kind == TypeKind::Void) {
    Lines Out =
        guarded(G, Here->Source.split(text(*Value) + ";", Each.Text), false);
    append_range(Out, Barrier);
    Out.emplace_back("return;");
    return Out;
  }
  std::string Text =
      isSafeWhenIdle(Value) || G.empty()
          ? text(*Value)
          : orElse(G, operand(*Value), Here->In->Returns, Return);
  if (Barrier.empty())
    return copy(Each, Edit{Value->Spelled, Text});
  // `auto` cannot tell the type of a braced list.
  bool IsList = StringRef(Text).starts_with('{');
  if (IsList && !Here->In->ReturnTypeRange)
    return decline(Return, "the type of this result has no name");
  std::string TypeName = IsList ? Read(Here->In->ReturnTypeRange) : "auto";
  std::string Name = Here->Source.freshName("result", Here->Names);
  Lines Out = Here->Source.split(
      "const " + TypeName + " " + Name + " = " + Text + ";", Each.Text);
  append_range(Out, Barrier);
  append_range(Out, copy(Each, Edit{Value->Spelled, Name}));
  return Out;
}

Lines GuardMover::emitAlone(const Item &Each, const Guard &G) {
  auto Declares = [](const Node *N) { return N->Kind == NodeKind::DeclGroup; };
  if (any_of(Each.Statements, Declares))
    return emitDeclaration(Each, G);
  return Each.front().Kind == NodeKind::Return ? emitReturn(Each, G)
                                               : copy(Each);
}

/// Statements with no barrier in them or between them.
Lines GuardMover::emitSegment(ArrayRef<Item> Items, const Guard &G) {
  if (G.empty() || Items.empty())
    return emitRun(Items, G);
  // Which declarations must stand alone depends on where their run ends.
  std::vector<bool> IsAlone(Items.size());
  uint32_t RunEnd = Items.back().front().Site.End;
  for (size_t I = Items.size(); I-- != 0;) {
    if (any_of(jumpsOutOf(Items[I].front()),
               [&](auto *J) { return foldFor(*J); }))
      RunEnd = Items[I].front().Site.End;
    IsAlone[I] = standsAlone(Items[I], RunEnd, G);
    if (IsAlone[I])
      RunEnd = Items[I].front().Site.Begin;
  }
  Lines Out;
  size_t Start = 0;
  for (auto [I, Each] : enumerate(Items)) {
    bool Folds =
        any_of(jumpsOutOf(Each.front()), [&](auto *J) { return foldFor(*J); });
    if (IsAlone[I]) {
      append_range(Out, emitRun(Items.slice(Start, I - Start), G));
      append_range(Out, Each.Lead);
      append_range(Out, emitAlone(Each, G));
    } else if (Folds || I + 1 == Items.size()) {
      append_range(Out, emitRun(Items.slice(Start, I + 1 - Start), G));
    } else {
      continue;
    }
    Start = I + 1;
  }
  return Out;
}

Lines GuardMover::emitList(ArrayRef<const Node *> Statements, Guard G,
                           const Node *Block, bool KeepsEdges) {
  std::vector<Item> All = itemsOf(Statements, G, KeepsEdges ? Block : nullptr);
  Lines Trailer;
  if (!All.empty() && All.back().Statements.empty()) {
    Trailer = std::move(All.back().Lead);
    All.pop_back();
  }
  ArrayRef<Item> Items = All;
  size_t OuterFolds = Here->Folds.size();
  size_t OuterClauses = G.size();
  Lines Out;
  size_t Start = 0;
  auto Flush = [&](size_t End) {
    append_range(Out, emitSegment(Items.slice(Start, End - Start), G));
    Start = End;
  };
  for (auto [I, Each] : enumerate(Items)) {
    const Node &S = Each.front();
    if (Lines Barrier = barrierAt(S, Point::Before); !Barrier.empty()) {
      Flush(I);
      append_range(Out, Barrier);
    }
    bool HasFold = Here->Folds.size() != OuterFolds;
    if (!HasFold && startsFold(Items.drop_front(I), Block)) {
      Flush(I);
      Start += openFold(Items.drop_front(I), *Block, G, Out);
    }
    if (Start <= I && needsAll(S, G)) {
      Flush(I);
      append_range(Out, emitHolder(Each, G));
      Start = I + 1;
    }
    if (Lines Barrier = barrierAt(*Each.Statements.back(), Point::After);
        !Barrier.empty()) {
      Flush(I + 1);
      append_range(Out, Barrier);
    }
    // Past the last barrier, the threads that were to leave can do so.
    auto Waits = [&](const Item &Later) {
      return reachesBarrier(Code, &Later.front()) ||
             isBesideNewBarrier(Later.front());
    };
    if (Here->Folds.size() != OuterFolds && OuterClauses == 0 &&
        none_of(Items.drop_front(I + 1), Waits)) {
      Flush(I + 1);
      if (I + 1 != Items.size() || Statements.back() != Block->Children.back())
        Out.push_back(closeFold());
      Here->Folds.pop_back();
      G.clear();
    }
  }
  Flush(Items.size());
  Here->Folds.resize(OuterFolds);
  append_range(Out, Trailer);
  return Out;
}

Lines GuardMover::emitArm(const Node &Arm, const Guard &G) {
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

/// Replaces the text of some consecutive statements of \p Block.
void GuardMover::replaceList(ArrayRef<const Node *> Statements, Guard G,
                             const Node *Block) {
  const SourceLines &Source = Here->Source;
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
    decline(*Statements.front(), "this code is put together by macros");
  else if (Block && Statements.size() == Block->Children.size() &&
           Source.isOnOneLine(Block->Site))
    Edits.push_back(Source.replaceBody(Block->Site, std::move(New)));
  else
    Edits.push_back(Source.replace(Where, First, New));
}

} // namespace wavelift
