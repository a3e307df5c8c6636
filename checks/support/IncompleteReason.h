// The reasons for which code is left unchecked.
#pragma once

#include <cstdint>

namespace backend_tidy {

enum class IncompleteReason : uint8_t {
  // A file.
  MissingHeader,
  ParseError, ///< Also for a function that has lost statements to one.
  Encoding,
  Command, ///< Clang cannot start with its flags.
  Crash,
  NoEntry,
  Link,
  Unreadable,
  // A function.
  Unsupported,
  // A sink.
  StepBudget,
  PathLimit,
  FieldLimit,
  SolverLimit,
  UndeclaredCode,
  UnparsedCaller,
  Configuration,
  // The run.
  MissingTool,
};

} // namespace backend_tidy
