// Says why a path to a sink has shown no fault.
#pragma once

#include "checks/rules/QueryContext.h"

namespace backend_tidy {

/// \p Checker is the one whose query has just run.
std::vector<Note> explain(const flow::DeadEnd &End, QueryContext &Context,
                          SinkChecker &Checker);

} // namespace backend_tidy
