#include "wavelift/Sim/Target.h"
#include "llvm/TargetParser/TargetParser.h"

using namespace llvm;

namespace wavelift::sim {

Expected<Target> parseTarget(StringRef Arch) {
  StringRef Name = Arch.split(':').first;
  AMDGPU::IsaVersion Version = AMDGPU::getIsaVersion(Name);
  if (!Name.starts_with("gfx") || Version.Major < 9 || Version.Major > 12)
    return createStringError("cannot simulate '" + Arch +
                             "': name a gfx9 to gfx12 processor, such as "
                             "gfx90a or gfx1100");
  unsigned SharedKiB = Name == "gfx950" ? 160 : 64;
  return Target{Name.str(), Version.Major, Version.Minor,
                Version.Major == 9 ? 64U : 32U, SharedKiB * 1024};
}

} // namespace wavelift::sim
