// Everything is identified by where it is written, since an edit changes all
// instances of a template, and all expansions of a macro, together.

#include "DomainParts.h"
#include "WarpCalls.h"
#include "llvm/ADT/IntEqClasses.h"

using namespace llvm;

namespace wavelift {
namespace {

class Splitter {
public:
  explicit Splitter(const Program &Code) : Code(Code) {}

  std::vector<DomainParts> run();

private:
  unsigned idOf(Range Where) {
    unsigned Id = Ids.try_emplace(Where, Ids.size()).first->second;
    Classes.grow(Ids.size());
    return Id;
  }
  void tie(Range A, Range B) {
    unsigned First = idOf(A);
    Classes.join(First, idOf(B));
  }
  void findWarpCode();
  void tieSources();
  void tieProperties();

  const Program &Code;
  std::map<Range, unsigned> Ids;
  IntEqClasses Classes;
  DenseSet<const Function *> WithWarpCode;
  std::set<Range> Sites;
  std::vector<WidthSource> Sources;
};

void Splitter::findWarpCode() {
  std::vector<const Function *> Pending;
  auto Add = [&](const Function *F) {
    if (WithWarpCode.insert(F).second)
      Pending.push_back(F);
  };
  for (const Function *F : Code.functions())
    forEachNode(F->Body, [&](const Node &N) {
      bool IsWidth =
          N.Kind == NodeKind::Builtin && N.Name == "warpSize" && !N.IsImplicit;
      if ((!IsWidth && !isWarpCall(N)) || !F->Where)
        return;
      // A name that is pasted together is no site, and is always pinned.
      if (N.NameRange)
        Sites.insert(N.NameRange);
      tie(N.NameRange ? N.NameRange : F->Where, F->Where);
      Add(F);
    });
  while (!Pending.empty()) {
    const Function *Helper = Pending.back();
    Pending.pop_back();
    if (!Helper->IsKernel)
      for (FunctionUse Use : Code.usesOf(*Helper))
        if (Use.In && Use.In->Where) {
          tie(Helper->Where, Use.In->Where);
          Add(Use.In);
        }
  }
}

void Splitter::tieSources() {
  std::map<Location, Range> Carriers;
  for (const WidthSource &Source : Sources) {
    idOf(Source.Where);
    for (Location Carrier : Source.Carriers)
      tie(Source.Where,
          Carriers.try_emplace(Carrier, Source.Where).first->second);
    for (const HostLaunch *Launch : Source.Launches)
      if (Launch->Kernel)
        tie(Source.Where, Launch->Kernel->Where);
  }
}

/// Properties are pinned where they are queried, and one query may serve any
/// read in its program. A top-level folder with a query of its own is taken to
/// be a program.
void Splitter::tieProperties() {
  auto ProgramOf = [&](FileId File) {
    StringRef Path = Code.sources()[File].path();
    Path.consume_front(Code.root());
    auto [Folder, Rest] = Path.ltrim('/').split('/');
    return Rest.empty() ? "" : Folder;
  };
  std::set<StringRef> Querying;
  for (StringRef Name : Code.identifiers())
    if (Name.contains("GetDeviceProperties"))
      for (TokenRef At : Code.occurrences(Name))
        Querying.insert(ProgramOf(At.File));
  for (WidthSource &Source : Sources) {
    if (Source.Is != WidthSource::Property)
      continue;
    StringRef Own = ProgramOf(Source.Where.File);
    for (TokenRef At : Code.occurrences("warpSize")) {
      StringRef Other = ProgramOf(At.File);
      if (!Code.tokens(At.File).before(At.Index).isOneOf({".", "->"}) ||
          Code.branch(At).Compiled == BranchUse::NvidiaOnly ||
          (Own != Other && Querying.contains(Own) && Querying.contains(Other) &&
           !Code.shareUnit(At.File, Source.Where.File)))
        continue;
      if (any_of(Sources, [&](const WidthSource &Each) {
            return Each.Where == Code.range(At);
          }))
        tie(Source.Where, Code.range(At));
      else if (!Source.Obstacle)
        Source.Obstacle = Note{
            Code.range(At), "this read of a warp size could not be followed"};
    }
  }
}

std::vector<DomainParts> Splitter::run() {
  findWarpCode();
  Sources = findWidthSources(
      Code, [&](const Function &F) { return WithWarpCode.contains(&F); });
  // Such a query reports 32 lanes.
  erase_if(Sources, [&](const WidthSource &Source) {
    return Source.Is == WidthSource::Property &&
           any_of(Code.occurrences("waveliftGetDeviceProperties"),
                  [&](TokenRef At) {
                    return Code.shareUnit(At.File, Source.Where.File);
                  });
  });
  tieSources();
  tieProperties();
  Classes.compress();
  std::vector<DomainParts> Parts(Classes.getNumClasses());
  auto PartOf = [&](Range Where) -> DomainParts & {
    return Parts[Classes[Ids.at(Where)]];
  };
  for (const Function *F : Code.functions()) {
    if (!Ids.contains(F->Where))
      continue;
    PartOf(F->Where).Functions.push_back(F);
    if (WithWarpCode.contains(F))
      PartOf(F->Where).WithWarpCode.insert(F);
  }
  for (Range Site : Sites)
    PartOf(Site).Sites.insert(Site);
  for (WidthSource &Source : Sources)
    PartOf(Source.Where).Sources.push_back(std::move(Source));
  return Parts;
}

} // namespace

std::vector<DomainParts> findDomainParts(const Program &Code) {
  return Splitter(Code).run();
}

} // namespace wavelift
