// Reads what the shim has recorded.
#pragma once

#include "runtime/trace/Format.h"

#include "llvm/ADT/StringRef.h"

#include <memory>
#include <string>
#include <vector>

namespace backend_tidy::verify {

struct ReturnAddress {
  std::string Module;
  uint64_t Address;
};
using Stack = std::vector<ReturnAddress>;

struct TraceRecord {
  trace::Event Kind;
  std::shared_ptr<const Stack> Where; ///< Never null; innermost first.
  std::string Subject;
  std::string Code;
  std::string Detail;
};

/// In order, process by process. Of calls or violations that differ only in
/// their details, the first stands for all. A damaged line is left out, as the
/// program that wrote it may have been killed.
std::vector<TraceRecord> readTraces(llvm::StringRef Folder);
void readTrace(llvm::StringRef Text, std::vector<TraceRecord> &Out);

} // namespace backend_tidy::verify
