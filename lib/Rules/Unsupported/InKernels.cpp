// Dynamic parallelism: device code that launches kernels or calls the runtime.
// The names all have counterparts, but those work only on the host.

#include "wavelift/Analysis/Outline.h"
#include "wavelift/ApiMap/ApiMap.h"
#include "wavelift/Rules/RuleContext.h"

using namespace llvm;

namespace wavelift {

static bool isDeviceOnly(const TokenFile &File, const FunctionHead &Head) {
  auto Has = [&](StringRef Specifier) {
    return any_of(File.tokens({Head.First, Head.Name}),
                  [&](const Token &T) { return T.is(Specifier); });
  };
  return Has("__global__") || (Has("__device__") && !Has("__host__"));
}

static bool callsRuntime(const Program &Code, TokenRef At) {
  StringRef Name = Code.token(At).Text;
  if (!Name.starts_with("cuda"))
    return false;
  const NameEntry *Entry = findName(Name);
  return Entry && Entry->Kind == NameKind::Function &&
         Entry->Library == "runtime" && !Entry->Target.empty() &&
         !Code.isUsers(At);
}

void reportDynamicParallelism(RuleContext &Ctx) {
  const Program &Code = Ctx.Code;
  for (const ProgramFile &File : Code.files())
    for (const FunctionHead &Head :
         Code.facts<findOutlines>()[File.id()].Functions) {
      const TokenFile &Tokens = File.Tokens;
      if (Head.Body == NoIndex || !isDeviceOnly(Tokens, Head))
        continue;
      TokenIndex End = std::min(Tokens[Head.Body].Partner, Tokens.size());
      for (TokenIndex I = Head.Body; I < End; ++I)
        if (Tokens.launchAt(I))
          Ctx.report(Level::Error, Tokens.range(I),
                     "kernels on AMD GPUs cannot launch kernels; launch from "
                     "the host, or keep a work queue in a persistent kernel");
        else if (callsRuntime(Code, {File.id(), I}))
          Ctx.report(Level::Error, Tokens.range(I),
                     "kernels on AMD GPUs cannot call '" + Tokens[I].Text +
                         "'; call it from the host, or use malloc and memcpy "
                         "for a kernel's own memory");
    }
}

} // namespace wavelift
