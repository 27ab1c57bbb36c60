#include "wavelift/BuildFiles/HipCommands.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace wavelift {

std::string outputOf(const NvccCommand &Command, const NvccInput &Source) {
  if (!Command.Output.empty() || Command.Stage == NvccStage::Preprocess ||
      Command.Stage == NvccStage::Dependencies)
    return Command.Output;
  StringRef Suffix = Command.Stage == NvccStage::Assemble ? "s" : "o";
  if (Command.Stage == NvccStage::DeviceCode)
    Suffix = Command.DeviceSuffix;
  SmallString<128> Path(Command.OutputFolder);
  sys::path::append(Path, sys::path::stem(Source.Text) + "." + Suffix);
  return Path.str().str();
}

std::string hostCompiler(const NvccCommand &Command, NvccInput::Kind Language) {
  StringRef Named = Command.HostCompiler;
  StringRef Default = Language == NvccInput::C ? "gcc" : "g++";
  if (Named.empty())
    return Default.str();
  if (sys::fs::is_directory(Named))
    return (Named + "/" + Default).str();
  return Named.str();
}

static Words clangLine(const HipToolchain &Tools) {
  Words Line{Tools.Clang, "--rocm-path=" + Tools.Rocm, "-Qunused-arguments"};
  for (const std::string &Each : Tools.Architectures)
    Line.push_back("--offload-arch=" + Each);
  return Line;
}

static Words stageFlags(const NvccCommand &Command, bool IsDevice) {
  switch (Command.Stage) {
  case NvccStage::Preprocess:
  case NvccStage::Dependencies:
    return IsDevice ? Words{"-E", "--cuda-host-only"} : Words{"-E"};
  case NvccStage::Assemble:
    return IsDevice ? Words{"-S", "--cuda-host-only"} : Words{"-S"};
  case NvccStage::DeviceCode:
    return {"-c", "--cuda-device-only"};
  default:
    return {"-c"};
  }
}

static void addDeviceFlags(Words &Line, const NvccCommand &Command,
                           const HipToolchain &Tools) {
  StringRef Year = StringRef(Command.Standard).rsplit('+').second;
  Line.push_back(("-std=gnu++" + (Year.starts_with("2") ? Year : "17")).str());
  append_range(Line, Command.DeviceFlags);
  if (Command.IsRelocatable)
    Line.push_back("-fgpu-rdc");
  // nvcc optimises device code whatever the host's level is.
  if (!Command.DebugsDevice)
    append_values(Line, "-Xarch_device", "-O3");
  append_range(Line, Tools.CompileFlags);
}

Words compileLine(const NvccCommand &Command, const NvccInput &Source,
                  const HipToolchain &Tools, const Words &PortFlags) {
  bool IsDevice =
      Source.Is == NvccInput::Cuda || Command.Stage == NvccStage::DeviceCode;
  // Only Clang can read edited text in the place of a file.
  bool NeedsClang = IsDevice || any_of(PortFlags, [](StringRef Flag) {
                      return Flag.starts_with("-ivfsoverlay");
                    });
  Words Line = IsDevice     ? clangLine(Tools)
               : NeedsClang ? Words{Tools.Clang, "-Qunused-arguments"}
                            : Words{hostCompiler(Command, Source.Is)};
  append_range(Line, PortFlags);
  append_range(Line, Command.Preprocessor);
  append_values(Line, "-D__HIP_PLATFORM_AMD__",
                (Tools.Rocm == "/usr" ? "-idirafter" : "-isystem") +
                    Tools.Rocm + "/include");
  append_range(Line, NeedsClang
                         ? hipBaseFlags()
                         : Words{"-Wno-unused-result", "-Wno-unused-value"});
  append_range(Line, IsDevice ? Words() : Tools.HostCompileFlags);
  for (const std::string &Flag : Command.HostFlags)
    for (std::string &Each : NeedsClang ? translateHostFlag(Flag) : Words{Flag})
      if (IsDevice || Each != "-Xarch_host")
        Line.push_back(std::move(Each));
  constexpr StringRef PerThread = "-fgpu-default-stream=per-thread";
  bool HasFlag = is_contained(Command.DeviceFlags, PerThread);
  bool HasMacro = any_of(Command.Preprocessor, [](StringRef Flag) {
    return Flag.starts_with("-DCUDA_API_PER_THREAD_DEFAULT_STREAM");
  });
  if (IsDevice ? HasMacro && !HasFlag : HasMacro || HasFlag)
    Line.emplace_back(IsDevice
                          ? PerThread
                          : StringRef("-DHIP_API_PER_THREAD_DEFAULT_STREAM"));
  if (IsDevice)
    addDeviceFlags(Line, Command, Tools);
  else if (!Command.Standard.empty() &&
           StringRef(Command.Standard).contains("++") ==
               (Source.Is == NvccInput::Cxx))
    Line.push_back("-std=" + Command.Standard);
  append_range(Line, stageFlags(Command, IsDevice));
  append_values(Line, "-x",
                IsDevice                    ? "hip"
                : Source.Is == NvccInput::C ? "c"
                                            : "c++",
                Source.Text);
  return Line;
}

Words deviceLinkLine(const Words &Files, const HipToolchain &Tools,
                     StringRef Archive) {
  Words Line = clangLine(Tools);
  append_values(Line, "-fgpu-rdc", "--hip-link", "--emit-static-lib", "-O3",
                "-o", Archive.str());
  append_range(Line, Tools.DeviceLinkFlags);
  append_range(Line, Files);
  return Line;
}

Words linkLine(const NvccCommand &Command, const HipToolchain &Tools,
               LinkNeeds Needs, StringRef Output) {
  bool NeedsClang = Needs.DeviceLink || Needs.ClangOpenMp;
  Words Line = NeedsClang ? clangLine(Tools)
                          : Words{hostCompiler(Command, NvccInput::Cxx)};
  for (const std::string &Flag : Command.HostFlags)
    append_range(Line, NeedsClang ? translateHostFlag(Flag) : Words{Flag});
  // Otherwise Clang would take -fopenmp to ask for OpenMP's offloading.
  if (NeedsClang)
    append_values(Line, "--hip-link", "-no-hip-rt");
  if (Needs.DeviceLink) {
    append_values(Line, "-fgpu-rdc", "-O3");
    append_range(Line, Tools.DeviceLinkFlags);
  }
  for (const std::string &Folder : Tools.LibraryFolders)
    append_values(Line, "-L" + Folder, "-Xlinker", "-rpath=" + Folder);
  if (Needs.ClangOpenMp)
    Line.emplace_back("-fopenmp");
  // Clang's OpenMP library serves GCC's code too, and two would not agree.
  for (const NvccInput &Input : Command.Inputs)
    if (!Needs.ClangOpenMp || Input.Text != "-lgomp")
      Line.push_back(Input.Text);
  if (Command.LinksRuntime)
    Line.push_back("-lamdhip64");
  // As nvcc does, since -ccbin may name a C compiler.
  append_values(Line, "-lstdc++", "-lm", "-ldl", "-lpthread");
  if (!Tools.Builtins.empty())
    Line.push_back(Tools.Builtins);
  append_values(Line, "-o", Output.str());
  return Line;
}

} // namespace wavelift
