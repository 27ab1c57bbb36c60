// A text is secret if git ignores its source, or its output but not the state.
// Where git ignores a whole project, as one that was unpacked into a build
// folder, its own ignore files decide, provided that git ignores the state too.

#include "Secrecy.h"
#include "wavelift/System/Git.h"

using namespace llvm;

namespace wavelift {

namespace {
/// What git says of the paths below one folder.
struct Verdict {
  GitStanding Standing = GitStanding::Outside;
  /// Nothing if git could not be asked.
  std::optional<StringSet<>> Ignored;

  Verdict(StringRef Folder, ArrayRef<std::string> Paths) {
    if (!errorToBool(gitStandingOf(Folder).moveInto(Standing)))
      Ignored = expectedToOptional(findIgnored(Folder, Standing, Paths));
  }
  BaseText::Secrecy of(StringRef Path) const {
    if (Ignored)
      return Ignored->contains(Path) ? BaseText::Ignored : BaseText::Public;
    return hasAbove(Path, ".git") || hasAbove(Path, ".gitignore")
               ? BaseText::Unknown
               : BaseText::Public;
  }
};
} // namespace

std::vector<BaseText::Secrecy> findSecrets(ArrayRef<Lineage> Files,
                                           StringRef Root, StringRef Folder,
                                           const std::string &Manifest) {
  if (Files.empty())
    return {};
  std::vector<std::string> Sources, Outputs = {Manifest};
  for (const Lineage &Each : Files) {
    Sources.push_back(Each.Source);
    Outputs.push_back(Each.Output);
  }
  Verdict Upstream(Root, Sources), Port(Folder, Outputs);
  bool IgnoresManifest = Port.of(Manifest) == BaseText::Ignored;
  bool IsExposed = Upstream.Standing == GitStanding::Ignored &&
                   Port.Standing != GitStanding::Ignored && !IgnoresManifest;
  std::vector<BaseText::Secrecy> Answers;
  for (const Lineage &Each : Files)
    Answers.push_back(
        std::max(IsExposed ? BaseText::Ignored : Upstream.of(Each.Source),
                 IgnoresManifest ? BaseText::Public : Port.of(Each.Output)));
  return Answers;
}

} // namespace wavelift
