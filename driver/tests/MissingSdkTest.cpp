// Code whose vendor's SDK is not on this machine.
#include "driver/tests/Project.h"

using namespace llvm;
using namespace testing;

namespace backend_tidy::tests {
namespace {

class MissingSdk : public Test {
protected:
  void SetUp() override {
    P.configure("allow-parse-errors: ['*']\n"
                "compile: {stub-includes: [sdk/**]}\n");
  }

  /// \p Code starts on line 3.
  [[nodiscard]] Outcome checkCode(const Twine &Code) const {
    P.write("a.cpp", Prelude + "#include <sdk/runtime.h>\n" + Code + "\n");
    return P.check({"--format=json"});
  }

  Project P;
};

TEST_F(MissingSdk, AnUndeclaredNameCostsOnlyWhatDependsOnIt) {
  for (const std::string Beside :
       {"sdkTrace(1);", "sdk::trace(\"upload\");",
        "SDK_CHECK(sdkInit(SDK_DEFAULT));",
        "sdk::Stream stream; stream.wait();",
        "sdk_stream_t *stream = NULL; sdkOpen(&stream);",
        "std::vector<sdk_event *> events; events.clear();",
        "std::vector<sdk::Event> events; for (auto &one : events) (void)one;",
        "sdk::Array<int, 4> values;",
        "void *raw = nullptr; auto event = static_cast<sdk_event_t>(raw);",
        "char name[SDK_MAX_NAME];",
        "auto stream = sdk::current(); stream->wait();",
        "const int n = (sdk_int)sizeof(int);",
        "switch (sdkMode()) { case SDK_FAST: break; default: break; }",
        "if (sdkReady() != SDK_OK) return;", "using namespace sdk;"}) {
    const Outcome Result = checkCode("void f(const Floats &v) { " + Beside +
                                     "\nALLOCATE(v.size()); }");
    EXPECT_THAT(Result.verdicts(), ElementsAre("a.cpp:4 none")) << Beside;
    EXPECT_THAT(Result.incomplete(), IsEmpty()) << Beside << Result.Err;
  }
}

TEST_F(MissingSdk, AnUndeclaredNameInADeclarationLeavesTheBody) {
  for (const std::string Head :
       {"sdk_status f(const Floats &v) {",
        "static sdk_status f(sdk_data *data, const Floats &v);\n"
        "void g(const Floats &v) { f(nullptr, v); } "
        "static sdk_status f(sdk_data *data, const Floats &v) {",
        "void f(const sdk::Stream &stream, const Floats &v) {",
        "SDK_API void f(const Floats &v) {",
        "void Generated::f(const Floats &v) {",
        "struct C : sdk::Base { sdk::Handle h; void f(const Floats &); }; "
        "void C::f(const Floats &v) {"}) {
    const Outcome Result = checkCode(Head + " ALLOCATE(v.size()); }");
    EXPECT_THAT(Result.verdicts(), SizeIs(1)) << Head << Result.Err;
    EXPECT_EQ(Result.coverage("functions_skipped"), 0) << Head;
  }
}

TEST_F(MissingSdk, UndeclaredCodeMayGuardOrComputeAValueAndIsListed) {
  for (const std::string Body :
       {"SDK_REQUIRE(v.size() > 0); ALLOCATE(v.size());",
        "sdk::check(v); ALLOCATE(v.size());",
        "if (sdk::is_empty(v)) return; ALLOCATE(v.size());",
        "ALLOCATE(sdk::aligned(v.size()));",
        "size_t n = 0; sdkQuery(&n); ALLOCATE(n);"}) {
    const Outcome Result = checkCode("void f(const Floats &v) {" + Body + "}");
    EXPECT_EQ(Result.Status, 0) << Body << Result.Out;
    EXPECT_THAT(Result.incomplete(), ElementsAre("a.cpp:3 undeclared-code"))
        << Body;
    EXPECT_EQ(P.check({"--fail-on-incomplete"}).Status, 2) << Body;
  }
}

TEST_F(MissingSdk, ACallThatClangTakesForADeclarationMayGuard) {
  const Outcome Result =
      checkCode("namespace gpu {} void f(const Floats &v) {\n"
                "gpu::check(v); ALLOCATE(v.size()); }");
  EXPECT_EQ(Result.Status, 0) << Result.Out;
  EXPECT_THAT(Result.incomplete(), Contains("a.cpp:4 undeclared-code"));
}

TEST_F(MissingSdk, AChangeToAnUnresolvedCallerTouchesItsSink) {
  P.write("gpu.cpp", Prelude + "void grow(size_t n) { ALLOCATE(n); }\n");
  const Outcome Before = checkCode(
      "void f(const Floats &v) { if (v.empty()) return; grow(v.size()); }");
  EXPECT_THAT(Before.incomplete(), ElementsAre("gpu.cpp:2 unparsed-caller"));
  P.prepare("git init -q; git add -A; git commit -qm first");
  EXPECT_EQ(P.check({"--fail-on-incomplete", "a.cpp"}).Status, 2);
  EXPECT_EQ(P.check({"--fail-on-incomplete", "--since=HEAD"}).Status, 0);
  P.edit("a.cpp", "if (v.empty()) return;", "");
  EXPECT_EQ(P.check({"--fail-on-incomplete", "--since=HEAD"}).Status, 2);
}

TEST_F(MissingSdk, AnUnresolvedCallReachesOnlyWhatItsFormCanName) {
  P.write("gpu.cpp", Prelude + "struct Pool { static void grow(size_t); }; "
                               "void Pool::grow(size_t n) { ALLOCATE(n); }\n");
  const auto IncompleteFor = [&](const char *Call) {
    return checkCode(("void f(sdk::Heap &heap, const Floats &v) { " +
                      llvm::Twine(Call) + "; }")
                         .str())
        .incomplete();
  };
  EXPECT_THAT(IncompleteFor("heap.grow(v.size())"), IsEmpty());
  EXPECT_THAT(IncompleteFor("Arena::grow(v.size())"), IsEmpty());
  for (const char *Call : {"Pool::grow(v.size())", "grow(v.size())"})
    EXPECT_THAT(IncompleteFor(Call), ElementsAre("gpu.cpp:2 unparsed-caller"))
        << Call;
}

TEST_F(MissingSdk, AGuardedSinkIsCompleteBesideOpaqueCode) {
  for (const std::string Guard :
       {"if (v.empty() || !sdkReady()) return;", "SDK_REQUIRE(!v.empty());"}) {
    P.configure("allow-parse-errors: ['*']\nguards: [SDK_REQUIRE]\n"
                "compile: {stub-includes: [sdk/**]}\nfail-on-incomplete: true");
    const Outcome Result = checkCode("void f(const Floats &v) { " + Guard +
                                     " ALLOCATE(v.size()); }");
    EXPECT_EQ(Result.Status, 0) << Guard << Result.Err;
    EXPECT_EQ(Result.coverage("functions_opaque"), 1);
    EXPECT_THAT(Result.Err, HasSubstr("1 file analysed (1 in part)"));
  }
}

TEST_F(MissingSdk, EveryErrorThatCostsAFunctionCodeIsListed) {
  const Outcome Result = checkCode("void f() { run(1 2);\n"
                                   "  run(3 4); }\n"
                                   "void fine() { sdkRun(); ALLOCATE(4); }\n"
                                   "void g() { run(5 6); }");
  EXPECT_THAT(Result.incomplete(),
              ElementsAre("a.cpp:3 parse-error", "a.cpp:3 parse-error",
                          "a.cpp:6 parse-error"));
  EXPECT_THAT(Result.Err, HasSubstr("a.cpp:4:9: note: the cause is here"));
  EXPECT_EQ(Result.coverage("functions"), 3);
  EXPECT_EQ(Result.coverage("functions_skipped"), 2);
}

TEST_F(MissingSdk, AFunctionThatClangDropsIsListedByItsName) {
  const Outcome Result =
      checkCode("int f(SDK_IN, 3) { switch (1) { case 1: run(); } }");
  EXPECT_THAT(Result.Err, HasSubstr("'f' is not checked"));
  EXPECT_EQ(Result.coverage("functions_skipped"), 1);
}

TEST_F(MissingSdk, ALibraryThatTheRulesNeedIsNeverOpaque) {
  const Outcome Result = checkCode("void f(const at::Tensor &t) { t.data(); }");
  EXPECT_THAT(Result.incomplete(), Contains("a.cpp:3 undeclared-code"));
  EXPECT_THAT(Result.Err, HasSubstr("the rules need this library"));
}

TEST_F(MissingSdk, StubsThatMayHideEverySinkAreListed) {
  EXPECT_THAT(checkCode("void f(const Floats &v) { SDK_ALLOCATE(v.size()); }")
                  .incomplete(),
              ElementsAre("a.cpp:0 undeclared-code"));
}

TEST_F(MissingSdk, AdviceNamesTheRealCause) {
  P.configure("");
  EXPECT_THAT(checkCode("void f() { sdkRun(); }").Err,
              AllOf(HasSubstr("'sdk/runtime.h' file not found"),
                    HasSubstr("stub-includes"), Not(HasSubstr("sdkRun"))));
  P.configure("compile: {stub-includes: [sdk/**]}");
  const Outcome Stubbed = checkCode("void f() { sdkRun(); }");
  EXPECT_EQ(Stubbed.Status, 2);
  EXPECT_THAT(Stubbed.Err, HasSubstr("because 'sdk/runtime.h' is a stub"));
}

TEST_F(MissingSdk, UndeclaredCodeMayBeWhatUsesAStructure) {
  const std::string Patches =
      "void f(VkDeviceCreateInfo &info, bool on) {\n"
      "VkPhysicalDeviceFeatures2 all{}; info.pNext = &all;";
  EXPECT_EQ(checkCode(Patches + "if (on) sdkCreate(&info); }").Status, 0);
  EXPECT_EQ(checkCode(Patches + "if (on) sdkTrace(); }").Status, 1);
}

TEST_F(MissingSdk, TheRulesThatReadTheAstWorkToo) {
  P.copy(SOURCE_FOLDER "/testdata/missing-sdk");
  Strings Wanted;
  for (const Expectation &One : P.expectations())
    Wanted.push_back(One.Place);
  ASSERT_THAT(Wanted, SizeIs(4));
  EXPECT_THAT(P.check().places(/*WithRule=*/true),
              UnorderedElementsAreArray(Wanted));
}

} // namespace
} // namespace backend_tidy::tests
