#include "Silence.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace wavelift {

static bool namesRule(StringRef Comment, StringRef Rule) {
  StringRef List = Comment.split("wavelift:").second.ltrim();
  return List.consume_front("ignore(") &&
         any_of(split(List.split(')').first, ','),
                [&](StringRef Name) { return Name.trim() == Rule; });
}

bool isSilenced(const Program &Code, StringRef Rule, Range Where) {
  const SourceFile &File = Code.sources()[Where.File];
  Range Line = File.lineAt(Where.Begin);
  if (namesRule(File.text(Line), Rule))
    return true;
  if (Line.Begin == 0)
    return false;
  StringRef Above = File.text(File.lineAt(Line.Begin - 1)).ltrim();
  return (Above.starts_with("/") || Above.starts_with("# wavelift")) &&
         namesRule(Above, Rule);
}

} // namespace wavelift
