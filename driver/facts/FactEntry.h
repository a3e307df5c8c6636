// What parsing a file or a shared PCH gave, and when that still holds.
#pragma once

#include "checks/rules/Incomplete.h"
#include "driver/parse/Sharing.h"

namespace backend_tidy {

/// Bytes that are decoded only when they are needed.
struct Blob {
  std::string Bytes;
};

/// Names an entry.
struct EntryId {
  std::string Key;   ///< Says what was parsed, and how. Empty for no entry.
  std::string Stamp; ///< Says what Clang found on the disk.

  auto operator<=>(const EntryId &) const = default;
};

struct FactEntry {
  EntryId Name;
  /// What the stamp covers: all that Clang looked at, but the file itself.
  std::vector<std::string> Consulted;
  /// Hashes of the file, and of its preamble.
  std::string Source, Preamble;
  /// The PCH that it was parsed on, whose facts it leaves out.
  EntryId Base;
  /// The one that suits its preamble, even if an error kept it from use.
  EntryId Suited;
  SharedPCH Headers; ///< If it is a PCH.
  /// As in Preamble, with those of its base.
  std::vector<uint64_t> Views;
  std::vector<std::string> Inputs;
  /// As in ParsedFile.
  /// @{
  std::vector<Incomplete> Failures;
  std::set<std::string> Stubs;
  /// @}
  Blob Facts, Catalogue;
};

/// What the last run on a project was made of.
struct ProjectIndex {
  std::string Stamp; ///< Differs whenever one of its entries does.
  std::vector<std::string> Rules;
  /// The path of each source file, and the key of its entries.
  std::vector<std::pair<std::string, std::string>> Files;
};

} // namespace backend_tidy
