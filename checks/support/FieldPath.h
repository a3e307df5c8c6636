// Reads a path such as `pRegions[regionCount].extent.width`, as
// configs/vulkan.yaml writes them. The layer's generator uses it too, so it
// needs nothing of LLVM.
#pragma once

#include <string_view>
#include <vector>

namespace backend_tidy {

struct FieldStep {
  std::string_view Name;
  /// For a pointer, the field beside it that counts its elements, or "1".
  std::string_view Count = {};

  [[nodiscard]] bool isPointer() const { return !Count.empty(); }
  [[nodiscard]] bool isArray() const { return isPointer() && Count != "1"; }
};

/// The steps point into \p Text.
inline std::vector<FieldStep> parseFieldPath(std::string_view Text) {
  std::vector<FieldStep> Steps;
  while (!Text.empty()) {
    const std::string_view Step = Text.substr(0, Text.find('.'));
    Text.remove_prefix(Step.size() + (Step.size() < Text.size() ? 1 : 0));
    if (const size_t Open = Step.find('['); Open != std::string_view::npos)
      Steps.push_back({Step.substr(0, Open),
                       Step.substr(Open + 1, Step.find(']') - Open - 1)});
    else if (!Step.empty())
      Steps.push_back({Step});
  }
  return Steps;
}

/// Whether the pointer at \p Index is the last on the path.
inline bool isLastPointer(const std::vector<FieldStep> &Steps, size_t Index) {
  while (++Index < Steps.size())
    if (Steps[Index].isPointer())
      return false;
  return true;
}

} // namespace backend_tidy
