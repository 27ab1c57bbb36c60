#ifndef __HIP__
#error "this is the real nvcc"
#endif
