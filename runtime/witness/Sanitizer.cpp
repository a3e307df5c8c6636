// Turns AddressSanitizer's reports of dead memory into violations.
#include "runtime/trace/Trace.h"

#include <string>

using namespace backend_tidy::trace;

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {
[[gnu::weak]] void __asan_set_error_report_callback(void (*)(const char *));
[[gnu::weak]] const char *__asan_get_report_description();

/// The run goes on after a report, so that one fault does not mask the next.
[[gnu::visibility("default")]] const char *__asan_default_options() {
  return "halt_on_error=0:detect_stack_use_after_return=1:detect_leaks=0:"
         "symbolize=0:handle_segv=0:handle_sigbus=0:handle_sigfpe=0:"
         "alloc_dealloc_mismatch=0:new_delete_type_mismatch=0:"
         "detect_odr_violation=0:detect_container_overflow=0:"
         "verify_asan_link_order=0:allocator_may_return_null=1";
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

/// The local variable that \p Report marks, if any. To ask for it instead would
/// take a lock that the sanitizer holds.
static std::string_view variableIn(std::string_view Report) {
  const size_t Mark = Report.find("<== Memory access");
  if (Mark == Report.npos)
    return {};
  Report = Report.substr(0, Report.rfind('\'', Mark));
  return Report.substr(Report.rfind('\'') + 1);
}

static void onReport(const char *Report) {
  const std::string Kind = __asan_get_report_description();
  if (Kind.find("-use-after-") != Kind.npos)
    record(Event::Violation, captureStack(), variableIn(Report), DeadMemoryCode,
           "AddressSanitizer saw a " + Kind);
}

[[gnu::constructor(102)]] static void watchReports() {
  if (__asan_set_error_report_callback)
    __asan_set_error_report_callback(onReport);
}
