// Inline PTX becomes portable C++.
//
//   asm("bfe.u32 %0, %1, 12, 7;" : "=r"(field) : "r"(word));
//   ->  field = wavelift::ptx::bfe<unsigned>(word, 12, 7);

#include "Outline.h"
#include "wavelift/Rules/Ptx.h"
#include "wavelift/Rules/RuleContext.h"

using namespace llvm;

namespace wavelift {
namespace {

struct AsmStatement {
  FileId File = NoFile;
  /// From the keyword to the closing parenthesis.
  TokenSpan All;
  std::string Text;
  std::vector<PtxOperand> Operands;
  PtxOptions Options;
  /// Macros or directives supply part of it, so its text is not all known.
  bool IsAssembled = false;
};

} // namespace

static std::string contentsOf(StringRef Literal) {
  if (Literal.consume_front("R\"")) {
    size_t Fence = Literal.find('(');
    return Literal.slice(Fence + 1, Literal.size() - Fence - 2).str();
  }
  std::string Text;
  for (size_t I = 1; I + 1 < Literal.size(); ++I) {
    bool IsEscape = Literal[I] == '\\';
    char C = Literal[I += IsEscape];
    Text += !IsEscape ? C : C == 'n' ? '\n' : C == 't' || C == 'r' ? ' ' : C;
  }
  return Text;
}

/// Appends a string literal, or a macro whose only definition is made of them.
static bool appendText(const Program &Code, const Token &Piece,
                       std::string &Text) {
  if (Piece.Kind == TokenKind::String) {
    Text += contentsOf(Piece.Text);
    return true;
  }
  std::vector<TokenRef> Definitions = Code.macroDefinitions(Piece.Text);
  if (Definitions.size() != 1)
    return false;
  const TokenFile &File = Code.tokens(Definitions[0].File);
  ArrayRef<Token> Body =
      File.tokens(File.directiveOf(Definitions[0].Index)->Body);
  return all_of(Body, [&](const Token &T) {
    return T.Kind == TokenKind::String && appendText(Code, T, Text);
  });
}

static void addOperand(RuleContext &Context, AsmStatement &Asm, TokenIndex At) {
  const TokenFile &File = Context.Code.tokens(Asm.File);
  TokenSpan Inner{At + 2, File[At + 1].Partner};
  bool IsPrimary = true;
  for (TokenIndex I = Inner.First; I < Inner.End; ++I) {
    const Token &T = File[I];
    Asm.Options.BindOperands |= T.isOneOf({"++", "--", "=", "+=", "-="}) ||
                                (T.isIdentifier() && File[I + 1].is("("));
    // A macro's parameter may stand for any expression.
    if (T.Enclosing == At + 1)
      IsPrimary &=
          !File.macroAround(I) && (T.Kind != TokenKind::Punctuation ||
                                   T.isOneOf({".", "->", "::", "[", "]"}));
  }
  std::string Text = Inner.empty() ? "" : Context.portedText(File.range(Inner));
  Asm.Operands.push_back(
      {contentsOf(File[At].Text), IsPrimary ? Text : "(" + Text + ")"});
}

static std::optional<AsmStatement> readAsm(RuleContext &Context,
                                           TokenRef Keyword) {
  const TokenFile &File = Context.Code.tokens(Keyword.File);
  TokenIndex Open = Keyword.Index + 1;
  while (
      File[Open].isOneOf({"volatile", "__volatile__", "__volatile", "inline"}))
    ++Open;
  if (!File[Open].is("(") || File[Open].Partner == NoIndex ||
      File.before(Keyword.Index, 2).is("WAVELIFT_PTX"))
    return std::nullopt;
  AsmStatement Asm{Keyword.File, {Keyword.Index, File[Open].Partner + 1}};
  size_t Colons = 0;
  for (TokenIndex I = Open + 1; I < File[Open].Partner; ++I) {
    const Token &T = File[I];
    Asm.IsAssembled |= T.InDirective != File[Open].InDirective;
    if (T.isOneOf({":", "::"})) {
      Colons += T.Text.size();
    } else if (Colons == 0) {
      Asm.IsAssembled |= !appendText(Context.Code, T, Asm.Text);
    } else if (T.Kind == TokenKind::String && File[I + 1].is("(") &&
               File[I + 1].Partner != NoIndex) {
      addOperand(Context, Asm, I);
      I = File[I + 1].Partner;
    } else {
      Asm.IsAssembled |= Colons < 3 && !T.is(",");
    }
  }
  Asm.Options.IsExtended = Colons > 0;
  return Asm;
}

static bool isPtx(const Program &Code, const AsmStatement &Asm) {
  if (looksLikePtx(Asm.Text))
    return true;
  TokenRef At{Asm.File, Asm.All.First};
  // With no operands, an empty statement is a compiler barrier on any target.
  return isInDeviceFunction(Code, At) && !Code.isHipCode(At) &&
         (Asm.IsAssembled || !Asm.Operands.empty());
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

static void replace(RuleContext &Context, const AsmStatement &Asm,
                    const PtxTranslation &Ported) {
  const TokenFile &File = Context.Code.tokens(Asm.File);
  Range Where = File.range(Asm.All);
  Fix &Remedy = Context.change(File.range(Asm.All.First), "write PTX as C++");
  for (const std::string &Header : Ported.Headers)
    Remedy.need(Header, Where);
  ArrayRef<std::string> Lines = Ported.Lines;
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

static void port(RuleContext &Context, const AsmStatement &Asm) {
  Range Where = Context.Code.range({Asm.File, Asm.All.First});
  if (Asm.IsAssembled) {
    Context.report(
        Level::Error, Where,
        "this PTX is put together by the preprocessor, and so cannot "
        "be ported; write each variant out, or rewrite it in C++");
    return;
  }
  Expected<PtxTranslation> Ported =
      translatePtx(Asm.Text, Asm.Operands, Asm.Options);
  if (!Ported) {
    Context.report(Level::Error, Where, toString(Ported.takeError()));
    return;
  }
  replace(Context, Asm, *Ported);
  for (const std::string &Caveat : Ported->Caveats)
    Context.report(Level::Warning, Where, Caveat);
  if (Ported->InheritsCarry)
    Context.report(
        Level::Remark, Where,
        "a carry that passes between asm statements is kept in 1 KiB "
        "of shared memory; a chain in one statement needs none");
}

static bool inheritsCarry(const AsmStatement &Asm) {
  std::optional<PtxTranslation> Ported =
      expectedToOptional(translatePtx(Asm.Text, Asm.Operands, Asm.Options));
  return Ported && Ported->InheritsCarry;
}

void runInlinePtx(RuleContext &Context) {
  const Program &Code = Context.Code;
  std::vector<AsmStatement> Statements;
  for (StringRef Keyword : {"asm", "__asm__", "__asm"})
    for (TokenRef At : Code.occurrences(Keyword))
      if (std::optional<AsmStatement> Asm = readAsm(Context, At);
          Asm && Code.branch(At).Compiled != Reach::NvidiaOnly &&
          isPtx(Code, *Asm))
        Statements.push_back(std::move(*Asm));
  // Any statement that sets the flag may be the one before that which reads it.
  bool KeepCarry = any_of(Statements, inheritsCarry) ||
                   any_of(Code.occurrences("carry"), [&](TokenRef At) {
                     return Code.tokens(At.File).before(At.Index, 2).is("ptx");
                   });
  for (AsmStatement &Asm : Statements) {
    Asm.Options.KeepCarry = KeepCarry;
    port(Context, Asm);
  }
}

} // namespace wavelift
