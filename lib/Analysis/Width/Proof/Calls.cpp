// Inlines helpers. Of the toolkit's functions it accepts barriers, atomics
// whose result is not used, and those that only compute from their arguments.

#include "Proof.h"
#include "Width/WarpCalls.h"
#include "wavelift/Analysis/Effects.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace wavelift::width {

static bool isObject(const Node &N) {
  return N.Kind == NodeKind::VariableRef || N.Kind == NodeKind::Member ||
         N.Kind == NodeKind::Index || N.Op == Operator::Dereference;
}

static Value inlined(Proof &P, const Node &N, const Function &F) {
  std::optional<Value> This;
  if (N[0])
    This = addressOf(P, *N[0]);
  std::vector<Value> Arguments;
  for (auto [Parameter, Argument] : zip(F.Parameters, N.arguments())) {
    bool IsReference = Parameter->Of->Kind == TypeKind::Reference;
    Arguments.push_back(IsReference && isObject(*Argument)
                            ? addressOf(P, *Argument)
                            : evaluate(P, *Argument));
    if (IsReference && !isObject(*Argument))
      P.reject(*Argument, "this temporary is not followed");
  }
  for (auto [Parameter, Argument] : zip(F.Parameters, Arguments))
    P.Now.set({Parameter}, std::move(Argument));

  const Path Before = P.Now.Known;
  Exit End{.Dealings = P.Dealt.size()};
  {
    SaveAndRestore Inside(P.Returns, &End);
    SaveAndRestore Object(P.This, This);
    P.Inlining.push_back(&F);
    execute(P, F.Body);
    P.Inlining.pop_back();
  }
  arrive(P, End, N);
  P.Now.Known = Before;
  for (const Variable *Each : F.Parameters)
    P.Now.forget(Each);
  Value Result = lookUp(P, P.Now, {}, N);
  P.Now.Cells.erase(Cell());
  return Result;
}

static Value callAtomic(Proof &P, const Node &N) {
  ArrayRef<const Node *> Arguments = N.arguments();
  const Type *Of = Arguments[0]->Of->Element;
  if (!Of || Arguments.size() != 2) {
    P.reject(N, "the result of this depends on the order of the threads");
  } else {
    Value Address = evaluate(P, *Arguments[0]);
    Value Operand = evaluate(P, *Arguments[1]);
    if (Operand.Is == Value::Share)
      Operand = convertShare(P, Operand, N, *Arguments[1]->Of, *Of);
    updateAtomically(P, Address, Operand, reductionOf(N.Name), N, *Of);
  }
  return junk(P, {.Uses = {Garbled}}, N,
              "what this returns depends on the order of the threads");
}

static Value callPure(Proof &P, const Node &N) {
  SmallVector<Value> Operands;
  for (const Node *Each : N.arguments())
    Operands.push_back(evaluate(P, *Each));
  if (N.Name.starts_with("__popc") && Operands[0].IsBallot) {
    Operands[0].IsBallot = false;
    return Operands[0];
  }
  if (Reduction By = reductionOf(N.Name);
      By != Reduction::None && Operands.size() == 2)
    return combine(P, Operands[0], Operands[1], By, N, *N.Of);
  if (Operands.size() == 3 &&
      is_contained({"fma", "fmaf", "fmaf_rn"}, baseName(N.Name)))
    return combine(P, Operands[2], functionOf(P, {Operands[0], Operands[1]}, N),
                   Reduction::Sum, N, *N.Of);
  bool Wraps = N.Name.starts_with("make_") || N.Name.starts_with("__float2");
  if (Wraps &&
      all_of(Operands, [](auto &Each) { return Each.constant() == 0; }))
    return {};
  Value Result = functionOf(P, Operands, N);
  // Two tests against `min(end, n)` have one limit.
  if (Operands.size() == 2 && Result.Is == Value::Data &&
      N.Of->Kind == TypeKind::Integer)
    Result.Number =
        P.Where.unknownFor(N.Name, Operands[0].Number, Operands[1].Number);
  return Result;
}

Value call(Proof &P, const Node &N) {
  constexpr size_t MostCalls = 32;
  if (isWarpCall(N))
    return callWarpIntrinsic(P, N);
  if (const Function *F = P.Code.definitionOf(N.Callee);
      F && !F->IsVirtual && !F->IsConstructor && !F->IsLambda &&
      F->Returns->Kind != TypeKind::Reference && !is_contained(P.Inlining, F) &&
      P.Inlining.size() < MostCalls)
    return inlined(P, N, *F);
  Primitive Kind = N.Callee ? Primitive::None : primitiveOf(P.Code, N);
  if (Kind == Primitive::Atomic)
    return callAtomic(P, N);
  if (!N.Callee && isPureCall(P.Code, N))
    return callPure(P, N);

  if (Kind == Primitive::BlockBarrier ||
      N.Name == "cooperative_groups::thread_block::sync") {
    passBarrier(P, N);
  } else if (N.Name == "__ldg") {
    return load(P, evaluate(P, *N[1]), N, *N.Of);
  } else if (N.Name == "__assert_fail") {
    observe(P, P.Now.Known.Control, N);
  } else if (N.Name != "cooperative_groups::this_thread_block") {
    P.reject(N,
             N.Callee || N.Name.empty()
                 ? "this call is not followed"
                 : "what '" + N.Name.str() + "' does at 64 lanes is not known");
    SmallVector<Value> Operands;
    for (const Node *Each : N.arguments())
      Operands.push_back(evaluate(P, *Each));
    return functionOf(P, Operands, N);
  }
  return {P.Where.unknown()};
}

} // namespace wavelift::width
