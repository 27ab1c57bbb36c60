#include "ProjectBuild.h"
#include "wavelift/Driver/SimulatedRocm.h"
#include "wavelift/System/Paths.h"

using namespace llvm;

namespace wavelift {

/// The topmost setup.py that builds one, or else the whole project.
static ProjectBuild findExtension(const Port &Result, StringRef Top) {
  std::optional<StringRef> Best;
  for (const TreeEntry &Each : Result.Tree)
    if (StringRef Path = Each.Path;
        sys::path::filename(Path) == "setup.py" &&
        (!Best || Path.count('/') < Best->count('/')) &&
        StringRef(readIfPresent(joinPath(Top, Path)).value_or(""))
            .contains("wavelift/extension.py"))
      Best = Path;
  std::string Folder = absolutePath(
      (Top + "/" + sys::path::parent_path(Best.value_or(""))).str());
  return {BuildSystem::Python, Folder, Folder};
}

Expected<ProjectBuild> findBuild(const Port &Result,
                                 const TrialRequest &Request) {
  std::string Top = Request.sources();
  if (!isPorted(Top))
    return createStringError("the project has no CMake, Make or PyTorch build "
                             "that wavelift migrates; "
                             "`wavelift run` builds single programs");
  if (isPresent(Top + "/wavelift/extension.py"))
    return findExtension(Result, Top);
  // By depth, then those that load wavelift's module, then CMake before Make.
  std::map<std::tuple<size_t, bool, bool>, std::set<std::string>> Ranked;
  for (const TreeEntry &Each : Result.Tree) {
    StringRef Name = sys::path::filename(Each.Path);
    bool IsMake = is_contained({"GNUmakefile", "makefile", "Makefile"}, Name);
    if (!IsMake && Name != "CMakeLists.txt")
      continue;
    std::string Text = readIfPresent(joinPath(Top, Each.Path)).value_or("");
    bool IsMigrated =
        StringRef(Text).contains(IsMake ? "/hip.mk" : "/Hip.cmake");
    if (!IsMake && !IsMigrated && Each.Path == Name &&
        StringRef(Text).contains("HIP"))
      return createStringError(
          "the project has a HIP build of its own, which this port does not "
          "migrate; test the CUDA sources with `--style hip`");
    // Below the top, another build is that of the manual or of a dependency.
    if (size_t Depth = StringRef(Each.Path).count('/');
        IsMigrated || (Depth == 0 && IsMake))
      Ranked[{Depth, !IsMigrated, IsMake}].emplace(
          sys::path::parent_path(Each.Path));
  }
  if (Ranked.empty())
    return createStringError(
        "no CMakeLists.txt or Makefile loads the HIP build");
  const auto &[Rank, Folders] = *Ranked.begin();
  if (Folders.size() > 1)
    return createStringError(
        "there are builds in " + join(Folders, ", ") +
        ", and none above them; test one of those folders");
  std::string Sources = absolutePath(Top + "/" + *Folders.begin());
  bool IsCMake = !std::get<2>(Rank);
  return ProjectBuild{IsCMake ? BuildSystem::CMake : BuildSystem::Make, Sources,
                      IsCMake ? Request.Folder + "/build" : Sources};
}

/// In another build, `USE_HIP` would choose the project's own route.
static bool isDual(const TrialRequest &Request) {
  return isPresent(Request.sources() + "/wavelift/cuda_to_hip.h");
}

Arguments ProjectBuild::configureLine(const TrialRequest &Request) const {
  Arguments Line{"cmake",
                 "-S",
                 Sources,
                 "-B",
                 Folder,
                 "-G",
                 "Unix Makefiles",
                 "--no-warn-unused-cli",
                 "-DROCM_PATH=" + Request.Rocm,
                 "-DCMAKE_HIP_COMPILER=" +
                     joinPath(Request.Rocm, SimulatedCompiler),
                 "-DCMAKE_HIP_ARCHITECTURES=" + join(Request.Archs, ";")};
  if (isDual(Request))
    Line.emplace_back("-DUSE_HIP=ON");
  for (const std::string &Each : Request.Variables)
    Line.push_back("-D" + Each);
  return Line;
}

std::map<std::string, std::string>
ProjectBuild::variables(const TrialRequest &Request) const {
  // In MAKEFLAGS, they also reach a `make` in the user's command.
  std::string Flags;
  if (System == BuildSystem::Make) {
    Arguments All{"--", "ROCM_PATH=" + Request.Rocm,
                  "HIPCC=" + joinPath(Request.Rocm, SimulatedCompiler),
                  "HIPARCH=" + join(Request.Archs, ",")};
    if (isDual(Request))
      All.emplace_back("USE_HIP=1");
    append_range(All, Request.Variables);
    for (const std::string &Each : All) {
      Flags += ' ';
      for (char C : Each)
        (Flags += C == '$' ? "$" : isSpace(C) || C == '\\' ? "\\" : "") += C;
    }
  }
  return {{"MAKEFLAGS", Flags}, {"ROCM_PATH", Request.Rocm}};
}

std::vector<Arguments> ctestLines(StringRef Folder) {
  if (isPresent(Folder + "/CTestTestfile.cmake"))
    return {{"ctest", "--test-dir", Folder.str(), "--output-on-failure"}};
  std::vector<Arguments> Lines;
  std::vector<std::string> Entries = listFolder(Folder);
  sort(Entries);
  for (const std::string &Each : Entries)
    if (!sys::fs::is_symlink_file(Each) &&
        !is_contained({"CMakeFiles", "_deps"}, sys::path::filename(Each)))
      append_range(Lines, ctestLines(Each));
  return Lines;
}

std::optional<std::string> makeTestTarget(StringRef Database) {
  for (std::string Name : {"test", "check"})
    if (size_t At = Database.find("\n" + Name + ":");
        At != StringRef::npos &&
        !Database.take_front(At).ends_with("# Not a target:"))
      return Name;
  return std::nullopt;
}

} // namespace wavelift
