// Finds the functions that give the objects of a class.
#pragma once

#include "clang/AST/Type.h"
#include "llvm/ADT/DenseMap.h"

#include <optional>

namespace clang {
class FunctionDecl;
} // namespace clang

namespace backend_tidy::verify {

/// A smart pointer, an optional or a result type.
struct Wrapper {
  clang::QualType Held;
  /// What follows such an object to give that. Empty for a `*` before it.
  std::string Accessor;
};
std::optional<Wrapper> asWrapper(clang::QualType Ty);

class MakerIndex {
public:
  struct Entry {
    const clang::FunctionDecl *By;
    /// The parameter through which it gives the object, if not as its result.
    std::optional<unsigned> Output;
  };

  /// It counts for the bases of what it gives too.
  void add(const clang::FunctionDecl &F);
  /// Those with the fewest parameters first.
  [[nodiscard]] llvm::SmallVector<Entry>
  of(const clang::RecordDecl &Record) const;

private:
  void add(clang::QualType Given, Entry Maker);

  llvm::DenseMap<const clang::Decl *, llvm::SmallVector<Entry, 1>> ByRecord;
};

} // namespace backend_tidy::verify
