// A header is included once in each file that needs it: after the last include
// that every use is sure to come behind, else above the file's first code. A
// fragment that is included inside braces has it included by its includers.

#include "HeaderPlan.h"
#include "wavelift/ApiMap/ApiMap.h"
#include "wavelift/Compat/SupportHeaders.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace wavelift {

std::vector<std::string> supportIncludedBy(StringRef Text) {
  std::vector<std::string> Names;
  for (size_t At = 0; (At = Text.find(SupportPrefix, At)) != StringRef::npos;
       ++At)
    if (Text.take_front(At)
            .drop_back(At ? 1 : 0)
            .rtrim(" \t")
            .ends_with("include"))
      Names.push_back(
          Text.substr(At)
              .take_until([](char C) { return C == '"' || C == '>'; })
              .str());
  return Names;
}

namespace {

/// Where in a file a header's uses are.
struct Uses {
  TokenIndex First = NoIndex;
  /// The innermost branch that holds them all.
  uint32_t Branch = 0;
};

struct Insertion {
  uint32_t Offset = 0;
  /// Whether it is at the end of a line, and not at the start of one.
  bool EndsLine = false;
  /// Whether the includes stand apart from what follows.
  bool StartsBlock = false;

  auto operator<=>(const Insertion &) const = default;
};

class Planner {
public:
  Planner(const Program &Code, const EditSet &Made, bool InlinesSupport)
      : Code(Code), Made(Made), InlinesSupport(InlinesSupport) {}

  void add(StringRef Header, TokenRef Use, unsigned Depth = 0);
  std::vector<Edit> finish();

private:
  bool precedes(const TokenFile &Tokens, const Directive &Line,
                Uses Where) const;
  bool brings(const ProgramFile &File, const Directive &Line, StringRef Header,
              DenseSet<FileId> &Seen) const;
  bool isMet(const ProgramFile &File, StringRef Header, Uses Where) const;
  Insertion placeFor(const ProgramFile &File, StringRef Header,
                     Uses Where) const;
  std::string textFor(ArrayRef<std::string> Headers);

  const Program &Code;
  const EditSet &Made;
  bool InlinesSupport;
  std::map<std::pair<FileId, std::string>, Uses> Wanted;
  std::set<StringRef> Inlined;
};

bool isAtFileScope(const TokenFile &Tokens, const Directive &Line) {
  return Tokens[Line.All.First].Enclosing == NoIndex;
}

void Planner::add(StringRef Header, TokenRef Use, unsigned Depth) {
  const ProgramFile &File = Code.file(Use.File);
  auto IsNested = [&](const Inclusion &Each) {
    const TokenFile &Tokens = Code.tokens(Each.From);
    return !isAtFileScope(Tokens, Tokens.directives()[Each.Directive]);
  };
  constexpr unsigned MostLevels = 8;
  if (Depth < MostLevels && any_of(File.IncludedBy, IsNested)) {
    for (const Inclusion &Each : File.IncludedBy)
      add(Header,
          {Each.From,
           Code.tokens(Each.From).directives()[Each.Directive].All.First},
          Depth + 1);
    return;
  }
  if (!File.IsEditable)
    return;
  uint32_t Branch = Code.token(Use).InBranch;
  Uses &Known = Wanted.try_emplace({Use.File, Header.str()}, Use.Index, Branch)
                    .first->second;
  Known.First = std::min(Known.First, Use.Index);
  while (!File.Tokens.isWithin(Branch, Known.Branch))
    Known.Branch = File.Tokens.branches()[Known.Branch].Parent;
}

/// Whether the directive is read before all of the uses, in any configuration.
bool Planner::precedes(const TokenFile &Tokens, const Directive &Line,
                       Uses Where) const {
  return Line.All.End <= Where.First && isAtFileScope(Tokens, Line) &&
         Tokens.isWithin(Where.Branch, Tokens[Line.All.First].InBranch);
}

/// Whether an include, as ported, leads to the header for certain.
bool Planner::brings(const ProgramFile &File, const Directive &Line,
                     StringRef Header, DenseSet<FileId> &Seen) const {
  if (Line.Kind != DirectiveKind::Include ||
      Made.replaces(File.Tokens.range(Line.All.First)))
    return false;
  FileId To = File.included(Line);
  if (To == NoFile) {
    std::string Text = Made.textOf(File.Tokens.range(Line.All), Code.sources());
    return Text.find(("<" + Header + ">").str()) != std::string::npos ||
           Text.find(("\"" + Header + "\"").str()) != std::string::npos;
  }
  // Only the runtime is taken on trust from the project's own headers.
  if (Header.starts_with(SupportPrefix) || !Seen.insert(To).second)
    return false;
  const ProgramFile &Next = Code.file(To);
  return any_of(Next.Tokens.directives(), [&](const Directive &Inner) {
    return Next.Tokens.isUnconditional(Inner.All.First) &&
           brings(Next, Inner, Header, Seen);
  });
}

bool Planner::isMet(const ProgramFile &File, StringRef Header,
                    Uses Where) const {
  DenseSet<FileId> Seen;
  return any_of(File.Tokens.directives(), [&](const Directive &Line) {
    return precedes(File.Tokens, Line, Where) &&
           brings(File, Line, Header, Seen);
  });
}

/// The end of a directive's line, past any comment that starts on it.
Insertion after(const ProgramFile &File, const Directive &Line) {
  uint32_t End = File.Source->lineAt(File.Tokens[Line.All.End - 1].End).End;
  for (Range Comment : File.Tokens.comments())
    if (Comment.Begin < End && Comment.End > End + 1)
      End = File.Source->lineAt(Comment.End).End;
  return {End, /*EndsLine=*/true};
}

/// The start of a token's line, or of the comment that introduces it.
Insertion above(const ProgramFile &File, TokenIndex At) {
  const SourceFile &Source = *File.Source;
  uint32_t Begin = At < File.Tokens.size() ? File.Tokens[At].Begin : 0;
  const Directive *Line = File.Tokens.directiveOf(At);
  bool IsInclude = Line && Line->Kind == DirectiveKind::Include;
  uint32_t Top = Begin;
  for (Range Comment : reverse(File.Tokens.comments())) {
    if (Comment.Begin >= Top)
      continue;
    StringRef Gap = Source.text().slice(Comment.End, Top);
    if (!Gap.trim().empty() || Gap.count('\n') > 1 ||
        Source.lineAt(Comment.Begin).Begin +
                Source.indentAt(Comment.Begin).size() !=
            Comment.Begin)
      break;
    Top = Comment.Begin;
    if (!Gap.contains('\n'))
      Begin = Top;
  }
  // A comment at the very top is about the file, and stays there.
  if (!Source.text().take_front(Top).trim().empty())
    Begin = Top;
  return {Source.lineAt(Begin).Begin, /*EndsLine=*/false, !IsInclude};
}

Insertion Planner::placeFor(const ProgramFile &File, StringRef Header,
                            Uses Where) const {
  const TokenFile &Tokens = File.Tokens;
  // nvcc includes the runtime before anything else, and headers rely on that.
  bool GoesFirst = Header == "hip/hip_runtime.h";
  const Directive *Last = nullptr;
  for (const Directive &Line : Tokens.directives()) {
    if (Line.Kind != DirectiveKind::Include || !precedes(Tokens, Line, Where) ||
        Made.replaces(Tokens.range(Line.All.First)))
      continue;
    // An include that follows code is no part of the list at the top.
    if (Last &&
        Tokens[Line.All.First].InBranch == Tokens[Last->All.First].InBranch &&
        any_of(Tokens.tokens({Last->All.End, Line.All.First}),
               [](const Token &T) { return T.InDirective == NoIndex; }))
      break;
    Last = &Line;
  }
  if (Last && !GoesFirst)
    return after(File, *Last);

  TokenIndex At = 0;
  for (const Directive &Line : Tokens.directives()) {
    if (Line.All.First != At || (Line.All.End > Where.First && !GoesFirst))
      break;
    uint32_t Next = Tokens[Line.All.End].InBranch;
    const Branch &Arm = Tokens.branches()[Next];
    bool IsGuard = Arm.IsIncludeGuard && (At < Arm.Body.First + 1);
    // Macros such as _GNU_SOURCE must be set before any header is read.
    bool SetsUp = Line.Kind == DirectiveKind::Define &&
                  Line.Name.starts_with("_") && !Line.IsFunctionLike;
    if (!IsGuard && !SetsUp &&
        !(Line.Kind == DirectiveKind::Pragma &&
          Tokens[Line.Body.First].is("once")))
      break;
    At = Line.All.End;
  }
  return above(File, At);
}

std::string Planner::textFor(ArrayRef<std::string> Headers) {
  std::string Text;
  for (const std::string &Header : Headers) {
    if (!StringRef(Header).starts_with(SupportPrefix)) {
      Text += "#include <" + Header + ">\n";
    } else if (!InlinesSupport) {
      Text += "#include \"" + Header + "\"\n";
    } else {
      for (const EmbeddedFile &Each : supportClosure(Header))
        if (Inlined.insert(Each.Name).second)
          Text +=
              "\n" + shieldedText(standaloneText(Each), [&](StringRef Name) {
                return isProjectMacro(Code, Name);
              });
    }
  }
  return Text;
}

std::vector<Edit> Planner::finish() {
  std::map<std::pair<FileId, Insertion>, std::vector<std::string>> Places;
  for (auto [Key, Where] : Wanted) {
    const ProgramFile &File = Code.file(Key.first);
    // Pasted text is written once, so it must be outside all branches.
    if (InlinesSupport)
      Where.Branch = File.Tokens.branches().size() > 1 &&
                     File.Tokens.branches()[1].IsIncludeGuard;
    if (!isMet(File, Key.second, Where))
      Places[{Key.first, placeFor(File, Key.second, Where)}].push_back(
          Key.second);
  }
  std::vector<Edit> Edits;
  for (auto &[Key, Headers] : Places) {
    auto [Id, At] = Key;
    std::ranges::stable_partition(Headers, [](StringRef Header) {
      return !Header.starts_with(SupportPrefix);
    });
    std::string Text = textFor(Headers);
    if (Text.empty())
      continue;
    if (At.EndsLine)
      Text = "\n" + Text.substr(0, Text.size() - 1);
    else if (At.StartsBlock)
      Text += '\n';
    Edits.push_back({{Id, At.Offset, At.Offset}, std::move(Text)});
  }
  return Edits;
}

} // namespace

std::vector<Edit> planHeaders(const Program &Code, ArrayRef<HeaderNeed> Needs,
                              const EditSet &Made, bool InlinesSupport) {
  Planner Plan(Code, Made, InlinesSupport);
  for (const HeaderNeed &Need : Needs)
    Plan.add(Need.Header, Code.tokenAt(Need.Before));
  return Plan.finish();
}

bool isProjectMacro(const Program &Code, StringRef Name) {
  return any_of(Code.macroDefinitions(Name), [&](TokenRef At) {
    return Code.branch(At).Compiled >= BranchUse::Maybe;
  });
}

} // namespace wavelift
