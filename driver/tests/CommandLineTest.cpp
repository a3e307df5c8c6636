// The commands, their options, their output and their exit status.
#include "checks/rules/Rules.h"
#include "driver/tests/Project.h"

using namespace llvm;
using namespace testing;

namespace backend_tidy::tests {
namespace {

class CommandLine : public Test {
protected:
  void SetUp() override {
    P.write("gpu/pool.cpp",
            Prelude + "void grow(size_t bytes) { ALLOCATE(bytes); }\n");
    P.write("ops/upload.cpp",
            Prelude + "void grow(size_t);\n"
                      "void upload(const Floats &v) { grow(v.size()); }\n");
  }

  void addSecondCaller(const Twine &Comment = "") const {
    P.write("more/stage.cpp",
            Prelude +
                "void grow(size_t);\n"
                "void stage(const Floats &w) { grow(w.size()); }" +
                Comment + "\n");
  }

  [[nodiscard]] Strings origins(Strings Arguments = {},
                                StringRef Key = "function") const {
    Arguments.emplace_back("--format=json");
    Strings Found;
    for (const json::Value &Finding : P.check(Arguments).findings())
      for (const json::Value &Origin :
           *Finding.getAsObject()->getArray("origins"))
        Found.emplace_back(*Origin.getAsObject()->getString(Key));
    return Found;
  }

  Project P;
};

TEST_F(CommandLine, WritesTextLikeClang) {
  const Outcome Result = P.check();
  EXPECT_EQ(Result.Status, 1);
  EXPECT_EQ(Result.Out,
            "gpu/pool.cpp:2:27: warning: buffer size can be 0 here, which "
            "Vulkan forbids "
            "(VUID-VkBufferCreateInfo-size-00912); skip the allocation for "
            "empty input [vulkan-zero-size-allocation]\n"
            "    2 | void grow(size_t bytes) { ALLOCATE(bytes); }\n"
            "      |                           ^\n"
            "ops/upload.cpp:3:32: note: with v.size() = 0, in 'upload'\n"
            "ops/upload.cpp:3:39: note: buffer size comes from v.size()\n");
  EXPECT_EQ(Result.Err,
            "backend-tidy: coverage: 2 of 2 functions and 1 of 1 sink checked\n"
            "backend-tidy: 1 finding; 2 files analysed, 0 skipped, "
            "0 failed; 1 sink seen\n");
}

TEST_F(CommandLine, WritesJsonToAFile) {
  const Outcome Result = P.check({"--format", "json", "-o", "out.json"});
  EXPECT_EQ(Result.Out, "");
  const Outcome File{0, P.read("out.json"), ""};
  EXPECT_EQ(File.json().getInteger("version"), 1);
  EXPECT_TRUE(File.json().getArray("incomplete")->empty());
  const json::Array Findings = File.findings();
  ASSERT_EQ(Findings.size(), 1U);
  const json::Object &Found = *Findings[0].getAsObject();
  EXPECT_EQ(Found.getString("rule"), "vulkan-zero-size-allocation");
  EXPECT_EQ(Found.getString("path"), "gpu/pool.cpp");
  EXPECT_EQ(Found.getInteger("line"), 2);
  EXPECT_EQ(Found.getInteger("column"), 27);
  EXPECT_EQ(Found.getArray("notes")->size(), 2U);
}

TEST_F(CommandLine, NeverWritesTheReportOverAPartOfTheProject) {
  P.write("gpu/table.txt", "// Included.\n");
  P.write("gpu/pool.cpp", P.read("gpu/pool.cpp") + "#include \"table.txt\"\n");
  P.prepare("ln -s ops/upload.cpp link; ln ops/upload.cpp hard; echo old >out");
  for (const std::string Name : {"ops/upload.cpp", "link", "hard",
                                 "gpu/table.txt", "compile_flags.txt"}) {
    const std::string Before = P.read(Name);
    const Outcome Result = P.check({"-o", Name});
    EXPECT_EQ(Result.Status, 2) << Name;
    EXPECT_THAT(Result.Err, HasSubstr("-o would overwrite"));
    EXPECT_EQ(P.read(Name), Before);
  }
  EXPECT_EQ(P.check({"-o", "out"}).Status, 1);
}

TEST_F(CommandLine, KeepsOddPathsAsText) {
  P.write("gpu/a \"b\" é%\\.cpp",
          Prelude + "void odd(const Floats &v) { ALLOCATE(v.size()); }\n");
  EXPECT_THAT(origins({}, "path"), Contains("gpu/a \"b\" é%\\.cpp"));
}

TEST_F(CommandLine, ListsEveryOriginOfOneFinding) {
  addSecondCaller();
  EXPECT_THAT(P.check().places(), ElementsAre("gpu/pool.cpp:2"));
  EXPECT_THAT(origins(), ElementsAre("stage", "upload"));
  EXPECT_EQ(P.check({"-j1"}).Out, P.check({"-j", "3"}).Out);
}

TEST_F(CommandLine, FingerprintsSurviveMovesAndNewCallers) {
  const Strings Before = origins({}, "fingerprint");
  P.write("gpu/moved.cpp", "\n\n" + P.read("gpu/pool.cpp"));
  P.remove("gpu/pool.cpp");
  addSecondCaller();
  EXPECT_THAT(origins({}, "fingerprint"),
              ElementsAre(Ne(Before.at(0)), Before.at(0)));
}

TEST_F(CommandLine, PathChoosesWhatIsReported) {
  addSecondCaller();
  P.write("other/plain.cpp", "int plain;\n");
  EXPECT_THAT(origins({"gpu"}), ElementsAre("stage", "upload"));
  EXPECT_THAT(origins({"ops/upload.cpp"}), ElementsAre("upload"));
  EXPECT_EQ(P.check({"other"}).Status, 0);
}

TEST_F(CommandLine, GuardInAnotherFileCounts) {
  P.write(
      "ops/upload.cpp",
      Prelude +
          "void grow(size_t); bool usable(const Floats &);\n"
          "void upload(const Floats &v) { if (usable(v)) grow(v.size()); }\n");
  P.write("ops/usable.cpp",
          Prelude + "bool usable(const Floats &v) { return !v.empty(); }\n");
  EXPECT_EQ(P.check().Status, 0);
  P.write("ops/usable.cpp",
          Prelude +
              "bool usable(const Floats &v) { return v.size() < 100; }\n");
  EXPECT_EQ(P.check().Status, 1);
}

TEST_F(CommandLine, NolintWorksAtAnOriginAndAtTheFinding) {
  addSecondCaller(" // NOLINT(vulkan-*)");
  EXPECT_THAT(origins(), ElementsAre("upload"));
  addSecondCaller(" // NOLINT(torch-storage-access)");
  EXPECT_THAT(origins(), SizeIs(2));
  const std::string Pool = P.read("gpu/pool.cpp");
  P.write("gpu/pool.cpp", "// NOLINTBEGIN\n" + Pool + "// NOLINTEND\n");
  const Outcome Result = P.check();
  EXPECT_EQ(Result.Status, 0);
  EXPECT_THAT(Result.Err, HasSubstr("0 findings, 1 suppressed"));
}

TEST_F(CommandLine, NamesABlockThatIsNeverClosed) {
  P.write("gpu/pool.cpp", "// NO"
                          "LINTBEGIN\n" +
                              P.read("gpu/pool.cpp"));
  const Outcome Result = P.check();
  EXPECT_EQ(Result.Status, 1);
  EXPECT_THAT(Result.Err, HasSubstr("gpu/pool.cpp:1:4: note: unmatched"));
}

TEST_F(CommandLine, NamesAnErrorInAHeaderForThreeFilesAndCountsTheRest) {
  P.write("broken.h", "missing_type x;\n");
  for (const StringRef Name : {"a", "b", "c", "d", "e"})
    P.write(Name.str() + ".cpp", "#include \"broken.h\"\n");
  P.configure("allow-parse-errors: broken.h\n");
  const std::string Said = P.check().Err;
  EXPECT_EQ(StringRef(Said).count("only what parses is checked"), 3U) << Said;
  EXPECT_THAT(Said, HasSubstr("likewise 2 more times"));
  EXPECT_THAT(Said, Not(HasSubstr("allow-parse-errors")));
  EXPECT_EQ(P.check({"--format=JSON"}).json().getArray("incomplete")->size(),
            5U);
}

TEST_F(CommandLine, ReportsAHeaderOnce) {
  P.write("shared.h",
          Prelude +
              "inline void in_header(const Floats &v) { ALLOCATE(v.size()); }\n"
              "static void guarded(const Floats &v) { ALLOCATE(v.size()); }\n");
  P.write("a.cpp", "#include \"shared.h\"\nvoid a(const Floats &v) { if "
                   "(!v.empty()) guarded(v); }\n");
  P.write("b.cpp", "#include \"shared.h\"\n");
  EXPECT_THAT(P.check({"shared.h"}).places(), ElementsAre("shared.h:2"));
}

TEST_F(CommandLine, HeaderBodiesParsedOnceServeEveryFile) {
  P.write("many/shared.h",
          Prelude +
              "inline bool usable(const Floats &v) { return !v.empty(); }\n"
              "inline void make(size_t n) { ALLOCATE(n); }\n");
  for (char Name = 'a'; Name <= 't'; ++Name)
    P.write("many/" + std::string(1, Name) + ".cpp",
            "#include \"shared.h\"\nvoid " + Twine(Name) +
                "_(const Floats &data) { if (" +
                (Name == 's' ? "true" : "usable(data)") +
                ") make(data.size()); }\n");
  EXPECT_THAT(origins({"many", "-j1"}), ElementsAre("s_"));
  EXPECT_THAT(origins({"many", "-j5"}), ElementsAre("s_"));
}

TEST_F(CommandLine, ChecksAHeaderThatNothingIncludes) {
  P.write("alone.h",
          Prelude +
              "inline void alone(const Floats &v) { ALLOCATE(v.size()); }\n");
  EXPECT_THAT(P.check({"alone.h"}).places(), ElementsAre("alone.h:2"));
}

TEST_F(CommandLine, KeepsStaticFunctionsOfOneNameApart) {
  P.write(
      "x/same.cpp",
      Prelude +
          "static void go(size_t n) { ALLOCATE(n); }\nvoid x() { go(4); }\n");
  P.write("y/same.cpp",
          Prelude + "static void go(size_t) {}\nvoid y() { go(0); }\n");
  EXPECT_EQ(P.check({"x", "y"}).Status, 0);
}

TEST_F(CommandLine, KeepsStaticFunctionsInFilesOfOneNameApart) {
  for (const auto &[Folder, Size] : {std::pair("a", "n + 1"), {"b", "n"}}) {
    P.write(Folder + std::string("/size.h"),
            Twine("static size_t bytes(size_t n) { return ") + Size + "; }\n");
    P.write(
        Folder + std::string("/use.cpp"),
        Prelude +
            "#include \"size.h\"\n"
            "static void use(const Floats &v) { ALLOCATE(bytes(v.size())); }\n"
            "void " +
            Folder + "(const Floats &v) { use(v); }\n");
  }
  EXPECT_THAT(P.check({"a", "b"}).places(), ElementsAre("b/use.cpp:3"));
}

TEST_F(CommandLine, ChoosesRules) {
  EXPECT_EQ(P.check({"--checks=torch-*"}).Status, 0);
  EXPECT_EQ(P.check({"--checks=-torch-*"}).Status, 1);
  EXPECT_EQ(P.check({"--checks", "-*,vulkan-zero-size-allocation"}).Status, 1);
  const Outcome Misspelt = P.check({"--checks=torch-storage-acess"});
  EXPECT_EQ(Misspelt.Status, 2);
  EXPECT_THAT(Misspelt.Err, HasSubstr("did you mean 'torch-storage-access'"));
  EXPECT_EQ(P.check({"--checks=-*"}).Status, 2);
}

TEST_F(CommandLine, TakesFlagsFromEachPlace) {
  P.write("flagged.cpp",
          Prelude + "#ifdef ON\nvoid on() { ALLOCATE(0); }\n#endif\n");
  EXPECT_EQ(P.check({"flagged.cpp"}).Status, 0);
  EXPECT_EQ(P.check({"flagged.cpp", "--", "-DON"}).Status, 1);
  P.write("compile_flags.txt", "\xEF\xBB\xBF-DON \r\n\r\n");
  EXPECT_EQ(P.check({"flagged.cpp"}).Status, 1);
  P.remove("compile_flags.txt");
  P.write(
      "build/compile_commands.json",
      R"([{"directory": "..", "file": "flagged.cpp", "command": "g++ -DON -Werror -fno-tree-vrp -c flagged.cpp -o f.o"}])");
  EXPECT_EQ(P.check().Status, 1);
  EXPECT_EQ(P.check({"-p", "build"}).Status, 1);
}

TEST_F(CommandLine, FlagsFileSpeaksForItsOwnFolder) {
  P.write("tool/compile_flags.txt", "");
  P.write("tool/main.cpp", "int main() {}\n");
  EXPECT_THAT(P.check({"tool"}).Err, HasSubstr("1 file analysed"));
}

TEST_F(CommandLine, FileThatDoesNotParseLeavesTheOtherFindings) {
  P.write("bad/broken.cpp", "int fine;\nint broken = ;\n");
  const Outcome Inside = P.check({"--format=json"});
  EXPECT_EQ(Inside.Status, 2);
  EXPECT_THAT(
      Inside.Err,
      ContainsRegex("bad/broken.cpp:2:14: error: .*allow-parse-errors"));
  EXPECT_EQ(Inside.findings().size(), 1U);
  const Outcome Outside = P.check({"--format=json", "gpu"});
  EXPECT_EQ(Outside.Status, 1);
  EXPECT_EQ(Outside.json().getArray("incomplete")->size(), 1U);
}

TEST_F(CommandLine, CodeThatDoesNotParseIsNoEvidence) {
  P.write("bad/dropped.cpp", Prelude + R"(
void callee(const Floats &v);
void unset() { size_t n = 0; n = undeclared(); ALLOCATE(n); }
void dropped(const Floats &v) { Unknown guard(v); ALLOCATE(v.size()); }
void caller(const Floats &v) { if (undeclared(v)) callee(v); }
void sound(const Floats &v) { ALLOCATE(v.size()); }
)");
  P.write("bad/callee.cpp",
          Prelude + "void callee(const Floats &v) { ALLOCATE(v.size()); }\n");
  EXPECT_THAT(P.check({"bad"}).places(), ElementsAre("bad/dropped.cpp:7"));
}

TEST_F(CommandLine, BadUseExitsWithTwoAndACure) {
  const auto Expect = [&](const Strings &Arguments, const char *Message) {
    const Outcome Result = P.run(Arguments);
    EXPECT_EQ(Result.Status, 2) << Message;
    EXPECT_THAT(Result.Err, HasSubstr(Message));
  };
  P.write("docs/notes.txt", "");
  Expect({}, "give a command");
  Expect({"check", "--no-such-option"}, "--help");
  Expect({"check", "--format=csv"}, "unknown format 'csv'; use one of: text,");
  Expect({"check", "--format=serif"}, "did you mean 'sarif'?");
  Expect({"check", "missing.cpp"}, "no such file");
  Expect({"check", "docs"}, "nothing in 'docs' was analysed");
  Expect({"check", "-o", "no/folder/out"}, "cannot write");
  Expect({"check", "--config", "none.yaml"}, "cannot read the configuration");
  Expect({"explain", "vulkan-zero-size-alocation"}, "did you mean");
  P.remove("compile_flags.txt");
  Expect({"check"}, "CMAKE_EXPORT_COMPILE_COMMANDS");
  P.write("compile_commands.json", "[{\"directory\": \"/\",\n");
  Expect({"check"}, "not valid JSON");
  P.write(
      "compile_commands.json",
      R"([{"directory": ".", "file": "gone.cpp", "command": "c++ gone.cpp"}])");
  Expect({"check"}, "deleted, or not generated yet");
}

TEST_F(CommandLine, ListsAndExplainsEveryRule) {
  const Outcome List = P.run({"rules"});
  for (const Rule &R : AllRules) {
    EXPECT_THAT(List.Out, ContainsRegex(R.Name.str() + "\n    [^#\n]+\\.\n"));
    const std::string Page = P.run({"explain", R.Name.str()}).Out;
    for (const char *Heading : {"## Bad", "## Good", "## Options", "## Limits"})
      EXPECT_THAT(Page, HasSubstr(Heading)) << R.Name.str();
  }
  EXPECT_THAT(P.run({"--version"}).Out, StartsWith("backend-tidy "));
}

TEST_F(CommandLine, ShowsColourAndProgressOnlyOnATerminal) {
  const auto OnTerminal = [&](const std::string &Variable) {
    return P
        .execute({"TERM=xterm", Variable,
                  "TOOL=" BUILD_FOLDER "/bin/backend-tidy", "script", "-qc",
                  "\"$TOOL\" check", "/dev/null"})
        .Out;
  };
  EXPECT_THAT(OnTerminal("NO_COLOR="),
              AllOf(HasSubstr("/2] gpu/pool.cpp"), HasSubstr("35mwarning")));
  EXPECT_THAT(OnTerminal("NO_COLOR=1"), HasSubstr(": warning"));
}

TEST_F(CommandLine, NestedLambdasMakeNoSteps) {
  P.write("nest.cpp", Prelude +
                          "void nest(const Floats &v) {\n"
                          "  [&] { [&] { ALLOCATE(v.size()); }(); }();\n}\n");
  EXPECT_THAT(P.check({"nest.cpp"}).Out,
              AllOf(HasSubstr("in 'nest'"), Not(HasSubstr("a lambda calls"))));
}

TEST_F(CommandLine, PluginReportsTheCallThatLeavesTheFile) {
  P.write("inline.h",
          Prelude + "inline void make(size_t n) { ALLOCATE(n); }\n");
  P.write(
      "user.cpp",
      "#include \"inline.h\"\nvoid use(const Floats &v) { make(v.size()); }\n");
  EXPECT_THAT(P.tidy({"user.cpp"}).places(), ElementsAre("user.cpp:2"));
}

} // namespace
} // namespace backend_tidy::tests
