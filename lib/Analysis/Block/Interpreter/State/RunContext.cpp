#include "Block/Interpreter/Interpreter.h"

using namespace llvm;

namespace wavelift::lockstep {

Value RunContext::sampleOr(const Value &Unknown, const Type *Of) const {
  bool IsCount = isKind(Of, TypeKind::Integer) && Of->Size >= 4;
  return Setting.IsSampled && IsCount && Unknown->isUniform() &&
                 !Unknown->constant()
             ? known(Setting.Sample ? Setting.Sample : Setting.Shape[0])
             : Unknown;
}

Value RunContext::decide(const Node &Test, const Value &Found) {
  const bool IsSelector = Test.Parent->Kind == NodeKind::Switch;
  const Value Truth = truth(Found);
  const Term Own = (*Truth)[0];
  Outcomes &Seen = Result.Tests[&Test];
  if (!Truth->isUniform())
    Seen.WasTrue = Seen.WasFalse = true;
  else if (Own.isKnown())
    (Own.Offset ? Seen.WasTrue : Seen.WasFalse) = true;
  else
    Seen.Unknown = Seen.Unknown.value_or(Own) == Own ? Own : Term();

  auto Open = find_if(Setting.Reopened,
                      [&](const auto &Each) { return Each.first == &Test; });
  if (Open == Setting.Reopened.end() || !Found->constant())
    return Found;
  auto [Unknown, Offset] = Open->second;
  if (Unknown == 0 || IsSelector || isLoop(*statementOf(&Test)))
    return unknown(mix(Test.Site.Begin, ++Runs[&Test]));
  Draft Earlier = new ValueData(*Truth);
  Earlier->Lanes = {{Unknown, Offset}};
  return finish(std::move(Earlier));
}

void RunContext::giveUp(const Node &At, StringRef Reason) {
  if (!std::exchange(HasGivenUp, true))
    Result.Facts.Failures.push_back({Setting.Root, &At, Reason});
}

} // namespace wavelift::lockstep
