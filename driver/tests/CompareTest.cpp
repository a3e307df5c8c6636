// scripts/compare, which holds a project's findings against their labels.
#include "driver/tests/Project.h"

using namespace llvm;
using namespace testing;

namespace backend_tidy::tests {
namespace {

class Compare : public Test {
protected:
  void SetUp() override {
    writeBackend(P);
    P.listInDatabase({"gpu/pool.cpp", "ops/old.cpp"},
                     {"c++", "-MD", "-MF", "a.d"});
  }

  [[nodiscard]] Outcome compare(const Twine &Arguments) const {
    return P.shell("$SOURCE/scripts/compare --program $BUILD/bin/backend-tidy "
                   "--compiler " LLVM_TOOLS_FOLDER "/clang++ " +
                   Arguments);
  }
  [[nodiscard]] Outcome withLabels(const Twine &Rows) const {
    P.write(
        "../labels.csv",
        "\xEF\xBB\xBF# Labels.\r\nProject, commit,place,rule,verdict\r\n\r\n" +
            Rows);
    return compare("--labels ../labels.csv toy=.");
  }

  Project P;
};

constexpr StringLiteral Known =
    "toy,1,gpu/pool.cpp:2,vulkan-zero-size-allocation,TRUE\n";

TEST_F(Compare, PassesTheSameFindingsAndWritesNothing) {
  const std::string Before = P.prepare("find . -type f | sort");
  const Outcome Result = withLabels(Known);
  EXPECT_EQ(Result.Status, 0) << Result.Err;
  EXPECT_THAT(
      Result.Out,
      MatchesRegex("toy: 1 found, 0 gained, 0 lost; 0 of 1 sinks unfinished; "
                   "[.0-9]+ s of CPU, [.0-9]+ times a plain parse\n"));
  EXPECT_EQ(P.prepare("find . -type f | sort"), Before);
}

TEST_F(Compare, FailsForAGainedFindingOrALostTrueOne) {
  const Outcome Gained = withLabels("toy,1,,,\n");
  EXPECT_EQ(Gained.Status, 1);
  EXPECT_THAT(Gained.Out, HasSubstr("gained gpu/pool.cpp:2 [vulkan-zero-"));
  const Outcome Lost = withLabels(Known + "toy,1,a.cpp:1,rule,true\n");
  EXPECT_EQ(Lost.Status, 1);
  EXPECT_THAT(Lost.Out, HasSubstr("lost a.cpp:1 [rule], labelled true"));
  EXPECT_EQ(withLabels(Known + "toy,1,a.cpp:1,rule,false\n").Status, 0);
}

TEST_F(Compare, NamesABadRowAndAnUnknownProject) {
  EXPECT_THAT(withLabels("toy,1,a.cpp:1,rule,maybe\n").Err,
              HasSubstr("labels.csv:4: a row needs"));
  const Outcome Unknown = compare("toy=.");
  EXPECT_EQ(Unknown.Status, 2);
  EXPECT_THAT(Unknown.Err, HasSubstr("with one of: pytorch"));
}

} // namespace
} // namespace backend_tidy::tests
