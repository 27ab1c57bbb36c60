// The handlers of the operations that are more than a function of one lane's
// operands. Each comment lists the operands.

#ifndef WAVELIFT_LIB_SIM_EXECUTE_OPERATIONS_OPERATIONS_H
#define WAVELIFT_LIB_SIM_EXECUTE_OPERATIONS_OPERATIONS_H

#include "Code.h"

namespace wavelift::sim {

/// The Immediate of accessImage.
struct ImageAccess {
  /// A bit for each channel that is read or written.
  uint32_t Channels;
  uint16_t Dimensions;
  bool Layered;
  bool Samples;
};

/// The Immediate of multiplyMatrices. D is a square, and each lane holds part
/// of a column. The groups of Side lanes take turns with its rows.
struct MatrixShape {
  uint16_t Side;
  uint16_t Depth;
  uint8_t Groups;
  uint8_t RowsTogether;
  /// With one group, each Side lanes have a product of their own. Of so many
  /// products in a row, all take A from that one.
  uint8_t Borrowers;
  uint8_t Lender;
};

} // namespace wavelift::sim

namespace wavelift::sim::ops {

// Control.cpp
/// Copies each operand to its result, in the active lanes only.
void move(Wave &, const Op &);
void jump(Wave &, const Op &);
/// Condition.
void branch(Wave &, const Op &);
void repeat(Wave &, const Op &);
/// Function address, arguments.
void call(Wave &, const Op &);
/// Results.
void leave(Wave &, const Op &);
void barrier(Wave &, const Op &);
/// The number of blocks less one.
void gridBarrier(Wave &, const Op &);
void sleep(Wave &, const Op &);
/// Nothing, or a lane mask and the ballot that it differed from.
void trap(Wave &, const Op &);
void unreachable(Wave &, const Op &);
/// Stops with the name of the operation's origin.
void unsupported(Wave &, const Op &);
/// Immediate is the axis.
void threadIndex(Wave &, const Op &);
void blockIndex(Wave &, const Op &);
void laneIndex(Wave &, const Op &);
void waveIndex(Wave &, const Op &);
void clock(Wave &, const Op &);
void staticSharedBytes(Wave &, const Op &);
void sharedTableRow(Wave &, const Op &);
/// Register and field, as `s_getreg` encodes them; for writing, also the value.
void readHardwareRegister(Wave &, const Op &);
void writeHardwareRegister(Wave &, const Op &);

// Access.cpp. Immediate is the size in bytes of the whole access.
/// Address. Each result takes PartBytes, or what is left.
Handler load(unsigned PartBytes);
/// Address, values.
Handler store(unsigned PartBytes);
/// Address, operand; as the origin says.
void readModifyWrite(Wave &, const Op &);
/// Address, expected, new.
void compareExchange(Wave &, const Op &);
/// Address, whether the lane uses what it loaded from there.
void noteRead(Wave &, const Op &);
/// Flat destination, flat source, size.
void copyBytes(Wave &, const Op &);
/// Flat destination, byte, size.
void fillBytes(Wave &, const Op &);
/// Immediate is whether other blocks can tell.
void fence(Wave &, const Op &);
/// Size; Immediate is the alignment.
void allocatePrivate(Wave &, const Op &);
void saveStack(Wave &, const Op &);
void restoreStack(Wave &, const Op &);
void allocateHeap(Wave &, const Op &);
void freeHeap(Wave &, const Op &);

// CrossLane.cpp. The operands are those of the AMDGPU intrinsic.
void ballot(Wave &, const Op &);
void readFirstLane(Wave &, const Op &);
void readLane(Wave &, const Op &);
void writeLane(Wave &, const Op &);
void pullPermute(Wave &, const Op &);
void pushPermute(Wave &, const Op &);
void swizzle(Wave &, const Op &);
void updateDpp(Wave &, const Op &);
void moveDpp8(Wave &, const Op &);
void permuteInRow(Wave &, const Op &);
void permuteAcrossRows(Wave &, const Op &);

// Textures.cpp
/// Two words of the descriptor, the coordinates, and for a store the channels.
void accessImage(Wave &, const Op &);

// Matrix.cpp
/// The lane's elements of A, B and C, as doubles.
void multiplyMatrices(Wave &, const Op &);

// Fold.cpp. These take every part of every operand of the origin.
/// Integer arithmetic or comparison beyond 64 bits.
void wideInteger(Wave &, const Op &);
/// Floating-point arithmetic in the wavefront's rounding mode.
void rounded(Wave &, const Op &);
/// Whatever LLVM's constant folder can compute, slowly.
void fold(Wave &, const Op &);

} // namespace wavelift::sim::ops

#endif
