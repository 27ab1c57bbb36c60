// Sums of products of unknowns, with integer coefficients.

#ifndef WAVELIFT_LIB_ANALYSIS_HOST_POLYNOMIAL_H
#define WAVELIFT_LIB_ANALYSIS_HOST_POLYNOMIAL_H

#include "llvm/ADT/STLExtras.h"
#include <algorithm>
#include <map>
#include <optional>
#include <vector>

namespace wavelift {

/// What the number of an unknown means is up to the user.
using Atom = uint32_t;

/// Arithmetic wraps around.
class Polynomial {
public:
  /// Sorted, with an atom repeated for each of its powers.
  using Product = std::vector<Atom>;
  using Term = std::pair<const Product, int64_t>;

  Polynomial(int64_t Constant = 0) { add({}, Constant); }
  explicit Polynomial(const Term &Only) { add(Only.first, Only.second); }
  static Polynomial of(Atom Unknown) { return Polynomial({{Unknown}, 1}); }

  const std::map<Product, int64_t> &terms() const { return Terms; }
  int64_t coefficientOf(const Product &Atoms) const {
    auto Found = Terms.find(Atoms);
    return Found == Terms.end() ? 0 : Found->second;
  }
  std::optional<int64_t> constant() const {
    if (Terms.size() > Terms.count({}))
      return std::nullopt;
    return coefficientOf({});
  }
  template <typename Predicate> bool hasAtom(Predicate Wanted) const {
    return llvm::any_of(Terms, [&](const Term &Each) {
      return llvm::any_of(Each.first, Wanted);
    });
  }
  bool has(Atom Unknown) const {
    return hasAtom([&](Atom Each) { return Each == Unknown; });
  }

  /// The quotient, if the divisor is one term that goes into every term.
  std::optional<Polynomial> dividedBy(const Polynomial &Divisor) const {
    if (Divisor.Terms.size() != 1)
      return std::nullopt;
    const auto &[Factors, Scale] = *Divisor.Terms.begin();
    Polynomial Quotient;
    for (const auto &[Atoms, Coefficient] : Terms) {
      if (Scale < 0 || Coefficient % Scale ||
          !std::ranges::includes(Atoms, Factors))
        return std::nullopt;
      Product Rest;
      std::ranges::set_difference(Atoms, Factors, std::back_inserter(Rest));
      Quotient.add(Rest, Coefficient / Scale);
    }
    return Quotient;
  }

  friend Polynomial operator+(Polynomial Sum, const Polynomial &More) {
    for (const auto &[Atoms, Coefficient] : More.Terms)
      Sum.add(Atoms, Coefficient);
    return Sum;
  }
  friend Polynomial operator-(const Polynomial &A, const Polynomial &B) {
    return A + B * -1;
  }
  friend Polynomial operator*(const Polynomial &A, const Polynomial &B) {
    Polynomial Result;
    for (const auto &[Left, LeftScale] : A.Terms)
      for (const auto &[Right, RightScale] : B.Terms) {
        Product Both;
        std::ranges::merge(Left, Right, std::back_inserter(Both));
        Result.add(Both, uint64_t(LeftScale) * uint64_t(RightScale));
      }
    return Result;
  }
  bool operator==(const Polynomial &) const = default;

  /// Whether further products could grow beyond reason.
  bool isHuge() const {
    return Terms.size() > 32 || llvm::any_of(Terms, [](const Term &Each) {
             return Each.first.size() > 16;
           });
  }

private:
  void add(const Product &Atoms, uint64_t Coefficient) {
    int64_t &Sum = Terms[Atoms];
    Sum = int64_t(uint64_t(Sum) + Coefficient);
    if (!Sum)
      Terms.erase(Atoms);
  }

  std::map<Product, int64_t> Terms;
};

} // namespace wavelift

#endif
