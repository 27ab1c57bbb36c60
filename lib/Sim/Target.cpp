#include "wavelift/Sim/Target.h"
#include "llvm/ADT/STLExtras.h"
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
  Target Gpu{Name.str(), Version.Major, Version.Minor,
             Version.Major == 9 ? 64U : 32U, SharedKiB * 1024};
  Gpu.HasImages = Version.Major != 9 || Version.Minor == 0;
  if (Version.Major == 9)
    Gpu.Registers = Name == "gfx90a" || !Gpu.HasImages ? 512 : 256;
  else
    Gpu.Registers =
        Version.Major == 12 ||
                is_contained({"gfx1100", "gfx1101", "gfx1151"}, Name)
            ? 1536
            : 1024;
  Gpu.RegisterGranule = Gpu.Registers == 256 ? 4 : 8;
  return Gpu;
}

} // namespace wavelift::sim
