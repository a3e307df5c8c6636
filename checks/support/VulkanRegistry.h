// The rows of configs/vulkan-registry.def. The layer's generator reads them
// too, so this needs nothing of LLVM.
#pragma once

#include <cstdint>
#include <span>

namespace backend_tidy::registry {

/// When Vulkan reads a value, or forbids a zero in it.
enum class Condition : uint8_t {
  Always,
  /// The last array on its path is read only for some types of descriptor. The
  /// feature nullDescriptor allows a null handle in it.
  BufferDescriptors,
  ImageDescriptors,
  /// The `flags` beside it lack OverallocationBit.
  NoOverallocation,
};

/// VK_DESCRIPTOR_POOL_CREATE_ALLOW_OVERALLOCATION_SETS_BIT_NV.
inline constexpr int64_t OverallocationBit = 0x8;

/// The values of VkDescriptorType; empty for other conditions.
inline std::span<const int64_t> descriptorTypesOf(Condition When) {
  static constexpr int64_t OfBuffers[] = {6, 7, 8, 9};
  static constexpr int64_t OfImages[] = {1, 2, 3};
  if (When == Condition::BufferDescriptors)
    return OfBuffers;
  if (When == Condition::ImageDescriptors)
    return OfImages;
  return {};
}

struct Row {
  enum Category : uint8_t {
    /// Its names, and then its parameters, each separated by spaces.
    Command,
    /// For the command above: a path from a parameter, a label and a VUID.
    Nonzero,
    Nonnull,
    /// A structure that a command takes, and the name and value of its sType.
    Tag,
    /// A structure, a pointer in it, and the field that counts its elements.
    Count,
  };

  Category Kind;
  const char *First;
  const char *Second;
  const char *Third = "";
  Condition When = Condition::Always;
  int64_t Value = 0;
};

inline constexpr Row Rows[] = {
#define COMMAND(Names, Parameters) {Row::Command, Names, Parameters},
#define NONZERO(Path, Label, Vuid, When)                                       \
  {Row::Nonzero, Path, Label, Vuid, Condition::When},
#define NONNULL(Path, Label, Vuid, When)                                       \
  {Row::Nonnull, Path, Label, Vuid, Condition::When},
#define TAG(Structure, Name, Value)                                            \
  {Row::Tag, Structure, Name, "", Condition::Always, Value},
#define COUNT(Structure, Pointer, Field)                                       \
  {Row::Count, Structure, Pointer, Field},
#include "configs/vulkan-registry.def"
#undef COMMAND
#undef NONZERO
#undef NONNULL
#undef TAG
#undef COUNT
};

} // namespace backend_tidy::registry
