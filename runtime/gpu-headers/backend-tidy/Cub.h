// The common algorithms of CUB. Each takes any arguments, and the analysis
// treats it as it does any function without a body.
#pragma once

#include "Language.h"

#include <cuda_runtime_api.h>

#define GPU_ON_DEVICE(Name)                                                    \
  template <class... Options, class... Arguments>                              \
  static cudaError_t Name(Arguments &&...);
#define GPU_IN_GROUP(Result, Name)                                             \
  template <class... Arguments> Result Name(Arguments &&...);
#define GPU_GROUP(Name)                                                        \
  struct TempStorage {};                                                       \
  Name();                                                                      \
  explicit Name(TempStorage &);

namespace cub {

enum BlockReduceAlgorithm {
  BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY,
  BLOCK_REDUCE_RAKING,
  BLOCK_REDUCE_WARP_REDUCTIONS
};
enum BlockScanAlgorithm {
  BLOCK_SCAN_RAKING,
  BLOCK_SCAN_RAKING_MEMOIZE,
  BLOCK_SCAN_WARP_SCANS
};

template <class K, class V> struct KeyValuePair {
  KeyValuePair() = default;
  KeyValuePair(const K &, const V &);
  K key;
  V value;
};

struct BinaryOperator {
  template <class T> T operator()(const T &, const T &) const;
};
struct Sum : BinaryOperator {};
struct Min : BinaryOperator {};
struct Max : BinaryOperator {};
struct ArgMin : BinaryOperator {};
struct ArgMax : BinaryOperator {};

template <class T, auto...> struct BlockReduce {
  GPU_GROUP(BlockReduce)
  GPU_IN_GROUP(T, Reduce)
  GPU_IN_GROUP(T, Sum)
};
template <class T, auto...> struct WarpReduce {
  GPU_GROUP(WarpReduce)
  GPU_IN_GROUP(T, Reduce)
  GPU_IN_GROUP(T, Sum)
};
template <class T, auto...> struct BlockScan {
  GPU_GROUP(BlockScan)
  GPU_IN_GROUP(void, ExclusiveScan)
  GPU_IN_GROUP(void, ExclusiveSum)
  GPU_IN_GROUP(void, InclusiveScan)
  GPU_IN_GROUP(void, InclusiveSum)
};

struct DeviceScan {
  GPU_ON_DEVICE(ExclusiveScan)
  GPU_ON_DEVICE(ExclusiveSum)
  GPU_ON_DEVICE(InclusiveScan)
  GPU_ON_DEVICE(InclusiveSum)
};
struct DeviceRadixSort {
  GPU_ON_DEVICE(SortKeys)
  GPU_ON_DEVICE(SortKeysDescending)
  GPU_ON_DEVICE(SortPairs)
  GPU_ON_DEVICE(SortPairsDescending)
};
struct DeviceSegmentedRadixSort : DeviceRadixSort {};
struct DeviceReduce {
  GPU_ON_DEVICE(Max)
  GPU_ON_DEVICE(Min)
  GPU_ON_DEVICE(Reduce)
  GPU_ON_DEVICE(ReduceByKey)
  GPU_ON_DEVICE(Sum)
};
struct DeviceSegmentedReduce : DeviceReduce {};
struct DeviceSelect {
  GPU_ON_DEVICE(Flagged)
  GPU_ON_DEVICE(If)
  GPU_ON_DEVICE(Unique)
};
struct DeviceRunLengthEncode {
  GPU_ON_DEVICE(Encode)
};

} // namespace cub

#undef GPU_GROUP
#undef GPU_IN_GROUP
#undef GPU_ON_DEVICE
