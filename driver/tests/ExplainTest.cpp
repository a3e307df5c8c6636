// `explain FILE:LINE`, for each reason why a line can be silent.
#include "driver/tests/Project.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace testing;

namespace backend_tidy::tests {
namespace {

class Explain : public Test {
protected:
  void SetUp() override {
    writeBackend(P);
    P.remove("ops/old.cpp");
  }

  void addCaller(const Twine &Code) const {
    P.write("ops/more.cpp", "#include \"../gpu/pool.h\"\n" + Code);
  }

  [[nodiscard]] std::string
  explain(const std::string &Place = "gpu/pool.cpp:2") const {
    const Outcome Result = P.run({"explain", Place});
    EXPECT_EQ(Result.Status, 0) << Result.Err;
    return Result.Out;
  }

  Project P;
};

TEST_F(Explain, SaysThatALineLiesPastTheEnd) {
  EXPECT_THAT(explain("gpu/pool.cpp:3"),
              HasSubstr("the file has only 2 lines"));
}

TEST_F(Explain, NamesEachGuard) {
  addCaller("void more(const Floats &v, int k) {\n  if (k > 3) return;\n  if "
            "(v.size() < 2) return;\n"
            "  if (k == 1) return;\n  grow(v.size());\n}\n");
  EXPECT_EQ(
      explain(),
      "gpu/pool.cpp:2:1: note: this call is not reported, for these reasons\n"
      "ops/more.cpp:4:3: note: guarded: by this statement in 'more' "
      "[vulkan-zero-size-allocation]\n"
      "ops/safe.cpp:2:30: note: guarded: by this statement in 'safe' "
      "[vulkan-zero-size-allocation]\n");
}

TEST_F(Explain, NamesAGuardBesideTheSinkAndInAConstructor) {
  P.edit("gpu/pool.cpp", "{ ", "{\n  if (bytes == 0) return;\n  ");
  EXPECT_THAT(explain("gpu/pool.cpp:4:3:"),
              HasSubstr("gpu/pool.cpp:3:3: note: guarded"));
  addCaller(
      "class Pool {\n  size_t n;\npublic:\n  Pool(const Floats &v) : "
      "n(v.size()) {\n"
      "    if (n == 0) throw 1;\n  }\n  void fill() { ALLOCATE(n); }\n};\n");
  EXPECT_THAT(explain("ops/more.cpp:8"),
              AllOf(HasSubstr("ops/more.cpp:6:5: note: guarded"),
                    Not(HasSubstr("unknown"))));
}

TEST_F(Explain, TellsAnUnknownSourceFromASafeValue) {
  addCaller(
      "void unknown(size_t n) { grow(n * 4); }\nvoid fixed() { grow(16); }\n");
  EXPECT_THAT(
      explain(),
      AllOf(HasSubstr(
                "more.cpp:2:26: note: unknown source: nothing shows that 'n'"),
            HasSubstr("more.cpp:3:16: note: safe")));
}

TEST_F(Explain, PrintsASettingOnlyIfItGivesTheFinding) {
  addCaller("size_t pages();\nvoid plain(size_t n) { grow(n); }\n"
            "void padded(size_t n) { grow(n + 16); }\n"
            "void paged() { grow(pages() * 4096); }\n");
  const std::string Text = explain();
  EXPECT_THAT(Text, AllOf(HasSubstr("would report it: entry-points: [plain]\n"),
                          HasSubstr("would report it: sources: [pages]\n"),
                          Not(HasSubstr("[padded]"))));
  for (const StringRef Line : split(Text, '\n'))
    if (const StringRef Setting = Line.split("would report it: ").second;
        !Setting.empty()) {
      P.configure(Setting);
      EXPECT_EQ(P.check().Status, 1) << Setting.str();
    }
}

TEST_F(Explain, SaysThatAGuardIsAssumed) {
  addCaller("bool fits(size_t);\nvoid more(const Floats &v) {\n"
            "  if (!fits(v.size())) return;\n  grow(v.size());\n}\n");
  EXPECT_THAT(explain(), HasSubstr("more.cpp:4:3: note: guarded: by this "
                                   "statement in 'more', on the assumption"));
}

TEST_F(Explain, ShowsOnlyAFindingOfManyOriginsWithOrWithoutTheCache) {
  addCaller(repeated("void more{0}(const Floats &v) { grow(v.size()); }\n", 4));
  const std::string Cold = explain();
  EXPECT_THAT(Cold, AllOf(HasSubstr("warning: "), Not(HasSubstr("guarded"))));
  EXPECT_EQ(P.check().Status, 1);
  EXPECT_EQ(explain(), Cold);
}

TEST_F(Explain, NamesAnUnparsedCallerAndAnUnparsedFunction) {
  addCaller("void more(const Floats &v) {\n  grow(v.size() 4);\n}\n");
  EXPECT_THAT(
      explain(),
      HasSubstr("unparsed caller: code that failed to parse names 'grow'"));
  EXPECT_THAT(explain("ops/more.cpp:3"),
              HasSubstr("note: parse error: a statement of 'more'"));
}

TEST_F(Explain, NamesUndeclaredCodeThatMayBeAGuard) {
  addCaller("void more(const Floats &v) {\n  vendor::check(v);\n  "
            "grow(v.size());\n}\n");
  EXPECT_THAT(explain(), HasSubstr("ops/more.cpp:3:11: note: undeclared code"));
}

TEST_F(Explain, NamesAPrivateMethodWithNoCaller) {
  addCaller("class More { void fill(const Floats &v) { grow(v.size()); } };\n");
  EXPECT_THAT(
      explain(),
      HasSubstr("unseen caller: 'More::fill' is static, private or protected"));
}

TEST_F(Explain, NamesASpentBudget) {
  std::string Heavy = "int tick(int);\nvoid more(const Floats &v, int k) {\n";
  for (int I = 0; I < 120'000; ++I)
    Heavy += "  k = tick(k) + 1;\n";
  addCaller(Heavy + "  grow(v.size());\n}\n");
  EXPECT_THAT(explain(), HasSubstr("spent budget"));
}

TEST_F(Explain, ShowsAFindingOrItsSuppression) {
  addCaller("void more(const Floats &v) { grow(v.size()); }\n");
  EXPECT_THAT(explain(), AllOf(StartsWith("gpu/pool.cpp:2:27: warning: "),
                               HasSubstr("guarded")));
  P.edit("ops/more.cpp", "; }", "; } // NOLINT");
  EXPECT_THAT(explain(), HasSubstr("ops/more.cpp:2:30: note: suppressed"));
}

TEST_F(Explain, CoversTensors) {
  P.write(
      "t.cpp",
      "#include <ATen/core/Tensor.h>\nvoid any(const at::Tensor &t) { "
      "t.storage(); }\n"
      "void sparse(const at::Tensor &t) {\n  if (!t.has_storage()) return;\n"
      "  if (t.is_sparse()) t.storage();\n}\n");
  EXPECT_THAT(explain("t.cpp:2"), HasSubstr("no evidence"));
  EXPECT_THAT(explain("t.cpp:5"), HasSubstr("t.cpp:4:3: note: guarded"));
}

TEST_F(Explain, NamesAFieldThatWouldBeASource) {
  addCaller("struct Plain {\n  size_t count;\n  void fill() { ALLOCATE(count); "
            "}\n};\n");
  EXPECT_THAT(explain("ops/more.cpp:4"),
              HasSubstr("would report it: sources: [Plain::count]"));
  P.configure("sources: [Plain::count]\n");
  EXPECT_THAT(explain("ops/more.cpp:4"), HasSubstr("with count = 0"));
}

TEST_F(Explain, SaysThatASetterMayReplaceADefault) {
  addCaller("class Pool {\n  size_t n = 0;\npublic:\n  Pool() {}\n  void "
            "set(size_t m) { n = m; }\n  void fill() { ALLOCATE(n); }\n};\n");
  EXPECT_THAT(
      explain("ops/more.cpp:7"),
      AllOf(HasSubstr("this leaves 0 in 'n', but another method may set it"),
            Not(HasSubstr("cannot be 0"))));
}

TEST_F(Explain, CoversTheDanglingRules) {
  P.write("d.cpp", "#include <vulkan/vulkan.h>\nvoid "
                   "fill(VkDeviceQueueCreateInfo &, float *);\n"
                   "void use(const VkDeviceQueueCreateInfo &);\nvoid f() {\n  "
                   "float p = 1;\n  VkDeviceQueueCreateInfo a{}, b{}, c{};\n"
                   "  a.pQueuePriorities = &p;\n  b.pQueuePriorities = &p;\n  "
                   "fill(c, &p);\n  use(a);\n}\n");
  EXPECT_THAT(explain("d.cpp:7"),
              HasSubstr("safe: what this points to is alive at each use in "
                        "this function [vulkan-dangling-create-info]"));
  EXPECT_THAT(explain("d.cpp:8"), HasSubstr("does not use what it borrows"));
  EXPECT_THAT(explain("d.cpp:9"),
              HasSubstr("what 'fill' stores in 'c' is not followed"));
}

TEST_F(Explain, CoversShallowCopies) {
  P.write("t.cpp", "#include <c10/core/TensorImpl.h>\nstruct Impl : "
                   "c10::TensorImpl {\n  int cached_size;\n};\n"
                   "void f(Impl &t) { "
                   "t.shallow_copy_and_detach(t.version_counter(), true); }\n");
  EXPECT_THAT(explain("t.cpp:2"), HasSubstr("adds no state"));
  EXPECT_THAT(explain("t.cpp:3"),
              HasSubstr("'cached_size' is taken for a cache"));
  EXPECT_THAT(explain("t.cpp:5"), HasSubstr("states its version counter"));
}

TEST_F(Explain, SaysWhereThereIsNothingToExplain) {
  EXPECT_THAT(explain("gpu/pool.cpp:1"),
              HasSubstr("the nearest sink is on line 2"));
  addCaller("void more() {\n  return;\n  ALLOCATE(0);\n}\n");
  EXPECT_THAT(explain("ops/more.cpp:4"), HasSubstr("unreachable"));
  P.configure("exclude: gpu\n");
  EXPECT_THAT(explain(), HasSubstr("the configuration excludes this file"));
  for (const char *Wrong : {"gpu/pool.cpp:0", "gpu/pool.cpp:x", "none.cpp:1"})
    EXPECT_EQ(P.run({"explain", Wrong}).Status, 2);
}

} // namespace
} // namespace backend_tidy::tests
