// Lowers one definition, walking its AST as a code generator would.
#pragma once

#include "checks/frontend/Lowering.h"

#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace backend_tidy::flow {

class FunctionLowering {
public:
  explicit FunctionLowering(Lowering &Whole) : Whole(Whole), AST(Whole.AST) {}

  /// Lowers a function; a variable, as a function that returns its initial
  /// value; or a class, as its default constructor.
  Function lower(const clang::NamedDecl &Defined);
  /// For an instantiation that has failed.
  Function lowerBroken(const clang::FunctionDecl &F);

private:
  /// A jump target, numbered until its position is known.
  using Label = unsigned;

  // Definitions and instructions, in FunctionLowering.cpp.
  void describe(const clang::FunctionDecl &F);
  void lowerFunction(const clang::FunctionDecl &F);
  void lowerInitializers(const clang::CXXConstructorDecl &Constructor);
  void lowerDefaultConstructor(const clang::CXXRecordDecl &Class);
  void bindCaptures(const clang::CXXRecordDecl &Closure);
  void fillVirtualSlots(const clang::CXXRecordDecl &Class);
  std::shared_ptr<const Signature> initializerOf(const clang::VarDecl &Global);
  std::string virtualKey(const clang::CXXMethodDecl &Method);

  Value add(Opcode Code, Value A = NoValue, Value B = NoValue);
  Value addImmediate(Opcode Code, int64_t Immediate, Value A = NoValue);
  Value addNamed(Opcode Code, llvm::StringRef Name, Value A = NoValue);
  Value constant(int64_t Number);
  Value binary(Op Operator, Value A, Value B);
  Value isZero(Value A);
  Value convert(Value A, clang::QualType Ty);
  Value unknown(clang::QualType Ty);
  Value load(Value Address, clang::QualType Ty);
  void store(Value Address, Value Stored);
  void forget(Value Address);
  Value temporary(Value Stored);
  Label newLabel();
  void place(Label L);
  void jump(Label To);
  void jumpUnless(Value Condition, Label To);
  void resolveLabels();

  // In LowerStatements.cpp.
  void statement(const clang::Stmt *S);
  void declare(const clang::VarDecl &Variable);
  void declareStatic(const clang::VarDecl &Variable);
  void lowerIf(const clang::IfStmt &If);
  void lowerSwitch(const clang::SwitchStmt &Switch);
  void lowerTry(const clang::CXXTryStmt &Try);
  void lowerDo(const clang::DoStmt &Do);
  struct LoopParts {
    const clang::Stmt *BeforeTest = nullptr;
    const clang::Expr *Test = nullptr;
    const clang::Stmt *BeforeBody = nullptr;
    const clang::Stmt *Body = nullptr;
    const clang::Expr *Step = nullptr;
    const clang::Expr *TestAfter = nullptr;
  };
  void lowerLoop(const LoopParts &Parts);
  void lowerBody(const clang::Stmt *Body, Label Break, Label Continue);
  Label labelFor(const void *Target);
  void lowerThrow();

  // In LowerScopes.cpp.
  const clang::FunctionDecl *cleanupOf(const clang::VarDecl &Variable) const;
  /// Whether an object of the type \p Ty is a device guard, or holds one.
  bool holdsDevice(clang::QualType Ty, unsigned Depth = 0) const;
  void enterScopeOf(const clang::VarDecl &Variable);
  /// Has \p Each lower the statements, then runs the guards that they declare.
  void lowerBlock(const clang::CompoundStmt &Block,
                  llvm::function_ref<void(const clang::Stmt *)> Each);
  /// Runs all but the first \p Kept, last first.
  void runScopeGuards(size_t Kept);

  // In LowerExpressions.cpp.
  /// The address of a glvalue, or the value of a prvalue.
  Value emit(const clang::Expr *E);
  Value dispatch(const clang::Expr *E);
  Value value(const clang::Expr *E);
  Value address(const clang::Expr *E);
  Value fold(const clang::Expr *E);
  Value lowerOpaque(const clang::Expr *E);
  Value lowerReference(const clang::DeclRefExpr &Reference);
  Value lowerVariable(const clang::VarDecl &Variable);
  Value lowerMember(const clang::MemberExpr &Member);
  Value fieldAddress(Value Object, const clang::FieldDecl &Field);
  Value lowerCast(const clang::CastExpr &Cast);
  Value lowerConditional(const clang::AbstractConditionalOperator &E);
  Value lowerStatementExpression(const clang::StmtExpr &E);

  // In LowerMacros.cpp.
  bool isGuardMacroCondition(const clang::Expr &E) const;
  bool isDeclaredUnreachable(const clang::Stmt &S) const;

  // In LowerOperators.cpp.
  Value lowerUnary(const clang::UnaryOperator &E);
  Value lowerIncrement(const clang::UnaryOperator &E);
  Value lowerBinary(const clang::BinaryOperator &E);
  Value lowerAssignment(const clang::BinaryOperator &E);
  Value lowerThreeWay(const clang::BinaryOperator &E);
  /// The value of \p Test, which decides what \p Choice does.
  Value lowerTest(const clang::Expr &Test, const clang::Stmt &Choice);
  bool isLimitThatAborts(const clang::Expr &Operand) const;
  void markDivision(const clang::BinaryOperator &E, Value Divisor);
  Value lowerLogical(bool IsOr, const clang::Expr &Left,
                     const clang::Expr &Right);
  Value arithmetic(clang::BinaryOperatorKind Kind, Value Left, Value Right,
                   clang::QualType LeftType, clang::QualType RightType);
  Value realArithmetic(clang::BinaryOperatorKind Kind, Value Left, Value Right);
  Value convertNumber(Value Number, clang::QualType From, clang::QualType To);

  // In LowerObjects.cpp.
  void initialize(Value Object, const clang::Expr *Init);
  void initializeAs(Value Object, clang::QualType Ty, const clang::Expr *Init);
  void initializeField(Value Object, const clang::FieldDecl &Field,
                       const clang::Expr *Init);
  void initializeAggregate(Value Object, clang::QualType Ty,
                           llvm::ArrayRef<const clang::Expr *> Inits,
                           const clang::Expr *Filler);
  void construct(Value Object, const clang::CXXConstructExpr &E);
  void finishMessage(Value Object, const clang::CXXConstructExpr &E);
  Value lowerNew(const clang::CXXNewExpr &E);
  Value lowerInitializerList(const clang::CXXStdInitializerListExpr &E);
  Value lowerLambda(const clang::LambdaExpr &Lambda);
  bool copiesValue(const clang::CXXMethodDecl &Method);
  /// Builds the value that a map's `try_emplace` builds, and passes that on.
  void constructMapped(Call &Made, const clang::CXXMethodDecl &Emplace,
                       clang::SourceRange Where);
  void noteCallbacks(Call &Made, unsigned Index, const clang::Expr &Argument);
  Value constructForwarded(const clang::FunctionDecl &Factory,
                           llvm::ArrayRef<Value> Arguments,
                           clang::SourceRange Where);

  // In LowerCalls.cpp.
  Value lowerCall(const clang::CallExpr &E);
  Value lowerBuiltin(const clang::CallExpr &E, const clang::FunctionDecl &F);
  Value lowerDirectCall(const clang::CallExpr &E, const clang::FunctionDecl &F);
  Value lowerPointerCall(const clang::CallExpr &E);
  void describeVariadic(Call &Made,
                        llvm::ArrayRef<const clang::Expr *> Arguments);
  void passArguments(Call &Made, llvm::ArrayRef<const clang::Expr *> Arguments);
  void dispatchVirtually(Call &Made, const clang::CallExpr &E,
                         const clang::CXXMethodDecl &Method);
  void dispatchThrough(Call &Made, const clang::Expr &Holder);
  Value lowerLaunch(const clang::CUDAKernelCallExpr &E);
  Value addCall(Call Made, clang::SourceRange Where);
  void addMarker(llvm::StringRef Name, llvm::ArrayRef<Value> Arguments,
                 clang::SourceRange Where);
  /// Calls a destructor, or another function that takes only \p Object.
  void callOn(Value Object, const clang::FunctionDecl &F,
              clang::SourceRange Where);
  Value functionAddress(const clang::FunctionDecl &F);
  void bind(const clang::Expr *Callable, clang::QualType FunctionType);
  void bindToField(const clang::Expr *Callable, const clang::Expr *Holder);
  void bindToField(const clang::Expr *Callable, const clang::FieldDecl &Field);
  SlotId slotOf(clang::QualType Callable) const;

  // In LowerUndeclared.cpp.
  Value lowerUnresolved(const clang::Expr &E);
  Value computeUnresolved(const clang::Expr &E);
  Value lowerUnresolvedChoice(const clang::ConditionalOperator &E);
  Value lowerUnresolvedCall(const UnresolvedCall &Called, const clang::Expr &E);
  void initializeUnresolved(Value Object, clang::QualType Ty,
                            const clang::Expr &Init);
  void noteUnresolvedConstructor(clang::QualType Ty);
  /// The value of an operand that may lack its conversion to \p Ty. That may be
  /// null.
  Value valueAs(const clang::Expr &E, clang::QualType Ty);
  /// A value that undeclared code computes, and no more.
  Value undeclaredFrom(llvm::ArrayRef<const clang::Expr *> Operands);
  Value callDeclared(const clang::FunctionDecl &F, const UnresolvedCall &Called,
                     const clang::Expr &E);
  Value callUndeclared(llvm::ArrayRef<const clang::Expr *> Operands,
                       bool IsOnThis, clang::SourceRange Where);
  void lowerDroppedBefore(clang::SourceLocation Anchor);
  void noteLoss(clang::SourceRange Range, IncompleteReason Kind,
                const llvm::Twine &What);

  Lowering &Whole;
  clang::ASTContext &AST;
  Function Out;
  llvm::ArrayRef<DroppedCode> Dropped;
  llvm::SmallPtrSet<const DroppedCode *, 4> DroppedLowered;
  const clang::Stmt *CurrentStatement = nullptr;
  Value Self = NoValue;
  clang::QualType ResultType;
  /// The address of each variable; for a reference, of where its target's is.
  llvm::DenseMap<const clang::ValueDecl *, Value> Variables;
  llvm::DenseMap<const clang::OpaqueValueExpr *, Value> OpaqueValues;
  llvm::StringMap<unsigned> NameIndices;
  std::vector<Value> LabelPositions;
  llvm::DenseMap<const void *, Label> NamedLabels;
  struct ScopeGuard {
    const clang::VarDecl *Variable;
    /// For a device guard, what DeviceGuardKey held before it.
    Value Previous;
  };
  llvm::SmallVector<ScopeGuard> ScopeGuards;
  /// The `if` or `?:` whose test is being lowered.
  const clang::Stmt *Deciding = nullptr;
  /// Each with the number of scope guards that outlive the jump.
  llvm::SmallVector<std::pair<Label, size_t>> Breaks, Continues;
  llvm::SmallVector<Label> Handlers;
  /// Functions and closures whose binding to a field is recorded already.
  llvm::DenseSet<const clang::Expr *> BoundToFields;
  /// The object that a default member initializer refers to by `this`.
  Value InitializedObject = NoValue;
  bool IsProbing = false; ///< See Call::IsProbe.
  /// The project's call on whose behalf library code is being lowered.
  clang::SourceRange OnBehalfOf;
};

/// A `std::function` or its like.
bool isFunctionWrapper(clang::QualType Ty);

/// The function or closure's call operator that \p Callable plainly is, or
/// null.
const clang::FunctionDecl *calleeIn(const clang::Expr *Callable);

} // namespace backend_tidy::flow
