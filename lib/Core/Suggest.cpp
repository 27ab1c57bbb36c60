#include "wavelift/Core/Suggest.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace wavelift {

std::string describeUnknown(StringRef Kind, StringRef Name,
                            ArrayRef<StringRef> Known) {
  StringRef Nearest;
  unsigned Best = std::max<size_t>(2, Name.size() / 3) + 1;
  for (StringRef Each : Known) {
    unsigned Distance = Name.edit_distance_insensitive(Each, true, Best);
    if (Name.size() > 3 && Each.starts_with_insensitive(Name))
      Distance = std::min(Distance, 2U);
    if (Distance < Best && Distance < Each.size()) {
      Best = Distance;
      Nearest = Each;
    }
  }
  std::string Text = ("unknown " + Kind + " '" + Name + "'").str();
  if (!Nearest.empty())
    return Text + "; did you mean '" + Nearest.str() + "'?";
  return Text + "; the choices are " + join(Known, ", ");
}

} // namespace wavelift
