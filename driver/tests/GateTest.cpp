// --since, --staged and --baseline, which must agree on what a change
// introduces.
#include "driver/tests/Project.h"

using namespace llvm;
using namespace testing;

namespace backend_tidy::tests {
namespace {

constexpr StringLiteral NewCaller =
    "#include \"../gpu/pool.h\"\n"
    "void added(const Floats &v) { grow(v.size()); }\n";
constexpr StringLiteral Meta = "import torch\n"
                               "def copy(t):\n"
                               "    if t.device.type == 'ipu':\n"
                               "        return t.storage()\n";

class Gate : public TestWithParam<std::string> {
protected:
  void SetUp() override {
    writeBackend(P);
    P.write("py/meta.py", Meta);
    P.listInDatabase(
        {"gpu/pool.cpp", "gpu/guard.cpp", "ops/safe.cpp", "ops/old.cpp"});
    P.write(".gitignore", "build/\n");
    accept("git init -q -b main");
  }

  void accept(const Twine &First = "true") const {
    P.prepare(First + "; backend-tidy check --write-baseline accepted.txt\n"
                      "git add -A; git commit -qm old");
  }

  [[nodiscard]] Outcome judge(const Twine &Arguments = "--format=json") const {
    return P.shell("git add -A; backend-tidy check " + GetParam() + " " +
                   Arguments);
  }

  void expectPass() const {
    const Outcome Result = judge();
    EXPECT_EQ(Result.Status, 0) << Result.Out << Result.Err;
    EXPECT_THAT(Result.Err, HasSubstr("0 findings, 2 known from before"));
  }

  Project P;
};

INSTANTIATE_TEST_SUITE_P(Each, Gate,
                         Values("--since=HEAD", "--staged",
                                "--baseline=accepted.txt"),
                         nameOfCase);

TEST_P(Gate, PassesAnUnrelatedChangeAndReformatting) {
  P.edit("ops/old.cpp", "void old(const Floats &v) { grow(v.size()); }",
         "int other() { return 1; }\r\n\r\nvoid\r\nold(const Floats "
         "&v)\r\n{\r\n\tgrow(\r\n"
         "v.size() /* bytes */);\r\n}");
  expectPass();
}

TEST_P(Gate, BlocksAGuardDeletedInAnotherFile) {
  P.edit("gpu/guard.cpp", "if (v.empty()) throw 1;", "");
  const Outcome Result = judge();
  EXPECT_EQ(Result.Status, 1);
  EXPECT_THAT(Result.origins(), ElementsAre("safe"));
}

TEST_P(Gate, BlocksAGuardDeletedInAHeader) {
  P.edit("gpu/pool.h", "void grow", "#define REQUIRE(v) require(v)\nvoid grow");
  P.edit("ops/safe.cpp", "require", "REQUIRE");
  accept();
  P.edit("gpu/pool.h", " require(v)", "");
  EXPECT_THAT(judge().origins(), ElementsAre("safe"));
}

TEST_P(Gate, BlocksANewCallerOfAnAcceptedSink) {
  P.write("ops/new.cpp", NewCaller);
  P.listInDatabase({"gpu/pool.cpp", "gpu/guard.cpp", "ops/safe.cpp",
                    "ops/old.cpp", "ops/new.cpp"});
  const Outcome Result = judge();
  EXPECT_EQ(Result.Status, 1);
  EXPECT_THAT(Result.origins(), ElementsAre("added"));
  EXPECT_THAT(judge("").Out,
              AllOf(HasSubstr("in 'added'"), Not(HasSubstr("old"))));
  EXPECT_EQ(judge("ops/old.cpp").Status, 0);
}

TEST_P(Gate, PassesRenamedFilesAndFolders) {
  P.prepare("git mv gpu device; git mv ops/old.cpp ops/older.cpp; git mv "
            "py/meta.py py/kernels.py\n"
            "sed -i s/gpu/device/ ops/*.cpp");
  P.listInDatabase(
      {"device/pool.cpp", "device/guard.cpp", "ops/safe.cpp", "ops/older.cpp"});
  expectPass();
}

TEST_P(Gate, PassesAMovedFunction) {
  P.write("ops/old.cpp", "");
  P.edit("ops/safe.cpp", "void safe",
         "namespace ops { void old(const Floats &v) { grow(v.size()); } "
         "}\nvoid safe");
  expectPass();
}

TEST_P(Gate, BlocksAFaultThatGoesToANamesake) {
  const std::string Guard = "require(v); ";
  const auto Write = [&](const std::string &InA, const std::string &InB) {
    P.write("ops/old.cpp", "#include \"../gpu/pool.h\"\n"
                           "namespace a { void init(const Floats &v) { " +
                               InA +
                               "grow(v.size()); } }\n"
                               "namespace b { void init(const Floats &v) { " +
                               InB + "grow(v.size()); } }\n");
  };
  Write("", Guard);
  accept();
  Write(Guard, "");
  EXPECT_THAT(judge().origins(), ElementsAre("b::init"));
}

TEST_P(Gate, PassesARenamedIncludeFolder) {
  const Strings Files{"gpu/pool.cpp", "gpu/guard.cpp", "ops/old.cpp"};
  P.prepare(
      "mkdir include; git mv gpu/pool.h include; sed -i s#../gpu/## ops/*.cpp");
  P.listInDatabase(Files, {"c++", "-Iinclude"});
  accept();
  P.prepare("git mv include inc");
  P.listInDatabase(Files, {"c++", "-Iinc"});
  expectPass();
}

TEST_P(Gate, FollowsTheLinksOfEachVersion) {
  P.write("ops/loose.h", "#define CHECK(v)\n");
  P.write("ops/tight.h", "#define CHECK(v) require(v)\n");
  P.edit("ops/safe.cpp", "void safe(const Floats &v) { require",
         "#include \"check.h\"\nvoid safe(const Floats &v) { CHECK");
  accept("ln -s tight.h ops/check.h");
  P.prepare("ln -sf loose.h ops/check.h");
  EXPECT_THAT(judge().origins(), ElementsAre("safe"));
  accept();
  P.prepare("git mv gpu/pool.h gpu/moved.h; ln -s moved.h gpu/pool.h");
  expectPass();
}

TEST_P(Gate, BlamesTheNewOfTwoCallsInAFunction) {
  P.write("ops/old.cpp", "#include \"../gpu/pool.h\"\nvoid old(const Floats "
                         "&v, const Floats &w) {\n"
                         "  ALLOCATE(v.size());\n}\n");
  accept();
  P.edit("ops/old.cpp", "  ALLOCATE", "  ALLOCATE(w.size());\n  ALLOCATE");
  EXPECT_THAT(judge("").places(), ElementsAre("ops/old.cpp:3"));
}

TEST_P(Gate, BlocksNewPythonAndARemovedComment) {
  P.edit("ops/old.cpp", "; }", "; } // NOLINT");
  accept();
  P.edit("ops/old.cpp", " // NOLINT", "");
  P.write("py/more.py", Meta);
  EXPECT_THAT(judge().origins(), ElementsAre("old", "more.copy"));
}

class History : public Test {
protected:
  void SetUp() override {
    writeBackend(P);
    P.prepare("git init -q -b main; git add -A; git commit -qm first");
  }

  Project P;
};

TEST_F(History, StagedJudgesTheIndexAndNotTheWorkTree) {
  P.edit("gpu/guard.cpp", "throw 1;", "return;");
  P.write("ops/untracked.cpp", NewCaller);
  EXPECT_EQ(P.check({"--staged"}).Status, 0);
  EXPECT_THAT(P.check({"--since=HEAD", "--format=json"}).origins(),
              UnorderedElementsAre("safe", "added"));

  P.prepare("git add gpu; git show HEAD:gpu/guard.cpp >gpu/guard.cpp; rm "
            "ops/safe.cpp\n"
            "sed -i '1i // Moves the sink.' gpu/pool.cpp");
  const Outcome Result = P.check({"--staged"});
  EXPECT_THAT(Result.places(), ElementsAre("gpu/pool.cpp:2"));
  EXPECT_THAT(Result.Out,
              AllOf(HasSubstr("2 | void grow"), HasSubstr("in 'safe'")));
  EXPECT_THAT(P.check({"--staged", "--fix"}).Err,
              HasSubstr("git stash --keep-index"));
}

TEST_F(History, StagedReadsTheStagedConfiguration) {
  P.configure("version: 1\n");
  P.write("ops/new.cpp", NewCaller);
  P.prepare("git add -A");
  P.configure("exclude: ops/new.cpp\n");
  EXPECT_EQ(P.check({"--staged"}).Status, 1);
}

TEST_F(History, StagedIgnoresUntrackedSettings) {
  P.write("ops/new.cpp", NewCaller);
  P.prepare("git add -A; backend-tidy check --write-baseline b.txt");
  P.configure("exclude: ops/new.cpp\n");
  EXPECT_EQ(P.check({"--staged"}).Status, 1);
  EXPECT_THAT(P.check({"--staged", "--baseline=b.txt"}).Err,
              HasSubstr("is not staged"));
}

TEST_F(History, EachVersionHasItsTrackedFlags) {
  P.write("ops/new.cpp", "#ifdef VULKAN\n" + NewCaller + "#endif\n");
  P.prepare("git add -A; git commit -qm off; echo -DVULKAN >compile_flags.txt; "
            "git add -A");
  EXPECT_THAT(P.check({"--staged", "--format=json"}).origins(),
              ElementsAre("added"));
}

TEST_F(History, AMergeBringsNoFindingOfItsOwn) {
  P.write("ops/new.cpp", NewCaller);
  P.prepare("git branch topic; git add -A; git commit -qm theirs; git checkout "
            "-q topic\n"
            "echo >>ops/safe.cpp; git commit -qam ours; git merge -q "
            "--no-commit main");
  EXPECT_EQ(P.check({"--staged"}).Status, 0);
  EXPECT_EQ(P.check({"--since=main"}).Status, 0);
}

TEST_F(History, AMergesHookRunsBeforeMergeHeadExists) {
  P.write("ops/new.cpp", NewCaller);
  P.write(".git/hooks/pre-merge-commit",
          "#!/bin/sh\nexec backend-tidy check --staged\n");
  P.prepare("chmod +x .git/hooks/pre-merge-commit\n"
            "git branch topic; git add -A; git commit -qm theirs\n"
            "git checkout -q topic; echo >>ops/safe.cpp; git commit -qam ours");
  const Outcome Result = P.shell("git merge -qm merge main");
  EXPECT_EQ(Result.Status, 0) << Result.Err;
  EXPECT_THAT(Result.Err, HasSubstr("known from before"));
}

TEST_F(History, StagedAppliesGitsFilters) {
  P.write("gpu/table.h", "const int table[] = {1};\n");
  P.edit("gpu/pool.cpp", "void grow", "#include \"table.h\"\nvoid grow");
  P.prepare("git config filter.pack.clean base64; git config "
            "filter.pack.smudge 'base64 -d'\n"
            "echo 'table.h filter=pack' >.gitattributes; git add -A; git "
            "commit -qm table\n"
            "sed -i s/1/2/ gpu/table.h; git add -A; sed -i s/2/3/ gpu/table.h");
  const Outcome Result = P.check({"--staged", "--fail-on-incomplete"});
  EXPECT_EQ(Result.Status, 0) << Result.Out << Result.Err;
  EXPECT_THAT(Result.Err, Not(HasSubstr("in part")));
}

TEST_F(History, StagedSeesPastAFileThatIsAssumedUnchanged) {
  P.edit("gpu/guard.cpp", "throw 1;", "return;");
  P.prepare("git add -A; git update-index --assume-unchanged gpu/guard.cpp");
  P.edit("gpu/guard.cpp", "return;", "throw 1;");
  EXPECT_THAT(P.check({"--staged", "--format=json"}).origins(),
              ElementsAre("safe"));
}

TEST_F(History, TheHookJudgesWhatIsPushedAndNotWhatIsCheckedOut) {
  P.write("ops/new.cpp", NewCaller);
  P.prepare("git checkout -qb topic; git add -A; git commit -qm new; git "
            "checkout -q main");
  const std::string Hook = " $SOURCE/scripts/pre-commit-hook --format=json";
  EXPECT_THAT(P.shell("PRE_COMMIT_FROM_REF=main PRE_COMMIT_TO_REF=topic" + Hook)
                  .origins(),
              ElementsAre("added"));
  P.prepare("git checkout -q topic");
  EXPECT_EQ(
      P.shell("PRE_COMMIT_FROM_REF=main PRE_COMMIT_TO_REF=main" + Hook).Status,
      0);
}

TEST_F(History, PassesDeletedPathsHiddenFoldersAndOtherLineEnds) {
  P.write(".hidden/new.cpp", NewCaller);
  P.prepare("git add -A; git rm -qr ops; git config core.autocrlf true\n"
            "rm gpu/*; git checkout -q gpu; touch -d 2020-01-01 gpu/*");
  for (const char *Path : {"ops", "."})
    EXPECT_EQ(P.check({"--staged", "--fix", Path}).Status, 0) << Path;
}

TEST_F(History, PythonAloneNeedsNoDatabase) {
  P.prepare("rm -rf .git *; git init -q; echo 'x = 1' >a.py; git add -A; "
            "backend-tidy check --staged\n"
            "git commit -qm first; git mv a.py b.py; touch scratch.c");
  EXPECT_EQ(P.check({"--staged"}).Status, 0);
}

TEST_F(History, TheHookPassesARewordingAndReadsASubmodule) {
  P.prepare(
      "git clone -q . inner; git -c advice.addEmbeddedRepo=false add inner\n"
      "printf '#!/bin/sh -e\\n$SOURCE/scripts/pre-commit-hook ops\\n"
      "backend-tidy check --staged inner\\n' >.git/hooks/pre-commit\n"
      "chmod +x .git/hooks/pre-commit");
  EXPECT_EQ(P.shell("git commit -qam inner; git commit -q --amend -m reworded")
                .Status,
            0);
}

TEST_F(History, LeavesTheWorkTreeAndTheRepositoryAlone) {
  P.edit("gpu/guard.cpp", "throw 1;", "return;");
  P.prepare("git add -A; touch ops/*; echo >>gpu/pool.cpp");
  const std::string List = "find . -printf '%p %T@ %s\\n' | sort";
  const std::string Before = P.prepare(List);
  EXPECT_EQ(P.check({"--staged"}).Status, 1);
  EXPECT_EQ(P.check({"--since", "main"}).Status, 1);
  EXPECT_EQ(P.prepare(List), Before);
}

TEST_F(History, SinceStartsWhereTheBranchLeft) {
  P.prepare(
      "git branch topic; git rm -q ops/old.cpp; git commit -qm mend\n"
      "git checkout -q topic; echo >>ops/safe.cpp; git commit -qam other");
  EXPECT_EQ(P.check({"--since", "main"}).Status, 0);
}

TEST_F(History, TheFirstCommitIntroducesEverything) {
  P.prepare("rm -rf .git; git init -q; git add -A");
  EXPECT_THAT(P.check({"--staged", "--format=json"}).origins(),
              ElementsAre("old"));
}

TEST_F(History, SeesAFileThatTheDatabaseLacksAndKeepsGeneratedOnes) {
  P.write(
      "build/made.cpp",
      "#include \"made.h\"\nvoid made(const Floats &v) { grow(v.size()); }\n");
  P.write("build/made.h", "#include \"../gpu/pool.h\"\n");
  P.listInDatabase({"gpu/pool.cpp", "build/made.cpp"});
  P.write("ops/new.cpp", NewCaller);
  P.write("ops/windows.cpp", "#include <windows.h>\n");
  const Outcome Result = P.check({"--since=HEAD", "--format=json"});
  EXPECT_EQ(Result.Status, 1);
  EXPECT_THAT(Result.origins(), ElementsAre("added"));
  EXPECT_THAT(Result.Err,
              HasSubstr("warning: the compilation database lacks this file"));
}

TEST_F(History, AnOldParseErrorBlocksOnlyAChangeToItsFile) {
  P.write("ops/broken.cpp", "#include <vendor.h>\n");
  P.prepare("git add -A; git commit -qm broken; echo >>ops/safe.cpp");
  EXPECT_EQ(P.check({"--since=HEAD"}).Status, 0);
  P.prepare("echo >>ops/broken.cpp");
  EXPECT_EQ(P.check({"--since=HEAD"}).Status, 2);
}

TEST_F(History, AShallowCloneGetsTheCommandThatCuresIt) {
  P.prepare(
      "git checkout -qb topic; echo >>ops/safe.cpp; git commit -qam second");
  for (const StringRef Revision : {"origin/main", "HEAD~1"}) {
    P.prepare(
        "rm -rf ../clone; git clone -q --depth 1 \"file://$PWD\" ../clone");
    const std::string Check =
        ("cd ../clone; backend-tidy check --since " + Revision).str();
    const Outcome Refused = P.shell(Check);
    EXPECT_EQ(Refused.Status, 2);
    EXPECT_THAT(Refused.Err, HasSubstr("shallow clone"));
    P.prepare("cd ../clone; " + StringRef(Refused.Err).split("run: ").second);
    EXPECT_EQ(P.shell(Check).Status, 0);
  }
  EXPECT_THAT(P.shell("cd ../clone; backend-tidy check --since main").Err,
              HasSubstr("did you mean 'origin/main'?"));
}

TEST_F(History, BadUseExitsWithTwoAndACause) {
  for (const auto &[Arguments, Cause] :
       std::vector<std::pair<Strings, std::string>>{
           {{"--since=nowhere"}, "does not know the revision 'nowhere'"},
           {{"--since=--output=x"}, "does not know the revision"},
           {{"--since="}, "--since needs a revision"},
           {{"--since=HEAD", "--staged"}, "not both"},
           {{"--staged", "--write-baseline=b"}, "not both"}}) {
    const Outcome Result = P.check(Arguments);
    EXPECT_EQ(Result.Status, 2);
    EXPECT_THAT(Result.Err, HasSubstr(Cause));
  }
  P.prepare("rm -rf .git");
  EXPECT_THAT(P.check({"--staged"}).Err, HasSubstr("need a git repository"));
}

TEST_F(History, VerifyProvesOnlyWhatIsNew) {
  P.write("ops/new.cpp", NewCaller);
  const Outcome Result = P.verify({"--since=HEAD"});
  EXPECT_THAT(Result.verdicts(), ElementsAre("gpu/pool.cpp:2 confirmed"));
  EXPECT_EQ(Result.evidence("called"), "added");
}

} // namespace
} // namespace backend_tidy::tests
