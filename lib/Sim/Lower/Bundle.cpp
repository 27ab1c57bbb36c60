#include "Bundle.h"
#include "wavelift/Sim/Simulator.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/Endian.h"
#include <cstring>

using namespace llvm;

namespace wavelift::sim {

using Images = std::vector<std::pair<std::string, StringRef>>;

/// HIP's interfaces pass an image without its size, so only the bytes that
/// have matched so far are known to exist.
static bool startsWith(const char *Image, StringRef Magic) {
  return std::strncmp(Image, Magic.data(), Magic.size()) == 0;
}

static Images readEntries(const char *Bundle, const char *Cursor) {
  auto Take = [&] {
    return support::endian::readNext<uint64_t, endianness::little>(Cursor);
  };
  Images Found;
  for (uint64_t Left = Take(); Left; --Left) {
    uint64_t Offset = Take();
    uint64_t Size = Take();
    uint64_t IdLength = Take();
    StringRef Id(Cursor, IdLength);
    Cursor = Id.end();
    // For example "hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-".
    if (size_t At = Id.find("gfx"); At != StringRef::npos)
      Found.emplace_back(Id.substr(At).split(':').first,
                         StringRef(Bundle + Offset, Size));
  }
  return Found;
}

Expected<Images> unbundle(const char *Image) {
  constexpr StringLiteral Magic = "__CLANG_OFFLOAD_BUNDLE__";
  if (startsWith(Image, Magic))
    return readEntries(Image, Image + Magic.size());
  if (startsWith(Image, ELF::ElfMagic)) {
    // A lone code object. The linker puts the section headers last.
    ELF::Elf64_Ehdr Header;
    std::memcpy(&Header, Image, sizeof(Header));
    return Images{
        {"", StringRef(Image,
                       Header.e_shoff + Header.e_shnum * Header.e_shentsize)}};
  }
  if (startsWith(Image, "CCOB"))
    return createStringError("the device code is compressed; build it without "
                             "--offload-compress");
  return createStringError("the device code is in no format that Clang writes");
}

Expected<StringRef> findBitcode(StringRef Elf) {
  auto File = object::ObjectFile::createELFObjectFile({Elf, "code object"});
  if (!File)
    return File.takeError();
  for (const object::SectionRef &Section : (*File)->sections())
    if (expectedToOptional(Section.getName()) == ".llvmbc")
      return Section.getContents();
  return createStringError(
      "the device code has no embedded bitcode; build it with the flags that "
      "`wavelift run --print-flags` prints");
}

} // namespace wavelift::sim
