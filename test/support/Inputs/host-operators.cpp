#include <wavelift/dialect.h>

WAVELIFT_ELEMENT_WISE inline void operator+=(float2 &a, float2 b) { a.x += b.x; a.y += b.y; }
inline float2 operator+(float2 a, float b) { return make_float2(a.x + b, a.y); }
WAVELIFT_SCALAR_RIGHT(float2, +, float)

int main() {
  float2 z = make_float2(1, 2);
  z += z + 1;
  return z.x != 3 || z.y != 4;
}
