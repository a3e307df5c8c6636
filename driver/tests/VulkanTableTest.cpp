// Holds configs/vulkan.yaml against Khronos's own list of valid usage.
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
  collectRules(cantFail(json::parse(
                   readFile("/usr/share/vulkan/registry/validusage.json")
                       .value_or("{}"))),
               Texts);
  ASSERT_FALSE(Texts.empty()) << "libvulkan-dev has the list";
  const auto Expect = [&](ArrayRef<model::Requirement> Needs,
                          const char *Forbids) {
    for (const model::Requirement &Need : Needs) {
      const std::string Field = Need.Field.substr(Need.Field.rfind('.') + 1);
      EXPECT_THAT(StringRef(Texts.lookup(Need.Vuid)).lower(),
                  testing::AllOf(testing::HasSubstr(StringRef(Field).lower()),
                                 testing::ContainsRegex(Forbids)))
          << Need.Vuid;
    }
  };
  const Project Empty;
  const Configuration Config = cantFail(loadConfiguration(Empty.path("")));
  constexpr const char *Zero = "(greater than|not be) (<code>)?0";
  ASSERT_FALSE(Config.Settings.Commands.empty());
  for (const model::Structure &Known : Config.Settings.Structures)
    Expect(Known.Requirements, Zero);
  for (const model::Command &Known : Config.Settings.Commands) {
    if (StringRef(Known.Names.front()).starts_with("vma"))
      continue;
    Expect(Known.Sizes, Zero);
    Expect(Known.Handles, "be a valid .* handle|not be .*vk_null_handle");
  }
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
