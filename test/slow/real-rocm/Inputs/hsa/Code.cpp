// Loads code objects, so that the runtime finds their kernels and variables.

#include "Mock.h"
#include <elf.h>
#include <map>
#include <span>

namespace {
struct Symbol {
  char *Address;
  size_t Bytes;
  bool IsKernel;
};
using Executable = std::map<std::string, Symbol>;
} // namespace

static Executable &symbolsOf(hsa_executable_t Handle) {
  return *reinterpret_cast<Executable *>(Handle.handle);
}

template <class T>
static std::span<const T> table(const char *Start, size_t Count) {
  return {reinterpret_cast<const T *>(Start), Count};
}

hsa_status_t
hsa_code_object_reader_create_from_memory(const void *File, size_t,
                                          hsa_code_object_reader_t *Reader) {
  return answer(Reader, File);
}

hsa_status_t hsa_executable_create_alt(hsa_profile_t,
                                       hsa_default_float_rounding_mode_t,
                                       const char *,
                                       hsa_executable_t *Created) {
  return answer(Created, new Executable);
}

hsa_status_t hsa_executable_load_agent_code_object(
    hsa_executable_t Into, hsa_agent_t, hsa_code_object_reader_t Reader,
    const char *, hsa_loaded_code_object_t *) {
  const auto *File = reinterpret_cast<const char *>(Reader.handle);
  const Elf64_Ehdr &Header = table<Elf64_Ehdr>(File, 1)[0];
  const auto Segments =
      table<Elf64_Phdr>(File + Header.e_phoff, Header.e_phnum);
  const auto Sections =
      table<Elf64_Shdr>(File + Header.e_shoff, Header.e_shnum);

  size_t Bytes = 1;
  for (const Elf64_Phdr &Segment : Segments)
    Bytes = std::max<size_t>(Bytes, Segment.p_vaddr + Segment.p_memsz);
  char *Image = nullptr;
  hsa_amd_memory_pool_allocate({Video}, Bytes, 0,
                               reinterpret_cast<void **>(&Image));
  for (const Elf64_Phdr &Segment : Segments)
    if (Segment.p_type == PT_LOAD)
      memcpy(Image + Segment.p_vaddr, File + Segment.p_offset,
             Segment.p_filesz);

  for (const Elf64_Shdr &Section : Sections) {
    if (Section.sh_type != SHT_DYNSYM)
      continue;
    for (const Elf64_Sym &Entry : table<Elf64_Sym>(
             File + Section.sh_offset, Section.sh_size / sizeof(Elf64_Sym))) {
      const std::string Name =
          File + Sections[Section.sh_link].sh_offset + Entry.st_name;
      symbolsOf(Into)[Name] = {Image + Entry.st_value, Entry.st_size,
                               Name.ends_with(".kd")};
    }
  }
  return Ok;
}

hsa_status_t
hsa_executable_get_symbol_by_name(hsa_executable_t In, const char *Name,
                                  const hsa_agent_t *,
                                  hsa_executable_symbol_t *Handle) {
  auto Found = symbolsOf(In).find(Name);
  return Found == symbolsOf(In).end() ? HSA_STATUS_ERROR_INVALID_SYMBOL_NAME
                                      : answer(Handle, &Found->second);
}

hsa_status_t hsa_executable_symbol_get_info(hsa_executable_symbol_t Handle,
                                            hsa_executable_symbol_info_t What,
                                            void *To) {
  const auto &Of = *reinterpret_cast<Symbol *>(Handle.handle);
  switch (What) {
  case HSA_EXECUTABLE_SYMBOL_INFO_TYPE:
    return answer(To, Of.IsKernel ? HSA_SYMBOL_KIND_KERNEL
                                  : HSA_SYMBOL_KIND_VARIABLE);
  case HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_SIZE:
    return answer<uint32_t>(To, Of.Bytes);
  case HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ADDRESS:
  case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT:
    return answer(To, Of.Address);
  case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_DYNAMIC_CALLSTACK: // USES_DYNAMIC_STACK
                                                            // in the kernel's
                                                            // descriptor.
    return answer<bool>(To, Of.Address[57] & 8);
  default:
    return answer(To, false);
  }
}
