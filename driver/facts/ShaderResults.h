// What checking one variant of a shader gave, and when that still holds.
#pragma once

#include "checks/rules/Finding.h"

namespace backend_tidy {

struct ShaderResults {
  std::vector<Finding> Findings;
  std::optional<Incomplete> Failure;
  /// As in CompiledShader.
  std::set<std::string> Included, Consulted;
  /// Of the files that were consulted.
  std::string Stamp = {};
  /// The rules have run despite the failure.
  bool IsInPart = false;
};

} // namespace backend_tidy
