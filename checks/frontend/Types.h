// Questions about types that Clang's releases spell differently.
#pragma once

#include "clang/AST/ASTContext.h"
#include "llvm/Config/llvm-config.h"

namespace backend_tidy::model {

inline bool isIndirect(clang::QualType Ty) {
  return Ty->isPointerType() || Ty->isReferenceType();
}

/// Null for any other type.
inline const clang::EnumDecl *enumOf(clang::QualType Ty) {
  return llvm::dyn_cast_if_present<clang::EnumDecl>(Ty->getAsTagDecl());
}

inline clang::QualType typeOf(const clang::TagDecl *Tag) {
#if LLVM_VERSION_MAJOR >= 22
  return Tag->getASTContext().getCanonicalTagType(Tag);
#else
  return Tag->getASTContext().getTagDeclType(Tag).getCanonicalType();
#endif
}

} // namespace backend_tidy::model
