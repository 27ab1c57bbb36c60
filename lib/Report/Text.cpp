// Findings as Clang prints them:
//
//   k.cu:3:5: warning: the message [rule]
//       3 |     s[t] += s[t + 32];
//         |     ^~~~

#include "wavelift/Report/Report.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Unicode.h"

using namespace llvm;

namespace wavelift {
namespace {

/// Generated code can have lines of any length.
constexpr uint32_t MostBytesShown = 200;
constexpr unsigned TabStop = 8;

/// Text as a terminal shows it. What it would obey or garble is spelt out.
struct Display {
  std::string Text;
  unsigned Columns = 0;

  void append(StringRef Bytes) {
    while (!Bytes.empty()) {
      StringRef Next = Bytes.take_front(getNumBytesForUTF8(Bytes.front()));
      int Width = sys::unicode::columnWidthUTF8(Next);
      if (Next == "\t") {
        Width = TabStop - Columns % TabStop;
        Text.append(Width, ' ');
      } else if (Width < 0) {
        Next = Next.take_front();
        Text += "<" + toHex(Next) + ">";
        Width = 4;
      } else {
        Text += Next;
      }
      Columns += Width;
      Bytes = Bytes.drop_front(Next.size());
    }
  }
};

raw_ostream::Colors colourOf(Level Severity) {
  if (Severity == Level::Error)
    return raw_ostream::RED;
  return Severity == Level::Warning ? raw_ostream::MAGENTA : raw_ostream::BLUE;
}

void printSourceLine(const SourceFile &File, Range Where, raw_ostream &OS) {
  Range Line = File.lineAt(Where.Begin);
  uint32_t Caret = std::min(Where.Begin, Line.End);
  Range Shown = Line;
  if (Line.End - Line.Begin > MostBytesShown) {
    Shown.Begin = Caret - std::min(Caret - Line.Begin, MostBytesShown / 2);
    Shown.End = std::min(Line.End, Shown.Begin + MostBytesShown);
  }
  uint32_t End = std::clamp(Where.End, Caret, Shown.End);

  Display Code;
  Code.append(Shown.Begin > Line.Begin ? "..." : "");
  Code.append(File.text().slice(Shown.Begin, Caret));
  unsigned First = Code.Columns;
  Code.append(File.text().slice(Caret, End));
  unsigned Width = std::max(Code.Columns - First, 1U);
  Code.append(File.text().slice(End, Shown.End));
  Code.append(Shown.End < Line.End ? "..." : "");

  std::string Number = utostr(File.locate(Where.Begin).Line);
  unsigned Gutter = std::max<unsigned>(5, Number.size() + 1);
  OS << right_justify(Number, Gutter) << " | " << Code.Text << '\n';
  OS.indent(Gutter) << " | ";
  OS.indent(First).changeColor(raw_ostream::GREEN, true)
      << '^' << std::string(Width - 1, '~');
  OS.resetColor() << '\n';
}

void printMessage(const Report &Run, Range Where, StringRef Label,
                  raw_ostream::Colors Colour, StringRef Message,
                  raw_ostream &OS) {
  Display Place, Words;
  Place.append(Where ? Run.pathOf(Where) : "wavelift");
  Words.append(Message);
  OS.changeColor(raw_ostream::SAVEDCOLOR, true) << Place.Text;
  if (Where) {
    LineColumn At = Run.file(Where).locate(Where.Begin);
    OS << ':' << At.Line << ':' << At.Column;
  }
  OS << ": ";
  OS.changeColor(Colour, true) << Label << ": ";
  OS.resetColor();
  if (Label != "note")
    OS.changeColor(raw_ostream::SAVEDCOLOR, true);
  OS << Words.Text;
  OS.resetColor() << '\n';
}

} // namespace

void printText(const Report &Run, raw_ostream &OS) {
  for (const Finding *Each : Run.shown()) {
    printMessage(Run, Each->Where, levelName(Each->Severity),
                 colourOf(Each->Severity),
                 Each->Message + " [" + Each->Rule + "]", OS);
    if (Each->Where)
      printSourceLine(Run.file(Each->Where), Each->Where, OS);
    for (const Note &Aside : Each->Notes) {
      printMessage(Run, Aside.Where, "note", raw_ostream::CYAN, Aside.Message,
                   OS);
      if (Aside.Where && Aside.Where != Each->Where)
        printSourceLine(Run.file(Aside.Where), Aside.Where, OS);
    }
    if (Each->Remedy && !Each->Remedy->Title.empty())
      printMessage(Run, Each->Where, "note", raw_ostream::CYAN,
                   Run.describeFix(*Each), OS);
  }
}

} // namespace wavelift
