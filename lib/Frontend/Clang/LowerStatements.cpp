// Statements.

#include "../Isolate.h"
#include "Lowering.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace wavelift {

Node *Lowering::make(NodeKind Kind, SourceRange Where,
                     ArrayRef<Node *> Children) {
  auto *N = new (Unit.Arena) Node;
  N->Kind = Kind;
  Placement Placed = Places.place(Where);
  N->Site = Placed.Site;
  N->Spelled = Placed.Spelled;
  N->SiteIsExact = Placed.SiteIsExact;
  N->Children = keep<const Node *>(Children);
  for (Node *Child : Children)
    if (Child) {
      Child->Parent = N;
      N->HasErrors |= Child->HasErrors;
    }
  return N;
}

Node *Lowering::lower(const Stmt *S) {
  if (!S)
    return nullptr;
  llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  if (Depth > MostDepth)
    abandonTask("the code is nested deeper than the limit of " +
                Twine(MostDepth) + " levels");
  const auto *E = dyn_cast<Expr>(S);
  return E ? expression(*E) : statement(*S);
}

/// Parentheses around the whole of a statement are a part of its text.
Node *Lowering::lowerStatement(const Stmt *S) {
  Node *N = lower(S);
  if (!isa_and_nonnull<Expr>(S))
    return N;
  if (Placement Whole = Places.place(S->getSourceRange());
      Whole.Site != N->Site) {
    N->Site = Whole.Site;
    N->Spelled = Whole.Spelled;
    N->SiteIsExact = Whole.SiteIsExact;
  }
  return N;
}

Node *Lowering::iteration(const CXXForRangeStmt &S) {
  if (!S.getBeginStmt() || !S.getEndStmt() || !S.getCond() || !S.getInc() ||
      !S.getLoopVariable()->getInit())
    return nullptr;
  const auto &Begin = *cast<VarDecl>(S.getBeginStmt()->getSingleDecl());
  const auto *First =
      Begin.getInit() ? dyn_cast<CallExpr>(Begin.getInit()->IgnoreImplicit())
                      : nullptr;
  if (!First || !functionOf(First->getDirectCallee()))
    return nullptr;
  Node *Whole = make(NodeKind::Declare, S.getColonLoc(), {nullptr});
  Whole->Var = variableOf(*cast<VarDecl>(S.getRangeStmt()->getSingleDecl()));
  Node *N = make(NodeKind::Unknown, S.getColonLoc(),
                 {Whole, declare(Begin),
                  declare(*cast<VarDecl>(S.getEndStmt()->getSingleDecl())),
                  lower(S.getCond()), lower(S.getInc()),
                  lower(S.getLoopVariable()->getInit())});
  N->Of = typeOf(Context.VoidTy);
  return N;
}

Lowering::NodeList Lowering::childrenOf(const Stmt &S) {
  NodeList Children;
  for (const Stmt *Child : S.children())
    if (Child)
      Children.push_back(isa<CompoundStmt, LabelStmt>(S) ? lowerStatement(Child)
                                                         : lower(Child));
  return Children;
}

Node *Lowering::declare(const VarDecl &D) {
  const Variable *Declared = variableOf(D);
  Node *N = make(NodeKind::Declare, D.getSourceRange(), {initializerOf(D)});
  N->Var = Declared;
  N->NameRange = Declared->Where;
  N->HasErrors |= D.isInvalidDecl();
  return N;
}

Node *Lowering::declarations(const DeclStmt &S) {
  NodeList Declares;
  SourceLocation End = S.getEndLoc();
  for (const Decl *D : S.decls()) {
    End = D->getEndLoc();
    if (const auto *V = dyn_cast<VarDecl>(D))
      Declares.push_back(declare(*V));
    else if (isa<RecordDecl>(D))
      visit(*D);
  }
  // Clang leaves the last parenthesis out of `int sum(0)`.
  if (const auto *Last = dyn_cast<VarDecl>(*(S.decl_end() - 1));
      Last && Last->getInitStyle() == VarDecl::CallInit &&
      S.getEndLoc().isFileID())
    if (std::optional<clang::Token> Close =
            Lexer::findPreviousToken(S.getEndLoc(), Context.getSourceManager(),
                                     Context.getLangOpts(), false);
        Close && Close->is(tok::r_paren) && End.isFileID())
      End = Close->getLocation();
  return make(NodeKind::DeclGroup, {S.getBeginLoc(), End}, Declares);
}

/// A variable that a condition declares counts as its statement's [init].
Node *Lowering::opening(const Stmt *Init, const DeclStmt *Condition) {
  if (!Init || !Condition)
    return lower(Init ? Init : Condition);
  return make(NodeKind::Block, {Init->getBeginLoc(), Condition->getEndLoc()},
              {lower(Init), lower(Condition)});
}

Node *Lowering::tryBlock(const CXXTryStmt &S) {
  NodeList Parts = {lower(S.getTryBlock())};
  for (unsigned I = 0; I < S.getNumHandlers(); ++I) {
    const CXXCatchStmt &Handler = *S.getHandler(I);
    Node *Thrown = make(NodeKind::Unknown, Handler.getCatchLoc());
    Thrown->Of = typeOf(Context.BoolTy);
    Parts.push_back(
        make(NodeKind::If, Handler.getSourceRange(),
             {nullptr, Thrown, lower(Handler.getHandlerBlock()), nullptr}));
  }
  return make(NodeKind::Block, S.getSourceRange(), Parts);
}

Node *Lowering::assembly(const GCCAsmStmt &S) {
  Node *N = make(NodeKind::Asm, S.getSourceRange(), childrenOf(S));
  if (const auto *Text = dyn_cast<StringLiteral>(S.getAsmStringExpr()))
    N->Name = Saver.save(Text->getBytes());
  N->Value = S.getNumOutputs();
  return N;
}

/// Null for any other kind of statement.
Node *Lowering::controlFlow(const Stmt &S) {
  SourceRange Where = S.getSourceRange();
  if (const auto *If = dyn_cast<IfStmt>(&S); If && If->getCond()) {
    Node *N = make(NodeKind::If, Where,
                   {opening(If->getInit(), If->getConditionVariableDeclStmt()),
                    lower(If->getCond()), lowerStatement(If->getThen()),
                    lowerStatement(If->getElse())});
    N->IsConstexprIf = If->isConstexpr();
    return N;
  }
  if (const auto *For = dyn_cast<ForStmt>(&S))
    return make(NodeKind::For, Where,
                {opening(For->getInit(), For->getConditionVariableDeclStmt()),
                 lower(For->getCond()), lower(For->getInc()),
                 lowerStatement(For->getBody())});
  if (const auto *For = dyn_cast<CXXForRangeStmt>(&S)) {
    const VarDecl &Element = *For->getLoopVariable();
    Node *Declare = make(NodeKind::Declare, Element.getLocation(), {nullptr});
    Declare->Var = variableOf(Element);
    Node *Sequence = lower(For->getRangeInit());
    if (!Sequence)
      return nullptr;
    return make(
        NodeKind::RangeFor, Where,
        {Declare, Sequence, iteration(*For), lowerStatement(For->getBody())});
  }
  if (const auto *While = dyn_cast<WhileStmt>(&S)) {
    Node *Declared = lower(While->getConditionVariableDeclStmt());
    Node *Condition = lower(While->getCond());
    if (Declared)
      Condition =
          make(NodeKind::Unknown, *While->getCond(), {Declared, Condition});
    return make(NodeKind::While, Where,
                {Condition, lowerStatement(While->getBody())});
  }
  if (const auto *Do = dyn_cast<DoStmt>(&S))
    return make(NodeKind::DoWhile, Where,
                {lower(Do->getCond()), lowerStatement(Do->getBody())});
  if (const auto *Switch = dyn_cast<SwitchStmt>(&S))
    return make(
        NodeKind::Switch, Where,
        {opening(Switch->getInit(), Switch->getConditionVariableDeclStmt()),
         lower(Switch->getCond()), lowerStatement(Switch->getBody())});
  if (const auto *Label = dyn_cast<SwitchCase>(&S)) {
    const auto *Case = dyn_cast<CaseStmt>(Label);
    return make(NodeKind::Case, Where,
                {Case ? lower(Case->getLHS()) : nullptr,
                 lowerStatement(Label->getSubStmt())});
  }
  return nullptr;
}

Node *Lowering::statement(const Stmt &S) {
  SourceRange Where = S.getSourceRange();
  auto Named = [&](Node *N, StringRef Name) {
    N->Name = Saver.save(Name);
    return N;
  };
  switch (S.getStmtClass()) {
  case Stmt::CompoundStmtClass:
    return make(NodeKind::Block, Where, childrenOf(S));
  case Stmt::DeclStmtClass:
    return declarations(cast<DeclStmt>(S));
  case Stmt::AttributedStmtClass:
    return lower(cast<AttributedStmt>(S).getSubStmt());
  case Stmt::CXXTryStmtClass:
    return tryBlock(cast<CXXTryStmt>(S));
  case Stmt::GCCAsmStmtClass:
    return assembly(cast<GCCAsmStmt>(S));
  case Stmt::ReturnStmtClass:
    return make(NodeKind::Return, Where,
                {lower(cast<ReturnStmt>(S).getRetValue())});
  case Stmt::LabelStmtClass:
    return Named(make(NodeKind::Label, Where, childrenOf(S)),
                 cast<LabelStmt>(S).getName());
  case Stmt::GotoStmtClass:
    return Named(make(NodeKind::Goto, Where),
                 cast<GotoStmt>(S).getLabel()->getName());
  case Stmt::BreakStmtClass:
    return make(NodeKind::Break, Where);
  case Stmt::ContinueStmtClass:
    return make(NodeKind::Continue, Where);
  case Stmt::NullStmtClass:
    return make(NodeKind::Empty, Where);
  default:
    break;
  }
  if (Node *N = controlFlow(S))
    return N;
  Node *N = make(NodeKind::Unknown, Where, childrenOf(S));
  N->Of = typeOf(Context.VoidTy);
  return N;
}

} // namespace wavelift
