#include "Runtime.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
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

static void printError(StringRef Text) {
  std::fflush(stdout);
  std::fwrite(Text.data(), 1, Text.size(), stderr);
}

/// Returns whether there is a journal.
static bool addToJournal(StringRef Text) {
  const char *Path = std::getenv(JournalVariable);
  if (!Path)
    return false;
  std::error_code Problem;
  raw_fd_ostream Journal(Path, Problem, sys::fs::OF_Append);
  if (Problem)
    return false;
  // In one write, since several programs may share it.
  Journal.SetUnbuffered();
  Journal << Text;
  return true;
}

static void printReport(StringRef Text) {
  if (!addToJournal(Text))
    printError(Text);
}

void Runtime::stop(const Twine &Reason) {
  printReport(("wavelift: error: " + Reason + "\n").str());
  exitWithFault();
}

template <class T> static T orStop(Expected<T> Value) {
  if (!Value)
    Runtime::stop(llvm::toString(Value.takeError()));
  return std::move(*Value);
}

Runtime::Runtime() : Settings(orStop(optionsFromEnvironment())) {
  for (unsigned &Track : GraphTracks)
    Track = Order.newTrack();
  for (int Number = 0; Number < int(Settings.Devices); ++Number) {
    Pool *Own = Pools.add();
    Devices.push_back({{.Device = Number, .Track = Order.newTrack()},
                       Own,
                       Own,
                       uint64_t(1) << Number});
  }
  on_exit(
      [](int ExitStatus, void *Self) {
        const auto &R = *static_cast<Runtime *>(Self);
        if (ExitStatus == 0 && !R.Reported.empty())
          exitWithFault();
        if (std::string Place =
                ExitStatus != 0 && R.FreshCopy && R.Reported.empty()
                    ? R.FreshCopy->place()
                    : "";
            !Place.empty())
          printError(Place + ": note: the program has failed, and this copy "
                             "gave it device memory that was never written; "
                             "AMD GPUs do not clear it [fresh-memory]\n");
      },
      this);
}

DeviceState &Runtime::device() { return Devices[ThreadState::get().Device]; }

char *Runtime::allocate(size_t Size, MemoryKind Kind, unsigned Flags) {
  char *Start =
      Memory.allocate(Size, Kind, Flags, {}, ThreadState::get().Device);
  if (Start)
    Origins[addressOf(Start)] = HostTrace::take();
  catchHostFaults();
  return Start;
}

Simulator &Runtime::machine() {
  if (Machine)
    return *Machine;
  std::string Arch = StringRef(std::getenv(ArchVariable)).str();
  constexpr StringLiteral Default = "gfx90a";
  for (const std::unique_ptr<Binary> &Each : Binaries)
    if (Arch.empty())
      for (const auto &Image : orStop(unbundle(Each->Image)))
        if (Arch.empty() || Image.first == Default)
          Arch = Image.first;
  Machine = std::make_unique<Simulator>(
      orStop(parseTarget(Arch.empty() ? Default.str() : Arch)), Settings,
      Memory);
  return *Machine;
}

CodeObject &Runtime::load(Binary &Code) {
  std::unique_ptr<CodeObject> &Loaded = Code.Loaded[ThreadState::get().Device];
  if (Loaded)
    return *Loaded;
  catchHostFaults();
  auto Images = orStop(unbundle(Code.Image));
  auto Match = find_if(Images, [&](const auto &Each) {
    return Each.first.empty() || Each.first == gpu().Name;
  });
  if (Match == Images.end())
    stop("the program has no device code for " + gpu().Name +
         "; it was built for " + join(make_first_range(Images), ", "));
  Loaded = orStop(machine().load(Match->second));
  for (auto &[Name, Pointer] : Code.Managed)
    if (std::optional<Allocation> Slot = Loaded->findVariable(Name))
      std::memcpy(Slot->Bytes, static_cast<void *>(&Pointer), sizeof(Pointer));
  return *Loaded;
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

Stream *Runtime::addStream() {
  MayOverlap = true;
  return Streams.add(
      std::make_unique<Stream>(Stream{.Id = ++LastId,
                                      .Device = ThreadState::get().Device,
                                      .Track = Order.newTrack()}));
}

Stream *Runtime::findStream(Stream *Handle) {
  constexpr uint64_t Legacy = 1, PerThread = 2;
  if (!Handle || addressOf(Handle) == Legacy)
    return &device().NullStream;
  if (addressOf(Handle) != PerThread)
    return Streams.has(Handle) ? Handle : nullptr;
  Stream *&Own = ThreadState::get().OwnStreams[ThreadState::get().Device];
  return Own ? Own : Own = addStream();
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
  if (Queue == &device().NullStream && Task.Type != NodeType::Kernel &&
      isCapturingBlockingStream())
    return refuseCaptures(StreamCaptureImplicit);
  perform(Task, Queue->Track, clockOf(*Queue), Devices[Queue->Device].Peers);
  return Success;
}

void Runtime::perform(const Work &Task, unsigned Track, Clock &Known,
                      uint64_t Reach) {
  Running Now{Task.Type == NodeType::Memset ? "fill" : "copy", Task.Call,
              &Known, Reach};
  Running *Outer = std::exchange(Current, &Now);
  Task.Run();
  Current = Outer;
  if (!Now.Used.Parts.empty())
    catchHostFaults();
  for (auto &[Fault, HarmsEarlier] :
       Order.add({std::move(Now.Name), Task.Call, Track}, std::move(Now.Used),
                 Known, Task.HostWaits))
    if (Now.Spoil && !HarmsEarlier)
      Now.Spoil(std::make_shared<Report>(std::move(Fault)));
    else
      report(std::move(Fault));
  // A callback may tell the host that it has run.
  if (Task.HostWaits || Task.Type == NodeType::Host)
    Order.letHostWait(Known);
}

Clock &Runtime::clockOf(Stream &Queue) {
  Stream &Null = Devices[Queue.Device].NullStream;
  if (&Queue != &Null && !(Queue.Flags & Stream::NonBlocking))
    Order.join(Queue.Known, Null.Known);
  if (&Queue == &Null)
    for (const std::unique_ptr<Stream> &Each : Streams.all())
      if (Each->Device == Queue.Device && !(Each->Flags & Stream::NonBlocking))
        Order.join(Queue.Known, Each->Known);
  return Queue.Known;
}

void Runtime::waitForDevice(int Number) {
  Clock All;
  auto Join = [&](const Stream &Each) {
    if (Number < 0 || Each.Device == Number)
      Order.join(All, Each.Known);
  };
  for (const DeviceState &Each : Devices)
    Join(Each.NullStream);
  for (const std::unique_ptr<Stream> &Each : Streams.all())
    Join(*Each);
  Order.letHostWait(All);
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
  Task.HostWaits = !Task.StaysOnDevice;
  // A copy takes its turn on the other devices that it concerns, too.
  for (int Owner : Task.Owners)
    if (Owner != ThreadState::get().Device) {
      Order.join(device().NullStream.Known, clockOf(Devices[Owner].NullStream));
      Task.HostWaits = true;
    }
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
  const Kernel &Function = *Request.Function;
  if (Launched.insert(&Function).second)
    addToJournal((Function.Place + LaunchMark + Function.Name + "\n").str());
  Current->Name = "kernel " + Function.Name;
  Request.Devices = Current->Devices;
  Request.Used = &Current->Used;
  Request.MayOverlap = MayOverlap;
  Outcome Result = machine().run(Request);
  Nanoseconds += Result.Steps;
  for (Report &Fault : Result.Reports)
    report(std::move(Fault));
}

void Runtime::report(Report Fault) {
  std::vector<std::string> Places{Fault.Kind, Fault.Kernel, Fault.Main.Place};
  for (const Remark &Note : Fault.Notes)
    Places.push_back(Note.Place);
  // A race is the same race from either side.
  sort(Places);
  if (!Reported.insert(join(Places, "\n")).second && !Fault.Fatal)
    return;
  if (std::optional<Allocation> Subject = Memory.find(Fault.Subject);
      Subject && Origins.contains(Subject->Address))
    Fault.Notes.push_back(
        {Origins[Subject->Address].place(), "the memory is allocated here"});
  printReport(render(Fault));
  if (Fault.Fatal)
    exitWithFault();
}

} // namespace wavelift::sim::hip
