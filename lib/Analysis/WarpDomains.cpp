#include "wavelift/Analysis/WarpDomains.h"

using namespace llvm;

namespace wavelift {

ArrayRef<StringRef> warpIntrinsics() {
  static constexpr StringRef Names[] = {"__shfl_sync",
                                        "__shfl_up_sync",
                                        "__shfl_down_sync",
                                        "__shfl_xor_sync",
                                        "__ballot_sync",
                                        "__any_sync",
                                        "__all_sync",
                                        "__uni_sync",
                                        "__match_any_sync",
                                        "__match_all_sync",
                                        "__reduce_add_sync",
                                        "__reduce_min_sync",
                                        "__reduce_max_sync",
                                        "__reduce_and_sync",
                                        "__reduce_or_sync",
                                        "__reduce_xor_sync",
                                        "__activemask",
                                        "__syncwarp",
                                        "__shfl",
                                        "__shfl_up",
                                        "__shfl_down",
                                        "__shfl_xor",
                                        "__ballot",
                                        "__any",
                                        "__all"};
  return Names;
}

WarpDomains findWarpDomains(const Program &Code) {
  WarpDomains Domains;
  auto KeepHipCode = [&](StringRef Name) {
    for (TokenRef At : Code.occurrences(Name))
      if (Code.isHipCode(At))
        Domains.Native.insert(At);
  };
  for_each(warpIntrinsics(), KeepHipCode);
  KeepHipCode("warpSize");
  KeepHipCode("hipDeviceAttributeWarpSize");
  return Domains;
}

} // namespace wavelift
