// Lowers the project's code in one translation unit to the engine's form.
#pragma once

#include "checks/frontend/Recovery.h"
#include "checks/ir/Function.h"

#include "llvm/ADT/SetVector.h"

#include <map>
#include <set>

namespace clang {
class ASTContext;
class CXXRecordDecl;
class CastExpr;
class Decl;
class DeclContext;
class FieldDecl;
class FunctionDecl;
class FunctionProtoType;
class NamedDecl;
class QualType;
class RecordDecl;
class TemplateArgument;
} // namespace clang

namespace backend_tidy::flow {

/// What lowering must know of the libraries and the configuration. Names are
/// qualified, without template arguments.
class LibraryInfo {
public:
  virtual ~LibraryInfo() = default;

  /// A class or function that counts as a library's, wherever it is defined.
  [[nodiscard]] virtual bool isModelled(llvm::StringRef Name) const = 0;
  /// A namespace or type of a library without which the rules see nothing.
  [[nodiscard]] virtual bool isLibrary(llvm::StringRef Name) const = 0;
  /// A library function that builds an object from its last arguments.
  [[nodiscard]] virtual bool constructs(llvm::StringRef Name) const = 0;
  /// One that lets another language call the function that it is given.
  [[nodiscard]] virtual bool exports(llvm::StringRef Name) const = 0;
  [[nodiscard]] virtual bool isSourceField(llvm::StringRef Name) const = 0;
  /// Whether a rule may watch a call of this name, which may lack its scope.
  [[nodiscard]] virtual bool isSink(llvm::StringRef Name) const = 0;
  /// A class or macro that makes a device the current one for its scope.
  [[nodiscard]] virtual bool isDeviceGuard(llvm::StringRef Name) const = 0;
  /// A variable or field that holds a device's limit, without its scope.
  [[nodiscard]] virtual bool isDeviceLimit(llvm::StringRef Name) const = 0;
  /// The least that such a limit can be.
  [[nodiscard]] virtual int64_t leastDeviceLimit() const = 0;
  [[nodiscard]] virtual bool hasGuards() const = 0;
  [[nodiscard]] virtual bool isGuardMacro(llvm::StringRef Name) const = 0;
};

/// Without template arguments, and without inline and unnamed namespaces.
std::string qualifiedName(const clang::NamedDecl &Declared);

/// What a unit has made of its precompiled header's templates and implicit
/// members.
using Completions = llvm::SetVector<const clang::Decl *>;

class Lowering {
public:
  Lowering(clang::ASTContext &AST, Sources &Files, const LibraryInfo &Words)
      : AST(AST), Files(Files), Words(Words) {}

  /// With \p Added, what a precompiled header holds is left out.
  Unit run(const Completions *Added);
  /// After run(): the project's classes, instantiations too.
  [[nodiscard]] llvm::ArrayRef<const clang::CXXRecordDecl *> classes() const {
    return Classes;
  }
  /// After run(): the project's functions, with lambdas and instantiations, its
  /// global variables, and its classes that have no constructor written.
  [[nodiscard]] llvm::ArrayRef<const clang::Decl *> definitions() const {
    return Definitions.getArrayRef();
  }

  FunctionId idOf(const clang::NamedDecl &Declared);
  /// Whether it is in a project file, and not modelled as a library's.
  bool isProjects(const clang::NamedDecl &Declared);
  /// The declaration of \p F that has its body. Null for a library's plain
  /// function, whose body is not always parsed.
  const clang::FunctionDecl *definitionOf(const clang::FunctionDecl &F);

  /// The statements that errors have cost \p F.
  llvm::ArrayRef<DroppedCode> droppedIn(const clang::FunctionDecl &F);
  /// Notes that \p What, which lies in \p Function, is not checked.
  void noteLoss(clang::SourceRange Range, IncompleteReason Kind,
                std::string Function, Location Declared,
                const llvm::Twine &What);
  std::vector<LostCode> takeLosses() { return std::move(Losses); }

private:
  friend class FunctionLowering;

  void collect(const clang::DeclContext &Scope);
  void collect(const clang::Decl &Declared);
  /// Sees to it that the project's definition of \p Used is lowered.
  void require(const clang::FunctionDecl &Used);

  /// The function that is declared at \p In may call what these name.
  void noteMentions(llvm::ArrayRef<Mention> Names, const Location &In);
  void noteDroppedFunctions();

  // In Punning.cpp.
  /// Fields are followed by key and not by offset, so nothing is known of what
  /// such a cast reads.
  bool readsAsOtherRecord(const clang::CastExpr &Cast);
  /// Whether one of the two has all the keys of the other.
  bool haveMatchingFields(const clang::RecordDecl &Left,
                          const clang::RecordDecl &Right);

  // In Identities.cpp.
  void findBodies(const clang::DeclContext &Scope);
  /// From the start of the function that holds it, if one does.
  std::string stableOffset(unsigned InMainFile);
  std::string withStableOffsets(llvm::StringRef USR);
  std::string positionOf(clang::SourceLocation Where);
  /// What tells it from others with its USR. Empty for most.
  /// @{
  std::string discriminatorOf(const clang::Decl &Declared);
  std::string discriminatorOf(clang::QualType Ty);
  std::string discriminatorOf(llvm::ArrayRef<clang::TemplateArgument> All);
  /// @}

  bool isSourceField(const clang::NamedDecl &Field);
  Type describe(clang::QualType Ty);
  std::shared_ptr<const Signature> signatureOf(const clang::FunctionDecl &F);
  Signature signatureOf(const clang::FunctionProtoType &Prototype);
  std::shared_ptr<const Signature> markerOf(llvm::StringRef Name,
                                            size_t Numbers);
  const std::string &keyOf(const clang::FieldDecl &Field);

  clang::ASTContext &AST;
  Sources &Files;
  const LibraryInfo &Words;
  const Completions *Completed = nullptr;
  llvm::SetVector<const clang::Decl *> Definitions;
  std::vector<const clang::CXXRecordDecl *> Classes;
  /// The main file's functions: where each starts, by where it ends.
  std::optional<std::map<unsigned, unsigned>> Bodies;
  llvm::DenseMap<const clang::Decl *, FunctionId> Ids;
  llvm::DenseSet<FunctionId> IdsTaken;
  llvm::DenseMap<const clang::Decl *, std::string> Discriminators;
  bool HasErrors = false;
  std::map<const clang::Decl *, std::vector<DroppedCode>> Dropped;
  std::set<std::pair<Mention, Location>> Mentions;
  std::vector<LostCode> Losses;
  /// Only with errors: all that may hold a function's body, templates too.
  std::vector<const clang::Decl *> Parsed;
  llvm::DenseMap<const clang::Decl *, bool> Ownership, SourceFields;
  llvm::DenseMap<const clang::Decl *, std::shared_ptr<const Signature>>
      Signatures;
  std::map<llvm::StringRef, std::shared_ptr<const Signature>> Markers;
  llvm::DenseMap<const clang::Decl *, std::string> Keys;
  llvm::DenseMap<void *, Type> Types;
};

} // namespace backend_tidy::flow
