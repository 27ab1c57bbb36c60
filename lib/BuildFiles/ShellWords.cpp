// LLVM's tokenizer is not used, since it reads a backslash in quotes as GCC
// does in response files, and not as a shell does.

#include "wavelift/BuildFiles/NvccCommand.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace wavelift {

Words splitCommandLine(StringRef Line) {
  Words Result;
  bool IsInWord = false;
  char Quote = 0;
  for (size_t I = 0; I < Line.size(); ++I) {
    char C = Line[I];
    bool Escapes = C == '\\' && I + 1 < Line.size() && Quote != '\'' &&
                   (!Quote || StringRef("\"\\$`\n").contains(Line[I + 1]));
    if (Escapes && Line[I + 1] == '\n') {
      ++I;
      continue;
    }
    if (!Quote && isSpace(C)) {
      IsInWord = false;
      continue;
    }
    if (!std::exchange(IsInWord, true))
      Result.emplace_back();
    if (Escapes)
      Result.back() += Line[++I];
    else if (Quote ? C == Quote : C == '"' || C == '\'')
      Quote = Quote ? 0 : C;
    else
      Result.back() += C;
  }
  return Result;
}

std::string joinCommandLine(ArrayRef<std::string> Arguments) {
  auto IsPlain = [](char C) {
    return isAlnum(C) || StringRef("+,-./:=@_%").contains(C);
  };
  std::string Line;
  for (const std::string &Each : Arguments) {
    if (!Line.empty())
      Line += ' ';
    if (!Each.empty() && all_of(Each, IsPlain))
      Line += Each;
    else
      Line += "'" + join(split(Each, '\''), "'\\''") + "'";
  }
  return Line;
}

} // namespace wavelift
