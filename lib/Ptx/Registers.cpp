#include "Registers.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace wavelift::ptx {

const ValueType *bitsType(unsigned Bits) {
  return findType("b" + utostr(Bits));
}

static const ValueType *typeOfConstraint(StringRef Letter) {
  return findType(StringSwitch<StringRef>(Letter)
                      .Case("h", "b16")
                      .Cases({"r", "n", "i"}, "b32")
                      .Case("l", "b64")
                      .Case("f", "f32")
                      .Case("d", "f64")
                      .Default(""));
}

void Registers::fail(const Twine &Reason) {
  if (Failure.empty())
    Failure = Reason.str();
}

void Registers::addOperands(ArrayRef<PtxOperand> Operands, bool Bind,
                            ArrayRef<StringRef> Destinations) {
  std::vector<std::string> Ties;
  for (auto [Index, Operand] : enumerate(Operands)) {
    StringRef Letter = StringRef(Operand.Constraint).ltrim("=+&");
    Register New{Operand.Text, typeOfConstraint(Letter),
                 Letter != Operand.Constraint, Letter == "l"};
    std::string Local = "ptx_" + utostr(Index);
    // An input's register may serve as scratch space, and is then a copy.
    bool IsScratch = Bind && !New.IsWritable &&
                     is_contained(Destinations, "%" + utostr(Index));
    if (Bind)
      Out.Lines.push_back(formatv("{0}{1} = {2};",
                                  New.IsWritable ? "auto &&"
                                  : IsScratch    ? "auto "
                                                 : "const auto ",
                                  Local, std::exchange(New.Text, Local)));
    New.IsWritable |= IsScratch;
    // A digit puts the input in the register of that output.
    if (const Register *Tied = find(("%" + Letter).str());
        Tied && Tied->IsWritable) {
      Ties.push_back(Tied->Text + " = " + New.Text + ";");
      New = *Tied;
    }
    if (New.Type)
      Scopes.front()["%" + utostr(Index)] = New;
    else
      fail("the constraint '" + Operand.Constraint + "' is not ported");
  }
  append_range(Out.Lines, Ties);
}

void Registers::declare(const Statement &Declaration) {
  if (Declaration.Types.size() != 1 || !Declaration.Modifiers.empty())
    return fail("only scalar registers are ported");
  const ValueType *Type = Declaration.Types.front();
  for (StringRef Operand : Declaration.Operands) {
    // `r<3>` declares r0, r1 and r2.
    auto [Stem, Counted] = Operand.split('<');
    unsigned Count = 1;
    if (!Counted.empty() &&
        (Counted.drop_back().getAsInteger(10, Count) || Count > 256))
      return fail("'" + Operand + "' is not a list of registers");
    for (unsigned I = 0; I < Count; ++I) {
      std::string Name =
          Stem.ltrim('%').str() + (Counted.empty() ? "" : utostr(I));
      std::string Local = "reg_" + Name;
      if (!all_of(Local, [](char C) { return isAlnum(C) || C == '_'; }))
        Local = "reg" + utostr(Declared++);
      Scopes.back()[Name] = {Local, Type};
      Out.Lines.push_back(formatv("{0} {1} = 0;", Type->Held, Local));
    }
  }
}

void Registers::closeScope() {
  if (isBalanced())
    return fail("its braces pair up with those of another statement");
  Scopes.pop_back();
}

const Registers::Register *Registers::find(StringRef Name) const {
  bool IsOperand =
      IsExtended && Name.size() > 1 && Name[0] == '%' && isDigit(Name[1]);
  for (const auto &Scope : reverse(Scopes))
    if (auto It = Scope.find(IsOperand ? Name : Name.ltrim('%'));
        It != Scope.end())
      return &It->second;
  return nullptr;
}

bool Registers::isPredicate(StringRef Operand) const {
  const Register *Found = find(Operand.ltrim('!'));
  return Found && Found->Type->Name == "pred";
}

static std::string reinterpret(const std::string &Value, const ValueType &From,
                               const ValueType &To) {
  if (From.isFloat() == To.isFloat())
    return Value;
  const ValueType &Real = From.isFloat() ? From : To;
  StringRef Bits = bitsType(Real.Bits)->Held;
  return formatv("wavelift::bit_cast<{0}, {1}>({2})",
                 To.isFloat() ? Real.Held : Bits,
                 To.isFloat() ? Bits : Real.Held, Value);
}

std::string Registers::readLiteral(StringRef Operand, const ValueType &As) {
  StringRef Sign = Operand.consume_front("-") ? "-" : "";
  uint64_t Bits = 0;
  bool IsSingle = Operand.starts_with_insensitive("0f");
  if ((IsSingle || Operand.starts_with_insensitive("0d")) && Sign.empty() &&
      !Operand.drop_front(2).getAsInteger(16, Bits)) {
    std::string Hex = "0x" + utohexstr(Bits) + (IsSingle ? "u" : "ull");
    return As.isFloat() ? reinterpret(Hex, *bitsType(IsSingle ? 32 : 64),
                                      *findType(IsSingle ? "f32" : "f64"))
                        : Hex;
  }
  if (!Operand.rtrim('U').getAsInteger(0, Bits)) {
    StringRef Suffix = As.Bits == 64 || Bits >> 32 ? "ull" : "";
    if (As.isFloat())
      return formatv("{0}({1}{2}.0)", As.Held, Sign, Bits);
    return (Sign + Operand.rtrim('U') + Suffix).str();
  }
  if (double Real = 0; As.isFloat() && !Operand.getAsDouble(Real) &&
                       (isDigit(Operand.front()) || Operand.front() == '.'))
    return formatv("{0}({1}{2})", As.Held, Sign, Operand);
  fail("the operand '" + Sign + Operand + "' is not ported");
  return "";
}

std::string Registers::readSpecial(StringRef Operand) {
  StringRef Name = Operand.ltrim('%');
  std::string Text = specialRegister(Name);
  if (Name == "smid")
    Out.Caveats.insert("on AMD GPUs the number of a compute unit can exceed "
                       "the multiprocessor count, so it is no safe index");
  if (Text.empty() && Name.starts_with("globaltimer"))
    fail(
        "AMD's timer does not count nanoseconds; call wall_clock64() and scale "
        "by hipDeviceAttributeWallClockRate");
  else if (Text.empty())
    fail("the register '%" + Name + "' is not ported");
  Out.Headers.insert("wavelift/ptx_warp.h");
  return Text;
}

std::string Registers::read(StringRef Operand, const ValueType &As) {
  if (As.Name == "pred" && Operand.starts_with("!") && find(Operand.substr(1)))
    return "!" + find(Operand.substr(1))->Text;
  if (Operand == "WARP_SZ")
    return "32";
  // A video instruction can take one byte or halfword of a register.
  auto [Whole, Part] = Operand.rsplit('.');
  if (find(Whole) && is_contained({"b0", "b1", "b2", "b3", "h0", "h1"}, Part)) {
    unsigned Width = Part[0] == 'b' ? 8 : 16;
    return formatv("wavelift::ptx::bfe<{0}>({1}, {2}, {3})", As.Held,
                   read(Whole, As), (Part[1] - '0') * Width, Width);
  }
  const Register *Found = find(Operand);
  if (!Found)
    return Operand.starts_with("%") ? readSpecial(Operand)
                                    : readLiteral(Operand, As);
  if (Found->MayBePointer)
    return reinterpret("(unsigned long long)" + Found->Text, *Found->Type, As);
  return reinterpret(Found->Text, *Found->Type, As);
}

std::string Registers::write(StringRef Operand, const ValueType &As,
                             std::string Value) {
  if (Operand == "_")
    return "(void)(" + Value + ");";
  const Register *Found = find(Operand);
  if (!Found || !Found->IsWritable) {
    fail("the destination '" + Operand + "' is not ported");
    return "";
  }
  Value = reinterpret(Value, As, *Found->Type);
  if (Found->MayBePointer)
    return "wavelift::ptx::set(" + Found->Text + ", " + Value + ");";
  return Found->Text + " = " + Value + ";";
}

std::string Registers::address(StringRef Operand, StringRef Space) {
  if (!Operand.consume_front("[") || !Operand.consume_back("]"))
    fail("'" + Operand + "' is not an address");
  size_t Sign = Operand.find_first_of("+-");
  const ValueType &Offset = *findType("s32");
  std::string Text = read(Operand.take_front(Sign).trim(), *findType("b64"));
  if (Sign != StringRef::npos)
    Text += formatv(" {0} {1}", Operand[Sign],
                    read(Operand.substr(Sign + 1).trim(), Offset));
  if (Space == "shared" || Space == "local")
    return formatv("__cvta_{0}_to_generic({1})", Space, Text);
  return "(void *)(" + Text + ")";
}

} // namespace wavelift::ptx
