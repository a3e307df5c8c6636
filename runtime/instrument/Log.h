// What an instrumented shader writes, and the faults that this shows.
//
// The shader only records. All is judged on the host afterwards, so the order
// in which a driver runs the invocations plays no part.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace backend_tidy::instrument {

/// An instruction that records.
struct Site {
  enum Category : uint8_t { Start, Barrier, Read, Write, OutOfRange };

  Category Kind;
  std::string File = {}; ///< Empty without debug information.
  uint32_t Line = 0;
  uint32_t Variable = 0;
  std::string Name = {}; ///< The variable's.

  [[nodiscard]] std::string place() const {
    return File + ":" + std::to_string(Line);
  }
};

/// The log is a buffer of words: these, then one for each site that says
/// whether it has run, then the records.
enum HeaderWord : uint8_t {
  RecordCount, ///< Those that did not fit too.
  /// The host sets it to 1 for barriers and shared memory to be recorded, in
  /// the first two workgroups and the last.
  WatchesGroups,
  HeaderWords
};

struct Record {
  uint32_t Site;
  uint32_t Group, Invocation;
  /// How many barriers it has passed, and how many for subgroups.
  uint32_t Barriers, SubgroupBarriers;
  /// The numbers that it uses of a shared variable. Out of range, they are the
  /// index and the length.
  uint32_t First, Count;
};
inline constexpr uint32_t RecordWords = sizeof(Record) / sizeof(uint32_t);

inline size_t logBytes(size_t Sites, size_t Records) {
  return (HeaderWords + Sites + Records * RecordWords) * sizeof(uint32_t);
}

struct Fault {
  const Site *At;
  const char *Rule;
  std::string Message;
};

/// One for each site, at most.
std::vector<Fault> findFaults(std::span<const Site> Sites,
                              std::span<const uint32_t> Log);

/// Puts those into the trace, with the lines that have run. \p Stack is the
/// dispatch's.
void report(std::span<const Site> Sites, std::span<const uint32_t> Log,
            uint32_t Stack);

} // namespace backend_tidy::instrument
