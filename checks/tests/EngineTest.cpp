// The engine against concrete execution, and on code built to exhaust it.
#include "checks/tests/ProgramGenerator.h"
#include "driver/tests/Project.h"

#include "llvm/ADT/StringExtras.h"

#include <set>

using namespace llvm;
using namespace testing;

namespace backend_tidy::tests {
namespace {

/// A program that prints the id of each sink that ever gets a zero.
std::string exhaustiveDriver() {
  std::string Text = "#define IS_RUN\n#include \"helpers.cpp\"\n#include "
                     "\"roots.cpp\"\n#include <cstdio>\n"
                     "unsigned unknown;\n"
                     "void sink(unsigned id, unsigned size) { if (size == 0) "
                     "std::printf(\"%u\\n\", id); }\n"
                     "unsigned outside() { return unknown; }\n"
                     "int main() { for (unknown = 0; unknown <= 8; ++unknown) "
                     "for (auto root : {";
  for (unsigned I = 0; I < ProgramGenerator::RootCount; ++I)
    Text += "root" + utostr(I) + ", ";
  const std::string Max = utostr(ProgramGenerator::MaxSize);
  return Text + "}) for (int a = 0; a <= " + Max +
         "; ++a) for (int b = 0; b <= " + Max + "; ++b)\n" +
         "for (bool flag : {false, true}) try { root(Ints(a), Ints(b), flag); "
         "} catch (int) {} }\n";
}

class GeneratedProgram : public TestWithParam<unsigned> {
protected:
  using Ids = std::set<std::string>;

  void write(const ProgramGenerator &Program) {
    P.configure("sinks: [{function: sink, argument: 1}]");
    P.write("program.h", "#pragma once\n" + Program.Header);
    P.write("helpers.cpp", Program.Helpers);
    P.write("roots.cpp", Program.Roots);
    Text = Program.Helpers + Program.Roots;
  }

  /// The sinks that get a zero when the program runs on every input.
  Ids observed() {
    P.write("main.txt", exhaustiveDriver());
    const Outcome Built = P.execute({LLVM_TOOLS_FOLDER "/clang++", "-w",
                                     "-xc++", "main.txt", "-o", "program"});
    EXPECT_EQ(Built.Status, 0) << Built.Err;
    const Outcome Ran = P.execute({"./program"});
    Ids Found;
    for (const StringRef Id : split(StringRef(Ran.Out).trim(), '\n'))
      Found.emplace(Id);
    return Found;
  }

  Ids reported() {
    const Outcome Checked = P.check();
    Text += Checked.Err;
    Ids Found;
    for (const StringRef Line : split(Checked.Out, '\n'))
      if (const StringRef Call = Line.split("| sink(").second; !Call.empty())
        Found.emplace(Call.split(',').first);
    return Found;
  }

  Project P;
  std::string Text; ///< To show on a failure.
};

TEST_P(GeneratedProgram, ReportsExactlyTheSinksThatGetZeroWhenRun) {
  write(ProgramGenerator(GetParam()));
  const Ids Reported = reported();
  EXPECT_EQ(Reported, observed()) << Text;
}

TEST_P(GeneratedProgram, ReportsNoSoundSinkBesideUnknownsLoopsAndFields) {
  write(ProgramGenerator(GetParam(), /*IsInexact=*/true));
  const Ids Reported = reported();
  EXPECT_THAT(Reported, AllOf(Not(IsEmpty()), IsSubsetOf(observed()))) << Text;
}

TEST_P(GeneratedProgram, LosesNoFindingToACallerThatGuardsNothing) {
  write(ProgramGenerator(GetParam(), /*IsInexact=*/true));
  const Ids Before = reported();
  P.write(
      "callers.cpp",
      "#include \"program.h\"\n" +
          repeated("void root{0}(const Ints &, const Ints &, bool);\n"
                   "void caller{0}(const Ints &a, const Ints &b, bool flag) "
                   "{ root{0}(b, a, flag); }\n",
                   ProgramGenerator::RootCount));
  EXPECT_THAT(reported(), IsSupersetOf(Before)) << Text;
}

INSTANTIATE_TEST_SUITE_P(Seed, GeneratedProgram, Range(0U, 40U));

std::string repeat(
    unsigned Count,
    function_ref<std::string(const std::string &Own, const std::string &Before)>
        Piece) {
  std::string Text;
  for (unsigned I = 1; I <= Count; ++I)
    Text += Piece(utostr(I), utostr(I - 1));
  return Text;
}

Outcome checkCode(const Twine &Code) {
  const Project P;
  P.write("a.cpp", Prelude + Code);
  return P.check();
}

TEST(Engine, MergesThousandsOfBranches) {
  const Outcome Result =
      checkCode("void f(const Floats &v, const int *on) { size_t n = 0;\n" +
                repeat(5000,
                       [](auto &I, auto &) {
                         return "if (on[" + I + "]) n = " + I + ";\n";
                       }) +
                "ALLOCATE(v.size());\nALLOCATE(n + 1); }");
  EXPECT_THAT(Result.places(), ElementsAre("a.cpp:5003"));
}

TEST(Engine, FollowsALongChainOfCalls) {
  const Outcome Result =
      checkCode("void f0(size_t n) { ALLOCATE(n); }\nsize_t g0(const Floats "
                "&v) { return v.size(); }\n" +
                repeat(200,
                       [](auto &I, auto &Before) {
                         return "void f" + I + "(size_t n) { f" + Before +
                                "(n); }\nsize_t g" + I +
                                "(const Floats &v) { return g" + Before +
                                "(v); }\n";
                       }) +
                "void root(const Floats &v) { f200(g200(v)); }");
  EXPECT_THAT(Result.places(), ElementsAre("a.cpp:2"));
}

TEST(Engine, SharesTheWorkOfExponentiallyManyPaths) {
  const Outcome Result =
      checkCode("void f0(size_t n) { ALLOCATE(n); }\n" +
                repeat(40,
                       [](auto &I, auto &Before) {
                         return "void f" + I + "(size_t n) { f" + Before +
                                "(n); f" + Before + "(n); }\n";
                       }) +
                "void root(const Floats &v) { f40(v.size()); }");
  EXPECT_THAT(Result.places(), ElementsAre("a.cpp:2"));
}

TEST(Engine, MergesExponentiallyManyValues) {
  const std::string Chain = "void f0(size_t n) { ALLOCATE(n); }\n" +
                            repeat(40, [](auto &I, auto &Before) {
                              return "void f" + I + "(size_t n) { f" + Before +
                                     "(n * 3); f" + Before + "(n + n / 2); }\n";
                            });
  const Outcome Sound = checkCode(Chain + "void root() { f40(1); }");
  EXPECT_EQ(Sound.Status, 0);
  EXPECT_THAT(Sound.Err, Not(HasSubstr("warning")));
  EXPECT_THAT(checkCode(Chain + "void root(const Floats &v) { f40(v.size()); }")
                  .places(),
              ElementsAre("a.cpp:2"));
}

TEST(Engine, SkippedGuardIsReportedAsABudgetAndNotAsAFault) {
  const Outcome Result = checkCode(
      "int k, n; void heavy(const Floats &v) {\n" +
      repeat(60000,
             [](auto &I, auto &) { return "if (k == " + I + ") ++n;"; }) +
      "if (v.empty()) throw 1; }\nvoid f(const Floats &v) { "
      "heavy(v); ALLOCATE(v.size()); }");
  EXPECT_EQ(Result.Status, 0);
  EXPECT_THAT(Result.Err, HasSubstr("the step budget ran out"));
}

} // namespace
} // namespace backend_tidy::tests
