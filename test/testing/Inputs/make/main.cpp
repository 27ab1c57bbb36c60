#include "sums.h"
#include <stdio.h>

#ifdef __clang__
#error "host files stay with the host compiler"
#endif

int main() {
  const int last = lastSum();
  printf("last sum %d\n", last);
  return last != 1520;
}
