#include "OwnPort.h"
#include "wavelift/ApiMap/Intrinsics.h"

using namespace llvm;

namespace wavelift {

std::optional<TokenRef> findOwnCounterpart(const Program &Code,
                                           TokenRef Intrinsic) {
  if (std::optional<TokenRef> Macro = Code.ownHipMacro(Intrinsic))
    return Macro;
  const ProgramFile &File = Code.file(Intrinsic.File);
  ArrayRef<Branch> Arms = File.Tokens.branches();
  for (uint32_t Own = Code.token(Intrinsic).InBranch; Own != 0;
       Own = Arms[Own].Parent) {
    uint32_t Arm = Own;
    while (Arms[Arm].Previous != NoIndex)
      Arm = Arms[Arm].Previous;
    for (; Arm != NoIndex; Arm = Arms[Arm].Next)
      for (auto [I, End] = Arms[Arm].Body;
           File.Branches[Arm].IsHipOnly && Arm != Own && I < End; ++I)
        if (is_contained(warpIntrinsics(), File.Tokens[I].Text) ||
            File.Tokens[I].Text.starts_with("__builtin_amdgcn_"))
          return TokenRef{File.id(), I};
  }
  return std::nullopt;
}

} // namespace wavelift
