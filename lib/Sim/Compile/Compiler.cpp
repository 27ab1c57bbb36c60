#include "Compiler.h"
#include "Routine.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar.h"
#include "llvm/Transforms/Utils.h"

using namespace llvm;

namespace wavelift::sim {

Compiler::Compiler() = default;
Compiler::~Compiler() = default;

Expected<Stretch::Routine> Compiler::build(const FunctionCode &Code,
                                           const Stretch &Part,
                                           unsigned Premises) {
  [[maybe_unused]] static const bool Failed =
      InitializeNativeTarget() || InitializeNativeTargetAsmPrinter();
  if (!Jit)
    if (Error Problem = orc::LLJITBuilder().create().moveInto(Jit))
      return Problem;

  auto Context = std::make_unique<LLVMContext>();
  auto Host = std::make_unique<Module>("", *Context);
  Host->setDataLayout(Jit->getDataLayout());
  const std::string Name = "stretch" + std::to_string(Count++);
  {
    Function &Routine = emitRoutine(*Host, Name, Code, Part, Premises);
    legacy::FunctionPassManager Passes(Host.get());
    Passes.add(createPromoteMemoryToRegisterPass());
    Passes.add(createEarlyCSEPass());
    Passes.add(createInstructionCombiningPass());
    Passes.doInitialization();
    Passes.run(Routine);
  }
  if (Error Problem = Jit->addIRModule({std::move(Host), std::move(Context)}))
    return Problem;
  Expected<orc::ExecutorAddr> Address = Jit->lookup(Name);
  if (!Address)
    return Address.takeError();
  return Address->toPtr<Stretch::Routine>();
}

void Compiler::compile(const FunctionCode &Code, Stretch &Part,
                       unsigned Premises) {
  std::scoped_lock Guard(Lock);
  if (none_of(Part.Versions,
              [](const auto &Each) { return Each.Compiled.load(); })) {
    Part.FirstWindow = Windows;
    for (uint32_t At = Part.First; At < Part.End; ++At)
      Windows += Code.Ops[At].PartBytes != 0;
    Part.EndWindow = Windows;
  }
  Part.Versions[Premises].Compiled =
      expectedToOptional(build(Code, Part, Premises)).value_or(nullptr);
}

} // namespace wavelift::sim
