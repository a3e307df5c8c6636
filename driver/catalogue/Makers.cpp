#include "driver/catalogue/Makers.h"

#include "checks/frontend/Lowering.h"
#include "checks/models/Traits.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace backend_tidy::verify {

/// Those of a class's makers that are kept. A tensor type has hundreds.
constexpr size_t MaxMakers = 12;

/// It reads the template, as the unit may never have instantiated \p Ty.
std::optional<Wrapper> asWrapper(QualType Ty) {
  const auto *Instance = dyn_cast_if_present<ClassTemplateSpecializationDecl>(
      Ty->getAsCXXRecordDecl());
  if (!Instance || Instance->getTemplateArgs().size() == 0 ||
      Instance->getTemplateArgs()[0].getKind() != TemplateArgument::Type)
    return std::nullopt;
  const QualType Held = Instance->getTemplateArgs()[0].getAsType();
  const std::string Name = flow::qualifiedName(*Instance);
  if (model::hasTrait(Name, model::Trait::SmartPointer) ||
      model::hasTrait(Name, model::Trait::Optional))
    return Wrapper{Held, ""};
  const CXXRecordDecl *Pattern =
      Instance->getSpecializedTemplate()->getTemplatedDecl()->getDefinition();
  if (!Pattern || Instance->isInStdNamespace())
    return std::nullopt;
  for (const CXXMethodDecl *Method : Pattern->methods()) {
    if (Method->getOverloadedOperator() == OO_Arrow)
      return Wrapper{Held, ".operator->()[0]"};
    if (Method->getIdentifier() && Method->param_empty() &&
        Method->isInstance() && Method->getReturnType()->isDependentType() &&
        model::hasTrait(Method->getName(), model::Trait::Unwraps))
      return Wrapper{
          Held,
          "." + Method->getName().str() +
              (Method->getReturnType()->isPointerType() ? "()[0]" : "()")};
  }
  for (const FieldDecl *Field : Pattern->fields())
    if (model::hasTrait(Field->getName(), model::Trait::Unwraps))
      return Wrapper{Held, "." + Field->getName().str()};
  return std::nullopt;
}

void MakerIndex::add(const FunctionDecl &F) {
  add(F.getReturnType().getNonReferenceType(), {&F, std::nullopt});
  for (const auto [Index, P] : enumerate(F.parameters())) {
    const QualType Written = P->getType()->getPointeeType();
    if (!Written.isNull() && !Written.isConstQualified() &&
        (Written->isPointerType() || asWrapper(Written)))
      add(Written, {&F, Index});
  }
}

void MakerIndex::add(QualType Given, Entry Maker) {
  if (Given->isPointerType())
    return add(Given->getPointeeType(), Maker);
  if (const std::optional<Wrapper> Outer = asWrapper(Given))
    return add(Outer->Held, Maker);
  const RecordDecl *Record = Given->getAsRecordDecl();
  // A class's own methods need one of it already.
  if (!Record ||
      (Maker.By->isCXXInstanceMember() &&
       declaresSameEntity(cast<Decl>(Maker.By->getParent()), Record)))
    return;
  ByRecord[Record->getCanonicalDecl()].push_back(Maker);
  if (const auto *Class =
          dyn_cast_if_present<CXXRecordDecl>(Record->getDefinition()))
    for (const CXXBaseSpecifier &Base : Class->bases())
      if (Base.getAccessSpecifier() == AS_public && !asWrapper(Base.getType()))
        add(Base.getType(), Maker);
}

SmallVector<MakerIndex::Entry> MakerIndex::of(const RecordDecl &Record) const {
  auto Found = to_vector(ByRecord.lookup(Record.getCanonicalDecl()));
  std::ranges::stable_sort(Found, {}, [](const Entry &One) {
    return One.By->getMinRequiredArguments() +
           (One.By->isCXXInstanceMember() ? 1 : 0);
  });
  Found.truncate(std::min(Found.size(), MaxMakers));
  return Found;
}

} // namespace backend_tidy::verify
