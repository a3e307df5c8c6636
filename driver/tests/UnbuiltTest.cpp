// `init` and `check` on a project that has no compilation database.
#include "driver/tests/Project.h"

using namespace llvm;
using namespace testing;

namespace backend_tidy::tests {
namespace {

/// An extension, and a virtual environment whose PyTorch is a single header.
class Unbuilt : public Test {
protected:
  void SetUp() override {
    P.remove("compile_flags.txt");
    P.prepare("git init -q; python3 -m venv --without-pip ../env\n"
              "ln -s \"$PWD\"/../env/lib/python3*/site-packages ../packages");
    P.write("../packages/torch/include/ATen/ATen.h",
            Prelude + "#if __cplusplus < 202002L\n#error too old\n#endif\n");
    P.write("../packages/torch/include/torch/headeronly/version.h",
            "#define TORCH_VERSION \\\n  \"9.8.7\"\n");
    P.write("../packages/torch/share/cmake/Torch/TorchConfig.cmake",
            "set_target_properties(torch PROPERTIES CXX_STANDARD 20)\n");
    P.write("setup.py", "open('ran', 'w')\n");
    P.write("pkg/include/pkg/pool.h",
            "#include <ATen/ATen.h>\nvoid reserve(size_t bytes);\n");
    P.write("pkg/csrc/pool.cpp",
            "#include <pkg/pool.h>\n"
            "void reserve(size_t bytes) { ALLOCATE(bytes); }\n");
    P.write("pkg/csrc/ops/fill.cpp",
            "#include \"pkg/pool.h\"\n"
            "void fill(const Floats &v) { reserve(v.size()); }\n");
  }

  [[nodiscard]] Outcome run(const Twine &Arguments) const {
    return P.shell("PATH=$PWD/../env/bin:$PATH; backend-tidy " + Arguments);
  }
  [[nodiscard]] std::string settings() const {
    return P.prepare("grep -v '^ *#' .backend-tidy.yaml | grep .");
  }

  Project P;
};

TEST_F(Unbuilt, CheckWorksStraightAfterInit) {
  const Outcome Said = run("init");
  EXPECT_EQ(Said.Status, 0) << Said.Err;
  EXPECT_THAT(Said.Out,
              AllOf(HasSubstr("Found PyTorch 9.8.7 in "),
                    HasSubstr("Found 2 source files, and 1 include folder."),
                    HasSubstr("100% of the functions can be checked: 2 of 2."),
                    HasSubstr("has 1 finding.")));
  EXPECT_EQ(settings(), "version: 1\nfail-on-incomplete: true\ncompile:\n"
                        "  files:\n    - pkg/csrc\n  torch: installed\n"
                        "  add:\n    - -Ipkg/include\n");
  const Outcome Checked = run("check");
  EXPECT_EQ(Checked.Status, 1) << Checked.Err;
  EXPECT_THAT(Checked.places(), ElementsAre("pkg/csrc/pool.cpp:2"));
  EXPECT_THAT(P.read(".clangd"), HasSubstr("/site-packages/torch/include\n"));
}

TEST_F(Unbuilt, RunsNoneOfTheProjectsCode) {
  const std::string Trap = "open(\"" + P.path("ran") + "\", \"w\")\n";
  for (const char *Module : {"sitecustomize.py", "sysconfig.py", "torch.py",
                             "../packages/torch/__init__.py"})
    P.write(Module, Trap);
  P.write("../packages/editable.pth", "import sys; " + Trap);
  P.prepare("export PYTHONPATH=$PWD PATH=$PWD/../env/bin:$PATH\n"
            "backend-tidy init; test ! -e ran\n"
            "(cd ..; env -u PYTHONPATH python3 -c ''); test -e ran");
}

TEST_F(Unbuilt, StubsWhatIsMissingAndSaysWhatWouldHelp) {
  P.write("pkg/csrc/device.cpp",
          "#include <acl/acl.h>\n#include <acl/ops.h>\n#include \"config.h\"\n"
          "#include \"pkg/gone.h\"\n"
          "void sync() { aclSync(); }\n"
          "void each() { for (auto s : aclStreams()) sync(); }\n");
  P.write("cmake/config.h.in", "");
  EXPECT_THAT(run("init").Out,
              AllOf(HasSubstr("another library: acl/** pkg/gone.h\n"),
                    HasSubstr("generates them: config.h\n"),
                    HasSubstr("75% of the functions can be checked: 3 of 4."),
                    HasSubstr("  provide acl/**, for up to 1 skipped and 1 "
                              "opaque functions in 1 file\n"),
                    HasSubstr("  generate config.h, ")));
  EXPECT_THAT(settings(), Not(HasSubstr("fail-on-incomplete")));
  const Outcome Checked = run("check --format=json");
  EXPECT_EQ(Checked.Status, 1) << Checked.Err;
  EXPECT_THAT(Checked.incomplete(),
              Each(StartsWith("pkg/csrc/device.cpp:6 parse-error")));
  EXPECT_EQ(Checked.coverage("functions_skipped"), 1);
}

TEST_F(Unbuilt, LeavesOutWhatHoldsNoOperator) {
  for (const char *File :
       {"tests/a.cpp", "Third-Party/lib/lib.cpp", "pkg/csrc/a.hip",
        "pkg/csrc/ops/b.hip", "build/lib.linux/pkg/csrc/pool.cpp",
        "examples/a.cpp"})
    P.write(File, "#error not an operator\n");
  P.write("pkg/csrc/pool_test.cpp", "#include <gtest/gtest.h>\n");
  P.write("pkg/csrc/kernel.cpp", "{% for t in types %}\n");
  P.write("Third-Party/lib/include/small.h", "constexpr int Small = 1;\n");
  P.write("tests/small.h", "#error a test's own\n");
  P.write("pkg/csrc/part.c", "int part() { return Small; }\n");
  P.write("pkg/csrc/plain.c",
          "int plain(void) { int class = 0; return class; }\n");
  P.write("pkg/csrc/cuda/a.cu",
          "#include <small.h>\n#include \"../part.c\"\n"
          "#ifndef WITH_CUDA\n#error no switch\n#endif\n"
          "#ifdef WITH_HIP\n#error wrong switch\n#endif\n");
  EXPECT_THAT(run("init").Out,
              HasSubstr("4 source files, 1 of them for a GPU"));
  const Outcome Checked = run("check --format=json");
  EXPECT_EQ(Checked.Status, 1) << Checked.Err << settings();
  EXPECT_THAT(Checked.incomplete(), IsEmpty());
  EXPECT_EQ(Checked.coverage("functions"), 4);
  EXPECT_THAT(settings(), HasSubstr("\n  - pkg/csrc/**/*.hip\n"));
}

TEST_F(Unbuilt, KeepsWhatMayBeAnOperatorAndNamesTheRest) {
  P.write("kernels/plain.cpp", "void plain() {}\n");
  P.write("pkg/csrc/ops/samples/draw.cpp", "void draw() {}\n");
  P.write("samples/main.cpp", "int main() {}\n");
  EXPECT_THAT(
      run("init").Out,
      AllOf(HasSubstr("can be checked: 4 of 4."),
            HasSubstr("Left out. Tests, benchmarks and examples: /samples\n")));
}

TEST_F(Unbuilt, TakesTheNearestOfTwoHeaders) {
  P.write("include/u.h", "");
  P.write("legacy/v1/include/u.h", "");
  P.write("pkg/other/v.h", "");
  P.write("v/v.h", "");
  P.write("pkg/csrc/u.cpp", "#include \"u.h\"\n#include \"v.h\"\n");
  ASSERT_EQ(run("init").Status, 0);
  EXPECT_THAT(settings(), EndsWith("- -Iinclude\n    - -Ipkg/other\n"));
}

TEST_F(Unbuilt, FindsTheRootWithoutGitAndIgnoresALibrarysDatabase) {
  P.write("third_party/x/build/compile_commands.json", "[]");
  P.prepare("rm -rf .git; PATH=$PWD/../env/bin:$PATH; cd pkg/csrc; "
            "backend-tidy init");
  EXPECT_EQ(run("check").Status, 1);
}

TEST_F(Unbuilt, ItsFiguresTakeInTheUsersSettings) {
  P.write("pkg/csrc/extra.cpp", "#ifdef EXTRA\nvoid extra() {}\n#endif\n");
  P.configure("compile: {add: -DEXTRA, torch: ../packages/torch}\n");
  EXPECT_THAT(P.run({"init"}).Out,
              AllOf(HasSubstr("PyTorch 9.8.7"), HasSubstr("checked: 3 of 3."),
                    HasSubstr("Merge the settings above first"),
                    Not(HasSubstr("torch: installed"))));
  EXPECT_THAT(run("init --gate").Err, HasSubstr("not set up yet"));
}

TEST_F(Unbuilt, NoNewFileGoesUnnoticed) {
  ASSERT_EQ(run("init").Status, 0);
  P.write("pkg/csrc/new/more.cpp",
          "#include <pkg/pool.h>\n"
          "void more(const Floats &v) { reserve(v.size()); }\n");
  P.write("elsewhere/other.cpp", "");
  const Outcome Checked = run("check --format=json");
  EXPECT_EQ(Checked.Status, 2);
  EXPECT_THAT(Checked.origins(), UnorderedElementsAre("fill", "more"));
  EXPECT_THAT(Checked.incomplete(),
              ElementsAre(AllOf(StartsWith("elsewhere/other.cpp"),
                                EndsWith("no-entry"))));
}

TEST_F(Unbuilt, GatesAChange) {
  P.prepare("git add -A; git commit -qm first");
  ASSERT_EQ(run("init").Status, 0);
  EXPECT_EQ(run("check --since HEAD").Status, 0);
  P.edit("pkg/csrc/ops/fill.cpp", "void fill",
         "void more(const Floats &v) { reserve(v.size()); }\nvoid fill");
  EXPECT_THAT(run("check --since HEAD --format=json").origins(),
              ElementsAre("more"));
}

TEST_F(Unbuilt, OddNamesStayText) {
  P.prepare(R"(mv pkg '[a] *: "b" #c'; mkdir 'a x: "b" #c')");
  ASSERT_EQ(run("init").Status, 0);
  const Outcome Checked = run("check --format=json");
  EXPECT_EQ(Checked.Status, 1) << Checked.Err;
  EXPECT_EQ(Checked.coverage("functions"), 2);
}

TEST_F(Unbuilt, FindsIncludesInFilesAsWindowsSavesThem) {
  P.write("pkg/csrc/pool.cpp",
          "\xEF\xBB\xBF#  include <pkg/pool.h>\r\n"
          "void reserve(size_t bytes) { ALLOCATE(bytes); }\r\n");
  P.remove("pkg/csrc/ops/fill.cpp");
  EXPECT_THAT(run("init").Out, HasSubstr("can be checked: 1 of 1."));
  EXPECT_THAT(settings(), HasSubstr("  files:\n    - pkg/csrc\n"));
}

TEST_F(Unbuilt, KeepsTheUsersSettingsAndFillsInItsOwnTemplate) {
  P.configure("checks: vulkan-*\n");
  EXPECT_THAT(run("init").Out, HasSubstr("Merge this into it:\n\nfail-on-"));
  EXPECT_EQ(P.read(".backend-tidy.yaml"), "checks: vulkan-*\n");

  P.prepare("cp $SOURCE/configs/init/backend-tidy.yaml .backend-tidy.yaml");
  EXPECT_THAT(run("init").Out, HasSubstr("Wrote .backend-tidy.yaml"));
  const std::string Written = settings();
  EXPECT_THAT(run("init").Out,
              AllOf(HasSubstr("Kept .backend-tidy.yaml"), HasSubstr("2 of 2")));
  EXPECT_EQ(settings(), Written);
}

TEST_F(Unbuilt, ADatabaseTakesOverOnceThereIsOne) {
  ASSERT_EQ(run("init").Status, 0);
  P.listInDatabase({"pkg/csrc/pool.cpp"});
  EXPECT_THAT(run("check").Err,
              HasSubstr("fill.cpp: error: this file has no command"));
}

TEST_F(Unbuilt, ALibtorchCanBeNamed) {
  const auto Name = [&](StringRef Folder) {
    P.configure("compile: {files: pkg, add: -Ipkg/include, torch: " + Folder +
                "}\n");
    return P.check();
  };
  EXPECT_EQ(Name("../packages/torch").Status, 1);
  const Outcome Wrong = Name("../packages");
  EXPECT_EQ(Wrong.Status, 2);
  EXPECT_THAT(Wrong.Err, HasSubstr("which has no include/ATen/ATen.h"));
}

TEST_F(Unbuilt, OffersTheGateOfTheProjectsCi) {
  P.write(".github/workflows/test.yml", "");
  P.write(".pre-commit-config.yaml", "repos:\n");
  P.write(".circleci/config.yml", "");
  EXPECT_THAT(run("init").Out,
              HasSubstr("in GitHub Actions and pre-commit and CircleCI:\n"
                        "  backend-tidy init --gate\n"));
  EXPECT_THAT(run("init --gate").Out,
              AllOf(HasSubstr("Wrote .github/workflows/backend-tidy.yml"),
                    HasSubstr("- id: backend-tidy\n"),
                    HasSubstr("For CircleCI"), Not(HasSubstr("gitlab"))));
  EXPECT_THAT(P.read(".github/workflows/backend-tidy.yml"),
              AllOf(HasSubstr("pip install torch"), Not(HasSubstr("cmake"))));
  EXPECT_EQ(P.read(".pre-commit-config.yaml"), "repos:\n");
}

TEST(UnbuiltOnLibtorch, TheExampleNeedsNoFlags) {
  const Project P;
  P.copy(SOURCE_FOLDER "/testdata/example");
  P.remove("compile_flags.txt");
  P.remove(".backend-tidy.yaml");
  EXPECT_THAT(P.run({"init"}).Out, HasSubstr("can be checked: 15 of 15."));
  EXPECT_THAT(P.check().places(), Contains("buffer.cpp:17"));
}

} // namespace
} // namespace backend_tidy::tests
