// Evaluates a Makefile's variables, conditionals and includes, and reads its
// first recipe that compiles with nvcc. Other targets may build the same
// sources for the CPU, so they add only their include folders.

#include "Evaluation.h"
#include "wavelift/BuildFiles/Make.h"
#include "wavelift/BuildFiles/NvccCommand.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace wavelift {

namespace {

/// The first of the \p Characters that is outside brackets, or the text's size.
size_t findOutside(StringRef Text, StringRef Characters) {
  size_t I = 0;
  for (unsigned Depth = 0;
       I < Text.size() && (Depth || !Characters.contains(Text[I])); ++I)
    Depth += (Text[I] == '(' || Text[I] == '{') -
             (Depth && (Text[I] == ')' || Text[I] == '}'));
  return I;
}

std::string textOf(ArrayRef<Word> Parts) {
  return join(map_range(Parts, [](const Word &Each) { return Each.Text; }),
              " ");
}

std::string mapWords(StringRef Text,
                     function_ref<std::string(StringRef)> Change) {
  SmallVector<StringRef> All;
  SplitString(Text, All);
  return join(map_to_vector(All, Change), " ");
}

std::string substitute(StringRef Pattern, StringRef Result, StringRef Text) {
  return mapWords(Text, [&](StringRef Each) {
    StringRef Stem = Each;
    if (!Stem.consume_front(Pattern.split('%').first) ||
        !Stem.consume_back(Pattern.split('%').second))
      return Each.str();
    return join(split(Result, '%'), Stem);
  });
}

class Evaluator {
public:
  Evaluator(StringRef Folder, BuildReader Read, DeclaredFlags &Into)
      : Folder(Folder), Read(Read), Into(Into) {
    Variables = {{"CURDIR", Folder.str()},
                 {"PWD", Folder.str()},
                 {"CC", "cc"},
                 {"CXX", "g++"}};
  }
  void run(const std::string &Path);
  Words flags();

private:
  std::string expand(StringRef Text);
  std::string reference(StringRef Inside);
  std::string call(StringRef Name, ArrayRef<StringRef> Written);
  bool holds(StringRef Condition);
  void assign(const Makefile &File, const MakeLine &Line);

  StringRef Folder;
  BuildReader Read;
  DeclaredFlags &Into;
  StringMap<std::string> Variables;
  std::vector<std::string> Recipes;
  unsigned Depth = 0;
  unsigned Steps = 0;
};

std::string Evaluator::call(StringRef Name, ArrayRef<StringRef> Written) {
  auto Argument = [&](size_t I) {
    return I < Written.size() ? StringRef(expand(Written[I])).trim().str() : "";
  };
  std::string First = Argument(0);
  if (Name == "strip" || Name == "sort")
    return First;
  if (Name == "if")
    return Argument(First.empty() ? 2 : 1);
  if (Name == "or")
    return First.empty() ? Argument(1) : First;
  if (Name == "findstring")
    return StringRef(Argument(1)).contains(First) ? First : "";
  if (Name == "filter" || Name == "filter-out")
    return mapWords(Argument(1), [&](StringRef Each) {
      return is_contained(split(First, ' '), Each) == (Name == "filter")
                 ? Each.str()
                 : "";
    });
  if (Name == "addprefix")
    return substitute("%", First + "%", Argument(1));
  if (Name == "patsubst")
    return substitute(First, Argument(1), Argument(2));
  if (Name == "lastword")
    return First.substr(First.rfind(' ') + 1);
  if (Name == "dir")
    return First.substr(0, First.rfind('/') + 1);
  if (Name == "abspath" || Name == "realpath")
    return mapWords(First,
                    [&](StringRef Each) { return pathFrom(Folder, Each); });
  if (Name == "foreach")
    return mapWords(Argument(1), [&](StringRef Each) {
      Variables[First] = Each;
      return Argument(2);
    });
  if (Name == "shell" && First == "pwd")
    return Folder.str();
  // As in `$(shell which nvcc)`.
  return std::string(1, Unknown) +
         (StringRef(First).ends_with("nvcc") ? "nvcc" : "");
}

std::string Evaluator::reference(StringRef Inside) {
  size_t End = findOutside(Inside, " \t:");
  if (End < Inside.size() && Inside[End] != ':') {
    SmallVector<StringRef> Arguments;
    for (StringRef Rest = Inside.substr(End + 1); !Rest.empty();
         Rest = Rest.substr(Arguments.back().size() + 1))
      Arguments.push_back(Rest.take_front(findOutside(Rest, ",")));
    return call(Inside.take_front(End), Arguments);
  }
  std::string Value = expand(Variables.lookup(expand(Inside.take_front(End))));
  auto [From, To] = Inside.substr(End + 1).split('=');
  std::string Stem = From.contains('%') ? "" : "%";
  return From.empty()
             ? Value
             : substitute(Stem + expand(From), Stem + expand(To), Value);
}

std::string Evaluator::expand(StringRef Text) {
  SaveAndRestore Deeper(Depth, Depth + 1);
  std::string Result;
  while (!Text.empty()) {
    if (Depth > MostDepth || ++Steps > MostSteps || Result.size() > MostBytes)
      return {Unknown};
    auto [Plain, Rest] = Text.split('$');
    Result += Plain;
    bool IsBracket = Rest.starts_with("(") || Rest.starts_with("{");
    size_t Size = IsBracket ? findOutside(Rest.drop_front(), ")}") : 0;
    if (!Rest.empty())
      Result +=
          IsBracket ? reference(Rest.substr(1, Size)) : std::string(1, Unknown);
    Text = Rest.substr(IsBracket ? Size + 2 : 1);
  }
  return Result;
}

bool Evaluator::holds(StringRef Condition) {
  StringRef Keyword = Condition.take_while(isAlpha),
            Test = Condition.substr(Keyword.size()).trim();
  if (Keyword == "ifdef" || Keyword == "ifndef")
    return Variables.lookup(expand(Test)).empty() == (Keyword == "ifndef");
  size_t Split = Test.consume_front("(") && Test.consume_back(")")
                     ? findOutside(Test, ",")
                     : findOutside(Test, " ");
  auto Side = [&](StringRef Text) {
    return StringRef(expand(Text)).trim(" \t\"'").str();
  };
  return Keyword.empty() ||
         (Side(Test.take_front(Split)) == Side(Test.substr(Split + 1))) ==
             (Keyword == "ifeq");
}

void Evaluator::assign(const Makefile &File, const MakeLine &Line) {
  if (Line.Variable.empty())
    return;
  char Operator =
      File.Text.substr(Line.Variable.end() - File.Text.begin()).ltrim().front();
  std::string Name = expand(Line.Variable), Value = textOf(Line.Words);
  if (Operator == '?')
    Variables.try_emplace(Name, Value);
  else if (Operator == '+')
    Variables[Name] += " " + Value;
  else
    Variables[Name] = Operator == ':'   ? expand(Value)
                      : Operator == '!' ? std::string(1, Unknown)
                                        : Value;
}

void Evaluator::run(const std::string &Path) {
  SaveAndRestore Deeper(Depth, Depth + 1);
  if (Depth > MostDepth || ++Steps > MostSteps)
    return;
  std::string Text = Read(Path);
  Makefile File = parseMakefile(Text);
  Variables["MAKEFILE_LIST"] = Path;
  Conditionals Open;
  for (const MakeLine &Line : File.Lines) {
    std::string Whole = textOf(Line.Words);
    StringRef Condition = Whole;
    if (Line.Is == MakeLine::Conditional && Condition.starts_with("endif"))
      Open.close();
    else if (Line.Is == MakeLine::Conditional &&
             Condition.consume_front("else"))
      Open.next(holds(Condition.ltrim()));
    else if (Line.Is == MakeLine::Conditional)
      Open.open(holds(Condition));
    else if (Line.Is == MakeLine::Assignment && Open.isActive())
      assign(File, Line);
    else if (Line.Is == MakeLine::Recipe && Open.isActive())
      Recipes.push_back(Whole);
    else if (Line.Is == MakeLine::Include && Open.isActive())
      for (const std::string &Name : splitCommandLine(expand(Whole))) {
        Into.Reached.insert(pathFrom(Folder, Name));
        run(pathFrom(Folder, Name));
      }
  }
}

Words Evaluator::flags() {
  std::optional<Words> Chosen;
  Words Folders;
  Recipes.emplace_back("nvcc -c $(NVCCFLAGS) $(CPPFLAGS) $(CXXFLAGS)");
  for (const std::string &Recipe : Recipes) {
    Words Line = splitCommandLine(expand(Recipe));
    auto Nvcc =
        find_if(Line, [](StringRef Each) { return Each.ends_with("nvcc"); });
    bool Compiles =
        any_of(Line,
               [](StringRef Each) {
                 return Each == "-c" || Each == "-dc" || Each.ends_with(".cu");
               }) ||
        StringRef(Recipe).contains("$<");
    Words Flags = parserFlagsOf(Line, Folder);
    if (Nvcc != Line.end() && Compiles && !Chosen)
      Chosen = Flags;
    copy_if(Flags, std::back_inserter(Folders),
            [](StringRef Flag) { return Flag.starts_with("-I"); });
  }
  Words All = Chosen.value_or(Words());
  for (const std::string &Flag : Folders)
    if (!is_contained(All, Flag))
      All.push_back(Flag);
  return All;
}

} // namespace

void readMakeFlags(const std::string &Path, BuildReader Read,
                   DeclaredFlags &Into) {
  StringRef Folder = sys::path::parent_path(Path);
  Evaluator Build(Folder, Read, Into);
  Build.run(Path);
  // A CMake build beside it may have given some already.
  for (const std::string &Flag : Build.flags())
    Into.ByPath[Folder.str()].push_back(Flag);
}

} // namespace wavelift
