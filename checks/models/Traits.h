// Looks names up in configs/libraries.yaml, which is compiled in.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace backend_tidy::model {

enum class Trait : uint8_t {
#define TRAIT(Enumerator, Spelling) Enumerator,
#include "checks/models/Traits.def"
};

bool hasTrait(llvm::StringRef Name, Trait Wanted);
/// The names that have a trait, in the table's order. Globs are left out.
llvm::ArrayRef<llvm::StringRef> namesWith(Trait Wanted);
/// Whether a word with that trait stands anywhere in \p Name.
bool hasWord(llvm::StringRef Name, Trait Wanted);
/// The expression that a witness passes for \p Type; empty if there is none.
llvm::StringRef witnessValue(llvm::StringRef Type);

} // namespace backend_tidy::model
