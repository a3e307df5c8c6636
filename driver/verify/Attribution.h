// Tells which of the project's calls a recorded stack comes from.
#pragma once

#include "checks/rules/Finding.h"
#include "driver/config/Configuration.h"
#include "driver/verify/Trace.h"

#include <mutex>

namespace llvm::symbolize {
class LLVMSymbolizer;
} // namespace llvm::symbolize

namespace backend_tidy::verify {

struct StackFrame {
  Location Where;
  std::string Function;
};

struct Blame {
  /// The known calls that were being made, innermost first: a configured sink
  /// may have a Vulkan call inside.
  std::vector<Location> Calls;
  /// The frames in the project's code, innermost first.
  std::vector<StackFrame> Path;
};

/// Where the statements on a line start in \p Program, separated by spaces.
/// Code in a macro's arguments counts for the line where that starts. So with
/// \p OrItsMacro, a line without code stands for the last one before it.
std::string addressesOf(llvm::StringRef Program, const Location &Line,
                        bool OrItsMacro);

class Attribution {
public:
  Attribution(const Configuration &Config, const CallSites &Known);
  ~Attribution();

  /// With \p Module, frames in other files are passed over. May be called from
  /// several threads at once.
  Blame blame(const Stack &Frames, llvm::StringRef Module = "");

private:
  std::vector<StackFrame> symbolize(const ReturnAddress &Raw);
  [[nodiscard]] const CallSites::value_type *
  siteAt(const Location &Where) const;

  const Configuration &Config;
  const CallSites &Known;
  std::mutex Lock;
  std::unique_ptr<llvm::symbolize::LLVMSymbolizer> Symbolizer;
};

} // namespace backend_tidy::verify
