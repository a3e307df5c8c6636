// What is not checked is listed, counted and shown, and can fail the run.
#include "driver/tests/Project.h"

using namespace llvm;
using namespace testing;

namespace backend_tidy::tests {
namespace {

constexpr StringLiteral Strict = "--fail-on-incomplete";

/// It starts with a clean, committed project.
class NotChecked : public Test {
protected:
  void SetUp() override {
    writeBackend(P);
    P.remove("ops/old.cpp");
    P.write(".gitignore", "build/\n");
    P.prepare("git init -q -b main");
    commit();
  }

  void commit() const { P.prepare("git add -A; git commit -qm change"); }
  void append(StringRef Name, const Twine &Code) const {
    P.write(Name, P.read(Name) + Code);
  }
  void deleteGuard() const { P.edit("ops/safe.cpp", "require(v);", ""); }
  void useDatabase() const {
    P.listInDatabase({"gpu/pool.cpp", "gpu/guard.cpp", "ops/safe.cpp"});
  }
  void breakAFile() const {
    P.configure("allow-parse-errors: [ops/**]\n");
    P.write("ops/broken.cpp", "void broken() { run(1 2); }\n");
  }
  /// The budget ends before `grow` is called.
  void addHeavyCaller() const {
    P.write("ops/heavy.cpp", "#include \"../gpu/pool.h\"\n"
                             "void heavy(const Floats &v, int k, int &n) {\n" +
                                 repeated("if (k == {0}) n += {1};\n", 60'000) +
                                 "grow(v.size()); }\n");
  }
  [[nodiscard]] Outcome inJson(Strings Arguments = {}) const {
    Arguments.emplace_back("--format=json");
    return P.check(std::move(Arguments));
  }
  [[nodiscard]] int status(Strings Arguments = {}) const {
    Arguments.emplace_back(Strict);
    return P.check(std::move(Arguments)).Status;
  }

  Project P;
};

TEST_F(NotChecked, ACleanProjectIsCoveredWhole) {
  const Outcome Result = inJson({Strict.str()});
  EXPECT_EQ(Result.Status, 0) << Result.Err;
  EXPECT_THAT(Result.incomplete(), IsEmpty());
  EXPECT_EQ(Result.coverage("functions"), 3);
  EXPECT_EQ(Result.coverage("functions_skipped"), 0);
  EXPECT_EQ(Result.coverage("sinks"), 1);
  EXPECT_EQ(Result.coverage("sinks_unfinished"), 0);
  EXPECT_THAT(Result.Err, HasSubstr("3 of 3 functions and 1 of 1 sink"));
}

TEST_F(NotChecked, OnlyWarnsUnlessTheOptionOrTheKeySaysOtherwise) {
  breakAFile();
  const Outcome Result = inJson();
  EXPECT_EQ(Result.Status, 0);
  EXPECT_THAT(Result.incomplete(), Each("ops/broken.cpp:1 parse-error"));
  EXPECT_EQ(Result.coverage("functions_skipped"), 1);
  EXPECT_THAT(Result.Err, HasSubstr("4 files analysed (1 in part)"));
  EXPECT_EQ(status(), 2);
  EXPECT_EQ(status({"gpu/guard.cpp"}), 0);
  append(".backend-tidy.yaml", "fail-on-incomplete: true\n");
  EXPECT_EQ(P.check().Status, 2);
  EXPECT_EQ(P.check({"--fail-on-incomplete=false"}).Status, 0);
}

TEST_F(NotChecked, InitTurnsTheOptionOn) {
  useDatabase();
  P.write("ops/added.cpp", "void added() {}\n");
  EXPECT_EQ(P.check().Status, 0);
  EXPECT_EQ(P.run({"init"}).Status, 0);
  EXPECT_EQ(P.check().Status, 2);
}

TEST_F(NotChecked, EveryFormatShowsIt) {
  breakAFile();
  for (const std::string Format : {"sarif", "github", "gitlab", "lintrunner"})
    EXPECT_THAT(P.check({"--format", Format}).Out,
                AllOf(HasSubstr("ops/broken.cpp"), HasSubstr("is not checked")))
        << Format;
  EXPECT_THAT(P.check().Err, HasSubstr("a statement of 'broken' is not"));
  P.prepare(
      "GITHUB_STEP_SUMMARY=../summary backend-tidy check --format=github");
  EXPECT_THAT(P.read("../summary"), AllOf(HasSubstr("3 of 4 functions"),
                                          HasSubstr("| not checked |")));
}

TEST_F(NotChecked, AGateFailsOnlyForWhatTheChangeAddsOrTouches) {
  breakAFile();
  EXPECT_EQ(status({"--since=HEAD"}), 2);
  commit();
  append("gpu/guard.cpp", "void other() {}\n");
  EXPECT_EQ(status({"--since=HEAD"}), 0);
  append("ops/broken.cpp", "void more() {}\n");
  EXPECT_EQ(status({"--since=HEAD"}), 2);
  EXPECT_EQ(status({"--staged"}), 0);
}

TEST_F(NotChecked, AnUnfinishedSinkIsTouchedThroughItsCallers) {
  addHeavyCaller();
  commit();
  P.edit("gpu/pool.cpp", "void grow", "void other() {}\nvoid grow");
  EXPECT_EQ(status({"--since=HEAD"}), 0);
  P.edit("ops/heavy.cpp", "v.size()", "v.size() * 2");
  EXPECT_EQ(status({"--since=HEAD"}), 2);
  EXPECT_EQ(status({"ops/heavy.cpp"}), 2);
}

TEST_F(NotChecked, ASinkWithAFindingStillListsItsCuts) {
  deleteGuard();
  ASSERT_EQ(P.check({"--write-baseline=accepted"}).Status, 0);
  addHeavyCaller();
  const Outcome Result = inJson({"--baseline=accepted", Strict.str()});
  EXPECT_EQ(Result.Status, 2);
  ASSERT_THAT(Result.incomplete(), ElementsAre("gpu/pool.cpp:2 step-budget"));
  EXPECT_EQ(Result.coverage("sinks_unfinished"), 1);
  EXPECT_THAT(Result.Err, HasSubstr("ops/heavy.cpp:2:6: note: the cause"));
}

TEST_F(NotChecked, ANewOriginOfAKnownFindingIsFoundOrListed) {
  deleteGuard();
  commit();
  append("ops/safe.cpp",
         "static size_t texel(int f) { switch (f) {\n" +
             repeated("case {0}: return 1 + {0} % 16;\n", 200) +
             "} return 4; }\n"
             "void more(const Floats &v, int f) { grow(v.size() * texel(f)); "
             "}\n");
  EXPECT_NE(status({"--since=HEAD"}), 0);
}

TEST_F(NotChecked, ANewSetterAmongManyIsFound) {
  deleteGuard();
  append("ops/safe.cpp",
         "class C { size_t n = 4; public: void use() { grow(n); }\n" +
             repeated("void set{0}(const Floats &v) { if (v.size()) n = "
                      "v.size() * {1}; }\n",
                      200) +
             "/* More. */ };\n");
  commit();
  P.edit("ops/safe.cpp", "/* More. */",
         "void unguarded(const Floats &v) { n = v.size(); }");
  EXPECT_THAT(inJson({"--since=HEAD"}).origins(), ElementsAre("C::unguarded"));
}

TEST_F(NotChecked, EachReaderOfAFieldIsFollowed) {
  // Only the last reader lets a zero from `set` through.
  append("ops/safe.cpp",
         "class C { size_t n = 4; bool on = false; public:\n"
         "void set(const Floats &v) { n = v.size(); on = false; }\n" +
             repeated("void use{0}() { if (on) grow(n); }\n", 6) +
             "void last(int k) { if (k > 1 && k < 9 && !on) grow(n); } };\n");
  EXPECT_THAT(inJson().origins(), ElementsAre("C::set"));
}

TEST_F(NotChecked, AValueIsFollowedThroughTwelveFieldsAndListedPastThem) {
  const auto Through = [&](unsigned Fields) {
    P.write("ops/fields.cpp",
            "#include \"../gpu/pool.h\"\nclass C { size_t f0 = 4" +
                repeated(", f{1} = 4", Fields - 1) +
                ";\npublic: void use() { grow(f0); }\n" +
                repeated("void copy{0}() { f{0} = f{1}; }\n", Fields - 1) +
                "void set(const Floats &v) { f" + Twine(Fields - 1) +
                " = v.size(); } };\n");
    return inJson();
  };
  EXPECT_THAT(Through(12).origins(), ElementsAre("C::set"));
  EXPECT_THAT(Through(13).incomplete(),
              ElementsAre("gpu/pool.cpp:2 field-limit"));
}

TEST_F(NotChecked, AComputedGotoIsListed) {
  append("ops/safe.cpp",
         "void jump(const Floats &v) { void *to = &&end; goto *to;\n"
         "end: grow(v.size()); }\n");
  EXPECT_THAT(inJson().incomplete(), ElementsAre("ops/safe.cpp:3 unsupported"));
}

TEST_F(NotChecked, ASourceWithoutAnEntryIsNamed) {
  useDatabase();
  P.write("ops/added.cpp", "void added() {}\n");
  const Outcome Result = inJson();
  EXPECT_EQ(Result.Status, 0);
  EXPECT_THAT(Result.incomplete(), ElementsAre("ops/added.cpp:0 no-entry"));
  P.configure("exclude: [added.cpp]\n");
  EXPECT_EQ(status(), 0);
}

TEST_F(NotChecked, AChangeTouchesAnUnreadFileThatItCallsInto) {
  P.listInDatabase({"gpu/guard.cpp", "ops/safe.cpp"});
  P.prepare("git commit -qam database");
  append("gpu/guard.cpp", "void other() {}\n");
  EXPECT_EQ(status({"--since=HEAD"}), 0);
  deleteGuard();
  EXPECT_EQ(status({"--since=HEAD"}), 2);
}

TEST_F(NotChecked, ALinkThatIsNotFollowedIsNamed) {
  P.write("../outside/a.cpp", "void outside() {}\n");
  P.write("../data/a.txt", "");
  P.prepare("ln -s ../outside linked; ln -s ../data data; ln -s gpu alias");
  EXPECT_THAT(inJson().incomplete(), ElementsAre("linked:0 link"));
}

TEST_F(NotChecked, AWideEncodingIsRefused) {
  for (const StringRef Encoding : {"utf-16", "utf-16le", "utf-32"}) {
    P.prepare("git show HEAD:ops/safe.cpp | iconv -t " + Encoding +
              " >ops/safe.cpp");
    const Outcome Result = inJson();
    EXPECT_EQ(Result.Status, 2) << Encoding.str();
    EXPECT_THAT(Result.incomplete(), Contains(EndsWith(" encoding")));
    EXPECT_THAT(Result.Err, HasSubstr("save the file as UTF-8"));
  }
}

TEST_F(NotChecked, ADatabaseOfAnotherTreeIsRefused) {
  useDatabase();
  commit();
  P.write("setup.py", "import setuptools\n");
  const Outcome InWorktree =
      P.shell("git worktree add -q build/tree; cd build/tree\n"
              "backend-tidy check -p ..");
  EXPECT_EQ(InWorktree.Status, 2);
  EXPECT_THAT(InWorktree.Err, HasSubstr("is for the tree in"));

  P.prepare("sed -i \"s#$PWD#/elsewhere#g\" build/compile_commands.json");
  const Outcome FromContainer = P.check();
  EXPECT_EQ(FromContainer.Status, 2);
  EXPECT_THAT(FromContainer.Err, HasSubstr("is for the tree in '/elsewhere'"));

  P.write("build/compile_commands.json", "[]");
  EXPECT_EQ(P.check().Status, 2);
}

TEST_F(NotChecked, AChangedFileThatFailsInAnOldHeaderIsAnError) {
  P.write("ops/trace.h", "#include \"generated.h\"\n");
  P.write("ops/traced.cpp", "#include \"trace.h\"\nvoid traced() {}\n");
  commit();
  append("gpu/guard.cpp", "void other() {}\n");
  EXPECT_EQ(P.check({"--since=HEAD"}).Status, 0);
  append("ops/traced.cpp", "void more() {}\n");
  const Outcome Result = inJson({"--since=HEAD"});
  EXPECT_EQ(Result.Status, 2);
  EXPECT_THAT(Result.incomplete(), ElementsAre("ops/trace.h:1 missing-header"));
}

} // namespace
} // namespace backend_tidy::tests
