#include "wavelift/Analysis/Sites.h"

using namespace llvm;

namespace wavelift {

namespace {

struct FactIndex {
  std::map<FactKind, std::vector<Fact>> ByKind;
  std::set<std::pair<FactKind, Range>> Disputed;
};

FactIndex indexFacts(const Program &Code) {
  std::set<Fact> All;
  for (const Unit &Each : Code.units())
    if (Each.Syntax && !Each.IsHip)
      All.insert(Each.Syntax->Facts.begin(), Each.Syntax->Facts.end());
  FactIndex Index;
  const Fact *Last = nullptr;
  for (const Fact &Each : All) {
    if (Last && Last->Kind == Each.Kind && Last->Where == Each.Where)
      Index.Disputed.emplace(Each.Kind, Each.Where);
    if (!Each.IsPlain && !Code.isHipCode(Code.tokenAt(Each.Where)))
      Index.ByKind[Each.Kind].push_back(Each);
    Last = &Each;
  }
  return Index;
}

void forEachTypedNode(
    const Program &Code,
    function_ref<void(const Node &, const Function *)> Visit) {
  for (const Function *F : Code.functions())
    if (!F->IsDependent)
      forEachNode(F->Body, [&](const Node &N) { Visit(N, F); });
  for (const Unit &Each : Code.units())
    if (Each.Syntax)
      for (const Variable *Global : Each.Syntax->Globals)
        forEachNode(Global->Init, [&](const Node &N) { Visit(N, nullptr); });
}

DenseMap<std::pair<FileId, uint32_t>, SmallVector<FunctionUse, 1>>
indexNames(const Program &Code) {
  DenseMap<std::pair<FileId, uint32_t>, SmallVector<FunctionUse, 1>> Index;
  forEachTypedNode(Code, [&](const Node &N, const Function *In) {
    if (N.NameRange && (N.Kind == NodeKind::Call || N.Kind == NodeKind::Member))
      Index[{N.NameRange.File, N.NameRange.Begin}].push_back({&N, In});
  });
  return Index;
}

/// The innermost function from each offset on, or null.
std::map<Range, const Function *> indexBodies(const Program &Code) {
  std::map<Range, const Function *> Bodies, Index;
  for (const Function *F : Code.functions())
    if (F->Body->Spelled)
      Bodies.emplace(F->Body->Spelled, F);
  for (auto [Text, F] : Bodies) {
    auto Next = Index.upper_bound(Text.finish());
    Index.emplace(Text.finish(),
                  Next == Index.begin() ? nullptr : std::prev(Next)->second);
    Index[Text.start()] = F;
  }
  return Index;
}

} // namespace

ArrayRef<Fact> factsOf(const Program &Code, FactKind Kind) {
  const auto &ByKind = Code.facts<indexFacts>().ByKind;
  auto Found = ByKind.find(Kind);
  return Found == ByKind.end() ? ArrayRef<Fact>() : ArrayRef(Found->second);
}

bool isDisputed(const Program &Code, const Fact &Known) {
  return Code.facts<indexFacts>().Disputed.contains({Known.Kind, Known.Where});
}

ArrayRef<FunctionUse> nodesNamedAt(const Program &Code, TokenRef Name) {
  const auto &Index = Code.facts<indexNames>();
  auto Found = Index.find({Name.File, Code.token(Name).Begin});
  return Found == Index.end() ? ArrayRef<FunctionUse>()
                              : ArrayRef(Found->second);
}

void forEachCudaNode(const Program &Code,
                     function_ref<void(const Node &, const Function *)> Visit) {
  forEachTypedNode(Code, [&](const Node &N, const Function *In) {
    if (N.Site && !Code.file(N.Site.File).IsHip)
      Visit(N, In);
  });
}

const Function *functionAround(const Program &Code, TokenRef At) {
  const auto &Index = Code.facts<indexBodies>();
  uint32_t Offset = Code.token(At).Begin;
  auto Next = Index.upper_bound({At.File, Offset, Offset});
  return Next == Index.begin() ? nullptr : std::prev(Next)->second;
}

bool isParsed(const Program &Code, TokenRef At) {
  Range Where = Code.range(At);
  return any_of(Code.file(At.File).Units, [&](uint32_t Index) {
    const UnitSyntax *Syntax = Code.units()[Index].Syntax;
    // A unit that failed has a finding of its own.
    return Syntax &&
           (Syntax->Failure || (is_contained(Syntax->Files, At.File) &&
                                none_of(Syntax->Skipped, [&](Range Skipped) {
                                  return Skipped.contains(Where);
                                })));
  });
}

} // namespace wavelift
