// Comparisons and conversions of CUDA's types that HIP's lack or do otherwise.
//
//   half(brain)   ->   half(static_cast<float>(brain))

#include "Dialect.h"

using namespace llvm;

namespace wavelift {

/// Whether HIP's operator can give another result than CUDA's.
static bool comparesOtherwise(StringRef Type, Operator Op) {
  bool OrEqual = Op == Operator::LessEqual || Op == Operator::GreaterEqual;
  if (Type == "__nv_bfloat162")
    return Op >= Operator::Less && Op <= Operator::NotEqual &&
           Op != Operator::Equal;
  return (Type == "__half2" && (OrEqual || Op == Operator::NotEqual)) ||
         (Type == "__half" && OrEqual);
}

static void compareAsCuda(RuleContext &Context, Range Where) {
  Context.change(Where, "compare halves as CUDA does")
      .need("wavelift/half_compare.h", Where);
}

/// What a skipped branch compares is not known, and the header does no harm.
static void coverSkippedComparisons(RuleContext &Context) {
  const Program &Code = Context.Code;
  for (StringRef Type :
       {"__half", "half2", "__half2", "nv_bfloat162", "__nv_bfloat162"})
    for (TokenRef At : Code.toolkitUses(Type)) {
      const TokenFile &File = Code.tokens(At.File);
      if (Code.branch(At).Compiled >= BranchUse::Maybe &&
          Code.file(At.File).InDeviceUnit && !Code.isHipCode(At) &&
          !isParsed(Code, At) &&
          any_of(File.tokens(File.branches()[File[At.Index].InBranch].Body),
                 [](const Token &T) {
                   return T.isOneOf({"<=", ">="}) && T.InDirective == NoIndex;
                 }))
        compareAsCuda(Context, Code.range(At));
    }
}

static void mendOperations(RuleContext &Context) {
  forEachCudaNode(Context.Code, [&](const Node &N, const Function *) {
    if (N.Kind == NodeKind::Binary &&
        any_of(N.Children, [&](const Node *Operand) {
          return comparesOtherwise(Operand->Of->Name, N.Op);
        }))
      compareAsCuda(Context, N.Site);
    // CUDA's `__ffs` takes the low 32 bits, where HIP's overloads are
    // ambiguous.
    if (N.Name == "__ffs" && N.Kind == NodeKind::Call && !N.Callee &&
        N.arguments().size() == 1 && N[1]->Of->Size == 8 && N.NameRange) {
      const TokenFile &File = Context.Code.tokens(N.NameRange.File);
      if (std::optional<CallTokens> Call =
              File.callAfter(File.at(N.NameRange.Begin), true);
          Call && Call->Arguments.size() == 1)
        Context.change(N.NameRange, "scan the low 32 bits, as CUDA does")
            .wrap(File.range(Call->Arguments[0]), "int");
    }
  });
}

/// HIP's half and bfloat16 do not convert to each other. A float holds both.
static void convertThroughFloat(RuleContext &Context) {
  for (const Fact &Each : factsOf(Context.Code, FactKind::NarrowCast)) {
    if (Each.IsHidden)
      Context.report(Level::Error, Each.Where,
                     "HIP's half and bfloat16 do not convert to each other; go "
                     "by way of float");
    else if (!isDisputed(Context.Code, Each))
      Context.change(Each.Where, "convert by way of float")
          .wrap(Each.Where, "static_cast<float>");
    else
      Context.change(Each.Where, "convert halves by way of float")
          .wrap(Each.Where, "wavelift::widened")
          .need("wavelift/widen.h", Each.Where);
  }
}

static void wrapInMacro(RuleContext &Context, FactKind Kind, StringRef Macro,
                        StringRef Title, StringRef Problem) {
  for (const Fact *Each : Context.agreed(Kind, Problem))
    if (!isWrappedIn(Context.Code, Each->Where, Macro))
      Context.change(Each->Where, Title)
          .wrap(Each->Where, Macro)
          .need(DialectHeader, Each->Where);
}

void mendConversions(RuleContext &Context) {
  mendOperations(Context);
  coverSkippedComparisons(Context);
  convertThroughFloat(Context);
  StringRef Title = "let the index convert as it does in CUDA";
  StringRef Problem = "HIP's indices, uint3 and dim3 do not convert to each "
                      "other; copy x, y and z";
  wrapInMacro(Context, FactKind::IndexUse, "WAVELIFT_INDEX", Title, Problem);
  wrapInMacro(Context, FactKind::SizeUse, "WAVELIFT_SIZE", Title, Problem);
  wrapInMacro(
      Context, FactKind::SignedMember, "WAVELIFT_SIGNED",
      "keep the member a signed char",
      "this member is a 'char' in HIP and a 'signed char' in CUDA; cast it");
}

} // namespace wavelift
