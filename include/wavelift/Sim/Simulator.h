// Runs the optimised LLVM IR of HIP kernels, a wavefront at a time, with all
// of its lanes in lock step. docs/simulator.md describes the model.

#ifndef WAVELIFT_SIM_SIMULATOR_H
#define WAVELIFT_SIM_SIMULATOR_H

#include "wavelift/Sim/Footprint.h"
#include "wavelift/Sim/Memory.h"
#include "wavelift/Sim/Options.h"
#include "wavelift/Sim/Report.h"
#include "wavelift/Sim/Target.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include <memory>

namespace llvm {
class ThreadPoolInterface;
} // namespace llvm

namespace wavelift::sim {

class Program;
struct FunctionCode;

/// A range of bytes in a kernel's arguments or in a block's shared memory.
struct Slice {
  uint32_t Offset = 0;
  uint32_t Size = 0;
};

struct Kernel {
  /// Demangled.
  std::string Name;
  /// Of its definition, as in a Remark.
  std::string Place;
  std::vector<Slice> Parameters;
  uint32_t ParameterBytes = 0;
  uint32_t StaticSharedBytes = 0;
  uint32_t PrivateBytes = 0;
  /// The vector registers of its machine code.
  uint32_t Registers = 0;
  /// From `__launch_bounds__`.
  uint32_t MaxThreads = MaxBlockThreads;

  Program *Owner = nullptr;
  const FunctionCode *Code = nullptr;
  /// Where each of the program's shared variables lies, if the kernel uses it.
  std::vector<Slice> SharedLayout;
  /// After separate compilation, the functions that several kernels call look
  /// their shared variables up in a table.
  uint32_t SharedTableRow = 0;
  /// Every access to shared memory covers whole cells of this many bytes.
  unsigned SharedCellBytes = 4;
  /// From this operation on, it does nothing that other blocks can tell.
  uint32_t TurnsEnd = 0;
  /// Whether a loop waits for a volatile variable to change.
  bool PollsVolatile = false;
  bool UsesHeap = false;
};

/// The device code of one translation unit, or of several that were linked.
class CodeObject {
public:
  virtual ~CodeObject() = default;
  /// Takes a mangled name. Null if there is no such kernel.
  virtual const Kernel *findKernel(llvm::StringRef Name) = 0;
  virtual std::optional<Allocation> findVariable(llvm::StringRef Name) = 0;
};

/// Splits what Clang embeds in a host object, or writes for `--genco`, into one
/// ELF file for each processor.
llvm::Expected<std::vector<std::pair<std::string, llvm::StringRef>>>
unbundle(const char *Image);

/// Text from `printf` or `assert` in a kernel.
struct Printed {
  std::string Text;
  bool ToErrors = false;
};

struct Launch {
  const Kernel *Function = nullptr;
  Dim3 Grid;
  Dim3 Block;
  uint32_t DynamicSharedBytes = 0;
  /// Laid out as Kernel::Parameters says.
  std::vector<char> Arguments;
  bool Cooperative = false;
  /// Gets the kernel's text as it comes, in an order that does not depend on
  /// the number of threads, and from one thread at a time.
  std::function<void(const Printed &)> Print;
  /// A bit for each device whose memory it may use.
  uint64_t Devices = 1;
  /// Gets what it uses of the memory that the host sees, and of all the rest
  /// too if other work may overlap with it.
  Footprint *Used = nullptr;
  bool MayOverlap = false;

  bool reaches(const Allocation &Target) const {
    return Target.Kind != MemoryKind::Device || Devices >> Target.Device & 1;
  }
};

/// The same for any number of threads, unless the kernel races on global
/// memory.
struct Outcome {
  /// A fatal one comes last.
  std::vector<Report> Reports;
  /// Wavefront instructions.
  uint64_t Steps = 0;
};

/// One GPU. It runs one launch at a time.
class Simulator {
public:
  /// As many threads as this can wait for one another across blocks.
  static constexpr unsigned ResidentThreads = 128 * 1024;

  Simulator(Target Gpu, Options Settings, DeviceMemory &Memory);
  ~Simulator();

  /// Takes an ELF code object that was compiled with its bitcode embedded.
  llvm::Expected<std::unique_ptr<CodeObject>> load(llvm::StringRef Elf);
  Outcome run(const Launch &Request);

  const Target Gpu;
  const Options Settings;
  DeviceMemory &Memory;

private:
  std::unique_ptr<llvm::ThreadPoolInterface> Workers;
  /// The state of the device library's allocator, made on first use.
  char *Heap = nullptr;
};

} // namespace wavelift::sim

#endif
