// `init`, on projects in each state.
#include "driver/tests/Project.h"

using namespace testing;

namespace backend_tidy::tests {
namespace {

TEST(Init, WritesSettingsThatChangeNothingAndAllWork) {
  const Project P;
  writeBackend(P);
  const std::string Before = P.check().Out;
  EXPECT_THAT(P.run({"init"}).Out,
              AllOf(HasSubstr("Wrote .backend-tidy.yaml"),
                    HasSubstr("Wrote .clangd"), HasSubstr("4 files")));
  EXPECT_EQ(P.check().Out, Before);
  P.prepare("sed -i -E 's/^# ([a-z-]+: )/\\1/' .backend-tidy.yaml");
  EXPECT_THAT(P.read(".backend-tidy.yaml"), HasSubstr("\nsinks: "));
  EXPECT_EQ(P.check().Out, Before);
}

TEST(Init, OverwritesNothing) {
  const Project P;
  P.configure("strict: true\n");
  P.write(".clangd", "Index: {Background: Skip}\n");
  const Outcome Result = P.run({"init"});
  EXPECT_EQ(Result.Status, 0);
  EXPECT_THAT(Result.Out, HasSubstr("add this to its end:\n\n---\n"));
  EXPECT_EQ(P.read(".backend-tidy.yaml"), "strict: true\n");
  EXPECT_EQ(P.read(".clangd"), "Index: {Background: Skip}\n");
}

TEST(Init, SaysHowToMakeADatabase) {
  const Project P;
  P.remove("compile_flags.txt");
  P.write("setup.py", "");
  EXPECT_THAT(P.run({"init"}).Out,
              AllOf(HasSubstr("bear -- "), Not(HasSubstr("cmake"))));
  P.remove("setup.py");
  P.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.20)\nproject(p "
                            "CXX)\nadd_library(p p.cpp)\n");
  P.write("p.cpp", "");
  P.prepare("eval \"$(backend-tidy init | grep '^  cmake')\"");
  EXPECT_THAT(P.run({"init"}).Out,
              HasSubstr("Found build/compile_commands.json, with 1 file"));
  EXPECT_THAT(P.read(".clangd"), HasSubstr("CompilationDatabase: \"build\""));
}

TEST(Init, FindsADatabaseElsewhereAndNamesMissingHeaders) {
  const Project P;
  P.write(
      "a.cpp",
      "#include \"gen/shaders.h\"\n#include <sdk/api.h>\n#include <stub.h>\n"
      "#ifdef _WIN32\n#include <windows.h>\n#endif\n");
  P.write("b.cpp", "#include \"gen/shaders.h\"\n");
  P.listInDatabase({"a.cpp", "b.cpp"});
  P.configure("compile: {stub-includes: stub.h}\n");
  P.prepare("git init -q; mkdir out sub; mv build 'out/my \"debug\"'");
  const std::string Said = P.prepare("cd sub; backend-tidy init");
  EXPECT_THAT(Said, HasSubstr(":\n  gen/shaders.h, for ../a.cpp and 1 other\n"
                              "  sdk/api.h, for ../a.cpp\n\n"));
  EXPECT_THAT(Said, HasSubstr(R"(check -p "../out/my \"debug\"" --staged)"));
  EXPECT_THAT(P.read(".clangd"),
              HasSubstr(R"(CompilationDatabase: "out/my \"debug\"")"));
}

} // namespace
} // namespace backend_tidy::tests
