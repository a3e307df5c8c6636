// Input far beyond the usual, and runs that the machine cuts short.
#include "driver/tests/Project.h"

using namespace llvm;
using namespace testing;

namespace backend_tidy::tests {
namespace {

class Limits : public Test {
protected:
  [[nodiscard]] Outcome checkCode(const Twine &Code) const {
    P.write("a.cpp", Prelude + Code);
    return P.check();
  }

  Project P;
};

TEST_F(Limits, FollowACallChain200Deep) {
  const std::string Chain = "void f0(size_t n) { ALLOCATE(n); }\n" +
                            repeated("void f{1}(size_t n) { f{0}(n); }\n", 200);
  EXPECT_THAT(
      checkCode(Chain + "void top(const Floats &v) { f200(v.size()); }\n")
          .places(),
      ElementsAre("a.cpp:2"));
  EXPECT_EQ(
      checkCode(Chain + "void top(const Floats &v) { f200(v.size() + 1); }\n")
          .Status,
      0);
}

TEST_F(Limits, FollowAValueUpFrom200Calls) {
  EXPECT_THAT(
      checkCode(
          "void top(size_t n) { ALLOCATE(n); }\n"
          "size_t f0(const Floats &v) { return v.size(); }\n" +
          repeated("size_t f{1}(const Floats &v) { return f{0}(v); }\n", 200) +
          "void g(const Floats &v) { top(f200(v)); }\n")
          .places(),
      ElementsAre("a.cpp:2"));
}

TEST_F(Limits, FollowRecursion) {
  EXPECT_THAT(
      checkCode("void odd(size_t n, int k);\n"
                "void even(size_t n, int k) { if (k) { odd(n, k - 1); odd(n, k "
                "/ 2); } else ALLOCATE(n); }\n"
                "void odd(size_t n, int k) { even(n, k); even(n * 2, k); "
                "odd(n, k + 1); }\n"
                "void top(const Floats &v, int k) { even(v.size(), k); }\n")
          .places(),
      ElementsAre("a.cpp:3"));
}

TEST_F(Limits, Take5000BranchesOfEachKind) {
  for (const std::string &Body :
       {repeated("if (k == {0}) n += {1};\n", 5000),
        repeated("if (k == {0}) return;\n", 5000),
        repeated("if (k == {0}) n = {1}; else\n", 5000) + ";",
        "switch (k) {" + repeated("case {0}: n = {1}; break;\n", 5000) + "}"}) {
    const Outcome Result =
        checkCode("void grow(size_t n) { ALLOCATE(n); }\n"
                  "void f(const Floats &v, int k) { size_t n = v.size();\n" +
                  Body + "grow(n); }\n");
    EXPECT_LE(Result.Status, 1) << Result.Err;
    // It finds the fault, or says that it has given up.
    EXPECT_THAT(Result.Out + Result.Err,
                AnyOf(HasSubstr("can be 0"), HasSubstr("0 of 1 sink checked")));
  }
}

TEST_F(Limits, GoOnPastACallThatIsTooHeavy) {
  const Outcome Result = checkCode(
      "struct Table { int at[64]; };\n"
      "void churn(Table &t, int k) {\n" +
      repeated("for (int i = 0; i < k; ++i) if (t.at[i] > {0}) t.at[k] = i;\n",
               300) +
      "}\nvoid top(const Floats &v, Table &t, int k) {\n"
      "  churn(t, k); churn(t, k + 1); ALLOCATE(v.size()); }\n");
  EXPECT_THAT(Result.places(), ElementsAre("a.cpp:306"));
}

TEST_F(Limits, SeeTheGuardOfAValueThatIsTooLargeToSolve) {
  const Outcome Result =
      checkCode("void f(const Floats &v, const int *k) { size_t n = 0;\n" +
                repeated("if (k[{0}] > {0}) n += v.size();\n", 450) +
                "if (n != 0) ALLOCATE(n); }\n");
  EXPECT_EQ(Result.Status, 0);
  EXPECT_THAT(Result.Err, HasSubstr("1 of 1 sink checked"));
}

TEST_F(Limits, SpendNothingOnAHash) {
  EXPECT_THAT(
      checkCode(
          "void f(const Floats &v, const size_t *k) { size_t h = v.size();\n" +
          repeated("h = (h ^ k[{0}]) * 0x100000001b3; h ^= h >> 29;\n", 12) +
          "if (h == 12345) ALLOCATE(v.size()); }\n")
          .places(),
      SizeIs(1));
}

TEST_F(Limits, StoreThroughAPointerWithManyTargets) {
  const std::string Targets =
      "void f(const Floats &v, int k) { size_t first = 4, other = 4, *p = "
      "&first;\n" +
      repeated("size_t n{0}; if (k == {0}) p = &n{0};\n", 1000) +
      "*p = v.size();\n";
  EXPECT_THAT(
      checkCode(Targets + "ALLOCATE(other);\nif (k == 999) ALLOCATE(n999); }\n")
          .places(),
      ElementsAre("a.cpp:1005"));
}

TEST_F(Limits, NameTenUnfinishedSinksAndCountTheRest) {
  const Outcome Result =
      checkCode("void f(const Floats &v, int k, int &n) {\n" +
                repeated("if (k == {0}) n += {1};\n", 60'000) +
                repeated("ALLOCATE(v.size() + {0});\n", 13) + "}\n");
  EXPECT_EQ(StringRef(Result.Err).count("budget"), 10U) << Result.Err;
  EXPECT_THAT(Result.Err, HasSubstr("likewise at 3 more places"));
  EXPECT_EQ(P.check({"--format=json"}).json().getArray("incomplete")->size(),
            13U);
}

TEST_F(Limits, RefuseAConfigurationBeyondThem) {
  writeBackend(P);
  for (const auto &[Text, Said] :
       std::vector<std::pair<std::string, std::string>>{
           {repeated("# A comment.\n", 100'000), "1 MiB at most"},
           {"exclude: " + repeated("[", 100'000), "nested more than 16 deep"},
           {"exclude: " + repeated("[", 20) + repeated("]", 20),
            "nested more than 16 deep"},
           {"exclude: &self [*self]", "nested more than 16 deep"},
           {"a0: &a0 [x]\n" +
                repeated("a{1}: &a{1} [*a{0}, *a{0}, *a{0}, *a{0}, *a{0}]\n",
                         12),
            "more than 100000 values"}}) {
    P.configure(Text);
    const Outcome Result = P.check();
    EXPECT_EQ(Result.Status, 2);
    EXPECT_THAT(Result.Err, HasSubstr(Said));
  }
  P.configure("exclude:\n" +
              repeated("  - **/**/**/**/**/**/**/**/third_party{0}\n", 5000));
  P.prepare("sed -i -E \"s/- (.*)/- '\\1'/\" .backend-tidy.yaml");
  EXPECT_EQ(P.check().Status, 1);
}

TEST_F(Limits, AFullOrReadOnlyDiskDamagesNothing) {
  writeBackend(P);
  if (P.shell("mkdir disk; unshare --map-root-user --mount mount -t tmpfs none "
              "disk")
          .Status != 0)
    GTEST_SKIP() << "this user cannot mount a small disk";
  const std::string Expected = P.check().Out;
  const auto OnDisk = [&](const Twine &Script) {
    P.write("../script", "mount -t tmpfs -o size=64k none disk\n" + Script);
    return P.shell("unshare --map-root-user --mount bash ../script");
  };
  const std::string Fill = "cat /dev/zero >disk/filler 2>/dev/null\n";
  for (const std::string &Before :
       {std::string(), Fill,
        std::string("mkdir disk/entries; mount -o remount,ro disk\n")}) {
    const Outcome Result =
        OnDisk(Before + "backend-tidy check --cache-dir disk");
    EXPECT_EQ(Result.Status, 1) << Result.Err;
    EXPECT_EQ(Result.Out, Expected);
  }

  const Outcome Result =
      OnDisk("echo backend-tidy-baseline 1 >disk/b\n" + Fill +
             "backend-tidy check --write-baseline disk/b; echo $?\n"
             "backend-tidy check -o disk/out; echo $?\n"
             "TMPDIR=$PWD/disk backend-tidy verify >/dev/null; test $? -le 2\n"
             "cat disk/b; ls disk");
  EXPECT_EQ(Result.Out, "2\n2\nbackend-tidy-baseline 1\nb\nfiller\nout\n")
      << Result.Err;
  EXPECT_THAT(Result.Err, HasSubstr("No space left"));
}

TEST_F(Limits, AnInterruptLeavesNoProcessAndNoFolder) {
  P.write("a.cpp",
          Prelude + "#include <cstdlib>\nvoid f(const Floats &v) {\n"
                    "  std::system(\"sleep 600 & echo $! >$STARTED; wait\");\n"
                    "  ALLOCATE(v.size());\n}\n");
  for (const StringRef Signal : {"INT", "TERM"})
    EXPECT_EQ(
        P.prepare("set -m; mkdir -p ../tmp; rm -f ../started\n"
                  "STARTED=$PWD/../started TMPDIR=$PWD/../tmp backend-tidy "
                  "verify & run=$!\n"
                  "until [ -s ../started ]; do kill -0 $run; sleep 0.1; done\n"
                  "kill -" +
                  Signal +
                  " $run; wait $run || kill -l $?\n"
                  "for try in {1..100}; do\n"
                  "  grep -qs '^State:.[^Z]' /proc/$(<../started)/status || "
                  "exec ls ../tmp\n"
                  "  sleep 0.1\ndone; echo left running"),
        Signal.str() + "\n");
  P.edit("a.cpp", "std::system", "(void)");
  EXPECT_EQ(P.check().Status, 1);
}

} // namespace
} // namespace backend_tidy::tests
