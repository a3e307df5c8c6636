// Reads the YAML form of a configuration. No exception of yaml-cpp's gets past
// it.
#pragma once

#include "checks/flow/Location.h"
#include "driver/Configuration.h"

namespace backend_tidy {

/// A fault at a known place in a file that the user wrote.
class InputError : public llvm::ErrorInfo<InputError> {
public:
  InputError(Location Where, std::string Message)
      : Where(std::move(Where)), Message(std::move(Message)) {}

  void log(llvm::raw_ostream &Out) const override {
    Out << Where.File << ':' << Where.Line << ':' << Where.Column
        << ": error: " << Message;
  }
  [[nodiscard]] std::error_code convertToErrorCode() const override {
    return llvm::inconvertibleErrorCode();
  }

  static inline char ID = 0;

private:
  Location Where;
  std::string Message;
};

/// Neither yaml-cpp nor Clang's reader of flags takes a lone CR for a line end.
std::string withLineFeeds(llvm::StringRef Text);

/// Adds what \p Text says to \p Into. \p Path is for messages.
llvm::Error readConfiguration(llvm::StringRef Path, llvm::StringRef Text,
                              Configuration &Into);

} // namespace backend_tidy
