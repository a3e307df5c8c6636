// torch-lost-output-write: a result is written to a copy of the output, and
// never gets back.
#include "checks/models/Models.h"
#include "checks/models/Traits.h"
#include "checks/rules/torch/ArgumentChecker.h"
#include "checks/rules/torch/Kernels.h"
#include "checks/rules/torch/TensorUses.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace backend_tidy::flow;
using backend_tidy::model::hasTrait;
using backend_tidy::model::Trait;

namespace backend_tidy {

/// Whether the copy is made only of a tensor that is not contiguous.
static bool isForStrides(const Signature &Copier) {
  return hasTrait(Copier.baseName(), Trait::CopiesStrided) ||
         model::copiesShape(Copier);
}

static bool mayCopy(const Signature &Callee, const Function &In) {
  if (model::copiesShape(Callee))
    return any_of(In.Calls, [](const Call &Test) {
      return Test.Callee->baseName() == "is_contiguous";
    });
  return !Callee.InProject && !Callee.Parameters.empty() &&
         Callee.Parameters.front().Type.IsReference &&
         hasTrait(Callee.Parameters.front().Type.Name, Trait::TensorHandle) &&
         (isForStrides(Callee) ||
          hasTrait(Callee.baseName(), Trait::MayReturnItself));
}

namespace {

/// The sink makes the copy. Whether that is copied back shows only where the
/// first function of the path returns.
class CopyChecker final : public ArgumentChecker {
public:
  CopyChecker(QueryContext &Context, const Signature &Copier,
              TensorUses::Uses OfCopy)
      : ArgumentChecker(Context, model::key::Memory, 0), Copier(Copier),
        OfCopy(OfCopy) {}

  SmallVector<Term, 4> observe(const Site &AtSink) override {
    if (!model::copiesShape(Copier))
      return ArgumentChecker::observe(AtSink);
    Term First = AtSink.Arguments.front();
    if (Copier.Parameters.front().Type.IsReference)
      First = AtSink.Before.Objects.load(First);
    Term Replaced =
        model::replacedTensor(T, Copier, First, AtSink.Before.Condition);
    return {Replaced ? T.select(Replaced, model::key::Memory) : T.True};
  }

private:
  [[nodiscard]] bool copyIs(TensorUses::Uses Any) const {
    return (OfCopy & Any) != 0;
  }

  Truth check(const SinkPath &Path, const Argument &Given) override {
    const std::optional<bool> IsOutput =
        mayWrite(Context, *Path.In, Given.Index);
    const std::string Name = "'" + Given.Name + "'";
    const TensorUses::Uses OfOriginal =
        TensorUses(Context.Code).ofParameter(*Path.In, Given.Index);
    if (IsOutput ? !*IsOutput : copyIs(TensorUses::Returned))
      Silence = "no evidence: " + Name + " is not shown to be an output";
    else if (copyIs(TensorUses::Escapes) && (OfOriginal & TensorUses::Escapes))
      Silence = "no evidence: code out of sight may copy the result back";
    else if (copyIs(TensorUses::CopiedFrom) &&
             (copyIs(TensorUses::Compared) ||
              (!model::copiesShape(Copier) && (OfOriginal & TensorUses::Lent))))
      Silence = "guarded: the code tests whether the copy is " + Name +
                " itself, and copies it back";
    else if (isForStrides(Copier))
      return unlessWrapped(Path, Given,
                           checkStrided(Path, Given, IsOutput.has_value()));
    else if (!IsOutput ||
             copyIs(TensorUses::CopiedFrom | TensorUses::Returned) ||
             (OfOriginal & (TensorUses::Written | TensorUses::Lent)))
      Silence = "no evidence: " + Name + " may get its result in another way";
    else
      return checkConverted(Path, Given);
    return Truth::No;
  }

  [[nodiscard]] std::string messageFor(const Argument &Given, StringRef When,
                                       StringRef Where) const {
    return ("'" + Copier.baseName() +
            (model::copiesShape(Copier) ? "' replaces '" : "' copies '") +
            Given.Name + "' if it " + When +
            ", and what is written to the copy " + Where + "; end with " +
            Given.Name + ".copy_() of it")
        .str();
  }

  Truth checkConverted(const SinkPath &Path, const Argument &Given) {
    const Truth Found =
        report(Path, Given, Given.Reaches, Symptom::None,
               messageFor(Given, "has another type or device", "is lost"),
               Given.Name + " of another type or device");
    if (Found == Truth::Yes)
      Origins.back().Trigger = {
          .Obstacle = "the witness does not know which types or devices the "
                      "kernel takes"};
    return Found;
  }

  /// A copy is also written to fill it with an input, and an input's pointer
  /// may share a variable with one that is written.
  [[nodiscard]] bool holdsResult(const SinkPath &Path,
                                 const Argument &Given) const {
    const Type &Ty = Path.In->Interface->Parameters[Given.Index].Type;
    return copyIs(TensorUses::Written) && !model::copiesShape(Copier) &&
           (!copyIs(TensorUses::Read) || (Ty.IsReference && Ty.IsMutable) ||
            hasTrait(Given.Name, Trait::OutputName));
  }

  Truth checkStrided(const SinkPath &Path, const Argument &Given,
                     bool IsDeclared) {
    const Execution &Whole = SymbolicExecutor::whole(Context.Ctx, *Path.In);
    if (!Whole.Exit)
      return Whole.CutAt == NoValue ? Truth::No : Truth::Undecided;
    Term State = Whole.Exit->Objects.load(T.member(
        T.select(Given.Tensor, model::key::Memory), T.name(model::key::Copy)));
    const auto EndsAs = [&](model::CopyState Last) {
      Term Ends = T.both(Whole.Exit->Condition,
                         T.truth(mapArms(T, State, [&](Term Arm) {
                           return T.constant(Arm == T.constant(Last));
                         })));
      return T.both(Ends, isStrided(Given, Ends));
    };
    const bool IsSometimesBack =
        copyIs(TensorUses::CopiedFrom) &&
        Context.Solve.mayHold(EndsAs(model::OriginalWritten));
    if (!IsDeclared && !IsSometimesBack && !holdsResult(Path, Given)) {
      Silence = "no evidence: nothing in sight writes a result to the copy";
      return Truth::No;
    }
    return report(
        Path, Given, T.both(EndsAs(model::CopyUsed), Given.Reaches),
        Symptom::StridesMatter,
        messageFor(Given, "is not contiguous",
                   IsSometimesBack ? "is lost on some paths" : "is lost"),
        "a non-contiguous " + Given.Name);
  }

  const Signature &Copier;
  TensorUses::Uses OfCopy;
};

} // namespace

void checkLostOutputWrite(FlowRuleContext &Context) {
  TensorUses Tracker(Context.Code);
  Context.watch([&](const Call &Made, const Function &In) -> CheckerFactory {
    const Signature &Callee = *Made.Callee;
    if (!mayCopy(Callee, In))
      return nullptr;
    const TensorUses::Uses OfCopy = Tracker.ofResult(In, Made);
    // A pointer that only code out of sight uses may yet be an output's.
    const bool MayBeWritten =
        isForStrides(Callee) && (OfCopy & TensorUses::Lent) &&
        (!(OfCopy & TensorUses::Read) || (OfCopy & TensorUses::CopiedFrom));
    if (!(OfCopy & TensorUses::Written) && !MayBeWritten)
      return nullptr;
    Context.sinkDependsOn(OfCopy);
    return checkerFactory<CopyChecker>(std::cref(Callee), OfCopy);
  });
}

} // namespace backend_tidy
