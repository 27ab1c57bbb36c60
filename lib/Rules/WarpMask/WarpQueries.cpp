// The part of warp-mask that makes the host see pinned warps too:
//
//   cudaGetDeviceProperties(&p, 0);      launch(n * p.warpSize);
//   waveliftGetDeviceProperties(&p, 0);  launch(n * p.warpSize);
//
// The query is wrapped, not the read, because the properties are passed around.

#include "wavelift/Analysis/WarpDomains.h"
#include "wavelift/Rules/RuleContext.h"

using namespace llvm;

namespace wavelift {

static constexpr StringLiteral QueryHeader = "wavelift/warp_query.h";

static void wrap(RuleContext &Ctx, TokenRef Query, StringRef Wrapper) {
  Range Where = Ctx.Code.range(Query);
  Ctx.changeOrMend(Query, "report 32-lane warps to the host",
                   "the warp size from this query is 64 on some GPUs, but the "
                   "kernels assume 32")
      .replace(Where, Wrapper)
      .need(QueryHeader, Where);
}

static std::vector<TokenRef> callsOf(const Program &Code,
                                     std::initializer_list<StringRef> Names) {
  std::vector<TokenRef> Calls;
  for (StringRef Name : Names)
    for (TokenRef At : Code.toolkitUses(Name))
      if (!is_contained(Code.declarationsOf(Name), At))
        Calls.push_back(At);
  return Calls;
}

/// The call that has the token as one of its arguments.
static TokenRef callAround(const Program &Code, TokenRef At) {
  return {At.File, Code.token(At).Enclosing - 1};
}

static void pinAttributeQueries(RuleContext &Ctx, const WarpDomains &Domains) {
  const Program &Code = Ctx.Code;
  std::vector<TokenRef> Queries =
      callsOf(Code, {"cudaDeviceGetAttribute", "cuDeviceGetAttribute",
                     "hipDeviceGetAttribute"});
  auto Wrap = [&](TokenRef Query) {
    wrap(Ctx, Query,
         Code.token(Query).is("cuDeviceGetAttribute")
             ? "waveliftDriverGetAttribute"
             : "waveliftDeviceGetAttribute");
  };
  bool IsPassedAround = !Ctx.options().SeesWholeProject;
  for (TokenRef At :
       callsOf(Code, {"cudaDevAttrWarpSize", "CU_DEVICE_ATTRIBUTE_WARP_SIZE",
                      "hipDeviceAttributeWarpSize"})) {
    TokenRef Call = callAround(Code, At);
    if (Domains.Native.contains(At) ||
        Code.token(Call).Text.starts_with("wavelift"))
      continue;
    if (is_contained(Queries, Call))
      Wrap(Call);
    else
      IsPassedAround = true;
  }
  if (!IsPassedAround)
    return;
  for (TokenRef Query : Queries) {
    const TokenFile &Tokens = Code.tokens(Query.File);
    std::optional<CallTokens> Call = Tokens.callAfter(Query.Index);
    StringRef Attribute = Call && Call->Arguments.size() == 3
                              ? Tokens[Call->Arguments[1].First].Text
                              : "";
    if (!Attribute.starts_with("cudaDevAttr") &&
        !Attribute.starts_with("CU_DEVICE_") &&
        !Attribute.starts_with("hipDeviceAttribute") && !Code.isHipCode(Query))
      Wrap(Query);
  }
}

static void pinPropertyQueries(RuleContext &Ctx, const WarpDomains &Domains) {
  const Program &Code = Ctx.Code;
  std::vector<TokenRef> Pinned;
  bool HasNative = false;
  for (TokenRef At : Code.occurrences("warpSize")) {
    if (!Code.tokens(At.File).before(At.Index).isOneOf({".", "->"}) ||
        Code.branch(At).Compiled == BranchUse::NvidiaOnly)
      continue;
    if (Domains.Native.contains(At))
      HasNative = true;
    else
      Pinned.push_back(At);
  }
  if (Pinned.empty() && (Ctx.options().SeesWholeProject || HasNative))
    return;
  std::vector<TokenRef> Queries =
      callsOf(Code, {"cudaGetDeviceProperties", "cudaGetDeviceProperties_v2",
                     "hipGetDeviceProperties"});
  auto Nearness = [&](TokenRef A, TokenRef B) {
    return std::pair(Code.shareUnit(A.File, B.File),
                     sharedFolders(Code.sources()[A.File].path(),
                                   Code.sources()[B.File].path()));
  };
  for (TokenRef Query : Queries) {
    // In a tree of several programs, a query serves only the nearest reads.
    auto IsServed = [&](TokenRef Read) {
      if (Code.isHipCode(Query) && !Code.isHipCode(Read))
        return false;
      auto Own = Nearness(Query, Read);
      return Own.first ||
             Own.second >=
                 sharedFolders(Code.root() + "/", Code.root() + "/") + 1 ||
             none_of(Queries, [&](TokenRef Other) {
               return Nearness(Other, Read).second > Own.second;
             });
    };
    if (Pinned.empty() ? !Code.isHipCode(Query) : any_of(Pinned, IsServed))
      wrap(Ctx, Query, "waveliftGetDeviceProperties");
  }
  if (!Queries.empty() || !Ctx.options().SeesWholeProject ||
      !Code.occurrences("waveliftGetDeviceProperties").empty() ||
      !Code.declarationsOf("warpSize").empty())
    return;
  for (TokenRef Read : Pinned)
    Ctx.report(Level::Error, Code.range(Read),
               "these properties are filled in out of view, so this warp size "
               "is 64 on some GPUs while the ported kernels work in 32-lane "
               "warps; use 32, or query with waveliftGetDeviceProperties");
}

void pinHostQueries(RuleContext &Ctx) {
  const WarpDomains &Domains = Ctx.Code.facts<findWarpDomains>();
  pinAttributeQueries(Ctx, Domains);
  pinPropertyQueries(Ctx, Domains);
}

} // namespace wavelift
