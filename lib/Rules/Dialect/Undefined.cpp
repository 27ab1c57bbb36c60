// Mends what is undefined in C++ and works on NVIDIA's GPUs, so that it holds
// whatever the compiler and its flags are.
//
//   (1u << count) - 1   ->   unsigned(1ull << count) - 1

#include "Dialect.h"

using namespace llvm;

namespace wavelift {

static Fix &mend(RuleContext &Context, Range Where, const Twine &Hazard,
                 const Twine &Title) {
  Fix &Remedy = Context.report(Level::Warning, Where, Hazard).fix(Title);
  Remedy.BothVendors = true;
  return Remedy;
}

static void addReturns(RuleContext &Context) {
  const Program &Code = Context.Code;
  StringRef Hazard = "this function can end without a value, and Clang deletes "
                     "the paths on which it does";
  for (const Fact *Each : Context.agreed(FactKind::FallsOffEnd, Hazard)) {
    Range Brace = Each->Where;
    if (!Code.file(Brace.File).InDeviceUnit)
      continue;
    if (Each->Text.empty()) {
      Context.report(Level::Error, Brace, Hazard + "; return one");
      continue;
    }
    const SourceFile &Source = Code.sources()[Brace.File];
    const TokenFile &File = Code.tokens(Brace.File);
    TokenIndex Close = File.at(Brace.Begin);
    Range Line = Source.lineAt(Brace.Begin);
    std::string Statement = "return " + Each->Text + ";";
    Fix &Remedy = mend(Context, Brace, Hazard, "return a value");
    if (File.directiveOf(Close) || File[Close].Partner == NoIndex ||
        !Source.text({Brace.File, Line.Begin, Brace.Begin}).trim().empty()) {
      Remedy.insertBefore(Brace, Statement + " ");
      continue;
    }
    TokenIndex First = File[Close].Partner + 1;
    while (File.directiveOf(First))
      ++First;
    Remedy.insertBefore(Line, Source.indentAt(File[First].Begin) +
                                  (First == Close ? "  " : "") + Statement +
                                  "\n");
  }
}

static void setArguments(RuleContext &Context) {
  StringRef Hazard = "this variable may be passed before it is set, and Clang "
                     "then takes the branch that sets it to be always run";
  for (const Fact *Each : Context.agreed(FactKind::UnsetArgument, Hazard))
    mend(Context, Each->Where, Hazard, "give it a first value")
        .insertAfter(Each->Parts[0], Each->Text);
}

static void widenShifts(RuleContext &Context) {
  StringRef Hazard = "NVIDIA's GPUs shift all bits out for a count of 32, and "
                     "AMD's shift none";
  for (const Fact *Each : Context.agreed(FactKind::WideShift, Hazard)) {
    Range Shifted = Each->Parts[0];
    StringRef Text = Shifted && Each->Where.contains(Shifted)
                         ? Context.Code.text(Shifted)
                         : "";
    Fix &Remedy = mend(Context, Each->Where, Hazard, "shift in 64 bits");
    // The parentheses around it serve for the cast.
    const TokenFile &File = Context.Code.tokens(Each->Where.File);
    auto [First, End] = File.span(Each->Where);
    const Token &Outer = File.before(First, 2);
    bool HasParentheses =
        File.before(First).is("(") && File[First - 1].Partner == End &&
        (Outer.Kind == TokenKind::Punctuation || Outer.is("return")) &&
        !Outer.isOneOf({")", ">", "]"});
    Remedy.insertBefore(HasParentheses ? File.range(First - 1) : Each->Where,
                        Each->Text + (HasParentheses ? "" : "("));
    if (!Text.empty() && isDigit(Text.front()) && all_of(Text, isAlnum))
      Remedy.replace(Shifted, Text.rtrim("uU") + "ull");
    else
      Remedy.insertBefore(Each->Where, "1ull * ");
    if (!HasParentheses)
      Remedy.insertAfter(Each->Where, ")");
  }
}

static void saturateConstants(RuleContext &Context) {
  StringRef Hazard = "this is out of the integer's range; NVIDIA's GPUs give "
                     "its nearest value, and Clang gives any";
  for (const Fact *Each : Context.agreed(FactKind::SaturatedConstant, Hazard))
    if (Each->Text.empty())
      Context.report(Level::Error, Each->Where,
                     Hazard + "; use std::numeric_limits");
    else
      mend(Context, Each->Where, Hazard, "convert to the nearest value")
          .wrap(Each->Where, "wavelift::saturate<" + Each->Text + ">")
          .need("wavelift/saturate.h", Each->Where);
}

void mendUndefinedCode(RuleContext &Context) {
  addReturns(Context);
  setArguments(Context);
  widenShifts(Context);
  saturateConstants(Context);
}

} // namespace wavelift
