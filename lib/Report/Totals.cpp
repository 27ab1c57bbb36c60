#include "Totals.h"
#include "llvm/ADT/DenseSet.h"

using namespace llvm;

namespace wavelift {

Totals::Totals(const Report &Run) {
  for (const Finding *Each : Run.Findings) {
    Level Severity = Each->Severity;
    for (Counts *Sum : {&All, &ByRule[Each->Rule]}) {
      Sum->Changes += Severity == Level::Change;
      Sum->Remarks += Severity == Level::Remark;
      Sum->Warnings += Severity == Level::Warning;
      Sum->Errors += Severity == Level::Error;
      Sum->Fixable += Severity >= Level::Warning && Run.isFixable(*Each);
    }
  }
  for (const TreeEntry &Each : Run.Result.Tree)
    FilesRead += Each.Source != NoFile;
  DenseSet<FileId> Changed;
  for (const Edit &Each : Run.Result.Applied.Edits)
    Changed.insert(Each.Where.File);
  FilesChanged = Changed.size();
}

StringRef widthName(KernelWidth::Kind Width) {
  if (Width == KernelWidth::Any)
    return "any";
  return Width == KernelWidth::Pinned ? "pinned" : "native";
}

} // namespace wavelift
