#include "MakeWords.h"
#include "wavelift/BuildFiles/NvccTable.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace wavelift {

StringRef referencedBy(StringRef Text) {
  bool IsReference = (Text.consume_front("$(") && Text.consume_back(")")) ||
                     (Text.consume_front("${") && Text.consume_back("}"));
  return IsReference && Text.find_first_of(" $,:") == StringRef::npos ? Text
                                                                      : "";
}

StringRef programOf(StringRef Text) {
  Text = Text.trim("\"'");
  Text = Text.substr(Text.find_last_of("/)}") + 1);
  Text.consume_back(".exe");
  return Text;
}

bool isNvcc(StringRef Text) {
  static const Regex Search(
      "^\\$[({](shell +(which|command -v|type -p) +[^ ]*nvcc[ )}]|"
      "(wildcard|firstword|realpath|abspath|or|if) .*[ ,/]nvcc[ ,)}])");
  if (!Text.contains("nvcc") || Text.contains("HIP_NVCC") || Text.contains('='))
    return Text == "@NVCC@";
  return programOf(Text) == "nvcc" ||
         (Search.match(Text) && !Text.contains("$(dir") &&
          !Text.contains("dirname") && !Text.contains('|'));
}

bool isHostCompiler(StringRef Text) {
  // The name may have a target before it and a version after it.
  StringRef Name = programOf(Text);
  if (StringRef Rest = Name.rtrim("0123456789."); Rest != Name)
    Name = Rest.consume_back("-") ? Rest : "";
  return !Text.starts_with("-") &&
         is_contained({"gcc", "g++", "cc", "c++", "clang", "clang++", "icpc",
                       "icpx", "icc", "icx", "mpicc", "mpicxx", "mpic++"},
                      Name.substr(Name.rfind('-') + 1));
}

bool linksCuda(StringRef Text) {
  for (StringRef Part : split(Text, ' ')) {
    Part = Part.rtrim(")}");
    if (StringRef Last = Part.rsplit(',').second; Last.starts_with("-l"))
      Part = Last;
    if ((Part.starts_with("-l") || Part.starts_with("/") ||
         Part.starts_with("$")) &&
        findCudaLibrary(libraryNamedBy(Part)))
      return true;
  }
  return false;
}

bool isToolkitFlag(StringRef Text) {
  if (Text.contains("hip_flags"))
    return false;
  return linksCuda(Text) ||
         (Text.starts_with("-I") && Text.contains_insensitive("cuda"));
}

std::vector<Word> programsOf(const MakeLine &Line) {
  std::vector<Word> Programs;
  bool IsNext = true;
  for (Word Each : Line.Words) {
    if (IsNext && Each.Text != "@NVCC@") {
      Each.Text = Each.Text.ltrim("@-+(");
      Each.Where.Begin = Each.Where.End - Each.Text.size();
    }
    if (IsNext && !Each.Text.empty())
      Programs.push_back(Each);
    // A reference may be a prefix such as $(Q) or $(CCACHE).
    IsNext =
        is_contained({";", "&&", "||", "|", "do", "then", "else"}, Each.Text) ||
        (IsNext &&
         (is_contained({"", "ccache", "sccache", "time", "env"}, Each.Text) ||
          Each.Text.contains('=') || !referencedBy(Each.Text).empty()));
  }
  return Programs;
}

bool isAssignment(const MakeLine &Line) {
  return Line.Is == MakeLine::Assignment ||
         Line.Is == MakeLine::TargetAssignment;
}

std::vector<Word> nvccWords(const MakeLine &Line) {
  std::vector<Word> Found;
  if (Line.Is == MakeLine::Recipe || isAssignment(Line))
    for (const Word &Each : programsOf(Line))
      if (isNvcc(Each.Text))
        Found.push_back(Each);
  return Found;
}

bool isNvccVariable(StringRef Name) {
  return is_contained({"NVCC", "CUDACC", "CUDACXX", "CUDA_NVCC"}, Name);
}

static bool setsPlainVariable(const MakeLine &Line) {
  return Line.Is == MakeLine::Assignment && !Line.Variable.empty() &&
         Line.Variable.find_first_of("$,()") == StringRef::npos;
}

void MakeVariables::addFrom(const Makefile &File) {
  for (const MakeLine &Line : File.Lines) {
    std::vector<Word> Programs = programsOf(Line);
    for (const Word &Each : Programs)
      if (isNvccVariable(referencedBy(Each.Text)))
        Nvcc.emplace(referencedBy(Each.Text));
    if (!setsPlainVariable(Line))
      continue;
    auto HoldsNvcc = [&](const Word &Each) {
      return isNvcc(Each.Text) || Nvcc.contains(referencedBy(Each.Text));
    };
    auto HoldsCompiler = [&](const Word &Each) {
      StringRef Name = referencedBy(Each.Text);
      return isHostCompiler(Each.Text) || HostCompilers.contains(Name) ||
             Name == "CC" || Name == "CXX";
    };
    if (any_of(Programs, HoldsNvcc))
      Nvcc.emplace(Line.Variable);
    else if (!Programs.empty() && HoldsCompiler(Programs.front()))
      HostCompilers.emplace(Line.Variable);
  }
  // What is made from such a variable may be expanded before it is filtered, or
  // may turn `cudart` into a flag. A use may come before the assignment.
  auto HoldsToolkit = [&](const Word &Each) {
    return isToolkitFlag(Each.Text) ||
           (findCudaLibrary(Each.Text) && Each.Text != "cuda") ||
           any_of(Toolkit, [&](const std::string &Name) {
             return Each.Text.contains("$(" + Name + ")") ||
                    Each.Text.contains("${" + Name + "}") ||
                    Each.Text.contains("$(" + Name + ":");
           });
  };
  for (int Round = 0; Round < 2; ++Round)
    for (const MakeLine &Line : File.Lines)
      if (setsPlainVariable(Line) && !Nvcc.contains(Line.Variable) &&
          any_of(Line.Words, HoldsToolkit))
        Toolkit.emplace(Line.Variable);
}

BuildFacts inspectMakefile(const Makefile &File) {
  BuildFacts Facts;
  for (const MakeLine &Line : reverse(File.Lines)) {
    if (Line.Is == MakeLine::Include)
      Facts.IsMigrated |= any_of(Line.Words, [](const Word &Each) {
        return Each.Text.ends_with("/hip.mk") &&
               Each.Text.contains_insensitive("wavelift");
      });
    if (is_contained({"HIPCC", "HIPCXX", "USE_HIP"}, Line.Variable))
      Facts.Hip = Line.Where;
    if (isNvccVariable(Line.Variable) || !nvccWords(Line).empty())
      Facts.Cuda = Line.Where;
    for (const Word &Each : Line.Words) {
      if (programOf(Each.Text) == "hipcc" || Each.Text.contains("$(USE_HIP)"))
        Facts.Hip = Line.Where;
      if (linksCuda(Each.Text) ||
          isNvccVariable(referencedBy(Each.Text.ltrim("@"))))
        Facts.Cuda = Line.Where;
    }
  }
  return Facts;
}

} // namespace wavelift
