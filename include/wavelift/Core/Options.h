// The choices that change what a port looks like.

#ifndef WAVELIFT_CORE_OPTIONS_H
#define WAVELIFT_CORE_OPTIONS_H

#include <set>
#include <string>

namespace wavelift {

enum class Style {
  Hip,  ///< Sources use HIP's names.
  Dual, ///< Sources keep CUDA's names, and a generated header maps them.
};

struct PortOptions {
  Style Spelling = Style::Hip;
  /// Whether a warp domain may run at the hardware's width: `--warp=auto`.
  bool AllowNativeWidth = true;
  /// Whether the output must meet chipStar's rules too.
  bool TargetsSpirv = false;
  /// False when a program is seen one file at a time, so that any function with
  /// external linkage may have callers that are out of view.
  bool SeesWholeProject = true;
  /// Whether headers are ported in runs of their own, earlier or later, so that
  /// they are not reported and say nothing about their includer's language.
  bool PortsOneFile = false;
  /// Whether HIP code is neither checked nor mended.
  bool LeavesHipAlone = false;
  /// Whether PyTorch builds the project, and so runs its own hipify over the
  /// port. The project's files decide this, and it implies dual style.
  bool IsTorchExtension = false;
  /// Whether a CUDA build is migrated even if it has a HIP route beside it.
  bool MigratesEveryBuild = false;
  std::set<std::string, std::less<>> DisabledRules;
};

} // namespace wavelift

#endif
