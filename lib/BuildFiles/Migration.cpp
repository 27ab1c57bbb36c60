#include "wavelift/BuildFiles/Migration.h"

using namespace llvm;

namespace wavelift {

std::string applyMigration(StringRef Text, const Migration &Result) {
  std::vector<TextEdit> Edits = Result.Edits;
  std::ranges::stable_sort(Edits, {}, &TextEdit::Where);
  std::string Out;
  uint32_t Done = 0;
  for (const TextEdit &Each : Edits) {
    (Out += Text.slice(Done, Each.Where.Begin)) += Each.Text;
    Done = Each.Where.End;
  }
  return Out += Text.substr(Done);
}

std::string missingLibraryMessage(StringRef Library) {
  return ("ROCm has no counterpart of the library '" + Library +
          "'; keep it, and the code that calls it, out of the HIP build")
      .str();
}

} // namespace wavelift
