#include <first.h>
int main() {
  int *values;
  if (hipMallocManaged(&values, 64 * sizeof(int)) != hipSuccess) return 2;
  for (int i = 0; i < 64; ++i) values[i] = i;
  return spread(values) != hipSuccess || hipDeviceSynchronize() != hipSuccess || values[63] != 32;
}
