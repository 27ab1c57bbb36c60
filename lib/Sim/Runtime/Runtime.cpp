#include "Runtime.h"
#include "llvm/ADT/StringExtras.h"
#include <cstdio>
#include <cstdlib>
#include <cstring>

using namespace llvm;

namespace wavelift::sim::hip {

// Neither is ever destroyed: the program's own destructors may still call HIP.
Runtime &Runtime::get() {
  static auto *Instance = new Runtime;
  return *Instance;
}

ThreadState &ThreadState::get() {
  thread_local auto *Instance = new ThreadState;
  return *Instance;
}

[[noreturn]] static void exitWithFault() {
  std::fflush(nullptr);
  std::_Exit(FaultStatus);
}

Runtime::Runtime() {
  on_exit(
      [](int ExitStatus, void *Self) {
        if (ExitStatus == 0 && !static_cast<Runtime *>(Self)->Reported.empty())
          exitWithFault();
      },
      this);
}

static void printError(StringRef Text) {
  std::fflush(stdout);
  std::fwrite(Text.data(), 1, Text.size(), stderr);
}

void Runtime::stop(const Twine &Reason) {
  printError(("wavelift: error: " + Reason + "\n").str());
  exitWithFault();
}

template <class T> static T orStop(Expected<T> Value) {
  if (!Value)
    Runtime::stop(llvm::toString(Value.takeError()));
  return std::move(*Value);
}

Simulator &Runtime::machine() {
  if (Machine)
    return *Machine;
  std::string Arch = StringRef(std::getenv(ArchVariable)).str();
  for (const std::unique_ptr<Binary> &Each : Binaries)
    if (Arch.empty())
      if (auto Images = orStop(unbundle(Each->Image)); !Images.empty())
        Arch = Images.front().first;
  Machine = std::make_unique<Simulator>(
      orStop(parseTarget(Arch.empty() ? "gfx90a" : Arch)),
      orStop(optionsFromEnvironment()), Memory);
  return *Machine;
}

CodeObject &Runtime::load(Binary &Code) {
  if (Code.Loaded)
    return *Code.Loaded;
  auto Images = orStop(unbundle(Code.Image));
  auto Match = find_if(Images, [&](const auto &Each) {
    return Each.first.empty() || Each.first == gpu().Name;
  });
  if (Match == Images.end())
    stop("the program has no device code for " + gpu().Name +
         "; it was built for " + join(make_first_range(Images), ", "));
  Code.Loaded = orStop(machine().load(Match->second));
  for (auto &[Name, Pointer] : Code.Managed)
    if (std::optional<Allocation> Slot = Code.Loaded->findVariable(Name))
      std::memcpy(Slot->Bytes, static_cast<void *>(&Pointer), sizeof(Pointer));
  return *Code.Loaded;
}

const Kernel *Runtime::findKernel(const void *Function) {
  auto Found = Functions.find(Function);
  if (Found == Functions.end())
    return nullptr;
  return load(*Found->second.Home).findKernel(Found->second.Name);
}

std::optional<Allocation> Runtime::findVariable(const void *HostAddress) {
  auto Found = Variables.find(HostAddress);
  if (Found == Variables.end())
    return std::nullopt;
  return load(*Found->second.Home).findVariable(Found->second.Name);
}

std::optional<Allocation> Runtime::findMemory(const void *Pointer) const {
  std::optional<Allocation> Found = Memory.find(addressOf(Pointer));
  if (Found && Found->Kind == MemoryKind::Managed && !Found->Name.empty() &&
      !HasLaunched)
    return std::nullopt;
  return Found ? Found : Memory.findRegistered(addressOf(Pointer));
}

Stream *Runtime::findStream(Stream *Handle) {
  constexpr uint64_t Legacy = 1, PerThread = 2;
  if (!Handle || addressOf(Handle) == Legacy)
    return &NullStream;
  if (addressOf(Handle) != PerThread)
    return Streams.has(Handle) ? Handle : nullptr;
  Stream *&Own = ThreadState::get().OwnStream;
  return Own ? Own : Own = Streams.add();
}

Status Runtime::submit(Stream *Handle, Work Task) {
  Stream *Queue = findStream(Handle);
  if (!Queue)
    return Task.Type == NodeType::Kernel ? InvalidValue : ContextIsDestroyed;
  if (Task.Problem)
    return Task.Problem;
  if (CapturePoint &Point = Queue->Point; Point.isActive()) {
    if (Point.Within->Invalidated)
      return StreamCaptureInvalidated;
    if (Task.IsEmpty)
      return InvalidValue;
    Point.After = {Point.Within->Recorded->add(std::move(Task), Point.After)};
    return Success;
  }
  // The null stream would have to wait for a stream that is not running.
  if (Queue == &NullStream && Task.Type != NodeType::Kernel &&
      isCapturingBlockingStream())
    return refuseCaptures(StreamCaptureImplicit);
  Task.Run();
  return Success;
}

Status Runtime::refuseCaptures(Status Refusal) {
  Status Result = Success;
  for (const std::unique_ptr<Stream> &Each : Streams.all())
    if (Each->Point.isActive()) {
      Each->Point.Within->Invalidated = true;
      Result = Refusal;
    }
  return Result;
}

bool Runtime::isCapturingBlockingStream() const {
  return any_of(Streams.all(), [](const std::unique_ptr<Stream> &Each) {
    return Each->Point.isActive() && !(Each->Flags & Stream::NonBlocking);
  });
}

Status Runtime::submitNow(Work Task) {
  Status Problem = refuseCaptures(StreamCaptureImplicit);
  return Problem ? Problem : submit(nullptr, std::move(Task));
}

Status Runtime::checkNotCapturing(bool Spoils) {
  CaptureMode Mine = ThreadState::get().Mode;
  Status Result = Success;
  for (const std::unique_ptr<Stream> &Each : Streams.all()) {
    if (!Each->Point.isActive() || Mine == CaptureMode::Relaxed)
      continue;
    Capture &Open = *Each->Point.Within;
    if (Open.Thread == std::this_thread::get_id()
            ? Open.Mode != CaptureMode::Relaxed
            : Open.Mode == CaptureMode::Global && Mine == CaptureMode::Global) {
      Open.Invalidated |= Spoils;
      Result = StreamCaptureUnsupported;
    }
  }
  return Result;
}

void Runtime::run(Launch Request) {
  Request.Print = [](const Printed &Each) {
    if (Each.ToErrors)
      printError(Each.Text);
    else
      std::fwrite(Each.Text.data(), 1, Each.Text.size(), stdout);
  };
  Outcome Result = machine().run(Request);
  Nanoseconds += Result.Steps;
  for (const Report &Fault : Result.Reports) {
    std::vector<std::string> Places{Fault.Kind, Fault.Kernel, Fault.Main.Place};
    for (const Remark &Note : Fault.Notes)
      Places.push_back(Note.Place);
    // A race is the same race from either side.
    sort(Places);
    if (Reported.insert(join(Places, "\n")).second || Fault.Fatal)
      printError(render(Fault));
    if (Fault.Fatal)
      exitWithFault();
  }
}

} // namespace wavelift::sim::hip
