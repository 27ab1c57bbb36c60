// Compiles the stretches of one program, and owns their code.

#ifndef WAVELIFT_LIB_SIM_COMPILE_COMPILER_H
#define WAVELIFT_LIB_SIM_COMPILE_COMPILER_H

#include "Code.h"
#include "llvm/Support/Error.h"
#include <memory>
#include <mutex>

namespace llvm::orc {
class LLJIT;
} // namespace llvm::orc

namespace wavelift::sim {

class Compiler {
public:
  Compiler();
  ~Compiler();

  /// Any thread may call this, once for each version. On a system that forbids
  /// generated code, the stretch stays with the interpreter.
  void compile(const FunctionCode &Code, Stretch &Part, unsigned Premises);

private:
  llvm::Expected<Stretch::Routine>
  build(const FunctionCode &Code, const Stretch &Part, unsigned Premises);

  std::mutex Lock;
  std::unique_ptr<llvm::orc::LLJIT> Jit;
  uint32_t Windows = 0, Count = 0;
};

} // namespace wavelift::sim

#endif
