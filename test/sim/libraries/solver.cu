// Dense factorisations, systems and spectra in all precisions.
// REQUIRES: rocm
// RUN: %recorded
#include "Inputs/arrays.h"
#include <cusolverDn.h>

constexpr int m = 5, n = 4, k = 3, ld = 7, room = 1 << 22;
void *workspace;
cusolverDnHandle_t solver;

template <class T> struct Operands {
  Array<T> a{128, 1, ld + 1}, b{128, 2}, c{128, 3, ld + 1}, tau{8, 4};
  T *work = (T *)workspace;
  Array<Real<T>> values{16, 5}, rest{16, 6};
  Array<int> pivots{std::vector<int>{2, 2, 4, 4}}, info{std::vector<int>(2, 9)};
};

void symmetric(cublasFillMode_t half) {
  syevjInfo_t jacobi;
  OK(cusolverDnCreateSyevjInfo(&jacobi));
  all(
      cusolverDnSpotrf, cusolverDnDpotrf, cusolverDnCpotrf, cusolverDnZpotrf, TEST {
        Operands<TYPE> o;
        OK(f(solver, half, n, o.a, ld, o.work, room, o.info));
        o.a.show("potrf");
        o.info.show("potrf");
      });
  all(
      cusolverDnSpotrs, cusolverDnDpotrs, cusolverDnCpotrs, cusolverDnZpotrs, TEST {
        Operands<TYPE> o;
        OK(f(solver, half, n, k, o.a, ld, o.b, ld, o.info));
        o.b.show("potrs");
        o.info.show("potrs");
      });
  all(
      cusolverDnSsyevd, cusolverDnDsyevd, cusolverDnCheevd, cusolverDnZheevd, TEST {
        Operands<TYPE> o;
        OK(f(solver, CUSOLVER_EIG_MODE_VECTOR, half, n, o.a, ld, o.values, o.work, room, o.info));
        o.values.show("syevd");
        o.a.show("syevd", true);
        o.info.show("syevd");
      });
  all(
      cusolverDnSsyevj, cusolverDnDsyevj, cusolverDnCheevj, cusolverDnZheevj, TEST {
        Operands<TYPE> o;
        OK(f(solver, CUSOLVER_EIG_MODE_NOVECTOR, half, n, o.a, ld, o.values, o.work, room, o.info, jacobi));
        o.values.show("syevj");
        o.info.show("syevj");
      });
  all(
      cusolverDnSsygvd, cusolverDnDsygvd, cusolverDnChegvd, cusolverDnZhegvd, TEST {
        Operands<TYPE> o;
        OK(f(solver, CUSOLVER_EIG_TYPE_1, CUSOLVER_EIG_MODE_VECTOR, half, n, o.a, ld, o.c, ld, o.values, o.work, room,
             o.info));
        o.values.show("sygvd");
        o.a.show("sygvd", true);
        o.info.show("sygvd");
      });
  reals(
      cusolverDnSpotrf, cusolverDnDpotrf, TEST {
        Operands<TYPE> o;
        OK(f(solver, half, n, o.b, ld, o.work, room, o.info));
        o.info.show("not-positive");
      });
}

void general() {
  gesvdjInfo_t jacobi;
  OK(cusolverDnCreateGesvdjInfo(&jacobi));
  all(
      cusolverDnSgetrf, cusolverDnDgetrf, cusolverDnCgetrf, cusolverDnZgetrf, TEST {
        Operands<TYPE> o;
        OK(f(solver, m, n, o.b, ld, o.work, o.pivots, o.info));
        o.b.show("getrf");
        o.pivots.show("getrf");
        o.info.show("getrf");
      });
  all(
      cusolverDnSgetrs, cusolverDnDgetrs, cusolverDnCgetrs, cusolverDnZgetrs, TEST {
        Operands<TYPE> o;
        OK(f(solver, CUBLAS_OP_N, n, k, o.a, ld, o.pivots, o.b, ld, o.info));
        o.b.show("getrs");
        o.info.show("getrs");
      });
  all(
      cusolverDnSgeqrf, cusolverDnDgeqrf, cusolverDnCgeqrf, cusolverDnZgeqrf, TEST {
        Operands<TYPE> o;
        OK(f(solver, m, n, o.b, ld, o.tau, o.work, room, o.info));
        o.b.show("geqrf");
        o.tau.show("geqrf");
        o.info.show("geqrf");
      });
  all(
      cusolverDnSorgqr, cusolverDnDorgqr, cusolverDnCungqr, cusolverDnZungqr, TEST {
        Operands<TYPE> o;
        OK(f(solver, m, n, k, o.b, ld, o.tau, o.work, room, o.info));
        o.b.show("orgqr");
        o.info.show("orgqr");
      });
  all(
      cusolverDnSormqr, cusolverDnDormqr, cusolverDnCunmqr, cusolverDnZunmqr, TEST {
        Operands<TYPE> o;
        OK(f(solver, CUBLAS_SIDE_LEFT, CUBLAS_OP_N, m, n, k, o.b, ld, o.tau, o.c, ld, o.work, room, o.info));
        o.c.show("ormqr");
        o.info.show("ormqr");
      });
  all(
      cusolverDnSgesvd, cusolverDnDgesvd, cusolverDnCgesvd, cusolverDnZgesvd, TEST {
        Operands<TYPE> o;
        OK(f(solver, 'S', 'A', m, n, o.b, ld, o.values, o.a, ld, o.c, ld, o.work, room, o.rest, o.info));
        o.values.show("gesvd");
        o.a.show("gesvd", true);
        o.c.show("gesvd", true);
        o.info.show("gesvd");
      });
  all(
      cusolverDnSgesvdj, cusolverDnDgesvdj, cusolverDnCgesvdj, cusolverDnZgesvdj, TEST {
        Operands<TYPE> o;
        OK(f(solver, CUSOLVER_EIG_MODE_VECTOR, 1, m, n, o.b, ld, o.values, o.a, ld, o.c, ld, o.work, room, o.info,
             jacobi));
        o.values.show("gesvdj");
        o.a.show("gesvdj", true);
        o.c.show("gesvdj", true);
        o.info.show("gesvdj");
      });
}

void wideIntegers() {
  Operands<double> o;
  Array<int64_t> pivots{std::vector<int64_t>(n)};
  cusolverDnParams_t settings;
  size_t onDevice, onHost;
  OK(cusolverDnCreateParams(&settings));
  OK(cusolverDnXgetrf_bufferSize(solver, settings, n, n, CUDA_R_64F, o.b.data, ld, CUDA_R_64F, &onDevice, &onHost));
  std::vector<char> hostWork(onHost);
  OK(cusolverDnXgetrf(solver, settings, n, n, CUDA_R_64F, o.b.data, ld, pivots, CUDA_R_64F, o.work, onDevice,
                      hostWork.data(), onHost, o.info));
  OK(cusolverDnXgetrs(solver, settings, CUBLAS_OP_T, n, k, CUDA_R_64F, o.b.data, ld, pivots, CUDA_R_64F, o.c.data, ld,
                      o.info));
  o.c.show("Xgetrs"), pivots.show("pivots");
}

int main() {
  OK(cusolverDnCreate(&solver));
  OK(cudaMalloc(&workspace, room * sizeof(cuDoubleComplex)));
  symmetric(CUBLAS_FILL_MODE_LOWER);
  symmetric(CUBLAS_FILL_MODE_UPPER);
  general();
  wideIntegers();
}
