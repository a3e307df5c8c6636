// clangd with the rules linked in, as it loads no plugins.
#include "driver/support/Installation.h"
#include "driver/tidy/Module.h"

#include "llvm/ADT/STLExtras.h"

namespace clang::clangd {
// Its header is not installed.
int clangdMain(int Count, char **Arguments);
} // namespace clang::clangd

int main(int Count, char **Arguments) {
  const backend_tidy::Registration<backend_tidy::Host::Clangd> Rules;
  std::vector<char *> All(Arguments, Arguments + Count);
  // clangd would look for Clang's own headers beside this program.
  std::string Headers = "--resource-dir=" + backend_tidy::clangResourceFolder();
  if (llvm::none_of(
          All, [](llvm::StringRef A) { return A.contains("-resource-dir"); }))
    All.insert(All.begin() + 1, Headers.data());
  All.push_back(nullptr);
  return clang::clangd::clangdMain(static_cast<int>(All.size() - 1),
                                   All.data());
}
