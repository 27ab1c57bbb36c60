// The streams of rocRAND's host generators, from the engines in its headers.
//
// A generator takes a few words from one of its many engines, makes a group of
// results from them, and goes on to the next engine.

#ifndef WAVELIFT_LIB_SIM_LIBRARIES_RAND_ENGINES_H
#define WAVELIFT_LIB_SIM_LIBRARIES_RAND_ENGINES_H

#include <cstdint>
#include <hiprand/hiprand.h>
#include <memory>
#include <vector>

namespace wavelift::sim::lib {

class Engines {
public:
  virtual ~Engines() = default;
  /// The words for so many groups, one group after the other. Those of a
  /// quasi-random generator have all of one dimension before the next.
  virtual std::vector<uint64_t> draw(size_t Groups, unsigned WordsEach) = 0;
};

struct RandomSettings {
  hiprandRngType_t Type;
  uint64_t Seed = 0, Offset = 0;
  unsigned Dimensions = 1;
};

std::unique_ptr<Engines> makeEngines(const RandomSettings &Settings);

/// Sobol's direction numbers for one dimension, in the top bits.
std::vector<uint64_t> directionsOf(unsigned Dimension);
/// Those that Boost has, of the 20,000 that rocRAND does.
extern const unsigned KnownDimensions;

} // namespace wavelift::sim::lib

#endif
