// Runs instrumented shaders, and holds the static rules against those runs.
#include "driver/tests/Project.h"
#include "runtime/instrument/Instrument.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <backend-tidy/Shim.h>
#include <spirv-tools/libspirv.hpp>

#include <cstring>
#include <numeric>
#include <random>
#include <set>

using namespace llvm;
using namespace testing;

namespace backend_tidy::tests {
namespace {

constexpr StringLiteral Head = R"(#version 450
layout(local_size_x = 8) in;
layout(binding = 0) buffer Data { uint first; uint values[]; };
layout(push_constant) uniform Job { uint count; };
shared uint tile[8];
uint lane = gl_LocalInvocationID.x, id = gl_GlobalInvocationID.x, sum = 0;
)";

class Instrumentation : public TestWithParam<std::string> {
protected:
  /// What instrumenting it gives must be valid.
  std::vector<uint32_t> compile(const std::string &Name,
                                const std::string &Flags = "") {
    P.prepare("glslc -g " + Flags + " " + Name + " -o out.spv");
    const std::string Bytes = P.read("out.spv");
    std::vector<uint32_t> Code(Bytes.size() / sizeof(uint32_t));
    std::memcpy(Code.data(), Bytes.data(), Bytes.size());
    spvtools::SpirvTools Tools(SPV_ENV_VULKAN_1_3);
    Tools.SetMessageConsumer([](auto, auto, auto, const char *Message) {
      ADD_FAILURE() << Message;
    });
    EXPECT_TRUE(
        Tools.Validate(instrument::instrument(spirv::Module(Code), 0, 9).Code));
    return Code;
  }

  /// Runs two workgroups on 16 values.
  static std::vector<uint32_t> run(std::vector<uint32_t> Code, uint8_t Count,
                                   bool IsInstrumented = true) {
    const shim::Buffer Data(shim::Device::shared(), 17 * sizeof(uint32_t));
    const std::span Words(static_cast<uint32_t *>(Data.data()), 17);
    std::iota(Words.begin(), Words.end(), 0);
    shim::run(shim::Device::shared(), {std::move(Code),
                                       {2, 1, 1},
                                       {{0, 0, &Data}},
                                       {Count, 0, 0, 0},
                                       {},
                                       IsInstrumented});
    return {Words.begin(), Words.end()};
  }

  static std::set<std::string> faults() {
    std::set<std::string> All;
    for (const shim::Violation &One : shim::takeViolations())
      All.insert(One.Function + std::string(" ") + One.Code);
    return All;
  }

  Project P;
};

TEST_P(Instrumentation, LeavesASoundShadersResults) {
  P.write("a.comp", Head + R"(void main() {
  tile[lane] = values[id];
  uint step = 4;
  do {
    barrier();
    if (lane < step) tile[lane] += tile[lane + step];
  } while ((step /= 2) > 0);
  barrier();
  do values[id] += tile[0]; while (++sum < count);
  values[id] += atomicAdd(values[id], 1) > 0 ? 1 : 2;
})");
  const std::vector<uint32_t> Code = compile("a.comp", GetParam());
  const std::vector<uint32_t> Plain = run(Code, 3, /*IsInstrumented=*/false);
  EXPECT_GT(Plain[1], 3 * 36U);
  EXPECT_EQ(run(Code, 3), Plain);
  EXPECT_THAT(faults(), IsEmpty());
}

TEST_P(Instrumentation, NeverMakesTheBadAccess) {
  P.write("a.comp", Head + R"(void main() {
  values[id + count] = 7;
  tile[lane + count] = atomicAdd(values[count * 8], 1);
})");
  const std::vector<uint32_t> After = run(compile("a.comp", GetParam()), 2);
  EXPECT_THAT(ArrayRef(After).take_front(4), ElementsAre(0, 1, 2, 7));
  EXPECT_THAT(faults(), ElementsAre("a.comp:8 vulkan-kernel-bounds",
                                    "a.comp:9 vulkan-kernel-bounds"));
}

INSTANTIATE_TEST_SUITE_P(Builds, Instrumentation,
                         Values("-O0", "-O", "--target-env=vulkan1.2"),
                         nameOfCase);

TEST_F(Instrumentation, RefusesAMalformedModule) {
  P.write("a.comp", Head + "void main() { values[id] = count; }");
  std::vector<uint32_t> Code = compile("a.comp");
  Code[spirv::Module::HeaderWords] = 0;
  EXPECT_THAT([&] { run(Code, 1); },
              ThrowsMessage<std::exception>(HasSubstr("cut short")));
}

TEST_F(Instrumentation, HoldsAPipelinesLayoutAgainstItsShader) {
  P.write("a.comp", Head + "void main() { values[id] = count; }");
  const std::vector<uint32_t> Code = compile("a.comp");
  shim::enableLayer();
  shim::instrumentShaders(true);
  const shim::Device Gpu;
  const VkDescriptorSetLayoutBinding Slot{0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
                                          1, VK_SHADER_STAGE_COMPUTE_BIT};
  const VkDescriptorSetLayoutCreateInfo SetInfo{
      VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, 1,
      &Slot};
  VkDescriptorSetLayout Set;
  vkCreateDescriptorSetLayout(Gpu.handle(), &SetInfo, nullptr, &Set);
  const VkPipelineLayoutCreateInfo Layout{
      VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &Set};
  const VkShaderModuleCreateInfo Module{
      VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0,
      std::span(Code).size_bytes(), Code.data()};
  VkComputePipelineCreateInfo Info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .pName = "main"}};
  vkCreatePipelineLayout(Gpu.handle(), &Layout, nullptr, &Info.layout);
  vkCreateShaderModule(Gpu.handle(), &Module, nullptr, &Info.stage.module);
  VkPipeline Made;
  vkCreateComputePipelines(Gpu.handle(), VK_NULL_HANDLE, 1, &Info, nullptr,
                           &Made);
  shim::instrumentShaders(false);
  EXPECT_THAT(faults(),
              ElementsAre(EndsWith("layout-07987"), EndsWith("layout-07990")));
  vkDestroyPipeline(Gpu.handle(), Made, nullptr);
  vkDestroyShaderModule(Gpu.handle(), Info.stage.module, nullptr);
  vkDestroyPipelineLayout(Gpu.handle(), Info.layout, nullptr);
  vkDestroyDescriptorSetLayout(Gpu.handle(), Set, nullptr);
}

std::string statements(std::mt19937 &Random, unsigned Depth) {
  std::string Text;
  for (unsigned Left = 1 + Random() % (Depth == 0 ? 5 : 2); Left > 0; --Left) {
    constexpr std::array Plain{"tile[(lane + {0}) % 8] = sum;\n",
                               "tile[(lane + {0}) % 8] += 1;\n",
                               "sum += tile[(lane + {0}) % 8];\n",
                               "barrier(); // {0}\n", "barrier(); // {0}\n"};
    constexpr std::array Heads{
        "if (lane < 4)", "if (count > 4)", "if (id < count)",
        "for (uint k = 0; k < 2; ++k)",
        "for (uint k = lane; k < min(count, 16); k += 8)"};
    const unsigned Kind = Random() % (Depth < 2 ? 16 : 12);
    if (Kind == 15)
      Text += "if (id >= count) return;\n";
    else if (Kind >= 12) {
      Text += Heads[Random() % Heads.size()];
      Text += " {\n" + statements(Random, Depth + 1) + "}\n";
    } else
      Text += formatv(Plain[Kind % Plain.size()], Random() % 2);
  }
  return Text;
}

TEST_F(Instrumentation, AgreesWithTheRulesOnGeneratedShaders) {
  constexpr unsigned Seeds = 40;
  for (unsigned Seed = 0; Seed < Seeds; ++Seed) {
    std::mt19937 Random(Seed);
    P.write(utostr(Seed) + ".comp", Head + "void main() {\n" +
                                        statements(Random, 0) +
                                        "values[id] = sum;\n}");
  }
  const Strings Reported = P.check().places(/*WithRule=*/true);
  // The first barrier that some miss makes the rest undefined. Of several races
  // on one element, the rule names only some.
  const auto VerdictOn = [](const auto &Faults, const std::string &Name) {
    std::set<std::string> Barriers;
    bool HasRace = false;
    for (const StringRef One : Faults)
      if (One.starts_with(Name + ":") && One.ends_with("barrier"))
        Barriers.emplace(One);
      else
        HasRace |= One.starts_with(Name + ":") && One.ends_with("race");
    return !Barriers.empty() ? join(Barriers, ", ")
           : HasRace         ? "race"
                             : "sound";
  };
  std::map<std::string, unsigned> Kinds;
  for (unsigned Seed = 0; Seed < Seeds; ++Seed) {
    const std::string Name = utostr(Seed) + ".comp";
    const std::vector<uint32_t> Code = compile(Name);
    for (const uint8_t Count : {1, 9, 16})
      run(Code, Count);
    const std::string Seen = VerdictOn(faults(), Name);
    EXPECT_EQ(VerdictOn(Reported, Name), Seen) << P.read(Name);
    ++Kinds[Seen.substr(Seen.rfind('-') + 1)];
  }
  EXPECT_THAT(Kinds, AllOf(SizeIs(3), Each(Pair(_, Ge(3U)))));
}

} // namespace
} // namespace backend_tidy::tests
