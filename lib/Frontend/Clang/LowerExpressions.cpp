// Expressions other than calls.

#include "Lowering.h"

using namespace clang;

namespace wavelift {
namespace {

bool changesValue(CastKind Kind) {
  switch (Kind) {
  case CK_IntegralCast:
  case CK_IntegralToBoolean:
  case CK_IntegralToFloating:
  case CK_FloatingCast:
  case CK_FloatingToBoolean:
  case CK_FloatingToIntegral:
  case CK_PointerToBoolean:
    return true;
  default:
    return false;
  }
}

/// What an expression that leaves no node stands for; null for any other.
const Expr *lookThrough(const Expr &E) {
  if (const auto *Paren = dyn_cast<ParenExpr>(&E))
    return Paren->getSubExpr();
  if (const auto *Full = dyn_cast<FullExpr>(&E))
    return Full->getSubExpr();
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(&E))
    return Temporary->getSubExpr();
  if (const auto *Bound = dyn_cast<CXXBindTemporaryExpr>(&E))
    return Bound->getSubExpr();
  if (const auto *List = dyn_cast<CXXStdInitializerListExpr>(&E))
    return List->getSubExpr();
  if (const auto *Opaque = dyn_cast<OpaqueValueExpr>(&E))
    return Opaque->getSourceExpr();
  if (const auto *Rewritten = dyn_cast<CXXRewrittenBinaryOperator>(&E))
    return Rewritten->getSemanticForm();
  if (const auto *Compound = dyn_cast<CompoundLiteralExpr>(&E))
    return Compound->getInitializer();
  if (const auto *Designated = dyn_cast<DesignatedInitExpr>(&E))
    return Designated->getInit();
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(&E))
    return changesValue(Cast->getCastKind()) ? nullptr : Cast->getSubExpr();
  return nullptr;
}

/// Evaluation is tried only where it can succeed, or its cost would grow with
/// the square of an expression's depth.
bool mayBeConstant(const Node &N) {
  if (N.Kind == NodeKind::Conditional)
    return N[0]->IsConstant && (*N.Children[N[0]->Value ? 1 : 2]).IsConstant;
  if (N.Op == Operator::LogicalAnd || N.Op == Operator::LogicalOr)
    return N[0]->IsConstant &&
           (N[1]->IsConstant ||
            bool(N[0]->Value) == (N.Op == Operator::LogicalOr));
  return llvm::all_of(N.Children, [](const Node *Child) {
    return !Child || Child->IsConstant ||
           (Child->Of && Child->Of->Kind != TypeKind::Integer &&
            Child->Of->Kind != TypeKind::Bool &&
            (Child->Children.empty() || Child->Of->Kind == TypeKind::Floating));
  });
}

} // namespace

Node *Lowering::make(NodeKind Kind, const Expr &E, ArrayRef<Node *> Children) {
  Node *N = make(Kind, E.getSourceRange(), Children);
  N->Of = typeOf(E.getType());
  N->HasErrors |= E.containsErrors();
  return N;
}

std::optional<int64_t> Lowering::integerOf(const Node &N, const Expr &E) {
  auto Evaluate = [&]() -> std::optional<int64_t> {
    Expr::EvalResult Result;
    if (!E.EvaluateAsInt(Result, Context))
      return std::nullopt;
    return Result.Val.getInt().extOrTrunc(64).getZExtValue();
  };
  // A table that is written as a function is slow, and is asked the same often.
  if (N.Kind != NodeKind::Call || !N.Callee || N[0] ||
      !llvm::all_of(N.arguments(), std::mem_fn(&Node::IsConstant)))
    return Evaluate();
  std::vector<int64_t> Arguments;
  for (const Node *Each : N.arguments())
    Arguments.push_back(Each->Value);
  auto [Known, IsNew] = Results.try_emplace({N.Callee, std::move(Arguments)});
  return IsNew ? Known->second = Evaluate() : Known->second;
}

void Lowering::evaluate(Node &N, const Expr &E) {
  if (E.getType().isNull() || E.isValueDependent() || N.HasErrors ||
      Unsure.contains(N.Var) || !mayBeConstant(N))
    return;
  if (llvm::APFloat Real(0.0);
      llvm::all_of(N.Children,
                   [](const Node *Child) {
                     return !Child || Child->IsConstant || Child->IsReal;
                   }) &&
      E.EvaluateAsFloat(Real, Context)) {
    bool Rounds = false;
    Real.convert(llvm::APFloat::IEEEdouble(),
                 llvm::APFloat::rmNearestTiesToEven, &Rounds);
    N.IsReal = true;
    N.Value = std::bit_cast<int64_t>(Real.convertToDouble());
    return;
  }
  if (E.getType()->isIntegralOrEnumerationType())
    if (std::optional<int64_t> Number = integerOf(N, E)) {
      N.IsConstant = true;
      N.Value = *Number;
    }
}

Node *Lowering::expression(const Expr &E) {
  if (const Expr *Inner = lookThrough(E)) {
    Node *Operand = expression(*Inner);
    const auto *Cast = dyn_cast<CastExpr>(&E);
    return Cast ? shifted(*Cast, Operand) : Operand;
  }
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(&E))
    return implicit(Default->getExpr(), Default->getUsedLocation());
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(&E))
    return implicit(Default->getExpr(), Default->getUsedLocation());
  if (Node *N = leaf(E))
    return N;
  Node *N = operation(E);
  if (!N->IsConstant && N->Kind != NodeKind::Literal)
    evaluate(*N, E);
  return N;
}

/// An expression from a declaration elsewhere. What is written outside the
/// project is placed at its use.
Node *Lowering::implicit(const Expr *E, SourceLocation Use) {
  Node *Root = lower(E);
  Range Site = Places.place(Use).Site;
  forEachNode(Root, [&](const Node &Each) {
    auto &N = const_cast<Node &>(Each);
    N.IsImplicit = true;
    if (!N.Site)
      N.Site = Site;
  });
  return Root;
}

Node *Lowering::reference(const Expr &E, const ValueDecl &D,
                          SourceLocation Name) {
  if (const auto *Binding = dyn_cast<BindingDecl>(&D))
    return binding(E, *Binding);
  Node *N = make(NodeKind::Literal, E);
  N->NameRange = Places.spelling(Name);
  N->Name = nameOf(D);
  if (const auto *F = dyn_cast<FunctionDecl>(&D)) {
    N->Kind = NodeKind::FunctionRef;
    N->Callee = functionOf(F);
  } else if (findMark(D, "stand_in")) {
    // Its value is made up.
    if (N->Of->Kind == TypeKind::Record)
      N->Of = typeOf(Context.IntTy);
    return N;
  } else if (findMark(D, "builtin") ||
             (N->Name == "wavelift::warpSize" && isa<VarDecl>(D))) {
    N->Kind = NodeKind::Builtin;
  } else if (const auto *V = dyn_cast<VarDecl>(&D)) {
    N->Kind = NodeKind::VariableRef;
    N->Var = variableOf(*V);
    N->Name = "";
  }
  evaluate(*N, E);
  return N;
}

/// Null for an expression that has operands.
Node *Lowering::leaf(const Expr &E) {
  if (const auto *Use = dyn_cast<DeclRefExpr>(&E))
    return reference(E, *Use->getDecl(), Use->getLocation());
  if (isa<CXXThisExpr>(E))
    return make(NodeKind::This, E);
  if (isa<UnresolvedLookupExpr>(E)) {
    Target To = targetOf(E, ~0U);
    return aimAt(
        make(To.Declaration ? NodeKind::FunctionRef : NodeKind::Literal, E),
        To);
  }
  const auto *Argument = dyn_cast<SubstNonTypeTemplateParmExpr>(&E);
  if (Argument && !E.getType()->isIntegralOrEnumerationType())
    return lower(Argument->getReplacement());
  if (!Argument &&
      !isa<IntegerLiteral, FloatingLiteral, CharacterLiteral, StringLiteral,
           CXXBoolLiteralExpr, CXXNullPtrLiteralExpr, GNUNullExpr,
           PredefinedExpr, UnaryExprOrTypeTraitExpr, SizeOfPackExpr,
           TypeTraitExpr, OffsetOfExpr, CXXNoexceptExpr, SourceLocExpr,
           ImplicitValueInitExpr, CXXScalarValueInitExpr,
           DependentScopeDeclRefExpr>(E))
    return nullptr;
  Node *N = make(NodeKind::Literal, E);
  N->NameRange = Places.spelling(E.getExprLoc());
  N->IsImplicit = isa<ImplicitValueInitExpr>(E);
  if (Argument)
    N->Name = Saver.save(Places.textOf(Argument->getNameLoc()));
  if (!Argument || !HasAssumptions)
    evaluate(*N, E);
  return N;
}

/// The object whose member \p User names. No \p Base means `this`.
Node *Lowering::object(const Expr *Base, bool IsArrow, const Expr &User) {
  Node *Value = Base ? lower(Base) : make(NodeKind::This, User);
  if (!Base)
    Value->Of = typeOf({});
  if (Base && !IsArrow)
    return Value;
  Node *N = make(NodeKind::Unary, Base ? *Base : User, Value);
  N->Op = Operator::Dereference;
  N->Of = Value->Of->Element ? Value->Of->Element : typeOf({});
  N->IsImplicit = true;
  return N;
}

Node *Lowering::member(const MemberExpr &E) {
  const ValueDecl &D = *E.getMemberDecl();
  const auto *Field = dyn_cast<FieldDecl>(&D);
  // The fields of a stand-in record are static members.
  if (!Field && !(isa<VarDecl>(D) && Places.isToolkit(D.getLocation())))
    return reference(E, D, E.getMemberLoc());
  Node *Object = object(E.getBase(), E.isArrow(), E);
  StringRef Name = Saver.save(D.getName());
  if (Object->Kind == NodeKind::Builtin) {
    Node *N = make(NodeKind::Builtin, E);
    N->Name = Saver.save(Object->Name + "." + Name);
    N->NameRange = Object->NameRange;
    return N;
  }
  Node *N = make(NodeKind::Member, E, Object);
  N->Name = Name;
  N->NameRange = Places.spelling(E.getMemberLoc());
  N->FieldOffset = Field ? offsetOf(*Field) : -1;
  if (!D.getType()->isReferenceType())
    return N;
  N->Of = pointerTo(D.getType());
  return pointee(N);
}

Node *Lowering::conversion(const CastExpr &E) {
  const auto *Written = dyn_cast<ExplicitCastExpr>(&E);
  const Expr *Operand = E.getSubExpr();
  while (const auto *Step = dyn_cast<ImplicitCastExpr>(Operand)) {
    if (!Step->isPartOfExplicitCast() || shiftOf(*Step) != 0)
      break;
    Operand = Step->getSubExpr();
  }
  Node *Value = shifted(E, lower(Operand));
  // `dim3(n)` is a construction, like `dim3(n, m)`.
  if (isa<CXXFunctionalCastExpr>(E) && Value->Kind == NodeKind::Call &&
      E.getCastKind() == CK_ConstructorConversion) {
    Value->IsImplicit = false;
    return Value;
  }
  Node *N = make(NodeKind::Cast, E, Value);
  N->IsImplicit = !Written;
  if (Written)
    N->NameRange = specifiersOf(Written->getTypeInfoAsWritten()->getTypeLoc());
  return N;
}

Node *Lowering::lambda(const LambdaExpr &E) {
  NodeList Captures;
  for (const LambdaCapture &Capture : E.explicit_captures())
    if (E.isInitCapture(&Capture))
      Captures.push_back(declare(*cast<VarDecl>(Capture.getCapturedVar())));
  Node *N = make(NodeKind::Lambda, E, Captures);
  N->Callee = functionOf(E.getCallOperator());
  if (const FunctionTemplateDecl *Generic = E.getDependentCallOperator())
    visit(*Generic);
  return N;
}

Node *Lowering::operation(const Expr &E) {
  if (const auto *Cast = dyn_cast<CastExpr>(&E))
    return conversion(*Cast);
  if (const auto *Binary = dyn_cast<BinaryOperator>(&E)) {
    Node *Left = lower(Binary->getLHS());
    return binary(E, Binary->getOpcode(), Left, lower(Binary->getRHS()));
  }
  if (const auto *Unary = dyn_cast<UnaryOperator>(&E))
    return unary(E, Unary->getOpcode(), lower(Unary->getSubExpr()));
  if (const auto *Index = dyn_cast<ArraySubscriptExpr>(&E)) {
    bool IsSwapped =
        !E.isTypeDependent() && Index->getBase() != Index->getLHS();
    return make(NodeKind::Index, E,
                {lower(IsSwapped ? Index->getRHS() : Index->getLHS()),
                 lower(IsSwapped ? Index->getLHS() : Index->getRHS())});
  }
  if (const auto *Member = dyn_cast<MemberExpr>(&E))
    return member(*Member);
  if (const auto *Member = dyn_cast<CXXDependentScopeMemberExpr>(&E)) {
    Node *N =
        make(NodeKind::Member, E,
             object(Member->isImplicitAccess() ? nullptr : Member->getBase(),
                    Member->isArrow(), E));
    N->Name = Saver.save(Member->getMember().getAsString());
    N->NameRange = Places.spelling(Member->getMemberLoc());
    return N;
  }
  if (const auto *Call = dyn_cast<CallExpr>(&E))
    return call(*Call);
  if (const auto *Made = dyn_cast<CXXConstructExpr>(&E))
    return construction(*Made);
  if (const auto *Made = dyn_cast<CXXUnresolvedConstructExpr>(&E))
    return dependentConstruction(E, Made->getTypeAsWritten(),
                                 {Made->arg_begin(), Made->arg_end()});
  if (isa<ConditionalOperator>(E))
    return make(NodeKind::Conditional, E, childrenOf(E));
  if (const auto *List = dyn_cast<InitListExpr>(&E))
    return initList(*List);
  if (const auto *Lambda = dyn_cast<LambdaExpr>(&E))
    return lambda(*Lambda);
  if (const auto *New = dyn_cast<CXXNewExpr>(&E);
      New && New->getNumPlacementArgs() == 1 &&
      New->getPlacementArg(0)->getType()->isPointerType()) {
    Node *N = make(NodeKind::Unknown, E,
                   {lower(New->getPlacementArg(0)),
                    New->isArray() ? nullptr : lower(New->getInitializer())});
    N->Name = "new";
    return N;
  }
  return make(NodeKind::Unknown, E, childrenOf(E));
}

} // namespace wavelift
