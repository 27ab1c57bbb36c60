// Lowers Clang's AST to the plain syntax tree.

#ifndef WAVELIFT_LIB_FRONTEND_CLANG_LOWERING_H
#define WAVELIFT_LIB_FRONTEND_CLANG_LOWERING_H

#include "Instances.h"
#include "Run.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/Support/StringSaver.h"

namespace wavelift {

/// The built-in declarations spell CUDA's qualifiers as annotations, such as
/// "device" and "shared".
const clang::AnnotateAttr *findMark(const clang::Decl &D, llvm::StringRef Mark);

/// Fills the unit's Bindings. The \p HostOnly headers have no toolkit names.
void bindNames(clang::ASTContext &Context, Locations &Places, UnitSyntax &Unit,
               const llvm::DenseSet<FileId> &HostOnly);

class Lowering {
public:
  /// The unit's Errors must be complete.
  Lowering(clang::ASTContext &Context, Locations &Places, UnitSyntax &Unit,
           const ClangRequest &Request, const Instances &Made)
      : Context(Context), Places(Places), Made(Made), Unit(Unit),
        Saver(Unit.Arena), MostDepth(Request.Limits.Depth),
        HasAssumptions(Request.HasAssumptions), HostOnly(Request.HostOnly),
        Idle(Request.Idle) {}

  void run();

private:
  using NodeList = llvm::SmallVector<Node *, 8>;

  // LowerTypes.cpp
  const Type *typeOf(clang::QualType Of);
  void describeRecord(Type &Lowered, clang::QualType Of);
  llvm::StringRef nameOf(const clang::NamedDecl &D);
  int64_t offsetOf(const clang::FieldDecl &Field);
  int64_t offsetOf(clang::QualType Derived, clang::QualType Base);

  // LowerDeclarations.cpp
  void visit(const clang::Decl &D);
  template <typename Template> void visitTemplate(const Template &D);
  bool isInProject(const clang::Decl &D);
  llvm::StringRef keyOf(const clang::NamedDecl &D);
  Range specifiersOf(clang::TypeLoc Written);
  const Variable *variableOf(const clang::VarDecl &D);
  const Function *functionOf(const clang::FunctionDecl *D);
  void describeSignature(Function &F, const clang::FunctionDecl &D);
  void lowerBody(Function &F, const clang::FunctionDecl &D);
  Node *initializerOf(const clang::VarDecl &D);

  // LowerRecords.cpp
  Node *around(NodeKind Kind, Node *Operand, const Type *Of);
  Node *addressOf(Node *Object, clang::QualType Of);
  Node *pointee(Node *Pointer);
  Node *partAt(Node *Object, int64_t Offset, clang::QualType Of);
  const Type *pointerTo(clang::QualType Of);
  int64_t shiftOf(const clang::CastExpr &E);
  Node *shifted(const clang::CastExpr &E, Node *Operand);
  Node *binding(const clang::Expr &Use, const clang::BindingDecl &D);
  Node *use(const clang::VarDecl &D, clang::SourceRange Where);
  Node *initList(const clang::InitListExpr &E);
  Node *initialValue(const clang::CXXCtorInitializer &Init,
                     const clang::CXXConstructorDecl &Of);
  Node *memberInitializer(const clang::CXXCtorInitializer &Init,
                          const clang::CXXConstructorDecl &Of);

  // LowerStatements.cpp
  Node *make(NodeKind Kind, clang::SourceRange Where,
             llvm::ArrayRef<Node *> Children = {});
  Node *lower(const clang::Stmt *S);
  Node *statement(const clang::Stmt &S);
  Node *controlFlow(const clang::Stmt &S);
  Node *lowerStatement(const clang::Stmt *S);
  Node *iteration(const clang::CXXForRangeStmt &S);
  Node *declare(const clang::VarDecl &D);
  Node *declarations(const clang::DeclStmt &S);
  Node *opening(const clang::Stmt *Init, const clang::DeclStmt *Condition);
  Node *tryBlock(const clang::CXXTryStmt &S);
  Node *assembly(const clang::GCCAsmStmt &S);
  NodeList childrenOf(const clang::Stmt &S);

  // LowerExpressions.cpp
  Node *make(NodeKind Kind, const clang::Expr &E,
             llvm::ArrayRef<Node *> Children = {});
  Node *expression(const clang::Expr &E);
  Node *operation(const clang::Expr &E);
  Node *leaf(const clang::Expr &E);
  Node *reference(const clang::Expr &E, const clang::ValueDecl &D,
                  clang::SourceLocation Name);
  Node *object(const clang::Expr *Base, bool IsArrow, const clang::Expr &User);
  Node *member(const clang::MemberExpr &E);
  Node *conversion(const clang::CastExpr &E);
  Node *lambda(const clang::LambdaExpr &E);
  Node *implicit(const clang::Expr *E, clang::SourceLocation Use);
  std::optional<int64_t> integerOf(const Node &N, const clang::Expr &E);
  void evaluate(Node &N, const clang::Expr &E);

  // LowerCalls.cpp
  struct Target {
    llvm::StringRef Name;
    const clang::FunctionDecl *Declaration = nullptr;
    clang::SourceLocation Where;
    Node *Object = nullptr;
  };
  Target targetOf(const clang::Expr &Callee, unsigned Arguments);
  Target memberTarget(clang::QualType Of, clang::DeclarationNameInfo Name,
                      unsigned Arguments);
  Node *aimAt(Node *N, const Target &To);
  Node *call(const clang::CallExpr &E);
  Node *operatorCall(const clang::CXXOperatorCallExpr &E);
  Node *launch(const clang::CUDAKernelCallExpr &E);
  Node *construction(const clang::CXXConstructExpr &E);
  Node *dependentConstruction(const clang::Expr &E, clang::QualType Of,
                              llvm::ArrayRef<const clang::Expr *> Arguments);
  Node *binary(const clang::Expr &E, clang::BinaryOperatorKind Op, Node *Left,
               Node *Right);
  Node *unary(const clang::Expr &E, clang::UnaryOperatorKind Op, Node *Operand);

  template <typename T> llvm::ArrayRef<T> keep(llvm::ArrayRef<T> List) {
    return List.empty() ? llvm::ArrayRef<T>() : List.copy(Unit.Arena);
  }

  clang::ASTContext &Context;
  Locations &Places;
  const Instances &Made;
  UnitSyntax &Unit;
  llvm::UniqueStringSaver Saver;
  unsigned MostDepth;
  bool HasAssumptions;
  const llvm::DenseSet<FileId> &HostOnly;
  const wavelift::Bodies &Idle;

  unsigned Depth = 0;
  llvm::DenseSet<FileId> WithSkippedBodies;
  llvm::DenseMap<void *, const Type *> Types;
  llvm::DenseMap<const clang::Decl *, llvm::StringRef> Names;
  llvm::DenseMap<const clang::Decl *, Variable *> Variables;
  llvm::DenseMap<const clang::Decl *, Function *> Functions;
  llvm::DenseSet<const clang::Decl *> VisitedTemplates;
  /// The constants whose values rest on an assumption.
  llvm::DenseSet<const Variable *> Unsure;
  /// The integer results of calls, by the function and its arguments.
  std::map<std::pair<const Function *, std::vector<int64_t>>,
           std::optional<int64_t>>
      Results;
  std::deque<std::pair<Function *, const clang::FunctionDecl *>> Bodies;
};

} // namespace wavelift

#endif
