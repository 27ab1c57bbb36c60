// Fills in the forms of Instructions.cpp, one statement after another.

#include "Registers.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace wavelift {
namespace ptx {
namespace {

class Translator {
public:
  explicit Translator(PtxOptions Options)
      : Options(Options), State(Out, Options.IsExtended) {}

  Expected<PtxTranslation> run(ArrayRef<Statement> Statements,
                               ArrayRef<PtxOperand> Operands);

private:
  void translate(const Statement &Each);
  void translateGuarded(const Statement &Each);
  bool moveParts(const Statement &Each);
  void apply(const Statement &Each, const Match &Found);
  std::string source(const Statement &Each, size_t Index, StringRef Kind);
  void store(const Statement &Each, StringRef Kind, std::string Value);
  std::string expand(StringRef Pattern, const Statement &Each,
                     const Match &Found, ArrayRef<std::string> Sources);

  PtxOptions Options;
  PtxTranslation Out;
  Registers State;
  bool UsesCarry = false;
};

} // namespace

static bool has(const Statement &Each, StringRef Modifier) {
  return is_contained(Each.Modifiers, Modifier);
}

static unsigned vectorSize(const Statement &Each) {
  return has(Each, "v4") ? 4 : has(Each, "v2") ? 2 : 1;
}

/// The members of `{a, b}`; anything else is its own only member.
static SmallVector<StringRef> elementsOf(StringRef Operand) {
  if (Operand.starts_with("{") && Operand.ends_with("}"))
    return splitOperands(Operand.drop_front().drop_back());
  return {Operand};
}

static bool isList(StringRef Kind) { return Kind.starts_with("{"); }

static const ValueType &typeFor(StringRef Kind, const Statement &Each) {
  Kind = Kind.trim("{}");
  if (Kind == "W")
    return *findType(Each.Types[0]->Name.front() +
                     utostr(2 * Each.Types[0]->Bits));
  return Kind.size() == 1 ? *Each.Types[Kind.front() - 'T'] : *findType(Kind);
}

std::string Translator::expand(StringRef Pattern, const Statement &Each,
                               const Match &Found,
                               ArrayRef<std::string> Sources) {
  std::string Text;
  for (size_t I = 0; I < Pattern.size(); ++I) {
    if (Pattern[I] == '#') {
      Text += "wavelift::format::" +
              typeFor(Pattern.substr(++I, 1), Each).Name.str();
      continue;
    }
    if (Pattern[I] != '$') {
      Text += Pattern[I] == '~' ? "wavelift::ptx::" : Pattern.substr(I, 1);
      continue;
    }
    char Key = Pattern[++I];
    if (isDigit(Key)) {
      Text += Sources[Key - '1'];
    } else if (Key == 'o') {
      Text += Each.Opcode;
    } else if (Key == 'C') {
      Out.InheritsCarry |= !UsesCarry && Each.Opcode.ends_with("c");
      UsesCarry = true;
      Text += Options.KeepCarry ? "wavelift::ptx::carry()" : "ptx_carry";
    } else if (isLower(Key)) {
      Text += Found.Chosen[Key - 'a'];
    } else {
      const ValueType &Type = typeFor({&Key, 1}, Each);
      StringRef Name = Type.isHalf() ? Type.Name : Type.Held;
      Text += vectorSize(Each) == 1
                  ? Name.str()
                  : formatv("{0}, {1}", Name, vectorSize(Each)).str();
    }
  }
  return Text;
}

std::string Translator::source(const Statement &Each, size_t Index,
                               StringRef Kind) {
  StringRef Operand = Each.Operands[Index];
  if (Kind == "@") {
    // cp.async names the spaces of its two addresses in order.
    bool IsShared = (has(Each, "shared") || has(Each, "shared::cta")) &&
                    !(Each.Opcode == "cp" && Index == 1);
    return State.address(Operand, IsShared             ? "shared"
                                  : has(Each, "local") ? "local"
                                                       : "");
  }
  if (Each.Opcode == "cp" && State.isPredicate(Operand))
    State.fail("a predicate as the size of a copy is not ported");
  if (Each.Opcode.starts_with("v") && isDigit(Each.Opcode.back()) &&
      Operand.contains('.'))
    State.fail("selectors on packed video instructions are not ported");
  const ValueType &Type = typeFor(Kind, Each);
  SmallVector<std::string> Values;
  for (StringRef Element : elementsOf(Operand))
    Values.push_back(State.read(Element, Type));
  if (isList(Kind))
    return formatv("wavelift::ptx::regs<{0}>({1})", Type.Held,
                   join(Values, ", "));
  if (Values.size() != vectorSize(Each))
    State.fail("'" + Operand + "' has the wrong number of elements");
  if (has(Each, "ftz") && Type.Name == "f32") {
    Out.Headers.insert("wavelift/ptx_float.h");
    return "wavelift::ptx::ftz(" + join(Values, ", ") + ")";
  }
  return join(Values, ", ");
}

void Translator::store(const Statement &Each, StringRef Kind,
                       std::string Value) {
  const ValueType &Type = typeFor(Kind, Each);
  if (has(Each, "ftz") && Type.Name == "f32")
    Value = "wavelift::ptx::ftz(" + Value + ")";
  if (has(Each, "sat") && Type.isFloat())
    Value = "wavelift::ptx::sat(" + Value + ")";
  if (has(Each, "sat") && Type.isHalf())
    Value = formatv("wavelift::ptx::{0}::sat({1})", Type.Name, Value);
  SmallVector<StringRef> Targets =
      elementsOf(Each.Operands.front().split('|').first.trim());
  if (!isList(Kind) && Targets.size() != vectorSize(Each))
    return State.fail("the destination has the wrong number of elements");
  if (!isList(Kind) && Targets.size() == 1)
    return Out.Lines.push_back(State.write(Targets.front(), Type, Value));
  append_values(Out.Lines, "{", "const auto ptx_value = " + Value + ";");
  for (auto [I, Target] : enumerate(Targets))
    Out.Lines.push_back(
        State.write(Target, Type, formatv("ptx_value.element[{0}]", I)));
  Out.Lines.emplace_back("}");
}

void Translator::apply(const Statement &Each, const Match &Found) {
  Out.Headers.insert(Found.Header.str());
  if (Each.Opcode == "mma")
    Out.Caveats.insert("this product is emulated with shuffles; those of "
                       "nvcuda::wmma can use AMD's matrix cores");
  auto [Result, SourceKinds] = Found.Row->Signature.split('=');
  SmallVector<StringRef> Kinds;
  SplitString(SourceKinds, Kinds, ",");
  SmallVector<std::string> Sources;
  for (auto [I, Kind] : enumerate(Kinds))
    Sources.push_back(source(Each, I + !Result.empty(), Kind));
  std::string Value = expand(Found.Row->Expression, Each, Found, Sources);
  if (Result.empty())
    return Out.Lines.push_back(Value + ";");
  if (StringRef Second = Each.Operands.front().split('|').second.trim();
      !Second.empty()) {
    if (Found.Row->Predicate.empty())
      return State.fail("its second destination is not ported");
    // First, since the main destination may be a source too.
    Out.Lines.push_back(
        State.write(Second, *findType("pred"),
                    expand(Found.Row->Predicate, Each, Found, Sources)));
  }
  store(Each, Result, Value);
}

/// `mov.b64 {low, high}, whole` and `mov.b64 whole, {low, high}`.
bool Translator::moveParts(const Statement &Each) {
  if (Each.Opcode != "mov" || Each.Operands.size() != 2 ||
      Each.Types.size() != 1 || !Each.Modifiers.empty())
    return false;
  bool Unpacks = Each.Operands[0].starts_with("{");
  SmallVector<StringRef> Parts = elementsOf(Each.Operands[!Unpacks]);
  const ValueType *Whole = bitsType(Each.Types[0]->Bits);
  if (!Whole || Parts.size() < 2 || !bitsType(Whole->Bits / Parts.size()))
    return false;
  const ValueType &Part = *bitsType(Whole->Bits / Parts.size());
  if (Unpacks) {
    append_values(Out.Lines, "{",
                  formatv("const {0} ptx_value = {1};", Whole->Held,
                          State.read(Each.Operands[1], *Whole)));
    for (auto [I, Target] : enumerate(Parts))
      if (Target != "_")
        Out.Lines.push_back(State.write(
            Target, Part,
            formatv("({0})(ptx_value >> {1})", Part.Held, I * Part.Bits)));
    Out.Lines.emplace_back("}");
    return true;
  }
  SmallVector<std::string> Terms;
  for (auto [I, Source] : enumerate(Parts))
    Terms.push_back(formatv("({0})({1}){2} << {3}", Whole->Held, Part.Held,
                            State.read(Source, Part), I * Part.Bits));
  Out.Lines.push_back(
      State.write(Each.Operands[0], *Whole, join(Terms, " | ")));
  return true;
}

void Translator::translate(const Statement &Each) {
  if (Each.Opcode == "{" || Each.Opcode == "}") {
    Each.Opcode == "{" ? State.openScope() : State.closeScope();
    Out.Lines.push_back(Each.Opcode.str());
  } else if (Each.Opcode == ".reg") {
    State.declare(Each);
  } else if (Each.Opcode == ".pragma" || moveParts(Each)) {
    return;
  } else if (std::optional<Match> Found = findForm(Each)) {
    apply(Each, *Found);
  } else {
    StringRef Advice = adviceFor(Each);
    State.fail(Advice.empty() ? "this form is not ported" : Advice);
  }
}

void Translator::translateGuarded(const Statement &Each) {
  if (Each.Guard.empty())
    return translate(Each);
  Out.Lines.push_back("if (" + State.read(Each.Guard, *findType("pred")) +
                      ") {");
  translate(Each);
  Out.Lines.emplace_back("}");
}

Expected<PtxTranslation> Translator::run(ArrayRef<Statement> Statements,
                                         ArrayRef<PtxOperand> Operands) {
  auto IsInstruction = [](const Statement &Each) {
    return !Each.Mnemonic.empty() && Each.Opcode != ".reg";
  };
  // One instruction reads all of its sources before it writes.
  bool Bind = Options.BindOperands || count_if(Statements, IsInstruction) > 1 ||
              any_of(Operands, [](const PtxOperand &Each) {
                return any_of(Each.Constraint, isDigit);
              });
  SmallVector<StringRef> Destinations;
  for (const Statement &Each : Statements)
    if (!Each.Operands.empty())
      append_range(Destinations, elementsOf(Each.Operands.front()));
  State.addOperands(Operands, Bind, Destinations);
  Out.Headers.insert("wavelift/ptx.h");
  // The statement's own block does for one that spans all of the text.
  auto IsBrace = [](const Statement &Each) { return Each.Mnemonic.empty(); };
  if (count_if(Statements, IsBrace) == 2 && Statements.front().Opcode == "{" &&
      Statements.back().Opcode == "}")
    Statements = Statements.drop_front().drop_back();
  StringRef Culprit;
  for (const Statement &Each : Statements) {
    if (!State.failure().empty())
      break;
    translateGuarded(Each);
    Culprit = Each.Mnemonic;
  }
  if (!State.isBalanced())
    State.fail("its braces pair up with those of another statement");
  // An opcode with advice explains more than whatever went wrong before it.
  for (const Statement &Each : Statements)
    if (!adviceFor(Each).empty() && !findForm(Each))
      return createStringError("the PTX '" + Each.Mnemonic +
                               "' cannot be ported: " + adviceFor(Each));
  if (!State.failure().empty())
    return createStringError(
        "the PTX " + (Culprit.empty() ? "" : "'" + Culprit.str() + "' ") +
        "must be rewritten in C++: " + State.failure());
  if (UsesCarry && !Options.KeepCarry)
    Out.Lines.insert(Out.Lines.begin(), "bool ptx_carry = false;");
  if (Out.Headers.size() > 1)
    Out.Headers.erase("wavelift/ptx.h");
  return std::move(Out);
}

} // namespace ptx

Expected<PtxTranslation> translatePtx(StringRef Text,
                                      ArrayRef<PtxOperand> Operands,
                                      PtxOptions Options) {
  std::string Plain = ptx::withoutComments(Text);
  return ptx::Translator(Options).run(ptx::parse(Plain), Operands);
}

} // namespace wavelift
