// --fix, on the command line and in clang-tidy.
#include "driver/tests/Project.h"

#include <filesystem>
#include <unistd.h>

using namespace llvm;
using namespace testing;
namespace fs = std::filesystem;

namespace backend_tidy::tests {
namespace {

constexpr StringLiteral Head = "#include <c10/core/TensorImpl.h>\r\n"
                               "void f(c10::TensorImpl *t, const "
                               "c10::VariableVersion &saved, bool allow) {\r\n";
constexpr StringLiteral Before =
    "  t->shallow_copy_and_detach(0, true); // caf\xE9\r\n"
    "  t->shallow_copy_and_detach({}, true);\r\n"
    "  auto copy = t->shallow_copy_and_detach(0, true);\r\n"
    "  copy->set_version_counter(saved);\r\n"
    "  copy->set_allow_tensor_metadata_change(allow);\r\n"
    "  auto late = t->shallow_copy_and_detach(saved, true);\r\n"
    "  const bool known_later = late->dim() > 0;\r\n"
    "  late->set_allow_tensor_metadata_change(known_later);\r\n"
    "}\r\n";
constexpr StringLiteral After =
    "  t->shallow_copy_and_detach(0, true); // caf\xE9\r\n"
    "  t->shallow_copy_and_detach({}, true);\r\n"
    "  auto copy = t->shallow_copy_and_detach(saved, allow);\r\n"
    "  auto late = t->shallow_copy_and_detach(saved, true);\r\n"
    "  const bool known_later = late->dim() > 0;\r\n"
    "  late->set_allow_tensor_metadata_change(known_later);\r\n"
    "}\r\n";

class Fix : public Test {
protected:
  void SetUp() override { P.write("a.cpp", Head + Before); }

  Project P;
};

TEST_F(Fix, AppliesOnlyWhatIsSafe) {
  fs::permissions(P.path("a.cpp"), fs::perms::owner_all);
  EXPECT_THAT(P.check({"--fix"}).Err, HasSubstr("4 findings, 1 fixed"));
  EXPECT_EQ(P.read("a.cpp"), (Head + After).str());
  EXPECT_EQ(fs::status(P.path("a.cpp")).permissions(), fs::perms::owner_all);
  const Outcome Again = P.check({"--fix"});
  EXPECT_THAT(Again.Err, HasSubstr("3 findings, 0 fixed"));
  EXPECT_THAT(Again.Out, HasSubstr("'/*version_counter=*/'"));
  EXPECT_THAT(Again.Out, HasSubstr("'t->version_counter()'"));
}

TEST_F(Fix, MovesNothingAcrossADirective) {
  const std::string Text =
      (Head + "  auto copy = t->shallow_copy_and_detach(0, true);\n"
              "#ifndef LEAN\n  copy->set_version_counter(saved);\n#endif\n}\n")
          .str();
  P.write("a.cpp", Text);
  EXPECT_THAT(P.check({"--fix"}).Err, HasSubstr("1 finding, 0 fixed"));
  EXPECT_EQ(P.read("a.cpp"), Text);
}

TEST_F(Fix, KeepsHardLinks) {
  fs::create_hard_link(P.path("a.cpp"), P.path("../twin"));
  EXPECT_EQ(P.check({"--fix"}).Status, 1);
  EXPECT_EQ(P.read("../twin"), (Head + After).str());
  EXPECT_EQ(fs::hard_link_count(P.path("a.cpp")), 2U);
}

TEST_F(Fix, KeepsTheOwner) {
  if (geteuid() != 0)
    GTEST_SKIP() << "only root can give a file away";
  P.prepare("chown 1234:5678 a.cpp");
  EXPECT_THAT(P.check({"--fix"}).Err, HasSubstr("1 fixed"));
  EXPECT_EQ(P.prepare("stat -c %u:%g a.cpp"), "1234:5678\n");
}

TEST_F(Fix, IsTheSameInClangTidy) {
  EXPECT_EQ(P.tidy({"--fix", "a.cpp"}).Status, 0);
  EXPECT_EQ(P.read("a.cpp"), (Head + After).str());
}

TEST_F(Fix, LeavesTheFileWholeWhenWritingFails) {
  const std::string Long = (Head + Before).str() + std::string(1 << 16, '\n');
  P.write("a.cpp", Long);
  const Outcome Result =
      P.execute({"prlimit", "--fsize=16384", BUILD_FOLDER "/bin/backend-tidy",
                 "check", "--fix"});
  EXPECT_EQ(Result.Status, 2);
  EXPECT_THAT(Result.Err, HasSubstr("cannot fix 'a.cpp', which is unchanged"));
  EXPECT_EQ(P.read("a.cpp"), Long);
  EXPECT_EQ(std::distance(fs::directory_iterator(P.path("")), {}), 2);
}

TEST_F(Fix, ReportsTheOldCallThatHeadersReject) {
  P.write("a.cpp", Head + "  t->shallow_copy_and_detach();\n}\n");
  const Outcome Result = P.check();
  EXPECT_THAT(Result.places(), ElementsAre("a.cpp:3"));
  EXPECT_THAT(
      Result.Out,
      HasSubstr(
          "'t->version_counter(), /*allow_tensor_metadata_change=*/true'"));
  EXPECT_THAT(P.tidy({"a.cpp"}).places(), ElementsAre("a.cpp:3"));
}

} // namespace
} // namespace backend_tidy::tests
