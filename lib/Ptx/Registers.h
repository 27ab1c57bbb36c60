// The operands of PTX instructions as C++: reading and writing registers, which
// hold bits, as the types that instructions take them for.

#ifndef WAVELIFT_LIB_PTX_REGISTERS_H
#define WAVELIFT_LIB_PTX_REGISTERS_H

#include "Syntax.h"
#include "wavelift/Ptx/Ptx.h"
#include "llvm/ADT/StringMap.h"

namespace wavelift::ptx {

/// Its functions note the first thing that cannot be ported, and carry on.
class Registers {
public:
  Registers(PtxTranslation &Out, bool IsExtended)
      : Out(Out), IsExtended(IsExtended) {}

  /// With \p Bind, copies the inputs first, as the compiler would.
  void addOperands(llvm::ArrayRef<PtxOperand> Operands, bool Bind,
                   llvm::ArrayRef<llvm::StringRef> Destinations);
  void declare(const Statement &Declaration);
  void openScope() { Scopes.emplace_back(); }
  void closeScope();

  std::string read(llvm::StringRef Operand, const ValueType &As);
  /// A statement that stores \p Value.
  std::string write(llvm::StringRef Operand, const ValueType &As,
                    std::string Value);
  std::string address(llvm::StringRef Operand, llvm::StringRef Space);
  bool isPredicate(llvm::StringRef Operand) const;

  void fail(const llvm::Twine &Reason);
  const std::string &failure() const { return Failure; }
  bool isBalanced() const { return Scopes.size() == 1; }

private:
  struct Register {
    std::string Text;
    const ValueType *Type = nullptr;
    bool IsWritable = true;
    bool MayBePointer = false;
  };

  const Register *find(llvm::StringRef Name) const;
  std::string readLiteral(llvm::StringRef Operand, const ValueType &As);
  std::string readSpecial(llvm::StringRef Operand);

  PtxTranslation &Out;
  bool IsExtended;
  std::vector<llvm::StringMap<Register>> Scopes{1};
  unsigned Declared = 0;
  std::string Failure;
};

/// The unsigned type of that many bits, or null.
const ValueType *bitsType(unsigned Bits);

} // namespace wavelift::ptx

#endif
