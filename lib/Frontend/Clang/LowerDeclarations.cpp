// Finds the project's functions and variables, instances of templates included.

#include "Lowering.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/DeclFriend.h"
#include "clang/Index/USRGeneration.h"

using namespace clang;

namespace wavelift {
namespace {

Storage storageOf(const VarDecl &D) {
  if (isa<ParmVarDecl>(D))
    return Storage::Parameter;
  if (findMark(D, "shared"))
    return D.hasExternalStorage() && D.getType()->isIncompleteArrayType()
               ? Storage::DynamicShared
               : Storage::Shared;
  return D.hasLocalStorage() ? Storage::Local : Storage::Global;
}

unsigned maxThreadsOf(const FunctionDecl &D) {
  const AnnotateAttr *Bounds = findMark(D, "launch_bounds");
  Expr::EvalResult Result;
  if (!Bounds || Bounds->args_size() == 0)
    return 0;
  const Expr *Threads = *Bounds->args_begin();
  if (Threads->isValueDependent() ||
      !Threads->EvaluateAsInt(Result, D.getASTContext()))
    return 0;
  return Result.Val.getInt().getLimitedValue(~0U);
}

/// The members of an instance of a class template exist whether used or not.
bool isUnusedInstance(const FunctionDecl &D) {
  return D.isTemplateInstantiation() && !D.hasBody();
}

/// A header's tables of numbers can be far larger than the code of a unit.
bool isUnusedTable(const VarDecl &D) {
  return D.getType()->isConstantArrayType() && !D.isReferenced() &&
         !D.isExternallyVisible() &&
         D.getType()->getBaseElementTypeUnsafe()->isArithmeticType();
}

} // namespace

const AnnotateAttr *findMark(const Decl &D, StringRef Mark) {
  for (const auto *Annotation : D.specific_attrs<AnnotateAttr>())
    if (Annotation->getAnnotation() == Mark)
      return Annotation;
  return nullptr;
}

void Lowering::run() {
  for (const Decl *D : Context.getTranslationUnitDecl()->noload_decls())
    visit(*D);
  for (; !Bodies.empty(); Bodies.pop_front())
    lowerBody(*Bodies.front().first, *Bodies.front().second);
}

bool Lowering::isInProject(const Decl &D) {
  return Places.fileOf(D.getLocation()) != NoFile;
}

template <typename Template> void Lowering::visitTemplate(const Template &D) {
  visit(*D.getTemplatedDecl());
  if (VisitedTemplates.insert(D.getCanonicalDecl()).second)
    for (const Decl *Instance : D.specializations())
      visit(*Instance);
}

void Lowering::visit(const Decl &D) {
  if (!isInProject(D))
    return;
  if (const auto *F = dyn_cast<FunctionDecl>(&D)) {
    // Of a host library, only what is used counts, and one skipped body to show
    // that its file has some.
    FileId File = Places.fileOf(F->getLocation());
    bool IsIdle =
        HostOnly.contains(File) && (!F->getBody() || F->isTemplated()) &&
        !findMark(*F, "device") && !F->hasAttr<CUDAGlobalAttr>() &&
        !(F->hasSkippedBody() && WithSkippedBodies.insert(File).second);
    if (!F->isImplicit() && !isUnusedInstance(*F) && !IsIdle)
      functionOf(F);
  } else if (const auto *V = dyn_cast<VarDecl>(&D)) {
    variableOf(*V);
  } else if (const auto *Functions = dyn_cast<FunctionTemplateDecl>(&D)) {
    visitTemplate(*Functions);
  } else if (const auto *Classes = dyn_cast<ClassTemplateDecl>(&D)) {
    visitTemplate(*Classes);
  } else if (const auto *Friend = dyn_cast<FriendDecl>(&D)) {
    if (const NamedDecl *Named = Friend->getFriendDecl();
        Named && Named->getAsFunction())
      visit(*Named);
  } else if (isa<NamespaceDecl, LinkageSpecDecl, RecordDecl>(D)) {
    for (const Decl *Inner : cast<DeclContext>(D).noload_decls())
      visit(*Inner);
  }
}

StringRef Lowering::keyOf(const NamedDecl &D) {
  SmallString<128> Key;
  index::generateUSRForDecl(&D, Key);
  if (D.isExternallyVisible() && !D.getParentFunctionOrMethod() &&
      !isLambdaCallOperator(dyn_cast<DeclContext>(&D)))
    return Saver.save(Key.str());
  // A USR names only the last part of a path, and tells no lambdas apart.
  const SourceManager &Manager = Context.getSourceManager();
  SourceLocation First = D.getCanonicalDecl()->getLocation();
  SourceLocation Site = Manager.getExpansionLoc(First);
  llvm::raw_svector_ostream OS(Key);
  OS << ' ' << Manager.getFilename(Site) << ':' << Manager.getFileOffset(Site)
     << ':' << Places.spelling(First).Begin;
  if (const auto *Outer =
          dyn_cast_or_null<FunctionDecl>(D.getParentFunctionOrMethod()))
    OS << ' ' << keyOf(*Outer);
  return Saver.save(Key.str());
}

Range Lowering::specifiersOf(TypeLoc Written) {
  if (!Written)
    return {};
  while (Written.getAs<QualifiedTypeLoc>() || Written.getAs<ArrayTypeLoc>() ||
         Written.getAs<PointerTypeLoc>() || Written.getAs<ReferenceTypeLoc>() ||
         Written.getAs<ParenTypeLoc>() || Written.getAs<DecayedTypeLoc>())
    Written = Written.getNextTypeLoc();
  return Places.place(Written.getSourceRange()).Spelled;
}

Node *Lowering::initializerOf(const VarDecl &D) {
  const Expr *Init = D.getInit();
  if (!Init || isa<ParmVarDecl>(D))
    return nullptr;
  Node *Value = nullptr;
  if (const auto *List = dyn_cast<ParenListExpr>(Init))
    Value = dependentConstruction(*List, D.getType(),
                                  const_cast<ParenListExpr *>(List)->exprs());
  else if (const auto *Made = dyn_cast<CXXConstructExpr>(Init);
           Made && Made->getNumArgs() == 0 &&
           Made->getConstructor()->isTrivial())
    return nullptr;
  else
    Value = lower(Init);
  if (HasAssumptions && !Value->IsConstant)
    Unsure.insert(variableOf(D));
  return Value;
}

const Variable *Lowering::variableOf(const VarDecl &Use) {
  // Each `extern __shared__` declaration keeps its own name and place.
  bool IsOwn = Use.isLocalExternDecl() && findMark(Use, "shared");
  const Decl *Identity = IsOwn ? &Use : Use.getCanonicalDecl();
  if (const Variable *Known = Variables.lookup(Identity))
    return Known;
  const VarDecl &D = !IsOwn && Use.getDefinition() ? *Use.getDefinition() : Use;
  auto *V = Variables[Identity] = new (Unit.Arena) Variable;
  V->Name = Saver.save(D.getNameAsString());
  V->Of = typeOf(D.getType());
  V->Class = storageOf(D);
  V->IsDevice = findMark(D, "device");
  if (!D.hasLocalStorage())
    V->Key = keyOf(D);
  if (!isInProject(D))
    return V;
  if (D.getDeclName())
    V->Where = Places.spelling(D.getLocation());
  if (const TypeSourceInfo *Written = D.getTypeSourceInfo()) {
    V->TypeRange = specifiersOf(Written->getTypeLoc());
    SmallVector<const Node *> Extents;
    for (TypeLoc Part = Written->getTypeLoc().getUnqualifiedLoc();
         auto Array = Part.getAs<ArrayTypeLoc>();
         Part = Array.getElementLoc().getUnqualifiedLoc())
      if (Array.getSizeExpr())
        Extents.push_back(lower(Array.getSizeExpr()));
    V->Extents = keep<const Node *>(Extents);
  }
  if (!D.isLocalVarDeclOrParm()) {
    Unit.Globals.push_back(V);
    if (!isUnusedTable(D))
      V->Init = initializerOf(D);
  }
  return V;
}

void Lowering::describeSignature(Function &F, const FunctionDecl &D) {
  F.Where = Places.spelling(D.getLocation());
  F.Returns = typeOf(D.getReturnType());
  if (FunctionTypeLoc Written = D.getFunctionTypeLoc())
    F.ReturnTypeRange = specifiersOf(Written.getReturnLoc());
  SmallVector<Range> Ends;
  for (const FunctionDecl *Each : D.redecls())
    if (FunctionTypeLoc Written = Each->getFunctionTypeLoc())
      if (Range End = Places.spelling(Written.getRParenLoc()))
        Ends.push_back(End);
  F.ParameterListEnds = keep<Range>(Ends);
  SmallVector<const Variable *> Parameters;
  for (const ParmVarDecl *Parameter : D.parameters())
    Parameters.push_back(variableOf(*Parameter));
  F.Parameters = keep<const Variable *>(Parameters);
}

const Function *Lowering::functionOf(const FunctionDecl *D) {
  if (!D)
    return nullptr;
  D = Made.standInFor(D);
  if (const Function *Known = Functions.lookup(D->getCanonicalDecl()))
    return Known;
  const FunctionDecl *Latest = D->getMostRecentDecl();
  D = D->getDefinition() ? D->getDefinition() : Latest;
  if (!isInProject(*D) || (D->isImplicit() && !isa<CXXMethodDecl>(D)) ||
      (D->hasSkippedBody() && Idle.contains(Places.spelling(D->getLocation()))))
    return nullptr;
  auto *F = Functions[D->getCanonicalDecl()] = new (Unit.Arena) Function;
  Unit.Functions.push_back(F);
  const auto *Method = dyn_cast<CXXMethodDecl>(D);
  F->Name = nameOf(*D);
  F->Key = keyOf(*D);
  F->IsLambda = isLambdaCallOperator(D);
  F->IsKernel = Latest->hasAttr<CUDAGlobalAttr>();
  F->IsDevice = findMark(*Latest, "device");
  F->IsHost = findMark(*Latest, "host") || (!F->IsKernel && !F->IsDevice);
  if (F->IsLambda && !F->IsDevice)
    if (const Function *Outer = functionOf(
            dyn_cast_or_null<FunctionDecl>(D->getParentFunctionOrMethod()))) {
      F->IsDevice = Outer->IsDevice || Outer->IsKernel;
      F->IsHost = Outer->IsHost;
    }
  F->SuitsBothSides =
      D->isConstexpr() || D->isImplicit() || D->isDefaulted() || F->IsLambda;
  F->IsMethod = Method && Method->isInstance();
  F->IsVirtual = Method && Method->isVirtual();
  F->IsConstructor = isa<CXXConstructorDecl>(D);
  F->HasExternalLinkage = D->isExternallyVisible();
  F->BodyIsSkipped = D->hasSkippedBody();
  F->IsDependent = D->isDependentContext();
  F->MaxThreads = HasAssumptions ? 0 : maxThreadsOf(*Latest);
  describeSignature(*F, *D);
  if (const FunctionDecl *Pattern = D->getTemplateInstantiationPattern();
      Pattern && Pattern != D)
    F->Pattern = functionOf(Pattern);
  if (D->doesThisDeclarationHaveABody() && D->getBody())
    Bodies.emplace_back(F, D);
  return F;
}

void Lowering::lowerBody(Function &F, const FunctionDecl &D) {
  NodeList Statements;
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&D))
    for (const CXXCtorInitializer *Init : Constructor->inits())
      Statements.push_back(memberInitializer(*Init, *Constructor));
  if (isa<CompoundStmt>(D.getBody()))
    Statements.append(childrenOf(*D.getBody()));
  else
    Statements.push_back(lower(D.getBody()));
  Node *Body = make(NodeKind::Block, D.getBody()->getSourceRange(), Statements);
  // Clang drops a statement that it cannot make sense of, and leaves no trace.
  Range Whole = Places.place({D.getLocation(), D.getBody()->getEndLoc()}).Site;
  Body->HasErrors |= D.isInvalidDecl() ||
                     llvm::any_of(Unit.Errors, [&](const ParseProblem &Error) {
                       return Whole.contains(Error.Where);
                     });
  F.Body = Body;
}

} // namespace wavelift
