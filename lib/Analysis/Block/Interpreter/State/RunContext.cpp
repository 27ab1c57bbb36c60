#include "Block/Interpreter/Interpreter.h"

using namespace llvm;

namespace wavelift::lockstep {

Value RunContext::sampleOr(const Value &Unknown, const Type *Of) const {
  bool IsCount = isKind(Of, TypeKind::Integer) && Of->Size >= 4;
  return Setting.IsSampled && IsCount && Unknown->isUniform() &&
                 !Unknown->constant()
             ? sampleOf(Unknown,
                        Setting.Sample ? Setting.Sample : Setting.Shape[0])
             : Unknown;
}

void RunContext::giveUp(const Node &At, StringRef Reason) {
  if (!std::exchange(HasGivenUp, true))
    Result.Facts.Failures.push_back({Setting.Root, &At, Reason});
}

} // namespace wavelift::lockstep
