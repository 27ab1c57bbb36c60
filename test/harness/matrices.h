// Device buffers of any element type that hold whole numbers, for the programs
// that test matrix products.
#pragma once
#include "check.h"

using Ints = std::vector<int>;

template <class T> struct Matrix : Buffer<T> {
  explicit Matrix(const Ints &Values) : Buffer<T>(converted(Values)) {}

  static std::vector<T> converted(const Ints &Values) {
    std::vector<T> All;
    for (int Each : Values)
      All.push_back(T(float(Each)));
    return All;
  }
  void expect(const char *Name, const Ints &Want) const {
    std::vector<T> Got(Want.size());
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(Got.data(), this->ptr, Got.size() * sizeof(T),
                     cudaMemcpyDeviceToHost));
    for (size_t I = 0; I < Got.size(); ++I)
      if (float(Got[I]) != Want[I]) {
        printf("%s[%zu]: got %g, want %d\n", Name, I, float(Got[I]), Want[I]);
        exit(1);
      }
  }
};
