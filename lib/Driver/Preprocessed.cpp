#include "Preprocessed.h"
#include "wavelift/Core/Bytes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace wavelift {

static uint64_t hashOfInputs(const Port &Result, ArrayRef<std::string> Line,
                             StringRef Folder) {
  ByteWriter All;
  // The unit's number comes from the name of the output.
  for (StringRef Word : Line)
    All.text(Word.contains(Folder) || Word.starts_with("-cuid=") ? "" : Word);
  for (const SourceFile &File : *Result.Sources)
    All.number(File.hash());
  for (const auto &[Where, Text] : Result.Applied.Edits)
    All.number(Where.File).number(Where.Begin).number(Where.End).text(Text);
  for (const GeneratedFile &File : Result.Applied.Files)
    All.text(File.Text);
  return All.hash();
}

std::string completePreprocessed(StringRef Text, const Port &Result,
                                 ArrayRef<std::string> Line,
                                 ArrayRef<std::string> Read, StringRef Folder) {
  std::string Complete;
  raw_string_ostream OS(Complete);
  const std::string Opening = ("\"" + Folder).str();
  // A name in angle brackets is that of no file, as <built-in> is.
  StringRef Rest = Text;
  for (size_t At = 0; (At = Rest.find(Opening)) != StringRef::npos;) {
    auto [Name, After] = Rest.substr(At + Opening.size()).split('"');
    OS << Rest.take_front(At) << "\"<ported" << Name << ">\"";
    Rest = After;
  }
  OS << Rest;
  if (Text.starts_with("# "))
    for (StringRef Path : Read) {
      OS << "# 1 \"";
      for (char C : Path)
        C == '\n' ? OS << "\\n"
                  : OS << (C == '"' || C == '\\' ? "\\" : "") << C;
      OS << "\"\n";
    }
  OS << "/* wavelift " << utohexstr(hashOfInputs(Result, Line, Folder), true)
     << " */\n";
  return Complete;
}

} // namespace wavelift
