#include "Types.h"

using namespace llvm;

namespace wavelift::lockstep {

uint64_t sizeOf(const Type *T) {
  // Stand-ins for what a template leaves open.
  constexpr uint64_t AnyScalar = 4;
  constexpr uint64_t AnyExtent = 1024;
  if (T && T->Size != 0)
    return T->Size;
  return isKind(T, TypeKind::Array) ? AnyExtent * sizeOf(T->Element)
                                    : AnyScalar;
}

const Type *typeOf(const Node &N) {
  if (!isKind(N.Of, TypeKind::Unknown))
    return N.Of;
  const Type *From = nullptr;
  if (N.Kind == NodeKind::Index || N.Op == Operator::Dereference)
    From = typeOf(*N[0])->Element;
  else if (N.Kind == NodeKind::Binary && N.Op <= Operator::Sub &&
           typeOf(*N[0])->Element)
    From = typeOf(*N[0]);
  return From ? From : N.Of;
}

bool isAddress(const Type *T) {
  return isKind(T, TypeKind::Pointer) || isKind(T, TypeKind::Array);
}

bool isObject(const Node &N) {
  switch (N.Kind) {
  case NodeKind::VariableRef:
  case NodeKind::Member:
  case NodeKind::Index:
    return true;
  case NodeKind::Unary:
    return N.Op == Operator::Dereference;
  case NodeKind::Unknown:
    return isKind(N.Of, TypeKind::Array) && N.Children.size() == 2;
  case NodeKind::Call:
    return N.Callee ? isKind(N.Callee->Returns, TypeKind::Reference)
                    : isLibraryObject(N);
  default:
    return false;
  }
}

} // namespace wavelift::lockstep
