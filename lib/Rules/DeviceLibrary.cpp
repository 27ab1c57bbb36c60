// The parts of CUDA's device library that a table of names cannot port:
// overloads that HIP lacks, and CUB's warp-wide pieces.
//
//   cub::WarpReduce<float>   ->   hipcub::warp32::WarpReduce<float>

#include "Dialect/Dialect.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace wavelift {

static bool anyInUnitOf(const Program &Code, FileId File,
                        ArrayRef<StringRef> Names) {
  return any_of(Names, [&](StringRef Name) {
    return any_of(Code.occurrences(Name),
                  [&](TokenRef At) { return Code.shareUnit(File, At.File); });
  });
}

/// Whether the call's address is to one of the \p Types, of which "long" stands
/// for the signed integers of 64 bits.
static bool addresses(const Node &Call, ArrayRef<StringRef> Types) {
  const Type *Of = Call.arguments().empty() ? nullptr : Call[1]->Of->Element;
  return Of && is_contained(Types, Of->Kind == TypeKind::Integer &&
                                           Of->Size == 8 && Of->IsSigned
                                       ? "long"
                                       : Of->Name);
}

/// Where no parse reaches, the header does no harm.
static void addOverloads(RuleContext &Context, StringRef Name,
                         ArrayRef<StringRef> Types, StringRef Header) {
  const Program &Code = Context.Code;
  for (TokenRef At : Code.occurrences(Name)) {
    ArrayRef<FunctionUse> Calls = nodesNamedAt(Code, At);
    if (!Code.isHipCode(At) &&
        (Calls.empty() ? Code.tokens(At.File).after(At.Index).is("(") &&
                             anyInUnitOf(Code, At.File, Types)
                       : any_of(Calls, [&](const FunctionUse &Call) {
                           return addresses(*Call.Site, Types);
                         })))
      Context
          .change(Code.range(At), "declare CUDA's overloads of '" + Name + "'")
          .need(Header, Code.range(At));
  }
}

static void addMissingOverloads(RuleContext &Context) {
  static constexpr StringRef Narrow[] = {
      "__nv_bfloat16", "__nv_bfloat162", "nv_bfloat16", "nv_bfloat162",
      "__half",        "__half2",        "half",        "half2"};
  addOverloads(Context, "atomicAdd", Narrow, "wavelift/half_atomics.h");
  addOverloads(Context, "__ldg", ArrayRef(Narrow).take_front(4),
               "wavelift/cache_hints.h");
  for (StringRef Name : {"atomicAdd", "atomicAdd_system"})
    addOverloads(Context, Name, {"float2", "float4"}, "wavelift/atomics.h");
  for (StringRef Name :
       {"atomicAnd", "atomicOr", "atomicXor", "atomicAnd_system",
        "atomicOr_system", "atomicXor_system"})
    addOverloads(Context, Name, {"long", "int64_t"}, "wavelift/atomics.h");
}

/// Whether HIP declares the function too, which CUDA leaves to its users.
static bool clashesWithHip(const Function &F) {
  StringRef Name = F.Name;
  if (!Name.consume_front("atomic"))
    return is_contained({"__lane_id", "__lanemask_eq", "__lanemask_lt",
                         "__lanemask_gt", "__smid", "powi", "powif"},
                        Name);
  Name.consume_back("_system");
  const Type *Of =
      F.Parameters.empty() ? nullptr : F.Parameters[0]->Of->Element;
  return is_contained(
             {"Add", "Sub", "Min", "Max", "Exch", "CAS", "And", "Or", "Xor"},
             Name) &&
         Of &&
         (Of->Kind == TypeKind::Floating ||
          (Of->Kind == TypeKind::Integer && Of->Size == 8));
}

static void preferUsersFunctions(RuleContext &Context) {
  const Program &Code = Context.Code;
  for (const Unit &Each : Code.units()) {
    if (!Each.Syntax || !Each.HasDeviceCode)
      continue;
    for (const Function *F : Each.Syntax->Functions)
      for (Range End : !F->IsDependent && !F->Pattern && clashesWithHip(*F)
                           ? F->ParameterListEnds
                           : ArrayRef<Range>()) {
        const TokenFile &File = Code.tokens(End.File);
        TokenRef Name{End.File, File[File.at(End.Begin)].Partner - 1};
        if (File[Name.Index].is(F->Name) && !Code.isHipCode(Name) &&
            !File.before(Name.Index).is("WAVELIFT_PREFERRED"))
          Context
              .change(Code.range(Name),
                      "prefer the project's function to HIP's")
              .insertBefore(Code.range(Name), "WAVELIFT_PREFERRED ")
              .need(DialectHeader, Code.range(Name));
      }
  }
}

/// Whether the name is written as a member of the namespace or of an alias.
static bool isQualifiedBy(const Program &Code, TokenRef At,
                          StringRef Namespace) {
  const TokenFile &File = Code.tokens(At.File);
  if (!File.before(At.Index).is("::"))
    return false;
  StringRef Written = File.before(At.Index, 2).Text;
  return Written == Namespace ||
         any_of(Code.occurrences(Namespace), [&](TokenRef Use) {
           const TokenFile &Other = Code.tokens(Use.File);
           TokenIndex First = Use.Index - Other.before(Use.Index).is("::");
           return Other.before(First).is("=") &&
                  Other.before(First, 2).is(Written) &&
                  Other.before(First, 3).is("namespace");
         });
}

/// Whether a using directive makes the unqualified name the namespace's.
static bool isOpenedFrom(const Program &Code, TokenRef At,
                         StringRef Namespace) {
  const TokenFile &File = Code.tokens(At.File);
  auto Declares = [&](TokenRef Other) {
    const TokenFile &In = Code.tokens(Other.File);
    return Code.shareUnit(At.File, Other.File) &&
           (In.before(Other.Index)
                .isOneOf({"struct", "class", "using", "define"}) ||
            any_of(nodesNamedAt(Code, Other),
                   [](const FunctionUse &Call) { return Call.Site->Callee; }));
  };
  return !File.before(At.Index).isOneOf({"::", ".", "->"}) &&
         any_of(Code.occurrences(Namespace),
                [&](TokenRef Use) {
                  return Code.tokens(Use.File).before(Use.Index).is(
                             "namespace") &&
                         Code.tokens(Use.File).after(Use.Index).is(";") &&
                         Code.shareUnit(At.File, Use.File);
                }) &&
         none_of(Code.occurrences(Code.token(At).Text), Declares);
}

/// The uses in CUDA code of one of CUB's templates or functions.
static std::vector<TokenRef> cubUses(const Program &Code, StringRef Name) {
  std::vector<TokenRef> Uses;
  for (TokenRef At : Code.occurrences(Name))
    if (!Code.isHipCode(At) &&
        (isQualifiedBy(Code, At, "cub") ||
         (Code.tokens(At.File).after(At.Index).isOneOf({"<", "("}) &&
          isOpenedFrom(Code, At, "cub"))))
      Uses.push_back(At);
  return Uses;
}

static void pinCubWarps(RuleContext &Context) {
  const Program &Code = Context.Code;
  for (StringRef Name : {"WarpReduce",
                         "WarpScan",
                         "WarpExchange",
                         "WarpLoad",
                         "WarpStore",
                         "WarpMergeSort",
                         "LaneId",
                         "WarpId",
                         "WarpMask",
                         "LaneMaskLt",
                         "LaneMaskLe",
                         "LaneMaskGt",
                         "LaneMaskGe",
                         "WARP_SYNC",
                         "WARP_ANY",
                         "WARP_ALL",
                         "WARP_BALLOT",
                         "ShuffleIndex",
                         "ShuffleUp",
                         "ShuffleDown",
                         "LoadDirectWarpStriped",
                         "StoreDirectWarpStriped"})
    for (TokenRef At : cubUses(Code, Name)) {
      const TokenFile &File = Code.tokens(At.File);
      // A declaration such as `WarpReduce(storage)` uses the project's typedef.
      if (!File.before(At.Index).is("::") && File.after(At.Index).is("(") &&
          Name.starts_with("Warp") && Name != "WarpId")
        continue;
      Context.change(Code.range(At), "keep CUB's warps at 32 lanes")
          .insertBefore(Code.range(At), "warp32::")
          .need("wavelift/cub_warp.h", Code.range(At));
    }
  if (Code.occurrences("cub").empty())
    return;
  for (StringRef Name :
       {"WarpStripedToBlocked", "BlockedToWarpStriped", "ScatterToWarpStriped"})
    for (TokenRef At : Code.occurrences(Name))
      if (!Code.isHipCode(At) && Code.tokens(At.File).before(At.Index).is("."))
        Context.report(Level::Error, Code.range(At),
                       "hipCUB stripes items over a whole wavefront, which may "
                       "have 64 lanes; use hipcub::WarpExchange with 32 lanes, "
                       "or the block-striped arrangement");
}

/// hipCUB transposes by wavefront only in blocks of whole wavefronts.
static void transposeByBlock(RuleContext &Context) {
  const Program &Code = Context.Code;
  for (StringRef Name :
       {"BLOCK_LOAD_WARP_TRANSPOSE", "BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED",
        "BLOCK_STORE_WARP_TRANSPOSE", "BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED"})
    for (TokenRef At : Code.occurrences(Name)) {
      if (Code.isHipCode(At) ||
          !(isQualifiedBy(Code, At, "cub") || isOpenedFrom(Code, At, "cub")))
        continue;
      // As in `BlockLoad<T, 128, Items, cub::NAME>`.
      const TokenFile &File = Code.tokens(At.File);
      TokenIndex First = At.Index - 2 * File.before(At.Index).is("::");
      unsigned Threads = 0;
      if (File.before(First, 3).is(",") && File.before(First, 5).is(",") &&
          !File.before(First, 4).Text.getAsInteger(0, Threads) &&
          Threads % 64 == 0)
        continue;
      Context.change(Code.range(At), "transpose in blocks of any size")
          .insertBefore(Code.range(At), "warp32::")
          .need("wavelift/cub_warp.h", Code.range(At));
    }
}

/// CUB and Thrust bring libcu++ with them, and their AMD versions do not.
static void provideLibcudacxx(RuleContext &Context) {
  const Program &Code = Context.Code;
  for (TokenRef At : Code.occurrences("cuda")) {
    const TokenFile &File = Code.tokens(At.File);
    bool IsNested = File.before(At.Index).is("::") &&
                    File.before(At.Index, 2).isIdentifier() &&
                    File.before(At.Index, 2).End == File.before(At.Index).Begin;
    if (Code.isHipCode(At) || IsNested || !File.after(At.Index).is("::"))
      continue;
    const Token &Member = File.after(At.Index, 2);
    if (Member.is("std") ||
        (Member.isOneOf({"minimum", "maximum", "ceil_div"}) &&
         anyInUnitOf(Code, At.File, {"cub", "thrust"})))
      Context.rename(Context.change(Code.range(At), "declare cuda::std"), At,
                     "cuda", "wavelift/cuda_std.h");
    if (Member.isOneOf({"atomic", "atomic_ref"}) &&
        File.after(At.Index, 3).is("<"))
      Context.rename(Context.change(Code.range(At), "declare cuda::atomic"), At,
                     "cuda", "wavelift/cuda_atomic.h");
  }
}

static bool isBuiltAsCxx20(const Program &Code, FileId Id) {
  return all_of(Code.file(Id).Units, [&](uint32_t Index) {
    return any_of(Code.file(Code.units()[Index].Main).Flags,
                  [](StringRef Flag) {
                    return Flag.starts_with("-std=") && Flag.contains("++2");
                  });
  });
}

/// `cuda::std` is mostly the host's library, of which a kernel can call only
/// what is constexpr.
static void reportHostOnlyCalls(RuleContext &Context) {
  const Program &Code = Context.Code;
  StringRef Names =
      "adjacent_difference adjacent_find all_of any_of binary_search "
      "copy_backward copy_if copy_n count count_if cref equal equal_range "
      "exclusive_scan find_if find_if_not for_each generate inclusive_scan "
      "inner_product is_sorted iter_swap lexicographical_compare lower_bound "
      "make_heap "
      "merge mismatch none_of partial_sort partial_sum partition pop_heap "
      "push_heap reduce ref remove remove_if replace reverse rotate search "
      "sort_heap swap_ranges transform transform_reduce unique upper_bound";
  auto IsLibcudacxx = [&](TokenRef At) {
    const TokenFile &File = Code.tokens(At.File);
    StringRef Scope = File.before(At.Index, 2).Text;
    auto NamesIt = [&](TokenRef Alias) {
      const TokenFile &In = Code.tokens(Alias.File);
      TokenIndex I = Alias.Index + 2 + In.after(Alias.Index, 2).is("::");
      return In.after(Alias.Index).is("=") && In[I].is("cuda") &&
             In[I + 2].is("std");
    };
    return File.before(At.Index).is("::") &&
           (Scope == "std" ? File.before(At.Index, 4).is("cuda")
                           : any_of(Code.occurrences(Scope), NamesIt));
  };
  if (Code.occurrences("cuda").empty())
    return;
  for (StringRef Name : split(Names, ' '))
    for (TokenRef At : Code.occurrences(Name))
      if (!Code.isHipCode(At) && isInDeviceFunction(Code, At) &&
          IsLibcudacxx(At) && !isBuiltAsCxx20(Code, At.File))
        Context.report(Level::Error, Code.range(At),
                       "under HIP a kernel can call 'cuda::std::" + Name +
                           "' only from C++20 on; build with -std=c++20, or "
                           "write it out");
}

/// The members that change an optional are constexpr from C++20 on, and
/// `value` throws.
static void reportOptionalMembers(RuleContext &Context) {
  const Program &Code = Context.Code;
  if (Code.occurrences("optional").empty() || Code.occurrences("cuda").empty())
    return;
  for (StringRef Name : {"emplace", "reset", "swap", "value"})
    for (TokenRef At : Code.occurrences(Name)) {
      if (!Code.isHipCode(At) &&
          (Name == "value" || !isBuiltAsCxx20(Code, At.File)) &&
          any_of(nodesNamedAt(Code, At), [&](const FunctionUse &Call) {
            return isDeviceOnly(Call.In) &&
                   Call.Site->Name.ends_with(("std::optional::" + Name).str());
          }))
        Context.report(
            Level::Error, Code.range(At),
            Name == "value"
                ? "under HIP a kernel cannot call 'optional::value', which "
                  "throws; use '*' or 'value_or'"
                : ("under HIP a kernel can call 'optional::" + Name +
                   "' only from C++20 on; build with -std=c++20, or "
                   "assign a whole optional")
                      .str());
    }
}

void runDeviceLibrary(RuleContext &Context) {
  addMissingOverloads(Context);
  preferUsersFunctions(Context);
  pinCubWarps(Context);
  transposeByBlock(Context);
  provideLibcudacxx(Context);
  reportHostOnlyCalls(Context);
  reportOptionalMembers(Context);
}

} // namespace wavelift
