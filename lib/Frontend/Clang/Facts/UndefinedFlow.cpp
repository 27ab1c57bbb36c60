// Paths that are undefined in C++, which nvcc compiles as they are written.
// Clang takes them to be impossible, and deletes the branches that lead to
// them.
//
//   int store(int *p) { *p = 1; }        // falls off its end
//   int base; if (leader) base = next(); // is unset in the other lanes
//   base = broadcast(base);

#include "Matchers.h"
#include "wavelift/ApiMap/Intrinsics.h"
#include "clang/AST/ParentMap.h"
#include "clang/Analysis/Analyses/UninitializedValues.h"
#include "clang/Analysis/AnalysisDeclContext.h"
#include "clang/Analysis/CFG.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace wavelift {

static bool fallsOffEnd(const CFG &Graph) {
  CFGBlock::FilterOptions Filter;
  Filter.IgnoreDefaultsWithCoveredEnums = 1;
  llvm::SmallPtrSet<const CFGBlock *, 32> Seen;
  for (SmallVector<const CFGBlock *> Pending{&Graph.getEntry()};
       !Pending.empty();) {
    const CFGBlock *Block = Pending.pop_back_val();
    auto Leaves = [](const CFGElement &Each) {
      std::optional<CFGStmt> S = Each.getAs<CFGStmt>();
      return S && isa<ReturnStmt, CXXThrowExpr>(S->getStmt());
    };
    if (Block == &Graph.getExit())
      return true;
    if (!Seen.insert(Block).second || Block->hasNoReturnElement() ||
        llvm::any_of(*Block, Leaves))
      continue;
    for (const CFGBlock *Next : Block->succs())
      if (Next && !CFGBlock::FilterEdge(Filter, Block, Next))
        Pending.push_back(Next);
  }
  return false;
}

/// Empty if there is none that is sure to compile.
static std::string defaultValue(Walk &W, const FunctionDecl &F) {
  QualType Of = F.getReturnType();
  const auto *Method = dyn_cast<CXXMethodDecl>(&F);
  if (Method && Method->isInstance() && Of->isLValueReferenceType() &&
      W.Context.hasSameType(Of->getPointeeType(),
                            Method->getFunctionObjectParameterType()))
    return "*this";
  const CXXRecordDecl *Class = Of->getAsCXXRecordDecl();
  if (Of->isReferenceType() ||
      F.getDeclaredReturnType()->getContainedAutoType() ||
      (Class && !Class->hasDefaultConstructor()))
    return "";
  // A template may return void too, which takes no braces.
  if (isa<SubstTemplateTypeParmType>(Of))
    return parameterBehind(Of)->getName().str() + "()";
  return Of->isArithmeticType() && !Of->isEnumeralType() &&
                 !Of->isBooleanType() && !W.isInInstance()
             ? "0"
             : "{}";
}

namespace {

class UnsetArguments : public UninitVariablesHandler {
public:
  UnsetArguments(Walk &W, const ParentMap &Parents) : W(W), Parents(Parents) {}

  void handleUseOfUninitVariable(const VarDecl *Var,
                                 const UninitUse &Use) override {
    const Stmt *User =
        Parents.getParentIgnoreParenCasts(const_cast<Expr *>(Use.getUser()));
    const auto *Call = dyn_cast_or_null<CallExpr>(User);
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    // The intrinsics themselves are declared to take an unset value.
    bool IsIntrinsic = Callee && Callee->getIdentifier() &&
                       llvm::is_contained(warpIntrinsics(), Callee->getName());
    // What goes to a stand-in's `...` may well be an output.
    bool IsExtra =
        Callee && Callee->isVariadic() && !IsIntrinsic &&
        llvm::none_of(llvm::seq(Callee->getNumParams()), [&](unsigned I) {
          return Call->getArg(I)->IgnoreParenCasts() == Use.getUser();
        });
    if (IsExtra)
      Outputs.insert(Var);
    if (!isa_and_nonnull<CallExpr, CXXConstructExpr>(User) || IsIntrinsic ||
        Var->hasInit() || !Var->getType()->isScalarType())
      return;
    bool IsPlain = Var->getType()->isArithmeticType() &&
                   !Var->getType()->isEnumeralType() && !W.isInInstance();
    Variables.emplace(Var, IsPlain ? " = 0" : " = {}");
  }

  std::map<const VarDecl *, StringRef> Variables;
  std::set<const VarDecl *> Outputs;

private:
  Walk &W;
  const ParentMap &Parents;
};

} // namespace

static bool anyStatement(const Stmt *S,
                         llvm::function_ref<bool(const Stmt &)> Test) {
  return S && (Test(*S) || llvm::any_of(S->children(), [&](const Stmt *Child) {
                 return anyStatement(Child, Test);
               }));
}

static bool declaresUnset(const Stmt &S) {
  const auto *Declaration = dyn_cast<DeclStmt>(&S);
  return Declaration &&
         llvm::any_of(Declaration->decls(), [](const Decl *Each) {
           const auto *Var = dyn_cast<VarDecl>(Each);
           return Var && !Var->hasInit() && Var->getType()->isScalarType() &&
                  !findMark(*Var, "shared");
         });
}

/// A jump may pass a declaration only if that has no initialiser.
static void setVariable(Walk &W, const FunctionDecl &F,
                        const ParentMap &Parents, const VarDecl &Var,
                        StringRef Value) {
  const DeclStmt *Declaration = nullptr;
  anyStatement(F.getBody(), [&](const Stmt &S) {
    if (const auto *Each = dyn_cast<DeclStmt>(&S);
        Each && llvm::is_contained(Each->decls(), &Var))
      Declaration = Each;
    return Declaration;
  });
  if (!Declaration || findMark(Var, "shared"))
    return;
  const Stmt *Scope = Parents.getParent(Declaration);
  bool MayBePassed =
      isa<CompoundStmt>(Scope) &&
      (isa_and_nonnull<SwitchStmt>(Parents.getParent(Scope)) ||
       anyStatement(Scope, [](const Stmt &S) { return isa<LabelStmt>(S); }));
  Range Name = W.Places.spelling(Var.getLocation());
  if (MayBePassed)
    W.add({FactKind::UnsetArgument,
           Name,
           (" " + Var.getName() + Value + ";").str(),
           {W.Places.spelling(Declaration->getEndLoc())}});
  else
    W.add({.Kind = FactKind::UnsetArgument,
           .Where = Name,
           .Text = Value.str(),
           .Parts = {Name},
           .IsHidden = W.Context.getSourceManager().isMacroArgExpansion(
               Var.getLocation())});
}

void matchUndefinedFlow(Walk &W, const FunctionDecl &F) {
  const auto *Body = F.doesThisDeclarationHaveABody()
                         ? dyn_cast_or_null<CompoundStmt>(F.getBody())
                         : nullptr;
  if (!Body || F.isDependentContext() || F.isInvalidDecl() || F.isDefaulted() ||
      !W.Context.getLangOpts().CPlusPlus)
    return;
  // The host's pass emits no device code.
  if (!W.Actions.getPreprocessor().isMacroDefined("__CUDA_ARCH__") &&
      W.mayRunOnDevice() && !findMark(F, "host"))
    return;
  bool MayFallOff = !F.getReturnType()->isVoidType() && !F.isMain() &&
                    !F.isNoReturn() &&
                    !isa_and_nonnull<ReturnStmt>(Body->body_back());
  bool MayBeUnset = W.mayRunOnDevice() && anyStatement(Body, declaresUnset);
  auto IsBroken = [](const Stmt &S) { return isa<RecoveryExpr>(S); };
  // Clang drops a statement that has an error, be that a `return`.
  auto IsInBody = [&](SourceLocation Error) {
    const SourceManager &Manager = W.Context.getSourceManager();
    return Error.isValid() &&
           Manager.isPointWithin(Manager.getExpansionLoc(Error),
                                 Manager.getExpansionLoc(Body->getBeginLoc()),
                                 Manager.getExpansionLoc(Body->getEndLoc()));
  };
  if ((!MayFallOff && !MayBeUnset) || anyStatement(Body, IsBroken) ||
      llvm::any_of(W.Errors, IsInBody))
    return;
  AnalysisDeclContext Analysis(nullptr, &F);
  Analysis.getCFGBuildOptions().setAllAlwaysAdd();
  const CFG *Graph = Analysis.getCFG();
  if (!Graph)
    return;
  if (MayFallOff && fallsOffEnd(*Graph))
    W.add(FactKind::FallsOffEnd, Body->getRBracLoc(), defaultValue(W, F));
  if (!MayBeUnset)
    return;
  UnsetArguments Unset(W, Analysis.getParentMap());
  UninitVariablesAnalysisStats Ignored{};
  runUninitializedVariablesAnalysis(F, *Graph, Analysis, Unset, Ignored);
  for (auto [Var, Value] : Unset.Variables)
    if (!Unset.Outputs.contains(Var))
      setVariable(W, F, Analysis.getParentMap(), *Var, Value);
}

} // namespace wavelift
