// What nvcc accepts and Clang does not, or reads differently.
//
//   kernel << <grid, block >> >(x);   ->   kernel <<<grid, block >>>(x);

#include "Dialect.h"

using namespace llvm;

namespace wavelift {

static void joinChevrons(RuleContext &Context, const TokenFile &File) {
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
    joinChevrons(Context, File.Tokens);
  addImplicitHeaders(Context);
  unifyQualifiers(Context);
  skipSharedConstructors(Context);
  preferUsersOperators(Context);
  signCharMembers(Context);
  mendSpellings(Context);
}

} // namespace wavelift
