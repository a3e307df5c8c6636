// How Python files are found, read and reported. The rules' cases are in
// testdata/.
#include "driver/tests/Project.h"

#include "llvm/ADT/StringExtras.h"

#include <filesystem>

using namespace llvm;
using testing::ElementsAre;
using testing::HasSubstr;

namespace backend_tidy::tests {
namespace {

constexpr StringLiteral Faulty =
    "def f(t):\n    return t.is_vulkan and t.storage()\n";

class Python : public testing::Test {
protected:
  void SetUp() override { P.remove("compile_flags.txt"); }
  Project P;
};

TEST_F(Python, NeedsNoDatabaseAndImportsNothing) {
  const std::string Trap = "open('" + P.path("imported") + "', 'w')\n";
  P.write("pkg/a.py", Faulty + Trap);
  for (const char *Name : {"ast.py", "json.py", "sitecustomize.py"})
    P.write(Name, Trap);
  const Outcome Result = P.execute(
      {"PYTHONPATH=" + P.path(""), BUILD_FOLDER "/bin/backend-tidy", "check"});
  EXPECT_EQ(Result.Status, 1) << Result.Err;
  EXPECT_THAT(Result.Out,
              HasSubstr("pkg/a.py:2:30: warning: 'storage' throws for Vulkan"));
  EXPECT_FALSE(std::filesystem::exists(P.path("imported")));
  EXPECT_EQ(P.verify().verdicts(), Strings{"pkg/a.py:2 not-run"});
}

TEST_F(Python, ReadsFilesAsPeopleSaveThem) {
  const std::string Quiet = "def g(t):\n    return t.is_ipu and t.storage()  # "
                            "NOQA:Torch-Storage-Access\n";
  const std::string Text = Faulty.str() + Quiet;
  P.write("bom.py", "\xEF\xBB\xBF" + Text);
  P.write("crlf.py", join(split(Text, '\n'), "\r\n"));
  P.write("cr.py", join(split(Text, '\n'), "\r"));
  P.write("latin.py", "# coding: latin-1\n# caf\xE9\n" + Text);
  P.write("é a.PY", Text);
  const Outcome Result = P.check();
  EXPECT_THAT(Result.places(), ElementsAre("bom.py:2", "cr.py:2", "crlf.py:2",
                                           "latin.py:4", "é a.PY:2"));
  EXPECT_THAT(Result.Err, HasSubstr("5 suppressed"));
}

TEST_F(Python, FailsOnlyForABrokenFileThatMatters) {
  P.write("old.py", "print 'no call of interest'\n");
  EXPECT_EQ(P.check().Status, 0);
  P.write("broken.py", "t.storage(\n");
  const Outcome Result = P.check();
  EXPECT_EQ(Result.Status, 2);
  EXPECT_THAT(Result.Err,
              testing::ContainsRegex(
                  "broken.py:1:[0-9]+: error: Python 3.[0-9]+ cannot parse"));
  P.configure("allow-parse-errors: broken.py\n");
  EXPECT_EQ(P.check().Status, 0);
}

TEST_F(Python, SharesTheConfigurationAndSkipsInstalledPackages) {
  P.write("a.py",
          "def f(t):\n    return t.device.type == 'npu' and t.storage()\n");
  for (const char *Name : {"env/lib/b.py", "vendor/c.py", ".tox/d.py"})
    P.write(Name, Faulty);
  P.write("env/pyvenv.cfg", "");
  P.configure("exclude: vendor\n");
  EXPECT_EQ(P.check().Status, 0);
  P.configure(
      "exclude: vendor\ndevices: {PrivateUse1: {storage: none, label: NPU}}\n");
  EXPECT_THAT(P.check().places(), ElementsAre("a.py:2"));
  EXPECT_EQ(P.check({"--checks=vulkan-*"}).Status, 0);
}

TEST_F(Python, JoinsTheFindingsInCxx) {
  P.write("a.py", Faulty);
  P.write("b.cpp",
          Prelude + "void f(const Floats &data) { ALLOCATE(data.size()); }\n");
  EXPECT_THAT(P.check().Err, HasSubstr("no compile_commands.json"));
  P.write("compile_flags.txt", "");
  EXPECT_THAT(P.check().places(), ElementsAre("a.py:2", "b.cpp:2"));
  EXPECT_THAT(P.check({"a.py"}).Err, HasSubstr("1 file analysed"));
}

TEST_F(Python, NamesThePackageWhenThereIsNone) {
  P.write("a.py", Faulty);
  const Outcome Result =
      P.execute({"PATH=/nowhere", BUILD_FOLDER "/bin/backend-tidy", "check"});
  EXPECT_EQ(Result.Status, 2);
  EXPECT_THAT(Result.Err, HasSubstr("install the package python3"));
}

} // namespace
} // namespace backend_tidy::tests
