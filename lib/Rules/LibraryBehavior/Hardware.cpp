// Two numbers that HIP also reports, with another meaning: the compute
// capability, and the identifier of a multiprocessor. Each is followed by name
// through the variables and functions of the file that reads it.

#include "LibraryBehavior.h"
#include "wavelift/Analysis/Outline.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace wavelift {

/// The variable that the statement at \p At stores into, or else the function
/// that it returns from.
static std::optional<TokenRef> receiverOf(const Program &Code, TokenRef At) {
  const TokenFile &File = Code.tokens(At.File);
  for (TokenIndex I = At.Index - 1;
       I < File.size() && !File[I].isOneOf({";", "{", "}"}); --I) {
    if (File[I].is("=") && File.before(I).isIdentifier())
      return TokenRef{At.File, I - 1};
    if (File[I].is("return"))
      if (const FunctionHead *In = functionAround(Code, At))
        return TokenRef{At.File, In->Name};
  }
  return std::nullopt;
}

/// The tokens that may read the value that \p Holder names.
static std::vector<TokenRef> readsOf(const Program &Code, TokenRef Holder) {
  const FunctionHead *Scope = functionAround(Code, Holder);
  std::vector<TokenRef> Reads;
  for (TokenRef At : Code.occurrences(Code.token(Holder).Text)) {
    bool IsInScope = Scope ? At > Holder && At.File == Holder.File &&
                                 functionAround(Code, At) == Scope
                           : Code.shareUnit(At.File, Holder.File);
    if (At != Holder && IsInScope)
      Reads.push_back(At);
  }
  return Reads;
}

/// Calls \p Visit on \p Sources, and on the reads of what they flow into unless
/// it returns true for them.
static void follow(const Program &Code, ArrayRef<TokenRef> Sources,
                   function_ref<bool(TokenRef)> Visit) {
  SetVector<TokenRef, std::vector<TokenRef>, std::set<TokenRef>> Work;
  for (TokenRef At : Sources)
    Work.insert(At);
  for (size_t I = 0; I < Work.size(); ++I)
    if (TokenRef At = Work[I]; !Visit(At))
      if (std::optional<TokenRef> Holder = receiverOf(Code, At))
        for (TokenRef Read : readsOf(Code, *Holder))
          Work.insert(Read);
}

/// The reads of `major` in a device's properties, and of what a query sets.
static std::vector<TokenRef> findCapabilities(const Program &Code) {
  std::vector<TokenRef> Found;
  std::set<StringRef> Properties;
  for (TokenRef At : Code.toolkitUses("cudaDeviceProp")) {
    const TokenFile &File = Code.tokens(At.File);
    bool IsIndirect = File.after(At.Index).isOneOf({"*", "&", ">"});
    Properties.insert(File.after(At.Index, 1 + IsIndirect).Text);
  }
  // As in `const auto &device = properties[0];`.
  for (TokenRef At : Code.occurrences("auto")) {
    const TokenFile &File = Code.tokens(At.File);
    TokenIndex Name = At.Index + 1 + File.after(At.Index).isOneOf({"&", "*"});
    if (File[Name + 1].is("=") &&
        Properties.contains(
            File[Name + 2 + File[Name + 2].isOneOf({"&", "*"})].Text))
      Properties.insert(File[Name].Text);
  }
  for (TokenRef At : Code.occurrences("major")) {
    const TokenFile &File = Code.tokens(At.File);
    TokenIndex Object = At.Index - 2;
    if (File[Object].isOneOf({"]", ")"}))
      Object = File[Object].Partner - 1;
    if (File.before(At.Index).isOneOf({".", "->"}) && !Code.isHipCode(At) &&
        Properties.contains(File[Object].Text))
      Found.push_back(At);
  }
  for (TokenRef At :
       usesOfAny(Code, {"cudaDevAttrComputeCapabilityMajor",
                        "CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR"}))
    if (Code.tokens(At.File).before(At.Index, 3).is("&"))
      append_range(Found, readsOf(Code, {At.File, At.Index - 2}));
  return Found;
}

/// The token, or the number that a macro or a constant of its name stands for.
static StringRef numberAt(const Program &Code, TokenRef At) {
  if (!Code.token(At).isIdentifier())
    return Code.token(At).Text;
  for (TokenRef Name : Code.occurrences(Code.token(At).Text)) {
    const TokenFile &File = Code.tokens(Name.File);
    bool IsConstant =
        File.before(Name.Index, 2).isOneOf({"const", "constexpr"});
    if ((IsConstant || File.before(Name.Index).is("define")) &&
        Code.shareUnit(At.File, Name.File))
      return File.after(Name.Index, 1 + IsConstant).Text;
  }
  return "";
}

/// Whether a test of the \p Value can tell apart generations that AMD's
/// versions, which start at 9.0, are confused with.
static bool selectsGeneration(const Program &Code, TokenRef Value) {
  const TokenFile &File = Code.tokens(Value.File);
  TokenIndex At = Value.Index;
  TokenIndex I = At + 1;
  if (File[I].is("(") && File[I].Partner != NoIndex)
    I = File[I].Partner + 1;
  if (File[I].is(")") && File.before(File[I].Partner).is("switch"))
    return true;
  // Steps over the rest of `major * 10 + minor`.
  while (File[I].isIdentifier() || File[I].Kind == TokenKind::Number ||
         File[I].isOneOf({"*", "+", "<<", ".", "->", ")"}))
    ++I;
  auto IsComparison = [](const Token &T) {
    return T.isOneOf({"==", "!=", "<", "<=", ">", ">="});
  };
  TokenIndex First = File.before(At).isOneOf({".", "->"}) ? At - 2 : At;
  StringRef Number = IsComparison(File[I]) ? numberAt(Code, {Value.File, I + 1})
                     : IsComparison(File[First - 1])
                         ? numberAt(Code, {Value.File, First - 2})
                         : "";
  unsigned Bound = 0;
  if (Number.getAsInteger(0, Bound))
    return false;
  if (Number.starts_with("0x"))
    Bound >>= 4;
  // Older code compares with 9999 to rule out the emulator.
  if (Bound == 9999)
    return false;
  // 8, 80 and 800 all mean Ampere; 10 to 12 are majors too.
  while (Bound > 12)
    Bound /= 10;
  return Bound >= 8;
}

static void reportCapabilityTests(RuleContext &Ctx) {
  const Program &Code = Ctx.Code;
  follow(Code, findCapabilities(Code), [&](TokenRef At) {
    if (!selectsGeneration(Code, At))
      return false;
    Ctx.report(Level::Warning, Code.range(At),
               "this selects an NVIDIA generation, but AMD GPUs report their "
               "own versions (gfx90a is 9.0, gfx1100 is 11.0); test "
               "gcnArchName, or the feature itself");
    return true;
  });
}

/// The calls of `__smid`, and the reads of what `%smid` is moved into.
static std::vector<TokenRef> findMultiprocessorIds(const Program &Code) {
  std::vector<TokenRef> Found =
      usesOfAny(Code, {"__smid", "__mysmid", "get_sreg_smid"});
  for (TokenRef At : usesOfAny(Code, {"asm", "__asm", "__asm__"})) {
    const TokenFile &File = Code.tokens(At.File);
    TokenIndex I = At.Index;
    bool ReadsId = false;
    for (; I < File.size() && !File[I].isOneOf({":", ";"}); ++I)
      ReadsId |= File[I].Text.contains("%smid");
    // The output follows as `: "=r"(id)`.
    if (ReadsId && File[I + 3].isIdentifier())
      append_range(Found, readsOf(Code, {At.File, I + 3}));
  }
  return Found;
}

static bool isIndex(const TokenFile &File, TokenIndex At) {
  TokenIndex End = File[At + 1].is("(") ? File[At + 1].Partner + 1 : At + 1;
  if (File[End].isOneOf({"%", "&"}))
    return false;
  for (TokenIndex I = File[At].Enclosing; I != NoIndex; I = File[I].Enclosing)
    if (File[I].is("["))
      return true;
  return File.before(At).isOneOf({"+", "*"}) || File[End].is("*");
}

static void reportIdsAsIndices(RuleContext &Ctx) {
  const Program &Code = Ctx.Code;
  follow(Code, findMultiprocessorIds(Code), [&](TokenRef At) {
    const TokenFile &File = Code.tokens(At.File);
    if (!isIndex(File, At.Index))
      return File.after(At.Index).is("%") || File.after(At.Index, 3).is("%");
    Ctx.report(Level::Warning, Code.range(At),
               "a multiprocessor's identifier can exceed the number of "
               "multiprocessors on AMD GPUs, so this may index out of bounds; "
               "index by block, or hand out slots with an atomic counter");
    return true;
  });
}

void reportHardwareNumbers(RuleContext &Ctx) {
  reportCapabilityTests(Ctx);
  reportIdsAsIndices(Ctx);
}

} // namespace wavelift
