#include "runtime/layer/DeadMemory.h"

#include "runtime/trace/Trace.h"

#include <vulkan/vulkan_core.h>

#include <algorithm>
#include <array>
#include <string>

#include <dlfcn.h>

namespace backend_tidy::layer {
namespace {

enum StructureId : uint16_t {
#define TAGGED(Type, Tag) Id_##Type,
#define UNTAGGED(Type) Id_##Type,
#include "Pointers.inc"
  Id_None // NOLINT(readability-identifier-naming): as the table pastes it.
};

struct Structure {
  size_t Bytes;
  VkStructureType Tag = VK_STRUCTURE_TYPE_MAX_ENUM;
};

constexpr Structure Structures[] = {
#define TAGGED(Type, Tag) {sizeof(Type), Tag},
#define UNTAGGED(Type) {sizeof(Type)},
#include "Pointers.inc"
};

struct Member {
  enum Form : uint8_t { Nested, Pointer, Chain };

  StructureId In;
  Form Is;
  const char *Name;
  size_t Offset;
  StructureId Target = Id_None;
  size_t CountOffset = 0; ///< With no size, it points to one.
  size_t CountSize = 0;
};

constexpr Member Members[] = {
#define CHAIN(Type) {Id_##Type, Member::Chain, "pNext", offsetof(Type, pNext)},
#define NESTED(Type, Field, Target)                                            \
  {Id_##Type, Member::Nested, #Field, offsetof(Type, Field), Id_##Target},
#define POINTER(Type, Field, Target)                                           \
  {Id_##Type, Member::Pointer, #Field, offsetof(Type, Field), Id_##Target},
#define ARRAY(Type, Field, Target, Count)                                      \
  {Id_##Type,                                                                  \
   Member::Pointer,                                                            \
   #Field,                                                                     \
   offsetof(Type, Field),                                                      \
   Id_##Target,                                                                \
   offsetof(Type, Count),                                                      \
   sizeof(Type::Count)},
#include "Pointers.inc"
};

struct Parameter {
  std::string_view Command;
  size_t Index;
  const char *Name;
  StructureId Target;
  int CountIndex; ///< Negative if it points to one.
};

constexpr Parameter Parameters[] = {
#define PARAMETER(Command, Index, Name, Target, Count)                         \
  {#Command, Index, #Name, Id_##Target, Count},
#include "Pointers.inc"
};

template <class Function> Function *sanitizers(const char *Name) {
  return reinterpret_cast<Function *>(dlsym(RTLD_DEFAULT, Name));
}

/// The variable or allocation that an address lies in.
class Region {
public:
  explicit Region(const char *Address) {
    static auto *const Locate =
        sanitizers<const char *(const void *, char *, size_t, const char **,
                                size_t *)>("__asan_locate_address");
    static auto *const IsPoisoned =
        sanitizers<int(const void *)>("__asan_address_is_poisoned");
    const char *First = nullptr;
    size_t Bytes = 0;
    if (Address)
      Kind = Locate(Address, Name.data(), Name.size(), &First, &Bytes);
    // A pointer that Vulkan ignores may hold anything.
    if (First && First <= Address && Address < First + Bytes) {
      BytesLeft = First + Bytes - Address;
      IsDead = Kind != "global" && IsPoisoned(Address) != 0;
    }
  }

  void report(const std::string &Holder) const {
    trace::record(trace::Event::Violation, trace::captureStack(), Name.data(),
                  trace::DeadMemoryCode,
                  Holder + " points to " + std::string(Kind) +
                      " memory that AddressSanitizer says is dead");
  }

  size_t BytesLeft = 0; ///< 0 if it lies in none.
  bool IsDead = false;

private:
  std::string_view Kind;
  std::array<char, 128> Name = {};
};

/// Not through memcpy, which the sanitizer would check.
template <class Value> Value readAt(const char *Address) {
  return *reinterpret_cast<const Value *>(Address);
}

/// Chains may be cyclic, and counts absurd.
constexpr unsigned MaxDepth = 16;
constexpr uint64_t MaxElements = 256;

void checkPointer(const std::string &Path, const char *Address,
                  StructureId Target, uint64_t Count, unsigned Depth);

StructureId chainedAt(const char *Address) {
  const Region Next(Address);
  if (Next.BytesLeft < sizeof(VkBaseInStructure))
    return Id_None;
  return static_cast<StructureId>(
      std::ranges::find(Structures, readAt<VkStructureType>(Address),
                        &Structure::Tag) -
      Structures);
}

void checkStructure(const std::string &Path, const char *Address,
                    StructureId Type, unsigned Depth) {
  for (const Member &One :
       std::ranges::equal_range(Members, Type, {}, &Member::In)) {
    const std::string Inner = Path + "." + One.Name;
    if (One.Is == Member::Nested) {
      checkStructure(Inner, Address + One.Offset, One.Target, Depth);
      continue;
    }
    const char *Pointee = readAt<const char *>(Address + One.Offset);
    const char *Count = Address + One.CountOffset;
    checkPointer(Inner, Pointee,
                 One.Is == Member::Chain ? chainedAt(Pointee) : One.Target,
                 One.CountSize == 0                  ? 1
                 : One.CountSize == sizeof(uint32_t) ? readAt<uint32_t>(Count)
                                                     : readAt<uint64_t>(Count),
                 Depth + 1);
  }
}

void checkPointer(const std::string &Path, const char *Address,
                  StructureId Target, uint64_t Count, unsigned Depth) {
  if (!Address || Count == 0)
    return;
  const Region Pointee(Address);
  // The driver would read on, so one dead link must not hide the next.
  if (Pointee.IsDead)
    Pointee.report(Path);
  if (Target == Id_None || Depth > MaxDepth)
    return;
  const size_t Stride = Structures[Target].Bytes;
  // An argument is sound, though it may lie in the loader's own frame.
  if (Depth != 0)
    Count = std::min<uint64_t>(Count, Pointee.BytesLeft / Stride);
  for (uint64_t Index = 0; Index < std::min(Count, MaxElements); ++Index)
    checkStructure(Path, Address + (Index * Stride), Target, Depth);
}

void checkWords(const std::string &Name, const char *Object, size_t Bytes,
                unsigned Levels) {
  constexpr size_t Word = sizeof(void *);
  for (size_t At = 0; At < std::min(Bytes / Word, MaxElements); ++At) {
    const char *Address = readAt<const char *>(Object + (At * Word));
    if (const Region Pointee(Address); Pointee.IsDead)
      Pointee.report(Name);
    else if (Levels != 0 && reinterpret_cast<uintptr_t>(Address) % Word == 0)
      checkWords(Name, Address, Pointee.BytesLeft, Levels - 1);
  }
}

} // namespace

bool isSanitized() {
  static const bool Is = sanitizers<void()>("__asan_locate_address") != nullptr;
  return Is;
}

void checkArguments(std::string_view Command,
                    std::span<const uintptr_t> Arguments) {
  for (const Parameter &One : Parameters)
    if (One.Command == Command && isSanitized())
      checkPointer("in the call of " + std::string(Command) + ", " + One.Name,
                   // NOLINTNEXTLINE(performance-no-int-to-ptr)
                   reinterpret_cast<const char *>(Arguments[One.Index]),
                   One.Target,
                   One.CountIndex < 0 ? 1 : Arguments[One.CountIndex], 0);
}

void checkObject(std::string_view Name, const void *Object, size_t Bytes) {
  if (isSanitized())
    checkWords(std::string(Name), static_cast<const char *>(Object), Bytes,
               /*Levels=*/1);
}

} // namespace backend_tidy::layer
