// Headers are parsed once for many files, and no finding may depend on that.
#include "driver/support/Files.h"
#include "driver/tests/Project.h"

#include <filesystem>

using namespace llvm;
using namespace testing;
namespace fs = std::filesystem;

namespace backend_tidy::tests {
namespace {

class Sharing : public Test {
protected:
  /// Large enough to be worth precompiling.
  void writeHeader(StringRef Name, const Twine &Code) const {
    P.write(Name, "#pragma once\n" + Prelude + Code + "\n//" +
                      std::string(600'000, '.') + "\n");
  }

  [[nodiscard]] std::vector<fs::path> precompiled() const {
    std::vector<fs::path> All;
    for (const fs::path &Entry :
         fs::directory_iterator(P.path("../cache/backend-tidy/entries")))
      if (Entry.extension() == ".pch")
        All.push_back(Entry);
    return All;
  }

  /// Those of a run that shares headers, and equals one that shares nothing.
  [[nodiscard]] Strings places() const {
    const Outcome Shared = P.check();
    const Outcome Plain = P.check({"--no-cache"});
    EXPECT_EQ(Shared.Out, Plain.Out);
    EXPECT_EQ(Shared.Err, Plain.Err);
    EXPECT_THAT(precompiled(), Not(IsEmpty()));
    return Shared.places();
  }

  /// Two files that include \p Lines, so that those are shared, and \p Odd.
  void writeUsers(const Twine &Lines, const Twine &Odd) const {
    P.write("a.cpp", Lines);
    P.write("b.cpp", Lines);
    P.write("odd.cpp", Odd);
  }

  Project P;
};

constexpr StringLiteral CallsReserve =
    "void f(const Floats &v) { reserve(v.size()); }\n";

TEST_F(Sharing, KeepsFindingsInsideAHeader) {
  writeHeader("pool.h",
              "inline void g(const Floats &v) { ALLOCATE(v.size()); }\n"
              "inline void reserve(size_t n) { ALLOCATE(n); }");
  writeUsers("#include \"pool.h\"\n", "#include \"pool.h\"\n" + CallsReserve);
  EXPECT_THAT(places(), ElementsAre("pool.h:3", "pool.h:4"));
}

TEST_F(Sharing, HeedsAMacroThatAHeaderTests) {
  writeHeader("pool.h", "inline void reserve(size_t n) {\n#ifndef UNCHECKED\n"
                        "if (n == 0) return;\n#endif\nALLOCATE(n); }");
  writeUsers("#include \"pool.h\"\n",
             "#define UNCHECKED\n#include \"pool.h\"\n" + CallsReserve);
  EXPECT_THAT(places(), ElementsAre("pool.h:7"));
  // The form that a caller gets is the one in its own file.
  writeUsers("#define UNCHECKED\n#include \"pool.h\"\n",
             "#include \"pool.h\"\n" + CallsReserve);
  EXPECT_THAT(places(), IsEmpty());
}

TEST_F(Sharing, HeedsAMacroThatReplacesAWordOfCode) {
  writeHeader("pool.h", "constexpr size_t none = 0, some = 4;\n");
  writeHeader("use.h", "#include \"pool.h\"\n"
                       "static void reserve(size_t n) { ALLOCATE(n + some); }");
  writeUsers("#include \"use.h\"\n",
             "#include \"pool.h\"\n#define some none\n#include \"use.h\"\n" +
                 CallsReserve);
  EXPECT_THAT(places(), ElementsAre("use.h:4"));
}

TEST_F(Sharing, HeedsTheOrderOfIncludes) {
  writeHeader("checks.h", "#define CHECKED");
  writeHeader("pool.h", "inline void reserve(size_t n) {\n#ifdef CHECKED\n"
                        "if (n == 0) return;\n#endif\nALLOCATE(n); }");
  const std::string Safe = "#include \"checks.h\"\n#include \"pool.h\"\n";
  const std::string Unsafe = "#include \"pool.h\"\n#include \"checks.h\"\n";
  writeUsers(Safe, Unsafe + CallsReserve);
  EXPECT_THAT(places(), ElementsAre("pool.h:7"));
  writeUsers(Unsafe, Safe + CallsReserve);
  EXPECT_THAT(places(), IsEmpty());
}

TEST_F(Sharing, HeedsWhichDefinitionComesLast) {
  writeHeader("tight.h", "#undef MARGIN\n#define MARGIN 0");
  writeHeader("roomy.h", "#undef MARGIN\n#define MARGIN 4");
  writeUsers("#include \"tight.h\"\n#include \"roomy.h\"\n",
             "#include \"roomy.h\"\n#include \"tight.h\"\n"
             "void f(const Floats &v) { ALLOCATE(v.size() + MARGIN); }\n");
  EXPECT_THAT(places(), ElementsAre("odd.cpp:3"));
}

TEST_F(Sharing, KeepsTemplatesThatOnlyALibraryInstantiates) {
  P.configure("exclude: [vendor.h]");
  writeHeader(
      "pool.h",
      "#include <memory>\n"
      "template <class T> struct Pool { Pool(size_t n) { ALLOCATE(n); } };\n"
      "template <class T> void fill(const T &v) { ALLOCATE(v.size()); }");
  P.write("vendor.h", "#pragma once\n#include \"pool.h\"\n"
                      "inline void start(const Floats &v) { fill(v); }\n");
  writeUsers("#include \"vendor.h\"\n",
             "#include \"vendor.h\"\nvoid f(const Floats &v) { "
             "std::make_shared<Pool<int>>(v.size()); }\n");
  EXPECT_THAT(places(), ElementsAre("pool.h:4", "pool.h:5"));
}

TEST_F(Sharing, KeepsWhatALibrarysTemplatesInstantiate) {
  writeHeader("pool.h", "#include <algorithm>\n#include <functional>\n"
                        "struct Upload { template <class T> void "
                        "operator()(const T &v) { ALLOCATE(v.size()); } };\n"
                        "template <class T> struct Stage { void "
                        "operator()(const T &v) { ALLOCATE(v.size()); } };");
  writeUsers(
      "#include \"pool.h\"\n",
      "#include \"pool.h\"\nvoid f(const std::vector<Floats> &all) {\n"
      "std::for_each(all.begin(), all.end(), [](auto &v) { ALLOCATE(v.size()); "
      "});\n"
      "std::for_each(all.begin(), all.end(), Upload());\n"
      "std::function<void(const Floats &)> later = Stage<Floats>();\n"
      "std::for_each(all.begin(), all.end(), [](const Floats &) {}); }\n");
  EXPECT_THAT(places(), ElementsAre("odd.cpp:3", "pool.h:5", "pool.h:6"));
}

TEST_F(Sharing, KeepsTheLinkageAroundAnInclude) {
  writeHeader("all.h", "extern \"C\" {\n#include \"api.h\"\n}");
  P.write("api.h", "#pragma once\nvoid reserve(size_t n);\n");
  P.write("sink.cpp", Prelude + "extern \"C\" void reserve(size_t n) { "
                                "ALLOCATE(n); }\n");
  writeUsers("#include \"all.h\"\n", "#include \"all.h\"\n" + CallsReserve);
  EXPECT_THAT(places(), ElementsAre("sink.cpp:2"));
}

TEST_F(Sharing, DoesWithoutAHeaderThatCannotStandAlone) {
  P.write("first.h", "using Count = unsigned long;\n");
  writeHeader("pool.h", "inline void reserve(Count n) { ALLOCATE(n); }");
  const std::string Both = "#include \"first.h\"\n#include \"pool.h\"\n";
  writeUsers(Both, Both + CallsReserve);
  const Outcome Result = P.check();
  EXPECT_THAT(Result.places(), ElementsAre("pool.h:3"));
  EXPECT_THAT(Result.Err, HasSubstr("0 failed"));
}

TEST_F(Sharing, ServesFilesThatLackTheirSdk) {
  P.configure("allow-parse-errors: ['*']\ncompile: {stub-includes: [sdk.h]}\n");
  writeHeader("pool.h", "#include <sdk.h>\n"
                        "inline void reserve(size_t n) { ALLOCATE(n); }");
  writeUsers("#include \"pool.h\"\nstatic void g() { sdkInit(); }\n",
             "#include \"pool.h\"\nsdk::Stream stream;\n" + CallsReserve);
  EXPECT_THAT(places(), ElementsAre("pool.h:4"));
}

TEST_F(Sharing, RebuildsADamagedPrecompiledHeader) {
  writeHeader("pool.h", "inline void reserve(size_t n) { ALLOCATE(n); }");
  writeUsers("#include \"pool.h\"\n", "#include \"pool.h\"\n");
  EXPECT_THAT(places(), IsEmpty());
  const std::vector<fs::path> Built = precompiled();
  for (const fs::path &One : Built)
    fs::resize_file(One, 100);
  P.write("odd.cpp", "#include \"pool.h\"\n" + CallsReserve);
  EXPECT_THAT(places(), ElementsAre("pool.h:3"));
  EXPECT_GE(
      count_if(precompiled(),
               [](const fs::path &One) { return fs::file_size(One) > 100; }),
      Built.size());
}

TEST_F(Sharing, PrecompilesTheHeadersOfAnotherCheckout) {
  writeHeader("pool.h", "inline void reserve(size_t n) { ALLOCATE(n); }");
  writeUsers("#include \"pool.h\"\n", "#include \"pool.h\"\n");
  EXPECT_THAT(places(), IsEmpty());
  const Project Other;
  Other.copy(P.path(""));
  Other.write("odd.cpp", "#include \"pool.h\"\n" + CallsReserve);
  EXPECT_THAT(
      Other.check({"--cache-dir", P.path("../cache/backend-tidy")}).places(),
      ElementsAre("pool.h:3"));
  EXPECT_TRUE(any_of(precompiled(), [&](const fs::path &One) {
    return StringRef(readFile(One.string()).value_or(""))
        .contains(Other.path("pool.h"));
  }));
}

TEST_F(Sharing, ACrashCostsOneFile) {
  writeHeader("pool.h", "inline void reserve(size_t n) { ALLOCATE(n); }");
  writeUsers("#include \"pool.h\"\n", "#include \"pool.h\"\n" + CallsReserve);
  P.write("b.cpp", "#include \"pool.h\"\n#pragma clang __debug parser_crash\n");
  const Outcome Result = P.check();
  EXPECT_EQ(Result.Status, 2);
  EXPECT_THAT(Result.places(), ElementsAre("pool.h:3"));
  EXPECT_THAT(Result.Err, HasSubstr("b.cpp:1:1: error: the parser crashed"));
  EXPECT_THAT(Result.Err, HasSubstr("2 files analysed, 0 skipped, 1 failed"));
}

} // namespace
} // namespace backend_tidy::tests
