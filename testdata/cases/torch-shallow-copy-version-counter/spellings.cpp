// Other ways to write the call, and to patch its result.
#include <ATen/ATen.h>

namespace spellings {

#define FRESH_COUNTER 0
#define DETACH(impl) (impl)->shallow_copy_and_detach(0, true)
#define DETACH_FRESH(impl) (impl)->shallow_copy_and_detach(/*version_counter=*/0, true)

void arguments(c10::TensorImpl* impl, const c10::VariableVersion& saved, uint32_t version) {
  impl->shallow_copy_and_detach((0), true);                                 // expect: torch-shallow-copy-version-counter
  impl->shallow_copy_and_detach(1u, true);                                  // expect: torch-shallow-copy-version-counter
  impl->shallow_copy_and_detach({0}, true);                                 // expect: torch-shallow-copy-version-counter
  impl->shallow_copy_and_detach(c10::VariableVersion(), true);              // expect: torch-shallow-copy-version-counter
  impl->shallow_copy_and_detach(false, true);                               // expect: torch-shallow-copy-version-counter
  impl->shallow_copy_and_detach(/*allow_tensor_metadata_change=*/0, true);  // expect: torch-shallow-copy-version-counter
  DETACH(impl);                                                             // expect: torch-shallow-copy-version-counter
  DETACH_FRESH(impl);
  impl->shallow_copy_and_detach(/* version_counter = */ 0, true);
  impl->shallow_copy_and_detach(FRESH_COUNTER, true);
  impl->shallow_copy_and_detach(saved, true);
  impl->shallow_copy_and_detach(version, true);
  impl->shallow_copy_and_detach(c10::VariableVersion{0}, true);
  impl->shallow_copy_and_detach(c10::VariableVersion(c10::VariableVersion::DISABLED), true);
}

template <class T>
void seen_twice(const T& t) {
  t.unsafeGetTensorImpl()->shallow_copy_and_detach(0, true);  // expect: torch-shallow-copy-version-counter
}
void instantiates(const at::Tensor& a, const at::TensorBase& b) {
  seen_twice(a);
  seen_twice(b);
  [&] { a.unsafeGetTensorImpl()->shallow_copy_and_detach(0, true); }();  // expect: torch-shallow-copy-version-counter
}

at::Tensor through_tensor(c10::TensorImpl* impl, const c10::VariableVersion& saved) {
  at::Tensor copy(impl->shallow_copy_and_detach(c10::VariableVersion(0), true));  // expect: torch-shallow-copy-version-counter
  copy.unsafeGetTensorImpl()->set_version_counter(saved);
  return copy;
}

void assigned(c10::TensorImpl* impl, const c10::VariableVersion& saved) {
  c10::intrusive_ptr<c10::TensorImpl> copy;
  copy = impl->shallow_copy_and_detach(saved, true);  // expect: torch-shallow-copy-version-counter
  copy->set_autograd_meta(nullptr);
  copy->set_allow_tensor_metadata_change(false);
}

void reshaped_then_locked(c10::TensorImpl* impl) {
  auto copy = impl->shallow_copy_and_detach(impl->version_counter(), true);
  copy->set_sizes_contiguous({1});
  copy->set_allow_tensor_metadata_change(false);
}

void after_early_return(c10::TensorImpl* impl, const c10::VariableVersion* saved) {
  auto copy = impl->shallow_copy_and_detach(/*version_counter=*/0, true);
  if (!saved) return;
  copy->set_version_counter(*saved);
}

void other_object(c10::TensorImpl* impl, const c10::VariableVersion& saved) {
  auto copy = impl->shallow_copy_and_detach(saved, true);
  impl->set_version_counter(saved);
}

// NOLINTNEXTLINE(torch-shallow-copy-override)
struct Wrapper : c10::TensorImpl {
  c10::TensorImpl* inner;
  c10::intrusive_ptr<TensorImpl> shallow_copy_and_detach(const c10::VariableVersion& counter, bool allow) const override {
    auto copy = inner->shallow_copy_and_detach(counter, allow);
    copy->set_version_counter(counter);
    return copy;
  }
  void own() const { shallow_copy_and_detach(0, true); }  // expect: torch-shallow-copy-version-counter
};

}  // namespace spellings
