#include "wavelift/Sim/Report.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace wavelift::sim {

std::string toString(Dim3 Value) {
  return formatv("({0},{1},{2})", Value.X, Value.Y, Value.Z);
}

static StringRef placeOf(const Remark &Line) {
  return Line.Place.empty() ? StringRef("wavelift") : StringRef(Line.Place);
}

std::string render(const Report &Fault) {
  std::string Text = formatv("{0}: error: {1} [{2}]\n", placeOf(Fault.Main),
                             Fault.Main.Text, Fault.Kind);
  if (!Fault.Kernel.empty())
    Text += formatv("  in kernel {0}, block {1}, thread {2}, on {3}\n",
                    Fault.Kernel, toString(Fault.Block), toString(Fault.Thread),
                    Fault.Arch);
  for (const Remark &Note : Fault.Notes)
    Text += formatv("{0}: note: {1}\n", placeOf(Note), Note.Text);
  return Text;
}

} // namespace wavelift::sim
