#include "Objects.h"
#include "wavelift/System/Files.h"
#include "llvm/Object/Archive.h"
#include "llvm/Object/ObjectFile.h"

using namespace llvm;

namespace wavelift {

bool fileHolds(StringRef Path, StringRef Bytes) {
  auto File = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                    /*RequiresNullTerminator=*/false);
  return File && (*File)->getBuffer().contains(Bytes);
}

bool isDeviceLinkResult(StringRef Path) {
  auto File = expectedToOptional(object::ObjectFile::createObjectFile(Path));
  return File && any_of(File->getBinary()->symbols(), [](auto &Symbol) {
           uint32_t Flags = expectedToOptional(Symbol.getFlags()).value_or(0);
           return (Flags & object::SymbolRef::SF_Global) &&
                  !(Flags & object::SymbolRef::SF_Undefined) &&
                  expectedToOptional(Symbol.getName())
                      .value_or("")
                      .starts_with("__hip_fatbin");
         });
}

Expected<Words> membersOf(StringRef Path) {
  std::string Bytes = readIfPresent(Path).value_or("");
  if (identify_magic(Bytes) != file_magic::archive)
    return Words{std::move(Bytes)};
  auto Archive = object::Archive::create(MemoryBufferRef(Bytes, Path));
  if (!Archive)
    return createFileError(Path, Archive.takeError());
  Words Members;
  Error Failure = Error::success();
  for (const object::Archive::Child &Member : (*Archive)->children(Failure))
    Members.emplace_back(expectedToOptional(Member.getBuffer()).value_or(""));
  if (Failure)
    return createFileError(Path, std::move(Failure));
  return Members;
}

} // namespace wavelift
