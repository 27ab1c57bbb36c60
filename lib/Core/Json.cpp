#include "wavelift/Core/Json.h"

using namespace llvm;

namespace wavelift {

Expected<json::Value> parseJson(StringRef Text) {
  constexpr int MostLevels = 200;
  int Depth = 0;
  bool InString = false;
  for (size_t At = 0; At < Text.size(); ++At) {
    char C = Text[At];
    if (C == '"')
      InString = !InString;
    else if (InString)
      At += C == '\\';
    else
      Depth += (C == '[' || C == '{') - (C == ']' || C == '}');
    if (Depth > MostLevels)
      return createStringError("the JSON is nested too deeply");
  }
  return json::parse(Text);
}

} // namespace wavelift
