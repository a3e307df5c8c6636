#include "driver/parse/ParseErrors.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace backend_tidy {

void attachErrors(MutableArrayRef<flow::Loss> Losses, ArrayRef<Gap> Errors) {
  // Clang may say several things about one token.
  std::map<Location, StringRef> ByPlace;
  for (const Gap &One : Errors)
    ByPlace.try_emplace(One.Where, One.Message);
  for (flow::Loss &Lost : Losses) {
    const Location End{Lost.Where.File, Lost.End.first, Lost.End.second};
    for (auto Next = ByPlace.lower_bound(Lost.Where);
         Next != ByPlace.end() && Next->first <= End; ++Next)
      Lost.Errors.push_back({Next->first, Next->second.str()});
  }
}

std::vector<Gap> rootCauses(ArrayRef<Gap> Errors,
                            const std::optional<Location> &LackingLibrary,
                            const Overlay &Tree) {
  std::vector<Gap> Causes;
  copy_if(Errors, std::back_inserter(Causes),
          [](const Gap &One) { return One.Kind != GapKind::ParseError; });
  if (!Causes.empty() || Errors.empty())
    return Causes;
  Gap First = Errors.front();
  // Without a byte order mark, Clang takes each letter for a token.
  if (StringRef(Tree.read(First.Where.File).value_or("")).contains('\0')) {
    First.Kind = GapKind::Encoding;
    First.Message = "this file holds null bytes, as UTF-16 does";
  } else if (const auto *Use = find_if(
                 Errors,
                 [&](const Gap &One) { return One.Where == LackingLibrary; });
             Use != Errors.end()) {
    First = *Use;
    First.Kind = GapKind::UndeclaredCode;
  }
  return {First};
}

} // namespace backend_tidy
