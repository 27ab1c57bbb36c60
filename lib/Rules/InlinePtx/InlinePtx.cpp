// Inline PTX becomes portable C++.
//
//   asm("bfe.u32 %0, %1, 12, 7;" : "=r"(field) : "r"(word));
//   ->  field = wavelift::ptx::bfe<unsigned>(word, 12, 7);

#include "AsmStatements.h"
#include "wavelift/Analysis/Sites.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace wavelift {

static bool isPtx(const Program &Code, const AsmStatement &Asm) {
  if (any_of(Asm.Variants,
             [](const AsmVariant &Each) { return looksLikePtx(Each.Text); }))
    return true;
  TokenRef At{Asm.File, Asm.All.First};
  const AsmVariant &First = Asm.Variants.front();
  // A macro may hide the instruction, but not the types that follow it.
  if (Asm.IsAssembled && Code.tokens(At.File).macroAround(At.Index))
    return any_of(std::array{"8 %", "16 %", "32 %", "64 %"},
                  [&](StringRef End) {
                    return StringRef(First.Text).contains(End);
                  }) &&
           StringRef(First.Text).contains('.');
  // With no operands, an empty statement is a compiler barrier on any target.
  return isInDeviceFunction(Code, At) && !Code.isHipCode(At) &&
         (Asm.IsAssembled || !First.Operands.empty());
}

/// The lines, each on one of its own and indented by its depth.
static std::string layOut(ArrayRef<std::string> Lines, StringRef Indent) {
  StringRef Step = Indent.starts_with("\t") ? "\t"
                   : Indent.size() % 4      ? "  "
                                            : "    ";
  std::string Text, Depth = (Indent + Step).str();
  for (StringRef Line : Lines) {
    if (Line == "}")
      Depth.resize(Depth.size() - Step.size());
    Text += "\n" + Depth + Line.str();
    if (Line.ends_with("{"))
      Depth += Step;
  }
  return Text + "\n" + Indent.str();
}

static void replace(RuleContext &Context, Fix &Remedy, const AsmStatement &Asm,
                    ArrayRef<std::string> Lines) {
  const TokenFile &File = Context.Code.tokens(Asm.File);
  Range Where = File.range(Asm.All);
  bool InMacro = File.macroAround(Asm.All.First);
  std::string Body =
      InMacro || Lines.size() < 2
          ? " " + join(Lines, " ") + " "
          : layOut(Lines,
                   Context.Code.sources()[Asm.File].indentAt(Where.Begin));
  if (Context.isDual() && !Context.Code.file(Asm.File).IsHip) {
    Remedy.insertBefore(Where, "WAVELIFT_PTX(")
        .insertAfter(Where, "," + StringRef(Body).rtrim() + ")");
  } else if (Lines.size() == 1 && !StringRef(Lines[0]).contains("ptx_0 = ")) {
    Remedy.replace(Where, StringRef(Lines[0]).drop_back());
  } else if (!InMacro && File[Asm.All.End].is(";")) {
    Remedy.replace(File.range({Asm.All.First, Asm.All.End + 1}),
                   "{" + Body + "}");
  } else {
    Remedy.replace(Where, "do {" + Body + "} while (0)");
  }
}

/// Defines a macro for each variant, and returns the statement that selects one
/// by pasting. So an argument that is new to the project does not compile.
static std::string defineVariants(const Program &Code, Fix &Remedy,
                                  const AsmStatement &Asm,
                                  ArrayRef<PtxTranslation> Ported) {
  const TokenFile &File = Code.tokens(Asm.File);
  const Directive &Macro = *File.macroAround(Asm.All.First);
  size_t Earlier = count_if(
      File.tokens({Macro.Body.First, Asm.All.First}), [&](const Token &T) {
        return T.isOneOf({"asm", "__asm__", "__asm", File[Asm.All.First].Text});
      });
  std::string Prefix =
      Macro.Name.str() + "_PTX" + (Earlier ? utostr(Earlier + 1) : "") + "_";
  std::string Parameters = "(" + join(Macro.Parameters, ", ") + ")";
  std::string Definitions;
  for (auto [Variant, Each] : zip(Asm.Variants, Ported))
    Definitions += "#define " + Prefix + join(Variant.Arguments, "_") +
                   Parameters + " do { " + join(Each.Lines, " ") +
                   " } while (0)\n";
  Remedy.insertBefore(File.range(Macro.All.First), Definitions);
  return Prefix + "##" + join(Asm.Selectors, "##_##") + Parameters + ";";
}

static void reportCaveats(RuleContext &Context, Range Where,
                          const PtxTranslation &Ported) {
  for (const std::string &Caveat : Ported.Caveats)
    Context.report(Level::Remark, Where, Caveat);
  if (Ported.InheritsCarry)
    Context.report(
        Level::Remark, Where,
        "a carry that passes between asm statements is kept in 1 KiB "
        "of shared memory; a chain in one statement needs none");
}

/// No compiler makes code for a source's template that nothing names.
static bool isInUnusedTemplate(const Program &Code, TokenRef At) {
  const Function *In = functionAround(Code, At);
  return In && In->IsDependent && !In->IsMethod && !In->IsLambda &&
         Code.file(At.File).Role == FileRole::DeviceSource &&
         Code.tokenAt(In->Where).File == At.File &&
         Code.token(Code.tokenAt(In->Where)).Text != "operator" &&
         Code.occurrences(Code.text(In->Where)).size() == 1;
}

static void port(RuleContext &Context, const AsmStatement &Asm,
                 bool KeepCarry) {
  Range Where = Context.Code.range({Asm.File, Asm.All.First});
  if (Asm.IsAssembled) {
    Context.report(
        Level::Error, Where,
        "this PTX is put together by the preprocessor, and so cannot "
        "be ported; write each variant out, or rewrite it in C++");
    return;
  }
  std::vector<PtxTranslation> Ported;
  for (const AsmVariant &Variant : Asm.Variants) {
    PtxOptions Options = Variant.Options;
    Options.KeepCarry = KeepCarry;
    if (Error Failure = translatePtx(Variant.Text, Variant.Operands, Options)
                            .moveInto(Ported.emplace_back())) {
      Context.report(isInUnusedTemplate(Context.Code, {Asm.File, Asm.All.First})
                         ? Level::Remark
                         : Level::Error,
                     Where, toString(std::move(Failure)));
      return;
    }
  }
  Fix &Remedy = Context.change(Where, "write PTX as C++");
  for (const PtxTranslation &Each : Ported) {
    for (const std::string &Header : Each.Headers)
      Remedy.need(Header, Where);
    reportCaveats(Context, Where, Each);
  }
  if (Asm.Selectors.empty())
    replace(Context, Remedy, Asm, Ported.front().Lines);
  else
    replace(Context, Remedy, Asm,
            defineVariants(Context.Code, Remedy, Asm, Ported));
}

static bool inheritsCarry(const AsmStatement &Asm) {
  return any_of(Asm.Variants, [](const AsmVariant &Each) {
    std::optional<PtxTranslation> Ported = expectedToOptional(
        translatePtx(Each.Text, Each.Operands, Each.Options));
    return Ported && Ported->InheritsCarry;
  });
}

void runInlinePtx(RuleContext &Context) {
  const Program &Code = Context.Code;
  std::vector<AsmStatement> Statements = findAsmStatements(Context);
  erase_if(Statements,
           [&](const AsmStatement &Asm) { return !isPtx(Code, Asm); });
  // Any statement that sets the flag may be the one before that which reads it.
  bool KeepCarry = any_of(Statements, inheritsCarry) ||
                   any_of(Code.occurrences("carry"), [&](TokenRef At) {
                     return Code.tokens(At.File).before(At.Index, 2).is("ptx");
                   });
  for (const AsmStatement &Asm : Statements)
    port(Context, Asm, KeepCarry);
}

} // namespace wavelift
