#include "NarrowWarps.h"
#include "Host/HostFlow.h"
#include "WarpCalls.h"
#include "wavelift/ApiMap/Intrinsics.h"

using namespace llvm;

namespace wavelift {
namespace {

bool givesMask(const Node &N) {
  return isWarpCall(N) && intrinsicNamed(N.Name).givesMask();
}

/// A vote that only chooses a branch mostly skips work that no lane needs, and
/// is then right at any width. One that is kept as a value is a result.
bool isKeptVote(const Node &N) {
  if (!maskOf(N) ||
      !is_contained({Intrinsic::Operation::Any, Intrinsic::Operation::All},
                    intrinsicNamed(N.Name).Does))
    return false;
  const Node *User = N.Parent;
  while (User && User->isExpression() && User->Kind != NodeKind::Assign)
    User = User->Parent;
  return User &&
         (User->Kind == NodeKind::Assign || User->Kind == NodeKind::Declare ||
          User->Kind == NodeKind::Return);
}

class Finder {
public:
  void visit(const Node &N);

  WidthSigns Signs;

private:
  void fault(const Node &Where, const Twine &Why) {
    if (!Signs.Fault)
      Signs.Fault = Note{Where.Site, Why.str()};
  }
  bool isPosition(const Node &N) const;
  bool isMask(const Node &N) const {
    return givesMask(N) || (N.Var && Masks.contains(N.Var));
  }
  void visitSplit(const Node &N);
  void visitIntrinsic(const Node &N);
  void visitMask(const Node &N);

  DenseSet<const Variable *> Positions, Masks;
};

bool Finder::isPosition(const Node &N) const {
  if (N.Kind == NodeKind::Cast || N.Op == Operator::Add ||
      N.Op == Operator::Mul)
    return any_of(N.Children,
                  [&](const Node *Each) { return isPosition(*Each); });
  return N.Name == "threadIdx.x" || N.Name == "blockDim.x" ||
         (N.Var && Positions.contains(N.Var));
}

void Finder::visitSplit(const Node &N) {
  if (N.Op >= Operator::Less && N.Op <= Operator::NotEqual &&
      withoutCasts(*N[0]).Name == "warpSize" && N[1]->IsConstant)
    Signs.Knows64 = N.Site;
  if (!N[1]->IsConstant || !isPosition(*N[0]))
    return;
  int64_t By = N[1]->Value;
  int64_t Lanes = N.Op == Operator::Div || N.Op == Operator::Rem ? By
                  : N.Op == Operator::And                        ? By + 1
                  : N.Op == Operator::Shr && By >= 0 && By < 8   ? 1 << By
                                                                 : 0;
  if (Lanes == 32 && !Signs.Splits32)
    Signs.Splits32 = N.Site;
  if (Lanes == 64)
    Signs.Knows64 = N.Site;
}

void Finder::visitIntrinsic(const Node &N) {
  if (const Node *Mask = maskOf(N)) {
    const Node &Written = withoutCasts(*Mask);
    if (Written.Of->Size && !isWideMask(*Mask))
      fault(*Mask, "this mask has 32 bits, and HIP takes only 64");
    else if (Written.IsConstant && Written.Value == 0xffffffff)
      fault(*Mask, "this mask names only the first 32 lanes");
    else if (isFullMask(*Mask))
      Signs.FullMask = Mask->Site;
    if (isFullMask(*Mask) && !Signs.WidenedVote && isKeptVote(N))
      Signs.WidenedVote = N.Site;
  }
  const Intrinsic &Called = intrinsicNamed(N.Name);
  if (Called.Is == Primitive::WarpBarrier)
    return;
  // A shuffle with a width of its own is confined, and so are short steps.
  bool IsShuffle = Called.Is == Primitive::Shuffle;
  size_t Plain = maskOf(N) ? 3 : 2;
  bool HasWidth = IsShuffle && N.arguments().size() > Plain &&
                  !withoutCasts(*N.arguments()[Plain]).IsImplicit;
  if (!IsShuffle || (!HasWidth && Called.Does == Intrinsic::Operation::Pick))
    Signs.FollowsHardware = N.Site;
}

/// Code that takes one half of a mask on purpose shifts it, or casts it.
void Finder::visitMask(const Node &N) {
  const Node *User = N.Parent;
  if (!User)
    return;
  if (User->Kind == NodeKind::Declare)
    Masks.insert(User->Var);
  if (User->Op == Operator::Shr && (*User)[0] == &N)
    Signs.Knows64 = User->Site;
  bool IsNarrowed = User->Kind == NodeKind::Cast && User->IsImplicit &&
                    User->Of->Kind == TypeKind::Integer && User->Of->Size < 8;
  if (IsNarrowed || is_contained({"__popc", "__clz", "__brev"}, User->Name))
    fault(N, "this mask of lanes is cut to 32 bits");
}

void Finder::visit(const Node &N) {
  if (N.Kind == NodeKind::Declare && N[0] && isPosition(*N[0]))
    Positions.insert(N.Var);
  if (N.Kind == NodeKind::Binary)
    visitSplit(N);
  if (N.Kind == NodeKind::Builtin && N.Name == "warpSize" && !N.IsImplicit)
    Signs.FollowsHardware = Signs.WarpSize = N.Site;
  if (isWarpCall(N))
    visitIntrinsic(N);
  if (N.isExpression() && isMask(N))
    visitMask(N);
  if (N.Kind != NodeKind::For || !N[0] || N[0]->Kind != NodeKind::DeclGroup ||
      N[0]->Children.empty())
    return;
  const Node *Start = (*(*N[0])[0])[0];
  bool Shuffles = false;
  forEachNode(N[3], [&](const Node &Each) {
    Shuffles |= isWarpCall(Each) &&
                intrinsicNamed(Each.Name).Is == Primitive::Shuffle &&
                withoutCasts(*Each.Children.back()).IsImplicit;
  });
  if (Shuffles && Start && Start->IsConstant && Start->Value == 16)
    Signs.Splits32 = Start->Site;
  if (Shuffles && Start && Start->IsConstant && Start->Value == 32)
    Signs.Knows64 = Start->Site;
}

bool isNarrowMask(const Program &Code, const Token &Mask) {
  auto IsLiteral = [](const Token &T) {
    return T.Text.rtrim("uU").equals_insensitive("0xffffffff");
  };
  std::vector<TokenRef> Macros = Code.macroDefinitions(Mask.Text);
  return IsLiteral(Mask) ||
         (!Macros.empty() && all_of(Macros, [&](TokenRef At) {
           return IsLiteral(Code.tokens(At.File).after(At.Index));
         }));
}

} // namespace

std::map<TokenRef, Note>
findUnparsedNarrowMasks(const Program &Code, const std::set<Range> &Parsed) {
  std::map<TokenRef, Note> Found;
  for (StringRef Name : warpIntrinsics()) {
    for (TokenRef At : Code.occurrences(Name)) {
      const TokenFile &Tokens = Code.tokens(At.File);
      if (!Name.ends_with("_sync") || Parsed.contains(Code.range(At)) ||
          !Code.file(At.File).IsHip || Code.branch(At).KnowsHip ||
          !isNarrowMask(Code, Tokens.after(At.Index, 2)))
        continue;
      Note Cause{Tokens.range(At.Index + 2),
                 "this mask has 32 bits, and HIP takes only 64"};
      Found[At] = Cause;
      if (const Directive *Macro = Tokens.macroAround(At.Index))
        for (TokenIndex I = Macro->Body.First; I < Macro->Body.End; ++I)
          if (Tokens[I].is("warpSize"))
            Found[{At.File, I}] = Cause;
    }
  }
  return Found;
}

WidthSigns findWidthSigns(ArrayRef<const Function *> Functions) {
  Finder Signs;
  for (const Function *F : Functions)
    forEachNode(F->Body, [&](const Node &N) { Signs.visit(N); });
  return Signs.Signs;
}

} // namespace wavelift
