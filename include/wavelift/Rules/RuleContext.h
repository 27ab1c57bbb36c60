// What a rule reads, and where it puts its findings.
//
// The page docs/rules/warp-mask.md registers the rule `warp-mask`, which is the
// function `void wavelift::runWarpMask(RuleContext &)`.

#ifndef WAVELIFT_RULES_RULECONTEXT_H
#define WAVELIFT_RULES_RULECONTEXT_H

#include "wavelift/Analysis/Sites.h"
#include "wavelift/Core/Edits.h"
#include <deque>

namespace wavelift {

struct NameEntry;

class RuleContext {
public:
  RuleContext(const Program &Code, std::vector<Finding> Earlier)
      : Code(Code), Settled(std::move(Earlier)) {}

  const Program &Code;

  const PortOptions &options() const { return Code.options(); }
  bool isDual() const { return options().Spelling == Style::Dual; }

  /// Starts a finding of the running rule; the reference stays valid until the
  /// rule returns. Then equal findings merge; those that are silenced or lie in
  /// NVIDIA-only code are dropped; those in branches that may not be compiled
  /// lose weight; and a warning becomes an error if it has no safe fix, or one
  /// that overlaps an earlier fix.
  Finding &report(Level Severity, Range Where, const llvm::Twine &Message);
  /// Starts a mechanical finding, and returns its fix.
  Fix &change(Range Where, const llvm::Twine &Title) {
    return report(Level::Change, Where, Title).fix(Title);
  }
  /// The same in CUDA code. In HIP code the same change mends a \p Hazard.
  Fix &changeOrMend(TokenRef At, const llvm::Twine &Title,
                    const llvm::Twine &Hazard);
  /// The facts of a kind whose places one edit can mend for all units and
  /// instances. For the others, \p Problem is reported as an error.
  std::vector<const Fact *> agreed(FactKind Kind, const llvm::Twine &Problem);
  /// Makes a fix turn the name at \p At into \p Target, which \p Support
  /// declares: by an edit in HIP style, and by an alias in dual style.
  void rename(Fix &Remedy, TokenRef At, llvm::StringRef Target,
              llvm::StringRef Support = {}) const;
  /// How to write one of CUDA's names in new text: in HIP style as its
  /// counterpart, and in dual style as it is, with an alias added to the fix.
  std::string spell(Fix &Remedy, llvm::StringRef CudaName, Range Where) const;

  /// The text after the fixes of the rules that ran before. A fix that moves or
  /// replaces text that may hold a renamed name must take it from here.
  std::string portedText(Range Where) const {
    return Accepted.textOf(Where, Code.sources());
  }
  auto portedReader() const {
    return [this](Range Where) { return portedText(Where); };
  }
  /// Whether a fix of an earlier rule replaces any part of the range.
  bool isReplaced(Range Where) const { return Accepted.replaces(Where); }
  /// Those of the rules that ran before.
  llvm::ArrayRef<Finding> findings() const { return Settled; }

  /// The files that need mechanical changes but are not being ported, each with
  /// the rules that would make them.
  const std::map<FileId, std::set<std::string>> &unported() const {
    return Unported;
  }

  /// Runs one rule, and settles what it reported.
  void run(llvm::StringRef Name, void (*Rule)(RuleContext &));
  std::vector<Finding> takeFindings() { return std::move(Settled); }

private:
  bool weigh(Finding &New) const;
  bool accept(Finding &New);

  std::deque<Finding> Pending;
  std::vector<Finding> Settled;
  EditSet Accepted;
  std::map<FileId, std::set<std::string>> Unported;
};

} // namespace wavelift

#endif
