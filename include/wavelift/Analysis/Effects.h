// Questions about device code that its syntax alone answers.

#ifndef WAVELIFT_ANALYSIS_EFFECTS_H
#define WAVELIFT_ANALYSIS_EFFECTS_H

#include "wavelift/Analysis/Program.h"
#include "wavelift/ApiMap/Intrinsics.h"

namespace wavelift {

/// Whether a call is to the toolkit or to wavelift's support headers.
bool isToolkitCall(const Program &Code, const Node &Call);
Primitive primitiveOf(const Program &Code, const Node &Call);
/// Whether it is a function of the toolkit that only computes its result from
/// the numbers that it is given.
bool isPureCall(const Program &Code, const Node &Call);
/// Whether it is `cuda::atomic`, `std::atomic_ref` or one of their kin.
bool isAtomicObject(const Type *Of);
/// What a method of an atomic object, or one of the compiler's atomic builtins,
/// does; nothing for any other node.
std::optional<Intrinsic::Operation> atomicMethodOf(const Node &Call);
/// Whether a node is a barrier for the whole block, or a call that holds one
/// inside the toolkit.
bool isBlockBarrier(const Program &Code, const Node &N);
/// The threads in a cooperative group of this type: 0 for a whole block, and
/// none if the type does not tell.
std::optional<unsigned> groupSizeOf(const Type *Group);

bool isLoop(const Node &N);
bool isJump(const Node &N);
/// The condition of a branch or a loop, which may be null.
const Node *conditionOf(const Node &Control);
const Node *bodyOf(const Node &Loop);
/// Whether the node is a statement of a block, or an arm or a body.
bool isStatement(const Node &N);
/// The function body, loop or switch that a jump leaves or continues.
const Node *targetOf(const Node &Jump);
/// The jumps in a statement whose targets are outside it.
std::vector<const Node *> jumpsOutOf(const Node &Statement);
/// The innermost statement that is or holds the node.
const Node *statementOf(const Node *N);
bool isWithin(const Node *Inner, const Node *Outer);
const Node *withoutCasts(const Node *N);

/// Whether \p Test holds for the node or for one below it.
bool anyNode(const Node *Root, llvm::function_ref<bool(const Node &)> Test);
/// Likewise, also in the functions that it calls.
bool anyNodeReached(const Program &Code, const Node *Root,
                    llvm::function_ref<bool(const Node &)> Test);
bool reachesBarrier(const Program &Code, const Node *Root);

bool isMutableReference(const Type *T);
/// The variable of which an expression is the whole, a field or an element.
const Variable *variableOf(const Node *N);
/// Whether code may change a variable: it assigns to it, or lets its address
/// or a reference to it escape.
bool mayChange(const Node *Root, const Variable &Var);
/// Whether this very node lets a variable be changed by other names.
bool exposes(const Node &N, const Variable &Var);
/// The object that an assignment or an increment changes; else null.
const Node *changedBy(const Node &N);
/// Whether any thread may evaluate the expression at any time: it changes
/// nothing, and reads only the thread's own variables.
bool isHarmless(const Program &Code, const Node *Expression);
/// Likewise for finding the object that it designates, without reading that.
bool isHarmlessAddress(const Program &Code, const Node *Expression);

} // namespace wavelift

#endif
