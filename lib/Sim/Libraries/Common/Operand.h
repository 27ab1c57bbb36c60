// Copies a program's matrices and vectors into a Matrix, and back. Just the
// elements that the real library would touch are touched.

#ifndef WAVELIFT_LIB_SIM_LIBRARIES_COMMON_OPERAND_H
#define WAVELIFT_LIB_SIM_LIBRARIES_COMMON_OPERAND_H

#include "Matrix.h"
#include <functional>
#include <hip/library_types.h>

namespace wavelift::sim::lib {

Size bytesOf(hipDataType Type);
bool isComplex(hipDataType Type);

struct Operand {
  const void *Data = nullptr;
  hipDataType Type = HIP_R_32F;
  /// The elements from one column to the next, or in a vector from one element
  /// to the next; and from one member of a batch to the next.
  Size Step = 1, Stride = 0;
  /// Whether Data is an array of pointers to the members.
  bool IsArray = false;

  /// A member of the batch.
  Operand operator[](Size Index) const;
  Operand operator+(Size Elements) const;
};

enum class Storage { Full, Banded, Packed };
/// How the half that is not stored follows from the other.
enum class Mirror { None, Symmetric, Hermitian };

/// Which elements are stored, and where.
struct Shape {
  Size Rows, Columns;
  /// The diagonals that are stored on each side of the main one.
  Size Below = Rows, Above = Columns;
  Storage Layout = Storage::Full;
  Mirror Rest = Mirror::None;
  /// Whether the main diagonal is taken to hold ones.
  bool IsUnit = false;
};

inline Shape triangle(Size N, Half Part, Mirror Rest = Mirror::None,
                      bool IsUnit = false) {
  return {N,
          N,
          Part == Half::Lower ? N : 0,
          Part == Half::Upper ? N : 0,
          Storage::Full,
          Rest,
          IsUnit};
}

// These are for work that is running.
Matrix load(const Operand &From, const Shape &Stored);
void store(const Operand &To, const Shape &Stored, const Matrix &Value);
inline void store(const Operand &To, const Matrix &Value) {
  store(To, {Value.Rows, Value.Columns}, Value);
}
/// `op(From)`, which has the given size.
Matrix load(const Operand &From, Op How, Size Rows, Size Columns);
Matrix loadVector(const Operand &From, Size Count);
void storeVector(const Operand &To, const Matrix &Value);
void storeNumber(const Operand &To, Number Value);

/// `Alpha * Term() + Beta * Old()`. What a zero multiplies is not read.
Matrix blend(Number Alpha, const std::function<Matrix()> &Term, Number Beta,
             const std::function<Matrix()> &Old, Size Rows, Size Columns);
/// The same, from and into a matrix or a vector.
void update(const Operand &Target, const Shape &Stored, Number Alpha,
            const std::function<Matrix()> &Term, Number Beta);
void updateVector(const Operand &Target, Size Count, Number Alpha,
                  const std::function<Matrix()> &Term, Number Beta);

// For elements in the host's memory.
Matrix decode(const void *Bytes, hipDataType Type, Size Count);
std::vector<char> encode(const Matrix &Value, hipDataType Type);

} // namespace wavelift::sim::lib

#endif
