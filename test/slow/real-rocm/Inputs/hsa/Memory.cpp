// Pools, copies and images. All of them are in the host's memory.

#include "Mock.h"
#include <algorithm>
#include <hsa/hsa_ext_image.h>
#include <map>

namespace {
struct Block {
  size_t Bytes;
  uint64_t From;
};
} // namespace

constexpr size_t Page = 4096, PoolBytes = 16ULL << 30;
static auto &Blocks = *new std::map<const char *, Block>;

static hsa_status_t newHandle(void *To) { return answer(To, calloc(1, 256)); }

hsa_status_t hsa_amd_agent_iterate_memory_pools(
    hsa_agent_t Of, hsa_status_t (*Visit)(hsa_amd_memory_pool_t, void *),
    void *Data) {
  for (uint64_t I = 0; I < 3; ++I)
    Visit({(Of.handle == Cpu ? HostFine : Video) + I}, Data);
  return Ok;
}

hsa_status_t hsa_amd_memory_pool_get_info(hsa_amd_memory_pool_t Of,
                                          hsa_amd_memory_pool_info_t What,
                                          void *To) {
  switch (What) {
  case HSA_AMD_MEMORY_POOL_INFO_SEGMENT:
    return answer(To, Of.handle == Shared ? HSA_AMD_SEGMENT_GROUP
                                          : HSA_AMD_SEGMENT_GLOBAL);
  case HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS:
    if (Of.handle == Arguments)
      return answer(To, HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT |
                            HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED);
    return answer(To, Of.handle == HostFine || Of.handle == VideoFine
                          ? HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED
                          : HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED);
  case HSA_AMD_MEMORY_POOL_INFO_SIZE:
    return answer<size_t>(To, Of.handle == Shared ? 65536 : PoolBytes);
  default:
    return answer(To, Page);
  }
}

hsa_status_t
hsa_amd_agent_memory_pool_get_info(hsa_agent_t, hsa_amd_memory_pool_t,
                                   hsa_amd_agent_memory_pool_info_t What,
                                   void *To) {
  if (What == HSA_AMD_AGENT_MEMORY_POOL_INFO_LINK_INFO)
    return answer(To, hsa_amd_memory_pool_link_info_t{});
  return answer<int>(To, What == HSA_AMD_AGENT_MEMORY_POOL_INFO_NUM_LINK_HOPS);
}

hsa_status_t hsa_amd_memory_pool_allocate(hsa_amd_memory_pool_t From,
                                          size_t Bytes, uint32_t,
                                          void **Start) {
  if (!Bytes || Bytes > PoolBytes)
    return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  std::scoped_lock Held(Lock);
  *Start = reserve(Bytes + Page);
  Blocks[static_cast<char *>(*Start)] = {Bytes, From.handle};
  return Ok;
}

hsa_status_t hsa_amd_memory_pool_free(void *Start) {
  std::scoped_lock Held(Lock);
  if (auto Freed = Blocks.extract(static_cast<char *>(Start)))
    munmap(Start, Freed.mapped().Bytes + Page);
  return Ok;
}

hsa_status_t hsa_amd_vmem_address_reserve(void **Start, size_t Bytes, uint64_t,
                                          uint64_t) {
  *Start = reserve(Bytes);
  return *Start == MAP_FAILED ? HSA_STATUS_ERROR : Ok;
}

hsa_status_t hsa_amd_vmem_address_reserve_align(void **Start, size_t Bytes,
                                                uint64_t, uint64_t, uint64_t) {
  return hsa_amd_vmem_address_reserve(Start, Bytes, 0, 0);
}

hsa_status_t hsa_amd_vmem_handle_create(hsa_amd_memory_pool_t, size_t,
                                        hsa_amd_memory_type_t, uint64_t,
                                        hsa_amd_vmem_alloc_handle_t *Handle) {
  return newHandle(Handle);
}

hsa_status_t hsa_amd_memory_lock_to_pool(void *OnHost, size_t, hsa_agent_t *,
                                         int, hsa_amd_memory_pool_t, uint32_t,
                                         void **OnDevice) {
  return answer(OnDevice, OnHost);
}

hsa_status_t hsa_amd_pointer_info(const void *Pointer,
                                  hsa_amd_pointer_info_t *Info,
                                  void *(*)(size_t), uint32_t *,
                                  hsa_agent_t **) {
  std::scoped_lock Held(Lock);
  Info->type = HSA_EXT_POINTER_TYPE_UNKNOWN;
  auto After = Blocks.upper_bound(static_cast<const char *>(Pointer));
  if (After == Blocks.begin())
    return Ok;
  const auto &[Start, Found] = *std::prev(After);
  if (Pointer >= Start + Found.Bytes)
    return Ok;
  Info->type = HSA_EXT_POINTER_TYPE_HSA;
  Info->agentBaseAddress = Info->hostBaseAddress = const_cast<char *>(Start);
  Info->sizeInBytes = Found.Bytes;
  Info->agentOwner = {Found.From >= Video ? Gpu : Cpu};
  return Ok;
}

hsa_status_t hsa_memory_copy(void *To, const void *From, size_t Bytes) {
  memmove(To, From, Bytes);
  return Ok;
}

hsa_status_t hsa_amd_memory_async_copy(void *To, hsa_agent_t, const void *From,
                                       hsa_agent_t, size_t Bytes, uint32_t,
                                       const hsa_signal_t *,
                                       hsa_signal_t Done) {
  memmove(To, From, Bytes);
  complete(Done);
  return Ok;
}

hsa_status_t
hsa_amd_memory_async_copy_on_engine(void *To, hsa_agent_t, const void *From,
                                    hsa_agent_t, size_t Bytes, uint32_t,
                                    const hsa_signal_t *, hsa_signal_t Done,
                                    hsa_amd_sdma_engine_id_t, bool) {
  return hsa_amd_memory_async_copy(To, {}, From, {}, Bytes, 0, nullptr, Done);
}

hsa_status_t
hsa_amd_memory_async_copy_rect(const hsa_pitched_ptr_t *, const hsa_dim3_t *,
                               const hsa_pitched_ptr_t *, const hsa_dim3_t *,
                               const hsa_dim3_t *, hsa_agent_t,
                               hsa_amd_copy_direction_t, uint32_t,
                               const hsa_signal_t *, hsa_signal_t Done) {
  complete(Done);
  return Ok;
}

hsa_status_t hsa_amd_memory_copy_engine_status(hsa_agent_t, hsa_agent_t,
                                               uint32_t *Engines) {
  return answer(Engines, 0b11U);
}

hsa_status_t hsa_amd_memory_get_preferred_copy_engine(hsa_agent_t, hsa_agent_t,
                                                      uint32_t *Engines) {
  return answer(Engines, 0b11U);
}

hsa_status_t hsa_amd_svm_prefetch_async(void *, size_t, hsa_agent_t, uint32_t,
                                        const hsa_signal_t *,
                                        hsa_signal_t Done) {
  complete(Done);
  return Ok;
}

hsa_status_t hsa_ext_image_data_get_info(
    hsa_agent_t, const hsa_ext_image_descriptor_t *Image,
    hsa_access_permission_t, hsa_ext_image_data_info_t *Info) {
  Info->alignment = 256;
  Info->size = 16;
  for (size_t Extent :
       {Image->width, Image->height, Image->depth, Image->array_size})
    Info->size *= std::max<size_t>(Extent, 1);
  return Ok;
}

hsa_status_t hsa_ext_image_create(hsa_agent_t,
                                  const hsa_ext_image_descriptor_t *,
                                  const void *, hsa_access_permission_t,
                                  hsa_ext_image_t *Image) {
  return newHandle(Image);
}

hsa_status_t hsa_ext_image_create_with_layout(
    hsa_agent_t, const hsa_ext_image_descriptor_t *, const void *,
    hsa_access_permission_t, hsa_ext_image_data_layout_t, size_t, size_t,
    hsa_ext_image_t *Image) {
  return newHandle(Image);
}

hsa_status_t hsa_ext_sampler_create_v2(hsa_agent_t,
                                       const hsa_ext_sampler_descriptor_v2_t *,
                                       hsa_ext_sampler_t *Sampler) {
  return newHandle(Sampler);
}
