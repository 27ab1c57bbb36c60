#include "Definitions.h"
#include "wavelift/Barriers/StatementIndex.h"

using namespace llvm;

namespace wavelift::guards {

static bool isOwn(const Variable &Var) {
  return Var.Class <= Storage::Local && Var.Of->Kind != TypeKind::Reference;
}

bool Definitions::storesIndirectly(const Node *Region) const {
  const StatementIndex &Index = Code.facts<indexStatements>();
  return anyNodeReached(Code, Region, [&](const Node &N) {
    if (const Node *Target = changedBy(N)) {
      const Variable *Var = variableOf(Target);
      // A lambda names the variables of the function around it.
      bool IsNamed = Var && isOwn(*Var) &&
                     (isWithin(&N, Region) || !Index.functionOf(N).IsLambda);
      return !IsNamed && !Index.isSharedTarget(*Target);
    }
    Primitive Kind = primitiveOf(Code, N);
    return N.Kind == NodeKind::Asm ||
           (N.Kind == NodeKind::Call &&
            (isToolkitCall(Code, N) || N.Callee->IsVirtual) &&
            (Kind == Primitive::None || Kind == Primitive::Atomic) &&
            !isPureCall(Code, N) && !isHarmless(Code, &N));
  });
}

bool Definitions::isExposed(const Node *Expression) const {
  return anyNodeReached(Code, Expression, [&](const Node &N) {
    bool IsHere = isWithin(&N, Expression);
    if (N.Kind != NodeKind::VariableRef || N.IsConstant)
      return N.Kind == NodeKind::This && IsHere;
    const Variable &Var = *N.Var;
    if (Var.Class > Storage::Local)
      return Var.Class == Storage::Global && !Var.Of->IsConst;
    return IsHere && (!isOwn(Var) || In.IsLambda ||
                      anyNode(In.Body, [&](const Node &Use) {
                        return exposes(Use, Var);
                      }));
  });
}

bool Definitions::isInvariant(const Node *Expression,
                              const Node *Region) const {
  auto IsChanged = [&](const Node &N) {
    if (N.Kind != NodeKind::VariableRef || N.Var->Class >= Storage::Shared)
      return false;
    // A local reference may be bound to a variable that the region names.
    bool IsAlias = N.Var->Class == Storage::Local && !isOwn(*N.Var);
    return mayChange(Region, *N.Var) ||
           (IsAlias && anyNode(Region, [&](const Node &Store) {
              const Variable *Var = variableOf(changedBy(Store));
              return Var && anyNode(In.Body, [&](const Node &Use) {
                       return exposes(Use, *Var);
                     });
            }));
  };
  return !anyNode(Expression, IsChanged) &&
         !(isExposed(Expression) && storesIndirectly(Region));
}

const Node *Definitions::definitionOf(const Node &Use) const {
  if (Use.Kind != NodeKind::VariableRef || mayChange(In.Body, *Use.Var))
    return nullptr;
  const Node *Init = nullptr;
  forEachNode(In.Body, [&](const Node &N) {
    if (N.Kind == NodeKind::Declare && N.Var == Use.Var)
      Init = N[0];
  });
  auto IsItself = [&](const Node &N) { return N.Var == Use.Var; };
  return isHarmless(Code, Init) && !anyNode(Init, IsItself) &&
                 isInvariant(Init, In.Body)
             ? Init
             : nullptr;
}

bool Definitions::isUniform(const Node *Root) const {
  return isHarmless(Code, Root) && !anyNode(Root, [&](const Node &N) {
           if (N.Kind == NodeKind::Call || N.Kind == NodeKind::This ||
               N.Name.starts_with("threadIdx"))
             return true;
           if (N.Kind != NodeKind::VariableRef || N.IsConstant ||
               N.Var->Class == Storage::Global)
             return false;
           if (N.Var->Class == Storage::Parameter)
             return !In.IsKernel || mayChange(In.Body, *N.Var);
           const Node *Init = definitionOf(N);
           return !Init || !isUniform(Init);
         });
}

bool Definitions::hasThreadIndex(const Node *Root) const {
  return anyNode(Root, [&](const Node &N) {
    return N.Name.starts_with("threadIdx") || hasThreadIndex(definitionOf(N));
  });
}

bool Definitions::isNonNegative(const Node *N) const {
  N = withoutCasts(N);
  if (!N || N->IsConstant)
    return N && N->Value >= 0;
  if (N->Kind != NodeKind::Binary)
    return N->Kind == NodeKind::Builtin || isNonNegative(definitionOf(*N));
  return N->Op != Operator::Sub && N->Op <= Operator::Xor &&
         isNonNegative((*N)[0]) && isNonNegative((*N)[1]);
}

void Definitions::flatten(const Node *N,
                          SmallVectorImpl<const Node *> &Terms) const {
  while (N->Kind == NodeKind::Cast && N->IsImplicit)
    N = (*N)[0];
  const Node *Init = isUniform(N) ? nullptr : definitionOf(*N);
  if (Init && withoutCasts(Init)->Op == Operator::Add)
    return flatten(Init, Terms);
  if (N->Kind != NodeKind::Binary || N->Op != Operator::Add)
    return Terms.push_back(N);
  flatten((*N)[0], Terms);
  flatten((*N)[1], Terms);
}

} // namespace wavelift::guards
