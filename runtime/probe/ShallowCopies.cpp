// Finds out whether a write through a shallow copy reaches its source's version
// counter.
#include "runtime/probe/ProbeImpl.h"
#include "runtime/trace/Trace.h"

#include <c10/core/GradMode.h>

#include <cstring>
#include <list>
#include <mutex>
#include <set>
#include <sstream>

namespace backend_tidy::shim {
namespace {

/// The tensors are not owned; a dying one takes itself out.
struct ShallowCopy {
  trace::StackId Where;
  const ProbeImpl *Source;
  ProbeImpl *Copy;
  uint32_t SourceVersion;
  uint32_t CopyVersion;
  /// What the copy's counter had counted when it died, and the source's not.
  uint32_t MissedWrites = 0;
};

struct Registry {
  /// Tensors die while it is held.
  std::recursive_mutex Lock;
  std::list<ShallowCopy> Copies;
  std::set<const ProbeImpl *> Living;
};

} // namespace

constexpr const char *Function = "shallow_copy_and_detach";

static Registry &registry() {
  static auto &Only = *new Registry;
  return Only;
}

static uint32_t versionOf(const c10::TensorImpl &Tensor) {
  const c10::VariableVersion &Counter = Tensor.version_counter();
  return Counter.enabled() ? Counter.current_version() : 0;
}

void noteShallowCopy(const ProbeImpl &Source, ProbeImpl &Copy) {
  const trace::StackId Where = trace::captureStack();
  trace::record(trace::Event::Call, Where, Function);
  const std::scoped_lock Held(registry().Lock);
  registry().Copies.push_back(
      {Where, &Source, &Copy, versionOf(Source), versionOf(Copy)});
}

void noteConstruction(const ProbeImpl &Made) {
  const std::scoped_lock Held(registry().Lock);
  registry().Living.insert(&Made);
}

/// VariableVersion is one pointer, and has no comparison of its own.
static bool shareCounter(const ProbeImpl &A, const ProbeImpl &B) {
  static_assert(sizeof(c10::VariableVersion) == sizeof(void *));
  return std::memcmp(static_cast<const void *>(&A.version_counter()),
                     static_cast<const void *>(&B.version_counter()),
                     sizeof(void *)) == 0;
}

/// A living tensor that can stand for \p Dying, as a view's base can.
static const ProbeImpl *heirOf(const ProbeImpl &Dying) {
  for (const ProbeImpl *Other : registry().Living)
    if (Other->Data == Dying.Data && shareCounter(Dying, *Other))
      return Other;
  return nullptr;
}

void noteDestruction(ProbeImpl &Dying) {
  const std::scoped_lock Held(registry().Lock);
  registry().Living.erase(&Dying);
  for (ShallowCopy &One : registry().Copies) {
    if (One.Source == &Dying)
      One.Source = heirOf(Dying);
    if (One.Copy != &Dying)
      continue;
    One.Copy = nullptr;
    if (One.Source && versionOf(*One.Source) == One.SourceVersion)
      One.MissedWrites = versionOf(Dying) - One.CopyVersion;
  }
  registry().Copies.remove_if([](const ShallowCopy &One) {
    return !One.Source || (!One.Copy && One.MissedWrites == 0);
  });
}

/// The fault that a write through the copy shows, if any.
static std::string writeThrough(const ProbeImpl &Source, ProbeImpl &Copy) {
  const c10::AutoGradMode Untracked(false);
  const at::Tensor Alias(
      c10::intrusive_ptr<c10::TensorImpl>::unsafe_reclaim_from_nonowning(
          &Copy));
  const at::Tensor Before = Source.onHost().clone();
  const uint32_t Version = versionOf(Source);
  const bool IsDisabled =
      !c10::VariableVersion(Copy.version_counter()).enabled();
  std::ostringstream Fault;
  try {
    Alias.add_(1);
  } catch (const c10::Error &Thrown) {
    if (IsDisabled)
      Fault << "the first in-place write through the copy threw \""
            << Thrown.what_without_backtrace() << '"';
    return Fault.str();
  }
  if (versionOf(Source) != Version || Source.onHost().equal(Before))
    return "";
  if (Copy.dtype() == c10::kFloat)
    Fault << "the kernel wrote " << lastKernel().Writes;
  else
    Fault << "add_ wrote " << Copy.numel();
  Fault << " elements through the copy; the source's values changed and its "
           "version stayed "
        << Version;
  return Fault.str();
}

void checkShallowCopies() {
  const std::scoped_lock Held(registry().Lock);
  for (const ShallowCopy &One : std::exchange(registry().Copies, {}))
    if (const std::string Fault =
            One.Copy ? writeThrough(*One.Source, *One.Copy)
                     : "the code itself wrote through the copy, and the "
                       "source's version stayed " +
                           std::to_string(One.SourceVersion);
        !Fault.empty())
      trace::record(trace::Event::Violation, One.Where, Function,
                    trace::VersionCounterCode, Fault);
}

} // namespace backend_tidy::shim
