// Cooperative groups.
#if !defined(__WAVELIFT_GROUPS_H) && defined(__cplusplus)
#define __WAVELIFT_GROUPS_H

#include "device.h"

namespace cooperative_groups {

#define __WAVELIFT_GROUP(Count)                                                                    \
  void sync() const;                                                                               \
  Count size() const, num_threads() const, thread_rank() const;
#define __WAVELIFT_LANES                                                                           \
  __WAVELIFT_GROUP(unsigned)                                                                       \
  unsigned meta_group_rank() const, meta_group_size() const, ballot(int) const;                    \
  int any(int) const, all(int) const;                                                              \
  template <class T> T shfl(T, int) const;                                                         \
  template <class T> T shfl_up(T, unsigned) const;                                                 \
  template <class T> T shfl_down(T, unsigned) const;                                               \
  template <class T> T shfl_xor(T, unsigned) const;                                                \
  template <class T> unsigned match_any(T) const;                                                  \
  template <class T> unsigned match_all(T, int &) const;

struct thread_group {
  __WAVELIFT_GROUP(unsigned long long)
};
struct thread_block : thread_group {
  __WAVELIFT_GROUP(unsigned)
  dim3 group_index() const, thread_index() const, group_dim() const, dim_threads() const;
  struct arrival_token {};
  arrival_token barrier_arrive() const;
  void barrier_wait(...) const;
};
struct grid_group : thread_group {
  __WAVELIFT_GROUP(unsigned long long)
  bool is_valid() const;
  unsigned long long block_rank() const, num_blocks() const;
  dim3 group_dim() const, dim_blocks() const, block_index() const;
};
struct multi_grid_group : thread_group {
  __WAVELIFT_GROUP(unsigned long long)
  bool is_valid() const;
  unsigned grid_rank() const, num_grids() const;
};
struct cluster_group : thread_group {
  __WAVELIFT_GROUP(unsigned)
  unsigned block_rank() const, num_blocks() const;
  dim3 dim_blocks() const, dim_threads() const, block_index() const;
  template <class T> T *map_shared_rank(T *, int) const;
};
struct coalesced_group : thread_group {
  __WAVELIFT_LANES
};
template <unsigned Size, class Parent = void> struct thread_block_tile : thread_group {
  thread_block_tile() = default;
  template <class Other> thread_block_tile(const thread_block_tile<Size, Other> &);
  void sync() const;
  static constexpr unsigned size() { return Size; }
  static constexpr unsigned num_threads() { return Size; }
#undef __WAVELIFT_GROUP
#define __WAVELIFT_GROUP(Count) Count thread_rank() const;
  __WAVELIFT_LANES
};
template <unsigned...> struct block_tile_memory {};

thread_block this_thread_block(...);
grid_group this_grid();
multi_grid_group this_multi_grid();
cluster_group this_cluster();
thread_block_tile<1> this_thread();
coalesced_group coalesced_threads();
template <unsigned Size, class Parent>
thread_block_tile<Size, Parent> tiled_partition(const Parent &);
thread_group tiled_partition(const thread_group &, unsigned);
coalesced_group tiled_partition(const coalesced_group &, unsigned);
template <class Group, class Label> coalesced_group labeled_partition(const Group &, Label);
template <class Group> coalesced_group binary_partition(const Group &, bool);

template <class Group> void sync(const Group &);
template <class Group> void synchronize(const Group &);
template <class Group> unsigned thread_rank(const Group &);
template <class Group> unsigned group_size(const Group &);
template <class Group> void wait(const Group &);
template <unsigned, class Group> void wait_prior(const Group &);
template <class Group> void memcpy_async(const Group &, ...);
template <class Group> void reduce_update_async(const Group &, ...);
template <class Group> void reduce_store_async(const Group &, ...);
template <class Group, class T> T reduce(const Group &, T, ...);
template <class Group, class T> T inclusive_scan(const Group &, T, ...);
template <class Group, class T> T exclusive_scan(const Group &, T, ...);
template <class Group, class F> void invoke_one(const Group &, F, ...);
template <class Group, class F, class... A>
auto invoke_one_broadcast(const Group &, F f, A... a) -> decltype(f(a...));

#define __WAVELIFT_OPERATOR(name)                                                                  \
  template <class T> struct name {                                                                 \
    T operator()(T, T) const;                                                                      \
  };
__WAVELIFT_OPERATOR(plus)
__WAVELIFT_OPERATOR(less)
__WAVELIFT_OPERATOR(greater)
__WAVELIFT_OPERATOR(bit_and)
__WAVELIFT_OPERATOR(bit_or)
__WAVELIFT_OPERATOR(bit_xor)
#undef __WAVELIFT_OPERATOR

namespace experimental {
using namespace cooperative_groups;
} // namespace experimental

} // namespace cooperative_groups

#endif
