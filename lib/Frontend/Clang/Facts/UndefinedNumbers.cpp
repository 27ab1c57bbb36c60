// Arithmetic that is undefined in C++, and that NVIDIA's GPUs saturate.
//
//   (1u << count) - 1       // all ones for a count of 32, and 0 on AMD's GPUs
//   int least = -INFINITY;  // INT_MIN, and no value at all to Clang

#include "Matchers.h"
#include "wavelift/ApiMap/Intrinsics.h"
#include "llvm/ADT/APSInt.h"

using namespace clang;

namespace wavelift {

namespace {

/// The values that an integer can have.
struct Bounds {
  int64_t Least = INT32_MIN;
  int64_t Most = INT32_MAX;
};

} // namespace

static std::optional<int64_t> constantOf(Walk &W, const Expr &E) {
  Expr::EvalResult Result;
  if (E.isValueDependent() || !E.EvaluateAsInt(Result, W.Context))
    return std::nullopt;
  return Result.Val.getInt().tryExtValue();
}

/// Whether the statement does anything to the variable but read it.
static bool mayChange(const Stmt *S, const VarDecl &Var) {
  if (const auto *Read = dyn_cast_or_null<ImplicitCastExpr>(S);
      Read && Read->getCastKind() == CK_LValueToRValue &&
      isa<DeclRefExpr>(Read->getSubExpr()->IgnoreParens()))
    return false;
  if (const auto *Use = dyn_cast_or_null<DeclRefExpr>(S))
    return Use->getDecl() == &Var;
  return S && llvm::any_of(S->children(), [&](const Stmt *Child) {
           return mayChange(Child, Var);
         });
}

/// Only upper bounds matter here, so a remainder is taken not to be negative.
static Bounds boundsOf(Walk &W, const Expr &Whole, unsigned Depth = 0) {
  const Expr &E = *Whole.IgnoreParenCasts();
  constexpr unsigned MostDepth = 12;
  if (Depth == MostDepth)
    return {};
  if (std::optional<int64_t> Value = constantOf(W, E);
      Value && llvm::isInt<32>(*Value))
    return {*Value, *Value};
  if (const auto *Use = dyn_cast<DeclRefExpr>(&E)) {
    const auto *Var = dyn_cast<VarDecl>(Use->getDecl());
    if (Var && findMark(*Var, "builtin"))
      return {32, 32};
    bool IsFixed = Var && Var->isLocalVarDecl() && Var->getInit() &&
                   (Var->getType().isConstQualified() ||
                    !mayChange(W.In->getBody(), *Var));
    return IsFixed ? boundsOf(W, *Var->getInit(), Depth + 1) : Bounds();
  }
  const auto *Binary = dyn_cast<BinaryOperator>(&E);
  if (!Binary)
    return {};
  Bounds A = boundsOf(W, *Binary->getLHS(), Depth + 1),
         B = boundsOf(W, *Binary->getRHS(), Depth + 1);
  switch (Binary->getOpcode()) {
  case BO_Rem:
    return B.Least > 0 ? Bounds{0, B.Most - 1} : Bounds();
  case BO_And:
    return B.Least >= 0   ? Bounds{0, B.Most}
           : A.Least >= 0 ? Bounds{0, A.Most}
                          : Bounds();
  case BO_Add:
    return {A.Least + B.Least, A.Most + B.Most};
  case BO_Sub:
    return {A.Least - B.Most, A.Most - std::max<int64_t>(B.Least, 0)};
  default:
    return {};
  }
}

static bool callsWarpIntrinsic(const Stmt *S) {
  const auto *Use = dyn_cast_or_null<DeclRefExpr>(S);
  if (Use && Use->getDecl()->getIdentifier())
    return llvm::is_contained(warpIntrinsics(), Use->getDecl()->getName());
  return S && llvm::any_of(S->children(), callsWarpIntrinsic);
}

/// A helper may make a mask for its callers, and then makes an unsigned one.
static bool mayBeLaneMask(Walk &W, const Expr &Shift) {
  auto IsUsed = [](const NamedDecl *D) {
    const auto *Template = dyn_cast<FunctionTemplateDecl>(D);
    return Template ? !Template->specializations().empty() : D->isReferenced();
  };
  if (!Shift.getType()->isUnsignedIntegerType())
    return callsWarpIntrinsic(W.In->getBody());
  return llvm::any_of(warpIntrinsics(), [&](StringRef Name) {
    return llvm::any_of(
        W.Context.getTranslationUnitDecl()->lookup(&W.Context.Idents.get(Name)),
        IsUsed);
  });
}

static void matchShift(Walk &W, const BinaryOperator &Shift) {
  if (!Shift.isShiftOp() || Shift.isValueDependent() ||
      !Shift.getType()->isIntegerType())
    return;
  if (W.Context.getTypeSize(Shift.getType()) != 32) {
    if (W.isInInstance())
      W.addPlain(FactKind::WideShift, Shift.getSourceRange());
    return;
  }
  std::optional<int64_t> Shifted = constantOf(W, *Shift.getLHS());
  const auto *User = dyn_cast_or_null<BinaryOperator>(W.userOf(Shift));
  bool IsLeft = Shift.getOpcode() == BO_Shl;
  bool IsMask =
      Shifted == UINT32_MAX || (IsLeft && Shifted == -1) ||
      (IsLeft && (Shifted == 1 || Shifted == 2) && User &&
       User->getOpcode() == BO_Sub && constantOf(W, *User->getRHS()) == 1);
  int64_t Most = IsMask ? boundsOf(W, *Shift.getRHS()).Most : 0;
  if (Most < 32 || (Most >= 64 && !mayBeLaneMask(W, Shift)))
    return;
  Range Whole = W.spelled(Shift.getSourceRange()),
        Left = W.spelled(Shift.getLHS()->getSourceRange());
  W.add({.Kind = FactKind::WideShift,
         .Where = Whole ? Whole : W.Places.place(Shift.getSourceRange()).Site,
         .Text = Shift.getType()->isUnsignedIntegerType() ? "unsigned" : "int",
         .Parts = {Left},
         .IsHidden = !Whole});
}

/// The toolkit's own infinities have made-up values here.
static bool isToolkitInfinity(const Expr &E) {
  if (const auto *Sign = dyn_cast<UnaryOperator>(E.IgnoreParenImpCasts()))
    return isToolkitInfinity(*Sign->getSubExpr());
  const auto *Use = dyn_cast<DeclRefExpr>(E.IgnoreParenImpCasts());
  return Use && findMark(*Use->getDecl(), "stand_in") &&
         Use->getDecl()->getName().contains("_INF");
}

static void matchConversion(Walk &W, const CastExpr &Cast) {
  if (Cast.getCastKind() != CK_FloatingToIntegral || Cast.isValueDependent())
    return;
  const Expr &Value = *Cast.getSubExpr();
  llvm::APFloat Real(0.0);
  llvm::APSInt Whole(W.Context.getIntWidth(Cast.getType()),
                     Cast.getType()->isUnsignedIntegerType());
  bool IsExact = false;
  if (!isToolkitInfinity(Value) &&
      (!Value.EvaluateAsFloat(Real, W.Context) ||
       Real.convertToInteger(Whole, llvm::APFloat::rmTowardZero, &IsExact) !=
           llvm::APFloat::opInvalidOp))
    return;
  const auto *Written = dyn_cast<ExplicitCastExpr>(&Cast);
  QualType To = (Written ? Written->getTypeAsWritten() : Cast.getType())
                    .getLocalUnqualifiedType();
  // In a template, only a name that means each instance's own type will do.
  const auto *Typedef = dyn_cast<TypedefType>(To);
  std::string Name =
      isa<SubstTemplateTypeParmType>(To)
          ? parameterBehind(To)->getNameAsString()
      : !parameterBehind(To)
          ? To.getCanonicalType().getUnqualifiedType().getAsString()
      : Typedef && !Typedef->getQualifier()
          ? Typedef->getDecl()->getNameAsString()
          : "";
  W.add(FactKind::SaturatedConstant, Value.getSourceRange(), Name);
}

void matchUndefinedNumbers(Walk &W, const Stmt &S) {
  if (!isa<BinaryOperator, CastExpr>(S) || !W.mayRunOnDevice())
    return;
  if (const auto *Shift = dyn_cast<BinaryOperator>(&S))
    matchShift(W, *Shift);
  else
    matchConversion(W, cast<CastExpr>(S));
}

} // namespace wavelift
