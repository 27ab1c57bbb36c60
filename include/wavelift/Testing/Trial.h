// Builds a ported project for the simulator with its own build files, and runs
// its tests. docs/test.md describes the steps.

#ifndef WAVELIFT_TESTING_TRIAL_H
#define WAVELIFT_TESTING_TRIAL_H

#include "wavelift/Output/Plan.h"
#include "wavelift/Report/Report.h"

namespace wavelift {

/// The rule of the findings on kernels that no test has launched.
inline constexpr llvm::StringLiteral CoverageRule = "coverage";

struct TrialRequest {
  /// The work folder, which lasts from run to run, and one that does not.
  std::string Folder;
  std::string Scratch;
  /// The folder that stands in for ROCm.
  std::string Rocm;
  std::vector<std::string> Archs;
  /// Each as NAME=VALUE.
  std::vector<std::string> Variables;
  /// Empty for the project's own tests.
  std::vector<std::string> Command;
  bool Runs = true;
  /// Whether to stop after a build that has shown new flags.
  bool CanPortAgain = false;
  /// 0 for one per core.
  unsigned Jobs = 0;

  /// Where the port is.
  std::string sources() const { return Folder + "/source"; }
  std::string logs() const { return Folder + "/logs"; }
  /// A compilation database of the original, once there has been a build.
  std::string seenFlags() const { return Folder + "/compile_commands.json"; }
};

struct TrialListener {
  std::function<void(llvm::StringRef Name)> OnStep;
  std::function<void(llvm::StringRef Path)> OnCompiled;
  std::function<void(llvm::StringRef Text)> OnTestOutput;
};

struct Trial {
  /// At their places in the original files.
  std::vector<Finding> Findings;
  std::vector<StepResult> Steps;
  /// The sources with errors that the build has left out, and nothing includes.
  std::set<FileId> Unbuilt;
  /// It has stopped, so that the project can be ported with the seenFlags().
  bool WantsNewPort = false;
};

/// Whether wavelift has made the tree.
bool isPorted(llvm::StringRef Root);
/// Whether the port gives the project a CMake, Make or PyTorch build for HIP.
bool hasMigratedBuild(const Port &Result);

/// Makes the project's work folder: \p Named, or else one in the cache. Refuses
/// one that holds anything else.
llvm::Expected<std::string> claimWorkFolder(llvm::StringRef Project,
                                            llvm::StringRef Named);
/// Call it before the plan is written. A Makefile need not know what depends on
/// a header, so a change to one has everything built again.
llvm::Error noteChanges(const TrialRequest &Request, const OutputPlan &Plan);

/// \p Result must have been written to the request's sources().
llvm::Expected<Trial> runTrial(const TrialRequest &Request, const Port &Result,
                               const TrialListener &Listener);

} // namespace wavelift

#endif
