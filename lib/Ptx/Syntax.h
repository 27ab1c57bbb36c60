// PTX as a list of statements, and the table of the instructions we can port.

#ifndef WAVELIFT_LIB_PTX_SYNTAX_H
#define WAVELIFT_LIB_PTX_SYNTAX_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>
#include <vector>

namespace wavelift::ptx {

struct ValueType {
  llvm::StringRef Name;
  unsigned Bits = 0;
  /// The C++ type of such a value. Half-precision ones are held as their bits.
  llvm::StringRef Held;

  bool isFloat() const { return Name == "f32" || Name == "f64"; }
  bool isHalf() const { return Name.contains("f16"); }
};

/// Null if the word, which has no dot, is not a type.
const ValueType *findType(llvm::StringRef Name);

/// An instruction, or one with the opcode "{", "}", ".reg" or ":" for a label.
struct Statement {
  /// Such as "p" or "!p".
  llvm::StringRef Guard;
  /// The opcode with its modifiers and types, as written.
  llvm::StringRef Mnemonic;
  llvm::StringRef Opcode;
  llvm::SmallVector<llvm::StringRef> Modifiers;
  llvm::SmallVector<const ValueType *, 2> Types;
  llvm::SmallVector<llvm::StringRef> Operands;
};

std::string withoutComments(llvm::StringRef Text);
/// The statements point into \p Text, which has no comments.
std::vector<Statement> parse(llvm::StringRef Text);
/// Splits at the commas outside braces and brackets, and trims.
llvm::SmallVector<llvm::StringRef> splitOperands(llvm::StringRef Text);

/// One form of an instruction. PtxInstructions.cpp explains the notation.
struct Form {
  llvm::StringRef Opcode, Modifiers, Types, Signature, Expression;
  /// For the predicate after '|' in the destination.
  llvm::StringRef Predicate;
};

struct Match {
  const Form *Row = nullptr;
  llvm::StringRef Header;
  /// For each word of the row's modifiers, the one written, or "none".
  llvm::SmallVector<llvm::StringRef> Chosen;
};

std::optional<Match> findForm(const Statement &Instruction);
/// Whether PTX has the opcode, ported or not.
bool isOpcode(llvm::StringRef Opcode);
/// What to use on AMD GPUs in place of an instruction that has no form.
llvm::StringRef adviceFor(const Statement &Instruction);
/// The C++ for a special register such as "laneid" or "tid.x"; else empty.
std::string specialRegister(llvm::StringRef Name);

} // namespace wavelift::ptx

#endif
