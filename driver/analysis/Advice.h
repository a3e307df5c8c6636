// Says what to do about a file that has failed to parse.
#pragma once

#include "checks/rules/Incomplete.h"

namespace backend_tidy {

/// \p Stubs are the file's missing headers that count as empty. \p IsAllowed
/// says whether it is under `allow-parse-errors`.
std::string adviceFor(const Incomplete &Failure,
                      const std::set<std::string> &Stubs, bool IsAllowed);

std::string adviceForShader(const Incomplete &Failure);

} // namespace backend_tidy
