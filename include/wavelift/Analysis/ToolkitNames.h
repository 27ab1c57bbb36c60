// Where the code uses the names of the API tables.

#ifndef WAVELIFT_ANALYSIS_TOOLKITNAMES_H
#define WAVELIFT_ANALYSIS_TOOLKITNAMES_H

#include "wavelift/Analysis/Program.h"
#include "wavelift/ApiMap/ApiMap.h"

namespace wavelift {

struct NameUse {
  const NameEntry *Entry = nullptr;
  /// Its last token, which for a qualified name is not its only one.
  TokenRef At;
  Range Where;
};

/// The names that are written out: plain, qualified, or fields of a struct.
std::vector<NameUse> findToolkitNames(const Program &Code);

/// A name that `##` makes in one expansion of a macro.
struct PastedName {
  std::string Name;
  /// Where its parts are spelled: in the macro, or in arguments to it.
  llvm::SmallVector<TokenRef, 3> Pieces;
  /// The first of the operands, in the macro that pastes.
  TokenRef Paste;
  /// The invocation that settles the name. If the macro is never invoked, there
  /// is none, and the name is only its literal start.
  std::optional<TokenRef> Invocation;
};

std::vector<PastedName> findPastedNames(const Program &Code);

} // namespace wavelift

#endif
