#include "wavelift/BuildFiles/Python.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace wavelift {

/// The text with blanks in place of its comments, and of what is in its strings
/// if not \p KeepsStrings.
static std::string codeOf(StringRef Text, bool KeepsStrings) {
  std::string Code = Text.str();
  for (size_t At = 0; At < Text.size(); ++At) {
    size_t First = At, End = At;
    if (Text[At] == '#') {
      At = End = std::min(Text.find('\n', At), Text.size());
    } else if (Text[At] == '"' || Text[At] == '\'') {
      std::string Quote(3, Text[At]);
      Quote.resize(Text.substr(At).starts_with(Quote) ? 3 : 1);
      First = End = At + Quote.size();
      while (End < Text.size() && !Text.substr(End).starts_with(Quote))
        End += Text[End] == '\\' ? 2 : 1;
      End = std::min(End, Text.size());
      At = End + Quote.size() - 1;
      First = KeepsStrings ? End : First;
    }
    std::fill(Code.begin() + First, Code.begin() + End, ' ');
  }
  return Code;
}

static std::optional<TextSpan> search(StringRef Code, StringRef Pattern) {
  SmallVector<StringRef> Parts;
  if (!Regex(Pattern).match(Code, &Parts))
    return std::nullopt;
  uint32_t Begin = Parts[0].data() - Code.data();
  return TextSpan{Begin, uint32_t(Begin + Parts[0].size())};
}

std::optional<TextSpan> findExtensionBuild(StringRef Text) {
  if (!Text.contains("cpp_extension"))
    return std::nullopt;
  std::string Code = codeOf(Text, /*KeepsStrings=*/false);
  if (!StringRef(Code).contains("cpp_extension"))
    return std::nullopt;
  if (std::optional<TextSpan> Found = search(Code, "CUDAExtension"))
    return Found;
  return search(codeOf(Text, /*KeepsStrings=*/true),
                "\\.cuh?[\"']|cuda_sources")
             ? search(Code, "load(_inline)? *\\(")
             : std::nullopt;
}

/// The start of the first statement that need not be the file's first: after
/// its docstring and its imports from __future__.
static uint32_t startOfStatements(StringRef Text) {
  std::string Code = codeOf(Text, /*KeepsStrings=*/false);
  size_t Start = 0;
  for (StringRef Line : split(Code, '\n')) {
    StringRef Words = Line.trim();
    if (!Line.empty() && !isSpace(Line.front()) && !Words.starts_with(")") &&
        !Words.contains("__future__") &&
        !Words.ltrim("rRuU").trim("\"' ").empty())
      return Line.data() - Code.data();
    Start = Line.end() - Code.data();
  }
  return Start;
}

Migration migratePython(StringRef Text, const MigrationOptions &Options) {
  Migration Result;
  if (std::optional<TextSpan> Inline =
          search(codeOf(Text, false), "load_inline *\\(");
      Inline &&
      search(codeOf(Text, true), "__shfl|__ballot|__shared__|warpSize|__"
                                 "activemask|asm *(volatile *)?\\("))
    Result.Problems.push_back(
        {Level::Error, *Inline,
         "CUDA code in a Python string is not ported, and this uses warps, "
         "shared memory or PTX; "
         "move it to a .cu file, and build that with `load`"});
  if (Text.contains("wavelift/extension.py"))
    return Result;
  uint32_t At = startOfStatements(Text);
  Result.Edits.push_back({{At, At},
                          formatv("# With PyTorch for ROCm, this builds for "
                                  "AMD GPUs.\nimport pathlib\nimport runpy\n"
                                  "runpy.run_path(str(pathlib.Path(__file__)."
                                  "parent / \"{0}wavelift/extension.py\"),\n"
                                  "               {{\"script\": __file__})\n\n",
                                  Options.ToRoot)});
  return Result;
}

} // namespace wavelift
