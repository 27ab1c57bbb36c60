#include "HostTrace.h"
#include "wavelift/Sim/Report.h"
#include "llvm/DebugInfo/Symbolize/Symbolize.h"
#include "llvm/Support/Path.h"
#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>

using namespace llvm;

namespace wavelift::sim::hip {

HostTrace HostTrace::take(bool InHandler) {
  HostTrace Trace;
  Trace.InHandler = InHandler;
  backtrace(Trace.Returns.data(), Trace.Returns.size());
  return Trace;
}

static const link_map *moduleAt(const void *Code) {
  Dl_info Symbol;
  void *Module = nullptr;
  dladdr1(Code, &Symbol, &Module, RTLD_DL_LINKMAP);
  return static_cast<const link_map *>(Module);
}

static std::string placeIn(const link_map &Module, uint64_t Code) {
  static auto *Lines = new symbolize::LLVMSymbolizer;
  Expected<DIInliningInfo> Frames = Lines->symbolizeInlinedCode(
      *Module.l_name ? Module.l_name : "/proc/self/exe",
      {Code - Module.l_addr, object::SectionedAddress::UndefSection});
  for (unsigned I = 0; Frames && I < Frames->getNumberOfFrames(); ++I)
    // A launch goes through a function that Clang writes at the kernel's line.
    if (const DILineInfo &At = Frames->getFrame(I);
        At.Line && !isLibraryFile(At.FileName) &&
        !StringRef(At.FunctionName).contains("__device_stub__"))
      return placeAt(At.FileName, At.Line, At.Column);
  consumeError(Frames.takeError());
  return {};
}

std::string HostTrace::place() const {
  StringRef Own = sys::path::parent_path(
      moduleAt(reinterpret_cast<void *>(&moduleAt))->l_name);
  unsigned Foreign = 0;
  for (void *Return : Returns) {
    const link_map *Module = moduleAt(Return);
    if (!Module || sys::path::parent_path(Module->l_name) == Own)
      continue;
    // After a handler come the system's frame and the faulting instruction. The
    // other addresses lie just past their calls.
    bool IsExact = InHandler && ++Foreign == 2;
    if (StringRef Name = Module->l_name;
        Name.starts_with("/lib") || Name.starts_with("/usr/lib"))
      continue;
    if (std::string Place =
            placeIn(*Module, reinterpret_cast<uint64_t>(Return) - !IsExact);
        !Place.empty())
      return Place;
  }
  return {};
}

} // namespace wavelift::sim::hip
