// Describes the machine. $MOCK_ARCH names its processor.

#include "Mock.h"
#include <array>
#include <hsa/hsa_ext_image.h>
#include <hsa/hsa_ven_amd_loader.h>

static std::string processor() {
  const char *Name = getenv("MOCK_ARCH");
  return Name ? Name : "gfx90a";
}

static bool isCdna() { return processor().starts_with("gfx9"); }

static hsa_status_t answerText(void *To, const std::string &Text) {
  strcpy(static_cast<char *>(To), Text.c_str());
  return Ok;
}

template <size_t Count> using Words = std::array<uint32_t, Count>;

hsa_status_t hsa_status_string(hsa_status_t, const char **Text) {
  return answer(Text, "mock");
}

hsa_status_t hsa_system_get_info(hsa_system_info_t What, void *To) {
  switch (int(What)) {
  case HSA_SYSTEM_INFO_TIMESTAMP_FREQUENCY:
    return answer<uint64_t>(To, 1000000000);
  case HSA_SYSTEM_INFO_TIMESTAMP:
    return answer<uint64_t>(To, 1);
  case HSA_AMD_SYSTEM_INFO_SVM_SUPPORTED:
  case HSA_AMD_SYSTEM_INFO_VIRTUAL_MEM_API_SUPPORTED:
    return answer(To, true);
  default:
    return answer(To, false);
  }
}

hsa_status_t hsa_system_get_major_extension_table(uint16_t, uint16_t,
                                                  size_t Bytes, void *Table) {
  memset(Table, 0, Bytes);
  static_cast<hsa_ven_amd_loader_1_00_pfn_t *>(Table)
      ->hsa_ven_amd_loader_query_host_address = [](const void *OnDevice,
                                                   const void **OnHost) {
    return answer(OnHost, OnDevice);
  };
  return Ok;
}

hsa_status_t hsa_iterate_agents(hsa_status_t (*Visit)(hsa_agent_t, void *),
                                void *Data) {
  Visit({Cpu}, Data);
  Visit({Gpu}, Data);
  return Ok;
}

hsa_status_t hsa_agent_iterate_isas(hsa_agent_t,
                                    hsa_status_t (*Visit)(hsa_isa_t, void *),
                                    void *Data) {
  return Visit({1}, Data);
}

hsa_status_t hsa_isa_get_info_alt(hsa_isa_t, hsa_isa_info_t What, void *To) {
  const std::string Name = "amdgcn-amd-amdhsa--" + processor() +
                           (isCdna() ? ":sramecc+:xnack-" : "");
  if (What == HSA_ISA_INFO_NAME_LENGTH)
    return answer<uint32_t>(To, Name.size());
  Name.copy(static_cast<char *>(To), Name.size());
  return Ok;
}

hsa_status_t hsa_agent_get_info(hsa_agent_t Of, hsa_agent_info_t What,
                                void *To) {
  switch (int(What)) {
  case HSA_AGENT_INFO_NAME:
  case HSA_AMD_AGENT_INFO_PRODUCT_NAME:
    return answerText(To, processor());
  case HSA_AMD_AGENT_INFO_UUID:
    return answerText(To, "GPU-0123456789abcdef");
  case HSA_AGENT_INFO_DEVICE:
    return answer(To,
                  Of.handle == Gpu ? HSA_DEVICE_TYPE_GPU : HSA_DEVICE_TYPE_CPU);
  case HSA_AMD_AGENT_INFO_COOPERATIVE_QUEUES:
    return answer(To, true);
  case HSA_AMD_AGENT_INFO_SVM_DIRECT_HOST_ACCESS:
    return answer(To, false);
  case HSA_AMD_AGENT_INFO_HDP_FLUSH:
    return answer(To, hsa_amd_hdp_flush_t{});
  case HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT:
  case HSA_AMD_AGENT_INFO_COOPERATIVE_COMPUTE_UNIT_COUNT:
    return answer(To, isCdna() ? 16 : 32);
  case HSA_AMD_AGENT_INFO_CACHELINE_SIZE:
  case HSA_EXT_AGENT_INFO_MAX_IMAGE_RD_HANDLES:
  case HSA_EXT_AGENT_INFO_MAX_IMAGE_RORW_HANDLES:
  case HSA_EXT_AGENT_INFO_MAX_SAMPLER_HANDLERS:
    return answer(To, 64);
  case HSA_AGENT_INFO_CACHE_SIZE:
    return answer(To, Words<4>{16384, 4 << 20});
  case HSA_AMD_AGENT_INFO_MAX_CLOCK_FREQUENCY:
  case HSA_AMD_AGENT_INFO_MEMORY_MAX_FREQUENCY:
    return answer(To, 1000);
  case HSA_AMD_AGENT_INFO_TIMESTAMP_FREQUENCY:
    return answer<uint64_t>(To, 100000000);
  case HSA_AMD_AGENT_INFO_MEMORY_WIDTH:
    return answer(To, 256);
  case HSA_AMD_AGENT_INFO_NUM_SDMA_ENG:
    return answer(To, 2);
  case HSA_AMD_AGENT_INFO_NUM_XCC:
    return answer(To, 1);
  case HSA_AMD_AGENT_INFO_MEMORY_AVAIL:
    return answer(To, 15ULL << 30);
  case HSA_AMD_AGENT_INFO_MEMORY_PROPERTIES:
  case HSA_AMD_AGENT_INFO_AQL_EXTENSIONS:
    return answer<uint64_t>(To, 0);
  case HSA_AMD_AGENT_INFO_SCRATCH_LIMIT_MAX:
  case HSA_AMD_AGENT_INFO_SCRATCH_LIMIT_CURRENT:
    return answer(To, 1ULL << 30);
  case HSA_AMD_AGENT_INFO_NEAREST_CPU:
    return answer(To, Cpu);
  case HSA_AGENT_INFO_WORKGROUP_MAX_SIZE:
    return answer(To, 1024);
  case HSA_AGENT_INFO_WORKGROUP_MAX_DIM:
    return answer(To, std::array<uint16_t, 3>{1024, 1024, 1024});
  case HSA_AGENT_INFO_GRID_MAX_DIM:
    return answer(To, Words<3>{~0U, ~0U, ~0U});
  case HSA_AGENT_INFO_VERSION_MAJOR:
  case HSA_AGENT_INFO_VERSION_MINOR:
    return answer<uint16_t>(To, 1);
  case HSA_AGENT_INFO_EXTENSIONS: // gfx942 has no texture units.
    return answer(
        To,
        Words<32>{processor() == "gfx942" ? 0U : 1U << HSA_EXTENSION_IMAGES});
  case HSA_AGENT_INFO_WAVEFRONT_SIZE:
    return answer(To, isCdna() ? 64 : 32);
  case HSA_AMD_AGENT_INFO_NUM_SIMDS_PER_CU:
    return answer(To, isCdna() ? 4 : 2);
  case HSA_AMD_AGENT_INFO_MAX_WAVES_PER_CU:
    return answer(To, 32);
  case HSA_AGENT_INFO_QUEUE_MAX_SIZE:
  case HSA_EXT_AGENT_INFO_IMAGE_1D_MAX_ELEMENTS:
  case HSA_EXT_AGENT_INFO_IMAGE_1DA_MAX_ELEMENTS:
    return answer(To, 16384);
  case HSA_EXT_AGENT_INFO_IMAGE_2D_MAX_ELEMENTS:
  case HSA_EXT_AGENT_INFO_IMAGE_2DA_MAX_ELEMENTS:
    return answer(To, Words<2>{16384, 16384});
  case HSA_EXT_AGENT_INFO_IMAGE_3D_MAX_ELEMENTS:
    return answer(To, Words<3>{16384, 16384, 8192});
  case HSA_EXT_AGENT_INFO_IMAGE_1DB_MAX_ELEMENTS:
    return answer(To, ~0U);
  case HSA_EXT_AGENT_INFO_IMAGE_ARRAY_MAX_LAYERS:
    return answer(To, 8192);
  default:
    return answer(To, 0);
  }
}
