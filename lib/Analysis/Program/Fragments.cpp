// Besides the warp matrix functions and whole copies, one use of a fragment
// works in every layout: a loop that does the same to each element.
//
//   for (int i = 0; i < c.num_elements; i++)
//     c.x[i] = alpha * sum.x[i] + beta * c.x[i];
//
// The fragments have one role and shape, so the i-th elements of a lane are the
// same cell of each matrix. All else that the body reads is the same in every
// lane and trip, and it changes nothing else. So each cell gets a function of
// that cell alone, wherever it is. Any other use is taken to need NVIDIA's
// layout.

#include "wavelift/Analysis/Fragments.h"
#include "wavelift/Analysis/Effects.h"
#include "wavelift/Analysis/Sites.h"
#include "wavelift/ApiMap/ApiMap.h"

using namespace llvm;

namespace wavelift {

std::optional<Fragment> fragmentOf(const Type *Of) {
  ArrayRef<int64_t> Numbers = Of->Arguments;
  if (Of->Name != "nvcuda::wmma::fragment" || Numbers.size() != 4)
    return std::nullopt;
  return Fragment{Fragment::Role(Numbers[3]), Numbers[0], Numbers[1],
                  Numbers[2]};
}

std::vector<TokenRef> fragmentIncludes(const Program &Code) {
  std::vector<TokenRef> Includes;
  for (const ProgramFile &File : Code.files())
    for (const Directive &Line : File.Tokens.directives())
      if (const HeaderEntry *Header = Line.Kind == DirectiveKind::Include
                                          ? File.toolkitHeader(Line)
                                          : nullptr;
          Header && is_contained(Header->Targets, "wavelift/wmma.h") &&
          !Line.Name.starts_with("wavelift/"))
        Includes.push_back({File.id(), Line.All.First});
  return Includes;
}

/// Whether it is a fragment whose layout is to be chosen.
static bool isFragment(const Type *Of) {
  std::optional<Fragment> Is = fragmentOf(Of);
  return Is && Is->suitsMatrixCores();
}

static bool isElements(const Node &N) {
  return N.Kind == NodeKind::Member && N.Name == "x" && isFragment(N[0]->Of);
}

/// What a type is, or is an array of, or points to.
static const Type *innermost(const Type *Of) {
  while (Of->Element)
    Of = Of->Element;
  return Of;
}

/// Whether a call's result depends on its arguments alone.
static bool isPlainCall(const Program &Code, const Node &Call) {
  auto IsNotPlain = [&](const Node &N) {
    if (N.Kind == NodeKind::Call && !Code.definitionOf(N.Callee))
      return N.Callee || primitiveOf(Code, N) != Primitive::None ||
             !isPureCall(Code, N);
    return N.Kind == NodeKind::Builtin || N.Kind == NodeKind::Asm ||
           N.Kind == NodeKind::Unknown ||
           (N.Of && N.Of->Kind == TypeKind::Pointer) ||
           (N.Var && N.Var->Class >= Storage::Global && !N.Var->Of->IsConst);
  };
  const Function *Callee = Code.definitionOf(Call.Callee);
  return Callee ? !Callee->IsVirtual && !Callee->IsLambda &&
                      !anyNodeReached(Code, Callee->Body, IsNotPlain)
                : !IsNotPlain(Call);
}

static bool isOperation(const Program &Code, const Node &N) {
  return N.Kind == NodeKind::Call
             ? isPlainCall(Code, N)
             : !changedBy(N) && N.Op != Operator::AddressOf &&
                   is_contained({NodeKind::Literal, NodeKind::Unary,
                                 NodeKind::Binary, NodeKind::Conditional,
                                 NodeKind::Cast, NodeKind::Member,
                                 NodeKind::Index},
                                N.Kind);
}

/// Whether all threads of a block get the same from an expression.
static bool isUniform(const Program &Code, const Node *N, const Function *In,
                      unsigned Depth = 0) {
  constexpr unsigned MostSteps = 6;
  if (!N || N->IsConstant || N->IsReal)
    return true;
  if (N->Kind == NodeKind::Builtin)
    return !N->Name.starts_with("threadIdx");
  if (N->Kind != NodeKind::VariableRef)
    return isOperation(Code, *N) && all_of(N->Children, [&](const Node *Each) {
             return isUniform(Code, Each, In, Depth);
           });
  const Variable &Var = *N->Var;
  if (Var.Class >= Storage::Global)
    return true;
  if (!In || Depth == MostSteps || mayChange(In->Body, Var))
    return false;
  if (const auto *It = find(In->Parameters, &Var); It != In->Parameters.end()) {
    ArrayRef<FunctionUse> Uses = Code.usesOf(*In);
    size_t Place = It - In->Parameters.begin();
    return In->IsKernel ||
           (!Uses.empty() && all_of(Uses, [&](const FunctionUse &Use) {
             return Use.Site->Kind == NodeKind::Call &&
                    Place < Use.Site->arguments().size() &&
                    isUniform(Code, Use.Site->arguments()[Place], Use.In,
                              Depth + 1);
           }));
  }
  return anyNode(In->Body, [&](const Node &Each) {
    return Each.Kind == NodeKind::Declare && Each.Var == &Var && Each[0] &&
           isUniform(Code, Each[0], In, Depth + 1);
  });
}

/// The counter of `for (int i = 0; i < bound; i++)`; else null.
static const Variable *counterOf(const Node &Loop) {
  const Node *Start = Loop[0], *Test = Loop[1], *Step = Loop[2];
  if (!Start || !Test || !Step || Start->Kind != NodeKind::DeclGroup)
    return nullptr;
  const Node &Declared = *(*Start)[0];
  bool Counts = Declared[0] && Declared[0]->IsConstant &&
                Declared[0]->Value == 0 &&
                is_contained({Operator::Less, Operator::NotEqual}, Test->Op) &&
                withoutCasts((*Test)[0])->Var == Declared.Var &&
                is_contained({Operator::PreIncrement, Operator::PostIncrement},
                             Step->Op) &&
                (*Step)[0]->Var == Declared.Var;
  return Counts ? Declared.Var : nullptr;
}

namespace {

/// Checks the body of a loop against the form that this file opens with.
struct ElementLoop {
  bool isOwnElement(const Node &N) const;
  bool accepts(const Node *N);

  const Program &Code;
  const Function *In;
  const Variable *Counter;
  const Node &Bound;
  Fragment::Role Role;
  SmallVector<const Variable *> Locals;
};

} // namespace

bool ElementLoop::isOwnElement(const Node &N) const {
  if (N.Kind != NodeKind::Index || !isElements(*N[0]))
    return false;
  const Node *Object = (*N[0])[0];
  // Only a fragment of sums has as many elements in every layout.
  const Node &Count = *withoutCasts(&Bound);
  bool IsNamed = Count.Name.ends_with("num_elements");
  bool IsWhole = IsNamed && Count.Kind == NodeKind::Member
                     ? Count[0]->Of->Arguments == Object->Of->Arguments
                     : Bound.IsConstant && (IsNamed || Role == Fragment::Sum) &&
                           Bound.Value * N.Of->Size == N[0]->Of->Size;
  return IsWhole && fragmentOf(Object->Of)->Is == Role &&
         withoutCasts(N[1])->Var == Counter &&
         !anyNode(Object, [&](const Node &Each) {
           return Each.Var == Counter || is_contained(Locals, Each.Var) ||
                  changedBy(Each);
         });
}

bool ElementLoop::accepts(const Node *N) {
  if (!N || isOwnElement(*N) || (N->Var && is_contained(Locals, N->Var)))
    return true;
  if (N->Kind == NodeKind::Declare)
    Locals.push_back(N->Var);
  if (const Node *Changed = changedBy(*N))
    return (isOwnElement(*Changed) || is_contained(Locals, Changed->Var)) &&
           accepts(N->Children.back());
  if (N->isExpression() && isUniform(Code, N, In))
    return true;
  bool IsPlain =
      N->isExpression()
          ? isOperation(Code, *N)
          : is_contained({NodeKind::Block, NodeKind::DeclGroup,
                          NodeKind::Declare, NodeKind::If, NodeKind::Empty},
                         N->Kind);
  return IsPlain &&
         all_of(N->Children, [&](const Node *Each) { return accepts(Each); });
}

static bool isInElementLoop(const Program &Code, const Node &Elements,
                            const Function *In) {
  const Node *Loop = &Elements;
  while (Loop && !isLoop(*Loop))
    Loop = Loop->Parent;
  const Variable *Counter =
      Loop && Loop->Kind == NodeKind::For ? counterOf(*Loop) : nullptr;
  return Counter && ElementLoop{Code, In, Counter, *(*(*Loop)[1])[1],
                                fragmentOf(Elements[0]->Of)->Is}
                        .accepts(bodyOf(*Loop));
}

std::optional<Note> findLayoutDependence(const Program &Code) {
  std::optional<Note> Found;
  auto Add = [&](Range Where, StringRef Why) {
    if (Where && (!Found || Where < Found->Where))
      Found = Note{Where, Why.str()};
  };
  // The members of the project's records that are fragments.
  std::multimap<const Type *, const Node *> Members;
  forEachCudaNode(Code, [&](const Node &N, const Function *) {
    if (N.Kind == NodeKind::Member && isFragment(innermost(N.Of)))
      Members.emplace(N[0]->Of, &N);
  });
  auto Holds = [&](const Node *N) {
    return N &&
           (isFragment(innermost(N->Of)) || Members.contains(innermost(N->Of)));
  };
  auto Overlaps = [&](const Node &N) {
    return any_of(make_second_range(make_range(Members.equal_range(N[0]->Of))),
                  [&](const Node *Other) {
                    return Other->Name != N.Name &&
                           N.FieldOffset >= Other->FieldOffset &&
                           N.FieldOffset <
                               Other->FieldOffset + int64_t(Other->Of->Size);
                  });
  };
  forEachCudaNode(Code, [&](const Node &N, const Function *In) {
    if (isElements(N) && !isInElementLoop(Code, N, In))
      Add(N.Site, "this may depend on which lane holds which element");
    else if ((N.Kind == NodeKind::Cast && N.Of->Kind != TypeKind::Void &&
              (Holds(&N) || Holds(N[0])) &&
              innermost(N.Of)->Name != innermost(N[0]->Of)->Name) ||
             (N.Kind == NodeKind::Member && Overlaps(N)) ||
             (N.Kind == NodeKind::Call && !N.Callee &&
              (N.Name.contains("mem") || N.Name.ends_with("bit_cast")) &&
              (Holds(&N) || any_of(N.Children, Holds))))
      Add(N.Site, "this uses a fragment as another type");
  });
  std::vector<TokenRef> Includes = fragmentIncludes(Code);
  for (TokenRef At : Code.occurrences("x"))
    if (const TokenFile &Tokens = Code.tokens(At.File);
        Tokens.before(At.Index).isOneOf({".", "->"}) &&
        Tokens.after(At.Index).is("[") &&
        Code.branch(At).Compiled >= BranchUse::Maybe && !Code.isHipCode(At) &&
        nodesNamedAt(Code, At).empty() && any_of(Includes, [&](TokenRef Each) {
          return Code.shareUnit(Each.File, At.File);
        }))
      Add(Code.range(At), "this code is not parsed, and may index a fragment");
  return Found;
}

} // namespace wavelift
