#include "Bundle.h"
#include "wavelift/Sim/Simulator.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/BinaryFormat/MsgPackDocument.h"
#include "llvm/Object/ELF.h"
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

StringMap<uint32_t> countRegisters(StringRef Elf) {
  StringMap<uint32_t> Counts;
  auto File = cantFail(object::ELF64LEFile::create(Elf));
  for (const auto &Section : cantFail(File.sections())) {
    if (Section.sh_type != ELF::SHT_NOTE)
      continue;
    Error Problem = Error::success();
    for (const auto &Note : File.notes(Section, Problem))
      if (msgpack::Document Metadata;
          Note.getType() == ELF::NT_AMDGPU_METADATA &&
          Metadata.readFromBlob(Note.getDescAsStringRef(4), false))
        for (auto &Each :
             Metadata.getRoot().getMap(true)["amdhsa.kernels"].getArray(true))
          Counts[Each.getMap()[".name"].getString()] =
              Each.getMap()[".vgpr_count"].getUInt();
    consumeError(std::move(Problem));
  }
  return Counts;
}

} // namespace wavelift::sim
