// Spellings that nvcc lets pass, and Clang does not.
//
//   register int i;   ->   int i;

#include "Dialect.h"

using namespace llvm;

namespace wavelift {

/// C++17 took it away, and nvcc's host compilers only warn of that.
static void dropRegister(RuleContext &Context, const ProgramFile &In) {
  const TokenFile &File = In.Tokens;
  for (TokenIndex I = 0; I < File.size(); ++I) {
    const Token &T = File[I];
    if (T.is("register") && File.after(I).isIdentifier() &&
        !File.isMacroName(I))
      Context.change(File.range(I), "drop 'register'")
          .replace({In.id(), T.Begin, File[I + 1].Begin}, "");
  }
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
    dropRegister(Context, File);
  }
}

} // namespace wavelift
