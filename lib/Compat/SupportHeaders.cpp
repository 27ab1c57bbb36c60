#include "wavelift/Compat/SupportHeaders.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"
#include <set>

using namespace llvm;

namespace wavelift {

static const EmbeddedFile *findSupportHeader(StringRef Name) {
  for (const EmbeddedFile &Header : supportHeaders())
    if (Header.Name == Name)
      return &Header;
  return nullptr;
}

/// The support header that a line of \p From includes, if any.
static const EmbeddedFile *includedBy(StringRef Line,
                                      const EmbeddedFile &From) {
  Line = Line.ltrim();
  if (!Line.consume_front("#"))
    return nullptr;
  Line = Line.ltrim();
  if (!Line.consume_front("include"))
    return nullptr;
  Line = Line.ltrim();
  bool IsQuoted = Line.starts_with("\"");
  StringRef Name =
      Line.substr(1).take_until([](char C) { return C == '"' || C == '>'; });
  if (Name.consume_front(SupportPrefix))
    return findSupportHeader(Name);
  if (!IsQuoted)
    return nullptr;
  SmallString<64> Sibling(sys::path::parent_path(From.Name));
  sys::path::append(Sibling, Name);
  sys::path::remove_dots(Sibling, /*remove_dot_dot=*/true);
  return findSupportHeader(Sibling);
}

static void addWithDependencies(const EmbeddedFile *Header, StringSet<> &Seen,
                                std::vector<EmbeddedFile> &Result) {
  if (!Header || !Seen.insert(Header->Name).second)
    return;
  for (StringRef Line : split(Header->Text, '\n'))
    addWithDependencies(includedBy(Line, *Header), Seen, Result);
  Result.push_back(*Header);
}

std::vector<EmbeddedFile> supportClosure(ArrayRef<std::string> Included) {
  StringSet<> Seen;
  std::vector<EmbeddedFile> Result;
  for (StringRef Name : Included)
    if (Name.consume_front(SupportPrefix))
      addWithDependencies(findSupportHeader(Name), Seen, Result);
  return Result;
}

std::string standaloneText(const EmbeddedFile &Header) {
  std::string Text;
  for (StringRef Line : split(Header.Text.rtrim('\n'), '\n'))
    if (!includedBy(Line, Header))
      (Text += Line) += '\n';
  return Text;
}

/// Whether a header may want a macro of this name: one that configures it, or
/// that it takes from the C library or from HIP. Keywords are defined only for
/// compilers that lack them.
static bool mayBeMeantAsMacro(StringRef Name) {
  return Name.starts_with("_") || Name.starts_with("hip") ||
         Name.contains("_hip") || (Name.size() > 2 && none_of(Name, isLower)) ||
         is_contained({"bool", "true", "false", "const", "constexpr", "double",
                       "inline", "nullptr", "assert", "offsetof", "threadIdx",
                       "blockIdx", "blockDim", "gridDim"},
                      Name);
}

static std::set<StringRef> namesIn(StringRef Text) {
  auto IsPart = [](char C) { return isAlnum(C) || C == '_'; };
  std::set<StringRef> Names;
  for (StringRef Line : split(Text, '\n')) {
    Line = Line.starts_with("#include") ? "" : Line.split("//").first;
    while (!(Line = Line.drop_until(IsPart)).empty()) {
      Names.insert(Line.take_while(IsPart));
      Line = Line.drop_while(IsPart);
    }
  }
  return Names;
}

std::string shieldedText(StringRef Text,
                         function_ref<bool(StringRef)> IsMacro) {
  std::string Push, Pop;
  for (StringRef Name : namesIn(Text)) {
    // Restoring a name that the header redirects would undo that, also in the
    // files that have no such macro.
    if (mayBeMeantAsMacro(Name) || !IsMacro(Name) ||
        Text.contains(("#define " + Name + " wavelift_").str()))
      continue;
    Push +=
        ("#pragma push_macro(\"" + Name + "\")\n#undef " + Name + "\n").str();
    Pop += ("#pragma pop_macro(\"" + Name + "\")\n").str();
  }
  if (Push.empty())
    return Text.str();
  // Both go inside the include guard.
  size_t First = Text.find('\n', Text.find("#define WAVELIFT_")) + 1;
  size_t Last = Text.rfind("#endif");
  return (Text.take_front(First) +
          "\n// The project has macros of these names.\n" + Push +
          Text.slice(First, Last) + Pop + Text.drop_front(Last))
      .str();
}

} // namespace wavelift
