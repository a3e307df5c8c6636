#include "driver/parse/Instantiations.h"

#include "checks/frontend/Syntax.h"
#include "checks/frontend/Types.h"

#include "clang/Sema/Sema.h"

using namespace clang;

namespace backend_tidy {

/// Whether a library can make something of the project's class that the project
/// has not: an instantiation, or a copy of a TensorImpl.
static bool isOpenToLibraries(const CXXRecordDecl &Class) {
  if (!Class.hasDefinition() || Class.getTemplateInstantiationPattern() ||
      model::isTensorImpl(Class))
    return true;
  return any_of(Class.getDefinition()->decls(),
                [](const Decl *D) { return isa<FunctionTemplateDecl>(D); }) ||
         any_of(Class.getDefinition()->bases(), [](const CXXBaseSpecifier &B) {
           const CXXRecordDecl *Parent = B.getType()->getAsCXXRecordDecl();
           return Parent && isOpenToLibraries(*Parent);
         });
}

bool InstantiationFilter::leadsToProject(QualType Ty) {
  while (model::isIndirect(Ty))
    Ty = Ty->getPointeeType();
  const CXXRecordDecl *Class =
      Ty->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return Class && leadsToProject(*Class);
}

bool InstantiationFilter::leadsToProject(ArrayRef<TemplateArgument> Arguments) {
  return any_of(Arguments, [&](const TemplateArgument &One) {
    if (One.getKind() == TemplateArgument::Pack)
      return leadsToProject(One.getPackAsArray());
    return One.getKind() == TemplateArgument::Type
               ? leadsToProject(One.getAsType())
               : One.getKind() == TemplateArgument::Template;
  });
}

bool InstantiationFilter::leadsToProject(const DeclContext &Instance) {
  if (Instance.isFileContext())
    return false;
  if (const auto [Known, IsNew] = Leads.try_emplace(&Instance); !IsNew)
    return Known->second;
  const auto *Class = dyn_cast<CXXRecordDecl>(&Instance);
  const TemplateArgumentList *Arguments = nullptr;
  if (const auto *F = dyn_cast<FunctionDecl>(&Instance))
    Arguments = F->getTemplateSpecializationArgs();
  else if (const auto *Made =
               dyn_cast<ClassTemplateSpecializationDecl>(&Instance))
    Arguments = &Made->getTemplateArgs();
  const bool Result =
      Class && Names.isProjects(*Class)
          ? isOpenToLibraries(*Class)
          : (Arguments && leadsToProject(Arguments->asArray())) ||
                leadsToProject(*Instance.getParent());
  return Leads[&Instance] = Result;
}

bool InstantiationFilter::isNeeded(const FunctionDecl &F) {
  const FunctionDecl *Pattern = F.getTemplateInstantiationPattern();
  // Lowering follows forwarded arguments to the constructor that gets them.
  const bool Forwards =
      Pattern && any_of(Pattern->parameters(), [](const ParmVarDecl *P) {
        return P->isParameterPack() &&
               P->getType().getNonPackExpansionType()->isRValueReferenceType();
      });
  return !Pattern || Forwards || Names.isProjects(*Pattern) ||
         leadsToProject(F);
}

void InstantiationFilter::prune() {
  auto &Pending = Actions.PendingInstantiations;
  // Those before the last one that was kept have been looked at.
  auto New = Pending.end();
  while (New != Pending.begin() && !Kept.contains(std::prev(New)->first))
    --New;
  Pending.erase(std::remove_if(New, Pending.end(),
                               [&](const auto &One) {
                                 const auto *F =
                                     dyn_cast<FunctionDecl>(One.first);
                                 if (F && !isNeeded(*F))
                                   return true;
                                 Kept.insert(One.first);
                                 return false;
                               }),
                Pending.end());
  // Clang would miss the body of one that only this file can instantiate.
  Actions.UndefinedButUsed.remove_if([](const auto &Use) {
    const auto *F = dyn_cast<FunctionDecl>(Use.first);
    return F && F->isTemplateInstantiation();
  });
}

} // namespace backend_tidy
