// The state behind HIP's interface, which the files beside this one implement.
//
// Work runs at once, in the order in which the host submits it. That is one of
// the orders that streams allow, and the same one in every run. Ordering.h
// finds the programs that need it to be that one.

#ifndef WAVELIFT_LIB_SIM_RUNTIME_RUNTIME_H
#define WAVELIFT_LIB_SIM_RUNTIME_RUNTIME_H

#include "Abi.h"
#include "Graph.h"
#include "Ordering.h"
#include "wavelift/Sim/Simulator.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringSet.h"
#include <csignal>
#include <mutex>
#include <set>
#include <thread>

#define WAVELIFT_API extern "C" __attribute__((visibility("default")))

namespace wavelift::sim::hip {

/// Few, since programs size their grids by this.
constexpr unsigned ComputeUnits = 16;
constexpr unsigned ThreadsPerUnit = 2048;
constexpr size_t PitchAlignment = 256;

/// Owns the objects behind one kind of handle, and knows a stale one.
template <class T> class Handles {
public:
  T *add(std::unique_ptr<T> New = std::make_unique<T>()) {
    T *Handle = New.get();
    Live[Handle] = std::move(New);
    return Handle;
  }
  bool has(const T *Handle) const { return Live.contains(Handle); }
  bool remove(const T *Handle) { return Live.erase(Handle) != 0; }
  auto all() const { return llvm::make_second_range(Live); }

private:
  std::map<const T *, std::unique_ptr<T>> Live;
};

struct Capture {
  Graph *Recorded;
  Stream *Origin;
  CaptureMode Mode;
  uint64_t Id;
  std::thread::id Thread = std::this_thread::get_id();
  bool Invalidated = false;
  bool Ended = false;
};

/// A point in a capture: the nodes that whatever comes next depends on.
struct CapturePoint {
  std::shared_ptr<Capture> Within;
  std::vector<Node *> After;

  bool isActive() const { return Within && !Within->Ended; }
  void add(llvm::ArrayRef<Node *> More) {
    for (Node *Each : More)
      if (!llvm::is_contained(After, Each))
        After.push_back(Each);
  }
};

struct Stream {
  static constexpr unsigned NonBlocking = 1;
  unsigned Flags = 0;
  int Priority = 0;
  uint64_t Id = 0;
  CapturePoint Point;
  uint32_t Units = (1 << ComputeUnits) - 1;
  int Waiting = 1;
  int Device = 0;
  unsigned Track = 0;
  Clock Known;
};

struct Event {
  static constexpr unsigned DisableTiming = 2;
  unsigned Flags = 0;
  std::optional<uint64_t> Nanoseconds;
  /// Whether it was last recorded on hipStreamLegacy, by that name.
  bool IsOnLegacy = false;
  int Device = 0;
  Clock Known;
  CapturePoint Point;
};

struct Pool {
  /// By hipMemPoolAttr.
  std::array<uint64_t, 9> Attributes = {0, 1, 1, 1};
  int HandleTypes = 0;
  unsigned Access = 3;
};

struct Array {
  ChannelFormat Format;
  /// In elements, with zero for a dimension that it does not have.
  Extent Size;
  unsigned Flags;
  size_t ElementBytes;
  char *Bytes;
};

/// What a texture or surface object was made from.
struct TextureSource {
  Resource Source;
  Sampling How;
  /// hipResourceViewDesc.
  std::array<uint64_t, 6> View{};
};

/// What the program has said of an allocation, which changes nothing here.
struct Advice {
  static constexpr int Nowhere = -2;
  bool IsMostlyRead = false, SyncsCopies = false;
  int Preferred = Nowhere, Prefetched = Nowhere;
  std::set<int> Users;
};

/// The device code of a translation unit or of a module.
struct Binary {
  const char *Image;
  /// By device, since each has variables of its own.
  std::map<int, std::unique_ptr<CodeObject>> Loaded;
  /// The device's pointers to managed variables, to be set on loading.
  std::vector<std::pair<std::string, void *>> Managed;
};

struct Symbol {
  Binary *Home;
  std::string Name;
};

/// One of the GPUs, which is its own context too.
struct DeviceState {
  Stream NullStream;
  Pool *DefaultPool, *CurrentPool;
  /// A bit for each device whose memory its kernels may use.
  uint64_t Peers;
  unsigned Flags = 0;
};

/// The work that is running.
struct Running {
  std::string Name;
  HostTrace Call;
  Clock *Known;
  uint64_t Devices;
  Footprint Used;
  /// The fresh memory that a library has read.
  FreshRead Cause;
  /// A copy within device memory is at fault only if its result is used, which
  /// a benchmark's is not. This marks the result as derived from a fault.
  std::function<void(const FreshRead &)> Spoil;
};

class Runtime {
public:
  static Runtime &get();

  /// Chooses the processor on first use.
  Simulator &machine();
  const Target &gpu() { return machine().Gpu; }
  /// Ends the program if the code cannot be simulated.
  CodeObject &load(Binary &Code);
  /// Takes a kernel's host address, or a handle from a module.
  const Kernel *findKernel(const void *Function);
  std::optional<Allocation> findVariable(const void *HostAddress);
  /// Also finds registered memory by its host address.
  std::optional<Allocation> findMemory(const void *Pointer) const;

  bool hasDevice(int Number) const { return unsigned(Number) < Devices.size(); }
  /// The calling thread's.
  DeviceState &device();
  /// Allocates on that device, and remembers the call.
  char *allocate(size_t Size, MemoryKind Kind, unsigned Flags = 0);

  Stream *addStream();
  /// Resolves the default streams' handles. Null for a stale handle.
  Stream *findStream(Stream *Handle);
  /// Runs the work, or adds it to the stream's capture.
  Status submit(Stream *Handle, Work Task);
  /// The same for a synchronous copy or fill, which any capture forbids.
  Status submitNow(Work Task);
  /// Runs work that comes after \p Known, and advances that past it.
  void perform(const Work &Task, unsigned Track, Clock &Known, uint64_t Reach);
  /// Has a stream wait for those that it waits for unasked, and returns its
  /// clock.
  Clock &clockOf(Stream &Queue);
  /// Lets the host wait for all of a device's work, or with -1 for every
  /// device's.
  void waitForDevice(int Number);
  /// Refuses, and spoils the captures, if a call that waits for the device is
  /// made while one forbids that.
  Status checkNotCapturing(bool Spoils = true);
  /// Returns \p Refusal, and spoils the captures, if there are any.
  Status refuseCaptures(Status Refusal);
  bool isCapturingBlockingStream() const;
  /// Prints what the kernel says, and ends the program after a fatal fault.
  void run(Launch Request);

  /// Prints a fault once for each place, and ends the program if it is fatal.
  void report(Report Fault);
  /// Takes SIGSEGV, also back from a handler that the program has set since.
  void catchHostFaults();

  /// Ends the program.
  [[noreturn]] static void stop(const llvm::Twine &Reason);

  std::recursive_mutex Lock;
  const Options Settings;
  DeviceMemory Memory{Settings.Enabled};
  Ordering Order{Memory};
  Running *Current = nullptr;
  /// Whether there has been more than one stream.
  bool MayOverlap = Settings.Devices > 1;
  std::array<unsigned, 32> GraphTracks;
  size_t NodesRun = 0;
  /// The calls that made the live allocations.
  llvm::DenseMap<uint64_t, HostTrace> Origins;
  /// The first copy of fresh memory to the host, which may explain a failure.
  std::optional<HostTrace> FreshCopy;
  struct sigaction OtherHandler = {};
  std::vector<DeviceState> Devices;
  std::vector<std::unique_ptr<Binary>> Binaries;
  llvm::DenseMap<const void *, Symbol> Functions, Variables;
  Handles<Stream> Streams;
  Handles<Event> Events;
  Handles<Graph> Graphs, Executables;
  Handles<Array> Arrays;
  Handles<UserObject> UserObjects;
  llvm::DenseMap<uint64_t, TextureSource> Textures;
  llvm::DenseMap<uint64_t, Advice> Advised;
  /// What hipFuncSetAttribute has set, which launches ignore.
  llvm::DenseMap<const Kernel *, int> DynamicSharedLimits;
  /// ROCm comes to know the managed variables at the first launch.
  bool HasLaunched = false;
  Handles<Pool> Pools;
  Pool *GraphPool = Pools.add();
  /// The allocations of graphs that have no node yet to free them.
  std::set<void *> Unfreed;
  llvm::DenseMap<const void *, Pool *> Pooled;
  /// By hipLimit_t.
  std::array<size_t, 3> Limits = {1024, 1 << 20, 8 << 20};
  /// Numbers streams and captures.
  uint64_t LastId = 0;
  /// A count of work done, so that timings repeat too.
  uint64_t Nanoseconds = 0;

private:
  Runtime();

  std::unique_ptr<Simulator> Machine;
  /// The places of the reports so far, each of which is printed once.
  llvm::StringSet<> Reported;
  llvm::DenseSet<const Kernel *> Launched;
};

/// What HIP keeps for each host thread.
struct ThreadState {
  static ThreadState &get();

  Status LastError = Success;
  Status LastResult = Success;
  CaptureMode Mode = CaptureMode::Global;
  int Device = 0;
  /// The devices of the contexts that have been pushed over.
  std::vector<int> Contexts;
  /// By device.
  std::map<int, Stream *> OwnStreams;
  std::vector<LaunchConfiguration> Launches;
};

/// Runs the body of one of HIP's functions, and records its result.
template <class Fn> Status enter(const Fn &Body) {
  Runtime &R = Runtime::get();
  std::scoped_lock Guard(R.Lock);
  Status Result = Body(R);
  ThreadState &Caller = ThreadState::get();
  Caller.LastResult = Result;
  if (Result != Success && Result != NotReady)
    Caller.LastError = Result;
  return Result;
}

template <class Fn> Status withStream(Stream *Handle, const Fn &Body) {
  return enter([&](Runtime &R) {
    Stream *Found = R.findStream(Handle);
    return Found ? Body(R, *Found) : ContextIsDestroyed;
  });
}

template <class Fn> Status onDevice(int Device, const Fn &Body) {
  return enter([&](Runtime &R) {
    return R.hasDevice(Device) ? Body(R) : InvalidDevice;
  });
}

/// Runs work that the host waits for, or submits it to a stream.
template <class Fn> Status runNow(const Fn &Describe) {
  return enter([&](Runtime &R) { return R.submitNow(Describe(R)); });
}
template <class Fn> Status runOn(Stream *Queue, const Fn &Describe) {
  return enter([&](Runtime &R) { return R.submit(Queue, Describe(R)); });
}

/// Defines a copy or a fill, and the one of the same name with `Async` after
/// it.
#define DEFINE_TRANSFER(Name, Description, ...)                                \
  WAVELIFT_API Status Name(__VA_ARGS__) {                                      \
    return runNow([&](Runtime &R) -> Work { return Description; });            \
  }                                                                            \
  WAVELIFT_API Status Name##Async(__VA_ARGS__, Stream *Queue) {                \
    return runOn(Queue, [&](Runtime &R) -> Work { return Description; });      \
  }

/// For a function that only has to check its arguments.
inline Status finish(Status Result) {
  return enter([&](Runtime &) { return Result; });
}

/// For a handle that is not, or no longer, one of the runtime's.
inline Status staleStatus(const void *Handle, Status IfNull = InvalidHandle) {
  return Handle ? ContextIsDestroyed : IfNull;
}

inline bool isLegacy(const Stream *Handle) {
  return reinterpret_cast<uint64_t>(Handle) == 1;
}

/// Stores a result where the caller asks for it.
template <class T, class U> Status give(T *Into, const U &Value) {
  if (!Into)
    return InvalidValue;
  *Into = static_cast<T>(Value);
  return Success;
}

inline uint64_t addressOf(const void *Pointer) {
  return reinterpret_cast<uint64_t>(Pointer);
}

/// A place in the device's memory or in the host's.
struct Span {
  /// The device's address, or zero for plain host memory.
  uint64_t Address;
  char *Bytes;
  bool IsHostVisible = true;

  Span operator+(size_t Offset) const {
    return {Address ? Address + Offset : 0, Bytes + Offset, IsHostVisible};
  }
};

struct Rows {
  Span Start;
  size_t RowPitch = 0, SlicePitch = 0;

  Span at(size_t Y, size_t Z) const {
    return Start + (Y * RowPitch + Z * SlicePitch);
  }
};

/// Nothing if the range overruns its allocation, or is meant for one that is
/// gone.
std::optional<Span> findSpan(const Runtime &R, const void *Pointer,
                             size_t Offset, size_t Size);
Freshness *freshnessOf(const Runtime &R, const Span &At);
// These are for work that is running.
void noteRead(Runtime &R, const Span &From, size_t Size);
void writeBytes(Runtime &R, const Span &To, const char *From, size_t Size);
void copyRows(Runtime &R, Rows To, Rows From, Extent Size);
/// Reports that a result of fresh memory has got to the host.
void reportArrival(Runtime &R, const FreshRead &Cause);

// Each of these checks its arguments and describes the work, for a stream or
// for a graph.
Work launchWork(Runtime &R, const KernelParameters &Call,
                bool Cooperative = false);
Work copyWork(Runtime &R, const CopyParameters &Copy);
/// With the checks of a copy that the program describes in full.
Work describedWork(Runtime &R, const CopyParameters *Copy);
Work copyWork(Runtime &R, void *To, const void *From, size_t Size,
              CopyKind Kind);
/// Copies between Other and a device variable.
Work symbolWork(Runtime &R, bool ToSymbol, const void *Variable,
                const void *Other, size_t Size, size_t Offset, CopyKind Kind);
Work fillWork(Runtime &R, const FillParameters &Fill);
Work hostWork(const HostParameters &Call);
Work eventWork(Runtime &R, NodeType Type, Event *Marker);
Work allocationWork(Runtime &R, size_t Size, void **Pointer);
Work freeingWork(Runtime &R, void *Pointer);
Work graphWork(const Graph &Child);

/// Frees what hipMalloc or one of its kin has given.
Status release(Runtime &R, void *Pointer);
/// Notes that memory has been freed, if it is from a pool.
void leavePool(Runtime &R, const Allocation &Freed);

/// Zero unless it has one, two or four channels of one size.
size_t elementBytesOf(const ChannelFormat &Format);
/// Between the runtime's formats and the driver's, with its count of channels.
ChannelFormat formatOf(unsigned Driver, unsigned Channels);
std::pair<unsigned, unsigned> driverFormatOf(const ChannelFormat &Format);

/// The most elements along one side of an array or a texture.
inline unsigned imageSize(const Target &Gpu) {
  return Gpu.HasImages ? 16384 : 0;
}

/// How many blocks fit on one compute unit.
unsigned blocksPerUnit(const Target &Gpu, const Kernel &Function,
                       uint64_t Threads, uint64_t DynamicSharedBytes);

} // namespace wavelift::sim::hip

#endif
