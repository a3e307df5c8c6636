#include "checks/rules/vulkan/StructureTags.h"

#include "checks/frontend/Types.h"
#include "checks/rules/lifetime/Owners.h"

#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace backend_tidy {

static const EnumDecl *tagsOf(const RecordDecl &Structure) {
  return model::enumOf(Structure.field_begin()->getType());
}

const RecordDecl *taggedStructureIn(QualType Ty) {
  if (const auto *List = dyn_cast_if_present<ClassTemplateSpecializationDecl>(
          Ty->getAsCXXRecordDecl());
      List && lifetime::ownsElements(Ty) &&
      List->getTemplateArgs()[0].getKind() == TemplateArgument::Type)
    Ty = List->getTemplateArgs()[0].getAsType();
  const RecordDecl *Record = Ty->getBaseElementTypeUnsafe()->getAsRecordDecl();
  return Record && Record->getIdentifier() &&
                 Record->getName().starts_with("Vk") &&
                 !Record->field_empty() &&
                 Record->field_begin()->getName() == "sType" && tagsOf(*Record)
             ? Record
             : nullptr;
}

std::optional<int64_t> StructureTags::tagOf(const RecordDecl &Structure) {
  if (Tags.empty())
    for (const EnumConstantDecl *One : tagsOf(Structure)->enumerators()) {
      StringRef Spelled = One->getName();
      Spelled.consume_front("VK_STRUCTURE_TYPE_");
      std::string Name = Spelled.lower();
      llvm::erase(Name, '_');
      Tags[Name] = One->getInitVal().getExtValue();
    }
  const auto Found = Tags.find(Structure.getName().drop_front(2).lower());
  return Found == Tags.end() ? std::nullopt : std::optional(Found->second);
}

std::string StructureTags::nameOf(const RecordDecl &Structure, int64_t Tag) {
  for (const EnumConstantDecl *One : tagsOf(Structure)->enumerators())
    if (One->getInitVal() == Tag)
      return One->getNameAsString();
  return std::to_string(Tag);
}

} // namespace backend_tidy
