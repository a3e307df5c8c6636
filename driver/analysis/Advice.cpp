#include "driver/analysis/Advice.h"

#include "driver/project/FileKinds.h"

namespace backend_tidy {

std::string adviceFor(const Incomplete &Failure,
                      const std::set<std::string> &Stubs, bool IsAllowed) {
  const std::string OrAllow =
      IsAllowed ? "" : ", or list the file under 'allow-parse-errors'";
  switch (Failure.Kind) {
  case IncompleteReason::MissingHeader:
    return "generate or install it, add -IFOLDER under 'compile: add', or list "
           "it under 'compile: stub-includes'";
  case IncompleteReason::Encoding:
    return "save the file as UTF-8";
  case IncompleteReason::Command:
    return "generate the compilation database again, or change its flags under "
           "'compile'";
  case IncompleteReason::Crash:
    return "if Clang can compile it, please report this" + OrAllow;
  case IncompleteReason::UndeclaredCode:
    return "the rules need this library; include its header, or add -include "
           "HEADER under 'compile: add'";
  case IncompleteReason::ParseError:
    if (IsAllowed)
      return "only what parses is checked";
    if (!Stubs.empty())
      return "if that is because '" + *Stubs.begin() +
             (Stubs.size() == 1 ? "'" : "' or another") +
             " is a stub, list the file under 'allow-parse-errors'";
    return (isPython(Failure.Where.File) ? "mend it"
                                         : "mend the code or its flags") +
           OrAllow;
  default:
    return "";
  }
}

std::string adviceForShader(const Incomplete &Failure) {
  if (Failure.Kind == IncompleteReason::MissingHeader)
    return "name its folder under 'kernels: include'";
  if (Failure.Kind != IncompleteReason::ParseError)
    return "to accept that, list it under 'exclude'";
  return isSpirv(Failure.Source)
             ? "build it again"
             : "give it its macros under 'kernels: defines', or list it under "
               "'exclude'";
}

} // namespace backend_tidy
