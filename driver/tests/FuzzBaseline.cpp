// A baseline is refused, or else survives being written and read again.
#include "driver/gate/Baseline.h"

using namespace backend_tidy;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  const auto Read = llvm::expectedToOptional(parseBaseline(
      "/baseline", {Data, Size}, /*SkipsConflicts=*/Size % 2 == 0));
  if (!Read)
    return 0;
  const auto Again = llvm::expectedToOptional(
      parseBaseline("/baseline", formatBaseline(*Read)));
  if (!Again || Again->size() != Read->size() ||
      !compare(*Again, *Read, {}).Stale.empty())
    std::abort();
  return 0;
}
