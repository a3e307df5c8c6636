// Names a field in the IR and in terms, which hold such keys as text.
#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"

namespace backend_tidy::flow {

enum class Visibility : uint8_t { Public, Protected, Private };

struct FieldKey {
  llvm::StringRef Name;
  /// Qualified. Only a class that keeps invariants is named.
  llvm::StringRef Class = {};
  Visibility Access = Visibility::Public;

  static FieldKey parse(llvm::StringRef Text) {
    if (!Text.contains("::"))
      return {Text};
    const Visibility Access = Text.consume_front("-")   ? Visibility::Private
                              : Text.consume_front("#") ? Visibility::Protected
                                                        : Visibility::Public;
    const auto [Class, Name] = Text.rsplit("::");
    return {Name, Class, Access};
  }

  [[nodiscard]] bool hasClass() const { return !Class.empty(); }

  /// With UML's signs: `-Class::name` is private, and `#Class::name` protected.
  [[nodiscard]] std::string str() const {
    const llvm::StringRef Sign = Access == Visibility::Private     ? "-"
                                 : Access == Visibility::Protected ? "#"
                                                                   : "";
    return hasClass() ? (Sign + Class + "::" + Name).str() : Name.str();
  }
};

} // namespace backend_tidy::flow
