// torch-shallow-copy-override: a TensorImpl subclass that a shallow copy slices
// or leaves stale.
#include "checks/frontend/Syntax.h"
#include "checks/rules/ASTRuleContext.h"
#include "checks/rules/torch/Overrides.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace backend_tidy {

constexpr llvm::StringLiteral Detach = "shallow_copy_and_detach";
constexpr llvm::StringLiteral Assign = "shallow_copy_from";

/// A public map that no constructor is given holds what other code attaches to
/// this very object. Like a Python tensor's attributes, that stays behind.
static bool holdsAttachments(const FieldDecl &Field) {
  const auto IsMap = [](const ValueDecl *Declared) {
    return StringRef(model::className(Declared->getType())).ends_with("map");
  };
  return Field.getAccess() == AS_public && IsMap(&Field) &&
         none_of(cast<CXXRecordDecl>(Field.getParent())->ctors(),
                 [&](const CXXConstructorDecl *Constructor) {
                   return any_of(Constructor->parameters(), IsMap);
                 });
}

/// Caches and locks are not state.
static bool isState(const FieldDecl &Field) {
  static const llvm::Regex Exempt(
      "cache|mutex|(^|[^a-z]|spin|rw)lock|once_flag|condition_variable");
  const TagDecl *Tag = Field.getType().getNonReferenceType()->getAsTagDecl();
  return !Field.isMutable() && !Field.getName().empty() &&
         !Field.isInvalidDecl() && !holdsAttachments(Field) &&
         !Exempt.match(llvm::convertToSnakeFromCamelCase(
             Field.getName().str() + " " +
             (Tag ? flow::qualifiedName(*Tag) : "")));
}

static SmallVector<const FieldDecl *> stateOf(const CXXRecordDecl &Class) {
  SmallVector<const FieldDecl *> State;
  for (const FieldDecl *Field : Class.fields())
    if (isState(*Field))
      State.push_back(Field);
  return State;
}

static std::string namesOf(ArrayRef<const FieldDecl *> Fields) {
  return llvm::join(llvm::map_range(Fields,
                                    [](const FieldDecl *F) {
                                      return "'" + F->getName().str() + "'";
                                    }),
                    ", ");
}

static bool isOverride(const CXXMethodDecl &Method, StringRef Name) {
  return Method.getIdentifier() && Method.getName() == Name &&
         Method.isVirtual();
}

static SmallVector<const CXXMethodDecl *, 2>
overridesIn(const CXXRecordDecl &Class, StringRef Name) {
  SmallVector<const CXXMethodDecl *, 2> Found;
  copy_if(Class.methods(), std::back_inserter(Found),
          [&](const CXXMethodDecl *M) { return isOverride(*M, Name); });
  return Found;
}

/// A stamp that the class sets back when it takes on another tensor belongs to
/// a cache, and a new object starts with it so.
static bool isResetOnAssignment(const FieldDecl &Field) {
  return any_of(
      overridesIn(*cast<CXXRecordDecl>(Field.getParent()), Assign),
      [&](const CXXMethodDecl *Method) {
        return model::findFirst<BinaryOperator>(
                   Method->getBody(), [&](const BinaryOperator &Set) {
                     return Set.getOpcode() == BO_Assign &&
                            Set.getLHS()->getReferencedDeclOfCallee() ==
                                &Field &&
                            Set.getRHS()->isEvaluatable(Field.getASTContext());
                   }) != nullptr;
      });
}

/// Those of the nearest parent that has any.
static SmallVector<const CXXMethodDecl *, 2>
inheritedBy(const CXXRecordDecl &Class, StringRef Name) {
  for (const CXXBaseSpecifier &Base : Class.bases())
    if (const CXXRecordDecl *Parent = Base.getType()->getAsCXXRecordDecl();
        Parent && model::isTensorImpl(*Parent)) {
      const auto Own = overridesIn(*Parent, Name);
      return Own.empty() ? inheritedBy(*Parent, Name) : Own;
    }
  return {};
}

/// Whether an inherited method surely knows nothing of \p Class. One that only
/// throws is right for any class, and a virtual hook may do the rest.
static bool ignores(ASTRuleContext &Unit, const CXXMethodDecl &Inherited,
                    const CXXRecordDecl &Class) {
  if (!Unit.Lowered.definitionOf(Inherited))
    return !Unit.Lowered.isProjects(Inherited);
  const Reach Seen(Unit.Lowered, Inherited);
  return !onlyThrows(Unit.Lowered, Inherited) && Seen.IsWhole &&
         !Seen.involves(Class);
}

static void checkClass(ASTRuleContext &Unit, const CXXRecordDecl &Class) {
  const SmallVector<const FieldDecl *> State = stateOf(Class);
  const auto Own = overridesIn(Class, Detach);
  const auto Inherited = inheritedBy(Class, Detach);
  const auto Ignores = [&](const CXXMethodDecl *Method) {
    return ignores(Unit, *Method, Class);
  };
  const CXXRecordDecl *Pattern = Class.getTemplateInstantiationPattern();
  const std::string Name = "'" + Class.getName().str() + "'";
  const auto Report = [&](const Twine &Message) -> Trigger & {
    Trigger &Planned =
        Unit.report((Pattern ? *Pattern : Class).getLocation(), Class, Message)
            .Origins.front()
            .Trigger;
    Planned.Shows = Symptom::FaultyCopy;
    return Planned;
  };

  if (Own.empty() && !State.empty() && any_of(Inherited, Ignores)) {
    Report("a shallow copy of " + Name + " is only a '" +
           Inherited.front()->getParent()->getName() + "', and loses " +
           namesOf(State) + "; override both forms of " + Detach + ", and " +
           Assign);
  } else if (Own.size() == 1 && Inherited.size() == 2) {
    const bool HasMoving =
        Own.front()->getNumParams() != 0 &&
        Own.front()->getParamDecl(0)->getType()->isRValueReferenceType();
    Report(Name + " overrides only one form of " + Detach +
           ", and the other builds a '" +
           Inherited.front()->getParent()->getName() +
           "'; also override the one that takes " +
           (HasMoving ? "const VariableVersion&" : "VariableVersion&&"));
  } else if (!State.empty() && overridesIn(Class, Assign).empty() &&
             any_of(inheritedBy(Class, Assign), Ignores)) {
    Trigger &Planned = Report(Name + " does not override " + Assign +
                              ", so `a.data = b` leaves " + namesOf(State) +
                              " stale; override it");
    Planned.Field = State.front()->getName();
  } else {
    Unit.noteSilence(Class.getLocation(),
                     State.empty()
                         ? "safe: the class adds no state for a copy to lose"
                         : "safe: the class overrides both ways to copy it, or "
                           "inherits methods that may handle it");
  }
  for (const FieldDecl *Field : Class.fields())
    if (!isState(*Field))
      Unit.noteSilence(Field->getLocation(),
                       "safe: '" + Field->getName() +
                           "' is taken for a cache, a lock or an attachment, "
                           "which a copy need not get");
}

static void checkMethod(ASTRuleContext &Unit, const CXXMethodDecl &Method) {
  const bool Detaches = isOverride(Method, Detach);
  if ((!Detaches && !isOverride(Method, Assign)) ||
      !Unit.Lowered.isProjects(Method) ||
      !model::isTensorImpl(*Method.getParent()) ||
      onlyThrows(Unit.Lowered, Method))
    return;
  const auto Report = [&](const Twine &Message) -> Trigger & {
    Trigger &Planned = Unit.report(Method.getLocation(), Method, Message)
                           .Origins.front()
                           .Trigger;
    const CXXRecordDecl &Class = *Method.getParent();
    Planned = {.Shows = Symptom::FaultyCopy,
               .Faulty = {{Unit.Lowered.idOf(Class), flow::qualifiedName(Class),
                           Unit.Files.locate(Class.getLocation())}}};
    Planned.Method =
        Detaches ? (Method.getNumParams() != 0 && Method.getParamDecl(0)
                                                      ->getType()
                                                      ->isRValueReferenceType()
                        ? "DetachMoving"
                        : "Detach")
                 : "Assign";
    return Planned;
  };
  if (Detaches && Method.getNumParams() != 0 &&
      !isPassedOn(Unit.Lowered, Method, 0)) {
    Report("the version counter that is passed in never reaches the copy, so "
           "autograd tracks the wrong one; pass it to copy_tensor_metadata or "
           "set_version_counter");
    return;
  }
  const Reach Seen(Unit.Lowered, Method);
  SmallVector<const FieldDecl *> Lost = stateOf(*Method.getParent());
  erase_if(Lost, [&](const FieldDecl *Field) {
    // Nothing can assign to a constant or a reference.
    return Seen.Fields.contains(Field) || isResetOnAssignment(*Field) ||
           (!Detaches && (Field->getType().isConstQualified() ||
                          Field->getType()->isReferenceType()));
  });
  if (!Lost.empty() && Seen.IsWhole)
    Report(Detaches ? "the shallow copy does not get " + namesOf(Lost) +
                          "; copy that too"
                    : "`a.data = b` leaves " + namesOf(Lost) +
                          " stale; take that from the other tensor too")
        .Field = Lost.front()->getName();
  else
    Unit.noteSilence(Method.getLocation(),
                     Lost.empty()
                         ? "safe: the method handles each field that is state"
                         : "no evidence: code out of sight may copy " +
                               namesOf(Lost));
}

/// Whether the unit has anything to add to what its shared headers have shown.
static bool touchesTensorImpl(ASTRuleContext &Unit) {
  const auto IsImpl = [&](const CXXRecordDecl *Class) {
    return Class && Class->hasDefinition() && Class->getNumBases() != 0 &&
           model::isTensorImpl(*Class);
  };
  return any_of(Unit.Lowered.classes(), IsImpl) ||
         llvm::any_of(Unit.functions(), [&](const FunctionDecl *F) {
           return Unit.Lowered.isProjects(*F) &&
                  (IsImpl(dyn_cast<CXXRecordDecl>(F->getDeclContext())) ||
                   any_of(F->parameters(), [&](const ParmVarDecl *P) {
                     return IsImpl(P->getType()->getPointeeCXXRecordDecl());
                   }));
         });
}

void checkShallowCopyOverride(ASTRuleContext &Unit) {
  if (!touchesTensorImpl(Unit))
    return;
  for (const CXXRecordDecl *Class :
       model::tensorImplsIn(Unit.AST, Unit.Lowered)) {
    // One that is invalid may have lost the very method that it seems to lack.
    if (!Class->isAbstract() && !Class->isInvalidDecl())
      checkClass(Unit, *Class);
    for (const CXXMethodDecl *Method : Class->methods())
      if (const FunctionDecl *Defined = Method->getDefinition();
          Defined && Defined->hasBody() && !Defined->isInvalidDecl())
        checkMethod(Unit, *cast<CXXMethodDecl>(Defined));
  }
}

} // namespace backend_tidy
