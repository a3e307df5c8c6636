// Reads from Vulkan's own header which sType belongs to a structure.
#pragma once

#include "clang/AST/Decl.h"
#include "llvm/ADT/StringMap.h"

namespace backend_tidy {

/// The structure with an sType that \p Ty is, or is an array or container of.
const clang::RecordDecl *taggedStructureIn(clang::QualType Ty);

class StructureTags {
public:
  /// Nothing if no enumerator is named after \p Structure.
  std::optional<int64_t> tagOf(const clang::RecordDecl &Structure);
  /// The enumerator, or else the number.
  static std::string nameOf(const clang::RecordDecl &Structure, int64_t Tag);

private:
  /// By name, in lower case and without the prefix and underscores.
  llvm::StringMap<int64_t> Tags;
};

} // namespace backend_tidy
