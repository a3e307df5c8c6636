// How shaders are found, compiled, reported and proved. The rules' cases are in
// testdata/.
#include "driver/tests/Project.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace testing;

namespace backend_tidy::tests {
namespace {

constexpr StringLiteral Head = R"(#version 450
layout(local_size_x = 8) in;
layout(binding = 0) buffer Data { float values[]; };
layout(push_constant) uniform Job { uint count; };
)";
class Shader : public Test {
protected:
  void SetUp() override { P.remove("compile_flags.txt"); }

  /// Builds host.cpp on the shim after \p Compile, and verifies a run of it.
  Outcome watch(const std::string &Compile) {
    P.write("compile_flags.txt", "-I" BUILD_FOLDER "/include");
    P.prepare(Compile +
              "\ng++ -g -I'" BUILD_FOLDER "/include' host.cpp -o host "
              "-L'" BUILD_FOLDER "/lib' -Wl,-rpath,'" BUILD_FOLDER "/lib' "
              "-lBackendTidyShim -lvulkan");
    return P.run({"verify", "--run", "./host"});
  }

  /// Its barrier is on line 7.
  const std::string Faulty = Head.str() + R"(void main() {
  if (gl_GlobalInvocationID.x >= count) return;
  barrier();
})";
  const std::string Sound = Head.str() + "void main() { barrier(); }";

  Project P;
};

TEST_F(Shader, NeedsNoDatabaseAndNamesItsTrigger) {
  P.write("a.comp", Faulty);
  const Outcome Result = P.check();
  EXPECT_EQ(Result.Status, 1) << Result.Err;
  EXPECT_THAT(Result.Out,
              AllOf(HasSubstr("a.comp:7:3: warning: only some invocations"),
                    HasSubstr("with count = 9: invocations 1 to 7 of group 1 "
                              "return before this barrier")));
  EXPECT_THAT(P.run({"explain", "a.comp:7"}).Out, HasSubstr("they part here"));
  EXPECT_THAT(P.run({"explain", "a.comp:6"}).Out, HasSubstr("no finding"));
  P.write("a.comp", "\xEF\xBB\xBF" + join(split(Faulty, '\n'), "\r\n"));
  EXPECT_THAT(P.check().places(), ElementsAre("a.comp:7"));
}

TEST_F(Shader, HasOneFindingForAllItsVariantsAndFollowsItsIncludes) {
  P.write("inc/guard.glsl", "#define LEAVE if (T(gl_LocalInvocationID.x) > 2) "
                            "return;\n");
  P.write("build/CMakeCache.txt", "");
  P.write("build/made/a.glsl", Head + "#include <guard.glsl>\n"
                                      "void main() {\nLEAVE\nbarrier(); }");
  P.configure(R"(kernels:
  - {files: build/made/*.glsl, defines: [T=int], include: [inc]}
  - {files: build/made/*.glsl, defines: T=uint, include: inc})");
  EXPECT_THAT(P.check().places(), ElementsAre("build/made/a.glsl:8"));
  EXPECT_THAT(P.check().Out, HasSubstr("in the variant with T="));
  P.write("inc/guard.glsl", "#define LEAVE\n");
  EXPECT_EQ(P.check().Status, 0);
}

TEST_F(Shader, SaysWhichLocalSizeItAssumesUnlessItIsGivenOne) {
  P.write("a.comp", Faulty);
  P.edit("a.comp", "local_size_x = 8", "local_size_x_id = 3");
  EXPECT_THAT(P.check().Out, HasSubstr("64 x 1 x 1 is assumed"));
  P.configure("kernels: [{files: a.comp, constants: {3: 1}}]");
  EXPECT_EQ(P.check().Status, 0);
}

TEST_F(Shader, IsListedIfItDoesNotCompileAndByDefaultOnlyWarns) {
  P.write("a.comp", Head + "void main() { T x; }");
  P.write("b.comp", Head + "#include \"part.comp\"\nvoid main() {}");
  P.write("part.comp", "float twice(uint at) { return 2 * values[at]; }\n");
  P.write("c.comp", Head + "#include \"none.glsl\"\n");
  const Outcome Result = P.check({"--format=json"});
  EXPECT_EQ(Result.Status, 0);
  EXPECT_THAT(Result.incomplete(),
              ElementsAre("a.comp:5 parse-error", "c.comp:5 missing-header"));
  EXPECT_EQ(P.check({"--fail-on-incomplete"}).Status, 2);
  P.write("a.comp", Head + "void\xC2\xA0main() {}");
  EXPECT_THAT(P.check().Err, HasSubstr("it may be a no-break space"));
}

TEST_F(Shader, IsListedIfItOverrunsSharedMemory) {
  P.write("a.comp", Head + "shared float tile[4];\n"
                           "void main() { tile[gl_LocalInvocationID.x] = 0; }");
  EXPECT_THAT(P.check({"--format=json"}).incomplete(),
              ElementsAre("a.comp:6 unsupported"));
}

TEST_F(Shader, MayBeSpirvWhichMustBeWellFormed) {
  P.write("a.glsl", Faulty);
  P.prepare("glslc -g -O -fshader-stage=compute a.glsl -o a.spv");
  P.configure("kernels: [{files: '*.spv'}]");
  EXPECT_THAT(P.check().places(), ElementsAre("a.glsl:7"));
  const std::string Whole = P.read("a.spv");
  for (const std::string &Damaged : {Whole.substr(0, Whole.size() - 8),
                                     Whole + "x", Faulty, std::string()}) {
    P.write("a.spv", Damaged);
    EXPECT_THAT(P.check().Err,
                HasSubstr("a.spv:1:1: warning: this is no valid SPIR-V: "));
  }
}

TEST_F(Shader, TakesPartInCommentsBaselinesAndGates) {
  P.write("old.comp", Faulty);
  P.prepare("git init -q && git add . && git commit -qm old");
  EXPECT_EQ(P.check({"--write-baseline=known.json"}).Status, 0);
  P.write("old.comp", "\n" + Faulty);
  P.write("new.comp", Faulty);
  P.prepare("git add new.comp");
  for (const char *Gate : {"--baseline=known.json", "--since=HEAD", "--staged"})
    EXPECT_THAT(P.check({Gate}).places(), ElementsAre("new.comp:7")) << Gate;
  P.edit("new.comp", "barrier();",
         "barrier(); // NOLINT(vulkan-kernel-barrier)");
  EXPECT_EQ(P.check({"--since=HEAD"}).Status, 0);
}

TEST_F(Shader, IsConfirmedWithAControlAndLeavesAReproducer) {
  P.write("it's.comp", Faulty);
  const Outcome Result = P.verify({"--keep=kept"});
  EXPECT_THAT(Result.verdicts(), ElementsAre("it's.comp:7 confirmed"));
  EXPECT_THAT(Result.evidence("observed"), HasSubstr("1 of the 8 invocations"));
  EXPECT_THAT(Result.evidence("control"),
              HasSubstr("count = 16, the fault did not show"));
  EXPECT_EQ(P.shell("kept/*/run").Status, 1);
  P.write("it's.comp", Sound);
  EXPECT_EQ(P.shell("kept/*/run").Status, 0);
}

TEST_F(Shader, HasEachCaseConfirmed) {
  for (const char *Case :
       {"barrier/branches.comp", "barrier/chosen-size.comp",
        "bounds/off-by-one.comp", "bounds/tests", "race/tiles.comp"})
    P.copy(SOURCE_FOLDER "/testdata/cases/vulkan-kernel-" + std::string(Case));
  const Strings Verdicts = P.verify().verdicts();
  EXPECT_THAT(Verdicts, SizeIs(P.expectations().size()));
  EXPECT_THAT(Verdicts, Each(EndsWith(" confirmed")));
}

TEST_F(Shader, IsWatchedInTheUsersOwnTests) {
  P.write("a.comp", Faulty);
  P.write("b.comp", Head + "void main() {\n values[count] = 1; }");
  P.write("host.cpp", R"(#include <backend-tidy/Shim.h>
using namespace backend_tidy::shim;
int main() {
  const Buffer Data(Device::shared(), 16);
  for (const std::vector<uint32_t> &Code : {std::vector<uint32_t>
#include "a.inc"
       , std::vector<uint32_t>
#include "b.inc"
       })
    run(Device::shared(), {Code, {1, 1, 1}, {{0, 0, &Data}}, {4, 0, 0, 0}, {}, false});
})");
  const Outcome Result =
      watch("for s in a b; do glslc -g -mfmt=c $s.comp -o $s.inc; done");
  EXPECT_EQ(Result.Status, 1) << Result.Err;
  EXPECT_THAT(Result.Out,
              AllOf(HasSubstr("a.comp:7:3: note: confirmed: 4 of the 8"),
                    ContainsRegex("b.comp:6:1: warning: at run time, .* used "
                                  "element 4 of 'values', which has 4"),
                    ContainsRegex("host.cpp:10:.* dispatched from 'main'")));
}

TEST_F(Shader, HasItsPushConstantsHeldAgainstTheHostsLayout) {
  P.write("a.comp", R"(#version 450
layout(push_constant) uniform Job { uint count, blocks; };
shared uint sum;
void main() { sum = count + blocks; })");
  P.write("host.cpp", R"(#include <backend-tidy/Shim.h>
int main() {
  VkDevice Device = backend_tidy::shim::Device::shared().handle();
  const uint32_t Code[] =
#include "a.inc"
  ;
  const VkPushConstantRange OnlyTheCount{VK_SHADER_STAGE_COMPUTE_BIT, 0, 4};
  const VkPipelineLayoutCreateInfo Layout{VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 0, nullptr, 1, &OnlyTheCount};
  const VkShaderModuleCreateInfo Module{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, sizeof Code, Code};
  VkComputePipelineCreateInfo Info{VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO};
  Info.stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0, VK_SHADER_STAGE_COMPUTE_BIT, nullptr, "main"};
  vkCreatePipelineLayout(Device, &Layout, nullptr, &Info.layout);
  vkCreateShaderModule(Device, &Module, nullptr, &Info.stage.module);
  VkPipeline Made;
  vkCreateComputePipelines(Device, nullptr, 1, &Info, nullptr, &Made);
})");
  EXPECT_THAT(
      watch("glslc -mfmt=c a.comp -o a.inc").Out,
      ContainsRegex("host.cpp:15:.* warning: at run time, the shader "
                    "reads 8 bytes of push constants, and its layout has 4"));
}

} // namespace
} // namespace backend_tidy::tests
