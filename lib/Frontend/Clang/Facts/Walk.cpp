// Shows each matcher the project's code once, and each instance of a template.

#include "Matchers.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Sema/Sema.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace wavelift {

Walk::Walk(Sema &Actions, Locations &Places)
    : Actions(Actions), Context(Actions.getASTContext()), Places(Places) {}

void Walk::add(Fact New) {
  if (New.Where)
    Found.insert(std::move(New));
}

void Walk::add(FactKind Kind, SourceRange Tokens, StringRef Text) {
  Placement At = Places.place(Tokens);
  add({.Kind = Kind,
       .Where = At.Spelled ? At.Spelled : At.Site,
       .Text = Text.str(),
       .IsHidden = !At.Spelled});
}

void Walk::addPlain(FactKind Kind, SourceRange Tokens) {
  if (isInInstance() || Tokens.getBegin().isMacroID() ||
      !Context.getSourceManager().isWrittenInMainFile(Tokens.getBegin()))
    add({.Kind = Kind, .Where = spelled(Tokens), .IsPlain = true});
}

Range Walk::startOf(const FunctionDecl &F) {
  const SourceManager &Manager = Context.getSourceManager();
  // A macro's definition has the parameter list, even if it is given the name.
  FunctionTypeLoc Written = F.getFunctionTypeLoc();
  SourceLocation Anchor = Written ? Written.getLParenLoc() : F.getLocation();
  return spelled(
             {F.getInnerLocStart(),
              Anchor.isValid() ? Anchor : Manager.getFileLoc(F.getLocation())})
      .start();
}

const Stmt *Walk::userOf(const Stmt &Inner) const {
  for (const Stmt *Each : llvm::drop_begin(llvm::make_range(
           llvm::find(llvm::reverse(Around), &Inner), Around.rend())))
    if (!isa<ParenExpr, ImplicitCastExpr, FullExpr, MaterializeTemporaryExpr,
             CXXBindTemporaryExpr>(Each))
      return Each;
  return nullptr;
}

bool Walk::mayRunOnDevice() const {
  for (const FunctionDecl *F = In; F;
       F = dyn_cast_or_null<FunctionDecl>(F->getParentFunctionOrMethod()))
    if (findMark(*F->getMostRecentDecl(), "device") ||
        F->hasAttr<CUDAGlobalAttr>())
      return true;
  return false;
}

StringRef Walk::toolkitRecord(QualType Of) const {
  const RecordDecl *Record =
      Of.isNull() ? nullptr : Of.getNonReferenceType()->getAsRecordDecl();
  return Record && Record->getIdentifier() &&
                 Places.isToolkit(Record->getLocation())
             ? Record->getName()
             : "";
}

unsigned Walk::vectorSize(QualType Of) const {
  StringRef Name = toolkitRecord(Of);
  Name.consume_front("u");
  bool IsVector =
      !Name.empty() && llvm::is_contained({"char", "short", "int", "long",
                                           "longlong", "float", "double"},
                                          Name.drop_back());
  return IsVector ? Name.back() - '0' : 0;
}

/// Calls \p Visit on each layer of the type's sugar, until it returns true.
static void peel(QualType Of,
                 llvm::function_ref<bool(const clang::Type &)> Visit) {
  for (const clang::Type *Layer = Of.getTypePtrOrNull();
       Layer && !Visit(*Layer);) {
    const clang::Type *Inner =
        Layer->getLocallyUnqualifiedSingleStepDesugaredType().getTypePtr();
    Layer = Inner == Layer ? nullptr : Inner;
  }
}

StringRef findTypeName(QualType Of, llvm::function_ref<bool(StringRef)> Test) {
  StringRef Found;
  peel(Of, [&](const clang::Type &Layer) {
    const NamedDecl *D = nullptr;
    if (const auto *Typedef = dyn_cast<TypedefType>(&Layer))
      D = Typedef->getDecl();
    else if (const auto *Tag = dyn_cast<TagType>(&Layer))
      D = Tag->getDecl();
    if (D && D->getIdentifier() && Test(D->getName()))
      Found = D->getName();
    return !Found.empty();
  });
  return Found;
}

const NamedDecl *parameterBehind(QualType Of) {
  const SubstTemplateTypeParmType *Replaced = nullptr;
  peel(Of, [&](const clang::Type &Layer) {
    return Replaced = dyn_cast<SubstTemplateTypeParmType>(&Layer);
  });
  return Replaced ? Replaced->getReplacedParameter() : nullptr;
}

const Expr &asSpelled(const Expr &E) {
  const Expr *Inner = E.IgnoreUnlessSpelledInSource();
  // An object that goes through `...` comes after a trap.
  const auto *Comma = dyn_cast<BinaryOperator>(Inner);
  bool IsTrapped = Comma && Comma->isCommaOp() &&
                   Comma->getOperatorLoc() == Comma->getRHS()->getBeginLoc();
  return IsTrapped ? asSpelled(*Comma->getRHS()) : *Inner;
}

namespace {

class Visitor : public DynamicRecursiveASTVisitor {
public:
  explicit Visitor(Walk &W) : W(W) { ShouldVisitTemplateInstantiations = true; }

  bool TraverseDecl(Decl *D) override {
    llvm::SaveAndRestore InFunction(W.In);
    llvm::SaveAndRestore InVariable(W.Initialised);
    if (const auto *F = dyn_cast_or_null<FunctionDecl>(D))
      W.In = F;
    W.Initialised = dyn_cast_or_null<VarDecl>(D);
    return DynamicRecursiveASTVisitor::TraverseDecl(D);
  }
  bool TraverseStmt(Stmt *S) override {
    if (!S)
      return true;
    W.Around.push_back(S);
    DynamicRecursiveASTVisitor::TraverseStmt(S);
    W.Around.pop_back();
    return true;
  }
  bool TraverseLambdaExpr(LambdaExpr *E) override {
    llvm::SaveAndRestore<const FunctionDecl *> InLambda(W.In,
                                                        E->getCallOperator());
    matchUndefinedFlow(W, *E->getCallOperator());
    if (FunctionTemplateDecl *Generic = E->getDependentCallOperator())
      for (FunctionDecl *Instance : Generic->specializations()) {
        llvm::SaveAndRestore<const FunctionDecl *> InInstance(W.In, Instance);
        TraverseStmt(Instance->getBody());
      }
    return DynamicRecursiveASTVisitor::TraverseLambdaExpr(E);
  }
  bool TraverseConstructorInitializer(CXXCtorInitializer *Init) override {
    if (Init->isWritten() && Init->isMemberInitializer())
      matchHandles(W, *Init->getInit(), Init->getMember()->getType());
    return DynamicRecursiveASTVisitor::TraverseConstructorInitializer(Init);
  }

  bool VisitStmt(Stmt *S) override {
    const auto *E = dyn_cast<Expr>(S);
    // A template as written has no types yet, and its instances speak for it.
    if (E &&
        (E->getType().isNull() || E->isTypeDependent() || E->containsErrors()))
      return true;
    matchLists(W, *S);
    matchVectorUse(W, *S);
    matchAlignment(W, *S);
    matchPairOverload(W, *S);
    matchHandles(W, *S);
    matchUndefinedNumbers(W, *S);
    return true;
  }
  bool VisitFunctionDecl(FunctionDecl *F) override {
    if (!F->isTemplateInstantiation())
      W.Functions.push_back(F);
    matchOperator(W, *F);
    matchUndefinedFlow(W, *F);
    return true;
  }
  bool VisitVarDecl(VarDecl *Var) override {
    matchSharedObject(W, *Var);
    if (Var->getInit())
      matchHandles(W, *Var->getInit(), Var->getType());
    return true;
  }
  bool VisitFieldDecl(FieldDecl *Field) override {
    if (Field->getInClassInitializer())
      matchHandles(W, *Field->getInClassInitializer(), Field->getType());
    return true;
  }
  bool VisitNamedDecl(NamedDecl *D) override {
    if (D->getIdentifier() && D->isCXXClassMember())
      W.Members.push_back(D);
    return true;
  }
  bool VisitRecordDecl(RecordDecl *Record) override {
    matchAlignment(W, *Record);
    if (const auto *Special = dyn_cast<ClassTemplateSpecializationDecl>(Record);
        Special && Special->isExplicitSpecialization())
      W.Specialisations.push_back(Special);
    return true;
  }
  bool VisitRecordTypeLoc(RecordTypeLoc Use) override {
    Range Both =
        Use.getElaboratedKeywordLoc().isValid() && W.vectorSize(Use.getType())
            ? W.spelled(Use.getSourceRange())
            : Range();
    if (Range Name = Both ? W.spelled(Use.getNameLoc()) : Range();
        Name && Both.contains(Name))
      W.add({FactKind::StructKeyword, {Both.File, Both.Begin, Name.Begin}});
    return true;
  }

private:
  Walk &W;
};

} // namespace

std::vector<Fact> findFacts(Sema &Actions, Locations &Places,
                            const ClangRequest &Request, const Observed &Seen) {
  Walk W(Actions, Places);
  W.Errors = Seen.Errors;
  Visitor Each(W);
  for (Decl *D : W.Context.getTranslationUnitDecl()->noload_decls())
    if (W.isInProject(D))
      Each.TraverseDecl(D);
  matchMergedOverloads(W);
  matchSpaces(W, Seen, Request.ListsSpaces);
  matchLeniencies(W, Seen);
  for (SourceLocation Where : Seen.Narrowings)
    W.add({FactKind::Narrowing, Places.nearest(Where)});
  return {W.Found.begin(), W.Found.end()};
}

} // namespace wavelift
