// What the interpreter needs to know of types and expressions.

#ifndef WAVELIFT_LIB_ANALYSIS_BLOCK_INTERPRETER_STATE_TYPES_H
#define WAVELIFT_LIB_ANALYSIS_BLOCK_INTERPRETER_STATE_TYPES_H

#include "Block/LaneValue.h"

namespace wavelift::lockstep {

/// The size that accesses of a type are taken to have.
uint64_t sizeOf(const Type *T);
/// The type of an expression, also where a template leaves it open.
const Type *typeOf(const Node &N);
bool isAddress(const Type *T);
/// Whether the expression designates an object, which evaluating it reads.
bool isObject(const Node &N);
/// Whether a library's function or operator gives a reference that is followed.
bool isLibraryObject(const Node &N);
/// A record or an array of which no part has been set.
Value blankRecord(uint64_t Seed);
inline bool isKind(const Type *T, TypeKind Kind) {
  return T && T->Kind == Kind;
}

} // namespace wavelift::lockstep

#endif
