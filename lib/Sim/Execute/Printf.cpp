// Formats the arguments of a device `printf` on the host.

#include "Hostcall.h"
#include <bit>
#include <cstdio>

using namespace llvm;

namespace wavelift::sim {

static uint64_t takeWord(ArrayRef<uint64_t> &Words) {
  return Words.empty() ? 0 : Words.consume_front();
}

static std::string takeString(ArrayRef<uint64_t> &Words) {
  StringRef Bytes(reinterpret_cast<const char *>(Words.data()),
                  Words.size() * sizeof(uint64_t));
  StringRef Text = Bytes.take_until([](char C) { return C == '\0'; });
  Words = Words.drop_front(
      std::min(Words.size(), Text.size() / sizeof(uint64_t) + 1));
  return Text.str();
}

template <class T> static std::string print(const std::string &Spec, T Value) {
  int Length = std::snprintf(nullptr, 0, Spec.c_str(), Value);
  std::string Text(std::max(Length, 0), '\0');
  std::snprintf(Text.data(), Text.size() + 1, Spec.c_str(), Value);
  return Text;
}

/// Formats one conversion. Modifiers is what stands between `%` and its letter.
static std::string convert(StringRef Modifiers, char Letter,
                           ArrayRef<uint64_t> &Words) {
  std::string Spec = "%";
  for (char Each : Modifiers) {
    if (Each == '*')
      Spec += std::to_string(int32_t(takeWord(Words)));
    else if (!StringRef("ljztL").contains(Each))
      Spec += Each;
  }
  if (Letter == 's')
    return print(Spec + Letter, takeString(Words).c_str());
  uint64_t Word = takeWord(Words);
  if (StringRef("fFeEgGaA").contains(Letter))
    return print(Spec + Letter, std::bit_cast<double>(Word));
  if (Letter == 'p')
    return print(Spec + Letter, reinterpret_cast<void *>(Word));
  if (Letter == 'n')
    return "";
  if (Letter != 'c' && Modifiers.find_first_of("ljzt") != StringRef::npos)
    return print(Spec + "ll" + Letter, static_cast<long long>(Word));
  return print(Spec + Letter, int(Word));
}

std::string formatMessage(ArrayRef<uint64_t> Words) {
  std::string Format = takeString(Words);
  std::string Text;
  for (StringRef Rest = Format; !Rest.empty();) {
    StringRef Plain = Rest.take_until([](char C) { return C == '%'; });
    Text += Plain;
    Rest = Rest.substr(Plain.size() + 1);
    size_t End = Rest.find_first_not_of("-+ #0123456789.*hljztL");
    if (End == StringRef::npos)
      break;
    if (StringRef("diouxXfFeEgGaAcspn").contains(Rest[End]))
      Text += convert(Rest.take_front(End), Rest[End], Words);
    else
      Text += Rest[End] == '%' ? "%" : "%" + Rest.take_front(End + 1).str();
    Rest = Rest.drop_front(End + 1);
  }
  return Text;
}

} // namespace wavelift::sim
