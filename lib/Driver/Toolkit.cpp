#include "wavelift/Driver/Toolkit.h"
#include "CachedFolder.h"
#include "wavelift/ApiMap/ApiMap.h"
#include "wavelift/Compat/SupportHeaders.h"
#include "wavelift/System/Files.h"

using namespace llvm;

namespace wavelift {

static std::string ownPath() {
  return sys::fs::getMainExecutable("wavelift",
                                    reinterpret_cast<void *>(&ownPath));
}

/// Maps every name, since the host compiler's sources are out of view. A name
/// that needs a support header is left to fail, as a rename may not be enough.
static std::string aliasHeader() {
  std::string Text = "#pragma once\n#ifndef __HIP_PLATFORM_AMD__\n"
                     "#define __HIP_PLATFORM_AMD__\n#endif\n"
                     "#include <wavelift/warp_query.h>\n"
                     "// HIP's status is [[nodiscard]], and CUDA's is not.\n"
                     "#pragma GCC diagnostic ignored \"-Wunused-result\"\n";
  // Kernels are pinned, so the host must be told of 32-lane warps too.
  const std::map<StringRef, StringRef> Pinned = {
      {"hipGetDeviceProperties", "waveliftGetDeviceProperties"},
      {"hipDeviceGetAttribute", "waveliftDeviceGetAttribute"}};
  for (const NameEntry &Each : allNames()) {
    if (Each.Target.empty() || Each.Target == Each.Name ||
        !Each.Support.empty() || Each.Name.contains(':') ||
        Each.Kind == NameKind::Member || Each.Kind == NameKind::Namespace)
      continue;
    auto Query = Pinned.find(Each.Target);
    Text += formatv("#define {0} {1}\n", Each.Name,
                    Query == Pinned.end() ? Each.Target : Query->second);
  }
  return Text;
}

static void addHeaders(FileMap &Files) {
  Files["include/wavelift/all_names.h"] = aliasHeader();
  for (const EmbeddedFile &Each : supportHeaders())
    Files[("include/wavelift/" + Each.Name).str()] = Each.Text;
  for (const HeaderEntry &Each : allHeaders()) {
    if (Each.Name.ends_with("/") || Each.Targets.empty() ||
        isHipHeader(Each.Name) || Each.Name.starts_with("thrust/"))
      continue;
    std::string &Text = Files[("include/" + Each.Name).str()];
    Text = "#include <wavelift/all_names.h>\n";
    for (StringRef Target : Each.Targets)
      Text += ("#include <" + Target + ">\n").str();
  }
}

/// Each library is a linker script that names ROCm's.
static void addLibraries(FileMap &Files, const HipToolchain &Tools) {
  for (const CudaLibrary &Each : cudaLibraries()) {
    std::string Text = "/* Stands in for CUDA's library. */\n";
    for (StringRef Target : Each.Targets) {
      std::string Input = ("-l" + Target).str();
      for (const std::string &Folder : reverse(Tools.LibraryFolders))
        if (std::string Path = Folder + "/lib" + Target.str() + ".so";
            sys::fs::exists(Path))
          Input = '"' + Path + '"';
      if (Target == "amdhip64" && !Tools.Builtins.empty())
        Input += " \"" + Tools.Builtins + '"';
      Text += "INPUT(" + Input + ")\n";
    }
    for (StringRef Suffix : {".so", ".a"})
      Files[("lib64/lib" + Each.Name + Suffix).str()] = Text;
  }
}

Expected<std::string> standInToolkit(const CcRequest &Request) {
  Words Self{ownPath(), "cc"};
  if (!Request.Tools.Rocm.empty())
    Self.push_back("--rocm-path=" + Request.Tools.Rocm);
  if (Request.Simulates)
    Self.push_back("--simulator");
  FileMap Files{
      {"bin/nvcc", "#!/bin/sh\nexec " + joinCommandLine(Self) + " \"$@\"\n"},
      {"nvvm/libdevice/README", "CMake looks for this folder.\n"}};
  addHeaders(Files);
  addLibraries(Files, Request.Tools);
  FolderContents Toolkit{std::move(Files)};
  // The host compiler searches /usr/include anyway.
  if (const std::string &Rocm = Request.Tools.Rocm;
      !Rocm.empty() && Rocm != "/usr")
    Toolkit.linkEntries(Rocm + "/include", "include");
  return cachedFolder("toolkits", Toolkit);
}

std::string describeToolkit(const CcRequest &Request, StringRef Toolkit) {
  std::string Libraries = ("\"-L" + Toolkit + "/lib64\"").str();
  return formatv("#$ TOP={0}\n#$ NVVMIR_LIBRARY_DIR={0}/nvvm/libdevice\n"
                 "#$ INCLUDES=\"-I{0}/include\"\n#$ LIBRARIES={1}\n"
                 "#$ cicc -arch compute_90\n#$ {2} {1} -lcudart_static\n",
                 Toolkit, Libraries,
                 hostCompiler(Request.Nvcc, NvccInput::Cxx));
}

} // namespace wavelift
