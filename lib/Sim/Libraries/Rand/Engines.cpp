#include "Engines.h"
#include "wavelift/Sim/LibraryCalls.h"
#include <algorithm>
#include <bit>
#include <boost/random/detail/sobol_table.hpp>
#include <rocrand/rocrand_mrg32k3a.h>
#include <rocrand/rocrand_mtgp32.h>
#include <rocrand/rocrand_mtgp32_11213.h>
#include <rocrand/rocrand_philox4x32_10.h>
#include <rocrand/rocrand_xorwow.h>

namespace wavelift::sim::lib {

/// The grid with which rocRAND generates in its default order.
static constexpr size_t Threads = 256, Blocks = 512;

namespace {
/// Each thread of the grid has a subsequence of its own.
template <class Engine> class PerThread final : public Engines {
public:
  explicit PerThread(const RandomSettings &Settings)
      : Fresh(Settings.Seed, 0, Settings.Offset / Count),
        First(Settings.Offset % Count), Next(First) {}

  std::vector<uint64_t> draw(size_t Groups, unsigned WordsEach) override {
    std::vector<uint64_t> Words;
    for (; Groups; --Groups, Next = (Next + 1) % Count) {
      for (; All.size() <= Next; Fresh.discard_subsequence(1)) {
        All.push_back(Fresh);
        All.back().discard(All.size() <= First);
      }
      for (unsigned Each = 0; Each < WordsEach; ++Each)
        Words.push_back(All[Next].next());
    }
    return Words;
  }

private:
  static constexpr size_t Count = Threads * Blocks;
  Engine Fresh;
  std::vector<Engine> All;
  size_t First, Next;
};

class Philox final : public Engines {
public:
  explicit Philox(const RandomSettings &Settings)
      : Only(Settings.Seed, 0, Settings.Offset) {}

  std::vector<uint64_t> draw(size_t Groups, unsigned WordsEach) override {
    std::vector<uint64_t> Words(Groups * WordsEach);
    for (uint64_t &Each : Words)
      Each = Only.next();
    return Words;
  }

private:
  rocrand_state_philox4x32_10 Only;
};

/// Each block of the grid has an engine, which gives each thread a word at a
/// time.
class Twister final : public Engines {
public:
  explicit Twister(const RandomSettings &Settings) : All(Blocks) {
    for (size_t Block = 0; Block < Blocks; ++Block)
      All[Block].start(Block, Settings.Seed ^ Settings.Seed >> 32);
  }

  std::vector<uint64_t> draw(size_t Groups, unsigned WordsEach) override {
    std::vector<uint64_t> Words((Groups + Threads - 1) / Threads * Threads *
                                WordsEach);
    for (size_t First = 0; First < Groups; First += Threads)
      for (unsigned Word = 0; Word < WordsEach; ++Word)
        for (size_t Group = First; Group < First + Threads; ++Group)
          Words[Group * WordsEach + Word] =
              All[First / Threads % Blocks].step();
    return Words;
  }

private:
  struct Engine : rocrand_state_mtgp32 {
    void start(size_t Block, unsigned Seed) {
      const mtgp32_fast_params &Own = mtgp32dc_params_fast_11213[Block];
      m_state = {};
      rocrand_device::rocrand_mtgp32_init_state(m_state.status, &Own,
                                                Seed + Block + 1);
      pos_tbl = Own.pos;
      sh1_tbl = Own.sh1;
      sh2_tbl = Own.sh2;
      mask = mtgp32dc_params_fast_11213[0].mask;
      std::ranges::copy(Own.tbl, param_tbl);
      std::ranges::copy(Own.tmp_tbl, temper_tbl);
    }
    unsigned step() {
      unsigned Word = next_thread(0);
      m_state.offset = (m_state.offset + 1) & MTGP_MASK;
      return Word;
    }
  };
  std::vector<Engine> All;
};

class Sobol final : public Engines {
public:
  Sobol(const RandomSettings &Settings, unsigned Bits)
      : Next(Settings.Offset), Dimensions(Settings.Dimensions), Bits(Bits) {}

  std::vector<uint64_t> draw(size_t Groups, unsigned) override {
    std::vector<uint64_t> Words;
    uint64_t End = Next + Groups / Dimensions;
    for (unsigned Dimension = 0; Dimension < Dimensions; ++Dimension) {
      std::vector<uint64_t> Directions = directionsOf(Dimension);
      for (uint64_t Point = Next; Point < End; ++Point) {
        uint64_t Word = 0;
        for (uint64_t Gray = Point ^ Point >> 1; Gray; Gray &= Gray - 1)
          Word ^= Directions[std::countr_zero(Gray)];
        Words.push_back(Word >> (64 - Bits));
      }
    }
    Next = End;
    return Words;
  }

private:
  uint64_t Next;
  unsigned Dimensions, Bits;
};
} // namespace

using JoeKuo = boost::random::detail::qrng_tables::sobol;
const unsigned KnownDimensions = JoeKuo::max_dimension;

std::vector<uint64_t> directionsOf(unsigned Dimension) {
  if (Dimension >= KnownDimensions)
    stopUnsupported("Sobol's sequence in over " +
                    std::to_string(KnownDimensions) + " dimensions");
  unsigned Polynomial = Dimension ? JoeKuo::polynomial(Dimension - 1) : 0;
  unsigned Degree = Dimension ? std::bit_width(Polynomial) - 1 : 64;
  std::vector<uint64_t> All(64);
  for (unsigned Bit = 0; Bit < 64; ++Bit) {
    if (Bit < Degree) {
      All[Bit] = uint64_t(Dimension ? JoeKuo::minit(Dimension - 1, Bit) : 1)
                 << (63 - Bit);
      continue;
    }
    All[Bit] = All[Bit - Degree] >> Degree;
    for (unsigned Back = 1; Back <= Degree; ++Back)
      All[Bit] ^= Polynomial >> (Degree - Back) & 1 ? All[Bit - Back] : 0;
  }
  return All;
}

std::unique_ptr<Engines> makeEngines(const RandomSettings &Settings) {
  switch (Settings.Type) {
  case HIPRAND_RNG_PSEUDO_XORWOW:
    return std::make_unique<PerThread<rocrand_state_xorwow>>(Settings);
  case HIPRAND_RNG_PSEUDO_MRG32K3A:
    return std::make_unique<PerThread<rocrand_state_mrg32k3a>>(Settings);
  case HIPRAND_RNG_PSEUDO_PHILOX4_32_10:
    return std::make_unique<Philox>(Settings);
  case HIPRAND_RNG_PSEUDO_MTGP32:
    return std::make_unique<Twister>(Settings);
  case HIPRAND_RNG_QUASI_SOBOL32:
    return std::make_unique<Sobol>(Settings, 32);
  case HIPRAND_RNG_QUASI_SOBOL64:
    return std::make_unique<Sobol>(Settings, 64);
  default:
    // Their tables are in rocRAND's library, and not in its headers.
    stopUnsupported("hipRAND's MT19937 and scrambled Sobol generators");
  }
}

} // namespace wavelift::sim::lib
