// The runtime API that CUDA and HIP share. GPU(Name) gives a name its prefix,
// and GPU_STREAM and GPU_EVENT are the tags of those two handles.
#include "Language.h"

typedef enum GPU(Error) {
  GPU(Success) = 0,
  GPU(ErrorInvalidValue) = 1,
  GPU(ErrorMemoryAllocation) = 2,
  GPU(ErrorInitializationError) = 3,
  GPU(ErrorInvalidConfiguration) = 9,
  GPU(ErrorInsufficientDriver) = 35,
  GPU(ErrorNoDevice) = 100,
  GPU(ErrorInvalidDevice) = 101,
  GPU(ErrorNotReady) = 600,
  GPU(ErrorPeerAccessAlreadyEnabled) = 704,
  GPU(ErrorAssert) = 710,
  GPU(ErrorNotSupported) = 801,
  GPU(ErrorUnknown) = 999,
} GPU(Error_t);

typedef struct GPU_STREAM *GPU(Stream_t);
typedef struct GPU_EVENT *GPU(Event_t);
typedef struct GPU(GraphTag) * GPU(Graph_t);
typedef struct GPU(GraphExecTag) * GPU(GraphExec_t);
typedef struct GPU(GraphNodeTag) * GPU(GraphNode_t);
typedef struct GPU(MemPoolTag) * GPU(MemPool_t);
typedef struct GPU(UserObjectTag) * GPU(UserObject_t);
typedef unsigned long long GPU(TextureObject_t);
typedef void (*GPU(HostFn_t))(void *);
typedef void (*GPU(StreamCallback_t))(GPU(Stream_t), GPU(Error_t), void *);
typedef struct {
  char reserved[64];
} GPU(IpcMemHandle_t), GPU(IpcEventHandle_t);

typedef enum GPU(MemcpyKind) {
  GPU(MemcpyHostToHost),
  GPU(MemcpyHostToDevice),
  GPU(MemcpyDeviceToHost),
  GPU(MemcpyDeviceToDevice),
  GPU(MemcpyDefault),
} GPU(MemcpyKind);

typedef enum GPU(StreamCaptureMode) {
  GPU(StreamCaptureModeGlobal),
  GPU(StreamCaptureModeThreadLocal),
  GPU(StreamCaptureModeRelaxed),
} GPU(StreamCaptureMode);

typedef enum GPU(StreamCaptureStatus) {
  GPU(StreamCaptureStatusNone),
  GPU(StreamCaptureStatusActive),
  GPU(StreamCaptureStatusInvalidated),
} GPU(StreamCaptureStatus);

typedef enum GPU(FuncAttribute) {
  GPU(FuncAttributeMaxDynamicSharedMemorySize) = 8,
  GPU(FuncAttributePreferredSharedMemoryCarveout),
} GPU(FuncAttribute);

typedef enum GPU(FuncCache) {
  GPU(FuncCachePreferNone),
  GPU(FuncCachePreferShared),
  GPU(FuncCachePreferL1),
  GPU(FuncCachePreferEqual),
} GPU(FuncCache);

enum {
  GPU(EventDefault) = 0,
  GPU(EventBlockingSync) = 1,
  GPU(EventDisableTiming) = 2,
  GPU(EventInterprocess) = 4,
  GPU(EventRecordDefault) = 0,
  GPU(EventRecordExternal) = 1,
  GPU(EventWaitDefault) = 0,
  GPU(EventWaitExternal) = 1,
  GPU(StreamDefault) = 0,
  GPU(StreamNonBlocking) = 1,
  GPU(HostRegisterDefault) = 0,
  GPU(HostRegisterPortable) = 1,
  GPU(HostRegisterMapped) = 2,
  GPU(IpcMemLazyEnablePeerAccess) = 1,
  GPU(MemAttachGlobal) = 1,
  GPU(UserObjectNoDestructorSync) = 1,
  GPU(GraphUserObjectMove) = 1,
  GPU(CpuDeviceId) = -1,
};

typedef struct GPU(DeviceProp) {
  char name[256];
  size_t totalGlobalMem, totalConstMem, sharedMemPerBlock,
      sharedMemPerBlockOptin, sharedMemPerMultiprocessor, textureAlignment;
  int major, minor, warpSize, multiProcessorCount, regsPerBlock,
      regsPerMultiprocessor, maxThreadsPerBlock, maxThreadsPerMultiProcessor,
      maxBlocksPerMultiProcessor, maxThreadsDim[3], maxGridSize[3], l2CacheSize,
      clockRate, memoryBusWidth, integrated, cooperativeLaunch, pciBusID,
      pciDeviceID, pciDomainID;
  char gcnArchName[256];
} GPU(DeviceProp), GPU(DeviceProp_t);

typedef struct GPU(FuncAttributes) {
  size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
  int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion,
      maxDynamicSharedSizeBytes;
} GPU(FuncAttributes);

#ifdef __cplusplus
#define GPU_OR_0 = 0
extern "C" {
#else
#define GPU_OR_0
#endif
#define GPU_API(Name, ...) GPU(Error_t) GPU(Name)(__VA_ARGS__);

const char *GPU(GetErrorName)(GPU(Error_t));
const char *GPU(GetErrorString)(GPU(Error_t));
GPU_API(GetLastError, void)
GPU_API(PeekAtLastError, void)
GPU_API(DriverGetVersion, int *)
GPU_API(RuntimeGetVersion, int *)

GPU_API(GetDeviceCount, int *)
GPU_API(GetDevice, int *)
GPU_API(SetDevice, int)
GPU_API(GetDeviceProperties, GPU(DeviceProp) *, int)
GPU_API(DeviceGetAttribute, int *, int, int)
GPU_API(DeviceSynchronize, void)
GPU_API(DeviceReset, void)
GPU_API(DeviceCanAccessPeer, int *, int, int)
GPU_API(DeviceEnablePeerAccess, int, unsigned)
GPU_API(DeviceGetStreamPriorityRange, int *, int *)

GPU_API(StreamCreate, GPU(Stream_t) *)
GPU_API(StreamCreateWithFlags, GPU(Stream_t) *, unsigned)
GPU_API(StreamCreateWithPriority, GPU(Stream_t) *, unsigned, int)
GPU_API(StreamDestroy, GPU(Stream_t))
GPU_API(StreamQuery, GPU(Stream_t))
GPU_API(StreamSynchronize, GPU(Stream_t))
GPU_API(StreamGetPriority, GPU(Stream_t), int *)
GPU_API(StreamWaitEvent, GPU(Stream_t), GPU(Event_t), unsigned GPU_OR_0)
GPU_API(StreamAddCallback, GPU(Stream_t), GPU(StreamCallback_t), void *,
        unsigned)
GPU_API(StreamIsCapturing, GPU(Stream_t), GPU(StreamCaptureStatus) *)
GPU_API(StreamGetCaptureInfo, GPU(Stream_t), GPU(StreamCaptureStatus) *,
        unsigned long long *GPU_OR_0, ...)
GPU_API(StreamGetCaptureInfo_v2, GPU(Stream_t), ...)
GPU_API(UserObjectCreate, GPU(UserObject_t) *, void *, GPU(HostFn_t), unsigned,
        unsigned)
GPU_API(UserObjectRelease, GPU(UserObject_t), unsigned)
GPU_API(GraphRetainUserObject, GPU(Graph_t), GPU(UserObject_t), unsigned,
        unsigned)
GPU_API(ThreadExchangeStreamCaptureMode, GPU(StreamCaptureMode) *)
GPU_API(LaunchHostFunc, GPU(Stream_t), GPU(HostFn_t), void *)

GPU_API(EventCreate, GPU(Event_t) *, unsigned GPU_OR_0)
GPU_API(EventCreateWithFlags, GPU(Event_t) *, unsigned)
GPU_API(EventDestroy, GPU(Event_t))
GPU_API(EventQuery, GPU(Event_t))
GPU_API(EventSynchronize, GPU(Event_t))
GPU_API(EventRecord, GPU(Event_t), GPU(Stream_t) GPU_OR_0)
GPU_API(EventRecordWithFlags, GPU(Event_t), GPU(Stream_t), unsigned)
GPU_API(EventElapsedTime, float *, GPU(Event_t), GPU(Event_t))
GPU_API(IpcGetEventHandle, GPU(IpcEventHandle_t) *, GPU(Event_t))
GPU_API(IpcOpenEventHandle, GPU(Event_t) *, GPU(IpcEventHandle_t))
GPU_API(IpcGetMemHandle, GPU(IpcMemHandle_t) *, void *)
GPU_API(IpcOpenMemHandle, void **, GPU(IpcMemHandle_t), unsigned)
GPU_API(IpcCloseMemHandle, void *)

GPU_API(Free, void *)
GPU_API(FreeAsync, void *, GPU(Stream_t))
GPU_API(FreeHost, void *)
GPU_API(HostRegister, void *, size_t, unsigned)
GPU_API(HostUnregister, void *)
GPU_API(MemGetInfo, size_t *, size_t *)
GPU_API(Memcpy, void *, const void *, size_t, GPU(MemcpyKind))
GPU_API(MemcpyAsync, void *, const void *, size_t, GPU(MemcpyKind),
        GPU(Stream_t) GPU_OR_0)
GPU_API(Memcpy2DAsync, void *, size_t, const void *, size_t, size_t, size_t,
        GPU(MemcpyKind), GPU(Stream_t) GPU_OR_0)
GPU_API(MemcpyPeerAsync, void *, int, const void *, int, size_t,
        GPU(Stream_t) GPU_OR_0)
GPU_API(Memset, void *, int, size_t)
GPU_API(MemsetAsync, void *, int, size_t, GPU(Stream_t) GPU_OR_0)

// Clang calls one of the first two for a launch's chevrons.
GPU_API(ConfigureCall, dim3, dim3, size_t GPU_OR_0, GPU(Stream_t) GPU_OR_0)
GPU(Error_t)
GPU_PUSH_CONFIGURATION(dim3, dim3, size_t GPU_OR_0, GPU(Stream_t) GPU_OR_0);
GPU_API(LaunchKernel, const void *, dim3, dim3, void **, size_t GPU_OR_0,
        GPU(Stream_t) GPU_OR_0)
GPU_API(LaunchCooperativeKernel, const void *, dim3, dim3, void **,
        size_t GPU_OR_0, GPU(Stream_t) GPU_OR_0)

#ifdef __cplusplus
} // extern "C"

#define GPU_TEMPLATE template <class T> GPU_API
GPU_TEMPLATE(Malloc, T **, size_t)
GPU_TEMPLATE(MallocAsync, T **, size_t, GPU(Stream_t))
GPU_TEMPLATE(MallocHost, T **, size_t, unsigned = 0)
GPU_TEMPLATE(MallocManaged, T **, size_t, unsigned = 1)
GPU_TEMPLATE(HostAlloc, T **, size_t, unsigned)
GPU_TEMPLATE(HostGetDevicePointer, T **, void *, unsigned)
GPU_TEMPLATE(MemcpyToSymbol, const T &, const void *, size_t, ...)
GPU_TEMPLATE(MemcpyToSymbolAsync, const T &, const void *, size_t, ...)
GPU_TEMPLATE(FuncSetAttribute, T *, GPU(FuncAttribute), int)
GPU_TEMPLATE(FuncGetAttributes, GPU(FuncAttributes) *, T *)
GPU_TEMPLATE(FuncSetCacheConfig, T *, GPU(FuncCache))
GPU_TEMPLATE(OccupancyMaxActiveBlocksPerMultiprocessor, int *, T, int, size_t)
GPU_TEMPLATE(OccupancyMaxPotentialBlockSize, int *, int *, T, size_t = 0,
             int = 0)
#undef GPU_TEMPLATE
#endif

#undef GPU_API
#undef GPU_OR_0
#undef GPU_PUSH_CONFIGURATION
#undef GPU_EVENT
#undef GPU_STREAM
#undef GPU
