// vulkan-structure-type: a structure that reaches Vulkan without its own sType.
//
// The order of statements plays no part. A local structure is reported only if
// nothing in its function can give it the right sType.
#include "checks/frontend/Syntax.h"
#include "checks/models/Traits.h"
#include "checks/rules/ASTRuleContext.h"
#include "checks/rules/lifetime/Owners.h"
#include "checks/rules/vulkan/StructureTags.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ParentMap.h"
#include "llvm/ADT/MapVector.h"

using namespace clang;
using backend_tidy::model::calleeName;

namespace backend_tidy {

/// The type of the command that \p Call calls, if it is Vulkan's or VMA's.
static const FunctionProtoType *commandOf(const ASTRuleContext &Unit,
                                          const CallExpr &Call) {
  QualType Callee = Call.getCallee()->IgnoreParenImpCasts()->getType();
  if (const FunctionDecl *Direct = Call.getDirectCallee())
    return !Unit.Lowered.isProjects(*Direct) &&
                   model::hasTrait(calleeName(Call),
                                   model::Trait::VulkanCommand)
               ? Callee->getAs<FunctionProtoType>()
               : nullptr;
  const auto *Pointer = Callee->getAs<TypedefType>();
  return Pointer && Pointer->getDecl()->getName().starts_with("PFN_vk")
             ? Callee->getPointeeType()->getAs<FunctionProtoType>()
             : nullptr;
}

namespace {

/// A local structure, a list of them, or a structure in a field of those.
struct Subject {
  const RecordDecl *Type = nullptr;
  llvm::SmallSetVector<int64_t, 2> Tags = {}; ///< Each that it may be given.
  bool MayBeUnset = false;
  bool IsUnknown = false; ///< Something that is not followed may set it.
  /// The locals that point to it.
  SmallVector<const VarDecl *, 1> Holders = {};
};

class LocalStructures {
public:
  LocalStructures(ASTRuleContext &Unit, const FunctionDecl &F,
                  StructureTags &Known)
      : Unit(Unit), F(F), Known(Known) {}

  void run() {
    model::forEach<DeclStmt>(
        F.getBody(),
        [&](const DeclStmt &S) {
          for (const Decl *Declared : S.decls())
            if (const auto *Local = dyn_cast<VarDecl>(Declared))
              declare(*Local);
        },
        /*EntersLambdas=*/false);
    if (Subjects.empty())
      return;
    Parents.emplace(F.getBody());
    model::forEach<DeclRefExpr>(F.getBody(), [&](const DeclRefExpr &Use) {
      if (const Key Whole{dyn_cast<VarDecl>(Use.getDecl()), nullptr};
          Subjects.contains(Whole))
        noteUse(Whole, Use);
    });
    for (const auto &[Where, One] : Subjects)
      if (isNeverRight(*Where.first, One))
        reportCalls(Where, One);
  }

private:
  using Key = std::pair<const VarDecl *, const FieldDecl *>;

  void declare(const VarDecl &Local) {
    const RecordDecl *Type = taggedStructureIn(Local.getType());
    if (!Type || Local.isInvalidDecl() || Local.isCXXForRangeDecl() ||
        Local.hasExternalStorage())
      return;
    Subjects[{&Local, nullptr}].Type = Type;
    for (const FieldDecl *Field : Type->fields())
      if (Field->getType()->isRecordType() &&
          taggedStructureIn(Field->getType()))
        Subjects[{&Local, Field}].Type = Field->getType()->getAsRecordDecl();
    if (Local.hasInit())
      assign({&Local, nullptr}, *Local.getInit());
    else
      clear({&Local, nullptr}, /*IsZeroed=*/Local.isStaticLocal());
  }

  /// For a whole variable, the structures in its fields too.
  template <class Visitor> void forEachPart(Key Where, const Visitor &Visit) {
    for (auto &[Other, One] : Subjects)
      if (Other == Where || (Other.first == Where.first && !Where.second))
        Visit(One);
  }

  void clear(Key Where, bool IsZeroed) {
    forEachPart(Where, [&](Subject &One) {
      if (IsZeroed)
        One.Tags.insert(0);
      else
        One.MayBeUnset = true;
    });
  }

  void forget(Key Where) {
    forEachPart(Where, [](Subject &One) { One.IsUnknown = true; });
  }

  void setTag(Key Where, const Expr &Value) {
    Expr::EvalResult Tag;
    if (!flow::isUnresolved(Value) && Value.EvaluateAsInt(Tag, Unit.AST))
      Subjects[Where].Tags.insert(Tag.Val.getInt().getExtValue());
    else
      Subjects[Where].IsUnknown = true;
  }

  void assign(Key Where, const Expr &Given) {
    const Expr *Value = Given.IgnoreImplicit();
    if (const auto *Literal = dyn_cast<CompoundLiteralExpr>(Value))
      Value = Literal->getInitializer();
    if (const auto *Braces = dyn_cast<InitListExpr>(Value))
      return assignBraces(Where, *Braces);
    if (isa<ImplicitValueInitExpr>(Value))
      return clear(Where, /*IsZeroed=*/true);
    const auto *Built = dyn_cast<CXXConstructExpr>(Value);
    if (!Built || !all_of(Built->arguments(), [](const Expr *Argument) {
          return isa<CXXDefaultArgExpr>(Argument) ||
                 Argument->getType()->isIntegerType();
        }))
      return forget(Where);
    // A vector starts with no element, unless it is given a count.
    if (Built->getNumArgs() != 0 || Built->getConstructor()->isTrivial())
      clear(Where,
            Built->getNumArgs() != 0 || Built->requiresZeroInitialization());
  }

  void assignBraces(Key Where, const InitListExpr &Braces) {
    const RecordDecl *Type = Subjects[Where].Type;
    if (Braces.isTransparent() || Braces.getType()->getAsRecordDecl() != Type) {
      for (const Expr *Element : Braces.inits())
        assign(Where, *Element);
      if (Braces.hasArrayFiller())
        clear(Where, /*IsZeroed=*/true);
      return;
    }
    if (Braces.getNumInits() == 0)
      return clear(Where, /*IsZeroed=*/true);
    setTag(Where, *Braces.getInit(0));
    for (const auto &[Field, Part] : zip(Type->fields(), Braces.inits()))
      if (const Key Inner{Where.first, Field}; Subjects.contains(Inner))
        assign(Inner, *Part);
  }

  [[nodiscard]] const Stmt *userOf(const Stmt &Used) const {
    const Stmt *User = Parents->getParent(&Used);
    while (isa_and_present<ParenExpr, CastExpr, FullExpr, DesignatedInitExpr>(
        User))
      User = Parents->getParent(User);
    return User;
  }

  /// What \p User assigns to \p Target, or null.
  static const Expr *assignedBy(const Stmt *User, const Expr &Target) {
    if (const auto *Set = dyn_cast_if_present<BinaryOperator>(User);
        Set && Set->getOpcode() == BO_Assign &&
        Set->getLHS()->IgnoreParens() == &Target)
      return Set->getRHS();
    const auto *Set = dyn_cast_if_present<CXXOperatorCallExpr>(User);
    return Set && Set->getOperator() == OO_Equal &&
                   Set->getArg(0)->IgnoreParens() == &Target
               ? Set->getArg(1)
               : nullptr;
  }

  /// \p E is the structure, or the list of them.
  void noteUse(Key Where, const Expr &E) {
    const Stmt *User = userOf(E);
    const auto *Operator = dyn_cast_if_present<CXXOperatorCallExpr>(User);
    const auto *Address = dyn_cast_if_present<UnaryOperator>(User);
    if (const Expr *Value = assignedBy(User, E))
      assign(Where, *Value);
    else if (const auto *Member = dyn_cast_if_present<MemberExpr>(User))
      noteMember(Where, *Member);
    else if (isa_and_present<ArraySubscriptExpr>(User) ||
             (Operator && Operator->getOperator() == OO_Subscript))
      noteUse(Where, *cast<Expr>(User));
    else if (Address && Address->getOpcode() == UO_AddrOf)
      notePointer(Where, *Address);
    else if (E.getType()->isArrayType())
      notePointer(Where, E);
    else if (!isa_and_present<UnaryExprOrTypeTraitExpr>(User))
      forget(Where);
  }

  void noteMember(Key Where, const MemberExpr &Member) {
    const ValueDecl *Named = Member.getMemberDecl();
    if (const auto *Field = dyn_cast<FieldDecl>(Named)) {
      if (Subjects.contains({Where.first, Field}))
        return noteUse({Where.first, Field}, Member);
      if (Field->getFieldIndex() != 0)
        return;
      if (const Expr *Value = assignedBy(userOf(Member), Member))
        return setTag(Where, *Value);
      return forget(Where);
    }
    const auto *Call = dyn_cast_if_present<CXXMemberCallExpr>(userOf(Member));
    const StringRef Name = Call ? calleeName(*Call) : "";
    if (Name == "data")
      notePointer(Where, *Call);
    else if (Name == "resize" && Call->getNumArgs() == 1)
      clear(Where, /*IsZeroed=*/true);
    else if (!model::hasTrait(Name, model::Trait::ReadsNoElement))
      forget(Where);
  }

  /// The local structure that \p User stores a pointer in, or null.
  [[nodiscard]] const VarDecl *storesIn(const Stmt *User) const {
    while (isa_and_present<InitListExpr, CompoundLiteralExpr>(User)) {
      const Stmt *Outer = userOf(*User);
      if (const auto *Declared = dyn_cast_if_present<DeclStmt>(Outer))
        return Declared->isSingleDecl()
                   ? dyn_cast<VarDecl>(Declared->getSingleDecl())
                   : nullptr;
      User = Outer;
    }
    const auto *Set = dyn_cast_if_present<BinaryOperator>(User);
    return Set && Set->getOpcode() == BO_Assign
               ? lifetime::ownerOf(Set->getLHS()).Variable
               : nullptr;
  }

  void notePointer(Key Where, const Expr &Pointer) {
    const Stmt *User = userOf(Pointer);
    const auto *Call = dyn_cast_if_present<CallExpr>(User);
    if (isa_and_present<UnaryExprOrTypeTraitExpr>(User))
      return;
    if (Call && commandOf(Unit, *Call))
      Calls[Where.first].push_back({Call, isWatched(*Call, Pointer)});
    else if (Call && calleeName(*Call).ends_with("memset") &&
             Call->getNumArgs() == 3 &&
             Call->getArg(1)->isNullPointerConstant(
                 Unit.AST, Expr::NPC_NeverValueDependent))
      clear(Where, /*IsZeroed=*/true);
    else if (const VarDecl *Holder = storesIn(User);
             Subjects.contains({Holder, nullptr}))
      forEachPart(Where, [&](Subject &One) { One.Holders.push_back(Holder); });
    else
      forget(Where);
  }

  /// The layer reads the inputs of a device's commands, and of those that make
  /// a device or an instance.
  [[nodiscard]] bool isWatched(const CallExpr &Call,
                               const Expr &Pointer) const {
    const ArrayRef<QualType> Taken = commandOf(Unit, Call)->param_types();
    const auto *First = Taken.front()->getAs<TypedefType>();
    for (const auto &[Ty, Argument] : zip(Taken, Call.arguments()))
      if (Argument->IgnoreParenCasts() == &Pointer)
        return Ty->isPointerType() && Ty->getPointeeType().isConstQualified() &&
               (!First ||
                model::hasTrait(First->getDecl()->getName(),
                                model::Trait::Dispatchable) ||
                model::hasTrait(calleeName(Call), model::Trait::Creates));
    return false;
  }

  [[nodiscard]] bool isNeverRight(const VarDecl &Local,
                                  const Subject &One) const {
    const std::optional<int64_t> Right = Known.tagOf(*One.Type);
    return !One.IsUnknown && Right && !One.Tags.contains(*Right) &&
           (One.MayBeUnset || !One.Tags.empty()) &&
           none_of(Unit.Lowered.droppedIn(F),
                   [&](const flow::DroppedCode &Lost) {
                     return Lost.mentions(Local.getName());
                   });
  }

  [[nodiscard]] std::string describe(Key Where, const Subject &One) const {
    std::string Name = Where.first->getNameAsString();
    if (Where.second)
      Name += "." + Where.second->getNameAsString();
    const auto *Other = find_if(One.Tags, [](int64_t Tag) { return Tag != 0; });
    return "the sType of '" + Name + "' is " +
           (Other != One.Tags.end() ? StructureTags::nameOf(*One.Type, *Other)
            : One.Tags.empty()      ? "never set"
                                    : "0") +
           ", which Vulkan forbids; set it to " +
           StructureTags::nameOf(*One.Type, *Known.tagOf(*One.Type));
  }

  void reportCalls(Key Where, const Subject &One) {
    llvm::SmallSetVector<const VarDecl *, 4> Reaching;
    Reaching.insert(Where.first);
    Reaching.set_union(One.Holders);
    for (size_t Next = 1; Next < Reaching.size(); ++Next)
      Reaching.set_union(Subjects[{Reaching[Next], nullptr}].Holders);
    for (const VarDecl *Passed : Reaching)
      for (const auto &[Call, IsWatched] : Calls.lookup(Passed)) {
        Origin &From = Unit.report(Call->getBeginLoc(), F, describe(Where, One))
                           .Origins.front();
        From.Notes.push_back(
            {Unit.Files.locate(Where.first->getLocation()),
             "'" + Where.first->getNameAsString() + "' is declared here"});
        Trigger &Planned = From.Trigger;
        Planned.Shows = Symptom::WrongStructureType;
        Planned.Owner = One.Type->getName();
        Planned.Uses = {From.Steps.front().Line,
                        Unit.Files.locate(Call->getEndLoc()).Line};
        if (!IsWatched)
          Planned.Obstacle = "the layer reads only the structures that a "
                             "device's commands take as input";
        // One report for each structure says all there is to mend.
        return;
      }
  }

  ASTRuleContext &Unit;
  const FunctionDecl &F;
  StructureTags &Known;
  std::optional<ParentMap> Parents;
  llvm::MapVector<Key, Subject> Subjects;
  /// The commands that each local is passed to, and whether the layer sees it.
  llvm::DenseMap<const VarDecl *,
                 SmallVector<std::pair<const CallExpr *, bool>, 1>>
      Calls;
};

} // namespace

void checkStructureType(ASTRuleContext &Unit) {
  StructureTags Known;
  for (const FunctionDecl *F : Unit.functions())
    LocalStructures(Unit, *F, Known).run();
}

} // namespace backend_tidy
