// Fourier transforms of each rank, type and layout.
// REQUIRES: rocm
// RUN: %recorded
#include "Inputs/arrays.h"
#include <cufft.h>

cufftHandle many(std::vector<int> lengths, cufftType type, int count, int *from = nullptr, int *to = nullptr) {
  cufftHandle plan;
  OK(cufftPlanMany(&plan, lengths.size(), lengths.data(), from, 2, 1, to, 1, 256, type, count));
  return plan;
}

// The inverse gets a spectrum, since cuFFT's result on anything else is undefined.
template <class R, class C, class Forward, class Backward>
void real(std::vector<int> lengths, cufftType there, cufftType back, Forward forward, Backward backward) {
  Array<R> in(1024, 1), out(1024, 2);
  Array<C> spectrum(512, 3);
  OK(forward(many(lengths, there, 2), in.data, spectrum.data));
  spectrum.show("real");
  OK(backward(many(lengths, back, 2), spectrum.data, out.data));
  out.show("real-back");
  OK(forward(many(lengths, there, 2), in.data, (C *)in.data));
  in.show("real-in-place");
  OK(backward(many(lengths, back, 1), (C *)in.data, in.data));
  in.show("real-back-in-place", false, lengths.back());
}

int main() {
  for (std::vector<int> lengths : {std::vector<int>{16}, {17}, {6, 10}, {3, 4, 5}}) {
    Array<cuComplex> in(512, 1), out(512, 2);
    OK(cufftExecC2C(many(lengths, CUFFT_C2C, 2), in, out, CUFFT_FORWARD));
    out.show("complex");
    std::vector<int> wider = lengths;
    for (int &each : wider) ++each;
    OK(cufftExecC2C(many(lengths, CUFFT_C2C, 2, wider.data(), wider.data()), in, out, CUFFT_INVERSE));
    out.show("strided");
    real<float, cuComplex>(lengths, CUFFT_R2C, CUFFT_C2R, cufftExecR2C, cufftExecC2R);
    real<double, cuDoubleComplex>(lengths, CUFFT_D2Z, CUFFT_Z2D, cufftExecD2Z, cufftExecZ2D);
  }
  Array<cuDoubleComplex> data(64, 1);
  cufftHandle plans[3];
  OK(cufftPlan1d(plans, 12, CUFFT_Z2Z, 3));
  OK(cufftPlan2d(plans + 1, 7, 8, CUFFT_Z2Z));
  OK(cufftPlan3d(plans + 2, 2, 4, 8, CUFFT_Z2Z));
  for (cufftHandle plan : plans) {
    OK(cufftExecZ2Z(plan, data, data, CUFFT_FORWARD));
    OK(cufftDestroy(plan));
    data.show("in-place");
  }
}
