// What nvcc accepts and Clang does not, or reads differently.
//
//   kernel << <grid, block >> >(x);   ->   kernel <<<grid, block >>>(x);

#include "Dialect.h"

using namespace llvm;

namespace wavelift {

bool isWrappedIn(const Program &Code, Range Where, StringRef Macro) {
  TokenRef At = Code.tokenAt(Where);
  const TokenFile &File = Code.tokens(At.File);
  return File[At.Index].is(Macro) || File.before(At.Index, 2).is(Macro);
}

static void mendLaunches(RuleContext &Context, const TokenFile &File) {
  for (TokenIndex I = 0; I < File.size(); ++I) {
    if (!File[I].Text.starts_with("<") || File[I].Kind == TokenKind::Prose)
      continue;
    std::optional<LaunchTokens> Launch = File.launchAt(I);
    if (!Launch)
      continue;
    for (TokenSpan Half : {Launch->Open, Launch->Close})
      if (Half.size() > 1)
        Context.change(File.range(Half), "join a launch's chevrons")
            .replace(File.range(Half),
                     std::string(3, File[Half.First].Text[0]));
    I = Launch->Open.End - 1;
  }
}

void runDialect(RuleContext &Context) {
  for (const ProgramFile &File : Context.Code.files())
    mendLaunches(Context, File.Tokens);
  addImplicitHeaders(Context);
  mendLeniencies(Context);
  skipSharedConstructors(Context);
  preferUsersOperators(Context);
  mendLists(Context);
  mendSpellings(Context);
  mendConversions(Context);
  mendUndefinedCode(Context);
  reportAlignments(Context);
  mendCodePages(Context);
}

} // namespace wavelift
