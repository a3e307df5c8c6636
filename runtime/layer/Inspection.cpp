#include "runtime/layer/Inspection.h"

#include "runtime/layer/Environment.h"
#include "runtime/trace/Trace.h"

#include <backend-tidy/Shim.h>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <filesystem>

#include <dlfcn.h>

namespace backend_tidy {
namespace {

struct Field {
  std::string_view Type, Path, Label, Vuid;
  size_t Bytes; ///< Of the structure.
  uint64_t (*Read)(const void *Structure);
  void (*SetToOne)(void *Structure);
};

constexpr Field Fields[] = {
#define FIELD(Type, Path, Label, Vuid)                                         \
  {#Type,                                                                      \
   #Path,                                                                      \
   Label,                                                                      \
   Vuid,                                                                       \
   sizeof(Type),                                                               \
   [](const void *Structure) -> uint64_t {                                     \
     return static_cast<const Type *>(Structure)->Path;                        \
   },                                                                          \
   [](void *Structure) { static_cast<Type *>(Structure)->Path = 1; }},
#include "Sinks.inc"
};

/// A structure in the pNext chain that makes a zero legal.
constexpr std::pair<std::string_view, int64_t> Exemptions[] = {
#define EXEMPTION(Type, Chained) {#Type, Chained},
#include "Sinks.inc"
};

} // namespace

static bool isExempt(std::string_view Type, const void *Value) {
  for (const auto &[Exempted, Chained] : Exemptions)
    if (Exempted == Type)
      for (const auto *Link = static_cast<const VkBaseInStructure *>(Value);
           Link; Link = Link->pNext)
        if (Link->sType == Chained)
          return true;
  return false;
}

void layer::Call::note(std::string_view Path, std::string_view Value) {
  Arguments.append(Arguments.empty() ? "" : ", ")
      .append(Path)
      .append(" = ")
      .append(Value);
}

void layer::Call::requireSize(std::string_view Path, uint64_t Value,
                              std::string_view Label, std::string_view Vuid) {
  // A call may have thousands of regions.
  constexpr size_t MaxListed = 200;
  const bool IsNew =
      Value == 0 &&
      std::ranges::find(Faults, Vuid, &Fault::Vuid) == Faults.end();
  if (IsNew || Arguments.size() < MaxListed)
    note(Path, std::to_string(Value));
  if (IsNew)
    Faults.push_back({Label, Vuid, "0"});
}

void layer::Call::requireHandle(std::string_view Path, const void *Value,
                                std::string_view Label, std::string_view Vuid) {
  if (Value || std::ranges::find(Faults, Vuid, &Fault::Vuid) != Faults.end())
    return;
  note(Path, "VK_NULL_HANDLE");
  Faults.push_back({Label, Vuid, "null"});
}

void layer::Call::requireAtMost(std::string_view Path, uint64_t Value,
                                uint64_t Most, std::string_view Vuid) {
  note(Path, std::to_string(Value));
  if (Value > Most)
    Faults.push_back({Path, Vuid, "above " + std::to_string(Most)});
}

bool layer::Call::finish() const {
  const trace::StackId Where = trace::captureStack();
  trace::record(trace::Event::Call, Where, Function, {}, Arguments);
  for (const auto &[Label, Vuid, Forbidden] : Faults)
    trace::record(trace::Event::Violation, Where, Function, Vuid,
                  std::string(Function) + " was called with " + Arguments +
                      "; " + std::string(Label) + " must not be " + Forbidden +
                      " (" + std::string(Vuid) + ")");
  return Faults.empty();
}

bool layer::inspect(std::string_view Function, std::string_view Type,
                    const void *Value) {
  Call Seen(Function);
  if (Value && !isExempt(Type, Value))
    for (const Field &Known : Fields)
      if (Known.Type == Type)
        Seen.requireSize(Known.Path, Known.Read(Value), Known.Label,
                         Known.Vuid);
  return Seen.finish();
}

const void *layer::repair(std::string_view Function, std::string_view Type,
                          const void *Value) {
  static thread_local std::vector<std::byte> Copy;
  if (!Value || isExempt(Type, Value))
    return Value;
  for (const Field &Known : Fields) {
    if (Known.Type != Type || Known.Read(Value) != 0)
      continue;
    if (const auto *Bytes = static_cast<const std::byte *>(Value);
        Bytes != Copy.data()) {
      Copy.assign(Bytes, Bytes + Known.Bytes);
      Value = Copy.data();
      noteReplacement(Function);
    }
    Known.SetToOne(Copy.data());
  }
  return Value;
}

static std::atomic<bool> Replaces;

void layer::replaceRefusedCalls() { Replaces = true; }
bool layer::replacesRefusedCalls() { return Replaces; }

void layer::noteReplacement(std::string_view Function) {
  trace::record(trace::Event::StandIn, trace::captureStack(), Function);
}

static std::atomic<bool> &refusal() {
  static std::atomic<bool> Refuses = [] {
    const char *Given = std::getenv("BACKEND_TIDY_REFUSE");
    return Given && std::string_view(Given) == "1";
  }();
  return Refuses;
}

bool layer::refusesInvalidCalls() { return refusal(); }

void shim::refuseInvalidCalls(bool Refuse) { refusal() = Refuse; }

/// Debian 13's libtorch exports the globals of an LLVM of its own, such as the
/// one named here. lavapipe's LLVM would take them for its own, and crash.
static void shieldLavapipe() {
  // AddressSanitizer refuses this way of loading.
  if (dlsym(RTLD_DEFAULT, "ForceTargetInstructionCost") &&
      !dlsym(RTLD_DEFAULT, "__asan_init"))
    dlopen("libvulkan_lvp.so", RTLD_NOW | RTLD_DEEPBIND);
}

void shim::enableLayer() {
  shieldLavapipe();
  Dl_info Own;
  dladdr(Fields, &Own);
  const std::filesystem::path Prefix =
      std::filesystem::canonical(Own.dli_fname).parent_path().parent_path();
  for (const auto &[Variable, Value] : layer::environment(Prefix))
    setenv(Variable.c_str(), Value.c_str(), /*replace=*/1);
}

} // namespace backend_tidy
