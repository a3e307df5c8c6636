#include "checks/frontend/Lowering.h"

#include "checks/frontend/FunctionLowering.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace backend_tidy::flow {

/// Whether a class relies on a default constructor that Clang, having seen no
/// use of it, has not written.
static bool lacksConstructorBody(const CXXRecordDecl &Class) {
  if (Class.isAggregate() || Class.isLambda() || Class.isDependentContext() ||
      Class.isInvalidDecl() || Class.field_empty())
    return false;
  for (const CXXConstructorDecl *Constructor : Class.ctors())
    if (Constructor->isDefaultConstructor())
      return Constructor->isDefaulted() && !Constructor->isDeleted() &&
             !Constructor->hasBody();
  return Class.needsImplicitDefaultConstructor();
}

void Lowering::collect(const DeclContext &Scope) {
  for (const Decl *Declared : Completed ? Scope.noload_decls() : Scope.decls())
    // To enter a library's precompiled namespace would load all that it holds.
    if (Declared->isFromASTFile() &&
        (Completed || !Files.isInProject(Declared->getLocation())))
      continue;
    else if (isa<NamespaceDecl, LinkageSpecDecl, ExportDecl>(Declared))
      collect(*cast<DeclContext>(Declared));
    else if (Files.isInProject(Declared->getLocation()))
      collect(*Declared);
}

void Lowering::collect(const Decl &Declared) {
  if (HasErrors &&
      isa<DeclaratorDecl, FunctionTemplateDecl, VarTemplateDecl, FriendDecl>(
          Declared))
    Parsed.push_back(&Declared);
  if (const auto *F = dyn_cast<FunctionDecl>(&Declared)) {
    require(*F);
  } else if (const auto *Variable = dyn_cast<VarDecl>(&Declared)) {
    if (Variable->hasInit() && !Variable->isTemplated())
      Definitions.insert(Variable);
  } else if (const auto *Class = dyn_cast<CXXRecordDecl>(&Declared)) {
    if (!Class->isThisDeclarationADefinition())
      return;
    Classes.push_back(Class);
    collect(*cast<DeclContext>(Class));
    if (lacksConstructorBody(*Class))
      Definitions.insert(Class);
  } else if (const auto *Friend = dyn_cast<FriendDecl>(&Declared)) {
    if (const auto *F =
            dyn_cast_if_present<FunctionDecl>(Friend->getFriendDecl()))
      require(*F);
  } else if (const auto *Template = dyn_cast<FunctionTemplateDecl>(&Declared)) {
    require(*Template->getTemplatedDecl());
    for (const FunctionDecl *Instance : Template->specializations())
      require(*Instance);
  } else if (const auto *Template = dyn_cast<ClassTemplateDecl>(&Declared)) {
    if (!Template->isThisDeclarationADefinition())
      return;
    collect(*cast<Decl>(Template->getTemplatedDecl()));
    for (const Decl *Instance : Template->specializations())
      collect(*Instance);
  }
}

void Lowering::require(const FunctionDecl &Used) {
  const FunctionDecl *Definition = &Used;
  const bool HasFailed =
      Used.isInvalidDecl() && Used.getTemplateInstantiationPattern();
  if ((Used.hasBody(Definition) || HasFailed) &&
      (!Completed || !Definition->isFromASTFile() ||
       Completed->contains(Definition)) &&
      Files.isInProject(Definition->getLocation()))
    Definitions.insert(Definition);
}

const FunctionDecl *Lowering::definitionOf(const FunctionDecl &F) {
  const FunctionDecl *Definition = nullptr;
  return F.getBody(Definition) && (Definition->isTemplateInstantiation() ||
                                   Definition->isDefaulted() ||
                                   Files.isInProject(Definition->getLocation()))
             ? Definition
             : nullptr;
}

ArrayRef<DroppedCode> Lowering::droppedIn(const FunctionDecl &F) {
  if (!HasErrors)
    return {};
  const auto [Entry, IsNew] = Dropped.try_emplace(&F);
  if (IsNew)
    Entry->second = findDroppedStatements(F, Files);
  return Entry->second;
}

void Lowering::noteLoss(SourceRange Range, IncompleteReason Kind,
                        std::string Function, Location Declared,
                        const Twine &What) {
  const Location End = Files.locate(Range.getEnd());
  Losses.push_back({Files.locate(Range.getBegin()),
                    {End.Line, End.Column},
                    Kind,
                    std::move(Function),
                    std::move(Declared),
                    What.str()});
}

void Lowering::noteMentions(ArrayRef<Mention> Names, const Location &In) {
  for (const Mention &Name : Names)
    Mentions.emplace(Name, In);
}

void Lowering::noteDroppedFunctions() {
  for (const DroppedCode &One : findDroppedFunctions(AST, Parsed, Files)) {
    const std::string Name =
        Lexer::getSourceText(CharSourceRange::getTokenRange(One.Anchor),
                             Files.manager(), AST.getLangOpts())
            .str();
    noteLoss(One.Range, IncompleteReason::ParseError, Name,
             Files.locate(One.Anchor), "'" + Name + "'");
    noteMentions(One.Names, Files.locate(One.Anchor));
  }
}

Unit Lowering::run(const Completions *Added) {
  Completed = Added;
  HasErrors = AST.getDiagnostics().hasUncompilableErrorOccurred();
  collect(*cast<DeclContext>(AST.getTranslationUnitDecl()));
  // What a function declares is found through that function.
  for (const Decl *Declared :
       Added ? Added->getArrayRef() : ArrayRef<const Decl *>())
    if (!Declared->getParentFunctionOrMethod() &&
        Files.isInProject(Declared->getLocation()))
      collect(*Declared);
  Unit Lowered;
  // NOLINTNEXTLINE(modernize-loop-convert): lowering finds more definitions.
  for (size_t Next = 0; Next < Definitions.size(); ++Next) {
    const auto &Defined = *cast<NamedDecl>(Definitions[Next]);
    if (Defined.isTemplated() || !isProjects(Defined))
      continue;
    const auto *F = dyn_cast<FunctionDecl>(&Defined);
    FunctionLowering Body(*this);
    Lowered.Functions.push_back(F && F->isInvalidDecl() && !F->getBody() &&
                                        F->getTemplateInstantiationPattern()
                                    ? Body.lowerBroken(*F)
                                    : Body.lower(Defined));
  }
  if (HasErrors)
    noteDroppedFunctions();
  Lowered.Mentions = std::move(Mentions);
  return Lowered;
}

} // namespace backend_tidy::flow
