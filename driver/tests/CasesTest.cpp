// Runs testdata/cases/RULE/*: a file, or a folder that is one project. A line
// marked `// expect: RULE` must be reported, and no other.
#include "checks/rules/Rules.h"
#include "driver/support/Files.h"
#include "driver/tests/Project.h"

#include "llvm/ADT/StringExtras.h"

#include <filesystem>
#include <set>

using namespace llvm;
namespace fs = std::filesystem;

namespace backend_tidy::tests {
namespace {

constexpr const char *CasesFolder = SOURCE_FOLDER "/testdata/cases";

Strings allCases() {
  std::set<std::string> Cases;
  std::error_code Missing;
  for (const Rule &R : AllRules)
    for (const fs::path &Case :
         fs::directory_iterator(fs::path(CasesFolder) / R.Name.str(), Missing))
      Cases.insert(Case.lexically_relative(CasesFolder));
  return {Cases.begin(), Cases.end()};
}

TEST(EachRule, HasCasesAndALinkInTheReadme) {
  const std::string Readme = readFile(SOURCE_FOLDER "/README.md").value_or("");
  for (const Rule &R : AllRules) {
    const std::string Name = R.Name.str();
    EXPECT_THAT(allCases(), testing::Contains(testing::StartsWith(Name + "/")));
    EXPECT_TRUE(StringRef(Readme).contains("(docs/rules/" + Name + ".md)"))
        << Name;
  }
}

class Case : public testing::TestWithParam<std::string> {
protected:
  void SetUp() override {
    P.copy(Source.string());
    P.write("compile_flags.txt",
            Twine("-I") + CasesFolder + "\n-isystem" + VmaFolder + "\n");
    if (P.lacksVma())
      GTEST_SKIP() << "no Vulkan Memory Allocator in " << VmaFolder;
    for (const Expectation &One : P.expectations())
      Wanted.push_back(One.Place);
    ASSERT_FALSE(Wanted.empty());
  }

  const fs::path Source = fs::path(CasesFolder) / GetParam();
  Project P;
  Strings Wanted;
};

TEST_P(Case, OnTheCommandLine) {
  const Outcome Result = P.check();
  EXPECT_EQ(Result.Status, 1) << Result.Err;
  EXPECT_THAT(Result.Err, testing::Not(testing::HasSubstr("warning")));
  EXPECT_EQ(P.check().Out, Result.Out) << "from the cache";
  EXPECT_THAT(Result.places(/*WithRule=*/true),
              testing::UnorderedElementsAreArray(Wanted));
}

class OneFileCase : public Case {};

TEST_P(OneFileCase, InClangTidy) {
  Strings Arguments{Source.filename()};
  if (Source.extension() == ".cu" || Source.extension() == ".hip")
    for (const std::string Flag :
         {"--cuda-host-only", "-nogpuinc", "-nogpulib",
          "-isystem" BUILD_FOLDER "/share/backend-tidy/gpu-headers",
          Source.extension() == ".cu" ? "-includecuda_runtime.h"
                                      : "-includehip/hip_runtime.h"})
      Arguments.push_back("--extra-arg=" + Flag);
  const Outcome Result = P.tidy(Arguments);
  EXPECT_EQ(Result.Status, 0) << Result.Out << Result.Err;
  EXPECT_THAT(Result.places(/*WithRule=*/true),
              testing::UnorderedElementsAreArray(Wanted));
}

Strings oneFileCases() {
  Strings Cases = allCases();
  erase_if(Cases, [](const fs::path &Name) {
    return !Name.has_extension() || Name.extension() == ".py" ||
           Name.extension() == ".comp";
  });
  return Cases;
}

INSTANTIATE_TEST_SUITE_P(All, Case, testing::ValuesIn(allCases()), nameOfCase);
INSTANTIATE_TEST_SUITE_P(All, OneFileCase, testing::ValuesIn(oneFileCases()),
                         nameOfCase);

TEST(Example, HasThreeBugsAndNoneOnceMended) {
  const Project P;
  P.copy(SOURCE_FOLDER "/testdata/example");
  const Outcome Before = P.check();
  EXPECT_THAT(
      Before.places(/*WithRule=*/true),
      testing::ElementsAre(
          testing::MatchesRegex("buffer.cpp.* vulkan-zero-size-allocation"),
          testing::MatchesRegex("ops.cpp.* torch-shallow-copy-version-counter"),
          testing::MatchesRegex("ops.cpp.* torch-storage-access")));
  EXPECT_THAT(
      Before.Out,
      testing::HasSubstr(
          "with sizes = {0}, in the kernel for aten::empty.memory_format"));

  P.edit("buffer.cpp", "  VkBufferCreateInfo",
         "  if (bytes == 0) return;\n  VkBufferCreateInfo");
  P.edit("ops.cpp", "0, true)",
         "self.unsafeGetTensorImpl()->version_counter(), true)");
  P.edit("ops.cpp", "return a.storage()",
         "return a.has_storage() && a.storage()");
  const Outcome After = P.check();
  EXPECT_EQ(After.Status, 0) << After.Out << After.Err;
}

} // namespace
} // namespace backend_tidy::tests
