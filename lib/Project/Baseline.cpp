#include "wavelift/Project/Baseline.h"
#include "wavelift/Core/Json.h"
#include "wavelift/Core/Positions.h"
#include "wavelift/System/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include <filesystem>
#include <set>

using namespace llvm;

namespace wavelift {

constexpr int BaselineVersion = 1;

/// A line without its blanks, so that reformatting it changes nothing.
static std::string codeOfLine(const SourceFile &File, unsigned Line) {
  std::string Code =
      File.text()
          .slice(File.offsetOfLine(Line), File.offsetOfLine(Line + 1))
          .str();
  erase_if(Code, isSpace);
  return validUtf8(StringRef(Code).take_front(200));
}

static std::string contextOfLine(const SourceFile &File, unsigned Line) {
  constexpr int LinesEachWay = 3;
  std::string Text;
  for (int Step : {-1, 1}) {
    int Found = 0;
    for (unsigned At = Line + Step;
         At >= 1 && At <= File.lineCount() && Found < LinesEachWay;
         At += Step) {
      std::string Code = codeOfLine(File, At);
      Found += !Code.empty();
      Text += Code;
    }
  }
  return utohexstr(uint32_t(xxh3_64bits(Text)), /*LowerCase=*/true, 8);
}

Baseline::Baseline(StringRef Path)
    : Folder(realPath(sys::path::parent_path(absolutePath(Path)))) {}

Baseline::Baseline(const Port &Result, StringRef Path) : Baseline(Path) {
  for (const Finding &Each : Result.Findings)
    if (Each.Severity != Level::Change)
      Entries.push_back(entryOf(Result, Each));
  sort(Entries);
}

Baseline::Entry Baseline::entryOf(const Port &Result,
                                  const Finding &Each) const {
  Entry New{.Rule = Each.Rule, .Level = levelName(Each.Severity).str()};
  if (!Each.Where) {
    New.Code = validUtf8(Each.Message);
    return New;
  }
  const SourceFile &File = (*Result.Sources)[Each.Where.File];
  unsigned Line = File.locate(Each.Where.Begin).Line;
  New.File = validUtf8(
      std::filesystem::path(File.path()).lexically_relative(Folder).native());
  New.Code = codeOfLine(File, Line);
  New.Context = contextOfLine(File, Line);
  return New;
}

Expected<Baseline> Baseline::parse(StringRef Text, StringRef Path) {
  auto Refuse = [&](const Twine &Why) {
    return createStringError("'" + Path + "' is not a baseline that this " +
                             "wavelift reads: " + Why);
  };
  Expected<json::Value> Parsed = parseJson(Text);
  if (!Parsed)
    return Refuse(toString(Parsed.takeError()));
  const json::Object *Top = Parsed->getAsObject();
  std::optional<int64_t> Version =
      Top ? Top->getInteger("version") : std::nullopt;
  if (Version && Version != BaselineVersion)
    return Refuse("it has version " + Twine(*Version) + ", not " +
                  Twine(BaselineVersion));
  const json::Array *List = Version ? Top->getArray("accepted") : nullptr;
  if (!List)
    return Refuse("it needs the keys 'version' and 'accepted'");
  Baseline Read(Path);
  Read.HasExactLevels = Top->getBoolean("exactLevels").value_or(false);
  for (const json::Value &Each : *List) {
    std::string Name = "entry " + utostr(Read.size() + 1);
    json::Path::Root Root(Name);
    json::ObjectMapper Fields(Each, Root);
    Entry &New = Read.Entries.emplace_back();
    if (!Fields || !Fields.map("file", New.File) ||
        !Fields.map("rule", New.Rule) || !Fields.map("level", New.Level) ||
        !Fields.map("code", New.Code) || !Fields.map("context", New.Context))
      return Refuse(toString(Root.getError()));
  }
  return Read;
}

Expected<Baseline> Baseline::read(StringRef Path) {
  auto File = MemoryBuffer::getFile(Path);
  if (!File)
    return createStringError("cannot read the baseline '" + Path +
                             "': " + File.getError().message() +
                             "; `check --write-baseline` makes one");
  return parse((*File)->getBuffer(), Path);
}

/// One entry a line, so that a review shows each as a line, and merges work.
std::string Baseline::print() const {
  std::string Text;
  raw_string_ostream OS(Text);
  OS << "{\n  \"version\": " << BaselineVersion
     << ",\n  \"exactLevels\": true,\n  \"accepted\": [";
  ListSeparator Comma(",");
  for (const Entry &Each : Entries) {
    json::OStream Line(OS << Comma << "\n    ");
    Line.object([&] {
      Line.attribute("file", Each.File);
      Line.attribute("rule", Each.Rule);
      Line.attribute("level", Each.Level);
      Line.attribute("code", Each.Code);
      Line.attribute("context", Each.Context);
    });
  }
  OS << "\n  ]\n}\n";
  return Text;
}

DenseSet<const Finding *> Baseline::match(const Port &Result) const {
  std::multiset<Entry> Unused(Entries.begin(), Entries.end());
  DenseSet<const Finding *> Accepted;
  // Among equal lines, those whose neighbours are unchanged are the old ones.
  for (bool NeedsContext : {true, false}) {
    for (const Finding &Each : Result.Findings) {
      if (Each.Severity == Level::Change || Accepted.contains(&Each))
        continue;
      Entry Wanted = entryOf(Result, Each);
      if (!NeedsContext)
        Wanted.Context.clear();
      auto Take = [&](StringRef Listed) {
        Entry Sought = Wanted;
        Sought.Level = Listed;
        auto Found = Unused.lower_bound(Sought);
        if (Found != Unused.end() && !NeedsContext)
          Sought.Context = Found->Context;
        return Found != Unused.end() && *Found == Sought &&
               (Unused.erase(Found), true);
      };
      // An error that has become a lesser finding is not new either.
      if (Take(Wanted.Level) ||
          (!HasExactLevels &&
           (Take(levelName(Level::Warning)) || Take(levelName(Level::Error)))))
        Accepted.insert(&Each);
    }
  }
  return Accepted;
}

} // namespace wavelift
