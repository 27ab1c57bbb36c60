// What the barriers, warp intrinsics and atomics are, from one table.

#ifndef WAVELIFT_APIMAP_INTRINSICS_H
#define WAVELIFT_APIMAP_INTRINSICS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace wavelift {

/// What a call to a function of the toolkit means for a block.
enum class Primitive : uint8_t {
  None,
  BlockBarrier,
  BlockVote, ///< A barrier that returns one value to all threads.
  WarpBarrier,
  GroupBarrier, ///< Of a cooperative group, which may be a block or a tile.
  /// Orders accesses by means that are not followed, as an mbarrier does.
  OtherBarrier,
  BlockCollective, ///< A method of one of CUB's block classes.
  Shuffle,
  WarpVote, ///< Returns one value to all lanes of a warp.
  Atomic,
};

struct Intrinsic {
  enum class Operation : uint8_t {
    None,
    // Which lane a shuffle reads.
    Pick,
    Up,
    Down,
    Butterfly,
    // What a vote gives.
    Ballot,
    Any,
    All,
    Match,
    ActiveMask,
    // What an atomic does.
    Add,
    Subtract,
    Min,
    Max,
    And,
    Or,
    Xor,
    Exchange,
    CompareExchange,
    Load,
    Store,
    Wait, ///< Until the value has changed.
  };
  /// How CUDA has it as a function whose name starts with two underscores.
  enum class Form : uint8_t {
    Other,  ///< It has none, or is an atomic.
    Block,  ///< As a barrier for the block.
    Masked, ///< For the lanes of a warp that its first argument names.
    Plain,  ///< For a warp, with no mask.
    Legacy, ///< Likewise, but only in old releases. HIP still has it.
  };

  llvm::StringRef Name;
  Primitive Is = Primitive::None;
  Operation Does = Operation::None;
  Form Spelled = Form::Other;

  bool givesMask() const {
    return Does == Operation::Ballot || Does == Operation::Match ||
           Does == Operation::ActiveMask;
  }
  /// Whether the old value is lost, so that the order of threads matters.
  bool overwrites() const {
    return Does == Operation::Exchange || Does == Operation::CompareExchange;
  }
};

/// The name without its scopes, leading underscores or `wavelift::`.
llvm::StringRef baseName(llvm::StringRef Qualified);
/// The row for a function, whatever its scope; an empty one if there is none.
const Intrinsic &intrinsicNamed(llvm::StringRef Qualified);

/// The names, with their underscores, of CUDA's intrinsics for a warp, and of
/// its barriers for a block.
llvm::ArrayRef<llvm::StringRef> warpIntrinsics();
llvm::ArrayRef<llvm::StringRef> blockBarriers();

} // namespace wavelift

#endif
