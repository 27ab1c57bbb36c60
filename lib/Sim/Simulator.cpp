#include "wavelift/Sim/Simulator.h"
#include "Execute/Grid.h"
#include "Lower/Bundle.h"
#include "Lower/Program.h"
#include "llvm/Support/ThreadPool.h"

using namespace llvm;

namespace wavelift::sim {

/// The size that the HIP runtime gives the state of the device's allocator.
static constexpr uint64_t HeapStateBytes = 128 * 1024;

namespace {
/// The device library's record of a cooperative launch.
struct GridInfo {
  uint64_t MultiGridBarrier = 0;
  uint32_t GridIndex = 0;
  uint32_t GridCount = 1;
  uint64_t EarlierThreads = 0;
  uint64_t AllThreads = 0;
  uint32_t Barrier[2] = {};
  uint32_t Blocks = 0;
};
} // namespace

Simulator::Simulator(Target Gpu, Options Settings, DeviceMemory &Memory)
    : Gpu(std::move(Gpu)), Settings(Settings), Memory(Memory) {
  unsigned Threads =
      hardware_concurrency(Settings.Threads).compute_thread_count();
  if (Threads > 1)
    Workers =
        std::make_unique<DefaultThreadPool>(hardware_concurrency(Threads - 1));
}

Simulator::~Simulator() = default;

Expected<std::unique_ptr<CodeObject>> Simulator::load(StringRef Elf) {
  Expected<StringRef> Bitcode = findBitcode(Elf);
  if (!Bitcode)
    return Bitcode.takeError();
  return Program::load(*Bitcode, countRegisters(Elf), Gpu, Memory);
}

static void numberThreads(LaunchContext &Context) {
  Dim3 Shape = Context.Request.Block;
  for (uint64_t Thread = 0; Thread < Shape.count(); ++Thread) {
    Dim3 At = Shape.locate(Thread);
    Context.ThreadIndices[0].push_back(At.X);
    Context.ThreadIndices[1].push_back(At.Y);
    Context.ThreadIndices[2].push_back(At.Z);
  }
  for (std::vector<uint64_t> &Indices : Context.ThreadIndices)
    Indices.resize(alignTo(Indices.size(), MaxLanes));
}

Outcome Simulator::run(const Launch &Request) {
  LaunchContext Context{*this, Request};
  numberThreads(Context);
  if (Request.Function->UsesHeap && !Heap)
    Heap = Memory.allocate(HeapStateBytes, MemoryKind::Internal);
  Context.Heap = reinterpret_cast<uint64_t>(Heap);
  if (Request.Cooperative) {
    char *Info = Memory.allocate(sizeof(GridInfo), MemoryKind::Internal);
    new (Info)
        GridInfo{.AllThreads = Request.Grid.count() * Request.Block.count(),
                 .Blocks = uint32_t(Request.Grid.count())};
    Context.GridInfo = reinterpret_cast<uint64_t>(Info);
  }
  Outcome Result = runGrid(Context, Workers.get());
  Memory.release(Context.GridInfo);
  for (Footprint &Each : Context.Footprints)
    if (Request.Used)
      Request.Used->add(std::move(Each));
  return Result;
}

} // namespace wavelift::sim
