#include "Preamble.h"
#include "wavelift/Core/Cache.h"
#include "wavelift/Project/Project.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace wavelift {

static bool hidesSystemHeader(StringRef Folder) {
  std::error_code Problem;
  for (sys::fs::directory_iterator Entry(Folder, Problem), End;
       !Problem && Entry != End; Entry.increment(Problem))
    if (sys::fs::exists("/usr/include/" + sys::path::filename(Entry->path())))
      return true;
  return false;
}

/// The flags to precompile with. Only a few may vary, so that the cache stays
/// small.
static std::optional<Arguments> flagsThatMatter(const RunRequest &Request) {
  Arguments Flags;
  for (StringRef Flag : Request.CompilerFlags) {
    auto StartsWith = [&](StringRef Prefix) {
      return Flag.starts_with(Prefix);
    };
    if (StartsWith("-O") || StartsWith("-std="))
      Flags.push_back(Flag.str());
    else if (StartsWith("-Wp,") ||
             (StartsWith("-") &&
              none_of(std::array{"-I", "-L", "-l", "-W", "-w"}, StartsWith)))
      return std::nullopt;
  }
  for (StringRef Flag : Request.ParserFlags)
    if (Flag.consume_front("-I") && hidesSystemHeader(Flag))
      return std::nullopt;
  return Flags;
}

static bool precompile(const Arguments &Common, ArrayRef<std::string> Archs,
                       const Twine &Folder) {
  auto Compile = [&](StringRef Name, StringRef Side, StringRef Arch) {
    Arguments Line = Common;
    append_values(Line, Side.str(), ("--offload-arch=" + Arch).str(), "-o",
                  (Folder + "/" + Name + ".pch").str());
    return expectedToOptional(execute(Line, {"/dev/null"})) == 0;
  };
  return Compile("host", "--cuda-host-only", Archs[0]) &&
         all_of(Archs, [&](StringRef Arch) {
           return Compile(Arch, "--cuda-device-only", Arch);
         });
}

std::string findPreamble(const RunRequest &Request, StringRef Clang,
                         StringRef Rocm) {
  std::optional<Arguments> Flags = flagsThatMatter(Request);
  std::string Cache = defaultCacheFolder();
  if (!Flags || Cache.empty() || Request.Relocatable || !Request.UsesCache)
    return {};
  Arguments Line{Clang.str(), "-O2", "--rocm-path=" + Rocm.str()};
  append_range(Line, *Flags);
  append_values(Line, "-S", "-emit-llvm", "-Xclang", "-emit-pch",
                "-fpch-instantiate-templates", "-fuse-cuid=none", "-x", "hip",
                "/dev/null");
  std::string Folder =
      Cache + "/preamble-" +
      utohexstr(xxh3_64bits(join(Line, " ") + join(Request.Archs, " ")));
  if (sys::fs::is_directory(Folder))
    return Folder;

  // Another run may be doing the same, and must see all the files or none.
  SmallString<128> Partial;
  if (!makeCacheFolder(Cache) ||
      sys::fs::createUniqueDirectory(Folder, Partial))
    return {};
  if (!precompile(Line, Request.Archs, Partial) ||
      sys::fs::rename(Partial, Folder))
    removeFolder(Partial);
  return sys::fs::is_directory(Folder) ? Folder : "";
}

} // namespace wavelift
