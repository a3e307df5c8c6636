// Verifies testdata/verify/* and the example. A case's lines are marked
// `// expect: RULE, VERDICT`, perhaps followed by words of the evidence.
#include "driver/tests/Project.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <filesystem>
#include <map>

using namespace llvm;
namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

namespace backend_tidy::tests {
namespace {

constexpr const char *CasesFolder = SOURCE_FOLDER "/testdata/verify";
/// Keeps the probe device from one test, and one run of the tests, to the next.
constexpr const char *SharedCache = "--cache-dir=" BUILD_FOLDER "/test-cache";

/// "COMPILER CASE". They differ in the lines and columns that they record.
Strings allCases() {
  Strings Cases;
  for (const fs::path &Case : fs::directory_iterator(CasesFolder))
    for (const std::string Compiler : {"g++", "clang++"})
      // The example is built with Clang, and libtorch's headers take long.
      if (Case.extension() != ".h" &&
          (Compiler == "g++" ||
           (Case.stem() != "tensors" && Case.stem() != "arguments")))
        Cases.push_back(Compiler + " " + Case.filename().string());
  sort(Cases);
  return Cases;
}

void writeDatabase(const Project &P, StringRef Compiler) {
  json::Array Entries;
  for (const fs::path &File : fs::directory_iterator(P.path(""))) {
    const bool IsC = File.extension() == ".c";
    const std::string Program = Compiler == "g++" ? (IsC ? "gcc" : "g++")
                                : IsC ? LLVM_TOOLS_FOLDER "/clang"
                                      : LLVM_TOOLS_FOLDER "/clang++";
    // Flags such as these must not reach a witness's build.
    Entries.push_back(json::Object{
        {"directory", P.path("")},
        {"file", File.filename().string()},
        {"arguments",
         json::Array{Program, IsC ? "-std=c99" : "-std=c++17", "-O3", "-flto",
                     "-g0", "-Wall", "-Werror", "-fsanitize=address", "-MD",
                     "-MF", "no/such.d", "-I", CasesFolder, "-isystem",
                     VmaFolder, "-o", "no/such.o", "-c",
                     File.filename().string()}}});
  }
  P.write("compile_commands.json",
          formatv("{0}", json::Value(std::move(Entries))));
}

class VerifyCase : public testing::TestWithParam<std::string> {};

TEST_P(VerifyCase, GetsItsVerdicts) {
  const auto [Compiler, Name] = StringRef(GetParam()).split(' ');
  const Project P;
  P.copy(fs::path(CasesFolder).append(Name.str()).string());
  if (P.lacksVma())
    GTEST_SKIP() << "no Vulkan Memory Allocator in " << VmaFolder;
  writeDatabase(P, Compiler);

  const Outcome Result = P.verify({SharedCache});
  EXPECT_EQ(Result.Status, 1) << Result.Err;
  std::map<std::string, std::string> Got;
  const Strings Verdicts = Result.verdicts();
  for (const auto [Index, Found] : enumerate(Result.findings())) {
    const auto [Place, Verdict] = StringRef(Verdicts[Index]).rsplit(' ');
    Got[(Place + " " + *Found.getAsObject()->getString("rule")).str()] =
        Verdict.str() + ": " + Result.evidence("observed", Index) + "; " +
        Result.evidence("input", Index) + "; " +
        Result.evidence("control", Index);
  }
  const std::vector<Expectation> Wanted = P.expectations();
  for (const auto &[Place, Details] : Wanted) {
    const auto [Verdict, Words] = StringRef(Details).split(", ");
    EXPECT_THAT(Got[Place],
                testing::AllOf(testing::StartsWith(Verdict.str() + ":"),
                               HasSubstr(Words.str())))
        << Place;
    // A control that dies on the way says little.
    EXPECT_THAT(Got[Place],
                testing::Not(HasSubstr("did not show, and it crashed")))
        << Place;
    Got.erase(Place);
  }
  EXPECT_THAT(Got, testing::IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(All, VerifyCase, testing::ValuesIn(allCases()),
                         nameOfCase);

struct Mend {
  const char *Rule;
  const char *Observed;
  const char *File;
  const char *Old;
  const char *New;
};

class ExampleBug : public testing::TestWithParam<Mend> {};

TEST_P(ExampleBug, IsConfirmedAndItsWitnessPassesOnceItIsMended) {
  const auto &[Rule, Observed, File, Old, New] = GetParam();
  const Project P;
  P.copy(SOURCE_FOLDER "/testdata/example");
  const Outcome Before =
      P.verify({"--checks", Rule, "--keep", "kept", SharedCache});
  ASSERT_THAT(Before.verdicts(), ElementsAre(testing::EndsWith(" confirmed")))
      << Before.Out << Before.Err;
  EXPECT_THAT(Before.evidence("observed"), HasSubstr(Observed));

  P.edit(File, Old, New);
  const Outcome After = P.execute({Before.evidence("reproducer")});
  EXPECT_EQ(After.Status, 0) << After.Err;
  EXPECT_EQ(After.Out, "no violation\n");
}

INSTANTIATE_TEST_SUITE_P(
    All, ExampleBug,
    testing::Values(
        Mend{"vulkan-zero-size-allocation", "size = 0", "buffer.cpp",
             "  VkBufferCreateInfo",
             "  if (bytes == 0) return;\n  VkBufferCreateInfo"},
        Mend{"torch-shallow-copy-version-counter",
             "the kernel wrote 6 elements through the copy; the source's "
             "values changed and its version stayed 0",
             "ops.cpp", "0, true)",
             "self.unsafeGetTensorImpl()->version_counter(), true)"},
        Mend{"torch-storage-access", "Cannot access storage", "ops.cpp",
             "return a.storage()", "return a.has_storage() && a.storage()"}),
    [](const testing::TestParamInfo<Mend> &Info) {
      return nameOfCase({Info.param.Rule, 0});
    });

} // namespace
} // namespace backend_tidy::tests
