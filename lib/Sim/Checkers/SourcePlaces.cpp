#include "SourcePlaces.h"
#include "wavelift/Sim/Footprint.h"
#include "wavelift/Sim/Options.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Function.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace wavelift::sim {

static constexpr size_t MaxCallersShown = 8;

bool hasLine(const Instruction &I) {
  const DILocation *At = I.getDebugLoc();
  while (At && At->getLine() && At->getInlinedAt())
    At = At->getInlinedAt();
  return At && At->getLine();
}

/// For an instruction without a line, a user's or a neighbour's is the best
/// guess.
static const DILocation *locate(const Instruction *I) {
  if (!I)
    return nullptr;
  if (hasLine(*I))
    return I->getDebugLoc();
  for (const User *Each : I->users())
    if (hasLine(*cast<Instruction>(Each)))
      return cast<Instruction>(Each)->getDebugLoc();
  for (const Instruction *Near = I; Near; Near = Near->getPrevNode())
    if (hasLine(*Near))
      return Near->getDebugLoc();
  for (const Instruction *Near = I; Near; Near = Near->getNextNode())
    if (hasLine(*Near))
      return Near->getDebugLoc();
  return I->getDebugLoc();
}

static SmallVector<const DILocation *> expand(ArrayRef<const Op *> Trace) {
  SmallVector<const DILocation *> Frames;
  for (const Op *Each : Trace)
    for (auto *At = locate(Each->Origin); At; At = At->getInlinedAt())
      Frames.push_back(At);
  return Frames;
}

std::string placeAt(std::string_view File, unsigned Line, unsigned Column) {
  SmallString<128> Path(File), Here;
  if (!std::getenv(JournalVariable) && !sys::fs::current_path(Here))
    sys::path::replace_path_prefix(Path, (Here + "/").str(), "");
  return formatv("{0}:{1}:{2}", Path, Line, Column);
}

bool isLibraryFile(std::string_view Name) {
  StringRef Path = Name;
  static constexpr StringLiteral Folders[] = {
      "include/hip/",    "include/hipcub/", "include/rocprim/",
      "include/thrust/", "include/c++/",    "lib/clang/"};
  // A port's support headers lie directly in a folder of this name.
  return (Path.rsplit('/').first.ends_with("/wavelift") &&
          Path.ends_with(".h")) ||
         any_of(Folders, [&](StringRef Each) { return Path.contains(Each); });
}

std::string pathOf(const DIScope &Scope) {
  SmallString<128> Path = Scope.getFilename();
  sys::path::make_absolute(Scope.getDirectory(), Path);
  return Path.str().str();
}

static bool isInLibrary(const DILocation *At) {
  return isLibraryFile(pathOf(*At->getScope()));
}

std::string placeOfAccess(const Op &Site) { return placeOf(&Site); }

std::vector<Remark> describeBacktrace(ArrayRef<const Op *> Trace) {
  SmallVector<const DILocation *> Frames = expand(Trace);
  erase_if(Frames, [](const DILocation *At) { return !At->getLine(); });
  if (!all_of(Frames, isInLibrary))
    erase_if(Frames, isInLibrary);
  std::vector<Remark> Lines;
  for (const DILocation *At : ArrayRef(Frames).take_front(MaxCallersShown + 1))
    Lines.push_back(
        {placeAt(pathOf(*At->getScope()), At->getLine(), At->getColumn()),
         "called from here"});
  if (Lines.empty())
    Lines.emplace_back();
  return Lines;
}

std::vector<StringRef> functionsIn(ArrayRef<const Op *> Trace) {
  std::vector<StringRef> Names;
  for (const DILocation *At : expand(Trace))
    Names.push_back(At->getScope()->getSubprogram()->getName());
  return Names;
}

} // namespace wavelift::sim
