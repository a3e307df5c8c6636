// However its set-up is damaged, a project with a bug must not pass under
// --fail-on-incomplete.
#include "driver/tests/Project.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <random>

using namespace llvm;

namespace backend_tidy::tests {
namespace {

/// A sink, and chains of calls that lead to it through several files.
class Damage : public testing::TestWithParam<unsigned> {
protected:
  static constexpr unsigned Chains = 3;

  void SetUp() override {
    HasOneHeader = pick(2) == 0;
    std::string Header = "#pragma once\n#include \"config.h\"\n" +
                         Prelude.str() +
                         "void grow(size_t n);\nsize_t pad(size_t n);\n";
    write("gpu.cpp", "void grow(size_t n) { ALLOCATE(n); }\n");
    write("pad.cpp", "size_t pad(size_t n) { return n * UNIT; }\n");
    for (unsigned Chain = 0; Chain < Chains; ++Chain) {
      std::string Callee = "grow";
      for (unsigned Link = pick(3); Link-- != 0;) {
        const std::string Name = formatv("step{0}_{1}", Chain, Link);
        Header += "void " + Name + "(size_t n);\n";
        write(Name + ".cpp", formatv(oneOf({"void {0}(size_t n) {{ {1}(n); }\n",
                                            "void {0}(size_t n) {{ "
                                            "{1}(pad(n)); }\n",
                                            "void {0}(size_t n) {{ [&] {{ "
                                            "{1}(n * UNIT); }(); }\n"}),
                                     Name, Callee));
        Callee = Name;
      }
      write(origin(Chain),
            formatv("void top{0}(const Floats &v, int k, int &sum) {{\n"
                    "  if (v.empty()) return;\n  {1}({2});\n}\n",
                    Chain, Callee,
                    oneOf({"v.size()", "pad(v.size())", "v.size() * UNIT"})));
    }
    P.write("gpu.h", Header);
    P.write("config.h", "#define UNIT 4\n");
    P.write(".gitignore", "build/\n");
    P.listInDatabase(Files);
  }

  unsigned pick(size_t Count) { return Random() % Count; }
  const char *oneOf(ArrayRef<const char *> All) {
    return All[pick(All.size())];
  }
  static std::string origin(unsigned Chain) {
    return "top" + utostr(Chain) + ".cpp";
  }
  void write(const std::string &Name, const Twine &Code) {
    P.write(Name,
            (HasOneHeader ? "" : Prelude) + "#include \"gpu.h\"\n" + Code);
    Files.push_back(Name);
  }

  void plantBug() {
    Faulty = origin(pick(Chains));
    P.edit(Faulty, "if (v.empty()) return;", "/* Unguarded. */");
  }

  /// Returns what it has done.
  std::string damage() {
    const std::string Any = pick(2) == 0 ? Faulty : Files[pick(Files.size())];
    IsElsewhere |= Any != Faulty;
    const std::string Script =
        "any=" + Any + " faulty=" + Faulty + "; " +
        oneOf({// A missing header.
               "rm -f config.h", "rm -f gpu.h",
               "rm -f config.h; echo 'compile: {stub-includes: [config.h]}' "
               ">.backend-tidy.yaml",
               "rm -f gpu.h; echo 'compile: {stub-includes: [gpu.h]}' "
               ">.backend-tidy.yaml",
               "sed -i '1i #include <sdk/runtime.h>' $any",
               // A stale database.
               "sed -i s/$any/gone.cpp/g build/*.json",
               "sed -i s#$PWD#/elsewhere#g build/*.json; touch setup.py",
               "rm -rf ../other; cp -r . ../other; git -C ../other checkout -q "
               ".\n"
               "sed -i s#$PWD#$PWD/../other#g build/*.json",
               R"(sed -i 's#"c++"#&, "@gone.rsp"#g' build/*.json)",
               // A spent budget.
               "seq -f 'if (k == %g) ++sum;' 60000 >branches.inc\n"
               "sed -i '/Unguarded/a #include \"branches.inc\"' $faulty",
               // An encoding.
               "iconv -f latin1 -t utf-16 $any >wide; mv wide $any",
               "iconv -f latin1 -t utf-16le $any >wide; mv wide $any",
               // A syntax error.
               "sed -i '1a void broken() { vendor::Type x = {' $any",
               "sed -i 's/) {/) SDK_NOTHROW {/' $any"});
    P.prepare(Script);
    return Script + "\n";
  }

  // NOLINTNEXTLINE(bugprone-random-generator-seed): a failure must repeat.
  std::mt19937 Random{GetParam()};
  Project P;
  Strings Files;
  /// Whether files have the sink's macro only through the project's header.
  bool HasOneHeader = false;
  std::string Faulty;
  bool IsElsewhere = false; ///< Whether another file may be the damaged one.
};

TEST_P(Damage, NeverPassesAPlantedBug) {
  const Outcome Sound = P.check({"--fail-on-incomplete"});
  ASSERT_EQ(Sound.Status, 0) << Sound.Out << Sound.Err;
  P.prepare("git init -q; git add -A; git commit -qm sound");
  plantBug();
  ASSERT_EQ(P.check({"--fail-on-incomplete"}).Status, 1);

  std::string Done;
  for (unsigned Count = 1 + pick(2); Count != 0; --Count)
    Done += damage();
  if (pick(3) != 0)
    P.prepare("echo \"allow-parse-errors: ['*']\" >>.backend-tidy.yaml");
  Strings Scopes{".", "--since=HEAD"};
  if (!IsElsewhere)
    Scopes.push_back(Faulty);
  for (const std::string &Scope : Scopes) {
    const Outcome Result = P.check({"--fail-on-incomplete", Scope});
    EXPECT_THAT(Result.Status, testing::AnyOf(1, 2))
        << Scope << " with the bug in " << Faulty << ", after:\n"
        << Done << P.read(".backend-tidy.yaml") << Result.Err;
  }
}

INSTANTIATE_TEST_SUITE_P(Seed, Damage, testing::Range(0U, 48U));

} // namespace
} // namespace backend_tidy::tests
