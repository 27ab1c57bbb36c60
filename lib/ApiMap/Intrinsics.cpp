#include "wavelift/ApiMap/Intrinsics.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace wavelift {

namespace {

/// With the underscores that its name has in CUDA.
struct Row {
  StringRef Spelling;
  Intrinsic Facts;
};

constexpr Row Rows[] = {
#define INTRINSIC(Name, Is, Does, Spelled)                                     \
  {"__" Name,                                                                  \
   {Name, Primitive::Is, Intrinsic::Operation::Does,                           \
    Intrinsic::Form::Spelled}},
#include "Intrinsics.def"
#undef INTRINSIC
};

struct Index {
  StringMap<const Intrinsic *> ByName;
  std::vector<const Intrinsic *> Prefixes;
  std::vector<StringRef> OfWarps, OfBlocks;

  Index() {
    for (const auto &[Spelling, Facts] : Rows) {
      if (Facts.Name.ends_with("*"))
        Prefixes.push_back(&Facts);
      else
        ByName[Facts.Name] = &Facts;
      if (Facts.Spelled != Intrinsic::Form::Other)
        (Facts.Spelled == Intrinsic::Form::Block ? OfBlocks : OfWarps)
            .push_back(Spelling);
    }
  }
};

const Index &theIndex() {
  static const Index Built;
  return Built;
}

} // namespace

StringRef baseName(StringRef Qualified) {
  return Qualified.substr(Qualified.rfind(':') + 1).ltrim('_');
}

const Intrinsic &intrinsicNamed(StringRef Qualified) {
  static constexpr Intrinsic None;
  StringRef Name = baseName(Qualified);
  if (const Intrinsic *Found = theIndex().ByName.lookup(Name))
    return *Found;
  for (const Intrinsic *Each : theIndex().Prefixes)
    if (Name.starts_with(Each->Name.drop_back()))
      return *Each;
  return None;
}

ArrayRef<StringRef> warpIntrinsics() { return theIndex().OfWarps; }

ArrayRef<StringRef> blockBarriers() { return theIndex().OfBlocks; }

} // namespace wavelift
