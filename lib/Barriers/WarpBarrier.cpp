#include "WarpBarrier.h"

using namespace llvm;

namespace wavelift {

static constexpr StringLiteral Header = "wavelift/warp.h";

std::string spellWarpBarrier(const Program &Code, Fix &Remedy, Range Where,
                             bool ForActiveLanes) {
  bool KeepsNames = Code.options().Spelling == Style::Dual &&
                    !Code.options().IsTorchExtension &&
                    !Code.isHipCode(Code.tokenAt(Where));
  auto Call = [&](StringRef Name, const Twine &Argument) {
    std::string Own = ("wavelift::" + Name).str();
    std::string Cuda = ("__" + Name).str();
    if (KeepsNames)
      Remedy.Aliases.push_back({Alias::Name, Cuda, {Own}, Header.str()});
    return ((KeepsNames ? Cuda : Own) + "(" + Argument + ")").str();
  };
  return Call("syncwarp", ForActiveLanes ? Call("activemask", "") : "") + ";";
}

void needWarpHeader(Fix &Remedy) {
  for (const Edit &Each : Remedy.Edits)
    if (StringRef(Each.Text).contains("wavelift::syncwarp"))
      Remedy.need(Header, Each.Where);
}

} // namespace wavelift
