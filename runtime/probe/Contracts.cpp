// Holds results against what PyTorch's own operators and TensorImpl would give.
#include "runtime/probe/ProbeImpl.h"
#include "runtime/trace/Trace.h"

#include <c10/util/Type.h>

namespace backend_tidy::shim {

static void report(const char *Function, const char *Code,
                   const std::string &Fault) {
  trace::record(trace::Event::Violation, 0, Function, Code, Fault);
}

void checkStridesKept(const at::Tensor &Input, const at::Tensor &Result) {
  if (Result.defined() && Result.sizes() == Input.sizes() &&
      Result.is_contiguous() && !Input.is_contiguous())
    report("a copy", trace::ChangedStridesCode,
           c10::str("the result has the strides ", Result.strides(),
                    ", where PyTorch keeps the input's ", Input.strides()));
}

c10::intrusive_ptr<c10::TensorImpl> checkDetach(const c10::TensorImpl &Source,
                                                bool MovesCounter) {
  constexpr uint32_t Version = 41;
  const c10::VariableVersion Counter(Version);
  auto Copy =
      MovesCounter
          ? Source.shallow_copy_and_detach(c10::VariableVersion(Counter), true)
          : Source.shallow_copy_and_detach(Counter, true);
  const c10::TensorImpl &Made = *Copy;
  if (typeid(Made) != typeid(Source)) {
    report("shallow_copy_and_detach", trace::FaultyCopyCode,
           "the shallow copy of a " + c10::demangle(typeid(Source).name()) +
               " is a " + c10::demangle(typeid(Made).name()));
    return {};
  }
  if (c10::VariableVersion Got = Made.version_counter();
      !Got.enabled() || Got.current_version() != Version)
    report("shallow_copy_and_detach", trace::FaultyCopyCode,
           "the shallow copy does not have the version counter that was passed "
           "in");
  return Copy;
}

void checkFieldKept(const char *Name, bool IsEqual) {
  if (!IsEqual)
    report("a shallow copy", trace::FaultyCopyCode,
           c10::str("after the shallow copy, '", Name,
                    "' differs from the source's"));
}

} // namespace backend_tidy::shim
