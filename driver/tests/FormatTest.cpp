// The formats for code hosts and lintrunner, with paths and messages that try
// to break out of them.
#include "driver/tests/Project.h"

#include "llvm/ADT/StringExtras.h"

#include <filesystem>

using namespace llvm;
using namespace std::string_literals;
using namespace testing;

namespace backend_tidy::tests {
namespace {

constexpr const char *OddPath = "a \"b\" 100%25,'é'::x|<i>\n::error::y.cpp";
constexpr const char *OddLabel = "it's \"50%0A\" {0} [a](1) |<b>\n::error::z";

/// Follows \p Path, as in "runs.0.results".
const json::Value &at(const json::Value &Root, StringRef Path) {
  static const json::Value Missing = "missing";
  const json::Value *Here = &Root;
  for (const StringRef Step : split(Path, '.'))
    if (size_t Index = 0; !Step.getAsInteger(10, Index))
      Here = Here->getAsArray() && Index < Here->getAsArray()->size()
                 ? &(*Here->getAsArray())[Index]
                 : &Missing;
    else
      Here = Here->getAsObject() && Here->getAsObject()->get(Step)
                 ? Here->getAsObject()->get(Step)
                 : &Missing;
  return *Here;
}

std::string textAt(const json::Value &Root, StringRef Path) {
  return at(Root, Path).getAsString().value_or("no text").str();
}

json::Value parsed(StringRef Text) {
  Expected<json::Value> Value = json::parse(Text);
  if (Value)
    return std::move(*Value);
  ADD_FAILURE() << toString(Value.takeError()) << Text.str();
  return nullptr;
}

class Formats : public Test {
protected:
  void SetUp() override {
    P.prepare("git init -q");
    P.configure(
        R"(sinks: {function: take, argument: 0, label: "it's \"50%0A\" {0} [a](1) |<b>\n::error::z"})");
    P.write("src/"s + OddPath,
            "#include <vector>\nvoid take(long);\n"
            "void f(const std::vector<int> &v) { /*é*/ take(v.size()); }\n");
  }

  /// From a folder below the repository's root.
  [[nodiscard]] Outcome report(const Twine &Format) const {
    return P.shell("cd src; GITHUB_STEP_SUMMARY=../summary.md backend-tidy "
                   "check --format " +
                   Format);
  }

  void addFixable() const {
    P.write(
        "src/copy.cpp",
        "#include <c10/core/TensorImpl.h>\nvoid g(c10::TensorImpl *t, bool "
        "allow) {\n"
        "  auto a = t->shallow_copy_and_detach(t->version_counter(), true);\n"
        "  a->set_allow_tensor_metadata_change(allow);\n"
        "  auto b = t->shallow_copy_and_detach(t->version_counter(), false);\n"
        "  b->set_allow_tensor_metadata_change(allow);\n}\n");
  }

  Project P;
};

TEST_F(Formats, TextKeepsEachDiagnosticOnItsLine) {
  EXPECT_THAT(report("text").Out,
              AllOf(HasSubstr("y.cpp:3:44: warning"), Not(HasSubstr("\n::"))));
}

TEST_F(Formats, JsonKeepsTheText) {
  const json::Value Log = parsed(report("json").Out);
  EXPECT_EQ(textAt(Log, "findings.0.path"), OddPath);
  EXPECT_THAT(textAt(Log, "findings.0.message"), StartsWith(OddLabel));
}

TEST_F(Formats, SarifHasWhatCodeScanningShows) {
  addFixable();
  const Outcome Result = report("sarif");
  EXPECT_EQ(Result.Status, 1);
  const json::Value Log = parsed(Result.Out);
  const json::Value &Found = at(Log, "runs.0.results.0");
  const json::Value &Place = at(Found, "locations.0.physicalLocation");
  EXPECT_EQ(textAt(Place, "artifactLocation.uri"),
            "src/"
            "a%20%22b%22%20100%2525%2C%27%C3%A9%27%3A%3Ax%7C%3Ci%3E%0A%3A%"
            "3Aerror%3A%3Ay.cpp");
  EXPECT_EQ(at(Place, "region.startColumn"), 43);
  EXPECT_EQ(at(Place, "region.endColumn"), 47);
  EXPECT_THAT(textAt(Found, "message.text"),
              StartsWith("it's \"50%0A\" {{0}} [a\\](1) |<b>\n::error::z"));
  EXPECT_THAT(
      textAt(Found,
             "codeFlows.0.threadFlows.0.locations.0.location.message.text"),
      HasSubstr("with v.size() = 0"));
  EXPECT_THAT(textAt(Found, "partialFingerprints.backendTidy/v1"),
              textAt(parsed(report("json").Out), "findings.0.fingerprint"));
  // GitHub's upload warns about one that it has not computed itself.
  EXPECT_EQ(textAt(Found, "partialFingerprints.primaryLocationLineHash"),
            "missing");
  const json::Value &Rule =
      at(Log, "runs.0.tool.driver.rules." +
                  itostr(at(Found, "ruleIndex").getAsInteger().value_or(-1)));
  EXPECT_EQ(textAt(Rule, "id"), "vulkan-zero-size-allocation");
  EXPECT_THAT(textAt(Rule, "help.markdown"), HasSubstr("vkCreateBuffer"));
  EXPECT_THAT(textAt(Log, "runs.0.results.1.fixes.0.artifactChanges.0."
                          "replacements.0.insertedContent.text"),
              "allow");
}

TEST_F(Formats, SarifPassesTheOfficialValidator) {
  if (!std::filesystem::exists(BUILD_FOLDER "/sarif"))
    GTEST_SKIP() << ".ci/run installs the validator";
  addFixable();
  writeBackend(P);
  P.write("broken.cpp", "#include <vendor.h>\n");
  const json::Value Log = parsed(P.run({"verify", "--format=sarif"}).Out);
  EXPECT_EQ(textAt(Log, "runs.0.results.0.properties.verdict"), "confirmed");
  EXPECT_EQ(at(Log, "runs.0.invocations.0.executionSuccessful"), false);
  P.write("good.sarif", P.read("../out"));
  const auto Validate = [&](const Twine &File) {
    return P
        .shell("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 "
               "$BUILD/sarif/node_modules/@microsoft/sarif-multitool-linux/"
               "Sarif.Multitool "
               "validate --level Error --rule-kind 'Sarif;Gh' " +
               File)
        .Out;
  };
  EXPECT_THAT(Validate("good.sarif"),
              AllOf(HasSubstr("Analysis completed successfully"),
                    Not(HasSubstr(": error "))));
  P.prepare(
      "sed 's/\"startLine\": 2/\"startLine\": \"2\"/' good.sarif >bad.sarif");
  EXPECT_THAT(Validate("bad.sarif"), HasSubstr(": error "));
}

TEST_F(Formats, GitHubGetsOneCommandAndASummary) {
  P.write("summary.md", "Earlier step\n");
  const Outcome Result = report("github");
  EXPECT_EQ(Result.Status, 1);
  EXPECT_EQ(StringRef(Result.Out).count('\n'), 1U);
  EXPECT_THAT(Result.Out,
              StartsWith("::warning file=src/a \"b\" "
                         "100%2525%2C'é'%3A%3Ax|<i>%0A%3A%3Aerror%3A%3Ay.cpp,"
                         "line=3,col=43,title=vulkan-zero-size-allocation::"
                         "it's \"50%250A\" {0} [a](1) |<b>%0A::error::z"));
  const std::string Summary = P.read("summary.md");
  EXPECT_THAT(Summary,
              StartsWith("Earlier step\n\n### backend-tidy: 1 finding\n"));
  const StringRef Row = StringRef(Summary).rtrim().rsplit('\n').second;
  EXPECT_EQ(Row.count('|'), 4U);
  EXPECT_THAT(Row.str(),
              AllOf(HasSubstr("&#60;b&#62;<br>"), Not(HasSubstr("[a]"))));
}

TEST_F(Formats, GitLabSeesANewOriginAsNew) {
  const json::Value Before = parsed(report("gitlab").Out);
  EXPECT_EQ(textAt(Before, "0.location.path"), "src/"s + OddPath);
  EXPECT_EQ(at(Before, "0.location.lines.begin"), 3);
  EXPECT_EQ(textAt(Before, "0.check_name"), "vulkan-zero-size-allocation");
  EXPECT_EQ(textAt(Before, "0.severity"), "major");
  EXPECT_THAT(textAt(Before, "0.description"), StartsWith(OddLabel));

  writeBackend(P);
  const auto Fingerprint = [&] {
    return textAt(parsed(P.check({"--format=gitlab"}).Out), "0.fingerprint");
  };
  const std::string First = Fingerprint();
  P.edit("gpu/pool.cpp", "void", "\n\nvoid");
  EXPECT_EQ(Fingerprint(), First);
  P.edit("ops/safe.cpp", "require(v);", "");
  EXPECT_NE(Fingerprint(), First);
}

TEST_F(Formats, LintrunnerGetsALineForEachFinding) {
  const Outcome Result = report("lintrunner");
  EXPECT_EQ(Result.Status, 0);
  EXPECT_EQ(StringRef(Result.Out).count('\n'), 1U);
  const json::Value Message = parsed(Result.Out);
  EXPECT_EQ(textAt(Message, "path"), P.path("src/"s + OddPath));
  EXPECT_EQ(textAt(Message, "code"), "BACKENDTIDY");
  EXPECT_EQ(textAt(Message, "severity"), "warning");
  EXPECT_THAT(textAt(Message, "description"), StartsWith(OddLabel));
}

TEST_F(Formats, LintrunnerRunsTheDocumentedCommandAndGetsOnePatch) {
  addFixable();
  P.write("the list", P.path("src/copy.cpp") + "\r\n\r\n" +
                          P.path(".backend-tidy.yaml") + "\n");
  const std::string Run = R"($PYTHON -c '
import subprocess, sys, tomllib
linter = tomllib.load(open(sys.argv[1], "rb"))["linter"][0]
subprocess.run([a.replace("{{PATHSFILE}}", "the list") for a in linter["command"]], check=True)
' $SOURCE/docs/examples/lintrunner.toml)";
  const std::string Out = P.prepare(Run);
  const auto [First, Second] = StringRef(Out).split('\n');
  EXPECT_EQ(textAt(parsed(First), "original"), P.read("src/copy.cpp"));
  EXPECT_EQ(at(parsed(Second), "replacement"), nullptr);
  std::ignore = P.check({"--fix"});
  EXPECT_EQ(textAt(parsed(First), "replacement"), P.read("src/copy.cpp"));

  P.configure("chekcs: x\n");
  EXPECT_EQ(textAt(parsed(P.prepare(Run)), "name"), "command-failed");
  P.write("the list", "");
  EXPECT_EQ(P.prepare(Run), "");
}

} // namespace
} // namespace backend_tidy::tests
