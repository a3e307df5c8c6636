// Bytes are refused, or else give a value that survives being written and read.
#include "checks/Analysis.h"
#include "driver/Python.h"
#include "driver/cache/Encoding.h"
#include "driver/cache/Entry.h"
#include "driver/verify/Catalogue.h"

#include <list>

using namespace backend_tidy;
using namespace backend_tidy::cache;

template <class Value> static void readAs(llvm::StringRef Bytes) {
  constexpr llvm::StringLiteral Root = "/root";
  const std::optional<Value> Read = tryDecode<Value>(Bytes, Root);
  if (Read && !tryDecode<Value>(encode(*Read, Root), Root))
    std::abort();
  if constexpr (std::is_same_v<Value, std::list<Entry>>)
    for (const Entry &One : Read.value_or(Value()))
      readAs<Facts>(One.Facts.Bytes);
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  for (const auto Read :
       {readAs<std::list<Entry>>, readAs<Facts>, readAs<Results>, readAs<Memo>,
        readAs<PythonResults>, readAs<Roster>, readAs<SharingPlan>,
        readAs<std::shared_ptr<verify::Catalogue>>})
    Read({Data, Size});
  return 0;
}
