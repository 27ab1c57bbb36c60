#include "Scenarios.h"
#include "Host/HostValues.h"
#include "LaneValue.h"
#include "wavelift/Analysis/Effects.h"

using namespace llvm;

namespace wavelift::lockstep {

using Shape = std::array<unsigned, 3>;

static bool isShared(const Node &N) {
  return N.Kind == NodeKind::VariableRef && N.Var->Class >= Storage::Shared;
}

static bool mayWait(const Program &Code, const Node &N) {
  Primitive Kind = primitiveOf(Code, N);
  if (Kind == Primitive::Atomic || N.Kind == NodeKind::Asm ||
      N.Name.starts_with("cooperative_groups::") ||
      N.Name.contains("cub::Warp") ||
      (N.isExpression() && (N.Of->IsVolatile || isAtomicObject(N.Of))))
    return true;
  if (Kind != Primitive::Shuffle && Kind != Primitive::WarpVote)
    return Kind != Primitive::None || isBlockBarrier(Code, N);
  return N.Name.ends_with("_sync");
}

/// Whether code that failed to parse, or that is not compiled, names it.
static bool isNamedElsewhere(const Program &Code, const Function &F) {
  return any_of(Code.occurrences(F.Name.substr(F.Name.rfind(':') + 1)),
                [&](TokenRef Use) {
                  const TokenFile &Tokens = Code.tokens(Use.File);
                  const Token &Before = Tokens.before(Use.Index);
                  bool Declares = Before.isIdentifier() &&
                                  !Before.is("return") && !Before.is("else");
                  return Code.file(Use.File).Role != FileRole::Template &&
                         !Declares && !Before.isOneOf({"*", "&", ">"}) &&
                         Code.range(Use) != F.Where &&
                         Code.shareUnit(Use.File, F.Where.File);
                });
}

static bool isRoot(const Program &Code, const Function &F) {
  ArrayRef<const Function *> Copies = Code.copiesOf(F);
  // A template as written stands in for instances that are not there.
  auto IsInstance = [](const Function *Copy) { return !Copy->IsDependent; };
  if (F.IsDependent && any_of(Copies, IsInstance))
    return false;
  auto IsUsed = [&](const Function *Copy) {
    return !Code.usesOf(*Copy).empty();
  };
  auto IsSame = [&](const Function *Copy) { return Copy->Key == F.Key; };
  bool IsFirst = *find_if(Copies, IsSame) == &F;
  if (F.IsKernel)
    return IsUsed(&F) || IsFirst;
  if (!F.IsDevice || F.IsHost || !IsFirst || F.Name.starts_with("wavelift::") ||
      F.Name.ends_with("operator()"))
    return false;
  bool IsInHeader = Code.file(F.Where.File).Role == FileRole::Header;
  auto IsGenerated = [&](TokenRef Use) {
    return Code.file(Use.File).Role == FileRole::Template;
  };
  if (IsInHeader &&
      any_of(Code.occurrences(F.Name.substr(F.Name.rfind(':') + 1)),
             IsGenerated))
    return true;
  return (IsInHeader || F.HasExternalLinkage) && none_of(Copies, IsUsed) &&
         !isNamedElsewhere(Code, F);
}

std::vector<const Function *> findRoots(const Program &Code) {
  auto Matters = [&](const Node &N) { return isShared(N) || mayWait(Code, N); };
  std::vector<const Function *> Roots;
  std::vector<const Function *> Others;
  std::set<Range> SharedHelpers;
  for (const Function *F : Code.functions()) {
    if (!F->Where || !isRoot(Code, *F))
      continue;
    if (!anyNodeReached(Code, F->Body, Matters)) {
      Others.push_back(F);
      continue;
    }
    Roots.push_back(F);
    if (anyNodeReached(Code, F->Body, isShared))
      anyNodeReached(Code, F->Body, [&](const Node &N) {
        if (const Function *Callee = Code.definitionOf(N.Callee))
          SharedHelpers.insert(Callee->Where);
        return false;
      });
  }
  // A barrier can go into a helper only if all its callers allow that.
  for (const Function *F : Others)
    if (anyNodeReached(Code, F->Body, [&](const Node &N) {
          const Function *Callee = Code.definitionOf(N.Callee);
          return Callee && SharedHelpers.contains(Callee->Where);
        }))
      Roots.push_back(F);
  return Roots;
}

/// Likely shapes for a kernel that uses these axes.
static std::vector<Shape> likelyShapes(bool UsesY, bool UsesZ) {
  if (UsesY && UsesZ)
    return {{8, 8, 4}, {4, 4, 4}, {32, 2, 2}};
  if (UsesZ)
    return {{32, 1, 4}, {16, 1, 4}, {32, 1, 2}, {8, 1, 8}};
  if (UsesY)
    return {{32, 8, 1}, {16, 16, 1}, {32, 4, 1}, {16, 8, 1},
            {8, 8, 1},  {16, 4, 1},  {32, 2, 1}, {8, 4, 1},
            {4, 4, 1},  {256, 1, 1}, {64, 1, 1}, {32, 1, 1}};
  return {{256, 1, 1}, {128, 1, 1}, {64, 1, 1}, {32, 1, 1}};
}

/// \p Known has 0 for each extent that the launch does not show.
static std::vector<Scenario> completeShape(const Program &Code, Scenario Base,
                                           Shape Known) {
  const Function &Root = *Base.Root;
  Base.Shape = Known;
  if (!is_contained(Known, 0U) && Base.threads() <= MaxThreads)
    return {Base};
  auto Uses = [&](StringRef Axis) {
    return anyNodeReached(Code, Root.Body, [&](const Node &N) {
      return N.Kind == NodeKind::Builtin && N.Name == Axis;
    });
  };
  std::vector<Scenario> Likely;
  Base.ShapeIsGuess = true;
  Base.RowIsGuess = Known[0] == 0;
  unsigned Limit = Root.MaxThreads ? Root.MaxThreads : MaxThreads;
  std::vector<Shape> Guesses =
      likelyShapes(Known[1] != 1 && Uses("threadIdx.y"),
                   Known[2] != 1 && Uses("threadIdx.z"));
  for (Shape Guess : Guesses) {
    for (unsigned Axis = 0; Axis != 3; ++Axis)
      Base.Shape[Axis] = Known[Axis] ? Known[Axis] : Guess[Axis];
    if (Base.threads() <= std::min(Limit, MaxThreads))
      Likely.push_back(Base);
  }
  Base.Shape = Guesses.back();
  return Likely.empty() ? std::vector{Base} : Likely;
}

/// Whether a use of a kernel's address may be a launch, as in a graph's node.
static bool mayLaunchByAddress(const Node &Use) {
  const Node *User = Use.Parent;
  while (User &&
         (User->Kind == NodeKind::Cast || User->Op == Operator::AddressOf))
    User = User->Parent;
  bool IsQuery =
      User && (User->Name.contains("Func") || User->Name.contains("Occupancy"));
  return Use.Kind == NodeKind::FunctionRef && !IsQuery &&
         !(User && User->Kind == NodeKind::Launch);
}

std::vector<std::vector<Scenario>> proposeScenarios(const Program &Code,
                                                    const Function &Root) {
  std::map<Shape, Scenario> Launches;
  Scenario Base{.Root = &Root,
                .LockStepWidth = Code.unitOf(Root).IsHip ? 64U : 32U};
  for (const FunctionUse &Use : Code.usesOf(Root)) {
    if (mayLaunchByAddress(*Use.Site))
      Launches.try_emplace({}, Base);
    if (Use.Site->Kind != NodeKind::Launch)
      continue;
    Shape Known{};
    for (unsigned Axis = 0; Axis != 3; ++Axis)
      if (int64_t Extent =
              HostValues::constantOf(Code, *(*Use.Site)[2], Axis).value_or(0);
          Extent > 0 && Extent <= MaxThreads)
        Known[Axis] = Extent;
    auto [It, IsNew] = Launches.try_emplace(Known, Base);
    if (IsNew)
      for (const Node *Argument : Use.Site->arguments())
        It->second.Arguments.push_back(
            Argument->Of->Kind == TypeKind::Integer
                ? HostValues::constantOf(Code, *Argument)
                : std::nullopt);
  }
  if (Launches.empty())
    Launches.try_emplace({}, Base);
  std::vector<std::vector<Scenario>> Proposed;
  Proposed.reserve(Launches.size());
  for (const auto &[Known, Launch] : Launches)
    Proposed.push_back(completeShape(Code, Launch, Known));
  return Proposed;
}

} // namespace wavelift::lockstep
