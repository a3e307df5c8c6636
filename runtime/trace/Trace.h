// Records events so that they outlive a crash of the process.
#pragma once

#include "runtime/trace/Format.h"

#include <string_view>

#pragma GCC visibility push(default)
namespace backend_tidy::trace {

/// The calling thread's stack; none while no trace is being written.
StackId captureStack();

/// A violation is also kept for shim::takeViolations().
void record(Event Kind, StackId Where = 0, std::string_view Subject = {},
            std::string_view Code = {}, std::string_view Detail = {});

} // namespace backend_tidy::trace
#pragma GCC visibility pop
