// Uses of CUDA's indices, vectors and halves that HIP's types do not allow.

#include "Matchers.h"

using namespace clang;

namespace wavelift {

static bool isBuiltinIndex(const Expr &E) {
  const auto *Use = dyn_cast<DeclRefExpr>(&E);
  return Use && findMark(*Use->getDecl(), "builtin") &&
         E.getType()->isRecordType();
}

/// HIP's threadIdx and kin have types of their own, which convert only to dim3.
static void matchIndex(Walk &W, const Expr &Index) {
  const Stmt *User = W.userOf(Index);
  const auto *Member = dyn_cast_or_null<MemberExpr>(User);
  if ((Member && isa<FieldDecl>(Member->getMemberDecl())) ||
      isa_and_nonnull<UnaryOperator, UnaryExprOrTypeTraitExpr>(User))
    return;
  if (const auto *Made = dyn_cast_or_null<CXXConstructExpr>(User);
      Made && W.toolkitRecord(Made->getType()) == "dim3") {
    const Stmt *Outer = W.userOf(*Made);
    const auto *Call = dyn_cast_or_null<CallExpr>(Outer);
    bool IsDeduced = Call
                         ? Call->getDirectCallee() &&
                               Call->getDirectCallee()->getPrimaryTemplate()
                         : !isa_and_nonnull<Expr>(Outer) && W.Initialised &&
                               W.Initialised->getType()->getContainedAutoType();
    if (!IsDeduced)
      return;
  }
  W.add(W.toolkitRecord(Index.getType()) == "dim3" ? FactKind::SizeUse
                                                   : FactKind::IndexUse,
        Index.getSourceRange());
}

/// Whether a call would go elsewhere, or fail, if the argument were a `char`.
static bool mindsType(Walk &W, const CallExpr &Call, const Expr &Value) {
  const FunctionDecl *F = Call.getDirectCallee();
  return W.isInProject(F) &&
         (F->getPrimaryTemplate() || !F->getDeclContext()
                                          ->getRedeclContext()
                                          ->lookup(F->getDeclName())
                                          .isSingleResult()) &&
         llvm::any_of(Call.arguments(), [&](const Expr *Each) {
           return Each->IgnoreParenImpCasts() == &Value &&
                  Each->getType()->isCharType();
         });
}

static void matchCharMember(Walk &W, const MemberExpr &Member) {
  const auto *Field = dyn_cast<FieldDecl>(Member.getMemberDecl());
  if (!Field || !Field->getType()->isSpecificBuiltinType(BuiltinType::SChar) ||
      !W.Places.isToolkit(Field->getLocation()) ||
      !W.Context.getLangOpts().CPlusPlus)
    return;
  const Stmt *User = W.userOf(Member);
  const auto *Unary = dyn_cast_or_null<UnaryOperator>(User);
  const auto *Call = dyn_cast_or_null<CallExpr>(User);
  auto Binds = [&](const Expr *Value) {
    return Value && Value->isGLValue() &&
           Value->IgnoreParenImpCasts() == &Member;
  };
  bool IsBound = Call ? llvm::any_of(Call->arguments(), Binds) &&
                            W.isInProject(Call->getDirectCallee())
                 : isa_and_nonnull<ReturnStmt>(User)
                     ? Binds(cast<ReturnStmt>(User)->getRetValue())
                     : W.Initialised && Binds(W.Initialised->getInit());
  if (Member.isLValue() &&
      (IsBound || (Unary && Unary->getOpcode() == UO_AddrOf) ||
       (Call && mindsType(W, *Call, Member))))
    W.add(FactKind::SignedMember, Member.getSourceRange());
}

/// \p Value is converted to \p To.
static void matchConversion(Walk &W, const Expr &Value, QualType To) {
  StringRef FromName = W.toolkitRecord(Value.getType()),
            ToName = W.toolkitRecord(To);
  auto IsNarrow = [](StringRef Name) {
    return Name == "__half" || Name == "__nv_bfloat16";
  };
  if (IsNarrow(FromName) && IsNarrow(ToName) && FromName != ToName)
    W.add(FactKind::NarrowCast, Value.getSourceRange());
  else if (W.isInInstance() && !IsNarrow(FromName) &&
           !Value.getType()->isSpecificBuiltinType(BuiltinType::Float))
    W.addPlain(FactKind::NarrowCast, Value.getSourceRange());
  if (isBuiltinIndex(Value))
    return;
  if (FromName == "uint3" && ToName == "dim3")
    W.add(FactKind::IndexUse, Value.getSourceRange());
  else if (FromName == "dim3" && ToName == "uint3")
    W.add(FactKind::SizeUse, Value.getSourceRange());
  else if (ToName == "dim3" && FromName.empty())
    W.addPlain(FactKind::IndexUse, Value.getSourceRange());
}

void matchVectorUse(Walk &W, const Stmt &S) {
  if (const auto *Use = dyn_cast<DeclRefExpr>(&S); Use && isBuiltinIndex(*Use))
    matchIndex(W, *Use);
  else if (const auto *Member = dyn_cast<MemberExpr>(&S))
    matchCharMember(W, *Member);
  else if (const auto *Made = dyn_cast<CXXConstructExpr>(&S);
           Made && Made->getNumArgs() != 0 &&
           !Made->getArg(0)->isDefaultArgument())
    matchConversion(W, asSpelled(*Made->getArg(0)), Made->getType());
  else if (const auto *Call = dyn_cast<CXXMemberCallExpr>(&S);
           Call && isa_and_nonnull<CXXConversionDecl>(Call->getMethodDecl()))
    matchConversion(W, asSpelled(*Call->getImplicitObjectArgument()),
                    Call->getType());
  else if (const auto *Cast = dyn_cast<ExplicitCastExpr>(&S);
           Cast && !Cast->getType()->isRecordType())
    matchConversion(W, asSpelled(*Cast->getSubExpr()), Cast->getType());
}

} // namespace wavelift
