// Sees each exception where it is thrown, while the stack still shows the line.
#include "runtime/trace/Trace.h"

#include <algorithm>
#include <exception>
#include <string>
#include <typeinfo>

#include <dlfcn.h>

using namespace backend_tidy::trace;

/// PyTorch has no type of exception for this, only these wordings.
static bool isAboutMissingStorage(std::string_view What) {
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{"Cannot access storage",
                                              "Cannot access data pointer",
                                              "have storage"},
      [&](std::string_view Words) { return What.find(Words) != What.npos; });
}

static void inspect(void *Object, const std::type_info &Type) {
  if (!typeid(std::exception).__do_catch(&Type, &Object, 1))
    return;
  std::string_view What = static_cast<std::exception *>(Object)->what();
  What = What.substr(0, What.find('\n'));
  if (isAboutMissingStorage(What))
    record(Event::Violation, captureStack(), "throw", NoStorageCode,
           "it threw \"" + std::string(What) + "\"");
}

// The executable's definition comes before libstdc++'s, for libraries too.
extern "C" [[gnu::visibility("default")]] void
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
__cxa_throw(void *Object, std::type_info *Type, void (*Destroy)(void *)) {
  static const auto Real =
      reinterpret_cast<decltype(&__cxa_throw)>(dlsym(RTLD_NEXT, "__cxa_throw"));
  inspect(Object, *Type);
  Real(Object, Type, Destroy);
  __builtin_unreachable();
}
