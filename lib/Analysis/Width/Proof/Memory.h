// Loads and stores. No partial result may reach global memory, and each shared
// array must have room for the lanes or warps that index it, at both widths.

#ifndef WAVELIFT_LIB_ANALYSIS_WIDTH_PROOF_MEMORY_H
#define WAVELIFT_LIB_ANALYSIS_WIDTH_PROOF_MEMORY_H

#include "ProofContext.h"

namespace wavelift::width {

class Memory {
public:
  explicit Memory(Prover &All);

  Value offset(Value Pointer, const Value &Index, const Node &Where);
  Value load(const Value &Address, const Node &Where);
  void store(const Value &Address, const Value &New, const Node &Where);
  void checkArrays();
  /// For an atomic update.
  void addToShared(const Variable &Array, const Value &New) {
    Shared[&Array].absorb(New);
  }

private:
  Value loadShared(const Value &Address, const Node &Where);
  void storeShared(const Value &Address, const Value &New, const Node &Where);
  void storeGlobal(const Value &Address, const Value &New, const Node &Where);

  const LaunchShape &Shape;
  LaneAlgebra &Algebra;
  ProofContext &Context;
  Arithmetic &Values;
  Reductions &Reducer;
  enum class Indexing { PerLane, PerWarp, Other };
  struct Dimension {
    const Variable *Array;
    unsigned Depth;
    std::map<Indexing, const Node *> Uses;
  };
  /// What was stored in each shared array, and how each dimension was indexed.
  llvm::DenseMap<const Variable *, Value> Shared;
  std::vector<Dimension> Dimensions;
};

} // namespace wavelift::width

#endif
