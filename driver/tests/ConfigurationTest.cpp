// Each key of .backend-tidy.yaml, and what a wrong one says.
#include "driver/config/Configuration.h"
#include "driver/tests/Project.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace testing;

namespace backend_tidy::tests {
namespace {

class Configured : public Test {
protected:
  /// The lines reported in \p Code, which starts on line 2.
  [[nodiscard]] Strings lines(const Twine &Yaml, const Twine &Code) const {
    P.configure(Yaml);
    P.write("a.cpp", Prelude + Code + "\n");
    const Outcome Result = P.check();
    EXPECT_NE(Result.Status, 2) << Result.Err;
    return Result.places();
  }

  Project P;
};

constexpr StringLiteral Faulty =
    "void f(const Floats &v) { ALLOCATE(v.size()); }";

TEST_F(Configured, AcceptsEveryKeyTogether) {
  EXPECT_THAT(lines(R"(version: 1
checks: "*,-torch-as-strided-support"
strict: false
exclude: [third_party/**]
allow-parse-errors: [src/vendor/**]
compile: {add: [-DGGML_VULKAN], remove: [-fopenmp*], stub-includes: [acl/**]}
presets: [ggml]
devices:
  PrivateUse1: {storage: none, strides: false}
sources: [ggml_nbytes, ImDrawData::TotalVtxCount]
sinks: [{function: gpu::alloc, argument: 1}]
guards: [MY_CHECK]
entry-points: [ggml_backend_*]
)",
                    Faulty),
              SizeIs(1));
}

TEST_F(Configured, AcceptsFilesAsPeopleSaveThem) {
  for (const char *Yaml :
       {"\xEF\xBB\xBF"
        "checks: torch-*\r\n",
        "\n\n# note\n---\nchecks :   Torch-*  \n\n",
        "checks:\n  - '*'\n  -\n  - -vulkan-*\nexclude:\n",
        "strict: false\rchecks: torch-*\r", "checks: >\n  *,\n  -vulkan-*\n"})
    EXPECT_THAT(lines(Yaml, Faulty), IsEmpty()) << Yaml;
  EXPECT_THAT(lines("", Faulty), SizeIs(1));
}

TEST_F(Configured, NamesTheLineAndTheCure) {
  P.write("a.cpp", "");
  for (const auto &[Yaml, Message] :
       std::initializer_list<std::pair<const char *, const char *>>{
           {"\nexlude: [a]",
            ":2:1: error: unknown key 'exlude'; did you mean 'exclude'?"},
           {"compile:\n  ad: [-DX]",
            ":2:3: error: unknown key 'ad'; did you mean 'add'?"},
           {"checks: vulkan-zero-size-alocation", ":1:9: error: unknown rule"},
           {"checks: -torch-storage-acess",
            "did you mean 'torch-storage-access'?"},
           {"checks: *,-torch-*", "put quotes around"},
           {"devices:\n  PrivateUse: {storage: none}",
            ":2:3: error: unknown device 'PrivateUse'; did you mean "
            "'PrivateUse1'?"},
           {"devices: {IPU: {storage: false}}",
            "use one of: none, placeholder, real"},
           {"presets: [gml]", "did you mean 'ggml'?"},
           {"strict: perhaps", "expected true or false"},
           {"version: 2", "upgrade backend-tidy"},
           {"sinks: [{function: f}]", "and an 'argument'"},
           {"compile:\n\tadd: [-DX]", "not tabs"},
           {"sinks: [{argument: 1}]", "a sink needs a 'function'"},
           {"sinks: [{function: f, argument: -1}]", "whole number"},
           {"guards: [A]\nguards: [B]", ":2:1: error: 'guards' is given twice"},
           {"exclude: [a", "not valid YAML"},
           {"strict:true", "a space after the colon"}}) {
    P.configure(Yaml);
    const Outcome Result = P.check();
    EXPECT_EQ(Result.Status, 2) << Yaml;
    EXPECT_THAT(Result.Err,
                AllOf(StartsWith(".backend-tidy.yaml:"), HasSubstr(Message)));
  }
}

TEST_F(Configured, IsFoundUpwardsOrNamed) {
  P.write("deep/down/b.cpp", Prelude + Faulty);
  P.configure("checks: torch-*");
  EXPECT_EQ(P.check({"deep/down"}).Status, 0);
  P.write("other.yaml", "checks: vulkan-*");
  EXPECT_EQ(P.check({"--config", "other.yaml"}).Status, 1);
}

TEST(Configuration, MayEndInYmlButNotBeThereTwice) {
  const Project P;
  writeBackend(P);
  P.write(".backend-tidy.yml", "exclude: [old.cpp]\n");
  EXPECT_EQ(P.check().Status, 0);
  P.configure("strict: false\n");
  const Outcome Result = P.check();
  EXPECT_EQ(Result.Status, 2);
  EXPECT_THAT(Result.Err, HasSubstr("'.backend-tidy.yml' are there"));
}

TEST_F(Configured, Exclude) {
  P.write("third_party/lib/b.cpp", Prelude + Faulty);
  EXPECT_THAT(lines("exclude: [third_party/**]", ""), IsEmpty());
  EXPECT_THAT(lines("exclude: ./third_party/", ""), IsEmpty());
  EXPECT_THAT(lines("exclude: ['third_party\\lib']", ""), IsEmpty());
  EXPECT_THAT(lines("exclude: [b.*]", ""), IsEmpty());
  EXPECT_THAT(lines("exclude: [third_party/*.cpp]", ""), SizeIs(1));
}

TEST_F(Configured, AllowParseErrors) {
  EXPECT_THAT(lines("allow-parse-errors: [a.cpp]",
                    "#include <vendor/sdk.h>\n" + Faulty),
              ElementsAre("a.cpp:3"));
}

TEST_F(Configured, Compile) {
  P.write("compile_flags.txt", "-DOFF_BY_FLAG\n");
  EXPECT_THAT(
      lines("compile: {add: [-DON], remove: [-DOFF*], stub-includes: [acl/**]}",
            "#include <acl/rt/api.h>\n#if ON && !OFF_BY_FLAG\n" + Faulty +
                "\n#endif"),
      ElementsAre("a.cpp:4"));
}

TEST_F(Configured, AStubForTheClassOfKernelsKeepsThem) {
  EXPECT_THAT(lines("compile: {stub-includes: [gen/**]}",
                    "#include <gen/GpuNativeFunctions.h>\nnamespace gpu {\n"
                    "void GpuNativeFunctions::grow(long n) { ALLOCATE(n); }\n"
                    "void GpuNativeFunctions::fill(const Floats &v) {\n"
                    "  gpu::GpuNativeFunctions::grow(v.size());\n}\n}"),
              ElementsAre("a.cpp:4"));
  EXPECT_THAT(P.check().Out, HasSubstr("in the kernel for aten::fill"));
}

TEST_F(Configured, AnEmptinessTestGuardsEachSourceOfItsArgument) {
  constexpr StringLiteral Code =
      "struct T { int n; }; size_t bytes(T *); size_t count(T *);\n"
      "bool none(T *t) { return t->n == 0; }\n"
      "void f(T *t) { if (!none(t)) ALLOCATE(bytes(t)); }\n"
      "void g(T *t) { if (count(t)) ALLOCATE(bytes(t)); }\n"
      "void h(T *t, T *u) { if (!none(u)) ALLOCATE(bytes(t)); }";
  EXPECT_THAT(lines("sources: [bytes, count]", Code), SizeIs(3));
  EXPECT_THAT(lines("{sources: [bytes, count], emptiness-tests: none}", Code),
              ElementsAre("a.cpp:6"));
}

TEST_F(Configured, AnEmptinessTestSurvivesBesideLargeTests) {
  std::string Others;
  for (int At = 0; At < 400; At += 2)
    Others += llvm::formatv(" || k[{0}] * k[{1}] == 7", At, At + 1);
  EXPECT_THAT(lines("{sources: bytes, emptiness-tests: none}",
                    "struct T; size_t bytes(T *); bool none(T *);\n"
                    "static void guarded(T *t) { ALLOCATE(bytes(t)); }\n"
                    "static void open(T *t) { ALLOCATE(bytes(t)); }\n"
                    "void f(T *t, int *k) { open(t); if (none(t)" +
                        Others + ") return; guarded(t); }"),
              ElementsAre("a.cpp:4"));
}

TEST_F(Configured, AnEmptinessTestOfANodeGuardsItsOperands) {
  EXPECT_THAT(
      lines("{sources: bytes, emptiness-tests: none}",
            "struct T { T *in[2]; }; size_t bytes(T *); bool none(T *);\n"
            "static void bind(T *t) { ALLOCATE(bytes(t)); }\n"
            "void f(T *t) { if (!none(t)) bind(t->in[1]); }\n"
            "void g(T *t) { if (!none(t->in[0])) ALLOCATE(bytes(t)); }\n"
            "void h(T *t) { ALLOCATE(bytes(t->in[0])); }"),
      ElementsAre("a.cpp:5", "a.cpp:6"));
}

TEST_F(Configured, AnAllocatorsTensorOwnsItsMemory) {
  constexpr StringLiteral Code =
      "#include <ATen/core/Tensor.h>\n"
      "namespace npu { at::Tensor workspace(long); at::Tensor cached(); }\n"
      "void *f() { return npu::workspace(8).storage().data(); }\n"
      "void *g() { return npu::cached().storage().data(); }";
  EXPECT_THAT(lines("{}", Code), IsEmpty());
  EXPECT_THAT(lines("allocators: npu::workspace", Code),
              ElementsAre("a.cpp:4"));
}

TEST_F(Configured, ASymbolicIntegerMayBeAskedForItsValue) {
  P.write("sym.h", "#pragma GCC system_header\n#include <optional>\n"
                   "namespace c10 { struct SymInt { SymInt(long); "
                   "std::optional<long> maybe_as_int() const; }; }");
  EXPECT_THAT(lines("{}",
                    "#include \"sym.h\"\n"
                    "void f(const Floats &v) { "
                    "ALLOCATE(*c10::SymInt(v.size()).maybe_as_int()); }\n"
                    "void g(const Floats &v) { ALLOCATE(*c10::SymInt(v.size() "
                    "+ 1).maybe_as_int()); }"),
              ElementsAre("a.cpp:3"));
}

TEST_F(Configured, AddedFlagsChooseTheStandard) {
  EXPECT_THAT(
      lines(
          "compile: {add: -std=c++20}",
          "#include <span>\n#include <utility>\n"
          "void f(std::span<float> s) { ALLOCATE(std::as_bytes(s).size()); }\n"
          "void g(std::span<float> s) { if (!s.empty()) "
          "ALLOCATE(s.subspan(1).size()); }\n"
          "void h(std::span<float> s) { if (std::cmp_greater(s.size(), 1)) "
          "ALLOCATE(s.subspan(1).first(1).size()); }"),
      ElementsAre("a.cpp:4", "a.cpp:5"));
}

TEST_F(Configured, Strict) {
  constexpr StringLiteral Code =
      "void f(size_t n) { ALLOCATE(n); }\n"
      "void g(size_t n) { if (n) ALLOCATE(n * 4); }\n"
      "void h(const VkMemoryRequirements &r) { ALLOCATE(r.size); }";
  EXPECT_THAT(lines("strict: false", Code), IsEmpty());
  EXPECT_THAT(lines("strict: true", Code), ElementsAre("a.cpp:2"));
}

TEST_F(Configured, ASourceMayBeTheFieldOfALibrarysObject) {
  P.write("lib/image.h", "struct Image { unsigned width; };\n"
                         "void load(Image **out); void flip(Image *);\n");
  EXPECT_THAT(
      lines(
          "{exclude: lib, sources: [Image::width]}",
          "#include \"lib/image.h\"\n"
          "void f(int mip) { Image *i; load(&i); if (i->width) "
          "ALLOCATE(i->width >> 2); }\n"
          "void g() { Image *i; load(&i); if (i->width) ALLOCATE(i->width); }\n"
          "void h(Image *i) { if (i->width) { flip(i); ALLOCATE(i->width); } "
          "}"),
      ElementsAre("a.cpp:3"));
}

TEST_F(Configured, SourcesAndPresets) {
  constexpr StringLiteral Code =
      "struct ImDrawData { int TotalVtxCount; }; size_t ggml_nbytes(const void "
      "*);\n"
      "void f(ImDrawData *d) { ALLOCATE(d->TotalVtxCount * 20); }\n"
      "void g(void *t) { ALLOCATE(ggml_nbytes(t)); }\n"
      "void h(const void *t) { if (ggml_nbytes(t)) ALLOCATE(ggml_nbytes(t)); }";
  EXPECT_THAT(lines("", Code), IsEmpty());
  EXPECT_THAT(lines("sources: [ImDrawData::TotalVtxCount]", Code),
              ElementsAre("a.cpp:3"));
  EXPECT_THAT(lines("presets: [ggml, imgui]", Code),
              ElementsAre("a.cpp:3", "a.cpp:4"));
}

TEST_F(Configured, SinksAndStructures) {
  constexpr StringLiteral Code =
      "namespace gpu { struct Desc { size_t bytes; }; void alloc(int, size_t); "
      "void make(const Desc &); }\n"
      "void f(const Floats &v) { gpu::alloc(0, v.size()); }\n"
      "void g(const Floats &v) { gpu::alloc(v.size(), 4); }\n"
      "void h(const Floats &v) { gpu::make({v.size()}); }";
  EXPECT_THAT(lines("sinks: [{function: gpu::alloc, argument: 1}]", Code),
              ElementsAre("a.cpp:3"));
  EXPECT_THAT(P.tidy({"a.cpp"}).places(), ElementsAre("a.cpp:3"));
  EXPECT_THAT(
      lines("sinks: [{function: make, argument: 0, field: bytes}]", Code),
      ElementsAre("a.cpp:5"));
  EXPECT_THAT(lines("sinks: [{function: make, argument: "
                    "structure}]\nstructures: [{names: Desc, "
                    "nonzero: {field: bytes}}]",
                    Code),
              ElementsAre("a.cpp:5"));
  P.configure("sinks: [{function: gpu::alloc, argument: 2}]");
  EXPECT_THAT(P.check().Err, HasSubstr("arguments count from 0"));
}

TEST_F(Configured, Guards) {
  constexpr StringLiteral Code =
      "void trap(); void insist(bool); void need(const Floats &);\n"
      "#define MY_CHECK(c, ...) do { if (!(c)) trap(); } while (0)\n"
      "void f(const Floats &v) { MY_CHECK(v.size() > 0, 1); "
      "ALLOCATE(v.size()); }\n"
      "void g(const Floats &v) { insist(!v.empty()); ALLOCATE(v.size()); }\n"
      "void h(const Floats &v) { need(v); ALLOCATE(v.size()); }\n"
      "void i(const Floats &v) { MY_CHECK(v.size() < 9); ALLOCATE(v.size()); }";
  EXPECT_THAT(lines("", Code), SizeIs(4));
  EXPECT_THAT(lines("guards: [MY_CHECK, insist, need]", Code),
              ElementsAre("a.cpp:7"));
}

TEST_F(Configured, EntryPoints) {
  constexpr StringLiteral Code = "void api_alloc(size_t n) { ALLOCATE(n); "
                                 "}\nvoid self_test() { api_alloc(4); }";
  EXPECT_THAT(lines("", Code), IsEmpty());
  EXPECT_THAT(lines("entry-points: [api_*]", Code), ElementsAre("a.cpp:2"));
}

TEST_F(Configured, Devices) {
  constexpr StringLiteral Code =
      "#include <ATen/core/Tensor.h>\n"
      "void f(const at::Tensor &t) { if (t.device().type() != "
      "at::kPrivateUse1) return;\n"
      "  t.storage();\n"
      "  t.data_ptr(); }";
  EXPECT_THAT(lines("devices: {PrivateUse1: {storage: real}}", Code),
              IsEmpty());
  EXPECT_THAT(lines("devices: {privateuse1: {storage: Placeholder}}", Code),
              ElementsAre("a.cpp:5"));
  EXPECT_THAT(
      lines("devices: {PrivateUse1: {storage: none, label: NPU}}", Code),
      SizeIs(2));
  EXPECT_THAT(P.check().Out, HasSubstr("throws for NPU tensors"));
}

TEST_F(Configured, PluginHonoursChecksAndRejectsAWrongKey) {
  EXPECT_THAT(lines("checks: -vulkan-*", Faulty), IsEmpty());
  EXPECT_THAT(P.tidy({"a.cpp"}).places(), IsEmpty());
  P.configure("stritc: true");
  const Outcome Result = P.tidy({"a.cpp"});
  EXPECT_NE(Result.Status, 0);
  EXPECT_THAT(Result.Out + Result.Err, HasSubstr("did you mean 'strict'?"));
}

} // namespace
} // namespace backend_tidy::tests
