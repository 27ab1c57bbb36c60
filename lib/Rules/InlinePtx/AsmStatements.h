// Reads asm statements from their tokens, with the macros in their text
// expanded.

#ifndef WAVELIFT_LIB_RULES_INLINEPTX_ASMSTATEMENTS_H
#define WAVELIFT_LIB_RULES_INLINEPTX_ASMSTATEMENTS_H

#include "wavelift/Ptx/Ptx.h"
#include "wavelift/Rules/RuleContext.h"

namespace wavelift {

/// One text that a statement has.
struct AsmVariant {
  /// What the macro around it is given for each of the Selectors.
  llvm::SmallVector<llvm::StringRef, 1> Arguments;
  std::string Text;
  std::vector<PtxOperand> Operands;
  PtxOptions Options;
};

struct AsmStatement {
  FileId File = NoFile;
  /// From the keyword to the closing parenthesis.
  TokenSpan All;
  /// The parameters that the macro around it turns into text with `#`.
  llvm::SmallVector<llvm::StringRef, 1> Selectors;
  /// Never empty. There is one, unless there are Selectors.
  std::vector<AsmVariant> Variants;
  /// Part of it is not known, and is missing from the variants.
  bool IsAssembled = false;
};

/// Those that HIP may compile, also where a macro stands for the keyword.
std::vector<AsmStatement> findAsmStatements(const RuleContext &Context);

} // namespace wavelift

#endif
