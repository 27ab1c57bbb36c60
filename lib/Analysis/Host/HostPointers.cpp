// Follows a registered pointer back to the places that it came from, and from
// all of those forward. A pointer, its address and the container that owns the
// memory count as one. Too many aliases do no harm, since translating a pointer
// that is not registered changes nothing.

#include "wavelift/Analysis/HostPointers.h"
#include "HostFlow.h"
#include "wavelift/Analysis/Effects.h"

using namespace llvm;

namespace wavelift {
namespace {

bool isPointer(const Node &N) {
  return N.Of->Kind == TypeKind::Pointer || N.Of->Kind == TypeKind::Array;
}

bool isAddressOfPointer(const Node &N) {
  const Node &Plain = withoutCasts(N);
  return Plain.Op == Operator::AddressOf &&
         Plain[0]->Of->Kind == TypeKind::Pointer;
}

bool mayHoldMemory(const Node &N) {
  return isPointer(N) || N.Of->Kind == TypeKind::Record;
}

/// Whether \p Outer designates or points into the same memory as its child.
bool passesOn(const Node &Outer, const Node &Child) {
  switch (Outer.Kind) {
  case NodeKind::Cast:
    return true;
  case NodeKind::Unary:
    return Outer.Op != Operator::Not;
  case NodeKind::Index:
    return Outer[0] == &Child;
  case NodeKind::Binary:
    return isPointer(Outer) && isPointer(Child);
  case NodeKind::Conditional:
    return Outer[0] != &Child;
  case NodeKind::Call:
    return Outer[0] == &Child && Outer.Name.starts_with("std::") &&
           is_contained({"data", "get", "at", "front", "begin", "operator[]",
                         "operator*", "c_str"},
                        Outer.Name.rsplit("::").second);
  default:
    return false;
  }
}

/// Whether a library's function may hand its pointers to kernels.
bool runsOnDevice(StringRef Name) {
  if (Name.starts_with("cub::") || Name.starts_with("thrust::device_p"))
    return true;
  bool IsLibrary =
      any_of(ArrayRef<StringRef>{"blas", "sparse", "solver", "fft", "rand"},
             [&](StringRef Library) {
               return Name.starts_with(("cu" + Library).str()) ||
                      Name.starts_with(("hip" + Library).str());
             });
  return (IsLibrary || Name.starts_with("cudnn") || Name.starts_with("nccl")) &&
         !Name.contains("Set") && !Name.contains("Get");
}

/// What device code does with a pointer.
struct Fate {
  bool IsUsed = false;
  bool IsStored = false;
};

void findFate(const Node *Body, const Variable &Pointer, Fate &Found,
              DenseSet<const Variable *> &Seen) {
  if (!Seen.insert(&Pointer).second)
    return;
  forEachNode(Body, [&](const Node &Use) {
    if (Use.Kind != NodeKind::VariableRef || Use.Var != &Pointer)
      return;
    const Node *Value = &Use, *User = Use.Parent;
    auto IsAddressOfElement = [&] {
      return User->Kind == NodeKind::Index && User->Parent &&
             User->Parent->Op == Operator::AddressOf;
    };
    for (; User; Value = User, User = User->Parent)
      if (IsAddressOfElement())
        User = User->Parent;
      else if (!is_contained(
                   {NodeKind::Cast, NodeKind::Binary, NodeKind::Conditional},
                   User->Kind) ||
               !isPointer(*User))
        break;
    bool IsAssigned =
        User && User->Kind == NodeKind::Assign && (*User)[1] == Value;
    const Variable *Into = IsAssigned ? (*User)[0]->Var
                           : User && User->Kind == NodeKind::Declare ? User->Var
                                                                     : nullptr;
    if (Into && Into->Class <= Storage::Local)
      return findFate(Body, *Into, Found, Seen);
    const Node *Place = IsAssigned ? (*User)[0] : nullptr;
    // A variable of the kernel's own, also a part of one, keeps it on the
    // device.
    while (
        Place &&
        (Place->Kind == NodeKind::Member || Place->Kind == NodeKind::Index) &&
        (*Place)[0]->Of->Kind != TypeKind::Pointer)
      Place = (*Place)[0];
    (Place && !Place->Var ? Found.IsStored : Found.IsUsed) = true;
  });
}

/// Whether device code reads or writes through a pointer that it has loaded.
bool followsLoadedPointers(const Program &Code) {
  return any_of(Code.functions(), [](const Function *F) {
    return (F->IsDevice || F->IsKernel) && anyNode(F->Body, [](const Node &N) {
             bool IsLoad = N.Kind == NodeKind::Index ||
                           N.Kind == NodeKind::Member ||
                           N.Op == Operator::Dereference;
             return IsLoad && N.Of->Kind == TypeKind::Pointer &&
                    !(N.Parent->Kind == NodeKind::Assign &&
                      (*N.Parent)[0] == &N);
           });
  });
}

class Tracer {
public:
  Tracer(const Program &Code, const Node &Call)
      : Code(Code), Flow(Code.facts<findHostFlow>()), Result{&Call} {}

  Registration run() {
    traceBack(*Result.Call->arguments().front());
    while (!Pending.empty())
      for (FunctionUse Read : Flow.readsOf(Pending.pop_back_val()))
        follow(*Read.Site, Read.In);
    return std::move(Result);
  }

private:
  void add(Location Alias) {
    if (Alias && Aliases.insert(Alias).second)
      Pending.push_back(Alias);
  }
  void escape(Range Where, const Twine &How) {
    Note New{Where, How.str()};
    if (!is_contained(Result.Escapes, New))
      Result.Escapes.push_back(std::move(New));
  }
  void traceBack(const Node &Pointer);
  void checkCallers(const Function &Wrapper);
  void follow(const Node &Read, const Function *In);
  void launchWith(const Node &Launch, const Node &Pointer);
  void passTo(const Node &Call, const Node &Pointer);

  const Program &Code;
  const HostFlow &Flow;
  Registration Result;
  std::set<Location> Aliases, Origins;
  SmallVector<Location> Pending;
};

void Tracer::checkCallers(const Function &Wrapper) {
  StringRef Name = Code.text(Wrapper.Where);
  if (!Code.options().SeesWholeProject && Wrapper.HasExternalLinkage)
    escape(Wrapper.Where,
           "comes from callers of '" + Name + "' in other files");
  for (TokenRef At : Code.occurrences(Name))
    if (isOutOfView(Code, At) && Code.token(At).Enclosing != NoIndex &&
        Code.tokens(At.File).after(At.Index).is("("))
      escape(Code.range(At),
             "is registered by code that could not be analysed");
}

void Tracer::traceBack(const Node &Pointer) {
  for (const Node *Child : Pointer.Children)
    if (Child && passesOn(Pointer, *Child))
      traceBack(*Child);
  Location Origin = Flow.locationOf(Pointer);
  if (!Origin || !Origins.insert(Origin).second)
    return;
  // A getter leads to its field, but an allocator not to its other results.
  if (Pointer.Kind == NodeKind::Call) {
    for (const Store &Each : Flow.storesTo(Origin))
      if (Each.Value && withoutCasts(*Each.Value).Kind != NodeKind::VariableRef)
        traceBack(*Each.Value);
    return;
  }
  add(Origin);
  if (const Function *Wrapper = Flow.ownerOf(Origin))
    checkCallers(*Wrapper);
  for (const Store &Each : Flow.storesTo(Origin))
    if (Each.Value && mayHoldMemory(*Each.Value))
      traceBack(*Each.Value);
}

void Tracer::passTo(const Node &Call, const Node &Pointer) {
  StringRef Name = Call.Name;
  if (Name.contains("HostGetDevicePointer") ||
      Name == "wavelift::device_pointer")
    Result.IsTranslated = true;
  else if (!Call.Callee && runsOnDevice(Name))
    escape(Pointer.Site, "is passed to '" + Name + "'");
  else if (!Call.Callee && Name.contains("Memcpy") &&
           positionOf(Pointer) == 2 && isAddressOfPointer(Pointer))
    escape(Pointer.Site, "is itself copied to the device");
  if (!Call.Callee || Code.definitionOf(Call.Callee) ||
      Call.Callee->BodyIsSkipped)
    return;
  auto MayBeDefinition = [&](TokenRef At) {
    return Code.file(At.File).Role == FileRole::DeviceSource &&
           isOutOfView(Code, At);
  };
  if (!Code.options().SeesWholeProject ||
      any_of(Code.occurrences(Code.text(Call.Callee->Where)), MayBeDefinition))
    escape(Pointer.Site, "is passed to '" + Name + "', which is out of view");
}

void Tracer::launchWith(const Node &Launch, const Node &Pointer) {
  Result.Arguments.push_back(&Pointer);
  const Function *Kernel = Code.definitionOf(Launch.Callee);
  const Variable *Parameter = Flow.parameterOf(Pointer);
  if (!Kernel || !Parameter)
    return;
  Fate Found;
  DenseSet<const Variable *> Seen;
  findFate(Kernel->Body, *Parameter, Found, Seen);
  if (Found.IsStored)
    (Found.IsUsed || Code.facts<followsLoadedPointers>() ? Result.AlsoStored
                                                         : Result.OnlyStored)
        .push_back(&Pointer);
}

void Tracer::follow(const Node &Read, const Function *In) {
  if (In && In->IsLambda && In->IsDevice &&
      Read.Kind == NodeKind::VariableRef && isPointer(Read))
    return escape(Read.Site, "is captured by a device lambda");
  if (In && !In->IsHost) {
    // Fields are known only by name, so most are of unrelated records.
    if (Read.Kind == NodeKind::Member && isPointer(Read))
      escape(Read.Site, "reaches device code in the field '" + Read.Name + "'");
    return;
  }
  const Node *Pointer = &Read;
  while (Pointer->Parent && passesOn(*Pointer->Parent, *Pointer))
    Pointer = Pointer->Parent;
  const Node *User = Pointer->Parent;
  if (!mayHoldMemory(*Pointer))
    return;
  if (Location To = Flow.destinationOf(*Pointer, In))
    return add(To);
  if (!User || !isPointer(*Pointer))
    return;
  if (User->Kind == NodeKind::Launch && positionOf(*Pointer) >= 5)
    launchWith(*User, *Pointer);
  else if (User->Kind == NodeKind::Call && positionOf(*Pointer) > 0)
    passTo(*User, *Pointer);
  else if (User->Kind == NodeKind::InitList)
    escape(Pointer->Site, "is put in an array, as a kernel's arguments are");
  else if (User->Kind == NodeKind::Assign && positionOf(*Pointer) == 1)
    traceBack(*(*User)[0]);
}

} // namespace

ArrayRef<StringRef> registrationFunctions() {
  static constexpr StringRef Names[] = {"cudaHostRegister", "hipHostRegister",
                                        "cuMemHostRegister"};
  return Names;
}

std::vector<FileId> filesThatShareHostMemory(const Program &Code) {
  std::vector<FileId> Files;
  for (StringRef Name :
       {"cudaHostRegister", "cudaMallocHost", "cudaHostAlloc",
        "cuMemHostRegister", "cuMemAllocHost", "cuMemHostAlloc"})
    if (!Code.occurrences(Name).empty())
      for (FunctionUse Call : Code.facts<findHostFlow>().callsOf(Name))
        if (!Call.Site->arguments().empty())
          if (Registration Memory = Tracer(Code, *Call.Site).run();
              !Memory.Arguments.empty() || !Memory.Escapes.empty())
            Files.push_back(Call.Site->Site.File);
  return Files;
}

std::vector<Registration> findRegistrations(const Program &Code) {
  std::vector<Registration> Found;
  for (StringRef Name : registrationFunctions())
    if (!Code.occurrences(Name).empty())
      for (FunctionUse Call : Code.facts<findHostFlow>().callsOf(Name))
        if (Call.Site->arguments().size() == 3)
          Found.push_back(Tracer(Code, *Call.Site).run());
  return Found;
}

} // namespace wavelift
