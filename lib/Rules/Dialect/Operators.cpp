// Keeps the project's operators on vectors ahead of HIP's element-wise ones.
//
//   float2 operator*(float2, float2)
//   float2 WAVELIFT_PREFERRED operator*(float2, float2)

#include "Dialect.h"

using namespace llvm;

namespace wavelift {

static bool follows(const Program &Code, Range Where, StringRef Macro) {
  TokenRef At = Code.tokenAt(Where);
  return Code.token(At).is(Macro) ||
         Code.tokens(At.File).before(At.Index).is(Macro);
}

static bool isInMacro(const Program &Code, Range Where) {
  return Code.tokens(Where.File).macroAround(Code.tokenAt(Where).Index);
}

static void breakTie(RuleContext &Context, const Fact &Operator) {
  const Program &Code = Context.Code;
  Range Where = Operator.Where;
  StringRef Title = "prefer the project's operator to HIP's";
  bool IsElementWise = Operator.Parts.size() == 1 && Operator.Parts[0] &&
                       !isInMacro(Code, Where) && !isDisputed(Code, Operator);
  if (follows(Code, Where, "WAVELIFT_PREFERRED") ||
      (IsElementWise &&
       follows(Code, Operator.Parts[0], "WAVELIFT_ELEMENT_WISE")))
    return;
  if (IsElementWise) {
    Context.change(Where, Title)
        .insertBefore(Operator.Parts[0], "WAVELIFT_ELEMENT_WISE ")
        .need(DialectHeader, Operator.Parts[0]);
    return;
  }
  Context.change(Where, Title)
      .insertBefore(Where, "WAVELIFT_PREFERRED ")
      .need(DialectHeader, Where);
  if (Code.file(Where.File).InHostUnit)
    Context.report(Level::Remark, Where,
                   "only Clang can prefer this operator to HIP's own; compile "
                   "the host files that use it with Clang");
}

/// Adds an overload that converts the scalar, so that HIP's is never chosen.
static void convertScalar(RuleContext &Context, const Fact &Operator) {
  const Program &Code = Context.Code;
  if (isInMacro(Code, Operator.Where) ||
      is_contained(Operator.Parts, Range())) {
    breakTie(Context, Operator);
    Context.report(
        Level::Error, Operator.Where,
        "HIP's element-wise operator is used instead of this one where the "
        "scalar operand needs a conversion; if they differ, cast the operand");
    return;
  }
  Range Start = Operator.Parts[0], Body = Operator.Parts[1];
  if (Code.token(Code.tokenAt(Body.finish()))
          .Text.starts_with("WAVELIFT_SCALAR_"))
    return;
  Context
      .change(Operator.Where,
              "use the project's operator for every scalar type")
      .insertAfter(Body,
                   formatv("\n{0}WAVELIFT_SCALAR_{1}({2}, {3}, {4})",
                           Code.sources()[Start.File].indentAt(Start.Begin),
                           Operator.Numbers[0] == 0 ? "RIGHT" : "LEFT",
                           Context.portedText(Operator.Parts[2]), Operator.Text,
                           Context.portedText(Operator.Parts[3])))
      .need(DialectHeader, Start);
}

void preferUsersOperators(RuleContext &Context) {
  for (const Fact &Each : factsOf(Context.Code, FactKind::TiedOperator))
    breakTie(Context, Each);
  for (const Fact &Each : factsOf(Context.Code, FactKind::ScalarOperator))
    convertScalar(Context, Each);
  for (const Fact &Each : factsOf(Context.Code, FactKind::GenericOperator))
    Context.report(Level::Error, Each.Where,
                   "for a built-in vector type, HIP's element-wise operator is "
                   "used instead of this template; if they differ, write the "
                   "operator for each vector type");
}

} // namespace wavelift
