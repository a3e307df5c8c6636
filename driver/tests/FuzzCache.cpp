// Bytes are refused, or else give a value that survives being written and read.
#include "checks/runner/RuleRunner.h"
#include "driver/catalogue/Catalogue.h"
#include "driver/facts/Encoding.h"
#include "driver/facts/FactEntry.h"
#include "driver/parse/Python.h"

#include <list>

using namespace backend_tidy;

template <class Value> static void readAs(llvm::StringRef Bytes) {
  constexpr llvm::StringLiteral Root = "/root";
  const std::optional<Value> Read = tryDecode<Value>(Bytes, Root);
  if (Read && !tryDecode<Value>(encode(*Read, Root), Root))
    std::abort();
  if constexpr (std::is_same_v<Value, std::list<FactEntry>>)
    for (const FactEntry &One : Read.value_or(Value()))
      readAs<Facts>(One.Facts.Bytes);
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  for (const auto Read :
       {readAs<std::list<FactEntry>>, readAs<Facts>, readAs<Results>,
        readAs<SearchCache>, readAs<PythonResults>, readAs<ProjectIndex>,
        readAs<SharingPlan>, readAs<std::shared_ptr<verify::Catalogue>>})
    Read({Data, Size});
  return 0;
}
