// A fault at a known place in a file that the user wrote.
#pragma once

#include "checks/support/Location.h"

#include "llvm/Support/Error.h"

namespace backend_tidy {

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

} // namespace backend_tidy
