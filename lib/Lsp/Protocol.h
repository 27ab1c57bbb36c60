// Reading and writing the protocol's small structures.

#ifndef WAVELIFT_LIB_LSP_PROTOCOL_H
#define WAVELIFT_LIB_LSP_PROTOCOL_H

#include "wavelift/Core/Source.h"
#include "llvm/Support/JSON.h"

namespace wavelift::lsp {

/// A part of a message. What is missing, or of the wrong type, reads as empty.
class Field {
public:
  explicit Field(const llvm::json::Value *Value) : Value(Value) {}

  Field operator[](llvm::StringRef Key) const;
  std::vector<Field> items() const;
  std::optional<llvm::StringRef> string() const;
  std::optional<int64_t> integer() const;
  bool isTrue() const { return Value && Value->getAsBoolean().value_or(false); }
  /// Whether it is an array that holds the string.
  bool lists(llvm::StringRef Item) const;
  bool isPresent() const { return Value && !Value->getAsNull(); }

  std::optional<uint32_t> offsetIn(const SourceFile &File) const;
  std::optional<Range> rangeIn(const SourceFile &File) const;

private:
  const llvm::json::Value *Value;
};

llvm::json::Value rangeOf(const SourceFile &File, Range Where);

} // namespace wavelift::lsp

#endif
