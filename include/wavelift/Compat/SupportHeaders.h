// The headers that ported code includes. They are the files below
// lib/Compat/headers, without its folders by subject, and are written to the
// output's `wavelift` folder.

#ifndef WAVELIFT_COMPAT_SUPPORTHEADERS_H
#define WAVELIFT_COMPAT_SUPPORTHEADERS_H

#include "wavelift/Core/Embedded.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <string>
#include <vector>

namespace wavelift {

/// What the name of every support header starts with in an #include.
inline constexpr llvm::StringLiteral SupportPrefix = "wavelift/";

/// Named without SupportPrefix.
llvm::ArrayRef<EmbeddedFile> supportHeaders();

/// The support headers among \p Included, and those that they include in turn,
/// each after what it depends on.
std::vector<EmbeddedFile> supportClosure(llvm::ArrayRef<std::string> Included);

/// The header's text without its includes of other support headers, for
/// pasting after them into a single file.
std::string standaloneText(const EmbeddedFile &Header);

/// A support header's \p Text, with the project's macros set aside while it is
/// read if they would replace its own names, as `#define T float` does.
std::string shieldedText(llvm::StringRef Text,
                         llvm::function_ref<bool(llvm::StringRef)> IsMacro);

} // namespace wavelift

#endif
