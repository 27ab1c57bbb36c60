// A module of device code, with addresses for its variables and functions.
// Functions are translated when a kernel that reaches them is first looked up.

#ifndef WAVELIFT_LIB_SIM_LOWER_PROGRAM_H
#define WAVELIFT_LIB_SIM_LOWER_PROGRAM_H

#include "Code.h"
#include "Compile/Compiler.h"
#include "wavelift/Sim/Simulator.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include <mutex>

namespace wavelift::sim {

/// The width of each register that a value of this type takes.
llvm::SmallVector<unsigned, 4> partWidths(llvm::Type *T,
                                          const llvm::DataLayout &Layout);

/// Where each of a kernel's parameters lies in its arguments.
std::vector<Slice> layOutParameters(const llvm::Function &Kernel);

class Program final : public CodeObject {
public:
  static llvm::Expected<std::unique_ptr<CodeObject>>
  load(llvm::StringRef Bitcode, llvm::StringMap<uint32_t> Registers,
       const Target &Gpu, DeviceMemory &Memory);
  Program(const Target &Gpu, DeviceMemory &Memory) : Gpu(Gpu), Memory(Memory) {}
  ~Program() override;

  const Kernel *findKernel(llvm::StringRef Name) override;
  std::optional<Allocation> findVariable(llvm::StringRef Name) override;

  /// Appends a constant's parts, and to Slots the shared variables that it
  /// names. Returns false for a kind of constant that is not supported.
  bool evaluate(const llvm::Constant &C, llvm::SmallVectorImpl<uint64_t> &Parts,
                llvm::SetVector<unsigned> *Slots = nullptr) const;
  /// Null unless a translated function has this address.
  const FunctionCode *codeAt(uint64_t Address) const;
  /// Null for the dynamic shared memory and for a slot that nothing has.
  const llvm::GlobalVariable *sharedVariable(unsigned Slot) const {
    return Slot < SharedVariables.size() ? SharedVariables[Slot] : nullptr;
  }

  const Target &Gpu;
  /// Guards the creation of constants while blocks run.
  std::mutex ContextLock;
  Compiler Hot;

private:
  llvm::Error placeGlobals();
  bool initialize(const llvm::Constant &Value, char *Bytes) const;
  std::optional<uint64_t> evaluate(const llvm::ConstantExpr &Expression,
                                   llvm::SetVector<unsigned> *Slots) const;
  const FunctionCode &translated(llvm::Function &F);
  std::vector<const FunctionCode *> reachableFrom(llvm::Function &Root);
  void layOutShared(Kernel &Result, const llvm::SetVector<unsigned> &Slots);

  DeviceMemory &Memory;
  llvm::LLVMContext Context;
  std::unique_ptr<llvm::Module> Source;
  llvm::DenseMap<const llvm::GlobalValue *, uint64_t> Addresses;
  std::vector<const llvm::GlobalVariable *> SharedVariables;
  /// Each function has one byte of addresses, from this one on.
  uint64_t FirstFunction = 0;
  std::vector<std::unique_ptr<FunctionCode>> Functions;
  llvm::StringMap<Kernel> Kernels;
  llvm::StringMap<uint32_t> Registers;
};

} // namespace wavelift::sim

#endif
