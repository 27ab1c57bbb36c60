// Writes or reads plain data, so that one description serves for both.

#ifndef WAVELIFT_CORE_ARCHIVE_H
#define WAVELIFT_CORE_ARCHIVE_H

#include "wavelift/Core/Bytes.h"
#include <array>
#include <optional>

namespace wavelift {

/// \p Derived adds an overload of `one` for each of its own types. \p Stream is
/// ByteReader or ByteWriter.
template <typename Derived, typename Stream> class Archive {
public:
  static constexpr bool Reads = std::is_same_v<Stream, ByteReader>;

  template <typename... Ts> void operator()(Ts &...Values) {
    (static_cast<Derived &>(*this).one(Values), ...);
  }

  template <typename T>
    requires std::is_integral_v<T> || std::is_enum_v<T>
  void one(T &Value) {
    if constexpr (Reads)
      Value = T(Bytes.number());
    else
      Bytes.number(uint64_t(Value));
  }
  void one(std::string &Text) {
    if constexpr (Reads)
      Text = Bytes.text();
    else
      Bytes.text(Text);
  }
  /// What is read refers to the stream's bytes.
  void one(llvm::StringRef &Text) {
    if constexpr (Reads)
      Text = Bytes.text();
    else
      Bytes.text(Text);
  }
  template <typename List>
    requires requires(List Some) { Some.resize(0); }
  void one(List &Items) {
    if constexpr (Reads)
      Items.resize(Bytes.count());
    else
      Bytes.number(Items.size());
    for (auto &Each : Items)
      (*this)(Each);
  }
  template <typename T, size_t Size> void one(std::array<T, Size> &Items) {
    for (T &Each : Items)
      (*this)(Each);
  }
  template <typename T> void one(std::optional<T> &Value) {
    bool IsSet = Value.has_value();
    one(IsSet);
    if (IsSet)
      (*this)(Value ? *Value : Value.emplace());
  }
  template <typename A, typename B> void one(std::pair<A, B> &Both) {
    (*this)(Both.first, Both.second);
  }

protected:
  Stream &Bytes;

private:
  friend Derived;
  explicit Archive(Stream &Bytes) : Bytes(Bytes) {}
};

/// Describes a struct by a name for each of its fields. It stops compiling when
/// the struct gains one.
#define WAVELIFT_FIELDS(Type, ...)                                             \
  void one(Type &Value) {                                                      \
    auto &[__VA_ARGS__] = Value;                                               \
    (*this)(__VA_ARGS__);                                                      \
  }

} // namespace wavelift

#endif
