#include "HostFlow.h"

using namespace llvm;

namespace wavelift {
namespace {

bool isNodeParameters(const Node &N) {
  return N.Of->Name == "cudaKernelNodeParams";
}

bool isStep(Operator Op) { return Op >= Operator::PreIncrement; }

bool isAssigned(const Node &N) {
  const Node &Whole = N.Parent && axisOf(*N.Parent) ? *N.Parent : N;
  return Whole.Parent && Whole.Parent->Kind == NodeKind::Assign &&
         Whole.Parent->Op == Operator::None && positionOf(Whole) == 0;
}

template <typename Map, typename Key>
auto entriesOf(const Map &Table, const Key &Which) {
  auto Found = Table.find(Which);
  using List = decltype(ArrayRef(Found->second));
  return Found == Table.end() ? List() : List(Found->second);
}

/// For each file, the ranges that a parse saw and those that it failed on.
struct Coverage {
  struct Parse {
    std::vector<Range> Skipped;
  };
  std::vector<Parse> Parses;
  std::vector<Range> Broken;
  bool HasSkippedBodies = false;
};

std::vector<Coverage> findCoverage(const Program &Code) {
  std::vector<Coverage> Files(Code.files().size());
  // A header's second inclusion skips what its first one parsed.
  auto IsGuarded = [&](Range Where) {
    const TokenFile &Tokens = Code.tokens(Where.File);
    return any_of(Tokens.branches(), [&](const Branch &Arm) {
      return Arm.IsIncludeGuard && !Arm.Body.empty() &&
             Where.contains(Tokens.range(Arm.Body));
    });
  };
  for (const Unit &Each : Code.units()) {
    if (!Each.Syntax)
      continue;
    for (FileId File : Each.Syntax->Files)
      Files[File].Parses.emplace_back();
    for (Range Where : Each.Syntax->Skipped)
      if (!IsGuarded(Where))
        Files[Where.File].Parses.back().Skipped.push_back(Where);
    for (const Function *F : Each.Syntax->Functions) {
      if (F->BodyIsSkipped && F->Where)
        Files[F->Where.File].HasSkippedBodies = true;
      if (F->Body && F->Body->HasErrors && F->Body->Site)
        Files[F->Body->Site.File].Broken.push_back(F->Body->Site);
    }
  }
  return Files;
}

} // namespace

bool isOutOfView(const Program &Code, TokenRef At) {
  if (Code.branch(At).Compiled < BranchUse::Maybe)
    return false;
  const Coverage &File = Code.facts<findCoverage>()[At.File];
  auto Holds = [&](Range Outer) { return Outer.contains(Code.range(At)); };
  return any_of(File.Broken, Holds) ||
         (File.HasSkippedBodies && Code.token(At).Enclosing != NoIndex) ||
         all_of(File.Parses, [&](const Coverage::Parse &Each) {
           return any_of(Each.Skipped, Holds);
         });
}

bool isPlainFile(const Program &Code, FileId Id) {
  const ProgramFile &File = Code.file(Id);
  return File.Role != FileRole::Template &&
         none_of(File.Units,
                 [&](uint32_t Index) { return Code.units()[Index].Syntax; });
}

const Node &withoutCasts(const Node &N) {
  return N.Kind == NodeKind::Cast ? withoutCasts(*N[0]) : N;
}

const Node &withCasts(const Node &N) {
  bool IsCast = N.Parent && N.Parent->Kind == NodeKind::Cast;
  return IsCast ? withCasts(*N.Parent) : N;
}

bool isDim3(const Node &N) { return N.Of && N.Of->Name == "dim3"; }

std::optional<unsigned> axisOf(const Node &N) {
  if (N.Kind != NodeKind::Member || !isDim3(*N[0]) || N.Name.size() != 1)
    return std::nullopt;
  return N.Name.front() - 'x';
}

size_t positionOf(const Node &N) {
  return find(N.Parent->Children, &N) - N.Parent->Children.begin();
}

HostFlow::HostFlow(const Program &Code) : Code(Code) {
  std::vector<FunctionUse> Roots;
  for (const Function *F : Code.functions()) {
    if (F->IsDependent)
      continue;
    Roots.push_back({F->Body, F});
    for (const Variable *Parameter : F->Parameters)
      Owners[locationOf(*Parameter)] = F;
  }
  for (const Unit &Each : Code.units())
    if (Each.Syntax)
      for (const Variable *Global : Each.Syntax->Globals)
        if (Global->Init) {
          Roots.push_back({Global->Init, nullptr});
          Initialised[Global->Init] = Global;
        }
  for (FunctionUse Root : Roots)
    forEachNode(Root.Site, [&](const Node &N) {
      if (N.Kind == NodeKind::Member)
        FieldNames[{N[0]->Of->Name, N.FieldOffset}] = N.Name;
    });
  for (FunctionUse Root : Roots)
    forEachNode(Root.Site, [&](const Node &N) { index(N, Root.In); });
}

Location HostFlow::locationOf(const Variable &V) {
  return V.Key.empty() ? Location{V.Where, "", ""} : Location{{}, V.Key, ""};
}

Location HostFlow::locationOf(const Node &N) const {
  if (N.Kind == NodeKind::VariableRef)
    return locationOf(*N.Var);
  if (N.Kind == NodeKind::Call)
    if (const Function *F = Code.definitionOf(N.Callee); F && !F->IsConstructor)
      return resultOf(*F);
  if (N.Kind != NodeKind::Member)
    return {};
  if (isDim3(*N[0]))
    return locationOf(*N[0]);
  Location Field = isNodeParameters(*N[0]) ? locationOf(*N[0]) : Location();
  Field.Field = N.Name;
  return Field;
}

const Variable *HostFlow::parameterOf(const Node &Argument) const {
  const Node &Call = *Argument.Parent;
  if (Call.Kind != NodeKind::Call && Call.Kind != NodeKind::Launch)
    return nullptr;
  const Function *F = Code.definitionOf(Call.Callee);
  size_t Index = find(Call.arguments(), &Argument) - Call.arguments().begin();
  return F && Index < std::min(F->Parameters.size(), Call.arguments().size())
             ? F->Parameters[Index]
             : nullptr;
}

Location HostFlow::destinationOf(const Node &Value, const Function *In) const {
  if (!Value.Parent) {
    const Variable *Global = Initialised.lookup(&Value);
    return Global ? locationOf(*Global) : Location();
  }
  const Node &Parent = *Value.Parent;
  switch (Parent.Kind) {
  case NodeKind::Declare:
    return locationOf(*Parent.Var);
  case NodeKind::Assign:
    return Parent[1] == &Value ? locationOf(*Parent[0]) : Location();
  case NodeKind::Return:
    return In ? resultOf(*In) : Location();
  case NodeKind::Call: {
    const Variable *Parameter = parameterOf(Value);
    return Parameter ? locationOf(*Parameter) : Location();
  }
  case NodeKind::InitList: {
    auto Name = FieldNames.find({Parent.Of->Name, Value.FieldOffset});
    if (Parent.Of->Name.empty() || Name == FieldNames.end())
      return {};
    return {{}, "", Name->second};
  }
  default:
    return {};
  }
}

void HostFlow::indexStore(const Node &Target, const Node &Site,
                          const Node *Value, const Function *In) {
  if (Location Where = locationOf(Target))
    Stores[Where].push_back({&Site, Value, In, axisOf(Target)});
}

void HostFlow::indexLaunch(const Node &N, const Function *In) {
  const Function *Kernel = Code.definitionOf(N.Callee);
  if (N.Kind == NodeKind::Launch)
    return Launches.push_back({&N, &N, In, Kernel, N[1], N[2], {}});
  const Node *Pointer = &withCasts(N);
  if (Pointer->Parent && Pointer->Parent->Op == Operator::AddressOf)
    Pointer = &withCasts(*Pointer->Parent);
  const Node *User = Pointer->Parent;
  if (!User || !N.Callee || !N.Callee->IsKernel)
    return;
  if (User->Kind == NodeKind::Call && User->arguments().size() >= 3 &&
      (User->Name.ends_with("LaunchKernel") ||
       User->Name.ends_with("LaunchCooperativeKernel")) &&
      !User->Callee)
    Launches.push_back({User, &N, In, Kernel, (*User)[2], (*User)[3], {}});
  if (User->Kind == NodeKind::Assign && (*User)[0]->Kind == NodeKind::Member)
    if (const Node &Object = *(*(*User)[0])[0]; isNodeParameters(Object))
      Launches.push_back(
          {User, &N, In, Kernel, nullptr, nullptr, locationOf(Object)});
}

void HostFlow::index(const Node &N, const Function *In) {
  if (!N.isExpression())
    return;
  if (N.Kind == NodeKind::Launch || N.Kind == NodeKind::FunctionRef)
    indexLaunch(N, In);
  bool IsField = N.Kind == NodeKind::Member && !axisOf(N);
  bool IsGlobal = N.Var && N.Var->Class == Storage::Global;
  bool IsHost = !In || In->IsHost;
  // A device lambda reads the variables of the host code around it.
  bool SeesHost = IsHost || (In->IsLambda && N.Of->Kind == TypeKind::Pointer);
  if ((IsField || IsGlobal || (SeesHost && !axisOf(N))) && !isAssigned(N))
    if (Location Where = locationOf(N))
      Reads[Where].push_back({&N, In});
  if (!IsHost)
    return;
  if (N.Kind == NodeKind::Call && !N.Callee)
    Calls[N.Name].push_back({&N, In});
  if (N.Kind == NodeKind::Assign)
    indexStore(*N[0], N, N.Op == Operator::None ? N[1] : nullptr, In);
  if (N.Op == Operator::AddressOf || isStep(N.Op))
    indexStore(*N[0], N, nullptr, In);
  if (N.Parent && N.Parent->Kind == NodeKind::Assign)
    return;
  if (Location Where = destinationOf(N, In))
    Stores[Where].push_back({N.Parent ? N.Parent : &N, &N, In, std::nullopt});
  const Variable *Bound = !N.Parent ? nullptr
                          : N.Parent->Kind == NodeKind::Declare
                              ? N.Parent->Var
                              : parameterOf(N);
  if (Bound && Bound->Of->Kind == TypeKind::Reference &&
      !Bound->Of->Element->IsConst)
    indexStore(N, *N.Parent, nullptr, In);
}

ArrayRef<Store> HostFlow::storesTo(Location Where) const {
  return entriesOf(Stores, Where);
}

ArrayRef<FunctionUse> HostFlow::readsOf(Location Where) const {
  return entriesOf(Reads, Where);
}

ArrayRef<FunctionUse> HostFlow::callsOf(StringRef Name) const {
  return entriesOf(Calls, Name);
}

const Function *HostFlow::ownerOf(Location Parameter) const {
  auto Found = Owners.find(Parameter);
  return Parameter && Found != Owners.end() ? Found->second : nullptr;
}

} // namespace wavelift
