#include "Prune.h"

using namespace llvm;

namespace wavelift {

std::vector<std::vector<FileId>> findRepeatedFiles(ArrayRef<ParseJob> Jobs) {
  // Other flags or another compiler would give a file another meaning.
  std::map<std::tuple<bool, bool, std::vector<std::string>>, DenseSet<FileId>>
      Reached;
  std::vector<std::vector<FileId>> Repeated;
  for (const ParseJob &Job : Jobs) {
    DenseSet<FileId> &Before =
        Reached[{Job.IsHip, Job.HasDeviceCode, Job.Flags}];
    copy_if(Job.Reaches, std::back_inserter(Repeated.emplace_back()),
            [&](FileId File) {
              return !Before.insert(File).second && File != Job.Main;
            });
  }
  return Repeated;
}

/// Whether the tree shows every use of the function, and it has no GPU code.
static bool isPlainHostCode(const Function &F) {
  if (!F.Body || !F.Body->SiteIsExact || F.IsDevice || F.IsKernel ||
      F.IsVirtual || F.IsLambda || F.Pattern || F.Name.contains('~') ||
      F.Name.contains("operator"))
    return false;
  bool IsPlain = true;
  forEachNode(F.Body, [&](const Node &N) {
    IsPlain &= N.Kind != NodeKind::Lambda && N.Kind != NodeKind::Launch &&
               !(N.Callee && N.Callee->IsKernel);
  });
  return IsPlain;
}

void pruneUnusedHostCode(UnitSyntax &Unit, ArrayRef<FileId> Repeated) {
  const DenseSet<FileId> Files(from_range, Repeated);
  DenseSet<const Function *> Used;
  SmallVector<const Node *> Pending;
  auto Use = [&](const Function *F) {
    for (; F && Used.insert(F).second; F = F->Pattern)
      Pending.push_back(F->Body);
  };
  for (const Function *F : Unit.Functions)
    if (!isPlainHostCode(*F) || !Files.contains(F->Body->Site.File))
      Use(F);
  for (const Variable *Global : Unit.Globals)
    Pending.push_back(Global->Init);
  while (!Pending.empty())
    forEachNode(Pending.pop_back_val(), [&](const Node &N) { Use(N.Callee); });

  for (const Function *F : Unit.Functions)
    if (!Used.contains(F))
      Unit.Skipped.push_back(F->Body->Site);
  erase_if(Unit.Functions,
           [&](const Function *F) { return !Used.contains(F); });
}

} // namespace wavelift
