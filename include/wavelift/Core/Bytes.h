// The byte format of cache entries and of what parser processes send back.

#ifndef WAVELIFT_CORE_BYTES_H
#define WAVELIFT_CORE_BYTES_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/xxhash.h"
#include <string>

namespace wavelift {

class ByteWriter {
public:
  ByteWriter &number(uint64_t Value) {
    for (; Value >= 0x80; Value >>= 7)
      Bytes.push_back(char(Value | 0x80));
    Bytes.push_back(char(Value));
    return *this;
  }
  ByteWriter &text(llvm::StringRef Text) {
    number(Text.size()).Bytes.append(Text.data(), Text.size());
    return *this;
  }
  uint64_t hash() const { return llvm::xxh3_64bits(Bytes); }

  std::string Bytes;
};

/// Past the end it gives zeros and empty texts, and `failed` becomes true.
class ByteReader {
public:
  explicit ByteReader(llvm::StringRef Bytes) : Rest(Bytes) {}

  uint64_t number() {
    uint64_t Value = 0;
    for (unsigned Shift = 0; Shift < 64 && !Rest.empty(); Shift += 7) {
      uint8_t Byte = Rest.front();
      Rest = Rest.drop_front();
      Value |= uint64_t(Byte & 0x7f) << Shift;
      if (Byte < 0x80)
        return Value;
    }
    fail();
    return 0;
  }
  /// The length of a list whose items take a byte or more each.
  size_t count() {
    uint64_t Count = number();
    if (Count > Rest.size())
      fail();
    return Failed ? 0 : Count;
  }
  llvm::StringRef text() {
    size_t Size = count();
    llvm::StringRef Text = Rest.take_front(Size);
    Rest = Rest.drop_front(Size);
    return Text;
  }
  void fail() { Failed = true; }
  bool failed() const { return Failed; }

private:
  llvm::StringRef Rest;
  bool Failed = false;
};

} // namespace wavelift

#endif
