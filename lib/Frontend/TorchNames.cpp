#include "TorchNames.h"
#include "wavelift/ApiMap/ApiMap.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace wavelift {

static bool isNamePart(char C) { return isAlnum(C) || C == '_'; }

/// The first name of the qualifier that ends the text, or an empty one.
static StringRef outermostScope(StringRef Before) {
  StringRef Scope;
  while (Before.consume_back("::") && !Before.empty() &&
         isNamePart(Before.back())) {
    size_t Start = Before.size();
    while (Start > 0 && isNamePart(Before[Start - 1]))
      --Start;
    Scope = Before.substr(Start);
    Before = Before.take_front(Start);
  }
  return Scope;
}

void TorchNames::add(StringRef Before, StringRef Name, StringRef Rest) {
  Rest = Rest.ltrim();
  if (Name == "include") {
    const HeaderEntry *Header = findHeader(
        Rest.substr(1).take_until([](char C) { return C == '>' || C == '"'; }));
    IsIncluded |= Header && is_contained({"torch", "python"}, Header->Library);
  }
  if (Name.starts_with("AT_DISPATCH_") && Name.contains("_TYPES"))
    Dispatches.insert(Name);
  if (Rest.empty() ||
      !is_contained({"at", "torch", "c10", "py", "pybind11", "F"},
                    outermostScope(Before)))
    return;
  bool IsCapital = isUpper(Name.front());
  bool IsLikeType = IsCapital || Name.ends_with("_t");
  Kind Own = Rest.starts_with("<")   ? (IsLikeType ? Template : Function)
             : Rest.starts_with("(") ? (IsCapital ? Type : Function)
             : isNamePart(Rest.front()) || StringRef("&*>{").contains(Rest[0])
                 ? Type
                 : Constant;
  Qualified[Name] =
      std::max(Qualified[Name], Rest.starts_with("::") ? Namespace : Own);
}

void TorchNames::merge(const TorchNames &Other) {
  IsIncluded |= Other.IsIncluded;
  Dispatches.insert(Other.Dispatches.begin(), Other.Dispatches.end());
  for (auto [Name, Its] : Other.Qualified)
    Qualified[Name] = std::max(Qualified[Name], Its);
}

std::string TorchNames::declare(const std::set<StringRef> &Members) const {
  if (!IsIncluded)
    return "";
  std::string Text = "#include \"torch_any.h\"\nnamespace __wavelift_torch {\n"
                     "struct __members {\n";
  auto Add = [&](StringRef Macro, StringRef Name) {
    Text += formatv("#ifndef {1}\n#if __is_identifier({1})\n"
                    "__WAVELIFT_TORCH_{0}({1})\n#endif\n#endif\n",
                    Macro, Name);
  };
  for (StringRef Name : Members)
    Add("MEMBER", Name);
  Text += "};\n}\n#include \"torch_device.h\"\nnamespace __wavelift_torch {\n";
  for (auto [Name, Its] : Qualified)
    Add(std::array{"NAMESPACE", "CONSTANT", "FUNCTION", "TYPE",
                   "TEMPLATE"}[Its],
        Name);
  Text += "}\n";
  // AT_DISPATCH_ALL_TYPES_AND2 has the cases of ALL_TYPES, and two more.
  for (StringRef Name : Dispatches) {
    StringRef Family = Name.drop_front(strlen("AT_DISPATCH_")).rtrim("234");
    StringRef More = !Family.consume_back("_AND") ? "0"
                     : isDigit(Name.back())       ? Name.take_back()
                                                  : "1";
    Text += formatv("#if !defined({0}) && defined(AT_DISPATCH_CASE_{1})\n"
                    "#define {0}(...) __WAVELIFT_DISPATCH_AND{2}("
                    "AT_DISPATCH_CASE_{1}, __VA_ARGS__)\n#endif\n",
                    Name, Family, More);
  }
  return Text;
}

} // namespace wavelift
