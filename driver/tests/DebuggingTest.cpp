// The options with which a developer looks into the engine.
#include "driver/tests/Project.h"

using namespace llvm;
using namespace testing;

namespace backend_tidy::tests {
namespace {

class Debugging : public Test {
protected:
  void SetUp() override { writeBackend(P); }

  Project P;
};

TEST_F(Debugging, DumpsTheIROfTheFunctionAroundALine) {
  P.write("a.cpp", "int before() { return 0; }\nint twice(int n) {\n"
                   "  if (n < 0)\n    throw n;\n  return before() + n;\n}\n"
                   "int after() { return 0; }\n");
  const Outcome Result = P.run({"explain", "a.cpp:3", "--dump-ir"});
  EXPECT_EQ(Result.Status, 0);
  EXPECT_THAT(Result.Err, StartsWith("function twice(n), line 2\n"));
  EXPECT_EQ(StringRef(Result.Err).count("function "), 1U);
  EXPECT_THAT(Result.Err,
              AllOf(HasSubstr(": argument 0\n"), HasSubstr("; line 3\n"),
                    ContainsRegex("%[0-9]+ < %[0-9]+"), HasSubstr(": stop\n"),
                    HasSubstr(": call before()\n")));
}

TEST_F(Debugging, LogsEachStepOfTheSearchAndChangesNoResult) {
  const Outcome Logged = P.run({"explain", "gpu/pool.cpp:2", "--log-search"});
  EXPECT_EQ(Logged.Out, P.run({"explain", "gpu/pool.cpp:2"}).Out);
  for (const char *Step :
       {"query in 'grow' for vkCreateBuffer on line 2", "values: i64(bytes)\n",
        "'grow': its callers decide", "execute 'old'", "((*v).(length))",
        "'old': the path shows the fault", "'safe': no caller can give"})
    EXPECT_THAT(Logged.Err, HasSubstr(Step));
}

TEST_F(Debugging, CountsTheWorkByReasonAndFunctionEvenWithAWarmCache) {
  P.write("ops/heavy.cpp", "#include \"../gpu/pool.h\"\nvoid heavy(const "
                           "Floats &v, int k, int &n) {\n" +
                               repeated("if (k == {0}) n += {1};\n", 60'000) +
                               "grow(v.size()); }\n");
  const Outcome Plain = P.check();
  const Outcome Counted = P.check({"--statistics"});
  EXPECT_EQ(Counted.Out, Plain.Out);
  EXPECT_THAT(Counted.Err,
              AllOf(ContainsRegex(" 1 +[0-9]{6} +[0-9]+ +0 +0  step-budget\n"),
                    ContainsRegex(
                        " 3 +[0-9]+ +[0-9]+ +[1-9][0-9]* +[0-9]+  finished\n"),
                    ContainsRegex("function\n[ .0-9]+heavy\n")));
}

} // namespace
} // namespace backend_tidy::tests
