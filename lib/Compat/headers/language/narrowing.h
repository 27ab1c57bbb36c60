// nvcc only warns of a narrowing conversion in braces, as in `dim3 grid{count}`
// with an int. This makes Clang do the same, for the rest of the source.

#ifndef WAVELIFT_NARROWING_H
#define WAVELIFT_NARROWING_H

#if defined(__HIP__)
#pragma clang diagnostic warning "-Wc++11-narrowing"
#endif

#endif
