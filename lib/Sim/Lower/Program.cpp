#include "Program.h"
#include "../Checkers/SourcePlaces.h"
#include "Execute/Grid.h"
#include "Lowering.h"
#include "Prepare.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfoMetadata.h"

using namespace llvm;

namespace wavelift::sim {

/// The part of the module that a wavefront of another width cannot run.
static const Function *findOtherWidth(const Module &Source, unsigned WaveSize) {
  StringRef Other = WaveSize == 64 ? "+wavefrontsize32" : "+wavefrontsize64";
  for (const Function &F : Source)
    if (F.getCallingConv() == CallingConv::AMDGPU_KERNEL &&
        F.getFnAttribute("target-features").getValueAsString().contains(Other))
      return &F;
  return nullptr;
}

Expected<std::unique_ptr<CodeObject>>
Program::load(StringRef Bitcode, StringMap<uint32_t> Registers,
              const Target &Gpu, DeviceMemory &Memory) {
  auto Result = std::make_unique<Program>(Gpu, Memory);
  Result->Registers = std::move(Registers);
  if (Error Problem =
          parseBitcodeFile({Bitcode, "device code"}, Result->Context)
              .moveInto(Result->Source))
    return Problem;
  if (const Function *Odd = findOtherWidth(*Result->Source, Gpu.WaveSize))
    return createStringError("'" + demangle(Odd->getName()) +
                             "' was not compiled for the " +
                             Twine(Gpu.WaveSize) + " lanes of " + Gpu.Name);
  if (Error Problem = Result->placeGlobals())
    return Problem;
  return Result;
}

Program::~Program() {
  for (auto [Global, Address] : Addresses)
    if (isa<GlobalVariable>(Global))
      Memory.release(Address);
  Memory.release(FirstFunction);
}

Error Program::placeGlobals() {
  FirstFunction = reinterpret_cast<uint64_t>(
      Memory.allocate(Source->size() + 1, MemoryKind::Internal));
  for (const Function &F : *Source) {
    Addresses[&F] = FirstFunction + Functions.size();
    Functions.emplace_back();
  }

  SharedVariables.resize(DynamicSharedSlot + 1);
  SmallVector<std::pair<const GlobalVariable *, char *>> Placed;
  for (const GlobalVariable &Each : Source->globals()) {
    if (Each.getAddressSpace() == SharedSpace) {
      Addresses[&Each] = sharedSlotAddress(
          Each.isDeclaration() ? DynamicSharedSlot : SharedVariables.size());
      if (!Each.isDeclaration())
        SharedVariables.push_back(&Each);
    } else if (Each.hasInitializer() &&
               (!Each.getName().starts_with("llvm.") ||
                Each.getName().ends_with("lds.offset.table"))) {
      char *Start = Memory.allocate(
          Source->getDataLayout().getTypeAllocSize(Each.getValueType()),
          MemoryKind::Variable, 0,
          Each.hasName() ? demangle(Each.getName()) : "a constant");
      Addresses[&Each] = reinterpret_cast<uint64_t>(Start);
      std::optional<Allocation> Made = Memory.findNearest(Addresses[&Each]);
      Placed.emplace_back(&Each, Made ? Made->Bytes : nullptr);
    }
  }
  if (SharedVariables.size() > (UINT32_MAX >> SharedSlotBits))
    return createStringError("the device code has too many shared variables");
  for (auto [Variable, Bytes] : Placed)
    if (!Bytes || !initialize(*Variable->getInitializer(), Bytes))
      return createStringError("cannot set up the device variable '" +
                               demangle(Variable->getName()) + "'");
  return Error::success();
}

std::optional<Allocation> Program::findVariable(StringRef Name) {
  return Memory.find(Addresses.lookup(Source->getNamedGlobal(Name)));
}

const FunctionCode *Program::codeAt(uint64_t Address) const {
  uint64_t Index = Address - FirstFunction;
  return Index < Functions.size() ? Functions[Index].get() : nullptr;
}

const FunctionCode &Program::translated(Function &F) {
  auto &Code = Functions[Addresses.lookup(&F) - FirstFunction];
  if (!Code) {
    prepare(F);
    Code = std::make_unique<FunctionCode>(Lowering(*this, F).run());
    findStretches(*Code);
  }
  return *Code;
}

std::vector<const FunctionCode *> Program::reachableFrom(Function &Root) {
  SetVector<Function *> Reached;
  Reached.insert(&Root);
  std::vector<const FunctionCode *> Codes;
  bool AddedIndirect = false;
  while (Codes.size() < Reached.size()) {
    Codes.push_back(&translated(*Reached[Codes.size()]));
    Reached.insert_range(Codes.back()->Callees);
    if (!Codes.back()->CallsIndirectly || std::exchange(AddedIndirect, true))
      continue;
    for (Function &F : *Source)
      if (!F.isDeclaration() && F.hasAddressTaken() &&
          F.getCallingConv() != CallingConv::AMDGPU_KERNEL)
        Reached.insert(&F);
  }
  return Codes;
}

std::vector<Slice> layOutParameters(const Function &Kernel) {
  const DataLayout &Layout = Kernel.getDataLayout();
  std::vector<Slice> Parameters;
  uint64_t End = 0;
  for (const Argument &Each : Kernel.args()) {
    bool InPlace = Each.hasByRefAttr();
    Type *T = InPlace ? Each.getParamByRefType() : Each.getType();
    End = alignTo(End, Layout.getValueOrABITypeAlignment(
                           InPlace ? Each.getParamAlign() : MaybeAlign(), T));
    Parameters.push_back({uint32_t(End), uint32_t(Layout.getTypeAllocSize(T))});
    End += Parameters.back().Size;
  }
  return Parameters;
}

void Program::layOutShared(Kernel &Result, const SetVector<unsigned> &Slots) {
  const DataLayout &Layout = Source->getDataLayout();
  Result.SharedLayout.resize(SharedVariables.size());
  uint32_t End = 0;
  for (unsigned Slot : Slots) {
    if (Slot == DynamicSharedSlot)
      continue;
    uint32_t Size =
        Layout.getTypeAllocSize(sharedVariable(Slot)->getValueType());
    Result.SharedLayout[Slot] = {End, Size};
    Result.StaticSharedBytes += Size;
    End = alignTo(End + Size, 4);
  }
  Result.SharedLayout[DynamicSharedSlot].Offset = End;
}

const Kernel *Program::findKernel(StringRef Name) {
  Function *F = Source->getFunction(Name);
  if (!F || F->isDeclaration() ||
      F->getCallingConv() != CallingConv::AMDGPU_KERNEL)
    return nullptr;
  auto [Entry, IsNew] = Kernels.try_emplace(Name);
  Kernel &Result = Entry->second;
  if (!IsNew)
    return &Result;

  Result.Name = demangle(Name);
  if (const DISubprogram *Where = F->getSubprogram())
    Result.Place = placeAt(pathOf(*Where), Where->getLine(), 1);
  Result.Owner = this;
  Result.Registers = Registers.lookup(Name);
  Result.Parameters = layOutParameters(*F);
  if (!Result.Parameters.empty())
    Result.ParameterBytes =
        Result.Parameters.back().Offset + Result.Parameters.back().Size;
  StringRef Bounds =
      F->getFnAttribute("amdgpu-flat-work-group-size").getValueAsString();
  if (Bounds.split(',').second.getAsInteger(10, Result.MaxThreads))
    Result.MaxThreads = MaxBlockThreads;
  if (const MDNode *Row = F->getMetadata("llvm.amdgcn.lds.kernel.id"))
    Result.SharedTableRow =
        mdconst::extract<ConstantInt>(Row->getOperand(0))->getZExtValue();
  Result.UsesHeap = !F->hasFnAttribute("amdgpu-no-heap-ptr");

  SetVector<unsigned> Slots;
  Result.Code = &translated(*F);
  const std::vector<const FunctionCode *> Reached = reachableFrom(*F);
  Result.TurnsEnd = findEndOfTurns(Reached);
  for (const FunctionCode *Each : Reached) {
    Slots.insert_range(Each->SharedSlots);
    Result.PrivateBytes += Each->PrivateBytes;
    Result.PollsVolatile |= Each->PollsVolatile;
    Result.SharedCellBytes =
        std::min(Result.SharedCellBytes, Each->SharedCellBytes);
  }
  layOutShared(Result, Slots);
  return &Result;
}

} // namespace wavelift::sim
