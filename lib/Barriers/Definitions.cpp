#include "Definitions.h"

using namespace llvm;

namespace wavelift::guards {

const Node *Definitions::definitionOf(const Node &Use) const {
  if (Use.Kind != NodeKind::VariableRef || mayChange(In.Body, *Use.Var))
    return nullptr;
  const Node *Init = nullptr;
  forEachNode(In.Body, [&](const Node &N) {
    if (N.Kind == NodeKind::Declare && N.Var == Use.Var)
      Init = N[0];
  });
  auto Varies = [&](const Node &N) {
    return N.Var && (N.Var == Use.Var || mayChange(In.Body, *N.Var));
  };
  return isHarmless(Code, Init) && !anyNode(Init, Varies) ? Init : nullptr;
}

bool Definitions::isUniform(const Node *Root) const {
  return isHarmless(Code, Root) && !anyNode(Root, [&](const Node &N) {
           if (N.Kind == NodeKind::Call || N.Name.starts_with("threadIdx"))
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
