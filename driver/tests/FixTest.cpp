// --fix, on the command line and in clang-tidy.
#include "driver/tests/Project.h"

#include <filesystem>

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
    "  t->shallow_copy_and_detach(/*version_counter=*/0, true); // caf\xE9\r\n"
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
  EXPECT_THAT(P.check({"--fix"}).Err, HasSubstr("4 findings, 2 fixed"));
  EXPECT_EQ(P.read("a.cpp"), (Head + After).str());
  EXPECT_EQ(fs::status(P.path("a.cpp")).permissions(), fs::perms::owner_all);
  const Outcome Again = P.check({"--fix"});
  EXPECT_THAT(Again.Err, HasSubstr("2 findings, 0 fixed"));
  EXPECT_THAT(Again.Out, HasSubstr("'t->version_counter()'"));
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
