#include "wavelift/Analysis/ValueFlow.h"
#include "HostFlow.h"

using namespace llvm;

namespace wavelift {

/// HostFlow itself leaves out device code.
static std::map<Location, std::vector<FunctionUse>>
indexReads(const Program &Code) {
  std::map<Location, std::vector<FunctionUse>> Reads;
  const HostFlow &Flow = Code.facts<findHostFlow>();
  forEachCudaNode(Code, [&](const Node &N, const Function *In) {
    if (N.isExpression() && N.Of->Kind == TypeKind::Integer)
      if (Location From = Flow.locationOf(N))
        Reads[From].push_back({&N, In});
  });
  return Reads;
}

static bool isComputedFrom(const Node &User, const Node &Part) {
  return User.Kind == NodeKind::Cast ||
         (User.Kind == NodeKind::Binary && User.Op <= Operator::Xor) ||
         (User.Kind == NodeKind::Conditional && User[0] != &Part);
}

void followValues(const Program &Code, ArrayRef<FunctionUse> Sources,
                  function_ref<bool(const Node &)> Visit) {
  std::vector<FunctionUse> Pending = Sources;
  std::set<Location> Seen;
  while (!Pending.empty()) {
    const HostFlow &Flow = Code.facts<findHostFlow>();
    auto [Value, In] = Pending.back();
    Pending.pop_back();
    bool IsSet = Value->Parent && (Value->Parent->Op == Operator::AddressOf ||
                                   Value->Parent->Kind == NodeKind::Asm);
    bool Ends = !IsSet && Visit(*Value);
    while (!IsSet && !Ends && Value->Parent &&
           isComputedFrom(*Value->Parent, *Value))
      Ends = Visit(*(Value = Value->Parent));
    Location Into =
        IsSet ? Flow.locationOf(*Value) : Flow.destinationOf(*Value, In);
    const auto &Reads = Code.facts<indexReads>();
    if (auto Found = Reads.find(Into);
        !Ends && Found != Reads.end() && Seen.insert(Into).second)
      // A field is known only by its name, which other programs may use too.
      copy_if(Found->second, std::back_inserter(Pending),
              [&](const FunctionUse &Read) {
                return Into.Declared ||
                       Code.shareUnit(Read.Site->Site.File, Value->Site.File);
              });
  }
}

bool isSameObject(const Node &A, const Node &B) {
  const Node &Left = withoutCasts(A), &Right = withoutCasts(B);
  if (Left.Kind != Right.Kind || Left.Op != Right.Op || Left.Var != Right.Var ||
      Left.Name != Right.Name || Left.Value != Right.Value)
    return false;
  return Left.Kind != NodeKind::Call &&
         std::ranges::equal(Left.Children, Right.Children,
                            [](const Node *X, const Node *Y) {
                              return X && Y && isSameObject(*X, *Y);
                            });
}

} // namespace wavelift
