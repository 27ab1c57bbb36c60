#include "wavelift/Analysis/Linkage.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace wavelift {

/// The programs of each file, by number.
static std::vector<std::set<unsigned>> findPrograms(const Program &Code) {
  ArrayRef<Unit> Units = Code.units();
  auto IndexOf = [&](const Function &F) {
    return &Code.unitOf(F) - Units.data();
  };
  IntEqClasses Linked(Units.size() + 1);
  for (const Function *F : Code.functions())
    for (const FunctionUse &Use : Code.usesOf(*F))
      // A unit that includes the function has a copy of its own.
      if (Use.In && !(F->Where && binary_search(Code.file(F->Where.File).Units,
                                                IndexOf(*Use.In))))
        Linked.join(IndexOf(*F), IndexOf(*Use.In));
  DenseSet<unsigned> Mains;
  StringMap<std::set<unsigned>> MainsIn;
  auto FolderOf = [&](FileId Id) {
    return sys::path::parent_path(Code.sources()[Id].path());
  };
  for (const Function *F : Code.functions())
    if (F->Name == "main") {
      Mains.insert(Linked.findLeader(IndexOf(*F)));
      MainsIn[FolderOf(Code.unitOf(*F).Main)].insert(
          Linked.findLeader(IndexOf(*F)));
    }
  std::vector<std::set<unsigned>> Programs(Code.files().size());
  for (auto [Index, Each] : enumerate(Units)) {
    std::set<unsigned> Own = {Linked.findLeader(Index)};
    if (!Mains.contains(*Own.begin())) {
      Own = MainsIn.lookup(FolderOf(Each.Main));
      Own.insert(Units.size());
    }
    for (FileId Id : Each.Files)
      Programs[Id].insert(Own.begin(), Own.end());
  }
  return Programs;
}

bool mayShareProgram(const Program &Code, FileId A, FileId B) {
  const auto &Programs = Code.facts<findPrograms>();
  return any_of(Programs[A],
                [&](unsigned Each) { return Programs[B].contains(Each); });
}

} // namespace wavelift
