// The frame of a stretch's routine: a prologue that works out what all lanes
// share, and then a loop over the groups that have an active lane.
//
// A value that all lanes share is a scalar, and any other is a vector with an
// element for each lane of the group.

#ifndef WAVELIFT_LIB_SIM_COMPILE_EMITTER_H
#define WAVELIFT_LIB_SIM_COMPILE_EMITTER_H

#include "Code.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/IRBuilder.h"

namespace wavelift::sim {

class Emitter {
public:
  Emitter(llvm::Module &Host, llvm::StringRef Name, const FunctionCode &Code,
          const Stretch &Whole, bool HasWholeGroups);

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
      *const Registers, *const Active, *const Windows, *const Position;
  /// In the prologue, these describe a group of just the first active lane.
  llvm::Value *FirstLane = nullptr, *GroupBits = nullptr;
  bool IsUniform = true;

private:
  struct Part {
    llvm::BasicBlock *End;
    llvm::Value *FirstLane, *GroupBits;
    /// What the routine returns if it leaves from here.
    llvm::Value *Answer;
    llvm::Value *Doubts = nullptr;
  };
  struct Result {
    llvm::Value *Bits;
    bool IsMove;
  };

  Part &current() { return IsUniform ? Prologue : Loop; }
  llvm::Value *bitsOf(llvm::Value *V);
  /// A bit for each active lane for which the condition holds.
  llvm::Value *activeWhere(llvm::Value *Condition);
  llvm::Value *rowAt(Reg Row);
  llvm::Value *answerOf(llvm::Value *Undone, llvm::Value *Chosen);

  const FunctionCode &Code;
  const Stretch &Whole;
  Part Prologue, Loop;
  llvm::BasicBlock *Header, *Exit;
  llvm::PHINode *Rest, *Taken, *Answer;
  llvm::DenseMap<Reg, llvm::Value *> Values;
  /// What later operations will look for in the rows.
  llvm::MapVector<Reg, Result> Results;
};

} // namespace wavelift::sim

#endif
