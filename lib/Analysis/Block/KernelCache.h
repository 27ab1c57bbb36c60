// Keeps what the runs of a kernel showed, until code that it reaches changes.

#ifndef WAVELIFT_LIB_ANALYSIS_BLOCK_KERNELCACHE_H
#define WAVELIFT_LIB_ANALYSIS_BLOCK_KERNELCACHE_H

#include "wavelift/Analysis/BlockFacts.h"

namespace wavelift::lockstep {

class KernelCache {
public:
  KernelCache(const Program &Code, const Function &Root);

  bool reaches(const Node *N) const { return Numbers.contains(N); }
  /// The stored facts of these scenarios, or else those that \p Run finds.
  BlockFacts factsOf(llvm::ArrayRef<std::vector<Scenario>> Proposed,
                     llvm::function_ref<BlockFacts()> Run) const;
  /// The same for whether the guards keep a scenario's results.
  bool verdictOn(const Scenario &Setting, const Narrowings &Guards,
                 llvm::function_ref<bool()> Run) const;

private:
  template <typename Stream> class FactArchive;

  const Program &Code;
  const Function &Root;
  /// Stands for the tool, the root and the units of all that it reaches.
  uint64_t Key = 0;
  /// The nodes that a run can meet, which entries name by number; 0 is null.
  std::vector<const Node *> Nodes = {nullptr};
  llvm::DenseMap<const Node *, uint32_t> Numbers = {{nullptr, 0}};
};

} // namespace wavelift::lockstep

#endif
