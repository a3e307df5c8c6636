// The common algorithms of CUB. Each takes any arguments, and the analysis
// treats it as it does any function without a body.
#pragma once

#include "Language.h"

#include <cuda_runtime_api.h>

#define __STAND_IN_ON_DEVICE(Name)                                             \
  template <class... Options, class... Arguments>                              \
  static cudaError_t Name(Arguments &&...);
#define __STAND_IN_IN_GROUP(Result, Name)                                      \
  template <class... Arguments> Result Name(Arguments &&...);
#define __STAND_IN_GROUP(Name)                                                 \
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
  __STAND_IN_GROUP(BlockReduce)
  __STAND_IN_IN_GROUP(T, Reduce)
  __STAND_IN_IN_GROUP(T, Sum)
};
template <class T, auto...> struct WarpReduce {
  __STAND_IN_GROUP(WarpReduce)
  __STAND_IN_IN_GROUP(T, Reduce)
  __STAND_IN_IN_GROUP(T, Sum)
};
template <class T, auto...> struct BlockScan {
  __STAND_IN_GROUP(BlockScan)
  __STAND_IN_IN_GROUP(void, ExclusiveScan)
  __STAND_IN_IN_GROUP(void, ExclusiveSum)
  __STAND_IN_IN_GROUP(void, InclusiveScan)
  __STAND_IN_IN_GROUP(void, InclusiveSum)
};

struct DeviceScan {
  __STAND_IN_ON_DEVICE(ExclusiveScan)
  __STAND_IN_ON_DEVICE(ExclusiveSum)
  __STAND_IN_ON_DEVICE(InclusiveScan)
  __STAND_IN_ON_DEVICE(InclusiveSum)
};
struct DeviceRadixSort {
  __STAND_IN_ON_DEVICE(SortKeys)
  __STAND_IN_ON_DEVICE(SortKeysDescending)
  __STAND_IN_ON_DEVICE(SortPairs)
  __STAND_IN_ON_DEVICE(SortPairsDescending)
};
struct DeviceSegmentedRadixSort : DeviceRadixSort {};
struct DeviceReduce {
  __STAND_IN_ON_DEVICE(Max)
  __STAND_IN_ON_DEVICE(Min)
  __STAND_IN_ON_DEVICE(Reduce)
  __STAND_IN_ON_DEVICE(ReduceByKey)
  __STAND_IN_ON_DEVICE(Sum)
};
struct DeviceSegmentedReduce : DeviceReduce {};
struct DeviceSelect {
  __STAND_IN_ON_DEVICE(Flagged)
  __STAND_IN_ON_DEVICE(If)
  __STAND_IN_ON_DEVICE(Unique)
};
struct DeviceRunLengthEncode {
  __STAND_IN_ON_DEVICE(Encode)
};

} // namespace cub

#undef __STAND_IN_GROUP
#undef __STAND_IN_IN_GROUP
#undef __STAND_IN_ON_DEVICE
