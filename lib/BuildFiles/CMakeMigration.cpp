// Before:  project(app LANGUAGES CXX CUDA)
// After:   option(USE_HIP "Build for AMD GPUs with HIP" OFF)
//          set(GPU_LANGUAGE CUDA)
//          if(USE_HIP)
//            include("${CMAKE_CURRENT_LIST_DIR}/wavelift/Hip.cmake")
//          endif()
//          project(app LANGUAGES CXX ${GPU_LANGUAGE})
//
// Only what CMake checks on the spot is edited: the places that name CUDA as a
// language.

#include "wavelift/BuildFiles/CMake.h"
#include "wavelift/BuildFiles/NvccTable.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace wavelift {
namespace {

bool hasArgument(const CMakeCommand &Command,
                 function_ref<bool(StringRef)> Matches) {
  return any_of(Command.Arguments,
                [&](const Word &Each) { return Matches(Each.Text); });
}

/// The arguments of a command that are lists of languages.
ArrayRef<Word> languageArguments(const CMakeCommand &Command) {
  ArrayRef<Word> All = Command.Arguments;
  if (All.empty() || Command.Name == "enable_language")
    return All;
  if (Command.Name == "project")
    return All.drop_front();
  if (is_contained({"check_compiler_flag", "check_linker_flag",
                    "check_source_compiles", "check_source_runs"},
                   Command.Name))
    return All.take_front();
  return {};
}

/// The places that name \p Language to enable or test it, directly or through
/// a variable of the same file.
std::vector<TextSpan> languageSites(const CMakeFile &File, StringRef Language) {
  StringSet<> Lists;
  for (const CMakeCommand &Command : File.Commands)
    for (const Word &Each : languageArguments(Command))
      if (StringRef Name = Each.Text;
          Name.consume_front("${") && Name.consume_back("}"))
        Lists.insert(Name);
  Lists.erase("GPU_LANGUAGE");

  std::vector<TextSpan> Sites;
  for (const CMakeCommand &Command : File.Commands) {
    ArrayRef<Word> Arguments = languageArguments(Command);
    if ((Command.Name == "set" && Lists.contains(Command.argument(0))) ||
        (Command.Name == "list" && Lists.contains(Command.argument(1))))
      Arguments = ArrayRef(Command.Arguments).drop_front();
    StringRef Previous;
    for (const Word &Each : Arguments) {
      if (std::exchange(Previous, Each.Text) == "DESCRIPTION")
        continue;
      for (StringRef Item : split(Each.Text, ';')) {
        uint32_t Begin = Item.data() - File.Text.data();
        if (Item == Language)
          Sites.push_back({Begin, uint32_t(Begin + Item.size())});
      }
    }
  }
  return Sites;
}

bool usesToolkit(const CMakeCommand &Command) {
  if (Command.Name == "find_package")
    return is_contained({"CUDA", "CUDAToolkit"}, Command.argument(0));
  if (Command.Name == "include")
    return is_contained({"FindCUDA", "FindCUDAToolkit"}, Command.argument(0));
  return is_contained({"cuda_add_library", "cuda_add_executable"},
                      Command.Name) ||
         (Command.Name == "target_link_libraries" &&
          hasArgument(Command, [](StringRef Library) {
            return Library.contains("CUDA::") || Library == "cudart" ||
                   Library == "-lcudart";
          }));
}

bool usesHip(const CMakeCommand &Command) {
  StringRef First = Command.argument(0);
  return (Command.Name == "find_package" && First.equals_insensitive("hip")) ||
         (Command.Name == "option" && First == "USE_HIP") ||
         Command.Name == "hip_add_library" ||
         Command.Name == "hip_add_executable" ||
         Command.Name == "wavelift_port_target";
}

bool namesNvcc(StringRef Text) {
  return Text == "nvcc" || Text.ends_with("/nvcc") ||
         Text.ends_with("_NVCC_EXECUTABLE}") ||
         Text == "${CMAKE_CUDA_COMPILER}";
}

/// What the module cannot do for a command, if anything.
std::optional<BuildProblem> problemWith(const CMakeCommand &Command) {
  StringRef Name = Command.Name;
  auto Problem = [&](Level Severity, const Twine &Message) {
    return BuildProblem{Severity, Command.Where, Message.str()};
  };
  if (is_contained(
          {"cuda_compile_ptx", "cuda_compile_cubin", "cuda_compile_fatbin"},
          Name) ||
      (Name == "cuda_wrap_srcs" && Command.argument(1) != "OBJ") ||
      hasArgument(Command, [](StringRef Text) {
        return is_contained({"CUDA_PTX_COMPILATION", "CUDA_CUBIN_COMPILATION",
                             "CUDA_FATBIN_COMPILATION",
                             "CUDA_OPTIX_COMPILATION"},
                            Text);
      }))
    return Problem(Level::Error,
                   "the HIP build makes no file of device code here; add a "
                   "custom command that runs ${CMAKE_HIP_COMPILER} -x hip "
                   "--cuda-device-only, and load its code object");
  bool Builds = Name == "add_custom_command" || Name == "add_custom_target";
  if ((Builds || Name == "execute_process") && hasArgument(Command, namesNvcc))
    return Problem(Level::Error,
                   "this runs nvcc itself, which the HIP build does not have; "
                   "run ${CMAKE_HIP_COMPILER} -x hip there, or skip it");
  if ((Name == "try_compile" || Name == "try_run") &&
      hasArgument(Command,
                  [](StringRef Text) { return Text.ends_with(".cu"); }))
    return Problem(Level::Error,
                   "the HIP build cannot try a .cu file; skip this test there");
  if (Name == "externalproject_add" && hasArgument(Command, [](StringRef Text) {
        return Text.contains("CUDA");
      }))
    return Problem(Level::Error,
                   "this external project has a CUDA build of its own, which "
                   "is not migrated; turn it off in the HIP build, or use "
                   "ROCm's counterpart");
  if (Name == "if" && Command.argument(0) == "CUDA" &&
      Command.argument(1) == "IN_LIST")
    return Problem(Level::Error, "the HIP build does not enable CUDA; test for "
                                 "${GPU_LANGUAGE} instead");
  return std::nullopt;
}

class Migrator {
public:
  Migrator(const CMakeFile &File, const MigrationOptions &Options)
      : File(File), Options(Options) {}
  Migration run(bool LoadsModule);

private:
  bool isDual() const { return Options.Spelling == Style::Dual; }
  void migrateArgument(const CMakeCommand &Command, const Word &Argument);
  std::string moduleLines() const;
  void loadModule();

  const CMakeFile &File;
  const MigrationOptions &Options;
  Migration Out;
};

void Migrator::migrateArgument(const CMakeCommand &Command,
                               const Word &Argument) {
  StringRef Text = Argument.Text;
  auto Replace = [&](size_t Offset, StringRef Hip, StringRef Dual) {
    uint32_t Begin = Argument.Where.Begin + Offset;
    Out.Edits.push_back({{Begin, Begin + 4}, (isDual() ? Dual : Hip).str()});
  };
  if (Command.Name == "target_compile_features" &&
      Text.starts_with("cuda_std_"))
    Replace(0, "hip", "$<LOWER_CASE:${GPU_LANGUAGE}>");
  else if (Command.Name != "set" && Text == "CMAKE_CUDA_COMPILER_LOADED")
    Replace(strlen("CMAKE_"), "HIP", "${GPU_LANGUAGE}");

  if (!StringRef(Command.Name).ends_with("link_libraries"))
    return;
  bool IsTarget = Text.consume_front("CUDA::");
  Text.consume_front("-l");
  if (lacksCounterpart(Text) ||
      (IsTarget && !findCudaLibrary(Text) && !Text.contains('$') &&
       !is_contained({"toolkit", "cuda_driver", "nvtx3"}, Text)))
    Out.Problems.push_back(
        {Level::Error, Argument.Where, missingLibraryMessage(Text)});
}

std::string Migrator::moduleLines() const {
  std::string Root = "${CMAKE_CURRENT_LIST_DIR}/" + Options.ToRoot;
  std::string Folder = Root + "wavelift", Lines;
  if (Options.IsTemplate) {
    Lines = "set(WAVELIFT_DIR \"${CMAKE_CURRENT_LIST_DIR}/wavelift\" CACHE "
            "PATH \"The support files of the HIP port\")\n";
    Folder = "${WAVELIFT_DIR}";
    Root = Folder + "/../";
  }
  std::string Include = "include(\"" + Folder + "/Hip.cmake\")\n";
  if (!isDual())
    return Lines + Include;
  Lines += "option(USE_HIP \"Build for AMD GPUs with HIP\" OFF)\n"
           "set(GPU_LANGUAGE CUDA)\nif(USE_HIP)\n  " +
           Include;
  if (Options.Support != SupportUse::Nobody)
    Lines += "else()\n  include_directories(\"" +
             StringRef(Root).drop_back().str() + "\")\n";
  return Lines + "endif()\n";
}

/// The module goes before the first edit, and after project() if it can: there
/// it is able to enable HIP itself. It stays outside of all blocks.
void Migrator::loadModule() {
  ArrayRef<CMakeCommand> All = File.Commands;
  uint32_t First = File.Text.size();
  for (const TextEdit &Each : Out.Edits)
    First = std::min(First, Each.Where.Begin);
  const CMakeCommand *Project = File.project();
  const CMakeCommand *At = Project;
  if (Project && Project->Where.End <= First) {
    while (At + 1 != All.end() && At[1].Depth > 0)
      ++At;
    if (At->Where.End <= First) {
      size_t End = File.Text.find_first_of("\r\n", At->Where.End);
      if (End > First || File.Text.slice(At->Where.End, End).contains("[["))
        End = End == StringRef::npos && First == File.Text.size()
                  ? First
                  : At->Where.End;
      Out.Edits.insert(Out.Edits.begin(),
                       {{uint32_t(End), uint32_t(End)},
                        "\n\n" + StringRef(moduleLines()).drop_back().str()});
      return;
    }
  }
  At = find_if(All, [&](const CMakeCommand &Each) {
    return Each.Where.End > First || &Each == Project || usesToolkit(Each);
  });
  if (At == All.end())
    return;
  while (At != All.begin() && At->Depth > 0)
    --At;
  // The comment above a command stays with it.
  StringRef Before = File.Text.take_front(At->Where.Begin).rtrim(" \t");
  uint32_t Floor = At == All.begin() ? Before.size() : At[-1].Where.End;
  while (Before.ends_with("\n")) {
    size_t Line = Before.drop_back().rfind('\n') + 1;
    if (Line < Floor || !Before.substr(Line).ltrim().starts_with("# "))
      break;
    Before = Before.take_front(Line);
  }
  uint32_t Begin = Before.size();
  bool NeedsBreak = !Before.empty() && !Before.ends_with("\n\n") &&
                    !Before.ends_with("\n\r\n") &&
                    (isDual() || !Before.ends_with("\n"));
  Out.Edits.insert(
      Out.Edits.begin(),
      {{Begin, Begin},
       (NeedsBreak ? "\n" : "") + moduleLines() + (isDual() ? "\n" : "")});
}

Migration Migrator::run(bool LoadsModule) {
  if (File.Unfinished)
    return {.Problems = {{Level::Error, *File.Unfinished,
                          "this command never ends, so the file is not "
                          "migrated; mend it and port again"}}};
  for (TextSpan Site : languageSites(File, "CUDA"))
    Out.Edits.push_back({Site, isDual() ? "${GPU_LANGUAGE}" : "HIP"});
  for (const CMakeCommand &Command : File.Commands) {
    if (std::optional<BuildProblem> Problem = problemWith(Command))
      Out.Problems.push_back(std::move(*Problem));
    for (const Word &Argument : Command.Arguments)
      migrateArgument(Command, Argument);
  }
  if (LoadsModule)
    loadModule();
  return std::move(Out);
}

} // namespace

BuildFacts inspectCMake(const CMakeFile &File) {
  BuildFacts Facts;
  for (const CMakeCommand &Command : reverse(File.Commands)) {
    if (usesToolkit(Command))
      Facts.Cuda = Command.Where;
    if (usesHip(Command))
      Facts.Hip = Command.Where;
    Facts.IsMigrated |= Command.Name == "include" &&
                        Command.argument(0).ends_with("/Hip.cmake") &&
                        Command.argument(0).contains_insensitive("wavelift");
  }
  if (auto Sites = languageSites(File, "CUDA"); !Sites.empty())
    Facts.Cuda = Sites.front();
  if (auto Sites = languageSites(File, "HIP"); !Sites.empty())
    Facts.Hip = Sites.front();
  return Facts;
}

Migration migrateCMake(const CMakeFile &File, const MigrationOptions &Options,
                       bool LoadsModule) {
  return Migrator(File, Options).run(LoadsModule);
}

} // namespace wavelift
