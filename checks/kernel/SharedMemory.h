// A workgroup's shared cells, with who has used each since the last barrier.
#pragma once

#include "checks/kernel/Lanes.h"

namespace backend_tidy::kernel {

class SharedMemory {
public:
  struct Use : Race::Use {
    /// How many barriers, and how many for subgroups, came before it.
    uint32_t Epoch = 0, Phase = 0;
  };
  struct Cell {
    uint64_t Value = 0;
    Taint DependsOn = IsUnknown;
    /// Of the readers, the first and the last invocation tell whether there is
    /// any other than a given one, or any in another subgroup.
    Use Writer, FirstReader, LastReader;
  };

  explicit SharedMemory(const Program &Whole) : Cells(Whole.SharedCells) {}

  Cell &operator[](uint32_t Index) { return Cells[Index]; }
  void passBarrier() { ++Epoch; }
  void passSubgroupBarrier() { ++Phase; }

  /// These return the use that the new one races with, or null.
  /// @{
  const Use *read(Cell &One, Race::Use Now) const {
    const Use Made{Now, Epoch, Phase};
    if (One.FirstReader.Epoch != Epoch ||
        Now.Invocation <= One.FirstReader.Invocation)
      One.FirstReader = Made;
    if (One.LastReader.Epoch != Epoch ||
        Now.Invocation >= One.LastReader.Invocation)
      One.LastReader = Made;
    return conflicts(One.Writer, Now) ? &One.Writer : nullptr;
  }
  /// Invocations often write one value at one place together, which is
  /// harmless. So that counts only if \p ChangesValue.
  const Use *write(Cell &One, Race::Use Now, bool ChangesValue) {
    Replaced = std::exchange(One.Writer, {Now, Epoch, Phase});
    for (const Use *Other : {&One.FirstReader, &One.LastReader})
      if (conflicts(*Other, Now))
        return Other;
    return conflicts(Replaced, Now) && (Replaced.By != Now.By || ChangesValue)
               ? &Replaced
               : nullptr;
  }
  /// @}

private:
  [[nodiscard]] bool conflicts(const Use &Before, Race::Use Now) const {
    return Before.Epoch == Epoch && Before.Invocation != Now.Invocation &&
           (Before.Phase == Phase ||
            Before.Invocation / SubgroupSize != Now.Invocation / SubgroupSize);
  }

  std::vector<Cell> Cells;
  Use Replaced;
  uint32_t Epoch = 1, Phase = 0;
};

} // namespace backend_tidy::kernel
