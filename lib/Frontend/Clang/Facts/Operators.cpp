// CUDA's vectors have no operators, so projects write their own. HIP's have
// element-wise ones, which tie with the project's where both operands are
// vectors, and beat them where a scalar operand needs a conversion.

#include "Matchers.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace wavelift {

/// Whether the body is, but for blanks, the usual element-wise definition.
static bool isElementWise(Walk &W, const FunctionDecl &F, StringRef Symbol) {
  if (!F.doesThisDeclarationHaveABody() || !F.getBody() ||
      F.getNumParams() != 2)
    return false;
  const ParmVarDecl *Left = F.getParamDecl(0), *Right = F.getParamDecl(1);
  bool IsLeft = W.vectorSize(Left->getType());
  QualType Vector = (IsLeft ? Left : Right)->getType().getNonReferenceType();
  QualType Other = (IsLeft ? Right : Left)->getType().getNonReferenceType();
  if (!W.Context.hasSameUnqualifiedType(Other, Vector) &&
      !W.Context.hasSameUnqualifiedType(
          Other, Vector->getAsRecordDecl()->field_begin()->getType()))
    return false;
  auto Spell = [&](const ParmVarDecl *A, const ParmVarDecl *B) {
    SmallVector<std::string> Terms;
    for (char Field : StringRef("xyzw").take_front(W.vectorSize(Vector))) {
      auto Part = [&](const ParmVarDecl *Of) {
        return Of->getName().str() +
               (W.vectorSize(Of->getType()) ? std::string{'.', Field} : "");
      };
      Terms.push_back(Part(A) + Symbol.str() + Part(B));
    }
    return CXXOperatorCallExpr::isAssignmentOp(F.getOverloadedOperator())
               ? "{" + llvm::join(Terms, ";") + ";"
               : "{returnmake_" + W.toolkitRecord(Vector).str() + "(" +
                     llvm::join(Terms, ",") + ");";
  };
  std::string Text =
      Lexer::getSourceText(
          CharSourceRange::getTokenRange(F.getBody()->getSourceRange()),
          W.Context.getSourceManager(), W.Context.getLangOpts())
          .str();
  llvm::erase_if(Text, llvm::isSpace);
  return Text == Spell(Left, Right) + "}" ||
         Text == Spell(Left, Right) + "return" + Left->getName().str() + ";}" ||
         ((Symbol == "+" || Symbol == "*") && Text == Spell(Right, Left) + "}");
}

/// A parameter's declaration without its name.
static Range typeOf(Walk &W, const ParmVarDecl &Parameter) {
  return W.spelled({Parameter.getBeginLoc(),
                    Parameter.getTypeSourceInfo()->getTypeLoc().getEndLoc()});
}

void matchOperator(Walk &W, const FunctionDecl &F) {
  auto IsVector = [&](unsigned I) {
    return I < F.getNumParams() && W.vectorSize(F.getParamDecl(I)->getType());
  };
  if (!F.isOverloadedOperator() || isa<CXXMethodDecl>(F) || F.isTemplated() ||
      (!IsVector(0) && !IsVector(1)))
    return;
  auto IsScalar = [&](unsigned I) {
    QualType Of =
        I < F.getNumParams() ? F.getParamDecl(I)->getType() : QualType();
    return !Of.isNull() && Of.getNonReferenceType()->isArithmeticType() &&
           (!Of->isReferenceType() ||
            Of.getNonReferenceType().isConstQualified());
  };
  StringRef Symbol = getOperatorSpelling(F.getOverloadedOperator());
  bool Assigns = CXXOperatorCallExpr::isAssignmentOp(F.getOverloadedOperator());
  bool TakesScalar = (IsVector(0) && IsScalar(1)) || (IsScalar(0) && !Assigns);
  if (llvm::is_contained({"<", ">", "<=", ">=", "&&", "||", ","}, Symbol))
    return;
  Fact New{.Where = W.Places.spelling(F.getLocation())};
  if (F.isTemplateInstantiation()) {
    New.Kind = FactKind::GenericOperator;
    if (F.getPrimaryTemplate() && F.getBody() &&
        (TakesScalar || (IsVector(0) && IsVector(1))))
      W.add(New);
    return;
  }
  if (Symbol == "++" || Symbol == "--" ||
      (IsVector(0) && IsVector(1) &&
       llvm::is_contained({"*", "/", "+=", "-=", "*=", "/="}, Symbol))) {
    // HIP declares these as ordinary functions, and the others as templates.
    New.Kind = FactKind::TiedOperator;
    if (F.isInlined() && F.isFirstDecl() && F.getMostRecentDecl() == &F &&
        isElementWise(W, F, Symbol))
      New.Parts = {W.startOf(F)};
    W.add(New);
  } else if (TakesScalar && F.doesThisDeclarationHaveABody() && F.getBody() &&
             !isElementWise(W, F, Symbol)) {
    W.add({FactKind::ScalarOperator,
           New.Where,
           Symbol.str(),
           {W.startOf(F), W.spelled(F.getBody()->getSourceRange()),
            typeOf(W, *F.getParamDecl(0)), typeOf(W, *F.getParamDecl(1))},
           {IsVector(0) ? 0U : 1U}});
  }
}

} // namespace wavelift
