// What is precompiled, for all C++ units.

// Any function may then call any other, so that host and device code are parsed in one pass.
#pragma clang force_cuda_host_device begin

#ifndef __WAVELIFT_NO_PRELUDE

#if __WAVELIFT_LIBRARY_PART >= 1 && __has_include(<vector>)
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
#include <optional>
#include <random>
#include <set>
#include <sstream>
#include <string>
#include <thread>
#include <unordered_map>
#include <unordered_set>
#include <vector>
#endif

#if __WAVELIFT_LIBRARY_PART >= 2 && __has_include(<filesystem>)
#include <any>
#include <deque>
#include <filesystem>
#include <forward_list>
#include <future>
#include <iterator>
#include <queue>
#include <regex>
#include <valarray>
#include <variant>
#if __cplusplus >= 202002L
#include <ranges>
#include <span>
#endif
#endif

#include "cub.h"
#include "groups.h"
#include "half.h"
#include "thrust.h"

#endif
