#include "driver/config/Spelling.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace backend_tidy {

std::string unknownName(StringRef What, StringRef Given,
                        ArrayRef<StringRef> Valid) {
  const auto Distance = [&](StringRef Name) {
    return Given.edit_distance_insensitive(Name);
  };
  const std::string Fault = ("unknown " + What + " '" + Given + "'; ").str();
  const auto *Nearest = min_element(Valid, [&](StringRef A, StringRef B) {
    return Distance(A) < Distance(B);
  });
  if (Nearest != Valid.end() &&
      Distance(*Nearest) <= std::max<size_t>(2, Given.size() / 3))
    return Fault + "did you mean '" + Nearest->str() + "'?";
  return Fault + "use one of: " + join(Valid, ", ");
}

} // namespace backend_tidy
