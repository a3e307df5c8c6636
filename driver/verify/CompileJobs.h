// Compiles each file once for all witnesses, on headers that are precompiled
// once for all files.
#pragma once

#include "driver/verify/BuildCache.h"
#include "driver/verify/Units.h"

#include "llvm/Support/ThreadPool.h"

#include <mutex>

namespace backend_tidy::verify {

class CompileJobs {
public:
  CompileJobs(const Units &Project, BuildCache &Cache,
              llvm::ThreadPoolInterface &Workers)
      : Project(Project), Cache(Cache), Workers(Workers) {}

  /// With \p Like, the source starts as that unit does. May be called from
  /// several threads at once. Who waits for a job that has not begun runs it.
  std::shared_future<Product> compile(const Step &What, const ParsedUnit *Like);

private:
  std::shared_future<Product> once(const Words &Key,
                                   std::function<Product()> Make);
  /// The product is a header to include first, with its compiled form beside.
  Product precompile(Step Like, const std::string &Includes);

  const Units &Project;
  BuildCache &Cache;
  llvm::ThreadPoolInterface &Workers;
  std::mutex Lock;
  std::map<Words, std::shared_future<Product>> Jobs;
};

} // namespace backend_tidy::verify
