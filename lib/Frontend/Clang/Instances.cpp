#include "Instances.h"
#include "Lowering.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Analysis/Analyses/ReachableCode.h"
#include "clang/Analysis/CFG.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace wavelift {
namespace {

/// The functions that a body names, but only where constants keep it from
/// going. Their uses are added to \p Uses.
llvm::DenseSet<const Decl *>
findDeadCallees(const FunctionDecl &F, llvm::DenseSet<const Stmt *> &Uses) {
  CFG::BuildOptions Options;
  Options.setAlwaysAdd(Stmt::DeclRefExprClass);
  const std::unique_ptr<CFG> Graph =
      CFG::buildCFG(&F, F.getBody(), &F.getASTContext(), Options);
  if (!Graph)
    return {};
  llvm::BitVector IsAlive(Graph->getNumBlockIDs());
  reachable_code::ScanReachableFromBlock(&Graph->getEntry(), IsAlive);
  SmallVector<const DeclRefExpr *> Dead, Alive;
  for (const CFGBlock *Block : *Graph)
    for (const CFGElement &Each : *Block)
      if (std::optional<CFGStmt> Part = Each.getAs<CFGStmt>())
        if (const auto *Use = dyn_cast<DeclRefExpr>(Part->getStmt())) {
          // Its value is made up, and so may be what it decides.
          if (findMark(*Use->getDecl(), "stand_in"))
            return {};
          if (isa<FunctionDecl>(Use->getDecl()))
            (IsAlive[Block->getBlockID()] ? Alive : Dead).push_back(Use);
        }
  Uses.insert_range(Dead);
  llvm::DenseSet<const Decl *> Callees;
  // A library's code, which is not searched, gives no template arguments.
  for (const DeclRefExpr *Use : Dead)
    if (Use->hasExplicitTemplateArgs())
      Callees.insert(Use->getDecl());
  for (const DeclRefExpr *Use : Alive)
    Callees.erase(Use->getDecl());
  return Callees;
}

class UseFinder : public DynamicRecursiveASTVisitor {
public:
  explicit UseFinder(llvm::function_ref<void(DeclRefExpr &)> Found)
      : Found(Found) {
    ShouldVisitTemplateInstantiations = ShouldVisitImplicitCode = true;
  }
  bool VisitDeclRefExpr(DeclRefExpr *Use) override {
    Found(*Use);
    return true;
  }

private:
  llvm::function_ref<void(DeclRefExpr &)> Found;
};

} // namespace

/// Null if \p F is the first of its kind, or is of no kind that is left out.
const FunctionDecl *Instances::siblingOf(const FunctionDecl &F) {
  const TemplateArgumentList *Arguments = F.getTemplateSpecializationArgs();
  if (!Arguments || isa<CXXMethodDecl>(F) || F.isConstexpr() ||
      F.getTemplateSpecializationKind() != TSK_ImplicitInstantiation ||
      Places.fileOf(F.getLocation()) == NoFile ||
      !(F.hasAttr<CUDAGlobalAttr>()
            ? AllAreDead
            : findMark(F, "device") && !findMark(F, "host")))
    return nullptr;
  llvm::FoldingSetNodeID Kind;
  Kind.AddPointer(F.getPrimaryTemplate()->getCanonicalDecl());
  Kind.AddPointer(F.getType().getCanonicalType().getAsOpaquePtr());
  for (const TemplateArgument &Each : Arguments->asArray())
    if (Each.getKind() != TemplateArgument::Integral)
      Each.Profile(Kind, F.getASTContext());
  const FunctionDecl *First = Firsts.try_emplace(Kind, &F).first->second;
  return First == &F ? nullptr : First;
}

void Instances::review(const FunctionDecl &Made) {
  if (!Made.getBody() || Made.isInvalidDecl() ||
      Places.fileOf(Made.getLocation()) == NoFile)
    return;
  std::optional<llvm::DenseSet<const Decl *>> Dead;
  std::erase_if(Actions.PendingInstantiations, [&](const auto &Pending) {
    const auto *F = dyn_cast<FunctionDecl>(Pending.first);
    const FunctionDecl *Sibling = F && !F->hasBody() ? siblingOf(*F) : nullptr;
    if (!Sibling)
      return false;
    if (!AllAreDead && !Dead)
      Dead = findDeadCallees(Made, DeadUses);
    if (!AllAreDead && !Dead->contains(F))
      return false;
    LeftOut[F] = Sibling;
    return true;
  });
}

void Instances::complete() {
  for (bool IsDone = AllAreDead; !IsDone && !LeftOut.empty();) {
    llvm::SetVector<FunctionDecl *> Needed;
    auto Note = [&](DeclRefExpr &Use) {
      auto *F = dyn_cast<FunctionDecl>(Use.getDecl());
      if (LeftOut.contains(F) && !DeadUses.contains(&Use))
        Needed.insert(F);
    };
    UseFinder Finder(Note);
    for (Decl *D : Actions.Context.getTranslationUnitDecl()->noload_decls())
      if (Places.fileOf(D->getLocation()) != NoFile)
        Finder.TraverseDecl(D);
    IsDone = Needed.empty();
    LeftOut.remove_if([&](const auto &Each) {
      return Needed.contains(const_cast<FunctionDecl *>(Each.first));
    });
    for (FunctionDecl *F : Needed)
      Actions.InstantiateFunctionDefinition(F->getPointOfInstantiation(), F,
                                            /*Recursive=*/true);
  }
}

const FunctionDecl *Instances::standInFor(const FunctionDecl *F) const {
  const FunctionDecl *Sibling = LeftOut.lookup(F);
  return Sibling && !F->hasBody() ? Sibling : F;
}

} // namespace wavelift
