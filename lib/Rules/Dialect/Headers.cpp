// The declarations that nvcc supplies without an #include: parts of the
// C library, the half types, and host overloads of min, max and some math
// functions.

#include "Dialect.h"
#include "wavelift/ApiMap/ApiMap.h"
#include "wavelift/ApiMap/Intrinsics.h"

using namespace llvm;

namespace wavelift {

namespace {

/// Reads a unit in the order in which the preprocessor does, to find whether it
/// uses something before it includes a header that provides it.
class FirstUse {
public:
  FirstUse(const Program &Code, function_ref<bool(TokenRef)> IsUse,
           function_ref<bool(StringRef)> Provides)
      : Code(Code), IsUse(IsUse), Provides(Provides) {}

  std::optional<TokenRef> find(FileId Main) {
    scan(Main);
    return Use;
  }

private:
  /// Returns whether the search is over.
  bool scan(FileId Id) {
    if (!Seen.insert(Id).second)
      return false;
    const TokenFile &File = Code.tokens(Id);
    for (TokenRef At{Id, 0}; At.Index < File.size(); ++At.Index) {
      if (Code.branch(At).Compiled <= BranchUse::Never)
        continue;
      const Directive *Line = File.directiveOf(At.Index);
      if (Line && Line->Kind == DirectiveKind::Include &&
          At.Index == Line->All.First) {
        FileId To = Code.file(Id).included(*Line);
        if (To != NoFile ? scan(To) : Provides(Line->Name))
          return true;
      } else if (!Line && IsUse(At)) {
        Use = At;
        return true;
      }
    }
    return false;
  }

  const Program &Code;
  function_ref<bool(TokenRef)> IsUse;
  function_ref<bool(StringRef)> Provides;
  DenseSet<FileId> Seen;
  std::optional<TokenRef> Use;
};

} // namespace

static bool includesAnyOf(const Program &Code, const Unit &Each,
                          function_ref<bool(StringRef)> Matches) {
  for (FileId Id : Each.Files)
    for (const Directive &Line : Code.tokens(Id).directives())
      if (Line.Kind == DirectiveKind::Include && Matches(Line.Name) &&
          Code.branch({Id, Line.All.First}).Compiled == BranchUse::Likely)
        return true;
  return false;
}

static void includeToolkitHeader(RuleContext &Context, TokenRef At,
                                 StringRef Header) {
  Range Where = Context.Code.range(At);
  StringRef Target = findHeader(Header)->Targets.front();
  Fix &Remedy = Context.change(Where, "include " + Header);
  Remedy.need(Context.isDual() ? Header : Target, Where);
  if (Context.isDual())
    Remedy.Aliases.push_back({Alias::Header, Header.str(), {Target.str()}});
}

/// Projects define `__shfl` to stand for its successor. HIP's header for half
/// still declares it, and so must not be read after that.
static void precedeShuffleMacros(RuleContext &Context) {
  const Program &Code = Context.Code;
  auto IsOldShuffle = [](StringRef Name) {
    const Intrinsic &Row = intrinsicNamed(Name);
    return Row.Is == Primitive::Shuffle &&
           Row.Spelled == Intrinsic::Form::Legacy;
  };
  for (StringRef Name : make_filter_range(warpIntrinsics(), IsOldShuffle))
    for (TokenRef At : Code.macroDefinitions(Name))
      if (Code.file(At.File).InDeviceUnit && !Code.isHipCode(At) &&
          Code.branch(At).Compiled == BranchUse::Likely)
        includeToolkitHeader(Context, At, "cuda_fp16.h");
}

/// CUDA's libraries include the header of a number type, and HIP's may not.
static void addNumberHeader(RuleContext &Context, StringRef Header,
                            ArrayRef<StringRef> Types) {
  const Program &Code = Context.Code;
  auto IsUse = [&](TokenRef At) {
    // A variable may be called `half`.
    const TokenFile &File = Code.tokens(At.File);
    const Token &Next = File.after(At.Index);
    return is_contained(Types, File[At.Index].Text) && !Code.isHipCode(At) &&
           (File[At.Index].Text != "half" || Next.isIdentifier() ||
            File.before(At.Index).is("<") ||
            File.before(At.Index, 2).is("sizeof") ||
            (Next.is("*") &&
             File.before(At.Index).isOneOf({"const", "(", ",", ";", "{"})));
  };
  StringRef Target = findHeader(Header)->Targets.front();
  auto Provides = [&](StringRef Name) {
    const HeaderEntry *Entry = findHeader(Name);
    return Name == Target || (Entry && is_contained(Entry->Targets, Target));
  };
  auto IsLibrary = [](StringRef Name) {
    return findHeader(Name) &&
           (Name.starts_with("cublas") || Name.starts_with("cusparse") ||
            Name.starts_with("cusolver") || Name.starts_with("cuda_fp") ||
            Name.starts_with("cuda_bf") || Name.starts_with("cub/") ||
            Name == "nccl.h");
  };
  for (const Unit &Each : Code.units()) {
    if (Each.IsHip || !includesAnyOf(Code, Each, IsLibrary))
      continue;
    std::optional<TokenRef> At =
        FirstUse(Code, IsUse, Provides).find(Each.Main);
    if (!At)
      continue;
    includeToolkitHeader(Context, *At, Header);
  }
}

/// Whether the name is called, with no object and in no namespace.
static bool isFreeCall(const Program &Code, TokenRef At) {
  const TokenFile &File = Code.tokens(At.File);
  const Token &Before = File.before(At.Index);
  if (Before.is("::"))
    return File.after(At.Index).is("(") &&
           (!File.before(At.Index, 2).isIdentifier() ||
            File.before(At.Index, 2).is("return")) &&
           !File.before(At.Index, 2).Text.ends_with(">");
  return File.after(At.Index).is("(") && !Before.isOneOf({".", "->"}) &&
         (!Before.isIdentifier() || Before.isOneOf({"return", "else"}) ||
          (File.macroAround(At.Index) &&
           File.macroAround(At.Index)->Body.First == At.Index));
}

/// Whether each call at the token is to the project's own function, or passes
/// the \p Test. False where no parse reaches.
static bool allCalls(const Program &Code, TokenRef At,
                     function_ref<bool(const FunctionUse &)> Test) {
  ArrayRef<FunctionUse> Calls = nodesNamedAt(Code, At);
  return !Calls.empty() && all_of(Calls, [&](const FunctionUse &Call) {
    return (Call.Site->Callee && Call.Site->Name.contains(':')) || Test(Call);
  });
}

static bool isCalledOnDevice(const Program &Code, TokenRef At) {
  return isInDeviceFunction(Code, At) ||
         allCalls(Code, At, [](const FunctionUse &Call) {
           return isDeviceOnly(Call.In);
         });
}

/// Includes a C header for the calls of \p Names in the units that \p Lack it.
static void addStandardHeader(RuleContext &Context, StringRef Header,
                              StringRef Names,
                              function_ref<bool(const Unit &)> Lacks) {
  const Program &Code = Context.Code;
  std::vector<bool> Lacking;
  for (const Unit &Each : Code.units())
    Lacking.push_back(!Each.IsHip && Lacks(Each));
  bool IsMath = Header == "math.h";
  for (StringRef Name : split(Names, ' '))
    for (TokenRef At : Code.occurrences(Name)) {
      bool InStd =
          !IsMath && Code.tokens(At.File).before(At.Index, 2).is("std");
      if ((InStd || isFreeCall(Code, At)) &&
          !(IsMath && isCalledOnDevice(Code, At)) &&
          any_of(Code.file(At.File).Units,
                 [&](uint32_t U) { return Lacking[U]; }))
        Context.change(Code.range(At), "include " + Header + ", as nvcc does")
            .need(InStd ? "cstring" : Header, Code.range(At));
    }
}

static void addStandardHeaders(RuleContext &Context) {
  const Program &Code = Context.Code;
  auto Includes = [&](const Unit &Each, ArrayRef<StringRef> Headers) {
    return includesAnyOf(Code, Each, [&](StringRef Name) {
      return is_contained(Headers, Name);
    });
  };
  // Several of the toolkit's headers include it for host files too.
  addStandardHeader(
      Context, "string.h",
      "memcpy memset memmove memcmp memchr strlen strnlen strcmp strncmp "
      "strcpy "
      "strncpy strcat strncat strchr strrchr strstr strtok strdup strspn "
      "strcspn "
      "strcasecmp strncasecmp strerror",
      [&](const Unit &Each) {
        return !Includes(Each, {"string.h", "cstring", "memory.h"}) &&
               (Each.HasDeviceCode ||
                includesAnyOf(Code, Each, [](StringRef Name) {
                  const HeaderEntry *Header = findHeader(Name);
                  return Header && Header->Library != "python";
                }));
      });
  // Without it, the host has only C's functions, and abs(-0.5f) is zero.
  addStandardHeader(Context, "math.h",
                    "abs isnan isinf isfinite isnormal signbit fpclassify fabs "
                    "sqrt cbrt pow exp "
                    "exp2 expm1 log log2 log10 log1p sin cos tan asin acos "
                    "atan atan2 sinh cosh "
                    "tanh erf erfc hypot fmod modf fma",
                    [&](const Unit &Each) {
                      return Each.HasDeviceCode && !Includes(Each, {"math.h"});
                    });
}

/// HIP's min and max get ints right, and on the device floats and doubles too.
static bool hasPlainArguments(const Program &Code, TokenRef At) {
  return allCalls(Code, At, [](const FunctionUse &Call) {
    auto TypeOf = [](const Node *Argument) {
      return *(Argument->IsImplicit && Argument->Kind == NodeKind::Cast
                   ? (*Argument)[0]
                   : Argument)
                  ->Of;
    };
    auto IsInt = [&](const Node *Argument) {
      Type Of = TypeOf(Argument);
      return Of.Kind == TypeKind::Integer && Of.Size == 4 && Of.IsSigned;
    };
    auto IsReal = [&](const Node *Argument) {
      return TypeOf(Argument).Kind == TypeKind::Floating;
    };
    auto IsRecord = [&](const Node *Argument) {
      return TypeOf(Argument).Kind == TypeKind::Record;
    };
    ArrayRef<const Node *> Arguments = Call.Site->arguments();
    return all_of(Arguments, IsInt) ||
           (Call.Site->Callee && any_of(Arguments, IsRecord)) ||
           (isDeviceOnly(Call.In) && any_of(Arguments, IsReal));
  });
}

static void
addOverloads(RuleContext &Context, StringRef Name, StringRef Header,
             function_ref<bool(const Program &, TokenRef)> HipWillDo) {
  const Program &Code = Context.Code;
  std::vector<TokenRef> Macros = Code.macroDefinitions(Name);
  DenseSet<FileId> Done;
  for (TokenRef At : Code.occurrences(Name)) {
    auto IsInForce = [&](TokenRef Macro) {
      return Macro.File == At.File && Macro.Index < At.Index &&
             Code.token(Macro).InBranch == 0;
    };
    if (Done.contains(At.File) || !Code.file(At.File).InDeviceUnit ||
        Code.isHipCode(At) || Code.branch(At).Compiled <= BranchUse::Never ||
        !isFreeCall(Code, At) || any_of(Macros, IsInForce) ||
        (HipWillDo && HipWillDo(Code, At)))
      continue;
    if (Code.token(At).InBranch == 0)
      Done.insert(At.File);
    Context.change(Code.range(At), "declare nvcc's overloads of '" + Name + "'")
        .need(Header, Code.range(At));
  }
}

/// A constructor's `y0(0)` is no call at all.
static bool isCalledOnHost(const Program &Code, TokenRef At) {
  if (nodesNamedAt(Code, At).empty())
    return !isInDeviceFunction(Code, At) &&
           !Code.tokens(At.File).macroAround(At.Index);
  return allCalls(Code, At, [](const FunctionUse &Call) {
    return !Call.In || (!Call.In->IsDevice && !Call.In->IsKernel);
  });
}

void addImplicitHeaders(RuleContext &Context) {
  addStandardHeaders(Context);
  precedeShuffleMacros(Context);
  addNumberHeader(Context, "cuda_fp16.h",
                  {"half", "half2", "__half", "__half2"});
  addNumberHeader(
      Context, "cuda_bf16.h",
      {"nv_bfloat16", "nv_bfloat162", "__nv_bfloat16", "__nv_bfloat162"});
  for (StringRef Name : {"min", "max"})
    addOverloads(Context, Name, "wavelift/minmax.h", hasPlainArguments);
  StringRef Math = "wavelift/host_math.h";
  for (StringRef Name : {"sincos", "sincospi"})
    addOverloads(Context, Name, Math, nullptr);
  addOverloads(Context, "sincospif", Math, isCalledOnDevice);
  for (StringRef Name : {"rsqrt", "rcbrt", "sinpi", "cospi", "erfinv",
                         "erfcinv", "erfcx", "normcdf", "normcdfinv"}) {
    addOverloads(Context, Name, Math, nullptr);
    addOverloads(Context, (Name + "f").str(), Math, isCalledOnDevice);
  }
  for (StringRef Name :
       {"exp10", "j0", "j1", "y0", "y1", "cyl_bessel_i0", "cyl_bessel_i1"})
    addOverloads(Context, Name, Math, isCalledOnHost);
}

} // namespace wavelift
