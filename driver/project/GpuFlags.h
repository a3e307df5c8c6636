// The flags with which Clang parses CUDA and HIP, with or without their SDKs.
#pragma once

#include "driver/project/Database.h"

namespace backend_tidy {

enum class GpuLanguage : uint8_t { None, Cuda, Hip };

GpuLanguage languageOf(const SourceFile &File);
/// It holds our own headers for CUDA and HIP.
std::string standInFolder();
/// Looks where Clang does. A folder that the command names is the only one.
bool hasSdk(const SourceFile &File, GpuLanguage Language);

/// Leaves only the host's side of a CUDA or HIP file. Without an SDK, gives it
/// the stand-in headers. Returns whether it has.
bool addGpuFlags(SourceFile &File, GpuLanguage Language);

/// For a file of any language. A stand-in serves only where no other folder has
/// the header.
void offerStandInHeaders(SourceFile &File);

} // namespace backend_tidy
