// Describes what a translation unit defines, and which libraries it uses.
#include "checks/frontend/Syntax.h"
#include "checks/frontend/Types.h"
#include "checks/models/Traits.h"
#include "checks/rules/ASTRuleContext.h"
#include "driver/catalogue/Catalogue.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Mangle.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace backend_tidy::verify {

static bool isStrong(GVALinkage Linkage) {
  return Linkage == GVA_StrongExternal || Linkage == GVA_StrongODR;
}

/// A built-in type that is passed as \p Ty is; empty if there is none.
static std::string passedAs(QualType Ty, const ASTContext &AST) {
  if (model::isIndirect(Ty))
    return "void *";
  if (const EnumDecl *Enum = model::enumOf(Ty))
    Ty = Enum->getIntegerType();
  if (Ty->isBooleanType())
    return "unsigned char";
  const auto *Builtin = Ty->getAs<BuiltinType>();
  return Builtin ? Builtin->getName(AST.getPrintingPolicy()).str() : "";
}

namespace {

class LinkageDescriber {
public:
  LinkageDescriber(ASTContext &AST, const model::Settings &Configured,
                   Catalogue &Out)
      : AST(AST), Configured(Configured), Out(Out), Names(AST),
        Mangler(AST.createMangleContext()) {}

  void add(const NamedDecl &Declared) {
    if (const auto *Global = dyn_cast<VarDecl>(&Declared)) {
      if (Global->isThisDeclarationADefinition() &&
          isStrong(AST.GetGVALinkageForVariable(Global)))
        Out.Symbols.insert(Names.getName(Global));
    } else if (const auto *F = dyn_cast<FunctionDecl>(&Declared)) {
      if (F->isThisDeclarationADefinition() && !F->isDeleted() &&
          isStrong(AST.GetGVALinkageForFunction(F)))
        addDefinition(*F);
      if (F->isReferenced() && F->isFirstDecl() && F->isExternallyVisible() &&
          !F->isInlined())
        addIfSink(*F);
    }
  }

private:
  void addDefinition(const FunctionDecl &F) {
    Out.Symbols.insert(Names.getName(&F));
    const auto *Method = dyn_cast<CXXMethodDecl>(&F);
    if (!Method)
      return;
    llvm::set_union(Out.Symbols, Names.getAllManglings(&F));
    const CXXRecordDecl *Class = Method->getParent();
    const CXXMethodDecl *Key =
        Method->isVirtual() ? AST.getCurrentKeyFunction(Class) : nullptr;
    if (!Key || !declaresSameEntity(Key, Method))
      return;
    std::string Table;
    std::string Identity;
    llvm::raw_string_ostream TableStream(Table);
    llvm::raw_string_ostream IdentityStream(Identity);
    Mangler->mangleCXXVTable(Class, TableStream);
    Mangler->mangleCXXRTTI(model::typeOf(Class), IdentityStream);
    llvm::set_union(Out.Symbols, ArrayRef{Table, Identity});
  }

  void addIfSink(const FunctionDecl &F) {
    const std::string Name = flow::qualifiedName(F);
    const auto *Sink = find_if(ArrayRef(Configured.Sinks), [&](const auto &S) {
      return S.Function.matches(Name);
    });
    if (Sink == ArrayRef(Configured.Sinks).end() || F.isVariadic() ||
        // The layer has these.
        (!Sink->Argument && StringRef(Name).starts_with("vk")))
      return;
    Interception Made{
        Names.getName(&F), Name, passedAs(F.getReturnType(), AST), {}};
    if (F.isCXXInstanceMember())
      Made.Parameters.emplace_back("void *");
    std::optional<unsigned> Argument;
    for (const auto [Index, P] : enumerate(F.parameters())) {
      if (!Argument && isChecked(*Sink, Index, P->getType(), Made))
        Argument = Made.Parameters.size();
      Made.Parameters.push_back(passedAs(P->getType(), AST));
    }
    if (!Argument || Made.Result.empty() ||
        llvm::is_contained(Made.Parameters, ""))
      return;
    Made.Argument = *Argument;
    Made.Needs = Sink->Needs;
    Out.Interceptions.push_back(std::move(Made));
  }

  bool isChecked(const model::SinkSpec &Sink, size_t Index, QualType Ty,
                 Interception &Made) const {
    if (Sink.Argument)
      return *Sink.Argument == Index && Ty->isIntegerType();
    const RecordDecl *Passed = model::isIndirect(Ty)
                                   ? Ty->getPointeeType()->getAsRecordDecl()
                                   : nullptr;
    for (const model::Structure &Known : Configured.Structures)
      if (Passed && matchesAny(Known.Names, flow::qualifiedName(*Passed)))
        Made.Structure = Known.Names.front().text();
    return !Made.Structure.empty();
  }

  ASTContext &AST;
  const model::Settings &Configured;
  Catalogue &Out;
  ASTNameGenerator Names;
  std::unique_ptr<MangleContext> Mangler;
};

} // namespace

void noteLibraries(ArrayRef<std::string> Headers, Catalogue &Out) {
  for (StringRef Path : Headers) {
    // libtorch's build writes this header, which has moved, and all others read
    // it.
    if (Path.consume_back("/c10/macros/cmake_macros.h") ||
        Path.consume_back("/torch/headeronly/macros/cmake_macros.h"))
      Out.TorchHeaders = Path;
    else if (Path.ends_with("/vk_mem_alloc.h"))
      Out.VmaHeader = Path;
    else if (Path.ends_with("/volk.h"))
      Out.VolkHeader = Path;
    Out.LoadsCommands |=
        Path.ends_with("/volk.h") || Path.ends_with("/vulkan.hpp");
  }
}

static void noteVma(const NamedDecl &Declared, Catalogue &Out) {
  const auto *Record = dyn_cast<RecordDecl>(&Declared);
  if (!Record || !Record->getIdentifier() ||
      !Record->getName().starts_with("Vma"))
    return;
  for (const FieldDecl *Field : Record->fields())
    if (Record->getName() == "VmaVulkanFunctions")
      Out.VmaCommands.emplace_back(Field->getName());
    else if (Record->getName() == "VmaAllocatorCreateInfo")
      Out.VmaTakesInstance |= Field->getName() == "instance";
}

void describeLinkage(const ASTRuleContext &Unit,
                     const model::Settings &Configured, Catalogue &Out) {
  LinkageDescriber Symbols(Unit.AST, Configured, Out);
  model::forEachDeclaration(
      *Unit.AST.getTranslationUnitDecl(), [&](const Decl &D) {
        if (const auto *Named = dyn_cast<NamedDecl>(&D)) {
          Symbols.add(*Named);
          noteVma(*Named, Out);
        }
        // A precompiled namespace of a library matters only for configured
        // sinks.
        const auto *Scope = dyn_cast<NamespaceDecl>(&D);
        return !Scope || !D.isFromASTFile() ||
               Unit.Files.isInProject(D.getLocation()) ||
               !model::hasTrait(Scope->getName(), model::Trait::Essential);
      });
  for (const Decl *Defined : Unit.Lowered.definitions())
    if (const auto *F = dyn_cast<FunctionDecl>(Defined);
        F && !F->isInvalidDecl() &&
        F->getTemplateSpecializationKind() ==
            TSK_ExplicitInstantiationDefinition)
      Symbols.add(*F);
  Out.Torch = Unit.Out.Torch;
  Out.UsesGlog = Unit.AST.Idents.get("C10_USE_GLOG").hasMacroDefinition();
  Out.UsesGflags = Unit.AST.Idents.get("C10_USE_GFLAGS").hasMacroDefinition();
}

} // namespace backend_tidy::verify
