// C and device code must agree on where each member is.
#include <vector_types.h>
#include "padded.h"
typedef struct {
  char first;
  float4 position;
  char second;
  uint2 pair;
  Padded last;
} Record;
