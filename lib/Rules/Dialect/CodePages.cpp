// In Shift-JIS, GBK and Big5, the second byte of a character may be a
// backslash. A compiler that knows the code page reads the character. Clang
// reads the backslash, so a comment that ends in one swallows the next line.

#include "Dialect.h"
#include "wavelift/Core/Encoding.h"
#include "llvm/Support/ConvertUTF.h"

using namespace llvm;

namespace wavelift {

static void endComment(RuleContext &Context, Range Comment) {
  StringRef Text = Context.Code.text(Comment).rtrim();
  if (!Text.starts_with("//"))
    return;
  if (Text.back() == HiddenBackslash &&
      Context.Code.sources()[Comment.File].encoding() == Encoding::DoubleByte) {
    Range Last{Comment.File, Comment.Begin,
               uint32_t(Comment.Begin + Text.size())};
    Context
        .report(
            Level::Warning, Comment,
            "Clang takes the last byte of this comment for a backslash, and "
            "would drop the next line")
        .fix("end the comment in plain text")
        .insertAfter(Last, " //");
    return;
  }
  auto [First, Rest] = Text.split('\n');
  First = First.rtrim();
  const auto *Start = First.bytes_begin();
  if (!Rest.ltrim().starts_with("//") && !Rest.empty() &&
      First.consume_back("\\") && !isASCII(First.back()) &&
      !isLegalUTF8String(&Start, First.bytes_end()))
    Context.report(
        Level::Error, Comment,
        "this comment ends in a backslash that may be half of a "
        "character, and Clang drops the next line; save the file as UTF-8");
}

void mendCodePages(RuleContext &Context) {
  const Program &Code = Context.Code;
  auto IsForGpus = [&](uint32_t Index) {
    const Unit &Each = Code.units()[Index];
    return Each.HasDeviceCode || !Each.Libraries.empty();
  };
  for (const ProgramFile &File : Code.files()) {
    StringRef Text = File.Source->text();
    if (isASCII(Text) || none_of(File.Units, IsForGpus))
      continue;
    for (Range Comment : File.Tokens.comments())
      endComment(Context, Comment);
    // Code that was written for GCC has each of these doubled.
    for (uint32_t At : findSecondHalves(Text))
      if (!Text.substr(At + 1).starts_with("\\") &&
          File.Tokens[File.Tokens.at(At)].Begin <= At &&
          File.Tokens[File.Tokens.at(At)].Kind != TokenKind::End)
        Context.report(Level::Error, {File.id(), At - 1, At + 1},
                       "Clang takes the second byte of this character for a "
                       "backslash; save the file as UTF-8, or use an escape");
  }
}

} // namespace wavelift
