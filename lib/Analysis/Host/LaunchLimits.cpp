#include "wavelift/Analysis/LaunchLimits.h"
#include "HostValues.h"
#include "wavelift/Analysis/Effects.h"

using namespace llvm;

namespace wavelift {

static constexpr int64_t MostSharedBytes = 65536;

static int64_t staticSharedBytes(const Program &Code, const Function *Kernel) {
  DenseSet<const Variable *> Seen;
  int64_t Bytes = 0;
  anyNodeReached(Code, Kernel ? Kernel->Body : nullptr, [&](const Node &N) {
    if (N.Kind == NodeKind::VariableRef && N.Var->Class == Storage::Shared &&
        Seen.insert(N.Var).second)
      Bytes += int64_t(N.Var->Of->Size);
    return false;
  });
  return Bytes;
}

/// The argument that gives a launch's dynamic shared memory, if it has one.
static const Node *sharedBytesOf(const Node &Launch) {
  constexpr size_t InCall = 5;
  if (Launch.Kind == NodeKind::Launch)
    return Launch[3];
  return Launch.Kind == NodeKind::Call && Launch.Children.size() > InCall
             ? Launch[InCall]
             : nullptr;
}

std::optional<int64_t> hostConstantOf(const Program &Code, const Node &N) {
  return HostValues::constantOf(Code, N);
}

std::vector<OversizedLaunch> findOversizedLaunches(const Program &Code) {
  const HostFlow &Flow = Code.facts<findHostFlow>();
  auto ValueOf = [&](const Node *N) {
    return N ? HostValues::constantOf(Code, *N).value_or(0) : 0;
  };
  std::vector<OversizedLaunch> Found;
  for (const HostLaunch &Launch : Flow.launches()) {
    if (int64_t Blocks = ValueOf(Launch.Grid); isUInt<31>(Blocks) && Blocks)
      if (int64_t Threads = ValueOf(Launch.Block);
          isUInt<11>(Threads) && !isUInt<32>(Blocks * Threads))
        Found.push_back(
            {OversizedLaunch::Threads, Launch.Grid->Site, Blocks * Threads});
    const Node *Dynamic = sharedBytesOf(*Launch.Site);
    if (int64_t Bytes = ValueOf(Dynamic); Bytes > 0)
      if (Bytes += staticSharedBytes(Code, Launch.Kernel);
          Bytes > MostSharedBytes)
        Found.push_back({OversizedLaunch::SharedBytes, Dynamic->Site, Bytes});
  }
  // The launch's own size may be out of view.
  for (StringRef Name : {"cudaFuncSetAttribute", "cuFuncSetAttribute"})
    for (const FunctionUse &Use : Flow.callsOf(Name))
      if (ArrayRef<const Node *> Given = Use.Site->arguments();
          Given.size() == 3 &&
          (Given[1]->Name.contains("MaxDynamicShared") ||
           Given[1]->Name.contains("MAX_DYNAMIC_SHARED")) &&
          ValueOf(Given[2]) > MostSharedBytes)
        Found.push_back(
            {OversizedLaunch::SharedBytes, Given[2]->Site, ValueOf(Given[2])});
  return Found;
}

} // namespace wavelift
