// Builds new text from one function's own, in its layout. What macros have put
// together is declined.

#ifndef WAVELIFT_LIB_BARRIERS_GUARDS_GUARDTEXT_H
#define WAVELIFT_LIB_BARRIERS_GUARDS_GUARDTEXT_H

#include "EditLog.h"

namespace wavelift::guards {

class GuardText {
public:
  explicit GuardText(FunctionRewriter &All);

  /// The node's text, with those of the \p Changes that lie in it.
  std::string text(const Node &N, llvm::ArrayRef<Edit> Changes = {});
  /// The text of an expression, fit to be an operand of `&&` or `?:`.
  std::string operand(const Node &N);
  std::string textOf(const Guard &G);
  Lines copy(const Item &Each, llvm::ArrayRef<Edit> Changes = {});
  Lines guarded(const Guard &G, Lines Body, bool NeedsBraces);
  /// `G ? Value : 0`, for a value that idle threads must not compute. \p Like
  /// is a variable whose declaration names the type, or null.
  std::string orElse(const Guard &G, const std::string &Value, const Type *Of,
                     const Node &At, const Variable *Like = nullptr);
  /// The comments of a branch or a loop that are in none of its parts, and
  /// would be lost. A conditional directive there cannot be kept.
  Lines looseComments(const Node &Control);
  /// A `for` or a `while` up to its body, which may be all that a macro holds.
  Range headRangeOf(const Node &Loop) const;
  std::string headOf(const Node &Loop, llvm::ArrayRef<Edit> Changes = {});
  std::string negated(const Node &Condition);
  void dropImpliedBy(const Node &Test, Guard &G);
  const SourceLines &source() const { return Source; }
  /// A name that the function does not use yet.
  std::string freshName(llvm::StringRef Stem) {
    return Source.freshName(Stem, Names);
  }
  std::set<std::string> &newNames() { return Names; }
  /// Whether any of the new text depends on a guard.
  bool usesGuard() const { return UsedGuard; }
  void noteGuardUse() { UsedGuard = true; }

private:
  std::optional<std::string> zeroOf(const Type &Of, const Node &At,
                                    const Variable *Like) const;

  const Program &Code;
  const TextReader &Read;
  const Function &In;
  EditLog &Log;
  SourceLines Source;
  std::set<std::string> Names;
  bool UsedGuard = false;
};

/// Drops the clauses that `Thread < Limit` implies, as `tid < 16` does `tid <
/// 32`.
void dropImplied(Guard &G, llvm::StringRef Thread, int64_t Limit);
/// Whether it is the same constant in every instance of a template.
bool isNumber(const Node &N);

} // namespace wavelift::guards

#endif
