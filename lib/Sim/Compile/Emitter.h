// The frame of a stretch's routine: a prologue that works out what all lanes
// share, and then a loop over the groups that have an active lane.
//
// A value that all lanes share is a scalar, and any other is a vector with an
// element for each lane of the group. A group goes through all of the code, and
// a branch only changes which of its lanes count as active.

#ifndef WAVELIFT_LIB_SIM_COMPILE_EMITTER_H
#define WAVELIFT_LIB_SIM_COMPILE_EMITTER_H

#include "Code.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/IRBuilder.h"
#include <map>

namespace wavelift::sim {

class Emitter {
public:
  Emitter(llvm::Module &Host, llvm::StringRef Name, const FunctionCode &Code,
          const Stretch &Whole, unsigned Premises);

  /// Takes in the lanes that have jumped to this operation.
  void arriveAt(uint32_t At);
  /// Emits a jump or a branch.
  void depart(const Op &O);
  void move(const Op &O);
  /// Whether some of the lanes that came into the stretch may be elsewhere.
  bool isConditional() const { return Loop.GroupBits != Entered; }
  /// Chooses between the prologue and the loop for what follows.
  void enter(bool Uniform);
  bool isUniform(const Op &O, unsigned Operand) const;
  /// The type of a value here whose elements have this one.
  llvm::Type *shaped(llvm::Type *Element) const;
  llvm::Value *spread(llvm::Value *V);
  /// Cut or padded with zeros to the size of \p Element.
  llvm::Value *operand(const Op &O, unsigned Index, llvm::Type *Element);
  llvm::Value *operand(const Op &O, unsigned Index, unsigned Bits) {
    return operand(O, Index, B.getIntNTy(Bits));
  }
  /// As wide as it happens to be.
  llvm::Value *wholeOperand(const Op &O, unsigned Index);
  void setResult(const Op &O, unsigned Index, llvm::Value *V);
  /// The group's elements of a row of 64-bit lanes.
  llvm::Value *loadRow(llvm::Value *Row);
  llvm::Value *laneNumbers();
  llvm::Value *threadIndex(unsigned Axis);
  llvm::Value *pointerInto(llvm::Value *Record, size_t Offset);
  llvm::Value *fieldOf(llvm::Value *Record, size_t Offset, llvm::Type *T);

  /// Notes lanes that need the interpreter if they are active.
  void doubt(llvm::Value *Lanes);
  /// Leaves if one of those is. This must come before any effect.
  void settleDoubts();
  void leaveIf(llvm::Value *Condition);
  llvm::Value *anyActive(llvm::Value *Lanes);
  /// The group's active lanes, to choose among elements of so many bits.
  llvm::Value *mask(unsigned Bits);
  llvm::BasicBlock *newBlock();
  llvm::Function &finish();

  llvm::IRBuilder<> B;
  llvm::Function &F;
  llvm::Argument *const TheWave,
      *const Registers, *const Active, *const Windows, *const Position,
                                                           *const Outcome;
  /// In the prologue, these describe a group of just the first active lane.
  llvm::Value *FirstLane = nullptr, *GroupBits = nullptr;
  bool IsUniform = true;

private:
  struct Part {
    llvm::BasicBlock *End;
    llvm::Value *FirstLane, *GroupBits;
    /// What the routine returns if it leaves from here.
    llvm::Value *Undone;
    llvm::Value *Doubts = nullptr;
  };

  Part &current() { return IsUniform ? Prologue : Loop; }
  llvm::Value *bitsOf(llvm::Value *V);
  /// A bit for each active lane for which the condition holds.
  llvm::Value *activeWhere(llvm::Value *Condition);
  llvm::Value *rowAt(Reg Row);
  void send(llvm::Value *Bits, uint32_t To);

  const FunctionCode &Code;
  const Stretch &Whole;
  const unsigned Premises;
  Part Prologue, Loop;
  /// The lanes with which the group came into the stretch.
  llvm::Value *Entered;
  /// Those that have jumped ahead, by where to.
  std::map<uint32_t, llvm::Value *> Ahead;
  /// For each exit, a variable with the lanes of the groups that are done.
  llvm::SmallVector<llvm::Value *> Leaving;
  llvm::BasicBlock *Header, *Exit;
  llvm::PHINode *Rest, *Answer;
  llvm::DenseMap<Reg, llvm::Value *> Values;
  /// What later operations will look for in the rows.
  llvm::MapVector<Reg, llvm::Value *> Results;
};

} // namespace wavelift::sim

#endif
