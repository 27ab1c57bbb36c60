#include "wavelift/Core/Finding.h"
#include "llvm/Support/ErrorHandling.h"

namespace wavelift {

llvm::StringRef levelName(Level Severity) {
  switch (Severity) {
  case Level::Change:
    return "change";
  case Level::Remark:
    return "remark";
  case Level::Warning:
    return "warning";
  case Level::Error:
    return "error";
  }
  llvm_unreachable("unknown level");
}

} // namespace wavelift
