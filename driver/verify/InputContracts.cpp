// Writes what a witness checks after its call, where a result shows the fault.
#include "checks/models/Models.h"
#include "checks/symbolic/Term.h"
#include "driver/verify/InputWriter.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace backend_tidy::verify {

Error InputWriter::writeCheck(const Callable &F, StringRef Result) {
  const Symptom Shows = Chosen.Planned->Shows;
  if (Chosen.comparesValues()) {
    if (Subject.empty())
      return createStringError("the tensor in question cannot be made on the "
                               "CPU, where its values could be compared");
    writeComparison(Result);
  }
  if (Shows != Symptom::MissedWrite && Shows != Symptom::ChangedStrides)
    return Error::success();
  if (FirstTensor.empty())
    return createStringError("'" + StringRef(F.Spelling).ltrim(':') +
                             "' takes no tensor that could be watched");
  add(Shows == Symptom::MissedWrite
          ? "backend_tidy::shim::checkShallowCopies();"
          : "backend_tidy::shim::checkStridesKept(" + FirstTensor + ", " +
                Result.str() + ");");
  return Error::success();
}

std::string InputWriter::snapshot(StringRef Result,
                                  ArrayRef<std::string> Watched) {
  std::string Made = declare("backend_tidy::witness::Snapshot", "values", "");
  if (!Result.empty())
    add(formatv("{0}.add(\"the result\", {1});", Made, Result));
  for (const std::string &Tensor : Watched)
    add(formatv("{0}.add({1}, {2});", Made, stringLiteral(Tensor), Tensor));
  return Made;
}

void InputWriter::writeComparison(StringRef Result) {
  const auto Compare = [&](StringRef Later, const Twine &When,
                           StringRef Otherwise) {
    add(formatv("{0}.compare({1}, {2}, {3});", Expectation, Later,
                stringLiteral(When.str()), stringLiteral(Otherwise)));
  };
  if (!Chosen.comparesLayouts())
    return Compare(snapshot("", Subject), "after the call", "before it,");
  const std::string Values = snapshot(Result, std::exchange(Tensors, {}));
  if (!Expectation.empty())
    return Compare(Values,
                   Chosen.Subject == Skew::None     ? "in a second call"
                   : Chosen.Subject == Skew::Offset ? "with the offset"
                                                    : "with the strided tensor",
                   "with a dense one,");
  Expectation = Values;
  Out.Facts.clear();
  EarlierTensor.clear();
  Scope.Objects.clear();
}

/// Unlike what a constructor is given or would choose.
static InputSpec unusualValue() {
  constexpr int64_t Unusual = 7;
  InputSpec Value{Unusual};
  Value.Parts[flow::LengthKey.str()].Number = Unusual;
  Value.Parts[model::key::Engaged.str()].Number = 1;
  return Value;
}

Error InputWriter::writeCopy(const CxxType &Impl) {
  const Trigger &Planned = *Chosen.Planned;
  const bool Assigns = !Planned.Field.empty() &&
                       !StringRef(Planned.Method).starts_with("Detach");
  Out.UsesProbes = true;
  Out.Headers.insert("backend-tidy/Probe.h");
  const InputSpec Free;
  const Code Source =
      choose(Impl.Key, "", constructorsOf(Impl, Free, "source"));
  const Code Target =
      Assigns ? choose(Impl.Key, "", constructorsOf(Impl, Free, "target")) : "";
  if (!Source || !Target)
    return createStringError("there is no way in sight to make a '" +
                             Impl.Spelling + "'");

  const auto *Field =
      find_if(ArrayRef(Impl.Members->Fields),
              [&](const Variable &One) { return One.Name == Planned.Field; });
  if (!Planned.Field.empty()) {
    const Code Value =
        handOver(*Field->Ty, make(*Field->Ty, unusualValue(), "state"));
    if (!Value)
      return createStringError("there is no way in sight to give '" +
                               Planned.Field + "' a value");
    add(formatv("{0}.{1} = {2};", *Source, Planned.Field, *Value));
  }
  Out.Facts.clear();
  add("witnessBegin();");
  const auto Compare = [&](const Twine &Copied) {
    add(formatv(
        isTorchValue(*Field->Ty) &&
                StringRef(Field->Ty->Name).starts_with("at::")
            ? "backend_tidy::shim::checkFieldKept(\"{1}\", "
              "{0}{1}.is_same({2}.{1}));"
            : "backend_tidy::shim::checkFieldKept(\"{1}\", {0}{1} == {2}.{1});",
        Copied.str(), Planned.Field, *Source));
  };
  if (Assigns) {
    add(formatv("static_cast<c10::TensorImpl &>({0}).shallow_copy_from("
                "c10::intrusive_ptr<c10::TensorImpl>::unsafe_adapt_non_heap_"
                "allocated(&{1}, 0));",
                *Target, *Source));
    Compare(*Target + ".");
    return Error::success();
  }
  for (const bool Moves : {false, true}) {
    if (Planned.Method == (Moves ? "Detach" : "DetachMoving"))
      continue;
    const std::string Copy = declare(
        "auto", "copy",
        formatv(" = backend_tidy::shim::checkDetach({0}, /*MovesCounter=*/{1})",
                *Source, Moves));
    if (Planned.Field.empty())
      continue;
    add("if (" + Copy + ")");
    Compare("static_cast<" + Impl.Spelling + " &>(*" + Copy + ").");
  }
  return Error::success();
}

} // namespace backend_tidy::verify
