// Turns the text of an inline PTX statement into portable C++.
//
//   asm("add.s32 %0, %1, %2;" : "=r"(d) : "r"(a), "r"(b));
//
// The parser splits the text into instructions. Each is looked up in a table of
// forms, whose C++ expression is filled in with the operands: here it adds `a`
// and `b` and assigns to `d`. One instruction with no form declines them all.

#ifndef WAVELIFT_PTX_PTX_H
#define WAVELIFT_PTX_PTX_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <set>
#include <string>
#include <vector>

namespace wavelift {

struct PtxOperand {
  /// Such as "=r".
  std::string Constraint;
  /// A C++ expression that needs no parentheses around it.
  std::string Text;
};

struct PtxOptions {
  /// The operands have side effects, so each must be evaluated exactly once.
  bool BindOperands = false;
  /// The carry flag must outlive the statement.
  bool KeepCarry = false;
  /// Whether "%%" stands for '%', as it does unless there are no operand lists.
  bool IsExtended = true;
};

struct PtxTranslation {
  /// Statements with their semicolons, and braces, one a line.
  std::vector<std::string> Lines;
  /// The support headers that they need.
  std::set<std::string> Headers;
  /// Ways in which the result differs on AMD GPUs.
  std::set<std::string> Caveats;
  /// It reads a carry flag that an earlier statement has set.
  bool InheritsCarry = false;
};

/// Whether the text is PTX, as opposed to assembly for a CPU or an AMD GPU.
bool looksLikePtx(llvm::StringRef Text);

/// \p Text has its escapes resolved. The error says which instruction cannot be
/// ported, and what to use instead. Any input is safe.
llvm::Expected<PtxTranslation> translatePtx(llvm::StringRef Text,
                                            llvm::ArrayRef<PtxOperand> Operands,
                                            PtxOptions Options = {});

} // namespace wavelift

#endif
