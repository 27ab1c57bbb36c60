// The edits of one rewrite so far, and the barriers that it has yet to write.

#ifndef WAVELIFT_LIB_BARRIERS_GUARDS_EDITLOG_H
#define WAVELIFT_LIB_BARRIERS_GUARDS_EDITLOG_H

#include "wavelift/Barriers/Rewrite.h"

namespace wavelift::guards {

struct FunctionRewriter;
class GuardedHelpers;
class CallMover;
class ControlMover;
class GuardText;
class IdleThreads;
class JumpFlags;
class ListMover;
class LoopPadder;
class StepSplitter;

/// One condition of a guard.
struct Clause {
  std::string Text;
  /// What it was copied from; null for a flag.
  const Node *From = nullptr;
  /// Whether threads that fail it do nothing further in the function.
  bool IsFinal = false;
};
using Guard = std::vector<Clause>;

/// A statement, or the statements of one use of a macro.
struct Item {
  llvm::ArrayRef<const Node *> Statements;
  Range Text;
  /// The comments and pragmas before it.
  Lines Lead;

  const Node &front() const { return *Statements.front(); }
};

class EditLog {
public:
  EditLog(const Program &Code, TextReader Read, const Rewrite &Wanted)
      : Code(Code), Index(Code.facts<indexStatements>()), Read(std::move(Read)),
        Wanted(Wanted) {}

  /// Gives up the whole rewrite. The result only stands in for the missing
  /// text.
  Lines decline(const Node &At, llvm::StringRef Reason);
  /// The barrier that is wanted there, if any, which then counts as written.
  Lines barrierAt(const Node &Statement, Point::Side Side);
  bool isBesideNewBarrier(const Node &Statement) const;
  /// Whether the statement must be taken apart for all threads to pass through.
  bool needsAll(const Node &Statement, const Guard &G) const;
  std::optional<std::vector<Edit>> finish();
  void addEdit(Edit New) { Edits.push_back(std::move(New)); }
  size_t editCount() const { return Edits.size(); }
  void dropEditsAfter(size_t Count) { Edits.resize(Count); }
  const std::set<WrittenPoint> &written() const { return Written; }
  const Note &obstacle() const { return Obstacle; }

  const Program &Code;
  const StatementIndex &Index;
  const TextReader Read;
  const Rewrite &Wanted;

private:
  void insertBarrier(Point Where);

  std::set<WrittenPoint> Written;
  std::vector<Edit> Edits;
  Note Obstacle;
};

} // namespace wavelift::guards

#endif
