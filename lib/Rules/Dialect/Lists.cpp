// Braced lists that nvcc lets pass. Most come from CUDA's vector types being
// plain structs, where HIP's are classes with constructors.
//
//   float4 sum = {0};   ->   float4 sum = {0, 0, 0, 0};

#include "Dialect.h"

using namespace llvm;

namespace wavelift {

static constexpr StringLiteral Title = "give every element of the vector";
static constexpr StringLiteral Problem =
    "HIP's vectors need their own braces and all of their elements, in order; "
    "write those out, or use make_float4 or its kin";

static std::string zeros(size_t Count) {
  return join(SmallVector<StringRef>(Count, ", 0"), "");
}

/// Spells out what the list leaves to be zero, and drops its designators.
static void completeList(RuleContext &Context, const Fact &List) {
  const TokenFile &File = Context.Code.tokens(List.Where.File);
  Fix &Remedy = Context.change(List.Where, Title);
  std::string Skipped;
  for (Range Value : List.Parts) {
    if (!Value) {
      Skipped += "0, ";
      continue;
    }
    if (TokenIndex First = File.at(Value.Begin);
        Value != List.Where && File.before(First, 3).is("."))
      Remedy.replace({Value.File, File[First - 3].Begin, Value.Begin},
                     std::exchange(Skipped, ""));
  }
  TokenIndex Last = File.span(List.Where).End - 2;
  if (!Skipped.empty())
    Remedy.insertAfter(File.range(Last - File[Last].is(",")),
                       zeros(count(Skipped, ',')));
}

static void addBraces(RuleContext &Context, const Fact &List) {
  std::map<Range, std::string> Insertions;
  for (auto [Elided, Missing] : zip(List.Parts, List.Numbers)) {
    Insertions[Elided.start()] += "{";
    Insertions[Elided.finish()].insert(0, zeros(Missing) + "}");
  }
  Fix &Remedy = Context.change(List.Where, Title);
  for (const auto &[Where, Text] : Insertions)
    Remedy.replace(Where, Text);
}

void mendLists(RuleContext &Context) {
  const Program &Code = Context.Code;
  for (const Fact *Each : Context.agreed(FactKind::VectorList, Problem))
    if (is_sorted(make_filter_range(Each->Parts,
                                    [](Range Part) { return bool(Part); })))
      completeList(Context, *Each);
    else
      Context.report(Level::Error, Each->Where, Problem);
  for (const Fact *Each : Context.agreed(FactKind::ElidedLists, Problem))
    addBraces(Context, *Each);
  for (const Fact *Each : Context.agreed(FactKind::ZeroList, Problem))
    Context.change(Each->Where, "give zeros by an empty list")
        .replace(Each->Where, "");
  for (const Fact *Each : Context.agreed(
           FactKind::PairList,
           "several of HIP's assignments fit this list; name its type")) {
    Fix &Remedy =
        Context.change(Each->Where, "name the type of the assigned pair");
    Remedy.insertBefore(Each->Where,
                        Context.spell(Remedy, Each->Text, Each->Where));
  }
  for (const Fact &Each : factsOf(Code, FactKind::StructKeyword))
    Context.change(Each.Where, "name the vector type without 'struct'")
        .replace(Each.Where, "");
  for (const Fact &Each : factsOf(Code, FactKind::Narrowing))
    if (Code.file(Each.Where.File).InDeviceUnit)
      Context.change(Each.Where, "allow narrowing in braces, as nvcc does")
          .need("wavelift/narrowing.h", Each.Where);
}

} // namespace wavelift
