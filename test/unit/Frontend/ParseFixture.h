#ifndef WAVELIFT_TEST_UNIT_FRONTEND_PARSEFIXTURE_H
#define WAVELIFT_TEST_UNIT_FRONTEND_PARSEFIXTURE_H

#include "wavelift/Frontend/Parse.h"
#include <cstdlib>
#include <gmock/gmock.h>

namespace wavelift {

class ParseFixture : public testing::Test {
protected:
  ParseFixture() {
    Input.Sources = &Sources;
    if (const char *Folder = std::getenv("XDG_CACHE_HOME"))
      Input.CacheFolder = std::string(Folder) + "/wavelift";
  }

  FileId add(const std::string &Name, std::string Text) {
    Job.Reaches.push_back(
        Sources.add("/project/" + Name, std::move(Text)).id());
    return Job.Reaches.back();
  }
  const UnitSyntax &parse(std::string Text, const std::string &Name = "a.cu") {
    Job.Main = add(Name, std::move(Text));
    return reparse();
  }
  const UnitSyntax &reparse() {
    Units = parseUnits(Job, Input);
    return Units.front();
  }
  /// The last function of the name, which is an instance if there is one.
  const Function &function(llvm::StringRef Name) const {
    for (const Function *F : llvm::reverse(Units.front().Functions))
      if (F->Name == Name)
        return *F;
    llvm::report_fatal_error("no " + Name + " in\n" + all());
  }
  std::string body(llvm::StringRef Name) const {
    return dump(*function(Name).Body);
  }
  std::string all() const { return dump(Units.front(), Sources); }

  SourceSet Sources;
  ParseInput Input;
  ParseJob Job;
  std::vector<UnitSyntax> Units;
};

} // namespace wavelift

#endif
