#include "Staging.h"
#include "wavelift/Analysis/Program.h"
#include "wavelift/Core/Edits.h"
#include "wavelift/System/Files.h"
#include "wavelift/System/Paths.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace llvm;

namespace wavelift {

/// The start of the first line from \p Offset on that a directive may precede.
static uint32_t nextFreeLine(const ProgramFile &File, uint32_t Offset) {
  const SourceFile &Source = *File.Source;
  for (unsigned Line = Source.locate(Offset).Line;; ++Line) {
    uint32_t Start = Source.offsetOfLine(Line);
    if (Start < Offset)
      continue;
    const Token &Next = File.Tokens[File.Tokens.at(Start)];
    auto Spans = [&](Range Comment) {
      return Comment.Begin < Start && Start < Comment.End;
    };
    bool IsInside =
        (Next.Kind != TokenKind::End && Next.Begin < Start) ||
        any_of(File.Tokens.comments(), Spans) ||
        Source.text().take_front(Start).rtrim("\r\n").ends_with("\\");
    if (!IsInside || Start == Source.text().size())
      return Start;
  }
}

/// The ported text, with a #line wherever an edit has moved the lines.
static std::string withOriginalLines(const ProgramFile &File,
                                     std::vector<Edit> Edits) {
  const SourceFile &Source = *File.Source;
  std::set<uint32_t> Places;
  for (const Edit &Each : Edits)
    if (StringRef(Each.Text).count('\n') != Source.text(Each.Where).count('\n'))
      Places.insert(nextFreeLine(File, Each.Where.End));
  // A #line in a skipped branch has no effect.
  for (const Directive &Line : File.Tokens.directives())
    if (uint32_t End = File.Tokens.range(Line.All).End;
        Line.Kind >= DirectiveKind::Elif && Line.Kind <= DirectiveKind::Endif &&
        !Places.empty() && *Places.begin() < End)
      Places.insert(nextFreeLine(File, End));
  for (uint32_t At : Places) {
    auto Interferes = [&](const Edit &Each) {
      return (Each.Where.Begin < At && At < Each.Where.End) ||
             (Each.Where.End == At && !Each.Text.ends_with('\n'));
    };
    if (At < Source.text().size() && none_of(Edits, Interferes))
      Edits.push_back(
          {{File.id(), At, At},
           "#line " + std::to_string(Source.locate(At).Line) + "\n"});
  }
  std::ranges::stable_sort(Edits, {}, &Edit::Where);
  return applyEdits(Source, Edits);
}

static Error put(const std::string &Path, StringRef Text) {
  if (std::error_code Problem =
          sys::fs::create_directories(sys::path::parent_path(Path)))
    return createFileError(Path, Problem);
  if (Error Failure = createFile(Path, Text, {0600}, /*Durable=*/false))
    return createFileError(Path, std::move(Failure));
  return Error::success();
}

Expected<StagedPort> portForCompiler(ProjectOptions Options, StringRef Given) {
  Options.PortsIncludedHeaders = true;
  Options.Port.LeavesHipAlone = true;
  Options.Port.DisabledRules.insert("build-file");
  Expected<Project> Analysed = Project::analyse(Options);
  if (!Analysed)
    return Analysed.takeError();
  const Changes &Made = Analysed->port().Applied;
  std::string Folder = absolutePath(Given);

  vfs::YAMLVFSWriter Overlay;
  Overlay.setUseExternalNames(false);
  for (const ProgramFile &File : Analysed->program().files()) {
    std::vector<Edit> Edits;
    copy_if(Made.Edits, std::back_inserter(Edits),
            [&](const Edit &Each) { return Each.Where.File == File.id(); });
    // Clang reads no UTF-16.
    if (Edits.empty() && File.Source->encoding() <= Encoding::Utf8WithBom)
      continue;
    std::string Path = Folder + "/ported/" + std::to_string(File.id());
    if (Error Failure = put(Path, withOriginalLines(File, std::move(Edits))))
      return Failure;
    for (const std::string &Name : Analysed->namesOf(File.id()))
      Overlay.addFileMapping(Name, Path);
  }
  for (const GeneratedFile &File : Made.Files)
    if (Error Failure = put(joinPath(Folder, File.Path), File.Text))
      return Failure;

  std::vector<std::string> Flags = {"-idirafter" + Folder};
  if (!Overlay.getMappings().empty()) {
    std::string Text, Path = Folder + "/overlay.yaml";
    raw_string_ostream Stream(Text);
    Overlay.write(Stream);
    if (Error Failure = put(Path, Text))
      return Failure;
    Flags.push_back("-ivfsoverlay" + Path);
  }
  if (std::string Header = Folder + "/wavelift/cuda_to_hip.h";
      sys::fs::exists(Header)) {
    Flags.push_back("-I" + Folder + "/wavelift/forward");
    Flags.push_back("--include=" + Header);
  }
  return StagedPort{std::move(*Analysed).port(), std::move(Flags)};
}

} // namespace wavelift
