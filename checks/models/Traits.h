// Looks names up in configs/libraries.yaml, which is compiled in.
#pragma once

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

namespace backend_tidy::model {

enum class Trait : uint8_t {
#define TRAIT(Enumerator, Spelling) Enumerator,
#include "checks/models/Traits.def"
};

bool hasTrait(llvm::StringRef Name, Trait Wanted);
/// The names that have a trait, in order. Globs are left out.
llvm::SmallVector<llvm::StringRef> namesWith(Trait Wanted);
/// Whether a word with that trait stands anywhere in \p Name.
bool hasWord(llvm::StringRef Name, Trait Wanted);
/// The expression that a witness passes for \p Type; empty if there is none.
llvm::StringRef witnessValue(llvm::StringRef Type);

} // namespace backend_tidy::model
