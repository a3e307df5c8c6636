#include "runtime/layer/DeadMemory.h"

#include "runtime/layer/Structures.h"
#include "runtime/trace/Trace.h"

#include <algorithm>
#include <array>
#include <string>

#include <dlfcn.h>

namespace backend_tidy::layer {
namespace {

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

void checkPointer(const std::string &Path, const char *Address,
                  StructureId Target, uint64_t Count, unsigned Depth);

StructureId chainedAt(const char *Address) {
  return Region(Address).BytesLeft < sizeof(VkBaseInStructure)
             ? Id_None
             : taggedAt(Address);
}

void checkStructure(const std::string &Path, const char *Address,
                    StructureId Type, unsigned Depth) {
  for (const Member &One : membersOf(Type)) {
    const std::string Inner = Path + "." + One.Name;
    if (One.Is == Member::Nested) {
      checkStructure(Inner, Address + One.Offset, One.Target, Depth);
      continue;
    }
    const char *Pointee = readAt<const char *>(Address + One.Offset);
    checkPointer(Inner, Pointee,
                 One.Is == Member::Chain ? chainedAt(Pointee) : One.Target,
                 One.countIn(Address), Depth + 1);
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
  if (!isSanitized())
    return;
  for (const Parameter &One : Parameters)
    if (One.Command == Command)
      checkPointer("in the call of " + std::string(Command) + ", " + One.Name,
                   One.valueIn(Arguments), One.Target, One.countIn(Arguments),
                   0);
}

void checkObject(std::string_view Name, const void *Object, size_t Bytes) {
  if (isSanitized())
    checkWords(std::string(Name), static_cast<const char *>(Object), Bytes,
               /*Levels=*/1);
}

} // namespace backend_tidy::layer
