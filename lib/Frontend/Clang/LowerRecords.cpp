// The parts of a record that C++ reaches without naming them: base classes,
// what reference members refer to, and structured bindings. The tree spells
// them out as fields and pointers.

#include "Lowering.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace wavelift {

/// An unwritten node in the place of its operand.
Node *Lowering::around(NodeKind Kind, Node *Operand, const Type *Of) {
  Node *N = make(Kind, SourceRange(), Operand);
  N->Site = Operand->Site;
  N->Spelled = Operand->Spelled;
  N->SiteIsExact = Operand->SiteIsExact;
  N->IsImplicit = true;
  N->Of = Of;
  return N;
}

Node *Lowering::addressOf(Node *Object, QualType Of) {
  Node *N = around(NodeKind::Unary, Object, pointerTo(Of));
  N->Op = Operator::AddressOf;
  return N;
}

Node *Lowering::pointee(Node *Pointer) {
  const Type *Of = Pointer->Of->Element;
  Node *N = around(NodeKind::Unary, Pointer, Of ? Of : typeOf({}));
  N->Op = Operator::Dereference;
  return N;
}

Node *Lowering::partAt(Node *Object, int64_t Offset, QualType Of) {
  Node *N = around(NodeKind::Member, Object, typeOf(Of));
  N->FieldOffset = Offset;
  return N;
}

const Type *Lowering::pointerTo(QualType Of) {
  return typeOf(Context.getPointerType(Of.getNonReferenceType()));
}

/// 0 for a cast of any other kind, and where the layout is not known.
int64_t Lowering::shiftOf(const CastExpr &E) {
  bool IsDown = E.getCastKind() == CK_BaseToDerived;
  if (!IsDown && E.getCastKind() != CK_DerivedToBase &&
      E.getCastKind() != CK_UncheckedDerivedToBase)
    return 0;
  QualType Derived = IsDown ? E.getType() : E.getSubExpr()->getType();
  if (Derived->isPointerType())
    Derived = Derived->getPointeeType();
  int64_t Shift = 0;
  for (const CXXBaseSpecifier *Base : E.path()) {
    Shift += std::max<int64_t>(offsetOf(Derived, Base->getType()), 0);
    Derived = Base->getType();
  }
  return IsDown ? -Shift : Shift;
}

Node *Lowering::shifted(const CastExpr &E, Node *Operand) {
  int64_t Shift = shiftOf(E);
  if (Shift == 0)
    return Operand;
  if (!E.getType()->isPointerType())
    return partAt(Operand, Shift, E.getType());
  QualType To = E.getType()->getPointeeType();
  return addressOf(partAt(pointee(Operand), Shift, To), To);
}

Node *Lowering::binding(const Expr &Use, const BindingDecl &D) {
  const VarDecl *Holder = D.getHoldingVar();
  Node *Root = lower(Holder ? Holder->getInit() : D.getBinding());
  if (!Root)
    return make(NodeKind::Unknown, Use);
  // `get` on a pair, or on any record with a field for each name, picks one.
  const auto *Whole =
      dyn_cast_or_null<DecompositionDecl>(D.getDecomposedDecl());
  const RecordDecl *Record =
      Holder && Whole
          ? Whole->getType().getNonReferenceType()->getAsRecordDecl()
          : nullptr;
  if (Record && Record->getName() == "pair")
    for (auto [Name, Field] : zip(Whole->bindings(), Record->fields()))
      if (Name == &D)
        Root = partAt(use(*Whole, Use.getSourceRange()), offsetOf(*Field),
                      Use.getType());
  Placement Placed = Places.place(Use.getSourceRange());
  forEachNode(Root, [&](const Node &Each) {
    auto &N = const_cast<Node &>(Each);
    N.Site = Placed.Site;
    N.Spelled = Placed.Spelled;
    N.SiteIsExact = Placed.SiteIsExact;
  });
  return Root;
}

Node *Lowering::use(const VarDecl &D, SourceRange Where) {
  Node *N = make(NodeKind::VariableRef, Where);
  N->Var = variableOf(D);
  N->Of = typeOf(D.getType().getNonReferenceType());
  N->IsImplicit = true;
  return N;
}

Node *Lowering::initList(const InitListExpr &E) {
  if (E.isSemanticForm() && E.isTransparent())
    return lower(E.getInit(0));
  NodeList Elements = childrenOf(E);
  SmallVector<int64_t> Offsets;
  if (const RecordDecl *Record = E.getType()->getAsRecordDecl()) {
    if (const auto *Class = dyn_cast<CXXRecordDecl>(Record);
        Class && Class->hasDefinition())
      for (const CXXBaseSpecifier &Base : Class->bases())
        Offsets.push_back(offsetOf(E.getType(), Base.getType()));
    for (const FieldDecl *Field : Record->fields()) {
      if (Field->isUnnamedBitField())
        continue;
      if (size_t I = Offsets.size();
          I < Elements.size() && Field->getType()->isReferenceType())
        Elements[I] = addressOf(Elements[I], Field->getType());
      Offsets.push_back(offsetOf(*Field));
    }
  }
  Node *N = make(NodeKind::InitList, E, Elements);
  uint64_t Stride = N->Of->Element ? N->Of->Element->Size : 0;
  for (auto [I, Element] : enumerate(Elements)) {
    // A field has a place of its own, in the record that it is read from.
    if (Element->Kind == NodeKind::Member) {
      Element = around(NodeKind::Cast, Element, Element->Of);
      Element->Parent = N;
    }
    Element->FieldOffset = I < Offsets.size() ? Offsets[I]
                           : Stride           ? int64_t(I * Stride)
                                              : -1;
  }
  N->Children = keep<const Node *>(ArrayRef<Node *>(Elements));
  return N;
}

Node *Lowering::initialValue(const CXXCtorInitializer &Init,
                             const CXXConstructorDecl &Of) {
  const FieldDecl *Field = Init.getAnyMember();
  if (const auto *Inherited =
          dyn_cast<CXXInheritedCtorInitExpr>(Init.getInit())) {
    NodeList Children = {nullptr};
    for (const ParmVarDecl *Parameter : Of.parameters())
      Children.push_back(use(*Parameter, Inherited->getSourceRange()));
    const CXXConstructorDecl *Base = Inherited->getConstructor();
    return aimAt(make(NodeKind::Call, *Inherited, Children),
                 {nameOf(*Base), Base, Inherited->getLocation()});
  }
  const auto *List = dyn_cast<ParenListExpr>(Init.getInit());
  Node *Value =
      List && Field
          ? dependentConstruction(*List, Field->getType(),
                                  const_cast<ParenListExpr *>(List)->exprs())
          : lower(Init.getInit());
  return Field && Field->getType()->isReferenceType()
             ? addressOf(Value, Field->getType())
             : Value;
}

Node *Lowering::memberInitializer(const CXXCtorInitializer &Init,
                                  const CXXConstructorDecl &Of) {
  Node *Value = initialValue(Init, Of);
  const FieldDecl *Field = Init.getAnyMember();
  QualType Class = Of.getThisType()->getPointeeType();
  QualType Part =
      Field ? Field->getType() : Init.getTypeSourceInfo()->getType();
  // An empty base shares its place with other parts.
  if (const CXXRecordDecl *Base = Part->getAsCXXRecordDecl();
      !Field && (!Base || !Base->hasDefinition() || Base->isEmpty()))
    return Value;
  SourceRange Where =
      Init.isWritten() ? Init.getSourceRange() : Of.getLocation();
  Node *This = make(NodeKind::This, Where.getBegin());
  This->Of = typeOf(Of.getThisType());
  This->IsImplicit = true;
  Node *Target = pointee(This);
  if (Init.isBaseInitializer())
    Target = partAt(Target, offsetOf(Class, Part), Part);
  if (const IndirectFieldDecl *Nested = Init.getIndirectMember())
    for (const NamedDecl *Link : Nested->chain().drop_back())
      Target = partAt(Target, offsetOf(*cast<FieldDecl>(Link)),
                      cast<FieldDecl>(Link)->getType());
  if (Field) {
    Target = partAt(Target, offsetOf(*Field), Part);
    Target->Name = Saver.save(Field->getName());
    Target->IsImplicit = false;
    if (Part->isReferenceType())
      Target->Of = pointerTo(Part);
  }
  Node *Assign = make(NodeKind::Assign, Where, {Target, Value});
  Assign->Of = Target->Of;
  return Assign;
}

} // namespace wavelift
