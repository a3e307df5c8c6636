#include "runtime/layer/Inspection.h"

#include "runtime/layer/Environment.h"
#include "runtime/trace/Trace.h"

#include <backend-tidy/Shim.h>

#include <atomic>
#include <cstddef>
#include <filesystem>

#include <dlfcn.h>

namespace backend_tidy {
namespace {

struct Field {
  std::string_view Type, Path, Label, Vuid;
  uint64_t (*Read)(const void *Structure);
};

constexpr Field Fields[] = {
#define FIELD(Type, Path, Label, Vuid)                                         \
  {#Type, #Path, Label, Vuid, [](const void *Structure) -> uint64_t {          \
     return static_cast<const Type *>(Structure)->Path;                        \
   }},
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

bool layer::inspect(std::string_view Function, std::string_view Type,
                    const void *Value) {
  if (!Value)
    return true;
  const trace::StackId Where = trace::captureStack();
  std::string Arguments;
  std::vector<const Field *> Zeros;
  for (const Field &Known : Fields) {
    if (Known.Type != Type)
      continue;
    const uint64_t Read = Known.Read(Value);
    Arguments.append(Arguments.empty() ? "" : ", ")
        .append(Known.Path)
        .append(" = ")
        .append(std::to_string(Read));
    if (Read == 0 && !isExempt(Type, Value))
      Zeros.push_back(&Known);
  }
  trace::record(trace::Event::Call, Where, Function, {}, Arguments);
  for (const Field *Zero : Zeros)
    trace::record(trace::Event::Violation, Where, Function, Zero->Vuid,
                  std::string(Function) + " was called with " + Arguments +
                      "; " + std::string(Zero->Label) + " must not be 0 (" +
                      std::string(Zero->Vuid) + ")");
  return Zeros.empty();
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

void shim::enableLayer() {
  Dl_info Own;
  dladdr(Fields, &Own);
  const std::filesystem::path Prefix =
      std::filesystem::canonical(Own.dli_fname).parent_path().parent_path();
  for (const auto &[Variable, Value] : layer::environment(Prefix))
    setenv(Variable.c_str(), Value.c_str(), /*replace=*/1);
}

} // namespace backend_tidy
