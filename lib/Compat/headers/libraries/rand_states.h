// cuRAND's integers from hipRAND's generators in kernels. They are the same generators, but XORWOW
// and MRG32k3a turn a seed into another first state. Philox and Sobol agree as they are.

#ifndef WAVELIFT_RAND_STATES_H
#define WAVELIFT_RAND_STATES_H

#if (defined(__HIP__) && defined(__cplusplus)) && !defined(__HIP_PLATFORM_NVIDIA__) &&             \
    !defined(__HIP_PLATFORM_SPIRV__)
#include <hiprand/hiprand_kernel.h>

namespace wavelift {
namespace detail {

// Both libraries flip some bits of each half of the seed, and multiply it by an odd number. This
// gives the half from which hipRAND gets what cuRAND gets from `half`.
__host__ __device__ constexpr unsigned same_product(unsigned half, unsigned flips, unsigned factor,
                                                    unsigned hip_flips, unsigned hip_inverse) {
  return ((half ^ flips) * factor * hip_inverse) ^ hip_flips;
}

__host__ __device__ constexpr unsigned long long xorwow_seed(unsigned long long seed) {
  return (unsigned long long)same_product(unsigned(seed >> 32), 0xf7dcefdd, 2591861531, 0xa03697cb,
                                          519072453)
             << 32 |
         same_product(unsigned(seed), 0xaad26b49, 1099087573, 0x2c7f967f, 3726514529);
}

// No seed gives cuRAND's state, so it is set directly.
struct mrg_engine : rocrand_state_mrg32k3a {
  __host__ __device__ mrg_engine(unsigned long long seed, unsigned long long subsequence,
                                 unsigned long long offset) {
    const unsigned long long halves[] = {seed ? unsigned(seed) ^ 0x55555555 : 1,
                                         seed ? unsigned(seed >> 32) ^ 0xaaaaaaaa : 1};
    for (int i = 0; i < 3; ++i) {
      m_state.g1[i] = unsigned(halves[i % 2] * 12345 % ROCRAND_MRG32K3A_M1);
      m_state.g2[i] = unsigned(halves[1 - i % 2] * 12345 % ROCRAND_MRG32K3A_M2);
    }
    restart(subsequence, offset);
  }
};

} // namespace detail
} // namespace wavelift

// As ordinary functions, these win over hipRAND's templates.
#define WAVELIFT_SEEDING(State, Engine, first)                                                     \
  __host__ __device__ inline void hiprand_init(unsigned long long seed,                            \
                                               unsigned long long subsequence,                     \
                                               unsigned long long offset, State *state) {          \
    static_cast<State::base &>(*state) = Engine(first, subsequence, offset);                       \
  }
WAVELIFT_SEEDING(hiprandState, rocrand_state_xorwow, wavelift::detail::xorwow_seed(seed))
WAVELIFT_SEEDING(hiprandStateXORWOW, rocrand_state_xorwow, wavelift::detail::xorwow_seed(seed))
WAVELIFT_SEEDING(hiprandStateMRG32k3a, wavelift::detail::mrg_engine, seed)
#undef WAVELIFT_SEEDING

// The generator's numbers end just below 2^32, and each library stretches them in its own way.
__host__ __device__ inline unsigned hiprand(hiprandStateMRG32k3a *state) {
  return unsigned(state->next() * 1.000000048662);
}

#endif
#endif
