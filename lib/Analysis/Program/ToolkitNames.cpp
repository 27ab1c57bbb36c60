#include "wavelift/Analysis/ToolkitNames.h"
#include "wavelift/Analysis/Sites.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace wavelift {

/// A name such as `skipahead` is the toolkit's only in code that uses CUDA.
static bool isInView(const Program &Code, const NameEntry &Entry, FileId File) {
  StringRef Name = Entry.Name;
  Name.consume_front("make_");
  return Name.starts_with("_") || Name.starts_with_insensitive("cu") ||
         Name.starts_with_insensitive("nv") ||
         Name.starts_with_insensitive("nccl") || Entry.Target == Entry.Name ||
         Code.file(File).InDeviceUnit || Code.seesLibrary(File, "headers");
}

static void addQualified(const Program &Code, const NameEntry &Entry,
                         std::vector<NameUse> &Uses) {
  SmallVector<StringRef, 3> Parts;
  Entry.Name.split(Parts, "::");
  for (TokenRef At : Code.occurrences(Parts.back())) {
    const TokenFile &Tokens = Code.tokens(At.File);
    unsigned Distance = 0;
    bool Matches = all_of(drop_begin(reverse(Parts)), [&](StringRef Part) {
      Distance += 2;
      return Tokens.before(At.Index, Distance - 1).is("::") &&
             Tokens.before(At.Index, Distance).is(Part);
    });
    if (Matches && Code.branch(At).Compiled != BranchUse::NvidiaOnly)
      Uses.push_back(
          {&Entry, At, Tokens.range({At.Index - Distance, At.Index + 1})});
  }
}

static void addField(const Program &Code, const NameEntry &Entry,
                     std::vector<NameUse> &Uses) {
  auto [Record, Field] = Entry.Name.split('.');
  for (TokenRef At : Code.occurrences(Field)) {
    const TokenFile &Tokens = Code.tokens(At.File);
    if (!Tokens.before(At.Index).isOneOf({".", "->"}) ||
        Code.branch(At).Compiled == BranchUse::NvidiaOnly)
      continue;
    // The parser does not know the type of a toolkit record's own member, and
    // then only the field's distinctive name tells.
    auto IsOfRecord = [&](const FunctionUse &Use) {
      StringRef Type =
          Use.Site->Kind == NodeKind::Member ? (*Use.Site)[0]->Of->Name : "";
      return Type == Record ||
             (Type.starts_with("__wavelift_") && any_of(Field, isUpper) &&
              Record.starts_with("cuda"));
    };
    if (any_of(nodesNamedAt(Code, At), IsOfRecord))
      if (none_of(Uses, [&](const NameUse &Use) { return Use.At == At; }))
        Uses.push_back({&Entry, At, Code.range(At)});
  }
}

std::vector<NameUse> findToolkitNames(const Program &Code) {
  std::vector<NameUse> Uses;
  for (const NameEntry &Entry : allNames())
    if (Entry.Kind == NameKind::Member)
      addField(Code, Entry, Uses);
  size_t Fields = Uses.size();
  for (const NameEntry &Entry : allNames())
    if (Entry.Name.contains(':'))
      addQualified(Code, Entry, Uses);

  // Of names that start at one token, the longest is meant.
  std::map<Range, uint32_t> Ends;
  for (const NameUse &Use : drop_begin(Uses, Fields)) {
    uint32_t &End = Ends[Use.Where.start()];
    End = std::max(End, Use.Where.End);
  }
  for (StringRef Name : Code.identifiers())
    if (const NameEntry *Entry = findName(Name))
      for (TokenRef At : Code.toolkitUses(Name))
        if (isInView(Code, *Entry, At.File))
          Uses.push_back({Entry, At, Code.range(At)});
  erase_if(Uses, [&](const NameUse &Use) {
    auto Longest = Ends.find(Use.Where.start());
    return Longest != Ends.end() && Longest->second > Use.Where.End;
  });
  return Uses;
}

} // namespace wavelift
