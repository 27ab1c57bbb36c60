// A call that is skipped for a scratch size of zero runs after porting.
// REQUIRES: rocm
// RUN: %fixture --style=both --text-only
// RUN: clang++ -x c++ -std=c++17 %host-flags -I%t/hip %t/hip/library-behavior-scratch.cu \
// RUN:   %S/Inputs/hipsparse_mock.cpp -o %t/run
// RUN: %t/run

#include <cstdlib>
#include <cusparse.h>

#define OPERANDS nullptr, CUSPARSE_OPERATION_NON_TRANSPOSE, nullptr, nullptr, nullptr, nullptr, nullptr, \
                 CUDA_R_32F, CUSPARSE_SPMV_ALG_DEFAULT

extern int products;

void guarded() {
  size_t bytes;
  cusparseSpMV_bufferSize(OPERANDS, &bytes);
  if (bytes > 0) {
    // FINDING: [[@LINE-1]]:3: warning: the work is skipped {{.*}} [library-behavior]
    // CHECK:      {{^}}  if (bytes == 0) bytes = 1;
    // CHECK-NEXT: {{^}}  if (bytes > 0) {
    // DUAL: if (bytes == 0) bytes = 1;
    cusparseSpMV(OPERANDS, malloc(bytes));
  }
}

struct Plan {
  size_t bytes;
};

template <class T> void returnsEarly(T *plan, bool isEmpty) {
  cusparseSpMV_bufferSize(OPERANDS, &plan->bytes);
  if (isEmpty || !plan->bytes) return;
  // FINDING: [[@LINE-1]]:3: warning: the work is skipped
  // CHECK: if (plan->bytes == 0) plan->bytes = 1;
  cusparseSpMV(OPERANDS, malloc(plan->bytes));
}

void multiply(void *scratch) { cusparseSpMV(OPERANDS, scratch); }

void throughHelper() {
  size_t bytes;
  cusparseSpMV_bufferSize(OPERANDS, &bytes);
  if (bytes != 0u) multiply(malloc(bytes));
  // FINDING: [[@LINE-1]]:3: warning: the work is skipped
  // CHECK: if (bytes == 0) bytes = 1;
}

// FINDING-NOT: warning:
// CHECK-NOT: = 1;
void guardsOnlyTheAllocation() {
  size_t bytes;
  void *scratch = nullptr;
  cusparseSpMV_bufferSize(OPERANDS, &bytes);
  if (bytes > 0) scratch = malloc(bytes);
  cusparseSpMV(OPERANDS, scratch);
  if (bytes > 0) free(scratch);
}

void runsEitherWay() {
  size_t bytes;
  cusparseSpMV_bufferSize(OPERANDS, &bytes);
  if (bytes) {
    cusparseSpMV(OPERANDS, malloc(bytes));
  } else {
    cusparseSpMV(OPERANDS, nullptr);
  }
}

int main() {
  Plan plan;
  guarded();
  returnsEarly(&plan, false);
  throughHelper();
  guardsOnlyTheAllocation();
  runsEitherWay();
  return products != 5;
}
