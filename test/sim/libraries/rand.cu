// hipRAND's host generators. These sums were recorded from the real rocRAND 4.2, whose generators also run on the
// host. Sobol's integers are cuRAND's too.
// REQUIRES: rocm
// RUN: %recorded
#include <cmath>
#include <cstdio>
#include <curand.h>
#include <vector>

template <class T, class Call> void show(const char *name, size_t count, Call call) {
  std::vector<T> values(count);
  const int status = call(values.data(), count);
  double sums[2] = {};
  for (size_t i = 0; i < count; ++i) sums[0] += values[i] * double(1 + i % 7), sums[1] += values[i] * double(i % 3);
  printf("%s %g %.15g %.15g %d\n", name, T(0.5) ? 1e-5 : 1e-13, sums[0], sums[1], status);
}
#define SHOW(T, count, function, ...)                                                                                  \
  show<T>(#T[0] == 'u' ? "bits" : #T, count,                                                                           \
          [&](T *into, size_t n) { return function(generator, into, n, ##__VA_ARGS__); })

int main() {
  for (curandRngType_t type : {CURAND_RNG_PSEUDO_DEFAULT, CURAND_RNG_PSEUDO_MRG32K3A, CURAND_RNG_PSEUDO_PHILOX4_32_10,
                               CURAND_RNG_PSEUDO_MTGP32, CURAND_RNG_QUASI_SOBOL32, CURAND_RNG_QUASI_SOBOL64}) {
    curandGenerator_t generator;
    curandCreateGeneratorHost(&generator, type);
    SHOW(unsigned, 12, curandGenerate);
    printf("settings 0 %d", curandSetPseudoRandomGeneratorSeed(generator, 1234));
    printf(" %d", curandSetGeneratorOffset(generator, 1000));
    printf(" %d\n", curandSetQuasiRandomGeneratorDimensions(generator, 40));
    SHOW(unsigned, 140000, curandGenerate);
    SHOW(float, 1200, curandGenerateUniform);
    SHOW(double, 1200, curandGenerateUniformDouble);
    SHOW(float, 1200, curandGenerateNormal, 3, 2);
    SHOW(double, 1200, curandGenerateNormalDouble, 3, 2);
    SHOW(float, 1200, curandGenerateLogNormal, 0.5, 0.25);
    SHOW(unsigned long long, 80, curandGenerateLongLong);
    SHOW(float, 7, curandGenerateUniform);
    curandDestroyGenerator(generator);
  }
}
