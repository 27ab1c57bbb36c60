// CUdeviceptr is an integer, and hipDeviceptr_t is a void pointer. Most code
// only passes such values around, and is simply renamed. If any code in the
// project calculates with one, the type stays an integer everywhere:
//
//   CUdeviceptr start = (base + 255) & ~255;
//   waveliftDeviceptr_t start = (base + 255) & ~255;
//
// That is right for any expression, so the search for arithmetic may err on the
// side of finding some. wavelift/address.h lets HIP's functions take the type.

#include "ApiSignature.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace wavelift {

static constexpr StringLiteral CudaType = "CUdeviceptr";
static constexpr StringLiteral Header = "wavelift/address.h";

namespace {

/// A variable, member or function that the tokens declare with the type.
struct Address {
  TokenRef Name;
  bool IsPointer;
};

} // namespace

/// Adds the declarators that follow the type at \p Type, and a typedef's name.
static void collectDeclarators(const TokenFile &File, TokenRef Type,
                               std::vector<Address> &Found,
                               SetVector<StringRef> &Types) {
  if (File.before(Type.Index).is("=") && File.before(Type.Index, 3).is("using"))
    Types.insert(File.before(Type.Index, 2).Text);
  TokenIndex I = Type.Index + 1;
  bool IsElement = File[I].is(">");
  for (I += IsElement;; ++I) {
    bool IsPointer = IsElement;
    for (; File[I].isOneOf({"*", "&", "const", "__restrict__"}); ++I)
      IsPointer |= File[I].is("*");
    // What follows a comma in a parameter list is another type.
    if (!File[I].isIdentifier() || File[I + 1].isIdentifier() ||
        File[I + 1].isOneOf({"*", "&", "::", "<"}))
      return;
    if (File.before(Type.Index).is("typedef"))
      Types.insert(File[I].Text);
    else
      Found.push_back({{Type.File, I}, IsPointer || File[I + 1].is("[")});
    for (; I < File.size() && !File[I].isOneOf({",", ";", ")", "{"}); ++I)
      if (File[I].isOneOf({"(", "["}) && File[I].Partner != NoIndex)
        I = File[I].Partner;
    if (!File[I].is(","))
      return;
  }
}

static std::vector<Address> findAddresses(const Program &Code) {
  std::vector<Address> Found;
  SetVector<StringRef> Types;
  Types.insert(CudaType);
  for (size_t I = 0; I < Types.size(); ++I)
    for (TokenRef At : Code.occurrences(Types[I]))
      collectDeclarators(Code.tokens(At.File), At, Found, Types);
  return Found;
}

/// The tokens around the name at \p I that designate one address, if any do.
static std::optional<TokenSpan> valueAround(const TokenFile &File, TokenIndex I,
                                            bool IsPointer) {
  TokenSpan Value{I, I + 1};
  while (File.before(Value.First).isOneOf({".", "->"}) &&
         File.before(Value.First, 2).isIdentifier())
    Value.First -= 2;
  const Token &Next = File[Value.End];
  if (Next.is(IsPointer ? "[" : "(") && Next.Partner != NoIndex)
    Value.End = Next.Partner + 1;
  else if (IsPointer && File.before(Value.First).is("*"))
    --Value.First;
  else if (IsPointer)
    return std::nullopt;
  return Value;
}

/// The operator or conversion that needs \p Value to be an integer, if any.
static std::optional<TokenIndex> integerUse(const TokenFile &File,
                                            TokenSpan Value) {
  const Token &Before = File.before(Value.First);
  const Token &Further = File.before(Value.First, 2);
  const Token &After = File[Value.End];
  bool IsCast = Before.is(")");
  if (After.isOneOf({"+=", "-=", "&=", "|=", "++", "--"}) ||
      (!IsCast && After.isOneOf({"+", "-", "/", "%", "&", "|", "^", ">>"})))
    return Value.End;
  bool IsInteger = File.before(Value.First, 3)
                       .isOneOf({"size_t", "uint64_t", "uintptr_t", "long"});
  if (Before.isOneOf({"+", "-", "++", "--"}) ||
      (Before.is("=") && Further.isIdentifier() && IsInteger))
    return Value.First - 1;
  return std::nullopt;
}

static std::set<TokenRef> findArithmetic(const Program &Code,
                                         ArrayRef<Address> Addresses) {
  std::set<TokenRef> Sites;
  std::set<std::tuple<StringRef, FileId, bool>> Done;
  for (auto [Declared, IsPointer] : Addresses) {
    StringRef Name = Code.token(Declared).Text;
    if (!Done.emplace(Name, Declared.File, IsPointer).second)
      continue;
    for (TokenRef At : Code.occurrences(Name)) {
      const TokenFile &File = Code.tokens(At.File);
      if (Code.branch(At).Compiled <= BranchUse::Never ||
          !Code.shareUnit(At.File, Declared.File))
        continue;
      if (auto Value = valueAround(File, At.Index, IsPointer))
        if (auto Operator = integerUse(File, *Value))
          Sites.insert({At.File, *Operator});
    }
  }
  // As in `(CUdeviceptr)pointer + 4` and `static_cast<CUdeviceptr>(number)`.
  for (TokenRef At : Code.toolkitUses(CudaType)) {
    const TokenFile &File = Code.tokens(At.File);
    if (File.before(At.Index, 2).is("static_cast") ||
        (File.after(At.Index).is(")") &&
         File.after(At.Index, 3).isOneOf({"+", "-", "&", "%"})))
      Sites.insert(At);
  }
  return Sites;
}

/// The fields of HIP's structs are pointers, so a value for one is converted.
static void convertForField(RuleContext &Ctx, StringRef Field,
                            ArrayRef<Address> Addresses) {
  const Program &Code = Ctx.Code;
  for (TokenRef At : Code.occurrences(Field)) {
    const TokenFile &File = Code.tokens(At.File);
    auto IsDeclared = [&](const Token &T) {
      return any_of(Addresses, [&](const Address &Each) {
        return Code.token(Each.Name).is(T.Text) &&
               Code.shareUnit(At.File, Each.Name.File);
      });
    };
    auto IsUsersMember = [&](const Address &Each) {
      const TokenFile &In = Code.tokens(Each.Name.File);
      TokenIndex Scope = Code.token(Each.Name).Enclosing;
      return Code.token(Each.Name).is(Field) && In[Scope].is("{") &&
             !In.before(Scope).isOneOf({")", "else", "const"}) &&
             Code.shareUnit(At.File, Each.Name.File);
    };
    if (!File.before(At.Index).isOneOf({".", "->"}) ||
        !File.after(At.Index).is("=") || any_of(Addresses, IsUsersMember))
      continue;
    TokenSpan Value{At.Index + 2, At.Index + 2};
    for (; Value.End < File.size() && !File[Value.End].isOneOf({";", ",", "}"});
         ++Value.End)
      if (File[Value.End].is("(") && File[Value.End].Partner != NoIndex)
        Value.End = File[Value.End].Partner;
    auto IsAddress = [&](const Token &T) {
      return T.is(CudaType) || IsDeclared(T);
    };
    if (Value.empty() || File[Value.First].is("WAVELIFT_DEVICE_POINTER") ||
        none_of(File.tokens(Value), IsAddress))
      continue;
    Ctx.change(Code.range(At), "convert the address to a pointer")
        .insertBefore(File.range(Value), "WAVELIFT_DEVICE_POINTER(")
        .insertAfter(File.range(Value), ")")
        .need(Header, Code.range(At));
  }
}

/// C cannot overload HIP's functions, so the type must become a pointer.
static void reportArithmetic(RuleContext &Ctx,
                             const std::set<TokenRef> &Sites) {
  for (TokenRef At : Sites) {
    bool IsGnuC = isInCUnit(Ctx.Code, At.File) &&
                  Ctx.Code.token(At).isOneOf({"+", "-", "+=", "-=", "++"});
    if (!IsGnuC)
      Ctx.report(Level::Error, Ctx.Code.range(At),
                 "this takes a CUdeviceptr for an integer, but it must become "
                 "a void pointer since C files use it too; cast it to "
                 "uintptr_t and back");
  }
}

bool keepAddressesIntegers(RuleContext &Ctx) {
  const Program &Code = Ctx.Code;
  std::vector<Address> Addresses = findAddresses(Code);
  std::set<TokenRef> Sites = findArithmetic(Code, Addresses);
  if (Sites.empty())
    return false;
  std::vector<TokenRef> Uses = Code.toolkitUses(CudaType);
  if (any_of(Uses, [&](TokenRef At) { return isInCUnit(Code, At.File); })) {
    reportArithmetic(Ctx, Sites);
    return false;
  }

  for (TokenRef At : Uses)
    Ctx.rename(Ctx.change(Code.range(At), "keep device addresses integers"), At,
               "waveliftDeviceptr_t", Header);
  for (StringRef Field : {"srcDevice", "dstDevice", "devPtr", "dptr", "dst"})
    convertForField(Ctx, Field, Addresses);
  Ctx.report(Level::Remark, Code.range(*Sites.begin()),
             "device addresses stay integers, since this calculates with one "
             "and hipDeviceptr_t is a void pointer");
  return true;
}

} // namespace wavelift
