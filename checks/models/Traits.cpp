#include "checks/models/Traits.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/GlobPattern.h"

#include <yaml-cpp/yaml.h>

using namespace llvm;

namespace backend_tidy::model {
namespace {

constexpr auto Spellings = std::to_array<StringLiteral>({
#define TRAIT(Enumerator, Spelling) Spelling,
#include "checks/models/Traits.def"
});

struct NameSet {
  StringSet<> Plain;
  SmallVector<StringRef> InOrder; ///< The plain ones.
  std::vector<GlobPattern> Globs;
};

class TraitTable {
public:
  TraitTable() {
    for (const auto &Entry : Document["names"])
      for (const YAML::Node &Spelling : Entry.second)
        add(Entry.first.Scalar(), Spelling.Scalar());
    for (const auto &Entry : Document["traits"])
      for (const YAML::Node &Name : Entry.second)
        add(Name.Scalar(), Entry.first.Scalar());
    for (const auto &Entry : Document["witness-values"])
      WitnessValues[Entry.first.Scalar()] = Entry.second.Scalar();
  }

  static const TraitTable &get() {
    static const TraitTable Shared;
    return Shared;
  }

  const NameSet &operator[](Trait Wanted) const {
    return ByTrait[static_cast<size_t>(Wanted)];
  }

  StringMap<StringRef> WitnessValues;

private:
  void add(StringRef Name, StringRef Spelling) {
    const auto *Found = find(Spellings, Spelling);
    if (Found == Spellings.end())
      report_fatal_error("configs/libraries.yaml has the trait '" + Spelling +
                             "', which checks/models/Traits.def lacks",
                         /*gen_crash_diag=*/false);
    NameSet &Names = ByTrait[Found - Spellings.begin()];
    if (Name.contains('*'))
      Names.Globs.push_back(cantFail(GlobPattern::create(Name)));
    else if (Names.Plain.insert(Name).second)
      Names.InOrder.push_back(Name);
  }

  /// The globs and values point into it.
  const YAML::Node Document = YAML::Load(
#include "checks/models/Libraries.inc"
  );
  std::array<NameSet, Spellings.size()> ByTrait;
};

} // namespace

bool hasTrait(StringRef Name, Trait Wanted) {
  const NameSet &Names = TraitTable::get()[Wanted];
  return Names.Plain.contains(Name) ||
         any_of(Names.Globs,
                [&](const GlobPattern &Glob) { return Glob.match(Name); });
}

ArrayRef<StringRef> namesWith(Trait Wanted) {
  return TraitTable::get()[Wanted].InOrder;
}

bool hasWord(StringRef Name, Trait Wanted) {
  return any_of(TraitTable::get()[Wanted].Plain.keys(), [&](StringRef Word) {
    return Name.contains_insensitive(Word);
  });
}

StringRef witnessValue(StringRef Type) {
  return TraitTable::get().WitnessValues.lookup(Type);
}

} // namespace backend_tidy::model
