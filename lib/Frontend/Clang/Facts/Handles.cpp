// Handles that are integers in CUDA and pointers in HIP. To Clang they are all
// plain integers, and only their typedef names tell them apart.
//
//   cufftHandle plan = -1;          // an integer goes to a handle
//   uint64_t key = texture;         // and a handle to an integer

#include "Matchers.h"
#include "wavelift/ApiMap/ApiMap.h"

using namespace clang;

namespace wavelift {

static constexpr StringRef Address = "hipDeviceptr_t";

/// HIP's name for the handle that the type is; empty if it is none.
static StringRef handleOf(QualType Of, StringRef *CudaName = nullptr) {
  if (Of.isNull() || !Of.getNonReferenceType()->isIntegerType())
    return "";
  StringRef Name = findTypeName(Of.getNonReferenceType(), [](StringRef Each) {
    const NameEntry *Entry = findName(Each);
    return Entry &&
           llvm::is_contained<StringRef>(
               {Address, "hipfftHandle", "hipTextureObject_t",
                "hipSurfaceObject_t", "hipMemGenericAllocationHandle_t"},
               Entry->Target);
  });
  if (CudaName)
    *CudaName = Name;
  return Name.empty() ? "" : findName(Name)->Target;
}

/// A template loses the typedef name, so its integers may be handles.
static bool mayBeHandle(QualType Of) {
  return parameterBehind(Of.getNonReferenceType()) &&
         Of.getNonReferenceType()->isIntegerType();
}

static bool mayBeAddress(const Expr &E) {
  QualType Of = E.IgnoreParenImpCasts()->getType();
  return handleOf(Of) == Address ||
         (mayBeHandle(Of) && Of->isSpecificBuiltinType(BuiltinType::ULongLong));
}

static bool mentionsAddress(const Stmt *S) {
  const auto *E = dyn_cast_or_null<Expr>(S);
  return E && !E->getType().isNull() && E->getType()->isIntegerType() &&
         (mayBeAddress(*E) || llvm::any_of(S->children(), mentionsAddress));
}

static bool isNull(const Expr &E) {
  const auto *Number = dyn_cast<IntegerLiteral>(&E);
  return isa<GNUNullExpr, ImplicitValueInitExpr>(E) ||
         (Number && Number->getValue() == 0);
}

void matchHandles(Walk &W, const Expr &Converted, QualType To) {
  if (To.isNull() || To->isDependentType() || Converted.getType().isNull() ||
      Converted.isTypeDependent() || Converted.isDefaultArgument())
    return;
  const Expr &Value = *Converted.IgnoreImplicit()->IgnoreParenImpCasts();
  if (const auto *Choice = dyn_cast<ConditionalOperator>(&Value);
      Choice && !handleOf(To).empty()) {
    matchHandles(W, *Choice->getTrueExpr(), To);
    return matchHandles(W, *Choice->getFalseExpr(), To);
  }
  QualType From = Value.getType();
  To = To.getNonReferenceType();
  bool IsIndirect = From->isPointerType() && To->isPointerType();
  if (IsIndirect)
    std::tie(From, To) =
        std::pair(From->getPointeeType(), To->getPointeeType());
  StringRef Name;
  StringRef Given = handleOf(From), Wanted = handleOf(To, &Name);
  if (Given == Wanted || !From->isIntegerType() || !To->isIntegerType() ||
      To->isBooleanType() || isNull(Value) || isa<InitListExpr>(Value) ||
      mayBeHandle(From) || mayBeHandle(To) || To->getContainedAutoType())
    return;
  if (Given == Address || Wanted == Address)
    return W.add(FactKind::AddressArithmetic, Value.getExprLoc());
  // A texture fits in 64 bits as it is, but a plan's pointer does not fit an
  // int.
  if (Given == "hipfftHandle" || (IsIndirect && Wanted == "hipfftHandle"))
    return W.add({.Kind = FactKind::HandleConversion,
                  .Where = W.Places.place(Value.getSourceRange()).Site,
                  .IsHidden = true});
  std::string Type =
      Wanted.empty() ? To.getCanonicalType().getUnqualifiedType().getAsString()
                     : Name.str();
  W.add(FactKind::HandleConversion, Value.getSourceRange(),
        Type + (IsIndirect ? " *" : ""));
}

static void matchOperation(Walk &W, const BinaryOperator &E) {
  const Expr &Left = *E.getLHS()->IgnoreParenImpCasts(),
             &Right = *E.getRHS()->IgnoreParenImpCasts();
  if (E.getOpcode() == BO_Assign)
    return matchHandles(W, Right, Left.getType());
  if (E.isComparisonOp() && !handleOf(Left.getType()).empty())
    return matchHandles(W, Right, Left.getType());
  if (E.isComparisonOp() && !handleOf(Right.getType()).empty())
    return matchHandles(W, Left, Right.getType());
  if (!E.isComparisonOp() && !E.isLogicalOp() && !E.isCommaOp() &&
      (mayBeAddress(Left) || mayBeAddress(Right)))
    W.add(FactKind::AddressArithmetic, E.getOperatorLoc());
}

/// The fields of a stand-in record are static members, which take anything.
static void matchFieldAssignment(Walk &W, const Expr &Target,
                                 const Expr &Value) {
  const auto *Field = dyn_cast<MemberExpr>(Target.IgnoreParenImpCasts());
  if (Field && W.Places.isToolkit(Field->getMemberDecl()->getLocation()) &&
      mentionsAddress(&Value) &&
      llvm::is_contained({"srcDevice", "dstDevice", "devPtr", "dptr", "dst"},
                         Field->getMemberDecl()->getName()))
    W.add(FactKind::AddressForField, Value.getSourceRange());
}

static void matchArguments(Walk &W, const FunctionDecl *F,
                           ArrayRef<const Expr *> Arguments, bool HasObject) {
  if (F)
    for (auto [Argument, Parameter] :
         llvm::zip(Arguments.drop_front(HasObject), F->parameters()))
      if (W.isInProject(F) || W.Places.isToolkit(F->getLocation()))
        matchHandles(W, *Argument, Parameter->getType());
}

void matchHandles(Walk &W, const Stmt &S) {
  if (const auto *Binary = dyn_cast<BinaryOperator>(&S)) {
    if (Binary->getOpcode() == BO_Assign)
      matchFieldAssignment(W, *Binary->getLHS(), *Binary->getRHS());
    matchOperation(W, *Binary);
  } else if (const auto *Step = dyn_cast<UnaryOperator>(&S)) {
    if ((Step->isIncrementDecrementOp() || Step->getOpcode() == UO_Not) &&
        mayBeAddress(*Step->getSubExpr()))
      W.add(FactKind::AddressArithmetic, Step->getOperatorLoc());
  } else if (const auto *Cast = dyn_cast<CXXStaticCastExpr>(&S)) {
    matchHandles(W, *Cast->getSubExprAsWritten(), Cast->getTypeAsWritten());
  } else if (const auto *Call = dyn_cast<CallExpr>(&S)) {
    const auto *Operator = dyn_cast<CXXOperatorCallExpr>(Call);
    if (Operator && Operator->getOperator() == OO_Equal)
      matchFieldAssignment(W, *Call->getArg(0), asSpelled(*Call->getArg(1)));
    matchArguments(
        W, Call->getDirectCallee(), {Call->getArgs(), Call->getNumArgs()},
        Operator && isa_and_nonnull<CXXMethodDecl>(Call->getDirectCallee()));
  } else if (const auto *Made = dyn_cast<CXXConstructExpr>(&S)) {
    matchArguments(W, Made->getConstructor(),
                   {Made->getArgs(), Made->getNumArgs()}, false);
  } else if (const auto *Return = dyn_cast<ReturnStmt>(&S);
             Return && Return->getRetValue() && W.In) {
    matchHandles(W, *Return->getRetValue(), W.In->getReturnType());
  } else if (const auto *Written = dyn_cast<InitListExpr>(&S)) {
    const InitListExpr &List =
        Written->isSemanticForm() ? *Written : *Written->getSemanticForm();
    const RecordDecl *Record = List.getType()->getAsRecordDecl();
    const auto *Class = dyn_cast_or_null<CXXRecordDecl>(Record);
    if (List.isTransparent() ||
        (Record && (Record->isUnion() || (Class && Class->getNumBases()))))
      return;
    if (Record)
      for (auto [Element, Field] : llvm::zip(List.inits(), Record->fields()))
        matchHandles(W, *Element, Field->getType());
    else if (const ArrayType *Array = W.Context.getAsArrayType(List.getType());
             Array && !handleOf(Array->getElementType()).empty())
      for (const Expr *Element : List.inits())
        matchHandles(W, *Element, Array->getElementType());
  }
}

} // namespace wavelift
