// hipRAND's host generators and their distributions.

#include "Engines.h"
#include "wavelift/Sim/LibraryCalls.h"
#include <algorithm>
#include <array>
#include <cstring>
#include <random>
#include <rocrand/rocrand_normal.h>
#include <rocrand/rocrand_uniform.h>

using namespace wavelift::sim;
using namespace lib;
namespace roc = rocrand_device::detail;
using Mrg = rocrand_state_mrg32k3a;
using Words = const uint64_t *;

struct rocrand_generator_base_type {
  RandomSettings Settings;
  bool IsOnHost;
  hipStream_t Stream = nullptr;
  /// Made on first use after each change of the settings.
  std::shared_ptr<Engines> State;

  bool isQuasi() const { return Settings.Type > HIPRAND_RNG_QUASI_DEFAULT; }
  bool isWide() const { return Settings.Type == HIPRAND_RNG_QUASI_SOBOL64; }
  bool isMrg() const { return Settings.Type == HIPRAND_RNG_PSEUDO_MRG32K3A; }
};
using Generator = hiprandGenerator_t;

static hiprandStatus_t create(Generator *Into, hiprandRngType_t Type,
                              bool IsOnHost) {
  Type = Type == HIPRAND_RNG_PSEUDO_DEFAULT  ? HIPRAND_RNG_PSEUDO_XORWOW
         : Type == HIPRAND_RNG_QUASI_DEFAULT ? HIPRAND_RNG_QUASI_SOBOL32
                                             : Type;
  if ((Type < HIPRAND_RNG_PSEUDO_XORWOW ||
       Type > HIPRAND_RNG_PSEUDO_PHILOX4_32_10) &&
      (Type < HIPRAND_RNG_QUASI_SOBOL32 ||
       Type > HIPRAND_RNG_QUASI_SCRAMBLED_SOBOL64))
    return HIPRAND_STATUS_TYPE_ERROR;
  *Into = new rocrand_generator_base_type{{Type}, IsOnHost};
  return HIPRAND_STATUS_SUCCESS;
}

hiprandStatus_t hiprandCreateGenerator(Generator *Into, hiprandRngType_t Type) {
  return create(Into, Type, false);
}

hiprandStatus_t hiprandCreateGeneratorHost(Generator *Into,
                                           hiprandRngType_t Type) {
  return create(Into, Type, true);
}

hiprandStatus_t hiprandGenerateSeeds(Generator Of) {
  return Of ? HIPRAND_STATUS_SUCCESS : HIPRAND_STATUS_NOT_INITIALIZED;
}

hiprandStatus_t hiprandDestroyGenerator(Generator Gone) {
  hiprandStatus_t Result = hiprandGenerateSeeds(Gone);
  delete Gone;
  return Result;
}

hiprandStatus_t hiprandSetStream(Generator Of, hipStream_t Stream) {
  if (Of)
    Of->Stream = Stream;
  return hiprandGenerateSeeds(Of);
}

template <class Fn>
static hiprandStatus_t change(Generator Of, const Fn &Body) {
  hiprandStatus_t Result = Of ? Body() : HIPRAND_STATUS_NOT_INITIALIZED;
  if (Result == HIPRAND_STATUS_SUCCESS)
    Of->State = nullptr;
  return Result;
}

template <class T> static hiprandStatus_t set(T &Setting, uint64_t Value) {
  Setting = Value;
  return HIPRAND_STATUS_SUCCESS;
}

hiprandStatus_t hiprandSetPseudoRandomGeneratorSeed(Generator Of,
                                                    unsigned long long Seed) {
  return change(Of, [&] { return set(Of->Settings.Seed, Seed); });
}

hiprandStatus_t hiprandSetGeneratorOffset(Generator Of,
                                          unsigned long long Offset) {
  return change(Of, [&] {
    return Of->Settings.Type == HIPRAND_RNG_PSEUDO_MTGP32
               ? HIPRAND_STATUS_TYPE_ERROR
               : set(Of->Settings.Offset, Offset);
  });
}

hiprandStatus_t hiprandSetGeneratorOrdering(Generator Of,
                                            hiprandOrdering_t Order) {
  return change(Of, [&] {
    return Of->isQuasi() == (Order == HIPRAND_ORDERING_QUASI_DEFAULT)
               ? HIPRAND_STATUS_SUCCESS
               : HIPRAND_STATUS_OUT_OF_RANGE;
  });
}

hiprandStatus_t hiprandSetQuasiRandomGeneratorDimensions(Generator Of,
                                                         unsigned Dimensions) {
  return change(Of, [&] {
    return !Of->isQuasi() ? HIPRAND_STATUS_TYPE_ERROR
           : Dimensions < 1 || Dimensions > 20000
               ? HIPRAND_STATUS_OUT_OF_RANGE
               : set(Of->Settings.Dimensions, Dimensions);
  });
}

hiprandStatus_t hiprandGetVersion(int *Version) {
  return Version ? set(*Version, ROCRAND_VERSION) : HIPRAND_STATUS_OUT_OF_RANGE;
}

/// \p Convert makes a group of results from so many words.
template <class T, class Fn>
static hiprandStatus_t generate(const char *Name, Generator From, T *Into,
                                size_t Count, unsigned WordsEach,
                                const Fn &Convert) {
  if (Count % From->Settings.Dimensions)
    return HIPRAND_STATUS_LENGTH_NOT_MULTIPLE;
  if (!From->State)
    From->State = makeEngines(From->Settings);
  auto Run = [=, State = From->State, IsOnHost = From->IsOnHost] {
    using Group = decltype(Convert(nullptr));
    std::vector<Group> Groups((Count * sizeof(T) + sizeof(Group) - 1) /
                              sizeof(Group));
    std::vector<uint64_t> Drawn = State->draw(Groups.size(), WordsEach);
    for (size_t Each = 0; Each < Groups.size(); ++Each)
      Groups[Each] = Convert(&Drawn[Each * WordsEach]);
    if (IsOnHost)
      std::memcpy(Into, Groups.data(), Count * sizeof(T));
    else
      writeDevice({Into, Count * sizeof(T)}, Groups.data());
  };
  if (Into && Count && From->IsOnHost)
    Run();
  else if (Into && Count && !submitCall(From->Stream, Name, Run))
    return HIPRAND_STATUS_LAUNCH_FAILURE;
  return HIPRAND_STATUS_SUCCESS;
}

template <class T>
static hiprandStatus_t generateBits(const char *Name, Generator From, T *Into,
                                    size_t Count) {
  if (!From)
    return HIPRAND_STATUS_NOT_INITIALIZED;
  if (sizeof(T) == 8 && !From->isWide())
    return HIPRAND_STATUS_TYPE_ERROR;
  if (unsigned Bits = From->isWide() ? 64 : 32; From->isQuasi())
    return generate(Name, From, Into, Count, 1,
                    [=](Words W) { return T(*W >> (Bits - 8 * sizeof(T))); });
  return generate(Name, From, Into, Count, 1, [IsMrg = From->isMrg()](Words W) {
    return IsMrg ? roc::mrg_uniform_distribution_uint<Mrg>(*W) : unsigned(*W);
  });
}

hiprandStatus_t hiprandGenerate(Generator From, unsigned *Into, size_t Count) {
  return generateBits(__func__, From, Into, Count);
}

hiprandStatus_t hiprandGenerateChar(Generator From, unsigned char *Into,
                                    size_t Count) {
  return generateBits(__func__, From, Into, Count);
}

hiprandStatus_t hiprandGenerateShort(Generator From, unsigned short *Into,
                                     size_t Count) {
  return generateBits(__func__, From, Into, Count);
}

hiprandStatus_t hiprandGenerateLongLong(Generator From,
                                        unsigned long long *Into,
                                        size_t Count) {
  return generateBits(__func__, From, Into, Count);
}

hiprandStatus_t hiprandGenerateUniform(Generator From, float *Into,
                                       size_t Count) {
  if (!From)
    return HIPRAND_STATUS_NOT_INITIALIZED;
  return generate(__func__, From, Into, Count, 1, [Of = *From](Words W) {
    return Of.isMrg() ? roc::mrg_uniform_distribution<Mrg>(*W)
           : Of.isWide()
               ? roc::uniform_distribution(static_cast<unsigned long long>(*W))
               : roc::uniform_distribution(unsigned(*W));
  });
}

hiprandStatus_t hiprandGenerateUniformDouble(Generator From, double *Into,
                                             size_t Count) {
  if (!From)
    return HIPRAND_STATUS_NOT_INITIALIZED;
  if (!From->isMrg() && !From->isQuasi())
    return generate(__func__, From, Into, Count, 2, [](Words W) {
      return roc::uniform_distribution_double(W[0], W[1]);
    });
  return generate(__func__, From, Into, Count, 1, [Of = *From](Words W) {
    return Of.isMrg()    ? roc::mrg_uniform_distribution_double<Mrg>(*W)
           : Of.isWide() ? roc::uniform_distribution_double(
                               static_cast<unsigned long long>(*W))
                         : roc::uniform_distribution_double(unsigned(*W));
  });
}

template <class T>
static hiprandStatus_t generateNormal(const char *Name, Generator From, T *Into,
                                      size_t Count, T Mean, T Deviation,
                                      bool IsLogarithm) {
  if (!From)
    return HIPRAND_STATUS_NOT_INITIALIZED;
  constexpr bool IsDouble = sizeof(T) == 8;
  auto Scale = [=](T Value) {
    return IsLogarithm ? std::exp(Mean + Value * Deviation)
                       : Mean + Value * Deviation;
  };
  auto Inverse = [](auto Word) {
    return IsDouble ? roc::normal_distribution_double(Word)
                    : roc::normal_distribution(Word);
  };
  if (From->isQuasi())
    return generate(
        Name, From, Into, Count, 1, [=, IsWide = From->isWide()](Words W) {
          return Scale(IsWide ? Inverse(static_cast<unsigned long long>(*W))
                              : Inverse(unsigned(*W)));
        });
  return generate(
      Name, From, Into, Count, IsDouble && !From->isMrg() ? 4 : 2,
      [=, IsMrg = From->isMrg()](Words W) {
        auto Both = [&](auto Pair) {
          return std::array{Scale(Pair.x), Scale(Pair.y)};
        };
        if (IsDouble)
          return Both(
              IsMrg ? roc::mrg_normal_distribution_double2<Mrg>(W[0], W[1])
                    : roc::normal_distribution_double2(
                          uint4(W[0], W[1], W[2], W[3])));
        return Both(IsMrg ? roc::mrg_normal_distribution2<Mrg>(W[0], W[1])
                          : roc::normal_distribution2(W[0], W[1]));
      });
}

hiprandStatus_t hiprandGenerateNormal(Generator From, float *Into, size_t Count,
                                      float Mean, float Deviation) {
  return generateNormal(__func__, From, Into, Count, Mean, Deviation, false);
}

hiprandStatus_t hiprandGenerateNormalDouble(Generator From, double *Into,
                                            size_t Count, double Mean,
                                            double Deviation) {
  return generateNormal(__func__, From, Into, Count, Mean, Deviation, false);
}

hiprandStatus_t hiprandGenerateLogNormal(Generator From, float *Into,
                                         size_t Count, float Mean,
                                         float Deviation) {
  return generateNormal(__func__, From, Into, Count, Mean, Deviation, true);
}

hiprandStatus_t hiprandGenerateLogNormalDouble(Generator From, double *Into,
                                               size_t Count, double Mean,
                                               double Deviation) {
  return generateNormal(__func__, From, Into, Count, Mean, Deviation, true);
}

/// The distribution is rocRAND's, but not the numbers.
hiprandStatus_t hiprandGeneratePoisson(Generator From, unsigned *Into,
                                       size_t Count, double Mean) {
  if (!From || Mean <= 0)
    return From ? HIPRAND_STATUS_OUT_OF_RANGE : HIPRAND_STATUS_NOT_INITIALIZED;
  return generate(__func__, From, Into, Count, 1, [=](Words W) {
    std::minstd_rand Source(*W);
    return std::poisson_distribution<unsigned>(Mean)(Source);
  });
}

template <class Row>
static hiprandStatus_t giveDirections(Row **Into, bool IsPlain) {
  if (!IsPlain)
    stopUnsupported("scrambled direction vectors");
  // Programs may copy the rows of all of rocRAND's dimensions.
  static Row All[20000];
  constexpr unsigned Bits = std::extent_v<Row>;
  for (unsigned Dimension = 0; Dimension < KnownDimensions; ++Dimension) {
    std::vector<uint64_t> Wide = directionsOf(Dimension);
    for (unsigned Bit = 0; Bit < Bits; ++Bit)
      All[Dimension][Bit] = Wide[Bit] >> (64 - Bits);
  }
  *Into = All;
  return HIPRAND_STATUS_SUCCESS;
}

hiprandStatus_t hiprandGetDirectionVectors32(hiprandDirectionVectors32_t **Into,
                                             hiprandDirectionVectorSet_t Set) {
  return giveDirections(Into, Set == HIPRAND_DIRECTION_VECTORS_32_JOEKUO6);
}

hiprandStatus_t hiprandGetDirectionVectors64(hiprandDirectionVectors64_t **Into,
                                             hiprandDirectionVectorSet_t Set) {
  return giveDirections(Into, Set == HIPRAND_DIRECTION_VECTORS_64_JOEKUO6);
}
