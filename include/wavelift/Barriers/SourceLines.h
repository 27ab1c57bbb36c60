// Takes statements out of a file as lines, and puts new lines back in the
// file's own layout.

#ifndef WAVELIFT_BARRIERS_SOURCELINES_H
#define WAVELIFT_BARRIERS_SOURCELINES_H

#include "wavelift/Analysis/Program.h"
#include "wavelift/Core/Finding.h"

namespace wavelift {

/// Lines of code, indented relative to the first.
using Lines = std::vector<std::string>;
/// Gives the text of a range as earlier rules have left it.
using TextReader = std::function<std::string(Range)>;

/// The text of one function, for a fix that rewrites a region of it.
class SourceLines {
public:
  /// \p Level is any range in the region, which may be in a macro's definition.
  SourceLines(const Program &Code, TextReader Read, const Function &In,
              Range Level);

  /// Whether the range is written in the region's own file or macro, and not in
  /// a macro that the region uses.
  bool isAtLevel(Range Where) const;
  bool isInMacro() const { return macroOf(Level); }
  bool isOnOneLine(Range Where) const {
    return !Code.text(Where).contains('\n');
  }
  /// The range with the semicolon that follows it, if any.
  Range withSemicolon(Range Statement) const;
  /// Likewise, and with a comment on the rest of its line.
  Range withTrailer(Range Statement) const;
  /// The range with the `#pragma` lines before it.
  Range withPragmas(Range Statement) const;
  /// The macro's definition if the node is the whole of its use.
  Range innerText(const Node &N) const;

  /// The text of a range that is \p Near a node. In a macro that the region
  /// uses, the arguments stand in for the parameters. Each of \p Changes that
  /// is inside the range is applied. None if there is no such text.
  std::optional<std::string> text(Range Where, const Node &Near,
                                  llvm::ArrayRef<Edit> Changes = {}) const;
  /// Splits text that starts at \p Where into lines.
  Lines split(llvm::StringRef Text, Range Where) const;
  /// The comments, pragmas and blank lines between two statements. None if a
  /// conditional directive is there.
  std::optional<Lines> between(Range Gap) const;

  Lines indented(Lines Body) const;
  /// `Head { Body }` in the function's style of braces.
  Lines braced(llvm::StringRef Head, Lines Body) const;
  /// Appends an `else` and its arm, which starts with `if` or with a brace.
  void appendElse(Lines &If, Lines Arm) const;
  /// A name that the function does not use, and that was not handed out before.
  std::string freshName(llvm::StringRef Stem,
                        std::set<std::string> &Taken) const;

  /// \p First is the first statement in the range, which sets the indentation.
  Edit replace(Range Where, Range First, const Lines &New) const;
  /// The `#pragma` lines before a statement.
  Lines pragmasOf(Range Statement) const;
  /// Replaces a block, braces and all, that starts on another statement's line.
  Edit replaceBody(Range Block, Lines New) const;
  Edit insertAfter(Range Statement, const std::string &New) const;
  Edit insertBefore(Range Statement, const std::string &New) const;

private:
  const Directive *macroOf(Range Where) const;
  std::optional<std::string> substitute(llvm::StringRef Text,
                                        const Directive &Macro,
                                        const Node &Near) const;
  std::string lineBreak(Range At) const;
  bool startsLine(Range Where) const;

  const Program &Code;
  TextReader Read;
  const Function &In;
  Range Level;
  std::string Indent = "  ";
  bool BracesStandAlone = false;
};

} // namespace wavelift

#endif
