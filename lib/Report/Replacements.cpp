// The YAML that clang-apply-replacements reads. It holds the port's merged
// edits, each under the finding that it came from, so applying it gives the
// same text as `port`.
//
// The YAML is written here, since LLVM's writer gives up on text that is not
// UTF-8 and alters carriage returns.

#include "wavelift/Core/EditRuns.h"
#include "wavelift/Core/Encoding.h"
#include "wavelift/Report/Report.h"
#include "llvm/ADT/StringExtras.h"
#include <map>
#include <set>

using namespace llvm;

namespace wavelift {

static std::string quote(StringRef Text) {
  std::string Quoted = "\"";
  for (char C : Text) {
    if (C == '"' || C == '\\')
      Quoted += {'\\', C};
    else if (C == '\n')
      Quoted += "\\n";
    else if (uint8_t(C) < ' ')
      Quoted += "\\x" + toHex(StringRef(&C, 1));
    else
      Quoted += C;
  }
  return Quoted + '"';
}

/// Offsets in the YAML count the bytes of the file as it is stored.
static size_t storedOffset(const Report &Run, Range Where) {
  return Where.Begin + encodeText("", Run.file(Where).encoding()).size();
}

static void printDiagnostic(const Report &Run, const Finding &Each,
                            ArrayRef<Edit> Edits, raw_ostream &OS) {
  Range Where = Each.Where ? Each.Where : Edits.front().Where;
  OS << "  - DiagnosticName: " << quote("wavelift-" + Each.Rule)
     << "\n    Level: " << (Each.Severity == Level::Error ? "Error" : "Warning")
     << "\n    DiagnosticMessage:\n      Message: " << quote(Each.Message)
     << "\n      FilePath: " << quote(Run.file(Where).path())
     << "\n      FileOffset: " << storedOffset(Run, Where)
     << "\n      Replacements:" << (Edits.empty() ? " []\n" : "\n");
  for (const auto &[At, Text] : Edits)
    OS << "        - FilePath: " << quote(Run.file(At).path())
       << "\n          Offset: " << storedOffset(Run, At)
       << "\n          Length: " << At.End - At.Begin
       << "\n          ReplacementText: " << quote(Text) << '\n';
}

std::vector<FileId> printReplacements(const Report &Run, raw_ostream &OS) {
  std::map<Range, const Finding *> Owners;
  std::set<FileId> BuildFiles;
  for (const Finding &Each : Run.Result.Findings)
    if (Run.isFixable(Each))
      for (const Edit &One : Each.Remedy->Edits)
        Owners[One.Where.start()] = &Each;
  // The tool tidies each edited line as C++, which takes the comma out of
  // Make's `ifeq ($(A),)`.
  for (const auto &[Where, Owner] : Owners)
    if (Owner->Rule == "build-file")
      BuildFiles.insert(Where.File);

  // The edits that no finding owns add the includes that the others need.
  std::map<const Finding *, std::vector<Edit>> Owned;
  std::vector<FileId> LeftOut;
  for (const Finding *Each : Run.shown())
    if (Each->Where)
      Owned.try_emplace(Each);
  for (ArrayRef<Edit> InFile : splitByFile(Run.Result.Applied.Edits)) {
    const SourceFile &File = Run.file(InFile.front().Where);
    if (BuildFiles.contains(File.id()) ||
        !is_contained(
            {Encoding::Bytes, Encoding::Utf8WithBom, Encoding::DoubleByte},
            File.encoding())) {
      LeftOut.push_back(File.id());
      continue;
    }
    for (Edit &One : joinEdits(File, InFile)) {
      auto Owner = Owners.find(One.Where.start());
      Owned[Owner == Owners.end() ? nullptr : Owner->second].push_back(
          std::move(One));
    }
  }

  OS << "---\nMainSourceFile: \"\"\nDiagnostics:"
     << (Owned.empty() ? " []\n" : "\n");
  Finding Includes{.Rule = "include", .Message = "the fixes need headers"};
  for (const auto &[Owner, Edits] : Owned)
    printDiagnostic(Run, Owner ? *Owner : Includes, Edits, OS);
  OS << "...\n";
  return LeftOut;
}

} // namespace wavelift
