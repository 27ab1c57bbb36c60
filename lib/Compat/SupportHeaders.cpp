#include "wavelift/Compat/SupportHeaders.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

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

} // namespace wavelift
