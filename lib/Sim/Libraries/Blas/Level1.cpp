// Operations on vectors.

#include "Routines.h"
#include <array>
#include <cblas.h>

namespace wavelift::sim::lib::blas {

static double taxicab(Number Value) {
  return std::abs(Value.real()) + std::abs(Value.imag());
}

/// With no elements, or a step that is not positive, the result is zero.
template <class Fn>
static Status reduce(Call &C, Size N, In X, const Output &Result, Fn Fold) {
  Size Count = X.Step > 0 ? std::max<Size>(N, 0) : 0;
  if (Count && !X.Data)
    return Invalid;
  return C.each(1, {}, [=](Size I) {
    Result.set(I, Count ? Fold(loadVector(X[I], Count)) : 0);
  });
}

Status locate(Call &C, Size N, In X, const Output &Result, bool Largest) {
  return reduce(C, N, X, Result, [=](const Matrix &V) {
    Size Best = 0;
    for (Size I = 1; I < N; ++I)
      if (Largest ? taxicab(V(I)) > taxicab(V(Best))
                  : taxicab(V(I)) < taxicab(V(Best)))
        Best = I;
    return double(Best + 1);
  });
}

Status asum(Call &C, Size N, In X, const Output &Result) {
  return reduce(C, N, X, Result, [=](Matrix V) {
    return cblas_dasum(N << V.IsComplex, V.data(), 1);
  });
}

Status nrm2(Call &C, Size N, In X, const Output &Result) {
  return reduce(C, N, X, Result, [=](Matrix V) {
    return cblas_dnrm2(N << V.IsComplex, V.data(), 1);
  });
}

Status dot(Call &C, Size N, In X, In Y, const Output &Result, Op OfX) {
  if (N > 0 && (!X.Data || !Y.Data))
    return Invalid;
  return C.each(1, {}, [=](Size I) {
    Result.set(I, N > 0 ? product(apply(OfX, loadVector(X[I], N)),
                                  loadVector(Y[I], N))(0)
                        : 0);
  });
}

Status axpy(Call &C, Size N, Factor Alpha, In X, In Y) {
  return C.each(N > 0, {X, Y}, [=](Size I) {
    updateVector(Y[I], N, Alpha(), [&] { return loadVector(X[I], N); }, 1);
  });
}

Status copy(Call &C, Size N, In X, In Y) {
  return C.each(N > 0, {X, Y},
                [=](Size I) { storeVector(Y[I], loadVector(X[I], N)); });
}

Status swap(Call &C, Size N, In X, In Y) {
  return C.each(N > 0, {X, Y}, [=](Size I) {
    Matrix Kept = loadVector(X[I], N);
    storeVector(X[I], loadVector(Y[I], N));
    storeVector(Y[I], Kept);
  });
}

/// Programs clear fresh memory with a factor of zero, so that reads nothing.
Status scal(Call &C, Size N, Factor Alpha, In X) {
  return C.each(N > 0 && X.Step > 0, {X},
                [=](Size I) { updateVector(X[I], N, 0, nullptr, Alpha()); });
}

/// Multiplies each pair of elements by the matrix of these columns.
static void rotate(Size N, In X, In Y, Number XX, Number YX, Number XY,
                   Number YY) {
  Matrix U = loadVector(X, N), V = loadVector(Y, N);
  storeVector(X, sum(scaled(XX, U), scaled(XY, V)));
  storeVector(Y, sum(scaled(YX, U), scaled(YY, V)));
}

Status rot(Call &C, Size N, In X, In Y, In Cosine, In Sine) {
  return C.each(
      N > 0, {X, Y}, [=, Cos = C.scalar(Cosine), Sin = C.scalar(Sine)](Size I) {
        rotate(N, X[I], Y[I], Cos().real(), -conj(Sin()), Sin(), Cos().real());
      });
}

Status rotm(Call &C, Size N, In X, In Y, In Parameters) {
  return C.each(N > 0, {X, Y}, [=, H = C.scalar(Parameters, 5)](Size) {
    // The flag says which elements are implied.
    if (double Flag = H().real(); Flag != -2)
      rotate(N, X, Y, Flag == 0 ? 1 : H(1), Flag == 1 ? -1 : H(2),
             Flag == 1 ? 1 : H(3), Flag == 0 ? 1 : H(4));
  });
}

Status rotg(Call &C, In A, In B, In Cosine, In Sine) {
  std::array Out{C.result(A), C.result(B), C.result(Cosine), C.result(Sine)};
  return C.each(1, {}, [Out, OldA = C.scalar(A), OldB = C.scalar(B)](Size) {
    std::array<Number, 4> New{OldA(), OldB()};
    auto At = [&](int Index) {
      return reinterpret_cast<double *>(&New[Index]);
    };
    if (isComplex(OldA.Place.Type))
      cblas_zrotg(At(0), At(1), At(2), At(3));
    else
      cblas_drotg(At(0), At(1), At(2), At(3));
    for (size_t I = 0; I < New.size(); ++I)
      Out[I].set(0, New[I]);
  });
}

Status rotmg(Call &C, In D1, In D2, In X, In Y, In Parameters) {
  std::array Out{C.result(D1), C.result(D2), C.result(X), C.result(Parameters)};
  std::array Old{C.scalar(D1), C.scalar(D2), C.scalar(X), C.scalar(Y)};
  return C.each(1, {}, [=](Size) {
    double New[] = {Old[0]().real(), Old[1]().real(), Old[2]().real()},
           H[5] = {};
    cblas_drotmg(New, New + 1, New + 2, Old[3]().real(), H);
    for (int I = 0; I < 3; ++I)
      Out[I].set(0, New[I]);
    for (int I = 0; I < 5; ++I)
      Out[3].set(I, H[I]);
  });
}

} // namespace wavelift::sim::lib::blas
