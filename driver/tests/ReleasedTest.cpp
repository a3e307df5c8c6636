// What users have stored with release 0.1.0 must work with this build. The
// files in testdata/released are as that release wrote them, and never change.
#include "driver/tests/Project.h"

using namespace llvm;
using namespace testing;

namespace backend_tidy::tests {
namespace {

class Released : public Test {
protected:
  void SetUp() override { P.copy(SOURCE_FOLDER "/testdata/released/project"); }

  Project P;
};

TEST_F(Released, ConfigurationAndBaselineOpenWhole) {
  EXPECT_THAT(P.check({"--format=json"}).origins(), SizeIs(5));
  const Outcome Result = P.check({"--baseline=baseline", "--report-stale"});
  EXPECT_EQ(Result.Status, 0) << Result.Out << Result.Err;
  EXPECT_EQ(P.check({"--write-baseline=now"}).Status, 0);
  EXPECT_EQ(P.read("now"), P.read("baseline"));
}

TEST_F(Released, JsonKeepsItsKeys) {
  const Outcome Result = P.check({"--format=json"});
  EXPECT_EQ(Result.json().getInteger("version"), 1);
  EXPECT_THAT(Result.incomplete(), IsEmpty());
  const json::Array Findings = Result.findings();
  ASSERT_THAT(Findings, Not(IsEmpty()));
  for (const StringRef Key :
       {"rule", "path", "line", "column", "message", "function", "fingerprint",
        "notes", "origins", "fixes"})
    EXPECT_TRUE(Findings.front().getAsObject()->get(Key)) << Key.str();
}

TEST_F(Released, AKeptReproducerFailsUntilTheCodeIsMended) {
  P.prepare(R"(mkdir kept; for file in run witness.cpp; do
  sed "s#@PROJECT@#$PWD#g; s#@BUILD@#$BUILD#g" \
    "$SOURCE/testdata/released/reproducer/$file" >"kept/$file"
done)");
  EXPECT_EQ(P.shell("sh kept/run").Status, 1);
  P.edit("gpu.cpp", "  const VkBufferCreateInfo",
         "  if (bytes == 0) return VK_NULL_HANDLE;\n"
         "  const VkBufferCreateInfo");
  EXPECT_EQ(P.shell("sh kept/run").Status, 0);
}

} // namespace
} // namespace backend_tidy::tests
