// One line on a terminal that says what is going on, and leaves no trace.
#pragma once

#include "llvm/ADT/Twine.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/raw_ostream.h"

namespace backend_tidy {

class Progress {
public:
  void show(const llvm::Twine &Text) const {
    // The terminal cuts a long line short while wrapping is off.
    if (IsShown)
      llvm::errs() << ("\r\033[K\033[?7l" + Text + "\033[?7h").str();
  }
  void clear() const { show(""); }

private:
  bool IsShown = llvm::sys::Process::StandardErrIsDisplayed() &&
                 llvm::sys::Process::GetEnv("TERM") != "dumb";
};

} // namespace backend_tidy
