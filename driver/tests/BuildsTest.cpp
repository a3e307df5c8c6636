// Builds and source files as they really are.
#include "driver/tests/Project.h"

using namespace llvm;
using namespace testing;

namespace backend_tidy::tests {
namespace {

/// Its finding needs both the macro and the folder of the header.
constexpr StringLiteral Source =
    "#include <gpu.h>\n#ifdef GPU\n"
    "void f(const Floats &v) { ALLOCATE(v.size()); }\n#endif\n";

class Builds : public Test {
protected:
  void SetUp() override {
    P.remove("compile_flags.txt");
    P.write("my inc/gpu.h", "#pragma once\n" + Prelude);
    P.write("a.cpp", Source);
  }

  /// Each is a file, and a command for a shell.
  void build(ArrayRef<std::pair<std::string, std::string>> Entries) const {
    json::Array All;
    for (const auto &[File, Command] : Entries)
      All.push_back(json::Object{
          {"directory", P.path("")}, {"file", File}, {"command", Command}});
    std::string Text;
    raw_string_ostream(Text) << json::Value(std::move(All));
    P.write("compile_commands.json", Text);
  }

  void expectFindingWith(const std::string &Command,
                         const std::string &File = "a.cpp") const {
    build({{File, Command + " -c " + File + " -o a.o"}});
    const Outcome Result = P.check();
    EXPECT_EQ(Result.Status, 1) << Command << '\n' << Result.Err;
    EXPECT_THAT(Result.places(), ElementsAre(File + ":3")) << Command;
  }

  const std::string Flags = " -DGPU -I'my inc'";
  Project P;
};

TEST_F(Builds, TakeFlagsThatOnlyGccKnows) {
  expectFindingWith(
      "g++ -fno-lifetime-dse -fconcepts-diagnostics-depth=3 -fno-gnu-unique "
      "-mno-avx256-split-unaligned-load -fipa-pta -flto=auto "
      "-fno-fat-lto-objects -Wno-maybe-uninitialized -specs=/none "
      "-fdiagnostics-color=always -fopenmp -fmodules-ts "
      "-fmodule-mapper=a.modmap -MD -MF a.d -fdeps-format=p1689r5" +
      Flags);
  EXPECT_EQ(P.prepare("ls"), "a.cpp\ncompile_commands.json\nmy inc\n");
}

TEST_F(Builds, TakeValuesThatOnlyGccKnows) {
  for (const std::string Flag : {"-mtune=intel", "-mfpmath=both",
                                 "-gz=zlib-gnu", "-fcf-protection=check"})
    expectFindingWith("g++ " + Flag + Flags);
}

TEST_F(Builds, TakeOpenMpWithoutClangsOwnHeader) {
  P.write("a.cpp",
          Source +
              "#include <omp.h>\nint g() { return omp_get_max_threads(); }\n");
  expectFindingWith("g++ -fopenmp" + Flags);
}

TEST_F(Builds, TakeWerror) {
  P.write("a.cpp", Source + "static int g(int unused) { int n; return n; }\n");
  expectFindingWith(
      "g++ -Wall -Wextra -Werror -Werror=unused -pedantic-errors -Wlogical-op" +
      Flags);
}

TEST_F(Builds, TakeLaunchers) {
  for (const std::string Start :
       {"ccache g++", "/usr/bin/sccache /usr/bin/c++", "ccache distcc g++-12.2",
        "env CCACHE_DIR=/tmp icecc clang++", "/usr/lib/ccache/g++",
        "cmake -E __run_co_compile --tidy='clang-tidy;--quiet' --source=a.cpp "
        "-- c++"})
    expectFindingWith(Start + Flags);
}

TEST_F(Builds, TakeResponseFiles) {
  P.write("outer.rsp", "-DGPU\r\n@inner.rsp\r\n");
  P.write("inner.rsp", "\xEF\xBB\xBF-I\"my inc\"");
  expectFindingWith("g++ @outer.rsp");
  P.write("outer.rsp", "@inner.rsp");
  EXPECT_EQ(P.check().Status, 0);
  P.remove("outer.rsp");
  const Outcome Missing = P.check();
  EXPECT_EQ(Missing.Status, 2);
  EXPECT_THAT(Missing.Err, HasSubstr("'outer.rsp' does not exist"));
}

TEST_F(Builds, TakeSeveralFlagsOnALine) {
  for (const StringRef Lines :
       {"-Wall -DGPU\n-Imy inc\n", "\xEF\xBB\xBF -D GPU  -I 'my inc' \r\n\r\n",
        "-DT=long int\n-DGPU\n-I\nmy inc"}) {
    P.write("compile_flags.txt", Lines);
    EXPECT_THAT(P.check().places(), ElementsAre("a.cpp:3")) << Lines.str();
  }
  P.write("compile_flags.txt", "-Imy inc\n");
  P.configure("compile: {add: [-Wall -DGPU]}");
  EXPECT_THAT(P.check().places(), ElementsAre("a.cpp:3"));
}

TEST_F(Builds, TakeMesonsPrecompiledHeadersBeforeTheyAreBuilt) {
  P.write("pch/all.h", "#define GPU\n");
  for (const auto &[Makes, Uses] :
       {std::pair("g++ -o a.p/all.h.gch",
                  "g++ -Ia.p -fpch-preprocess -include all.h"),
        {"clang++ -o a.p/all.h.pch",
         "clang++ -Ia.p -include-pch a.p/all.h.pch"}}) {
    build({{"pch/all.h", Makes + std::string(" -c pch/all.h")},
           {"a.cpp", Uses + std::string(" -I'my inc' -c a.cpp")}});
    const Outcome Result = P.check();
    EXPECT_EQ(Result.Status, 1) << Uses << Result.Err;
    EXPECT_THAT(Result.places(), ElementsAre("a.cpp:3")) << Uses;
  }
}

TEST_F(Builds, TakeAUnityBuildOutsideTheTree) {
  P.write("b.cpp", "int b() { return 1; }\n");
  P.write("CMakeLists.txt",
          "cmake_minimum_required(VERSION 3.20)\nproject(p CXX)\n"
          "add_library(p a.cpp b.cpp)\nadd_compile_definitions(GPU)\n"
          "include_directories(\"my inc\")\n");
  P.prepare("cmake -B ../unity -G Ninja -DCMAKE_UNITY_BUILD=ON "
            "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON");
  const Outcome Result = P.check({"-p", "../unity", "--fail-on-incomplete"});
  EXPECT_EQ(Result.Status, 1) << Result.Err;
  EXPECT_THAT(Result.places(), ElementsAre("a.cpp:3"));
}

TEST_F(Builds, TakeAPrecompiledHeaderOfGccs) {
  P.write("pch.h", "#define GPU\n#include <vector>\n");
  P.prepare("g++ -x c++-header pch.h -o pch.h.gch");
  expectFindingWith("g++ -Winvalid-pch -include pch.h -I'my inc'");
}

TEST_F(Builds, TakeNvcc) {
  P.write("includes.rsp", "-I\"my inc\"");
  const std::string Nvcc =
      "/none/bin/nvcc -forward-unknown-to-host-compiler -gencode "
      "arch=compute_80,code=sm_80 --expt-relaxed-constexpr -Xcudafe "
      "--diag_suppress=20012 -ccbin g++ -std c++17 -Xcompiler=-fPIC,-DGPU "
      "--options-file includes.rsp -isystem=/none";
  expectFindingWith(Nvcc);
  expectFindingWith("nvcc -DOTHER=1,GPU -I'my inc'");
  P.write("k.cu",
          Source +
              "__global__ void kernel(float *x) { x[threadIdx.x] = 1; }\n");
  expectFindingWith(Nvcc + " -x cu", "k.cu");
}

TEST_F(Builds, AnalyseWhatParsesOfObjectiveCAndNameWhatIsSkipped) {
  P.write("m.mm", Source + "#import <Metal/Metal.h>\n");
  P.write("s.S", "");
  build({{"m.mm", "clang++ -c m.mm" + Flags}, {"s.S", "as s.S"}});
  const Outcome Result = P.check();
  EXPECT_EQ(Result.Status, 1);
  EXPECT_THAT(Result.places(), ElementsAre("m.mm:3"));
  EXPECT_THAT(Result.Err,
              AllOf(HasSubstr("m.mm:5:9: warning: Clang needs the SDK"),
                    HasSubstr("s.S: note: skipped: not C or C++")));
}

TEST_F(Builds, AnalyseAFileListedTwiceInEachFormAndReportItOnce) {
  build({{"a.cpp", "c++ -I'my inc' -c a.cpp"},
         {"./a.cpp", "c++ -c ./a.cpp" + Flags},
         {"a.cpp", "c++ -fPIC -Da_EXPORTS -c a.cpp" + Flags}});
  const Outcome Result = P.check();
  EXPECT_THAT(Result.places(), ElementsAre("a.cpp:3"));
  EXPECT_THAT(Result.Err, HasSubstr("1 file analysed"));
}

TEST_F(Builds, SkipEntriesWithoutAFile) {
  build({{"a.cpp", "c++ -c a.cpp" + Flags},
         {"gen/made.cpp", "c++ -c gen/made.cpp"}});
  const Outcome Result = P.check();
  EXPECT_EQ(Result.Status, 1);
  EXPECT_THAT(
      Result.Err,
      HasSubstr("gen/made.cpp: note: skipped: deleted, or not generated yet"));
}

TEST_F(Builds, GiveAHeaderWithoutAnEntryItsNeighboursFlags) {
  build({{"a.cpp", "c++ -c a.cpp" + Flags}});
  P.write("alone.hpp", Source);
  EXPECT_THAT(P.check({"alone.hpp"}).places(), ElementsAre("alone.hpp:3"));
}

TEST_F(Builds, KeepTwoExecutablesWithOneNameApart) {
  const std::string Main = "#include <gpu.h>\nvoid grow(size_t);\nint main(int "
                           "n, char **) { grow(0); }\n";
  P.write("one/main.cpp", Main);
  P.write("two/main.cpp", Main);
  P.write("one/grow.cpp",
          "#include <gpu.h>\nvoid grow(size_t n) { if (n) ALLOCATE(n); }\n");
  P.write("two/grow.cpp",
          "#include <gpu.h>\nvoid grow(size_t n) { ALLOCATE(n); }\n");
  P.listInDatabase(
      {"one/main.cpp", "one/grow.cpp", "two/main.cpp", "two/grow.cpp"},
      {"c++", "-Imy inc"});
  const Outcome Result = P.check();
  EXPECT_THAT(Result.places(), ElementsAre("two/grow.cpp:2"));
  EXPECT_THAT(Result.Out, Not(HasSubstr("one/")));
}

TEST_F(Builds, FollowLinksAndKeepOddNames) {
  P.write("dépôt à part/é.cpp", Source);
  P.prepare("ln -s 'dépôt à part' link; ln -s . loop; ln -s project ../alias");
  build(
      {{P.path("../alias/link/é.cpp"), "c++ -c ../alias/link/é.cpp" + Flags}});
  for (const char *Command :
       {"backend-tidy check", "backend-tidy check link/é.cpp",
        "cd ../alias; backend-tidy check loop"})
    EXPECT_THAT(P.shell(Command).places(), ElementsAre("dépôt à part/é.cpp:3"))
        << Command;
}

TEST_F(Builds, ReadSourcesAsEditorsSaveThem) {
  P.write("a.cpp",
          "\xEF\xBB\xBF#include <gpu.h>\r\n// caf\xE9\r\n"
          "void f(const Floats &v) { ALLOCATE(v.size()); } // \xE9t\xE9\r\n"
          "void g(const Floats &v) { ALLOCATE(v.size()); } // NOLINT\r\n");
  expectFindingWith("c++" + Flags);
  for (const char *Format : {"--format=json", "--format=sarif"})
    EXPECT_TRUE(json::isUTF8(P.check({Format}).Out));
}

TEST_F(Builds, WarnWhenNoSinkIsSeen) {
  build({{"a.cpp", "c++ -I'my inc' -c a.cpp"}});
  const Outcome Result = P.check();
  EXPECT_EQ(Result.Status, 0);
  EXPECT_THAT(Result.Err, HasSubstr("warning: no sink was seen"));
  expectFindingWith("c++" + Flags);
  EXPECT_THAT(P.check().Err, Not(HasSubstr("no sink")));
}

} // namespace
} // namespace backend_tidy::tests
