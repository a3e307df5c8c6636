#include "checks/models/Registry.h"

#include "checks/support/VulkanRegistry.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using backend_tidy::registry::Row;

namespace backend_tidy::model {

static std::vector<std::string> wordsIn(StringRef Text) {
  std::vector<std::string> Words;
  for (const StringRef Word : split(Text, ' '))
    Words.emplace_back(Word);
  return Words;
}

static Requirement requirementIn(const Row &One) {
  const std::span Types = registry::descriptorTypesOf(One.When);
  return {One.First,
          One.Second,
          One.Third,
          {Types.begin(), Types.end()},
          One.Kind == Row::Nonnull && !Types.empty(),
          One.When == registry::Condition::NoOverallocation
              ? registry::OverallocationBit
              : 0};
}

std::vector<Command> registryCommands() {
  std::vector<Command> All;
  for (const Row &One : registry::Rows)
    if (One.Kind == Row::Command)
      All.push_back({wordsIn(One.First), wordsIn(One.Second), {}, {}});
    else if (One.Kind == Row::Nonzero)
      All.back().Sizes.push_back(requirementIn(One));
    else if (One.Kind == Row::Nonnull)
      All.back().Handles.push_back(requirementIn(One));
  return All;
}

static ArrayRef<const Row *> rowsOf(StringRef Structure) {
  static const StringMap<SmallVector<const Row *, 2>> ByStructure = [] {
    StringMap<SmallVector<const Row *, 2>> Found;
    for (const Row &One : registry::Rows)
      if (One.Kind == Row::Tag || One.Kind == Row::Count)
        Found[One.First].push_back(&One);
    return Found;
  }();
  const auto Found = ByStructure.find(Structure);
  if (Found == ByStructure.end())
    return {};
  return Found->second;
}

std::optional<StructureTag> tagOf(StringRef Structure) {
  for (const Row *One : rowsOf(Structure))
    if (One->Kind == Row::Tag)
      return StructureTag{One->Second, One->Value};
  return std::nullopt;
}

StringRef countOf(StringRef Structure, StringRef Pointer) {
  // A header from before a structure's promotion has its extension's suffix.
  for (const StringRef Name : {Structure, Structure.drop_back(3)})
    for (const Row *One : rowsOf(Name))
      if (One->Kind == Row::Count && Pointer == One->Second)
        return One->Third;
  return "";
}

} // namespace backend_tidy::model
