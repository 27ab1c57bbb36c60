#include "Protocol.h"
#include "wavelift/Core/Positions.h"

using namespace llvm;

namespace wavelift::lsp {

Field Field::operator[](StringRef Key) const {
  const json::Object *Object = Value ? Value->getAsObject() : nullptr;
  return Field(Object ? Object->get(Key) : nullptr);
}

std::vector<Field> Field::items() const {
  std::vector<Field> Items;
  if (const json::Array *Array = Value ? Value->getAsArray() : nullptr)
    for (const json::Value &Each : *Array)
      Items.emplace_back(&Each);
  return Items;
}

std::optional<StringRef> Field::string() const {
  return Value ? Value->getAsString() : std::nullopt;
}

std::optional<int64_t> Field::integer() const {
  return Value ? Value->getAsInteger() : std::nullopt;
}

bool Field::lists(StringRef Item) const {
  return any_of(items(), [&](Field Each) { return Each.string() == Item; });
}

std::optional<uint32_t> Field::offsetIn(const SourceFile &File) const {
  int64_t Line = (*this)["line"].integer().value_or(-1);
  int64_t Unit = (*this)["character"].integer().value_or(-1);
  if (Line < 0 || Unit < 0)
    return std::nullopt;
  auto Clamp = [](int64_t N) {
    return unsigned(std::min<int64_t>(N, INT32_MAX));
  };
  return offsetOf(File, {Clamp(Line), Clamp(Unit)});
}

std::optional<Range> Field::rangeIn(const SourceFile &File) const {
  std::optional<uint32_t> Begin = (*this)["start"].offsetIn(File);
  std::optional<uint32_t> End = (*this)["end"].offsetIn(File);
  if (!Begin || !End)
    return std::nullopt;
  return Range{File.id(), std::min(*Begin, *End), std::max(*Begin, *End)};
}

json::Value rangeOf(const SourceFile &File, Range Where) {
  auto Position = [&](uint32_t Offset) {
    Utf16Position At = utf16PositionOf(File, Offset);
    return json::Object{{"line", At.Line}, {"character", At.Unit}};
  };
  return json::Object{{"start", Position(Where.Begin)},
                      {"end", Position(Where.End)}};
}

} // namespace wavelift::lsp
