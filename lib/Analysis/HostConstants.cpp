#include "HostConstants.h"
#include "LaneValue.h"
#include "wavelift/Analysis/Effects.h"

using namespace llvm;

namespace wavelift::lockstep {

/// Whether a query of the device's warp size stores to the variable.
static bool holdsWarpSize(const Program &Code, const Function *In,
                          const Variable &Var) {
  auto IsQuery = [&](const Node &N) {
    if (N.Kind == NodeKind::Assign)
      return N[0]->Var == &Var && withoutCasts(N[1])->Name == "warpSize";
    return N.Kind == NodeKind::Call && N.Name.ends_with("DeviceGetAttribute") &&
           N.Children.size() > 2 && N[1]->Op == Operator::AddressOf &&
           (*N[1])[0]->Var == &Var && N[2]->Name.ends_with("WarpSize");
  };
  if (Var.Class != Storage::Global)
    return In && anyNode(In->Body, IsQuery);
  return any_of(Code.functions(),
                [&](const Function *F) { return anyNode(F->Body, IsQuery); });
}

std::optional<int64_t> HostConstants::argumentFor(size_t Index,
                                                  unsigned Axis) const {
  std::optional<int64_t> Common;
  for (const FunctionUse &Use : Code.usesOf(*In)) {
    if (Use.Site->Kind != NodeKind::Call || Depth == 4 ||
        Index >= Use.Site->arguments().size())
      return std::nullopt;
    HostConstants Caller(Code, Use.In);
    Caller.Depth = Depth + 1;
    std::optional<int64_t> Given =
        Caller.valueOf(Use.Site->arguments()[Index], Axis);
    if (!Given || (Common && Common != Given))
      return std::nullopt;
    Common = Given;
  }
  return Common;
}

std::optional<int64_t> HostConstants::valueOf(const Variable &Var,
                                              unsigned Axis) const {
  if (Var.Of->Kind == TypeKind::Integer && holdsWarpSize(Code, In, Var))
    return 32;
  if (Var.Class == Storage::Global)
    return Var.Of->IsConst ? valueOf(Var.Init, Axis) : std::nullopt;
  if (!In || mayChange(In->Body, Var))
    return std::nullopt;
  if (const auto *It = find(In->Parameters, &Var); It != In->Parameters.end())
    return argumentFor(It - In->Parameters.begin(), Axis);
  const Node *Init = nullptr;
  forEachNode(In->Body, [&](const Node &N) {
    if (N.Kind == NodeKind::Declare && N.Var == &Var)
      Init = N[0];
  });
  auto IsItself = [&](const Node &N) { return N.Var == &Var; };
  return anyNode(Init, IsItself) ? std::nullopt : valueOf(Init, Axis);
}

std::optional<int64_t> HostConstants::valueOf(const Node *N,
                                              unsigned Axis) const {
  if (!N)
    return std::nullopt;
  if (Axis != 0 && N->Of->Kind == TypeKind::Integer)
    return 1;
  if (N->IsConstant)
    return N->Value;
  switch (N->Kind) {
  case NodeKind::Cast:
    return valueOf((*N)[0], Axis);
  case NodeKind::VariableRef:
    return valueOf(*N->Var, Axis);
  case NodeKind::Member:
    if (N->Name == "warpSize")
      return 32;
    if ((*N)[0]->Of->Name != "dim3" || N->FieldOffset < 0)
      return std::nullopt;
    return valueOf((*N)[0], N->FieldOffset / 4);
  case NodeKind::Call:
    if (N->Name.starts_with("wavelift::") && N->Name.ends_with("warp_size"))
      return 32;
    if (N->Name == "wavelift::warps_per_block" && !N->arguments().empty())
      return valueOf(N->arguments()[0]);
    if (N->Name != "dim3::dim3")
      return std::nullopt;
    if (N->arguments().size() == 1)
      return valueOf(N->arguments()[0], Axis);
    return Axis < N->arguments().size() ? valueOf(N->arguments()[Axis]) : 1;
  case NodeKind::Binary: {
    std::optional<int64_t> A = valueOf((*N)[0]);
    std::optional<int64_t> B = A ? valueOf((*N)[1]) : std::nullopt;
    if (!B || N->Op > Operator::Xor)
      return std::nullopt;
    return apply(N->Op, known(*A), known(*B))->constant();
  }
  default:
    return std::nullopt;
  }
}

} // namespace wavelift::lockstep
