#include "Prune.h"

using namespace llvm;

namespace wavelift {

std::vector<std::vector<FileId>> findRepeatedFiles(ArrayRef<ParseJob> Jobs) {
  // Other macros or another compiler would give a file another meaning.
  std::map<std::tuple<bool, bool, std::vector<std::string>>, DenseSet<FileId>>
      Reached;
  std::vector<std::vector<FileId>> Repeated;
  for (const ParseJob &Job : Jobs) {
    std::vector<std::string> Flags = Job.Flags;
    erase_if(Flags, [](StringRef Flag) { return Flag.starts_with("-I"); });
    DenseSet<FileId> &Before = Reached[{Job.IsHip, Job.HasDeviceCode, Flags}];
    copy_if(Job.Reaches, std::back_inserter(Repeated.emplace_back()),
            [&](FileId File) {
              return !Before.insert(File).second && File != Job.Main;
            });
  }
  return Repeated;
}

/// Whether the tree shows every use of the function, and it starts no kernel.
static bool isPlain(const Function &F) {
  // Another unit's kernel may link to this very copy.
  if (F.IsDevice && F.HasExternalLinkage && !F.IsDependent)
    return false;
  if (!F.Body || !F.Body->SiteIsExact || F.IsKernel || F.IsVirtual ||
      F.IsLambda || F.Pattern || F.Name.contains('~') ||
      F.Name.contains("operator"))
    return false;
  bool IsPlain = true;
  forEachNode(F.Body, [&](const Node &N) {
    IsPlain &= N.Kind != NodeKind::Lambda && N.Kind != NodeKind::Launch &&
               !(N.Callee && N.Callee->IsKernel);
  });
  return IsPlain;
}

void pruneUnusedCode(UnitSyntax &Unit, ArrayRef<FileId> Repeated,
                     Readings &Read) {
  const DenseSet<FileId> Files(from_range, Repeated);
  DenseSet<const Function *> Used;
  SmallVector<const Node *> Pending;
  auto Use = [&](const Function *F) {
    for (; F && Used.insert(F).second; F = F->Pattern)
      Pending.push_back(F->Body);
  };
  for (const Function *F : Unit.Functions)
    if (!isPlain(*F) || !Files.contains(F->Body->Site.File))
      Use(F);
  for (const Variable *Global : Unit.Globals)
    Pending.push_back(Global->Init);
  while (!Pending.empty())
    forEachNode(Pending.pop_back_val(), [&](const Node &N) { Use(N.Callee); });

  for (const Function *F : Unit.Functions)
    if (!Used.contains(F)) {
      Unit.Skipped.push_back(F->Body->Site);
      Read[F->Body->Site.File].IsAbridged = true;
    }
  erase_if(Unit.Functions,
           [&](const Function *F) { return !Used.contains(F); });
}

std::vector<size_t>
findLostCode(ArrayRef<Readings> Read,
             MutableArrayRef<std::vector<FileId>> Repeated) {
  DenseSet<std::pair<FileId, uint64_t>> Whole;
  for (const Readings &Unit : Read)
    for (const auto &[File, Each] : Unit)
      if (!Each.IsAbridged)
        Whole.insert({File, Each.Hash});
  std::vector<size_t> Again;
  for (size_t Index = 0; Index < Read.size(); ++Index) {
    const size_t Before = Repeated[Index].size();
    for (const auto &[File, Each] : Read[Index])
      if (Each.IsAbridged && Whole.insert({File, Each.Hash}).second)
        erase(Repeated[Index], File);
    if (Repeated[Index].size() != Before)
      Again.push_back(Index);
  }
  return Again;
}

} // namespace wavelift
