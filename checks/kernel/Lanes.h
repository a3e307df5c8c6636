// A value for each invocation of a workgroup.
#pragma once

#include "checks/kernel/Simulation.h"

namespace backend_tidy::kernel {

/// It is not followed at all.
inline constexpr Taint IsUnknown = Taint{1} << 63;
/// It comes from a storage buffer.
inline constexpr Taint IsData = Taint{1} << 62;

inline constexpr uint32_t SubgroupSize = 32;

/// Most values are the same for all invocations, and are then computed once.
struct Lanes {
  Taint DependsOn = 0;
  bool IsUniform = true;
  uint64_t Common = 0;
  std::vector<uint64_t> Each = {};

  [[nodiscard]] uint64_t operator[](uint32_t Invocation) const {
    return IsUniform ? Common : Each[Invocation];
  }
  [[nodiscard]] bool isKnown() const { return (DependsOn & IsUnknown) == 0; }

  /// Lets each of \p Count invocations have a value of its own.
  void spread(uint32_t Count) {
    if (std::exchange(IsUniform, false))
      Each.assign(Count, Common);
  }
};

} // namespace backend_tidy::kernel
