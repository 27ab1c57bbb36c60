// Projects use these names for other things too, so they are not precompiled.
#include "half.h"
#ifdef __cplusplus
typedef __half half;
typedef __half2 half2;
#endif
