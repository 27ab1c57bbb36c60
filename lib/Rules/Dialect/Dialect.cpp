// What nvcc accepts and Clang does not, or reads differently.
//
//   kernel << <grid, block >> >(x);   ->   kernel <<<grid, block >>>(x);

#include "Dialect.h"

using namespace llvm;

namespace wavelift {

/// Clang takes no bare list for a grid or a block.
static void nameSizes(RuleContext &Context, const TokenFile &File,
                      const LaunchTokens &Launch) {
  for (TokenIndex I = Launch.Open.End; I < Launch.Close.First; ++I)
    if (File[I].is("{") && File[I].Partner != NoIndex &&
        File[I].Enclosing == File[Launch.Open.First].Enclosing &&
        (I == Launch.Open.End || File[I - 1].is(",")))
      Context.change(File.range(I), "name the type of a launch's size")
          .replace(File.range(I), "dim3(")
          .replace(File.range(File[I].Partner), ")");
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
    nameSizes(Context, File, *Launch);
    I = Launch->Open.End - 1;
  }
}

void runDialect(RuleContext &Context) {
  for (const ProgramFile &File : Context.Code.files())
    mendLaunches(Context, File.Tokens);
  addImplicitHeaders(Context);
  unifyQualifiers(Context);
  skipSharedConstructors(Context);
  preferUsersOperators(Context);
  signCharMembers(Context);
  mendLists(Context);
  mendSpellings(Context);
  mendConversions(Context);
  reportAlignments(Context);
  mendCodePages(Context);
}

} // namespace wavelift
