// The driver's functions are never overloaded, so code may take the address of
// one without naming its type. Some of their counterparts are.
//
//   (void *)&cuMemAlloc
//   (void *)static_cast<hipError_t (*)(hipDeviceptr_t *, size_t)>(&hipMalloc)

#include "ApiSignature.h"
#include "wavelift/ApiMap/ApiMap.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace wavelift {

/// The parameters of each, in words that blanks set apart.
static constexpr std::pair<StringRef, StringRef> Overloaded[] = {
    {"cuMemAlloc", "CUdeviceptr *, size_t"},
    {"cuMemAlloc_v2", "CUdeviceptr *, size_t"},
    {"cuMemAllocAsync", "CUdeviceptr *, size_t, CUstream"},
    {"cuMemAllocFromPoolAsync",
     "CUdeviceptr *, size_t, CUmemoryPool, CUstream"},
    {"cuMemAllocManaged", "CUdeviceptr *, size_t, unsigned"},
    {"cuMemHostAlloc", "void **, size_t, unsigned"}};

/// The name with any `&`, if it stands for the function's address. One that is
/// a macro's argument may be called there.
static std::optional<TokenSpan> addressAt(const Program &Code, TokenRef At) {
  const TokenFile &File = Code.tokens(At.File);
  const Token &Before = File.before(At.Index);
  if (File.after(At.Index).is("(") || isInCUnit(Code, At.File))
    return std::nullopt;
  if (Before.is("&"))
    return TokenSpan{At.Index - 1, At.Index + 1};
  if (Before.is("=") || (Before.is(")") && !File.macroAround(At.Index)) ||
      (Before.is("(") && File.before(At.Index, 2).isOneOf({">", "decltype"})))
    return TokenSpan{At.Index, At.Index + 1};
  return std::nullopt;
}

/// Whether a cast to a function's type, which ends in `)>(`, is around it.
static bool isSelected(const TokenFile &File, TokenSpan Address) {
  return File.before(Address.First, 2).is(">") &&
         File.before(Address.First, 3).is(")");
}

static void castAddress(RuleContext &Ctx, TokenRef At, TokenSpan Address,
                        StringRef Parameters) {
  const TokenFile &File = Ctx.Code.tokens(At.File);
  Range Where = File.range(Address);
  Fix &Remedy = Ctx.change(Ctx.Code.range(At), "select HIP's plain overload");
  SmallVector<std::string> Words;
  for (StringRef Word : split(Parameters, ' '))
    Words.push_back(Ctx.spell(Remedy, Word.rtrim(','), Where) +
                    (Word.ends_with(",") ? "," : ""));
  std::string Result = Ctx.spell(Remedy, "CUresult", Where);
  std::string List = "(" + join(Words, " ") + ")";
  Remedy.insertBefore(Where, "static_cast<" + Result + " (*)" + List + ">(")
      .insertAfter(Where, ")");
}

static void reportAddress(RuleContext &Ctx, TokenRef At) {
  Ctx.report(Level::Error, Ctx.Code.range(At),
             "'" + findName(Ctx.Code.token(At).Text)->Target +
                 "' is overloaded, so it has no one type or address; wrap the "
                 "call in a function of your own, and use that");
}

void selectOverloads(RuleContext &Ctx, bool AddressesAreIntegers) {
  const Program &Code = Ctx.Code;
  for (auto [Name, Parameters] : Overloaded)
    for (TokenRef At : Code.toolkitUses(Name)) {
      const TokenFile &File = Code.tokens(At.File);
      std::optional<TokenSpan> Address = addressAt(Code, At);
      if (!Address || isSelected(File, *Address))
        continue;
      // A cast would make `decltype(name)` a pointer.
      if (AddressesAreIntegers || File.before(At.Index, 2).is("decltype"))
        reportAddress(Ctx, At);
      else
        castAddress(Ctx, At, *Address, Parameters);
    }
}

} // namespace wavelift
