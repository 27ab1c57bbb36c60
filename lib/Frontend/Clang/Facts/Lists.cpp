// Braced lists for CUDA's vectors, which are plain structs. HIP's are classes
// with constructors, so each needs its own braces and all of its elements.

#include "Matchers.h"

using namespace clang;

namespace wavelift {

/// Null if the element is left to be zero.
static const Expr *writtenElement(const InitListExpr &List, unsigned Index) {
  const Expr *Value =
      Index < List.getNumInits() ? List.getInit(Index) : nullptr;
  return isa_and_nonnull<ImplicitValueInitExpr, NoInitExpr, CXXDefaultInitExpr>(
             Value)
             ? nullptr
             : Value;
}

static const InitListExpr *asElided(const Expr *Element) {
  const auto *List = dyn_cast_or_null<InitListExpr>(Element);
  return List && !List->getSyntacticForm() && writtenElement(*List, 0)
             ? List
             : nullptr;
}

/// Braces around a vector would be taken for those of what starts with it.
static bool needsBraces(Walk &W, const InitListExpr *Elided) {
  return Elided && (W.vectorSize(Elided->getType()) ||
                    needsBraces(W, asElided(Elided->getInit(0))));
}

static const Expr &lastElement(const InitListExpr &Elided) {
  unsigned Count = 1;
  while (writtenElement(Elided, Count))
    ++Count;
  const InitListExpr *Inner = asElided(Elided.getInit(Count - 1));
  return Inner ? lastElement(*Inner) : *Elided.getInit(Count - 1);
}

static void findElided(Walk &W, const InitListExpr &List, Fact &Into) {
  for (const Expr *Element : List.inits()) {
    const InitListExpr *Elided = asElided(Element);
    if (needsBraces(W, Elided)) {
      Range Text =
          W.spelled({Elided->getBeginLoc(), lastElement(*Elided).getEndLoc()});
      Into.IsHidden |= !Text || !Into.Where.contains(Text);
      Into.Parts.push_back(Text);
      Into.Numbers.push_back(llvm::count_if(
          llvm::seq(W.vectorSize(Elided->getType())),
          [&](unsigned I) { return !writtenElement(*Elided, I); }));
    }
    if (Elided)
      findElided(W, *Elided, Into);
  }
}

static void matchList(Walk &W, const InitListExpr &Written) {
  const InitListExpr *List =
      Written.isSemanticForm() ? &Written : Written.getSemanticForm();
  if (Written.getNumInits() == 0 || List->getType()->isVoidType())
    return;
  Placement At = W.Places.place(Written.getSourceRange());
  Fact New{.Where = At.Spelled ? At.Spelled : At.Site, .IsHidden = !At.Spelled};
  unsigned Size = List->isTransparent() ? 0 : W.vectorSize(List->getType());
  findElided(W, *List, New);

  // `{}` means the same for any type, and so suits all instances.
  const Expr *First = Written.getInit(0)->IgnoreImpCasts();
  bool IsTrue = true;
  if (Written.getNumInits() == 1 &&
      isa<IntegerLiteral, FloatingLiteral>(First) &&
      First->EvaluateAsBooleanCondition(IsTrue, W.Context) && !IsTrue &&
      (W.isInInstance() || Written.getBeginLoc().isMacroID() ||
       (!Size && List->getType()->isRecordType()))) {
    if (Size > 1 || !New.Parts.empty())
      W.add(FactKind::ZeroList, First->getSourceRange());
    return;
  }
  if (!New.Parts.empty()) {
    New.Kind = FactKind::ElidedLists;
    return W.add(New);
  }
  constexpr unsigned MostElements = 16;
  if (Written.getNumInits() <= MostElements &&
      !llvm::isa<InitListExpr>(Written.getInit(0)))
    W.addPlain(FactKind::ElidedLists, Written.getSourceRange());
  if (!Size ||
      (Written.getNumInits() == Size && !Written.hasDesignatedInit())) {
    if (Written.getNumInits() < 4 || Written.hasDesignatedInit())
      W.addPlain(FactKind::VectorList, Written.getSourceRange());
    return;
  }
  New.Kind = FactKind::VectorList;
  for (unsigned I = 0; I != Size; ++I) {
    const Expr *Value = writtenElement(*List, I);
    New.Parts.push_back(Value ? W.spelled(Value->getSourceRange()) : Range());
    // A macro's argument is edited where its parameter stands.
    if (Value && I + 1 == Written.getNumInits() &&
        !Written.hasDesignatedInit() && New.Where)
      New.Parts.assign(I + 1, New.Where);
    New.IsHidden |= Value && Written.hasDesignatedInit() &&
                    !New.Where.contains(New.Parts.back());
  }
  W.add(New);
}

void matchLists(Walk &W, const Stmt &S) {
  if (!W.Context.getLangOpts().CPlusPlus)
    return;
  if (const auto *List = dyn_cast<InitListExpr>(&S))
    return matchList(W, List->getSyntacticForm() ? *List->getSyntacticForm()
                                                 : *List);
  const auto *Made = dyn_cast<CXXConstructExpr>(&S);
  if (!Made || !Made->isListInitialization())
    return;
  W.addPlain(FactKind::VectorList, Made->getParenOrBraceRange());
  if (Made->getNumArgs() == 1)
    W.addPlain(FactKind::ZeroList, Made->getArg(0)->getSourceRange());
  const auto *Assignment = dyn_cast_or_null<CXXOperatorCallExpr>(W.userOf(S));
  if (!Assignment || Assignment->getOperator() != OO_Equal ||
      isa<CXXTemporaryObjectExpr>(Made))
    return;
  QualType Of = Assignment->getArg(0)->getType();
  StringRef Pair = W.toolkitRecord(Of);
  if (Pair != "__half2" && Pair != "__nv_bfloat162")
    return;
  const NamedDecl *Parameter = parameterBehind(Of);
  StringRef Short = findTypeName(
      Of, [&](StringRef Name) { return Name == Pair.drop_front(2); });
  W.add(FactKind::PairList, Made->getParenOrBraceRange(),
        Parameter && isa<SubstTemplateTypeParmType>(Of) ? Parameter->getName()
        : Short.empty()                                 ? Pair
                                                        : Short);
}

} // namespace wavelift
