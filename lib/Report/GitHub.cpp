// GitHub Actions' workflow commands, one line for each finding:
//
//   ::warning file=k.cu,line=3,endLine=3,col=5,endColumn=9,title=rule::message

#include "wavelift/Core/Positions.h"
#include "wavelift/Report/Report.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace wavelift {

/// No text of the user's may end a value, or start a command on a new line.
static std::string escape(StringRef Text, StringRef Special = "%\r\n") {
  std::string Escaped;
  for (char C : validUtf8(Text))
    Escaped +=
        Special.contains(C) ? "%" + toHex(StringRef(&C, 1)) : std::string(1, C);
  return Escaped;
}

static void printPlace(const Report &Run, Range Where, raw_ostream &OS) {
  Utf16Position Begin = utf16PositionOf(Run.file(Where), Where.Begin);
  Utf16Position End = utf16PositionOf(Run.file(Where), Where.End);
  OS << "file=" << escape(Run.pathOf(Where), "%\r\n:,")
     << ",line=" << Begin.Line + 1 << ",endLine=" << End.Line + 1 << ',';
  // GitHub drops an annotation that has columns and spans lines.
  if (Begin.Line == End.Line)
    OS << "col=" << Begin.Unit + 1 << ",endColumn=" << End.Unit + 1 << ',';
}

static std::string bodyOf(const Report &Run, const Finding &Each) {
  std::string Text = Each.Message + " [" + Each.Rule + "]";
  raw_string_ostream OS(Text);
  for (const auto &[Where, Message] : Each.Notes) {
    OS << '\n';
    if (Where)
      OS << Run.pathOf(Where) << ':' << Run.file(Where).locate(Where.Begin).Line
         << ": ";
    OS << "note: " << Message;
  }
  if (Each.Remedy && !Each.Remedy->Title.empty())
    OS << '\n' << Run.describeFix(Each);
  return Text;
}

void printGitHub(const Report &Run, raw_ostream &OS) {
  // A step shows only its first few annotations, so the gravest go first.
  std::vector<const Finding *> Shown = Run.shown();
  std::ranges::stable_sort(Shown, std::greater(), &Finding::Severity);
  for (const Finding *Each : Shown) {
    OS << "::"
       << (Each->Severity == Level::Remark ? "notice"
                                           : levelName(Each->Severity))
       << ' ';
    if (Each->Where)
      printPlace(Run, Each->Where, OS);
    OS << "title=wavelift " << Each->Rule << "::" << escape(bodyOf(Run, *Each))
       << '\n';
  }
}

} // namespace wavelift
