// The layout of Vulkan's structures, and which commands take them. The tables
// come from vk.xml.
#pragma once

#include <vulkan/vulkan_core.h>

#include <algorithm>
#include <cstddef>
#include <span>
#include <string_view>

namespace backend_tidy::layer {

enum StructureId : uint16_t {
#define TAGGED(Type, Tag) Id_##Type,
#define UNTAGGED(Type) Id_##Type,
#include "Pointers.inc"
  Id_None // NOLINT(readability-identifier-naming): as the table pastes it.
};

struct Structure {
  const char *Name;
  size_t Bytes;
  VkStructureType Tag = VK_STRUCTURE_TYPE_MAX_ENUM;

  [[nodiscard]] bool isTagged() const {
    return Tag != VK_STRUCTURE_TYPE_MAX_ENUM;
  }
};

inline constexpr Structure Structures[] = {
#define TAGGED(Type, Tag) {#Type, sizeof(Type), Tag},
#define UNTAGGED(Type) {#Type, sizeof(Type)},
#include "Pointers.inc"
};

/// Not through memcpy, which AddressSanitizer would check.
template <class Value> Value readAt(const char *Address) {
  return *reinterpret_cast<const Value *>(Address);
}

/// Chains may be cyclic, and counts absurd.
inline constexpr unsigned MaxDepth = 16;
inline constexpr uint64_t MaxElements = 256;

struct Member {
  enum Form : uint8_t { Nested, Pointer, Chain };

  StructureId In;
  Form Is;
  const char *Name;
  size_t Offset;
  StructureId Target = Id_None;
  bool MayBeIgnored = false; ///< Vulkan reads it only in some states.
  size_t CountOffset = 0;    ///< With no size, it points to one.
  size_t CountSize = 0;

  [[nodiscard]] uint64_t countIn(const char *Holder) const {
    const char *Count = Holder + CountOffset;
    return CountSize == 0                  ? 1
           : CountSize == sizeof(uint32_t) ? readAt<uint32_t>(Count)
                                           : readAt<uint64_t>(Count);
  }
};

inline constexpr Member Members[] = {
#define CHAIN(Type) {Id_##Type, Member::Chain, "pNext", offsetof(Type, pNext)},
#define NESTED(Type, Field, Target)                                            \
  {Id_##Type, Member::Nested, #Field, offsetof(Type, Field), Id_##Target},
#define POINTER(Type, Field, Target, MayBeIgnored)                             \
  {Id_##Type,   Member::Pointer, #Field, offsetof(Type, Field),                \
   Id_##Target, MayBeIgnored},
#define ARRAY(Type, Field, Target, MayBeIgnored, Count)                        \
  {Id_##Type,                                                                  \
   Member::Pointer,                                                            \
   #Field,                                                                     \
   offsetof(Type, Field),                                                      \
   Id_##Target,                                                                \
   MayBeIgnored,                                                               \
   offsetof(Type, Count),                                                      \
   sizeof(Type::Count)},
#include "Pointers.inc"
};

inline std::span<const Member> membersOf(StructureId Type) {
  return std::ranges::equal_range(Members, Type, {}, &Member::In);
}

/// The structure that the sType at \p Address names, or Id_None.
inline StructureId taggedAt(const char *Address) {
  return static_cast<StructureId>(
      std::ranges::find(Structures, readAt<VkStructureType>(Address),
                        &Structure::Tag) -
      Structures);
}

struct Parameter {
  std::string_view Command;
  size_t Index;
  const char *Name;
  StructureId Target;
  int CountIndex; ///< Negative if it points to one.

  [[nodiscard]] const char *
  valueIn(std::span<const uintptr_t> Arguments) const {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return reinterpret_cast<const char *>(Arguments[Index]);
  }
  [[nodiscard]] uint64_t countIn(std::span<const uintptr_t> Arguments) const {
    return CountIndex < 0 ? 1 : Arguments[CountIndex];
  }
};

inline constexpr Parameter Parameters[] = {
#define PARAMETER(Command, Index, Name, Target, Count)                         \
  {#Command, Index, #Name, Id_##Target, Count},
#include "Pointers.inc"
};

} // namespace backend_tidy::layer
