// Evaluates the commands of a CMake project that set variables, macros and
// include folders. Options have their defaults, every package is found, and the
// build is within the sources. Functions and loops are passed over.

#include "Evaluation.h"
#include "wavelift/BuildFiles/CMake.h"
#include "wavelift/BuildFiles/NvccCommand.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace wavelift {

static bool isTrue(StringRef Value) {
  return !is_contained({"", "0", "OFF", "NO", "FALSE", "N", "IGNORE"},
                       Value.upper()) &&
         !Value.ends_with("NOTFOUND");
}

std::string configureTemplate(StringRef Text,
                              const StringMap<std::string> &Variables) {
  std::string Result;
  auto IsNamePart = [](char C) { return isAlnum(C) || C == '_'; };
  for (StringRef Line : split(Text, '\n')) {
    StringRef Rest = Line.ltrim(" \t#");
    bool IsNumber = Rest.consume_front("cmakedefine01");
    if (IsNumber || Rest.consume_front("cmakedefine")) {
      StringRef Name = Rest.ltrim().take_while(IsNamePart);
      bool IsSet = isTrue(Variables.lookup(Name));
      if (IsNumber)
        Result += ("#define " + Name + (IsSet ? " 1" : " 0")).str();
      else if (IsSet)
        Result += "#define";
      Line = IsSet && !IsNumber ? Rest : "";
    }
    while (!Line.empty()) {
      Rest = Line;
      StringRef Close = Rest.consume_front("@")    ? "@"
                        : Rest.consume_front("${") ? "}"
                                                   : "";
      StringRef Name = Close.empty() ? "" : Rest.take_while(IsNamePart);
      if (Name.empty() || !Rest.substr(Name.size()).starts_with(Close)) {
        Result += Line.front();
        Line = Line.drop_front();
        continue;
      }
      auto Known = Variables.find(Name);
      Result +=
          Known == Variables.end() || StringRef(Known->second).contains(Unknown)
              ? "1"
              : Known->second;
      Line = Rest.substr(Name.size() + 1);
    }
    Result += '\n';
  }
  return Result;
}

namespace {

struct Target {
  std::string Folder;
  Words Sources;
  Words Own;
  /// What it gives those that link it.
  Words Exported;
  Words Links;
};

/// What a subdirectory inherits a copy of.
struct Scope {
  std::string Folder;
  StringMap<std::string> Variables;
  Words Flags;
};

class Evaluator {
public:
  Evaluator(BuildReader Read, DeclaredFlags &Into) : Read(Read), Into(Into) {}
  void inheritOptions(StringRef Folder);
  void runFolder(const std::string &Folder);
  void finish();

private:
  std::string expand(StringRef Text) const;
  Words argumentsOf(const CMakeCommand &Command) const;
  bool holds(ArrayRef<std::string> Test) const;
  Words flagsOf(StringRef Command, ArrayRef<std::string> Items) const;
  void setVariable(StringRef Command, ArrayRef<std::string> Arguments);
  void changeTarget(StringRef Command, ArrayRef<std::string> Arguments);
  void execute(StringRef Command, ArrayRef<std::string> Arguments);
  void runFile(const std::string &Path);

  BuildReader Read;
  DeclaredFlags &Into;
  Scope Now;
  std::map<std::string, Words> Folders;
  std::map<std::string, Target> Targets;
  /// The options of outer builds, until this one declares them itself.
  StringSet<> Inherited;
  unsigned Depth = 0;
  unsigned Steps = 0;
};

std::string Evaluator::expand(StringRef Text) const {
  std::string Result = Text.str();
  // From the end, so that an inner reference comes first.
  for (size_t At = Result.size();
       (At = StringRef(Result).take_front(At).rfind("${")) != StringRef::npos &&
       Result.size() < MostBytes;) {
    StringRef Name = StringRef(Result).substr(At + 2).split('}').first;
    auto Known = Now.Variables.find(Name);
    bool IsFlags = Name.contains("FLAGS");
    Result.replace(At, Name.size() + 3,
                   Known != Now.Variables.end()
                       ? Known->second
                       : std::string(!IsFlags, Unknown));
  }
  return join(split(Result, "\\\""), "\"");
}

Words Evaluator::argumentsOf(const CMakeCommand &Command) const {
  Words All;
  for (const Word &Each : Command.Arguments) {
    std::string Text = expand(Each.Text);
    StringRef Value = Text;
    if (Value.consume_front("$<BUILD_INTERFACE:") ||
        Value.consume_front("$<$<COMPILE_LANGUAGE:CUDA>:"))
      Value.consume_back(">");
    for (StringRef Item : split(Value, ';'))
      All.push_back(Item.contains("$<") || Item.contains("$ENV{")
                        ? std::string(1, Unknown)
                        : Item.str());
  }
  return All;
}

/// The parser drops parentheses, so a condition is read from left to right.
bool Evaluator::holds(ArrayRef<std::string> Test) const {
  for (StringRef Joiner : {"OR", "AND"})
    if (size_t At = find(Test, Joiner) - Test.begin(); At != Test.size())
      return holds(Test.take_front(At)) == (Joiner == "OR")
                 ? Joiner == "OR"
                 : holds(Test.drop_front(At + 1));
  if (Test.empty() || Test[0] == "NOT")
    return !Test.empty() && !holds(Test.drop_front());
  auto ValueOf = [&](StringRef Name) {
    return Now.Variables.contains(Name) ? Now.Variables.lookup(Name)
                                        : Name.str();
  };
  if (Test.size() == 3)
    return Test[1] == "STREQUAL" || Test[1] == "EQUAL"
               ? ValueOf(Test[0]) == ValueOf(Test[2])
               : StringRef(Test[1]).starts_with("VERSION_GREATER");
  if (Test.size() == 2)
    return Test[0] == "DEFINED"  ? Now.Variables.contains(Test[1])
           : Test[0] == "TARGET" ? Targets.contains(Test[1])
                                 : Test[0] == "EXISTS";
  StringRef Name = Test[0];
  if (Now.Variables.contains(Name))
    return isTrue(Now.Variables.lookup(Name));
  bool IsForAmd =
      Name.contains_insensitive("hip") || Name.contains_insensitive("roc");
  return is_contained(
             {"1", "ON", "YES", "TRUE", "UNIX", "LINUX", "CMAKE_CUDA_COMPILER"},
             Name.upper()) ||
         (Name.ends_with("_FOUND") && !IsForAmd);
}

Words Evaluator::flagsOf(StringRef Command, ArrayRef<std::string> Items) const {
  Words Line;
  for (StringRef Item : Items) {
    if (Item.empty() || is_contained({"SYSTEM", "BEFORE", "AFTER"}, Item))
      continue;
    if (Command.ends_with("include_directories"))
      Line.push_back("-I" + Item.str());
    else if (Command.ends_with("compile_definitions"))
      Line.push_back((Item.starts_with("-D") ? "" : "-D") + Item.str());
    else if (Item.contains('"'))
      Line.push_back(Item.str());
    else
      append_range(Line, splitCommandLine(Item));
  }
  return parserFlagsOf(Line, Now.Folder);
}

void Evaluator::setVariable(StringRef Command,
                            ArrayRef<std::string> Arguments) {
  bool Appends = Command == "list" || Command == "string";
  if (Appends &&
      (Arguments.size() < 2 || Arguments.consume_front() != "APPEND"))
    return;
  StringRef Name = Arguments.consume_front();
  bool IsCached =
      is_contained(Arguments, "CACHE") && !is_contained(Arguments, "FORCE");
  std::string Value = join(Arguments.take_until([](StringRef Each) {
    return Each == "CACHE" || Each == "PARENT_SCOPE";
  }),
                           ";");
  if (Command == "option")
    Value = Arguments.size() > 1 ? Arguments[1] : "OFF";
  if (Inherited.erase(Name) && !Appends)
    Now.Variables.erase(Name);
  if (Command == "option" || IsCached)
    Into.Options[Now.Folder][Name] =
        Now.Variables.try_emplace(Name, Value).first->second;
  else if (std::string &Old = Now.Variables[Name]; Appends)
    Old += (Command == "list" && !Old.empty() ? ";" : "") + Value;
  else
    Old = Value;
}

/// An outer build may add a folder in a function or a loop, or under an option
/// that is off. The folder is then read by itself, but it sees the options.
void Evaluator::inheritOptions(StringRef Folder) {
  for (const auto &[Outer, Options] : Into.Options)
    if (Folder.starts_with(Outer + "/"))
      for (const auto &[Name, Value] : Options) {
        Now.Variables[Name] = Value;
        Inherited.insert(Name);
      }
}

void Evaluator::changeTarget(StringRef Command,
                             ArrayRef<std::string> Arguments) {
  Target &Changed = Targets[Arguments.consume_front()];
  bool IsOwn = true, IsExported = false;
  if (!Command.starts_with("target_"))
    Changed.Folder = Now.Folder;
  for (const std::string &Item : Arguments) {
    if (is_contained({"PUBLIC", "PRIVATE", "INTERFACE"}, Item)) {
      IsOwn = Item != "INTERFACE";
      IsExported = Item != "PRIVATE";
    } else if (Command == "target_link_libraries" ||
               (Arguments[0] == "ALIAS")) {
      Changed.Links.push_back(Item);
    } else if (!Command.starts_with("target_") || Command == "target_sources") {
      Changed.Sources.push_back(pathFrom(Now.Folder, Item));
    } else {
      append_range(Changed.Own, IsOwn ? flagsOf(Command, Item) : Words());
      append_range(Changed.Exported,
                   IsExported ? flagsOf(Command, Item) : Words());
    }
  }
}

void Evaluator::execute(StringRef Command, ArrayRef<std::string> Arguments) {
  Command.consume_front("cuda_");
  std::string Path = pathFrom(Now.Folder, Arguments[0]);
  if (is_contained({"set", "option", "list", "string"}, Command)) {
    setVariable(Command, Arguments);
  } else if (Command == "project") {
    Now.Variables["PROJECT_NAME"] = Arguments[0];
    for (StringRef Prefix : {StringRef("PROJECT"), StringRef(Arguments[0])})
      Now.Variables[(Prefix + "_SOURCE_DIR").str()] =
          Now.Variables[(Prefix + "_BINARY_DIR").str()] = Now.Folder;
  } else if (is_contained({"include_directories", "add_definitions",
                           "add_compile_definitions", "add_compile_options"},
                          Command)) {
    append_range(Now.Flags, flagsOf(Command, Arguments));
  } else if (is_contained({"add_executable", "add_library", "target_sources",
                           "target_include_directories",
                           "target_compile_definitions",
                           "target_compile_options", "target_link_libraries"},
                          Command)) {
    changeTarget(Command, Arguments);
  } else if (Command == "configure_file" && Arguments.size() > 1) {
    if (StringRef(Arguments[1]).rsplit('.').second.contains('h'))
      Into.Configured.try_emplace(pathFrom(Now.Folder, Arguments[1]),
                                  configureTemplate(Read(Path), Now.Variables));
  } else if (Command == "include" && StringRef(Path).ends_with(".cmake")) {
    runFile(Path);
  } else if (Command == "add_subdirectory") {
    runFolder(Path);
  }
}

void Evaluator::runFile(const std::string &Path) {
  SaveAndRestore Deeper(Depth, Depth + 1);
  if (Depth > MostDepth || Steps > MostSteps)
    return;
  Into.Reached.insert(Path);
  std::string Text = Read(Path),
              Outer = Now.Variables.lookup("CMAKE_CURRENT_LIST_DIR");
  Now.Variables["CMAKE_CURRENT_LIST_DIR"] = sys::path::parent_path(Path);
  Conditionals Open;
  for (const CMakeCommand &Command : parseCMake(Text).Commands) {
    ++Steps;
    StringRef Name = Command.Name;
    Words Arguments = argumentsOf(Command);
    bool Ends = Name.consume_front("end");
    if (is_contained({"if", "function", "macro", "foreach", "while"}, Name))
      Ends ? Open.close() : Open.open(Name == "if" && holds(Arguments));
    else if (Name == "else" || Name == "elseif")
      Open.next(Name == "else" || holds(Arguments));
    else if (Open.isActive() && !Arguments.empty())
      execute(Name, Arguments);
  }
  Now.Variables["CMAKE_CURRENT_LIST_DIR"] = Outer;
}

void Evaluator::runFolder(const std::string &Folder) {
  SaveAndRestore Inner(Now);
  Now.Folder = Folder;
  for (StringRef Name : {"CMAKE_SOURCE_DIR", "CMAKE_BINARY_DIR"})
    Now.Variables.try_emplace(Name, Folder);
  Now.Variables["CMAKE_CURRENT_SOURCE_DIR"] =
      Now.Variables["CMAKE_CURRENT_BINARY_DIR"] = Folder;
  runFile(Folder + "/CMakeLists.txt");
  Words &Flags = Folders[Folder] = Now.Flags;
  // The first passes through a shell, and the second is a list.
  append_range(
      Flags,
      parserFlagsOf(
          splitCommandLine(
              join(split(Now.Variables.lookup("CMAKE_CUDA_FLAGS"), ';'), " ")),
          Folder));
  Words Items;
  for (StringRef Item : split(Now.Variables["CUDA_NVCC_FLAGS"], ';'))
    Items.emplace_back(Item);
  append_range(Flags, flagsOf("", Items));
  for (StringRef Name : {"CMAKE_CUDA_STANDARD", "CMAKE_CXX_STANDARD"})
    if (StringRef(Now.Variables.lookup(Name)).starts_with("2"))
      Flags.emplace_back("-std=c++20");
}

void Evaluator::finish() {
  for (const auto &[Name, Each] : Targets) {
    Words Flags = Folders[Each.Folder], Links = Each.Links;
    append_range(Flags, Each.Own);
    std::set<std::string> Seen;
    while (!Links.empty()) {
      auto Linked = Targets.find(Links.back());
      Links.pop_back();
      if (Linked == Targets.end() || !Seen.insert(Linked->first).second)
        continue;
      append_range(Flags, Linked->second.Exported);
      append_range(Links, Linked->second.Links);
    }
    // Sources that are globbed are somewhere in the target's folder.
    for (const std::string &Source : Each.Sources)
      if (!Flags.empty())
        Into.ByPath.try_emplace(
            StringRef(Source).contains(Unknown) ? Each.Folder : Source, Flags);
  }
  for (const auto &[Folder, Flags] : Folders)
    if (!Folder.empty() && !Flags.empty())
      Into.ByPath.try_emplace(Folder, Flags);
}

} // namespace

void readCMakeFlags(const std::string &Path, BuildReader Read,
                    DeclaredFlags &Into) {
  Evaluator Build(Read, Into);
  const std::string Folder = sys::path::parent_path(Path).str();
  Build.inheritOptions(Folder);
  Build.runFolder(Folder);
  Build.finish();
}

} // namespace wavelift
