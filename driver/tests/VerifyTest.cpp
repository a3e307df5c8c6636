// What `verify` does around its witnesses: limits, missing tools, builds that
// are kept, reproducers.
#include "driver/tests/Project.h"
#include "driver/verify/BuildCache.h"
#include "driver/verify/Trace.h"

#include <filesystem>

using namespace llvm;
namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;

namespace backend_tidy::tests {
namespace {

class Verify : public testing::Test {
protected:
  /// The finding is on line 9 of `a.cpp`, after \p Before.
  void write(const Twine &Before = "", StringRef Name = "a.cpp") const {
    P.write(Name,
            "#include \"" SOURCE_FOLDER "/testdata/verify/create.h\"\n"
            "#include <cstdlib>\n#include <cstring>\n#include "
            "<vector>\n#include <unistd.h>\n"
            "extern \"C\" void prepare();\n"
            "void upload(VkDevice device, const std::vector<float> &data) {\n" +
                Before + "\nCREATE(device, data.size());\n}\n");
  }
  void buildWith(StringRef Compiler) const {
    P.write("compile_commands.json",
            R"([{"directory": ".", "file": "a.cpp", "command": ")" + Compiler +
                R"( -c a.cpp"}])");
  }
  [[nodiscard]] Outcome verifyWith(const std::string &Variable,
                                   Strings Arguments = {}) const {
    Arguments.insert(Arguments.begin(),
                     {Variable, BUILD_FOLDER "/bin/backend-tidy", "verify",
                      "--format=json"});
    return P.execute(Arguments);
  }

  Project P;
};

TEST_F(Verify, SaysInTextWhatItRanAndSaw) {
  write();
  const Outcome Result = P.run({"verify"});
  EXPECT_EQ(Result.Status, 1);
  EXPECT_THAT(Result.Out, HasSubstr("a.cpp:9:1: note: confirmed: "
                                    "vkCreateBuffer was called with size = 0"));
  EXPECT_THAT(Result.Out, HasSubstr("note: ran 'upload' with data = {}\n"));
  EXPECT_THAT(Result.Out, HasSubstr("note: control: with data = {1, 1, 1}, the "
                                    "fault did not show, and it returned; it "
                                    "reached the line\n"));
  EXPECT_THAT(Result.Err, HasSubstr("1 finding, 1 confirmed;"));
}

TEST_F(Verify, BuildsWithTheHeadersThatCountAsEmpty) {
  write("\n#include <vendor/sdk/all.h>");
  P.configure("compile: {stub-includes: [vendor/**]}");
  buildWith("g++");
  EXPECT_THAT(P.verify().verdicts(), ElementsAre("a.cpp:10 confirmed"));
  const Outcome Kept = P.verify({"--no-cache", "--keep", "kept"});
  EXPECT_EQ(P.execute({Kept.evidence("reproducer")}).Status, 1);
}

TEST_F(Verify, RunsTheCodeAndCheckDoesNot) {
  write("system(\"touch '" + P.path("ran") + "' here\");");
  EXPECT_EQ(P.check({"--format=json"}).verdicts(), Strings{"a.cpp:9 none"});
  EXPECT_FALSE(fs::exists(P.path("ran")));
  EXPECT_EQ(P.verify().verdicts(), Strings{"a.cpp:9 confirmed"});
  EXPECT_TRUE(fs::exists(P.path("ran")));
  EXPECT_FALSE(fs::exists(P.path("here")));
}

TEST_F(Verify, PassesACleanProjectWithoutADeviceOrACompiler) {
  write("if (data.empty()) return;");
  buildWith("no-such-g++");
  EXPECT_EQ(verifyWith("VK_ICD_FILENAMES=none").Status, 0);
}

TEST_F(Verify, KeepsBuildsButNeverVerdicts) {
  write("#include \"guard.h\"");
  P.write("guard.h", "if (getenv(\"GUARD\")) return;\n");
  P.write("logging-g++",
          "#!/bin/sh\necho >> '" + P.path("builds") + "'\nexec g++ \"$@\"\n");
  fs::permissions(P.path("logging-g++"), fs::perms::owner_all);
  buildWith("./logging-g++");

  auto NewBuilds = [&, Before = size_t(0)]() mutable {
    const size_t All = P.read("builds").size();
    return All - std::exchange(Before, All);
  };
  EXPECT_EQ(P.verify().verdicts(), Strings{"a.cpp:9 confirmed"});
  EXPECT_EQ(NewBuilds(), 2U);
  const Outcome Guarded = verifyWith("GUARD=1", {"--fail-only-confirmed"});
  EXPECT_EQ(Guarded.verdicts(), Strings{"a.cpp:9 not-run"});
  EXPECT_EQ(Guarded.Status, 0);
  // It has tried other set-ups.
  EXPECT_GT(NewBuilds(), 0U);
  EXPECT_EQ(verifyWith("GUARD=1").Status, 1);
  EXPECT_EQ(P.verify({"--fail-only-confirmed"}).Status, 1);
  EXPECT_EQ(NewBuilds(), 0U);

  P.write("guard.h", "if (getenv(\"OTHER\")) return;\n");
  EXPECT_EQ(verifyWith("GUARD=1").verdicts(), Strings{"a.cpp:9 confirmed"});
  EXPECT_EQ(NewBuilds(), 2U);
  EXPECT_EQ(P.verify({"--no-cache"}).Status, 1);
  EXPECT_EQ(NewBuilds(), 2U);
}

TEST_F(Verify, RebuildsWhatIsCutShortInTheCache) {
  write();
  const Outcome First = P.verify({"--cache-dir", "cache"});
  for (const fs::path &Entry : fs::directory_iterator(P.path("cache/entries")))
    if (!Entry.has_extension())
      fs::resize_file(Entry, 100);
  EXPECT_EQ(P.verify({"--cache-dir", "cache"}).Out, First.Out);
}

TEST_F(Verify, EndsAWitnessThatHangsAlongWithItsChildren) {
  write("system(\"(sleep 2; touch '" + P.path("survived") +
        "') &\"); while (getenv(\"PATH\")) pause();");
  const Outcome Result = P.verify({"--time-limit=1"});
  EXPECT_EQ(Result.verdicts(), Strings{"a.cpp:9 not-run"});
  EXPECT_THAT(Result.evidence("observed"),
              HasSubstr("limit of 1 s (--time-limit)"));
  EXPECT_EQ(P.execute({"sh", "-c", "sleep 2; test ! -e survived"}).Status, 0);
}

TEST_F(Verify, EndsAWitnessThatGrows) {
  write("if (getenv(\"PATH\")) { memset(malloc(600 << 20), 1, 600 << 20); "
        "pause(); }");
  EXPECT_THAT(P.verify({"--memory-limit=400"}).evidence("observed"),
              HasSubstr("limit of 400 MB (--memory-limit)"));
}

TEST_F(Verify, NamesThePackageForAMissingDevice) {
  write();
  const Outcome Result = verifyWith("VK_ICD_FILENAMES=none");
  EXPECT_EQ(Result.Status, 1);
  EXPECT_EQ(Result.verdicts(), Strings{"a.cpp:9 not-run"});
  EXPECT_THAT(Result.evidence("observed"), HasSubstr("mesa-vulkan-drivers"));
  EXPECT_THAT(Result.Err, HasSubstr("mesa-vulkan-drivers"));
  // A gate must not open because nothing could run.
  EXPECT_EQ(
      verifyWith("VK_ICD_FILENAMES=none", {"--fail-only-confirmed"}).Status, 2);
  EXPECT_THAT(verifyWith("BACKEND_TIDY_DEVICE=Voodoo").Err,
              HasSubstr("the Vulkan devices are '"));
}

TEST_F(Verify, DoesNotPassWithTheLayerDisabled) {
  write();
  const std::string Disabled = "VK_LOADER_LAYERS_DISABLE=~all~";
  const Outcome Result = verifyWith(Disabled, {"--fail-only-confirmed"});
  EXPECT_EQ(Result.Status, 2);
  EXPECT_EQ(Result.verdicts(), Strings{"a.cpp:9 not-run"});
  EXPECT_THAT(Result.Err, HasSubstr("did not insert the layer"));
  EXPECT_EQ(
      verifyWith(Disabled, {"--fail-only-confirmed", "--run=true"}).Status, 2);
}

TEST_F(Verify, NamesThePackageForAMissingCompiler) {
  write();
  buildWith("/opt/none/g++");
  const Outcome Result = P.verify();
  EXPECT_EQ(Result.verdicts(), Strings{"a.cpp:9 not-run"});
  EXPECT_THAT(Result.Err, HasSubstr("the package g++ provides one"));
}

TEST_F(Verify, SaysWhichFileItsCompilerRejects) {
  write("_Static_assert(__clang__, \"\");");
  buildWith("g++");
  EXPECT_THAT(P.verify().evidence("observed"),
              HasSubstr("'a.cpp' does not compile ("));
}

TEST_F(Verify, OneWitnessThatDoesNotCompileLeavesTheOthers) {
  write("}\nstruct Odd { explicit Odd() {} template <class T> Odd(T &&) = "
        "delete; };\n"
        "void odd(VkDevice device, Odd, const std::vector<float> &data) { "
        "CREATE(device, data.size()); }\n"
        "void fine(VkDevice device, const std::vector<float> &data) {");
  const Outcome Result = P.verify({"--keep", "kept"});
  EXPECT_THAT(Result.verdicts(),
              ElementsAre("a.cpp:10 not-run", "a.cpp:12 confirmed"));
  EXPECT_THAT(Result.evidence("observed"), HasSubstr("does not compile"));
  EXPECT_EQ(P.execute({Result.evidence("reproducer")}).Status, 2);
}

TEST_F(Verify, LinksTheLibrariesThatItIsGiven) {
  write(R"(prepare(); if (!getenv("PREPARED")) return;)");
  P.write("my libs/prepare.txt",
          "#include <stdlib.h>\n"
          R"(void prepare(void) { setenv("PREPARED", "", 1); })");
  ASSERT_EQ(P.execute({"gcc", "-shared", "-xc", "my libs/prepare.txt", "-o",
                       "my libs/libprepare.so"})
                .Status,
            0);
  EXPECT_THAT(P.verify().evidence("observed"),
              HasSubstr("nothing defines 'prepare'"));
  EXPECT_EQ(P.verify({"--link", "-L'my libs' -lprepare"}).verdicts(),
            Strings{"a.cpp:9 confirmed"});
  EXPECT_EQ(P.verify({"--link", "'my libs/libprepare.so'"}).verdicts(),
            Strings{"a.cpp:9 confirmed"});
  EXPECT_THAT(P.verify({"--link", "-lnone"}).evidence("observed"),
              HasSubstr("does not link"));
  P.configure("verify: {link: ['my libs/libprepare.so']}");
  EXPECT_EQ(P.verify().verdicts(), Strings{"a.cpp:9 confirmed"});
}

TEST_F(Verify, ListsTheStandInsThatRan) {
  write("void unused(); if (!getenv(\"PATH\")) unused(); prepare();");
  const Outcome Result = P.run({"verify"});
  EXPECT_THAT(Result.Out, HasSubstr("note: confirmed:"));
  EXPECT_THAT(Result.Out, HasSubstr("a stand-in for prepare"));
  EXPECT_THAT(Result.Out, testing::Not(HasSubstr("a stand-in for unused")));
}

TEST_F(Verify, NeverSaysThatItRanWhatIsNotRun) {
  write("if (getenv(\"PATH\")) abort();");
  const Outcome Result = P.run({"verify"});
  EXPECT_THAT(Result.Out, HasSubstr("note: tried 'upload'"));
  EXPECT_THAT(Result.Out, testing::Not(HasSubstr("note: ran")));
}

TEST_F(Verify, LinksTheProjectsOwnObjectWhileItIsFresh) {
  write("prepare();");
  P.write("b.cpp", R"(extern "C" void prepare() {})");
  P.write("logging-g++", "#!/bin/sh\necho \"$@\" >> '" + P.path("builds") +
                             "'\nexec g++ \"$@\"\n");
  fs::permissions(P.path("logging-g++"), fs::perms::owner_all);
  P.write("compile_commands.json", R"([
{"directory": ".", "file": "a.cpp", "command": "./logging-g++ -c a.cpp"},
{"directory": ".", "file": "b.cpp", "command": "./logging-g++ -o b.o -c b.cpp"}
])");
  ASSERT_EQ(P.execute({"g++", "-c", "b.cpp"}).Status, 0);
  EXPECT_EQ(P.verify().verdicts(), Strings{"a.cpp:9 confirmed"});
  EXPECT_THAT(P.read("builds"), testing::Not(HasSubstr("b.cpp")));

  fs::last_write_time(P.path("b.o"), fs::last_write_time(P.path("b.cpp")) -
                                         std::chrono::hours(1));
  EXPECT_EQ(P.verify().verdicts(), Strings{"a.cpp:9 confirmed"});
  EXPECT_THAT(P.read("builds"), HasSubstr("b.cpp"));
}

TEST_F(Verify, AsksForAFixtureAndUsesIt) {
  write(
      "}\nstruct Queue { explicit Queue(const char *name) { if (strcmp(name, "
      "\"compute\")) abort(); } };\n"
      "void send(VkDevice device, Queue &, const std::vector<float> &data) {");
  const Outcome Without = P.verify();
  EXPECT_EQ(Without.verdicts(), Strings{"a.cpp:11 not-run"});
  EXPECT_THAT(Without.evidence("observed"), HasSubstr("inline Queue"));

  P.configure("verify: {fixtures: [set-up.h]}");
  const Outcome Missing = P.verify();
  EXPECT_EQ(Missing.Status, 2);
  EXPECT_THAT(Missing.Err, HasSubstr("set-up.h"));

  P.write("set-up.h",
          "namespace backend_tidy::fixtures {\n"
          "inline Queue queue() { return Queue(\"compute\"); }\n}\n");
  const Outcome With = P.verify({"--keep", "kept"});
  EXPECT_EQ(With.verdicts(), Strings{"a.cpp:11 confirmed"});
  EXPECT_THAT(With.Out, HasSubstr("the fixture"));
  EXPECT_EQ(P.execute({With.evidence("reproducer")}).Status, 1);
}

TEST_F(Verify, EmptiesAFixturesObjectForAConfiguredSource) {
  P.write("a.cpp", R"(#include <vulkan/vulkan.h>
struct Backend { VkDevice *device; void (*allocate)(Backend *, long); };
struct Tensor { Backend *backend; long extents[2]; };
long byteSize(const Tensor *t) { return t->extents[0] * t->extents[1] * 4; }
static void allocate(Backend *backend, long bytes) {
  VkBufferCreateInfo info{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO};
  info.size = bytes;
  VkBuffer buffer;
  vkCreateBuffer(*backend->device, &info, nullptr, &buffer);
}
void attach(Backend *backend) { backend->allocate = allocate; }
void upload(Tensor *t) { t->backend->allocate(t->backend, byteSize(t)); }
)");
  P.write("set-up.h", R"(namespace backend_tidy::fixtures {
inline Tensor *tensor(VkDevice device) {
  auto *made = new Tensor{new Backend{new VkDevice(device)}, {2, 2}};
  attach(made->backend);
  return made;
}
})");
  P.configure("sources: [byteSize]\nverify: {fixtures: [set-up.h]}");
  const Outcome Result = P.verify();
  EXPECT_EQ(Result.verdicts(), Strings{"a.cpp:9 confirmed"}) << Result.Out;
  EXPECT_THAT(Result.evidence("input"), HasSubstr("extents[0] = 0"));
  EXPECT_THAT(Result.evidence("control"), HasSubstr("it reached the line"));
}

TEST_F(Verify, RunsPythonUnderTheUsersTorch) {
  const auto WithBody = [&](const std::string &Body) {
    P.write("ops.py", "import torch\n" + Body);
    const StringRef Folder = StringRef(PYTHON_PROGRAM).rsplit('/').first;
    return verifyWith(("PATH=" + Folder + ":/usr/bin:/bin").str(),
                      {"--keep", "kept"});
  };
  const Outcome Sparse = WithBody("def size(t):\n  if t.is_sparse:\n"
                                  "    return t.storage().size()\n");
  ASSERT_EQ(Sparse.verdicts(), Strings{"ops.py:4 confirmed"}) << Sparse.Out;
  EXPECT_THAT(Sparse.evidence("control"), HasSubstr("a dense CPU tensor"));
  EXPECT_EQ(P.execute({Sparse.evidence("reproducer")}).Status, 1);
  P.edit("ops.py", "t.storage().size()", "t.numel()");
  EXPECT_EQ(P.execute({Sparse.evidence("reproducer")}).Status, 0);

  EXPECT_THAT(WithBody("def size(t):\n  if t.device.type == 'vulkan':\n"
                       "    return t.storage().size()\n")
                  .evidence("observed"),
              HasSubstr("only the device's own hardware"));
}

TEST_F(Verify, LeavesAReproducerWhateverThePathsHold) {
  const std::string Name = "it's `touch owned` $(touch owned) é#/a b.cpp";
  write("", Name);
  P.write("compile_flags.txt", "-DTEXT=\"`touch owned`; $HOME\"\n");
  const Outcome Result = P.verify({"--keep", "kept here"});
  ASSERT_THAT(Result.verdicts(), ElementsAre(EndsWith(" confirmed")))
      << Result.Out;
  const std::string Script = Result.evidence("reproducer");
  const Outcome Faulty = P.execute({Script});
  EXPECT_EQ(Faulty.Status, 1) << Faulty.Err;
  EXPECT_THAT(Faulty.Out,
              HasSubstr("violation: vkCreateBuffer was called with size = 0"));
  EXPECT_EQ(P.execute({Script, "witness_control_1"}).Status, 0);
  EXPECT_FALSE(fs::exists(P.path("owned")));
  // A reproducer in the project is not taken for its code.
  EXPECT_EQ(P.verify({"--keep", "kept here"}).Out, Result.Out);

  write("if (data.empty()) return;", Name);
  EXPECT_EQ(P.execute({Script}).Status, 0);
}

TEST_F(Verify, KeepsWhatTheUserHasChangedInAReproducer) {
  write();
  const std::string Source =
      fs::path(P.verify({"--keep", "kept"}).evidence("reproducer"))
          .replace_filename("witness.cpp");
  P.edit(Source, "witnessBegin();", "witnessBegin(); // mine");
  EXPECT_THAT(P.verify({"--keep", "kept"}).Err, HasSubstr("has been edited"));
  EXPECT_THAT(P.read(Source), HasSubstr("// mine"));
}

TEST_F(Verify, RejectsOptionsThatContradict) {
  for (const Strings &Given : {Strings{"--run", " "},
                               {"--run", "true", "--keep", "x"},
                               {"--time-limit=0"},
                               {"--no-cache", "--cache-dir", "x"}})
    EXPECT_EQ(P.verify(Given).Status, 2) << Given.front();
  EXPECT_EQ(P.check({"--run", "true"}).Status, 2);
}

TEST(Installation, ServesAUsersGoogleTestSuiteAndVerify) {
  const Project P;
  ASSERT_EQ(P.execute({CMAKE_PROGRAM, "--install", BUILD_FOLDER, "--prefix",
                       "../first"})
                .Status,
            0);
  fs::rename(P.path("../first"), P.path("../moved"));
  P.copy(SOURCE_FOLDER "/testdata/consumer");
  const Outcome Built =
      P.execute({"sh", "-c",
                 "\"$0\" -B ../build -G Ninja -DCMAKE_PREFIX_PATH=\"$1\" && "
                 "\"$0\" --build ../build && ../build/suite",
                 CMAKE_PROGRAM, P.path("../moved")});
  EXPECT_EQ(Built.Status, 0) << Built.Out << Built.Err;
  EXPECT_THAT(Built.Out, HasSubstr("PASSED  ] 2 tests"));

  const Project Other;
  Other.copy(SOURCE_FOLDER "/testdata/verify/plain.c");
  Other.copy(SOURCE_FOLDER "/testdata/verify/create.h");
  EXPECT_THAT(Other
                  .execute({P.path("../moved/bin/backend-tidy"), "verify",
                            "--format=json"})
                  .verdicts(),
              ElementsAre(EndsWith(" confirmed")));
}

TEST(Dependencies, AreReadAsCompilersAndLinkersWriteThem) {
  EXPECT_THAT(
      verify::prerequisitesIn("out: a\\ b.h \\\n  c$$\\#.h d\\e\n\nd\\e:\n"),
      ElementsAre("a b.h", "c$#.h", "d\\e"));
  EXPECT_THAT(verify::prerequisitesIn(""), ElementsAre());
}

TEST(Trace, KeepsWhatIsWholeAndFoldsRepetitions) {
  using namespace std::string_literals;
  std::vector<verify::TraceRecord> Read;
  verify::readTrace("s\t1\t/a b\t16\t/c\tjunk\n"
                    "c\t1\tvkF\t\tfirst\nc\t1\tvkF\t\tsecond\n"
                    "\nv\tx\ta\tb\tc\nv\t1\ttoo few\n"
                    "v\t9\tvkF\tVUID\tunknown stack\n"
                    "v\t1\tvkF\tVUID\tcut sh\0\0"s,
                    Read);
  ASSERT_EQ(Read.size(), 2U);
  EXPECT_EQ(Read[0].Detail, "first");
  ASSERT_EQ(Read[0].Where->size(), 1U);
  EXPECT_EQ(Read[0].Where->front().Module, "/a b");
  EXPECT_TRUE(Read[1].Where->empty());
}

} // namespace
} // namespace backend_tidy::tests
