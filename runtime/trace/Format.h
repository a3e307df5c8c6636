// What the shim and `backend-tidy verify` agree on. The format is private.
//
// Each process writes a file of its own into the folder that TraceVariable
// names. A line is a record, whose fields are separated by tabs:
//
//   stack   ID  MODULE  ADDRESS  MODULE  ADDRESS ...   (innermost frame first)
//   EVENT   ID  SUBJECT  CODE  DETAIL
//
// A stack comes before the first event that names it. Zero bytes fill the rest
// of the file.
#pragma once

#include <cstdint>

namespace backend_tidy::trace {

inline constexpr const char *TraceVariable = "BACKEND_TIDY_TRACE";
/// At 1, the layer instruments compute shaders.
inline constexpr const char *InstrumentVariable = "BACKEND_TIDY_INSTRUMENT";
/// Addresses in a witness's program, as its file counts them.
inline constexpr const char *LineVariable = "BACKEND_TIDY_LINE";

/// The first byte of a record.
enum class Event : char {
  Stack = 's',
  Call = 'c',      ///< A sink was called, validly or not.
  Violation = 'v', ///< Its code is a VUID, or one of those below.
  Kernel = 'k',    ///< Its detail is the four counts of a KernelTrace.

  // A witness's progress.
  NoDevice = 'n',
  Step = 't',    ///< Its subject names the part of the input that is made next.
  StandIn = 'i', ///< Its subject is a missing function, or an invalid call.
  Begin = 'b',   ///< The input is made, and the call starts.
  Return = 'r',
  Uncaught = 'u',
  Crash = 'x',
  Null = '0',   ///< A factory has given no object.
  Needed = 'e', ///< Its subject is missing, and nothing may stand in for it.
  /// One of the addresses in LineVariable was executed, or the line of a shader
  /// that its subject gives as FILE:LINE.
  Line = 'l',
  /// A shader has run without instrumentation, for the reason in its detail.
  Unwatched = 'w',
};

inline constexpr const char *NoStorageCode = "no-storage";
inline constexpr const char *VersionCounterCode = "version-counter";
inline constexpr const char *StridesCode = "strides";
inline constexpr const char *ChangedStridesCode = "changed-strides";
inline constexpr const char *FaultyCopyCode = "faulty-copy";
/// Its subject is the local variable that has died, if it is one.
inline constexpr const char *DeadMemoryCode = "dead-memory";
/// Its subject is the type of the structure, unless that is chained.
inline constexpr const char *StructureTypeCode = "structure-type";
/// A tensor or a result is not what another run, or the input, has shown.
inline constexpr const char *DifferenceCode = "difference";
inline constexpr const char *DivisionCode = "division";
/// Their subject is a shader's FILE:LINE.
/// @{
inline constexpr const char *KernelBarrierCode = "vulkan-kernel-barrier";
inline constexpr const char *KernelBoundsCode = "vulkan-kernel-bounds";
inline constexpr const char *KernelRaceCode = "vulkan-kernel-race";
/// @}
/// Of a crash.
inline constexpr const char *AbortCode = "abort";
/// For a configured sink without a VUID.
inline constexpr const char *ZeroCode = "zero";

/// 0 stands for none.
using StackId = uint32_t;

} // namespace backend_tidy::trace
