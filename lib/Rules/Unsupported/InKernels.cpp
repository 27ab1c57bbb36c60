// Dynamic parallelism: device code that launches kernels or calls the runtime.
// The names all have counterparts, but those work only on the host.

#include "wavelift/ApiMap/ApiMap.h"
#include "wavelift/Rules/RuleContext.h"

using namespace llvm;

namespace wavelift {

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
  std::set<Range> Bodies;
  for (const Function *F : Code.functions()) {
    Range Body = F->Body->Spelled;
    if (!isDeviceOnly(F) || !Body || !Bodies.insert(Body).second)
      continue;
    const TokenFile &Tokens = Code.tokens(Body.File);
    for (auto [I, End] = Tokens.span(Body); I < End; ++I)
      if (Tokens.launchAt(I))
        Ctx.report(Level::Error, Tokens.range(I),
                   "kernels on AMD GPUs cannot launch kernels; launch from "
                   "the host, or keep a work queue in a persistent kernel");
      else if (callsRuntime(Code, {Body.File, I}))
        Ctx.report(Level::Error, Tokens.range(I),
                   "kernels on AMD GPUs cannot call '" + Tokens[I].Text +
                       "'; call it from the host, or use malloc and memcpy "
                       "for a kernel's own memory");
  }
}

} // namespace wavelift
