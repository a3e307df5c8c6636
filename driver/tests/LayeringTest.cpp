// Includes go one way only, in the order of docs/architecture.md.
#include "driver/support/Files.h"
#include "driver/tests/Project.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

#include <filesystem>

using namespace llvm;
using namespace testing;
namespace fs = std::filesystem;

namespace backend_tidy::tests {
namespace {

/// Each folder may include those before it.
constexpr auto Order = std::to_array<StringLiteral>(
    {"checks/support",     "checks/spirv",        "runtime",
     "checks/kernel",      "checks/ir",           "checks/frontend",
     "checks/symbolic",    "checks/engine",       "checks/models",
     "checks/rules",       "checks/rules/kernel", "checks/rules/lifetime",
     "checks/rules/sizes", "checks/rules/torch",  "checks/rules/vulkan",
     "checks/runner",      "driver/support",      "driver/cache",
     "driver/config",      "driver/project",      "driver/catalogue",
     "driver/parse",       "driver/facts",        "driver/analysis",
     "driver/verify",      "driver/gate",         "driver/report",
     "driver/init",        "driver/cli",          "driver/tidy"});

/// What the order allows, but the design does not: by who includes, and what.
constexpr auto Forbidden = std::to_array<std::pair<StringRef, StringRef>>(
    {{"checks/", "runtime/"},
     {"checks/ir", "clang/"},
     {"checks/symbolic", "clang/"},
     {"checks/symbolic", "checks/frontend/"},
     {"checks/engine", "clang/"},
     {"checks/engine", "checks/frontend/"},
     {"driver/cache", "checks/"}});

StringRef folderOf(StringRef Path) {
  return Path.starts_with("runtime/") ? "runtime" : Path.rsplit('/').first;
}

bool mayInclude(StringRef Folder, StringRef Header) {
  const bool IsOwn =
      is_contained({"checks", "driver", "runtime"}, Header.split('/').first);
  return (!IsOwn || find(Order, folderOf(Header)) <= find(Order, Folder)) &&
         none_of(Forbidden, [&](const auto &Pair) {
           return Folder.starts_with(Pair.first) &&
                  Header.starts_with(Pair.second);
         });
}

Strings faultsUnder(const fs::path &Root) {
  Strings Faults;
  for (const char *Top : {"checks", "driver", "runtime"})
    for (const fs::path &File : fs::recursive_directory_iterator(Root / Top)) {
      const std::string Name = File.lexically_relative(Root);
      if (!is_contained({".cpp", ".def", ".h"}, File.extension().string()) ||
          StringRef(Name).contains("/tests/"))
        continue;
      if (!is_contained(Order, folderOf(Name)))
        Faults.push_back(Name + " lies in no folder of the order");
      const std::string Text = readFile(File.string()).value_or("");
      for (StringRef Line : split(Text, '\n'))
        if (Line.consume_front("#include ") &&
            !mayInclude(folderOf(Name), Line.trim("\"<>")))
          Faults.push_back(Name + " includes " + Line.str());
    }
  return Faults;
}

TEST(Layering, Holds) { EXPECT_THAT(faultsUnder(SOURCE_FOLDER), IsEmpty()); }

TEST(Layering, ListsOfLibraryNamesAreData) {
  for (const char *Folder : {"engine", "models", "rules"})
    for (const fs::path &File : fs::recursive_directory_iterator(
             fs::path(SOURCE_FOLDER) / "checks" / Folder))
      EXPECT_FALSE(Regex(R"(\{"[^" ]+",[[:space:]]*"[^" ]+"[,}])")
                       .match(readFile(File.string()).value_or("")))
          << File << " has a list that belongs in configs/libraries.yaml";
}

TEST(Layering, FailsForABackwardIncludeOrALooseFile) {
  const Project P;
  P.prepare("cp -r $SOURCE/{checks,driver,runtime} .");
  for (const auto &[File, Header] :
       {std::pair<std::string, std::string>("checks/ir/Program.cpp",
                                            "\"checks/engine/Search.h\""),
        {"checks/engine/Search.cpp", "\"clang/AST/Expr.h\""},
        {"driver/cache/Store.cpp", "\"driver/parse/Parser.h\""}}) {
    const std::string Text = P.read(File);
    P.write(File, Twine("#include ") + Header + "\n" + Text);
    EXPECT_THAT(faultsUnder(P.path("")),
                ElementsAre(AllOf(StartsWith(File), EndsWith(Header))));
    P.write(File, Text);
  }
  P.write("checks/Loose.h", "");
  EXPECT_THAT(faultsUnder(P.path("")),
              ElementsAre(StartsWith("checks/Loose.h")));
}

} // namespace
} // namespace backend_tidy::tests
