// CUB and hipCUB. cub_names.h gives the namespace its names.
#if !defined(__WAVELIFT_CUB_H) && defined(__cplusplus)
#define __WAVELIFT_CUB_H

#include "device.h"

namespace __wavelift_cub {

struct NullType {};
template <class K, class V> struct KeyValuePair {
  typedef K Key;
  typedef V Value;
  K key;
  V value;
  KeyValuePair() = default;
  KeyValuePair(const K &, const V &);
};
template <class T> struct Uninitialized {
  T storage;
  T &Alias();
};
template <class T> struct DoubleBuffer {
  T *d_buffers[2];
  int selector;
  DoubleBuffer(T * = nullptr, T * = nullptr);
  T *Current(), *Alternate();
};
template <int N> struct Int2Type {
  enum { VALUE = N };
};
template <int N> struct Log2 {
  enum { VALUE = N <= 1 ? 0 : 32 - __builtin_clz(N - 1) };
};
template <int N> struct PowerOfTwo {
  enum { VALUE = (N & (N - 1)) == 0 };
};
template <class T> struct Traits {
  typedef unsigned long long UnsignedBits;
  static UnsignedBits TwiddleIn(UnsignedBits), TwiddleOut(UnsignedBits);
  static T Max(), Lowest();
};
template <class T> using FpLimits = Traits<T>;
template <class T> using NumericTraits = Traits<T>;

#define __WAVELIFT_OPERATOR(name, Result)                                                          \
  struct name {                                                                                    \
    template <class T> Result operator()(T, __wavelift_as<T>) const;                               \
  };
__WAVELIFT_OPERATOR(Sum, T)
__WAVELIFT_OPERATOR(Min, T)
__WAVELIFT_OPERATOR(Max, T)
__WAVELIFT_OPERATOR(ArgMin, T)
__WAVELIFT_OPERATOR(ArgMax, T)
__WAVELIFT_OPERATOR(Difference, T)
__WAVELIFT_OPERATOR(Equality, bool)
__WAVELIFT_OPERATOR(Inequality, bool)
#undef __WAVELIFT_OPERATOR

enum BlockReduceAlgorithm {
  BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY,
  BLOCK_REDUCE_RAKING,
  BLOCK_REDUCE_WARP_REDUCTIONS
};
enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };
enum BlockHistogramAlgorithm { BLOCK_HISTO_SORT, BLOCK_HISTO_ATOMIC };
#define __WAVELIFT_LAYOUTS(name) name##_DIRECT, name##_STRIPED, name##_VECTORIZE, name##_TRANSPOSE
enum BlockLoadAlgorithm {
  __WAVELIFT_LAYOUTS(BLOCK_LOAD),
  BLOCK_LOAD_WARP_TRANSPOSE,
  BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED
};
enum BlockStoreAlgorithm {
  __WAVELIFT_LAYOUTS(BLOCK_STORE),
  BLOCK_STORE_WARP_TRANSPOSE,
  BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED
};
enum WarpLoadAlgorithm { __WAVELIFT_LAYOUTS(WARP_LOAD) };
enum WarpStoreAlgorithm { __WAVELIFT_LAYOUTS(WARP_STORE) };
enum CacheLoadModifier {
  LOAD_DEFAULT,
  LOAD_CA,
  LOAD_CG,
  LOAD_CS,
  LOAD_CV,
  LOAD_LDG,
  LOAD_VOLATILE
};
enum CacheStoreModifier { STORE_DEFAULT, STORE_WB, STORE_CG, STORE_CS, STORE_WT, STORE_VOLATILE };

#define __WAVELIFT_COLLECTIVE(name)                                                                \
  struct name {                                                                                    \
    struct TempStorage {                                                                           \
      T __slots[32];                                                                               \
    };                                                                                             \
    name();                                                                                        \
    name(TempStorage &);
#define __WAVELIFT_METHODS __WAVELIFT_RETURNING(void)
#define __WAVELIFT_SCANS InclusiveSum, ExclusiveSum, InclusiveScan, ExclusiveScan
#define __WAVELIFT_EXCHANGES BlockedToStriped, StripedToBlocked, ScatterToStriped

template <class T, int Threads, BlockReduceAlgorithm = BLOCK_REDUCE_WARP_REDUCTIONS, int Y = 1,
          int Z = 1, int = 0>
__WAVELIFT_COLLECTIVE(BlockReduce)
T Sum(...), Reduce(...);
};
template <class T, int Threads, BlockScanAlgorithm = BLOCK_SCAN_RAKING, int Y = 1, int Z = 1,
          int = 0>
__WAVELIFT_COLLECTIVE(BlockScan)
__WAVELIFT_METHODS __WAVELIFT_SCANS;
}
;
template <class T, int Threads, int Items, BlockLoadAlgorithm = BLOCK_LOAD_DIRECT, int Y = 1,
          int Z = 1, int = 0>
__WAVELIFT_COLLECTIVE(BlockLoad)
__WAVELIFT_METHODS Load;
}
;
template <class T, int Threads, int Items, BlockStoreAlgorithm = BLOCK_STORE_DIRECT, int Y = 1,
          int Z = 1, int = 0>
__WAVELIFT_COLLECTIVE(BlockStore)
__WAVELIFT_METHODS Store;
}
;
template <class T, int Threads, int Items, bool = false, int Y = 1, int Z = 1, int = 0>
__WAVELIFT_COLLECTIVE(BlockExchange)
__WAVELIFT_METHODS __WAVELIFT_EXCHANGES, BlockedToWarpStriped, WarpStripedToBlocked,
    ScatterToBlocked, ScatterToStripedGuarded, ScatterToStripedFlagged;
}
;
template <class T, int Threads, int Items, class Value = NullType, auto...>
__WAVELIFT_COLLECTIVE(BlockRadixSort)
__WAVELIFT_METHODS Sort, SortDescending, SortBlockedToStriped, SortDescendingBlockedToStriped;
}
;
template <class T, int Threads, int Items, class Value = NullType, int Y = 1, int Z = 1>
__WAVELIFT_COLLECTIVE(BlockMergeSort)
__WAVELIFT_METHODS Sort, StableSort;
}
;
template <class T, int Threads, int Y = 1, int Z = 1, int = 0>
__WAVELIFT_COLLECTIVE(BlockDiscontinuity)
__WAVELIFT_METHODS FlagHeads, FlagTails, FlagHeadsAndTails;
}
;
template <class T, int Threads, int Y = 1, int Z = 1, int = 0>
__WAVELIFT_COLLECTIVE(BlockAdjacentDifference)
__WAVELIFT_METHODS SubtractLeft, SubtractRight, SubtractLeftPartialTile, SubtractRightPartialTile;
}
;
template <class T, int Threads, int Y = 1, int Z = 1, int = 0> __WAVELIFT_COLLECTIVE(BlockShuffle)
__WAVELIFT_METHODS Offset, Rotate, Up, Down;
}
;
template <class T, int Threads, int Items, int Bins, BlockHistogramAlgorithm = BLOCK_HISTO_SORT,
          int Y = 1, int Z = 1, int = 0>
__WAVELIFT_COLLECTIVE(BlockHistogram)
__WAVELIFT_METHODS InitHistogram, Histogram, Composite;
}
;

template <class T, int Lanes = 32, int = 0> __WAVELIFT_COLLECTIVE(WarpReduce)
T Sum(...), Reduce(...), Max(...), Min(...), HeadSegmentedSum(...), TailSegmentedSum(...),
    HeadSegmentedReduce(...), TailSegmentedReduce(...);
}
;
template <class T, int Lanes = 32, int = 0> __WAVELIFT_COLLECTIVE(WarpScan)
__WAVELIFT_METHODS __WAVELIFT_SCANS, Scan;
T Broadcast(...);
}
;
template <class T, int Items, WarpLoadAlgorithm = WARP_LOAD_DIRECT, int Lanes = 32, int = 0>
__WAVELIFT_COLLECTIVE(WarpLoad)
__WAVELIFT_METHODS Load;
}
;
template <class T, int Items, WarpStoreAlgorithm = WARP_STORE_DIRECT, int Lanes = 32, int = 0>
__WAVELIFT_COLLECTIVE(WarpStore)
__WAVELIFT_METHODS Store;
}
;
template <class T, int Items, int Lanes = 32, auto...> __WAVELIFT_COLLECTIVE(WarpExchange)
__WAVELIFT_METHODS __WAVELIFT_EXCHANGES;
}
;
template <class T, int Items, int Lanes = 32, class Value = NullType, int = 0>
__WAVELIFT_COLLECTIVE(WarpMergeSort)
__WAVELIFT_METHODS Sort, StableSort;
}
;

int RowMajorTid(int, int, int);
unsigned LaneId(), WarpId(), LaneMaskLt(), LaneMaskLe(), LaneMaskGt(), LaneMaskGe();
template <int> unsigned WarpMask(unsigned);
template <int, class T> T ShuffleUp(T, ...);
template <int, class T> T ShuffleDown(T, ...);
template <int, class T> T ShuffleIndex(T, ...);
template <CacheLoadModifier, class T> __wavelift_plain<T> ThreadLoad(T *);
template <CacheStoreModifier> void ThreadStore(...);
template <int> void LoadDirectStriped(...);
template <int> void StoreDirectStriped(...);
__WAVELIFT_METHODS LoadDirectBlocked, StoreDirectBlocked, LoadDirectWarpStriped,
    StoreDirectWarpStriped;

#define __WAVELIFT_ITERATOR(name)                                                                  \
  struct name {                                                                                    \
    name(...);                                                                                     \
    T operator*() const, operator[](long) const;                                                   \
    name operator+(long) const;                                                                    \
  };
template <class T, class...>
__WAVELIFT_ITERATOR(CountingInputIterator)
template <class T, class...>
__WAVELIFT_ITERATOR(ConstantInputIterator)
template <class T, class...>
__WAVELIFT_ITERATOR(TransformInputIterator)
template <class T = int, class...>
__WAVELIFT_ITERATOR(DiscardOutputIterator)
template <class, class = long, class T = int>
__WAVELIFT_ITERATOR(ArgIndexInputIterator)
template <CacheLoadModifier, class T, class...>
__WAVELIFT_ITERATOR(CacheModifiedInputIterator)
#undef __WAVELIFT_ITERATOR

#define __WAVELIFT_WHOLE(name, ...)                                                                \
  struct name {                                                                                    \
    static __WAVELIFT_RETURNING(cudaError_t)                                                       \
    __VA_ARGS__;                                                                                   \
  };
#define __WAVELIFT_SORTS(prefix)                                                                   \
  prefix##Keys, prefix##Pairs, prefix##KeysDescending, prefix##PairsDescending
__WAVELIFT_WHOLE(DeviceReduce, Sum, Min, Max, ArgMin, ArgMax, Reduce, ReduceByKey, TransformReduce)
__WAVELIFT_WHOLE(DeviceSegmentedReduce, Sum, Min, Max, ArgMin, ArgMax, Reduce)
__WAVELIFT_WHOLE(DeviceScan, __WAVELIFT_SCANS, InclusiveSumByKey, ExclusiveSumByKey,
                 InclusiveScanByKey, ExclusiveScanByKey)
__WAVELIFT_WHOLE(DeviceRadixSort, __WAVELIFT_SORTS(Sort))
__WAVELIFT_WHOLE(DeviceSegmentedRadixSort, __WAVELIFT_SORTS(Sort))
__WAVELIFT_WHOLE(DeviceSegmentedSort, __WAVELIFT_SORTS(Sort), __WAVELIFT_SORTS(StableSort))
__WAVELIFT_WHOLE(DeviceMergeSort, SortKeys, SortPairs, SortKeysCopy, SortPairsCopy, StableSortKeys,
                 StableSortPairs)
__WAVELIFT_WHOLE(DeviceSelect, If, Flagged, FlaggedIf, Unique, UniqueByKey)
__WAVELIFT_WHOLE(DevicePartition, If, Flagged)
__WAVELIFT_WHOLE(DeviceRunLengthEncode, Encode, NonTrivialRuns)
__WAVELIFT_WHOLE(DeviceHistogram, HistogramEven, HistogramRange)
__WAVELIFT_WHOLE(DeviceAdjacentDifference, SubtractLeft, SubtractRight, SubtractLeftCopy,
                 SubtractRightCopy)
struct CachingDeviceAllocator {
  CachingDeviceAllocator(...);
  __WAVELIFT_RETURNING(cudaError_t)
  DeviceAllocate, DeviceFree, FreeAllCached;
};

} // namespace __wavelift_cub

#endif
