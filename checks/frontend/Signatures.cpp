// Names and types of declarations, in a form that outlives the AST.
#include "checks/frontend/Lowering.h"
#include "checks/ir/FieldKey.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace backend_tidy::flow {

static std::string ownName(const NamedDecl &Declared) {
  if (const auto *Conversion = dyn_cast<CXXConversionDecl>(&Declared))
    return Conversion->getConversionType()->isBooleanType() ? "operator bool"
                                                            : "operator cast";
  if (isa<CXXConstructorDecl>(Declared))
    return ownName(*cast<NamedDecl>(Declared.getDeclContext()));
  if (const auto *Tag = dyn_cast<TagDecl>(&Declared)) {
    if (const TypedefNameDecl *Alias = Tag->getTypedefNameForAnonDecl())
      return Alias->getNameAsString();
    if (const auto *Class = dyn_cast<CXXRecordDecl>(Tag);
        Class && Class->isLambda())
      return "(lambda)";
  }
  return StringRef(Declared.getNameAsString()).rtrim(StandInMark).str();
}

std::string qualifiedName(const NamedDecl &Declared) {
  std::string Name = ownName(Declared);
  for (const DeclContext *Scope = Declared.getDeclContext(); Scope;
       Scope = Scope->getParent()) {
    const auto *Named = dyn_cast<NamedDecl>(Scope);
    if (!Named || Scope->isInlineNamespace())
      continue;
    if (const std::string Part = ownName(*Named);
        Part == "(lambda)" && Name == "operator()")
      Name = Part;
    else if (!Part.empty() &&
             !(Part == "operator()" && StringRef(Name).starts_with("(lambda)")))
      Name.insert(0, Part + "::");
  }
  return Name;
}

bool Lowering::isProjects(const NamedDecl &Declared) {
  const auto [Entry, IsNew] = Ownership.try_emplace(&Declared);
  if (IsNew)
    Entry->second = Files.isInProject(Declared.getLocation()) &&
                    !Words.isModelled(qualifiedName(Declared));
  return Entry->second;
}

bool Lowering::isSourceField(const NamedDecl &Field) {
  const auto [Entry, IsNew] = SourceFields.try_emplace(&Field);
  if (IsNew)
    Entry->second = Words.isSourceField(qualifiedName(Field));
  return Entry->second;
}

static int64_t firstInteger(ArrayRef<TemplateArgument> Arguments) {
  for (const TemplateArgument &Argument : Arguments)
    if (Argument.getKind() == TemplateArgument::Integral)
      return Argument.getAsIntegral().tryExtValue().value_or(-1);
  return -1;
}

static std::string nameOf(QualType Ty, const ASTContext &AST) {
  if (const TagDecl *Tag = Ty->getAsTagDecl())
    return qualifiedName(*Tag);
  if (const auto *Builtin = Ty->getAs<BuiltinType>())
    return Builtin->getName(AST.getPrintingPolicy()).str();
  return "";
}

Type Lowering::describe(QualType Ty) {
  const auto [Entry, IsNew] = Types.try_emplace(Ty.getAsOpaquePtr());
  Type &Described = Entry->second;
  if (!IsNew)
    return Described;
  Described.IsReference = Ty->isReferenceType();
  Ty = Ty.getNonReferenceType();
  Described.IsMutable = Described.IsReference && !Ty.isConstQualified();
  if (const auto *Alias = Ty->getAs<TypedefType>())
    Described.Alias = Alias->getDecl()->getNameAsString();

  if (Ty->isVoidType()) {
    Described.Kind = Type::Void;
  } else if (Ty->isIntegralOrEnumerationType() && AST.getIntWidth(Ty) <= 64) {
    Described.Kind = Type::Integer;
    Described.Width = {static_cast<uint8_t>(AST.getIntWidth(Ty)),
                       Ty->isSignedIntegerOrEnumerationType()};
  } else if (Ty->isRealFloatingType()) {
    Described.Kind = Type::Real;
    Described.Width = Int64Type;
  } else if (Ty->isPointerType()) {
    Described.Kind = Type::Pointer;
    Ty = Ty->getPointeeType();
    // A library's opaque type is a handle. The project's is defined somewhere.
    const TagDecl *Tag = Ty->getAsTagDecl();
    Described.IsMutable |=
        !Ty.isConstQualified() && !Ty->isFunctionType() &&
        (!Tag || Tag->getDefinition() ||
         isa<ClassTemplateSpecializationDecl>(Tag) ||
         (isProjects(*Tag) && !Tag->getName().ends_with("_T")));
  } else if (const ConstantArrayType *Array = AST.getAsConstantArrayType(Ty)) {
    Described.Extent = Array->getSExtSize();
    Described.Element = nameOf(Array->getElementType(), AST);
  } else if (Ty->isRecordType()) {
    Described.Kind = Type::Record;
  }

  Described.Name = nameOf(Ty, AST);
  if (const auto *Instance =
          dyn_cast_if_present<ClassTemplateSpecializationDecl>(
              Ty->getAsCXXRecordDecl())) {
    const ArrayRef<TemplateArgument> Arguments =
        Instance->getTemplateArgs().asArray();
    if (!Arguments.empty() && Arguments[0].getKind() == TemplateArgument::Type)
      Described.Element = nameOf(Arguments[0].getAsType(), AST);
    Described.Extent = firstInteger(Arguments);
  }
  return Described;
}

std::shared_ptr<const Signature> Lowering::signatureOf(const FunctionDecl &F) {
  if (auto Known = Signatures.lookup(&F))
    return Known;
  auto Made = std::make_shared<Signature>();
  Made->Id = idOf(F);
  Made->Name = qualifiedName(F);
  Made->Result = describe(F.getReturnType());
  Made->IsConstructor = isa<CXXConstructorDecl>(F);
  Made->InProject = F.getBuiltinID() == 0 && isProjects(F);
  if (const TemplateArgumentList *Arguments = F.getTemplateSpecializationArgs())
    Made->Index = firstInteger(Arguments->asArray());
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&F)) {
    Made->Class = qualifiedName(*Method->getParent());
    Made->HasObject = Method->isImplicitObjectMemberFunction();
    if (Made->HasObject)
      Made->Parameters.push_back(
          {"this", describe(AST.getLValueReferenceType(
                       Method->getFunctionObjectParameterType()))});
  }
  for (const ParmVarDecl *P : F.parameters())
    Made->Parameters.push_back({P->getNameAsString(), describe(P->getType())});
  Signatures[&F] = Made;
  return Made;
}

Signature Lowering::signatureOf(const FunctionProtoType &Prototype) {
  Signature Made;
  Made.Result = describe(Prototype.getReturnType());
  for (const QualType P : Prototype.param_types())
    Made.Parameters.push_back({"", describe(P)});
  return Made;
}

std::shared_ptr<const Signature> Lowering::markerOf(StringRef Name,
                                                    size_t Numbers) {
  std::shared_ptr<const Signature> &Known = Markers[Name];
  if (!Known)
    Known = std::make_shared<Signature>(Signature{
        .Name = Name.str(),
        .Class = "",
        .Parameters = std::vector(Numbers, Parameter{"", describe(AST.LongTy)}),
        .Result = describe(AST.VoidTy)});
  return Known;
}

static std::string keyInClass(const FieldDecl &Field, Visibility Access) {
  const std::string Qualified = qualifiedName(Field);
  FieldKey Key = FieldKey::parse(Qualified);
  Key.Access = Access;
  return Key.str();
}

/// Whoever holds a smart pointer decides what it points to, and not the many
/// callers of its constructors.
static bool isOfSmartPointer(const FieldDecl &Field,
                             const CXXRecordDecl &Class) {
  return Field.getType()->isPointerType() &&
         any_of(Class.methods(), [](const CXXMethodDecl *Method) {
           return Method->getOverloadedOperator() == OO_Arrow;
         });
}

const std::string &Lowering::keyOf(const FieldDecl &Field) {
  const auto [Entry, IsNew] = Keys.try_emplace(&Field);
  std::string &Key = Entry->second;
  if (!IsNew)
    return Key;
  Key = Field.getNameAsString();
  const auto *Class = dyn_cast<CXXRecordDecl>(Field.getParent());
  if (Field.getParent()->isUnion())
    Key = "(union)";
  else if (Key.empty())
    Key = "(field " + std::to_string(Field.getFieldIndex()) + ")";
  else if (Class && !Class->isAggregate() && isProjects(*Class) &&
           !isOfSmartPointer(Field, *Class))
    Key = keyInClass(Field,
                     Field.getAccess() == AS_private     ? Visibility::Private
                     : Field.getAccess() == AS_protected ? Visibility::Protected
                                                         : Visibility::Public);
  // A plain struct keeps its numbers if it has setters. Its containers are
  // inputs.
  else if (Class && Field.getType()->isIntegerType() && isProjects(*Class) &&
           any_of(Class->methods(), [](const CXXMethodDecl *M) {
             return !M->isImplicit() && !M->isConst();
           }))
    Key = keyInClass(Field, Visibility::Public);
  return Key;
}

} // namespace backend_tidy::flow
