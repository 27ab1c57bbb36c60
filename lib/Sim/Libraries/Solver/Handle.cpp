// hipSOLVER's handles, and the settings of its iterative methods, which have no
// effect here.

#include "Routines.h"
#include <hipsolver/hipsolver.h>

using namespace wavelift::sim::lib;
using solver::resultOf;

#define DEFINE_HANDLE(Prefix)                                                  \
  hipsolverStatus_t Prefix##Create(void **Into) {                              \
    return resultOf(create<Handle>(Into));                                     \
  }                                                                            \
  hipsolverStatus_t Prefix##Destroy(void *Gone) {                              \
    return resultOf(destroy<Handle>(Gone));                                    \
  }                                                                            \
  hipsolverStatus_t Prefix##SetStream(void *Owner, hipStream_t Stream) {       \
    return resultOf(withHandle(                                                \
        Owner, [&](Handle &H) { return give(&H.Stream, Stream); }));           \
  }
DEFINE_HANDLE(hipsolver)
DEFINE_HANDLE(hipsolverDn)
DEFINE_HANDLE(hipsolverSp)

static hipsolverStatus_t accept(const void *Settings) {
  return resultOf(Settings ? Ok : Invalid);
}

#define DEFINE_JACOBI(Prefix, Name, Method)                                    \
  hipsolverStatus_t Prefix##Create##Name##Info(void **Into) {                  \
    return resultOf(create<int>(Into));                                        \
  }                                                                            \
  hipsolverStatus_t Prefix##Destroy##Name##Info(void *Gone) {                  \
    return resultOf(destroy<int>(Gone));                                       \
  }                                                                            \
  hipsolverStatus_t Prefix##Method##SetMaxSweeps(void *Settings, int) {        \
    return accept(Settings);                                                   \
  }                                                                            \
  hipsolverStatus_t Prefix##Method##SetSortEig(void *Settings, int) {          \
    return accept(Settings);                                                   \
  }                                                                            \
  hipsolverStatus_t Prefix##Method##SetTolerance(void *Settings, double) {     \
    return accept(Settings);                                                   \
  }                                                                            \
  hipsolverStatus_t Prefix##Method##GetResidual(void *, void *,                \
                                                double *Residual) {            \
    return resultOf(give(Residual, 0) ? Ok : Invalid);                         \
  }                                                                            \
  hipsolverStatus_t Prefix##Method##GetSweeps(void *, void *, int *Sweeps) {   \
    return resultOf(give(Sweeps, 1) ? Ok : Invalid);                           \
  }

#define DEFINE_DENSE(Prefix)                                                   \
  DEFINE_JACOBI(Prefix, Gesvdj, Xgesvdj)                                       \
  DEFINE_JACOBI(Prefix, Syevj, Xsyevj)                                         \
  hipsolverStatus_t Prefix##GetStream(void *Owner, hipStream_t *Stream) {      \
    return resultOf(                                                           \
        withHandle(Owner, [&](Handle &H) { return give(Stream, H.Stream); })); \
  }                                                                            \
  hipsolverStatus_t Prefix##SetDeterministicMode(                              \
      void *Owner, hipsolverDeterministicMode_t) {                             \
    return resultOf(Owner ? Ok : NoHandle);                                    \
  }
DEFINE_DENSE(hipsolver)
DEFINE_DENSE(hipsolverDn)

hipsolverStatus_t hipsolverDnCreateParams(hipsolverDnParams_t *Into) {
  return resultOf(create<int>(Into));
}

hipsolverStatus_t hipsolverDnDestroyParams(hipsolverDnParams_t Gone) {
  return resultOf(destroy<int>(Gone));
}
