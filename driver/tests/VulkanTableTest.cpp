// Holds the tables of Vulkan against Khronos's own list of valid usage.
#include "driver/config/Configuration.h"
#include "driver/support/Files.h"
#include "driver/tests/Project.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace backend_tidy::tests {
namespace {

void collectRules(const json::Value &Part, StringMap<std::string> &Texts) {
  if (const json::Array *List = Part.getAsArray())
    for (const json::Value &Item : *List)
      collectRules(Item, Texts);
  const json::Object *Keys = Part.getAsObject();
  if (Keys && Keys->getString("vuid"))
    Texts[*Keys->getString("vuid")] = *Keys->getString("text");
  else if (Keys)
    for (const auto &Entry : *Keys)
      collectRules(Entry.second, Texts);
}

TEST(VulkanTable, EachVuidForbidsWhatItsEntryDoes) {
  StringMap<std::string> Texts;
  collectRules(
      cantFail(json::parse(
          readFile(REGISTRY_FOLDER "/validusage.json").value_or("{}"))),
      Texts);
  ASSERT_FALSE(Texts.empty()) << "libvulkan-dev has the list";
  size_t Compared = 0;
  const auto Expect = [&](ArrayRef<model::Requirement> Needs,
                          const char *Forbids) {
    for (const model::Requirement &Need : Needs) {
      // The machine's list may be of an older Vulkan than the table.
      if (!Texts.contains(Need.Vuid))
        continue;
      ++Compared;
      const std::string Field = Need.Field.substr(Need.Field.rfind('.') + 1);
      EXPECT_THAT(StringRef(Texts.lookup(Need.Vuid)).lower(),
                  testing::AllOf(testing::HasSubstr(StringRef(Field).lower()),
                                 testing::ContainsRegex(Forbids)))
          << Need.Vuid;
    }
  };
  const Project Empty;
  const Configuration Config = cantFail(loadConfiguration(Empty.path("")));
  constexpr const char *Zero = "(greater than|not be) (<code>)?(0|zero)";
  ASSERT_FALSE(Config.Settings.Commands.empty());
  for (const model::Structure &Known : Config.Settings.Structures)
    Expect(Known.Requirements, Zero);
  for (const model::Command &Known : Config.Settings.Commands) {
    if (StringRef(Known.Names.front()).starts_with("vma"))
      continue;
    Expect(Known.Sizes, Zero);
    Expect(Known.Handles, "be a valid .* handle|not be .*vk_null_handle");
  }
  EXPECT_GT(Compared, 250U);
}

TEST(VulkanTable, IsWrittenFromTheRegistry) {
  const Project P;
  P.prepare("python3 '" SOURCE_FOLDER "/scripts/update-vulkan-table' "
            "'" REGISTRY_FOLDER "' table.def");
  const std::string Kept =
      readFile(SOURCE_FOLDER "/configs/vulkan-registry.def").value_or("");
  for (const std::string &Table : {P.read("table.def"), Kept}) {
    EXPECT_THAT(Table, testing::HasSubstr(
                           "COMMAND(\"vkCmdCopyBuffer2 vkCmdCopyBuffer2KHR\""));
    EXPECT_THAT(Table, testing::HasSubstr(
                           "\"pCopyBufferInfo[1].pRegions[regionCount].size\", "
                           "\"copy size\", \"VUID-VkBufferCopy2-size-01988\""));
    EXPECT_THAT(Table, testing::Not(testing::HasSubstr("\"groupCountX\",")));
  }
}

TEST(VulkanTable, AUsersEntryAddsToTheRegistrys) {
  const Project P;
  P.write("a.cpp", R"(#include <vulkan/vulkan.h>
#include <vector>
void fill(VkCommandBuffer commands, VkBuffer to, const std::vector<int> &v) {
  vkCmdFillBuffer(commands, to, 0, v.size(), 1);
  vkCmdFillBuffer(commands, to, 0, 4, v.size());
})");
  EXPECT_THAT(P.check().places(), testing::ElementsAre("a.cpp:4"));
  P.configure(R"(commands:
  - names: [vkCmdFillBuffer]
    parameters: [commandBuffer, dstBuffer, dstOffset, size, data]
    nonzero: [{field: data, label: the pattern}])");
  EXPECT_THAT(P.check().places(), testing::ElementsAre("a.cpp:4", "a.cpp:5"));
}

TEST(VulkanTable, EachStructuresTagIsFoundByItsName) {
  const std::string Rows =
      readFile(BUILD_FOLDER "/runtime/generated/Pointers.inc").value_or("");
  const size_t Structures = StringRef(Rows).count("\nTAGGED(");
  ASSERT_GT(Structures, 0U);
  const auto ReportedWith = [&](const Twine &Given) {
    const Project P;
    P.write("a.cpp", "#include <vulkan/vulkan.h>\n"
                     "#define TAGGED(Type, Tag) void use##Type() { Type one{" +
                         Given + "}; vkCmdSetCheckpointNV(nullptr, &one); }\n" +
                         Rows);
    return StringRef(P.run({"check"}).Out)
        .count("warning: the sType of 'one' ");
  };
  EXPECT_EQ(ReportedWith("Tag"), 0U);
  EXPECT_EQ(ReportedWith("VK_STRUCTURE_TYPE_MAX_ENUM"), Structures);
}

} // namespace
} // namespace backend_tidy::tests
