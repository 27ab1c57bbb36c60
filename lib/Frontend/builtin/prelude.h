// What is precompiled, for all C++ units.

// Any function may then call any other, so that host and device code are parsed in one pass.
#pragma clang force_cuda_host_device begin

#ifndef __WAVELIFT_NO_PRELUDE

#if defined(__WAVELIFT_STANDARD_LIBRARY) && __has_include(<vector>)
#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <complex>
#include <cstring>
#include <fstream>
#include <functional>
#include <iomanip>
#include <iostream>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <random>
#include <set>
#include <sstream>
#include <string>
#include <thread>
#include <unordered_map>
#include <unordered_set>
#include <vector>
#endif

#include "cub.h"
#include "groups.h"
#include "half.h"
#include "thrust.h"

#endif
