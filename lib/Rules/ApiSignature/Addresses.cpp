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
#include "Dialect/Dialect.h"

using namespace llvm;

namespace wavelift {

static constexpr StringLiteral CudaType = "CUdeviceptr";
static constexpr StringLiteral Header = "wavelift/address.h";

/// In a unit without the type, such a fact is about some other integer.
static std::set<TokenRef> findArithmetic(const Program &Code,
                                         ArrayRef<TokenRef> Uses) {
  std::set<FileId> Files;
  for (TokenRef At : Uses)
    Files.insert(At.File);
  std::set<TokenRef> Sites;
  for (const Fact &Each : factsOf(Code, FactKind::AddressArithmetic))
    if (any_of(Files,
               [&](FileId Id) { return Code.shareUnit(Id, Each.Where.File); }))
      Sites.insert(Code.tokenAt(Each.Where));
  return Sites;
}

/// The fields of HIP's structs are pointers, so a value for one is converted.
static void convertForFields(RuleContext &Ctx) {
  constexpr StringLiteral Macro = "WAVELIFT_DEVICE_POINTER";
  for (const Fact *Each :
       Ctx.agreed(FactKind::AddressForField,
                  "this field is a pointer in HIP; cast the address to one"))
    if (!isWrappedIn(Ctx.Code, Each->Where, Macro))
      Ctx.change(Each->Where, "convert the address to a pointer")
          .wrap(Each->Where, Macro)
          .need(Header, Each->Where);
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
  std::vector<TokenRef> Uses = Code.toolkitUses(CudaType);
  std::set<TokenRef> Sites = findArithmetic(Code, Uses);
  // Code that was not parsed may calculate too.
  for (TokenRef At : Uses)
    if (Sites.empty() && Code.branch(At).Compiled >= BranchUse::Maybe &&
        !isParsed(Code, At) &&
        none_of(Uses, [&](TokenRef Use) { return isInCUnit(Code, Use.File); }))
      Sites.insert(At);
  if (Sites.empty())
    return false;
  if (any_of(Uses, [&](TokenRef At) { return isInCUnit(Code, At.File); })) {
    reportArithmetic(Ctx, Sites);
    return false;
  }

  for (TokenRef At : Uses)
    Ctx.rename(Ctx.change(Code.range(At), "keep device addresses integers"), At,
               "waveliftDeviceptr_t", Header);
  convertForFields(Ctx);
  Ctx.report(
      Level::Remark, Code.range(*Sites.begin()),
      "device addresses stay integers, since this may calculate with one "
      "and hipDeviceptr_t is a void pointer");
  return true;
}

} // namespace wavelift
