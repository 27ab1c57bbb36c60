// What text that is compiled at run time has to be given.

#ifndef WAVELIFT_LIB_RULES_JITSOURCE_BAGGAGE_H
#define WAVELIFT_LIB_RULES_JITSOURCE_BAGGAGE_H

#include "wavelift/Core/Finding.h"
#include <map>
#include <set>

namespace wavelift {

struct Baggage {
  /// A name, and a header that comes before each text which has that name.
  std::set<std::pair<std::string, std::string>> Needs;
  /// The same, with hipRTC only. The macros come after them.
  std::set<std::pair<std::string, std::string>> HipNeeds;
  std::map<std::string, std::string> Macros;
  /// Support headers that the text includes.
  std::set<std::string> Included;
  /// Other headers that it includes, with what stands for each under hipRTC.
  std::map<std::string, std::string> Forwarded;

  void addAliases(const Fix &Remedy, bool IsInView);
  void pinUnseenText();
  bool isEmpty() const {
    return Needs.empty() && HipNeeds.empty() && Macros.empty() &&
           Included.empty() && Forwarded.empty();
  }
  /// The text of wavelift/rtc_sources.h.
  std::string header() const;
};

} // namespace wavelift

#endif
