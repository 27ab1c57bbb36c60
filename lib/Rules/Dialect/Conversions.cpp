// Comparisons and conversions of CUDA's types that HIP's lack or do otherwise.
//
//   half(brain)   ->   half(static_cast<float>(brain))

#include "Dialect.h"
#include "wavelift/Analysis/Outline.h"
#include "wavelift/Analysis/SpelledTypes.h"

using namespace llvm;

namespace wavelift {
namespace {

enum class Narrow { None, Half, Bfloat, HalfPair, BfloatPair };

/// The spellings of the 16-bit floating-point types, aliases included.
class NarrowTypes {
public:
  explicit NarrowTypes(const Program &Code) {
    add(Code, Narrow::Half, {"half", "__half"});
    add(Code, Narrow::Bfloat, {"bfloat16", "nv_bfloat16", "__nv_bfloat16"});
    add(Code, Narrow::HalfPair, {"half2", "__half2"});
    add(Code, Narrow::BfloatPair,
        {"bfloat162", "nv_bfloat162", "__nv_bfloat162"});
  }

  bool mayBe(StringRef Name, Narrow Kind) const {
    return is_contained(Kinds.lookup(Name), Kind);
  }
  bool isScalar(StringRef Name) const {
    return mayBe(Name, Narrow::Half) || mayBe(Name, Narrow::Bfloat);
  }

private:
  void add(const Program &Code, Narrow Kind, StringSet<> Names) {
    addTypeAliases(Code, Names);
    for (StringRef Name : Names.keys())
      Kinds[Name].push_back(Kind);
  }

  StringMap<SmallVector<Narrow, 2>> Kinds;
};

} // namespace

static void wrap(Fix &Remedy, Range Where, StringRef Function) {
  Remedy.insertBefore(Where, Function + "(").insertAfter(Where, ")");
}

/// Whether HIP's operator can give another result than CUDA's.
static bool comparesOtherwise(const NarrowTypes &Types, StringRef Type,
                              StringRef Symbol) {
  bool OrEqual = Symbol == "<=" || Symbol == ">=";
  return Types.mayBe(Type, Narrow::BfloatPair) ||
         (Types.mayBe(Type, Narrow::HalfPair) && (OrEqual || Symbol == "!=")) ||
         (Types.mayBe(Type, Narrow::Half) && OrEqual);
}

static void compareAsCuda(RuleContext &Context, Range Where) {
  Context.change(Where, "compare halves as CUDA does")
      .need("wavelift/half_compare.h", Where);
}

static bool isTemplateParameter(const Program &Code, FileId Id,
                                StringRef Type) {
  return any_of(Code.occurrences(Type), [&](TokenRef At) {
    const TokenFile &File = Code.tokens(Id);
    return At.File == Id &&
           File.before(At.Index).isOneOf({"class", "typename"}) &&
           File.after(At.Index).isOneOf({",", ">", "="});
  });
}

static bool mayRunOnDevice(const Program &Code, TokenRef At) {
  const FunctionHead *Head = functionAround(Code, At);
  return Head && any_of(Code.tokens(At.File).tokens({Head->First, Head->Name}),
                        [](const Token &T) {
                          return T.is("__global__") ||
                                 T.Text.contains_insensitive("device");
                        });
}

static void mendComparison(RuleContext &Context, TokenRef At,
                           const NarrowTypes &Types, bool HasPairs) {
  const Program &Code = Context.Code;
  const TokenFile &File = Code.tokens(At.File);
  const Token &Symbol = File[At.Index];
  if (Symbol.isOneOf({"<", ">"}) && !HasPairs)
    return;
  StringRef Left = typeOfOperand(Code, At.File, operandUpTo(File, At.Index));
  StringRef Right =
      typeOfOperand(Code, At.File, operandFrom(File, At.Index + 1));
  // Otherwise the symbol may be a template's bracket.
  if (Symbol.isOneOf({"<", ">"}) && (Left.empty() || Right.empty()))
    return;
  auto Differs = [&](StringRef Type) {
    return comparesOtherwise(Types, Type, Symbol.Text) &&
           !isTemplateParameter(Code, At.File, Type);
  };
  // Without a parse, device code's template may be for any type of its unit.
  bool MayBeInstance = Left == Right && !Left.empty() &&
                       (HasPairs || Symbol.isOneOf({"<=", ">="})) &&
                       mayRunOnDevice(Code, At) &&
                       any_of(Code.file(At.File).Units,
                              [&](uint32_t Index) {
                                const Unit &Each = Code.units()[Index];
                                return Each.HasDeviceCode && !Each.Syntax;
                              }) &&
                       isTemplateParameter(Code, At.File, Left);
  if (MayBeInstance || Differs(Left) || Differs(Right))
    compareAsCuda(Context, Code.range(At));
}

static StringRef symbolOf(Operator Op) {
  static constexpr std::pair<Operator, StringRef> Symbols[] = {
      {Operator::Less, "<"},
      {Operator::Greater, ">"},
      {Operator::LessEqual, "<="},
      {Operator::GreaterEqual, ">="},
      {Operator::NotEqual, "!="}};
  for (auto [Each, Symbol] : Symbols)
    if (Each == Op)
      return Symbol;
  return {};
}

/// The syntax also shows what templates and macros compare.
static void mendParsedComparisons(RuleContext &Context,
                                  const NarrowTypes &Types) {
  const Program &Code = Context.Code;
  for (const Function *F : Code.functions())
    forEachNode(F->Body, [&](const Node &N) {
      if (N.Kind == NodeKind::Binary && N.Site && !N[0]->Of->Name.empty() &&
          !symbolOf(N.Op).empty() &&
          comparesOtherwise(Types, N[0]->Of->Name, symbolOf(N.Op)) &&
          !Code.isHipCode(Code.tokenAt(N.Site)))
        compareAsCuda(Context, N.Site);
    });
}

/// HIP's half and bfloat16 do not convert to each other. A float holds both.
static void mendNarrowCast(RuleContext &Context, TokenRef At,
                           const NarrowTypes &Types) {
  const TokenFile &File = Context.Code.tokens(At.File);
  TokenIndex Next = At.Index + 1;
  bool IsPrefix = File.before(At.Index).is("(") && File[Next].is(")");
  Next += IsPrefix || File[Next].isIdentifier() ||
          File.before(At.Index, 2).is("static_cast");
  if (!IsPrefix && !File[Next].isOneOf({"(", "{"}))
    return;
  TokenSpan Operand = operandFrom(File, Next + !IsPrefix);
  if (!IsPrefix && Operand.End != File[Next].Partner)
    return;
  StringRef To = File[At.Index].Text;
  StringRef From = typeOfOperand(Context.Code, At.File, Operand);
  auto Crosses = [&](StringRef A, StringRef B) {
    return Types.mayBe(A, Narrow::Half) && !Types.mayBe(A, Narrow::Bfloat) &&
           Types.mayBe(B, Narrow::Bfloat) && !Types.mayBe(B, Narrow::Half);
  };
  if (Crosses(From, To) || Crosses(To, From))
    wrap(Context.change(File.range(Operand), "convert by way of float"),
         File.range(Operand), "static_cast<float>");
}

/// Without such a header, `half` is a name of the project's own.
static bool seesNarrowHeader(const Program &Code, FileId Id) {
  auto Includes = [&](FileId Each) {
    const ProgramFile &File = Code.file(Each);
    return any_of(File.Tokens.directives(), [&](const Directive &Line) {
      auto Has = [&](StringRef Part) { return Line.Name.contains(Part); };
      return File.toolkitHeader(Line) &&
             (Has("16") || Has("fp8") || Has("blas") || Has("dnn") ||
              Has("mma") || Has("sparse") || Has("cub/") || Has("nccl"));
    });
  };
  return any_of(Code.file(Id).Units, [&](uint32_t Index) {
    return any_of(Code.units()[Index].Files, Includes);
  });
}

static void mendNarrowTypes(RuleContext &Context) {
  const Program &Code = Context.Code;
  std::set<FileId> WithPairs =
      filesSeeing(Code, {"half2", "__half2", "nv_bfloat162", "__nv_bfloat162"});
  std::set<FileId> Files =
      filesSeeing(Code, {"half", "__half", "nv_bfloat16", "__nv_bfloat16"});
  Files.insert(WithPairs.begin(), WithPairs.end());
  if (Files.empty())
    return;
  NarrowTypes Types(Code);
  mendParsedComparisons(Context, Types);
  for (FileId Id : Files) {
    if (!Code.file(Id).InDeviceUnit || !seesNarrowHeader(Code, Id))
      continue;
    const TokenFile &File = Code.tokens(Id);
    for (TokenIndex I = 1; I < File.size(); ++I) {
      if (Code.isHipCode({Id, I}))
        continue;
      if (File[I].isOneOf({"!=", "<=", ">=", "<", ">"}))
        mendComparison(Context, {Id, I}, Types, WithPairs.contains(Id));
      else if (File[I].isIdentifier() && Types.isScalar(File[I].Text))
        mendNarrowCast(Context, {Id, I}, Types);
    }
  }
}

/// CUDA's uint3 and dim3 convert to each other.
static void convertSizes(RuleContext &Context) {
  const Program &Code = Context.Code;
  for (FileId Id : filesSeeing(Code, {"uint3", "make_uint3"})) {
    const TokenFile &File = Code.tokens(Id);
    for (TokenIndex I = 1; I < File.size(); ++I) {
      if (!File[I].isIdentifier() || Code.isHipCode({Id, I}) ||
          !File[I - 1].isOneOf({"=", "(", ",", "{", "return", "<<<"}) ||
          File[I].isOneOf({"threadIdx", "blockIdx", "blockDim", "gridDim"}))
        continue;
      TokenSpan Value = operandFrom(File, I);
      StringRef From = typeOfOperand(Code, Id, Value);
      if ((From != "uint3" && From != "dim3") ||
          expectedType(Code, Id, Value) != (From == "dim3" ? "uint3" : "dim3"))
        continue;
      Range Where = File.range(Value);
      wrap(Context.change(Where, "let the size convert as it does in CUDA")
               .need(DialectHeader, Where),
           Where, From == "dim3" ? "WAVELIFT_SIZE" : "WAVELIFT_INDEX");
    }
  }
}

static bool hasWideOperand(const Program &Code, FileId Id, TokenSpan Span,
                           const StringSet<> &Wide) {
  const TokenFile &File = Code.tokens(Id);
  bool IsWide = false;
  for (TokenIndex I = Span.First; I < Span.End && !IsWide;) {
    if (File[I].isOneOf({"<<", ">>"})) {
      I = operandFrom(File, I + 1).End;
    } else if (File[I].Kind == TokenKind::Number) {
      IsWide = File[I++].Text.contains_insensitive('l');
    } else if (File[I].isIdentifier() || File[I].is("(")) {
      TokenSpan Operand = operandFrom(File, I);
      StringRef Type = typeOfOperand(Code, Id, Operand);
      IsWide = Wide.contains(Type);
      I = Type.empty() && File[I].is("(") ? I + 1
                                          : std::max(Operand.End, I + 1);
    } else {
      ++I;
    }
  }
  return IsWide;
}

/// CUDA's `__ffs` takes the low 32 bits, where HIP's overloads are ambiguous.
static void truncateBitScans(RuleContext &Context) {
  const Program &Code = Context.Code;
  if (Code.occurrences("__ffs").empty())
    return;
  StringSet<> Wide{"long", "size_t", "int64_t", "uint64_t", "uintptr_t"};
  addTypeAliases(Code, Wide);
  for (TokenRef At : Code.occurrences("__ffs")) {
    const TokenFile &File = Code.tokens(At.File);
    std::optional<CallTokens> Call = File.callAfter(At.Index);
    if (!Call || Call->Arguments.size() != 1 || Code.isHipCode(At))
      continue;
    if (hasWideOperand(Code, At.File, Call->Arguments[0], Wide))
      wrap(Context.change(Code.range(At), "scan the low 32 bits, as CUDA does"),
           File.range(Call->Arguments[0]), "int");
  }
}

void mendConversions(RuleContext &Context) {
  mendNarrowTypes(Context);
  convertSizes(Context);
  truncateBitScans(Context);
}

} // namespace wavelift
