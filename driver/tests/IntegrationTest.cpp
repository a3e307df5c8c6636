// The other programs that run backend-tidy: pre-commit, CI jobs, CMake and
// dpkg.
#include "driver/tests/Project.h"

#include <filesystem>

using namespace llvm;
using namespace testing;

namespace backend_tidy::tests {
namespace {

class Integration : public Test {
protected:
  void SetUp() override {
    writeBackend(P);
    P.prepare("git init -q -b main; git add -A; git commit -qm first");
  }

  void deleteGuard() const {
    P.edit("ops/safe.cpp", "require(v);", "/* Unguarded. */");
  }

  /// Checks out a harmless change as CI does: merged with the tip of `main`, to
  /// which others have added a finding since `old`.
  void checkOutMerge() const {
    P.prepare("git branch old; git checkout -qb topic; echo >>ops/old.cpp\n"
              "git commit -qam harmless; git checkout -q main");
    deleteGuard();
    P.prepare("git commit -qam theirs; git checkout -q --detach\n"
              "git merge -qm merge topic");
  }

  Project P;
};

TEST_F(Integration, PreCommitBlocksABadCommitAndPassesTheFixedOne) {
  // The source as it is now, whether or not that is committed.
  P.prepare(R"(git init -q ../tool
(cd "$SOURCE"; git ls-files -z --cached --others --exclude-standard |
  tar -c --null --ignore-failed-read -T -) | tar -xC ../tool
git -C ../tool add -A; git -C ../tool commit -qm release
cat >.pre-commit-config.yaml <<END
repos:
  - {repo: "file://$PWD/../tool", rev: $(git -C ../tool rev-parse HEAD), hooks: [id: backend-tidy]}
END
pre-commit install -t pre-commit -t commit-msg; git add -A)");
  EXPECT_EQ(StringRef(P.shell("git commit -m hook").Err).count("Passed"), 1U);
  deleteGuard();
  const Outcome Blocked = P.shell("git commit -am bad");
  EXPECT_EQ(Blocked.Status, 1);
  EXPECT_THAT(Blocked.Err,
              AllOf(HasSubstr("in 'safe'"), Not(HasSubstr("'old'"))));

  P.edit("ops/safe.cpp", "/* Unguarded. */", "if (v.empty()) return;");
  EXPECT_EQ(P.shell("git commit -am fixed").Status, 0);
  EXPECT_EQ(P.prepare("git log --format=%s"), "fixed\nhook\nfirst\n");

  EXPECT_THAT(P.shell("pre-commit run --all-files").Out, HasSubstr("in 'old'"));
  EXPECT_EQ(P.shell("pre-commit run --from-ref HEAD~2 --to-ref HEAD").Status,
            0);
}

TEST_F(Integration, TheWorkflowsPassActionlint) {
  if (!std::filesystem::exists(BUILD_FOLDER "/actionlint"))
    GTEST_SKIP() << ".ci/run installs actionlint";
  // It checks the inputs only of an action that it can read.
  P.prepare("mkdir -p .github/workflows tool; cp $SOURCE/action.yml tool\n"
            "sed 's#OWNER/backend-tidy@.*#./tool#' "
            "$SOURCE/docs/examples/github.yml >.github/workflows/a.yml");
  const std::string Lint = "$BUILD/actionlint/bin/actionlint ";
  P.prepare(Lint + "; " + Lint +
            "$SOURCE/docs/examples/github.yml $SOURCE/.github/workflows/*");
  P.edit(".github/workflows/a.yml", "sarif-file", "sarif");
  EXPECT_EQ(P.shell(Lint).Status, 1);
}

/// Runs the steps that are scripts, as a runner does.
constexpr const char *Runner =
    R"(export GITHUB_ACTION_PATH=$SOURCE GITHUB_OUTPUT=../outputs
export GITHUB_STEP_SUMMARY=../summary; $PYTHON - <<'END'
import os, re, subprocess, sys, yaml
action = yaml.safe_load(open(os.environ["SOURCE"] + "/action.yml"))
inputs = {name: about["default"] for name, about in action["inputs"].items()}
inputs |= {"since": os.environ.get("BASE", "main"), "sarif-file": "$(touch hacked) x.sarif",
           "fail-on-incomplete": "true", "html-file": "page.html",
           "package": os.environ.get("PACKAGE", "")}
context = {"inputs." + name: value for name, value in inputs.items()}
context |= {f"github.event.pull_request.{side}.sha": os.environ.get(side.upper(), "")
            for side in ("base", "head")}
for step in action["runs"]["steps"]:
    given = {name: re.sub(r"\$\{\{ (\S+) }}", lambda m: context[m[1]], value)
             for name, value in step.get("env", {}).items()}
    if status := subprocess.call(["bash", "-ec", step.get("run", "")], env=os.environ | given):
        sys.exit(status)
END)";

TEST_F(Integration, TheActionsStepsGateAPullRequest) {
  P.prepare(
      "git checkout -qb topic; echo >>ops/old.cpp; git commit -qam harmless");
  EXPECT_EQ(P.prepare(Runner), "");
  EXPECT_THAT(P.read("../outputs"), MatchesRegex("key=[0-9a-f]{32}\n"));
  EXPECT_THAT(P.read("$(touch hacked) x.sarif"), HasSubstr("in 'old'"));

  deleteGuard();
  P.prepare("git commit -qam bad");
  const Outcome Result = P.shell(Runner);
  EXPECT_EQ(Result.Status, 1);
  EXPECT_THAT(Result.Out, StartsWith("::warning file=gpu/pool.cpp,line=2,"));
  EXPECT_THAT(P.read("../summary"), HasSubstr("in 'safe'"));
  EXPECT_THAT(P.read("page.html"),
              AllOf(HasSubstr("in 'safe'"), Not(HasSubstr("in 'old'"))));
}

/// Both kinds of package, with a program that only says how it was called.
constexpr const char *MakePackages =
    R"(mkdir -p ../backend_tidy/{bin,libexec}; cd ..
printf '#!/bin/sh\necho packaged "$@"\n' >backend_tidy/bin/backend-tidy
chmod +x backend_tidy/bin/*; touch backend_tidy/libexec/file
tar -cJf 'a b.tar.xz' backend_tidy; python3 -m zipfile -c a.whl backend_tidy; echo >bad.whl)";

TEST_F(Integration, TheActionAndTheHookTakeThePackageThatIsGiven) {
  P.prepare(MakePackages);
  for (const StringRef Package : {"'../a b.tar.xz'", "../a.whl"}) {
    EXPECT_THAT(P.prepare("export RUNNER_TEMP=$PWD/../temp PACKAGE=" + Package +
                          "\n" + Runner),
                StartsWith("packaged check . "));
    EXPECT_EQ(P.prepare("BACKEND_TIDY_PACKAGE=" + Package +
                        " $SOURCE/scripts/pre-commit-hook -j1"),
              "packaged check -j1\n");
  }
  EXPECT_THAT(P.read("../outputs"), Not(HasSubstr("builds")));
  for (const StringRef Package :
       {"../bad.whl", "../absent.whl", "ops/old.cpp"}) {
    const Outcome Refused = P.shell("BACKEND_TIDY_PACKAGE=" + Package +
                                    " $SOURCE/scripts/pre-commit-hook");
    EXPECT_EQ(Refused.Status, 2);
    EXPECT_THAT(Refused.Err, HasSubstr("'" + Package.str() + "'"));
  }
}

TEST(Release, EachPackageAndExampleNamesThisVersion) {
  const Project P;
  EXPECT_EQ(P.prepare(R"(cd $SOURCE
grep -ohE '(v|tidy-|version: )[0-9]+[.][0-9]+[.][0-9]+' docs/examples/* scripts/packaging/recipe.yaml |
  grep -oE '[0-9.]+$' | sort -u)"),
            P.prepare("backend-tidy --version | cut -d' ' -f2"));
}

TEST_F(Integration, TheActionBlamesNoPullRequestForItsBase) {
  checkOutMerge();
  const Outcome Result = P.shell(
      Twine("export BASE=$(git rev-parse old) HEAD=$(git rev-parse topic)\n") +
      Runner);
  EXPECT_EQ(Result.Status, 0) << Result.Out << Result.Err;
}

TEST_F(Integration, TheActionCanFailForWhatIsNotChecked) {
  P.configure("allow-parse-errors: [ops/**]\n");
  P.write("ops/new.cpp", "void added() { run(1 2); }\n");
  const Outcome Result = P.shell(Runner);
  EXPECT_EQ(Result.Status, 2);
  EXPECT_THAT(Result.Out, StartsWith("::error file=ops/new.cpp,line=1,"));
}

constexpr const char *GitLabScript = R"sh(
eval "$($PYTHON -c 'import sys, yaml
print(*yaml.safe_load(sys.stdin)["backend-tidy"]["script"], sep="\n")' <$SOURCE/docs/examples/gitlab.yml)")sh";

TEST_F(Integration, TheGitLabJobBlamesNoMergeRequestForItsTarget) {
  checkOutMerge();
  const std::string Job =
      "CI_MERGE_REQUEST_DIFF_BASE_SHA=old" + std::string(GitLabScript);
  EXPECT_EQ(P.shell("CI_MERGE_REQUEST_TARGET_BRANCH_SHA=main\n" + Job).Status,
            0);
  EXPECT_EQ(P.shell(Job).Status, 1);
}

TEST_F(Integration, TheGitLabJobGatesAMergeRequest) {
  const std::string Job =
      "CI_MERGE_REQUEST_DIFF_BASE_SHA=main" + std::string(GitLabScript);
  P.prepare(Job);
  EXPECT_EQ(P.read("gl-code-quality-report.json"), "[]\n");
  deleteGuard();
  P.prepare("git checkout -qb topic; git commit -qam bad");
  EXPECT_EQ(P.shell(Job).Status, 1);
  EXPECT_THAT(P.read("gl-code-quality-report.json"), HasSubstr("in 'safe'"));
}

TEST_F(Integration, CMakeRunsThePluginAsItBuilds) {
  P.write("one.cpp",
          Prelude + "void one(const Floats &v) { ALLOCATE(v.size()); }\n");
  P.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.20)\nproject(p "
                            "CXX)\nadd_library(p one.cpp)\n");
  P.prepare("cmake -B build -G Ninja -DCMAKE_CXX_CLANG_TIDY="
            "'backend-tidy-clang-tidy;--checks=-*,torch-*,vulkan-*;--warnings-"
            "as-errors=*'");
  const Outcome Result = P.shell("cmake --build build");
  EXPECT_NE(Result.Status, 0);
  EXPECT_THAT(Result.Out,
              HasSubstr("one.cpp:2:29: error: buffer size can be 0"));
}

TEST_F(Integration, APluginThatDoesNotFitOrLoadIsAnError) {
  P.write("other", "#!/bin/sh\necho 'Debian LLVM version 14.0.6'\n");
  const Outcome Other = P.shell(
      "chmod +x other; CLANG_TIDY=./other backend-tidy-clang-tidy ops/old.cpp");
  EXPECT_EQ(Other.Status, 2);
  EXPECT_THAT(Other.Err, AllOf(HasSubstr("the plugin needs clang-tidy"),
                               HasSubstr("14.0.6")));

  const Outcome Damaged = P.shell(
      "mkdir bin lib; cp $BUILD/bin/backend-tidy-clang-tidy bin; echo "
      ">lib/libBackendTidy.so\n"
      "bin/backend-tidy-clang-tidy --checks='bugprone-*,vulkan-*' ops/old.cpp");
  EXPECT_EQ(Damaged.Status, 2);
  EXPECT_THAT(Damaged.Err, HasSubstr("libBackendTidy.so"));
}

/// Runs \p Script with the checkout and the build hidden, and with a /usr and a
/// package database that only it sees.
Outcome inIsolation(const Project &P, const Twine &Script) {
  P.write("../isolated", R"(mount -t tmpfs none ../layers
for folder in /usr /var/lib/dpkg; do
  mkdir -p ../layers/$folder/{upper,work}
  mount -t overlay -o "lowerdir=$folder,upperdir=$PWD/../layers/$folder/upper,workdir=$PWD/../layers/$folder/work" none $folder
done
mount -t tmpfs none "$BUILD"; mount -t tmpfs none "$SOURCE"
)" + Script);
  return P.shell("mkdir -p ../layers; unshare --mount bash -e ../isolated");
}

TEST(Package, WorksInstalledAndMovedWithoutTheCheckout) {
  const Project P;
  if (std::filesystem::exists(BUILD_FOLDER "/tools/conda-meta"))
    GTEST_SKIP() << "the Debian package is built from Debian's";
  if (inIsolation(P, "true").Status != 0)
    GTEST_SKIP() << "a private /usr needs root";
  P.copy(SOURCE_FOLDER "/testdata/example");
  P.prepare("cpack --config $BUILD/CPackConfig.cmake -B ../package");
  const Outcome Installed = inIsolation(P, R"sh(
dpkg -i --log=/dev/null --no-triggers ../package/*.deb >&2
test "$(command -v backend-tidy)" = /usr/bin/backend-tidy
backend-tidy check >../checked || test $? = 1
backend-tidy-clang-tidy --checks='-*,torch-*,vulkan-*' ops.cpp >../tidied
if command -v backend-tidy-clangd >&2; then backend-tidy-clangd --check=buffer.cpp --log=error; fi
backend-tidy verify --format=json)sh");
  EXPECT_THAT(Installed.verdicts(),
              AllOf(SizeIs(3), Each(EndsWith(" confirmed"))))
      << Installed.Err;
  EXPECT_THAT((Outcome{1, P.read("../checked"), ""}).places(), SizeIs(3));
  // This one needs the cache.
  EXPECT_THAT(P.read("../tidied"), HasSubstr("[vulkan-zero-size-allocation]"));

  const Outcome Moved =
      inIsolation(P, R"(dpkg -x ../package/*.deb '../other place'
'../other place/usr/bin/backend-tidy' verify --format=json)");
  EXPECT_EQ(Moved.verdicts(), Installed.verdicts()) << Moved.Err;
}

} // namespace
} // namespace backend_tidy::tests
