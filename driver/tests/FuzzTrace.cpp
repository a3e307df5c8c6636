// The program under test may leave any bytes in its trace.
#include "driver/verify/Trace.h"

using namespace backend_tidy::verify;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  std::vector<TraceRecord> Records;
  readTrace({Data, Size}, Records);
  for (const TraceRecord &One : Records)
    if (!One.Where)
      std::abort();
  return 0;
}
