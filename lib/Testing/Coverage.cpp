#include "Coverage.h"
#include "wavelift/Sim/Options.h"
#include <set>

using namespace llvm;

namespace wavelift {

/// Whether a demangled signature is that of a function of this name.
static bool hasName(StringRef Signature, StringRef Qualified) {
  std::string Name = Qualified.substr(Qualified.rfind(':') + 1).str();
  StringRef Head =
      Signature.take_until([](char C) { return C == '<' || C == '('; });
  return Head.consume_back(Name) &&
         (Head.empty() || Head.ends_with(" ") || Head.ends_with(":"));
}

static std::set<const KernelWidth *>
launchedIn(StringRef Journal, const Port &Result, const Origins &Places) {
  std::set<const KernelWidth *> Launched;
  for (StringRef Line : split(Journal, '\n')) {
    auto [Place, Signature] = Line.split(sim::LaunchMark);
    if (Signature.empty())
      continue;
    Range Where = Places.find(Place, "/");
    auto IsThere = [&](const KernelWidth &Each) {
      return Where && (*Result.Sources)[Where.File]
                          .lineAt(Where.Begin)
                          .contains(Each.Where.start());
    };
    auto IsNamed = [&, Signature = Signature](const KernelWidth &Each) {
      return hasName(Signature, Each.Name);
    };
    // A macro, or code that is compiled at run time, may have no line in
    // common.
    const auto &All = Result.Kernels;
    auto Found = find_if(All, [&](const KernelWidth &Each) {
      return IsThere(Each) && IsNamed(Each);
    });
    if (Found == All.end())
      Found = find_if(All, IsThere);
    if (Found == All.end())
      Found = find_if(All, IsNamed);
    if (Found != All.end())
      Launched.insert(&*Found);
  }
  return Launched;
}

void addCoverage(const Port &Result, const Origins &Places,
                 ArrayRef<std::string> Journals, Trial &Outcome) {
  if (Result.Kernels.empty())
    return;
  std::set<const KernelWidth *> Launched;
  bool IsAnyIdle = false;
  for (const std::string &Journal : Journals) {
    std::set<const KernelWidth *> Here = launchedIn(Journal, Result, Places);
    IsAnyIdle |= Here.empty();
    Launched.merge(Here);
  }
  std::vector<StringRef> Missed;
  for (const KernelWidth &Each : Result.Kernels) {
    if (!Each.IsChanged || Launched.contains(&Each))
      continue;
    Missed.emplace_back(Each.Name);
    if (!Launched.empty())
      Outcome.Findings.push_back({.Rule = CoverageRule.str(),
                                  .Severity = Level::Remark,
                                  .Where = Each.Where,
                                  .Message = "wavelift changed the kernel '" +
                                             Each.Name +
                                             "', and no test launched it"});
  }
  std::string Detail =
      formatv("{0} of {1}", Launched.size(), Result.Kernels.size());
  if (IsAnyIdle)
    Detail += Launched.empty() ? "; tests that launch none are no pass"
                               : ", but none on one of the processors";
  constexpr size_t MostNames = 8;
  if (!Missed.empty())
    Detail += "; changed and not reached: " +
              join(ArrayRef(Missed).take_front(MostNames), ", ");
  if (Missed.size() > MostNames)
    Detail += formatv(" and {0} more", Missed.size() - MostNames);
  Outcome.Steps.push_back({"kernels launched", !IsAnyIdle, Detail});
}

} // namespace wavelift
