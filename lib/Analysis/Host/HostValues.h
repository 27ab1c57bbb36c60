// Evaluates the integers that host code passes to a launch, as polynomials in
// the warp size and in the values that do not depend on it. This block comes to
// 4 times the warp size:
//
//   int warps = 4;
//   k<<<n / warps, warps * properties.warpSize>>>();

#ifndef WAVELIFT_LIB_ANALYSIS_HOST_HOSTVALUES_H
#define WAVELIFT_LIB_ANALYSIS_HOST_HOSTVALUES_H

#include "Polynomial.h"
#include "WidthSources.h"

namespace wavelift {

inline constexpr int64_t MostThreads = 1024;

/// What an atom stands for. The first is the warp size.
struct Meaning {
  enum {
    Width,
    Fixed,    ///< Anything that does not depend on the warp size.
    Quotient, ///< A / B
    Capped,   ///< The lesser of a fixed value and the quotient A.
    Fitted,   ///< `wavelift::warps_per_block(A)`
    Unknown,
  } Is;
  Polynomial A, B;
  Location Key;

  bool operator==(const Meaning &) const = default;
};

class HostValues {
public:
  /// The warp size is an unknown, which comes from the \p Sources.
  HostValues(const Program &Code, const HostFlow &Flow,
             llvm::ArrayRef<WidthSource> Sources)
      : Code(Code), Flow(Flow), Sources(Sources) {}
  /// The number that the expression is sure to be with CUDA's warp size.
  static std::optional<int64_t> constantOf(const Program &Code, const Node &N,
                                           unsigned Axis = 0);

  /// A number, or one of the three in a `dim3`.
  Polynomial evaluate(const Node &N, unsigned Axis = 0);
  /// That of a launch's grid or block, which is \p Written there or else is the
  /// \p Field of a graph's node.
  Polynomial extent(const HostLaunch &Launch, const Node *Written,
                    llvm::StringRef Field, unsigned Axis);

  const Polynomial &width() const { return Width; }
  /// Null unless the value is a single unknown.
  const Meaning *meaningOf(const Polynomial &Value) const;
  bool isFixed(const Polynomial &Value) const {
    return !Value.hasAtom(
        [&](Atom A) { return Atoms[A].Is != Meaning::Fixed; });
  }
  /// Whether it has run out of steps, and so has given unknowns.
  bool isExhausted() const;
  /// The constants that the warp size was multiplied by since the last call.
  std::vector<const Node *> takeCounts() { return std::exchange(Counts, {}); }
  /// The reads that gave the warp size; none if they cannot all be replaced.
  std::set<Range> widthReads() const;
  /// Every expression that was evaluated.
  const std::set<Range> &inputs() const { return Inputs; }

private:
  Polynomial atom(Meaning New);
  bool isSource(const Node &N) const;
  Polynomial read(const Node &N, unsigned Axis);
  Polynomial compute(const Node &N, unsigned Axis);
  Polynomial arithmetic(const Node &N);
  Polynomial call(const Node &N, unsigned Axis);
  Polynomial opaque(const Node &N);
  Polynomial loadConstant(const Variable &Var, unsigned Axis);
  Polynomial load(Location From, unsigned Axis);
  Polynomial stored(const Store &Each, unsigned Axis);

  const Program &Code;
  const HostFlow &Flow;
  llvm::ArrayRef<WidthSource> Sources;
  /// For constantOf, every query of the warp size gives 32.
  bool WantsConstant = false;
  Polynomial Width = Polynomial::of(0);
  std::vector<Meaning> Atoms = {{Meaning::Width}};
  llvm::DenseMap<const Variable *, Polynomial> Arguments;
  llvm::SmallVector<Location> Loading;
  unsigned Steps = 0;
  unsigned Depth = 0;
  unsigned FixedLoads = 0;
  std::vector<const Node *> Counts;
  std::set<Range> WidthReads;
  bool HasInexactRead = false;
  std::set<Range> Inputs;
};

} // namespace wavelift

#endif
