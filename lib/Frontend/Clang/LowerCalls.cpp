// Calls, launches, constructions and operators. In a template as written, Clang
// leaves the callee open, so it is guessed.

#include "Lowering.h"
#include "clang/Basic/Builtins.h"

using namespace clang;

namespace wavelift {
namespace {

Operator operatorOf(BinaryOperatorKind Op) {
  static constexpr std::pair<BinaryOperatorKind, Operator> Table[] = {
      {BO_Add, Operator::Add},         {BO_Sub, Operator::Sub},
      {BO_Mul, Operator::Mul},         {BO_Div, Operator::Div},
      {BO_Rem, Operator::Rem},         {BO_Shl, Operator::Shl},
      {BO_Shr, Operator::Shr},         {BO_And, Operator::And},
      {BO_Or, Operator::Or},           {BO_Xor, Operator::Xor},
      {BO_LT, Operator::Less},         {BO_GT, Operator::Greater},
      {BO_LE, Operator::LessEqual},    {BO_GE, Operator::GreaterEqual},
      {BO_EQ, Operator::Equal},        {BO_NE, Operator::NotEqual},
      {BO_LAnd, Operator::LogicalAnd}, {BO_LOr, Operator::LogicalOr},
      {BO_Comma, Operator::Comma}};
  if (BinaryOperator::isCompoundAssignmentOp(Op))
    Op = BinaryOperator::getOpForCompoundAssignment(Op);
  for (auto [From, To] : Table)
    if (From == Op)
      return To;
  return Operator::None;
}

Operator operatorOf(UnaryOperatorKind Op) {
  static constexpr std::pair<UnaryOperatorKind, Operator> Table[] = {
      {UO_Minus, Operator::Negate},
      {UO_Not, Operator::Complement},
      {UO_LNot, Operator::Not},
      {UO_AddrOf, Operator::AddressOf},
      {UO_Deref, Operator::Dereference},
      {UO_PreInc, Operator::PreIncrement},
      {UO_PreDec, Operator::PreDecrement},
      {UO_PostInc, Operator::PostIncrement},
      {UO_PostDec, Operator::PostDecrement}};
  for (auto [From, To] : Table)
    if (From == Op)
      return To;
  return Operator::None;
}

/// Prefers one that takes so many arguments, then one that has a definition.
template <typename Declarations>
const FunctionDecl *guess(Declarations Candidates, unsigned Arguments) {
  const FunctionDecl *Best = nullptr;
  int BestScore = -1;
  for (const NamedDecl *Candidate : Candidates) {
    const FunctionDecl *F = Candidate->getUnderlyingDecl()->getAsFunction();
    if (!F)
      continue;
    bool Fits = Arguments >= F->getMinRequiredArguments() &&
                (Arguments <= F->getNumParams() || F->isVariadic());
    int Score = 4 * Fits + 2 * F->hasBody() + F->isTemplated();
    if (Score > BestScore)
      std::tie(Best, BestScore) = std::pair(F, Score);
  }
  return Best;
}

const CXXRecordDecl *recordOrPatternOf(QualType Of) {
  if (const CXXRecordDecl *Record = Of->getAsCXXRecordDecl())
    return Record->getDefinition();
  const auto *Use = Of.getCanonicalType()->getAs<TemplateSpecializationType>();
  const auto *Template = dyn_cast_or_null<ClassTemplateDecl>(
      Use ? Use->getTemplateName().getAsTemplateDecl() : nullptr);
  return Template ? Template->getTemplatedDecl()->getDefinition() : nullptr;
}

/// Takes off what Clang adds to an argument that is passed through `...`.
const Expr *asWritten(const Expr *Argument) {
  if (const auto *Comma = dyn_cast<BinaryOperator>(Argument))
    if (const auto *Trap = dyn_cast<CallExpr>(Comma->getLHS());
        Trap && Trap->getBuiltinCallee() == Builtin::BI__builtin_trap)
      Argument = Comma->getRHS();
  return Argument->IgnoreImpCasts();
}

bool isStandIn(StringRef Name) { return Name.starts_with("__wavelift_"); }

} // namespace

Node *Lowering::binary(const Expr &E, BinaryOperatorKind Op, Node *Left,
                       Node *Right) {
  NodeKind Kind = BinaryOperator::isAssignmentOp(Op) ? NodeKind::Assign
                  : operatorOf(Op) == Operator::None ? NodeKind::Unknown
                                                     : NodeKind::Binary;
  Node *N = make(Kind, E, {Left, Right});
  N->Op = operatorOf(Op);
  return N;
}

Node *Lowering::unary(const Expr &E, UnaryOperatorKind Op, Node *Operand) {
  if (Op == UO_Plus || Op == UO_Extension)
    return Operand;
  Operator Lowered = operatorOf(Op);
  Node *N =
      make(Lowered == Operator::None ? NodeKind::Unknown : NodeKind::Unary, E,
           Operand);
  N->Op = Lowered;
  return N;
}

Lowering::Target Lowering::memberTarget(QualType Of, DeclarationNameInfo Name,
                                        unsigned Arguments) {
  Target To{.Where = Name.getLoc()};
  if (const CXXRecordDecl *Record =
          Of.isNull() ? nullptr : recordOrPatternOf(Of))
    To.Declaration = guess(Record->lookup(Name.getName()), Arguments);
  StringRef Scope = typeOf(Of)->Name;
  To.Name =
      Saver.save(Scope + (Scope.empty() ? "" : "::") + Name.getAsString());
  return To;
}

Lowering::Target Lowering::targetOf(const Expr &Callee, unsigned Arguments) {
  const Expr &E = *Callee.IgnoreParenImpCasts();
  Target To;
  if (const auto *Use = dyn_cast<DeclRefExpr>(&E)) {
    To.Declaration = dyn_cast<FunctionDecl>(Use->getDecl());
    To.Where = Use->getLocation();
  } else if (const auto *Member = dyn_cast<MemberExpr>(&E);
             Member && isa<FunctionDecl>(Member->getMemberDecl())) {
    To = {"", cast<FunctionDecl>(Member->getMemberDecl()),
          Member->getMemberLoc(),
          object(Member->getBase(), Member->isArrow(), E)};
  } else if (const auto *Set = dyn_cast<OverloadExpr>(&E)) {
    To = {Saver.save(Set->getName().getAsString()),
          guess(Set->decls(), Arguments), Set->getNameLoc()};
    if (const auto *Methods = dyn_cast<UnresolvedMemberExpr>(Set))
      To.Object =
          object(Methods->isImplicitAccess() ? nullptr : Methods->getBase(),
                 Methods->isArrow(), E);
  } else if (const auto *Open = dyn_cast<CXXDependentScopeMemberExpr>(&E)) {
    QualType Of = Open->getBaseType();
    if (Open->isArrow() && !Of.isNull() && Of->isPointerType())
      Of = Of->getPointeeType();
    To = memberTarget(Of, Open->getMemberNameInfo(), Arguments);
    To.Object = object(Open->isImplicitAccess() ? nullptr : Open->getBase(),
                       Open->isArrow(), E);
  } else if (const auto *Scoped = dyn_cast<DependentScopeDeclRefExpr>(&E)) {
    NestedNameSpecifier Scope = Scoped->getQualifier();
    bool IsType = Scope.getKind() == NestedNameSpecifier::Kind::Type;
    To = memberTarget(IsType ? QualType(Scope.getAsType(), 0) : QualType(),
                      Scoped->getNameInfo(), Arguments);
  }
  if (To.Declaration)
    To.Name = nameOf(*To.Declaration);
  return To;
}

Node *Lowering::aimAt(Node *N, const Target &To) {
  N->Name = To.Name;
  N->Callee = functionOf(To.Declaration);
  if (!To.Name.empty())
    N->NameRange = Places.spelling(To.Where);
  return N;
}

/// Null where the operator is a function that the tree should show as one.
Node *Lowering::operatorCall(const CXXOperatorCallExpr &E) {
  OverloadedOperatorKind Op = E.getOperator();
  const FunctionDecl *Callee = E.getDirectCallee();
  if (Op == OO_Call || Op == OO_Arrow || Op == OO_Coawait ||
      E.getNumArgs() > 2 ||
      (Callee && !Callee->isTrivial() &&
       !Places.isToolkit(Callee->getLocation())))
    return nullptr;
  Node *First = lower(E.getArg(0));
  bool IsPostfix =
      (Op == OO_PlusPlus || Op == OO_MinusMinus) && E.getNumArgs() == 2;
  if (E.getNumArgs() == 1 || IsPostfix)
    return unary(E, UnaryOperator::getOverloadedOpcode(Op, IsPostfix), First);
  Node *Second = lower(E.getArg(1));
  if (Op == OO_Subscript)
    return make(NodeKind::Index, E, {First, Second});
  return binary(E, BinaryOperator::getOverloadedOpcode(Op), First, Second);
}

Node *Lowering::launch(const CUDAKernelCallExpr &E) {
  NodeList Children = {lower(E.getCallee())};
  const CallExpr &Configuration = *E.getConfig();
  // A launch from the device also passes the kernel and its parameters.
  unsigned First =
      targetOf(*Configuration.getCallee(), 0).Name == "cudaLaunchDevice" ? 2
                                                                         : 0;
  for (unsigned I = First; I < First + 4; ++I) {
    const Expr *Part =
        I < Configuration.getNumArgs() ? Configuration.getArg(I) : nullptr;
    bool IsWritten = Part && !Part->isDefaultArgument() &&
                     Part->getBeginLoc() != Configuration.getBeginLoc();
    Children.push_back(IsWritten || I < First + 2 ? lower(Part) : nullptr);
  }
  for (const Expr *Argument : E.arguments())
    Children.push_back(lower(Argument));
  Target To = targetOf(*E.getCallee(), E.getNumArgs());
  if (To.Declaration)
    aimAt(Children.front(), To);
  return aimAt(make(NodeKind::Launch, E, Children), To);
}

Node *Lowering::call(const CallExpr &E) {
  if (const auto *Launch = dyn_cast<CUDAKernelCallExpr>(&E))
    return launch(*Launch);
  ArrayRef<const Expr *> Arguments(E.getArgs(), E.getNumArgs());
  const auto *Overloaded = dyn_cast<CXXOperatorCallExpr>(&E);
  if (Node *N = Overloaded ? operatorCall(*Overloaded) : nullptr)
    return N;
  Target To = targetOf(*E.getCallee(), Arguments.size());
  if (Overloaded && isa_and_nonnull<CXXMethodDecl>(To.Declaration))
    To.Object = lower(Arguments.consume_front());
  else if (To.Name.empty())
    To.Object = lower(E.getCallee());
  bool IsConversion = isa_and_nonnull<CXXConversionDecl>(To.Declaration);
  if (IsConversion && To.Object && isStandIn(To.Name))
    return To.Object;
  NodeList Children = {To.Object};
  for (const Expr *Argument : Arguments) {
    bool IsExtra = To.Declaration && To.Declaration->isVariadic() &&
                   Children.size() > To.Declaration->getNumParams();
    Children.push_back(lower(IsExtra ? asWritten(Argument) : Argument));
  }
  Node *N = aimAt(make(NodeKind::Call, E, Children), To);
  N->IsImplicit = IsConversion && To.Where.isInvalid();
  return N;
}

Node *Lowering::construction(const CXXConstructExpr &E) {
  const CXXConstructorDecl &Constructor = *E.getConstructor();
  bool IsCopy = Constructor.isCopyOrMoveConstructor() &&
                (Constructor.isTrivial() || E.isElidable());
  if (E.getNumArgs() == 1 && (IsCopy || isStandIn(nameOf(Constructor))))
    return lower(E.getArg(0));
  NodeList Children = {nullptr};
  Children.append(childrenOf(E));
  Node *N = aimAt(make(NodeKind::Call, E, Children),
                  {nameOf(Constructor), &Constructor, E.getLocation()});
  N->IsImplicit = E.getParenOrBraceRange().isInvalid();
  return N;
}

Node *Lowering::dependentConstruction(const Expr &E, QualType Of,
                                      ArrayRef<const Expr *> Arguments) {
  const Type *Made = typeOf(Of);
  NodeList Children = {nullptr};
  for (const Expr *Argument : Arguments)
    Children.push_back(lower(Argument));
  if (Made->Name.empty() && Arguments.size() == 1)
    return isa<ParenListExpr>(E) ? Children[1]
                                 : make(NodeKind::Cast, E, Children[1]);
  Node *N = make(NodeKind::Call, E, Children);
  N->Of = Made;
  if (Made->Name.empty()) {
    N->Kind = NodeKind::InitList;
    N->Children = N->Children.drop_front();
    return N;
  }
  StringRef Own = Made->Name.substr(Made->Name.rfind(':') + 1);
  N->Name = Saver.save(Made->Name + "::" + Own);
  if (const CXXRecordDecl *Record = recordOrPatternOf(Of))
    N->Callee = functionOf(guess(Record->ctors(), Arguments.size()));
  return N;
}

} // namespace wavelift
