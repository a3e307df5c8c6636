#include "runtime/layer/StructureTypes.h"

#include "runtime/layer/Structures.h"
#include "runtime/trace/Trace.h"

#include <atomic>
#include <string>

namespace backend_tidy::layer {
namespace {

/// A structure, and one in whose pNext chain it may stand.
constexpr std::pair<StructureId, StructureId> Extensions[] = {
#define EXTENDS(Type, Head) {Id_##Type, Id_##Head},
#include "Pointers.inc"
};

std::atomic<bool> IsWatching;

class TypeCheck {
public:
  void checkArray(const std::string &Path, const char *First, StructureId Type,
                  uint64_t Count) {
    if (!First || Type == Id_None)
      return;
    for (uint64_t Index = 0; Index < std::min(Count, MaxElements); ++Index)
      checkStructure(Path, First + (Index * Structures[Type].Bytes), Type);
  }

  bool IsValid = true;

private:
  void checkStructure(const std::string &Path, const char *Address,
                      StructureId Type) {
    // Its other fields may be as unset.
    if (const Structure &Wanted = Structures[Type];
        Wanted.isTagged() && readAt<VkStructureType>(Address) != Wanted.Tag)
      return report(Path, Address, Wanted.Name,
                    std::string("which is not that of ") + Wanted.Name);
    for (const Member &One : membersOf(Type)) {
      const std::string Inner = Path + "." + One.Name;
      const char *Field = Address + One.Offset;
      if (One.Is == Member::Nested)
        checkStructure(Inner, Field, One.Target);
      else if (One.Is == Member::Chain)
        checkChain(Inner, readAt<const char *>(Field), Type);
      else if (!One.MayBeIgnored)
        checkArray(Inner, readAt<const char *>(Field), One.Target,
                   One.countIn(Address));
    }
  }

  /// An sType that the table lacks may be of a later extension.
  void checkChain(std::string Path, const char *Link, StructureId Head) {
    for (unsigned Depth = 0; Link && Depth < MaxDepth; ++Depth) {
      if (const StructureId Named = taggedAt(Link);
          Named != Id_None &&
          std::ranges::count(Extensions, std::pair(Named, Head)) == 0)
        return report(Path, Link, "",
                      std::string("which is that of ") +
                          Structures[Named].Name + ", and cannot extend " +
                          Structures[Head].Name);
      Link = readAt<const char *>(Link + offsetof(VkBaseInStructure, pNext));
      Path += ".pNext";
    }
  }

  void report(const std::string &Path, const char *Address, const char *Type,
              const std::string &Why) {
    IsValid = false;
    trace::record(trace::Event::Violation, trace::captureStack(), Type,
                  trace::StructureTypeCode,
                  Path + " has the sType " +
                      std::to_string(readAt<int32_t>(Address)) + ", " + Why);
  }
};

} // namespace

void watchStructureTypes() { IsWatching = true; }

bool checkStructureTypes(std::string_view Command,
                         std::span<const uintptr_t> Arguments) {
  if (!IsWatching)
    return true;
  TypeCheck Check;
  for (const Parameter &One : Parameters)
    if (One.Command == Command)
      Check.checkArray(
          "in the call of " + std::string(Command) + ", " + One.Name,
          One.valueIn(Arguments), One.Target, One.countIn(Arguments));
  return Check.IsValid;
}

} // namespace backend_tidy::layer
