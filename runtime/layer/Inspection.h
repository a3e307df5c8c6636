// Holds a call's argument against the table of sinks, and records the call.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#pragma GCC visibility push(default)
namespace backend_tidy::layer {

/// One call's checked values, as they are read. The texts must outlive it.
class Call {
public:
  explicit Call(std::string_view Function) : Function(Function) {}

  void requireSize(std::string_view Path, uint64_t Value,
                   std::string_view Label, std::string_view Vuid);
  void requireHandle(std::string_view Path, const void *Value,
                     std::string_view Label, std::string_view Vuid);
  void requireAtMost(std::string_view Path, uint64_t Value, uint64_t Most,
                     std::string_view Vuid);
  /// Records the call and its violations. Returns whether it is valid.
  [[nodiscard]] bool finish() const;

private:
  struct Fault {
    std::string_view Label, Vuid;
    std::string Forbidden;
  };
  void note(std::string_view Path, std::string_view Value);

  std::string_view Function;
  std::string Arguments;
  std::vector<Fault> Faults;
};

/// \p Value is a structure of the type \p Type. Returns whether it is valid.
bool inspect(std::string_view Function, std::string_view Type,
             const void *Value);

/// A copy of that structure with 1 for each forbidden zero, which lasts until
/// this thread asks again; or \p Value itself if it has none.
const void *repair(std::string_view Function, std::string_view Type,
                   const void *Value);

bool refusesInvalidCalls();
/// Where it can, the layer then makes a valid call in place of a refused one,
/// so that the program runs on to its next fault.
void replaceRefusedCalls();
bool replacesRefusedCalls();
/// Records that it has done so.
void noteReplacement(std::string_view Function);

/// Whether the loader has put the layer into an instance of this process.
bool isInserted();

} // namespace backend_tidy::layer
#pragma GCC visibility pop
