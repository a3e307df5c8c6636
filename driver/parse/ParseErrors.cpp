#include "driver/parse/ParseErrors.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace backend_tidy {

void attachErrors(MutableArrayRef<flow::LostCode> Losses,
                  ArrayRef<Incomplete> Errors) {
  // Clang may say several things about one token.
  std::map<Location, StringRef> ByPlace;
  for (const Incomplete &One : Errors)
    ByPlace.try_emplace(One.Where, One.Message);
  for (flow::LostCode &Lost : Losses) {
    const Location End{Lost.Where.File, Lost.End.first, Lost.End.second};
    for (auto Next = ByPlace.lower_bound(Lost.Where);
         Next != ByPlace.end() && Next->first <= End; ++Next)
      Lost.Errors.push_back({Next->first, Next->second.str()});
  }
}

std::vector<Incomplete>
rootCauses(ArrayRef<Incomplete> Errors,
           const std::optional<Location> &LackingLibrary, const Overlay &Tree) {
  std::vector<Incomplete> Causes;
  copy_if(Errors, std::back_inserter(Causes), [](const Incomplete &One) {
    return One.Kind != IncompleteReason::ParseError;
  });
  if (!Causes.empty() || Errors.empty())
    return Causes;
  Incomplete First = Errors.front();
  // Without a byte order mark, Clang takes each letter for a token.
  if (StringRef(Tree.read(First.Where.File).value_or("")).contains('\0')) {
    First.Kind = IncompleteReason::Encoding;
    First.Message = "this file holds null bytes, as UTF-16 does";
  } else if (const auto *Use = find_if(Errors,
                                       [&](const Incomplete &One) {
                                         return One.Where == LackingLibrary;
                                       });
             Use != Errors.end()) {
    First = *Use;
    First.Kind = IncompleteReason::UndeclaredCode;
  }
  return {First};
}

} // namespace backend_tidy
