// Fields that a class keeps: what they hold is up to its constructors and
// setters, and not to whoever hands in the object.
#pragma once

#include "checks/engine/SymbolicExecutor.h"

namespace backend_tidy::flow {

/// The outermost kept field that \p Place lies in or behind, or null. One that
/// is not public is always kept; another only as the class's own methods see
/// it.
Term keptField(const AnalysisContext &Ctx, Term Place);

/// Whether \p Part is marked as a source, and is an input that no class keeps.
bool isInputSource(const AnalysisContext &Ctx, Term Part);

/// The kept fields that \p Values are computed from, one for each variable.
llvm::SmallVector<Term> keptFieldsIn(const AnalysisContext &Ctx,
                                     llvm::ArrayRef<Term> Values);

/// Whether more than \p Pointers pointers lead from an input to \p Place. What
/// a closure has captured is as near as the closure.
bool isBehind(const Terms &T, Term Place, unsigned Pointers);

/// Whether \p Place is so far from the inputs that no caller is asked what it
/// holds, nor whether it has tested it.
bool isFar(const AnalysisContext &Ctx, Term Place);

/// Whether a caller decides \p Variable. What a library computes from an input
/// stays unknown whatever is passed. With \p Of, only its callers count: past a
/// field, a path also holds the inputs of the method that reads the field.
/// @{
bool isOpenToCallers(Term Variable, const Function *Of = nullptr);
bool dependsOnCallers(llvm::ArrayRef<Term> Values,
                      const Function *Of = nullptr);
/// @}

/// Whether \p Writer gives the field \p Key a new value. To construct or copy
/// the object is not that, nor to add to a container or to clear it.
bool isSetter(const Program &Code, const Library &Models,
              const Function &Writer, llvm::StringRef Key);

bool hasWrittenConstructor(llvm::ArrayRef<const Function *> Writers);

/// The constructors and public methods that may write the field \p Key. Empty
/// where code outside the class writes it too, so that it may hold anything.
llvm::SmallVector<const Function *> writersOf(const Program &Code,
                                              llvm::StringRef Key);

} // namespace backend_tidy::flow
