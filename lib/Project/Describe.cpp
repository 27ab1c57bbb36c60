#include "Describe.h"
#include "HeaderPlan.h"
#include "wavelift/Compat/SupportHeaders.h"
#include "wavelift/System/Paths.h"
#include <numeric>

using namespace llvm;

namespace wavelift {

void describeInput(const ProjectOptions &Options, const FoundTree &Tree,
                   const Program &Code, Port &Result) {
  Result.Root = Tree.Root;
  for (const std::string &Path : Options.Paths)
    Result.Scope.push_back(relativeTo(realPath(Path), Tree.Root).str());
  for (const std::string &Path : Tree.Unreadable)
    Result.Unreadable.push_back(relativeTo(Path, Tree.Root).str());
  for (const FoundEntry &Each : Tree.Entries) {
    const SourceFile *Source = Code.sources().find(Each.Path);
    bool IsPorted = Source && Code.file(Source->id()).IsEditable;
    Result.Tree.push_back({Each.Is, relativeTo(Each.Path, Tree.Root).str(),
                           IsPorted ? Source->id() : NoFile});
  }
}

std::vector<size_t> reportOrder(const SourceSet &Sources,
                                ArrayRef<Finding> Findings) {
  std::vector<size_t> Sorted(Findings.size());
  std::iota(Sorted.begin(), Sorted.end(), 0);
  std::ranges::stable_sort(Sorted, {}, [&](size_t Index) {
    Range Where = Findings[Index].Where;
    return std::pair(Where ? StringRef(Sources[Where.File].path()) : "",
                     Where.Begin);
  });
  return Sorted;
}

void nameIncluder(const Program &Code, Finding &Each) {
  if (Each.Severity != Level::Error || !Each.Where)
    return;
  const ProgramFile &File = Code.file(Each.Where.File);
  if (File.Units.empty())
    return;
  const Unit &First = Code.units()[File.Units.front()];
  if (First.Main == File.id())
    return;
  const ProgramFile &Main = Code.file(First.Main);
  auto LeadsThere = [&](const Inclusion &Include) {
    DenseSet<FileId> Seen;
    for (std::vector<FileId> Pending = {Include.To}; !Pending.empty();) {
      FileId Id = Pending.back();
      Pending.pop_back();
      if (Seen.insert(Id).second)
        for (const Inclusion &Next : Code.file(Id).Includes)
          Pending.push_back(Next.To);
    }
    return Seen.contains(File.id());
  };
  const Inclusion &Include = *find_if(Main.Includes, LeadsThere);
  Each.note(Main.Tokens.directives()[Include.Directive].NameRange,
            "included from this source");
}

GeneratedFile supportFile(const Program &Code, const EmbeddedFile &Header) {
  return {(SupportPrefix + Header.Name).str(),
          shieldedText(Header.Text, [&](StringRef Name) {
            return isProjectMacro(Code, Name);
          })};
}

} // namespace wavelift
