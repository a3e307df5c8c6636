#include "driver/verify/CompileJobs.h"

#include "driver/support/Files.h"
#include "driver/verify/Toolchain.h"

using namespace llvm;

namespace backend_tidy::verify {

std::shared_future<Product> CompileJobs::once(const Words &Key,
                                              std::function<Product()> Make) {
  const std::scoped_lock Held(Lock);
  std::shared_future<Product> &Job = Jobs[Key];
  if (!Job.valid())
    Job = Workers.async(std::move(Make));
  return Job;
}

Product CompileJobs::precompile(Step Like, const std::string &Includes) {
  const std::optional<std::string> Source =
      expectedToOptional(Cache.store(Includes));
  if (!Source)
    return {};
  Like.Arguments.push_back(*Source);
  // GCC and Clang both look for this beside a header that they are to include.
  Like.Suffix = ".gch";
  const Product Made = Cache.make(Like);
  if (Made.Path.empty())
    return {};
  const std::string Header =
      StringRef(Made.Path).drop_back(Like.Suffix.size()).str();
  if (readFile(Header) != Includes && errorToBool(writeFile(Header, Includes)))
    return {};
  return {Header, ""};
}

std::shared_future<Product> CompileJobs::compile(const Step &What,
                                                 const ParsedUnit *Like) {
  Words Key = What.Arguments;
  Key.push_back(What.Directory);
  const std::string Includes =
      Like && Like->Holds->IsCxx ? Project.sharedIncludesOf(*Like) : "";
  std::shared_future<Product> Headers;
  if (!Includes.empty()) {
    const Step Precompiles =
        Toolchain::precompile(*Like, What.Arguments.front());
    Words Own = Precompiles.Arguments;
    append_values(Own, What.Directory, Includes);
    Headers =
        once(Own, [=, this] { return precompile(Precompiles, Includes); });
  }
  return once(Key, [=, this] {
    if (Headers.valid() && !Headers.get().Path.empty()) {
      Product Made =
          Cache.make(Toolchain::onPrecompiled(What, Headers.get().Path));
      // Unless the errors are the file's own, the headers may be to blame.
      if (!Made.Path.empty() ||
          StringRef(Made.Log).contains(What.Arguments.back() + ":"))
        return Made;
    }
    return Cache.make(What);
  });
}

} // namespace backend_tidy::verify
