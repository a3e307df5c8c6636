// Gives each declaration an identity that is the same in every translation
// unit, and that no other has.
#include "checks/frontend/Lowering.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Index/USRGeneration.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace backend_tidy::flow {

void Lowering::findBodies(const DeclContext &Scope) {
  const SourceManager &Manager = Files.manager();
  for (const Decl *Declared : Scope.noload_decls()) {
    if (Declared->isFromASTFile() ||
        !Manager.isInMainFile(Declared->getLocation()))
      continue;
    if (const auto *Template = dyn_cast<TemplateDecl>(Declared))
      Declared = Template->getTemplatedDecl();
    if (const auto *F = dyn_cast_if_present<FunctionDecl>(Declared)) {
      const CharSourceRange Range =
          Manager.getExpansionRange(F->getSourceRange());
      if (Range.isValid())
        Bodies->emplace(Manager.getFileOffset(Range.getEnd()),
                        Manager.getFileOffset(Range.getBegin()));
    } else if (const auto *Inner = dyn_cast_if_present<DeclContext>(Declared)) {
      // A lambda outside functions has nothing but its offset to go by.
      if (const auto *Class = dyn_cast<CXXRecordDecl>(Inner);
          !Class || Class->getIdentifier())
        findBodies(*Inner);
    }
  }
}

std::string Lowering::stableOffset(unsigned InMainFile) {
  if (!Bodies) {
    Bodies.emplace();
    findBodies(*AST.getTranslationUnitDecl());
  }
  const auto Around = Bodies->lower_bound(InMainFile);
  return Around != Bodies->end() && Around->second <= InMainFile
             ? "+" + std::to_string(InMainFile - Around->second)
             : std::to_string(InMainFile);
}

/// A USR names a lambda or a local class by its file and offset, which any edit
/// above it would change.
std::string Lowering::withStableOffsets(StringRef USR) {
  const SourceManager &Manager = Files.manager();
  const OptionalFileEntryRef Main =
      Manager.getFileEntryRefForID(Manager.getMainFileID());
  const std::string Lead =
      (llvm::sys::path::filename(Main ? Main->getName() : "none") + "@").str();
  std::string Key;
  for (size_t At; (At = USR.find(Lead)) != StringRef::npos;) {
    Key += USR.take_front(At + Lead.size());
    USR = USR.drop_front(At + Lead.size());
    if (unsigned Offset = 0; !USR.consumeInteger(10, Offset))
      Key += stableOffset(Offset);
  }
  return Key + USR.str();
}

/// With each macro on the way, as all that one macro expands to shares its
/// place of expansion.
std::string Lowering::positionOf(SourceLocation Where) {
  const SourceManager &Manager = Files.manager();
  std::string Position;
  for (; Where.isValid();
       Where = Where.isMacroID()
                   ? Manager.getImmediateExpansionRange(Where).getBegin()
                   : SourceLocation())
    if (const auto [File, Offset] = Manager.getDecomposedSpellingLoc(Where);
        File == Manager.getMainFileID())
      Position += "@" + stableOffset(Offset);
    else if (Manager.getFileEntryForID(File))
      Position += "@" + std::to_string(Offset);
  return Position;
}

std::string Lowering::discriminatorOf(ArrayRef<TemplateArgument> All) {
  std::string Key;
  for (const TemplateArgument &One : All)
    if (One.getKind() == TemplateArgument::Type)
      Key += discriminatorOf(One.getAsType());
    else if (One.getKind() == TemplateArgument::Pack)
      Key += discriminatorOf(One.getPackAsArray());
    else if (One.getKind() == TemplateArgument::Declaration)
      Key += discriminatorOf(*One.getAsDecl());
  return Key;
}

std::string Lowering::discriminatorOf(QualType Ty) {
  Ty = Ty.getCanonicalType();
  // A USR has one sign for all of these.
  if (Ty->isMemberPointerType() || Ty->isBitIntType() || Ty->isAtomicType()) {
    PrintingPolicy Portable = AST.getPrintingPolicy();
    Portable.AnonymousTagLocations = false;
    return Ty.getAsString(Portable);
  }
  if (const TagDecl *Tag = Ty->getAsTagDecl())
    return discriminatorOf(*Tag);
  if (const auto *Prototype = Ty->getAs<FunctionProtoType>()) {
    std::string Key;
    for (const QualType P : Prototype->param_types())
      Key += discriminatorOf(P);
    return Key;
  }
  if (const ArrayType *Array = Ty->getAsArrayTypeUnsafe())
    return discriminatorOf(Array->getElementType());
  return Ty->getPointeeType().isNull() ? ""
                                       : discriminatorOf(Ty->getPointeeType());
}

std::string Lowering::discriminatorOf(const Decl &Given) {
  const Decl &Declared = *Given.getCanonicalDecl();
  if (isa<TranslationUnitDecl, NamespaceDecl, LinkageSpecDecl>(Declared))
    return "";
  if (const auto [Known, IsNew] = Discriminators.try_emplace(&Declared); !IsNew)
    return Known->second;
  const DeclContext &Scope = *Declared.getDeclContext();
  std::string Key = discriminatorOf(*cast<Decl>(&Scope));
  // A USR has the place of neither, if they are in an inline function.
  if (const auto *Tag = dyn_cast<TagDecl>(&Declared);
      Scope.isFunctionOrMethod() || (Tag && !Tag->hasNameForLinkage()))
    Key += positionOf(Declared.getLocation());
  // It has the name of a file, but not the folder.
  if (const auto *Named = dyn_cast<NamedDecl>(&Declared);
      Named && Scope.getRedeclContext()->isFileContext() &&
      !Named->isExternallyVisible() && Files.isInProject(Named->getLocation()))
    Key += Files.relativePath(Named->getLocation());
  if (const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(&Declared))
    Key += discriminatorOf(Class->getTemplateArgs().asArray());
  if (const auto *F = dyn_cast<FunctionDecl>(&Declared)) {
    if (const TemplateArgumentList *All = F->getTemplateSpecializationArgs())
      Key += discriminatorOf(All->asArray());
    Key += discriminatorOf(F->getType());
  }
  // It must not grow with the depth of templates.
  if (!Key.empty())
    Key = "#" + std::to_string(llvm::xxh3_64bits(Key));
  return Discriminators[&Declared] = Key;
}

FunctionId Lowering::idOf(const NamedDecl &Declared) {
  const Decl *Canonical = Declared.getCanonicalDecl();
  if (const auto Known = Ids.find(Canonical); Known != Ids.end())
    return Known->second;
  SmallString<256> USR;
  if (index::generateUSRForDecl(Canonical, USR))
    USR = qualifiedName(Declared);
  std::string Key = withStableOffsets(USR);
  const bool IsProjects = Files.isInProject(Canonical->getLocation());
  if (IsProjects)
    Key += discriminatorOf(*Canonical);
  // The two highest values are reserved as keys of maps.
  FunctionId Id = llvm::xxh3_64bits(Key) >> 1;
  // Functions that are still alike, such as the copies that a macro makes of
  // its argument or the versions for several CPUs, go by their order.
  while (IsProjects && isa<FunctionDecl>(Declared) &&
         !IdsTaken.insert(Id).second)
    Id = llvm::xxh3_64bits(Key += "'") >> 1;
  return Ids[Canonical] = Id;
}

} // namespace backend_tidy::flow
