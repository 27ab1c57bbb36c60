// Kernel launches, and the questions that programs ask about kernels.

#include "Runtime.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/SaveAndRestore.h"
#include <cstring>

using namespace llvm;

namespace wavelift::sim::hip {

unsigned blocksPerUnit(const Target &Gpu, const Kernel &Function,
                       uint64_t Threads, uint64_t DynamicSharedBytes) {
  if (Threads > Function.MaxThreads)
    return 0;
  uint64_t Shared = Function.StaticSharedBytes + DynamicSharedBytes;
  constexpr unsigned SimdsPerUnit = 4;
  uint64_t Waves = Gpu.Registers / alignTo(std::max(Function.Registers, 1U),
                                           Gpu.RegisterGranule);
  uint64_t Lanes =
      std::min<uint64_t>(ThreadsPerUnit, SimdsPerUnit * Waves * Gpu.WaveSize);
  return std::min(Lanes / alignTo(Threads, Gpu.WaveSize),
                  Gpu.SharedBytes / std::max<uint64_t>(Shared, 1));
}

/// The checks and their order are those of ROCm 7's runtime.
static Status validate(const Target &Gpu, const Launch &Request) {
  auto [Grid, Block] = std::pair(Request.Grid, Request.Block);
  auto Fits = [](uint64_t Blocks, uint64_t Threads) {
    return Blocks && Threads && Threads <= MaxBlockThreads &&
           Blocks * Threads <= UINT32_MAX;
  };
  if (!Fits(Grid.X, Block.X) || !Fits(Grid.Y, Block.Y) ||
      !Fits(Grid.Z, Block.Z) || Block.count() > MaxBlockThreads ||
      (Gpu.Major >= 12 && std::max(Grid.Y, Grid.Z) > 65536))
    return InvalidConfiguration;
  const Kernel &Function = *Request.Function;
  if (uint64_t(Function.StaticSharedBytes) + Request.DynamicSharedBytes >
      Gpu.SharedBytes)
    return InvalidValue;
  if (Block.count() > Function.MaxThreads)
    return LaunchFailure;
  if (Request.Cooperative &&
      Grid.count() > ComputeUnits * blocksPerUnit(Gpu, Function, Block.count(),
                                                  Request.DynamicSharedBytes))
    return CooperativeLaunchTooLarge;
  return Success;
}

static Status packArguments(const KernelParameters &Call, Launch &Request) {
  const Kernel &Function = *Request.Function;
  Request.Arguments.resize(Function.ParameterBytes);
  if (Call.Extra) {
    // The list is {1, bytes, 2, &size, 3}.
    if (Call.Arguments || addressOf(Call.Extra[0]) != 1 ||
        addressOf(Call.Extra[2]) != 2)
      return InvalidValue;
    std::copy_n(static_cast<const char *>(Call.Extra[1]),
                std::min(*static_cast<const size_t *>(Call.Extra[3]),
                         Request.Arguments.size()),
                Request.Arguments.data());
    return Success;
  }
  if (!Call.Arguments && !Function.Parameters.empty())
    return InvalidValue;
  for (auto [Index, Place] : enumerate(Function.Parameters))
    std::copy_n(static_cast<const char *>(Call.Arguments[Index]), Place.Size,
                Request.Arguments.data() + Place.Offset);
  return Success;
}

Work launchWork(Runtime &R, const KernelParameters &Call, bool Cooperative) {
  struct Prepared {
    Launch Request;
    /// What a graph node gives back as its arguments.
    std::vector<void *> Pointers;
  };
  auto Kept = std::make_shared<Prepared>();
  Launch &Request = Kept->Request;
  Request = {R.findKernel(Call.Function),
             Call.Grid,
             Call.Block,
             Call.SharedBytes,
             {},
             Cooperative};
  if (!Request.Function)
    return InvalidDeviceFunction;
  R.HasLaunched = true;
  if (Status Problem = validate(R.gpu(), Request))
    return Problem;
  if (Status Problem = packArguments(Call, Request))
    return Problem;
  for (Slice Place : Request.Function->Parameters)
    Kept->Pointers.push_back(Request.Arguments.data() + Place.Offset);

  Work Task(NodeType::Kernel, [&R, Kept] { R.run(Kept->Request); });
  Task.Parameters = KernelParameters{
      Call.Block,      nullptr, Call.Function, Call.Grid, Kept->Pointers.data(),
      Call.SharedBytes};
  return Task;
}

static Status launch(const KernelParameters &Call, Stream *Queue,
                     bool Cooperative) {
  return enter([&](Runtime &R) {
    // The code is that of the stream's device.
    int &Current = ThreadState::get().Device;
    const Stream *Target = R.findStream(Queue);
    SaveAndRestore Chosen(Current, Target ? Target->Device : Current);
    return R.submit(Queue, launchWork(R, Call, Cooperative));
  });
}

static unsigned narrow(size_t Bytes) {
  return std::min<size_t>(Bytes, UINT32_MAX);
}

// NOLINTBEGIN(readability-identifier-naming): Clang emits calls by these names.
WAVELIFT_API Status __hipPushCallConfiguration(Dim3 Grid, Dim3 Block,
                                               size_t Shared, Stream *Queue) {
  ThreadState::get().Launches.push_back({Grid, Block, Shared, Queue});
  return Success;
}

WAVELIFT_API Status __hipPopCallConfiguration(Dim3 *Grid, Dim3 *Block,
                                              size_t *Shared, Stream **Queue) {
  std::vector<LaunchConfiguration> &Pending = ThreadState::get().Launches;
  if (Pending.empty())
    return finish(MissingConfiguration);
  const LaunchConfiguration &Last = Pending.back();
  std::tie(*Grid, *Block, *Shared, *Queue) =
      std::tie(Last.Grid, Last.Block, Last.SharedBytes, Last.Queue);
  Pending.pop_back();
  return Success;
}
// NOLINTEND(readability-identifier-naming)

WAVELIFT_API Status hipLaunchKernel(const void *Function, Dim3 Grid, Dim3 Block,
                                    void **Arguments, size_t Shared,
                                    Stream *Queue) {
  return launch({Block, nullptr, Function, Grid, Arguments, narrow(Shared)},
                Queue, false);
}

WAVELIFT_API Status hipLaunchCooperativeKernel(const void *Function, Dim3 Grid,
                                               Dim3 Block, void **Arguments,
                                               unsigned Shared, Stream *Queue) {
  return launch({Block, nullptr, Function, Grid, Arguments, Shared}, Queue,
                true);
}

WAVELIFT_API Status hipLaunchKernelExC(const LaunchConfiguration *Setup,
                                       const void *Function, void **Arguments) {
  if (!Setup)
    return finish(InvalidValue);
  // ROCm refuses attributes unless one of them asks for a cooperative launch.
  bool Cooperative =
      any_of(ArrayRef(Setup->Attributes, Setup->AttributeCount),
             [](const LaunchAttribute &Each) {
               return Each.Id == LaunchAttribute::Cooperative && Each.Value[0];
             });
  if (Setup->AttributeCount && !Cooperative)
    return finish(InvalidConfiguration);
  return launch({Setup->Block, nullptr, Function, Setup->Grid, Arguments,
                 narrow(Setup->SharedBytes)},
                Setup->Queue, Cooperative);
}

WAVELIFT_API Status hipExtLaunchKernel(const void *Function, Dim3 Grid,
                                       Dim3 Block, void **Arguments,
                                       size_t Shared, Stream *Queue,
                                       Event *Start, Event *Stop) {
  return enter([&](Runtime &R) {
    auto Mark = [&](Event *Marker) {
      return Marker
                 ? R.submit(Queue, eventWork(R, NodeType::EventRecord, Marker))
                 : Success;
    };
    if (Status Problem = Mark(Start))
      return Problem;
    Status Problem =
        hipLaunchKernel(Function, Grid, Block, Arguments, Shared, Queue);
    return Problem ? Problem : Mark(Stop);
  });
}

/// The driver's interface has no error of its own for a bad shape.
static Status launchFromModule(const KernelParameters &Call, Stream *Queue,
                               bool Cooperative) {
  Status Result = launch(Call, Queue, Cooperative);
  return Result == InvalidConfiguration ? finish(InvalidValue) : Result;
}

WAVELIFT_API Status hipModuleLaunchKernel(const void *Function, unsigned GridX,
                                          unsigned GridY, unsigned GridZ,
                                          unsigned X, unsigned Y, unsigned Z,
                                          unsigned Shared, Stream *Queue,
                                          void **Arguments, void **Extra) {
  return launchFromModule(
      {{X, Y, Z}, Extra, Function, {GridX, GridY, GridZ}, Arguments, Shared},
      Queue, false);
}

WAVELIFT_API Status hipModuleLaunchCooperativeKernel(
    const void *Function, unsigned GridX, unsigned GridY, unsigned GridZ,
    unsigned X, unsigned Y, unsigned Z, unsigned Shared, Stream *Queue,
    void **Arguments) {
  return launchFromModule(
      {{X, Y, Z}, nullptr, Function, {GridX, GridY, GridZ}, Arguments, Shared},
      Queue, true);
}

template <class Fn>
static Status withKernel(const void *Function, const Fn &Ask) {
  return enter([&](Runtime &R) {
    const Kernel *Found = R.findKernel(Function);
    return Found ? Ask(R.gpu(), *Found) : InvalidDeviceFunction;
  });
}

WAVELIFT_API Status hipFuncGetAttributes(FunctionAttributes *Into,
                                         const void *Function) {
  return withKernel(Function, [&](const Target &Gpu, const Kernel &K) {
    int Capability = Gpu.Major * 10 + Gpu.Minor;
    return give(Into,
                FunctionAttributes{
                    .BinaryVersion = Capability,
                    .LocalBytes = K.PrivateBytes,
                    .MaxDynamicSharedBytes =
                        Runtime::get().DynamicSharedLimits.lookup_or(
                            &K, int(Gpu.SharedBytes - K.StaticSharedBytes)),
                    .MaxThreads = int(K.MaxThreads),
                    .Registers = int(K.Registers),
                    .PtxVersion = Capability,
                    .SharedBytes = K.StaticSharedBytes});
  });
}

WAVELIFT_API Status hipFuncGetAttribute(int *Value, unsigned Attribute,
                                        const void *Function) {
  FunctionAttributes All;
  if (Status Problem = hipFuncGetAttributes(&All, Function))
    return Problem;
  const int Values[] = {
      All.MaxThreads,      int(All.SharedBytes), int(All.ConstantBytes),
      int(All.LocalBytes), All.Registers,        All.PtxVersion,
      All.BinaryVersion,   All.CacheMode,        All.MaxDynamicSharedBytes,
      All.SharedCarveout};
  return finish(Attribute < std::size(Values) ? give(Value, Values[Attribute])
                                              : InvalidValue);
}

WAVELIFT_API Status hipFuncSetAttribute(const void *Function, int Attribute,
                                        int Value) {
  constexpr int MaxDynamicShared = 8, Carveout = 9;
  return withKernel(Function, [&](const Target &Gpu, const Kernel &K) {
    bool Valid = Attribute == MaxDynamicShared
                     ? unsigned(Value) <= Gpu.SharedBytes - K.StaticSharedBytes
                     : Attribute == Carveout && Value >= -1 && Value <= 100;
    if (Valid && Attribute == MaxDynamicShared)
      Runtime::get().DynamicSharedLimits[&K] = Value;
    return Valid ? Success : InvalidValue;
  });
}

// AMD's hardware has no such settings either.
WAVELIFT_API Status hipFuncSetCacheConfig(const void *Function,
                                          unsigned Choice) {
  return finish(!Function     ? InvalidDeviceFunction
                : Choice <= 3 ? Success
                              : InvalidValue);
}

WAVELIFT_API Status hipFuncSetSharedMemConfig(const void *Function,
                                              unsigned Choice) {
  return finish(!Function     ? InvalidDeviceFunction
                : Choice <= 2 ? Success
                              : InvalidValue);
}

WAVELIFT_API Status hipOccupancyMaxActiveBlocksPerMultiprocessor(
    int *Blocks, const void *Function, int Threads, size_t Shared) {
  return withKernel(Function, [&](const Target &Gpu, const Kernel &K) {
    return Threads > 0 ? give(Blocks, blocksPerUnit(Gpu, K, Threads, Shared))
                       : InvalidValue;
  });
}

WAVELIFT_API Status hipOccupancyMaxPotentialBlockSize(int *Blocks, int *Threads,
                                                      const void *Function,
                                                      size_t Shared,
                                                      int Limit) {
  return withKernel(Function, [&](const Target &Gpu, const Kernel &K) {
    // The largest of the sizes that fit.
    unsigned Best =
        Limit > 0 ? std::min<unsigned>(Limit, K.MaxThreads) : K.MaxThreads;
    while (Best > Gpu.WaveSize && blocksPerUnit(Gpu, K, Best, 0) == 0)
      Best = alignDown(Best - 1, Gpu.WaveSize);
    Status Problem = give(Threads, Best);
    return Problem ? Problem
                   : give(Blocks,
                          ComputeUnits * blocksPerUnit(Gpu, K, Best, Shared));
  });
}

} // namespace wavelift::sim::hip
