#include "wavelift/Analysis/Outline.h"

using namespace llvm;

namespace wavelift {
namespace {

/// Reads declarations one after another, and enters namespaces and classes.
class OutlineReader {
public:
  explicit OutlineReader(const TokenFile &File) : File(File) {}

  Outline read() {
    readScope({0, File.size()}, {});
    return std::move(Result);
  }

private:
  struct Scope {
    std::string Prefix;
    StringRef Class;
    unsigned Depth = 0;
  };
  static constexpr unsigned MaxDepth = 64;

  void readScope(TokenSpan Span, const Scope &In) {
    for (TokenIndex I = Span.First; I < Span.End && In.Depth < MaxDepth;)
      I = readDeclaration({I, Span.End}, In);
  }

  /// The next token outside directives and, if \p I opens any, brackets.
  TokenIndex next(TokenIndex I) const {
    if (const Directive *Line = File.directiveOf(I))
      return Line->All.End;
    return (File[I].Partner != NoIndex ? std::max(I, File[I].Partner) : I) + 1;
  }

  TokenIndex afterAngles(TokenIndex Less) const {
    int Depth = 0;
    for (TokenIndex I = Less; I < File.size(); I = next(I)) {
      if (File[I].is(";"))
        return I;
      Depth += File[I].is("<");
      if (File[I].isOneOf({">", ">>", ">>>"}))
        Depth -= File[I].Text.size();
      if (Depth <= 0)
        return I + 1;
    }
    return File.size();
  }

  static bool takesArguments(const Token &Specifier) {
    return Specifier.isOneOf({"__attribute__", "__declspec", "alignas",
                              "__align__", "__builtin_align__",
                              "__launch_bounds__", "__maxnreg__",
                              "__cluster_dims__", "decltype", "requires"});
  }

  /// Returns where the next declaration starts.
  TokenIndex readDeclaration(TokenSpan Rest, const Scope &In) {
    FunctionHead Head{.First = Rest.First, .IsInClass = !In.Class.empty()};
    std::string Qualifier;
    for (TokenIndex I = Rest.First; I < Rest.End;) {
      const Token &T = File[I];
      if (File.directiveOf(I)) {
        Head.First = Head.First == I ? next(I) : Head.First;
        I = next(I);
      } else if (T.is("template") && File[I + 1].is("<")) {
        Head.First = afterAngles(I + 1);
        Head.TemplateParameters = {I + 2, std::max(I + 2, Head.First - 1)};
        I = Head.First;
      } else if (T.is("{")) {
        return readBraces({Head.First, I}, In);
      } else if (T.is("=")) {
        return afterStatement({I, Rest.End});
      } else if (T.is(";") ||
                 (T.is(":") &&
                  File[I - 1].isOneOf({"public", "private", "protected"}))) {
        return I + 1;
      } else if (T.isIdentifier()) {
        TokenIndex After = afterName(I);
        if (File[After].is("(") && !takesArguments(T)) {
          Head.Name = I;
          Head.QualifiedName = In.Prefix + Qualifier + nameOf(I, After);
          return readFunction(std::move(Head), {After, Rest.End}, In);
        }
        Qualifier =
            File[After].is("::") ? (Qualifier + T.Text + "::").str() : "";
        I = After;
      } else {
        I = next(I);
      }
    }
    return Rest.End;
  }

  TokenIndex afterName(TokenIndex Name) const {
    if (!File[Name].is("operator"))
      return File[Name + 1].is("<") ? afterAngles(Name + 1) : Name + 1;
    TokenIndex I = std::min(Name + 2, File.size());
    while (I < File.size() && !File[I].isOneOf({"(", ";"}))
      ++I;
    return I;
  }

  std::string nameOf(TokenIndex Name, TokenIndex After) const {
    return joinTokens(
        File.tokens({Name - File[Name - 1].is("~"),
                     File[Name].is("operator") ? After : Name + 1}));
  }

  TokenIndex afterStatement(TokenSpan Rest) const {
    TokenIndex I = Rest.First;
    while (I < Rest.End && !File[I].is(";"))
      I = next(I);
    return I + 1;
  }

  /// \p Rest starts at the parameters.
  TokenIndex readFunction(FunctionHead Head, TokenSpan Rest, const Scope &In) {
    std::optional<CallTokens> Call = File.callAfter(Rest.First - 1, true);
    // With nothing before it, the name is a constructor's or a macro's.
    if (!Call || (Head.Name == Head.First && !File[Head.Name].is(In.Class) &&
                  !File[Head.Name].is("operator")))
      return next(Rest.First);
    Head.Parameters = *Call;
    bool InInitialisers = false;
    TokenIndex I = next(Rest.First);
    for (; I < Rest.End && !File[I].is(";"); I = next(I)) {
      InInitialisers |= File[I].is(":");
      bool FollowsName = File[I - 1].isIdentifier() || File[I - 1].is(">");
      if (File[I].is("{") && !(InInitialisers && FollowsName)) {
        Head.Body = I;
        break;
      }
    }
    Result.Functions.push_back(std::move(Head));
    return next(I);
  }

  /// \p Before is what precedes the opening brace.
  TokenIndex readBraces(TokenSpan Before, const Scope &In) {
    TokenIndex Open = Before.End;
    if (File[Open].Partner == NoIndex)
      return Open + 1;
    Scope Inner{In.Prefix, "", In.Depth + 1};
    bool IsScope = File[Open - 1].Kind == TokenKind::String;
    bool IsClass = false;
    TokenIndex Name = NoIndex;
    for (TokenIndex I = Before.First; I < Open; I = next(I)) {
      if (File[I].isOneOf({":", "<", "final", "enum"}))
        break;
      if (File[I].isOneOf({"namespace", "struct", "class", "union"})) {
        IsScope = true;
        IsClass = !File[I].is("namespace");
      } else if (IsScope && File[I].isIdentifier() && !File[I + 1].is("(")) {
        Name = I;
        if (!IsClass)
          Inner.Prefix += File[I].Text.str() + "::";
      }
    }
    if (IsClass) {
      // `typedef struct {...} Name;` is named after its body.
      Name = Name == NoIndex ? next(Open) : Name;
      Inner.Class = File[Name].Text;
      Inner.Prefix += Inner.Class.str() + "::";
      Result.Classes.push_back({Name, Open});
    }
    if (IsScope)
      readScope({Open + 1, File[Open].Partner}, Inner);
    return next(Open);
  }

  const TokenFile &File;
  Outline Result;
};

} // namespace

Outline outlineOf(const TokenFile &File) { return OutlineReader(File).read(); }

std::vector<Outline> findOutlines(const Program &Code) {
  std::vector<Outline> All;
  for (const ProgramFile &File : Code.files())
    All.push_back(outlineOf(File.Tokens));
  return All;
}

const FunctionHead *functionAround(const Program &Code, TokenRef At) {
  const auto &Heads = Code.facts<findOutlines>()[At.File].Functions;
  auto After = partition_point(
      Heads, [&](const FunctionHead &Head) { return Head.Name < At.Index; });
  if (After == Heads.begin())
    return nullptr;
  const FunctionHead &Head = *std::prev(After);
  bool Holds = Head.Body < At.Index &&
               At.Index < Code.tokens(At.File)[Head.Body].Partner;
  return Holds ? &Head : nullptr;
}

bool isInDeviceFunction(const Program &Code, TokenRef At) {
  const FunctionHead *Head = functionAround(Code, At);
  auto Has = [&](StringRef Word) {
    return any_of(Code.tokens(At.File).tokens({Head->First, Head->Name}),
                  [&](const Token &T) { return T.is(Word); });
  };
  return Head && (Has("__global__") || Has("__device__")) && !Has("__host__");
}

/// The alias that the declaration at \p Keyword makes, if it is of a type in
/// \p Types and not of a pointer to one.
static StringRef aliasAt(const TokenFile &File, TokenIndex Keyword,
                         const StringSet<> &Types) {
  bool IsUsing = File[Keyword].is("using");
  if (IsUsing && !File.after(Keyword, 2).is("="))
    return "";
  bool Mentions = false;
  TokenIndex I = Keyword + (IsUsing ? 3 : 1);
  for (; I < File.size() && !File[I].is(";"); ++I) {
    if (File[I].isOneOf({"*", "&", "(", "{"}))
      return "";
    Mentions |= Types.contains(File[I].Text);
    if (File[I].is("<"))
      I = File.closingAngle(I).value_or(I);
  }
  return Mentions ? File[IsUsing ? Keyword + 1 : I - 1].Text : "";
}

void addTypeAliases(const Program &Code, StringSet<> &Types) {
  for (size_t Known = 0; Known != Types.size();) {
    Known = Types.size();
    for (StringRef Keyword : {"typedef", "using"})
      for (TokenRef At : Code.occurrences(Keyword))
        if (StringRef Name = aliasAt(Code.tokens(At.File), At.Index, Types);
            !Name.empty() && Name != "]")
          Types.insert(Name);
  }
}

std::string joinTokens(ArrayRef<Token> Tokens) {
  std::string Text;
  for (const Token &T : Tokens)
    Text += T.Text;
  return Text;
}

} // namespace wavelift
