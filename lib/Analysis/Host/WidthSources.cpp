#include "WidthSources.h"

using namespace llvm;

namespace wavelift {
namespace {

bool isPrinting(const Node &Call) {
  return !Call.Callee && (Call.Name == "printf" || Call.Name == "fprintf" ||
                          (Call.Name.starts_with("std::") &&
                           Call.Name.ends_with("operator<<")));
}

bool namesWarpSize(StringRef Name) {
  std::string Lower = Name.lower();
  StringRef Text = Lower;
  return (Text.contains("warp") && !Text.contains("warps")) ||
         Text.contains("lanes");
}

/// Follows one source's value forward.
class Tracer {
public:
  Tracer(const Program &Code, WidthSource &Source)
      : Code(Code), Flow(Code.facts<findHostFlow>()), Source(Source) {}

  void run(const Function *In);

private:
  void reject(Range Where, const Twine &Why) {
    if (!Source.Obstacle)
      Source.Obstacle = Note{Where, Why.str()};
  }
  bool passesOn(const Node &Outer) const;
  void follow(const Node &Read, const Function *In);
  bool reachLaunch(const Node &Value);
  void store(const Node &Target, Location To, const Function *In);
  void checkAllUsesAreSeen(const Node &Named, Location Where,
                           const Function *In);

  const Program &Code;
  const HostFlow &Flow;
  WidthSource &Source;
  SmallVector<Location> Pending;
};

bool Tracer::passesOn(const Node &Outer) const {
  if (Outer.Kind == NodeKind::Binary)
    return Outer.Op <= Operator::Shr;
  if (Outer.Kind == NodeKind::Call)
    return Outer.Name == "dim3::dim3" ||
           Outer.Name == "wavelift::rescale_grid" || isMinimum(Outer) ||
           formulaOf(Code.definitionOf(Outer.Callee));
  return Outer.Kind == NodeKind::Cast || axisOf(Outer);
}

bool Tracer::reachLaunch(const Node &Value) {
  bool IsReached = false;
  for (const HostLaunch &Launch : Flow.launches()) {
    bool IsArgument = Launch.Site == Value.Parent && Launch.Kernel &&
                      Launch.Site->Kind == NodeKind::Launch &&
                      positionOf(Value) >= 5;
    if (Launch.Grid == &Value || Launch.Block == &Value || IsArgument) {
      Source.Launches.insert(&Launch);
      IsReached = true;
    }
  }
  return IsReached;
}

/// \p Named declares or mentions the location.
void Tracer::checkAllUsesAreSeen(const Node &Named, Location Where,
                                 const Function *In) {
  const Function *Owner =
      Named.Kind == NodeKind::Return ? In : Flow.ownerOf(Where);
  bool IsLocal = Where.Declared && !Owner;
  StringRef Name = Owner       ? Code.text(Owner->Where)
                   : IsLocal   ? Code.text(Where.Declared)
                   : Named.Var ? Named.Var->Name
                               : StringRef(Where.Field);
  // A plain file must declare the name, or share a header that does.
  auto MayMean = [&](TokenRef At) {
    return !isPlainFile(Code, At.File) ||
           Code.tokens(At.File).after(At.Index).is("(") ||
           Code.sources()[At.File].text().contains("extern") ||
           any_of(Code.occurrences(Name), [&](TokenRef Other) {
             return !isPlainFile(Code, Other.File) &&
                    Code.shareUnit(At.File, Other.File);
           });
  };
  for (TokenRef At : Code.occurrences(Name))
    if ((!IsLocal || (In && In->Body->Site.contains(Code.range(At)))) &&
        isOutOfView(Code, At) && MayMean(At))
      reject(Code.range(At),
             "'" + Name +
                 "' carries the warp size into code that is not parsed");
}

void Tracer::store(const Node &Target, Location To, const Function *In) {
  if (Target.Var && Target.Var->Of->Kind == TypeKind::Reference &&
      Target.Kind != NodeKind::Declare)
    reject(Target.Site, "the warp size is stored through a reference");
  if (!Source.Carriers.insert(To).second)
    return;
  Pending.push_back(To);
  checkAllUsesAreSeen(Target, To, In);
  if (To.Field != "gridDim" && To.Field != "blockDim")
    return;
  Location Owner = {To.Declared, To.Key, ""};
  bool IsKnown = !Owner;
  for (const HostLaunch &Launch : Flow.launches())
    if (Owner && Launch.Parameters == Owner) {
      Source.Launches.insert(&Launch);
      IsKnown = true;
    }
  if (!IsKnown)
    reject(Target.Site, "the warp size shapes a launch of an unknown kernel");
}

void Tracer::follow(const Node &Read, const Function *In) {
  if (In && !In->IsHost)
    return reject(Read.Site, "device code reads a value that the host derives "
                             "from the warp size");
  const Node *Value = &Read;
  while (Value->Parent && passesOn(*Value->Parent))
    Value = Value->Parent;
  const Node *User = Value->Parent;
  if (reachLaunch(*Value))
    return;
  if (Location To = Flow.destinationOf(*Value, In))
    return store(!User                            ? *Value
                 : User->Kind == NodeKind::Assign ? *(*User)[0]
                                                  : *User,
                 To, In);
  bool IsQueried = User && User->Op == Operator::AddressOf && User->Parent &&
                   User->Parent->Name.ends_with("DeviceGetAttribute");
  if (!IsQueried &&
      !(User && User->Kind == NodeKind::Call && isPrinting(*User)))
    reject(Value->Site,
           "the host uses the warp size for more than the shape of a launch");
}

void Tracer::run(const Function *In) {
  const Node &Value = *Source.Value;
  if (Source.Is != WidthSource::Attribute)
    follow(Value, In);
  else if (Location To = Value.Op == Operator::AddressOf
                             ? Flow.locationOf(*Value[0])
                             : Location())
    store(*Value[0], To, In);
  else
    reject(Value.Site, "the warp size is stored through a pointer");
  while (!Pending.empty())
    for (FunctionUse Read : Flow.readsOf(Pending.pop_back_val()))
      follow(*Read.Site, Read.In);
}

/// A use that is no expression, as in a type, needs the stand-in to be
/// constant.
bool canBecomeQuery(const Program &Code, const Node &Declare,
                    const Function &In) {
  const Variable &V = *Declare.Var;
  std::set<Range> Seen = {V.Where};
  bool HasOtherUse = false;
  forEachNode(In.Body, [&](const Node &N) {
    if (N.Var == &V)
      Seen.insert(N.NameRange);
  });
  for (TokenRef At : Code.occurrences(V.Name))
    HasOtherUse |= In.Body->Site.contains(Code.range(At)) &&
                   !Seen.contains(Code.range(At));
  return !HasOtherUse && Declare[0]->SiteIsExact &&
         !Code.text(Declare.Parent->Site).contains("constexpr");
}

std::optional<WidthSource> sourceAt(const Program &Code, const Node &N,
                                    const Function &In) {
  if (N.Kind == NodeKind::Member && N.Name == "warpSize" &&
      N[0]->Of->Name == "cudaDeviceProp")
    return WidthSource{WidthSource::Property, &N, N.NameRange};
  if (N.Kind == NodeKind::Call && N.Name == "wavelift::warp_size")
    return WidthSource{WidthSource::Repaired, &N, N.NameRange};
  if (N.Kind == NodeKind::Call && N.Name.ends_with("DeviceGetAttribute") &&
      !N.Callee && !N.Name.starts_with("wavelift") && N.Children.size() == 4 &&
      (N[2]->Name.ends_with("WarpSize") || N[2]->Name.ends_with("_WARP_SIZE")))
    return WidthSource{WidthSource::Attribute, N[1], N[2]->NameRange};
  if (N.Kind == NodeKind::Declare && N.Var->Class == Storage::Local && N[0] &&
      N[0]->IsConstant && N[0]->Value == 32 && namesWarpSize(N.Var->Name) &&
      canBecomeQuery(Code, N, In))
    return WidthSource{WidthSource::StandIn, N[0], N[0]->Site};
  return std::nullopt;
}

} // namespace

bool isMinimum(const Node &N) {
  return N.Kind == NodeKind::Call && !N.Callee && N.Children.size() == 3 &&
         (N.Name == "min" || N.Name == "std::min");
}

const Node *formulaOf(const Function *F) {
  if (!F || F->Body->Children.size() != 1 || F->Parameters.empty() ||
      (*F->Body)[0]->Kind != NodeKind::Return)
    return nullptr;
  const Node *Result = (*(*F->Body)[0])[0];
  bool IsArithmetic = Result;
  forEachNode(Result, [&](const Node &N) {
    IsArithmetic &= N.Kind == NodeKind::Cast || N.Kind == NodeKind::Literal ||
                    (N.Kind == NodeKind::Binary && N.Op <= Operator::Shr) ||
                    (N.Var && is_contained(F->Parameters, N.Var));
  });
  return IsArithmetic ? Result : nullptr;
}

std::vector<WidthSource>
findWidthSources(const Program &Code,
                 function_ref<bool(const Function &)> HasWarpCode) {
  std::vector<WidthSource> Sources;
  for (const Function *F : Code.functions()) {
    if (F->IsDependent || !F->IsHost)
      continue;
    forEachNode(F->Body, [&](const Node &N) {
      std::optional<WidthSource> Source = sourceAt(Code, N, *F);
      if (!Source || !Source->Where)
        return;
      Tracer(Code, *Source).run(F);
      if (Source->Is != WidthSource::StandIn ||
          any_of(Source->Launches, [&](const HostLaunch *Launch) {
            return Launch->Kernel && HasWarpCode(*Launch->Kernel);
          }))
        Sources.push_back(std::move(*Source));
    });
  }
  return Sources;
}

} // namespace wavelift
