// The baseline as a file that people keep, merge and edit, and what goes stale.
#include "driver/tests/Project.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace testing;

namespace backend_tidy::tests {
namespace {

class Baseline : public Test {
protected:
  void SetUp() override {
    writeBackend(P);
    addCaller("second");
    ASSERT_EQ(P.check({"--write-baseline=b.txt"}).Status, 0);
    Written = P.read("b.txt");
  }

  void addCaller(const std::string &Name) const {
    P.write("ops/" + Name + ".cpp",
            "#include \"../gpu/pool.h\"\nvoid " + Name +
                "(const Floats &v) { grow(v.size()); }\n");
  }

  [[nodiscard]] std::string replaced(StringRef Old, StringRef New) const {
    return join(split(Written, Old), New);
  }

  Project P;
  std::string Written;
};

// What users have stored must open in every later release.
constexpr StringLiteral Version1 =
    "backend-tidy-baseline 1\n"
    "0a4b1fa8e4471411 d360b715 vulkan-zero-size-allocation grow <- old\n"
    "326de71303f511d5 d360b715 vulkan-zero-size-allocation grow <- second\n";

TEST_F(Baseline, IsWrittenAndReadAsVersion1) {
  EXPECT_EQ(Written, Version1);
  P.write("b.txt", Version1);
  EXPECT_EQ(P.check({"--baseline=b.txt", "--report-stale"}).Status, 0);
}

TEST_F(Baseline, IsTheSameAfterReformattingInAnotherFolder) {
  P.edit("gpu/pool.cpp", "{ ALLOCATE(bytes); }",
         "\n{\n  ALLOCATE (\n    bytes);\n}");
  EXPECT_EQ(P.prepare("cp -r . ../moved; cd ../moved; rm b.txt\n"
                      "backend-tidy check --write-baseline b.txt; cat b.txt"),
            Written);
}

TEST_F(Baseline, IsReadAsPeopleSaveIt) {
  for (const std::string &Saved :
       {replaced("\n", "\r\n"), replaced("\n", "\r"), replaced("\n", " \n\n"),
        replaced(" ", " \t "), replaced("\n", " # why\n"),
        "\xEF\xBB\xBF" + Written, "# Ours.\n" + Written, Written + Written,
        StringRef(Written).rtrim().str(), replaced("vulkan", "VULKAN")}) {
    P.write("b.txt", Saved);
    const Outcome Result = P.check({"--baseline=b.txt", "--report-stale"});
    EXPECT_EQ(Result.Status, 0) << Saved << Result.Err;
  }
}

TEST_F(Baseline, NamesTheLineAndTheCure) {
  for (const auto &[Saved, Said] :
       std::vector<std::pair<std::string, std::string>>{
           {replaced("baseline 1", "baseline 2"),
            "b.txt:1:1: error: this release reads version 1"},
           {"{}\n", "b.txt:1:1: error: this is no baseline"},
           {Written + "<<<<<<< HEAD\n",
            "b.txt:4:1: error: a merge has left a conflict"},
           {Written + "0123 cut\n", "b.txt:4:1: error: expected 'FINGERPRINT"},
           {std::string("\xFF\xFE"
                        "b\0",
                        4),
            "save it as UTF-8"}}) {
    P.write("b.txt", Saved);
    const Outcome Result = P.check({"--baseline=b.txt"});
    EXPECT_EQ(Result.Status, 2);
    EXPECT_THAT(Result.Err, HasSubstr(Said));
  }
  EXPECT_THAT(P.check({"--baseline=none"}).Err,
              HasSubstr("--write-baseline makes one"));
}

TEST_F(Baseline, MergesAcrossBranches) {
  P.write(".gitattributes", "b.txt merge=union\n");
  P.prepare("git init -q -b main; git add -A; git commit -qm first; git branch "
            "topic");
  const std::string Accept = "backend-tidy check --write-baseline b.txt; git "
                             "add -A; git commit -qm x\n";
  addCaller("ours");
  P.prepare(Accept + "git checkout -q topic");
  addCaller("theirs");
  P.prepare(Accept + "git merge -q --no-edit main");
  EXPECT_EQ(P.check({"--baseline=b.txt", "--report-stale"}).Status, 0);
}

TEST_F(Baseline, WritingLosesNothing) {
  EXPECT_EQ(P.check({"--write-baseline=b.txt", "ops/old.cpp"}).Status, 0);
  EXPECT_EQ(P.check({"--write-baseline=b.txt", "--checks=torch-*"}).Status, 0);
  EXPECT_EQ(P.check({"--write-baseline=b.txt", "gpu", "--", "-I."}).Status, 0);
  EXPECT_EQ(P.check({"--baseline=b.txt", "--report-stale", "gpu", "--"}).Status,
            0);
  EXPECT_EQ(P.read("b.txt"), Written);

  const std::string Source = P.read("ops/old.cpp");
  EXPECT_EQ(P.check({"--write-baseline=ops/old.cpp"}).Status, 2);
  EXPECT_EQ(P.read("ops/old.cpp"), Source);

  P.write("ops/old.cpp", "#include <vendor.h>\n");
  EXPECT_THAT(P.check({"--write-baseline=b.txt"}).Err,
              HasSubstr("was not written"));
  EXPECT_EQ(P.read("b.txt"), Written);
}

TEST_F(Baseline, WritingMendsAConflict) {
  P.write("b.txt", Written + "<<<<<<< HEAD\n=======\n>>>>>>> topic\n");
  EXPECT_EQ(P.check({"--write-baseline=b.txt"}).Status, 0);
  EXPECT_EQ(P.read("b.txt"), Written);
}

TEST_F(Baseline, KeepsOddNamesWhole) {
  P.write("my #1 50%.py",
          "def f(t):\n    if t.device.type == 'ipu':\n        t.storage()\n");
  EXPECT_EQ(P.check({"--write-baseline=b.txt"}).Status, 0);
  P.remove("my #1 50%.py");
  EXPECT_THAT(P.check({"--baseline=b.txt", "--report-stale"}).Out,
              HasSubstr("'my #1 50%.f'"));
}

TEST_F(Baseline, ReportsStaleEntriesOnRequest) {
  P.remove("ops/second.cpp");
  EXPECT_EQ(P.check({"--baseline=b.txt"}).Status, 0);
  const Outcome Result = P.check({"--baseline=b.txt", "--report-stale"});
  EXPECT_EQ(Result.Status, 1);
  EXPECT_THAT(Result.places(true),
              ElementsAre(EndsWith("stale-baseline-entry")));
  EXPECT_THAT(Result.Out, HasSubstr("no longer reports 'grow' from 'second'"));
  EXPECT_EQ(P.check({"--baseline=b.txt", "--report-stale", "--checks=torch-*"})
                .Status,
            0);
}

TEST_F(Baseline, ReportsStaleSuppressionsOnRequest) {
  P.write("ops/quiet.cpp", R"cpp(#include "../gpu/pool.h"
void a(const Floats &v) { grow(v.size()); } // NOLINT(vulkan-zero-size-allocation)
void b() { grow(4); } // NOLINT(vulkan-zero-size-allocation)
// NOLINTNEXTLINE(vulkan-zero-size-allocation, torch-storage-access)
void c(const Floats &v) { grow(v.size()); }
// NOLINTBEGIN(vulkan-zero-size-allocation)
void d() {}
// NOLINTEND(vulkan-zero-size-allocation)
// NOLINTBEGIN(vulkan-*)
void e(const Floats &v) { grow(v.size()); }
// NOLINTEND(vulkan-*)
void f() {} // NOLINT NOLINT(*) NOLINT(bugprone-use-after-move)
const char *g = "// NOLINT(torch-storage-access)";
)cpp");
  P.write("quiet.py", "def f(t):\n    if t.device.type == 'ipu':\n"
                      "        t.storage()  # noqa: torch-storage-access\n"
                      "x = 1  # noqa: E501, torch-storage-access\n");
  EXPECT_EQ(P.check({"--baseline=b.txt"}).Status, 0);
  EXPECT_THAT(P.check({"--baseline=b.txt", "--report-stale"}).places(),
              ElementsAre("ops/quiet.cpp:3", "ops/quiet.cpp:4",
                          "ops/quiet.cpp:6", "quiet.py:4"));
}

TEST_F(Baseline, ReportsAMisspeltSuppressionWithTheNearestRule) {
  P.write("ops/quiet.cpp", "void f() {} // NOLINT(torch-storage-acess)\n");
  EXPECT_THAT(P.check({"--baseline=b.txt", "--report-stale"}).Out,
              HasSubstr("did you mean 'torch-storage-access'?"));
}

} // namespace
} // namespace backend_tidy::tests
