// What parsing a file or a layer of headers gave, and when that still holds.
#pragma once

#include "checks/Gap.h"
#include "driver/parse/Sharing.h"

namespace backend_tidy::cache {

/// Bytes that are decoded only when they are needed.
struct Blob {
  std::string Bytes;
};

/// Names an entry.
struct Link {
  std::string Key;   ///< Says what was parsed, and how. Empty for no entry.
  std::string Stamp; ///< Says what Clang found on the disk.

  auto operator<=>(const Link &) const = default;
};

struct Entry {
  Link Name;
  /// What the stamp covers: all that Clang looked at, but the file itself.
  std::vector<std::string> Consulted;
  /// Hashes of the file, and of its preamble.
  std::string Source, Preamble;
  /// The layer that it was parsed on, whose facts it leaves out.
  Link Base;
  /// The one that suits its preamble, even if an error kept it from use.
  Link Suited;
  Layer Headers; ///< If it is a layer.
  /// As in Preamble, with those of its base.
  std::vector<uint64_t> Views;
  std::vector<std::string> Inputs;
  /// As in ParsedFile.
  /// @{
  std::vector<Gap> Failures;
  std::set<std::string> Stubs;
  /// @}
  Blob Facts, Catalogue;
};

/// What the last run on a project was made of.
struct Roster {
  std::string Stamp; ///< Differs whenever one of its entries does.
  std::vector<std::string> Rules;
  /// The path of each source file, and the key of its entries.
  std::vector<std::pair<std::string, std::string>> Files;
};

} // namespace backend_tidy::cache
