#include "wavelift/BuildFiles/NvccTable.h"
#include "wavelift/Core/Embedded.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace wavelift {

ArrayRef<EmbeddedFile> nvccTableFiles();

namespace {

using Row = std::vector<StringRef>;

struct Table {
  StringMap<NvccOption> Options;
  StringMap<Row> Choices;
  Row Always;
  std::vector<std::pair<StringRef, Row>> HostFlags;
  std::vector<CudaLibrary> Libraries;
  Row Missing;
  std::string Text;

  void add(StringRef Kind, StringRef Key, const Row &Rest);
};

void Table::add(StringRef Kind, StringRef Key, const Row &Rest) {
  if (Kind == "flag" || Kind == "value")
    for (StringRef Spelling : split(Key, ','))
      Options[Spelling] = {Key.split(',').first, Kind == "value", Rest};
  else if (Kind == "choice")
    Choices[Key] = Rest;
  else if (Kind == "always")
    append_range(Always, Rest);
  else if (Kind == "host")
    HostFlags.emplace_back(Key, Rest);
  else if (Kind == "library")
    Libraries.push_back({Key, Rest});
  else
    Missing.push_back(Key);
}

Table readTable() {
  Table Result;
  for (StringRef Line : split(nvccTableFiles().front().Text, '\n')) {
    if (Line.empty() || Line.starts_with("#"))
      continue;
    SmallVector<StringRef> Fields;
    SplitString(Line, Fields);
    Result.add(Fields[0], Fields[1], Row(Fields.begin() + 2, Fields.end()));
    (Result.Text += Line) += '\n';
  }
  return Result;
}

const Table &table() {
  static const Table Instance = readTable();
  return Instance;
}

bool matches(StringRef Pattern, StringRef Text) {
  return Pattern.consume_back("*") ? Text.starts_with(Pattern)
                                   : Text == Pattern;
}

Words substitute(const Row &Flags, StringRef Value) {
  Words Result;
  for (StringRef Flag : Flags)
    Result.push_back(Flag.consume_back("%") ? (Flag + Value).str()
                                            : Flag.str());
  return Result;
}

} // namespace

Words NvccOption::translate(StringRef Value) const {
  auto Choice = table().Choices.find((LongName + "=" + Value).str());
  return substitute(Choice == table().Choices.end() ? Flags : Choice->second,
                    Value);
}

const NvccOption *findNvccOption(StringRef Spelling) {
  auto It = table().Options.find(Spelling);
  return It == table().Options.end() ? nullptr : &It->second;
}

Words hipBaseFlags() { return substitute(table().Always, ""); }

Words translateHostFlag(StringRef Flag) {
  for (const auto &[Pattern, Flags] : table().HostFlags)
    if (matches(Pattern, Flag))
      return substitute(Flags, Flag);
  return {Flag.str()};
}

ArrayRef<CudaLibrary> cudaLibraries() { return table().Libraries; }

const CudaLibrary *findCudaLibrary(StringRef Name) {
  for (const CudaLibrary &Each : cudaLibraries())
    if (Each.Name == Name)
      return &Each;
  return nullptr;
}

bool lacksCounterpart(StringRef Library) {
  return any_of(table().Missing,
                [&](StringRef Pattern) { return matches(Pattern, Library); });
}

StringRef libraryNamedBy(StringRef Argument) {
  if (Argument.consume_front("-l") && !Argument.consume_front(":"))
    return Argument;
  auto [Name, Suffix] = sys::path::filename(Argument).split('.');
  bool IsLibrary = Suffix == "a" || Suffix == "so" || Suffix.starts_with("so.");
  return IsLibrary && Name.consume_front("lib") ? Name : "";
}

std::string nvccTableText() { return table().Text; }

} // namespace wavelift
