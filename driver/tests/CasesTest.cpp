// Runs testdata/cases/RULE/*: a file, or a folder that is one project. A line
// marked `// expect: RULE` must be reported, and no other.
#include "checks/Rules.h"
#include "driver/tests/Project.h"

#include "llvm/ADT/StringExtras.h"

#include <filesystem>
#include <set>

using namespace llvm;
namespace fs = std::filesystem;

namespace backend_tidy::tests {
namespace {

constexpr const char *CasesFolder = SOURCE_FOLDER "/testdata/cases";
constexpr const char *VmaFolder = BUILD_FOLDER "/vma/include";

Strings allCases() {
  std::set<std::string> Cases;
  for (const Rule &R : AllRules)
    for (const fs::path &Case :
         fs::directory_iterator(fs::path(CasesFolder) / R.Name.str()))
      Cases.insert(Case.lexically_relative(CasesFolder));
  return {Cases.begin(), Cases.end()};
}

class Case : public testing::TestWithParam<std::string> {
protected:
  void SetUp() override {
    P.copy(Source.string());
    P.write("compile_flags.txt",
            Twine("-I") + CasesFolder + "\n-isystem" + VmaFolder + "\n");
    for (const fs::path &File : fs::directory_iterator(P.path(""))) {
      const std::string Text = P.read(File.filename().string());
      if (StringRef(Text).contains("vk_mem_alloc.h") && !fs::exists(VmaFolder))
        GTEST_SKIP() << "no Vulkan Memory Allocator in " << VmaFolder;
      unsigned Number = 0;
      for (const StringRef Line : split(Text, '\n'))
        if (const StringRef Name = Line.split("// expect: ").second;
            ++Number, !Name.empty())
          Wanted.push_back(File.filename().string() + ":" + utostr(Number) +
                           " " + Name.split(',').first.str());
    }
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
  EXPECT_THAT(Result.places(/*WithRule=*/true),
              testing::UnorderedElementsAreArray(Wanted));
}

class OneFileCase : public Case {};

TEST_P(OneFileCase, InClangTidy) {
  const Outcome Result = P.tidy({Source.filename()});
  EXPECT_EQ(Result.Status, 0) << Result.Out << Result.Err;
  EXPECT_THAT(Result.places(/*WithRule=*/true),
              testing::UnorderedElementsAreArray(Wanted));
}

Strings oneFileCases() {
  Strings Cases = allCases();
  erase_if(Cases, [](const fs::path &Name) { return !Name.has_extension(); });
  return Cases;
}

std::string nameOf(const testing::TestParamInfo<std::string> &Info) {
  std::string Name = Info.param;
  std::ranges::replace_if(Name, std::not_fn(isAlnum), '_');
  return Name;
}

INSTANTIATE_TEST_SUITE_P(All, Case, testing::ValuesIn(allCases()), nameOf);
INSTANTIATE_TEST_SUITE_P(All, OneFileCase, testing::ValuesIn(oneFileCases()),
                         nameOf);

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

  const auto Mend = [&](StringRef File, StringRef Old, StringRef New) {
    const std::string Text = P.read(File);
    const auto [Head, Tail] = StringRef(Text).split(Old);
    P.write(File, Head + New + Tail);
  };
  Mend("buffer.cpp", "  VkBufferCreateInfo",
       "  if (bytes == 0) return;\n  VkBufferCreateInfo");
  Mend("ops.cpp", "0, true)",
       "self.unsafeGetTensorImpl()->version_counter(), true)");
  Mend("ops.cpp", "return a.storage()",
       "return a.has_storage() && a.storage()");
  const Outcome After = P.check();
  EXPECT_EQ(After.Status, 0) << After.Out << After.Err;
}

} // namespace
} // namespace backend_tidy::tests
