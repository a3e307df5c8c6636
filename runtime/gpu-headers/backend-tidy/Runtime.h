// The runtime API that CUDA and HIP share. GPU(Name) gives a name its prefix,
// and GPU_STREAM and GPU_EVENT are the tags of those two handles.
#include "Language.h"

typedef enum __STAND_IN(Error) {
  __STAND_IN(Success) = 0,
  __STAND_IN(ErrorInvalidValue) = 1,
  __STAND_IN(ErrorMemoryAllocation) = 2,
  __STAND_IN(ErrorInitializationError) = 3,
  __STAND_IN(ErrorInvalidConfiguration) = 9,
  __STAND_IN(ErrorInsufficientDriver) = 35,
  __STAND_IN(ErrorNoDevice) = 100,
  __STAND_IN(ErrorInvalidDevice) = 101,
  __STAND_IN(ErrorNotReady) = 600,
  __STAND_IN(ErrorPeerAccessAlreadyEnabled) = 704,
  __STAND_IN(ErrorAssert) = 710,
  __STAND_IN(ErrorNotSupported) = 801,
  __STAND_IN(ErrorUnknown) = 999,
} __STAND_IN(Error_t);

typedef struct __STAND_IN_STREAM *__STAND_IN(Stream_t);
typedef struct __STAND_IN_EVENT *__STAND_IN(Event_t);
typedef struct __STAND_IN(GraphTag) * __STAND_IN(Graph_t);
typedef struct __STAND_IN(GraphExecTag) * __STAND_IN(GraphExec_t);
typedef struct __STAND_IN(GraphNodeTag) * __STAND_IN(GraphNode_t);
typedef struct __STAND_IN(MemPoolTag) * __STAND_IN(MemPool_t);
typedef struct __STAND_IN(UserObjectTag) * __STAND_IN(UserObject_t);
typedef unsigned long long __STAND_IN(TextureObject_t);
typedef void (*__STAND_IN(HostFn_t))(void *);
typedef void (*__STAND_IN(StreamCallback_t))(__STAND_IN(Stream_t),
                                             __STAND_IN(Error_t), void *);
typedef struct {
  char reserved[64];
} __STAND_IN(IpcMemHandle_t), __STAND_IN(IpcEventHandle_t);

typedef enum __STAND_IN(MemcpyKind) {
  __STAND_IN(MemcpyHostToHost),
  __STAND_IN(MemcpyHostToDevice),
  __STAND_IN(MemcpyDeviceToHost),
  __STAND_IN(MemcpyDeviceToDevice),
  __STAND_IN(MemcpyDefault),
} __STAND_IN(MemcpyKind);

typedef enum __STAND_IN(StreamCaptureMode) {
  __STAND_IN(StreamCaptureModeGlobal),
  __STAND_IN(StreamCaptureModeThreadLocal),
  __STAND_IN(StreamCaptureModeRelaxed),
} __STAND_IN(StreamCaptureMode);

typedef enum __STAND_IN(StreamCaptureStatus) {
  __STAND_IN(StreamCaptureStatusNone),
  __STAND_IN(StreamCaptureStatusActive),
  __STAND_IN(StreamCaptureStatusInvalidated),
} __STAND_IN(StreamCaptureStatus);

typedef enum __STAND_IN(FuncAttribute) {
  __STAND_IN(FuncAttributeMaxDynamicSharedMemorySize) = 8,
  __STAND_IN(FuncAttributePreferredSharedMemoryCarveout),
} __STAND_IN(FuncAttribute);

typedef enum __STAND_IN(FuncCache) {
  __STAND_IN(FuncCachePreferNone),
  __STAND_IN(FuncCachePreferShared),
  __STAND_IN(FuncCachePreferL1),
  __STAND_IN(FuncCachePreferEqual),
} __STAND_IN(FuncCache);

enum {
  __STAND_IN(EventDefault) = 0,
  __STAND_IN(EventBlockingSync) = 1,
  __STAND_IN(EventDisableTiming) = 2,
  __STAND_IN(EventInterprocess) = 4,
  __STAND_IN(EventRecordDefault) = 0,
  __STAND_IN(EventRecordExternal) = 1,
  __STAND_IN(EventWaitDefault) = 0,
  __STAND_IN(EventWaitExternal) = 1,
  __STAND_IN(StreamDefault) = 0,
  __STAND_IN(StreamNonBlocking) = 1,
  __STAND_IN(HostRegisterDefault) = 0,
  __STAND_IN(HostRegisterPortable) = 1,
  __STAND_IN(HostRegisterMapped) = 2,
  __STAND_IN(IpcMemLazyEnablePeerAccess) = 1,
  __STAND_IN(MemAttachGlobal) = 1,
  __STAND_IN(UserObjectNoDestructorSync) = 1,
  __STAND_IN(GraphUserObjectMove) = 1,
  __STAND_IN(CpuDeviceId) = -1,
};

typedef struct __STAND_IN(DeviceProp) {
  char name[256];
  size_t totalGlobalMem, totalConstMem, sharedMemPerBlock,
      sharedMemPerBlockOptin, sharedMemPerMultiprocessor, textureAlignment;
  int major, minor, warpSize, multiProcessorCount, regsPerBlock,
      regsPerMultiprocessor, maxThreadsPerBlock, maxThreadsPerMultiProcessor,
      maxBlocksPerMultiProcessor, maxThreadsDim[3], maxGridSize[3], l2CacheSize,
      clockRate, memoryBusWidth, integrated, cooperativeLaunch, pciBusID,
      pciDeviceID, pciDomainID;
  char gcnArchName[256];
} __STAND_IN(DeviceProp), __STAND_IN(DeviceProp_t);

typedef struct __STAND_IN(FuncAttributes) {
  size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
  int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion,
      maxDynamicSharedSizeBytes;
} __STAND_IN(FuncAttributes);

#ifdef __cplusplus
#define __STAND_IN_OR_0 = 0
extern "C" {
#else
#define __STAND_IN_OR_0
#endif
#define __STAND_IN_API(Name, ...)                                              \
  __STAND_IN(Error_t) __STAND_IN(Name)(__VA_ARGS__);

const char *__STAND_IN(GetErrorName)(__STAND_IN(Error_t));
const char *__STAND_IN(GetErrorString)(__STAND_IN(Error_t));
__STAND_IN_API(GetLastError, void)
__STAND_IN_API(PeekAtLastError, void)
__STAND_IN_API(DriverGetVersion, int *)
__STAND_IN_API(RuntimeGetVersion, int *)

__STAND_IN_API(GetDeviceCount, int *)
__STAND_IN_API(GetDevice, int *)
__STAND_IN_API(SetDevice, int)
__STAND_IN_API(GetDeviceProperties, __STAND_IN(DeviceProp) *, int)
__STAND_IN_API(DeviceGetAttribute, int *, int, int)
__STAND_IN_API(DeviceSynchronize, void)
__STAND_IN_API(DeviceReset, void)
__STAND_IN_API(DeviceCanAccessPeer, int *, int, int)
__STAND_IN_API(DeviceEnablePeerAccess, int, unsigned)
__STAND_IN_API(DeviceGetStreamPriorityRange, int *, int *)

__STAND_IN_API(StreamCreate, __STAND_IN(Stream_t) *)
__STAND_IN_API(StreamCreateWithFlags, __STAND_IN(Stream_t) *, unsigned)
__STAND_IN_API(StreamCreateWithPriority, __STAND_IN(Stream_t) *, unsigned, int)
__STAND_IN_API(StreamDestroy, __STAND_IN(Stream_t))
__STAND_IN_API(StreamQuery, __STAND_IN(Stream_t))
__STAND_IN_API(StreamSynchronize, __STAND_IN(Stream_t))
__STAND_IN_API(StreamGetPriority, __STAND_IN(Stream_t), int *)
__STAND_IN_API(StreamWaitEvent, __STAND_IN(Stream_t), __STAND_IN(Event_t),
               unsigned __STAND_IN_OR_0)
__STAND_IN_API(StreamAddCallback, __STAND_IN(Stream_t),
               __STAND_IN(StreamCallback_t), void *, unsigned)
__STAND_IN_API(StreamIsCapturing, __STAND_IN(Stream_t),
               __STAND_IN(StreamCaptureStatus) *)
__STAND_IN_API(StreamGetCaptureInfo, __STAND_IN(Stream_t),
               __STAND_IN(StreamCaptureStatus) *,
               unsigned long long *__STAND_IN_OR_0, ...)
__STAND_IN_API(StreamGetCaptureInfo_v2, __STAND_IN(Stream_t), ...)
__STAND_IN_API(UserObjectCreate, __STAND_IN(UserObject_t) *, void *,
               __STAND_IN(HostFn_t), unsigned, unsigned)
__STAND_IN_API(UserObjectRelease, __STAND_IN(UserObject_t), unsigned)
__STAND_IN_API(GraphRetainUserObject, __STAND_IN(Graph_t),
               __STAND_IN(UserObject_t), unsigned, unsigned)
__STAND_IN_API(ThreadExchangeStreamCaptureMode, __STAND_IN(StreamCaptureMode) *)
__STAND_IN_API(LaunchHostFunc, __STAND_IN(Stream_t), __STAND_IN(HostFn_t),
               void *)

__STAND_IN_API(EventCreate, __STAND_IN(Event_t) *, unsigned __STAND_IN_OR_0)
__STAND_IN_API(EventCreateWithFlags, __STAND_IN(Event_t) *, unsigned)
__STAND_IN_API(EventDestroy, __STAND_IN(Event_t))
__STAND_IN_API(EventQuery, __STAND_IN(Event_t))
__STAND_IN_API(EventSynchronize, __STAND_IN(Event_t))
__STAND_IN_API(EventRecord, __STAND_IN(Event_t),
               __STAND_IN(Stream_t) __STAND_IN_OR_0)
__STAND_IN_API(EventRecordWithFlags, __STAND_IN(Event_t), __STAND_IN(Stream_t),
               unsigned)
__STAND_IN_API(EventElapsedTime, float *, __STAND_IN(Event_t),
               __STAND_IN(Event_t))
__STAND_IN_API(IpcGetEventHandle, __STAND_IN(IpcEventHandle_t) *,
               __STAND_IN(Event_t))
__STAND_IN_API(IpcOpenEventHandle, __STAND_IN(Event_t) *,
               __STAND_IN(IpcEventHandle_t))
__STAND_IN_API(IpcGetMemHandle, __STAND_IN(IpcMemHandle_t) *, void *)
__STAND_IN_API(IpcOpenMemHandle, void **, __STAND_IN(IpcMemHandle_t), unsigned)
__STAND_IN_API(IpcCloseMemHandle, void *)

__STAND_IN_API(Free, void *)
__STAND_IN_API(FreeAsync, void *, __STAND_IN(Stream_t))
__STAND_IN_API(FreeHost, void *)
__STAND_IN_API(HostRegister, void *, size_t, unsigned)
__STAND_IN_API(HostUnregister, void *)
__STAND_IN_API(MemGetInfo, size_t *, size_t *)
__STAND_IN_API(Memcpy, void *, const void *, size_t, __STAND_IN(MemcpyKind))
__STAND_IN_API(MemcpyAsync, void *, const void *, size_t,
               __STAND_IN(MemcpyKind), __STAND_IN(Stream_t) __STAND_IN_OR_0)
__STAND_IN_API(Memcpy2DAsync, void *, size_t, const void *, size_t, size_t,
               size_t, __STAND_IN(MemcpyKind),
               __STAND_IN(Stream_t) __STAND_IN_OR_0)
__STAND_IN_API(MemcpyPeerAsync, void *, int, const void *, int, size_t,
               __STAND_IN(Stream_t) __STAND_IN_OR_0)
__STAND_IN_API(Memset, void *, int, size_t)
__STAND_IN_API(MemsetAsync, void *, int, size_t,
               __STAND_IN(Stream_t) __STAND_IN_OR_0)

// Clang calls one of the first two for a launch's chevrons.
__STAND_IN_API(ConfigureCall, dim3, dim3, size_t __STAND_IN_OR_0,
               __STAND_IN(Stream_t) __STAND_IN_OR_0)
__STAND_IN(Error_t)
__STAND_IN_PUSH_CONFIGURATION(dim3, dim3, size_t __STAND_IN_OR_0,
                              __STAND_IN(Stream_t) __STAND_IN_OR_0);
__STAND_IN_API(LaunchKernel, const void *, dim3, dim3, void **,
               size_t __STAND_IN_OR_0, __STAND_IN(Stream_t) __STAND_IN_OR_0)
__STAND_IN_API(LaunchCooperativeKernel, const void *, dim3, dim3, void **,
               size_t __STAND_IN_OR_0, __STAND_IN(Stream_t) __STAND_IN_OR_0)

#ifdef __cplusplus
} // extern "C"

#define __STAND_IN_TEMPLATE template <class T> __STAND_IN_API
__STAND_IN_TEMPLATE(Malloc, T **, size_t)
__STAND_IN_TEMPLATE(MallocAsync, T **, size_t, __STAND_IN(Stream_t))
__STAND_IN_TEMPLATE(MallocHost, T **, size_t, unsigned = 0)
__STAND_IN_TEMPLATE(MallocManaged, T **, size_t, unsigned = 1)
__STAND_IN_TEMPLATE(HostAlloc, T **, size_t, unsigned)
__STAND_IN_TEMPLATE(HostGetDevicePointer, T **, void *, unsigned)
__STAND_IN_TEMPLATE(MemcpyToSymbol, const T &, const void *, size_t, ...)
__STAND_IN_TEMPLATE(MemcpyToSymbolAsync, const T &, const void *, size_t, ...)
__STAND_IN_TEMPLATE(FuncSetAttribute, T *, __STAND_IN(FuncAttribute), int)
__STAND_IN_TEMPLATE(FuncGetAttributes, __STAND_IN(FuncAttributes) *, T *)
__STAND_IN_TEMPLATE(FuncSetCacheConfig, T *, __STAND_IN(FuncCache))
__STAND_IN_TEMPLATE(OccupancyMaxActiveBlocksPerMultiprocessor, int *, T, int,
                    size_t)
__STAND_IN_TEMPLATE(OccupancyMaxPotentialBlockSize, int *, int *, T, size_t = 0,
                    int = 0)
#undef __STAND_IN_TEMPLATE
#endif

#undef __STAND_IN_API
#undef __STAND_IN_OR_0
#undef __STAND_IN_PUSH_CONFIGURATION
#undef __STAND_IN_EVENT
#undef __STAND_IN_STREAM
#undef __STAND_IN
