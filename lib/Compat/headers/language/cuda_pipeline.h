// cuda::barrier, cuda::pipeline and asynchronous copies. AMD GPUs make the
// copies at once, so what is left of a pipeline is the hand-over of its stages.

#ifndef WAVELIFT_CUDA_PIPELINE_H
#define WAVELIFT_CUDA_PIPELINE_H

#include "cuda_atomic.h"
#include "fallback.h"

#if defined(__HIP__)

namespace wavelift {
namespace detail {

/// Keeps the compiler from moving a wait ahead of the arrivals of other lanes
/// of the wavefront, which run in lock step.
WAVELIFT_HOST_DEVICE void converge() {
#if WAVELIFT_HAS_AMDGCN(wave_barrier)
  __builtin_amdgcn_wave_barrier();
#endif
}

struct no_completion {
  WAVELIFT_HOST_DEVICE void operator()() const {}
};

} // namespace detail
} // namespace wavelift

namespace cuda {

template <size_t Alignment> struct aligned_size_t {
  static constexpr size_t align = Alignment;
  size_t value;
  constexpr explicit aligned_size_t(size_t size) : value(size) {}
  constexpr operator size_t() const { return value; }
};

template <thread_scope Scope, class Completion = wavelift::detail::no_completion> class barrier {
public:
  using arrival_token = uint64_t;

  barrier() = default;
  WAVELIFT_STD barrier(ptrdiff_t expected, Completion completion = Completion())
      : state_(uint64_t(expected) * (one_expected + 1)), completion_(completion) {}
  friend WAVELIFT_STD void init(barrier *target, ptrdiff_t expected,
                                Completion completion = Completion()) {
    new (target) barrier(expected, completion);
  }
  static constexpr ptrdiff_t(max)() { return one_expected - 1; }

  WAVELIFT_STD arrival_token arrive(ptrdiff_t count = 1) {
    const uint64_t old = state_.fetch_sub(count, memory_order_acq_rel);
    if (old % one_expected == uint64_t(count)) {
      completion_();
      state_.fetch_add(one_phase + old % one_phase / one_expected, memory_order_release);
    }
    wavelift::detail::converge();
    return old / one_phase;
  }
  WAVELIFT_STD void wait_parity(bool parity) const {
    while (state_.load(memory_order_acquire) / one_phase % 2 == parity)
      wavelift::detail::pause();
    wavelift::detail::converge();
  }
  WAVELIFT_STD void wait(arrival_token &&phase) const { wait_parity(phase % 2); }
  WAVELIFT_STD void arrive_and_wait() { wait(arrive()); }
  WAVELIFT_STD void arrive_and_drop() {
    state_.fetch_sub(one_expected, memory_order_relaxed);
    arrive();
  }

private:
  // From the low end: the arrivals still due, those of a whole phase, the phase.
  static constexpr uint64_t one_expected = 1ull << 24, one_phase = 1ull << 48;
  atomic<uint64_t, Scope> state_;
  Completion completion_;
};

namespace std {
template <class Completion = wavelift::detail::no_completion>
using barrier = cuda::barrier<thread_scope_system, Completion>;
} // namespace std

enum class pipeline_role { producer, consumer };

struct pipeline_stage {
  barrier<thread_scope_device> produced, consumed;
};

template <thread_scope Scope, uint8_t Stages> struct pipeline_shared_state {
  pipeline_stage stages[Stages];
  atomic<unsigned, Scope> producers;
};

template <thread_scope Scope> class pipeline {
public:
  WAVELIFT_STD pipeline(pipeline_stage *stages, unsigned count) : stages_(stages), count_(count) {}

  WAVELIFT_STD void producer_acquire() {
    if (head_ >= count_) stages_[head_ % count_].consumed.wait_parity((head_ / count_ - 1) % 2);
  }
  WAVELIFT_STD void producer_commit() { stages_[head_++ % count_].produced.arrive(); }
  WAVELIFT_STD void consumer_wait() {
    stages_[tail_ % count_].produced.wait_parity(tail_ / count_ % 2);
  }
  WAVELIFT_STD void consumer_release() { stages_[tail_++ % count_].consumed.arrive(); }

private:
  pipeline_stage *stages_;
  unsigned count_, head_ = 0, tail_ = 0;
};

template <> class pipeline<thread_scope_thread> {
public:
  WAVELIFT_STD void producer_acquire() {}
  WAVELIFT_STD void producer_commit() {}
  WAVELIFT_STD void consumer_wait() {}
  WAVELIFT_STD void consumer_release() {}
  WAVELIFT_STD bool quit() { return true; }
};

WAVELIFT_STD pipeline<thread_scope_thread> make_pipeline() { return {}; }
template <uint8_t Prior>
WAVELIFT_STD void pipeline_consumer_wait_prior(pipeline<thread_scope_thread> &) {}
template <class Barrier>
WAVELIFT_STD void pipeline_producer_commit(pipeline<thread_scope_thread> &, Barrier &) {}

/// With no count, every thread both produces and consumes.
template <class Group, thread_scope Scope, uint8_t Stages>
WAVELIFT_STD pipeline<Scope> make_pipeline(const Group &group,
                                           pipeline_shared_state<Scope, Stages> *state,
                                           size_t producers = 0) {
  if (group.thread_rank() == 0)
    for (pipeline_stage &stage : state->stages) {
      init(&stage.produced, producers ? producers : group.size());
      init(&stage.consumed, group.size() - producers);
    }
  group.sync();
  return {state->stages, Stages};
}

template <class Group, thread_scope Scope, uint8_t Stages>
WAVELIFT_STD pipeline<Scope>
make_pipeline(const Group &group, pipeline_shared_state<Scope, Stages> *state, pipeline_role role) {
  if (group.thread_rank() == 0) state->producers = 0;
  group.sync();
  state->producers += role == pipeline_role::producer;
  group.sync();
  return make_pipeline(group, state, size_t(state->producers));
}

template <class Size, class Tracker>
WAVELIFT_STD void memcpy_async(void *to, const void *from, Size bytes, Tracker &) {
  wavelift::detail::copy_together(0, 1, to, from, bytes);
}
template <class Group, class Size, class Tracker>
WAVELIFT_STD void memcpy_async(const Group &group, void *to, const void *from, Size bytes,
                               Tracker &) {
  wavelift::detail::copy_together(group.thread_rank(), group.size(), to, from, bytes);
}

} // namespace cuda

WAVELIFT_FALLBACK void __pipeline_memcpy_async(void *to, const void *from, size_t bytes,
                                               size_t zeros = 0) {
  wavelift::detail::copy_together(0, 1, to, from, bytes - zeros);
  for (size_t i = bytes - zeros; i < bytes; ++i)
    static_cast<char *>(to)[i] = 0;
}
WAVELIFT_FALLBACK void __pipeline_commit() {}
WAVELIFT_FALLBACK void __pipeline_wait_prior(size_t) {}

#elif defined(__CUDACC__)

#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda_pipeline.h>

#endif
#endif
