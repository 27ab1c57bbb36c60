// Notes, for each spelling of a toolkit name, whose declaration it means.

#include "../Builtins.h"
#include "Lowering.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include <set>

using namespace clang;

namespace wavelift {
namespace {

class Binder : public DynamicRecursiveASTVisitor {
public:
  explicit Binder(Locations &Places) : Places(Places) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool VisitNamedDecl(NamedDecl *D) override {
    return isa<UsingDecl>(D) || bind(D, D->getLocation());
  }
  bool VisitDeclRefExpr(DeclRefExpr *E) override {
    return bind(E->getDecl(), E->getLocation());
  }
  bool VisitMemberExpr(MemberExpr *E) override {
    return bind(E->getMemberDecl(), E->getMemberLoc());
  }
  bool VisitOverloadExpr(OverloadExpr *E) override {
    // With candidates of both sides, only an instance can tell.
    auto IsUsers = [&](const NamedDecl *D) { return isUsers(*D); };
    if (E->getNumDecls() && (llvm::all_of(E->decls(), IsUsers) ||
                             llvm::none_of(E->decls(), IsUsers)))
      bind(*E->decls_begin(), E->getNameLoc());
    return true;
  }
  bool VisitDesignatedInitExpr(DesignatedInitExpr *E) override {
    for (const DesignatedInitExpr::Designator &Part : E->designators())
      if (Part.isFieldDesignator())
        bind(Part.getFieldDecl(), Part.getFieldLoc());
    return true;
  }
  bool TraverseConstructorInitializer(CXXCtorInitializer *Init) override {
    if (Init->isWritten())
      bind(Init->getAnyMember(), Init->getMemberLocation());
    return DynamicRecursiveASTVisitor::TraverseConstructorInitializer(Init);
  }
  bool VisitTagTypeLoc(TagTypeLoc Use) override {
    return bind(Use.getDecl(), Use.getNameLoc());
  }
  bool VisitTypedefTypeLoc(TypedefTypeLoc Use) override {
    return bind(Use.getDecl(), Use.getNameLoc());
  }
  bool VisitTemplateTypeParmTypeLoc(TemplateTypeParmTypeLoc Use) override {
    return bind(Use.getDecl(), Use.getNameLoc());
  }
  bool VisitTemplateSpecializationTypeLoc(
      TemplateSpecializationTypeLoc Use) override {
    return bind(Use.getTypePtr()->getTemplateName().getAsTemplateDecl(),
                Use.getTemplateNameLoc());
  }

  std::set<std::pair<Range, bool>> Found;

private:
  bool isUsers(const NamedDecl &Use) {
    const NamedDecl &D = *Use.getUnderlyingDecl();
    if (Places.isToolkit(D.getCanonicalDecl()->getLocation()))
      return false;
    if (!D.getDeclContext()->getRedeclContext()->isTranslationUnit())
      return true;
    // These repeat the toolkit's declarations, to do without its headers.
    if (const auto *F = dyn_cast<FunctionDecl>(&D))
      return F->isDefined() || !F->isExternC();
    if (const auto *Tag = dyn_cast<TagDecl>(&D))
      return Tag->getDefinition();
    return true;
  }

  bool bind(const NamedDecl *D, SourceLocation Where) {
    if (!D)
      return true;
    const NamedDecl *Named = D;
    if (isa<CXXConstructorDecl>(D))
      Named = cast<NamedDecl>(D->getDeclContext());
    if (Named->getIdentifier() && isBound(*Named->getIdentifier()))
      if (Range Spelled = Places.spelling(Where);
          Spelled && Places.textOf(Where) == Named->getName())
        Found.emplace(Spelled, isUsers(*Named));
    return true;
  }

  bool isBound(const IdentifierInfo &Name) {
    auto [Entry, IsNew] = Bound.try_emplace(&Name);
    if (IsNew)
      Entry->second = isBoundName(Name.getName());
    return Entry->second;
  }

  Locations &Places;
  llvm::DenseMap<const IdentifierInfo *, bool> Bound;
};

} // namespace

void bindNames(ASTContext &Context, Locations &Places, UnitSyntax &Unit,
               const llvm::DenseSet<FileId> &HostOnly) {
  Binder Visitor(Places);
  for (Decl *D : Context.getTranslationUnitDecl()->noload_decls())
    if (FileId File = Places.fileOf(D->getLocation());
        File != NoFile && !HostOnly.contains(File))
      Visitor.TraverseDecl(D);
  for (auto [Where, IsUsers] : Visitor.Found)
    Unit.Bindings.push_back({Where, IsUsers});
}

} // namespace wavelift
