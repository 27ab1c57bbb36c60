// Reads `.wavelift` files: a YAML mapping from the keys of the settings to a
// value or a list of values.

#include "wavelift/Core/Encoding.h"
#include "wavelift/Core/Suggest.h"
#include "wavelift/Project/Settings.h"
#include "wavelift/System/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

using namespace llvm;

namespace wavelift {
namespace {

constexpr StringLiteral ConfigVersion = "1";

class ConfigParser {
public:
  ConfigParser(StringRef Text, StringRef Path)
      : Stream(MemoryBufferRef(Text, Path), Manager) {
    Result.ConfigPath = Path;
    Manager.setDiagHandler(remember, this);
  }
  Expected<Settings> run();

private:
  static void remember(const SMDiagnostic &Problem, void *Self);
  void reject(yaml::Node *Where, const Twine &Message);
  std::string scalar(yaml::Node *Node);
  void readEntry(yaml::KeyValueNode &Entry);
  void readValue(const Setting &Known, yaml::Node *Value);
  void store(const Setting &Known, yaml::Node *Where, std::string Value);

  SourceMgr Manager;
  yaml::Stream Stream;
  Settings Result;
  StringSet<> Seen;
  std::string FirstProblem;
};

void ConfigParser::remember(const SMDiagnostic &Problem, void *Self) {
  auto &Parser = *static_cast<ConfigParser *>(Self);
  if (Parser.FirstProblem.empty())
    raw_string_ostream(Parser.FirstProblem)
        << Parser.Result.ConfigPath << ':' << std::max(Problem.getLineNo(), 1)
        << ':' << std::max(Problem.getColumnNo(), 0) + 1 << ": "
        << Problem.getMessage();
}

void ConfigParser::reject(yaml::Node *Where, const Twine &Message) {
  Stream.printError(Where, Message);
}

std::string ConfigParser::scalar(yaml::Node *Node) {
  SmallString<64> Storage;
  if (auto *Scalar = dyn_cast_or_null<yaml::ScalarNode>(Node))
    return Scalar->getValue(Storage).str();
  reject(Node, isa_and_nonnull<yaml::AliasNode>(Node)
                   ? "a value that starts with '*' needs quotes"
                   : "expected a single value");
  return "";
}

/// Makes a glob with a folder in it count from \p Folder, whatever is ported.
std::string anchorGlob(StringRef Glob, StringRef Folder) {
  if (!Glob.rtrim('/').contains('/') || Glob.starts_with("/") ||
      Glob.starts_with("**/"))
    return Glob.str();
  Glob.consume_front("./");
  return joinPath(escapeGlob(Folder), Glob);
}

void ConfigParser::store(const Setting &Known, yaml::Node *Where,
                         std::string Value) {
  bool IsPath = Known.Takes == Setting::Path || Known.Takes == Setting::Paths;
  if (IsPath && !Value.empty() && sys::path::is_relative(Value))
    Value = absolutePath(joinPath(Result.configFolder(), Value));
  if (Known.Key == "exclude")
    Value = anchorGlob(Value, Result.configFolder());
  if (Error Problem = Known.set(Result, Value))
    reject(Where, Known.Key + ": " + toString(std::move(Problem)));
}

void ConfigParser::readValue(const Setting &Known, yaml::Node *Value) {
  if (Known.isList() && isa<yaml::NullNode>(Value))
    return;
  auto *List = dyn_cast<yaml::SequenceNode>(Value);
  if (!List || (!Known.isList() && Known.Takes != Setting::Word))
    return store(Known, Value, scalar(Value));
  // `target: [amd, spirv]` is the word "amd,spirv".
  std::vector<std::string> Words;
  for (yaml::Node &Each : *List) {
    Words.push_back(scalar(&Each));
    if (Known.isList())
      store(Known, &Each, Words.back());
    // Going on would walk what is nested, to any depth.
    if (!FirstProblem.empty())
      return;
  }
  if (!Known.isList())
    store(Known, Value, join(Words, ","));
}

void ConfigParser::readEntry(yaml::KeyValueNode &Entry) {
  std::string Key = scalar(Entry.getKey());
  yaml::Node *Value = FirstProblem.empty() ? Entry.getValue() : nullptr;
  if (!Value)
    return;
  if (!Seen.insert(Key).second)
    return reject(Entry.getKey(), "'" + Key + "' is given twice");
  if (Key == "version") {
    if (std::string Version = scalar(Value); Version != ConfigVersion)
      reject(Value, "the file has version " + Version +
                        ", and this wavelift reads version " + ConfigVersion);
    return;
  }
  std::vector<StringRef> Keys = {"version"};
  for (const Setting &Known : allSettings()) {
    if (Key == Known.Key || (Key == Known.Letter && !Key.empty()))
      return readValue(Known, Value);
    Keys.push_back(Known.Key);
  }
  reject(Entry.getKey(), describeUnknown("key", Key, Keys));
}

Expected<Settings> ConfigParser::run() {
  yaml::document_iterator Document = Stream.begin();
  yaml::Node *Root = Document->getRoot();
  if (auto *Map = dyn_cast_or_null<yaml::MappingNode>(Root)) {
    for (yaml::KeyValueNode &Entry : *Map) {
      readEntry(Entry);
      if (!FirstProblem.empty())
        break;
    }
  } else if (!isa_and_nonnull<yaml::NullNode>(Root)) {
    reject(Root, "expected lines of the form `key: value`");
  }
  if (FirstProblem.empty())
    ++Document;
  if (FirstProblem.empty() && Document != Stream.end() &&
      !isa_and_nonnull<yaml::NullNode>(Document->getRoot()))
    reject(Document->getRoot(), "expected only one YAML document");
  if (!FirstProblem.empty())
    return createStringError(FirstProblem);
  return std::move(Result);
}

} // namespace

std::string escapeGlob(StringRef Path) {
  std::string Glob;
  for (char C : Path) {
    if (StringRef("*?[]{}\\").contains(C))
      Glob += '\\';
    Glob += C;
  }
  return Glob;
}

Expected<Settings> parseConfig(StringRef Text, StringRef Path) {
  std::optional<DecodedText> Decoded = decodeText(Text);
  if (!Decoded)
    return createStringError(Path + ": it is not a text file");
  // YAML must be Unicode. Anything else is most likely a Latin-1 comment.
  std::string Unicode;
  if (json::isUTF8(Decoded->Text))
    Unicode = std::move(Decoded->Text);
  else
    for (uint8_t Byte : Decoded->Text)
      if (Byte < 0xA0)
        Unicode += Byte < 0x80 ? char(Byte) : '?';
      else
        Unicode += {char(0xC0 | Byte >> 6), char(0x80 | (Byte & 0x3F))};
  return ConfigParser(Unicode, Path).run();
}

Expected<Settings> readConfig(StringRef Path) {
  auto File = MemoryBuffer::getFile(Path);
  if (!File)
    return createFileError(Path, File.getError());
  std::string Folder = realPath(sys::path::parent_path(absolutePath(Path)));
  return parseConfig((*File)->getBuffer(),
                     joinPath(Folder, sys::path::filename(Path)));
}

std::string Settings::rootFor(ArrayRef<std::string> Paths) const {
  std::string Common = commonParent(Paths);
  bool HoldsAll = !ConfigPath.empty() && isUnder(Common, configFolder());
  return HoldsAll ? configFolder().str() : Common;
}

Expected<Settings> readNearestConfig(ArrayRef<std::string> Paths) {
  std::string Common = commonParent(Paths);
  for (StringRef Folder = Common; !Folder.empty();
       Folder = sys::path::parent_path(Folder))
    if (std::string Path = joinPath(Folder, ConfigName);
        sys::fs::is_regular_file(Path))
      return readConfig(Path);
  return Settings();
}

} // namespace wavelift
