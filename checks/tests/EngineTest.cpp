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
  std::string Text =
      "#include \"helpers.cpp\"\n#include \"roots.cpp\"\n#include <cstdio>\n"
      "void sink(unsigned id, unsigned size) { if (size == 0) "
      "std::printf(\"%u\\n\", id); }\n"
      "int main() { for (auto root : {";
  for (unsigned I = 0; I < ProgramGenerator::RootCount; ++I)
    Text += "root" + utostr(I) + ", ";
  const std::string Max = utostr(ProgramGenerator::MaxSize);
  return Text + "}) for (int a = 0; a <= " + Max +
         "; ++a) for (int b = 0; b <= " + Max + "; ++b)\n" +
         "for (bool flag : {false, true}) try { root(Ints(a), Ints(b), flag); "
         "} catch (int) {} }\n";
}

class GeneratedProgram : public TestWithParam<unsigned> {};

TEST_P(GeneratedProgram, ReportsExactlyTheSinksThatGetZeroWhenRun) {
  const ProgramGenerator Program(GetParam());
  const Project P;
  P.configure("sinks: [{function: sink, argument: 1}]");
  P.write("program.h", "#pragma once\n" + Program.Header);
  P.write("helpers.cpp", Program.Helpers);
  P.write("roots.cpp", Program.Roots);
  P.write("main.txt", exhaustiveDriver());
  const Outcome Built = P.execute({LLVM_TOOLS_FOLDER "/clang++", "-w", "-xc++",
                                   "main.txt", "-o", "program"});
  ASSERT_EQ(Built.Status, 0) << Built.Err;
  const Outcome Ran = P.execute({"./program"});
  std::set<std::string> Observed;
  for (const StringRef Id : split(StringRef(Ran.Out).trim(), '\n'))
    Observed.emplace(Id);

  const Outcome Checked = P.check();
  std::set<std::string> Reported;
  for (const StringRef Line : split(Checked.Out, '\n'))
    if (const StringRef Call = Line.split("| sink(").second; !Call.empty())
      Reported.emplace(Call.split(',').first);
  EXPECT_EQ(Reported, Observed)
      << Checked.Err << Program.Helpers << Program.Roots;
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

TEST(Engine, SaysWhenTheBudgetCutItShort) {
  const Outcome Result =
      checkCode("void f0(size_t n) { ALLOCATE(n); }\n" +
                repeat(40,
                       [](auto &I, auto &Before) {
                         return "void f" + I + "(size_t n) { f" + Before +
                                "(n * 3); f" + Before + "(n + n / 2); }\n";
                       }) +
                "void root() { f40(1); }");
  EXPECT_EQ(Result.Status, 0);
  EXPECT_THAT(Result.Err,
              HasSubstr("a.cpp:2:21: warning: the step budget ran out"));
}

TEST(Engine, SkippedGuardIsReportedAsABudgetAndNotAsAFault) {
  const Outcome Result =
      checkCode("void step(); void heavy(const Floats &v) {\n" +
                repeat(60000, [](auto &, auto &) { return "step();"; }) +
                "if (v.empty()) throw 1; }\nvoid f(const Floats &v) { "
                "heavy(v); ALLOCATE(v.size()); }");
  EXPECT_EQ(Result.Status, 0);
  EXPECT_THAT(Result.Err, HasSubstr("the step budget ran out"));
}

} // namespace
} // namespace backend_tidy::tests
