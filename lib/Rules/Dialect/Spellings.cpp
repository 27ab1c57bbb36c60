// Spellings that nvcc lets pass, and Clang does not.
//
//   register int i;   ->   int i;

#include "Dialect.h"

using namespace llvm;

namespace wavelift {

/// What C++11 and C++17 took away, and nvcc's host compilers only warn of.
static void mendOldSyntax(RuleContext &Context, const ProgramFile &In) {
  const TokenFile &File = In.Tokens;
  for (TokenIndex I = 0; I < File.size(); ++I) {
    const Token &T = File[I];
    if (T.is("register") && File.after(I).isIdentifier() &&
        !File.isMacroName(I))
      Context.change(File.range(I), "drop 'register'")
          .replace({In.id(), T.Begin, File[I + 1].Begin}, "");
    if (T.Kind != TokenKind::String)
      continue;
    StringRef Suffix = T.Text.rsplit('"').second;
    if (Suffix.empty() && File.after(I).Begin == T.End)
      Suffix = File.after(I).Text;
    if (Suffix.starts_with("PRI") || Suffix.starts_with("SCN")) {
      uint32_t At = T.End - T.Text.rsplit('"').second.size();
      Context.change(File.range(I), "set the macro apart from the string")
          .replace({In.id(), At, At}, " ");
    }
  }
}

static bool isUnrollPragma(const TokenFile &File, const Directive *Line) {
  return Line && Line->Kind == DirectiveKind::Pragma &&
         File[Line->Body.First].isOneOf({"unroll", "nounroll"});
}

/// Whether the statement at the token is plainly no loop. A name that stands
/// alone or is called may be a macro for one.
static bool isNoLoop(const Program &Code, TokenRef At) {
  const TokenFile &File = Code.tokens(At.File);
  if (const Directive *Line = File.directiveOf(At.Index))
    return isUnrollPragma(File, Line);
  const Token &First = File[At.Index];
  if (First.isOneOf({"for", "while", "do", "["}) ||
      First.Kind == TokenKind::End)
    return false;
  if (!First.isIdentifier() || First.isOneOf({"if", "switch"}))
    return true;
  return Code.macroDefinitions(First.Text).empty() &&
         First.Text.upper() != First.Text && !File.after(At.Index).is("(");
}

/// nvcc ignores the pragma where no loop follows.
static void dropStrayUnrolls(RuleContext &Context, const ProgramFile &In) {
  const TokenFile &File = In.Tokens;
  for (const Directive &Line : File.directives())
    if (isUnrollPragma(File, &Line) &&
        isNoLoop(Context.Code, {In.id(), Line.All.End}))
      Context.change(File.range(Line.All), "disable a pragma that has no loop")
          .insertBefore(File.range(Line.All), "// ");
}

/// Some projects declare the indices for their editor, in CUDA's types.
static void hideIndexDeclarations(RuleContext &Context) {
  const Program &Code = Context.Code;
  for (StringRef Name : {"threadIdx", "blockIdx", "blockDim", "gridDim"})
    for (TokenRef At : Code.occurrences(Name)) {
      const TokenFile &File = Code.tokens(At.File);
      if (!File.before(At.Index, 3).is("extern") ||
          !File.after(At.Index).is(";") || File.directiveOf(At.Index) ||
          !Code.file(At.File).InDeviceUnit || Code.isHipCode(At))
        continue;
      Range Where = File.range({At.Index - 3, At.Index + 2});
      Context.change(Where, "leave the index for HIP to declare")
          .insertBefore(Where, "#ifndef __HIP__\n")
          .insertAfter(Where, "\n#endif");
    }
}

void mendSpellings(RuleContext &Context) {
  hideIndexDeclarations(Context);
  for (const ProgramFile &File : Context.Code.files()) {
    if (!File.InDeviceUnit || File.IsHip)
      continue;
    mendOldSyntax(Context, File);
    dropStrayUnrolls(Context, File);
  }
}

} // namespace wavelift
