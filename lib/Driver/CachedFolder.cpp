#include "CachedFolder.h"
#include "wavelift/Project/Project.h"
#include "wavelift/System/Files.h"
#include "wavelift/System/Paths.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace wavelift {

void FolderContents::linkEntries(StringRef From, StringRef Into) {
  for (const std::string &Path : listFolder(From))
    Links.emplace(joinPath(Into, sys::path::filename(Path)), realPath(Path));
}

static Error write(const FolderContents &Wanted, StringRef Folder) {
  for (const auto &[Name, Text] : Wanted.Files) {
    std::string Path = joinPath(Folder, Name);
    if (Error Failure = makeFoldersFor(Path))
      return Failure;
    if (Error Failure =
            createFile(Path, Text, {Text.starts_with("#!") ? 0755U : 0644U},
                       /*Durable=*/false))
      return Failure;
  }
  for (const auto &[Name, Target] : Wanted.Links) {
    std::string Path = joinPath(Folder, Name);
    if (Error Failure = makeFoldersFor(Path))
      return Failure;
    if (!isPresent(Path))
      if (std::error_code Problem = sys::fs::create_link(Target, Path))
        return createFileError(Path, Problem);
  }
  return Error::success();
}

Expected<std::string> cachedFolder(StringRef Kind,
                                   const FolderContents &Wanted) {
  std::string Cache = defaultCacheFolder();
  if (Cache.empty())
    return createStringError("there is no cache folder for the stand-in "
                             "toolkit; set XDG_CACHE_HOME");
  std::string All;
  for (const FileMap *Each : {&Wanted.Files, &Wanted.Links})
    for (const auto &[Name, Text] : *Each)
      All += Name + Text;
  std::string Folder = formatv("{0}/{1}/{2:X-}", Cache, Kind, xxh3_64bits(All));
  if (sys::fs::exists(Folder))
    return Folder;
  // Parallel compiles may all get here; the first to finish wins.
  SmallString<128> Draft;
  sys::fs::createUniquePath(Folder + "-%%%%%%", Draft, /*MakeAbsolute=*/false);
  Error Failure = write(Wanted, Draft);
  if (Failure || sys::fs::rename(Draft, Folder))
    removeFolder(Draft);
  if (Failure)
    return Failure;
  return Folder;
}

} // namespace wavelift
