// Runs another program and waits for it. Threads may do so at once.
#pragma once

#include <string>
#include <vector>

namespace backend_tidy {

using Words = std::vector<std::string>;

struct Limits {
  unsigned Seconds = 60;
  unsigned Megabytes = 4096; ///< Resident.
};

struct Launch {
  Words Arguments; ///< The first is a path.
  std::string Directory = {};
  /// Takes both outputs. Without one, they go to our standard error.
  std::string OutputFile = {};
  /// In addition to ours.
  std::vector<std::pair<std::string, std::string>> Environment = {};
  /// With limits, it is ended along with all that it has started.
  const Limits *Within = nullptr;
  /// With an output file: its standard input, and what takes its standard
  /// output instead.
  /// @{
  std::string InputFile = "/dev/null";
  std::string ResultFile = {};
  /// @}
};

struct Ending {
  bool Succeeded = false;
  /// Such as "exited with status 3".
  std::string How;
};

Ending run(const Launch &What);

} // namespace backend_tidy
