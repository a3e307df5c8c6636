// Parsed files are kept between runs, and no result may depend on that.
#include "driver/tests/Project.h"

#include <filesystem>
#include <map>

using namespace llvm;
namespace fs = std::filesystem;

namespace backend_tidy::tests {
namespace {

class Cache : public testing::Test {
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
      if (Entry.extension() == ".facts")
        All[Entry] = fs::last_write_time(Entry);
    return All;
  }

  Project P;
};

TEST_F(Cache, ServesAFileThatWasOnlyTouched) {
  const auto Before = entries();
  ASSERT_EQ(Before.size(), 1U);
  P.write("a.cpp", P.read("a.cpp"));
  EXPECT_EQ(status(), 1);
  EXPECT_EQ(entries(), Before);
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

TEST_F(Cache, ReplacesADamagedEntry) {
  const fs::path Entry = entries().begin()->first;
  const uintmax_t Size = fs::file_size(Entry);
  for (const uintmax_t Left : {Size / 2, uintmax_t{0}}) {
    fs::resize_file(Entry, Left);
    EXPECT_EQ(status(), 1);
    EXPECT_EQ(fs::file_size(Entry), Size);
  }
}

TEST_F(Cache, IsDoneWithoutIfItCannotBeWritten) {
  const Outcome Result = P.check({"--cache-dir", "a.cpp/kept"});
  EXPECT_EQ(Result.Status, 1);
  EXPECT_THAT(Result.Err,
              testing::HasSubstr("warning: cannot write to the cache"));
}

} // namespace
} // namespace backend_tidy::tests
