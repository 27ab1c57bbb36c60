// Copies sparse matrices of any format into a list of their entries, and back.

#ifndef WAVELIFT_LIB_SIM_LIBRARIES_COMMON_SPARSEMATRIX_H
#define WAVELIFT_LIB_SIM_LIBRARIES_COMMON_SPARSEMATRIX_H

#include "Operand.h"

namespace wavelift::sim::lib {

/// hipsparseMatDescr_t, with the numbers of hipSPARSE's enumerations.
struct SparseTraits {
  int Type = 0, IsUpper = 0, IsUnit = 0, Base = 0;
};

inline const SparseTraits &traitsOf(const void *Descriptor) {
  return *static_cast<const SparseTraits *>(Descriptor);
}

/// Which of the two lists of indices holds the offsets of lines, if one does.
enum class Compressed { Rows, Columns, Neither };

/// Where the program has a sparse matrix.
struct SparseOperand {
  Size Rows, Columns, Count;
  Operand RowList, ColumnList, Values;
  Compressed Form = Compressed::Rows;
  SparseTraits Traits;

  /// A member of a batch.
  SparseOperand operator[](Size Index) const {
    return {Rows,          Columns, Count, RowList[Index], ColumnList[Index],
            Values[Index], Form,    Traits};
  }
};

struct Entry {
  Size Row, Column;
  Number Value;
};
using Entries = std::vector<Entry>;

// These are for work that is running.
/// In the order in which they are stored, counting from zero, and with no
/// values.
Entries loadPattern(const SparseOperand &From);
/// Those of `op(From)`.
Entries loadEntries(const SparseOperand &From, Op How = Op::Same);
/// The entries must be in order, if the format is compressed.
void storePattern(const SparseOperand &To, const Entries &All);
void storeValues(const Operand &To, const Entries &All);

void sortByRows(Entries &All);
void sortByColumns(Entries &All);
Matrix denseOf(const Entries &All, Size Rows, Size Columns, bool IsComplex);

} // namespace wavelift::sim::lib

#endif
