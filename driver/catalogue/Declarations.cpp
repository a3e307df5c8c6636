// Describes the project's functions, and the types that it takes to call them.
#include "checks/frontend/Syntax.h"
#include "checks/frontend/Types.h"
#include "checks/models/Traits.h"
#include "checks/rules/ASTRuleContext.h"
#include "driver/catalogue/Catalogue.h"
#include "driver/catalogue/Makers.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/QualTypeNames.h"

using namespace clang;

namespace backend_tidy::verify {

constexpr unsigned MaxSetUpArguments = 4;
constexpr size_t MaxImplementations = 4;

/// `VkDevice` for a pointer to `VkDevice_T`; empty for other types.
static StringRef handleName(QualType Ty) {
  const RecordDecl *Opaque =
      Ty->isPointerType() ? Ty->getPointeeType()->getAsRecordDecl() : nullptr;
  StringRef Name = Opaque && Opaque->getIdentifier() ? Opaque->getName() : "";
  return (Name.starts_with("Vk") || Name.starts_with("Vma")) &&
                 Name.consume_back("_T")
             ? Name
             : "";
}

/// Code outside can name neither a lambda nor what a function declares.
static bool canBeNamed(const FunctionDecl &F) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&F);
  return !F.isTemplated() && !F.isDeleted() && !F.isInvalidDecl() &&
         !F.getParentFunctionOrMethod() && !isa<CXXDestructorDecl>(F) &&
         !(Method && Method->getParent()->isLambda());
}

static bool isPublic(const Decl &Member) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Member);
  return (Member.getAccess() != AS_private &&
          Member.getAccess() != AS_protected) ||
         (Method && Method->size_overridden_methods() != 0);
}

static bool isFixture(const FunctionDecl &F) {
  const auto *Scope = dyn_cast<NamespaceDecl>(F.getDeclContext());
  return Scope && Scope->getIdentifier() && Scope->getName() == "fixtures" &&
         flow::qualifiedName(*Scope) == "backend_tidy::fixtures";
}

namespace {

class DeclarationDescriber {
public:
  DeclarationDescriber(const ASTRuleContext &Unit, Catalogue &Out)
      : Unit(Unit), AST(Unit.AST), Out(Out), Policy(AST.getPrintingPolicy()) {
    Policy.SuppressUnwrittenScope = true;
    Policy.AnonymousTagLocations = false;
  }

  void run() {
    SmallVector<const VarDecl *> Globals;
    SmallVector<const FunctionDecl *> Free;
    model::forEachDeclaration(
        *AST.getTranslationUnitDecl(), [&](const Decl &D) {
          const auto *F = dyn_cast<FunctionDecl>(&D);
          if (!(F && isFixture(*F)) && !Unit.Files.isInProject(D.getLocation()))
            return !D.isFromASTFile();
          if (F && F->isFirstDecl() && F->getIdentifier() && canBeNamed(*F) &&
              isPublic(*F)) {
            if (!isFixture(*F))
              Makers.add(*F);
            if (!F->isCXXInstanceMember())
              Free.push_back(F);
          } else if (const auto *Derived = dyn_cast<CXXRecordDecl>(&D)) {
            noteImplementation(*Derived);
          } else if (const auto *Global = dyn_cast<VarDecl>(&D);
                     Global && Global->isFirstDecl()) {
            Globals.push_back(Global);
          }
          return true;
        });
    for (const VarDecl *Global : Globals)
      noteHandles(spell(*Global), Global->getType());
    for (const FunctionDecl *F : Free)
      addFreeFunction(*F);
    for (const Decl *Defined : Unit.Lowered.definitions())
      if (const auto *F = dyn_cast<FunctionDecl>(Defined);
          F && Unit.Lowered.isProjects(*F))
        addDefinition(*F);
    for (const CXXRecordDecl *Impl : model::tensorImplsIn(AST, Unit.Lowered))
      if (!Impl->isAbstract())
        Out.Functions[Unit.Lowered.idOf(*Impl)] = {
            .Is = Callable::Subject,
            .Spelling = spell(*Impl),
            .Parameters = {describe("object", model::typeOf(Impl))},
            .Declared = Unit.Files.locate(Impl->getLocation()),
            .IsDefinedHere = true};
  }

private:
  void addFreeFunction(const FunctionDecl &F) {
    const QualType Given = F.getReturnType();
    if (isFixture(F))
      Out.Fixtures.push_back(describe(F));
    else if (F.param_empty() && F.isReferenced() &&
             Given->isLValueReferenceType())
      noteHandles(spell(F) + "()", Given.getNonReferenceType());
    else if (F.getMinRequiredArguments() <= 1 &&
             (Given->isVoidType() || Given->isIntegralOrEnumerationType()) &&
             model::hasWord(F.getName(), model::Trait::SetUpWord) &&
             Unit.Lowered.isProjects(F))
      Out.StartUps.push_back(describe(F));
  }

  void noteImplementation(const CXXRecordDecl &Derived) {
    if (Derived.isThisDeclarationADefinition() && !Derived.isAbstract())
      Derived.forallBases([&](const CXXRecordDecl *Base) {
        if (auto &Known = Implementations[Base->getCanonicalDecl()];
            Known.size() < MaxImplementations)
          Known.push_back(&Derived);
        return true;
      });
  }

  /// \p Place itself, or its fields.
  void noteHandles(const std::string &Place, QualType Ty) {
    const RecordDecl *Record = Ty->getAsRecordDecl();
    if (Ty.isConstQualified())
      return;
    if (!handleName(Ty).empty())
      Out.GlobalHandles.push_back({Place, &describe(Ty)});
    else if (Record && Record->isCompleteDefinition() &&
             Unit.Lowered.isProjects(*Record))
      for (const FieldDecl *Field : Record->fields())
        if (!Field->getName().empty())
          noteHandles(Place + "." + Field->getName().str(), Field->getType());
  }

  void addDefinition(const FunctionDecl &F) {
    if (Callable *Added = add(F))
      Added->IsDefinedHere = true;
    // One witness may call methods that are defined in different files.
    if (const auto *Method = dyn_cast<CXXMethodDecl>(&F);
        Method && Owners.insert(Method->getParent()).second)
      for (const CXXMethodDecl *Other : Method->getParent()->methods())
        if (!Other->isImplicit())
          add(*Other);
  }

  Callable *add(const FunctionDecl &F) {
    if (!canBeNamed(F))
      return nullptr;
    const auto [Entry, IsNew] = Out.Functions.try_emplace(Unit.Lowered.idOf(F));
    Callable &Added = Entry->second;
    if (IsNew)
      Added = describe(F.getDefinition() ? *F.getDefinition() : F);
    if (StringRef(Added.Spelling).contains('<'))
      Out.Instantiations.emplace(Added.Declared, Entry->first);
    return &Added;
  }

  [[nodiscard]] std::string spell(const NamedDecl &Declared,
                                  bool IsQualified = true) const {
    std::string Name = IsQualified && Out.IsCxx ? "::" : "";
    llvm::raw_string_ostream Stream(Name);
    Declared.getNameForDiagnostic(Stream, Policy, IsQualified);
    return Name;
  }

  Variable describe(StringRef Name, QualType Ty) {
    return {.Name = Name.str(),
            .Ty = &describe(Ty.getNonReferenceType()),
            .IsReference = Ty->isReferenceType(),
            .IsRvalueReference = Ty->isRValueReferenceType(),
            .IsConst = Ty.getNonReferenceType().isConstQualified()};
  }

  Callable describe(const FunctionDecl &F) {
    Callable Made{.Is = isa<CXXConstructorDecl>(F) ? Callable::Constructor
                        : F.isCXXInstanceMember()  ? Callable::Method
                                                   : Callable::Function,
                  // A friend is found through its arguments.
                  .Spelling =
                      spell(F, !F.isCXXInstanceMember() &&
                                   !F.getFirstDecl()->getFriendObjectKind()),
                  .Result = describe("", F.getReturnType()),
                  .Declared = Unit.Files.locate(F.getLocation()),
                  .IsPublic = isPublic(F),
                  .Id = Unit.Lowered.idOf(F),
                  .IsInternal = !F.isExternallyVisible()};
    if (const auto *Method = dyn_cast<CXXMethodDecl>(&F);
        Method && Method->isImplicitObjectMemberFunction()) {
      const QualType Object = model::typeOf(Method->getParent());
      Made.Parameters.push_back(
          describe("object", Method->getRefQualifier() == RQ_RValue
                                 ? AST.getRValueReferenceType(Object)
                                 : AST.getLValueReferenceType(Object)));
    }
    for (const ParmVarDecl *P : F.parameters())
      Made.Parameters.emplace_back(describe(P->getName(), P->getType()))
          .HasDefault = P->hasDefaultArg();
    return Made;
  }

  const CxxType &describe(QualType Ty) {
    Qualifiers Dropped;
    Ty = AST.getUnqualifiedArrayType(Ty, Dropped);
    if (const CxxType *Known = Types.lookup(Ty.getAsOpaquePtr()))
      return *Known;
    CxxType &Made = Out.Types.emplace_back();
    Types[Ty.getAsOpaquePtr()] = &Made;
    Made.Spelling = Out.IsCxx ? TypeName::getFullyQualifiedName(Ty, AST, Policy)
                              : Ty.getAsString(Policy);
    if (StringRef(Made.Spelling).ends_with(")") ||
        StringRef(Made.Spelling).ends_with("]"))
      Made.Spelling = "__typeof__(" + Made.Spelling + ")";
    Made.Key = Ty.getCanonicalType().getAsString(Policy);
    if (const auto *Alias = Ty->getAs<TypedefType>())
      Made.Alias = Alias->getDecl()->getName();
    if (const TagDecl *Tag = Ty->getAsTagDecl())
      Made.Name = flow::qualifiedName(*Tag);
    // Nothing can spell such a type.
    if (!StringRef(Made.Spelling).contains("(unnamed"))
      classify(Ty, Made);
    return Made;
  }

  void classify(QualType Ty, CxxType &Made) {
    if (const StringRef Handle = handleName(Ty); !Handle.empty()) {
      Made.Kind = CxxType::Handle;
      Made.Name = Handle;
    } else if (Ty->isVoidType()) {
      Made.Kind = CxxType::Void;
    } else if (Ty->isBooleanType()) {
      Made.Kind = CxxType::Boolean;
    } else if (const EnumDecl *Enum = model::enumOf(Ty)) {
      Made.Kind = CxxType::Enumeration;
      if (!Enum->enumerators().empty())
        Made.Number = Enum->enumerator_begin()->getInitVal().getExtValue();
      for (const EnumConstantDecl *One : Enum->enumerators())
        if (!Made.VulkanValue && One->getName().ends_with_insensitive("vulkan"))
          Made.VulkanValue = One->getInitVal().getExtValue();
    } else if (Ty->isIntegerType()) {
      Made.Kind = CxxType::Integer;
      Made.Name = Ty->isCharType() ? "char" : "";
    } else if (Ty->isRealFloatingType()) {
      Made.Kind = CxxType::Real;
    } else if (Ty->isPointerType()) {
      Made.Kind = CxxType::Pointer;
      Made.Parts = {&describe(Ty->getPointeeType())};
    } else if (const auto *Called = Ty->getAs<FunctionProtoType>();
               Called && !Called->getReturnType()->isReferenceType()) {
      Made.Kind = CxxType::Function;
      Made.Parts = {&describe(Called->getReturnType())};
    } else if (const ConstantArrayType *Array =
                   AST.getAsConstantArrayType(Ty)) {
      Made.Kind = CxxType::Array;
      Made.Number = Array->getSExtSize();
      Made.Parts = {&describe(Array->getElementType())};
    } else if (const RecordDecl *Record = Ty->getAsRecordDecl()) {
      Made.Kind = CxxType::Record;
      describeTemplateArguments(*Record, Made);
      Made.IsTriviallyCopied = Ty.isTriviallyCopyableType(AST);
      if (const RecordDecl *Defined = Record->getDefinition()) {
        Made.IsMovable = isMovable(*Defined);
        Made.IsCopyable = isCopyable(*Defined);
        Made.Members = &describe(*Defined);
      }
      if (const std::optional<Wrapper> Outer = asWrapper(Ty)) {
        Made.Held = &describe(Outer->Held);
        Made.Accessor = Outer->Accessor;
      }
      addMakers(*Record, Made.Key);
    }
  }

  void addMakers(const RecordDecl &Record, const std::string &Key) {
    if (!Unit.Lowered.isProjects(Record))
      return;
    if (const auto [Entry, IsNew] = Out.Makers.try_emplace(Key); IsNew)
      for (const auto &[By, Output] : Makers.of(Record)) {
        Maker Made{describe(*By), Output};
        if (Output && By->isCXXInstanceMember())
          ++*Made.Output;
        Entry->second.push_back(std::move(Made));
      }
  }

  static bool isCopyable(const RecordDecl &Record) {
    const auto *Cxx = dyn_cast<CXXRecordDecl>(&Record);
    return !Cxx || Cxx->hasSimpleCopyConstructor() ||
           llvm::any_of(Cxx->ctors(), [](const CXXConstructorDecl *One) {
             return One->isCopyConstructor() && !One->isDeleted() &&
                    isPublic(*One);
           });
  }

  /// Clang declares an implicit constructor at once if it may be deleted.
  static bool isMovable(const RecordDecl &Record) {
    const auto *Cxx = dyn_cast<CXXRecordDecl>(&Record);
    return !Cxx || Cxx->hasSimpleMoveConstructor() ||
           (Cxx->hasSimpleCopyConstructor() &&
            !Cxx->hasUserDeclaredMoveOperation()) ||
           llvm::any_of(Cxx->ctors(), [](const CXXConstructorDecl *One) {
             return One->isCopyOrMoveConstructor() && !One->isDeleted() &&
                    isPublic(*One);
           });
  }

  void describeTemplateArguments(const RecordDecl &Record, CxxType &Made) {
    const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(&Record);
    if (!Instance)
      return;
    for (const TemplateArgument &Given :
         reverse(Instance->getTemplateArgs().asArray()))
      if (Given.getKind() == TemplateArgument::Integral)
        Made.Number = Given.getAsIntegral().tryExtValue().value_or(0);
    for (const TemplateArgument &Given : Instance->getTemplateArgs().asArray())
      if (Given.getKind() == TemplateArgument::Type)
        Made.Parts.push_back(&describe(Given.getAsType()));
  }

  const Class &describe(const RecordDecl &Record) {
    if (const Class *Known = Classes.lookup(&Record))
      return *Known;
    Class &Made = Out.Classes.emplace_back();
    Classes[&Record] = &Made;
    Made.InProject = Unit.Lowered.isProjects(Record);
    Made.IsAggregate = Made.HasDefaultConstructor = true;
    if (const auto *Cxx = dyn_cast<CXXRecordDecl>(&Record))
      describeConstruction(*Cxx, Made);
    addFields(Record, Made, /*IsInherited=*/false);
    return Made;
  }

  void describeConstruction(const CXXRecordDecl &Record, Class &Made) {
    Made.Bases = Record.getNumBases();
    Made.IsAggregate = Record.isAggregate();
    Made.IsAbstract = Record.isAbstract();
    Made.HasDefaultConstructor = Record.needsImplicitDefaultConstructor() &&
                                 !Record.hasUninitializedReferenceMember();
    // The insides of other libraries lead far, and to nothing of use.
    const bool IsOfUse =
        Made.InProject || model::isTensorImpl(Record) ||
        StringRef(flow::qualifiedName(Record)).starts_with("vk::");
    for (const CXXConstructorDecl *Constructor : Record.ctors()) {
      if (!canBeNamed(*Constructor) || !isPublic(*Constructor) ||
          Constructor->isCopyOrMoveConstructor())
        continue;
      Made.HasDefaultConstructor |= Constructor->isDefaultConstructor();
      if (IsOfUse)
        Made.Constructors.push_back(describe(*Constructor));
    }
    if (Record.hasInheritedConstructor())
      for (const CXXBaseSpecifier &Base : Record.bases())
        llvm::append_range(
            Made.Constructors,
            describe(*Base.getType()->getAsRecordDecl()->getDefinition())
                .Constructors);
    if (Made.IsAbstract)
      for (const CXXRecordDecl *Derived :
           Implementations.lookup(Record.getCanonicalDecl()))
        Made.Implementations.push_back(&describe(model::typeOf(Derived)));
    if (!Made.InProject)
      return;
    for (const CXXBaseSpecifier &Base : Record.bases())
      if (Base.getAccessSpecifier() == AS_public)
        Made.Parents.push_back(&describe(Base.getType()));
    addSetUps(Record, Made);
  }

  void addSetUps(const CXXRecordDecl &Record, Class &Made) {
    for (const CXXMethodDecl *Method : Record.methods())
      if (Method->getIdentifier() && Method->isInstance() &&
          !Method->isConst() && Method->getAccess() == AS_public &&
          canBeNamed(*Method) &&
          Method->getMinRequiredArguments() <= MaxSetUpArguments &&
          llvm::none_of(Made.SetUps, [&](const Callable &Hiding) {
            return Hiding.Spelling == Method->getName();
          }))
        Made.SetUps.push_back(describe(*Method));
    for (const CXXBaseSpecifier &Base : Record.bases())
      if (const CXXRecordDecl *Parent = Base.getType()->getAsCXXRecordDecl();
          Parent && Base.getAccessSpecifier() == AS_public &&
          Unit.Lowered.isProjects(*Parent))
        addSetUps(*Parent, Made);
  }

  void addFields(const RecordDecl &Record, Class &Made, bool IsInherited) {
    if (const auto *Cxx = dyn_cast<CXXRecordDecl>(&Record))
      for (const CXXBaseSpecifier &Base : Cxx->bases())
        if (Base.getAccessSpecifier() == AS_public)
          addFields(*Base.getType()->getAsRecordDecl(), Made, true);
    for (const FieldDecl *Field : Record.fields()) {
      const bool IsPublic = isPublic(*Field);
      if (Record.isUnion() || Field->getName().empty() ||
          (!IsPublic && !Made.InProject))
        continue;
      Variable Described = describe(Field->getName(), Field->getType());
      Described.HasDefault = Field->hasInClassInitializer();
      Described.IsPublic = IsPublic;
      Described.IsInherited = IsInherited;
      Made.Fields.push_back(std::move(Described));
    }
  }

  const ASTRuleContext &Unit;
  ASTContext &AST;
  Catalogue &Out;
  PrintingPolicy Policy;
  llvm::DenseMap<void *, const CxxType *> Types;
  llvm::DenseMap<const Decl *, const Class *> Classes;
  MakerIndex Makers;
  llvm::DenseMap<const Decl *, SmallVector<const CXXRecordDecl *, 1>>
      Implementations;
  llvm::DenseSet<const Decl *> Owners;
};

} // namespace

void describeDeclarations(const ASTRuleContext &Unit, Catalogue &Out) {
  Out.IsCxx = Unit.AST.getLangOpts().CPlusPlus;
  DeclarationDescriber(Unit, Out).run();
}

} // namespace backend_tidy::verify
