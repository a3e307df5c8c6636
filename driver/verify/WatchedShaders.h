// Joins what a program's instrumented shaders have recorded to findings.
#pragma once

#include "driver/analysis/ProjectAnalysis.h"
#include "driver/verify/Attribution.h"

namespace backend_tidy::verify {

inline bool isShaderFault(const TraceRecord &One) {
  return One.Kind == trace::Event::Violation &&
         One.Code.starts_with("vulkan-kernel-");
}

/// Gives each finding in a shader its verdict, and lists the shaders that were
/// not watched. Returns the faults that no finding explains.
std::vector<Finding> judgeShaders(llvm::ArrayRef<TraceRecord> Records,
                                  Attribution &Stacks,
                                  const Configuration &Config,
                                  const std::string &Command,
                                  ProjectAnalysis &Whole);

} // namespace backend_tidy::verify
