// Parsed files are kept between runs, and no result may depend on that.
#include "driver/facts/Encoding.h"
#include "driver/facts/FactEntry.h"
#include "driver/tests/Project.h"

#include <filesystem>
#include <map>

using namespace llvm;
using namespace testing;
namespace fs = std::filesystem;

namespace backend_tidy::tests {
namespace {

class Cache : public Test {
protected:
  void SetUp() override {
    P.write("compile_flags.txt", "-Ifirst\n-Isecond\n");
    P.write("second/margin.h", "#ifndef MARGIN\n#define MARGIN 0\n#endif\n");
    P.write(
        "a.cpp",
        Prelude +
            "#include <margin.h>\n"
            "void f(const Floats &data) { ALLOCATE(data.size() + MARGIN); }\n");
    ASSERT_EQ(status(), 1);
  }

  [[nodiscard]] int status() const {
    return P.check({"--cache-dir", "../kept"}).Status;
  }
  [[nodiscard]] std::map<fs::path, fs::file_time_type> entries() const {
    std::map<fs::path, fs::file_time_type> All;
    for (const fs::path &Entry :
         fs::directory_iterator(P.path("../kept/entries")))
      if (Entry.extension() == ".facts" || Entry.extension() == ".pch")
        All[Entry] = fs::last_write_time(Entry);
    return All;
  }

  /// Only the list of the project's files is written by every run.
  [[nodiscard]] bool isServedWhole(const Project &In) const {
    const auto Before = entries();
    EXPECT_EQ(In.check({"--cache-dir", P.path("../kept")}).Status, 1);
    return count_if(entries(), [&](const auto &Entry) {
             return !is_contained(Before, Entry);
           }) <= 1;
  }

  Project P;
};

TEST_F(Cache, ServesAFileThatWasOnlyTouched) {
  P.write("a.cpp", P.read("a.cpp"));
  EXPECT_TRUE(isServedWhole(P));
  P.write("a.cpp", "\n" + P.read("a.cpp"));
  EXPECT_FALSE(isServedWhole(P));
}

TEST_F(Cache, ServesACheckoutInAnotherFolder) {
  const Project Other;
  Other.copy(P.path(""));
  EXPECT_TRUE(isServedWhole(Other));
  fs::remove_all(P.path(""));
  EXPECT_THAT(Other.check({"--cache-dir", P.path("../kept")}).places(),
              ElementsAre("a.cpp:3"));
  Other.edit("a.cpp", "void f", "\nvoid f");
  EXPECT_THAT(Other.check({"--cache-dir", P.path("../kept")}).places(),
              ElementsAre("a.cpp:4"));
}

TEST_F(Cache, KeepsAnEarlierVersionToo) {
  const std::string Earlier = P.read("a.cpp");
  P.write("a.cpp", "\n" + Earlier);
  EXPECT_EQ(status(), 1);
  P.write("a.cpp", Earlier);
  EXPECT_TRUE(isServedWhole(P));
}

TEST_F(Cache, SeesAHeaderChangeThatKeepsItsSizeAndTime) {
  const fs::file_time_type Old = fs::last_write_time(P.path("second/margin.h"));
  P.edit("second/margin.h", "MARGIN 0", "MARGIN 4");
  fs::last_write_time(P.path("second/margin.h"), Old);
  EXPECT_EQ(status(), 0);
}

TEST_F(Cache, SeesANewHeaderThatHidesAnother) {
  P.write("first/margin.h", "#define MARGIN 4\n");
  EXPECT_EQ(status(), 0);
}

TEST_F(Cache, SeesNewFlagsAndANewConfiguration) {
  P.write("compile_flags.txt", "-Isecond\n-DMARGIN=4\n");
  EXPECT_EQ(status(), 0);
  P.write("compile_flags.txt", "-Isecond\n");
  P.write("a.cpp", Prelude + "struct Mesh { int count; };\nvoid f(const Mesh "
                             "&mesh) { ALLOCATE(mesh.count); }\n");
  EXPECT_EQ(status(), 0);
  P.configure("sources: [Mesh::count]\n");
  EXPECT_EQ(status(), 1);
}

TEST_F(Cache, ReplacesDamagedEntries) {
  for (const unsigned Halves : {1U, 0U}) {
    for (const auto &[Entry, Time] : entries())
      fs::resize_file(Entry, fs::file_size(Entry) * Halves / 2);
    EXPECT_EQ(status(), 1);
    EXPECT_TRUE(isServedWhole(P));
  }
}

TEST_F(Cache, SeesABuildFolderThatHasAppeared) {
  P.write(
      "compile_commands.json",
      R"([{"directory": "later", "file": "../a.cpp", "command": "c++ -I../second ../a.cpp"}])");
  EXPECT_EQ(status(), 2);
  P.write("later/empty", "");
  EXPECT_EQ(status(), 1);
}

TEST_F(Cache, StaysWithinItsSize) {
  P.write("b.cpp", "#include <regex>\n#include <vulkan/vulkan.h>\n");
  const auto Bytes = [&] {
    uintmax_t Sum = 0;
    for (const auto &[Entry, Time] : entries())
      Sum += fs::file_size(Entry);
    return Sum;
  };
  EXPECT_EQ(status(), 1);
  ASSERT_GT(Bytes(), 1U << 20);
  EXPECT_EQ(P.check({"--cache-dir=../kept", "--cache-size=1"}).Status, 1);
  EXPECT_LE(Bytes(), 1U << 20);
  EXPECT_EQ(status(), 1);
}

TEST_F(Cache, OutlastsRunsThatOverlapOrAreKilled) {
  for (const char *Name : {"b.cpp", "c.cpp"})
    P.write(Name, "#include <regex>\n");
  const std::string Expected = P.check({"--no-cache"}).Out;
  const Outcome Runs =
      P.execute({"bash", "-c",
                 "for wait in 0.1 0.4 0.8 1.2; do timeout -s KILL $wait \"$0\" "
                 "check >/dev/null; done;"
                 "\"$0\" check -o ../one & \"$0\" check -o ../two; wait",
                 BUILD_FOLDER "/bin/backend-tidy"});
  EXPECT_EQ(P.read("../one"), Expected) << Runs.Err;
  EXPECT_EQ(P.read("../two"), Expected);
  EXPECT_EQ(P.check().Out, Expected);
}

TEST_F(Cache, LetsThePluginSeeAcrossFiles) {
  P.write("sink.cpp", Prelude + "void reserve(size_t n) { ALLOCATE(n); }\n");
  P.write("user.cpp", Prelude + "void reserve(size_t n);\nvoid g(const Floats "
                                "&v) { reserve(v.size()); }\n");
  EXPECT_THAT(P.tidy({"user.cpp"}).places(), IsEmpty());
  ASSERT_EQ(P.check().Status, 1);
  const Outcome Seen = P.tidy({"user.cpp"});
  EXPECT_THAT(Seen.places(), ElementsAre("user.cpp:3"));
  EXPECT_THAT(Seen.Out,
              HasSubstr("sink.cpp:2:26: note: the call that gets it"));
  EXPECT_THAT(P.tidy({"sink.cpp"}).places(), ElementsAre("sink.cpp:2"));

  const std::string Unguarded = P.read("user.cpp");
  P.edit("user.cpp", "{ reserve", "{ if (!v.empty()) reserve");
  EXPECT_THAT(P.tidy({"user.cpp", "sink.cpp"}).places(), IsEmpty());
  P.write("user.cpp", Unguarded);
  P.edit("sink.cpp", "{ ALLOCATE", "{ if (n) ALLOCATE");
  EXPECT_THAT(P.tidy({"user.cpp"}).places(), IsEmpty());
}

TEST_F(Cache, ShardSaysWhatIsWrongWithIt) {
  for (const char *Share : {"0/2", "3/2", "2", "a/b", ""}) {
    const Outcome Result = P.check({"--shard", Share});
    EXPECT_EQ(Result.Status, 2);
    EXPECT_THAT(Result.Err, HasSubstr("--shard takes I/N"));
  }
  EXPECT_THAT(P.check({"--shard=1/2", "--no-cache"}).Err,
              HasSubstr("there is none"));
}

TEST_F(Cache, IsDoneWithoutIfItCannotBeWritten) {
  const Outcome Result = P.check({"--cache-dir", "a.cpp/kept"});
  EXPECT_EQ(Result.Status, 1);
  EXPECT_THAT(Result.Err, HasSubstr("warning: cannot write to the cache"));
}

TEST(Encoding, RefusesBytesThatNoWriterMakes) {
  const std::string Whole = encode(ProjectIndex{"stamp", {"rule"}}, "/");
  EXPECT_TRUE(tryDecode<ProjectIndex>(Whole, "/"));
  for (const std::string &Bytes :
       {Whole.substr(0, Whole.size() - 1), Whole + "x", "\x7F" + Whole,
        std::string(12, '\x80') + Whole})
    EXPECT_FALSE(tryDecode<ProjectIndex>(Bytes, "/"));
}

TEST(CacheKey, LeavesOutCommentsAndWhatOnlyDecidesTheStatus) {
  const Project P;
  writeBackend(P);
  const auto EntriesWith = [&](const char *Settings) {
    P.configure(Settings);
    return P.prepare("backend-tidy check >&2 || ls ../cache/*/entries");
  };
  const std::string First = EntriesWith("guards: [A]\n");
  EXPECT_EQ(EntriesWith("# Why.\nfail-on-incomplete: true\nguards: [A]\n"
                        "allow-parse-errors: [ops]\n"),
            First);
  EXPECT_NE(EntriesWith("guards: [B]\n"), First);
}

} // namespace
} // namespace backend_tidy::tests
