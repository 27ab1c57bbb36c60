// Joins the units' syntax trees into one call graph.

#include "wavelift/Analysis/Program.h"

using namespace llvm;

namespace wavelift {

void Program::setSyntax(std::vector<UnitSyntax> Parsed) {
  Syntax = std::move(Parsed);
  DenseMap<FileId, Unit *> ByMain;
  for (Unit &Each : Units)
    ByMain[Each.Main] = &Each;
  for (const UnitSyntax &Tree : Syntax) {
    Unit *Owner = ByMain.lookup(Tree.Main);
    Owner->Syntax = &Tree;
    for (const Function *F : Tree.Functions) {
      UnitOf[F] = Owner;
      if (!F->Body)
        continue;
      Functions.push_back(F);
      Copies[F->Where].push_back(F);
      if (F->HasExternalLinkage)
        DefinitionsByKey[F->Key].push_back(F);
    }
    // In a macro that is expanded both ways, the toolkit's meaning prevails.
    for (const NameBinding &Each : Tree.Bindings)
      Bindings.try_emplace(Each.Where.start(), true).first->second &=
          Each.IsUsers;
  }
  for (const UnitSyntax &Tree : Syntax) {
    const Unit &Owner = *ByMain.lookup(Tree.Main);
    for (const Function *F : Tree.Functions)
      indexUses(F->Body, F, Owner);
    for (const Variable *Global : Tree.Globals)
      indexUses(Global->Init, nullptr, Owner);
  }
}

void Program::indexUses(const Node *Root, const Function *In,
                        const Unit &From) {
  forEachNode(Root, [&](const Node &N) {
    // A launch stands for the reference to its kernel.
    bool IsLaunched = N.Parent && N.Parent->Kind == NodeKind::Launch &&
                      (*N.Parent)[0] == &N && N.Parent->Callee;
    if (!N.Callee || N.Kind == NodeKind::Lambda || IsLaunched)
      return;
    if (const Function *Definition = nearestDefinition(*N.Callee, From))
      Uses[Definition].push_back({&N, In});
  });
}

const Unit &Program::unitOf(const Function &F) const { return *UnitOf.at(&F); }

/// Separate programs in one tree reuse names, and each keeps to its own folder.
const Function *Program::nearestDefinition(const Function &F,
                                           const Unit &From) const {
  if (F.Body)
    return &F;
  auto Found = DefinitionsByKey.find(F.Key);
  if (Found == DefinitionsByKey.end())
    return nullptr;
  auto Nearness = [&](const Function *Each) {
    return sharedFolders(Sources[From.Main].path(),
                         Sources[unitOf(*Each).Main].path());
  };
  return *std::ranges::max_element(Found->second, {}, Nearness);
}

const Function *Program::definitionOf(const Function *F) const {
  if (!F || F->Body)
    return F;
  const Unit *From = UnitOf.lookup(F);
  return From ? nearestDefinition(*F, *From) : nullptr;
}

ArrayRef<FunctionUse> Program::usesOf(const Function &Definition) const {
  auto Found = Uses.find(&Definition);
  return Found == Uses.end() ? ArrayRef<FunctionUse>()
                             : ArrayRef(Found->second);
}

ArrayRef<const Function *> Program::copiesOf(const Function &Definition) const {
  auto Found = Copies.find(Definition.Where);
  return Found == Copies.end() ? ArrayRef<const Function *>()
                               : ArrayRef(Found->second);
}

} // namespace wavelift
