// Code that relies on a vector's alignment where HIP's differs. The sizes are
// all equal. But `double4` and the other vectors of 32 bytes align to 32 and
// not 16.

#include "Matchers.h"

using namespace clang;

namespace wavelift {

namespace {

enum class Compiler { Cuda, Hip };

/// In bytes.
struct Layout {
  uint64_t Size = 0;
  uint64_t Alignment = 1;
  std::vector<uint64_t> Offsets;
};

} // namespace

static uint64_t bytesOf(Walk &W, QualType Of) {
  return W.Context.getTypeSizeInChars(Of).getQuantity();
}

static bool hasLayout(QualType Of) {
  const RecordDecl *Record = Of->getBaseElementTypeUnsafe()->getAsRecordDecl();
  return !Of->isDependentType() && !Of->containsErrors() &&
         !Of->isIncompleteType() && !Of->isFunctionType() &&
         Of->isConstantSizeType() && !(Record && Record->isInvalidDecl());
}

static Layout layOut(Walk &W, const RecordDecl &Record, Compiler For);

static Layout layOut(Walk &W, QualType Of, Compiler For) {
  if (!hasLayout(Of))
    return {};
  if (const ConstantArrayType *Array = W.Context.getAsConstantArrayType(Of)) {
    Layout Element = layOut(W, Array->getElementType(), For);
    return {Element.Size * Array->getZExtSize(), Element.Alignment};
  }
  if (W.isInProject(Of->getAsRecordDecl()))
    return layOut(W, *Of->getAsRecordDecl(), For);
  Layout Own{bytesOf(W, Of),
             uint64_t(W.Context.getTypeAlignInChars(Of).getQuantity())};
  unsigned Count = Of->isReferenceType() ? 0 : W.vectorSize(Of);
  bool IsPinned = !findTypeName(Of, [](StringRef Name) {
                     return Name.ends_with("_32a");
                   }).empty();
  if (Count && Own.Size == 32 && (For == Compiler::Hip || IsPinned))
    Own.Alignment = 32;
  return Own;
}

static Layout layOut(Walk &W, const RecordDecl &Record, Compiler For) {
  Layout Whole{0, std::max(Record.getMaxAlignment() / 8, 1U)};
  auto Place = [&](QualType Of, uint64_t Stated) {
    Layout Part = layOut(W, Of, For);
    Part.Alignment = std::max(Part.Alignment, Stated);
    Whole.Offsets.push_back(
        Record.isUnion() ? 0 : llvm::alignTo(Whole.Size, Part.Alignment));
    Whole.Size = std::max(Whole.Size, Whole.Offsets.back() + Part.Size);
    Whole.Alignment = std::max(Whole.Alignment, Part.Alignment);
  };
  if (const auto *Class = dyn_cast<CXXRecordDecl>(&Record))
    for (const CXXBaseSpecifier &Base : Class->bases())
      Place(Base.getType(), 1);
  for (const FieldDecl *Field : Record.fields())
    Place(Field->getType(), Field->getMaxAlignment() / 8);
  Whole.Size = llvm::alignTo(Whole.Size, Whole.Alignment);
  return Whole;
}

void matchAlignment(Walk &W, const RecordDecl &Record) {
  if (!Record.isCompleteDefinition() || Record.isInvalidDecl() ||
      Record.isDependentContext())
    return;
  for (const FieldDecl *Field : Record.fields()) {
    QualType Of = W.Context.getBaseElementType(Field->getType());
    uint64_t Alignment =
        W.vectorSize(Of) ? layOut(W, Of, Compiler::Hip).Alignment : 0;
    if (!Alignment || Alignment == layOut(W, Of, Compiler::Cuda).Alignment)
      continue;
    Layout InHip = layOut(W, Record, Compiler::Hip),
           Before = layOut(W, Record, Compiler::Cuda);
    if (InHip.Offsets != Before.Offsets || InHip.Size != Before.Size)
      W.add({FactKind::MovedLayout,
             W.Places.place(Field->getTypeSpecStartLoc()).Site,
             W.toolkitRecord(Of).str()});
    return;
  }
}

/// Whether the address is seen to be a multiple of 16 bytes only.
static bool isMisaligned(Walk &W, const Expr &Address) {
  const Expr *Base = Address.IgnoreParenCasts(), *Offset = nullptr;
  if (const auto *Taken = dyn_cast<UnaryOperator>(Base);
      Taken && Taken->getOpcode() == UO_AddrOf)
    Base = Taken->getSubExpr()->IgnoreParens();
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Base))
    std::tie(Base, Offset) = std::pair(Element->getBase(), Element->getIdx());
  else if (const auto *Sum = dyn_cast<BinaryOperator>(Base);
           Sum && Sum->getOpcode() == BO_Add)
    std::tie(Base, Offset) = std::pair(Sum->getLHS(), Sum->getRHS());
  if (const auto *Array = dyn_cast<DeclRefExpr>(Base->IgnoreParenImpCasts());
      Array && Array->getType()->isArrayType()) {
    uint64_t Natural =
        layOut(W, W.Context.getBaseElementType(Array->getType()), Compiler::Hip)
            .Alignment;
    if (!Array->getDecl()->isTemplated() &&
        std::max<uint64_t>(Array->getDecl()->getMaxAlignment() / 8, Natural) ==
            16)
      return true;
  }
  Expr::EvalResult Count;
  return Offset && Base->getType()->isPointerType() &&
         !Offset->isValueDependent() &&
         Offset->EvaluateAsInt(Count, W.Context) &&
         Count.Val.getInt().getLimitedValue() *
                 layOut(W, Base->getType()->getPointeeType(), Compiler::Hip)
                     .Size %
                 32 ==
             16;
}

void matchAlignment(Walk &W, const Stmt &S) {
  const auto *Cast = dyn_cast<ExplicitCastExpr>(&S);
  QualType To = Cast ? Cast->getType()->getPointeeType() : QualType();
  if (W.vectorSize(To) && bytesOf(W, To) == 32 &&
      isMisaligned(W, *Cast->getSubExpr()))
    W.add(FactKind::MisalignedCast,
          Cast->getTypeInfoAsWritten()->getTypeLoc().getBeginLoc(),
          W.toolkitRecord(To));
}

} // namespace wavelift
