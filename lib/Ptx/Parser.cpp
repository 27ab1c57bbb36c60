#include "Syntax.h"
#include "wavelift/Ptx/Ptx.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace wavelift {
namespace ptx {

const ValueType *findType(StringRef Name) {
  static constexpr ValueType Types[] = {{"pred", 1, "bool"},
                                        {"u4", 4, "unsigned char"},
                                        {"s4", 4, "signed char"},
                                        {"e4m3", 8, "unsigned char"},
                                        {"e5m2", 8, "unsigned char"},
                                        {"b8", 8, "unsigned char"},
                                        {"u8", 8, "unsigned char"},
                                        {"s8", 8, "signed char"},
                                        {"b16", 16, "unsigned short"},
                                        {"u16", 16, "unsigned short"},
                                        {"s16", 16, "short"},
                                        {"f16", 16, "unsigned short"},
                                        {"bf16", 16, "unsigned short"},
                                        {"b32", 32, "unsigned"},
                                        {"u32", 32, "unsigned"},
                                        {"s32", 32, "int"},
                                        {"f32", 32, "float"},
                                        {"tf32", 32, "unsigned"},
                                        {"f16x2", 32, "unsigned"},
                                        {"bf16x2", 32, "unsigned"},
                                        {"b64", 64, "unsigned long long"},
                                        {"u64", 64, "unsigned long long"},
                                        {"s64", 64, "long long"},
                                        {"f64", 64, "double"}};
  const auto *It =
      find_if(Types, [&](const ValueType &Each) { return Each.Name == Name; });
  return It == std::end(Types) ? nullptr : It;
}

std::string withoutComments(StringRef Text) {
  std::string Result;
  while (!Text.empty()) {
    if (Text.consume_front("//")) {
      Text = Text.drop_until([](char C) { return C == '\n'; });
    } else if (Text.consume_front("/*")) {
      Text = Text.split("*/").second;
      Result += ' ';
    } else {
      Result += Text.front();
      Text = Text.drop_front();
    }
  }
  return Result;
}

SmallVector<StringRef> splitOperands(StringRef Text) {
  SmallVector<StringRef> Operands;
  int Depth = 0;
  size_t First = 0;
  for (auto [I, C] : enumerate(Text)) {
    Depth += (C == '{' || C == '[') - (C == '}' || C == ']');
    if (C == ',' && Depth == 0) {
      Operands.push_back(Text.slice(First, I).trim());
      First = I + 1;
    }
  }
  if (!Text.trim().empty())
    Operands.push_back(Text.substr(First).trim());
  return Operands;
}

static StringRef takeWord(StringRef &Text) {
  Text = Text.ltrim();
  StringRef Word = Text.take_while(
      [](char C) { return isAlnum(C) || StringRef("._:$").contains(C); });
  Text = Text.drop_front(Word.size()).ltrim();
  return Word;
}

static void addSuffixes(Statement &Result, StringRef Dotted) {
  for (StringRef Word : split(Dotted, '.')) {
    if (const ValueType *Type = findType(Word))
      Result.Types.push_back(Type);
    else if (!Word.empty())
      Result.Modifiers.push_back(Word);
  }
}

static Statement parseStatement(StringRef Text) {
  Statement Result;
  if (Text.consume_front("@")) {
    Text = Text.ltrim();
    Result.Guard = Text.take_until(isSpace);
    Text = Text.drop_front(Result.Guard.size());
  }
  Result.Mnemonic = takeWord(Text);
  Result.Opcode = Result.Mnemonic.take_front(Result.Mnemonic.find('.', 1));
  addSuffixes(Result, Result.Mnemonic.drop_front(Result.Opcode.size()));
  while (Text.starts_with("."))
    addSuffixes(Result, takeWord(Text));
  if (Result.Mnemonic.ends_with(":"))
    Result.Opcode = ":";
  Result.Operands = splitOperands(Text);
  // A cache policy, which is the last operand, never changes a result.
  if (is_contained(Result.Modifiers, "L2::cache_hint") &&
      !Result.Operands.empty()) {
    erase(Result.Modifiers, "L2::cache_hint");
    Result.Operands.pop_back();
  }
  return Result;
}

std::vector<Statement> parse(StringRef Text) {
  std::vector<Statement> Statements;
  while (!(Text = Text.ltrim(" \t\n\v\f\r;")).empty()) {
    if (Text.front() == '{' || Text.front() == '}') {
      Statements.push_back({.Opcode = Text.take_front()});
      Text = Text.drop_front();
      continue;
    }
    auto [First, Rest] = Text.split(';');
    Statements.push_back(parseStatement(First));
    Text = Rest;
  }
  return Statements;
}

} // namespace ptx

bool looksLikePtx(StringRef Text) {
  // Other assemblers share opcodes with PTX, but not its types and modifiers.
  std::string Plain = ptx::withoutComments(Text);
  return any_of(ptx::parse(Plain), [&](const ptx::Statement &Each) {
    if (Each.Opcode == ".reg" || Each.Opcode == ".pragma")
      return true;
    if (!ptx::isOpcode(Each.Opcode))
      return false;
    if (Each.Types.empty() && Each.Modifiers.empty())
      return Text.contains(';') &&
             is_contained({"trap", "brkpt", "exit", "bra", "pmevent"},
                          Each.Opcode);
    // ARM's `add.w` and RISC-V's `fence.i` have a modifier of one letter.
    return !Each.Types.empty() ||
           (Each.Modifiers.front().size() > 1 &&
            (Text.contains(';') || Each.Opcode == "mma" ||
             Each.Mnemonic.ends_with(".")));
  });
}

} // namespace wavelift
