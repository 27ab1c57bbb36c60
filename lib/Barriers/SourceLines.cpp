#include "wavelift/Barriers/SourceLines.h"
#include "wavelift/Barriers/StatementIndex.h"

using namespace llvm;

namespace wavelift {

/// Marks a line that is kept in its column, such as a directive in the first.
static constexpr char Pinned = '\1';

SourceLines::SourceLines(const Program &Code, TextReader Read,
                         const Function &In, Range Level)
    : Code(Code), Read(std::move(Read)), In(In), Level(Level) {
  const Node &Body = *In.Body;
  const SourceFile &File = Code.sources()[Body.Site.File];
  StringRef Outer = File.indentAt(Body.Site.End - 1);
  for (const Node *First : Body.Children.take_back())
    if (StringRef Inner = File.indentAt(First->Site.Begin);
        Inner.consume_front(Outer) && !Inner.empty())
      Indent = Inner;
  forEachNode(&Body, [&](const Node &N) {
    if (N.Kind == NodeKind::Block && N.SiteIsExact && N.Parent &&
        N.Parent->Kind != NodeKind::Block && Code.text(N.Site).starts_with('{'))
      BracesStandAlone = startsLine(N.Site);
  });
}

bool SourceLines::startsLine(Range Where) const {
  const SourceFile &File = Code.sources()[Where.File];
  return File.lineAt(Where.Begin).Begin + File.indentAt(Where.Begin).size() ==
         Where.Begin;
}

const Directive *SourceLines::macroOf(Range Where) const {
  return Code.tokens(Where.File).macroAround(Code.tokenAt(Where).Index);
}

bool SourceLines::isAtLevel(Range Where) const {
  return Where && Where.File == Level.File && macroOf(Where) == macroOf(Level);
}

Range SourceLines::withSemicolon(Range Statement) const {
  const TokenFile &Tokens = Code.tokens(Statement.File);
  const Token &Next = Tokens.after(Tokens.span(Statement).End - 1);
  if (Next.is(";"))
    Statement.End = Next.End;
  return Statement;
}

Range SourceLines::withTrailer(Range Statement) const {
  Statement = withSemicolon(Statement);
  const SourceFile &File = Code.sources()[Statement.File];
  Range Rest{Statement.File, Statement.End, File.lineAt(Statement.End).End};
  StringRef Text = File.text(Rest).trim();
  bool IsComment =
      Text.starts_with("//") ||
      (Text.starts_with("/*") && Text.find("*/") == Text.size() - 2);
  if (IsComment && !Text.ends_with('\\'))
    Statement.End = Rest.End;
  return Statement;
}

Range SourceLines::withPragmas(Range Statement) const {
  const TokenFile &Tokens = Code.tokens(Statement.File);
  TokenIndex First = Tokens.at(Statement.Begin);
  while (const Directive *Above =
             First ? Tokens.directiveOf(First - 1) : nullptr) {
    if (Above->Kind != DirectiveKind::Pragma)
      break;
    First = Above->All.First;
  }
  return {Statement.File, Tokens[First].Begin, Statement.End};
}

Range SourceLines::innerText(const Node &N) const {
  Range Own = N.Spelled;
  if (!Own)
    return Own;
  for (TokenRef Name :
       Code.macroDefinitions(Code.token(Code.tokenAt(Own)).Text)) {
    const TokenFile &Tokens = Code.tokens(Name.File);
    const Directive &Macro = *Tokens.directiveOf(Name.Index);
    std::optional<CallTokens> Use =
        Code.tokens(Own.File).callAfter(Code.tokenAt(Own).Index);
    TokenIndex Last =
        Macro.IsFunctionLike && Use ? Use->Close : Code.tokenAt(Own).Index;
    if (Macro.Body.empty() || Code.tokens(Own.File)[Last].End != Own.End)
      continue;
    Range Body = Tokens.range(Macro.Body);
    if (anyNode(&N,
                [&](const Node &Part) { return Body.contains(Part.Spelled); }))
      return Body;
  }
  return Own;
}

static bool isWordCharacter(char C) { return isAlnum(C) || C == '_'; }

std::optional<std::string> SourceLines::substitute(StringRef Text,
                                                   const Directive &Macro,
                                                   const Node &Near) const {
  auto UsesMacro = [&](Range Use) {
    return isAtLevel(Use) && Code.token(Code.tokenAt(Use)).is(Macro.Name);
  };
  Range Use;
  for (const Node *Up = &Near; Up && !Use; Up = Up->Parent)
    Use = UsesMacro(Up->Spelled) ? Up->Spelled
          : UsesMacro(Up->Site)  ? Up->Site
                                 : Range();
  if (!Use || Macro.IsVariadic || Text.contains('#') || Text.contains('"'))
    return std::nullopt;
  const TokenFile &Tokens = Code.tokens(Use.File);
  std::optional<CallTokens> Call = Tokens.callAfter(Tokens.at(Use.Begin));
  std::string Result;
  while (!Text.empty()) {
    StringRef Word = Text.take_while(isWordCharacter);
    if (Word.empty())
      Word = Text.take_front();
    Text = Text.drop_front(Word.size());
    size_t I = find(Macro.Parameters, Word) - Macro.Parameters.begin();
    if (I == Macro.Parameters.size())
      Result += Word;
    else if (!Call || I >= Call->Arguments.size())
      return std::nullopt;
    else if (!Call->Arguments[I].empty())
      Result += Read(Tokens.range(Call->Arguments[I]));
  }
  return Result;
}

/// Drops the backslashes that continue a macro, and the blanks before them.
static std::string withoutSplices(StringRef Text) {
  std::string Result;
  for (StringRef Line : llvm::split(Text, '\n'))
    Result +=
        (Line.ends_with('\\') ? Line.drop_back().rtrim() : Line).str() + '\n';
  Result.pop_back();
  return Result;
}

std::optional<std::string> SourceLines::text(Range Where, const Node &Near,
                                             ArrayRef<Edit> Changes) const {
  if (!Where)
    return std::nullopt;
  std::vector<Edit> Sorted(Changes);
  sort(Sorted);
  Sorted.erase(unique(Sorted), Sorted.end());
  const Directive *Macro = macroOf(Where);
  // One use's argument cannot go into the definition that all uses share.
  if (!Macro && isInMacro())
    return std::nullopt;
  std::string Text;
  Range Rest = Where;
  // A change is in the region's own terms already, so it keeps its names.
  Sorted.push_back({Where.finish(), ""});
  for (const Edit &Change : Sorted) {
    if (!Rest.contains(Change.Where))
      return std::nullopt;
    std::optional<std::string> Kept =
        Read({Rest.File, Rest.Begin, Change.Where.Begin});
    if (Macro && Macro != macroOf(Level))
      Kept = substitute(*Kept, *Macro, Near);
    if (!Kept)
      return std::nullopt;
    Text += *Kept + Change.Text;
    Rest.Begin = Change.Where.End;
  }
  return Macro ? withoutSplices(Text) : Text;
}

Lines SourceLines::split(StringRef Text, Range Where) const {
  StringRef Base = Code.sources()[Where.File].indentAt(Where.Begin);
  Lines Result;
  for (StringRef Line : llvm::split(Text, '\n'))
    Result.push_back(Result.empty() || Line.empty() || Line.consume_front(Base)
                         ? Line.str()
                         : Pinned + Line.str());
  return Result;
}

std::optional<Lines> SourceLines::between(Range Gap) const {
  const TokenFile &Tokens = Code.tokens(Gap.File);
  if (Gap.Begin >= Gap.End)
    return Lines();
  for (TokenIndex I = Tokens.at(Gap.Begin);
       I < Tokens.size() && Tokens[I].Begin < Gap.End; ++I) {
    const Directive *In = Tokens.directiveOf(I);
    if (!Tokens[I].is(";") && (!In || In->Kind != DirectiveKind::Pragma))
      return std::nullopt;
  }
  Lines Result = split(withoutSplices(Read(Gap)), Gap.finish());
  auto IsBlank = [](StringRef Line) { return Line.trim(" \t;\1").empty(); };
  if (IsBlank(Result.back()))
    Result.pop_back();
  if (!Result.empty() && IsBlank(Result.front()))
    Result.erase(Result.begin());
  else if (!Result.empty())
    Result.front() = StringRef(Result.front()).ltrim();
  return Result;
}

Lines SourceLines::indented(Lines Body) const {
  for (std::string &Line : Body)
    if (!Line.empty() && Line[0] != Pinned)
      Line.insert(0, Indent);
  return Body;
}

Lines SourceLines::braced(StringRef Head, Lines Body) const {
  Lines Result;
  if (!Head.empty())
    for (StringRef Line : llvm::split(Head, '\n'))
      Result.push_back((Result.empty() ? "" : std::string(1, Pinned)) +
                       Line.str());
  if (BracesStandAlone || Result.empty())
    Result.emplace_back("{");
  else
    Result.back() += " {";
  append_range(Result, indented(std::move(Body)));
  Result.emplace_back("}");
  return Result;
}

void SourceLines::appendElse(Lines &If, Lines Arm) const {
  if (BracesStandAlone && Arm.front() == "{")
    If.emplace_back("else");
  else if (BracesStandAlone)
    Arm.front().insert(0, "else ");
  else
    Arm.front().insert(0, "} else "), If.pop_back();
  append_range(If, Arm);
}

std::string SourceLines::freshName(StringRef Stem,
                                   std::set<std::string> &Taken) const {
  Range Whole = In.Body->Site;
  if (In.Where.File == Whole.File)
    Whole.Begin = std::min(Whole.Begin, In.Where.Begin);
  for (unsigned Number = 1;; ++Number) {
    std::string Name = Stem.str() + (Number == 1 ? "" : utostr(Number));
    auto Clashes = [&](TokenRef Use) {
      return Whole.contains(Code.range(Use)) ||
             Code.token(Use).InDirective != NoIndex;
    };
    if (none_of(Code.occurrences(Name), Clashes) && Taken.insert(Name).second)
      return Name;
  }
}

std::string SourceLines::lineBreak(Range At) const {
  return macroOf(At) ? " \\\n" : "\n";
}

Lines SourceLines::pragmasOf(Range Statement) const {
  uint32_t Begin = withPragmas(Statement).Begin;
  if (Begin == Statement.Begin)
    return {};
  // From the end of the line before, so that each keeps its indentation.
  Begin = Code.sources()[Statement.File].lineAt(Begin).Begin - 1;
  return between({Statement.File, Begin, Statement.Begin}).value_or(Lines());
}

Edit SourceLines::replace(Range Where, Range First, const Lines &New) const {
  const SourceFile &File = Code.sources()[Where.File];
  std::string Base = File.indentAt(First.Begin).str();
  std::string Text;
  // A statement that follows another on its line gets a line of its own.
  StringRef Before =
      File.text().slice(File.lineAt(Where.Begin).Begin, Where.Begin).rtrim();
  if (startsLine(Where)) {
    Where.Begin = File.lineAt(Where.Begin).Begin;
  } else if (Before.ends_with(';') && !isInMacro()) {
    Where.Begin = File.lineAt(Where.Begin).Begin + Before.size();
    Text = "\n" + Base;
  } else {
    Base += Indent;
  }
  for (auto [I, Each] : enumerate(New)) {
    StringRef Line = Each;
    bool IsPinned = Line.consume_front(StringRef(&Pinned, 1));
    bool Continues = I == 0 && Where.Begin != File.lineAt(Where.Begin).Begin;
    if (I != 0)
      Text += lineBreak(Level);
    Text += (IsPinned || Continues || Line.empty() ? "" : Base) + Line.str();
  }
  return {Where, Text};
}

Edit SourceLines::replaceBody(Range Block, Lines New) const {
  std::string Break =
      "\n" + Code.sources()[Block.File].indentAt(Block.Begin).str();
  std::string Text = "{";
  for (StringRef Line : indented(std::move(New)))
    Text += Break + Line.ltrim(Pinned).str();
  return {Block, Text + Break + "}"};
}

Edit SourceLines::insertAfter(Range Statement, const std::string &New) const {
  Range End = withTrailer(Statement).finish();
  const SourceFile &File = Code.sources()[Statement.File];
  StringRef Rest =
      File.text().slice(End.Begin, File.lineAt(End.Begin).End).trim();
  bool EndsLine = Rest.empty() || Rest == "\\";
  // The semicolon of a macro's last statement may be left to the macro's user.
  StringRef Text = File.text(withSemicolon(Statement));
  std::string Close =
      macroOf(Statement) && !Text.ends_with(';') && !Text.ends_with('}') ? ";"
                                                                         : "";
  bool SharesLine = !EndsLine && (macroOf(Statement) || Rest.contains('}'));
  if (SharesLine ||
      File.text(File.lineAt(Statement.Begin)).ltrim().starts_with('#'))
    return {End, Close + " " + New};
  return {End, Close + lineBreak(Statement) +
                   File.indentAt(Statement.Begin).str() + New};
}

Edit SourceLines::insertBefore(Range Statement, const std::string &New) const {
  const SourceFile &File = Code.sources()[Statement.File];
  Range First = withPragmas(Statement);
  if (!startsLine(First))
    return {First.start(), New + " "};
  return {File.lineAt(First.Begin).start(),
          File.indentAt(Statement.Begin).str() + New + lineBreak(Statement)};
}

} // namespace wavelift
