#include "ProjectLine.h"
#include "Files.h"

using namespace llvm;

namespace wavelift {

ProjectLine::ProjectLine(StringRef Name, Manual Text, bool IsPort,
                         StringRef Without)
    : CommandLine(Name, std::move(Text)), Shared(addSettings(IsPort, Without)) {
}

std::vector<std::pair<const Setting *, const Flag *>>
ProjectLine::addSettings(bool IsPort, StringRef Without) {
  std::vector<std::pair<const Setting *, const Flag *>> Added;
  for (const Setting &Each : allSettings())
    if ((IsPort || !Each.IsPortOnly) && Each.Key != Without)
      Added.emplace_back(&Each, &add({Each.Key, Each.Value, Each.Help,
                                      Each.Letter, Each.choices()}));
  return Added;
}

bool ProjectLine::gives(StringRef Key) const {
  return any_of(
      flags(), [&](const Flag &Each) { return Each && Each.Spec.Name == Key; });
}

Expected<Settings> ProjectLine::settings() const {
  // With the file's name forgotten, the option would take a source for it.
  for (const Flag *Each : {&Page, &ExportFixes, &Trace})
    if (hasSourceSuffix(Each->value()))
      return createStringError("--" + Each->Spec.Name + " would write over '" +
                               Each->value() +
                               "', which is named like a source");
  for (auto [Given, Kind] : {std::pair(&Page, Product::Page),
                             {&ExportFixes, Product::Fixes},
                             {&Trace, Product::Trace}})
    if (Error Problem = checkReplaceable(Given->value(), Kind))
      return Problem;
  Expected<Settings> Chosen = NoConfig ? Settings()
                              : Config ? readConfig(Config.value())
                                       : readNearestConfig(operands());
  if (!Chosen)
    return Chosen;
  for (auto [Known, Given] : Shared) {
    for (StringRef Value : Given->values()) {
      bool IsSwitch = Known->Takes == Setting::Switch;
      if (Error Problem = Known->set(*Chosen, IsSwitch ? "true" : Value))
        return createStringError("--" + Known->Key + ": " +
                                 toString(std::move(Problem)));
    }
  }
  return Chosen;
}

} // namespace wavelift
