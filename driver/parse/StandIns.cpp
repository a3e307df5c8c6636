#include "driver/parse/StandIns.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "clang/Sema/ExternalSemaSource.h"
#include "clang/Sema/Scope.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/TypoCorrection.h"
#include "llvm/Config/llvm-config.h"

using namespace clang;

namespace backend_tidy {
namespace {

/// For the length of an array or a small vector.
constexpr uint64_t SomeLength = 16;

/// A name where it is spelt, from whose neighbours its kind is guessed.
class NameUse {
public:
  /// \p Start is that of its qualifier, if it has one.
  NameUse(const Sema &Actions, SourceLocation Start, SourceLocation Where)
      : Actions(Actions), Manager(Actions.getSourceManager()),
        Start(Manager.getSpellingLoc(Start)),
        Where(Manager.getSpellingLoc(Where)) {}

  [[nodiscard]] Token next(unsigned Distance = 1) const {
    Token Next;
    Next.startToken();
    for (SourceLocation At = Where; Distance-- != 0; At = Next.getLocation())
      if (const auto Found =
              Lexer::findNextToken(At, Manager, Actions.getLangOpts()))
        Next = *Found;
      else
        return Next.startToken(), Next;
    return Next;
  }

  [[nodiscard]] bool isTemplate() const {
    // A comparison has a space before its sign, as a rule.
    return next().is(tok::less) && !next().hasLeadingSpace();
  }

  /// As in `Class::method(`, where declarations stand.
  [[nodiscard]] bool isClassOfDefinition() const {
    const Token Member = next(2);
    return Actions.CurContext->isFileContext() &&
           (Member.is(tok::tilde) || next(3).is(tok::l_paren) ||
            wordOf(Member) == "operator");
  }

  /// As in `SDK_API void f();`.
  [[nodiscard]] bool isAttribute(StringRef Name) const {
    if (!isConstantName(Name) || next().isNot(tok::raw_identifier) ||
        Actions.CurContext->isFunctionOrMethod())
      return false;
    const StringRef Word = wordOf(next());
    if (Actions.getASTContext().Idents.get(Word).isKeyword(
            Actions.getLangOpts()))
      return Word != "const" && Word != "operator";
    return next(2).isOneOf(tok::raw_identifier, tok::less, tok::star,
                           tok::amp) ||
           (next(2).is(tok::coloncolon) && next(4).isNot(tok::l_paren));
  }

  [[nodiscard]] bool isInBody() const {
    return Actions.CurContext->isFunctionOrMethod() &&
           !before().ends_with("new");
  }

  /// As in `sdk::check(x);`, which could also declare `x`.
  [[nodiscard]] bool isCallOfOneName() const {
    return isInBody() && next().is(tok::l_paren) &&
           next(2).is(tok::raw_identifier) && next(3).is(tok::r_paren) &&
           next(4).is(tok::semi);
  }

  [[nodiscard]] bool isTemplateArgument() const {
    return Actions.ExprEvalContexts.back().ExprContext ==
           Sema::ExpressionEvaluationContextRecord::EK_TemplateArgument;
  }

  [[nodiscard]] bool needsConstant() const {
    return isTemplateArgument() ||
           (Actions.ExprEvalContexts.back().isConstantEvaluated() &&
            before().ends_with("["));
  }

  [[nodiscard]] bool isIndirect() const {
    return next().isOneOf(tok::star, tok::amp, tok::ampamp);
  }

  [[nodiscard]] bool isType(StringRef Name) const {
    const Token Next = next();
    if (Next.isOneOf(tok::raw_identifier, tok::l_brace))
      return !llvm::is_contained({"and", "or", "xor"}, wordOf(Next));
    const bool IsIndirect = isIndirect();
    if (IsIndirect && next(2).isOneOf(tok::r_paren, tok::comma, tok::greater,
                                      tok::greatergreater, tok::star))
      return true;
    if (isConstantName(Name) || before().ends_with("="))
      return false;
    if (!IsIndirect && !Next.isOneOf(tok::r_paren, tok::comma, tok::greater,
                                     tok::greatergreater, tok::ellipsis))
      return isTemplateArgument() && Next.is(tok::l_paren);
    if (isTemplateArgument() || !Actions.CurContext->isFunctionOrMethod())
      return true;
    if (IsIndirect)
      return next(2).is(tok::raw_identifier) &&
             next(3).isOneOf(tok::equal, tok::colon, tok::semi) &&
             !before().ends_with("return");
    // A cast, unless the parentheses belong to what stands before them.
    StringRef Lead = before();
    return Next.is(tok::r_paren) && Lead.consume_back("(") &&
           (Lead.rtrim().ends_with("return") ||
            !isAsciiIdentifierContinue(Lead.rtrim().back())) &&
           next(2).isOneOf(tok::raw_identifier, tok::numeric_constant,
                           tok::string_literal, tok::l_paren);
  }

  static StringRef wordOf(const Token &One) {
    return One.is(tok::raw_identifier) ? One.getRawIdentifier() : "";
  }

private:
  /// `MAX_RANK`, or `kMaxRank`.
  static bool isConstantName(StringRef Name) {
    return Name.size() > 1 && (llvm::none_of(Name, isLowercase) ||
                               (Name[0] == 'k' && isUppercase(Name[1])));
  }

  [[nodiscard]] StringRef before() const {
    const auto [File, Offset] = Manager.getDecomposedLoc(Start);
    return Manager.getBufferData(File).take_front(Offset).rtrim();
  }

  const Sema &Actions;
  const SourceManager &Manager;
  SourceLocation Start, Where;
};

/// Clang asks for the correction of a typo just where it is about to report an
/// undeclared name, and then recovers as if the correction had been written.
class StandIns final : public ExternalSemaSource {
public:
  StandIns(Sema &Actions, const flow::LibraryInfo &Words,
           SourceLocation &Lacking)
      : Actions(Actions), AST(Actions.getASTContext()), Words(Words),
        Lacking(Lacking) {}

  TypoCorrection CorrectTypo(const DeclarationNameInfo &Typo, int Kind,
                             Scope *In, CXXScopeSpec *Qualifier,
                             CorrectionCandidateCallback &Filter,
                             DeclContext * /*Object*/, bool EntersScope,
                             const ObjCObjectPointerType * /*ObjC*/) override {
    const IdentifierInfo *Id = Typo.getName().getAsIdentifierInfo();
    if (!Id || Typo.getLoc().isInvalid() || Actions.DisableTypoCorrection ||
        Actions.isSFINAEContext() || AST.getLangOpts().ObjC ||
        (Qualifier && Qualifier->isInvalid()))
      return {};
    const bool IsQualified = Qualifier && Qualifier->isSet();
    DeclContext *Owner =
        IsQualified ? Actions.computeDeclContext(*Qualifier, EntersScope)
                    : AST.getTranslationUnitDecl();
    if (!Owner || Owner->isDependentContext())
      return {};
    const StringRef Name = Id->getName();
    const SourceLocation Start =
        IsQualified ? Qualifier->getBeginLoc() : Typo.getLoc();
    const NameUse Here(Actions, Start, Typo.getLoc());
    if (Kind == Sema::LookupOrdinaryName && !IsQualified &&
        Here.isAttribute(Name)) {
      TypoCorrection Harmless(&AST.Idents.get("__cdecl"));
      Harmless.makeKeyword();
      Harmless.setCorrectionRange(Qualifier, Typo);
      return Harmless;
    }

    // Clang would take `T *` for the start of a product.
    const bool IsPointee = Here.isIndirect() && Here.isType(Name);
    for (NamedDecl *Candidate :
         candidates(Kind, *Owner, Name, Here, In, EntersScope, Start))
      if (TypoCorrection Made(Candidate);
          Filter.ValidateCandidate(Made) ||
          (IsPointee && isa<TypeDecl>(Candidate))) {
        if (Lacking.isInvalid() && isOfLibrary(*Owner, Name, *Candidate))
          Lacking = Typo.getLoc();
        Made.setCorrectionRange(Qualifier, Typo);
        return Made;
      }
    return {};
  }

private:
  enum class Role : uint8_t {
    Namespace,
    Class,
    Template,
    Type,
    Value,
    Constant
  };

  /// The likeliest first.
  SmallVector<NamedDecl *, 2> candidates(int Kind, DeclContext &Owner,
                                         StringRef Name, const NameUse &Here,
                                         const Scope *In, bool EntersScope,
                                         SourceLocation Start) {
    if (Kind == Sema::LookupNamespaceName)
      return {standIn(Role::Namespace, Owner, Name)};
    if (Kind != Sema::LookupOrdinaryName &&
        Kind != Sema::LookupNestedNameSpecifierName)
      return {};
    // An instantiation has only calls left to resolve.
    if (Actions.inTemplateInstantiation())
      return {standIn(Role::Value, *AST.getTranslationUnitDecl(), Name)};
    if (Here.isTemplate() && AST.getLangOpts().CPlusPlus)
      return {standIn(Role::Template, Owner, Name)};
    if (Kind == Sema::LookupNestedNameSpecifierName) {
      // A method must be defined in a namespace that holds its class.
      const bool IsHere = Owner.isTranslationUnit() && EntersScope &&
                          Here.isClassOfDefinition();
      auto *Class = cast<CXXRecordDecl>(
          standIn(Role::Class, IsHere ? *Actions.CurContext : Owner, Name));
      declareMember(*Class, Here.next(2), Start);
      return {Class};
    }
    if (In && In->isClassInheritanceScope())
      return {Bases[Name] = standIn(Role::Class, Owner, Name)};
    NamedDecl *Type = standIn(Role::Type, Owner, Name);
    if (NamedDecl *Base = Bases.lookup(Name);
        Base && Base->getDeclContext() == &Owner)
      Type = Base;
    NamedDecl *Value =
        standIn(Here.needsConstant() ? Role::Constant : Role::Value,
                *AST.getTranslationUnitDecl(), Name);
    // A call needs no stand-in where none is taken, and is no cast.
    if (!Here.isType(Name) && Here.next().is(tok::l_paren) && Here.isInBody())
      return {Value};
    if (!Here.isType(Name))
      return {Value, Type};
    if (Here.isTemplateArgument() && !Owner.isTranslationUnit())
      declareType(Owner, AST.Idents.get(Name));
    return {Type, Value};
  }

  /// Where a type may stand as well as a value, as in `vector<sdk::Handle>`,
  /// Clang decides between them before it asks about a qualified name.
  void declareMember(CXXRecordDecl &Class, const Token &Member,
                     SourceLocation Start) {
    const StringRef Name = NameUse::wordOf(Member);
    if (Name.empty() || Actions.getCurScope()->isClassInheritanceScope())
      return;
    IdentifierInfo &Id = AST.Idents.get(Name);
    if (const NameUse There(Actions, Start, Member.getLocation());
        There.isType(Name))
      declareType(Class, Id);
    else if (There.isCallOfOneName() && Class.lookup(&Id).empty())
      add(Class, make(Role::Value, Class, Id));
  }

  void declareType(DeclContext &Owner, IdentifierInfo &Name) {
    if (Owner.lookup(&Name).empty())
      add(Owner, makeType(Owner, Name));
  }

  [[nodiscard]] bool isOfLibrary(const DeclContext &Owner, StringRef Name,
                                 const NamedDecl &Made) const {
    if (const auto *Named = dyn_cast<NamedDecl>(&Owner))
      return !isa<VarDecl>(Made) &&
             Words.isLibrary(flow::qualifiedName(*Named) + "::" + Name.str());
    return !isa<VarDecl>(Made) && Words.isLibrary(Name);
  }

  NamedDecl *standIn(Role Wanted, DeclContext &Owner, StringRef Name) {
    NamedDecl *&Known = Made[{Wanted, &Owner, Name}];
    if (!Known) {
      // Clang looks a correction up again, so each role needs a name of its
      // own.
      IdentifierInfo &Id = AST.Idents.get(
          Name.str() +
          std::string(static_cast<size_t>(Wanted) + 1, flow::StandInMark));
      Known = make(Wanted, Owner, Id);
      add(Owner, Known);
    }
    return Known;
  }

  void add(DeclContext &Owner, NamedDecl *Declared) {
    Declared->setImplicit();
    if (Owner.isRecord() || isa<EnumDecl>(Owner))
      Declared->setAccess(AS_public);
    Owner.addDecl(Declared);
    if (!AST.getLangOpts().CPlusPlus) {
      Actions.TUScope->AddDecl(Declared);
      Actions.IdResolver.AddDecl(Declared);
    }
  }

  NamedDecl *make(Role Wanted, DeclContext &Owner, IdentifierInfo &Id) {
    switch (Wanted) {
    case Role::Namespace:
      return NamespaceDecl::Create(AST, &Owner, /*Inline=*/false, {}, {}, &Id,
                                   /*PrevDecl=*/nullptr, /*Nested=*/false);
    case Role::Class:
      return define(
          CXXRecordDecl::Create(AST, TagTypeKind::Struct, &Owner, {}, {}, &Id));
    case Role::Template:
      return makeTemplate(Owner, Id);
    case Role::Type:
      return makeType(Owner, Id);
    case Role::Value: {
      // Each use of an invalid variable is an expression of unknown type, which
      // Clang keeps without checking what is done with it.
      VarDecl *Unknown = VarDecl::Create(AST, &Owner, {}, {}, &Id, AST.IntTy,
                                         /*TInfo=*/nullptr, SC_Static);
      Unknown->setInvalidDecl();
      return Unknown;
    }
    case Role::Constant: {
      VarDecl *Constant =
          VarDecl::Create(AST, &Owner, {}, {}, &Id, AST.IntTy.withConst(),
                          /*TInfo=*/nullptr, SC_Static);
      Constant->setConstexpr(true);
      Constant->setInit(IntegerLiteral::Create(
          AST, llvm::APInt(AST.getIntWidth(AST.IntTy), SomeLength), AST.IntTy,
          {}));
      return Constant;
    }
    }
    llvm_unreachable("every role has its declaration");
  }

  static CXXRecordDecl *define(CXXRecordDecl *Class) {
    Class->startDefinition();
    Class->completeDefinition();
    return Class;
  }

  /// An enumeration can be copied, compared, hashed, tested and cast, as most
  /// handles and codes are. A type is the same however it is qualified.
  NamedDecl *makeType(DeclContext &Owner, IdentifierInfo &Id) {
    const StringRef Name = Id.getName().rtrim(flow::StandInMark);
    EnumDecl *&Opaque = Types[Name];
    if (!Opaque) {
      Opaque =
          EnumDecl::Create(AST, AST.getTranslationUnitDecl(), {}, {},
                           &AST.Idents.get(Name.str() + flow::StandInMark),
                           /*PrevDecl=*/nullptr, /*IsScoped=*/false,
                           /*IsScopedUsingClassTag=*/false, /*IsFixed=*/true);
      Opaque->setIntegerType(AST.LongTy);
      Opaque->startDefinition();
      Opaque->completeDefinition(AST.LongTy, AST.LongTy, 0, 0);
    }
    return TypedefDecl::Create(AST, &Owner, {}, {}, &Id,
                               AST.getTrivialTypeSourceInfo(AST.getTypeDeclType(
                                   static_cast<const TypeDecl *>(Opaque))));
  }

  /// `template <class...> struct Name {};`
  NamedDecl *makeTemplate(DeclContext &Owner, IdentifierInfo &Id) {
    NamedDecl *Pack = TemplateTypeParmDecl::Create(
        AST, &Owner, {}, {}, /*D=*/0, /*P=*/0, /*Id=*/nullptr,
        /*Typename=*/false, /*ParameterPack=*/true);
    CXXRecordDecl *Pattern =
        CXXRecordDecl::Create(AST, TagTypeKind::Struct, &Owner, {}, {}, &Id
#if LLVM_VERSION_MAJOR < 22
                              ,
                              /*PrevDecl=*/nullptr, /*DelayTypeCreation=*/true
#endif
        );
    ClassTemplateDecl *Template = ClassTemplateDecl::Create(
        AST, &Owner, {}, &Id,
        TemplateParameterList::Create(AST, {}, {}, Pack, {}, nullptr), Pattern);
    Pattern->setDescribedClassTemplate(Template);
#if LLVM_VERSION_MAJOR < 22
    AST.getInjectedClassNameType(
        Pattern, Template->getInjectedClassNameSpecialization());
#endif
    if (Owner.isRecord())
      Pattern->setAccess(AS_public);
    define(Pattern);
    return Template;
  }

  Sema &Actions;
  ASTContext &AST;
  const flow::LibraryInfo &Words;
  SourceLocation &Lacking;
  std::map<std::tuple<Role, const DeclContext *, StringRef>, NamedDecl *> Made;
  llvm::StringMap<EnumDecl *> Types;
  llvm::StringMap<NamedDecl *> Bases;
};

} // namespace

void addStandIns(Sema &Actions, const flow::LibraryInfo &Words,
                 SourceLocation &Lacking) {
  const auto Source =
      llvm::makeIntrusiveRefCnt<StandIns>(Actions, Words, Lacking);
  Actions.addExternalSource(Source.get());
}

} // namespace backend_tidy
